"""What each question about a fight costs, beside 2,000 plain fights of the same kind, on one core."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from unittest.mock import patch

import rulewright
from rulewright.analysis.fights.javascript import engine, translation
from rulewright.analysis.fights.javascript.translation import Translation
from rulewright.api.fights.files import FightFile, read_fight, sample_text
from rulewright.api.rulesets import program_of

from .measuring import Figure, seconds

_PLAYING: dict[str, Any] = {"runs": 2_000, "seed": 7, "cores": 1}
_SEARCHES = {"only-war-ambush": "Ork.wounds=1..100", "fifth-edition-crypt": "Revenant.hp=11..110"}


def _asking(fight: Any, **asked: Any) -> Callable[[], object]:
    return lambda: rulewright.study_fight(fight, **asked, **_PLAYING).to_json()


def _ratio(name: str, ours: Callable[[], object], plain: Callable[[], object], most: float) -> Figure:
    first, second = seconds(ours, plain, rounds=7)
    return Figure(name, first, second, "s", most=most)


def _sample(name: str) -> dict[str, Any]:
    return {**read_fight(sample_text(name))[1], "ruleset": FightFile(name).ruleset}


def _as_a_day(fight: dict[str, Any]) -> dict[str, Any]:
    """The same foes three times, against a party that is strong enough to meet them all."""
    (side, party), *foes = fight["sides"].items()
    hardy = {name: {**sheet, "wounds": 200} for name, sheet in party.items()}
    return {**fight, "sides": {side: hardy}, "day": [{"sides": dict(foes)}] * 3}


def _paused() -> tuple[rulewright.Encounter, rulewright.Result]:
    """The first question of a fight, so that nearly all of it is still to play."""
    encounter = FightFile("wfrp-highway").encounter()
    encounter.roll_order(seed=1, defaults=True)
    while not (result := encounter.next_turn(auto=True, seed=len(encounter.log))).needs:
        pass
    return encounter, result


def _report(name: str) -> Figure:
    """Against the same fights with no health to watch, nothing credited or counted as spent, and no words."""
    bare, whole = _sample(name), _sample(name)
    program_of(bare["ruleset"]).characters.health = None
    runtime = engine.runtime() + "".join(
        f"function {each}() {{}}" for each in ("spend", "spendWhole", "startCause", "endCauses")
    )

    def plain() -> Any:
        with patch.object(translation, "runtime", lambda: runtime):
            return rulewright.study_fight(bare, **_PLAYING).all_odds[0]

    found, reported = plain(), rulewright.study_fight(whole, **_PLAYING).all_odds[0]
    if found.won != reported.won or any(each["dealt"] or each["spent"] for each in found.characters.values()):
        raise RuntimeError("the plain fights are no longer the same fights without their report")
    return _ratio(f"The report for each character, {name}", _asking(whole), plain, 1.3)


def figures() -> Iterator[Figure]:
    yield from map(_report, ("only-war-ambush", "fifth-edition-dragon"))
    for name, vary in _SEARCHES.items():
        fight = _sample(name)
        yield _ratio(f"A target over 100 values, {name}", _asking(fight, vary=vary, target="70%"), _asking(fight), 8)
    day = _as_a_day(_sample("only-war-ambush"))
    first = {"ruleset": day["ruleset"], "sides": {**day["sides"], **day["day"][0]["sides"]}}
    yield _ratio("A day of three fights", _asking(day), _asking(first), 4)
    encounter, paused = _paused()
    advising = partial(rulewright.advise, encounter, paused, **_PLAYING)
    yield _ratio("Advice on a question with two answers", advising, _asking(encounter), 2.5)
    with patch.object(Translation, "__init__", autospec=True, side_effect=Translation.__init__) as translating:
        grid = ["Ork.copies=3..6", "squad.wounds+=0..4"]
        rulewright.study_fight("only-war-ambush", vary=grid, runs=100, seed=7, cores=1)
    yield Figure("Translations for a grid of 20 cells", translating.call_count, 1, "times", most=1)
