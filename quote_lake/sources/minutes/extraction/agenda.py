"""Track the agenda from the chair's turns: the current item, its bills, and whether debate is open."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from quote_lake.sources.minutes.extraction.bills import (
    MAX_RANGE_LENGTH,
    find_bill_mentions,
    find_bill_targets,
    normalize_japanese_text,
)
from quote_lake.sources.minutes.extraction.patterns import DEBATE_PATTERNS
from quote_lake.sources.minutes.extraction.sitting import SittingTurn
from quote_lake.text.dates import parse_numeral

MAX_ITEM_CHARS = 200


@dataclass(frozen=True, slots=True)
class AgendaState:
    """The state of the agenda during a turn."""

    item: str | None = None
    item_start_index: int = 0
    """The index of the turn that opened the item."""
    bills: tuple[str, ...] = ()
    called_bills: tuple[str, ...] = ()
    """The subset of `bills` on which the chair last called for debate."""
    called_side: str | None = None
    """The chair's call for one side to speak, up to its stance word."""
    is_debate: bool = False
    step: int = 0
    """Incremented when the chair opens an item, or opens or closes a debate. A speech never spans two steps."""


def iter_agenda_states(preamble: str, turns: Sequence[SittingTurn]) -> Iterator[AgendaState]:
    """Yield the agenda state for each of `turns`."""
    bills_by_item = _map_items_to_bills(normalize_japanese_text(preamble))
    state = AgendaState()
    for turn_index, turn in enumerate(turns):
        headings = normalize_japanese_text("\n".join(turn.asides))
        bills_by_item |= _map_items_to_bills(headings)
        if turn.speaker.is_chair:
            text = normalize_japanese_text(turn.text)
            bills_by_item |= _map_items_to_bills(text)
            state = replace(state, called_side=None)
            for sentence in DEBATE_PATTERNS.sentence.findall(text):
                state = _apply_chair_sentence(sentence, state, turn_index, bills_by_item)
            if state.item_start_index == turn_index:
                state = _complete_from_headings(state, headings, bills_by_item)
        yield state


def _apply_chair_sentence(
    sentence: str, state: AgendaState, turn_index: int, bills_by_item: dict[str, str]
) -> AgendaState:
    """Return the state that follows `state` after the chair says `sentence`."""
    is_on_agenda = DEBATE_PATTERNS.agenda_word.search(sentence) and not DEBATE_PATTERNS.debate.search(sentence)
    if is_on_agenda and (match := DEBATE_PATTERNS.takes_up.match(sentence)):
        return AgendaState(match["item"], turn_index, _resolve_bills(sentence, bills_by_item), step=state.step + 1)
    if _is_debate_closure(sentence):
        return replace(state, is_debate=False, called_bills=(), step=state.step + 1)
    if DEBATE_PATTERNS.opens.search(sentence):
        match = DEBATE_PATTERNS.calls_side.search(sentence)
        side = sentence[: match.end("word")] if match else None
        called_bills = _resolve_bills(sentence, bills_by_item) or state.called_bills
        return replace(state, is_debate=True, called_bills=called_bills, called_side=side, step=state.step + 1)
    return state


def _is_debate_closure(sentence: str) -> bool:
    """Return True if `sentence` closes a debate and does not then open the next one."""
    end_offsets = [match.end() for match in DEBATE_PATTERNS.closes.finditer(sentence)]
    return bool(end_offsets) and not DEBATE_PATTERNS.opens.search(sentence, end_offsets[-1])


def _complete_from_headings(state: AgendaState, headings: str, bills_by_item: dict[str, str]) -> AgendaState:
    """Complete the item and bills of `state` from `headings`, since the chair may give only the item's number."""
    if not state.item:
        return state
    heading_match = DEBATE_PATTERNS.numbers_only.fullmatch(state.item) and DEBATE_PATTERNS.printed_item.search(headings)
    item = " ".join(heading_match[0].split())[:MAX_ITEM_CHARS] if heading_match else state.item
    return replace(state, item=item, bills=state.bills or _resolve_bills(headings, bills_by_item))


def _map_items_to_bills(text: str) -> dict[str, str]:
    """Map each agenda item in `text` that is directly followed by a bill to that bill's target."""
    targets_by_offset = {mention.start: mention.target for mention in find_bill_mentions(text)}
    return {
        f"{match['extra']}{parse_numeral(match['number'])}": target
        for match in DEBATE_PATTERNS.item.finditer(text)
        if (target := targets_by_offset.get(match.end()) or targets_by_offset.get(match.end() + 1))
    }


def _resolve_bills(text: str, bills_by_item: dict[str, str]) -> tuple[str, ...]:
    """Return the bills that `text` names by bill number, or else by agenda item number."""
    if targets := find_bill_targets(text):
        return targets
    items: list[str] = []
    previous_match = None
    for match in DEBATE_PATTERNS.item.finditer(text):
        first_number = last_number = parse_numeral(match["number"])
        if previous_match and DEBATE_PATTERNS.through.fullmatch(text[previous_match.end() : match.start()]):
            first_number = max(parse_numeral(previous_match["number"]), last_number - MAX_RANGE_LENGTH)
        items += [f"{match['extra']}{number}" for number in range(first_number, last_number + 1)]
        previous_match = match
    return tuple(dict.fromkeys(bills_by_item[item] for item in items if item in bills_by_item))
