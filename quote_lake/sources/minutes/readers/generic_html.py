"""Fallback reader for HTML pages with a speaker label at the start of each turn."""

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.formats.html import HTML_SUFFIXES, get_element_text, parse_visible_html, render_visible_text
from quote_lake.schemas.documents import ParseResult
from quote_lake.sources.base import Reader
from quote_lake.sources.minutes.extraction.heading import normalize_heading_lines
from quote_lake.sources.minutes.extraction.patterns import MINUTES_PATTERNS
from quote_lake.sources.minutes.extraction.transcript import build_no_speech_result, parse_transcript
from quote_lake.sources.minutes.extraction.turns import TranscriptBlock

BOILERPLATE_XPATH = "//nav | //footer | //aside | //body//*[contains(@id, 'footer') or contains(@class, 'footer')]"
# Collapsed previews of turns in a list of speakers.
HIDDEN_XPATH = "//body//*[contains(translate(@style, ' ', ''), 'display:none')]"


def read_generic_page(file: File) -> ParseResult:
    """Parse the visible text of `file`, without navigation and footers, as a transcript."""
    root = parse_visible_html(file.text)
    discussnet_container = root.find(".//*[@id='plain-minute']")
    if discussnet_container is not None and not get_element_text(discussnet_container):
        raise UnreadableFileError(
            "DiscussNet's page is an empty shell: save the JSON that it fetches (get_minute) instead"
        )
    for element in root.xpath(f"{BOILERPLATE_XPATH} | {HIDDEN_XPATH}"):
        element.clear(keep_tail=True)
    text = render_visible_text(root)
    if MINUTES_PATTERNS.navigation.search(root.findtext(".//title") or ""):
        return build_no_speech_result(normalize_heading_lines(text))
    return parse_transcript("", [TranscriptBlock(text)])


READER = Reader(HTML_SUFFIXES, read_generic_page)
