"""The persons and organisations of one article, and the resolution of names to them."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from quote_lake.sources.news.extraction.cues import MAX_CUES_PER_SENTENCE
from quote_lake.sources.news.extraction.lexicon import NewsLexicon, is_given_name
from quote_lake.sources.news.extraction.mentions import EntityMention, find_full_names
from quote_lake.sources.news.extraction.sentences import NewsSentence
from quote_lake.sources.news.extraction.titles import JobTitle

MAX_PERSONS_PER_NAME_WORD = 12
"""Maximum number of entities indexed under one name word. The limit keeps run time linear on long lists of names."""
MAX_TITLES_PER_PERSON = 12
DOMINANT_MENTION_RATIO = 3
MIN_NICKNAME_OMITTED_CHARS = 3
OPENING_SENTENCE_COUNT = 2
"""Entities named in this many first sentences are treated as the subject of the article."""
GENERATIONAL_SUFFIXES = frozenset(("jr.", "jr", "sr.", "sr", "ii", "iii"))


@dataclass(eq=False, slots=True)
class NewsEntity:
    """A person or organisation, with the attributes accumulated from its mentions."""

    name: tuple[str, ...] = ()
    is_human: bool = False
    may_be_human: bool = False
    """True for a multi-word name that is not known to be an organisation's."""
    is_source: bool = False
    """True if the entity is named anywhere as the subject of a speech verb."""
    first_sentence_index: int = 0
    full_name_count: int = 0
    party: str | None = None
    titles: list[JobTitle] = field(default_factory=list)
    genders: set[str] = field(default_factory=set)
    """Genders implied by any word, used to match pronouns."""
    likely_gender: str | None = None
    """Gender of a pronoun in the narration, which may have referred to another entity."""

    @property
    def is_prominent(self) -> bool:
        return (
            self.first_sentence_index < OPENING_SENTENCE_COUNT
            or any(title.role for title in self.titles)
            or self.full_name_count > 1
        )

    def matches_gender(self, gender: str | None) -> bool:
        return gender is None or not self.genders or gender in self.genders

    def matches_pronoun(self, gender: str | None) -> bool:
        """Return True if a pronoun of `gender` can refer to this entity. Falls back to `likely_gender`."""
        return self.matches_gender(gender) if self.genders else self.likely_gender in (None, gender)

    def add_title(self, title: JobTitle | None) -> None:
        if title and title not in self.titles and len(self.titles) < MAX_TITLES_PER_PERSON:
            self.titles.append(title)

    def merge_mention(self, mention: EntityMention) -> None:
        self.party = self.party or mention.party
        self.add_title(mention.title)
        if mention.gender:
            self.genders.add(mention.gender)


