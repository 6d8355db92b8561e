"""Detection of indirect speech: the content of a speech verb that is not in quotation marks."""

from collections.abc import Iterator, Sequence

from quote_lake.sources.news.extraction.attribution import Attribution, SentenceAnalysis
from quote_lake.sources.news.extraction.cues import SpeechCue
from quote_lake.sources.news.extraction.entities import NewsEntity
from quote_lake.sources.news.extraction.lexicon import NewsLexicon
from quote_lake.sources.news.extraction.phrases import compile_tag_pattern
from quote_lake.sources.news.extraction.sentences import NewsSentence
from quote_lake.sources.news.extraction.spans import QuotedSpan
from quote_lake.sources.news.extraction.speech import NewsUtterance
from quote_lake.sources.news.extraction.tags import Tag, get_tag_at

type WordRange = tuple[int, int]

MIN_CONTENT_WORDS = 3
MAX_SENTENCE_WORDS = 150
"""A longer sentence is a list or has lost its punctuation. The limit also keeps run time linear."""

_VERB_PATTERN = compile_tag_pattern("[verb according]")
# The words between a verb and `that`: said in an interview on Monday that; siger til Ritzau, at
_COMPLEMENTIZER_GAP_PATTERN = compile_tag_pattern("""
    (?P<object> determiner? [capitalised role body pronoun that word modifier number]{1,4}? )??
    [adverb time]{0,3} (preposition [^verb quote comma stop who colon is]{0,12})? comma?
""")
# The words between a verb and a clause without `that`: said on Monday he would
_ADJUNCT_PATTERN = compile_tag_pattern("""
    (   to? time | adverb (?!word)
    |   of [an the] [word modifier time]{0,2}? word (?=[pronoun the that capitalised])
    )* [comma colon]?
""")
_RECIPIENT_PATTERN = compile_tag_pattern("the? (name_word{1,4} | [role pronoun that word])")
# …, the mayor said.
_FINAL_CLAUSE_PATTERN = compile_tag_pattern("""
    [adverb time]{0,3} (preposition [^verb quote]{0,25} | name_word{1,4} time? | role)?
    (comma [^quote]* | and verb [^quote]*)? [stop colon]? $
""")
_UNKNOWN_SUBJECT_BEFORE_PATTERN = compile_tag_pattern("(?<=comma) [^comma verb quote who is and]{1,7} $")
# … and added; …, but he said; …, according to; …;
_CONTENT_END_PATTERN = compile_tag_pattern("""
    (comma? and | comma that?) (pronoun? adverb? verb [that comma quote] | pronoun adverb? verb | according)
    | (?P<colon> colon ) | stop
""")
_PUNCTUATION_TAGS = Tag.COMMA + Tag.COLON + Tag.STOP + Tag.DASH


def find_statements(
    analyses: Sequence[SentenceAnalysis], quotes: Sequence[NewsUtterance], lexicon: NewsLexicon
) -> Iterator[NewsUtterance]:
    """Yield the indirect statements of an article in text order. None overlaps another or an item of `quotes`."""
    quoted_spans = {quote.span for quote in quotes}
    previous_end = 0
    for sentence_index, analysis in enumerate(analyses):
        sentence = analysis.sentence
        if sentence.is_aside or len(sentence.words) > MAX_SENTENCE_WORDS or sentence.words[-1] == "?":
            continue
        for match in _VERB_PATTERN.finditer(sentence.tags):
            attribution = _get_attribution(analysis, match.start())
            cue = attribution.cue
            if cue is None or cue.quote_index is not None or _is_negated(sentence, cue, lexicon):
                continue
            if analysis.trailing_attribution is attribution and _refers_to_previous_sentence(sentence, cue, lexicon):
                content_sentence = analyses[max(sentence_index - 1, 0)].sentence
                is_usable = sentence_index and not content_sentence.is_aside and not content_sentence.spans
                word_range = (0, len(content_sentence.words)) if is_usable else None
            else:
                content_sentence, word_range = sentence, _find_content(sentence, cue, lexicon)
            span = word_range and _build_span(content_sentence, *word_range, quoted_spans)
            if span and span.start >= previous_end:
                previous_end = span.end
                yield NewsUtterance(span, sentence_index, cue.word_index, cue, attribution)


