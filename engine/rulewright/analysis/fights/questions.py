"""How the questions of a whole fight are answered: by a value or a test, for everyone, a side or one character."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from rulewright.analysis.odds.liveness import IN_HAND, TURN
from rulewright.characters.roster import matched
from rulewright.characters.state import Cast
from rulewright.compiler.checks.flow import Fact
from rulewright.compiler.lowering.formulas import without_dice
from rulewright.compiler.program import Asking, Program
from rulewright.compiler.scope import lone_scope
from rulewright.language.expressions.evaluation import Expression, Tree, call, constant, variable
from rulewright.language.fields import ANY, NO_DEFAULT, conform
from rulewright.language.inputs import match_name
from rulewright.language.nodes import lone_text
from rulewright.language.primitives import CAST, Ask, Invoke, Primitive, Routine
from rulewright.language.problems import Error, Fault, listed, quoted, suggest
from rulewright.language.values import Value, Who
from rulewright.play.answers import Answers, needed_for_odds
from rulewright.play.pauses import in_hand_candidates

from .naming import members, on_sides


class Habit(NamedTuple):
    """An answer that may be a test, which reads the variables where its question is asked."""

    written: Any


class Question(NamedTuple):
    key: str
    """Its name; or, where different questions share that, `name@procedure`."""
    prompt: str
    places: list[Asking]


def questions_in(program: Program) -> list[Question]:
    """Those with the same name and the same words are one question."""
    found: dict[tuple[str, str], list[Asking]] = {}
    for each in program.asked:
        found.setdefault((each.ask.target, " ".join(str(each.ask.prompt.origin).split())), []).append(each)
    shared, seen, questions = Counter(name for name, _ in found), Counter[str](), []
    for (name, prompt), places in found.items():
        key = f"{name}@{places[0].within.name}" if shared[name] > 1 else name
        seen[key] += 1
        questions.append(Question(key if seen[key] == 1 else f"{key}_{seen[key]}", prompt, places))
    return questions


def addressed(key: str) -> tuple[str, str]:
    """Whose answer it is, if anyone's, and to what."""
    name, at, where = key.partition("@")
    whose, _, name = name.rpartition(".")
    return whose, name + at + where


def meant_by(typed: str, questions: list[Question]) -> list[Question]:
    return [each for each in questions if match_name(typed, [each.key, each.key.partition("@")[0]])]


class FightAnswers(Answers):
    """A character's own answer wins over the side's, and the side's over everyone's."""

    __slots__ = ("_answers", "_cast", "_has_personal", "_program", "key", "notes", "scripted", "turn")

    def __init__(self, given: Any, program: Program, cast: Cast, sides: Mapping[str, list[str]]) -> None:
        super().__init__(None, program.questions)
        self._program, self._cast = program, cast
        self.turn = ""
        """Whose turn it is. A question that is put to no character is theirs."""
        self.scripted: dict[str, list[Value]] = {}
        """By question, answers that are used up before any other counts."""
        self.notes: list[str] = []
        self._answers: dict[int, dict[str, Expression]] = {}
        questions, entries = questions_in(program) if given else [], []
        for key, answer in (given or {}).items():
            whose, typed = addressed(str(key))
            narrowness, names = _named(whose, sides)
            if not (meant := meant_by(typed, questions)):
                known = [*program.questions, *(each.key for each in questions)]
                raise Fault(f"this ruleset asks no question {quoted(typed)}", suggest(typed, dict.fromkeys(known)))
            entries.append(((narrowness, "@" in typed), names, typed, meant, answer))
        apart = {each.key for _, _, typed, meant, _ in entries if "@" in typed for each in meant}
        for _, names, typed, meant, answer in sorted(entries, key=lambda each: each[0]):
            answered = self._take(names, typed, meant, answer)
            if len(answered) < len(meant):
                self.notes.append(f"{typed} names different questions, and this answer fits only {_told(answered)}")
            elif len([each for each in meant if each.key not in apart]) > 1:
                self.notes.append(f"{typed} answers {len(meant)} different questions. To answer one: {_told(meant)}")
        self._has_personal = bool(given) and any(self.is_personal(each.ask) for each in program.asked)
        self.key = repr(given or None), tuple((side, *names) for side, names in sides.items() if self._has_personal)
        """Equal where the answers are, under one ruleset."""

    def _take(self, names: list[str], typed: str, meant: list[Question], answer: Any) -> list[Question]:
        """Those that the answer fits. Whether or not it comes up, it must fit one."""
        answered, failures = {}, list[Fault | Error]()
        for question in meant:
            for place in question.places:
                try:
                    expression = self._expression(place, typed, answer)
                except (Fault, Error) as failure:
                    failures.append(failure)
                else:
                    self._answers.setdefault(id(place.ask), {}).update(dict.fromkeys(names, expression))
                    answered[question.key] = question
        if not answered:
            raise failures[0]
        return list(answered.values())

    def _expression(self, place: Asking, typed: str, answer: Any) -> Expression:
        name, wanted = place.ask.target, place.ask.type
        written = answer.written if isinstance(answer, Habit) else answer
        try:
            value = Answers({name: written}, {name: [wanted]}).one_each().next_for(name, wanted)
            return Expression(constant(matched(self._cast, value)))
        except Fault:
            if not (isinstance(answer, Habit) and isinstance(written, str)):
                raise
        return _test(self._program, place, typed, written)

    def at(self, ask: Ask) -> Mapping[str, Expression]:
        """For each character who has an answer, what stands in for the question's default."""
        return self._answers.get(id(ask), {})

    def is_personal(self, ask: Ask) -> bool:
        """Whether it matters who is asked."""
        own = self.at(ask)
        return bool(own) and (len(own) < len(self._cast.characters) or len(set(own.values())) > 1)

    def answer_to(self, ask: Ask, whose: Callable[[], str | None], frame: Mapping[str, Value]) -> Value:
        if script := self.scripted.get(ask.target):
            return script.pop(0)
        if not (own := self.at(ask)):
            return NO_DEFAULT
        expression = own.get(self.asker(whose(), self.turn))
        return conform(expression.evaluate(frame), ask.type) if expression else NO_DEFAULT

    def asker(self, who: Value, turn: Value) -> str:
        return str(who if who is not None and str(who) in self._cast.characters else turn)

    def written_in(self, primitive: Primitive, routine: Routine) -> Primitive:
        """For the solver: a question with its answers as its default, or a call that passes on who is in hand."""
        if type(primitive) is Invoke and self._has_personal:
            passed = {IN_HAND: Expression(_in_hand(routine, primitive)), TURN: Expression(variable(TURN))}
            return primitive._replace(arguments={**primitive.arguments, **passed})
        if type(primitive) is not Ask or not (own := self.at(primitive)):
            return primitive
        if not self.is_personal(primitive):
            return primitive._replace(default=next(iter(own.values())))
        who = primitive.who.tree if primitive.who else _in_hand(routine, primitive)
        tree = primitive.default.tree if primitive.default else call(_unanswered, constant(primitive.target))
        for answer in dict.fromkeys(own.values()):
            names = frozenset(name for name in own if own[name] is answer)
            tree = ast.IfExp(call(_is_among, constant(self), constant(names), who, variable(TURN)), answer.tree, tree)
        return primitive._replace(default=Expression(tree))