class EntityIndex:
    def __init__(self, sentences: Sequence[NewsSentence], lexicon: NewsLexicon) -> None:
        self._lexicon = lexicon
        self._entities_by_name: dict[tuple[str, ...], NewsEntity] = {}
        self._entities_by_word: defaultdict[str, deque[NewsEntity]] = defaultdict(
            lambda: deque(maxlen=MAX_PERSONS_PER_NAME_WORD)
        )
        self._entities_by_short_name: dict[tuple[tuple[str, ...], str | None], NewsEntity] = {}
        for sentence_index, sentence in enumerate(sentences):
            for mention in sentence.mentions:
                if len(mention.name) > 1 and not _is_surname(mention.name, lexicon):
                    entity = self._register_name(mention.name, sentence_index, mention)
                    entity.full_name_count += not is_given_name(mention.name[0])  # The others are counted below.
                    self._update_entity(entity, mention, sentence)
            for name in find_full_names(sentence.words, sentence.tags, lexicon):
                self._register_name(name, sentence_index).full_name_count += 1

    def resolve_name(
        self, mention: EntityMention, sentence: NewsSentence, sentence_index: int, most_salient: NewsEntity | None
    ) -> NewsEntity | None:
        """Return the entity named by `mention`, or None if the name is ambiguous.

        `most_salient` is the entity that last spoke or acted. An unknown name creates a new entity.
        """
        if entity := self._find_person_after_organisation(mention) or self._entities_by_name.get(
            _normalize_name(mention.name)
        ):
            self._update_entity(entity, mention, sentence)
            return entity
        candidates = [] if mention.is_organisation else self._find_candidates(mention)
        earlier_candidates = [
            entity for entity in candidates if entity.first_sentence_index <= sentence_index
        ] or candidates
        if not earlier_candidates:
            entity = self._entities_by_name[_normalize_name(mention.name)] = NewsEntity(
                mention.name, first_sentence_index=sentence_index
            )
        elif not (entity := self._choose_candidate(earlier_candidates, mention, most_salient)):
            return None
        self._update_entity(entity, mention, sentence)
        return entity

    def _find_person_after_organisation(self, mention: EntityMention) -> NewsEntity | None:
        """Return Ann Roe for `Evening Post Roe`, where a comma is missing: `Speaking to the Evening Post Roe said`."""
        if len(mention.name) < 2 or not self._lexicon.is_organisation_marker(mention.name[-2]):
            return None
        persons = [entity for entity in self._entities_by_word.get(mention.name[-1].lower(), ()) if entity.is_human]
        return persons[0] if len(persons) == 1 and persons[0].name[-1] == mention.name[-1] else None

    def _find_candidates(self, mention: EntityMention) -> list[NewsEntity]:
        key = _normalize_name(mention.name)
        candidates = self._entities_by_word.get(key[-1]) or self._entities_by_word.get(key[-1].removesuffix("s")) or ()
        gender_matches = [entity for entity in candidates if entity.matches_gender(mention.gender)]
        entities = [
            entity for entity in gender_matches if entity.name[-1].lower() not in GENERATIONAL_SUFFIXES
        ] or gender_matches
        surname_matches = [entity for entity in entities if _normalize_name(entity.name)[-1] == key[-1]]
        # `Trump` is Donald Trump rather than Trump Tower, and `Aarhus` is no short form of Aarhus Havn.
        humans = [entity for entity in entities if entity.is_human]
        persons = [entity for entity in surname_matches if entity.is_human]
        if persons:
            # A name that is repeated more than any person's may be a person whose given name is not in the lexicon.
            max_count = max(person.full_name_count for person in persons)
            return [entity for entity in surname_matches if entity.is_human or entity.full_name_count > max_count]
        return humans or surname_matches

    def _choose_candidate(
        self, entities: list[NewsEntity], mention: EntityMention, most_salient: NewsEntity | None
    ) -> NewsEntity | None:
        """Return the item of `entities` that the short name in `mention` refers to, or None if it is ambiguous.

        An article reserves a bare surname for one person, and names another in full unless that one is `most_salient`.
        """
        short_name_key = (_normalize_name(mention.name), mention.gender)
        if len(entities) == 1:
            return self._entities_by_short_name.setdefault(short_name_key, entities[0])
        default_entity = self._entities_by_short_name.get(short_name_key) or _find_dominant_entity(entities)
        if most_salient in entities and most_salient is not default_entity and most_salient.is_source:
            return None if default_entity and default_entity.is_source else most_salient
        return default_entity

    def _register_name(
        self, name: tuple[str, ...], sentence_index: int, mention: EntityMention | None = None
    ) -> NewsEntity:
        key = _normalize_name(name)
        if key not in self._entities_by_name:
            is_organisation = bool(mention and mention.is_organisation) or any(
                map(self._lexicon.is_organisation_marker, name[1:])
            )
            variants = (
                [] if is_organisation else self._find_name_variants(key, is_described=bool(mention and mention.title))
            )
            entity = variants[0] if len(variants) == 1 else NewsEntity(name, first_sentence_index=sentence_index)
            entity.name = max(entity.name, name, key=len)
            entity.is_human |= not is_organisation and _is_personal_name(name, self._lexicon)
            entity.may_be_human |= not is_organisation
            self._entities_by_name[key] = entity
            for word in () if is_organisation else key:
                if entity not in self._entities_by_word[word]:
                    self._entities_by_word[word].append(entity)
        return self._entities_by_name[key]

    def _find_name_variants(self, key: tuple[str, ...], is_described: bool) -> list[NewsEntity]:
        """Return the entities whose name is a longer or shorter form of `key`.

        `Lars Løkke` and `Løkke Rasmussen` match Lars Løkke Rasmussen, but Ann Roe Jr. does not match Ann Roe.
        """

        def is_name_variant(other_key: tuple[str, ...]) -> bool:
            if GENERATIONAL_SUFFIXES.intersection(key) != GENERATIONAL_SUFFIXES.intersection(other_key):
                return False
            is_longer_form = (
                set(other_key) < set(key) and other_key[0] == key[0] and (other_key[-1] == key[-1] or is_described)
            )
            return is_longer_form or set(key) < set(other_key)

        variants = [
            entity for entity in self._entities_by_word[key[0]] if is_name_variant(_normalize_name(entity.name))
        ]
        return variants or [
            entity for entity in self._entities_by_word[key[-1]] if _is_nickname_pair(key, _normalize_name(entity.name))
        ]

    def _update_entity(self, entity: NewsEntity, mention: EntityMention, sentence: NewsSentence) -> None:
        entity.merge_mention(mention)
        if entity.is_human and entity.is_source:
            return
        cues = [cue for cue in sentence.cues[:MAX_CUES_PER_SENTENCE] if cue.subject is mention]
        # A one-word name may be a country or a party, which can also be the subject of a speech verb.
        verbs = {cue.verb for cue in cues if len(mention.name) > 1 or cue.quote_index is not None}
        entity.is_source |= bool(cues)
        has_speech_verb = bool(verbs - self._lexicon.words.publishing_verbs - self._lexicon.words.sources)
        is_described = bool(mention.title and mention.title.role) or mention.has_honorific or bool(mention.party)
        is_acronym = mention.name[-1][-2:].isupper()
        if not mention.is_organisation and not is_acronym:
            entity.is_human |= is_described or has_speech_verb or _is_partial_personal_name(mention.name, self._lexicon)


