"""Word tags. A sentence is encoded with one tag character per word, so that regular expressions can match phrases.

    "…"   ,     siger  Venstres    politiske  ordfører  Bo     Holm
    quote comma verb   owner_name  modifier   role      given  proper

The characters are private to this module: code uses `Tag.ROLE`, and a pattern uses `role` (see phrases.py).
"""


class Tag:
    # Names
    GIVEN = "G"  # Gerda
    PROPER = "N"  # Vinge, Ritzau: any other word with a capital
    OWNER_NAME = "S"  # Venstres, Roe's
    HONORIFIC = "H"  # Mrs.
    PRONOUN = "P"  # he, she

    # Descriptions
    ROLE = "R"  # mayor, miljøministeren
    BODY = "B"  # council, byrådet
    OWNER_NOUN = "s"  # the party's
    MODIFIER = "m"  # former, political, klima-
    NUMBER = "9"  # 45, 63-årige
    TIME = "t"  # Monday
    WORD = "w"  # any word that is in no list
    # `Baker` and `Senior` may be names. `tag_words` replaces these two temporary tags, using the adjacent words.
    CAPITAL_ROLE = "T"
    CAPITAL_MODIFIER = "M"

    # Speech
    QUOTE = "Q"  # a whole quote
    VERB = "V"  # said
    WEAK_VERB = "v"  # went, står: a speech verb only beside a quote
    ACCORDING = "A"  # according, ifølge

    # Function words, each named after a typical one
    THE = "d"  # this, det
    AN = "a"  # one, several
    HIS = "p"  # their, sin
    OF = "l"  # at, for, fra: prepositions that link a role to an employer
    TO = "o"  # any other preposition
    AND = "&"
    WHO = "r"  # der, die
    IS = "b"  # was
    ADVERB = "x"  # also, later; auxiliaries too
    THAT = "c"  # but, I, they: any other function word

    # Punctuation
    COMMA = ","
    COLON = ":"  # and the semicolon
    STOP = "."  # . ! ?
    OPEN = "("
    CLOSE = ")"
    DASH = "-"  # and any other mark

    # Tag classes
    NAME_WORD = GIVEN + PROPER
    CAPITALISED = GIVEN + PROPER + OWNER_NAME
    DETERMINER = THE + AN + HIS
    PREPOSITION = OF + TO
    DESCRIPTIVE = WORD + MODIFIER + NUMBER


def get_tag_at(tags: str, index: int) -> str:
    """Return `tags[index]`, or `Tag.STOP` if `index` is out of range."""
    return tags[index] if 0 <= index < len(tags) else Tag.STOP
