"""Where a reading of the events stands: in which routine, trigger and pass of a loop, and under which tests."""

from collections.abc import Iterator

from rulewright.characters.state import OWN_EVENTS, Cast, Trigger
from rulewright.characters.time import moment_in_words
from rulewright.compiler.program import Program
from rulewright.language.primitives import AGAIN, Routine
from rulewright.play.names import first_clear, is_action, own_name, person, singular, trigger_label
from rulewright.play.recording import Call, Step

from .terms import Fact, Group, Loop, Named, Use, Verdict

_LOOPS = ("repeat", "while", "for_each")


class Context:
    def __init__(self, program: Program, routine: Routine) -> None:
        self.program = program
        self.routine = routine
        self.group: Group | None = None
        self.tests: dict[Step, Fact] = {}
        """For each step that branches or loops, what it went by."""
        self._called_in: Group | None = None
        self._passes: dict[Step, Group] = {}
        """For each loop, its latest pass; and for each change that a feature made, its use."""
        self._callers: list[tuple[Routine, Group | None, Group | None]] = []

    def begin(self, step: Step) -> None:
        """Finds the pass of a loop that the step is in, and starts a new one where the body begins again."""
        if (loop := step.within and self._enclosing(step)) is None:
            self.group = self._called_in
            return
        group = self._passes.get(loop)
        if group is None or (group.loop and group.step and group.step.mark is step.mark):
            outer, title = self._enclosing(loop), group.title if group else self._title_of(loop)
            within = self._passes[outer] if outer else self._called_in
            group = self._passes[loop] = Group(within, step, title, group.loop if group else Loop())
        self.group = group

    def _enclosing(self, step: Step) -> Step | None:
        """The nearest loop, or feature's change, of the same routine."""
        outer = step.within
        while outer and outer.mark and outer not in self._passes:
            if outer.mark.verb in _LOOPS and outer.mark.title != AGAIN:
                break
            outer = outer.within
        return outer

    def begin_use(self, use: Use) -> None:
        """An action is a routine of its own. A change's steps are within the one that stands for it."""
        self.group = Group(self.group, use.step, use.label)
        self.group.use, self.group.bearer, self.group.feature = use, use.who, use.feature
        if use.kind == "action":
            self._called_in = self.group
        elif use.step:
            self._passes[use.step] = self.group

    def called(self, who: str, condition: str) -> str:
        """A character's own name for the feature that they are using, if it is that one."""
        feature = self.program.characters.played_as.get(condition)
        for group in self.group.outwards() if feature and self.group else ():
            if feature and (group.bearer, group.feature) == (who, feature.name):
                return group.title
        return ""

    def _title_of(self, loop: Step) -> str:
        """ "Hit", for `repeat: hits` or `id: hits`; or else the loop's id, and a comma."""
        times = self.tests[loop].term if loop in self.tests and loop.mark and loop.mark.verb == "repeat" else None
        if type(times) is Named and singular(times.name) not in (times.name, "time"):
            return singular(times.name)
        own = first_clear(self.program, [loop.mark.id if loop.mark else None])
        return "" if not own else f"{own}," if singular(own) == own else singular(own)

    def enter(self, call: Call, cast: Cast | None) -> None:
        self._callers.append((self.routine, self._called_in, self.group))
        self.routine = routine = call.invoke.routine
        if isinstance(routine, Trigger) and cast and call.bearer:
            title = trigger_label(self.program, routine, call.fields, cast.characters.entries.get(call.bearer))
            self.group = Group(self.group, call.step, title)
            feature = cast.rules.played_as.get(routine.condition or "")
            self.group.bearer, self.group.feature = person(call.bearer), feature.name if feature else ""
            self.group.comes_unbidden = bool(routine.condition) and routine.event not in OWN_EVENTS
            if cast.clock.round:
                self.group.moment = moment_in_words(cast.rules, cast.clock)
        elif call.about:
            self.group = Group(self.group, call.step, "")
            self.group.bearer = person(call.about)
        self._called_in = self.group

    def leave(self) -> None:
        self.routine, self._called_in, self.group = self._callers.pop()

    @property
    def in_trigger(self) -> bool:
        return isinstance(self.routine, Trigger) or any(isinstance(each[0], Trigger) for each in self._callers)

    def _held(self, step: Step) -> bool:
        return step in self.tests and bool(self.tests[step].value)

    def _ids(self, step: Step | None, calls: int) -> Iterator[str | None]:
        """Of the step, those that it is within and its callers; but not of an `if` whose `else` it is in."""
        first = step
        while step and step.mark and calls >= 0:
            if step is first or step.mark.verb != "if" or self._held(step):
                yield step.mark.id
            routine = step.call.invoke.routine if step.call and step.within is None else None
            set_off = routine and (isinstance(routine, Trigger) or is_action(routine))
            if step.mark.kind == "row" or step.mark.verb == "feature" or set_off:  # what led here says little of it
                return
            calls -= step.within is None
            step = step.within or (step.call.step if step.call else None)

    def purpose(self, step: Step | None, calls: int = 1) -> str | None:
        """What the dice of a step are for, by the ids nearest to it."""
        return first_clear(self.program, self._ids(step, calls))

    def wider_purpose(self, step: Step | None) -> str | None:
        if step and step.mark and step.mark.verb == "feature":
            return self.program.characters.features[step.mark.feature].label
        if self.group and self.group.use:
            return self.purpose(step)
        routines = [self.routine, *(caller[0] for caller in reversed(self._callers))]
        return first_clear(self.program, self._ids(step, calls=len(routines))) or own_name(self.program, routines)

    def qualifier(self, step: Step) -> str:
        """The special case that a step is for, unless the test of it has a line that says so."""
        guard = step.within
        if not (guard and guard.mark and step.mark and guard.mark.verb == "if" and self._held(guard)):
            return ""
        verdict = self.tests[guard].term
        if type(verdict) is not Verdict or verdict.reasons:
            return ""
        return first_clear(self.program, [guard.mark.id, step.mark.id]) or (verdict.flags[-1] if verdict.flags else "")
