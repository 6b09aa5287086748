"""The answers that a run was given, and those that it used."""

import copy
from collections.abc import Callable, Mapping
from typing import Any

from rulewright.language.fields import NO_DEFAULT, Type
from rulewright.language.inputs import by_name, read
from rulewright.language.primitives import Ask, Primitive, Routine
from rulewright.language.problems import Error, Fault
from rulewright.language.values import Value, to_python


class Answers:
    __slots__ = ("_questions", "given", "used")

    def __init__(self, given: Any, questions: Mapping[str, list[Type]]) -> None:
        self.used: dict[str, list[Value]] = {}
        self._questions = questions
        self.given: dict[str, Any] = {}
        if given is None:
            return
        if not isinstance(given, Mapping):
            raise Fault("the answers must be a mapping of names to values")
        try:
            self.given = by_name(given, questions, "asks no question")
        except Fault as fault:
            raise fault.about("this ruleset") from None
        for name, answer in self.given.items():
            self._check(name, answer)
            self.given[name] = list(answer) if isinstance(answer, list) else answer  # callers append to theirs

    def _check(self, name: str, answer: Any) -> None:
        """Whether or not it comes up, an answer must fit some question of its name."""
        faults = []
        for wanted in self._questions[name]:
            try:
                for each in _in_turn(answer, wanted) or ([] if answer == [] else [answer]):
                    _read(name, each, wanted)
                return
            except Fault as fault:
                faults.append(fault)
        raise faults[0]

    def next_for(self, name: str, wanted: Type, whose: Callable[[], str | None] | None = None) -> Value:
        """NO_DEFAULT if there is none. `whose` is for answers that differ by character, as a fight's may."""
        if name not in self.given:
            return NO_DEFAULT
        answer, asked = self.given[name], len(self.used.get(name, ()))
        turns = _in_turn(answer, wanted)
        if turns is not None and asked >= len(turns):
            return NO_DEFAULT
        return _read(name, answer if turns is None else turns[asked], wanted)

    def answer_to(self, ask: Ask, whose: Callable[[], str | None], frame: Mapping[str, Value]) -> Value:
        """A fight's answers may differ by character, and may read the variables."""
        return self.next_for(ask.target, ask.type, whose)

    def written_in(self, primitive: Primitive, routine: Routine) -> Primitive:
        """The step as the solver is to see it."""
        return primitive

    def again(self) -> "Answers":
        """The same answers, with none used yet."""
        fresh = copy.copy(self)
        fresh.used = {}
        return fresh

    def one_each(self) -> "Answers":
        """For odds, where one answer stands for every time that its question comes."""
        for name, answer in self.given.items():
            turns = _in_turn(answer, self._questions[name][0])
            if turns is not None and len(turns) != 1:
                raise Fault(f"for odds, give {name} one answer, not a list of them")
            self.given[name] = answer if turns is None else turns[0]
        return self

    def for_replay(self, finished: bool) -> dict[str, Any]:
        """A lone answer stands for every time that its question comes, so it is a list while more may come."""
        return {
            name: to_python(used[0] if finished and len(used) == 1 and type(used[0]) is not tuple else tuple(used))
            for name, used in self.used.items()
        }


def needed_for_odds(question: str) -> Error:
    return Error(f"the question {question} has no default, so its odds need an answer to it")


def _in_turn(answer: Any, wanted: Type) -> list[Any] | None:
    """The answers for one asking after another, or None if this is one answer for them all."""
    if not isinstance(answer, list | tuple):
        return None
    if wanted.kind == "list" and not (answer and all(_in_turn(each, wanted.item) is not None for each in answer)):
        return None
    return list(answer)


def _read(name: str, answer: Any, wanted: Type) -> Value:
    try:
        return read(answer, wanted)
    except Fault as fault:
        raise fault.about(f"the answer {name}") from None
