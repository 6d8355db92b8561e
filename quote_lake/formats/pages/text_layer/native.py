"""Unchecked bindings for per-character PDFium calls, at a third of the cost of pypdfium2's checked ones."""

import ctypes
from collections.abc import Iterable
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium


def get_address(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def call_for_each(function: str, *arguments: int | Iterable[int], return_type: Any = ctypes.c_int) -> list[int]:
    """Map the PDFium `function` over `arguments`, which are integers or addresses. A scalar is repeated."""
    columns = [repeat(argument) if isinstance(argument, int) else argument for argument in arguments]
    return list(map(_get_unchecked_function(function, return_type, len(columns)), *columns, strict=False))


def call_by_index(function: str, parent: int, indices: Iterable[int], return_type: Any = ctypes.c_int) -> list[int]:
    """Call `function(parent, index)` for each of `indices`.

    This is faster than `call_for_each`, because ctypes passes a reference and a small integer without conversion.
    """
    reference = ctypes.byref(ctypes.c_char.from_address(parent))
    return list(map(_get_unchecked_function(function, return_type, 0), repeat(reference), indices))


def read_float_structs(function: str, parent: int, indices: list[int], float_count: int) -> np.ndarray:
    """Return one row per index from a `function` that fills a struct of `float_count` floats."""
    rows = np.zeros((len(indices), float_count), np.float32)
    call_for_each(function, parent, indices, range(rows.ctypes.data, rows.ctypes.data + rows.nbytes, 4 * float_count))
    return rows


def read_doubles(function: str, parent: int, indices: list[int], double_count: int) -> np.ndarray:
    """Return one row per index from a `function` that has `double_count` output pointers to doubles."""
    rows = np.zeros((len(indices), double_count))
    start = rows.ctypes.data
    call_for_each(
        function,
        parent,
        indices,
        *(range(start + 8 * n, start + rows.nbytes, 8 * double_count) for n in range(double_count)),
    )
    return rows


@cache
def _get_unchecked_function(function: str, return_type: Any, argument_count: int) -> Any:
    return ctypes.PYFUNCTYPE(return_type, *[ctypes.c_void_p] * argument_count)(get_address(getattr(pdfium, function)))
