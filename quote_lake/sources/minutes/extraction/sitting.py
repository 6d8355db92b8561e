"""Layout-independent turns, and their conversion to a document with one quote per turn."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from quote_lake.schemas.documents import Document, Quote, QuoteLabel
from quote_lake.schemas.sources import Sitting, TurnRow


@dataclass(frozen=True, slots=True)
class TurnSpeaker:
    label: str | None = None
    """The label as written in the minutes."""
    name: str | None = None
    office: str | None = None
    party: str | None = None
    ref: str | None = None
    scope: str | None = None
    is_chair: bool = False
    attribution: str = "minutes"
    """`surname` if the minutes give only the surname."""
    gender: str | None = None
    """From the label's form of address, such as Mevrouw."""


@dataclass(frozen=True, slots=True)
class SittingTurn:
    speaker: TurnSpeaker
    text: str
    asides: Sequence[str] = ()
    """Stage directions, interjections and headings in or after the turn. They are excluded from the quote."""
    agenda_item: str | None = None
    passage: int | None = None
    is_debate: bool = False
    stances: Mapping[str, str | None] = field(default_factory=dict)
    """The stance by target. None requests a model prediction."""
    language: str | None = None


def find_passage_starts(
    turns: Sequence[SittingTurn], is_new_speech: Callable[[int, int], bool] = lambda previous_index, turn_index: False
) -> list[int]:
    """Return, for each turn, the index of the first turn of its speech.

    Only the chair's turns can interrupt a speech. `is_new_speech(previous_index, turn_index)` forces a break.
    """
    start_indices = list(range(len(turns)))
    previous_index = None
    for turn_index, turn in enumerate(turns):
        if turn.speaker.is_chair:
            continue
        if (
            previous_index is not None
            and _has_same_speaker_and_item(turns[previous_index], turn)
            and not is_new_speech(previous_index, turn_index)
        ):
            start_indices[turn_index] = start_indices[previous_index]
        previous_index = turn_index
    return start_indices


def assign_passages(turns: Sequence[SittingTurn]) -> list[SittingTurn]:
    """Return `turns` with `passage` set to the index of the first turn of each speech."""
    return [
        replace(turn, passage=start_index) for turn, start_index in zip(turns, find_passage_starts(turns), strict=True)
    ]


def _has_same_speaker_and_item(first: SittingTurn, second: SittingTurn) -> bool:
    identifier = first.speaker.ref or first.speaker.name
    return identifier is not None and (identifier, first.agenda_item) == (
        second.speaker.ref or second.speaker.name,
        second.agenda_item,
    )


def build_sitting_document(
    sitting: Sitting,
    held_on: date | None,
    turns: Sequence[SittingTurn],
    language: str | None,
    country: str | None,
    preamble: str = "",
    facts: Sequence[object] = (),
) -> Document:
    """Build the document of `sitting`, with one quote for each of `turns`.

    A turn's asides are placed after its speech, so that each quote is a contiguous span of speech only.
    """
    parts = [f"{preamble}\n\n" if preamble else ""]
    offset = len(parts[0])
    quotes = []
    for position, turn in enumerate(turns, 1):
        label = f"{turn.speaker.label}\n" if turn.speaker.label else ""
        quotes.append(_build_quote(turn, position, offset + len(label)))
        parts.append(label + "\n".join([turn.text, *turn.asides]) + "\n\n")
        offset += len(parts[-1])
    return Document(
        "".join(parts).rstrip(),
        "sitting",
        title=sitting.meeting,
        published_on=held_on,
        language=language,
        country=country,
        quotes=quotes,
        facts=[sitting, *facts],
    )


def _build_quote(turn: SittingTurn, position: int, char_start: int) -> Quote:
    speaker = turn.speaker
    labels = [QuoteLabel("stance", stance, "rule", target) for target, stance in turn.stances.items()]
    return Quote(
        turn.text,
        char_start,
        char_start + len(turn.text),
        speaker_name=speaker.name,
        speaker_ref=speaker.ref,
        speaker_scope=speaker.scope,
        gender=speaker.gender,
        party=speaker.party,
        role=speaker.office,
        attribution=speaker.attribution if speaker.name or speaker.ref else None,
        is_chair=speaker.is_chair,
        passage=turn.passage,
        language=turn.language,
        facts=[TurnRow(position, speaker.label, turn.agenda_item, turn.is_debate), *labels],
    )
