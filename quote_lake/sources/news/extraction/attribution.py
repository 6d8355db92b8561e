"""Sequential analysis of an article that determines the speakers and the subject of each sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

from quote_lake.sources.news.extraction.coreference import CoreferenceResolver
from quote_lake.sources.news.extraction.cues import SpeechCue, is_nested_cue
from quote_lake.sources.news.extraction.entities import NewsEntity
from quote_lake.sources.news.extraction.lexicon import NewsLexicon
from quote_lake.sources.news.extraction.mentions import EntityMention
from quote_lake.sources.news.extraction.salience import SalienceTracker
from quote_lake.sources.news.extraction.sentences import NewsSentence
from quote_lake.sources.news.extraction.speaker_candidates import (
    ResolvedMentions,
    find_announced_speakers,
    find_speaker_candidates,
)
from quote_lake.sources.news.extraction.subjects import is_prepositional_object
from quote_lake.sources.news.extraction.tags import Tag
from quote_lake.sources.news.extraction.titles import JobTitle

MAX_UNTYPED_SUBJECT_INDEX = 2
"""Highest word index at which a name that may not be a person's can be the subject."""


@dataclass(frozen=True, slots=True)
class Attribution:
    """The speaker that one pattern proposes. It is an input of the ranker, which selects the published speaker."""

    speaker: NewsEntity
    """Has no name if the text gives none or the reference is ambiguous."""
    method: str
    cue: SpeechCue | None = None
    title: JobTitle | None = None


@dataclass(frozen=True, slots=True)
class SentenceAnalysis:
    sentence: NewsSentence
    entities: ResolvedMentions
    attributions: Sequence[Attribution]
    """One attribution per item of `sentence.cues`."""
    subject: NewsEntity | None
    person_count: int
    """Number of distinct persons that the sentence mentions."""
    trailing_attribution: Attribution | None = None
    """Attribution of the preceding quote, as in `Det siger Bo Holm.` or a name under a pull quote."""
    label_attribution: Attribution | None = None
    """Attribution from the speaker label of a transcript turn."""
    announced_speaker: NewsEntity | None = None
    """The next speaker that the sentence introduces, if that is not its first subject."""
    next_speakers: Sequence[NewsEntity] = ()
    """The persons whom the sentence makes likely to speak next."""


def analyse_sentences(sentences: Sequence[NewsSentence], lexicon: NewsLexicon) -> list[SentenceAnalysis]:
    analyser = _SentenceAnalyser(sentences, lexicon)
    return [analyser.analyse_sentence(sentence, sentence_index) for sentence_index, sentence in enumerate(sentences)]