def _get_attribution(analysis: SentenceAnalysis, verb_index: int) -> Attribution:
    """Return the attribution of the verb at `verb_index`, with an unnamed speaker if it has no parsed subject."""
    for attribution in analysis.attributions:
        if attribution.cue and attribution.cue.word_index == verb_index:
            return attribution
    return Attribution(NewsEntity(), "title", SpeechCue(verb_index, analysis.sentence.words[verb_index].lower(), None))


def _is_negated(sentence: NewsSentence, cue: SpeechCue, lexicon: NewsLexicon) -> bool:
    """Return True for `did not say`, `declined to say` and `siger ikke`, which report no statement."""
    if lexicon.verb_comes_second:
        words = [*sentence.words[_get_clause_end(cue) :][:1], *sentence.words[: cue.word_index][-1:]]
    else:
        words = [*sentence.words[: cue.word_index][-2:]]
    return sentence.tags[cue.word_index] == Tag.VERB and not lexicon.words.negations.isdisjoint(words)


def _refers_to_previous_sentence(sentence: NewsSentence, cue: SpeechCue, lexicon: NewsLexicon) -> bool:
    """Return True for `Det siger Bo Holm.`, but not for `Det kalder Bo Holm en fejl.`"""
    return _takes_content(cue, lexicon) and bool(_FINAL_CLAUSE_PATTERN.match(sentence.tags, _get_clause_end(cue)))


def _takes_content(cue: SpeechCue, lexicon: NewsLexicon) -> bool:
    return cue.verb in lexicon.words.statement_verbs or cue.verb in lexicon.words.sources


def _get_clause_end(cue: SpeechCue) -> int:
    return max(cue.word_index + 1, cue.subject.end if cue.subject else 0)


def _find_content(sentence: NewsSentence, cue: SpeechCue, lexicon: NewsLexicon) -> WordRange | None:
    if sentence.tags[cue.word_index] == Tag.ACCORDING:
        return _find_sourced_content(sentence, cue, lexicon)
    if (start := _find_complement_start(sentence, cue, lexicon)) is not None:
        return start, _find_content_end(sentence, start)
    if not _takes_content(cue, lexicon):
        return None
    return _find_preceding_content(sentence, cue, lexicon) or _find_bare_content(sentence, cue, lexicon)


def _find_sourced_content(sentence: NewsSentence, cue: SpeechCue, lexicon: NewsLexicon) -> WordRange | None:
    """Return the content of `according to X` or `ifølge X`, which may start, end or interrupt the sentence."""
    tags, verb_index = sentence.tags, cue.word_index
    if any(other.word_index < verb_index for other in sentence.cues):
        return None  # In `she said, according to Reuters`, Reuters is the medium.
    if verb_index >= MIN_CONTENT_WORDS and tags[verb_index - 1] in Tag.COMMA + Tag.DASH:
        return 0, verb_index
    if tags[:verb_index].strip(Tag.THAT + Tag.AND + Tag.COMMA + Tag.ADVERB) or (
        lexicon.verb_comes_second and verb_index > 1
    ):
        return 0, len(tags)
    if lexicon.verb_comes_second:
        start = cue.subject.end if cue.subject else 0
    else:
        start = tags.find(Tag.COMMA, _get_clause_end(cue)) + 1
    return start, _find_content_end(sentence, start)


