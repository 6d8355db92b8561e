"""Per-language data on reported speech, loaded from languages/<code>/news.toml. docs/news.md documents each key."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

from quote_lake.languages.loader import load_language_data
from quote_lake.sources.news.extraction.tags import Tag

QUOTE_PLACEHOLDER = "\ufffc"
"""Token that replaces a whole quote in the surrounding sentence."""
MIN_COMPOUND_HEAD_CHARS = 4
"""A shorter word, such as `mor`, is the suffix of too many unrelated words to count as a compound head."""
MAX_WORD_CHARS = 60
WORD_CACHE_SIZE = 200_000

PUNCTUATION_TAGS = {
    QUOTE_PLACEHOLDER: Tag.QUOTE,
    ",": Tag.COMMA,
    "(": Tag.OPEN,
    ")": Tag.CLOSE,
    **dict.fromkeys(":;", Tag.COLON),
    **dict.fromkeys(".!?", Tag.STOP),
}
_NON_VERB_TAGS = Tag.NAME_WORD + Tag.PREPOSITION + Tag.ADVERB + Tag.ROLE
_NON_NAME_TAGS = Tag.HONORIFIC + Tag.TIME
_UPPERCASE_EMPHASIS_TAGS = Tag.THAT + Tag.ADVERB + Tag.PRONOUN + Tag.THE + Tag.HIS + Tag.AND
_CAPITALISED_TAG_VARIANTS = {Tag.ROLE: Tag.CAPITAL_ROLE, Tag.MODIFIER: Tag.CAPITAL_MODIFIER}


@dataclass(frozen=True)
class NewsWordLists:
    verbs: frozenset[str]
    weak_verbs: frozenset[str]
    statement_verbs: frozenset[str]
    publishing_verbs: frozenset[str]
    impersonal_verbs: frozenset[str]
    viewpoints: frozenset[str]
    origins: frozenset[str]
    sources: frozenset[str]
    recipients: frozenset[str]
    back_references: frozenset[str]
    link_labels: frozenset[str]
    reactions: frozenset[str]

    roles: frozenset[str]
    roles_with_a_field: frozenset[str]
    offices: frozenset[str]
    affiliations: frozenset[str]
    posts: frozenset[str]
    bystanders: frozenset[str]
    modifiers: frozenset[str]
    former: frozenset[str]
    bodies: frozenset[str]
    media: frozenset[str]

    honorifics: frozenset[str]
    post_nominals: frozenset[str]
    particles: frozenset[str]
    given_names: frozenset[str]
    abbreviations: frozenset[str]

    first_person: frozenset[str]
    definite: frozenset[str]
    indefinite: frozenset[str]
    possessives: frozenset[str]
    links: frozenset[str]
    name_links: frozenset[str]
    employer_links: frozenset[str]
    prepositions: frozenset[str]
    conjunctions: frozenset[str]
    complementizers: frozenset[str]
    negations: frozenset[str]
    verb_particles: frozenset[str]
    subordinators: frozenset[str]
    clause_openers: frozenset[str]
    relatives: frozenset[str]
    copulas: frozenset[str]
    passives: frozenset[str]
    auxiliaries: frozenset[str]
    times: frozenset[str]
    others: frozenset[str]

    def build_word_tags(self) -> dict[str, str]:
        """Map each listed word to its tag. If a word is in several lists, the first list takes precedence."""
        tagged_lists = (
            (self.honorifics, Tag.HONORIFIC),
            (self.sources, Tag.ACCORDING),
            (self.definite, Tag.THE),
            (self.indefinite, Tag.AN),
            (self.possessives, Tag.HIS),
            (self.links, Tag.OF),
            (self.prepositions, Tag.TO),
            (self.conjunctions, Tag.AND),
            (self.relatives, Tag.WHO),
            (self.copulas, Tag.IS),
            (self.auxiliaries, Tag.ADVERB),
            (self.others | self.first_person, Tag.THAT),
            (self.times, Tag.TIME),
            (self.verbs, Tag.VERB),
            (self.weak_verbs, Tag.WEAK_VERB),
            (self.former | self.modifiers, Tag.MODIFIER),
        )
        return {word: tag for words, tag in reversed(tagged_lists) for word in words}


@dataclass(frozen=True, eq=False)
class NewsLexicon:
    dash_opens_speech: bool
    credit_ends_a_run: bool
    verb_comes_second: bool
    has_compounds: bool
    has_bare_genitive: bool
    endings: tuple[str, ...]
    definite_endings: tuple[str, ...]
    adjective_endings: tuple[str, ...]
    plural_endings: tuple[str, ...]
    surname_endings: tuple[str, ...]
    demonym_endings: tuple[str, ...]
    adverb_endings: tuple[str, ...]
    verb_endings: tuple[str, ...]
    participle_endings: tuple[str, ...]
    plural_verb_endings: tuple[str, ...]
    deputy_prefixes: tuple[str, ...]
    pronouns: Mapping[str, str]
    """Maps each pronoun to its gender."""
    gendered: Mapping[str, str]
    words: NewsWordLists

    @cached_property
    def token_pattern(self) -> re.Pattern[str]:
        abbreviation_stems = sorted(
            word[:-1] for words in vars(self.words).values() for word in words if word.endswith(".")
        )
        initials = r"[A-WYZÆØÅ](?:\.[A-Z]){0,3}"  # `X.` is the platform, at the end of a sentence.
        abbreviation = rf"(?=\w{{1,5}}\.)(?:(?i:{'|'.join(map(re.escape, abbreviation_stems))})|{initials})\.(?!-?\w)"
        concatenated_word = r"[a-zæøå]{3,}+(?=[A-ZÆØÅ])"  # Scraped text loses spaces, as in `forskelleHan`.
        word = r"\w+(?:(?:[-'’&/]|\.-?(?![-A-ZÆØÅ]))\w+)*"  # e-mail, nu.nl, but not `han.Men`
        ending = r"-(?=[ ,])|(?<=s)['’]|\.(?= [a-zæøå])"  # klima- og, Lars', den 8. juli
        particle = r"['’]t(?= [A-Z])"  # Bram 't Hoen
        seat = r"[RDI]-[A-Z][A-Za-z.]{1,6}(?=[),])"  # (D-N.Y.)
        return re.compile(rf"{seat}|{abbreviation}|(?:{concatenated_word}|{word})(?:{ending})?|{particle}|\S")

    def get_stems(self, word: str) -> list[str]:
        word, endings = word.lower(), self.definite_endings + self.endings
        if not word.endswith(endings):
            return [word]
        return [word, *[word.removesuffix(ending) for ending in endings if word.endswith(ending)]]

    @cached_property
    def find_head(self) -> Callable[[str, frozenset[str]], str | None]:
        """Cached lookup of the list entry that a word inflects or compounds: `minister` for `miljøministeren`."""
        return lru_cache(WORD_CACHE_SIZE)(self._find_head)

    def _find_head(self, word: str, word_list: frozenset[str]) -> str | None:
        for stem in self.get_stems(word[-MAX_WORD_CHARS:]):
            if (last_component := stem.rpartition("-")[2]) in word_list or stem in word_list:
                return last_component
            if self.has_compounds:
                suffixes = (stem[start:] for start in range(2, len(stem) - MIN_COMPOUND_HEAD_CHARS + 1))
                if head := next(filter(word_list.__contains__, suffixes), None):
                    return head
        return None

    def find_role(self, word: str) -> str | None:
        return self.find_head(word, self.words.roles)

    def is_medium(self, word: str) -> bool:
        return bool(self.find_head(word, self.words.media))

    def is_organisation(self, word: str) -> bool:
        return bool(self.find_head(word, self.words.bodies))

    def is_third_party(self, noun: str) -> bool:
        """Return True if `noun` cannot describe the current speaker, such as `forældrene` or `oppositionen`."""
        is_plural = noun.endswith(self.plural_endings) and self.find_role(noun) != noun
        return is_plural or bool(self.find_head(noun, self.words.bystanders))

    def is_organisation_marker(self, word: str) -> bool:
        """Return True if `word`, in any supported language, marks a name as an organisation's."""
        return self.is_organisation(word) or word.lower() in _load_all_organisation_words()

    def is_participle(self, verb: str) -> bool:
        return verb.endswith(self.participle_endings)

    def is_first_person(self, text: str) -> bool:
        return not self.words.first_person.isdisjoint(re.findall(r"\w+", text.lower()))

    def is_plural_pronoun(self, words: Sequence[str], pronoun_index: int) -> bool:
        """Return True if the pronoun at `pronoun_index` has a plural verb: `Ze zijn boos`, `zeggen ze`.

        Dutch `ze` means both `she` and `they`, and only the verb distinguishes them.
        """
        verb = "".join(words[pronoun_index - 1 : pronoun_index] if pronoun_index else words[1:2])
        return verb.endswith(self.plural_verb_endings) and self.get_tag(verb) not in _NON_VERB_TAGS

    def get_indefinite_form(self, role: str, is_one_of: bool) -> str:
        """Return `role` without its definite suffix: `leder` for `lederen`, and for `en af lederne` if `is_one_of`."""
        if not (head := self.find_role(role)):
            return role
        end = role.lower().rindex(head) + len(head)
        return role[:end] if is_one_of or role[end:].lower() in self.definite_endings else role

    @cached_property
    def _word_tags(self) -> dict[str, str]:
        return self.words.build_word_tags() | dict.fromkeys(self.pronouns, Tag.PRONOUN) | PUNCTUATION_TAGS

    def get_common_tag(self, word: str) -> str:
        """Return the tag of `word`, assuming that it is not a name."""
        word = word.lower()
        if tag := self._word_tags.get(word):
            return tag
        if not word[0].isalpha():
            return Tag.NUMBER if word[0].isdigit() else Tag.DASH
        if word.endswith(("'s", "’s")):
            return Tag.OWNER_NOUN
        if self.find_role(word):
            return Tag.ROLE
        if self.is_organisation(word):
            return Tag.BODY
        if word.endswith(("-", *self.adjective_endings)):
            return Tag.MODIFIER
        if word.endswith(self.adverb_endings):
            return Tag.ADVERB
        is_genitive = self.has_bare_genitive and word.endswith("s") and self.is_organisation(word[:-1])
        return Tag.OWNER_NOUN if is_genitive else Tag.WORD

    @cached_property
    def get_tag(self) -> Callable[[str], str]:
        """Cached lookup of the tag of a word in mid-sentence, where capitalisation is significant."""
        return lru_cache(WORD_CACHE_SIZE)(self._compute_tag)

    def _compute_tag(self, word: str) -> str:
        common_tag = self.get_common_tag(word)
        if word.islower() or not word[0].isalpha():
            return common_tag
        if word.endswith(("'s", "’s", "'", "’")):
            return Tag.OWNER_NAME
        if is_given_name(word):
            return Tag.GIVEN
        is_stressed = word.isupper() and len(word) > 2 and common_tag in _UPPERCASE_EMPHASIS_TAGS
        if (
            common_tag in _NON_NAME_TAGS
            or word == "I"
            or is_stressed
            or (common_tag == Tag.WORD and self._is_capitalised_descriptor(word))
        ):
            return common_tag
        return _CAPITALISED_TAG_VARIANTS.get(common_tag, Tag.PROPER)

    def _is_capitalised_descriptor(self, word: str) -> bool:
        """Return True if `word` is capitalised but not a name, such as `Italiaan` or `United-bomberen`."""
        last_component = word.rpartition("-")[2]
        is_definite_noun = (
            last_component.islower()
            and len(last_component) > MIN_COMPOUND_HEAD_CHARS + 1
            and last_component.endswith(self.definite_endings)
        )
        return is_definite_noun or word.lower().endswith(self.demonym_endings)


