"""Every parse of a sentence, by Lark's Earley parser."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from itertools import product
from typing import Any

from lark import Lark
from lark.exceptions import UnexpectedEOF, UnexpectedToken
from lark.lexer import Lexer
from lark.parsers.earley_forest import TokenNode

from writers.builtin.language import english
from writers.builtin.language.pruning import is_plausible
from writers.builtin.language.tokens import Span, Token

MOST_PARSES = 600
MOST_DERIVATIONS = 6000
_STARTS = ["request", "criteria"]


@dataclass(frozen=True, eq=False)
class Node:
    """A rule with its parts, or a terminal with its token."""

    kind: str
    parts: tuple["Node", ...] = ()
    leaf: Token | None = None

    def all(self, *kinds: str) -> list["Node"]:
        return [part for part in self.parts if part.kind in kinds]

    def find(self, *kinds: str) -> "Node | None":
        return next((part for part in self.parts if part.kind in kinds), None)

    def one(self, *kinds: str) -> "Node":
        return self.all(*kinds)[0]

    @cached_property
    def tokens(self) -> list[Token]:
        return [self.leaf] if self.leaf else [t for part in self.parts for t in part.tokens]

    @property
    def token(self) -> Token:
        return self.tokens[0]

    @property
    def meanings(self) -> list[Any]:
        return self.token.senses[self.kind]

    @property
    def span(self) -> Span:
        first = self.token
        return first.span[0] if first.opens_at is None else first.opens_at, self.tokens[-1].span[1]


class NoParse(Exception):
    def __init__(self, at: Token | None) -> None:
        self.at = at
        """The first token that no parse could take, or None if the sentence stops short."""


class TooManyParses(Exception):
    pass


def parses(tokens: Sequence[Token], start: str) -> list[Node]:
    parser = copy(_parser())
    present = {terminal for token in tokens for terminal in token.senses}
    # Predicting only the rules that this sentence could use makes parsing many times faster.
    parser.predictions = {origin: [] for origin in parser.predictions}
    for rule, needs in _rules():
        if needs <= present:
            parser.predictions[rule.origin].append(rule)
    try:
        forest = parser.parse(_Given(tokens), start)
    except UnexpectedToken as error:
        raise NoParse(error.token.token) from None
    except UnexpectedEOF:
        raise NoParse(None) from None
    found = [parts[0] for parts in _derivations(forest, {})]
    if not found:
        raise NoParse(None)
    if len(found) > MOST_PARSES:
        raise TooManyParses
    return found


class _Scanned(str):
    """What Lark takes a token to be."""

    token: Token
    type = ""
    # Or Lark would take one token's readings as two terminals for one and the same.
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        return False


class _Given(Lexer):
    def __init__(self, tokens: Any) -> None:
        self.tokens = tokens

    def lex(self, *_: Any) -> Iterator[Any]:
        for token in self.tokens:
            scanned = _Scanned(token.span)
            scanned.token = token
            yield scanned


@cache
def _parser() -> Any:
    grammar = (files(__package__) / "grammar.lark").read_text(encoding="utf-8")
    grammar += f"%declare {' '.join(english.TERMINALS)}\n"
    lark = Lark(grammar, start=_STARTS, lexer=_Given, ambiguity="forest")
    parser: Any = lark.parser.parser
    parser.term_matcher = lambda terminal, scanned: terminal.name in scanned.token.senses
    return parser


@cache
def _rules() -> list[tuple[Any, set[str]]]:
    rules = _parser().parser_conf.rules
    return [(rule, {each.name for each in rule.expansion if each.is_term}) for rule in rules]


Parts = tuple[Node, ...]


def _derivations(node: Any, done: dict[int, list[Parts]]) -> list[Parts]:
    """The ways to derive a node of the forest. Rules named with "_" dissolve into their parent."""
    if node is None:
        return [()]
    if id(node) not in done:
        found: list[Parts] = []
        for family in node.children:
            if isinstance(family.right, TokenNode):
                taken = node.s[1] if node.is_intermediate else len(family.rule.expansion)
                terminal = family.rule.expansion[taken - 1].name
                rights: list[Parts] = [(Node(terminal, leaf=family.right.token.token),)]
            else:
                rights = _derivations(family.right, done)
            pairs = product(_derivations(family.left, done), rights)
            found += (left + right for left, right in pairs)
        if not node.is_intermediate:
            found = [parts for parts in found if is_plausible(node.s.name, parts)]
        if len(found) > MOST_DERIVATIONS:
            raise TooManyParses
        if not node.is_intermediate and not node.s.name.startswith("_"):
            found = [(Node(str(node.s.name), parts),) for parts in found]
        done[id(node)] = found
    return done[id(node)]
