"""Classification of quoted spans as speech, and the attribution signals of each."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from quote_lake.sources.news.extraction.attribution import Attribution, SentenceAnalysis
from quote_lake.sources.news.extraction.cues import SpeechCue
from quote_lake.sources.news.extraction.entities import NewsEntity
from quote_lake.sources.news.extraction.lead_ins import attribute_to_subject, find_lead_ins
from quote_lake.sources.news.extraction.lexicon import NewsLexicon
from quote_lake.sources.news.extraction.phrases import compile_tag_pattern
from quote_lake.sources.news.extraction.sentences import NewsSentence
from quote_lake.sources.news.extraction.spans import QuotedSpan
from quote_lake.sources.news.extraction.tags import Tag, get_tag_at

MIN_FRAGMENT_WORDS = 4
"""A shorter span inside a narrative sentence is a term or a scare quote, not a statement."""
MAX_WORK_TITLE_WORDS = 9
MAX_ATTRIBUTION_WORDS = 6
SAMPLE_CHARS = 200
MIN_BULLET_LIST_ITEMS = 3

_UNKNOWN_SUBJECT_PATTERN = compile_tag_pattern("""
    quote comma?
    (   the? name_word{0,3} [owner_name proper] [word modifier]{1,2}    # "…," Fjord's report said.
    |   that                                                            # "…," they wrote.
    |   an [^verb comma]{1,8}                                           # "…," a narrator in the ad said.
    ) verb
""")
# "…," the parents said.
_COMMON_NOUN_SUBJECT_PATTERN = compile_tag_pattern("quote comma? the descriptive? (?P<noun> word ) [verb word]")
_QUOTE_AS_SUBJECT_PATTERN = compile_tag_pattern("quote [is adverb word of]")
# bogen "Fjord"; i "Fjord"; "Fjord" er
_WORK_TITLE_CONTEXT_PATTERN = compile_tag_pattern("[word body of] quote | quote is")
_TITLE_CASE_LOWERCASE_TAGS = Tag.THE + Tag.AN + Tag.PREPOSITION + Tag.AND + Tag.NUMBER


@dataclass(slots=True)
class NewsUtterance:
    """A quote or an indirect statement, with the signals from which its speaker is ranked."""

    span: QuotedSpan
    sentence_index: int
    word_index: int
    cue: SpeechCue | None
    attribution: Attribution | None
    """The attribution in the utterance's own sentence."""
    lead_in: Attribution | None = None
    """The attribution that the preceding narration implies."""
    trailing_attribution: Attribution | None = None
    """The attribution in the next sentence, if there is none in the utterance's own."""
    run_index: int = -1
    """Equal for consecutive quotes that are separated only by their attributions."""
    is_standalone: bool = False
    """True if the quote is a sentence of its own and not part of a narrative sentence."""
    is_sentence_initial: bool = False
    is_announced: bool = False
    """True if a colon introduces the quote."""

    @property
    def explicit_attribution(self) -> Attribution | None:
        return self.attribution or self.trailing_attribution


def find_utterances(text: str, analyses: Sequence[SentenceAnalysis], lexicon: NewsLexicon) -> list[NewsUtterance]:
    """Return the quotes of the article in text order."""
    utterances: list[NewsUtterance] = []
    run_index, is_announced = 0, False
    for sentence_index, (analysis, lead_in) in enumerate(zip(analyses, find_lead_ins(analyses, lexicon), strict=True)):
        sentence, trailing_attribution = analysis.sentence, analysis.trailing_attribution
        previous = utterances[-1] if utterances and utterances[-1].run_index == run_index else None
        if trailing_attribution and previous and not previous.explicit_attribution:
            previous.trailing_attribution, previous.cue = trailing_attribution, trailing_attribution.cue or previous.cue
        if sentence.is_aside:
            continue
        run_index += not sentence.tags.startswith(Tag.QUOTE)
        utterances += _find_sentence_utterances(
            text, analysis, sentence_index, run_index, lead_in, is_announced, lexicon
        )
        is_announced = sentence.ends_with_colon
    # Single marks delimit terms and titles, unless the article uses them for at least one statement.
    if not any(utterance.span.style == "single" and _is_statement(text, utterance) for utterance in utterances):
        utterances = [utterance for utterance in utterances if utterance.span.style != "single"]
    runs = (list(run) for _, run in groupby(utterances, key=lambda utterance: utterance.run_index))
    return [utterance for run in runs if not _is_bullet_list(text, run, lexicon) for utterance in run]


