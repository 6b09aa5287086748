"""The `encounter` command and its actions."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from rulewright.api.encounters import files
from rulewright.api.encounters.encounter import Encounter, history_of
from rulewright.characters.roster import character_called
from rulewright.language.inputs import match_name
from rulewright.language.problems import Error, Fault
from rulewright.language.values import as_text
from rulewright.reports.figures import Side
from rulewright.reports.odds_tables import Case

from . import prompting
from .advice import advise, advise_flag
from .arguments import inputs_flag, json_flag, option_flag, read_pairs, root_flag, split_pair, together
from .encounter_playing import change, opened, play, warn
from .encounter_table import print_character, print_table
from .fight import Fighting, fight_flags
from .odds import Asking, asking_flags
from .terminal import print_json, say

play_flags = together(prompting.play_flags, advise_flag)
_pairs = click.argument("pairs", nargs=-1, metavar="[NAME=VALUE]...")
_side = click.option("--side", metavar="SIDE", help="The side that they fight on.")
_by = click.option("--by", metavar="NAME", help="The character who is its source.")


@click.group()
@click.argument("file", type=click.Path(path_type=Path))
@click.pass_context
def encounter(context: click.Context, file: Path) -> None:
    """Keep track of characters, conditions and time, in one FILE."""
    context.obj = file


@encounter.command()
@click.argument("ruleset")
@option_flag
@root_flag
@click.pass_obj
def new(file: Path, ruleset: str, options: tuple[str, ...], root: str | None) -> None:
    """Start an encounter. An existing file is never overwritten."""
    say(f"Started {file}, under {files.create(file, ruleset, read_pairs(options), root).ruleset.name}")


@encounter.command()
@click.argument("ruleset")
@root_flag
@click.pass_obj
def use(file: Path, ruleset: str, root: str | None) -> None:
    """Go on under another ruleset, or one that has moved."""
    warn(rebound := files.rebind(file, ruleset, root))
    say(f"{file} now uses {rebound.ruleset.name}")


@encounter.command()
@_pairs
@click.pass_obj
def options(file: Path, pairs: tuple[str, ...]) -> None:
    """List the ruleset's options as they stand, or set some."""
    if pairs:
        change(file, lambda each: each.set_options(read_pairs(pairs)))
    else:
        chosen = opened(file).show()["options"]
        say("\n".join(f"{name}: {as_text(value)}" for name, value in chosen.items()) or "The ruleset has no options.")


@encounter.command()
@click.argument("name")
@_pairs
@click.option("--like", metavar="STOCK", help="Start from a stock character.")
@click.option("--copies", type=int, help="Add so many, numbered.")
@_side
@play_flags
@click.pass_obj
def add(file: Path, /, name: str, pairs: tuple[str, ...], **flags: Any) -> int:
    """Add a character, with any sheet values that differ from the defaults."""
    details = {key: flags.pop(key) for key in ("like", "copies", "side")}
    return play(file, partial(Encounter.add, name=name, sheet=read_pairs(pairs), **details), flags)


@encounter.command()
@click.argument("party_file")
@play_flags
@click.pass_obj
def party(file: Path, /, party_file: str, **flags: Any) -> int:
    """Add everyone in a YAML or CSV file, or in a bundled fight."""
    return play(file, partial(Encounter.add_party, party=party_file), flags)


@encounter.command()
@click.argument("name")
@_pairs
@_side
@click.option("--rename", metavar="NAME", help="Their new name.")
@play_flags
@click.pass_obj
def edit(file: Path, /, name: str, pairs: tuple[str, ...], **flags: Any) -> int:
    """Change a character's sheet, side or name. hp=5 sets a value, hp+=5 adds, and hp-=5 takes away."""
    details = {key: flags.pop(key) for key in ("side", "rename")}
    return play(file, partial(Encounter.edit, name=name, sheet=read_pairs(pairs), **details), flags)


@encounter.command()
@click.argument("name")
@play_flags
@click.pass_obj
def remove(file: Path, /, name: str, **flags: Any) -> int:
    """Take a character out of the encounter."""
    return play(file, partial(Encounter.remove, name=name), flags)


@encounter.command()
@click.argument("names", nargs=-1)
@click.option(
    "--roll",
    "by",
    is_flag=False,
    flag_value="",
    metavar="[HOW]",
    help='Roll it: by the rule that the ruleset has, by a procedure, or by dice such as "1d10 + self.agility".',
)
@play_flags
@click.pass_obj
def order(file: Path, /, names: tuple[str, ...], by: str | None, **flags: Any) -> int:
    """Set the turn order, or roll it."""
    if bool(names) == (by is not None):
        raise click.UsageError("give either the names in order, or --roll")
    if by is not None:
        return play(file, partial(Encounter.roll_order, by=by), flags)
    change(file, lambda each: each.set_order(names))
    return 0


@encounter.command()
@click.argument("procedure")
@_pairs
@inputs_flag
@play_flags
@click.pass_obj
def run(file: Path, /, procedure: str, pairs: tuple[str, ...], inputs_file: str | None, **flags: Any) -> int:
    """Run a procedure. A character is given by name, as in target=Ada; the first defaults to whose turn it is."""
    action = partial(Encounter.run, procedure=procedure, inputs=read_pairs(pairs, inputs_file))
    return play(file, action, flags)


