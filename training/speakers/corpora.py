"""The labelled articles on which the speaker ranker is trained and evaluated.

The CSV files beside this module hold model-made labels as character offsets: the range of a quote (Danish) or of a
PolNeAR source span (English), and the range of one mention of the speaker, which is empty for an unnamed speaker.
"""

import csv
import re
import tarfile
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from quote_lake.core.hashing import compute_content_id
from quote_lake.models.speakers.fitting import RankingExample, build_examples
from quote_lake.sources.news.extraction.lexicon import NewsLexicon, load_news_lexicon
from quote_lake.sources.news.extraction.quotes import ParsedArticle, parse_article
from quote_lake.sources.news.extraction.speech import NewsUtterance
from quote_lake.sources.news.extraction.tags import Tag
from quote_lake.sources.news.readers.prose import reflow_paragraphs
from quote_lake.text.decoding import decode_text

type CharRange = tuple[int, int]

LABEL_DIRECTORY = Path(__file__).parent
MIN_OVERLAP_SHARE = 0.7
INVENTED_EXAMPLE_REPEAT_COUNT = 12
DANISH_REPEAT_COUNT = 3
"""There are six English examples to each Danish one."""

# The last word of a name that is not inside a title or an affiliation: `Roe` in `Leeds mayor Jane Roe of Fjord, 45`
_SOURCE_NAME_PATTERN = re.compile(
    r"(?:(?!(?:of|at|for|from|in|with|by|on|to|and|who|that) )[^\s,(]+ ){0,8}?"
    r"(?P<name>[A-Z][\w’'-]*[a-z])(?:,? (?:Jr|Sr)\.?| II+)?(?:$|,(?! [A-Z]\S+ [A-Z]\S+$)| \(| (?:who|of|at|with)\b)"
)
_UNNAMED_SOURCE_PATTERN = re.compile(
    r"(?i:an?|one|another|some|many|several|two|three|they|others?)\b[^,]*$|.?[a-z ]+s$"
)


@dataclass(frozen=True)
class SpeakerLabel:
    name: str | None
    gender: str | None = None


@dataclass(frozen=True)
class LabelledArticle:
    file: str
    language: str
    parsed: ParsedArticle
    labels: Mapping[int, SpeakerLabel]
    """Labels by utterance index."""
    implied_names: Mapping[int, str | None] = field(default_factory=dict)
    """Names that are trained on but not evaluated, because they rest on the extractor's own coreference."""
    indirect_only_sources: Sequence[SpeakerLabel] = ()
    """The persons whom the article cites without quoting them."""
    repeat_count: int = 1
    """The weight of the article's examples."""

    @property
    def is_held_out(self) -> bool:
        return int(compute_content_id(self.file), 16) % 3 == 0

    def build_examples(self) -> list[RankingExample]:
        known_names = {**self.implied_names, **{index: label.name for index, label in self.labels.items()}}
        signals = (utterance.explicit_attribution or utterance.lead_in for utterance in self.parsed.utterances)
        names = [
            known_names.get(index, signal and " ".join(signal.speaker.name)) for index, signal in enumerate(signals)
        ]
        return list(build_examples(self.parsed, names, known_names)) * self.repeat_count


@dataclass(frozen=True)
class InventedExample:
    kind: str
    language: str
    paragraphs: Sequence[str]
    speakers: Sequence[str]
    quote_index: int = -1

    def build_examples(self) -> list[RankingExample]:
        """Return `INVENTED_EXAMPLE_REPEAT_COUNT` examples for each speaker, so that two are equally probable."""
        parsed = parse_article("\n\n".join(self.paragraphs), _load_lexicon(self.language))
        index = range(parsed.quote_count)[self.quote_index]
        articles = (
            LabelledArticle(self.kind, self.language, parsed, {index: SpeakerLabel(name)})
            for name in self.speakers or [None]
        )
        return [example for article in articles for example in article.build_examples()] * INVENTED_EXAMPLE_REPEAT_COUNT


def load_invented_examples() -> list[InventedExample]:
    tables = tomllib.loads((LABEL_DIRECTORY / "invented.toml").read_text(encoding="utf-8"))
    return [InventedExample(kind, **fields) for kind, examples in tables.items() for fields in examples]


def load_danish_articles(data_directory: Path) -> Iterator[LabelledArticle]:
    rows_by_file, indirect_rows_by_file = _read_label_rows("danish.csv"), _read_label_rows("danish_indirect.csv")
    for file in sorted({*rows_by_file, *indirect_rows_by_file}):
        text = "\n\n".join(reflow_paragraphs(decode_text((data_directory / "inbox/news/da" / file).read_bytes())))
        parsed = parse_article(text, _load_lexicon("da"))
        labels = {
            index: _build_label(text, row)
            for index, utterance in enumerate(parsed.utterances[: parsed.quote_count])
            for row in rows_by_file[file]
            if _is_within(utterance, [(int(row["start"]), int(row["end"]))])
        }
        # The statements have no labels, so one whose verb has a person's name as its subject is taken to be theirs.
        implied_names = {
            index: " ".join(attribution.speaker.name)
            for index, utterance in enumerate(parsed.utterances[parsed.quote_count :], parsed.quote_count)
            if (attribution := utterance.attribution) and attribution.speaker.is_human
            if attribution.method in ("name", "surname") and attribution.speaker.name
        }
        indirect_only_sources = [_build_label(text, row) for row in indirect_rows_by_file[file]]
        yield LabelledArticle(file, "da", parsed, labels, implied_names, indirect_only_sources, DANISH_REPEAT_COUNT)


