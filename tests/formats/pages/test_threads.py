import os
import subprocess
import sys

import pytest

from quote_lake.formats.pages.ocr import tesseract

THREAD_COUNT_SCRIPT = """
import os
from quote_lake.formats.pages.ocr import tesseract
tesseract._load_library()
import torch
print(torch.get_num_threads(), os.environ["OMP_THREAD_LIMIT"])
"""


@pytest.mark.skipif(not tesseract.supports_language("nl"), reason="Tesseract is not installed with its Dutch data")
def test_torch_thread_count_respects_the_openmp_limit_set_for_ocr():
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OMP_")}
    assert subprocess.check_output([sys.executable, "-c", THREAD_COUNT_SCRIPT], env=environment, text=True).split() == [
        "1",
        "1",
    ]
