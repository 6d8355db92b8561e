"""Detection of the salutation and the closing of a letter."""

from quote_lake.sources.wob.patterns import compile_term_pattern, normalize_words
from quote_lake.sources.wob.rows import TextRow

MAX_GREETING_CHARS, MAX_SALUTATION_WORDS = 100, 5
MAX_NAME_WORDS = 4
MAX_PARTICLE_CHARS = 3


def is_salutation(row: TextRow) -> bool:
    words = normalize_words(row.text[:MAX_GREETING_CHARS])
    return len(words.split()) <= MAX_SALUTATION_WORDS and bool(
        compile_term_pattern("mail.salutations", r"{}\b").match(words)
    )


def is_closing(row: TextRow) -> bool:
    """Return True for a closing such as "Met vriendelijke groet,", optionally followed by a name or a translation."""
    words = normalize_words(row.text[:MAX_GREETING_CHARS])
    match = compile_term_pattern("mail.closings", r"{}\b").match(words)
    if not match:
        return row.text == "--"
    is_repeated = bool(compile_term_pattern("mail.closings").search(words, match.end()))
    return is_repeated or _is_possible_name(row.text.split()[len(match[0].split()) :])


def _is_possible_name(words: list[str]) -> bool:
    return len(words) <= MAX_NAME_WORDS and not any(word.islower() and len(word) > MAX_PARTICLE_CHARS for word in words)
