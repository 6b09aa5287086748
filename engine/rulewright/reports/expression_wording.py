"""Expressions and templates in words, for readers who will never see the YAML."""

from collections.abc import Mapping

from rulewright.compiler.program import Program
from rulewright.language.budget import budget
from rulewright.language.expressions.parser import Syntax, parse, parse_template
from rulewright.language.expressions.registry import FUNCTIONS
from rulewright.language.fields import Field
from rulewright.language.nodes import Map, Node, Seq, Text
from rulewright.language.primitives import Routine
from rulewright.language.problems import Fault, listed
from rulewright.language.values import Value, as_answer
from rulewright.play.names import condition_label, field_label, in_words, is_state, label_in

_SIGNS = {"*": "×", "/": "÷", "-": "−", "+": "+", "%": "modulo", "**": "to the power"}
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "%": 2, "**": 3}
_COMPARISONS = {"==": "is", "!=": "is not", "<": "is under", "<=": "is at most", ">": "is over", ">=": "is at least"}
_COMPARISONS |= {"in": "is among", "not in": "is not among"}
_DENIALS = {"is": "is not", "has": "does not have", "can": "cannot", "may": "may not", "must": "need not"}


def spoken(name: object) -> str:
    return str(name).replace("_", " ")


class ExpressionWording:
    """With a `program`, names take their labels; with `options`, an option is given as the value that it is set to."""

    def __init__(
        self,
        program: Program | None = None,
        options: Mapping[str, Value] | None = None,
        routine: Routine | None = None,
        bearer: str = "the bearer",
    ) -> None:
        self.program = program
        self.options = options or {}
        self.routine = routine or Routine("", {}, {})
        self.bearer = bearer

    def label(self, name: object) -> str:
        if name == "self":
            return self.bearer
        if name == "who":
            return "the character"
        return label_in(self.program, self.routine, str(name)) if self.program else spoken(name)

    def condition(self, name: object) -> str:
        known = self.program and name in self.program.characters.conditions
        return condition_label(self.program, str(name)) if self.program and known else self.label(name)

    def value(self, node: Node, end: int | None = None) -> str:
        if isinstance(node, Map):
            return f"“{self.template(node['text'])}”" if list(node) == ["text"] else self.pairs(node)
        if isinstance(node, Seq) and not node.bracketed:
            return listed(map(self.value, node), most=100)
        text = node.place.written() if isinstance(node, Seq) else node
        try:
            return self._words(parse(text, budget().limits, end), text)
        except Fault:
            return str(text)

    def pairs(self, mapping: Map, fields: Mapping[str, Field] | None = None) -> str:
        labels = {name: field.label for name, field in (fields or {}).items()}
        return "; ".join(
            f"{labels.get(name) or self.label(name)} = {self.value(each)}" for name, each in mapping.items()
        )

    def template(self, text: Text) -> str:
        return "".join(self._hole(part, text) for part in parse_template(text, budget().limits).parts).strip()

    def _hole(self, part: Syntax, text: str) -> str:
        if part.kind == "text":
            return str(part.value)
        if self._is_option(part):
            return in_words(self.options[part.value])
        if part.kind == "call" and part.value == "plural" and len(part.parts) == 2:
            return f"{self._hole(part.parts[0], text)} {self._words(part.parts[1], text)}(s)"
        return f"[{self._words(part, text)}]"

    def _is_option(self, node: Syntax) -> bool:
        return node.kind == "name" and node.value in self.options and node.value not in self.routine.inputs

    def _tree(self, node: Node) -> Syntax | None:
        try:
            return parse(node, budget().limits) if isinstance(node, Text) else None
        except Fault:
            return None

    def is_test(self, node: Node) -> bool:
        return (tree := self._tree(node)) is not None and self._is_test(tree, str(node))

    def _is_test(self, tree: Syntax, source: str) -> bool:
        return tree.kind in ("compare", "logic") or tree.value == "not" or bool(self._statement(tree, source))

    def _statement(self, node: Syntax, source: str, denied: bool = False) -> str:
        """For what reads as "Ada is bleeding" or "Ada can act". Empty for anything else."""
        name, parts, program = node.value, node.parts, self.program
        if node.kind == "call" and name == "has" and len(parts) == 2 and not (program and name in program.functions):
            label = self.condition(parts[1].value) if parts[1].kind == "name" else self._words(parts[1], source)
            said = label if label.partition(" ")[0] in _DENIALS else f"{'is' if is_state(label) else 'has'} {label}"
        elif node.kind == "call" and parts and name.partition("_")[0] in _DENIALS:
            others = [self._words(part, source) for part in parts[1:]]
            said = self._function_label(name) + (f" (given {listed(others, most=100)})" if others else "")
        elif node.kind == "field" and program and (field := program.characters.sheet.get(name)):
            label = program.label_of(name, field)
            said = f"is {label}" if field.type.kind == "boolean" and is_state(label) else ""
        elif node.kind == "field" and self._is_flag_column(name):
            label = self.label(name)
            said = f"is {label}" if is_state(label) else f"is marked “{label}”"
        else:
            return ""
        verb, space, rest = said.partition(" ")
        if verb not in _DENIALS:
            return ""
        return f"{self._words(parts[0], source)} {_DENIALS[verb] if denied else verb}{space}{rest}"

    def _is_flag_column(self, name: str) -> bool:
        tables = self.program.tables.values() if self.program else ()
        return {table.columns[name].type.kind for table in tables if name in table.columns} == {"boolean"}

    def fallback(self, name: str, node: Node) -> str:
        """For `x if name == none else name`, the x. Empty for anything else."""
        match self._tree(node):
            case Syntax(kind="choice", parts=[Syntax(kind="compare") as test, instead, Syntax(kind="name") as kept]):
                if kept.value == name and str(node)[test.start : test.end].split() == [name, "==", "none"]:
                    return "whether " * self._is_test(instead, str(node)) + self._words(instead, str(node))
        return ""

    def _function_label(self, name: str) -> str:
        function = self.program.functions.get(name) if self.program else None
        return function.label if function and function.label else self.label(name)

    def _words(self, node: Syntax, source: str) -> str:
        def part(at: int, binding: int = 9) -> str:
            inner = node.parts[at]
            is_phrase = inner.kind in ("choice", "logic", "compare", "each")
            is_phrase |= inner.kind == "call" and (len(inner.parts) > 1 or inner.value in ("floor", "ceil", "round"))
            is_phrase |= inner.kind == "list" and len(inner.parts) > 1
            loose = inner.kind == "binary" and _BINDING.get(inner.value, -1) < binding
            return f"({self._words(inner, source)})" if is_phrase or loose else self._words(inner, source)

        def clause(at: int) -> str:
            inner = node.parts[at]
            nested = inner.kind == "choice" or (inner.kind == node.kind == "logic" and inner.value != node.value)
            return f"({self._words(inner, source)})" if nested else self._words(inner, source)

        if statement := self._statement(node, source):
            return statement
        count = len(node.parts)
        match node.kind:
            case "constant":
                return as_answer(node.value)
            case "name" if self._is_option(node) and type(value := self.options[node.value]) not in (bool, str):
                return f"{in_words(value)} ({self.label(node.value)})"
            case "name":
                return self.label(node.value)
            case "text":
                return spoken(node.value) if node.value.isidentifier() else str(node.value)
            case "list":
                return listed((part(at, 0) for at in range(count)), most=100) or "nothing"
            case "unary" if node.value == "not":
                return self._statement(node.parts[0], source, denied=True) or f"not {part(0)}"
            case "unary":
                return _SIGNS[node.value] + part(0)
            case "binary" if node.value == "//":
                return f"{part(0, 2)} ÷ {part(1)}, rounded down"
            case "binary":
                binding = _BINDING[node.value]
                return f"{part(0, binding + (node.value == '**'))} {_SIGNS[node.value]} {part(1, binding + 1)}"
            case "logic":
                return f"{clause(0)} {node.value} {clause(1)}"
            case "compare" if list(node.value) == ["in"] and node.parts[1].kind == "list" and node.parts[1].parts:
                choices = (self._words(each, source) for each in node.parts[1].parts)
                return f"{part(0, 0)} is {listed(choices, 'or', most=100)}"
            case "compare" if emptiness := self._emptiness(node, source):
                return emptiness
            case "compare":
                signs = enumerate(node.value)
                return " and ".join(f"{part(at, 0)} {_COMPARISONS[sign]} {part(at + 1, 0)}" for at, sign in signs)
            case "choice":
                return f"{clause(1)} if {clause(0)}, otherwise {self._words(node.parts[2], source)}"
            case "field":
                return self._field(node, part(0), source)
            case "index" if node.parts[1].kind == "constant" and type(at := node.parts[1].value) is int:
                return f"the first of {part(0)}" if at == 0 else f"item {at + 1} of {part(0)}"
            case "index":
                return f"{part(0)} for {part(1)}"
            case "slice":
                start, stop = (None if each.start == each.end else part(at) for at, each in enumerate(node.parts) if at)
                if stop and not start and not stop.startswith("−"):
                    return f"the first {stop} of {part(0)}"
                return (
                    part(0) + (f" up to item {stop}" if stop else "") + (f" without its first {start}" if start else "")
                )
            case "each":
                item = "one" if node.value == "each" else self.label(node.value)
                made = "" if (node.parts[0].kind, node.parts[0].value) == ("name", node.value) else f"{part(0, 0)} for "
                return f"{made}each {item} in {part(1, 0)}" + (f" where {clause(2)}" if count > 2 else "")
            case "call":
                return self._function(node.value, [part(at, 0) for at in range(count)])
        return self._dice(node, source)

    def _emptiness(self, node: Syntax, source: str) -> str:
        """For `len(x) == 0` and `len(x) > 0`."""
        match list(node.value), node.parts:
            case [("==" | ">") as sign], [Syntax(kind="call", value="len", parts=[whole]), Syntax(value=0)]:
                some, (owner, has, what) = "no" if sign == "==" else "any", self._words(whole, source).rpartition("'s ")
                if whole.kind in ("name", "field") or whole.value in ("foes", "allies"):
                    return f"{owner} has {some} {what}" if has else f"there are {some} {what}"
        return ""

    def _field(self, node: Syntax, owner: str, source: str) -> str:
        whole, program = node.parts[0], self.program
        if whole.kind == "call":
            return f"the {self.label(node.value)} in {owner}"
        if program and whole.kind == "field":
            rules = program.characters
            if whole.value in rules.conditions or (
                whole.value in rules.sheet and rules.sheet[whole.value].type.kind == "record"
            ):
                return f"{self._words(whole.parts[0], source)}'s {field_label(program, (whole.value, node.value))}"
        return f"{owner}'s {self.label(node.value)}"

    def _function(self, name: str, given: list[str]) -> str:
        pattern = name in FUNCTIONS and FUNCTIONS[name].in_words(len(given))
        if pattern and not (self.program and name in self.program.functions):
            return pattern.format(*given, all=listed(given, most=100))
        return f"the {self._function_label(name)}" + (f" of {listed(given, most=100)}" if given else "")

    def _dice(self, node: Syntax, source: str) -> str:
        """As they were written, but for the parts that are worked out."""
        text, at = "", node.start
        for part in (part for part in node.parts if part.kind != "constant"):
            text, at = text + source[at : part.start] + self._words(part, source), part.end
        return text + source[at : node.end]
