"""Compile search queries, such as `(asyl* OR "ny dansker") NOT sport*`, to Polars expressions."""

import re
import unicodedata
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

MAX_TOKENS = 2000
MAX_DEPTH = 30
_TOKEN_PATTERN = re.compile(r'[()]|"[^"]*"?|[^\s()"]+')
_QUOTATION_MARKS = str.maketrans(dict.fromkeys("“”„»«", '"'))
# Japanese has no spaces, so a word can start or end anywhere in it.
_UNSPACED_SCRIPT_PATTERN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")
_WORD_BOUNDARY_REGEX = r"[\W\x{3040}-\x{30ff}\x{3400}-\x{9fff}]"


@dataclass(frozen=True)
class SearchQueryNode:
    operator: str
    """AND, OR or NOT with `operands`, or TERM with the regular expression `pattern`."""
    operands: tuple[SearchQueryNode, ...] = ()
    pattern: str = ""

    def to_expression(self, text: pl.Expr) -> pl.Expr:
        """Return a Boolean expression that evaluates the query on `text`, a result of `fold_text_expression`."""
        import polars as pl

        if self.operator == "TERM":
            return text.str.contains(self.pattern)
        expressions = [operand.to_expression(text) for operand in self.operands]
        if self.operator == "NOT":
            return ~expressions[0]
        return pl.all_horizontal(expressions) if self.operator == "AND" else pl.any_horizontal(expressions)


def fold_text_expression(text: pl.Expr) -> pl.Expr:
    """Return `text` in NFKC and lower case."""
    return text.str.normalize("NFKC").str.to_lowercase()


def parse_search_query(query: str) -> SearchQueryNode:
    """Parse `query`, or raise ValueError with the cause.

    NOT has the highest precedence, then AND, which may be implicit, then OR.
    """
    tokens = _TOKEN_PATTERN.findall(unicodedata.normalize("NFKC", query).translate(_QUOTATION_MARKS).lower())[::-1]
    if len(tokens) > MAX_TOKENS:
        raise ValueError(f"the query has {len(tokens)} tokens: expected at most {MAX_TOKENS}")
    root = _parse_disjunction(tokens, 0)
    if tokens:
        raise ValueError("unmatched closing parenthesis")
    return root


def _parse_disjunction(tokens: list[str], depth: int) -> SearchQueryNode:
    operands = [_parse_conjunction(tokens, depth)]
    while _consume_token(tokens, "or"):
        operands.append(_parse_conjunction(tokens, depth))
    return SearchQueryNode("OR", tuple(operands))


def _parse_conjunction(tokens: list[str], depth: int) -> SearchQueryNode:
    operands = [_parse_operand(tokens, depth)]
    while tokens and tokens[-1] not in ("or", ")"):
        _consume_token(tokens, "and")
        operands.append(_parse_operand(tokens, depth))
    return SearchQueryNode("AND", tuple(operands))


def _parse_operand(tokens: list[str], depth: int) -> SearchQueryNode:
    if depth > MAX_DEPTH:
        raise ValueError(f"the query is nested deeper than {MAX_DEPTH} levels")
    if _consume_token(tokens, "not"):
        return SearchQueryNode("NOT", (_parse_operand(tokens, depth + 1),))
    if _consume_token(tokens, "("):
        inner = _parse_disjunction(tokens, depth + 1)
        if not _consume_token(tokens, ")"):
            raise ValueError("unmatched opening parenthesis")
        return inner
    if not tokens or tokens[-1] in ("and", "or", ")"):
        raise ValueError(f"expected a search term {f'before {tokens[-1].upper()}' if tokens else 'at the end'}")
    return SearchQueryNode("TERM", pattern=_build_term_regex(tokens.pop()))


def _consume_token(tokens: list[str], token: str) -> bool:
    return tokens[-1:] == [token] and bool(tokens.pop())


def _build_term_regex(term: str) -> str:
    if term.count('"') == 1:
        raise ValueError(f"term {term!r} has no closing quotation mark")
    if not re.search(r"\w", term):
        raise ValueError(f"term {term!r} has no letters or digits")
    # Interpreting these characters as a phrase or as AND would silently match the wrong quotes.
    if term[0] != '"' and re.search(r"^-|[,;|]", term):
        raise ValueError(f"{term}: join words with OR, AND or NOT, and put a phrase in double quotes")
    phrase = " ".join(re.findall(r"[\w*?]+", term))
    start = "" if phrase[0] == "*" or _UNSPACED_SCRIPT_PATTERN.match(phrase[0]) else f"(?:^|{_WORD_BOUNDARY_REGEX})"
    end = "" if phrase[-1] == "*" or _UNSPACED_SCRIPT_PATTERN.match(phrase[-1]) else f"(?:$|{_WORD_BOUNDARY_REGEX})"
    return start + phrase.strip("*").replace("?", r"\w").replace("*", r"\w*").replace(" ", r"\W+") + end
