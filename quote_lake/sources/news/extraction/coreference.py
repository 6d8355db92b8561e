"""Coreference resolution: maps each mention to an entity."""

from collections.abc import Sequence

from quote_lake.sources.news.extraction.cues import SpeechCue
from quote_lake.sources.news.extraction.entities import EntityIndex, NewsEntity
from quote_lake.sources.news.extraction.lexicon import NewsLexicon
from quote_lake.sources.news.extraction.mentions import EntityMention
from quote_lake.sources.news.extraction.salience import SalienceTracker
from quote_lake.sources.news.extraction.sentences import NewsSentence
from quote_lake.sources.news.extraction.tags import Tag
from quote_lake.sources.news.extraction.titles import JobTitle

MAX_INDEFINITE_SUBJECT_INDEX = 3
"""Highest word index at which an indefinite subject may start: `Even verderop staat een man`."""


class CoreferenceResolver:
    def __init__(self, sentences: Sequence[NewsSentence], salience: SalienceTracker, lexicon: NewsLexicon) -> None:
        self.lexicon, self.salience = lexicon, salience
        self.entity_index = EntityIndex(sentences, lexicon)
        self.unnamed_person_nouns: set[str] = set()
        """Nouns that the narration has used for unnamed persons."""
        self.last_organisation = self.last_quoted = NewsEntity()

    def resolve_mention(
        self, mention: EntityMention, sentence: NewsSentence, sentence_index: int, cue: SpeechCue | None
    ) -> NewsEntity | None:
        """Return the entity that `mention` refers to, or None.

        `cue` is the speech cue whose subject is `mention`, if any. Such a mention always resolves, to an unnamed entity
        if necessary.
        """
        if mention.name:
            entity = self.entity_index.resolve_name(mention, sentence, sentence_index, self.salience.most_salient)
            return entity or NewsEntity(is_human=True)
        if mention.is_pronoun:
            return self._resolve_pronoun(mention, cue)
        title = mention.title or JobTitle()
        if mention.is_organisation:
            return self._resolve_organisation(title) if cue else None
        return self._resolve_description(mention, title, cue)

    def record_sentence(self, sentence: NewsSentence, speakers: Sequence[NewsEntity]) -> None:
        # A later `den 24-årige` refers to the unnamed `en 24-årig mand`.
        if (word_index := sentence.tags.find(Tag.AN + Tag.NUMBER)) >= 0:
            self.unnamed_person_nouns.add(sentence.words[word_index + 1].lower())
        if speakers and sentence.spans:
            self.last_quoted = speakers[0]
        self.last_organisation = next(
            (speaker for speaker in reversed(speakers) if speaker.name and not speaker.is_human), self.last_organisation
        )

    def _resolve_organisation(self, title: JobTitle) -> NewsEntity:
        """Return the last organisation that spoke if `title` matches its name or it was quoted last, else a new entity.

        For example, `skriver styrelsen` resolves to Ankestyrelsen.
        """
        name = " ".join(self.last_organisation.name).lower()
        is_same_organisation = any(stem in name for stem in self.lexicon.get_stems(title.head or ""))
        return (
            self.last_organisation
            if is_same_organisation or self.last_organisation is self.last_quoted
            else NewsEntity()
        )

    def _resolve_pronoun(self, mention: EntityMention, cue: SpeechCue | None) -> NewsEntity | None:
        person = self.salience.resolve_pronoun(mention.gender)
        if person and person is self.salience.most_salient:
            person.add_title(mention.title)
            if not cue and not person.genders:
                person.likely_gender = mention.gender
        if cue and mention.gender:
            person = person or NewsEntity(is_human=True)
            person.genders.add(mention.gender)
        return person

    def _resolve_description(self, mention: EntityMention, title: JobTitle, cue: SpeechCue | None) -> NewsEntity | None:
        if not mention.is_indefinite and (holder := self.salience.find_title_holder(title, mention.gender)):
            return holder
        nouns = self.lexicon.get_stems(title.head or "")
        is_official = not self.lexicon.words.offices.isdisjoint(nouns)
        is_new_person = mention.is_indefinite or is_official or bool(title.employer and not mention.is_epithet)
        most_salient = self.salience.most_salient
        if (
            most_salient
            and not is_new_person
            and self.unnamed_person_nouns.isdisjoint(nouns)
            and self._is_alternative_description(mention, most_salient, cue)
        ):
            most_salient.merge_mention(mention)
            return most_salient
        self.unnamed_person_nouns.update(nouns)
        is_in_subject_position = mention.start <= (MAX_INDEFINITE_SUBJECT_INDEX if mention.is_indefinite else 0)
        is_speaker_candidate = is_new_person and not mention.is_plural and (is_in_subject_position or mention.gender)
        if not (cue or is_speaker_candidate):
            return None
        unnamed_person = NewsEntity(is_human=True)
        unnamed_person.merge_mention(mention)
        return unnamed_person

    def _is_alternative_description(
        self, mention: EntityMention, most_salient: NewsEntity, cue: SpeechCue | None
    ) -> bool:
        """Return True if `mention` can be another description of `most_salient`, as in `fortæller verdensmesteren`."""
        title = mention.title or JobTitle()
        if not most_salient.matches_gender(mention.gender) or self.lexicon.is_third_party(title.head or ""):
            return False
        base_role = self._get_base_role(title)
        known_base_roles = {self._get_base_role(known_title) for known_title in most_salient.titles if known_title.role}
        is_compatible = not known_base_roles or base_role in known_base_roles
        if cue and cue.quote_index is not None:
            return is_compatible or base_role not in self.lexicon.words.posts
        return is_compatible and mention.is_epithet

    def _get_base_role(self, title: JobTitle) -> str | None:
        """Return the lexicon role of `title`: `vært` for both `tv-vært` and `talkshowvært`."""
        return self.lexicon.find_role(title.head or "")
