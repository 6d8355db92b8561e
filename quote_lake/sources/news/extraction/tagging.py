"""Word tagging: a lexicon lookup per word, followed by corrections from adjacent words and the whole article."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from quote_lake.sources.news.extraction.lexicon import NewsLexicon
from quote_lake.sources.news.extraction.phrases import compile_tag_pattern
from quote_lake.sources.news.extraction.tags import Tag, get_tag_at

_MID_SENTENCE_CAPITAL_PATTERN = re.compile(
    r" (?:(?<=[\w,] )|(?<= [A-Z]\. )|(?<=M[rs]\. )|(?<=Mrs\. ))([A-ZÆØÅÉÖ][\w-]*)"
)
_TWO_WORD_NAME_PATTERN = re.compile(r"([A-ZÆØÅÉÖ]\w{1,20}+) (?:([a-z]{2,3}) )?(?=([A-ZÆØÅ]\w{1,20}+)(?! [A-ZÆØÅ]|-))")
_CAPITALISED_RUN_PATTERN = re.compile(r"[A-ZÆØÅ][\w-]{1,20}+(?: [A-ZÆØÅ][\w-]{1,20}+){1,3}")

_AMBIGUOUS_NAME_PATTERN = compile_tag_pattern("""
    (?<=[given honorific]) [capital_role capital_modifier] (?![name_word capital_role])     # Ann Baker, Mr. Senior
    |   (?<=given proper) capital_role (?=[stop comma open])                                # Ann Roe Baker
    |   (?<![role capital_role] of) (?<![role capital_role] of capital_modifier)            # Not in `Minister of State`
        capital_modifier (?![modifier capital_modifier body and]{0,3} [role capital_role])  # nor in `Prime Minister`
""")
_COMMON_TAG_TRANSLATION = str.maketrans({Tag.CAPITAL_ROLE: Tag.ROLE, Tag.CAPITAL_MODIFIER: Tag.MODIFIER})
# Jan van der Berg
_PARTICLES_PATTERN = compile_tag_pattern("(?<=name_word) [preposition the who that word adverb]{1,2} (?=capitalised)")
# Ann Roe MP
_POST_NOMINAL_PATTERN = compile_tag_pattern("(?<=name_word name_word) role (?![name_word of])")
# hoogleraar staatsrecht Bram Mol
_ROLE_FIELD_PATTERN = compile_tag_pattern("""
    (?<=role) (?<![the an] role) [word modifier]? [word body] (?=name_word{2} | name_word [of the]{1,2} proper | of)
""")
# lektor ved Aalborg Universitet Luca Moro
_EMPLOYER_BEFORE_NAME_PATTERN = compile_tag_pattern("role of proper{1,3} (?=proper{2} (?!proper))")
_GENITIVE_PATTERN = compile_tag_pattern("""
    proper (?=[modifier word]{0,2} [role body] | modifier and role)     # Venstres nye ordfører
    | (?<!given) proper (?=given name_word)                             # Venstres Bo Holm