def _find_complement_start(sentence: NewsSentence, cue: SpeechCue, lexicon: NewsLexicon) -> int | None:
    """Return the index of the `that` which starts the complement clause of `cue`, or None."""
    words, tags, clause_end = sentence.words, sentence.tags, _get_clause_end(cue)
    index = next(
        (index for index in range(clause_end, len(words)) if words[index] in lexicon.words.complementizers), None
    )
    if index is None or not (gap := _COMPLEMENTIZER_GAP_PATTERN.fullmatch(tags, clause_end, index)):
        return None
    if not _takes_content(cue, lexicon):
        # `calls that went unanswered` and `fortsætter med at bygge` are not speech.
        has_particle = not lexicon.words.verb_particles.isdisjoint(words[clause_end:index][-2:])  # laat weten dat
        is_adjacent = not gap["object"] and not gap[0].endswith((Tag.OF, Tag.TO))
        return index if cue.subject and (has_particle or is_adjacent) else None
    has_recipient = cue.verb in lexicon.words.recipients or lexicon.verb_comes_second
    return index if has_recipient or not gap["object"] else None


def _find_preceding_content(sentence: NewsSentence, cue: SpeechCue, lexicon: NewsLexicon) -> WordRange | None:
    """Return the content before a final clause such as `…, siger Bo Holm.` or `…, officials said.`"""
    tags, subject = sentence.tags, cue.subject
    if subject:
        start = min(subject.start, cue.word_index)
    elif not lexicon.verb_comes_second and (match := _UNKNOWN_SUBJECT_BEFORE_PATTERN.search(tags, 0, cue.word_index)):
        start = match.start()
    else:
        start = cue.word_index
    start -= get_tag_at(tags, start - 1) in Tag.THE + Tag.ADVERB
    if get_tag_at(tags, start - 1) not in Tag.COMMA + Tag.DASH or lexicon.is_participle(cue.verb or ""):
        return None
    if lexicon.verb_comes_second and sentence.words[0].lower() not in lexicon.words.subordinators:
        return (0, start) if not subject or subject.start > cue.word_index or tags[start] == Tag.ADVERB else None
    return (0, start) if _FINAL_CLAUSE_PATTERN.match(tags, _get_clause_end(cue)) else None


def _find_bare_content(sentence: NewsSentence, cue: SpeechCue, lexicon: NewsLexicon) -> WordRange | None:
    """Return the content that follows the verb without `that`: `Roe said she would stay`."""
    tags, start = sentence.tags, _get_clause_end(cue)
    previous_tag = get_tag_at(tags, cue.word_index - 1)
    is_noun_or_passive = previous_tag in Tag.DETERMINER + Tag.IS + Tag.OWNER_NAME + Tag.OWNER_NOUN + Tag.PREPOSITION
    if not cue.subject and (is_noun_or_passive or lexicon.verb_comes_second):
        return None
    if cue.verb in lexicon.words.recipients and (recipient := _RECIPIENT_PATTERN.match(tags, start)):
        start = recipient.end()
    if adjunct := _ADJUNCT_PATTERN.match(tags, start):
        start = adjunct.end()
    if get_tag_at(tags, start) in Tag.PREPOSITION + Tag.AND + Tag.IS + Tag.STOP + Tag.VERB:
        return None
    return start, _find_content_end(sentence, start)


def _find_content_end(sentence: NewsSentence, start: int) -> int:
    match = _CONTENT_END_PATTERN.search(sentence.tags, start + 1)
    return match.start() if match else len(sentence.tags)


def _build_span(sentence: NewsSentence, start: int, end: int, quoted_spans: set[QuotedSpan]) -> QuotedSpan | None:
    """Return the span of words `start` to `end` without outer punctuation, or None if it is short or has a quote."""
    tags = sentence.tags[start:end]
    start, end = end - len(tags.lstrip(_PUNCTUATION_TAGS)), start + len(tags.rstrip(_PUNCTUATION_TAGS))
    has_quote = any(
        start <= index < end and (span in quoted_spans or span.style == "dash")
        for index, span in sentence.spans.items()
    )
    if end - start < MIN_CONTENT_WORDS or has_quote:
        return None
    char_range = sentence.word_ranges[start][0], sentence.word_ranges[end - 1][1]
    return QuotedSpan(char_range, *char_range, "indirect")
