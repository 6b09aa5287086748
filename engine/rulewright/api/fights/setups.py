"""Sets a fight or a day up with its changes, ready to be played."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from rulewright.analysis.fights.fight import Day, Fight, Start
from rulewright.analysis.fights.naming import Sides, members, sides_of
from rulewright.analysis.fights.questions import addressed
from rulewright.analysis.odds.sweeps import listing
from rulewright.api.encounters.encounter import Encounter, history_of
from rulewright.api.rulesets import Ruleset, program_of
from rulewright.characters.changes import Change, change_of, outcome
from rulewright.characters.state import Cast
from rulewright.compiler.program import Program
from rulewright.language.fields import Field
from rulewright.language.inputs import match_name
from rulewright.language.problems import Error, Fault, folded
from rulewright.language.values import Record

from .changes import Changing, read_answers
from .files import ANY_VALUE, FightFile, reading
from .lineups import CARRIED
from .variants import Variant


class Terms(NamedTuple):
    """What is the same for every fight of one question."""

    rounds: int
    answers: Any = None
    of: Any = None


class Setup(NamedTuple):
    subject: Fight | Day
    notes: Sequence[str] = ()

    @property
    def fights(self) -> Sequence[Fight]:
        return [self.subject] if isinstance(self.subject, Fight) else self.subject.fights


def start_of(encounter: Encounter) -> Start:
    state = history_of(encounter).state
    sides = {each.side or name: None for name, each in state.cast.characters.items()}
    return Start(state.ordered, state.acted, tuple(sides))


def of_encounter(encounter: Encounter, other: Program, changes: Sequence[Change], terms: Terms) -> Setup:
    """`other` is the ruleset that it is compared with, or else its own."""
    history, notes, habits = history_of(encounter), list[str](), {}
    program, cast, start = history.program, history.cast, start_of(encounter)
    with reading(program.limits):
        if changes:
            changing = Changing(variant := Variant(encounter), program, other)
            changing.make(changes)
            _set_options(variant.encounter, changing.options)
            cast, notes, habits = variant.cast, changing.notes + variant.notes, changing.habits
        answers = _answers(terms.answers, habits, program, other)
    fight = Fight(program, cast, start, terms.rounds, answers, terms.of)
    return Setup(fight, [*notes, *fight.answers.notes])


def of_file(file: FightFile, ruleset: Ruleset, other: Program, changes: Sequence[Change], terms: Terms) -> Setup:
    program = program_of(ruleset)
    with reading(program.limits):
        changing = Changing(lineup := file.lineup(ruleset), program, other)
        changing.make(changes)
        answers = _answers(terms.answers, changing.habits, program, other)

        def peopled(number: int) -> tuple[Encounter, Start]:
            _set_options(encounter := file.empty(ruleset, other.options), changing.options)
            try:
                encounter.add_party(party := lineup.party(number))
            except Error as error:
                if not (changes and error.problems):
                    raise
                file.empty(ruleset, other.options).add_party(file.lineup(ruleset).party(number))
                raise _not_in_the_file(error) from None
            # A side that a change has left with no copies has lost. One that is written so is a mistake.
            sides = (match_name(side, lineup.sides) or side for side in party["sides"] if changes)
            return encounter, Start(sides=tuple(dict.fromkeys(sides)))

        if file.fights and not lineup.count(CARRIED):
            raise Fault("there is no one to go through the day", "put at least one character under the top sides")
        carried, start = peopled(CARRIED)
        if not file.fights:
            fight = Fight(program, history_of(carried).cast, start, terms.rounds, answers, terms.of)
            return Setup(fight, [*changing.notes, *fight.answers.notes])
        fights = []
        for number, place in enumerate(file.fights, 1):
            encounter, start = peopled(place)
            cast = history_of(encounter).cast
            here, elsewhere = sides_of(cast), lineup.sides
            own = {key: each for key, each in answers.items() if not _is_away(addressed(key)[0], here, elsewhere)}
            of = [each for each in listing(terms.of) if not _is_away(str(each).rpartition(".")[0], here, elsewhere)]
            try:
                fights.append(Fight(program, cast, start, terms.rounds, own, of))
            except Error as error:
                raise Error(f"in fight {number} of the day: {error}", error.code, error.problems) from None
        day = Day(tuple(history_of(carried).cast.characters), fights, file.interludes(carried))
    return Setup(day, [*changing.notes, *(note for each in fights for note in each.answers.notes)])


def _not_in_the_file(error: Error) -> Error:
    """For a file that is sound until it is changed."""
    problem = error.problems[0]
    return Error(problem.message if problem.hint == ANY_VALUE else f"{problem.message}; {problem.hint}", error.code)


def _set_options(encounter: Encounter, changes: Sequence[Change]) -> None:
    for change in changes:
        encounter.set_options({change.key: change.value}, seed=0)


def _is_away(whose: str, here: Sides, elsewhere: Sides) -> bool:
    """They are in the day, but not in this fight."""
    return bool(whose and members(whose, elsewhere) and not members(whose, here))


def _answers(given: Any, habits: Mapping[str, Any], program: Program, other: Program) -> dict[str, Any]:
    """Without the answers to questions that only the other ruleset asks."""
    given, changed = read_answers(given), set(map(folded, habits))
    answers = {**{str(key): each for key, each in given.items() if folded(str(key)) not in changed}, **habits}
    foreign = other.questions.keys() - program.questions.keys() if answers and other is not program else ()
    return {key: each for key, each in answers.items() if not match_name(addressed(key)[1].partition("@")[0], foreign)}


def range_for(subject: Encounter | FightFile, changes: Sequence[Change], typed: str) -> range:
    """Values to search among, around what it is now, for a target that was given no range."""
    program, change = program_of(subject.ruleset), change_of(typed, 0)
    who, _, last = change.path.rpartition(".")
    if change.sign:
        return range(11)
    changes = [*changes, change._replace(sign="+")]  # which changes nothing, but is refused if it names nothing
    if isinstance(subject, Encounter):
        fights = of_encounter(subject, program, changes, Terms(1)).fights
    else:
        fights = of_file(subject, subject.ruleset, program, changes, Terms(1)).fights
    for cast in (each.cast for each in fights):
        if match_name(last, ["copies"]) and (chosen := members(who, sides_of(cast))):
            return range(1, max(12, 3 * sum(map(len, chosen.values()))) + 1)
        for declared, values, path in _holders(program, cast, change.path):
            if type(now := outcome(declared, values, Change(path, "+", 0))) is int:
                low, high = min(1, now), max(4 * now, now + 20)
                if own := declared.get(match_name(path, declared) or ""):
                    low = low if own.type.low is None else max(low, int(own.type.low))
                    high = high if own.type.high is None else min(high, int(own.type.high))
                return range(low, high + 1)
    raise Fault(f"say which values of {typed} to search", f"write it like {typed}=1..20")


def _holders(program: Program, cast: Cast, path: str) -> Iterator[tuple[Mapping[str, Field], Record, str]]:
    if match_name(path.partition(".")[0], program.options):
        yield program.options, cast.options, path
    for at in reversed([at for at, letter in enumerate(path) if letter == "."]):
        own = path[at + 1 :]
        for names in members(path[:at], sides_of(cast)).values():
            if match_name(own.partition(".")[0], cast.rules.stored):
                yield cast.rules.stored, cast.characters[names[0]].sheet, own
