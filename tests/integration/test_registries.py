"""Every module that defines a reader, table, task, classifier or command is in its explicit registry."""

import pkgutil
from importlib import import_module

from quote_lake.cli.main import COMMAND_NAMES
from quote_lake.models.registry import CLASSIFIER_MODULES, TASKS
from quote_lake.schemas.registry import SCHEMA_MODULES
from quote_lake.sources.registry import SOURCES
from quote_lake.storage.lake import SOURCE_NAMES


def import_modules(package, defining):
    """Return the modules below `package` that have the attribute `defining`."""
    names = [module.name for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}.")]
    return [module for module in map(import_module, names) if hasattr(module, defining)]


def test_every_reader_is_registered():
    assert tuple(SOURCES) == SOURCE_NAMES
    for name, source in SOURCES.items():
        assert set(source.readers) == {
            module.READER for module in import_modules(f"quote_lake.sources.{name}", "READER")
        }


def test_every_schema_module_is_registered():
    modules = import_modules("quote_lake.schemas", "declare_table")
    assert set(modules) == {*SCHEMA_MODULES, import_module("quote_lake.schemas.base")}


def test_every_classifier_is_registered():
    assert set(import_modules("quote_lake.models.classifiers", "CANDIDATES")) == set(CLASSIFIER_MODULES)


def test_every_task_is_registered_after_its_upstream_tasks():
    for task in (module.TASK for module in import_modules("quote_lake.models.tasks", "TASK")):
        assert task in TASKS[task.name]
        assert set(task.upstream_tasks) <= set(list(TASKS)[: list(TASKS).index(task.name)])


def test_a_task_for_any_language_excludes_the_languages_of_its_variants():
    for variants in TASKS.values():
        listed_languages = {language for task in variants for language in task.languages}
        assert all(set(task.excluded_languages) == listed_languages for task in variants if not task.languages)


def test_every_command_is_registered():
    modules = import_modules("quote_lake.cli.commands", "command")
    assert tuple(module.command.name for module in modules) == COMMAND_NAMES
