"""What odds can be asked about: outputs, characters' fields, and expressions over them."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from rulewright.analysis.fights.naming import Sides, members, sides_of
from rulewright.characters.access import access_of
from rulewright.characters.parts import Access
from rulewright.characters.roster import named_in
from rulewright.characters.state import Cast
from rulewright.compiler.checks.flow import Fact
from rulewright.compiler.lowering.formulas import lower, lower_test
from rulewright.compiler.program import Program
from rulewright.compiler.scope import lone_scope
from rulewright.language.budget import Budget
from rulewright.language.expressions.evaluation import Expression, Tree, call, constant, variable
from rulewright.language.fields import ANY, CHARACTER, Field, Type
from rulewright.language.inputs import match_name
from rulewright.language.nodes import lone_text
from rulewright.language.primitives import CAST, Assign, Block, Routine
from rulewright.language.problems import Error, Fault, folded, quoted, suggest
from rulewright.language.values import Value, Who
from rulewright.play.runs import Task
from rulewright.play.scenes import Scene
from rulewright.play.tasks import find_either, make_task, new_cast

from .exact import Narrowing, exact_odds
from .relevance import ABOUT, without_bystanders
from .results import GIVEN, Heading, Odds
from .simulation import simulated_odds

Subjects = dict[str, tuple[str, ...] | None]
"""For each output, whose sheets it is read from; None if it may be anyone's."""

_PLAIN = ("integer", "number", "boolean", "text", "dice")
_LOOKS_LIKE_A_NAME = re.compile(r"[\w.-]+|[\w ]+\.[\w.]+")


class Question(NamedTuple):
    task: Task
    headings: Mapping[str, Heading]
    """The outputs of the task that are asked about."""
    given: str | None = None
    """If there is one, the task has an output GIVEN that tells whether it holds."""
    narrowed: Narrowing | None = None

    def answer(
        self, answers: Any, simulate: int | None, seed: int | None, progress: Callable[[int], object] | None = None
    ) -> Odds:
        outputs = list(self.headings)
        if simulate is None:
            odds = exact_odds(self.task, answers, outputs, self.given, self.narrowed)
        else:
            odds = simulated_odds(self.task, answers, outputs, simulate, seed, progress, self.given)
        odds.headings, odds.warnings = dict(self.headings), list(self.task.warnings)
        return odds


def procedure_question(
    program: Program,
    procedure: object,
    inputs: Any,
    options: Any,
    of: Any,
    wait: object,
    cast: Cast | None = None,
    given: object = None,
) -> Question:
    """With a `cast` the procedure may be None, to ask only what time will do to them."""
    task = (
        None
        if procedure is None and cast
        else make_task(program, find_either(program, procedure, inputs), inputs, options, cast)
    )
    if task and task.cast is None and wait is None and given is None and (of is None or isinstance(of, list | tuple)):
        names = [match_name(each, task.routine.outputs) for each in of or task.routine.outputs]
        if all(names):  # only the procedure's own outputs, which need no scene around it
            return Question(
                task,
                {str(name): _heading(program, str(name), task.routine.outputs[str(name)], bool(of)) for name in names},
            )
    with Budget(program.limits):
        scene = Scene(program, cast or new_cast(program, task.options if task else {}))
        if task:
            scene.perform(task)
        before_waiting = len(scene._body)
        try:
            if wait is not None:
                scene.wait(wait)
        except Fault as fault:
            raise fault.as_error() from None
        known = {_as_name(name): (Who(name), CHARACTER) for name in scene.cast.characters}
        if task:
            known |= {name: (value, task.routine.inputs[name].type) for name, value in task.inputs.items()}
        asking = _Asking(program, scene.outputs, known, sides_of(scene.cast))
        asking.ask(of, given, scene.watch)
        if not asking.names and scene.cast.characters:
            name, fields = next(iter(scene.cast.characters)), program.characters.sheet
            raise Error(f"say what the odds should be of, as in {name}.{next(reversed(fields), 'conditions')}")
        question = asking.question(scene.task()._replace(warnings=task.warnings if task else ()), scene.outputs)
        if len(scene.cast.characters) < 2:
            return question
        return _narrowing(question, task, asking.subjects(scene.cast), before_waiting if wait is not None else None)


