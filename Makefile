PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
UV = $(VENV)/bootstrap/bin/uv --quiet --system-certs
INSTALL = $(UV) pip install --python $(BIN)/python --constraint requirements.txt
# Imports are several times slower without bytecode, and PYTHONDONTWRITEBYTECODE may keep Python from caching it.
# The excluded directories are mostly unused, and would take the default install past 2 GB.
COMPILE = $(BIN)/python -W ignore -m compileall -qq -j0 -x '/(tests|databricks|transformers|openai|pip)/' $(VENV)/lib quote_lake || true
get_pin = $(shell grep '^$(1)==' requirements.txt | cut -d' ' -f1)

.PHONY: demo test lint install install-dev pins

demo: install
	$(BIN)/quote-lake demo

test: install-dev
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

lint: install-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy

install: $(VENV)/.installed

install-dev: $(VENV)/.installed-dev

# Any Python 3 can install uv, which then finds or downloads the version in .python-version.
$(VENV)/.created: .python-version
	$(PYTHON) -m venv --clear $(VENV)/bootstrap
	$(VENV)/bootstrap/bin/pip install --quiet $(call get_pin,uv)
	rm -rf $(BIN) $(VENV)/lib
	$(UV) venv --allow-existing --seed $(VENV)
	touch $@

$(VENV)/.installed: $(VENV)/.created requirements.txt pyproject.toml
	$(INSTALL) --editable .
	$(COMPILE)
	touch $@

# Without a GPU, the CPU build of torch saves 5 GB.
$(VENV)/.installed-dev: $(VENV)/.installed
	nvidia-smi -L >/dev/null 2>&1 \
		|| $(INSTALL) --no-deps --torch-backend cpu torch 2>/dev/null \
		|| echo "The CPU build of torch is not reachable; installing the default build."
	$(INSTALL) --editable '.[dev]'
	$(COMPILE)
	touch $@

# Pin the latest release of every dependency.
pins: $(VENV)/.created
	$(UV) pip compile --upgrade --all-extras --no-annotate --no-header --python $(BIN)/python pyproject.toml -o requirements.txt
