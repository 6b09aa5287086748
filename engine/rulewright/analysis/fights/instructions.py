"""Flattens a routine into numbered instructions, with each use of the characters in an instruction of its own.

What is left of an expression then reads only variables, so its value can be remembered by theirs.
"""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from typing import Any, assert_never

from rulewright.characters import jobs
from rulewright.characters.access import function_of
from rulewright.compiler.lowering import choosing
from rulewright.compiler.lowering.formulas import make_record
from rulewright.language.expressions.evaluation import Expression, Tree, call, children, constant, variable
from rulewright.language.expressions.functions import FUNCTIONS
from rulewright.language.fields import ANY, NO_DEFAULT, Type, conform
from rulewright.language.primitives import (
    CAST,
    Ask,
    Assign,
    Block,
    Branch,
    Invoke,
    Loop,
    Mark,
    Primitive,
    Refuse,
    Roll,
    Routine,
    Say,
    Stop,
    walk,
)
from rulewright.language.values import Value, Who
from rulewright.play.pauses import in_hand_candidates

from .answers import FightAnswers
from .slots import Unsupported, first_character, fitted

ACTOR = "$actor"
"""The variable that holds whoever's turn it is."""
IN_HAND = "$in_hand"
"""A hidden input: the character to whom a question in this call would be put, if the call has none of its own."""
_ANY_QUESTION = Ask("", ANY, Expression(constant("")), None, None)
_TEST = Branch(Expression(constant(None)), ((), ()))


class Kind(Enum):
    COMPUTE = auto()
    """An expression that reads only variables."""
    CONSULT = auto()
    """One call of a function that takes the cast."""
    CHANGE = auto()
    """The same, where it gives a new cast."""
    EACH = auto()
    """A comprehension that reads the cast."""
    ROLL = auto()
    SWITCH = auto()
    JUMP = auto()
    ENTER = auto()
    LEAVE = auto()
    REFUSE = auto()


@dataclass(eq=False, slots=True)
class Instruction:
    kind: Kind
    reads: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    detail: Any = None
    goes_to: list[int] = field(default_factory=list)


def flattened(routine: Routine, wanted: Sequence[str], answers: FightAnswers) -> list[Instruction]:
    """The last instruction is the one that leaves, and it reads the wanted outputs."""
    flattener = _Flattener(routine, answers)
    flattener.block(routine.body)
    flattener.land(*flattener.stops)
    results = [flattener.held(_fitting(variable(name), routine.outputs[name].type)) for name in wanted]
    flattener.emit(Kind.LEAVE, results).goes_to = []
    return flattener.code


def _fitting(tree: Tree, wanted: Type) -> Tree:
    if wanted.kind == "any":
        return tree
    return call(fitted if wanted.holds_characters else conform, tree, constant(wanted))


