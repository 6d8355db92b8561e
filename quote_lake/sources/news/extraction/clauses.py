"""Detection of the attribution clause that ends a quote with no closing mark, as in `- Det er sent, siger hun.`"""

import re
from collections.abc import Sequence

from quote_lake.sources.news.extraction.lexicon import NewsLexicon
from quote_lake.sources.news.extraction.phrases import compile_tag_pattern
from quote_lake.sources.news.extraction.tagging import tag_words
from quote_lake.sources.news.extraction.tags import Tag

MAX_CLAUSE_CHARS = 160
MAX_SENTENCE_CHARS = 2000

_CLAUSE_BOUNDARY_PATTERN = re.compile(r"(?:,|(?<=[!?.])(?= [a-zæøå]))(?:(?P<inner_mark>[’'])|[\"”«])?\s*(?P<word>\w+)")
_SENTENCE_BOUNDARY_PATTERN = re.compile(r"[.!?] [A-ZÆØÅ]")
_AMBIGUOUS_VERB_TAGS = Tag.WEAK_VERB + Tag.WORD
_INVERTED_START_TAGS = Tag.VERB + Tag.ACCORDING + Tag.ADVERB + _AMBIGUOUS_VERB_TAGS
_SUBJECT_FIRST_START_TAGS = Tag.VERB + Tag.ACCORDING + Tag.PRONOUN + Tag.NAME_WORD + Tag.HONORIFIC

# Matches a clause that can only be an attribution, even if its verb is not in the lexicon.
_CERTAIN_ATTRIBUTION_PATTERN = compile_tag_pattern("""
    verb (the of)? SPEAKER (stop | $ | and verb | to proper)    # siger Holm til Ritzau
    | verb name_word{1,4} comma who                             # siger Holm, der mener
    | verb the number role stop                                 # siger den 84-årige kvinde.
    | [weak_verb word] (pronoun | role? FULL_NAME) stop? $      # kvidrer hun.
    | adverb SPEAKER [adverb modifier time]{0,2} verb           # har hun tidligere sagt til Ritzau.
      TO_MEDIUM? stop? $
""")
_SUBJECT_FIRST_ATTRIBUTION_PATTERN = compile_tag_pattern("SPEAKER verb (stop | $)")  # he said.
# Excludes `Det, mener jeg, er forkert` and `…, siger man, at`, which are part of the quote.
_LIKELY_ATTRIBUTION_PATTERN = compile_tag_pattern("""
    verb adverb{0,2}
    (   pronoun (?![adverb is]{1,2} [^stop comma preposition and])                          # siger han til
        (comma (?P<conjunction> that ) (?!verb))?
    |   (the adverb? [time word]? of)? ONE_OF? determiner? [descriptive and adverb]{0,4}    # lyder det fra partiets
        [capitalised honorific role owner_noun body]
    |   determiner? descriptive{1,3} ([stop preposition time] | $ | comma who)              # siger den 34-årige.
    |   [the who] adverb? ([stop preposition] | $)                                          # hedder det.
    |   the word{1,2} stop                                                                  # lyder det videre.
    )
    | adverb [determiner capitalised owner_noun role pronoun] [^verb stop that]{0,10} verb  # har formanden sagt til
      (TO_MEDIUM | preposition (?P<medium> [word body] ))? stop? $
    | according to? determiner? [word modifier]{0,2} [capitalised honorific role pronoun]   # ifølge Holm.
      [^stop]{0,12} stop? $
    | weak_verb
      ( [the who] (adverb? preposition [^stop]{1,40})? | FULL_NAME ([comma of] [^stop]{1,20})? )    # står der i
      stop? $
    | word pronoun to (that | name_word{1,3}) stop? $                                       # blinker hun til ham.
    | word (pronoun | FULL_NAME) (and [verb word] | comma who) [^stop]{0,25} [stop colon]? $    # kvidrer hun og går.
""")


