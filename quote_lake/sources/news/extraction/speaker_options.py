"""The options among which the ranker chooses an utterance's speaker, each described by named binary features.

An option is a named entity, an unnamed speaker, or a link: the speaker of a neighbouring quote. A feature name is a key
of the weights, so after changing one, run `python -m training.speakers`.
"""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from quote_lake.sources.news.extraction.attribution import SentenceAnalysis
from quote_lake.sources.news.extraction.entities import NewsEntity
from quote_lake.sources.news.extraction.lexicon import NewsLexicon, is_given_name
from quote_lake.sources.news.extraction.mention_history import MentionHistory, MentionOccurrence
from quote_lake.sources.news.extraction.mentions import EntityMention
from quote_lake.sources.news.extraction.speech import NewsUtterance
from quote_lake.sources.news.extraction.tags import Tag, get_tag_at
from quote_lake.sources.news.extraction.titles import JobTitle, is_same_title, strip_genitive

MAX_PRECEDING_MENTIONS = 30
MAX_FOLLOWING_MENTIONS = 4
MAX_RECENT_ENTITIES = 5
MAX_CONTEXT_WORDS = 40
SIGNAL_FEATURES = (
    "cue",
    "lead_in",
    "signal_is_last_speaker",
    "main_person",
    "unnamed",
    "unnamed:cue",
    "unnamed:no_lead_in",
)
"""These get separate weights for languages that credit a speaker after a run of quotes."""
ANAPHORIC_KINDS = ("pronoun", "description", "standalone")
MAX_QUOTE_SAMPLE_CHARS = 600
COUNT_BUCKET_BOUNDS = (1, 2, 3, 5, 9)

_WORD_PATTERN = re.compile(r"\w+")


@dataclass(slots=True)
class SpeakerOption:
    features: list[str]
    method: str
    """The value of `quotes.attribution` if this option determines the speaker."""
    target: NewsEntity | int
    """The speaker, or for a link the index of the utterance whose speaker it takes."""


def build_speaker_options(
    text: str, analyses: Sequence[SentenceAnalysis], utterances: Sequence[NewsUtterance], lexicon: NewsLexicon
) -> list[list[SpeakerOption]]:
    """Return the options of each item of `utterances`. The first option is always the unnamed speaker.

    Only an utterance with no attribution in its own sentence has links. A link points to the previous utterance or to a
    later one that has no links, so links form no cycle.
    """
    history = MentionHistory(analyses, lexicon)
    link_builder = _LinkBuilder(analyses, utterances, lexicon)
    return [
        [
            *_EntityOptionBuilder(text, analyses, history, utterance, lexicon).build_options(),
            *link_builder.build_links(index),
        ]
        for index, utterance in enumerate(utterances)
    ]