def _is_statement(text: str, utterance: NewsUtterance) -> bool:
    is_sentence = text[utterance.span.end - 1] in ".!?"
    return utterance.is_standalone and bool(utterance.explicit_attribution or (utterance.lead_in and is_sentence))


def _find_sentence_utterances(
    text: str,
    analysis: SentenceAnalysis,
    sentence_index: int,
    run_index: int,
    lead_in: Attribution | None,
    is_announced: bool,
    lexicon: NewsLexicon,
) -> Iterator[NewsUtterance]:
    sentence = analysis.sentence
    verb_indices = [cue.word_index for cue in sentence.cues]
    subject_attribution = attribute_to_subject(analysis, lexicon) if sentence.spans else None
    for word_index, span in sentence.spans.items():
        follows_colon = get_tag_at(sentence.tags, word_index - 1) == Tag.COLON
        expects_attribution = word_index == 0 and _expects_attribution(text, span, sentence)
        attribution = (span.label and analysis.label_attribution) or _find_sentence_attribution(
            analysis, word_index, verb_indices, expects_attribution
        )
        cue = attribution.cue if attribution else None
        is_sentence_initial = expects_attribution or (word_index == 0 and not _is_quote_the_subject(sentence, cue))
        is_standalone = is_sentence_initial or follows_colon or span.style == "dash"
        if not _is_speech(text, sentence, word_index, is_standalone, cue, lexicon):
            continue
        quote_lead_in = (
            lead_in
            if is_sentence_initial or (span.style == "dash" and not analysis.person_count)
            else subject_attribution
        )
        if cue and not cue.subject and cue.verb in lexicon.words.impersonal_verbs:
            attribution = None  # `lyder det` has no speaker.
            if sentence.tags[cue.word_index] == Tag.WEAK_VERB and quote_lead_in and not quote_lead_in.cue:
                quote_lead_in = None  # `står der` cites a document, not the subject of the narration.
        elif (
            not attribution
            and expects_attribution
            and (analysis.person_count or _has_unknown_subject(sentence, lexicon))
        ):
            # An unparsed attribution implies an unknown speaker.
            attribution = Attribution(NewsEntity(), "title")
        is_introduced = follows_colon or (is_announced and word_index == 0)
        yield NewsUtterance(
            span,
            sentence_index,
            word_index,
            cue,
            attribution,
            quote_lead_in,
            run_index=run_index,
            is_standalone=is_standalone,
            is_sentence_initial=is_sentence_initial,
            is_announced=is_introduced,
        )


def _expects_attribution(text: str, span: QuotedSpan, sentence: NewsSentence) -> bool:
    """Return True if the sentence-initial `span` is followed by a comma, or ends in `?` or `!` in mid-sentence."""
    sentence_continues = len(sentence.words) > 1 and sentence.words[1].islower()
    return "," in text[span.end : span.outer_range[1] + 1] or (text[span.end - 1] in "?!" and sentence_continues)


def _has_unknown_subject(sentence: NewsSentence, lexicon: NewsLexicon) -> bool:
    match = _COMMON_NOUN_SUBJECT_PATTERN.match(sentence.tags)
    is_third_party = match and lexicon.is_third_party(sentence.words[match.start("noun")])
    return bool(is_third_party or _UNKNOWN_SUBJECT_PATTERN.match(sentence.tags))


