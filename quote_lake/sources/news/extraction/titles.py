"""Parsing of a title phrase such as `Venstres tidligere miljøordfører` into a role and an employer."""

from collections.abc import Sequence
from dataclasses import dataclass

from quote_lake.sources.news.extraction.lexicon import NewsLexicon
from quote_lake.sources.news.extraction.phrases import compile_tag_pattern
from quote_lake.sources.news.extraction.tags import Tag

EMPLOYER_PREFIX_CHARS = 4
"""Length of the prefix by which employers are compared: long enough to distinguish them, without inflections."""
MAX_ROLE_PREFIX_WORDS = 6
"""Maximum number of words of a role that precede its head noun."""

_ROLE_PATTERN = compile_tag_pattern("""
    ((?<=[proper modifier word the an]) body)? ROLES    # the campaign manager
    (of [modifier word and]{1,4} (?=of | $))?           # lektor i statskundskab
    | modifier? word{1,2} (?=of)                        # an unknown word with an employer
""")
_NAMED_EMPLOYER_PATTERN = compile_tag_pattern("""
    ((?<=of) modifier and)?                             # Klima- og Energiministeriet
    (   name_word{0,4} number? owner_name proper{0,3}   # Venstres; Københavns Universitet
    |   (?<=[of the]) proper of the? proper{1,3}        # the University of Leeds
    |   name_word{1,6} number? (and proper{1,3} | body $)?
    )
""")
# formand for byrådets miljøudvalg
_COMMON_NOUN_EMPLOYER_PATTERN = compile_tag_pattern(
    "role of the? (?P<body> [owner_noun owner_name]? [modifier word and]{0,3} body ) $"
)


@dataclass(frozen=True, slots=True)
class JobTitle:
    role: str | None = None
    employer: str | None = None
    head: str | None = None
    """Head noun of the role, by which `the minister` matches `finance minister`."""
    is_former: bool = False

    def get_gender(self, lexicon: NewsLexicon) -> str | None:
        """Return the gender implied by the head noun, such as `spokeswoman`, or None."""
        return next(filter(None, map(lexicon.gendered.get, lexicon.get_stems(self.head))), None) if self.head else None


def parse_job_title(words: Sequence[str], tags: str, lexicon: NewsLexicon) -> JobTitle:
    employer = _find_employer(words, tags)
    match = _ROLE_PATTERN.search(tags, max(tags.find(Tag.ROLE) - MAX_ROLE_PREFIX_WORDS, 0))
    if match is None or tags[0] == Tag.OF:
        return JobTitle(employer=employer)
    role_words = list(words[match.start() : match.end()])
    head_index = match[0].partition(Tag.OF)[0].rfind(Tag.ROLE)
    # The prefix of `VVD-Kamerlid` is an employer; that of `Oud-minister` is not.
    prefix, _, unprefixed_head = role_words[head_index].rpartition("-")
    if prefix[:1].isupper() and prefix.lower() not in lexicon.words.former | lexicon.words.modifiers:
        is_one_name = tags.endswith(Tag.PROPER + Tag.ROLE)  # Dansk Metal-formand
        employer = f"{employer} {prefix}" if is_one_name else employer or prefix
        role_words[head_index] = unprefixed_head
    role_words[head_index] = lexicon.get_indefinite_form(
        role_words[head_index], is_one_of=tags.startswith(Tag.AN + Tag.OF)
    )
    is_former = any(word.lower().partition("-")[0] in lexicon.words.former for word in words)
    return JobTitle(" ".join(role_words).replace(" ,", ","), employer, role_words[head_index].lower(), is_former)


def strip_genitive(name: str) -> str:
    return name.removesuffix("s").rstrip("'’")


def _find_employer(words: Sequence[str], tags: str) -> str | None:
    if match := _COMMON_NOUN_EMPLOYER_PATTERN.search(tags):
        return " ".join(words[slice(*match.span("body"))])
    if match := _NAMED_EMPLOYER_PATTERN.search(tags):
        name = " ".join(words[match.start() : match.end()])
        return strip_genitive(name) if match[0].endswith((Tag.OWNER_NAME, Tag.NUMBER)) else name
    return None


def is_same_title(title: JobTitle, known_title: JobTitle, lexicon: NewsLexicon) -> bool:
    """Return True if the description `title` can refer to a person who was introduced with `known_title`."""
    if not title.head or not known_title.head or (known_title.is_former and not title.is_former):
        return False
    if (
        title.employer
        and known_title.employer
        and _get_employer_prefix(title.employer) != _get_employer_prefix(known_title.employer)
    ):
        return False
    get_stems, deputy_prefixes = lexicon.get_stems, lexicon.deputy_prefixes
    if title.head.startswith(deputy_prefixes) != known_title.head.startswith(deputy_prefixes):
        return False
    known_stems = [stem for word in (known_title.head, *(known_title.role or "").split()) for stem in get_stems(word)]
    is_longer_form = any(stem.endswith(known_title.head) for stem in get_stems(title.head))
    is_shorter_form = any(
        word.endswith(stem) for stem in get_stems(title.head) for word in known_stems if len(stem) > 2
    )
    is_abbreviation = known_title.head.endswith(".") and title.head.startswith(known_title.head[:-1])  # Sen.
    return is_longer_form or is_shorter_form or is_abbreviation


def _get_employer_prefix(employer: str) -> str:
    return employer[:EMPLOYER_PREFIX_CHARS].lower()
