"""Rolls a turn order, or a place in one."""

from collections.abc import Sequence
from itertools import pairwise

from rulewright.characters.roster import is_defeated
from rulewright.characters.state import Cast
from rulewright.compiler.lowering import captions
from rulewright.compiler.lowering.formulas import lower
from rulewright.compiler.program import Program
from rulewright.compiler.scope import lone_scope
from rulewright.language.expressions.evaluation import Expression, call, constant, field, variable
from rulewright.language.fields import CHARACTER, NUMBER, Field
from rulewright.language.inputs import match_name
from rulewright.language.nodes import lone_text
from rulewright.language.primitives import CAST, Assign, Invoke, Primitive, Routine
from rulewright.language.problems import Error
from rulewright.language.values import Number, Record, Who
from rulewright.play.runs import Task
from rulewright.play.tasks import make_task

Group = tuple[str, ...]
"""Those who share one roll."""


def is_rolled(cast: Cast) -> bool:
    return any(each.initiative is not None for each in cast.characters.values())


def order_task(program: Program, cast: Cast, by: str | None, joining: Sequence[str] = ()) -> Task:
    """Orders everyone, or places only those who are joining. With no `by`, it is by the ruleset's own rule."""
    if not (how := by or (program.fight and program.fight.order)):
        raise Error(f'{program.id} has no rule for the order; say how to roll it, as in "1d10"')
    roll, actor, output = _roll(program, str(how))
    by_side = bool(program.fight and program.fight.by_side)
    groups = _groups(cast, joining or list(cast.characters), by_side)
    body: list[Primitive] = []
    for number, group in enumerate(groups):
        if joining and by_side and (known := _sides_roll(cast, group[0])) is not None:
            body.append(Assign(f"$roll {number}", Expression(constant(known))))
            continue
        who = min(group, key=lambda name: is_defeated(cast, name)) if by_side else group[0]
        given = make_task(program, roll, {actor: who}, None, cast).inputs
        arguments = {key: Expression(constant(value)) for key, value in {**given, actor: Who(who)}.items()}
        title = (by_side and cast.characters[who].side) or who
        body += [
            Invoke(roll, arguments, into="$rolled", about=who),
            Assign(f"initiative of {who}", Expression(field(variable("$rolled"), output)), captions.announced(title)),
            Assign(f"$roll {number}", Expression(variable(f"initiative of {who}"))),
        ]
    rolls = (variable(f"$roll {number}") for number in range(len(groups)))
    body.append(
        Assign(CAST, Expression(call(_joined if joining else _ranked, variable(CAST), constant(groups), *rolls)))
    )
    routine = Routine("order", {}, {})
    routine.body, routine.uses_cast = tuple(body), True
    return Task(program, routine, {}, cast.options, cast)


def by_hand(cast: Cast, order: list[str]) -> Cast:
    """The rolls are forgotten unless the order still agrees with them, as it does when only a tie is broken."""
    rolls = [each for name in order if (each := cast.characters[name].initiative) is not None]
    if any(first < second for first, second in pairwise(rolls)):
        cast = cast.with_characters({name: each._replace(initiative=None) for name, each in cast.characters.items()})
    return cast.in_order(order)


def _roll(program: Program, how: str) -> tuple[Routine, str, str]:
    """A procedure or an expression that may read `self`, with the names of its character and its number."""
    name = match_name(how, program.procedures)
    roll = program.procedures[name] if name else _from_expression(program, how)
    actor = next((key for key, each in roll.inputs.items() if each.type.kind == "character"), None)
    output = next((key for key, each in roll.outputs.items() if each.type.kind in ("integer", "number")), None)
    if actor is None or output is None:
        needs = "it needs a character among its inputs, and a number as an output"
        raise Error(f"{roll.name} cannot roll an order; {needs}")
    return roll, actor, output


def _from_expression(program: Program, expression: str) -> Routine:
    routine = Routine("initiative", {"self": Field(CHARACTER)}, {"initiative": Field(NUMBER)})
    routine.uses_cast = True
    with lone_scope(program, routine) as scope:
        lowered = lower(scope, lone_text(expression, "expression"), NUMBER, subject="the initiative")
        scope.emit(Assign("initiative", lowered.expression, captions.assigned("initiative", lowered.formula)))
    return routine


def _groups(cast: Cast, names: Sequence[str], by_side: bool) -> tuple[Group, ...]:
    groups: dict[object, list[str]] = {}
    for name in names:
        groups.setdefault((by_side and cast.characters[name].side) or (name,), []).append(name)
    return tuple(map(tuple, groups.values()))


def _sides_roll(cast: Cast, name: str) -> Number | None:
    side = cast.characters[name].side
    rolls = (each.initiative for each in cast.characters.values() if side and each.side == side)
    return next((each for each in rolls if each is not None), None)


def _with_rolls(cast: Cast, groups: Sequence[Group], rolls: Sequence[Number]) -> tuple[Cast, dict[str, Number]]:
    rolled = {name: roll for group, roll in zip(groups, rolls, strict=True) for name in group}
    changed = {name: cast.characters[name]._replace(initiative=roll) for name, roll in rolled.items()}
    return cast.with_characters({**cast.characters, **changed}), rolled


def _ranked(cast: Cast, groups: Sequence[Group], *rolls: Number) -> Cast:
    cast, rolled = _with_rolls(cast, groups, rolls)
    return cast.in_order(sorted(rolled, key=rolled.__getitem__, reverse=True))


def _joined(cast: Cast, groups: Sequence[Group], *rolls: Number) -> Cast:
    """Each follows those who rolled as much. One whose place in this round has passed waits for the next."""
    cast, rolled = _with_rolls(cast, groups, rolls)
    characters, clock = cast.characters, cast.clock
    order, seated = [name for name in characters if name not in rolled], clock.seated
    for name, roll in rolled.items():
        place = _place(cast, order, name, roll)
        order.insert(place, name)
        seated += place < seated
    if clock.this_round:
        return cast.in_order(order)
    listed = Record({name: characters[name] for name in order})
    return Cast(cast.rules, cast.options, listed, clock._replace(seated=seated))


def _place(cast: Cast, order: list[str], name: str, roll: Number) -> int:
    """Of two sides that tied, it is with their own."""
    seats = list(enumerate(cast.characters[each] for each in order))
    ahead = [at for at, each in seats if each.initiative is not None and each.initiative >= roll]
    allied = [at for at, each in seats if each.initiative == roll and each.side == cast.characters[name].side]
    return max(allied or ahead, default=-1) + 1
