"""Seeded random dice terms, expressions and procedures."""

import textwrap

from helpers import source


def term(dice, endless=True):
    sides = dice.choice([2, 3, 4])
    target = lambda: dice.choice(["1", f">={sides}", "<=1", "2"])  # noqa: E731
    modifiers = [f"{name}{dice.randint(0, 3)}" for name in ("kh", "kl", "dh", "dl")]
    modifiers += [f"min{dice.randint(1, 3)}", f"max{dice.randint(1, 3)}", f"ro{target()}", f"!o{target()}"]
    modifiers += [f"rr{target()}", f"!{target()}", f"!!{target()}"] * endless
    counting = dice.choice(["", "", "", f"cs>={dice.randint(1, 3)}", "cs>=2df1"])
    die = "F" if dice.random() < 0.1 and not endless else sides
    return f"{dice.randint(0, 3)}d{die}{''.join(dice.sample(modifiers, dice.randint(0, 3)))}{counting}"


def number(dice, names, depth=2, rolls=True):
    if depth == 0 or dice.random() < 0.25:
        return dice.choice([*names, *names, "1", "2", *["1d2", "1d3"] * rolls])
    a, b = (number(dice, names, depth - 1, rolls) for _ in range(2))
    forms = [f"({a} + {b})", f"({a} - {b})", f"({a} * {b})", f"max({a}, {b})", f"({a} % 3)", f"({a} // 2)"]
    forms += [f"({a} if {test(dice, names, depth - 1, rolls)} else {b})"]
    forms += ["sum([f * 1d2 for f in faces(2d2) if f > 1d2])", f"(min(2, abs({a})))d2", "draw(small)"] * rolls
    return dice.choice(forms)


def test(dice, names, depth=1, rolls=True):
    a, b, c = (number(dice, names, depth, rolls) for _ in range(3))
    return dice.choice(
        [f"{a} > {b}", f"{a} == {b}", f"{a} <= {b} <= {c}", f"{a} > 1 and {b} > 1", f"{a} > 2 or {b} < 2"]
    )


def steps(dice, depth=2):
    names, lines = ["x", "y", "z"], []
    inner = lambda: textwrap.indent(steps(dice, depth - 1), "    ")  # noqa: E731
    for _ in range(dice.randint(1, 2 if depth < 2 else 3)):
        kinds = ["set", "set", "call", "lookup", "stop", "require", "ask", "many"]
        match dice.choice(kinds + ["if", "if", "repeat", "match", "for_each", "while"] * bool(depth)):
            case "set":
                lines.append(f"- set:\n    {dice.choice(names)}: {number(dice, names)}")
            case "call":
                lines.append(
                    f"- call: helper\n  with:\n    n: {number(dice, names, 1)}\n  as: got\n- set:\n    y: got.a + got.b"
                )
            case "lookup":
                lines.append(f"- lookup: small\n- set:\n    {dice.choice(names)}: v + w")
            case "many":
                lines.append("- lookup: small\n  times: 2\n  as: rows\n- set:\n    z: sum([r.v for r in rows])")
            case "ask":
                lines.append(
                    f"- ask: Well?\n  as: sure\n  default: {test(dice, names, 0, False)}\n- set:\n    x: x + sure"
                )
            case "stop" | "require" as verb:
                lines.append(f"- {verb}: {test(dice, names, 0)}")
            case "if":
                lines.append(f"- if: {test(dice, names)}\n  then:\n{inner()}\n  else:\n{inner()}")
            case "repeat":
                lines.append(f"- repeat: {dice.choice(['2', '1d2'])}\n  do:\n{inner()}")
            case "for_each":
                lines.append(f"- for_each: faces(2d2)\n  as: z\n  do:\n{inner()}")
            case "while":
                lines.append(
                    "- set:\n    left: 3\n- while: left > 0\n  do:\n    - set:\n        left: left - 1d2\n        x: x + 1"
                )
            case "match":
                lines.append(f"- match: {number(dice, names, 1)}\n  cases:\n   1-2:\n{inner()}\n   3+:\n{inner()}")
    return "\n".join(lines)


def ruleset(dice):
    return source("""
        tables:
          small:
            roll: 1d3
            columns: {v: integer, w: {type: integer, default: 0}}
            rows:
              1-2: {v: key}
              3:
                v: 5
                steps:
                  - set: {w: 1d2}
        procedures:
          helper:
            inputs: {n: integer}
            outputs: {a: integer, b: integer}
            steps:
              - set: {a: 1d2, b: n + a}
              - require: b != 4
          p:
            outputs: {x: integer, y: integer, z: integer}
            steps:
              - set: {x: 1, y: 1d2, z: 0}
        """) + textwrap.indent(steps(dice), "      ")
