"""Split Japanese text with speaker markers into turns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from quote_lake.sources.minutes.extraction.patterns import MINUTES_PATTERNS
from quote_lake.sources.minutes.extraction.sitting import SittingTurn, TurnSpeaker
from quote_lake.sources.minutes.extraction.speakers import parse_japanese_label
from quote_lake.sources.minutes.extraction.stage_directions import separate_asides

WRAP_WIDTH_RANGE = range(20, 81)
"""The line widths, in characters, that are recognised as fixed-width wrapping."""
WRAP_TOLERANCE_CHARS = 2
"""A wrapped line can be this much shorter, so that the next line does not start with punctuation."""
MIN_FULL_LINE_COUNT, MIN_FULL_LINE_SHARE = 3, 0.25


@dataclass(frozen=True, slots=True)
class TranscriptBlock:
    """A section of a page that contains zero or more turns. No turn crosses a block boundary."""

    text: str
    label: str | None = None
    """The speaker label, if the layout provides it separately from `text`."""
    is_chair: bool = False
    is_speech: bool = True
    is_turn: bool = False
    """Whether the layout marks the block as a turn, so that unlabelled speech in it gets an unnamed speaker."""


def split_turns(blocks: Sequence[TranscriptBlock]) -> tuple[str, list[SittingTurn]]:
    """Return the preamble before the first turn in `blocks`, and the turns."""
    blocks = _unwrap_lines(blocks)
    strict_patterns = [MINUTES_PATTERNS.marked_label, MINUTES_PATTERNS.mismarked_label, MINUTES_PATTERNS.unmarked_label]
    for label_patterns in (
        [*strict_patterns, MINUTES_PATTERNS.unknown_label],
        [MINUTES_PATTERNS.colon_label],
        [MINUTES_PATTERNS.bare_label],
    ):
        preamble, turns = _split_at_labels(blocks, label_patterns)
        # A help page has bullets and addresses that match the lenient label patterns.
        is_strict_match = label_patterns[0] in strict_patterns and any(
            MINUTES_PATTERNS.label.fullmatch(turn.speaker.label or "") for turn in turns
        )
        if is_strict_match or _is_conversation(turns):
            return preamble, turns
    return "\n".join(block.text for block in blocks), []


def _is_conversation(turns: Sequence[SittingTurn]) -> bool:
    labelled_turns = [turn for turn in turns if turn.speaker.label]
    speakers = {turn.speaker.label for turn in labelled_turns}
    return 1 < len(speakers) < len(labelled_turns) or any(
        MINUTES_PATTERNS.procedure.search(turn.text) for turn in labelled_turns
    )


def _split_at_labels(
    blocks: Sequence[TranscriptBlock], label_patterns: Sequence[re.Pattern[str]]
) -> tuple[str, list[SittingTurn]]:
    preamble: list[str] = []
    turn_fields: list[tuple[TurnSpeaker, str, list[str]]] = []
    for block in blocks:
        for speaker, lines in _split_block(block, label_patterns):
            text, asides = separate_asides("\n".join(lines)) if speaker else ("", lines)
            # Sentences without a label above the first turn are the summons.
            if speaker and text and (speaker.label or turn_fields):
                turn_fields.append((replace(speaker, is_chair=block.is_chair), text, asides))
            else:
                non_speech_lines = [speaker.label, *asides] if speaker and speaker.label and asides else [text, *asides]
                (turn_fields[-1][2] if turn_fields else preamble).extend(
                    line.strip() for line in non_speech_lines if line.strip()
                )
    return "\n".join(preamble), [SittingTurn(*fields) for fields in turn_fields]


def _split_block(
    block: TranscriptBlock, label_patterns: Sequence[re.Pattern[str]]
) -> list[tuple[TurnSpeaker | None, list[str]]]:
    """Split the lines of `block` at each label, and pair each segment with its speaker.

    Lines before the first label have no speaker. A block without labels gets the speaker that the layout specifies.
    """
    segments: list[tuple[TurnSpeaker | None, list[str]]] = [(None, [])]
    for line in block.text.split("\n"):
        unspaced_line = MINUTES_PATTERNS.letter_spaced.sub(lambda match: "".join(match[0].split()), line)
        matches = (pattern.match(unspaced_line) for pattern in label_patterns if block.is_speech)
        if match := next(
            (
                candidate
                for candidate in matches
                if candidate and not MINUTES_PATTERNS.not_a_label.search(candidate["label"])
            ),
            None,
        ):
            segments.append((parse_japanese_label(match["label"]), [unspaced_line[match.end() :]]))
        else:
            segments[-1][1].append(line)
    return segments if len(segments) > 1 else [(_get_layout_speaker(block), segments[0][1])]


def _get_layout_speaker(block: TranscriptBlock) -> TurnSpeaker | None:
    if block.label and block.is_speech and not MINUTES_PATTERNS.not_a_label.search(block.label):
        return parse_japanese_label(MINUTES_PATTERNS.marker.sub("", block.label))
    return TurnSpeaker() if block.is_turn and MINUTES_PATTERNS.spoken.search(block.text) else None


def _unwrap_lines(blocks: Sequence[TranscriptBlock]) -> Sequence[TranscriptBlock]:
    """Join the lines of a page that was wrapped at a fixed width."""
    lines = (line for block in blocks if block.is_speech for line in block.text.split("\n"))
    lengths = Counter(
        len(line) for line in lines if len(line) >= WRAP_WIDTH_RANGE.start and not MINUTES_PATTERNS.rule.match(line)
    )
    width, full_line_count = max(lengths.items(), key=lambda item: item[1], default=(0, 0))
    if max(lengths, default=0) not in WRAP_WIDTH_RANGE or full_line_count < max(
        MIN_FULL_LINE_COUNT, MIN_FULL_LINE_SHARE * lengths.total()
    ):
        return blocks

    def join_lines(text: str) -> Iterator[str]:
        for previous_line, line in pairwise(["", *text.split("\n")]):
            is_new_paragraph = (
                not line[:1].strip() or MINUTES_PATTERNS.marked_label.match(line) or MINUTES_PATTERNS.rule.match(line)
            )
            yield f"\n{line}" if is_new_paragraph or len(previous_line) < width - WRAP_TOLERANCE_CHARS else line

    return [replace(block, text="".join(join_lines(block.text))) for block in blocks]
