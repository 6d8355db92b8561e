"""OCR with RapidOCR, whose wheel bundles its models. One model covers every supported language."""

from functools import cache
from typing import Any

import numpy as np

from quote_lake.formats.pages.pixels import PageRaster
from quote_lake.formats.pages.tokens import MAX_OCR_CONFIDENCE, PageToken
from quote_lake.schemas.pages import Box

FONT_SIZE_PER_BOX_HEIGHT = 0.75


def run_rapidocr(raster: PageRaster) -> list[PageToken]:
    result = _load_engine()(raster.grey, return_word_box=True)
    words = []
    for line in result.word_results if result.txts else ():
        for text, score, corners in line:
            box = raster.to_points(Box(*np.min(corners, axis=0).tolist(), *np.max(corners, axis=0).tolist()))
            words.append(
                PageToken(
                    text, box, FONT_SIZE_PER_BOX_HEIGHT * box.height, confidence=min(float(score), MAX_OCR_CONFIDENCE)
                )
            )
    return words


@cache
def _load_engine() -> Any:
    from rapidocr import RapidOCR

    # With per-line orientation classification, an upside-down page would be read in reverse order.
    settings = {"Global.use_cls": False, "Global.log_level": "critical", "Global.text_score": 0.0}
    return RapidOCR(params=settings | {"EngineConfig.onnxruntime.intra_op_num_threads": 1})