""")
_SURNAME_AFTER_PARTICLE_PATTERN = compile_tag_pattern("[the word]? proper")  # Van der Berg


@dataclass(frozen=True, slots=True)
class NameEvidence:
    """Article-level evidence on which words are names."""

    capitalised_words: frozenset[str]
    """Words that occur capitalised in mid-sentence."""
    occupational_surnames: frozenset[str]
    """Surnames that are also roles, such as Fisker and De Boer."""
    name_prefixes: frozenset[str]
    """Sentence-initial words before a full name that also occurs without them: `Brave` in `Brave Ishani Roe`."""


def collect_name_evidence(text: str, lexicon: NewsLexicon) -> NameEvidence:
    occupational_surnames = (
        surname
        for given_name, particle, surname in _TWO_WORD_NAME_PATTERN.findall(text)
        if lexicon.get_tag(surname) == Tag.CAPITAL_ROLE
        and lexicon.get_tag(given_name) == Tag.GIVEN
        and (not particle or particle in lexicon.words.particles)
    )
    return NameEvidence(
        frozenset(_MID_SENTENCE_CAPITAL_PATTERN.findall(text)),
        frozenset(occupational_surnames),
        frozenset(_find_name_prefixes(text)),
    )


def _find_name_prefixes(text: str) -> Iterator[str]:
    names = [name.split() for name in _CAPITALISED_RUN_PATTERN.findall(text)]
    two_word_names = {tuple(name) for name in names if len(name) == 2}
    return (prefix for prefix, *name in names if tuple(name) in two_word_names)


def tag_words(words: Sequence[str], lexicon: NewsLexicon, name_evidence: NameEvidence | None = None) -> str:
    """Return one tag character per item of `words`. Pass `name_evidence` if the first word starts a sentence."""
    tags = list(map(lexicon.get_tag, words))
    if name_evidence is not None:
        first_index = next((word_index for word_index, tag in enumerate(tags) if tag != Tag.DASH), 0)
        if tags[first_index] in Tag.CAPITALISED + Tag.CAPITAL_ROLE + Tag.CAPITAL_MODIFIER:
            tags[first_index] = _tag_first_word(
                words[first_index],
                "".join(tags[first_index : first_index + 3]),
                lexicon,
                name_evidence,
            )
        if name_evidence.occupational_surnames:
            tags = [
                Tag.PROPER if word in name_evidence.occupational_surnames else tag
                for word, tag in zip(words, tags, strict=True)
            ]
    initial_tags = _AMBIGUOUS_NAME_PATTERN.sub(Tag.PROPER, "".join(tags)).translate(_COMMON_TAG_TRANSLATION)
    tags = list(initial_tags)
    for (start, end), tag in _find_tag_corrections(words, initial_tags, lexicon):
        tags[start:end] = tag * (end - start)
    return "".join(tags)


def _find_tag_corrections(
    words: Sequence[str], tags: str, lexicon: NewsLexicon
) -> Iterator[tuple[tuple[int, int], str]]:
    for match in _PARTICLES_PATTERN.finditer(tags):
        if _is_name_particle(words, tags, *match.span(), lexicon):
            yield match.span(), Tag.PROPER
    for match in _POST_NOMINAL_PATTERN.finditer(tags):
        if words[match.start()].lower() in lexicon.words.post_nominals:
            yield match.span(), Tag.PROPER
    for match in _ROLE_FIELD_PATTERN.finditer(tags):
        if lexicon.find_head(words[match.start() - 1], lexicon.words.roles_with_a_field):
            yield match.span(), Tag.MODIFIER
    if lexicon.verb_comes_second:
        for match in _EMPLOYER_BEFORE_NAME_PATTERN.finditer(tags):
            if lexicon.is_organisation_marker(words[match.end() - 1]):
                yield (match.end(), match.end() + 1), Tag.GIVEN
    if lexicon.has_bare_genitive:
        for match in _GENITIVE_PATTERN.finditer(tags):
            if words[match.start()].endswith("s"):
                yield match.span(), Tag.OWNER_NAME


def _tag_first_word(word: str, tags: str, lexicon: NewsLexicon, name_evidence: NameEvidence) -> str:
    """Return the tag of the sentence-initial `word`, whose capitalisation is uninformative.

    `tags` holds the lexicon tags of `word` and the words after it.
    """
    common_tag, capitalised_words = lexicon.get_common_tag(word), name_evidence.capitalised_words
    first_tag, next_tag = tags[0], get_tag_at(tags, 1)
    if first_tag == Tag.GIVEN:
        return first_tag if next_tag in Tag.CAPITALISED or common_tag == Tag.WORD else common_tag
    if first_tag == Tag.OWNER_NAME:
        has_possessed_noun = next_tag in Tag.NAME_WORD + Tag.ROLE + Tag.CAPITAL_ROLE + Tag.MODIFIER
        return first_tag if word[:-2] in capitalised_words or has_possessed_noun else common_tag
    if common_tag not in Tag.WORD + Tag.BODY + Tag.OWNER_NOUN:
        is_particle = common_tag == Tag.OF and word.lower() in lexicon.words.particles
        return Tag.PROPER if is_particle and _SURNAME_AFTER_PARTICLE_PATTERN.match(tags, 1) else common_tag
    is_genitive = lexicon.has_bare_genitive and word.endswith("s") and next_tag in Tag.ROLE + Tag.MODIFIER
    starts_name = next_tag in Tag.PROPER + Tag.OWNER_NAME + Tag.OPEN and word not in name_evidence.name_prefixes
    return Tag.PROPER if word in capitalised_words or starts_name or is_genitive or word.isupper() else common_tag


def _is_name_particle(words: Sequence[str], tags: str, start: int, end: int, lexicon: NewsLexicon) -> bool:
    """Return True if `words[start:end]` is part of a surname, as in `Jan van Dijk`.

    It is not in `Jan Bos van Shell` or `Bos van de VVD`.
    """
    if not lexicon.words.particles.issuperset(words[start:end]) or words[end].isupper():
        return False
    follows_one_name = get_tag_at(tags, start - 2) not in Tag.NAME_WORD + Tag.PREPOSITION + Tag.THE
    is_certain = tags[start - 1] == Tag.GIVEN or tags[start] == Tag.WORD
    is_employer = lexicon.get_common_tag(words[end]) in Tag.BODY + Tag.MODIFIER  # Bos van Justitie
    return is_certain or (follows_one_name and not is_employer)