def find_attribution_start(text: str, start: int, end: int, lexicon: NewsLexicon) -> int | None:
    """Return the offset of the first certain attribution in `text[start:end]`, else of the last likely one, or None."""
    likely_start, was_nested = None, False
    for boundary in _CLAUSE_BOUNDARY_PATTERN.finditer(text, start, end):
        if not _can_start_attribution(text, start, boundary, lexicon):
            continue
        clause_end = min(end, boundary.end() + MAX_CLAUSE_CHARS)
        words = lexicon.token_pattern.findall(text, boundary.start("word"), clause_end)
        tags = tag_words(words, lexicon) + (Tag.DASH if clause_end < end else "")
        # An attribution after a single quotation mark may belong to a nested quote.
        is_nested = bool(boundary["inner_mark"])
        if _CERTAIN_ATTRIBUTION_PATTERN.match(tags) and not is_nested:
            return boundary.start()
        if not lexicon.verb_comes_second:
            if _SUBJECT_FIRST_ATTRIBUTION_PATTERN.match(tags):
                return boundary.start()
            continue
        follows_fronted_clause = _is_after_fronted_clause(text, start, boundary.start(), lexicon)
        is_likely = _is_likely_attribution(words, tags, follows_fronted_clause, lexicon)
        if is_likely and not _has_first_person_word(text[boundary.end() : clause_end], lexicon):
            # A second verb in the same sentence does not start a new attribution.
            is_same_sentence = likely_start and not _has_sentence_break(text, likely_start, boundary.start())
            if was_nested or not is_same_sentence:
                likely_start, was_nested = boundary.start(), is_nested
    return likely_start


def _is_likely_attribution(words: Sequence[str], tags: str, follows_fronted_clause: bool, lexicon: NewsLexicon) -> bool:
    """Return True if the clause `words` is probably the reporter's attribution.

    `siger hun, mens hun går` qualifies; `siger hun, at` and `Da jeg kom, sagde hun, hvis` do not.
    """
    if not (match := _LIKELY_ATTRIBUTION_PATTERN.match(tags)):
        return False
    if match["medium"]:
        return lexicon.is_medium(words[match.start("medium")])
    if not match["conjunction"]:
        return True
    return not follows_fronted_clause and words[match.start("conjunction")] in lexicon.words.subordinators


def _can_start_attribution(text: str, start: int, boundary: re.Match[str], lexicon: NewsLexicon) -> bool:
    word = boundary["word"]
    tag = lexicon.get_tag(word)
    if tag not in (_INVERTED_START_TAGS if lexicon.verb_comes_second else _SUBJECT_FIRST_START_TAGS):
        return False
    if tag == Tag.WORD and not word.endswith(lexicon.verb_endings):
        return False
    if tag == Tag.ADVERB:
        return not _is_after_fronted_clause(text, start, boundary.start(), lexicon)
    return tag not in _AMBIGUOUS_VERB_TAGS or not _is_subordinate(
        _split_preceding_clauses(text, start, boundary.start())[-1], lexicon
    )


def _is_after_fronted_clause(text: str, start: int, boundary_offset: int, lexicon: NewsLexicon) -> bool:
    """Return True if the sentence up to `boundary_offset` is a single subordinate clause.

    Such a clause causes verb-subject order without an attribution: `Hvis det sker, går han.`
    """
    first_clause, *other_clauses = _split_preceding_clauses(text, start, boundary_offset)
    return not other_clauses and _is_subordinate(first_clause, lexicon)


def _split_preceding_clauses(text: str, start: int, boundary_offset: int) -> list[str]:
    """Return the comma-separated clauses of the current sentence up to `boundary_offset`."""
    return re.split(r"[.!?] ", text[max(start, boundary_offset - MAX_CLAUSE_CHARS) : boundary_offset])[-1].split(", ")


def _is_subordinate(clause: str, lexicon: NewsLexicon) -> bool:
    first_words = clause.lower().split()[:2]
    return any(word in lexicon.words.subordinators or word in lexicon.words.clause_openers for word in first_words)


def _has_first_person_word(clause: str, lexicon: NewsLexicon) -> bool:
    """Return True if `clause` has a first-person word before any colon, which indicates speech, not narration."""
    return not lexicon.words.first_person.isdisjoint(re.findall(r"\w+", clause.partition(":")[0]))


def _has_sentence_break(text: str, start: int, end: int) -> bool:
    return bool(_SENTENCE_BOUNDARY_PATTERN.search(text, max(start, end - MAX_SENTENCE_CHARS), end))
