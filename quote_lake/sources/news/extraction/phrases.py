"""The phrase grammar for mentions of persons, and the compiler for patterns over tags.

A pattern is a verbose regular expression in which a lowercase name matches one word with that `Tag`, an uppercase name
expands to that entry of `PHRASES`, and plain parentheses do not capture. Repetitions are bounded to limit the matching
time per sentence.
"""

import re

from quote_lake.sources.news.extraction.tags import Tag

PHRASES = {
    # Gerda Vinge; Van Dijk. A given name after other capitals starts a new name, unless it is the last word.
    "NAME": "given name_word{0,4}+ | proper{1,5}+ (given (?!name_word))?+",
    # Gerda Vinge, and not just Gerda or Vinge
    "FULL_NAME": "given name_word{1,3}",
    # she; Mrs. Roe
    "SPEAKER": "pronoun | honorific? (given name_word{0,4} | proper{1,4})",
    # TV 2; Holm og Partnere; Fjord bank
    "ORGANISATION": "given{0,2} proper{1,5}+ number? (and proper{1,3}+ (?![given role]))? body? | given",
    # Dansk Folkepartis; the party's
    "OWNER": "name_word{0,3} number? owner_name | owner_noun",
    # one of
    "ONE_OF": "an of",
    # en af de to; the party's new; Harbour Union.
    # Any word may follow a determiner or an owner. Without one, an unknown word before a role could be the verb.
    "BEFORE_ROLE": """
        ONE_OF? ((determiner (descriptive{0,2} OWNER)? | OWNER) descriptive{0,2})? (name_word{1,4} number?)? body?
    """,
    # klima- og energiminister; former chief executive and founder; minister Buitenlandse Zaken
    "ROLES": """
        (modifier (comma modifier)? and?){0,3} role
        (modifier{0,2} role | and modifier{0,2} role (?!verb)){0,3}
        (modifier{1,2} (?=[name_word of] | $))?
    """,
    # The first word of `tænketanken Fjord`
    "ORGANISATION_TYPE": """
        ([word modifier]? body | (?<=determiner) [word modifier]{1,2}) (?!given) | word (?=proper (?!name_word))
    """,
    # political science; sundhed og omsorg
    "FIELD": """
        (modifier and?){0,2}
        (word{1,2} body | word{1,2} (?=of [the proper] | [comma stop]) | [word body modifier role])
        (and [word modifier body] (?=[comma stop of given]))?
    """,
    # at the University; i statskundskab; for Venstres gruppe
    "AFFILIATION": """
        of determiner? (modifier and)? ([word modifier body]{0,2} OWNER)? (ORGANISATION_TYPE? ORGANISATION | FIELD)
    """,
    # lektor i statskundskab ved Ribe Universitet
    "TITLE": "(?> BEFORE_ROLE ROLES AFFILIATION{0,3} )",
    # a buff at Fjord: any word with an employer
    "UNKNOWN_TITLE": """
        (?> [the an]? modifier? word{1,2} (?=of the? [word body]? [proper owner_name]) AFFILIATION{1,2} )
    """,
    # a spokesman for President Roe, who is not Roe
    "AIDE": "[an the] [word modifier]{0,2} role of [the modifier]{0,2} role name_word{1,4}+",
    # The comma of `the mayor, Ann Roe,` but not that of `As mayor, Roe said`
    "COMMA_BEFORE_NAME": """
        comma
        (?= [word number]? honorific?
            (name_word{2,5} [comma stop open colon preposition and] | name_word [comma stop open] | name_word{1,5} $) )
        [word number]?
    """,
    # The unparsed middle of `forsvareren til den 63-årige, Bo Holm:`, which denotes one person
    "UP_TO_FINAL_NAME": """
        [preposition proper owner_name] [determiner descriptive proper body owner_name owner_noun of and]{0,8}
        (comma [modifier role and]{1,4} [determiner word modifier proper body of]{0,8})?
        comma (?=given name_word{1,4} ([stop colon to] | comma who | $))
    """,
    # til Ritzau; i et interview med Fjord Avis; i en pressemeddelelse
    "TO_MEDIUM": "preposition [^stop comma that]{0,6} capitalised [^stop]{0,6} | of an descriptive{1,3}",
    # , who is; , der til daglig er; the verb of `Roe is the mayor`
    "WHO_IS": "comma? who (adverb{1,2} | to modifier)? is | is (?=adverb? [an the]? modifier{0,2} role (?!given))",
}

_TOKEN_PATTERN = re.compile(
    r"(?P<comment>\#.*) | (?P<group>\(\?(?:P<\w+>|\(\w+\)|)) | \[(?P<negated>\^?)(?P<tags>[^]]+)] | [A-Za-z_]+ | \(",
    re.VERBOSE,
)


def compile_tag_pattern(source: str) -> re.Pattern[str]:
    return re.compile(_expand_pattern(source), re.VERBOSE)


def _expand_pattern(source: str) -> str:
    return _TOKEN_PATTERN.sub(_translate_token, source)


def _translate_token(token: re.Match[str]) -> str:
    text = token[0]
    if token["comment"] or token["group"]:
        return text
    if text == "(":
        return "(?:"
    if text.isupper():
        return f"(?:{_expand_pattern(PHRASES[text])})"
    tags = "".join(getattr(Tag, name.upper()) for name in (token["tags"] or text).split())
    return f"[{token['negated'] or ''}{re.escape(tags)}]"
