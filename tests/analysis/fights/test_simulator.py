"""Playing many fights: on several cores, with the interpreter where need be, and stopping."""

import asyncio
import os
import signal
import subprocess
import sys
import time

import pytest

from fighting import BRAWL, SKIRMISH, encounter, fight_of, sums_in
from helpers import COMMAND, fails, source
from rulewright.analysis.fights import simulator
from rulewright.analysis.fights.javascript import players
from rulewright.analysis.fights.simulator import Simulator
from rulewright.api.fights.studies import study_fight

NEVER_ENDS = "ruleset: rules.yaml\nsides: {us: {Ada: {skill: 0, copies: 50}}, them: {Orc: {skill: 0, copies: 50}}}"


def brawl(steps="", sheet=""):
    rules = BRAWL.replace("sheet:", f"sheet:\n  {sheet}") + "".join(f"      - {each}\n" for each in steps.splitlines())
    return encounter(rules, us={"Ada": {}}, them={"Orc": {}})


def tally_of(fight, runs, cores=1):
    with Simulator(5, cores) as playing:
        return sums_in(playing.tally(fight, range(1, runs + 1))), playing


@pytest.fixture
def shares_everything(monkeypatch):
    monkeypatch.setattr(players, "_SECONDS_WORTH_SHARING", 0)
    monkeypatch.setattr(players, "_LARGEST_PIECE", 7)


@pytest.mark.parametrize(
    ("name", "wins_and_rounds"),
    [
        ("only-war-ambush", (116, 1350)),
        ("wfrp-highway", (154, 2442)),
        ("fifth-edition-crypt", (145, 1502)),
        ("torg-rooftop", (135, 1096)),
    ],
)
def test_a_seed_gives_the_fights_that_it_always_has(name, wins_and_rounds):
    odds = study_fight(name, runs=200, seed=7).cases[0].odds[0]
    assert (round(200 * next(iter(odds.wins.values()))), round(200 * odds.mean_rounds)) == wins_and_rounds


def test_any_number_of_cores_gives_the_same_tally(shares_everything):
    fight = fight_of(encounter(SKIRMISH, heroes={"Ada": {"hexer": True, "luck": 1}}, orcs={"Orc": {"copies": 2}}))
    assert tally_of(fight, 300, cores=3)[0] == tally_of(fight, 300)[0]


def test_it_plays_inside_a_running_event_loop(shares_everything):
    async def as_in_a_notebook():
        return tally_of(fight_of(brawl()), 100, cores=2)[0]

    assert asyncio.run(as_in_a_notebook()) == tally_of(fight_of(brawl()), 100)[0]


def test_the_next_question_about_a_ruleset_needs_no_new_translation():
    found = brawl()
    assert len(tally_of(fight_of(found), 20)[1].translations) == 1
    found.add("Wolf", {"health": 9}, side="them")
    warm, playing = tally_of(fight_of(found), 20)
    assert playing.translations == []
    tally_of(fight_of(brawl()), 1)
    cold, playing = tally_of(fight_of(found), 20)
    assert warm == cold and len(playing.translations) == 1