class _EntityOptionBuilder:
    """Collects the features of each candidate for one utterance."""

    def __init__(
        self,
        text: str,
        analyses: Sequence[SentenceAnalysis],
        history: MentionHistory,
        utterance: NewsUtterance,
        lexicon: NewsLexicon,
    ) -> None:
        self.text, self.analyses, self.history, self.utterance, self.lexicon = (
            text,
            analyses,
            history,
            utterance,
            lexicon,
        )
        self.analysis = analyses[utterance.sentence_index]
        self.attribution = utterance.attribution
        self.subject = self.attribution.cue.subject if self.attribution and self.attribution.cue else None
        self.kind = _get_attribution_kind(utterance, self.subject)
        self.unnamed_features = ["unnamed"]
        self.features: defaultdict[NewsEntity, list[str]] = defaultdict(list)

    def build_options(self) -> Iterator[SpeakerOption]:
        self._add_attribution_features()
        self._add_lead_in_features()
        self._add_preceding_mention_features()
        self._add_following_mention_features()
        if self.history.main_person and self.kind in ANAPHORIC_KINDS:
            self._add_features(self.history.main_person, "main_person")
        self._add_heading_features()
        self._add_entity_features()
        signal = self.utterance.explicit_attribution or self.utterance.lead_in
        unnamed_speaker = signal.speaker if signal and not signal.speaker.name else NewsEntity()
        yield self._build_option(unnamed_speaker, self.unnamed_features)
        for entity, features in self.features.items():
            yield self._build_option(entity, features)

    def _build_option(self, entity: NewsEntity, features: list[str]) -> SpeakerOption:
        """Return the option, with each feature both on its own and combined with the kind of attribution."""
        attribution = self.utterance.explicit_attribution
        if attribution and attribution.speaker is entity:
            method = attribution.method
        else:
            method = {"pronoun": "pronoun", "description": "title", "short_name": "surname"}.get(self.kind, "lead_in")
        combined_features = [f"{self.kind}/{feature}" for feature in features]
        if self.kind in ANAPHORIC_KINDS:
            prefix = f"{_get_convention(self.lexicon)}/{self.kind}"
            combined_features += [f"{prefix}/{feature}" for feature in SIGNAL_FEATURES if feature in features]
        return SpeakerOption([*features, *combined_features], method, entity)

    def _add_features(self, entity: NewsEntity, *features: str) -> None:
        if entity.name:
            self.features[entity] += features
        else:
            self.unnamed_features.append(f"unnamed:{features[0]}")

    def _add_attribution_features(self) -> None:
        """Add the features of the speech cues in the utterance's sentence and in the next one."""
        utterance, attribution = self.utterance, self.attribution
        if attribution:
            cue_features = [f"cue:{feature}" for feature in self._describe_cue()]
            self._add_features(
                attribution.speaker, "cue", f"cue:{_get_entity_type(attribution.speaker)}", *cue_features
            )
            if not attribution.speaker.name:
                self.unnamed_features += [f"unnamed:{feature}" for feature in cue_features]
        if trailing := utterance.trailing_attribution:
            form = "clause" if trailing.cue else "caption" if trailing.speaker.titles else "bare_name"
            self._add_features(trailing.speaker, "trailing", f"trailing:{form}")
        if self.subject and self.kind == "short_name":
            self._add_namesake_features(self.subject.name[-1])

    def _add_namesake_features(self, surname: str) -> None:
        namesakes, counts = self.history.list_namesakes(surname), self.history.full_name_counts
        if self.attribution and not namesakes:
            self._add_features(self.attribution.speaker, "no_namesake")
        for namesake in namesakes:
            self._add_features(namesake, "same_surname", f"same_surname:{_get_entity_type(namesake)}")
            if len(namesakes) == 1:
                self._add_features(namesake, "same_surname:only")
                continue
            if all(counts[namesake] > counts[other] for other in namesakes if other is not namesake):
                self._add_features(namesake, "same_surname:most_named")
            if namesake.first_sentence_index < min(
                other.first_sentence_index for other in namesakes if other is not namesake
            ):
                self._add_features(namesake, "same_surname:first_named")

    def _describe_cue(self) -> Iterator[str]:
        """Yield the features that indicate whether the cue governs the utterance and whether its subject is right."""
        utterance, sentence, subject = self.utterance, self.analysis.sentence, self.subject
        if not (self.attribution and (cue := self.attribution.cue)):
            return
        tags = sentence.tags
        if utterance.span.style == "indirect":
            yield "indirect"
        elif cue.quote_index == utterance.word_index:
            yield "adjacent"
        else:
            start, end = sorted((max(cue.word_index, subject.end - 1 if subject else 0), utterance.word_index))
            between_tags = tags[start + 1 : min(end, start + MAX_CONTEXT_WORDS)]
            yield f"{'before' if cue.word_index < utterance.word_index else 'after'}:{_get_bucket(end - start - 1)}"
            yield from (
                f"across:{tag}" for tag in Tag.GIVEN + Tag.PROPER + Tag.PRONOUN + Tag.WHO if tag in between_tags
            )
        # What surrounds a subject depends on the word order of the language.
        order = "v2" if self.lexicon.verb_comes_second else "svo"
        yield f"{order}:verb:{tags[cue.word_index] if cue.verb else None}"
        if cue.verb and self.lexicon.is_participle(cue.verb):
            yield "participle"
        if subject:
            distance = max(cue.word_index - subject.end, subject.start - cue.word_index - 1)
            yield f"subject_distance:{_get_bucket(distance)}"
            yield f"{order}:before_subject:{get_tag_at(tags, subject.start - 1)}"
            yield f"{order}:after_subject:{get_tag_at(tags, subject.end)}"
        else:
            yield f"{order}:before_verb:{get_tag_at(tags, cue.word_index - 1)}"

    def _add_lead_in_features(self) -> None:
        utterance = self.utterance
        if not (lead_in := utterance.lead_in):
            self.unnamed_features.append("unnamed:no_lead_in")
            return
        self._add_features(lead_in.speaker, "lead_in", "lead_in:cue" if lead_in.cue else "lead_in:subject")
        if utterance.is_announced:
            self._add_features(lead_in.speaker, "lead_in:announced")
        if utterance.sentence_index and self.analyses[utterance.sentence_index - 1].sentence.words[-1] == "?":
            self._add_features(lead_in.speaker, "lead_in:answer")

    def _add_heading_features(self) -> None:
        """Mark the person whose name or title is in a subheading directly above an unattributed quote."""
        heading = self.analyses[max(self.utterance.sentence_index - 1, 0)].sentence
        if self.attribution or not heading.is_aside:
            return
        words = [strip_genitive(word) for word in heading.words]
        titles = [JobTitle(head=word.lower()) for word in words if self.lexicon.find_role(word)]
        for entity, features in self.features.items():
            holds_title = any(is_same_title(title, known, self.lexicon) for title in titles for known in entity.titles)
            if holds_title or strip_genitive(entity.name[-1]) in words:
                features.append("in_heading")

    def _add_preceding_mention_features(self) -> None:
        """Add the recency and grammatical function of each entity's last mention before the attribution."""
        sentence_index = self.utterance.sentence_index
        word_index = self.subject.start if self.subject else self.utterance.word_index
        last_occurrences: dict[NewsEntity, MentionOccurrence] = {}
        last_speaker = None
        for occurrence in self.history.list_preceding(sentence_index, word_index, MAX_PRECEDING_MENTIONS):
            last_occurrences.setdefault(occurrence.entity, occurrence)
            if occurrence.function == "speaker" and not last_speaker:
                last_speaker = occurrence.entity
                self._add_features(last_speaker, "last_speaker")
        human_rank, nearest_human_index = 0, None
        for rank, (entity, occurrence) in enumerate(last_occurrences.items()):
            if title_feature := self._compare_titles(entity):
                self._add_features(entity, title_feature)
            distance = sentence_index - occurrence.sentence_index
            is_in_range = not distance if self.kind in ("full_name", "short_name") else rank < MAX_RECENT_ENTITIES
            if not (is_in_range or entity in self.features):
                continue
            if entity.is_human and nearest_human_index is None:
                nearest_human_index = occurrence.sentence_index
            scope = (
                "sentence" if not distance else "nearest" if occurrence.sentence_index == nearest_human_index else "far"
            )
            features = [f"{scope}:{occurrence.function}", f"distance:{_get_bucket(distance)}"]
            if entity.is_human:
                features.append(f"human_rank:{min(human_rank, 3)}")
                human_rank += 1
            if scope != "far":
                features += self._describe_occurrence(occurrence, scope)
            self._add_features(entity, *features)

    def _describe_occurrence(self, occurrence: MentionOccurrence, scope: str) -> Iterator[str]:
        analysis, mention = self.analyses[occurrence.sentence_index], occurrence.mention
        if occurrence.is_first:
            yield f"{scope}:introduced" + (":with_role" if mention.title and mention.title.role else "")
        yield f"{scope}:persons:{min(analysis.person_count, 2)}"
        if analysis.person_count == 1 and occurrence.sentence_index == self.utterance.sentence_index - 1:
            yield "only_person_before" + (":new_with_role" if occurrence.is_first and mention.title else "")
        if analysis.subject is occurrence.entity:
            yield f"{scope}:main_subject"
        if analysis.sentence.ends_with_colon:
            yield f"{scope}:colon"
        if len(analysis.next_speakers) > 1 and occurrence.entity in analysis.next_speakers:
            yield f"{scope}:tied:{'first' if occurrence.entity is analysis.next_speakers[0] else 'other'}"
        if mention.is_pronoun:
            yield f"{scope}:pronoun"
        if scope == "sentence":
            cue = self.utterance.cue
            yield f"words:{_get_bucket(abs((cue.word_index if cue else self.utterance.word_index) - mention.end))}"
        elif analysis.sentence.words[-1] == "?":
            yield f"{scope}:question"

    def _add_following_mention_features(self) -> None:
        utterance = self.utterance
        following = self.history.list_following(utterance.sentence_index, utterance.word_index, MAX_FOLLOWING_MENTIONS)
        for occurrence in following:
            distance = occurrence.sentence_index - utterance.sentence_index
            if occurrence.mention is not self.subject and distance <= (0 if self.attribution else 1):
                self._add_features(occurrence.entity, f"following:{distance}:{occurrence.function}")

    def _add_entity_features(self) -> None:
        """Add the features of each candidate that do not depend on a position, such as gender agreement."""
        span = self.utterance.span
        words = _WORD_PATTERN.findall(self.text, span.start, min(span.end, span.start + MAX_QUOTE_SAMPLE_CHARS))
        word_set = set(words)
        if span.style != "indirect" and words[0].lower() in self.lexicon.pronouns and not self.utterance.is_announced:
            self.unnamed_features.append("unnamed:third_person_quote")
        self.unnamed_features += [f"unnamed:{feature}" for feature in self._describe_context()]
        for entity, features in self.features.items():
            features += [_get_entity_type(entity), f"mentions:{_get_bucket(self.history.mention_counts[entity])}"]
            if 2 * self.history.prepositional_counts[entity] > self.history.mention_counts[entity]:
                features.append("mostly_prepositional")  # Typical of a place.
            if is_given_name(entity.name[0]):
                features.append("has_given_name")
            if "last_speaker" in features and ("lead_in" in features or "cue" in features):
                features.append("signal_is_last_speaker")
            if entity.is_source:
                features.append("is_source")
            if entity.first_sentence_index == 0:
                features.append("in_first_sentence")
            if roles := [title for title in entity.titles if title.role]:
                features.append("former_role" if all(title.is_former for title in roles) else "has_role")
                if self.lexicon.is_third_party(roles[0].head or ""):
                    features.append("is_relative")
            if entity.name[0] in word_set or entity.name[-1] in word_set:
                features.append("named_in_utterance")
            if self.subject and self.subject.gender:
                features += self._compare_genders(entity, self.subject.gender)

    def _describe_context(self) -> Iterator[str]:
        """Yield the signs that the speaker is someone whom the article has not named."""
        lexicon, sentence = self.lexicon, self.analysis.sentence
        if self.kind == "description" and self.subject and self.subject.title:
            head = self.subject.title.head or ""
            if lexicon.is_third_party(head):
                yield "third_party"
            if lexicon.find_role(head) in lexicon.words.posts | lexicon.words.offices:
                yield "office"
        elif self.kind == "embedded":
            if not lexicon.words.passives.isdisjoint(sentence.words[:MAX_CONTEXT_WORDS]):
                yield f"passive:{lexicon.verb_comes_second}"
        elif self.utterance.sentence_index:
            previous = self.analyses[self.utterance.sentence_index - 1]
            if previous.subject and not previous.subject.name:
                yield "after_unnamed_subject"
            if previous.sentence.is_reaction(lexicon) and not previous.person_count:
                yield "after_reaction"

    def _compare_genders(self, entity: NewsEntity, gender: str) -> Iterator[str]:
        """Yield whether the other mentions of `entity` agree with `gender`. The features are the same for both."""
        is_own_mention = self.attribution is not None and self.attribution.speaker is entity
        other_gender = "male" if gender == "female" else "female"
        for name, counts, own_count in (
            ("gender", self.history.gender_counts, is_own_mention),
            ("local_gender", self.history.local_gender_counts, 0),
        ):
            if margin := counts[entity, gender] - own_count - counts[entity, other_gender]:
                yield f"{name}:{'agrees' if margin > 0 else 'conflicts'}"

    def _compare_titles(self, entity: NewsEntity) -> str | None:
        """Return the feature that relates a description such as `the minister` to the titles of `entity`."""
        if not (self.subject and self.kind == "description" and (title := self.subject.title)):
            return None
        if any(is_same_title(title, known_title, self.lexicon) for known_title in entity.titles):
            return "same_title"
        is_former_holder = any(
            is_same_title(replace(title, is_former=True), known, self.lexicon) for known in entity.titles
        )
        return "former_title" if is_former_holder else None


