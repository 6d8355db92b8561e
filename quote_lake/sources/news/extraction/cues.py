"""Detection of speech cues: each speech verb with its subject, its medium and the quote that it follows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from quote_lake.sources.news.extraction.lexicon import NewsLexicon, is_given_name
from quote_lake.sources.news.extraction.mentions import EntityMention
from quote_lake.sources.news.extraction.phrases import compile_tag_pattern
from quote_lake.sources.news.extraction.subjects import SubjectFinder
from quote_lake.sources.news.extraction.tags import Tag, get_tag_at
from quote_lake.sources.news.extraction.titles import JobTitle

MAX_CUES_PER_SENTENCE = 12
MAX_MEDIUM_DISTANCE_WORDS = 12
"""Number of words after the verb and its subject that are searched for a medium."""

_CLAUSE_END_TAGS = Tag.QUOTE + Tag.COLON + Tag.STOP + Tag.AND + Tag.THAT + Tag.VERB
# told the news agency Fjord
_RECIPIENT_PATTERN = compile_tag_pattern(
    "the? [word body]{0,3} (?P<name> name_word{0,4} capitalised number? proper{0,2} )"
)
# in a written statement; on TV 2 News
_MEDIUM_PATTERN = compile_tag_pattern("""
    determiner? [word modifier owner_noun owner_name]{0,2}?
    (?P<name> [proper owner_name] number? proper{0,3} | [word body] (?![word body proper]) )
""")


def find_medium(words: Sequence[str], tags: str, verb_index: int, subject_end: int, lexicon: NewsLexicon) -> str | None:
    """Return the medium of the speech verb at `verb_index`, as in `til Ritzau` or `in a statement`, or None."""
    start = max(verb_index, subject_end)
    for word_index in (verb_index, *range(start, min(start + MAX_MEDIUM_DISTANCE_WORDS, len(tags)))):
        if tags[word_index] in _CLAUSE_END_TAGS and word_index != verb_index:
            break
        if words[word_index].lower() in lexicon.words.recipients:
            match = _RECIPIENT_PATTERN.match(tags, word_index + 1)
            if match and not is_given_name(words[match.start("name")]):
                return " ".join(words[slice(*match.span("name"))])
        if tags[word_index] in Tag.PREPOSITION + Tag.ACCORDING and (
            match := _MEDIUM_PATTERN.match(tags, word_index + 1)
        ):
            name = words[slice(*match.span("name"))]
            if lexicon.is_medium(re.sub("['’]s$", "", name[0])):
                return " ".join(name)
    return None


VERB_WINDOW_WORDS = 4
"""Number of words on either side of a verb that are searched for adjacent phrases."""

_SPEECH_VERB_PATTERN = compile_tag_pattern("""
    [verb according]
    | ((?<=quote) | (?<=quote comma)) [weak_verb word]                          # "…", kvidrer hun
      (?=adverb? [pronoun capitalised role honorific the an who])
    | (?<=quote comma) weak_verb (?=of)                                         # "…", staat in een rapport
    | (?<=[name_word pronoun]) weak_verb (?=[comma colon]? quote | [to adverb]? stop)   # Roe began: "…"