def test_a_fight_with_a_number_too_large_is_left_to_the_interpreter_and_counts_the_same(shares_everything, monkeypatch):
    def with_hoard(power):
        return brawl(
            f"set: {{who.hoard: who.hoard + (10 ** {power} if 1d8 == 1 else 0)}}", "hoard: {type: integer, default: 0}"
        )

    (small, quick), (large, slow) = (tally_of(fight_of(with_hoard(each)), 60, cores=2) for each in (2, 20))
    assert small == large and not quick.interpreted and 5 < slow.interpreted["large"] < 55
    monkeypatch.setattr(simulator, "_SECONDS_WORTH_TELLING", 1e9)
    assert slow.warning is None
    monkeypatch.setattr(simulator, "_SECONDS_WORTH_TELLING", 1e-9)
    assert quick.warning is None
    assert f"{slow.interpreted['large']} fights had to be played the slow way" in slow.warning
    assert any("more than 14 digits" in note for note in study_fight(with_hoard(20), runs=30, seed=1).notes)


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("{while: who.health > -9, do: [{set: {who.skill: 1}}]}", "look for a loop that never ends"),
        ("{while: who.health > -9, do: [{set: {who.skill: 1d2}}]}", "more than"),
        (
            "set: {pile: [1]}\n{repeat: 99, do: [{set: {pile: pile + pile}}]}\nset: {who.skill: len(pile)}",
            "a list holds more",
        ),
        (
            "set: {pile: [1]}\n{repeat: 99, do: [{set: {pile: '[pile, pile]'}}]}\nset: {who.skill: len(pile)}",
            "a list holds more",
        ),
        ("set:\n          who.skill: len(range(1, who.health * 10 ** 12 + 10 ** 12))", "a list holds more"),
        (
            "set: {word: label(who)}\n{repeat: 99, do: [{set: {word: word + word}}]}\nset: {who.skill: 1 + (word == 'x')}",
            "a text is longer",
        ),
        ("set: {who.skill: (who.health * 10 ** 9 + 1)d6}", "more than 50,000 dice"),
        ("{repeat: 999, do: [{set: {who.skill: who.skill * 10 + 1}}]}", "more than 100 digits"),
        ("call: take_turn", "call each other"),
    ],
)
def test_rules_that_run_away_get_their_usual_error(steps, words):
    rules = BRAWL + "".join(f"      - {each}\n" if each[0] != " " else f"{each}\n" for each in steps.splitlines())
    found = encounter(rules, us={"Ada": {"health": 9}}, them={"Orc": {"health": 999}})
    with fails("limit", words, "--watch 1 --seed 3"):
        found.fight_odds(runs=2000, seed=3)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
def test_a_forked_process_can_play_too():
    script = """if True:
        import os, sys, rulewright
        from rulewright.api.fights.studies import study_fight
        play = lambda: study_fight("torg-rooftop", runs=300, seed=1).cases[0].odds[0].wins
        first = play()
        sys.exit(os.waitstatus_to_exitcode(os.wait()[1]) if os.fork() else play() != first)
    """
    environment = {name: value for name, value in os.environ.items() if name != "RULEWRIGHT_V8_FLAGS"}
    assert subprocess.run([sys.executable, "-c", script], env=environment, timeout=120).returncode == 0


@pytest.mark.skipif(not os.path.isdir("/proc/self/task"), reason="it looks at threads in /proc")
@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, -15), (signal.SIGKILL, -9)])
def test_a_long_fight_is_one_process_and_a_signal_ends_it(folder, sent, code):
    """Its first piece alone would take minutes. Nothing is on the PATH, and nothing in the folder is run."""
    slow = "      - {repeat: 9000, do: [{set: {who.skill: 1d2 // 3}}]}\n"
    (folder / "rules.yaml").write_text(source(BRAWL + slow), encoding="utf-8")
    (folder / "long.yaml").write_text(NEVER_ENDS, encoding="utf-8")
    (folder / "random.py").write_text("open('ran', 'w')", encoding="utf-8")
    command = [COMMAND[0], "-P", *COMMAND[1:], "fight", "long.yaml", "--runs", "9999", "--rounds", "10000"]
    with subprocess.Popen(
        command, env=os.environ | {"PATH": ""}, stderr=subprocess.PIPE, start_new_session=True
    ) as running:
        try:
            while running.poll() is None and len(os.listdir(f"/proc/{running.pid}/task")) < 3:
                time.sleep(0.05)
            time.sleep(0.5)
            running.send_signal(sent)
            said = running.communicate(timeout=30)[1]
        finally:
            running.kill()
    assert running.returncode == code and b"Traceback" not in said and not (folder / "ran").exists()
    with pytest.raises(ProcessLookupError):
        os.killpg(running.pid, 0)