class _Flattener:
    def __init__(self, routine: Routine, answers: FightAnswers) -> None:
        self.routine, self.answers = routine, answers
        self.mark: Mark | None = None
        self.code: list[Instruction] = []
        self.stops: list[Instruction] = []
        self.characters = {name for name, each in routine.inputs.items() if each.type.holds_characters}
        """Variables that are likely to hold characters. Only speed depends on it."""
        steps = list(walk(routine.body))
        self.results = {each.into for each in steps if type(each) is Invoke}
        """Variables that hold nothing but a call's outputs, which are kept apart so that unread ones drop out."""
        self.results -= {each.target for each in steps if isinstance(each, Assign | Roll | Ask)}
        self.results -= {name for each in steps if type(each) is Invoke for name in each.spread}
        self.results -= {*routine.inputs, *routine.outputs}

    def emit(
        self, kind: Kind, reads: Sequence[str] = (), targets: Sequence[str] = (), detail: Any = None
    ) -> Instruction:
        self.code.append(Instruction(kind, tuple(reads), tuple(targets), detail, [len(self.code) + 1]))
        return self.code[-1]

    def land(self, *jumps: Instruction) -> None:
        for jump in jumps:
            jump.goes_to = [len(self.code)]

    def fresh(self) -> str:
        return f"$at{len(self.code)}"

    def block(self, block: Block) -> None:
        for primitive in block:
            self._primitive(primitive)

    def _primitive(self, primitive: Primitive) -> None:
        """Narration changes nothing in a fight, so it is passed over."""
        match primitive:
            case Mark() if primitive.kind != "explain":
                self.mark = primitive
            case Assign(target, value) if target == CAST:
                self._change(value.tree)
            case Assign(target, value):
                self.assign(target, value.tree)
            case Roll():
                self.emit(Kind.ROLL, [self.held(primitive.dice.tree)], [primitive.target], primitive.faces)
            case Branch(test, arms):
                switch, jumps = self._switch(self.held(test.tree), primitive), []
                for arm in arms:
                    switch.goes_to.append(len(self.code))
                    self.block(arm)
                    jumps.append(self.emit(Kind.JUMP))
                self.land(*jumps)
            case Loop(test, body):
                head, switch = len(self.code), self._switch(self.held(test.tree), _TEST)
                switch.goes_to.append(len(self.code))
                self.block(body)
                self.emit(Kind.JUMP).goes_to = [head]
                switch.goes_to.append(len(self.code))
            case Invoke():
                self._invoke(primitive)
            case Ask():
                self._ask(primitive)
            case Refuse():
                self.emit(Kind.REFUSE).goes_to = []
            case Stop():
                self.stops.append(self.emit(Kind.JUMP))
            case Mark() | Say():
                pass
            case _:
                assert_never(primitive)

    def _switch(self, name: str, branch: Branch) -> Instruction:
        switch = self.emit(Kind.SWITCH, [name], detail=branch)
        switch.goes_to = []
        return switch

    def _change(self, tree: Tree) -> None:
        """Anything but a call is the cast that `proceed` gave, and has been taken already."""
        if isinstance(tree, ast.Call):
            self._consult(tree, Kind.CHANGE)

    def _invoke(self, invoke: Invoke) -> None:
        routine, arguments = invoke.routine, invoke.arguments
        given = [self.held(_fitting(each.tree, routine.inputs[name].type)) for name, each in arguments.items()]
        inputs, outputs = tuple(arguments), tuple(routine.outputs)
        if self.answers.personal:
            inputs, given = (*inputs, IN_HAND), [*given, self.held(self._in_hand(_ANY_QUESTION, innermost=False))]
        results = [f"{invoke.into if invoke.into in self.results else self.fresh()}.{name}" for name in outputs]
        self.emit(Kind.ENTER, given, results, (routine, inputs, outputs))
        for name, result in zip(outputs, results, strict=True):
            self.characters |= {result} if routine.outputs[name].type.holds_characters else set()
            if name in invoke.spread:
                self.assign(name, variable(result))
        if invoke.into:
            self._compute(invoke.into, call(make_record, constant(outputs), *map(variable, results)))

    def _ask(self, ask: Ask) -> None:
        personal = ask.target in self.answers.personal
        whose = (ask.who.tree if ask.who else self._in_hand(ask, innermost=True), variable(ACTOR)) if personal else ()
        given = variable(self.held(call(_given, constant(self.answers), constant((ask.target, ask.type)), *whose)))
        default = call(conform, ask.default.tree, constant(ask.type)) if ask.default else call(_unanswered)
        self.assign(ask.target, ast.IfExp(call(_is_missing, given), default, given))

    def _in_hand(self, ask: Ask, innermost: bool) -> Tree:
        names = in_hand_candidates(self.routine, self.mark, ask, innermost)
        return call(first_character, *(variable(name) for name in (*names, IN_HAND) if name != CAST))

    def assign(self, target: str, tree: Tree) -> None:
        tree = self._without_cast(tree)
        self.characters |= {target} if self._holds_characters(tree) else set()
        self._compute(target, tree)

    def _compute(self, target: str, tree: Tree) -> str:
        expression = Expression(tree)
        if CAST in expression.reads:
            raise Unsupported
        self.emit(Kind.COMPUTE, expression.reads, [target], expression)
        return target

    def held(self, tree: Tree) -> str:
        """A variable that holds the value."""
        return self._named(self._without_cast(tree))

    def _named(self, tree: Tree) -> str:
        if isinstance(tree, ast.Name):
            return tree.id
        self.characters |= {self.fresh()} if self._holds_characters(tree) else set()
        return self._compute(self.fresh(), tree)

    def _holds_characters(self, tree: Tree) -> bool:
        if isinstance(tree, ast.Name):
            return tree.id in self.characters
        return not isinstance(tree, ast.Compare) and any(map(self._holds_characters, children(tree)))

    def _without_cast(self, tree: Any) -> Tree:
        """Emits the parts that use characters, and gives what is left."""
        match tree:
            case ast.Attribute(ast.Name(owner), name) if owner in self.results:
                return variable(f"{owner}.{name}")
            case ast.ListComp() if _reads_cast(tree):
                loop = tree.generators[0]
                source = self.held(loop.iter)
                each = Expression(
                    ast.ListComp(tree.elt, [ast.comprehension(loop.target, variable(source), loop.ifs, 0)])
                )
                names = [name for name in each.reads if name != CAST]
                return self._gives_characters(Kind.EACH, names, (partial(_evaluated, each, names), 0, each))
            case ast.Call(_, arguments) if any(map(_is_cast, arguments)):
                return self._consult(tree, Kind.CHANGE if function_of(tree) is jobs.proceed else Kind.CONSULT)
            case ast.BoolOp(logic, [first, *rest]) if self._is_lazy(rest):
                left, right = variable(self.held(first)), rest[0] if len(rest) == 1 else ast.BoolOp(logic, rest)
                return self._either(left, *((right, left) if isinstance(logic, ast.And) else (left, right)))
            case ast.IfExp(test, first, second) if self._is_lazy([first, second]):
                return self._either(test, first, second)
            case ast.ListComp():
                return tree
            case ast.Call(_, [choices]) if function_of(tree) is choosing.die_for:
                return call(_die_for, self._without_cast(call(FUNCTIONS["len"].calculate, choices)))
            case ast.Call(function, arguments):
                parts = [self._without_cast(each) for each in arguments]
                if any(map(self._holds_characters, parts)):
                    return variable(self._named(ast.Call(function, [self._simple(each) for each in parts], [])))
                return ast.Call(function, parts, [])
        return _rebuilt(tree, [self._without_cast(each) for each in children(tree)])

    def _simple(self, tree: Tree) -> Tree:
        return tree if isinstance(tree, ast.Constant) else variable(self._named(tree))

    def _is_lazy(self, trees: Sequence[Tree]) -> bool:
        """Whether parts that may be passed over would emit instructions."""
        return any(_reads_cast(tree) or not self.characters.isdisjoint(Expression(tree).reads) for tree in trees)

    def _either(self, test: Tree, *sides: Tree) -> Tree:
        switch, result, jumps = self._switch(self.held(test), _TEST), self.fresh() + "?", []
        for side in sides:
            switch.goes_to.append(len(self.code))
            self.assign(result, side)
            jumps.append(self.emit(Kind.JUMP))
        self.land(*jumps)
        return variable(result)

    def _consult(self, tree: ast.Call, kind: Kind) -> Tree:
        at = next(at for at, each in enumerate(tree.args) if _is_cast(each))
        given = [self.held(each) for each in tree.args if not _is_cast(each)]
        result = self._gives_characters(kind, given, (function_of(tree), at, Expression(tree)))
        if len(given) > 1 or kind is Kind.CHANGE:
            self.characters.discard(self.code[-1].targets[0])
        return result

    def _gives_characters(self, kind: Kind, reads: Sequence[str], detail: Any) -> Tree:
        self.characters.add(target := self.fresh())
        self.emit(kind, reads, [target], detail)
        return variable(target)


