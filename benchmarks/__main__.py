"""Runs the named benchmarks, or all of them, and prints a Markdown table. Exits 1 if a target is missed."""

import compileall
import sys
from importlib import import_module
from pathlib import Path

import rulewright

NAMES = (
    "running",
    "checking",
    "limits",
    "odds",
    "fights",
    "features",
    "asking",
    "encounters",
    "serving",
    "tables",
    "editing",
    "page",
    "browser",
)


def main(names: list[str]) -> int:
    # An install compiles every package once, as it has the peers; a checkout may never have been.
    compileall.compile_dir(Path(rulewright.__file__).parent, quiet=1)
    print("| Measure | Ours | Against | Ratio | Target |\n|---|---|---|---|---|")
    missed = False
    for name in names or NAMES:
        for figure in import_module(f".{name}", __package__).figures():
            print(figure, flush=True)
            missed |= not figure.holds
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
