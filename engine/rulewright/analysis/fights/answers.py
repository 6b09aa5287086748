"""The answers for a whole fight: for everyone, for a side, or for one character."""

from collections.abc import Callable, Mapping
from typing import Any

from rulewright.characters.roster import matched
from rulewright.characters.state import Cast
from rulewright.language.fields import Type
from rulewright.language.inputs import match_name
from rulewright.language.problems import Fault, quoted, suggest
from rulewright.language.values import Value
from rulewright.play.answers import Answers

from .naming import named_by


class FightAnswers(Answers):
    """A character's own answer wins over the side's, and the side's over everyone's."""

    __slots__ = ("_cast", "_own", "personal", "turn")

    def __init__(
        self, given: Any, questions: Mapping[str, list[Type]], cast: Cast, sides: Mapping[str, list[str]]
    ) -> None:
        if given is not None and not isinstance(given, Mapping):
            raise Fault("the answers must be a mapping of names to values")
        entries = {str(key): value for key, value in (given or {}).items()}
        super().__init__({key: value for key, value in entries.items() if "." not in key}, questions)
        self.one_each()
        self._cast = cast
        self._own: dict[tuple[str, str], Answers] = {}
        self.turn = ""
        """Whose turn it is. A question that is put to no character is theirs."""
        addressed = []
        for key, value in entries.items():
            whose, dot, question = key.rpartition(".")
            if dot:
                addressed.append((*_addressed(whose, sides), Answers({question: value}, questions).one_each()))
        for _, names, answer in sorted(addressed, key=lambda each: each[0]):
            self._own |= {(question, name): answer for question in answer.given for name in names}
        self.personal = {question for question, _ in self._own}

    def next_for(self, name: str, wanted: Type, whose: Callable[[], str | None] | None = None) -> Value:
        return self.answer(name, wanted, whose() if whose and name in self.personal else None, self.turn)

    def answer(self, name: str, wanted: Type, who: str | None, turn: str) -> Value:
        """NO_DEFAULT if none was given."""
        own = self._own.get((name, who if who is not None and who in self._cast.characters else turn))
        return matched(self._cast, own.next_for(name, wanted) if own else super().next_for(name, wanted))


def _addressed(whose: str, sides: Mapping[str, list[str]]) -> tuple[int, list[str]]:
    """How narrowly it names them, and whom: one character, all the copies of one, or a side."""
    everyone = [name for names in sides.values() for name in names]
    if names := named_by(whose, everyone):
        return 2 if match_name(whose, names) else 1, names
    if side := match_name(whose, sides):
        return 0, sides[side]
    raise Fault(f"there is no character or side called {quoted(whose)}", suggest(whose, [*everyone, *sides]))