class _LinkBuilder:
    def __init__(
        self, analyses: Sequence[SentenceAnalysis], utterances: Sequence[NewsUtterance], lexicon: NewsLexicon
    ) -> None:
        self.analyses, self.utterances = analyses, utterances
        self.convention = _get_convention(lexicon)
        # Prefix sums, so that the narration between any two quotes is summarised in constant time.
        self.heading_counts = [0, *accumulate(analysis.sentence.is_aside for analysis in analyses)]
        self.person_counts = [0, *accumulate(analysis.person_count for analysis in analyses)]
        self.attributed_indices = [index for index, utterance in enumerate(utterances) if utterance.attribution]

    def build_links(self, index: int) -> Iterator[SpeakerOption]:
        utterance = self.utterances[index]
        if utterance.attribution:
            return
        if index:
            previous = self.utterances[index - 1]
            is_same_run = previous.run_index == utterance.run_index
            features = [*self._describe_gap(previous, utterance)]
            if utterance.trailing_attribution:
                features.append("has_trailing_attribution")
            if not previous.is_standalone:
                features.append("embedded")
            name = "previous_in_run" if is_same_run else "previous"
            yield self._build_link(name, features, "run" if is_same_run else "lead_in", index - 1)
        next_position = bisect(self.attributed_indices, index)
        for next_index in self.attributed_indices[next_position : next_position + 1]:
            following = self.utterances[next_index]
            if following.run_index == utterance.run_index:
                features = [*self._describe_gap(utterance, following), f"quotes:{_get_bucket(next_index - index)}"]
                if utterance.is_announced:
                    features.append("from_announced")
                if following.attribution:
                    features.append(following.attribution.method)
                yield self._build_link("next", features, "next", next_index)

    def _build_link(self, name: str, features: list[str], method: str, index: int) -> SpeakerOption:
        names = [name, *(f"{name}:{feature}" for feature in features)]
        return SpeakerOption([*names, *(f"{self.convention}/{name}" for name in names)], method, index)

    def _describe_gap(self, first: NewsUtterance, second: NewsUtterance) -> Iterator[str]:
        start, end = first.sentence_index, second.sentence_index
        paragraph_count = self.analyses[end].sentence.paragraph_index - self.analyses[start].sentence.paragraph_index
        yield f"paragraphs:{min(paragraph_count, 3)}"
        if first.span.is_open:
            yield "open"
        if second.is_announced:
            yield "announced"
        if not second.is_standalone:
            yield "to_embedded"
        if end > start and self.heading_counts[end] > self.heading_counts[start + 1]:
            yield "heading"
        if end > start and self.person_counts[end + (second.attribution is None)] > self.person_counts[start + 1]:
            yield "persons"
        if end > start + 1 and self.analyses[end - 1].sentence.words[-1] == "?":
            yield "question"
        if first.run_index != second.run_index and not second.lead_in:
            yield "no_lead_in"


def _get_attribution_kind(utterance: NewsUtterance, subject: EntityMention | None) -> str:
    if not utterance.attribution:
        is_whole_sentence = utterance.is_standalone or utterance.span.is_open
        return "standalone" if is_whole_sentence else "embedded"
    if subject is None:
        return "label" if utterance.span.label else "no_subject"
    if subject.name:
        return "full_name" if len(subject.name) > 1 else "short_name"
    if subject.is_pronoun:
        return "pronoun"
    return "indefinite" if subject.is_indefinite else "organisation" if subject.is_organisation else "description"


def _get_convention(lexicon: NewsLexicon) -> str:
    return "closing_credit" if lexicon.credit_ends_a_run else "opening_credit"


def _get_entity_type(entity: NewsEntity) -> str:
    if entity.is_human:
        return "person"
    return "untyped_name" if entity.may_be_human else "one_word" if len(entity.name) == 1 else "named_organisation"


def _get_bucket(count: int) -> int:
    return bisect(COUNT_BUCKET_BOUNDS, count)
