"""Candidates for the next speaker, which are the possible antecedents of `he` or `she` after the next quote."""

from collections.abc import Iterator, Mapping

from quote_lake.sources.news.extraction.entities import NewsEntity
from quote_lake.sources.news.extraction.lexicon import NewsLexicon
from quote_lake.sources.news.extraction.mentions import EntityMention
from quote_lake.sources.news.extraction.phrases import compile_tag_pattern
from quote_lake.sources.news.extraction.sentences import NewsSentence
from quote_lake.sources.news.extraction.tags import Tag, get_tag_at

type ResolvedMentions = Mapping[EntityMention, NewsEntity]
"""The entity of each mention in a sentence, in word order."""

_CLAUSE_END_PATTERN = compile_tag_pattern("[comma who]")


def find_announced_speakers(
    sentence: NewsSentence, entities: ResolvedMentions, subject: NewsEntity | None, lexicon: NewsLexicon
) -> list[NewsEntity]:
    """Return the last named person if `sentence` introduces them as the next speaker, else an empty list.

    `subject` is included where it may also be the next speaker, as in `Bo Holm får kritik fra Anna Vinge` and `Bo Holm
    skriver til minister Anna Vinge:`.
    """
    named_mentions = [mention for mention, person in entities.items() if mention.name and person.is_human]
    if not named_mentions:
        return []
    last_mention, person = named_mentions[-1], entities[named_mentions[-1]]
    previous_word = sentence.words[last_mention.start - 1].lower()
    if sentence.ends_with_colon and previous_word in lexicon.words.subordinators:  # …, mens Holm går:
        return [person]
    is_reaction = previous_word in lexicon.words.origins and sentence.is_reaction(
        lexicon
    )  # Det møder kritik hos Bo Holm.
    # … af forsker Bo Holm:
    is_introduced = sentence.ends_with_colon and last_mention.title and last_mention.end == len(sentence.tags) - 1
    if sentence.cues or not (is_reaction or is_introduced):
        return []
    return [subject, person] if subject and subject is not person else [person]


def find_speaker_candidates(
    sentence: NewsSentence,
    sentence_index: int,
    entities: ResolvedMentions,
    subject: NewsEntity | None,
    last_speaker: NewsEntity | None,
    lexicon: NewsLexicon,
) -> list[NewsEntity]:
    """Return the entities that may speak after `sentence`. If there are several, only gender resolves a pronoun."""
    if sentence.words[0].lower() in lexicon.words.viewpoints:  # For Bo Holm, Vinge was a hero.
        holders = [person for mention, person in entities.items() if mention.start == 1 and person.is_human]
        if holders and not sentence.cues:
            return holders
    mentioned_speakers = [last_speaker] if last_speaker and last_speaker in entities.values() else []
    if subject is None:
        if last_speaker and not mentioned_speakers and (new_persons := _find_new_persons(entities, sentence_index)):
            return [last_speaker, *new_persons]  # Her var tale om Anna Vinge.
        return mentioned_speakers or _find_untyped_subject(sentence, entities)
    is_new = subject.first_sentence_index == sentence_index
    # `Holm disagrees with Berg` after a quote from Berg is ambiguous, unless Holm is new and has a title.
    candidates = [subject] if is_new and subject.titles else [subject, *mentioned_speakers]
    # An entity that the article quotes by name takes precedence, except over a newly introduced subject.
    sources = [person for person in candidates if person.is_source]
    if subject.is_source or (sources and not is_new):
        return sources
    return candidates + [
        person for person in _find_same_clause_persons(sentence, entities, subject) if person is not last_speaker
    ]


def _find_new_persons(entities: ResolvedMentions, sentence_index: int) -> list[NewsEntity]:
    """Return the persons named in full if all are new at `sentence_index` and none has a title.

    A title would indicate that the person is introduced as a speaker.
    """
    named_persons = [person for mention, person in entities.items() if len(mention.name) > 1 and person.is_human]
    return (
        named_persons
        if all(person.first_sentence_index == sentence_index and not person.titles for person in named_persons)
        else []
    )


def _find_same_clause_persons(
    sentence: NewsSentence, entities: ResolvedMentions, subject: NewsEntity
) -> Iterator[NewsEntity]:
    """Yield the persons named in full in the clause of `subject`, as in `Bo Holm mødte Anna Vinge`.

    If `subject` has a title, only persons with a title qualify.
    """
    start = next(mention.end for mention, person in entities.items() if person is subject)
    end = match.start() if (match := _CLAUSE_END_PATTERN.search(sentence.tags, start)) else len(sentence.tags)
    for mention, person in entities.items():
        is_comparable = person.is_human and len(mention.name) > 1 and (person.titles or not subject.titles)
        if is_comparable and start <= mention.start < end:
            yield person


def _find_untyped_subject(sentence: NewsSentence, entities: ResolvedMentions) -> list[NewsEntity]:
    """Return the first entity if it starts a clause and may be either a person or an organisation.

    In either case it prevents a pronoun from resolving directly to the other `entities`.
    """
    if len(entities) < 2:
        return []
    mention, entity = next(iter(entities.items()))
    opens_clause = get_tag_at(sentence.tags, mention.start - 1) in Tag.STOP + Tag.COMMA
    return [entity] if opens_clause and entity.may_be_human and not entity.is_human else []
