"""What a paused run needs, whose it is to give, and what it is for."""

from collections.abc import Iterator, Sequence
from typing import cast

from rulewright.characters.features import label_at
from rulewright.characters.state import POSITION, Cast, Trigger
from rulewright.compiler.program import Program
from rulewright.language.captions import Caption, Part
from rulewright.language.dice.supply import OutOfDice
from rulewright.language.fields import NO_DEFAULT
from rulewright.language.primitives import CAST, Ask, Assign, Branch, Mark, Roll, Routine, StepOutline
from rulewright.language.values import Value, Who, to_json, to_python

from .names import (
    VAGUE,
    amount_label,
    capitalised,
    chooses_actions,
    first_clear,
    is_action,
    label_in,
    own_name,
    person,
    trigger_label,
)
from .recording import Variables
from .shapes import AnswerNeeded, DiceNeeded, Needs

Position = tuple[Routine, Mark | None, Variables]
"""A routine that is under way, its step in hand, and its variables."""


class Paused(Exception):
    def __init__(self, needs: Needs) -> None:
        self.needs = needs


def dice_needed(program: Program, roll: Roll, lack: OutOfDice, positions: Sequence[Position]) -> DiceNeeded:
    term, who = lack.term, character_in_hand(positions, roll)
    why = ", ".join(dict.fromkeys(filter(None, _purposes(program, roll, positions))))
    asked = f"roll {lack.count}{term.die}" + (f" again, as {lack.purpose}" if lack.purpose else "")
    needs: DiceNeeded = {
        "kind": "dice",
        "count": lack.count,
        "sides": term.sides,
        "why": (why or "the roll") + (f" ({lack.purpose})" if lack.purpose else ""),
        "die": term.die,
        "min": term.faces[0],
        "max": term.faces[-1],
        "text": _addressed(who, why, asked),
    }
    return needs if who is None else {**needs, "who": who}


def answer_needed(
    program: Program, ask: Ask, prompt: str, default: Value, who: str | None, positions: Sequence[Position]
) -> AnswerNeeded:
    """The author's question says what is asked, so only a trigger or a feature is named beside it."""
    cause = _cause(program, positions)
    needs = cast(AnswerNeeded, ask.type.to_json())
    needs |= {
        "kind": "answer",
        "name": ask.target,
        "prompt": prompt,
        "default": None if default is NO_DEFAULT else to_json(default, exact=True),
        "why": cause or _own_name(program, positions) or program.label_of(ask.target),
        "text": _addressed(None if who and not cause and prompt.startswith(who) else who, cause, prompt),
    }
    if who is not None:
        needs["who"] = who
    if ask.type.choices:
        needs["choices"] = to_python(ask.type.choices)
    elif ask.type.kind == "character":
        needs["choices"] = list(positions[0][2][CAST].characters)
    return needs


def _addressed(who: str | None, why: str | None, asked: str) -> str:
    if who is None:
        return capitalised(f"{why}: {asked}" if why else asked)
    return capitalised(f"{person(who)}, {why}: {asked}" if why else f"{person(who)}: {asked}")


def _cause(program: Program, positions: Sequence[Position]) -> str | None:
    """The innermost trigger or feature that is under way."""
    rules = program.characters
    everyone: Cast | None = next((frame[CAST] for _, _, frame in positions if CAST in frame), None)
    for routine, mark, own in positions:
        if isinstance(routine, Trigger):
            return trigger_label(program, routine, own, everyone.character(own["self"]) if everyone else None)
        if chooses_actions(program, routine):
            return "tactics"
        if mark and mark.feature:
            in_action = everyone and is_action(routine) and mark.feature == routine.name
            return label_at(own[CAST], own["self"], own[POSITION]) if in_action else rules.features[mark.feature].label
    return None


def _own_name(program: Program, positions: Sequence[Position]) -> str | None:
    return own_name(program, (routine for routine, _, _ in positions))


