"""The `rulewright` command, as a process of its own."""

import gc
import os
import sys


def run() -> None:
    # Most of what a command makes lasts until it ends, so frequent collections, and a last one, only cost time.
    gc.set_threshold(500_000)
    os.environ.setdefault("RULEWRIGHT_V8_FLAGS", "")  # a command never forks, so V8 may have threads of its own
    from rulewright.frontends.cli import main

    code = main()
    gc.freeze()
    sys.exit(code)


if __name__ == "__main__":
    run()
