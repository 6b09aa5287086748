"""The grammar of expressions, dice and templates.

It is ours, not Python's, so that `2d6` is a term and `raise` is a name.
"""

import re
from fractions import Fraction
from typing import Any

from rulewright.language.dice.terms import KEEPS
from rulewright.language.limits import Limits, exceeded
from rulewright.language.problems import Fault, quoted, shorten
from rulewright.language.values import simplest

KEYWORDS = frozenset({"and", "or", "not", "in", "if", "else", "for", "true", "false", "none"})
CONSTANTS = {"true": True, "false": False, "none": None}
_CHANCE_FUNCTIONS = ("roll", "faces", "draw", "pick", "shuffled")

_TOKEN = re.compile(
    r"""\s*(?:(?P<number>[0-9]+(?:\.[0-9]+)?|\.[0-9]+)
      |(?P<name>[^\W\d]\w*)
      |(?P<text>'[^']*'|"[^"]*"|[‘’].*?[’‘](?!\w)|[“”„][^“”]*[”“])
      |(?P<sign>\*\*|//|==|!=|<=|>=|<>|=>|=<|&&|\|\||\S)
      |(?P<end>\Z))""",
    re.VERBOSE,
)
_BOOK_SIGNS = {"×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "–": "-", "—": "-", "‑": "-"}
_DICE_NAME = re.compile(r"d(?:[0-9]+(?:[rxepk][0-9]*)?|f)(?:(?:k[hl]|d[hlf]|min|max|r[or]|cs)[0-9]*)*", re.IGNORECASE)
_DIE = re.compile(r"[dD](?:([0-9]+)|(%)|([fF])|(?=\())")
_MODIFIER = re.compile(r"k[hl]|d[hlf]|min|max|r[or]|cs|!!|!o|!", re.IGNORECASE)
_TARGET = re.compile(r"<=|>=|==|[<>=≤≥]")
_WHOLE = re.compile(r"[0-9]+")
_SIGNED = re.compile(r"-?[0-9]+")
_SUFFIX = re.compile(r"\w+")
_LITERAL = re.compile(r"(?:[^{}]+|\{\{|\}\}?)+")

AFTER_AVERAGE = re.compile(r"[0-9]+ ?\(\s*([0-9]*[dD][0-9][^()]*?)\s*\)")
_OTHER_DIE = re.compile(r"\b([0-9]*)[wtkкд]([0-9]+)\b", re.IGNORECASE)
_CHAT_COMMAND = re.compile(r"/[a-z]+(?= )")
_EDGE = re.compile(r"(?:\bwith\s+)?\(?\b(?:adv(?:antage)?|(dis(?:adv(?:antage)?)?))\b", re.IGNORECASE)

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in", "not")
_POWERS = {"if": 1, "or": 2, "and": 3, **dict.fromkeys(_COMPARISONS, 5), "+": 6, "-": 6, "**": 9}
_POWERS |= dict.fromkeys(("*", "/", "//", "%"), 7)
_OUR_SPELLING = {
    "=": "write == to compare",
    "<>": 'write != for "is not"',
    "^": "write ** for a power",
    "=>": "write >=",
    "=<": "write <=",
    "&": "write and",
    "&&": "write and",
    "|": "write or",
    "||": "write or",
    "!": "write not",
    "?": "write: a if test else b",
    "x": "write * to multiply",
    "is": "write == or !=",
    "AND": "write and, in small letters",
    "OR": "write or, in small letters",
    ",": "a list goes in [square brackets], and a number has no commas",
    "{": "braces belong in text; here, write the name alone",
    "'": "this quote is never closed",
    '"': "this quote is never closed",
}
_OUR_MODIFIER = {
    "r": "write ro to reroll once, or rr to reroll until clear, as in 1d10ro1",
    "x": "write ! to explode, as in 1d6!, or * to multiply",
    "e": "write ! to explode, as in 1d6!",
    "p": "write ! to explode, or kh, kl, dh or dl to keep or drop",
    "k": "write kh to keep the highest, or kl the lowest, as in 4d6kh3",
    "d": "write dl to drop the lowest, or dh the highest, as in 4d6dl1",
}


class Syntax:
    """A node of a parsed expression, and the characters that it covers."""

    __slots__ = ("depth", "end", "kind", "parts", "rolls", "size", "start", "value")

    def __init__(self, kind: str, start: int, end: int, value: Any = None, parts: tuple["Syntax", ...] = ()) -> None:
        self.kind = kind
        self.start = start
        self.end = end
        self.value = value
        self.parts = parts
        self.depth: int = 1
        self.size: int = 1
        self.rolls: bool = kind == "dice" or (kind == "call" and value in _CHANCE_FUNCTIONS)
        for part in parts:
            self.depth = max(self.depth, part.depth + 1)
            self.size += part.size
            self.rolls |= part.rolls

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end


def reads_as_dice(name: str) -> bool:
    return _DICE_NAME.fullmatch(name) is not None


def parse(source: str, limits: Limits, end: int | None = None, in_file: bool = False) -> Syntax:
    parser = _Parser(source[:end], limits, 0)
    if parser.kind == "end":
        raise Fault("the expression is missing", "write a value or a formula here", "syntax")
    tree = parser.expression()
    if parser.kind != "end":
        other_way = "for plain words, write text: before them on the next line" if in_file else "leave it out"
        raise parser.unexpected(our_dice(parser.source) or f"put an operator before it; or{',' * in_file} {other_way}")
    return tree


def our_dice(source: str) -> str:
    """A hint, if these are dice as another language, a stat block or a chat bot writes them."""
    if averaged := AFTER_AVERAGE.fullmatch(source.strip()):
        return f"leave out the average, and write {averaged[1]}"
    if (ours := _OTHER_DIE.sub(r"\1d\2", source)) != source:
        return f"dice are written with d, as in {shorten(ours.strip())}"
    if (edge := _EDGE.search(source)) and (die := re.search(r"\b1?[dD]([0-9]+)", source[: edge.start()])):
        kept, word = ("kl", "lower") if edge[1] else ("kh", "higher")
        ours = f"{source[: die.start()]}2d{die[1]}{kept}1{source[die.end() : edge.start()]}"
        return f"roll two and keep the {word}, as in {shorten(ours.strip())}"
    if re.search(r"[dD][0-9]+,?\s+(?:drop|keep)\b", source):
        return "write dl to drop the lowest, or kh to keep the highest, as in 4d6dl1"
    return ""


def parse_template(source: str, limits: Limits) -> Syntax:
    if len(source) > limits.text_length:
        raise exceeded(limits, "text_length")
    parts, at = [], 0
    while at < len(source):
        if literal := _LITERAL.match(source, at):
            parts.append(Syntax("text", at, literal.end(), literal[0].replace("{{", "{").replace("}}", "}")))
            at = literal.end()
            continue
        if "}" not in source[at:]:
            raise Fault("this { is never closed", "add }, or write {{ for a plain brace", "syntax", (at, at + 1))
        parser = _Parser(source, limits, at + 1)
        parts.append(parser.expression())
        if parser.token != "}":
            raise parser.unexpected("what stands in braces is an expression; write {{ for a plain brace")
        at = parser.end
    return Syntax("template", 0, len(source), None, tuple(parts))


class _Parser:
    def __init__(self, source: str, limits: Limits, at: int) -> None:
        self.source = source
        self.limits = limits
        self.first = self.end = self.start = self.previous_end = at
        self.kind = self.token = ""
        self.nesting = 0
        self.advance()

    def advance(self) -> None:
        found = _TOKEN.match(self.source, self.end)
        assert found and found.lastgroup
        self.previous_end = self.end
        self.kind = found.lastgroup
        self.start, self.end = found.span(self.kind)
        self.token = _BOOK_SIGNS.get(found[self.kind], found[self.kind])
        if self.end - self.first > self.limits.expression_length:
            raise exceeded(self.limits, "expression_length")

    def accept(self, token: str) -> bool:
        if self.token != token:
            return False
        self.advance()
        return True

    def expect(self, token: str, hint: str = "") -> None:
        if not self.accept(token):
            raise self.unexpected(hint or f"a {token} is missing")

    def unexpected(self, hint: str) -> Fault:
        if self.kind == "end":
            return Fault("the expression stops too soon", hint, "syntax", (self.start - 1, self.start))
        if _DIE.match(self.source, self.start):
            hint = "write dice without a space, as in 2d6, and a worked-out count in brackets, as in (level)d6"
        shown = quoted(self.token) if self.token.isprintable() else f"the invisible character {self.token!a}"
        return Fault(
            f"{shown} cannot stand here", _OUR_SPELLING.get(self.token, hint), "syntax", (self.start, self.end)
        )

    def node(self, kind: str, start: int, value: Any, *parts: Syntax) -> Syntax:
        node = Syntax(kind, start, self.previous_end, value, parts)
        if node.depth > self.limits.expression_depth:
            raise exceeded(self.limits, "expression_depth")
        return node

    def expression(self, above: int = 0) -> Syntax:
        self.nesting += 1
        if self.nesting > self.limits.expression_depth:
            raise exceeded(self.limits, "expression_depth")
        start = self.start
        left = self.prefixed()
        while (power := _POWERS.get(self.token, 0)) > above:
            sign = self.token
            if sign in _COMPARISONS:
                left = self.comparison(start, left)
                continue
            left_end = self.previous_end
            self.advance()
            if sign == "if":
                test = self.expression(power)
                self.expect("else", "write: a if test else b")
                left = self.node("choice", start, (left_end, self.start), test, left, self.expression())
            else:
                right = self.expression(7 if sign == "**" else power)
                left = self.node("logic" if sign in ("and", "or") else "binary", start, sign, left, right)
        self.nesting -= 1
        return left

    def comparison(self, start: int, first: Syntax) -> Syntax:
        signs, operands = [], [first]
        while (sign := self.token) in _COMPARISONS:
            self.advance()
            if sign == "not":
                self.expect("in", "write != to compare, or: x not in list")
            signs.append("not in" if sign == "not" else sign)
            operands.append(self.expression(5))
        return self.node("compare", start, tuple(signs), *operands)

    def prefixed(self) -> Syntax:
        start, sign = self.start, self.token
        if sign in ("not", "-", "+"):
            self.advance()
            return self.node("unary", start, sign, self.expression(4 if sign == "not" else 8))
        node = self.primary()
        while True:
            if self.accept("."):
                name = self.token
                if self.kind != "name":
                    raise self.unexpected("a field's name follows the dot")
                self.advance()
                if self.token == "(":
                    raise self.unexpected("a field cannot be called; write the function first, as in len(list)")
                node = self.node("field", start, name, node)
            elif self.accept("["):
                node = self.subscript(start, node)
            else:
                return node

    def subscript(self, start: int, whole: Syntax) -> Syntax:
        nothing = Syntax("constant", self.start, self.start)
        low = nothing if self.token == ":" else self.expression()
        if not self.accept(":"):
            self.expect("]")
            return self.node("index", start, None, whole, low)
        high = nothing if self.token == "]" else self.expression()
        self.expect("]")
        return self.node("slice", start, None, whole, low, high)

    def primary(self) -> Syntax:
        start, kind, token = self.start, self.kind, self.token
        if kind == "name" and (reads_as_dice(token) or (token in ("d", "D") and _DIE.match(self.source, start))):
            return self.dice(start, Syntax("constant", start, start, 1), start)
        if kind == "name" and token not in KEYWORDS:
            self.advance()
            if token.upper() == "IF" and self.token == "(":
                raise Fault("there is no IF(...)", "write: a if test else b", "syntax", (start, self.end))
            if self.accept("("):
                return self.node("call", start, token, *self.items(")")[0])
            return self.node("name", start, token)
        if kind == "number" or token == "(":
            inner = self.number(token, start) if kind == "number" else self.bracketed()
            if _DIE.match(self.source, self.end):
                return self.dice(start, inner, self.end)
            self.advance()
            return inner
        if kind == "text" or token in CONSTANTS:
            self.advance()
            if kind == "text":
                return self.node("text", start, token[1:-1])
            return self.node("constant", start, CONSTANTS[token])
        if self.accept("["):
            found, comprehended = self.items("]")
            return found[0] if comprehended else self.node("list", start, None, *found)
        if token == "=":
            raise Fault('"=" cannot stand here', "a formula needs no = before it", "syntax", (start, self.end))
        if command := _CHAT_COMMAND.match(self.source, start):
            raise self.unexpected(f"leave out {command[0]}")
        raise self.unexpected("write: a if test else b" if token == "if" else "a number, a name or dice should follow")

    def number(self, digits: str, start: int) -> Syntax:
        if len(digits) > self.limits.number_digits:
            raise exceeded(self.limits, "number_digits")
        value = simplest(Fraction(digits)) if "." in digits else int(digits)
        return Syntax("constant", start, start + len(digits), value)

    def bracketed(self) -> Syntax:
        """Stops on the closing bracket, because dice may go on straight after it."""
        self.advance()
        inner = self.expression()
        if self.token != ")":
            raise self.unexpected("a ) is missing")
        return inner

    def items(self, closing: str) -> tuple[list[Syntax], bool]:
        """What stands between brackets, and whether it is `a for b in c`."""
        found = []
        while not self.accept(closing):
            found.append(self.expression())
            if self.token == "for" and len(found) == 1:
                found = [self.comprehension(found[0].start, found[0])]
                self.expect(closing)
                return found, True
            if self.token != closing:
                self.expect(",", f"a comma or a {closing} is missing")
        return found, False

    def comprehension(self, start: int, item: Syntax) -> Syntax:
        self.advance()
        name = self.token
        if self.kind != "name" or name in KEYWORDS or reads_as_dice(name):
            raise self.unexpected("write: [f + 1 for f in list]")
        self.advance()
        self.expect("in", "write: [f + 1 for f in list]")
        source = self.expression(1)
        test = [self.expression(1)] if self.accept("if") else []
        return self.node("each", start, name, item, source, *test)

    def dice(self, start: int, count: Syntax, at: int) -> Syntax:
        """The value is (fudge, modifiers); the parts are the count, the sides and each modifier's number."""
        die = _DIE.match(self.source, at)
        assert die
        self.end = die.end()
        if die[1]:
            sides: Syntax | None = self.number(die[1], die.start(1))
        else:
            sides = Syntax("constant", at, self.end, 100 if die[2] else 3) if die[2] or die[3] else self.argument()
        assert sides
        parts = [count, sides]
        modifiers: list[tuple[str, str, bool]] = []
        while found := _MODIFIER.match(self.source, self.end):
            last = modifiers[-1][0] if modifiers else ""
            if last == "df" or (last == "cs") != (found[0].lower() == "df"):
                hint = "put cs last, or just before df, as in 5d10!cs>=7df1"
                raise Fault(f"{found[0]} cannot stand here", hint, "bad-dice", found.span())
            comparison, number = self.modifier(found)
            modifiers.append((found[0].lower(), comparison, number is not None))
            parts += [number] if number else []
        if suffix := _SUFFIX.match(self.source, self.end):
            ours = "the modifiers are kh, kl, dh, dl, min, max, ro, rr, !, !!, !o, cs and df"
            hint = _OUR_MODIFIER.get(suffix[0].lower().rstrip("0123456789").replace("xo", "x"), ours)
            raise Fault(f"dice have no modifier {quoted(suffix[0])}", hint, "bad-dice", suffix.span())
        self.advance()
        return self.node("dice", start, (bool(die[3]), tuple(modifiers)), *parts)

    def modifier(self, found: re.Match[str]) -> tuple[str, Syntax | None]:
        name = found[0].lower()
        self.end = found.end()
        if name in ("!", "!!") and self.source.startswith("=", self.end):
            hint = "write 1d6 != 3 with spaces to compare, or 1d6!3 to explode on a 3"
            raise Fault("!= straight after dice has two meanings", hint, "bad-dice", (found.start(), self.end + 1))
        target = None if name in (*KEEPS, "min", "max") else _TARGET.match(self.source, self.end)
        if target:
            self.end = target.end()
        number = self.argument(_SIGNED if target else _WHOLE)
        if number is None and (target or name in ("min", "max", "cs", "df")):
            hint = f"write a number or a bracketed expression after it, as in {name}{'2' if name[0] == 'm' else '>=7'}"
            raise Fault(f"{name} needs a number", hint, "bad-dice", (found.start(), self.end))
        return _BOOK_SIGNS.get(target[0], target[0].replace("==", "=")) if target else "=", number

    def argument(self, digits: re.Pattern[str] = _WHOLE) -> Syntax | None:
        if found := digits.match(self.source, self.end):
            self.end = found.end()
            return self.number(found[0], found.start())
        if not self.source.startswith("(", self.end):
            return None
        self.advance()
        return self.bracketed()