def _is_cast(tree: Tree) -> bool:
    return isinstance(tree, ast.Name) and tree.id == CAST


def _reads_cast(tree: Tree) -> bool:
    return _is_cast(tree) or any(map(_reads_cast, children(tree)))


def _rebuilt(tree: Any, parts: list[Tree]) -> Tree:
    match tree:
        case ast.BinOp():
            return ast.BinOp(parts[0], tree.op, parts[1])
        case ast.Compare():
            return ast.Compare(parts[0], tree.ops, parts[1:])
        case ast.BoolOp():
            return ast.BoolOp(tree.op, parts)
        case ast.IfExp():
            return ast.IfExp(*parts)
        case ast.UnaryOp():
            return ast.UnaryOp(tree.op, parts[0])
        case ast.Attribute():
            return ast.Attribute(parts[0], tree.attr, tree.ctx)
    leaf: Tree = tree
    return leaf


def _evaluated(expression: Expression, names: Sequence[str], cast: Value, *values: Value) -> Value:
    return expression.evaluate({**dict(zip(names, values, strict=True)), CAST: cast})


def _die_for(count: int) -> Value:
    """The die of a `pick` depends only on how many there are to pick from."""
    return choosing.die_for((None,) * count)


def _given(answers: FightAnswers, question: tuple[str, Type], who: Value = None, turn: Who | None = None) -> Value:
    return answers.answer(*question, who and str(who), turn.name if turn else "")


def _is_missing(answer: Value) -> bool:
    return answer is NO_DEFAULT


def _unanswered() -> None:
    raise Unsupported
