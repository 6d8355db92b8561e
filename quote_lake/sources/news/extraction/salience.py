"""Salience ranking of recently mentioned entities, used to resolve pronouns and titles."""

from collections import deque
from collections.abc import Iterable, Sequence

from quote_lake.sources.news.extraction.entities import NewsEntity
from quote_lake.sources.news.extraction.lexicon import NewsLexicon
from quote_lake.sources.news.extraction.titles import JobTitle, is_same_title

MAX_SALIENCE_RANKS = 40
MAX_PRONOUN_DISTANCE_PARAGRAPHS = 3
"""Beyond this distance, a pronoun can refer only to the last speaker."""


class SalienceTracker:
    def __init__(self, lexicon: NewsLexicon) -> None:
        self._lexicon = lexicon
        self._ranks: deque[list[NewsEntity]] = deque(maxlen=MAX_SALIENCE_RANKS)
        """Entities in descending salience. Those in one rank are equally salient."""
        self._last_paragraph_indices: dict[NewsEntity, int] = {}
        self.last_speaker: NewsEntity | None = None
        self.paragraph_index = 0

    @property
    def most_salient(self) -> NewsEntity | None:
        rank = self._ranks[0] if self._ranks else []
        return rank[0] if len(rank) == 1 and rank[0].is_human else None

    def promote_entities(self, entities: Iterable[NewsEntity]) -> None:
        rank = list(dict.fromkeys(entities))
        for person in rank:
            self._last_paragraph_indices[person] = self.paragraph_index
        if rank and (not self._ranks or rank != self._ranks[0]):
            self._ranks.appendleft(rank)

    def update_ranks(
        self, humans: Sequence[NewsEntity], candidates: Sequence[NewsEntity], speakers: Sequence[NewsEntity]
    ) -> None:
        """Rank the persons of a sentence: `speakers` first, then `candidates`, then the other `humans`."""
        most_salient = self.most_salient
        self.promote_entities(humans)
        is_incidental = not candidates and all(person is self.last_speaker or not person.titles for person in humans)
        if humans and is_incidental and most_salient:
            self.promote_entities([most_salient])
        self.promote_entities(candidates)
        # Prefer named speakers: in `says Holm, whom a reporter asked`, Holm remains the last speaker.
        speakers = [person for person in speakers if person.name] or speakers
        self.promote_entities(speakers[-1:])
        self.last_speaker = speakers[-1] if speakers else self.last_speaker

    def resolve_pronoun(self, gender: str | None) -> NewsEntity | None:
        skipped_untyped_entity = False
        for rank in self._ranks:
            # An untyped name may be the antecedent, so a less salient person is accepted only with a known gender.
            if not rank[0].is_human:
                skipped_untyped_entity = True
                continue
            if matches := [entity for entity in rank if entity.matches_pronoun(gender)]:
                person, *others = matches
                is_recent = (
                    self.paragraph_index - self._last_paragraph_indices[person] <= MAX_PRONOUN_DISTANCE_PARAGRAPHS
                    or person is self.last_speaker
                )
                return person if not others and is_recent and (person.genders or not skipped_untyped_entity) else None
        return None

    def find_title_holder(self, title: JobTitle, gender: str | None) -> NewsEntity | None:
        """Return the person whose title matches `title` and who is compatible with `gender`.

        If several match, return the most salient one or the last speaker, else None.
        """
        entities = dict.fromkeys(person for rank in self._ranks for person in rank)
        gender_matches = (person for person in entities if person.matches_gender(gender))
        holders = [
            person
            for person in gender_matches
            if any(is_same_title(title, known_title, self._lexicon) for known_title in person.titles)
        ]
        if len(holders) > 1:
            return next((person for person in (self.most_salient, self.last_speaker) if person in holders), None)
        return holders[0] if holders else None
