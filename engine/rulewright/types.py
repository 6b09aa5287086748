"""The types of Rulewright's JSON, for editors and type checkers. At run time the values are plain dicts."""

from rulewright.analysis.fights.shapes import (
    AdviceJson,
    DayOddsJson,
    FightChance,
    FightOddsJson,
    FightStoryJson,
    FightStudyJson,
)
from rulewright.analysis.odds.comparison import ComparisonJson
from rulewright.analysis.odds.results import ChanceJson, OddsJson, OutputOddsJson
from rulewright.api.encounters.shapes import EncounterJson, EncounterView, LogEntry
from rulewright.characters.describing import CharacterJson, ConditionJson, StockJson
from rulewright.compiler.program import RulesetIdentity
from rulewright.language.fields import FieldJson, TypeJson
from rulewright.language.problems import ErrorJson, ProblemJson
from rulewright.play.shapes import (
    AnswerNeeded,
    DiceNeeded,
    DoneResult,
    ExplanationLine,
    Needs,
    PausedResult,
    ResultJson,
    TraceEntry,
    TraceLine,
)
from rulewright.reports.catalogue import (
    ConditionDescription,
    ProcedureDescription,
    RulesetDescription,
    TableDescription,
)

__all__ = [
    "AdviceJson",
    "AnswerNeeded",
    "ChanceJson",
    "CharacterJson",
    "ComparisonJson",
    "ConditionDescription",
    "ConditionJson",
    "DayOddsJson",
    "DiceNeeded",
    "DoneResult",
    "EncounterJson",
    "EncounterView",
    "ErrorJson",
    "ExplanationLine",
    "FieldJson",
    "FightChance",
    "FightOddsJson",
    "FightStoryJson",
    "FightStudyJson",
    "LogEntry",
    "Needs",
    "OddsJson",
    "OutputOddsJson",
    "PausedResult",
    "ProblemJson",
    "ProcedureDescription",
    "ResultJson",
    "RulesetDescription",
    "RulesetIdentity",
    "StockJson",
    "TableDescription",
    "TraceEntry",
    "TraceLine",
    "TypeJson",
]
