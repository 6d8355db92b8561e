"""Detection of the persons and organisations that a sentence mentions, with their titles and parties."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from quote_lake.sources.news.extraction.lexicon import NewsLexicon
from quote_lake.sources.news.extraction.phrases import compile_tag_pattern
from quote_lake.sources.news.extraction.tags import Tag, get_tag_at
from quote_lake.sources.news.extraction.titles import JobTitle, parse_job_title, strip_genitive

_MENTION_PATTERN = compile_tag_pattern("""
    # Optimisation only: most words cannot start a mention.
    (?= [pronoun capitalised honorific owner_noun role body]
      | [determiner modifier word] [of descriptive and comma determiner]{0,6} [capitalised owner_noun role body] )
    (
        (?P<pronoun> pronoun ) (?= (is adverb? (?P<post> TITLE ))? )        # She is the mayor
    |
        (?P<inverted> (?<=[verb according]) )? (?P<initial> (?<![^quote]) )?
        (   (?P<before> AIDE (?=comma) | (?!AIDE) TITLE )                   # the mayor of Leeds, Ann Roe
            (comma TITLE (?=comma? given name_word)){0,2}
            (COMMA_BEFORE_NAME | UP_TO_FINAL_NAME | is (?=FULL_NAME))?
        |   (?P<owner> OWNER | proper{1,3} ) (?=given name_word)            # Venstres Bo Holm; Republican Ann Roe
        )?
        (?P<honorific> honorific )? (?P<name> NAME ) (?!number? owner_name | body)
        (open (?P<bracket> [^open close]{1,6} ) close)?                     # (S)
        (comma number (?=[comma stop]))?                                    # , 45,
        (   ((?P<is> WHO_IS ) | comma) adverb? (word (?=role))?             # , who is the mayor; , the mayor
            (?P<after> TITLE | UNKNOWN_TITLE )
            # After a bare comma, a title with its own verb is another person's: `Unlike Roe, the mayor said`.
            (?(is) | (?(initial) | (?!verb)) (?(inverted) | (?![adverb word is name_word honorific])) )
        |   (?P<at> of the? [word body]? ORGANISATION (?!capitalised) )     # of Vermont
        )?
    |   (?P<title> AIDE | TITLE )                                           # the mayor
    |   (?P<body> the? (OWNER word? | name_word{1,4} | word)? body )        # the Leeds council
    |   OWNER                                                               # Roe's (consumed, but not a mention)
    )
""")
_FULL_NAME_PATTERN = compile_tag_pattern("given name_word{0,3} capitalised")
_UNNAMED_ORGANISATION_PATTERN = compile_tag_pattern("[the word owner_noun body]+")
_FRONTED_EMPLOYER_PATTERN = compile_tag_pattern("of the? (?P<name> ORGANISATION ) [is verb weak_verb word adverb]")
_PARTY_PATTERN = re.compile(r"(?P<party>[RDI])-[A-Z].*|(?P<whole>[^\W\d][\w/+& -]{0,24})")


# Not frozen: an article has hundreds of mentions, and a frozen dataclass is several times slower to construct.
@dataclass(slots=True, eq=False)
class EntityMention:
    """Words `start` to `end` of a sentence: a name, a description without a name, or a pronoun."""

    start: int
    end: int
    name: tuple[str, ...] = ()
    title: JobTitle | None = None
    party: str | None = None
    gender: str | None = None
    """Gender implied by a pronoun, an honorific or a noun such as `spokeswoman`."""
    is_pronoun: bool = False
    is_organisation: bool = False
    is_indefinite: bool = False
    is_plural: bool = False
    is_epithet: bool = False
    """True for an alternative description of a person already named, as in `the 34-year-old actor`."""
    has_honorific: bool = False


def find_mentions(words: Sequence[str], tags: str, lexicon: NewsLexicon) -> Iterator[EntityMention]:
    for match in _MENTION_PATTERN.finditer(tags):
        start, end = match.span()
        if match["pronoun"] and lexicon.is_plural_pronoun(words, start):
            yield EntityMention(start, end, title=JobTitle(), is_indefinite=True, is_plural=True)
        elif match["pronoun"]:
            predicate_title = _parse_group_title(words, match, "post", lexicon) if match["post"] else None
            yield EntityMention(
                start, end, title=predicate_title, gender=lexicon.pronouns[words[start].lower()], is_pronoun=True
            )
        elif match["name"] and _is_affiliation(words, match, lexicon):
            yield _build_affiliation_mention(words, match, lexicon)
        elif match["name"] == match[0]:
            name = _strip_post_nominals(words[start:end], lexicon)
            yield EntityMention(start, end, name, is_organisation=_is_organisation_name(name, match["name"], lexicon))
        elif match["name"]:
            yield _build_named_mention(words, match, lexicon)
        elif match["title"]:
            yield _build_unnamed_mention(words, match, lexicon)
        elif match["body"] and _UNNAMED_ORGANISATION_PATTERN.fullmatch(match["body"]):
            yield EntityMention(start, end, title=JobTitle(head=words[end - 1].lower()), is_organisation=True)
        elif match["body"]:
            yield EntityMention(start, end, tuple(words[start + (tags[start] == Tag.THE) : end]), is_organisation=True)


def find_full_names(words: Sequence[str], tags: str, lexicon: NewsLexicon) -> Iterator[tuple[str, ...]]:
    """Yield every name in `words` that starts with a given name, including names inside another person's title."""
    for match in _FULL_NAME_PATTERN.finditer(tags):
        *leading_words, last_word = words[match.start() : match.end()]
        last_word = strip_genitive(last_word) if match[0].endswith(Tag.OWNER_NAME) else last_word
        yield _strip_post_nominals((*leading_words, last_word), lexicon)


