"""Translates a routine's primitives to one JavaScript function: the counterpart of the interpreter."""

import ast
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, assert_never

from rulewright.characters import features, jobs, sheets
from rulewright.characters.access import function_of
from rulewright.language.dice.terms import Dice
from rulewright.language.expressions.evaluation import Expression, children, constant
from rulewright.language.fields import ANY as ANY_TYPE
from rulewright.language.keys import KeyIndex
from rulewright.language.primitives import (
    CAST,
    Ask,
    Assign,
    Block,
    Branch,
    Invoke,
    Loop,
    Mark,
    Refuse,
    Roll,
    Routine,
    Say,
    Stop,
)
from rulewright.play.pauses import in_hand_candidates

from . import inference as shapes
from .assembly import Line, assembled
from .calls import name_of
from .expressions import VARIABLE, Code, Expressions, called, integer
from .features import family_of
from .inference import ANY, LARGEST, NOTHING, Shape, either, list_of, shape_of_type, widened

if TYPE_CHECKING:
    from .translation import Translation

Known = dict[str, Shape]
_ZERO = shapes.shape_of_value(0)
_ANY_QUESTION = Ask("", ANY_TYPE, Expression(constant("")), None, None)


class Function(Expressions):
    def __init__(self, translation: "Translation", routine: Routine) -> None:
        super().__init__(translation, {name: shape_of_type(each.type) for name, each in routine.inputs.items()})
        self.routine = routine
        self.parameters = [self.local(name) for name in routine.inputs]
        self.assigned: set[str] = set()
        self.lines: list[Line] = []
        self._arm: tuple[int, int] | None = None
        self._stopped: list[Known] = []
        self._mark: Mark | None = None
        self._loops = 0
        self._has_causes = False
        self._unharmed: set[str] = set()
        """The variables for those whom a step is watching, while nothing can have put anyone out."""
        self._is_sketching = self._has_left_out = False
        """A loop's first pass only looks for what it changes, and one feature among many tells as much as all."""

    def body(self) -> str:
        routine, options = self.routine, self.translation.program.options
        for name, value in routine.presets.items():
            if name not in self.known and name not in options:
                self._set(name, self.of(constant(value)))
        self._merge([*([self.known] if self._block(routine.body) else []), *self._stopped])
        result = self.result()
        starts = [
            f"{local}={self.translation.option(name)}" if name in options and name not in routine.inputs else local
            for name in self.locals
            if (local := self.local(name)) not in self.parameters
        ]
        starts += ["hand=inHand"] * self.translation.has_personal_answers + ["causing=causes.length"] * self._has_causes
        inputs = [self.local(name) for name in self.locals if name in routine.inputs or name in options]
        steps = assembled(self.translation, self.lines, result, inputs)
        used = set(VARIABLE.findall(steps + result))
        starts = [each for each in starts if not VARIABLE.fullmatch(each) or each in used]
        entering = f"let {','.join(['t', *starts])};if((work-={self.cost + 10})<0||++depth>LIMITS.depth)overLimit();"
        leaving = "endCauses(causing);" * self._has_causes + f"depth--;return {result}"
        return f"{entering}\nsteps:{{\n{steps}}}{leaving}"

    def result(self) -> str:
        outputs = self.routine.outputs.items()
        return self.record({name: self.conformed(self.variable(name), each.type) for name, each in outputs}).text

    def _emit(self, text: object) -> None:
        self.lines.append(Line(str(text), None, self._arm))

    def _set(self, name: str, code: Code, is_pure: bool = True) -> None:
        if self._loops and code.shape.kind == "integer" and not code.shape.optional:
            code = integer(code.text, code.shape.low, code.shape.high, most=LARGEST)
        if code.text != self.local(name):
            self.lines.append(Line(f"{self.local(name)}={code};", self.local(name) if is_pure else None, self._arm))
            self.assigned.add(name)
        self.known[name] = code.shape

    def _shape_in(self, known: Known, name: str) -> Shape:
        return known.get(name) or (self.translation.option(name) or Code("", NOTHING)).shape

    def _merge(self, paths: list[Known]) -> bool:
        """Whether any path goes on."""
        self.known = merged = dict(paths[0]) if paths else {}
        for known in paths[1:]:
            for name in [name for name in merged | known if merged.get(name) is not known.get(name)]:
                merged[name] = either(self._shape_in(merged, name), self._shape_in(known, name))
        return bool(paths)

    def _block(self, block: Block) -> bool:
        """Whether its end can be reached."""
        for primitive in block:
            match primitive:
                case Mark():
                    self.cost += self.translation.step_cost * (primitive.kind == "step")
                    self._mark = self._mark if primitive.kind == "explain" else primitive
                case Assign():
                    self._assign(primitive)
                case Branch():
                    if not self._branch(primitive):
                        return False
                case Invoke():
                    self._invoke(primitive)
                case Roll():
                    self._set(primitive.target, self._rolled(primitive), is_pure=False)
                case Loop():
                    self._loop(primitive)
                case Ask():
                    self._ask(primitive)
                case Say():
                    self.cost += self.translation.line_cost
                case Refuse():
                    self._emit("fault();")
                    return False
                case Stop():
                    self._stopped.append(dict(self.known))
                    self._emit("break steps;")
                    return False
                case _:
                    assert_never(primitive)
        return True

    def _assign(self, assign: Assign) -> None:
        role, tree = assign.caption and assign.caption.role, assign.value.tree
        if role == "feature":
            self._has_causes = True
            self._emit(f"startCause({self.of(children(tree)[0])});")
        elif role == "feature_end":
            self._emit("endCauses(causes.length-1);")
        elif assign.target == CAST:
            self._emit(f"{self.of(tree)};")
            is_store = function_of(tree) in (sheets.store, features.keep)
            if not is_store or self.translation.sheets.can_put_out(getattr(children(tree)[-2], "value", "")):
                self._unharmed.clear()
        elif role == "change":
            self.cost += 20
        else:
            self._set(assign.target, self.of(tree))
            self._unharmed |= {assign.target} if function_of(tree) is jobs.unless_out else set()

    def _rolled(self, roll: Roll) -> Code:
        dice, most_sides = self.of(roll.dice.tree), self.translation.program.limits.die_sides
        if dice.text.startswith("someDice("):  # they need never be made
            rolling, shape = ("plainFaces", list_of(shapes.INTEGER)) if roll.faces else ("plainDice", shapes.INTEGER)
            return Code(rolling + dice.text.removeprefix("someDice"), shape)
        if roll.faces:
            return called("faces", [dice], list_of(shapes.INTEGER))
        if type(value := dice.value) is Dice and value.is_simple and value.terms and not value.bonus:
            count, sides = value.terms[0][:2]
            if sides <= most_sides:
                return integer(f"die({sides},1)" if count == 1 else f"plainDice({count},{sides})", count, count * sides)
        return self.of_dice(called("roll", [dice]))

    def _branch(self, branch: Branch) -> bool:
        tree, keys, last = branch.test.tree, branch.keys, len(branch.arms) - 1
        if keys is None:
            if (test := self.test(tree)).is_constant:
                return self._block(branch.arms[0 if test.value else 1])
            starts = [self.assuming(tree, holds) for holds in (True, False)]
            return self._arms({f"if({test}){{": branch.arms[0], "}else{": branch.arms[1]}, starts)
        otherwise = None if branch.missing else branch.arms[last]
        if is_by_feature := function_of(tree) is features.kind_at:
            who, position = map(self.of, children(tree)[1:])
            cases = self._cases_by_feature(keys)
            if self._is_sketching and len(cases) > 1:
                cases, self._has_left_out = dict(list(cases.items())[:1]), True
            self._emit(f"switch({who}.features[{position}].kind.number){{")
        else:
            subject = self.of(tree)
            words = subject.shape.choices if subject.shape.kind == "text" and not subject.shape.optional else None
            cases = {f"case {arm}:": arm for arm in range(last) if words is None or keys.keys[arm] in words}
            self._emit(f"switch(armFor({self.data.constant(keys)},{subject})){{")
        arms = {f"break;{case}": branch.arms[arm] for case, arm in cases.items()}
        arms["break;default:"] = (Refuse(branch.test),) if otherwise is None else otherwise
        arms = {text.removeprefix("break;" * (not at)): arm for at, (text, arm) in enumerate(arms.items())}
        return self._arms(arms, are_features=is_by_feature)

    def _cases_by_feature(self, keys: KeyIndex) -> dict[str, int]:
        """Only one of a family need even be compiled."""
        kinds, rules = self.translation.kinds, self.translation.rules
        families: dict[str, list[str]] = {}
        for name in (name for name in keys.words if name and kinds.may_be_held(name)):
            families.setdefault(family_of(rules, name) if self.routine is rules.act else name, []).append(name)
        return {
            "".join(f"case {kinds.numbers[e]}:" for e in names): keys.words[names[0]] for names in families.values()
        }

    def _arms(self, arms: Mapping[str, Block], starts: Sequence[Known] = (), are_features: bool = False) -> bool:
        """Each by the text that opens it. The dearest is paid for."""
        known, cost, costs, paths = self.known, self.cost, [], []
        outer, first_line = self._arm, len(self.lines)
        for at, (opening, arm) in enumerate(arms.items()):
            self.known, self.cost = dict(starts[at] if starts else known), cost
            self._emit(opening)
            self._arm = outer or ((first_line, at) if are_features else None)
            paths += [self.known] if self._block(arm) else []
            self._arm = outer
            costs.append(self.cost)
        self._emit("}")
        self.cost = max(costs)
        return self._merge(paths)

    def _loop(self, loop: Loop) -> None:
        if loop.shortcut:  # only a wait has one
            return self._emit(f"wait({self.of(loop.test.tree)},{self.variable('$in_turn')});")
        if self.test(loop.test.tree).value is False or self._is_for_no_feature(loop):
            return None
        for name in (name for name in loop.test.reads if name.startswith("$") and self.known.get(name) == _ZERO):
            self.known[name] = _ZERO._replace(high=LARGEST)  # a guess at a counter, which often saves a pass
        first_line, stops, cost, entry = len(self.lines), len(self._stopped), self.cost, self.known
        self._loops, was_sketching = self._loops + 1, self._is_sketching
        for attempt in range(1_000):
            self._is_sketching = was_sketching or not attempt
            self._has_left_out &= was_sketching
            del self.lines[first_line:], self._stopped[stops:]
            top, self.known, self.cost = self.known, dict(self.known), 0
            self._emit(f"while({self.test(loop.test.tree)}){{")
            self.known = self.assuming(loop.test.tree, True)
            after = self.known if self._block(loop.body) else top
            self.known = {name: widened(self._shape_in(top, name), after.get(name, NOTHING)) for name in top | after}
            unsettled = [name for name in self.known if self.known[name] != self._shape_in(top, name)]
            # A variable that is new in the loop is set before it is read, so its shape cannot change any code.
            is_whole = was_sketching or not self._has_left_out
            if is_whole and not any(self._shape_in(entry, name) != NOTHING for name in unsettled):
                break
            self.known |= dict.fromkeys(unsettled if attempt > 3 else (), ANY)
        self._emit(f"if((work-={self.cost + 2})<0)overLimit();}}")
        self._loops, self.cost, self._is_sketching = self._loops - 1, cost, was_sketching
        return None

    def _is_for_no_feature(self, loop: Loop) -> bool:
        """It goes through characters, only to look for features that no one has."""
        match loop.body:
            case (Assign("self"), Assign(), Assign(value=Expression(tree=ast.Call(args=[held, _]))), Assign(), Loop()):
                return function_of(held) is features.positions and self.of(held).is_constant
        return False

    def _in_hand(self, ask: Ask) -> str:
        names = in_hand_candidates(self.routine, self._mark, ask, innermost=ask is not _ANY_QUESTION)
        found = (each for each in map(self.variable, names) if each.shape.kind in ("character", "any"))
        return "".join(f"(t={each})instanceof Character?t:" for each in found) + "hand"

    def _invoke(self, invoke: Invoke) -> None:
        unharmed, self._unharmed = self._unharmed, set()
        first = next(iter(invoke.arguments.values()), None)
        if first and function_of(first.tree) is jobs.after_change and unharmed >= {*first.reads} - {CAST}:
            self.cost += 40
            return None
        if self.translation.has_personal_answers:
            self._emit(f"inHand={self._in_hand(_ANY_QUESTION)};")
        if invoke.routine is self.translation.rules.play:
            tree = invoke.arguments["jobs"].tree
            if getattr(tree, "value", None) == jobs.starting_turn():
                return self._emit(f"{name_of(jobs.starting_turn()[0].do)}();")
            self.cost += 40
            return self._emit(f"{self.of(tree)};")
        given = {name: self.of(each.tree) for name, each in invoke.arguments.items()}
        held = invoke.into or f"$outputs{len(self.locals)}"
        self._set(held, self.translation.invoked(self, invoke.routine, given), is_pure=False)
        for name in invoke.spread:
            self._set(name, self.field(self.variable(held), name))
        return None

    def _ask(self, ask: Ask) -> None:
        answers = self.translation.answers
        own = answers.at(ask)

        def answer(expression: Expression | None) -> Code:
            return self.conformed(self.of(expression.tree), ask.type) if expression else Code("fault()")

        if not answers.is_personal(ask):
            text = answer(next(iter(own.values()), ask.default)).text
        else:
            text, who = answer(ask.default).text, self.of(ask.who.tree) if ask.who else self._in_hand(ask)
            for each in dict.fromkeys(own.values()):
                names = self.constant(tuple(name for name in own if own[name] is each))
                text = f"among(asker({who}),{names})?{answer(each)}:{text}"
        name, wanted = self.constant(ask.target), self.data.constant(ask.type)
        text = f"scripted?.get({name})?.length?conform(scripted.get({name}).shift(),{wanted}):{text}"
        self._set(
            ask.target, called("answered", [self.translation.asks[id(ask)], text], shape_of_type(ask.type)), False
        )
