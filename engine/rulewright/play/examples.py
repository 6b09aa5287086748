"""Reads an example into something to run and something to expect. `check` does this too, and stops there."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, NamedTuple

from rulewright.characters.parties import Arrivals
from rulewright.characters.reading import PlacedFault
from rulewright.characters.roster import match_character
from rulewright.compiler.declarations import is_true
from rulewright.compiler.program import Example, Program
from rulewright.language.budget import budget
from rulewright.language.fields import Field, Type
from rulewright.language.inputs import match_name, read, read_number, read_some
from rulewright.language.keys import Span, parse_key
from rulewright.language.nodes import Map, Node, Report, Text, items, plain, section
from rulewright.language.problems import Error, Fault, listed, quoted
from rulewright.language.values import Number, Value, as_text

from .answers import Answers
from .fight_examples import by_value, check_not_misspelt, fight_figure, is_fight_example
from .runs import Task
from .scenes import Scene
from .tasks import find_procedure, find_table, make_task, new_cast, read_options

_ACTIONS = ("run", "next", "wait", "event", "apply", "remove", "act")


class Bound(NamedTuple):
    """What one figure of an output's odds should be: the chance of a value or a range, or the mean."""

    output: str
    written: Text
    of: Value
    low: Number | None
    high: Number | None


class Plan(NamedTuple):
    task: Task | None
    """None if the example expects its inputs to be turned down, and they are."""
    dice: list[int]
    answers: Any
    expected: dict[str, tuple[Value, Type]]
    bounds: list[Bound]
    is_fight: bool = False


class Unusable(Exception):
    def __init__(self, where: Node, fault: Fault) -> None:
        super().__init__(str(fault))
        self.where = where
        self.fault = fault


@contextmanager
def _at(where: Node) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise Unusable(fault.node if isinstance(fault, PlacedFault) else where, fault) from None
    except Error as error:
        message, _, hint = str(error).partition("; ")
        raise Unusable(where, Fault(message, hint)) from None


def check_example(program: Program, example: Example, report: Report) -> None:
    try:
        plan_of(program, example)
    except Unusable as unusable:
        fault = unusable.fault
        code = "limit" if fault.code == "limit" else "bad-example"
        report.error(unusable.where, code, fault.message, fault.hint or "correct the example")


def plan_of(program: Program, example: Example) -> Plan:
    node = example.node
    with _at(node):
        if sum(("expect" in node or "says" in node, "odds" in node, is_true(node, "refused"))) != 1:
            raise Fault("an example needs just one of expect, odds and refused: true", "add one, or split it in two")
        if "odds" in node and "dice" in node:
            raise Fault("odds take in every roll, so this example cannot have dice", "take the dice away")
    _each_fits(section(node, "options"), program.options, program.id, "option")
    scene = Scene(program, new_cast(program, read_options(program, plain(section(node, "options")))))
    with _at(node):
        arrivals = Arrivals(scene.cast)
        for name, given in section(node, "characters").items():
            arrivals.add(name, given)
        arrivals.add_sides(section(node, "sides"))
        scene.cast, is_fight = arrivals.cast, is_fight_example(program, example)
    if not _perform(scene, example):
        return Plan(None, [], None, {}, [])
    for action in items(node, "then"):
        with _at(action):
            act_in(scene, action)
    for name, answer in section(node, "answers").items():
        with _at(name):
            Answers({name.rpartition(".")[2] if is_fight else name: plain(answer)}, program.questions)
    expected = {}
    for written, value in section(node, "expect").items():
        with _at(written):
            wanted = scene.outputs[name := scene.watch(written)].type
        with _at(value):
            expected[name] = _read(name, value, wanted._replace(optional=True) if wanted.choices else wanted), wanted
    bounds = [bound for name, each in section(node, "odds").items() for bound in _bounds(scene, name, each, is_fight)]
    dice = [_face(each) for each in items(node, "dice")]
    return Plan(scene.task(), dice, plain(section(node, "answers")), expected, bounds, is_fight)


