"""Detect the debate speeches of a sitting and infer each one's stance towards the bills."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from quote_lake.schemas.sources import Bill
from quote_lake.sources.minutes.extraction import agenda
from quote_lake.sources.minutes.extraction.bills import (
    TARGET_FORMATS,
    BillCatalogue,
    find_bill_mentions,
    find_bill_targets,
    is_petition,
    normalize_japanese_text,
)
from quote_lake.sources.minutes.extraction.patterns import DEBATE_PATTERNS
from quote_lake.sources.minutes.extraction.sitting import SittingTurn, find_passage_starts
from quote_lake.sources.minutes.extraction.stance import StanceClaim, find_declared_claims, iter_stance_claims

OPENING_CHARS = 500
CLOSING_CHARS = 80
MIN_SPEECH_CHARS = 60
MIN_ARGUMENT_CHARS = 200
MAX_TURN_DISTANCE = 200
type BillTargets = tuple[str, ...]


def annotate_debates(preamble: str, turns: Sequence[SittingTurn]) -> tuple[list[SittingTurn], list[Bill]]:
    """Return `turns` with their agenda items, passages and stances, and the bills that the stances target."""
    annotator = _DebateAnnotator(preamble, turns)
    turns_by_index = {
        index: turn
        for turn_indices in annotator.group_speeches()
        for index, turn in annotator.label_speech(turn_indices)
    }
    turns = [turns_by_index[index] for index in range(len(turns))]
    targets = dict.fromkeys(target for turn in turns for target in turn.stances)
    return turns, [annotator.catalogue.build_bill(target) for target in targets]


class _DebateAnnotator:
    """Infers the stances of one sitting. Methods take turns by their index in `turns`."""

    def __init__(self, preamble: str, turns: Sequence[SittingTurn]) -> None:
        self.agenda_states = list(agenda.iter_agenda_states(preamble, turns))
        self.turns = [
            replace(turn, agenda_item=state.item) for turn, state in zip(turns, self.agenda_states, strict=True)
        ]
        self.normalized_texts = [normalize_japanese_text(turn.text) for turn in turns]
        headings = [normalize_japanese_text(text) for text in (preamble, *("\n".join(turn.asides) for turn in turns))]
        self.catalogue = BillCatalogue([*headings, *self.normalized_texts])

    def group_speeches(self) -> list[list[int]]:
        """Return the turn indices of each speech. A speech spans several turns if the chair interrupts it."""
        indices_by_start = defaultdict(list)
        for turn_index, start_index in enumerate(find_passage_starts(self.turns, self._is_new_speech)):
            indices_by_start[start_index].append(turn_index)
        return list(indices_by_start.values())

    def label_speech(self, turn_indices: Sequence[int]) -> Iterator[tuple[int, SittingTurn]]:
        """Yield the index and the annotated turn for each of the `turn_indices` of one speech."""
        start_index, text = turn_indices[0], "\n".join(self.normalized_texts[index] for index in turn_indices)
        is_member = not self.turns[start_index].speaker.is_chair
        may_be_debate = is_member and (self.agenda_states[start_index].is_debate or _has_debate_declaration(text))
        stances = self._infer_stances(start_index, text) if may_be_debate else {}
        is_debate = bool(stances) or (may_be_debate and len(text) >= MIN_SPEECH_CHARS)
        # Only the first turn of at least MIN_SPEECH_CHARS gets the labels, so that a speech is counted once.
        labelled_index = next(
            (index for index in turn_indices if len(self.normalized_texts[index]) >= MIN_SPEECH_CHARS), start_index
        )
        for index in turn_indices:
            turn_stances = stances if index == labelled_index else {}
            yield index, replace(self.turns[index], passage=start_index, is_debate=is_debate, stances=turn_stances)

    def _is_new_speech(self, previous_index: int, turn_index: int) -> bool:
        has_step_changed = self.agenda_states[previous_index].step != self.agenda_states[turn_index].step
        return has_step_changed or bool(
            DEBATE_PATTERNS.ends_speech.search(self.normalized_texts[previous_index][-CLOSING_CHARS:])
        )

    def _infer_stances(self, turn_index: int, text: str) -> Mapping[str, str | None]:
        state = self.agenda_states[turn_index]
        declared_claims = find_declared_claims(text) or iter_stance_claims(state.called_side or "")
        claims = [
            expanded_claim
            for claim in declared_claims
            if (expanded_claim := _expand_exclusion_claim(claim, state.bills))
        ]
        if not claims:
            # The bill is known but the stance is not. A stance of None requests a model prediction.
            bills = state.called_bills or state.bills
            return dict.fromkeys(bills) if len(bills) == 1 and len(text) >= MIN_ARGUMENT_CHARS else {}
        explicit_targets = (claim.targets for claim in claims)
        default_targets = next(filter(None, explicit_targets), ()) or next(
            filter(None, self._iter_implied_targets(turn_index, claims[0], text)), ()
        )
        stances: dict[str, bool] = {}
        # A claim on a bill takes precedence over a stance derived from a claim on the committee's report.
        for claim in sorted(claims, key=lambda claim: claim.subject_kind != "bill"):
            for target in claim.targets or default_targets:
                if claim.subject_kind == "bill":
                    stances.setdefault(target, claim.is_for)
                elif (
                    claim.subject_kind == "report"
                    and (is_supported := self._is_supported_by_committee(target, claim, turn_index)) is not None
                ):
                    stances.setdefault(target, claim.is_for == is_supported)
        if not stances and claims[0].subject_kind == "amendment":
            stances = {
                TARGET_FORMATS["amendment"].format(target=target): claims[0].is_for for target in default_targets
            }
        return {target: "for" if is_for else "against" for target, is_for in stances.items()}

    def _iter_implied_targets(self, turn_index: int, claim: StanceClaim, text: str) -> Iterator[BillTargets]:
        """Yield candidate targets for a `claim` that has no bill number, in descending order of confidence."""
        state, opening = self.agenda_states[turn_index], text[:OPENING_CHARS]
        nearby_targets = self._find_nearby_targets(turn_index)
        pending_targets = state.called_bills or state.bills or nearby_targets
        # The speaker refers to a pending bill by its number or its title.
        yield tuple(target for target in find_bill_targets(opening) if target in pending_targets)
        yield self.catalogue.match_titles(claim.sentence_prefix, pending_targets)
        # The chair called for debate on a single bill.
        if len(state.called_bills) == 1:
            yield state.called_bills
        # The speaker names a target that the chair did not: another bill of this item, a motion or a budget.
        yield self.catalogue.match_titles(claim.sentence_prefix, nearby_targets)
        if len(state.bills) != 1 and (unnumbered := DEBATE_PATTERNS.unnumbered.search(claim.sentence_prefix)):
            yield (unnumbered[0],)
        # Only one bill is pending, or the chair or the speaker treats the bills jointly.
        if len(pending_targets) == 1 or state.called_bills or DEBATE_PATTERNS.every_bill.search(claim.sentence_prefix):
            yield pending_targets
        # Targets that are mentioned elsewhere in the speech.
        yield find_bill_targets(opening)
        yield tuple(target for target in find_bill_targets(text) if target in pending_targets)
        yield self.catalogue.match_titles(opening, pending_targets)
        if state.item:
            yield (state.item,)

    def _find_same_item_turns(self, turn_index: int) -> list[int]:
        item_start_index = self.agenda_states[turn_index].item_start_index
        nearby_indices = range(
            max(item_start_index, turn_index - MAX_TURN_DISTANCE), min(len(self.turns), turn_index + MAX_TURN_DISTANCE)
        )
        return [index for index in nearby_indices if self.agenda_states[index].item_start_index == item_start_index]

    def _find_nearby_targets(self, turn_index: int) -> BillTargets:
        targets = (
            target
            for index in self._find_same_item_turns(turn_index)
            for target in find_bill_targets(self.normalized_texts[index])
        )
        return tuple(dict.fromkeys(targets))

    def _is_supported_by_committee(self, target: str, claim: StanceClaim, turn_index: int) -> bool | None:
        """Return whether the committee's report supports `target`, or None if that is unknown or deferred.

        The outcome is taken from `claim`, or else from the report or the vote in the same agenda item.
        """
        outcome = DEBATE_PATTERNS.outcome.search(claim.sentence_prefix)
        for index in self._find_same_item_turns(turn_index):
            is_report_or_vote = self.turns[index].speaker.is_chair or not self.agenda_states[index].is_debate
            if is_report_or_vote and not outcome:
                end_offsets = [
                    mention.end
                    for mention in find_bill_mentions(self.normalized_texts[index])
                    if mention.target == target
                ]
                outcome = (
                    DEBATE_PATTERNS.outcome.search(self.normalized_texts[index], end_offsets[-1])
                    if end_offsets
                    else None
                )
        return None if not outcome or outcome["deferred"] else not outcome["rejected"]


def _has_debate_declaration(text: str) -> bool:
    """Return True if the opening of `text` declares a debate speech and a stance.

    This covers pages that omit the chair's turns, and chairs who open the debate with an unrecognised phrase.
    """
    sentences = DEBATE_PATTERNS.sentence.findall(text[:OPENING_CHARS])
    return any(DEBATE_PATTERNS.debates.search(sentence) and any(iter_stance_claims(sentence)) for sentence in sentences)


def _expand_exclusion_claim(claim: StanceClaim, bills: BillTargets) -> StanceClaim | None:
    """Rewrite a `claim` on all bills except its targets as a claim on the remaining `bills` of the same kind.

    Return None if no bill remains. Any other claim is returned unchanged.
    """
    if not claim.is_exclusion:
        return claim
    kinds = set(map(is_petition, claim.targets))
    remaining_targets = tuple(
        target for target in bills if target not in claim.targets and is_petition(target) in kinds
    )
    return replace(claim, targets=remaining_targets) if remaining_targets else None
