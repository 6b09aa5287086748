"""Rulewright: tabletop rules written as YAML, then played, explained, checked, tested and analysed."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .api import Ruleset, check, load, loads, odds, roll
from .limits import Limits
from .problems import Error, Problem, Refused
from .running.runs import Result
from .version import VERSION

if TYPE_CHECKING:
    from .analysis.comparing import compare
    from .analysis.results import Odds
    from .encounter.actions import Encounter

__version__ = VERSION
__all__ = [
    "Encounter",
    "Error",
    "Limits",
    "Odds",
    "Problem",
    "Refused",
    "Result",
    "Ruleset",
    "check",
    "compare",
    "load",
    "loads",
    "odds",
    "roll",
]
_LATE = {"Encounter": ".encounter.actions", "Odds": ".analysis.results", "compare": ".analysis.comparing"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """A plain run should not pay for importing what it does not use."""
        if name not in _LATE:
            raise AttributeError(f"module 'rulewright' has no attribute {name!r}")
        return getattr(import_module(_LATE[name], __name__), name)
