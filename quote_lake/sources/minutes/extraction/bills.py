"""Find mentions of bills and petitions in Japanese text."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from quote_lake.schemas.sources import Bill
from quote_lake.sources.minutes.extraction.patterns import DEBATE_PATTERNS
from quote_lake.text.dates import find_first_date, parse_numeral

TARGET_FORMATS = DEBATE_PATTERNS.tables["forms"]
MAX_RANGE_LENGTH = 150
MAX_JOINER_CHARS = 6
MAX_TITLE_CHARS = 130
MIN_TITLE_SIMILARITY = 90


@dataclass(frozen=True, slots=True)
class BillMention:
    target: str
    start: int
    end: int
    year: int | None = None


def normalize_japanese_text(text: str) -> str:
    """Return `text` in NFKC without spaces, with the punctuation ， and ． replaced by 、 and 。."""
    text = re.sub(r"[^\S\n]", "", unicodedata.normalize("NFKC", text))
    return re.sub(r"(?<=[ぁ-ん])\.", "。", re.sub(r",(?!\d{3}(?![\d号]))", "、", text))


def find_bill_mentions(text: str) -> list[BillMention]:
    """Return the mentions in `text`, expanding lists (請願第11号、13号) and ranges (第1号議案から第5号議案まで)."""
    matches = list(DEBATE_PATTERNS.mention.finditer(text))
    typed_matches = [(match, kind) for match, kind in zip(matches, _resolve_kinds(matches), strict=True) if kind]
    mentions = []
    for index, (match, kind) in enumerate(typed_matches):
        numbers = _parse_numbers(match)
        previous_match, previous_kind = typed_matches[index - 1]
        if index and previous_kind == kind:
            numbers = [*_get_range_interior(previous_match, match), *numbers]
        for number in numbers:
            target = TARGET_FORMATS["target"].format(
                kind=kind, number=f"{number}-{match['part']}" if match["part"] else number
            )
            mentions.append(BillMention(target, match.start(), match.end(), _parse_year(match)))
    return mentions


def find_bill_targets(text: str) -> tuple[str, ...]:
    """Return the distinct targets that `text` mentions, in order of first occurrence."""
    return tuple(dict.fromkeys(mention.target for mention in find_bill_mentions(text)))


def is_petition(target: str) -> bool:
    return bool(DEBATE_PATTERNS.petition.match(target))


def _parse_numbers(match: re.Match[str]) -> list[int]:
    return [parse_numeral(numeral) for numeral in DEBATE_PATTERNS.number.findall(match["numbers"])]


def _parse_year(match: re.Match[str]) -> int | None:
    new_year = match["year"] and find_first_date(TARGET_FORMATS["new_year"].format(year=match["year"]))
    return new_year.year if new_year else None


def _resolve_kinds(matches: list[re.Match[str]]) -> list[str | None]:
    """Return the bill kind of each of `matches`.

    A bare number inherits the kind of its list: from a later item (第1号、第2号議案), or else an earlier one
    (請願第1号、第2号).
    """
    kinds = [match["kind"] or match["suffix"] for match in matches]
    gaps = [_get_text_between(*pair) for pair in pairwise(matches)]
    for index, gap in reversed(list(enumerate(gaps))):
        if not kinds[index] and not matches[index + 1]["kind"] and DEBATE_PATTERNS.joins.fullmatch(gap):
            kinds[index] = kinds[index + 1]
    for index, gap in enumerate(gaps, 1):
        if not kinds[index] and len(gap) <= MAX_TITLE_CHARS and DEBATE_PATTERNS.joins.search(gap):
            kinds[index] = kinds[index - 1]
    return [DEBATE_PATTERNS.tables["targets"].get(kind, kind) for kind in kinds]


def _get_text_between(first: re.Match[str], last: re.Match[str]) -> str:
    return last.string[first.end() : last.start()]


def _get_range_interior(first: re.Match[str], last: re.Match[str]) -> range:
    """Return the numbers strictly between `first` and `last` if they are the bounds of a range, else an empty range."""
    start, end = _parse_numbers(first)[-1], _parse_numbers(last)[0]
    return range(start + 1, end) if end - start <= MAX_RANGE_LENGTH and _is_range(first, last) else range(0)


def _is_range(first: re.Match[str], last: re.Match[str]) -> bool:
    gap = DEBATE_PATTERNS.item.sub("", _get_text_between(first, last)).rstrip("、")
    reaches_last = len(gap) <= MAX_JOINER_CHARS or DEBATE_PATTERNS.until.match(last.string, last.end())
    return bool(DEBATE_PATTERNS.through.search(gap) and reaches_last)


class BillCatalogue:
    """The bills that a sitting mentions, each with its year and its most frequent title."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.years: dict[str, int] = {}
        titles: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for text in texts:
            # The mentions of a list or a range share one offset. The title belongs to the last of them.
            for mention in {candidate.end: candidate for candidate in find_bill_mentions(text)}.values():
                if mention.year:
                    self.years.setdefault(mention.target, mention.year)
                match = DEBATE_PATTERNS.title.match(text, mention.end)
                if match and not find_bill_mentions(match[0]):
                    titles[mention.target][match["quoted"] or match["plain"]] += 1
        self.titles = {target: counts.most_common(1)[0][0] for target, counts in titles.items()}

    def build_bill(self, target: str) -> Bill:
        return Bill(target, self.titles.get(target), is_petition(target), self.years.get(target))

    def match_titles(self, text: str, candidate_targets: Iterable[str]) -> tuple[str, ...]:
        """Return the `candidate_targets` whose titles best match `text`, with at least `MIN_TITLE_SIMILARITY`."""
        from rapidfuzz.fuzz import partial_ratio

        similarities = {
            target: partial_ratio(self.titles[target], text) for target in candidate_targets if target in self.titles
        }
        threshold = max([MIN_TITLE_SIMILARITY, *similarities.values()])
        return tuple(target for target, similarity in similarities.items() if similarity >= threshold)
