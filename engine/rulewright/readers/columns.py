"""Tells which of a grid's columns holds the roll, the names or the chances."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rulewright.language.fields import ANY, Field
from rulewright.language.keys import Span

from . import layouts
from .cells import guess_type
from .found import DASHES, ROLES, Findings, Grid, Role
from .headers import (
    COUNTING_WORDS,
    WEIGHT_WORDS,
    Start,
    header_word,
    is_figure,
    is_roll_header,
    looks_like_key,
    match_headers,
    name_column,
)
from .rolls import die_in, read_span

_FROM_TO = (("min", "max"), ("from", "to"), ("low", "high"), ("start", "end"))


class Columns:
    """A grid, parted into its header and its rows."""

    def __init__(self, grid: Grid, start: Start, title: str, findings: Findings, in_prose: bool) -> None:
        self.title = title
        self.findings = findings
        self.choices = findings.choices
        self.in_prose = in_prose
        header = grid[start.row - 1] if start.has_header else [cell._replace(text="") for cell in grid[start.row]]
        rows = [row for row in grid[start.row :] if any(a.text != b.text for a, b in zip(row, header, strict=True))]
        if name_column([header_word(cell.text) for cell in header]) == 0 and not any(map(self.choices.of, ROLES)):
            header, rows = layouts.named_parts_stacked(header, rows)
        self.header_cells, self.rows = layouts.with_dice_as_digits(header, rows)
        self.header = [cell.text for cell in self.header_cells]
        self.names = [header_word(text) for text in self.header]
        self.above = [" ".join(cell.text for cell in row if cell.text) for row in grid[: start.row - start.has_header]]
        self.line = header[0].line
        findings.headers += [text or str(number) for number, text in enumerate(self.header, 1)]

    @property
    def width(self) -> int:
        return len(self.header)

    def chosen(self, role: Role) -> int | None:
        choice = self.choices.of(role)
        if not choice or self.is_refused(role):
            return None
        at = self.names.index(header_word(choice)) if header_word(choice) in self.names else None
        if at is None and re.fullmatch("[0-9]{1,3}", choice) and 0 < int(choice) <= self.width:
            at = int(choice) - 1
        if at is not None:
            self.findings.chosen.add(role)
        return at

    def is_refused(self, role: Role) -> bool:
        return self.choices.of(role).lower() == "none"

    def is_declared(self, at: int) -> bool:
        return match_headers([self.header[at]], dict.fromkeys(self.choices.declared, Field(ANY))) != [None]

    def weight_column(self) -> int | None:
        found = (at for at, name in enumerate(self.names) if name in WEIGHT_WORDS - self.choices.declared)
        return None if self.is_refused("weight") else next(found, None)

    def required_name_column(self) -> int | None:
        if "key" in self.names:
            return self.names.index("key")
        if (at := name_column(self.names)) is not None and (self.names[at] == "name" or not self.is_declared(at)):
            return at
        worded = (at for at in range(self.width) if not any(looks_like_key(row[at]) for row in self.rows))
        return next((at for at in worded if not self.is_declared(at)), at)

    def catalogue_key(self) -> int | None:
        """The column of names, if these are things with figures, such as weapons, and not results to roll for."""
        key = name_column(self.names)
        others = [at for at, name in enumerate(self.names) if at != key and name not in WEIGHT_WORDS]
        if key is None or self.is_refused("key"):
            return None
        if self.choices.by_name is False:
            is_spare = self.choices.declared and not self.is_declared(key)
            return key if is_spare and any(map(self.is_declared, range(self.width))) and not self.in_prose else None
        types = (guess_type(self.header[at], [row[at].text for row in self.rows]) for at in others)
        return key if any(not found.is_prose or misfit is not None for found, misfit in types) else None

    def has_figures_beside_words(self) -> bool:
        """Whether the first column could be names, whatever its header: words, with figures beside most of them."""
        figured = sum(any(is_figure(cell.text) or cell.text[:1].isdigit() for cell in row[1:]) for row in self.rows)
        return 2 * figured > len(self.rows) and not any(looks_like_key(row[0]) for row in self.rows)

    def is_ladder(self) -> bool:
        """Whether the first column holds levels or ranks, such as Novice, 1, 2-3. No die could roll the word."""
        words = [row for row in self.rows if row[0].text and row[-1].text and not looks_like_key(row[0])]
        is_headed = bool(self.header[0]) and not is_roll_header(self.header[0]) and not self.die_in_title()
        return is_headed and self.roll_columns() == [0] and any(row[0].text.isalpha() for row in words)

    def die_in_title(self) -> str | None:
        return next(filter(None, map(die_in, [*self.above, *[self.title] * self.in_prose])), None)

    def join_from_and_to(self) -> None:
        for low, high in ((self.names.index(a), self.names.index(b)) for a, b in _FROM_TO if {a, b} <= {*self.names}):
            written = ["-".join(filter(None, (row[low].text, row[high].text))) for row in self.rows]
            if self.names[low] in self.choices.declared or not self.may_be_roll(low, list(map(read_span, written))):
                continue
            if all(row[low].text.lstrip("-").isdigit() for row in self.rows if row[low].text):
                for row, text in zip(self.rows, written, strict=True):
                    row[low] = row[low]._replace(text=text)
                    del row[high]
                self.header[low] = self.names[low] = "roll"
                del self.header[high], self.names[high], self.header_cells[high]
                return

    def may_be_roll(self, at: int, spans: Sequence[Span | None]) -> bool:
        """Beside a column of names, numbers are a roll only if they run as one: distances and levels do not."""
        if name_column(self.names) is None:
            return True
        found = sorted(filter(None, spans))
        is_apart = not any(one.overlaps(after) for one, after in pairwise(found))
        if is_apart and at == 0 and (self.choices.by_name is False or any(span.low < span.high for span in found)):
            return True
        steps = [one.high + 1 == after.low for one, after in pairwise(found)]
        return bool(found) and (found[0].low <= 4 or found[0].low == 11) and 3 * sum(steps) >= 2 * len(steps)

    def names_a_roll(self, at: int) -> bool:
        return is_roll_header(self.header[at]) and self.names[at] not in COUNTING_WORDS

    def is_doubtful_roll(self, at: int) -> bool:
        if self.names_a_roll(at) or self.die_in_title():
            return False
        spans = [span for span in layouts.spans_of(row[at] for row in self.rows) if span]
        has_ranges = any(span.low < span.high for span in spans) and layouts.is_unbroken(spans)
        is_plain = not self.header[at] and not any(one.overlaps(after) for one, after in pairwise(sorted(spans)))
        return not (has_ranges or is_plain)

    def is_figure(self, at: int) -> bool:
        """Whether numbers that could be a roll are rather a figure of each row, such as its range or its level."""
        if self.names_a_roll(at) or not self.header[at]:
            return False
        spans = layouts.spans_of(row[at] for row in self.rows)
        if self.names[at] in self.choices.declared or not self.may_be_roll(at, spans):
            return True
        counts_rows = at == 0 and self.names[at] in COUNTING_WORDS
        has_ranges = any(span and span.low < span.high for span in spans)
        is_beside_figures = self.width > 2 and self.choices.by_name is None and self.catalogue_key() is not None
        return is_beside_figures and not (counts_rows or has_ranges)

    def roll_columns(self) -> list[int]:
        found: list[int] = []
        for at in range(self.width):
            is_named = die_in(self.header[at]) if found else is_roll_header(self.header[at])
            if not (is_named or found or at == 0 < self.width - 1) or self.names[at] in WEIGHT_WORDS:
                continue
            cells = [row[at] for row in self.rows if row[at].text not in DASHES]
            if 2 * sum(map(looks_like_key, cells)) <= len(cells):
                continue
            if (is_named or self.runs_like(at, found[0])) if found else not self.is_figure(at):
                found.append(at)
        has_named = [at for at in found if is_roll_header(self.header[at])]
        # A first column of plain numbers beside a named roll is an index or a price, unless it runs as the roll does.
        return (
            found[1:] if has_named and has_named[0] > 0 == found[0] and not self.runs_like(0, has_named[0]) else found
        )

    def runs_like(self, at: int, other: int) -> bool:
        """Unbroken ranges that end where another roll column's do, or that carry on from them under its header."""
        spans, others = ([s for row in self.rows if (s := read_span(row[each].text))] for each in (at, other))
        if not spans or not others or any(one.high + 1 != after.low for one, after in pairwise(spans)):
            return False
        repeats = self.header[at] == self.header[other] and bool(self.header[at])
        same_ends = (spans[0].low, spans[-1].high) == (others[0].low, others[-1].high)
        return repeats or (same_ends and any(span.low < span.high for span in spans))

    def columns_beside(self, roll: int, rolls: list[int]) -> list[int]:
        others = [at for at in range(self.width) if at not in rolls]
        after = next((at for at in others if at > roll), self.width)
        end = next((at for at in rolls if at > after), self.width)
        return [at for at in others if at < rolls[0] or after <= at < end]
