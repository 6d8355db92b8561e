"""An article's resolved mentions in text order, from which the candidates for each speaker are drawn."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from quote_lake.sources.news.extraction.attribution import SentenceAnalysis
from quote_lake.sources.news.extraction.cues import is_nested_cue
from quote_lake.sources.news.extraction.entities import NewsEntity
from quote_lake.sources.news.extraction.lexicon import NewsLexicon
from quote_lake.sources.news.extraction.mentions import EntityMention
from quote_lake.sources.news.extraction.subjects import is_prepositional_object
from quote_lake.sources.news.extraction.tags import Tag

MAX_NAMESAKES = 4


@dataclass(slots=True)
class MentionOccurrence:
    sentence_index: int
    mention: EntityMention
    entity: NewsEntity
    function: str
    """`speaker`, `subject`, `fronted` (as in `For Holm, …`), `prepositional` or `object`."""
    is_first: bool
    """True for the entity's first mention in the article."""


class MentionHistory:
    def __init__(self, analyses: Sequence[SentenceAnalysis], lexicon: NewsLexicon) -> None:
        self.occurrences: list[MentionOccurrence] = []
        self.mention_counts: Counter[NewsEntity] = Counter()
        self.gender_counts: Counter[tuple[NewsEntity, str]] = Counter()
        """For each entity and gender, the number of mentions that imply that gender."""
        self.local_gender_counts: Counter[tuple[NewsEntity, str]] = Counter()
        """The same for the more reliable words in the sentence of a name: `Mrs. Roe`, `Roe left with her son`."""
        self.full_name_counts: Counter[NewsEntity] = Counter()
        self.prepositional_counts: Counter[NewsEntity] = Counter()
        self._entities_by_surname: defaultdict[str, list[NewsEntity]] = defaultdict(list)
        for sentence_index, analysis in enumerate(analyses):
            cues = analysis.sentence.cues
            cue_subjects = {cue.subject for cue in cues if not is_nested_cue(cue, cues)}
            self.local_gender_counts.update(_find_local_genders(analysis, lexicon))
            for mention, entity in analysis.entities.items():
                function = "speaker" if mention in cue_subjects else _get_function(analysis, mention)
                is_first = entity not in self.mention_counts
                self.occurrences.append(MentionOccurrence(sentence_index, mention, entity, function, is_first))
                self.mention_counts[entity] += 1
                if len(mention.name) > 1:
                    self.full_name_counts[entity] += 1
                if function in ("prepositional", "fronted"):
                    self.prepositional_counts[entity] += 1
                if mention.gender:
                    self.gender_counts[entity, mention.gender] += 1
                if is_first and len(entity.name) > 1 and entity.may_be_human:
                    self._entities_by_surname[entity.name[-1].lower()].append(entity)
        persons = (entity for entity, _ in self.mention_counts.most_common() if entity.is_human and entity.name)
        self.main_person = next(persons, None)
        self._positions = [(occurrence.sentence_index, occurrence.mention.start) for occurrence in self.occurrences]

    def list_preceding(self, sentence_index: int, word_index: int, limit: int) -> list[MentionOccurrence]:
        """Return up to `limit` occurrences that start before the given word, nearest first."""
        index = bisect_left(self._positions, (sentence_index, word_index))
        return self.occurrences[max(index - limit, 0) : index][::-1]

    def list_following(self, sentence_index: int, word_index: int, limit: int) -> list[MentionOccurrence]:
        """Return up to `limit` occurrences that start at or after the given word, nearest first."""
        index = bisect_left(self._positions, (sentence_index, word_index))
        return self.occurrences[index : index + limit]

    def list_namesakes(self, surname: str) -> list[NewsEntity]:
        return self._entities_by_surname.get(surname.lower(), [])[:MAX_NAMESAKES]


def _find_local_genders(analysis: SentenceAnalysis, lexicon: NewsLexicon) -> Iterator[tuple[NewsEntity, str]]:
    """Yield the gender of each honorific, and of the first pronoun between a named subject and the next name."""
    sentence = analysis.sentence
    named_mentions = [mention for mention in analysis.entities if mention.name]
    for mention, next_mention in zip_longest(named_mentions, named_mentions[1:]):
        entity = analysis.entities[mention]
        if mention.gender:
            yield entity, mention.gender
        elif entity is analysis.subject:
            word_indices = range(mention.end, next_mention.start if next_mention else len(sentence.words))
            pronouns = (
                sentence.words[index] for index in word_indices if sentence.tags[index] in Tag.PRONOUN + Tag.HIS
            )
            pronoun = next(pronouns, "")
            if gender := lexicon.pronouns.get(pronoun) or lexicon.gendered.get(pronoun):
                yield entity, gender


def _get_function(analysis: SentenceAnalysis, mention: EntityMention) -> str:
    if is_prepositional_object(analysis.sentence.tags, mention):
        return "fronted" if mention.start == 1 else "prepositional"
    return "subject" if mention.start == 0 or analysis.entities[mention] is analysis.subject else "object"