class _SentenceAnalyser:
    def __init__(self, sentences: Sequence[NewsSentence], lexicon: NewsLexicon) -> None:
        self.lexicon = lexicon
        self.salience = SalienceTracker(lexicon)
        self.resolver = CoreferenceResolver(sentences, self.salience, lexicon)

    def analyse_sentence(self, sentence: NewsSentence, sentence_index: int) -> SentenceAnalysis:
        if sentence.is_aside and not _is_caption(sentence):
            return SentenceAnalysis(sentence, {}, (), None, 0)
        self.salience.paragraph_index = sentence.paragraph_index
        entities, subject = self._resolve_mentions(sentence, sentence_index)
        attributions = [_attribute_cue(cue, entities) for cue in sentence.cues]
        speakers = [
            attribution.speaker for attribution in attributions if not is_nested_cue(attribution.cue, sentence.cues)
        ]
        candidates = find_announced_speakers(sentence, entities, subject, self.lexicon)
        announced_speaker = candidates[0] if len(candidates) == 1 else None
        if candidates:
            subject = announced_speaker
        else:
            candidates = find_speaker_candidates(
                sentence, sentence_index, entities, subject, self.salience.last_speaker, self.lexicon
            )
        humans = [person for person in entities.values() if person.is_human]
        self.salience.update_ranks(humans, candidates, [person for person in speakers if person.is_human])
        self.resolver.record_sentence(sentence, speakers)
        trailing_attribution = self._find_trailing_attribution(sentence, attributions, subject)
        return SentenceAnalysis(
            sentence,
            entities,
            attributions,
            subject,
            len(set(humans)),
            trailing_attribution,
            self._find_label_attribution(sentence, sentence_index),
            announced_speaker,
            candidates,
        )

    def _resolve_mentions(
        self, sentence: NewsSentence, sentence_index: int
    ) -> tuple[ResolvedMentions, NewsEntity | None]:
        """Return the entity of each mention in `sentence`, and the subject.

        Salience is updated after each mention, because a pronoun may refer to an earlier mention in the same sentence.
        """
        cues_by_subject = {cue.subject: cue for cue in reversed(sentence.cues) if cue.subject}
        entities: dict[EntityMention, NewsEntity] = {}
        subject: NewsEntity | None = None
        # In `she praised his brother when he won`, the nearest antecedent of `he` is an unresolved person.
        has_unresolved_person = False
        for mention in sorted(dict.fromkeys((*sentence.mentions, *cues_by_subject)), key=lambda mention: mention.start):
            is_agent = mention in cues_by_subject or (
                subject is None and not is_prepositional_object(sentence.tags, mention)
            )
            if mention.is_pronoun and (not is_agent or has_unresolved_person):
                continue
            entity = self.resolver.resolve_mention(mention, sentence, sentence_index, cues_by_subject.get(mention))
            if entity is None:
                has_unresolved_person |= is_agent and not (
                    mention.is_pronoun or mention.is_organisation or mention.is_plural
                )
                continue
            entities[mention] = entity
            if is_agent and entity.is_human:
                subject = subject or entity
            may_be_agent = is_agent and (
                entity.is_human or (entity.may_be_human and mention.start <= MAX_UNTYPED_SUBJECT_INDEX)
            )
            is_topic = subject is None and entity.is_human and entity.is_source  # For Holm it was hard when he left.
            if may_be_agent or is_topic:
                self.salience.promote_entities([entity])
        return entities, subject

    def _find_trailing_attribution(
        self, sentence: NewsSentence, attributions: Sequence[Attribution], subject: NewsEntity | None
    ) -> Attribution | None:
        if subject and _is_caption(sentence):
            return Attribution(subject, "name")
        refers_back = sentence.words[0].lower() in self.lexicon.words.back_references
        verb_is_next = bool(attributions) and sentence.cues[0].word_index <= 1
        return attributions[0] if refers_back and verb_is_next and not sentence.spans else None

    def _find_label_attribution(self, sentence: NewsSentence, sentence_index: int) -> Attribution | None:
        if not (label := next((span.label for span in sentence.spans.values()), None)):
            return None
        person = self.resolver.entity_index.resolve_name(
            EntityMention(0, 0, tuple(label.title().split())), sentence, sentence_index, None
        )
        return Attribution(person or NewsEntity(), "surname")


def _attribute_cue(cue: SpeechCue, entities: ResolvedMentions) -> Attribution:
    mention = cue.subject
    if mention is None or mention not in entities:
        return Attribution(NewsEntity(), "title", cue)
    entity = entities[mention]
    is_label = cue.verb is None and cue.quote_index is None
    if is_label and not (entity.is_human or mention.is_organisation or "".join(mention.name).isupper()):
        return Attribution(NewsEntity(), "title", cue)  # `Odense:` before a quote is a dateline.
    if mention.name:
        return Attribution(entity, "name" if mention.name[:1] == entity.name[:1] else "surname", cue, mention.title)
    return Attribution(entity, "pronoun" if mention.is_pronoun else "title", cue)


def _is_caption(sentence: NewsSentence) -> bool:
    """Return True if `sentence` consists only of a full name and an optional title."""
    first = sentence.mentions[0] if sentence.mentions else None
    return bool(first and first.start == 0 and len(first.name) > 1 and sentence.tags[first.end :] in ("", Tag.STOP))