@encounter.command()
@click.argument("action")
@click.argument("words", nargs=-1, metavar="[target=NAME[,NAME]]")
@click.option("--by", metavar="NAME", help="Who does it, if not whoever has the turn.")
@play_flags
@click.pass_obj
def act(file: Path, /, action: str, words: tuple[str, ...], by: str | None, **flags: Any) -> int:
    """Take one of the actions that "show" lists. With no target, it is aimed as the tactics would aim it."""
    pairs = [split_pair(each if "=" in each else f"target={each}") for each in words]
    if strays := [name for name, _ in pairs if not match_name(name, ("target", "targets"))]:
        raise Error(f'an action takes only target=NAME, not {strays[0]}; "edit" changes the fields of a feature')
    target = ",".join(names for _, names in pairs) or None
    return play(file, partial(Encounter.act, action=action, target=target, by=by), flags)


@encounter.command()
@click.argument("condition")
@click.argument("name")
@_pairs
@click.option("--for", "time", metavar="TIME", help='How long it lasts, as in "3 rounds".')
@_by
@click.option("--while", "sustained_by", metavar="CONDITION", help="It ends when its source loses this condition.")
@play_flags
@click.pass_obj
def apply(file: Path, /, condition: str, name: str, pairs: tuple[str, ...], **flags: Any) -> int:
    """Put a condition on a character."""
    details = {key: flags.pop(key) for key in ("time", "by", "sustained_by")}
    action = partial(Encounter.apply, condition=condition, name=name, fields=read_pairs(pairs), **details)
    return play(file, action, flags)


@encounter.command()
@click.argument("condition")
@click.argument("name")
@_by
@play_flags
@click.pass_obj
def end(file: Path, /, condition: str, name: str, by: str | None, **flags: Any) -> int:
    """Take a condition off a character."""
    return play(file, partial(Encounter.remove_condition, condition=condition, name=name, by=by), flags)


@encounter.command("next")
@click.option("--auto", is_flag=True, help="Also play the new turn, by the ruleset's tactics.")
@play_flags
@click.pass_obj
def next_turn(file: Path, /, auto: bool, **flags: Any) -> int:
    """End the turn, and start the next."""
    return play(file, partial(Encounter.next_turn, auto=auto), flags)


@encounter.command()
@play_flags
@click.pass_obj
def auto(file: Path, /, **flags: Any) -> int:
    """Play the turn under way by the ruleset's tactics."""
    return play(file, Encounter.play_turn, flags)


@encounter.command()
@click.argument("event")
@click.argument("name", required=False)
@_pairs
@play_flags
@click.pass_obj
def event(file: Path, /, event: str, name: str | None, pairs: tuple[str, ...], **flags: Any) -> int:
    """Raise an event, for one character or for everyone, with any fields that it has."""
    if name and "=" in name:
        pairs = (name, *pairs)
        name = None
    return play(file, partial(Encounter.event, event=event, name=name, fields=read_pairs(pairs)), flags)


@encounter.command()
@click.argument("time", nargs=-1, required=True)
@play_flags
@click.pass_obj
def wait(file: Path, /, time: tuple[str, ...], **flags: Any) -> int:
    """Let time pass, as in "10 minutes", playing every turn in it."""
    return play(file, partial(Encounter.wait, time=" ".join(time)), flags)


@encounter.command()
@click.pass_obj
def undo(file: Path) -> None:
    """Take back the last action."""
    with files.retracing(file) as retraced:
        undone = retraced.undo()
    warn(retraced)
    say(f"Undone: {undone}")
    for line in history_of(retraced).undone[-1].entry["story"]:
        say(f"  {line}", dim=True)


@encounter.command()
@click.pass_obj
def redo(file: Path) -> None:
    """Put back what undo took, if nothing has been done since."""
    with files.retracing(file) as retraced:
        redone = retraced.redo()
    warn(retraced)
    say(f"Redone: {redone}")


@encounter.command()
@click.argument("name", required=False)
@click.option("--all", "everything", is_flag=True, help="Show every field of the sheet, by the name that edit takes.")
@json_flag
@click.pass_obj
def show(file: Path, name: str | None, everything: bool, as_json: bool) -> None:
    """Show whose turn it is and everyone at a glance, or one character in full."""
    shown = opened(file)
    view, program = shown.show(), history_of(shown).program
    try:
        name = name and character_called(name, view["order"])
    except Fault as fault:
        raise fault.as_error() from None
    if as_json:
        print_json(view["characters"][name] if name else view)
    elif name:
        print_character(program, name, view["characters"][name], everything)
    else:
        print_table(program, view, everything)


@encounter.command()
@json_flag
@click.pass_obj
def log(file: Path, as_json: bool) -> None:
    """Tell the story so far."""
    entries = opened(file).log
    if as_json:
        print_json({"log": entries})
        return
    for number, entry in enumerate(entries, 1):
        dice = (
            f"  (dice: {', '.join(map(str, entry['dice'][:30]))})"
            if isinstance(entry.get("dice"), list) and entry["dice"]
            else ""
        )
        say(f"{number}. {entry['title']}{dice}", bold=True)
        for line in entry["story"]:
            say(f"     {line}")


@encounter.command()
@click.argument("procedure", required=False)
@_pairs
@asking_flags
@click.pass_obj
def odds(file: Path, /, procedure: str | None, pairs: tuple[str, ...], **flags: Any) -> None:
    """Give the odds of a procedure, of --wait, or of both, as in: --wait 3 --of Ada.dead."""
    asking = Asking(**flags)
    found = asking.ask(partial(opened(file).odds, procedure, read_pairs(pairs)))
    asking.report([Case(None, [Side("", found)])], " ".join(filter(None, (procedure, *pairs, asking.wait))))


@encounter.command()
@fight_flags
@click.pass_obj
def fight(file: Path, /, **flags: Any) -> None:
    """Give the odds of the fight from where it stands, if the ruleset's tactics play everyone. Nothing changes."""
    Fighting(**flags).report(opened(file), file.stem)


encounter.add_command(advise)