def _is_among(answers: FightAnswers, names: frozenset[str], who: Value, turn: Value) -> bool:
    return answers.asker(who, turn) in names


def _unanswered(question: str) -> Value:
    raise needed_for_odds(question)


def _in_hand(routine: Routine, needing: Ask | Invoke) -> Tree:
    mark = next((step.mark for step in routine.outline.values() if any(e is needing for e in step.primitives)), None)
    asked = needing if isinstance(needing, Ask) else Ask("", ANY, Expression(constant("")), None, None)
    names = in_hand_candidates(routine, mark, asked, innermost=asked is needing)
    return call(_first_character, *(variable(name) for name in (*names, IN_HAND) if name != CAST))


def _first_character(*values: Value) -> Value:
    return next((each for each in values if type(each) is Who), None)


def _test(program: Program, place: Asking, typed: str, text: str) -> Expression:
    routine = Routine(place.within.name, {}, {})
    try:
        with lone_scope(program, routine) as scope:
            for name, known in place.known.items():
                scope.define(name, Fact(known, "input"))
            for known in (place.ask.type, *place.known.values(), *(e.type for e in program.characters.sheet.values())):
                scope.context.declare_words(known)
            test = without_dice(scope, lone_text(text, typed), f"the test for {typed}", place.ask.type).expression
    except Error as error:
        if not any(each.code == "unknown-name" for each in error.problems):
            raise
        known_here = listed(place.known, most=40) or "only the options"
        raise Error(
            f"{error}\nWhere {typed} is asked, a test can read {known_here}.", error.code, error.problems
        ) from None
    if routine.uses_cast and not place.within.uses_cast:
        raise Fault(f"{typed} is asked in {place.within.name}, which knows no characters, so its test cannot read them")
    return test


def _told(questions: list[Question]) -> str:
    return listed((f"{each.key} (“{re.sub('{[^}]*}', '…', each.prompt)}”)" for each in questions), "or")


def _named(whose: str, sides: Mapping[str, list[str]]) -> tuple[int, list[str]]:
    """How narrowly it names them, and whom: everyone, a side, all the copies of one, or one character."""
    everyone = [name for names in sides.values() for name in names]
    if not whose:
        return 0, everyone
    if names := [name for own in members(whose, sides).values() for name in own]:
        return 3 if match_name(whose, names) else 2 if on_sides(whose, sides) else 1, names
    raise Fault(f"there is no character or side called {quoted(whose)}", suggest(whose, [*everyone, *sides]))