""")
_PRECEDING_QUOTE_PATTERN = compile_tag_pattern("quote [comma dash]{0,2} adverb? $")
# siger han og tilføjer; Roe left early, saying
_COORDINATION_PATTERN = compile_tag_pattern("[quote comma and that preposition] adverb{0,2} $")
_TWO_WORD_NAME_PATTERN = compile_tag_pattern("name_word proper | given given")
_LABEL_END_PATTERN = compile_tag_pattern("colon (quote | $)")
_SIGNATURE_PATTERN = compile_tag_pattern("quote (dash{1,2} | open) (?=[honorific modifier role]{0,3} name_word{2})")


@dataclass(frozen=True, slots=True)
class SpeechCue:
    word_index: int
    verb: str | None
    subject: EntityMention | None
    medium: str | None = None
    quote_index: int | None = None
    """Word index of the quote that the clause directly follows, as in `"…," she said`."""


def find_cues(
    words: Sequence[str], tags: str, mentions: Sequence[EntityMention], lexicon: NewsLexicon
) -> Iterator[SpeechCue]:
    subject_finder = SubjectFinder(words, tags, mentions, lexicon)
    previous_cue: SpeechCue | None = None
    for match in _SPEECH_VERB_PATTERN.finditer(tags):
        verb_index, verb = match.start(), words[match.start()].lower()
        if match[0] == Tag.ACCORDING and previous_cue:
            continue  # In `she said, according to Reuters`, Reuters is the medium.
        subject, quote_index = _find_subject_and_quote(tags, verb_index, verb, subject_finder, lexicon)
        if match[0] == Tag.WORD and not _is_unambiguous_subject(tags, subject):
            continue
        if subject is None and quote_index is None:
            subject = _find_shared_subject(tags, verb_index, previous_cue, subject_finder)
        if _has_implicit_speaker(words, verb_index, subject, lexicon):
            subject = EntityMention(verb_index, verb_index, title=JobTitle(), is_indefinite=True)
        if subject or quote_index is not None:
            previous_cue = SpeechCue(
                verb_index,
                verb,
                subject,
                find_medium(words, tags, verb_index, subject.end if subject else 0, lexicon),
                quote_index,
            )
            yield previous_cue
    if previous_cue is None:
        yield from _find_verbless_cues(tags, subject_finder)


def is_nested_cue(cue: SpeechCue | None, cues: Sequence[SpeechCue]) -> bool:
    """Return True if `cue` is within what another of `cues` reports, as `told` is in `Roe said Holm told her`."""
    if not cue or not (subject := cue.subject):
        return False
    return any(
        0 < subject.start - other.word_index <= 2 and other.subject is not subject and other.quote_index is None
        for other in cues[:MAX_CUES_PER_SENTENCE]
    )


def _find_subject_and_quote(
    tags: str, verb_index: int, verb: str, subject_finder: SubjectFinder, lexicon: NewsLexicon
) -> tuple[EntityMention | None, int | None]:
    """Return the explicit subject of the verb at `verb_index`, and the index of the quote that its clause follows."""
    quote_index = _find_preceding_quote(tags, verb_index)
    if tags[verb_index] == Tag.ACCORDING:
        return subject_finder.find_following_subject(verb_index, is_certain=quote_index is not None), quote_index
    if lexicon.is_participle(verb):
        # `footage of Roe saying` has a subject; `…, saying` has none.
        return subject_finder.mentions_by_end.get(verb_index), None
    if quote_index is not None:
        return subject_finder.find_following_subject(verb_index, is_certain=True), quote_index
    if subject := subject_finder.find_preceding_subject(verb_index):
        # In a verb-second language, the subject precedes the verb only after an auxiliary: `har hun sagt`.
        may_attribute = not lexicon.verb_comes_second or get_tag_at(tags, subject.start - 1) == Tag.ADVERB
        return subject, _find_preceding_quote(tags, subject.start) if may_attribute else None
    if (
        lexicon.verb_comes_second
        and get_tag_at(tags, verb_index - 1) == Tag.COMMA
        and verb in lexicon.words.statement_verbs
    ):
        # Da bilen kom, indrømmede holdets tekniske chef, Bo Holm, at …
        subject = subject_finder.find_following_subject(verb_index, is_certain=True)
        if subject and subject.name:
            return subject, None
    may_be_inverted = lexicon.verb_comes_second or get_tag_at(tags, verb_index - 1) in Tag.COMMA + Tag.STOP
    return subject_finder.find_following_subject(verb_index, is_certain=False) if may_be_inverted else None, None


def _find_preceding_quote(tags: str, word_index: int) -> int | None:
    match = _PRECEDING_QUOTE_PATTERN.search(tags, max(word_index - VERB_WINDOW_WORDS, 0), word_index)
    return match.start() if match else None


def _is_unambiguous_subject(tags: str, subject: EntityMention | None) -> bool:
    """Return True if `subject` is a full name, or a name or pronoun that ends the clause.

    Only with such a subject is an unknown word accepted as a speech verb.
    """
    if subject is None or not (subject.name or subject.is_pronoun):
        return False
    ends_clause = get_tag_at(tags, subject.end) in Tag.STOP + Tag.COMMA + Tag.AND + Tag.TO
    return ends_clause or bool(_TWO_WORD_NAME_PATTERN.match(tags, subject.start))


def _find_shared_subject(
    tags: str, verb_index: int, previous_cue: SpeechCue | None, subject_finder: SubjectFinder
) -> EntityMention | None:
    """Return the subject that the verb at `verb_index` shares with a coordinated earlier verb, or None.

    If there is no `previous_cue`, or it is in a relative clause that has ended, use the sentence's main subject.
    """
    if not _COORDINATION_PATTERN.search(tags, max(verb_index - VERB_WINDOW_WORDS, 0), verb_index):
        return None
    if previous_cue is None:
        return subject_finder.find_main_subject(verb_index)
    was_relative = (
        Tag.WHO in tags[max(previous_cue.word_index - 2, 0) : previous_cue.word_index]
    )  # Roe, who said so, added
    return (
        subject_finder.find_main_subject(verb_index)
        if was_relative and tags[verb_index - 1] == Tag.COMMA
        else previous_cue.subject
    )


def _has_implicit_speaker(
    words: Sequence[str], verb_index: int, subject: EntityMention | None, lexicon: NewsLexicon
) -> bool:
    """Return True for a passive (`Roe was told`), or for `lyder det fra` followed by an unparsed description."""
    verb, word_lists = words[verb_index].lower(), lexicon.words
    if subject is None:
        return verb in word_lists.impersonal_verbs and not word_lists.origins.isdisjoint(
            words[verb_index : verb_index + VERB_WINDOW_WORDS]
        )
    has_passive = not word_lists.passives.isdisjoint(words[max(verb_index - 2, subject.end) : verb_index])
    return has_passive and not lexicon.is_participle(verb)


def _find_verbless_cues(tags: str, subject_finder: SubjectFinder) -> Iterator[SpeechCue]:
    """Yield the cues of attributions without a verb: `Roe: "…"` and `"…" – Jane Roe`."""
    if (label := subject_finder.mentions_by_start.get(0)) and _LABEL_END_PATTERN.match(tags, label.end):
        yield SpeechCue(label.end, None, label)
    signer = (
        subject_finder.mentions_by_start.get(signature.end()) if (signature := _SIGNATURE_PATTERN.match(tags)) else None
    )
    if signer and signer.name and get_tag_at(tags, signer.end) in Tag.STOP + Tag.COMMA + Tag.CLOSE:
        yield SpeechCue(signer.start, None, signer, quote_index=0)
