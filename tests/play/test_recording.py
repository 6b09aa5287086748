"""A run is recorded as data, and its trace is made from that."""

from helpers import procedure
from rulewright.play.recording import Computed, Rolled
from rulewright.play.runs import run_of
from rulewright.play.trace_lines import working

STEPS = """
    - set: {x: 0}
    - {if: power > 9, then: [set: {x: 1}]}
    - id: strong
      if: power > 2
      then:
        - set: {x: power + 2d6kh1}
"""


def run():
    return procedure(STEPS, inputs="{power: integer}").run("p", {"power": 3}, dice=[2, 5])


def test_an_event_has_what_it_read_and_wrote_and_the_branch_that_it_was_under():
    *_, rolled, last = run_of(run()).recording.events
    assert (type(rolled), rolled.throws[0].faces, rolled.throws[0].kept) == (Rolled, [2, 5], [5])
    assert (type(last), last.read["power"], last.target, last.value) == (Computed, 3, "x", 8)
    assert last.step.within.mark.id == "strong"


def test_the_trace_says_which_of_its_lines_people_are_shown():
    trace = run().trace
    hidden = [line["text"] for entry in trace for line in entry["lines"] if not line["shown"]]
    assert hidden == ["x = 0", "if power > 9 (3 > 9): no"]
    assert [line.text for line in working(trace)] == [
        "if power > 2 (3 > 2): yes",
        "rolled 2d6kh1: 2, 5; dropped 2 → 5",
        "x = power + 2d6kh1 = 3 + 5 = 8",
    ]


def test_a_run_that_recurs_gets_an_equal_trace_of_its_own():
    rules = procedure(STEPS, inputs="{power: integer}")
    first, second, other = (rules.run("p", {"power": power}, dice=[2, 5]) for power in (3, 3, 4))
    first.trace[0]["lines"].clear()
    assert second.trace == run().trace != other.trace