def _strip_post_nominals(name: Sequence[str], lexicon: NewsLexicon) -> tuple[str, ...]:
    """Return `name` without the letters of an honour or a degree: `Ann Roe` for `Ann Roe MBE`."""
    while len(name) > 2 and name[-1].lower() in lexicon.words.post_nominals:
        name = name[:-1]
    return tuple(name)


def _is_affiliation(words: Sequence[str], match: re.Match[str], lexicon: NewsLexicon) -> bool:
    """Return True for a capitalised description, such as `the Ohio Republican` or `Senate Democrats`."""
    is_plain = match.end("name") == match.end() and match["name"][0] != Tag.GIVEN
    return is_plain and not lexicon.words.affiliations.isdisjoint(lexicon.get_stems(words[match.end() - 1]))


def _build_affiliation_mention(words: Sequence[str], match: re.Match[str], lexicon: NewsLexicon) -> EntityMention:
    noun = words[match.end() - 1].lower()
    is_plural = noun not in lexicon.words.affiliations
    is_indefinite = is_plural or get_tag_at(match.string, match.start() - 1) != Tag.THE
    return EntityMention(
        *match.span(), title=JobTitle(head=noun), is_indefinite=is_indefinite, is_plural=is_plural, is_epithet=True
    )


def _build_named_mention(words: Sequence[str], match: re.Match[str], lexicon: NewsLexicon) -> EntityMention:
    name = _strip_post_nominals(_get_group_words(words, match, "name"), lexicon)
    is_body = match["name"][0] != Tag.GIVEN and not lexicon.words.bodies.isdisjoint(lexicon.get_stems(name[-1]))
    if match["at"] and is_body and (len(name) == 1 or words[match.start("at")] in lexicon.words.name_links):
        # Raad van State; U.S. Department of Energy
        return EntityMention(*match.span(), name=(*name, *_get_group_words(words, match, "at")), is_organisation=True)
    titles = [
        _parse_group_title(words, match, group, lexicon) for group in ("before", "after", "owner", "at") if match[group]
    ]
    title = next((candidate for candidate in titles if candidate.role), JobTitle())
    party = _parse_party(_get_group_words(words, match, "bracket"), lexicon) if match["bracket"] else None
    employer = title.employer or next((candidate.employer for candidate in titles if candidate.employer), None) or party
    if title.role and not employer:
        employer = _find_fronted_employer(words, match, lexicon)
    honorific = "".join(_get_group_words(words, match, "honorific")).lower()
    return EntityMention(
        *match.span(),
        name=name,
        title=JobTitle(title.role, employer, title.head, title.is_former) if title.role or employer else None,
        party=party,
        gender=lexicon.gendered.get(honorific) or title.get_gender(lexicon),
        is_organisation=not honorific and not title.role and _is_organisation_name(name, match["name"], lexicon),
        has_honorific=bool(honorific),
    )


def _find_fronted_employer(words: Sequence[str], match: re.Match[str], lexicon: NewsLexicon) -> str | None:
    """Return the organisation in `Hos Fjord er direktør Bo Holm …`, if `match` is the subject that follows it."""
    fronted = _FRONTED_EMPLOYER_PATTERN.fullmatch(match.string, 0, match.start())
    if not fronted or words[0].lower() not in lexicon.words.employer_links:
        return None
    return " ".join(_get_group_words(words, fronted, "name"))


def _build_unnamed_mention(words: Sequence[str], match: re.Match[str], lexicon: NewsLexicon) -> EntityMention:
    tags = match["title"]
    title = _parse_group_title(words, match, "title", lexicon)
    noun = title.head or ""
    is_plural = not noun.endswith(lexicon.find_role(noun) or "")
    return EntityMention(
        *match.span(),
        title=title,
        gender=title.get_gender(lexicon),
        is_indefinite=tags[0] == Tag.AN or is_plural,
        is_plural=is_plural,
        is_epithet=tags.startswith(Tag.THE + Tag.NUMBER) or (tags == Tag.ROLE and bool(title.employer)),
    )


def _get_group_words(words: Sequence[str], match: re.Match[str], group: str) -> Sequence[str]:
    return words[slice(*match.span(group))] if match[group] else ()


def _parse_group_title(words: Sequence[str], match: re.Match[str], group: str, lexicon: NewsLexicon) -> JobTitle:
    return parse_job_title(_get_group_words(words, match, group), match[group], lexicon)


def _parse_party(bracket_words: Sequence[str], lexicon: NewsLexicon) -> str | None:
    """Return the party in `(S)`, `(D66)` or `(R-Ky.)`, or None for an age, a portfolio or an editor's note."""
    capitalised_parts = [part for part in " ".join(bracket_words).split(" , ") if part[:1].isupper()]
    parts = [part for part in capitalised_parts if part.split()[0].lower() not in lexicon.words.modifiers]
    if not parts or "red." in bracket_words:
        return None
    match = _PARTY_PATTERN.fullmatch(max(parts, key=str.isupper))
    return match["party"] or match["whole"] if match else None


def _is_organisation_name(name: Sequence[str], tags: str, lexicon: NewsLexicon) -> bool:
    return tags[0] != Tag.GIVEN and (
        name[-1].lower() in lexicon.words.media or any(map(lexicon.is_organisation_marker, name))
    )