def _find_dominant_entity(entities: Sequence[NewsEntity]) -> NewsEntity | None:
    """Return the only entity named in the opening sentences, else one named in full far more often than the rest."""
    if entities[0].first_sentence_index < OPENING_SENTENCE_COUNT <= entities[1].first_sentence_index:
        return entities[0]
    first, second, *_ = sorted(entities, key=lambda entity: -entity.full_name_count)
    return first if first.full_name_count >= DOMINANT_MENTION_RATIO * max(second.full_name_count, 1) else None


def _normalize_name(name: Sequence[str]) -> tuple[str, ...]:
    return tuple([word.lower() for word in name])


def _is_nickname_pair(first_key: tuple[str, ...], second_key: tuple[str, ...]) -> bool:
    """Return True for `Ken Roe` and `Kenneth Roe`, but not for `Daniel Roe` and `Daniela Roe`."""
    short_name, long_name = sorted((first_key[0], second_key[0]), key=len)
    is_abbreviation = (
        long_name.startswith(short_name) and len(long_name) - len(short_name) >= MIN_NICKNAME_OMITTED_CHARS
    )
    return is_abbreviation and first_key[-1] == second_key[-1]


def _is_personal_name(name: Sequence[str], lexicon: NewsLexicon) -> bool:
    has_particle = not lexicon.words.particles.isdisjoint(name[1:-1])
    return is_given_name(name[0]) or name[-1].endswith(lexicon.surname_endings) or has_particle


def _is_partial_personal_name(name: Sequence[str], lexicon: NewsLexicon) -> bool:
    """Return True if `name` is a lone given name (`Gerda`) or a surname like `Van der Berg`, but not `Der Spiegel`."""
    if len(name) == 1:
        return is_given_name(name[0])
    return name[0].lower() in lexicon.words.links and _is_surname(name, lexicon)


def _is_surname(name: Sequence[str], lexicon: NewsLexicon) -> bool:
    """Return True if every word of `name` but the last is a particle, as in `Van der Berg`."""
    return lexicon.words.particles.issuperset(_normalize_name(name[:-1]))
