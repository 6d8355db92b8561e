"""Extract a speaker's explicit stance claims and their targets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from quote_lake.sources.minutes.extraction.bills import BillMention, find_bill_mentions
from quote_lake.sources.minutes.extraction.patterns import DEBATE_PATTERNS

OPENING_SENTENCE_COUNT = 6
MAX_SENTENCE_CHARS = 1500
MAX_PARTICLE_CHARS = 3


@dataclass(frozen=True, slots=True)
class StanceClaim:
    is_for: bool
    subject_kind: str
    """`bill`, `report` or `amendment`."""
    targets: tuple[str, ...]
    sentence_prefix: str
    """The text from the start of the sentence to the stance word."""
    is_exclusion: bool = False
    """Whether the claim applies to every bill except `targets`."""


def find_declared_claims(text: str) -> list[StanceClaim]:
    """Return the claims of the main declaration in `text`, then other declared claims that name their bills."""
    sentences = [sentence[-MAX_SENTENCE_CHARS:] for sentence in DEBATE_PATTERNS.sentence.findall(text)]
    claims_by_index = {
        index: claims
        for index, sentence in enumerate(sentences)
        if DEBATE_PATTERNS.declares.search(sentence) and (claims := list(iter_stance_claims(sentence)))
    }
    if not claims_by_index:
        return []

    def rank_sentence(index: int) -> tuple[bool, int]:
        # Prefer the opening, then the end: stance words in the middle often concern other subjects.
        order = index if index < OPENING_SENTENCE_COUNT else 2 * len(sentences) - index
        return not DEBATE_PATTERNS.debates.search(sentences[index]), order

    main_claims = claims_by_index.pop(min(claims_by_index, key=rank_sentence))
    return main_claims + [claim for claims in claims_by_index.values() for claim in claims if claim.targets]


def iter_stance_claims(sentence: str) -> Iterator[StanceClaim]:
    """Yield a claim for each stance word in `sentence` that is not a concession or a reason."""
    # A title in quotation marks can contain a stance word. Blanking it preserves the offsets.
    blanked = DEBATE_PATTERNS.quoted.sub(lambda match: "_" * len(match[0]), sentence)
    mentions = find_bill_mentions(sentence)
    stance_matches = list(DEBATE_PATTERNS.stance.finditer(blanked))
    stance_matches = [
        match for match in stance_matches if not _is_concession_or_reason(match, match is stance_matches[-1], mentions)
    ]
    start = 0
    for match in stance_matches:
        subject_match = next(reversed(list(DEBATE_PATTERNS.about.finditer(blanked, start, match.start()))), None)
        # A sole stance word with no bill before it targets those after it: 反対の立場から、議案第1号について.
        end = (
            len(blanked)
            if len(stance_matches) == 1 and not any(mention.end <= match.start() for mention in mentions)
            else match.start()
        )
        bills = [mention for mention in mentions if start <= mention.start < end]
        targets = tuple(dict.fromkeys(mention.target for mention in bills))
        is_exclusion = bool(bills and DEBATE_PATTERNS.excepted.search(blanked, bills[-1].end, match.start()))
        subject_kind = (subject_match and subject_match.lastgroup) or "bill"
        yield StanceClaim(not match["against"], subject_kind, targets, sentence[: match.start()], is_exclusion)
        start = match.end()


def _is_concession_or_reason(match: re.Match[str], is_last: bool, mentions: list[BillMention]) -> bool:
    """Return True if the stance word `match` is a concession or a reason.

    Between two bill mentions it is neither, because each bill then has its own stance.
    """
    sentence, (start, end) = match.string, match.span()
    is_between_bills = bool(mentions) and mentions[0].start < start < mentions[-1].start
    is_on_subject = DEBATE_PATTERNS.on_subject.search(sentence, start - MAX_PARTICLE_CHARS, start)
    has_continuation = DEBATE_PATTERNS.conceded.match(sentence, end) or (
        not is_last and DEBATE_PATTERNS.grounds.match(sentence, end)
    )
    return bool(is_on_subject and has_continuation and not is_between_bills)
