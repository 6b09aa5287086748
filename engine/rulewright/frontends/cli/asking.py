"""What the commands for odds and for fights share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from .arguments import Decorator


def once(flag: str, metavar: str, help: str) -> Decorator:
    """A flag that is refused if it comes twice, where click would drop the first in silence."""

    def only(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> str | None:
        if len(set(values)) > 1:
            raise click.UsageError(f"{flag} can be given only once", context)
        return values[0] if values else None

    return click.option(flag, metavar=metavar, help=help, multiple=True, callback=only)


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