def _narrowing(question: Question, performed: Task | None, subjects: Subjects, waits_at: int | None) -> Question:
    """Bystanders are left out at the start, and again before a wait, when the procedure has no more need of them."""
    whole, cast = question.task, question.task.cast
    assert cast
    if waits_at is not None:
        narrowing = Assign(CAST, Expression(call(without_bystanders, variable(CAST), variable(ABOUT))))
        whole.routine.body = (*whole.routine.body[:waits_at], narrowing, *whole.routine.body[waits_at:])
        whole = whole._replace(inputs={ABOUT: None})
    access = access_of(cast.rules, performed.routine) if performed else Access()
    acting = tuple(named_in(tuple(performed.inputs.values()))) if performed else ()

    def narrowed(output: str) -> Task:
        own, tested = subjects[output], subjects.get(GIVEN, ())
        if own is None or tested is None:
            return whole
        anyone = access.reads.roster
        fewer = cast if anyone else without_bystanders(cast, (*own, *tested, *acting), access.writes.conditions)
        return whole._replace(inputs={ABOUT: (*own, *tested)}, cast=fewer)

    return question._replace(task=whole, narrowed=narrowed)


def dice_question(task: Task, of: Any, given: object) -> Question:
    """Of a lone expression, whose result is called `value`."""

    def find(text: str) -> str:
        if name := match_name(text, task.routine.outputs):
            return name
        raise Fault(f"there is no output {quoted(text)}", suggest(text, task.routine.outputs), "unknown-name")

    with Budget(task.program.limits):
        asking = _Asking(task.program, task.routine.outputs, {}, {})
        asking.ask(of, given, find)
        return asking.question(task, task.routine.outputs)


def _heading(program: Program, name: str, field: Field, chosen: bool) -> Heading:
    label = program.label_of(name, field)
    return Heading(label, field.type, chosen, field.advanced, label != name.replace("_", " "))


def _owners(path: str, cast: Cast) -> tuple[str, ...]:
    return tuple(name for name in cast.characters if path.startswith(f"{name}."))


def _sum(terms: Sequence[Tree]) -> Tree:
    half = len(terms) // 2
    return ast.BinOp(_sum(terms[:half]), ast.Add(), _sum(terms[half:])) if half else terms[0]


def _as_name(character: str) -> str:
    return re.sub(r"\W+", "_", character)