def _purposes(program: Program, roll: Roll, positions: Sequence[Position]) -> list[str | None]:
    """The trigger, if there is one, and then the name that the explanation will give the dice."""
    routine, cause = positions[0][0], _cause(program, positions)
    steps = _steps(positions[0])
    caption = next(_captions(steps[:1], after=roll), None)
    if not steps:  # an expression that was typed alone, such as an order's
        caption = next((each.caption for each in reversed(routine.body) if isinstance(each, Assign)), None)
    if chooses_actions(program, routine):
        return [cause]
    bounds = (at + 1 for at, (each, _, _) in enumerate(positions) if isinstance(each, Trigger) or is_action(each))
    within = next(bounds, None)
    ids = [step.mark.id for position in positions[:within] for step in _steps(position)]
    if caption and caption.role == "key":
        return [cause, program.label_of(caption.subject)]
    if caption and caption.role == "amount" and caption.subject:
        return [cause, amount_label(program, caption)]
    if caption and caption.role in ("set", "part", "input"):
        name = caption.subject.partition("[")[0].rpartition(".")[2]
        grows = caption.formula is not None and name in caption.formula.reads
        if name not in VAGUE and not (grows and first_clear(program, ids[:2])):
            return [cause, label_in(program, routine, name)]
    purpose = first_clear(program, ids) or _own_name(program, positions)
    # "Bleeding, bleed" says nothing twice.
    return [cause, None if cause and purpose and cause.lower()[:4] == purpose.lower()[:4] else purpose]


def _steps(position: Position) -> list[StepOutline]:
    """The step in hand, and those that it is within."""
    routine, mark, _ = position
    step, steps = routine.outline.get(id(mark)), []
    while step:
        steps.append(step)
        step = step.within
    return steps


def _captions(steps: Sequence[StepOutline], after: Roll | None = None) -> Iterator[Caption]:
    for step in steps:
        for primitive in step.primitives:
            if after is not None:
                after = None if primitive is after else after
            elif isinstance(primitive, Assign | Branch) and primitive.caption:
                yield primitive.caption


def character_in_hand(positions: Sequence[Position], needing: Roll | Ask) -> str | None:
    """From the innermost call outwards: the first character whom the step mentions, or else the routine's first."""
    for depth, (routine, mark, frame) in enumerate(positions):
        for name in in_hand_candidates(routine, mark, needing, innermost=not depth):
            if type(found := frame.get(name)) is Who:
                return found.name
    return None


def in_hand_candidates(routine: Routine, mark: Mark | None, needing: Roll | Ask, innermost: bool) -> list[str]:
    """The variables of one routine that may hold the character in hand, the likeliest first."""
    if not routine.uses_cast:
        return []
    steps, names = _steps((routine, mark, {})), list[str]()
    if innermost and isinstance(needing, Roll):
        own = next(_captions(steps[:1], after=needing), None)
        names += _mentioned(own.formula.root) if own and own.formula else ()
    else:
        names += needing.prompt.reads if innermost and isinstance(needing, Ask) else ()
        # A question is for whoever its `if` was about; dice are not, since that is often their victim.
        for caption in _captions(steps if isinstance(needing, Ask) else steps[:1]):
            names += _mentioned(caption.formula.root) if caption.formula else ()
    loops = [step for step in steps if step.mark.verb == "for_each"]
    names += [caption.subject for caption in _captions(loops) if caption.role == "set"]
    return list(dict.fromkeys([*names, "self", *routine.inputs]))


def _mentioned(part: Part) -> Iterator[str]:
    """Leaves out what is taken away or must be beaten, as that belongs to the other side."""
    if part.kind == "name":
        yield part.value
    opposed = (part.kind, part.value) in (("binary", "-"), ("compare", (">=",)), ("compare", (">",)))
    for each in part.parts[:1] if opposed else part.parts:
        yield from _mentioned(each)
