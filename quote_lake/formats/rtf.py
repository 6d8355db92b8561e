"""Conversion of RTF to HTML and to paragraphs of visible text.

RTF libraries return plain text without its formatting, and so cannot tell hidden text from visible text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape
from itertools import groupby
from operator import itemgetter
from typing import Any

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.email_html import extract_visible_lines

MAX_GROUP_DEPTH = 1000
TOKEN_PATTERN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<hex>[\da-fA-F]{2})|\\(?P<symbol>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
ENCAPSULATED_HTML_PATTERN = re.compile(rb"\s*\{\\rtf[^{]*\\fromhtml1")
SPECIAL_CHARACTERS = {
    **dict.fromkeys(("footnote", "par", "line", "row", "nestrow", "sect", "page", "\n", "\r"), "\n"),
    **dict.fromkeys(("tab", "cell", "nestcell", "emspace", "enspace", "qmspace"), "\t"),
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "emdash": "—", "endash": "–", "bullet": "•"},
    **{"~": "\xa0", "_": "-"},
}
NON_TEXT_DESTINATIONS = {
    *("fonttbl", "colortbl", "stylesheet", "info", "pict", "object", "fldinst", "xe", "tc", "sp", "shprslt"),
    *("header", "headerl", "headerr", "headerf", "footer", "footerl", "footerr", "footerf", "nonesttables"),
}
OPTIONAL_TEXT_DESTINATIONS = {"htmltag", "shpinst", "footnote"}
r"""Destinations that contain text although they are marked with `\*`."""
FLAG_FIELDS = {"v": "is_hidden", "deleted": "is_deleted", "b": "is_bold", "i": "is_italic", "htmlrtf": "is_rtf_only"}
NUMBER_FIELDS = {
    **{"f": "font", "deff": "font", "uc": "fallback_length", "cf": "colour", "highlight": "highlight"},
    **{"cb": "shading", "chcbpat": "shading", "cbpat": "paragraph_shading"},
}
RESET_FIELDS: dict[str, dict[str, Any]] = {
    "plain": dict.fromkeys(
        ("is_hidden", "is_deleted", "is_bold", "is_italic", "colour", "highlight", "shading", "font")
    ),
    "pard": {"paragraph_shading": None},
}
DOCUMENT_ENCODINGS = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
FONT_ENCODINGS = {
    **{77: "mac_roman", 128: "cp932", 129: "cp949", 134: "cp936", 136: "cp950", 161: "cp1253", 162: "cp1254"},
    **{163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251", 222: "cp874", 238: "cp1250"},
    0: "cp1252",
}
r"""By the value of `\fcharset`."""


@dataclass(frozen=True)
class _GroupState:
    """The properties that a group inherits from its parent. Colours are indices into the colour table."""

    skipped_destination: str | None = None
    is_footnote: bool = False
    is_html_tag: bool = False
    is_rtf_only: bool = False
    """True for the parts of an encapsulating document that are not in its HTML."""
    is_hidden: bool = False
    is_deleted: bool = False
    is_bold: bool = False
    is_italic: bool = False
    font: int | None = None
    fallback_length: int = 1
    """The number of characters after a Unicode escape that only readers without Unicode display."""
    colour: int | None = None
    highlight: int | None = None
    shading: int | None = None
    paragraph_shading: int | None = None
    cell_shading: int | None = None


def read_rtf_paragraphs(data: bytes) -> list[str]:
    """Return the paragraphs and table rows of `data`, empty ones included, with a marker in place of hidden text."""
    return [" ".join(line.text.split()) for line in extract_visible_lines(convert_rtf_to_html(data))]


def convert_rtf_to_html(data: bytes) -> str:
    """Return the HTML that `data` encapsulates (MS-OXRTFEX), or else HTML with the text and formatting of `data`."""
    if not data.lstrip().startswith(b"{\\rtf"):
        raise UnreadableFileError("not an RTF document: is it misnamed?")
    parser = _RtfParser(is_encapsulated=bool(ENCAPSULATED_HTML_PATTERN.match(data)))
    runs = [(state, parser.decode_run(state, run)) for state, run in groupby(parser.iter_pieces(data), itemgetter(0))]
    if parser.is_encapsulated:
        return "".join(text for _, text in runs)
    runs.sort(key=lambda run: run[0].is_footnote)
    return "".join(parser.format_span(state, text) for state, text in runs)


class _RtfParser:
    """Tracks the groups, fonts and colours of one document."""

    def __init__(self, is_encapsulated: bool) -> None:
        self.is_encapsulated = is_encapsulated
        self._encoding = "cp1252"
        self._font_encodings: dict[int | None, str] = {}
        self._colours: list[dict[str, int]] = [{}]
        self._cell_shadings: list[int | None] = [None]
        self._cell_index, self._is_in_row = 0, False

    def iter_pieces(self, data: bytes) -> Iterator[tuple[_GroupState, str | bytes]]:
        """Yield each piece of text in `data` with its state. Bytes are in the encoding of the state's font."""
        state, parent_states, offset, skip_count, is_optional = _GroupState(), list[_GroupState](), 0, 0, False
        while token := TOKEN_PATTERN.search(data, offset):
            offset, word = token.end(), (token["word"] or token["symbol"] or b"").decode("latin-1")
            number = int(token["number"]) if token["number"] else None
            piece: str | bytes = ""
            if token["brace"] == b"{":
                parent_states.append(state)
                if len(parent_states) > MAX_GROUP_DEPTH:
                    raise UnreadableFileError(f"RTF groups are nested deeper than the limit of {MAX_GROUP_DEPTH}")
            elif token["brace"]:
                state, skip_count = parent_states.pop(), 0
                if not parent_states:
                    return
            elif word == "bin":
                offset += max(number or 0, 0)
            elif word == "u" and number is not None:
                piece, skip_count = chr(number % 2**16), state.fallback_length
            elif not word or word in "\\{}":
                raw = bytes.fromhex(token["hex"].decode()) if token["hex"] else token["text"] or token["symbol"]
                piece, skip_count = raw[skip_count:], max(skip_count - len(raw), 0)
                if state.skipped_destination == "colortbl":
                    self._colours += [{} for _ in range(raw.count(b";"))]
            elif is_optional and word not in OPTIONAL_TEXT_DESTINATIONS:
                state = replace(state, skipped_destination=word)
            else:
                piece, state = SPECIAL_CHARACTERS.get(word, ""), self._apply_control_word(state, word, number)
            is_optional = word == "*"
            if (
                piece
                and not (state.skipped_destination or state.is_deleted)
                and (state.is_html_tag or not state.is_rtf_only)
            ):
                cell_shading = self._cell_shadings[min(self._cell_index, len(self._cell_shadings) - 1)]
                is_shaded = self._is_in_row and cell_shading is not None
                yield replace(state, cell_shading=cell_shading) if is_shaded else state, piece
        raise UnreadableFileError("the RTF document is cut off: its last group never ends")

    def decode_run(self, state: _GroupState, run: Iterator[tuple[_GroupState, str | bytes]]) -> str:
        """Return the text of the pieces in `run`. A character may span several pieces."""
        is_document_encoding = state.is_html_tag or self._encoding == "cp65001"
        encoding = self._encoding if is_document_encoding else self._font_encodings.get(state.font, self._encoding)
        text = ""
        for is_encoded, group in groupby((piece for _, piece in run), lambda piece: isinstance(piece, bytes)):
            pieces: list[Any] = list(group)
            text += b"".join(pieces).decode(encoding, "replace") if is_encoded else "".join(pieces)
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def format_span(self, state: _GroupState, text: str) -> str:
        """Return `text` as HTML with the formatting of `state`."""
        backgrounds = state.highlight, state.shading, state.paragraph_shading, state.cell_shading
        declarations = {
            "color": self._get_colour(state.colour),
            "background": next(filter(None, map(self._get_colour, backgrounds)), None),
            "display": state.is_hidden and "none",
            "font-weight": state.is_bold and "bold",
            "font-style": state.is_italic and "italic",
        }
        style = ";".join(f"{name}:{value}" for name, value in declarations.items() if value)
        # Line and cell separators stay outside the spans, so that hidden text does not join its neighbours.
        return re.sub(r"[^\t\n]+", lambda run: f'<span style="{style}">{escape(run[0])}</span>', text).replace(
            "\n", "<br>"
        )

    def _get_colour(self, index: int | None) -> str | None:
        channels = self._colours[index] if index is not None and 0 <= index < len(self._colours) else None
        return (
            "rgb({},{},{})".format(*(channels.get(name, 0) for name in ("red", "green", "blue"))) if channels else None
        )

    def _apply_control_word(self, state: _GroupState, word: str, number: int | None) -> _GroupState:
        """Return `state` after the control `word` with the parameter `number`, and update the document's tables."""
        changes: dict[str, Any] = {}
        match word:
            case "ansicpg" if number:
                self._encoding = f"cp{number}"
            case _ if word in DOCUMENT_ENCODINGS:
                self._encoding = DOCUMENT_ENCODINGS[word]
            case "fcharset" if number in FONT_ENCODINGS:
                self._font_encodings[state.font] = FONT_ENCODINGS[number]
            case "red" | "green" | "blue":
                self._colours[-1][word] = number or 0
            case "trowd":
                self._cell_shadings, self._is_in_row = [None], True
            case "clcbpat":
                self._cell_shadings[-1] = number
            case "cellx":
                self._cell_shadings.append(None)
            case "cell":
                self._cell_index += 1
            case "row":
                self._cell_index, self._is_in_row = 0, False
            case "intbl":
                self._is_in_row = True
            case "htmltag":
                changes = {"is_html_tag": True}
            case "footnote":
                changes = {"is_footnote": True}
            case _ if word in NON_TEXT_DESTINATIONS:
                changes = {"skipped_destination": word}
            case _ if word in FLAG_FIELDS:
                changes = {FLAG_FIELDS[word]: number != 0}
            case _ if word in NUMBER_FIELDS and number is not None:
                changes = {NUMBER_FIELDS[word]: number}
            case _:
                changes = RESET_FIELDS.get(word, {})
        return replace(state, **changes) if changes else state
