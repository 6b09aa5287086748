"""What the commands for odds and for fights share."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import click

from rulewright.language.problems import printable

from .arguments import Decorator

_MANY_FIGHTS, _MANY_SECONDS = 20_000, 2


def once(flag: str, metavar: str, help: str) -> Decorator:
    """A flag that is refused if it comes twice, where click would drop the first in silence."""

    def only(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> str | None:
        if len(set(values)) > 1:
            raise click.UsageError(f"{flag} can be given only once", context)
        return values[0] if values else None

    return click.option(flag, metavar=metavar, help=help, multiple=True, callback=only)


def rows_as_they_come(planned: int) -> Callable[[Iterable[str]], None]:
    """Given the rows so far of long work, it shows the new ones, which stay on the screen if the work is stopped."""
    began, shown = time.monotonic(), set[str]()

    def show(rows: Iterable[str]) -> None:
        is_slow = sys.stderr.isatty() and time.monotonic() - began > _MANY_SECONDS
        for row in rows if is_slow or planned >= _MANY_FIGHTS else ():
            if row not in shown:
                shown.add(row)
                print(printable(row), file=sys.stderr, flush=True)

    return show


@contextmanager
def progress_bar(doing: str, total: int | None) -> Iterator[Callable[[int], object] | None]:
    if not total or not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(f"{doing} (Ctrl-C stops)", total=None)
        yield lambda done: bar.update(task, completed=done, total=total)
