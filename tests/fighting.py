"""What the tests of fights share."""

from collections import defaultdict
from contextlib import closing

import rulewright
from helpers import source
from rulewright.analysis.fights.dice import stream
from rulewright.analysis.fights.fight import Day, Fight, Start
from rulewright.analysis.fights.javascript.engine import runtime
from rulewright.analysis.fights.javascript.players import Players
from rulewright.analysis.fights.plain import PlainDay
from rulewright.analysis.fights.simulator import Simulator
from rulewright.analysis.fights.tally import Tally
from rulewright.api.encounters.encounter import history_of
from rulewright.language.values import Record

BRAWL = """
out_when: self.health <= 0
sheet:
  health: {type: integer, default: 2}
  skill: {type: integer, default: 1}
fight:
  turn: take_turn
procedures:
  take_turn:
    inputs: {who: character}
    steps:
      - set:
          target: foes(who)[0]
      - id: blow
        if: 1d2 <= who.skill
        then:
          - set:
              target.health: target.health - 1
"""

# Timers, triggers that roll, a sustained effect, the dying, and questions that are put in three different ways.
SKIRMISH = """
round: 6 seconds
out_when: self.health <= -1
defeated_when: self.health <= 0
sheet:
  health: {type: integer, default: 2}
  guard: {type: integer, default: 1}
  luck: {type: integer, default: 0}
  hexer: {type: boolean, default: false}
conditions:
  bleeding:
    fields: {depth: {type: integer, default: 0}}
    triggers:
      turn_end:
        - set: {depth: 1}
        - if: 1d2 == 1
          then: [{call: harm, with: {victim: self}}]
  hexed:
    counted_on: source
    modifiers: {guard: -1}
  chanting: {}
fight:
  order: 1d2 + self.luck
  turn: take_turn
procedures:
  shrug:
    steps:
      - {ask: "Spend luck?", as: spend_luck, default: true}
    outputs: {spend_luck: boolean}
  harm:
    inputs: {victim: character}
    steps:
      - set: {spend_luck: false}
      - if: victim.luck > 0
        then: [{call: shrug}]
      - if: spend_luck
        then: [{set: {victim.luck: victim.luck - 1}}]
        else: [{set: {victim.health: victim.health - 1}}, {remove: chanting, from: victim}]
  take_turn:
    inputs: {who: character}
    steps:
      - stop: who.health <= 0
      - set:
          target: lowest_by(foes(who), health) if who.hexer else pick(foes(who))
      - if: who.hexer and not has(who, chanting)
        then:
          - {apply: chanting, to: who}
          - {apply: hexed, to: target, by: who, while: chanting, for: 2}
      - if: 1d2 > target.guard
        then:
          - {ask: "Cut?", as: cut, who: who, default: false}
          - if: cut
            then: [{apply: bleeding, to: target, for: 2}]
            else: [{call: harm, with: {victim: target}}]
"""


def encounter(body, **sides):
    """Each keyword is a side, with its characters."""
    found = rulewright.Encounter(rulewright.loads(source(body)))
    found.add_party({"sides": sides})
    return found


def fight_of(found, rounds=100, answers=None, of=None, opening=None):
    state = history_of(found).state
    start = Start(state.ordered, state.acted, opening=opening)
    return Fight(history_of(found).program, state.cast, start, rounds, answers, of)


def every_field(found):
    cast = history_of(found).cast
    return [f"{name}.{field}" for name in cast.characters for field in (*cast.rules.sheet, "conditions")]


def sums_in(tally):
    """All that a tally holds, by name."""
    tables = {name: table for name, table in vars(tally).items() if isinstance(table, defaultdict)}
    tables |= dict(enumerate(tally.watched))
    found = {(name, key): total for name, table in tables.items() for key, total in table.items()}
    return {
        key: total for key, total in (found | {"uncredited": tally.uncredited, "of": tally.reached}).items() if total
    }


def translated(fight):
    """The code that is made for it, without the runtime, and its data."""
    with Simulator(1) as simulator:
        job = simulator.prepared(Day((), [fight], [None]))[2]
    return job.source.replace(runtime(), ""), job.data


def interpreted(day, number, seed):
    """The tally of each fight of one day, and the characters at its end."""
    tallies, plain = [Tally(each.sides, len(each.watched)) for each in day.fights], PlainDay(day, stream(seed, number))
    for tally, (ending, rounds) in zip(tallies, plain.play(), strict=False):
        tally.count(number, ending, rounds, plain.player.ledger.accounts)
    return tallies, plain.player.cast


def _final_characters(translation, sent, day):
    """As the JavaScript left them. A field that it was never sent must be as it started."""
    decoded, kinds, found = translation.data.decoded, list(translation.kinds.numbers), {}
    for each in sent:
        name = each["who"]["name"]
        start = next(one.cast.characters[name] for one in day.fights if name in one.side_of)
        held = [
            (
                *(kinds[one["kind"]], one["number"], decoded(one["fields"]), one["rounds"] or None),
                *(one["begun"], one["included"], one["source"] and one["source"]["name"]),
                *(
                    None if one["sustainedBy"] is None else kinds[one["sustainedBy"]],
                    one["place"] and one["place"]["name"],
                ),
            )
            for one in each["held"]
        ]
        found[name] = (
            Record({**start.sheet, **dict(zip(translation.sheets.fields, decoded(each["sheet"]), strict=True))}),
            held,
        )
    return found


def assert_javascript_is_plain(subject, runs, seed=1):
    """Fight for fight: the tallies, and the final sheets, conditions and order. None may be given up."""
    day, played = subject if isinstance(subject, Day) else Day((), [subject], [None]), []
    with Simulator(seed, cores=1) as simulator, closing(Players()) as players:
        for number in range(1, runs + 1):
            tallies, cast = interpreted(day, number, seed)
            assert list(map(sums_in, simulator.day(day, range(number, number + 1)))) == list(map(sums_in, tallies))
            assert not simulator.interpreted
            translation, _, job = simulator.prepared(day)
            reply = players.play(job, seed, range(number, number + 1), sheets=True)
            truth = {name: (each.sheet, [one[:9] for one in each.conditions]) for name, each in cast.characters.items()}
            assert list(_final_characters(translation, reply["last"], day).items()) == list(truth.items())
            played.append(tallies)
    return played


def chances_in(odds):
    """Every chance, by name."""
    found = {"draw": odds.draw, "undecided": odds.undecided}
    for part in ("wins", "out", "rounds"):
        found |= {(part, key): chance for key, chance in getattr(odds, part).items()}
    found |= {("gone", name): chance for name, chance in odds.gone.items()}
    found |= {("losses", side, lost): chance for side, each in odds.losses.items() for lost, chance in each.items()}
    return found | {("of", name, value): chance for name, rows in odds.of.items() for value, chance in rows}