def load_english_articles(data_directory: Path) -> Iterator[LabelledArticle]:
    rows_by_file = _read_label_rows("english.csv")
    for file, text, annotations in read_polnear(data_directory):
        parsed = parse_article(text, _load_lexicon("en"))
        resolved_sources = {int(row["start"]): _build_label(text, row) for row in rows_by_file[file]}
        sources = find_sources(parsed, annotations)
        labels = {}
        for index, (start, end) in sources.items():
            utterance = parsed.utterances[index]
            if start in resolved_sources:
                labels[index] = resolved_sources[start]
            # PolNeAR has no coreference. A pronoun or description would get a label only where the cue is wrong.
            elif not needs_coreference(utterance) and (label := _parse_source(text[start:end], text)):
                labels[index] = label
        yield LabelledArticle(file, "en", parsed, labels, _find_implied_names(parsed, sources))


def read_polnear(data_directory: Path) -> Iterator[tuple[str, str, str]]:
    """Yield the file name, text and brat annotations of each article, once per article."""
    with tarfile.open(data_directory / "extra/polnear-train.tar.xz") as archive:
        contents = {Path(member.name).name: file.read() for member in archive if (file := archive.extractfile(member))}
    annotations = {
        f"{name.rpartition('_')[0]}.txt": contents[name] for name in sorted(contents) if name.endswith(".ann")
    }
    for file, annotation in annotations.items():
        yield file, contents[file].decode(), annotation.decode()


def find_sources(parsed: ParsedArticle, annotations: str) -> dict[int, CharRange]:
    """Map each utterance's index to the source span of the smallest annotated content that contains it."""
    ranges = {
        span_id: [(int(start), int(end)) for start, end in map(str.split, offsets.split(";"))]
        for span_id, offsets in re.findall(r"^(T\d+)\t\w+ ([\d ;]+)\t", annotations, re.MULTILINE)
    }
    attributions = []
    for event in re.findall(r"^E\d+\t.*", annotations, re.MULTILINE):
        contents = [part for span_id in re.findall(r"Content\d*:(T\d+)", event) for part in ranges[span_id]]
        if source := re.search(r"Source:(T\d+)", event):
            attributions.append((contents, ranges[source[1]][0]))
    attributions.sort(key=lambda attribution: -sum(end - start for start, end in attribution[0]))
    return {
        index: source
        for index, utterance in enumerate(parsed.utterances)
        for contents, source in attributions
        if _is_within(utterance, contents) and not _is_nested(parsed, utterance, contents)
    }


def needs_coreference(utterance: NewsUtterance) -> bool:
    subject = utterance.cue and utterance.cue.subject
    return bool(utterance.attribution and subject and not subject.name and not subject.is_indefinite)


def _find_implied_names(parsed: ParsedArticle, sources: Mapping[int, CharRange]) -> dict[int, str | None]:
    """Give each unattributed quote the proposed speaker of an attributed quote with the same source span."""
    names = {
        source: " ".join(attribution.speaker.name) or None
        for index, source in sources.items()
        if (attribution := parsed.utterances[index].attribution)
    }
    return {
        index: names[source]
        for index, source in sources.items()
        if source in names and not parsed.utterances[index].attribution
    }


def _parse_source(source: str, text: str) -> SpeakerLabel | None:
    """Return the label that the `source` span states by itself, or None if that needs coreference or is unclear."""
    source, lexicon = " ".join(source.split()), _load_lexicon("en")
    match = _SOURCE_NAME_PATTERN.match(source)
    name = match["name"] if match else ""
    is_capitalised_in_text = re.search(rf"[a-z,] (?:[A-Z]\w*\. )?{re.escape(name)}\b", text)
    if not (match and is_capitalised_in_text) or source.startswith(("a ", "A ", "an ", "An ")):
        return SpeakerLabel(None) if _UNNAMED_SOURCE_PATTERN.match(source) else None
    is_description = lexicon.get_common_tag(name) not in Tag.WORD + Tag.BODY or lexicon.words.affiliations & {
        *lexicon.get_stems(name)
    }
    return None if is_description else SpeakerLabel(name)


def _is_nested(parsed: ParsedArticle, utterance: NewsUtterance, contents: Sequence[CharRange]) -> bool:
    """Return True if the utterance's own cue is part of `contents`. PolNeAR annotates only the outer attribution."""
    if not (utterance.attribution and utterance.cue):
        return False
    offset = parsed.sentences[utterance.sentence_index].word_ranges[utterance.cue.word_index][0]
    return any(start <= offset < end for start, end in contents)


def _is_within(utterance: NewsUtterance, ranges: Sequence[CharRange]) -> bool:
    span = utterance.span
    overlap = sum(max(min(end, span.end) - max(start, span.start), 0) for start, end in ranges)
    return overlap >= MIN_OVERLAP_SHARE * (span.end - span.start)


def _load_lexicon(language: str) -> NewsLexicon:
    lexicon = load_news_lexicon(language)
    assert lexicon is not None
    return lexicon


def _build_label(text: str, row: Mapping[str, str]) -> SpeakerLabel:
    name = text[int(row["speaker_start"]) : int(row["speaker_end"])] if row["speaker_start"] else None
    return SpeakerLabel(name, row["gender"] or None)


def _read_label_rows(name: str) -> defaultdict[str, list[dict[str, str]]]:
    rows_by_file = defaultdict(list)
    with (LABEL_DIRECTORY / name).open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            rows_by_file[row["file"]].append(row)
    return rows_by_file