@cache
def load_news_lexicon(language: str) -> NewsLexicon | None:
    return _build_lexicon(data) if (data := load_language_data("news").get(language)) else None


def is_given_name(word: str) -> bool:
    """Return True if `word` is a given name in any supported language, since articles also name foreigners.

    The result distinguishes persons from organisations and is never used to infer a gender.
    """
    return word.partition("-")[0] in _load_all_given_names()


@cache
def _load_all_given_names() -> frozenset[str]:
    return frozenset(
        name for data in load_language_data("news").values() for name in data["words"]["given_names"].split()
    )


@cache
def _load_all_organisation_words() -> frozenset[str]:
    return frozenset(word for data in load_language_data("news").values() for word in data["words"]["bodies"].split())


def _build_lexicon(data: dict[str, Any]) -> NewsLexicon:
    field_values: dict[str, Any] = data | {
        **{name: tuple(affixes) for name, affixes in data.items() if isinstance(affixes, list)},
        "pronouns": _map_words_to_genders(data["pronouns"]),
        "gendered": _map_words_to_genders(data["gendered"]),
        "words": NewsWordLists(**{name: frozenset(words.split()) for name, words in data["words"].items()}),
    }
    return NewsLexicon(**field_values)


def _map_words_to_genders(genders: Mapping[str, str]) -> dict[str, str]:
    return {word: gender for gender, words in genders.items() for word in words.split()}
