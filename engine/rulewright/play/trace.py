"""Makes the trace from a recording: one entry for each step, table roll and row."""

from typing import Any

from rulewright.characters.state import REFILLS, TURN_EVENTS, Trigger
from rulewright.language.captions import TraceKind
from rulewright.language.problems import shorten
from rulewright.language.values import Value, as_answer, as_text, as_written, to_json

from .equations import worded
from .names import is_bookkeeping
from .recording import Answered, Call, Computed, Noticed, Recording, Return, Rolled, Said, Step
from .shapes import TraceEntry

_ENTRY_LENGTH = 40
_CUT = "The trace stops here, at its limit (trace_length). The result is complete."


class _Full(Exception):
    pass


def trace_of(recording: Recording, most_events: int | None = None) -> list[TraceEntry]:
    writer = _Writer(recording)
    try:
        for event in recording.events[:most_events]:
            if write := _WRITERS.get(type(event)):
                write(writer, event)
    except _Full:
        writer.room = 10**6
        writer.line(writer.entry("cut"), "notice", _CUT)
    return writer.entries


class _Writer:
    def __init__(self, recording: Recording) -> None:
        self.program = recording.program
        self.room = recording.program.limits.trace_length
        self.entries: list[TraceEntry] = []
        self._lines = 0
        self._depth = 0
        self._bearer: str | None = None
        self._rolled: dict[str, Value] = {}
        """The dice of the step in hand. Others in the frame are left over from earlier steps."""
        self._callers: list[tuple[int, str | None, dict[str, Value]]] = []

    def _use(self, length: int) -> None:
        self.room -= length
        if self.room < 0:
            raise _Full

    def entry(self, verb: str) -> TraceEntry:
        entry: TraceEntry = {
            "verb": verb,
            "id": None,
            "note": None,
            "file": None,
            "line": None,
            "in": None,
            "depth": self._depth,
            "expression": None,
            "dice": [],
            "set": {},
            "lines": [],
        }
        if self._bearer:
            entry["character"] = self._bearer
        self.entries.append(entry)
        return entry

    def line(self, entry: TraceEntry, kind: TraceKind, text: str) -> None:
        # A step that calls out gets lines after those of later entries, so each line is numbered.
        entry["lines"].append({"kind": kind, "text": text, "order": self._lines, "shown": kind != "detail"})
        self._lines += 1
        self._use(len(text))

    def _set(self, entry: TraceEntry, name: str, value: Value) -> None:
        entry["set"][name] = shown = to_json(value)
        self._use(1 if isinstance(shown, int) else len(str(shown)))

    def step(self, step: Step) -> None:
        if (mark := step.mark) is None:
            self.entry("time")
            self._use(_ENTRY_LENGTH)
            return
        entry = self.entry(mark.verb)
        entry["id"], entry["note"], entry["in"] = mark.id, mark.note, mark.within
        entry["file"], entry["line"] = mark.place.source.name, mark.place.line
        entry["depth"] += mark.depth
        if self._bearer and step.call and isinstance(trigger := step.call.invoke.routine, Trigger):
            feature = self.program.characters.played_as.get(trigger.condition or "")
            owner = feature.name if feature else None if trigger.condition == REFILLS else trigger.condition
            entry["trigger"] = {"condition": owner, "event": trigger.event}
        self._rolled = {}
        self._use(_ENTRY_LENGTH + len(mark.note or ""))

    def computed(self, event: Computed) -> None:
        if event.step is None or event.caption.role in ("unseen", "cast", "feature_end"):
            return
        if event.caption.role == "feature":
            return self._used(event, self.entries[event.step.index])
        entry, sets, value = self.entries[event.step.index], event.caption.sets, event.value
        filled, kind, lines, length = worded(self.program, event, self._rolled)
        if filled:
            entry["expression"] = f"{entry['expression']}; {filled}" if entry["expression"] else filled
        if event.step.mark and event.step.mark.title == "refill" and entry["trigger"]["event"] in TURN_EVENTS:
            kind = "detail"
        # A step that was skipped matters if its note says what it would have done.
        shown = kind != "detail" and (kind != "skipped" or bool(entry["note"]))
        for text in lines:
            entry["lines"].append({"kind": kind, "text": text, "order": self._lines, "shown": shown})
            self._lines += 1
        if sets and (type(value) is int or type(value) is bool):
            entry["set"][sets] = value
        elif sets:
            self._set(entry, sets, value)
        self._use(length)

    def _used(self, event: Computed, entry: TraceEntry) -> None:
        who, label = event.value
        if event.caption.words == "change":
            self.line(entry, "call", f"{who}'s {label}:")
        else:
            self.line(entry, "notice", f"{who} uses {label}")

    def rolled(self, event: Rolled) -> None:
        self._rolled[event.roll.target] = value = event.value
        if event.step and event.throws:
            entry = self.entries[event.step.index]
            faces = [face for throw in event.throws for face in throw.faces]
            entry["dice"] += faces
            self.room -= min(self.room, 2 * len(faces))
            account = shorten("; ".join([each for throw in event.throws for each in throw.happened]), 2000)
            total = "" if account == as_text(value) else f" → {as_written(value)}"
            self.line(entry, "dice" if faces else "detail", f"rolled {event.dice}: {account}{total}")

    def said(self, event: Said) -> None:
        if event.step:
            self.line(self.entries[event.step.index], "say", event.text)

    def noticed(self, event: Noticed) -> None:
        if event.step and event.words:
            untold = event.notice.condition and is_bookkeeping(self.program, (event.notice.condition,))
            self.line(self.entries[event.step.index], "detail" if untold else "notice", event.words)

    def answered(self, event: Answered) -> None:
        if event.step:
            entry, by_default = self.entries[event.step.index], " (the default)" if event.by_default else ""
            self.line(entry, "answer", f"{event.prompt} {as_answer(event.answer)}{by_default}")
            self._set(entry, event.ask.target, event.answer)

    def call(self, call: Call) -> None:
        self._callers.append((self._depth, self._bearer, self._rolled))
        self._depth, self._bearer, self._rolled = 0, call.bearer, {}
        if call.step and call.step.mark:
            entry = self.entries[call.step.index]
            is_call = call.invoke.shown and entry["verb"] == "call"
            self._depth = entry["depth"] + is_call
            if is_call:
                self.line(entry, "call", f"{call.invoke.routine.name}:")

    def returned(self, event: Return) -> None:
        self._depth, self._bearer, self._rolled = self._callers.pop()
        invoke, step = event.call.invoke, event.call.step
        if step and invoke.shown and invoke.into:
            self._set(self.entries[step.index], invoke.into, event.outputs)
        elif step:
            for name in invoke.spread:
                self._set(self.entries[step.index], name, event.outputs[name])


_WRITERS: dict[type, Any] = {
    Step: _Writer.step,
    Computed: _Writer.computed,
    Rolled: _Writer.rolled,
    Said: _Writer.said,
    Noticed: _Writer.noticed,
    Answered: _Writer.answered,
    Call: _Writer.call,
    Return: _Writer.returned,
}