def _perform(scene: Scene, example: Example) -> bool:
    program, given = scene.program, section(example.node, "inputs")
    if not example.procedure and not example.table:
        return True
    routine = find_table(program, example.table, given) if example.table else find_procedure(program, example.procedure)
    simple = {name: field for name, field in routine.inputs.items() if not field.type.holds_characters}
    try:
        for name, value in given.items():
            if not match_name(name.partition(".")[0], routine.inputs.keys() - simple.keys()) and "." not in name:
                with _at(name):
                    read_some({name: plain(value)}, simple, routine.name, "input")
    except Unusable as unusable:
        if is_true(example.node, "refused") and unusable.fault.code == "bad-value":
            return False
        raise
    with _at(example.node["name"]):
        cast = scene.cast if scene.cast.characters or "characters" in example.node else None
        scene.perform(make_task(program, routine, plain(given), plain(section(example.node, "options")), cast))
    return True


def _each_fits(given: Map, fields: dict[str, Field], owner: str, noun: str) -> None:
    for name, value in given.items():
        with _at(name):
            read_some({name: plain(value)}, fields, owner, noun)


def act_in(scene: Scene, node: Map | Text) -> None:
    action = {str(node): "1"} if isinstance(node, Text) else plain(node)
    verbs = [key for key in action if key in _ACTIONS]
    if len(verbs) != 1 or (isinstance(node, Text) and node != "next"):
        raise Fault(
            "this is not one action", f"write next, or one of {listed((f'{each}:' for each in _ACTIONS), 'or')}"
        )
    match verbs[0]:
        case "run":
            scene.run(action["run"], action.get("inputs") or {})
        case "next":
            for _ in range(_read("next", action["next"], Type("integer", low=1, high=1000))):
                budget().spend(100)
                scene.next_turn()
        case "wait":
            scene.wait(action["wait"])
        case "event":
            scene.event(action["event"], action.get("to"), action.get("with"))
        case "act" if "by" not in action:
            if not match_character(action["act"], scene.cast.characters):
                raise Fault(f"this does not say who uses {action['act']}", "add by: and a character")
            scene.act(None, action["act"])
        case "act":
            scene.act(action["act"], action["by"], action.get("to"))
        case "apply":
            scene.apply(action["apply"], action.get("to", ""), *map(action.get, ("for", "with", "by", "while")))
        case _:
            scene.remove(action["remove"], action.get("from", ""), action.get("by"))


def _read(name: str, value: Any, wanted: Type) -> Value:
    try:
        return read(plain(value), wanted)
    except Fault as fault:
        raise fault.about(name) from None


def _face(text: Text) -> int:
    with _at(text):
        return 100 if text == "00" else int(_read("a die", text, Type("integer")))


def _bounds(scene: Scene, written: Text, chances: Node, is_fight: bool) -> Iterator[Bound]:
    with _at(written):
        own = fight_figure(scene.cast, written) if is_fight else None
        if not own and scene.program.fight and written.partition(".")[0] not in scene.outputs:
            check_not_misspelt(scene.cast, written)
        name, wanted = own or (watched := scene.watch(written), scene.outputs[watched].type)
        figures = by_value(chances, wanted)
    for key, figure in figures.items():
        with _at(key):
            numeric = wanted.kind in ("integer", "number", "any")
            if key == "mean" and (numeric or wanted.kind == "boolean"):
                of: Value = "mean"
            elif numeric and read_number(key) is None and isinstance(span := parse_key(key, False), Span):
                of = span
            else:
                of = (_read(name, key, wanted),)
        with _at(figure):
            ends = [figure.get(end) for end in ("min", "max")] if isinstance(figure, Map) else [figure, figure]
            low, high = (None if end is None else _figure(end) for end in ends)
            if of != "mean" and low is not None and low > 1:
                raise Fault(f"a chance is at most 1, not {as_text(low)}", f"for a percentage, write {as_text(low)}%")
            yield Bound(name, key, of, low, high)


def _figure(text: Text) -> Number:
    number = read_number(text.strip().removesuffix("%"))
    if number is None:
        raise Fault(f"{quoted(text)} is not a chance", "write 1/4, 0.25 or 25%, or min: and max: for a range")
    return Fraction(number, 100) if text.strip().endswith("%") else number