class _Asking:
    """Turns `of` and `given` into steps that follow a task's own, each of which sets one more output."""

    def __init__(
        self, program: Program, outputs: Mapping[str, Field], known: Mapping[str, tuple[Value, Type]], sides: Sides
    ) -> None:
        self.program, self.sides, self._all_outputs = program, sides, outputs
        self.outputs = dict(outputs)
        self.known = {name: each for name, each in known.items() if name not in outputs}
        self.names: list[str] = []
        self.chosen = False
        self.given: str | None = None
        self.added: dict[str, Field] = {}
        self.steps: Block = ()
        self._subjects: Subjects = {}

    def ask(self, of: Any, given: object, find: Callable[[str], str]) -> None:
        if of is not None and not isinstance(of, str | list | tuple):
            raise Error("of must be a list of outputs")
        if given is not None and not isinstance(given, str):
            raise Error('given must be an expression, such as "harm > 0"')
        self.chosen = bool(of)
        self.names = [self._output(str(text), find) for text in ([of] if isinstance(of, str) else of or self.outputs)]
        if given is not None:
            self.given = given.strip()
            self._add(GIVEN, self.given)

    def _output(self, text: str, find: Callable[[str], str]) -> str:
        """A name is tried first, so that `hit-points` is an output and not a subtraction."""
        try:
            return find(text)
        except Fault as unknown:
            if total := self._total(text.strip(), find):
                return total
            try:
                return self._add(text.strip(), text.strip())
            except Error:
                if _LOOKS_LIKE_A_NAME.fullmatch(text):
                    raise unknown.as_error() from None
                raise

    def _total(self, text: str, find: Callable[[str], str]) -> str | None:
        """`party.health` adds up a side's, or all the copies' of one. A yes counts as 1."""
        for at in reversed([at for at, letter in enumerate(text) if letter == "."]):
            if _LOOKS_LIKE_A_NAME.fullmatch(text) and (chosen := members(text[:at], self.sides)):
                names = [name for each in chosen.values() for name in each]
                try:
                    parts = [find(name + text[at:]) for name in names]
                except Fault as fault:
                    raise fault.as_error() from None
                found = self._all_outputs[parts[0]].type
                if found.kind not in ("integer", "number", "boolean") or found.optional:
                    raise Error(f"{text} cannot be added up, since it is {found}; ask of one, as in {parts[0]}")
                terms = [
                    ast.IfExp(variable(e), constant(1), constant(0)) if found.kind == "boolean" else variable(e)
                    for e in parts
                ]
                self.steps += (Assign(text, Expression(_sum(terms))),)
                self.added[text], self._subjects[text] = Field(ANY), tuple(names)
                return text
        return None

    def _add(self, name: str, text: str) -> str:
        """As it was typed; or, failing that, with labels read as the names that they stand for."""
        try:
            return self._add_as_written(name, text)
        except Error:
            if (respelt := self._with_labels_read(text)) == text:
                raise
        return self._add_as_written(name, respelt)

    def _with_labels_read(self, text: str) -> str:
        fields = {**self.program.characters.sheet, **{key: Field(each[1]) for key, each in self.known.items()}}
        own = {**fields, **self.outputs}
        names = {folded(self.program.label_of(key, each)): key for key, each in own.items()}
        names |= {folded(key): key for key in own}
        spellings = "|".join(re.escape(each).replace("_", "[ _]") for each in sorted(names, key=len, reverse=True))
        pattern = rf"""'[^']*'|"[^"]*"|(?<!\w)({spellings})(?![\w(])"""
        return re.sub(pattern, lambda found: names.get(folded(found[1] or ""), found[0]), text, flags=re.IGNORECASE)

    def _add_as_written(self, name: str, text: str) -> str:
        routine = Routine(name, {}, {})
        with lone_scope(self.program, routine) as scope:
            for each, (_, declared) in self.known.items():
                scope.define(each, Fact(declared, "input"))
            for each, field in self.outputs.items():
                scope.define(each, Fact(field.type, "input"))
            for field in (*self.outputs.values(), *self.program.characters.sheet.values()):
                scope.context.declare_words(field.type)
            written = lone_text(self._with_names_joined(text), "given" if name == GIVEN else "of")
            lowered = lower_test(scope, written) if name == GIVEN else lower(scope, written)
            scope.emit(Assign(name, lowered.expression))
        named = (Assign(each, Expression(constant(self.known[each][0]))) for each in self.known if each in scope.read)
        self.steps += (*named, *routine.body)
        self.added[name] = Field(lowered.type if lowered.type.kind == "text" else ANY)
        anyone = access_of(self.program.characters, routine.body).reads.roster or (
            routine.uses_cast
            and any(self.outputs[each].type.kind not in _PLAIN for each in scope.read & {*self.outputs})
        )
        read = tuple(self.known[each][0] for each in self.known if each in scope.read)
        self._subjects[name] = None if anyone else tuple(named_in(read))
        return name

    def _with_names_joined(self, text: str) -> str:
        """People type `Bandit 1.health`, as they would outside an expression."""
        spaced = [
            who.name
            for name, (who, _) in self.known.items()
            if type(who) is Who and name == _as_name(who.name) != who.name
        ]
        for name in sorted(spaced, key=len, reverse=True):
            text = re.sub(rf"""(?<![\w'"]){re.escape(name)}(?![\w'"])""", _as_name(name), text)
        return text

    def subjects(self, cast: Cast) -> Subjects:
        return {name: _owners(name, cast) for name in self.names} | self._subjects

    def question(self, task: Task, fields: Mapping[str, Field]) -> Question:
        fields = {**fields, **self.added}
        headings = {name: self._heading(name, fields[name], task.cast) for name in self.names}
        if self.added:
            routine = Routine(task.routine.name, {}, {name: fields[name] for name in (*self.names, *self.added)})
            routine.body, routine.uses_cast = (*task.routine.body, *self.steps), task.routine.uses_cast
            task = task._replace(routine=routine)
        return Question(task, headings, self.given)

    def _heading(self, name: str, field: Field, cast: Cast | None) -> Heading:
        owners, rules = _owners(name, cast) if cast else (), self.program.characters
        if name in self.added:
            return Heading(name, field.type, self.chosen)
        if not owners:
            return _heading(self.program, name, field, self.chosen)
        owner = max(owners, key=len)
        first, *parts = name[len(owner) + 1 :].split(".")
        own = getattr(rules.conditions.get(first), "label", "") or self.program.label_of(first, rules.sheet.get(first))
        whose = owner if field.type.kind == "boolean" else f"{owner}'s"
        label = " ".join([whose, own, *map(self.program.label_of, parts)])
        return Heading(label, field.type, self.chosen, is_labelled=own != first.replace("_", " "))