def _is_quote_the_subject(sentence: NewsSentence, cue: SpeechCue | None) -> bool:
    """Return True if the quote that starts `sentence` is its grammatical subject: `"Fjord" is a film`."""
    is_attributed = cue is not None and cue.quote_index == 0
    return not is_attributed and bool(_QUOTE_AS_SUBJECT_PATTERN.match(sentence.tags))


def _find_sentence_attribution(
    analysis: SentenceAnalysis, word_index: int, verb_indices: Sequence[int], expects_attribution: bool
) -> Attribution | None:
    """Return the attribution of the quote at `word_index` from its own sentence, or None.

    Prefer the clause directly after the quote, then the last clause before it, then a clause that ends the sentence.
    """
    next_cue_index = bisect(verb_indices, word_index)
    next_cue = analysis.sentence.cues[next_cue_index] if next_cue_index < len(verb_indices) else None
    if next_cue and next_cue.quote_index == word_index:
        return analysis.attributions[next_cue_index]
    if next_cue_index:
        return analysis.attributions[next_cue_index - 1]
    if next_cue is None:
        return None
    follows_comma = (
        Tag.COMMA in analysis.sentence.tags[next_cue.word_index - MAX_ATTRIBUTION_WORDS : next_cue.word_index]
    )
    return (
        analysis.attributions[next_cue_index] if expects_attribution or next_cue.quote_index or follows_comma else None
    )


def _is_speech(
    text: str, sentence: NewsSentence, word_index: int, is_standalone: bool, cue: SpeechCue | None, lexicon: NewsLexicon
) -> bool:
    span = sentence.spans[word_index]
    quoted_text = text[span.start : span.end]
    is_attributed = cue is not None and cue.quote_index == word_index
    if span.style == "dash":
        is_question = quoted_text.endswith("?") and not lexicon.is_first_person(quoted_text)
        return is_attributed or not is_question
    words = quoted_text[:SAMPLE_CHARS].split()
    is_sentence = quoted_text[-1] in ".!?" or (
        text[span.outer_range[1] : span.outer_range[1] + 1] == "." and is_standalone
    )
    if len(words) < MIN_FRAGMENT_WORDS:
        return is_standalone and (is_attributed or (is_sentence and len(words) > 1))
    if is_standalone and is_attributed:
        return True
    return quoted_text.isupper() or not _is_work_title(
        words, sentence.tags[max(word_index - 1, 0) : word_index + 2], is_sentence, lexicon
    )


def _is_work_title(words: Sequence[str], context_tags: str, is_sentence: bool, lexicon: NewsLexicon) -> bool:
    """Return True if `words` is the title of a book or show: in title case, or capitalised and after a noun."""
    if all(word[0].isupper() or lexicon.get_tag(word) in _TITLE_CASE_LOWERCASE_TAGS for word in words):
        return True
    has_title_context = lexicon.verb_comes_second and bool(_WORK_TITLE_CONTEXT_PATTERN.match(context_tags))
    return has_title_context and words[0][0].isupper() and not is_sentence and len(words) <= MAX_WORK_TITLE_WORDS


def _is_bullet_list(text: str, run: Sequence[NewsUtterance], lexicon: NewsLexicon) -> bool:
    """Return True if the dashes of `run` are list bullets and not quotes.

    A list has no attribution and no first-person word, and has either sentence fragments or at least
    `MIN_BULLET_LIST_ITEMS` items.
    """
    if any(utterance.span.style != "dash" or utterance.cue or utterance.explicit_attribution for utterance in run):
        return False
    items = [text[utterance.span.start : utterance.span.end] for utterance in run]
    if any(map(lexicon.is_first_person, items)):
        return False
    are_sentences = all(item[0].isupper() and item[-1] in ".!?" for item in items)
    if not are_sentences:
        return True
    return len(run) >= MIN_BULLET_LIST_ITEMS and (run[0].is_announced or not run[0].lead_in)
