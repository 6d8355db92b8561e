"""Sentence splitting and parsing of the narration, with each quote replaced by one placeholder token."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from quote_lake.sources.news.extraction.cues import SpeechCue, find_cues
from quote_lake.sources.news.extraction.lexicon import QUOTE_PLACEHOLDER, NewsLexicon
from quote_lake.sources.news.extraction.mentions import EntityMention, find_mentions
from quote_lake.sources.news.extraction.phrases import compile_tag_pattern
from quote_lake.sources.news.extraction.quotation_marks import CharRange
from quote_lake.sources.news.extraction.spans import NewsParagraph, QuotedSpan
from quote_lake.sources.news.extraction.tagging import NameEvidence, collect_name_evidence, tag_words
from quote_lake.sources.news.extraction.tags import Tag

MAX_HEADING_WORDS = 20
MAX_LINK_WORDS = 40
MAX_LABEL_WORDS = 5
MAX_TEASER_CHARS = 120

# These match a heading in title case, in which every word would be tagged as a name. A caption has a comma or a role.
_HEADLINE_PATTERN = compile_tag_pattern("""
    (?=([^capitalised]* capitalised){4}) [^word verb weak_verb according]*+
    | (?=([^capitalised]*+ capitalised){7}) [^word verb according]*+ [word verb] [^word verb according]*+
