"""new"""

import json
import os
import re
from pathlib import Path
from string import Template

import click

from rulewright.api import rulesets as api
from rulewright.compiler.loading import shipped
from rulewright.compiler.loading.layers import find_bundled, stack_parts
from rulewright.compiler.program import Program
from rulewright.language.problems import Error

from .terminal import say

SCHEMA_FILE = "ruleset.schema.json"
_HEADING = """\
# yaml-language-server: $$schema=$schema
# The line above gives your editor completion and help. After an edit, run:
#   rulewright check $file
#   rulewright test $file
format: 1
id: $id
name: $name
"""
_OWN_RULES = """\
description: Say here what these rules cover.

# Options are settings that a GM can change without editing a step.
options:
  minimum_damage:
    type: integer
    default: 1
    description: The least that a hit can deal.

tables:
  mishaps:
    roll: 1d6
    rows:
      1-4: The blow leaves a bruise.
      5-6: The target is knocked back {1d4} paces.

procedures:
  # Try it: rulewright run $file hit armour=2
  hit:
    description: One weapon hit.
    inputs:
      weapon:
        type: dice
        default: 1d8
        description: The weapon's damage dice.
      armour:
        type: integer
        min: 0
        default: 0
        description: The target's armour.
    steps:
      # A step has one verb, such as set, if or say. Its id is where a house rule can attach.
      - id: damage
        set:
          damage: max(minimum_damage, roll(weapon) - armour)
      - id: mishap
        if: damage >= 6
        then:
          - say: A heavy hit. {draw(mishaps)}
    outputs:
      damage: integer
    # An example gives the dice and the result to expect, so that a later edit cannot break it unseen.
    examples:
      - name: Armour never stops everything
        inputs: {armour: 5}
        dice: [2]
        expect: {damage: 1}
      - name: A bruise
        dice: [6, 1]
        expect: {damage: 6}
      - name: Knocked back
        dice: [8, 5, 3]
        says: 3 paces
"""


@click.command()
@click.argument("name")
@click.option("--extends", "base", metavar="RULESET", help="Start house rules on top of this ruleset.")
@click.option(
    "--change",
    "steps",
    multiple=True,
    metavar="PROCEDURE.STEP",
    help='Start from a copy of this step of the base. "show RULESET PROCEDURE" lists the ids.',
)
def new(name: str, base: str | None, steps: tuple[str, ...]) -> None:
    """Write a commented starter ruleset, NAME.yaml."""
    if steps and not base:
        raise Error("--change needs --extends, to say whose step it is")
    path = Path(name if name.endswith((".yaml", ".yml")) else f"{name}.yaml")
    ruleset_id = re.sub(r"[^a-z0-9_.]+", "-", path.stem.lower()).strip("-_.")[:100] or "my-rules"
    title = json.dumps(re.sub(r"[-_]", " ", path.stem).capitalize(), ensure_ascii=False)
    values = {"schema": SCHEMA_FILE, "file": " ".join(str(path).split()), "id": ruleset_id, "name": title}
    text, line = Template(_HEADING).substitute(values), None
    if not base:
        text += Template(_OWN_RULES).substitute(values)
    else:
        rules = api.load(base)
        text += f"extends: {_quoted(_reference(base, path))}\n"
        if steps:
            text, line = _with_steps(text, path.resolve(), steps)
        else:
            text += _guide(api.program_of(rules))
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise Error(f"{path} already exists, and is left as it is; choose another name") from None
    say(f"Wrote {path}" + (f"; the step to change is at line {line}" if line else ""))
    if not (schema := path.with_name(SCHEMA_FILE)).exists():
        schema.write_text(shipped.schema_text("ruleset"), encoding="utf-8")
        say(f"Wrote {schema}, for your editor")
    if base and _reference(base, path).startswith(".."):
        say("Its base is outside its folder, so give commands a --root that holds both.")


def _reference(base: str, path: Path) -> str:
    parts = stack_parts(base, Path())
    return "+".join(
        each if find_bundled(each) else Path(os.path.relpath(each, path.parent)).as_posix() for each in parts
    )


def _quoted(reference: str) -> str:
    return json.dumps(reference) if re.search(r"[^-+.a-zA-Z0-9_/]", reference) else reference


def _with_steps(text: str, path: Path, steps: tuple[str, ...]) -> tuple[str, int]:
    """Also gives the line of the last."""
    from rulewright.editing.changing import changed
    from rulewright.editing.documents import Document
    from rulewright.editing.step_changes import change_by_id

    for step in steps:
        document = Document(text, path, root=Path(path.anchor))
        done = changed(document, change_by_id(api.program_of(api.Ruleset(document.loaded)), step))
        text = done["source"]
    return text, done["selection"]["start"]["line"]


def _guide(base: Program) -> str:
    lines = [""]
    if base.options:
        lines += ["# To change an option, take away the # before options and before its name.", "# options:"]
        for name, option in base.options.items():
            lines.append(f"#   {name}: {json.dumps(option.to_json()['default']).strip(chr(34))}")
        lines.append("")
    ids: dict[str, list[str]] = {}
    for mark in base.compile_the_rest().marks:
        if mark.id:
            ids.setdefault(mark.within, []).append(" ".join(mark.id.split()))
    lines += ["# A change goes before or after a step, or replaces it. These are the steps' ids:"]
    lines += [f"#   {owner}: {', '.join(names)}" for owner, names in ids.items()]
    if procedure := next(iter(base.procedures), None):
        lines += [
            "changes:",
            f"  - in: {procedure}",
            "    at: start",
            "    steps:",
            "      - say: House rules are in play.",
        ]
    return "\n".join(lines) + "\n"
