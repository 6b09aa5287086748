"""Rulewright: tabletop rules written as YAML, then played, explained, checked, tested and analysed."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .version import VERSION

if TYPE_CHECKING:
    from rulewright import types as types
    from rulewright.analysis.fights.results import FightOdds
    from rulewright.analysis.odds.comparison import compare
    from rulewright.analysis.odds.results import Odds
    from rulewright.api.encounters.encounter import Encounter
    from rulewright.api.fights.advice import advise
    from rulewright.api.fights.studies import study_fight, watch_fight
    from rulewright.api.rulesets import Ruleset, check, load, loads, odds, roll
    from rulewright.language.limits import Limits
    from rulewright.language.problems import Error, Problem, Refused
    from rulewright.play.runs import Result

__version__ = VERSION
__all__ = [
    "Encounter",
    "Error",
    "FightOdds",
    "Limits",
    "Odds",
    "Problem",
    "Refused",
    "Result",
    "Ruleset",
    "advise",
    "check",
    "compare",
    "load",
    "loads",
    "odds",
    "roll",
    "study_fight",
    "watch_fight",
]
_MODULES = {
    ".analysis.odds.comparison": ["compare"],
    ".analysis.fights.results": ["FightOdds"],
    ".analysis.odds.results": ["Odds"],
    ".api.encounters.encounter": ["Encounter"],
    ".api.fights.advice": ["advise"],
    ".api.fights.studies": ["study_fight", "watch_fight"],
    ".api.rulesets": ["Ruleset", "check", "load", "loads", "odds", "roll"],
    ".language.limits": ["Limits"],
    ".language.problems": ["Error", "Problem", "Refused"],
    ".play.runs": ["Result"],
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """A plain run should not pay for importing what it does not use."""
        if name == "types":
            return import_module(".types", __name__)
        for module, names in _MODULES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(module, __name__), name))
        raise AttributeError(f"module 'rulewright' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