""")
_SUBHEADING_PATTERN = compile_tag_pattern(
    "(?=([^capitalised]*+ capitalised){6}) [^word verb weak_verb according comma role quote]*+"
)
_CAPITALISED_PATTERN = compile_tag_pattern("capitalised")
# Mr. Roe asked, but not `Roe asked him`
_ATTRIBUTION_PATTERN = compile_tag_pattern("[honorific role]? name_word{1,3} (verb (?![that pronoun]) | word stop)")
# "It is over." Roe said.
_BARE_ATTRIBUTION_PATTERN = compile_tag_pattern("[honorific role]? name_word{1,3} verb stop")
_SENTENCE_END_TOKENS = frozenset((".", "!", "?", QUOTE_PLACEHOLDER))


@dataclass(slots=True, eq=False)
class NewsSentence:
    paragraph_index: int
    words: Sequence[str]
    word_ranges: Sequence[CharRange]
    tags: str
    spans: Mapping[int, QuotedSpan]
    """Quoted spans by word index."""
    mentions: Sequence[EntityMention]
    cues: Sequence[SpeechCue]
    is_aside: bool = False
    """True for a subheading, a caption or a link to another article. Attribution skips these."""

    @property
    def ends_with_colon(self) -> bool:
        return self.tags.endswith(Tag.COLON)

    def is_reaction(self, lexicon: NewsLexicon) -> bool:
        """Return True if the sentence reports a reaction, which typically introduces the next source."""
        if not self.mentions:
            return False
        # Hos Venstre
        opens_with_origin = self.words[0].lower() in lexicon.words.origins and self.mentions[0].start == 1
        return opens_with_origin or not lexicon.words.reactions.isdisjoint(self.words)


def parse_sentences(text: str, paragraphs: Sequence[NewsParagraph], lexicon: NewsLexicon) -> Iterator[NewsSentence]:
    name_evidence = collect_name_evidence(text, lexicon)
    for paragraph_index, paragraph in enumerate(paragraphs):
        words, word_ranges, spans = _tokenize_paragraph(text, paragraph, lexicon)
        start = 0
        is_aside = paragraph_index > 0 and _is_aside(text[paragraph.start : paragraph.end], words, lexicon)
        for end in _find_sentence_ends(text, words, spans, lexicon):
            sentence_spans = (
                {word_index - start: spans[word_index] for word_index in range(start, end) if word_index in spans}
                if spans
                else {}
            )
            sentence = _parse_sentence(
                paragraph_index, words[start:end], word_ranges[start:end], sentence_spans, name_evidence, lexicon
            )
            is_photo_credit = _has_link_label(sentence.words, lexicon) and not sentence.spans  # Foto: Bo Holm
            yield replace(sentence, is_aside=True) if is_aside or is_photo_credit else sentence
            start = end


def _tokenize_paragraph(
    text: str, paragraph: NewsParagraph, lexicon: NewsLexicon
) -> tuple[list[str], list[CharRange], dict[int, QuotedSpan]]:
    words: list[str] = []
    word_ranges: list[CharRange] = []
    spans: dict[int, QuotedSpan] = {}

    def add_words(start: int, end: int) -> None:
        matches = list(lexicon.token_pattern.finditer(text, start, end))
        words.extend([match[0] for match in matches])
        word_ranges.extend([match.span() for match in matches])

    offset = paragraph.start
    for span in paragraph.spans:
        add_words(offset, span.outer_range[0])
        offset = span.outer_range[1]
        if not (words and _is_nickname(text, span, words[-1], lexicon)):
            spans[len(words)] = span
            words.append(QUOTE_PLACEHOLDER)
            word_ranges.append(span.outer_range)
    add_words(offset, paragraph.end)
    return words, word_ranges, spans


def _is_nickname(text: str, span: QuotedSpan, previous_word: str, lexicon: NewsLexicon) -> bool:
    """Return True if `span` is a nickname, as in `Joe "Buddy" Roe` or `says "tsar" Joe Roe`.

    A nickname is not a quote and must not split the mention that contains it.
    """
    quoted_text, name_follows = (
        text[span.start : span.end],
        text[span.outer_range[1] : span.outer_range[1] + 2].istitle(),
    )
    is_middle_name = lexicon.get_tag(previous_word) in Tag.NAME_WORD and quoted_text.istitle()
    return name_follows and (is_middle_name or (quoted_text.isalpha() and quoted_text.islower()))


def _find_sentence_ends(
    text: str, words: Sequence[str], spans: Mapping[int, QuotedSpan], lexicon: NewsLexicon
) -> Iterator[int]:
    for word_index in [word_index for word_index, word in enumerate(words[:-1]) if word in _SENTENCE_END_TOKENS]:
        next_word = words[word_index + 1]
        if next_word[0].islower() or next_word in ",.!?()-–—―":
            continue
        if word_index not in spans:
            yield word_index + 1
        elif (last_character := text[spans[word_index].end - 1]) in ".…!?":
            # In `"Why?" Roe asked.` the sentence continues after the quote.
            pattern = _ATTRIBUTION_PATTERN if last_character in "!?" else _BARE_ATTRIBUTION_PATTERN
            if lexicon.verb_comes_second or not pattern.match(
                tag_words(words[word_index + 1 : word_index + 7], lexicon)
            ):
                yield word_index + 1
    if words:
        yield len(words)


def _is_aside(paragraph_text: str, words: Sequence[str], lexicon: NewsLexicon) -> bool:
    if _has_link_label(words, lexicon):
        return True
    has_no_stop = paragraph_text[-2:-1].isalnum() and paragraph_text[-1] not in ".!?"
    is_teaser = words[-2:] == [":", QUOTE_PLACEHOLDER] and has_no_stop and len(paragraph_text) < MAX_TEASER_CHARS
    is_unfinished = (words[-1][-1].isalnum() or words[-1] == ")") and QUOTE_PLACEHOLDER not in words
    return len(words) <= MAX_HEADING_WORDS and (is_unfinished or is_teaser)


def _has_link_label(words: Sequence[str], lexicon: NewsLexicon) -> bool:
    """Return True if `words` is short and starts with a label such as `Læs også:` or `Foto:`."""
    is_short = len(words) < MAX_LINK_WORDS
    return is_short and words[0].lower() in lexicon.words.link_labels and ":" in words[1 : MAX_LABEL_WORDS + 1]


def _parse_sentence(
    paragraph_index: int,
    words: Sequence[str],
    word_ranges: Sequence[CharRange],
    spans: Mapping[int, QuotedSpan],
    name_evidence: NameEvidence,
    lexicon: NewsLexicon,
) -> NewsSentence:
    tags = tag_words(words, lexicon, name_evidence)
    if (_HEADLINE_PATTERN if paragraph_index == 0 else _SUBHEADING_PATTERN).fullmatch(tags):
        return NewsSentence(
            paragraph_index, words, word_ranges, _CAPITALISED_PATTERN.sub(Tag.WORD, tags), spans, (), ()
        )
    mentions = list(find_mentions(words, tags, lexicon))
    cues = list(find_cues(words, tags, mentions, lexicon))
    return NewsSentence(paragraph_index, words, word_ranges, tags, spans, mentions, cues)
