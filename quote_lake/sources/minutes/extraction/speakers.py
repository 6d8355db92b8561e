"""Parse Japanese speaker labels such as 議長（名君）, and resolve speakers across a sitting."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from quote_lake.sources.minutes.extraction.patterns import MINUTES_PATTERNS
from quote_lake.sources.minutes.extraction.sitting import SittingTurn, TurnSpeaker

OPENING_CHARS = 150
CHAIR_CALL_CHARS = 40


def parse_japanese_label(label: str) -> TurnSpeaker:
    """Parse `label` into a name, an office and a party."""
    group = MINUTES_PATTERNS.group_beside_name.search(label)
    outer, inner, suffix = _split_at_brackets("".join(MINUTES_PATTERNS.group_beside_name.sub("", label).split()))
    name, office = _split_name_and_office(outer)
    party = group and group[0].strip().strip("・、")
    if inner:
        inner_name, inner_office = _split_name_and_office(inner + suffix)
        if MINUTES_PATTERNS.party.fullmatch(inner) and name:
            party = inner
        elif name and (not inner_name or MINUTES_PATTERNS.honorific.search(outer)):
            office = inner_office or office
        else:
            # If the name is in brackets, the text before them is the office, even an unknown one.
            name, office = inner_name, (outer if name else office or inner_office)
    is_name = name and MINUTES_PATTERNS.name.fullmatch(name)
    return TurnSpeaker(" ".join(label.split()), name if is_name else None, office, party)


def _split_at_brackets(label: str) -> tuple[str, str, str]:
    parts = MINUTES_PATTERNS.label_parts.match(label)
    return (parts["outer"], parts["inner"] or "", parts["after"] or "") if parts else (label, "", "")


def _split_name_and_office(text: str) -> tuple[str | None, str | None]:
    if match := MINUTES_PATTERNS.office_and_name.fullmatch(text):
        return match["name"], match["office"]
    if match := MINUTES_PATTERNS.name_and_office.fullmatch(text):
        seat = match["seat"] and unicodedata.normalize("NFKC", match["seat"])
        return match["name"] or None, match["office"] or seat
    return None, None


def resolve_speakers(turns: Sequence[SittingTurn], assembly: str | None) -> list[SittingTurn]:
    """Return `turns` with the speaker fields that depend on the whole sitting: chair status, full name and party."""
    chair_offices = _find_presiding_offices(turns)
    names = _find_full_names(turns) | dict.fromkeys(_iter_unconfirmed_speakers(turns))
    parties = defaultdict(set)
    for turn in turns:
        name = names.get(turn.speaker, turn.speaker.name)
        if name and (group := _find_declared_group(name, turn.text[:OPENING_CHARS])):
            parties[name].add(normalize_party(group))

    def resolve_speaker(speaker: TurnSpeaker) -> TurnSpeaker:
        name = names.get(speaker, speaker.name)
        group = speaker.party or (min(parties[name]) if name and len(parties[name]) == 1 else None)
        is_surname = (
            name and speaker.office and MINUTES_PATTERNS.surname.fullmatch(name) and str(speaker.label).startswith(name)
        )
        return replace(
            speaker,
            name=name,
            party=group and normalize_party(group),
            scope=assembly,
            is_chair=speaker.is_chair or speaker.office in chair_offices,
            attribution="surname" if is_surname else speaker.attribution,
        )

    return [replace(turn, speaker=resolve_speaker(turn.speaker)) for turn in turns]


def _find_declared_group(name: str, opening: str) -> str | None:
    """Return the group that speaker `name` declares in `opening`, by speaking for it or as in 公明党の名です."""
    if match := MINUTES_PATTERNS.speaks_for.search(opening):
        return match["party"]
    introductions = MINUTES_PATTERNS.introduces.finditer(opening)
    return next(
        (
            introduction["party"]
            for introduction in introductions
            if _is_same_name(name, "".join(introduction["name"].split()))
        ),
        None,
    )


def _is_same_name(first: str, second: str) -> bool:
    """Return True if one name is a prefix of the other, since either may be a surname only."""
    return first.startswith(second) or second.startswith(first)


def normalize_party(group: str) -> str:
    """Return the national party of `group`, or `group` itself if it matches none."""
    return next(
        (party for party, pattern in MINUTES_PATTERNS.tables["parties"].items() if re.fullmatch(pattern, group)), group
    )


def _find_presiding_offices(turns: Sequence[SittingTurn]) -> set[str]:
    """Return the offices that preside over `turns`.

    A committee chair presides in committee, but is an ordinary speaker when reporting to the plenary.
    """
    offices = [turn.speaker.office for turn in turns if turn.speaker.office]
    plenary_offices = [office for office in offices if MINUTES_PATTERNS.plenary_chair.fullmatch(office)]
    committee_offices = [office for office in offices if MINUTES_PATTERNS.committee_chair.fullmatch(office)]
    most_frequent = max(dict.fromkeys(committee_offices), key=committee_offices.count, default="")
    if len(plenary_offices) >= committee_offices.count(most_frequent):
        return set(plenary_offices)
    procedural_offices = {turn.speaker.office for turn in turns if MINUTES_PATTERNS.presides.search(turn.text)}
    deputies = {
        office
        for office in committee_offices
        if MINUTES_PATTERNS.deputy_chair.fullmatch(office) and (office in procedural_offices or office == most_frequent)
    }
    # A page with one turn does not show whether 総務委員長 presides or reports.
    return deputies | ({most_frequent} if committee_offices.count(most_frequent) > 1 else set())


def _find_full_names(turns: Sequence[SittingTurn]) -> dict[TurnSpeaker, str | None]:
    """Map speakers to the full name in the stage direction 〔名議員登壇〕 that precedes their turn."""
    names: dict[TurnSpeaker, str | None] = {}
    for previous_turn, turn in pairwise(turns):
        if (
            turn.speaker.name
            and previous_turn.asides
            and (match := MINUTES_PATTERNS.takes_the_floor.match(previous_turn.asides[-1]))
        ):
            full_name = parse_japanese_label(match["label"]).name
            if full_name and full_name.startswith(turn.speaker.name):
                names[turn.speaker] = full_name
    return names


def _iter_unconfirmed_speakers(turns: Sequence[SittingTurn]) -> Iterator[TurnSpeaker]:
    """Yield speakers whose label has an unknown format, occurs once and is not called by the chair.

    Such a label may be a bullet point and not a name.
    """
    turn_counts = Counter(turn.speaker for turn in turns)
    for previous_turn, turn in pairwise(turns):
        speaker = turn.speaker
        is_called = speaker.name and speaker.name in "".join(previous_turn.text[-CHAIR_CALL_CHARS:].split())
        if turn_counts[speaker] == 1 and not is_called and not MINUTES_PATTERNS.label.fullmatch(speaker.label or ""):
            yield speaker
