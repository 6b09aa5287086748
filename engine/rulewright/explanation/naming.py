"""Names for the characters whom no one named: "Knight attacks ogre", and not "Attacker attacks target"."""

from collections import Counter

from rulewright.characters.access import ties
from rulewright.characters.state import Cast
from rulewright.language.problems import Error
from rulewright.language.values import Record, Value, Who
from rulewright.play.names import person
from rulewright.play.runs import Run


def with_names(run: Run) -> Run:
    """The same run played again under those names, since narration holds them too. A result keeps the inputs' names."""
    task, cast = run.task, run.task.cast
    if cast is None or not task.unnamed or any(map(ties, cast.characters.values())):
        return run
    wanted = {name: cast.rules.stock[like].label if like else person(name) for name, like in task.unnamed}
    uses = Counter(wanted.get(name, name).lower() for name in cast.characters)
    names = {name: new if uses[new.lower()] == 1 else f"{new} ({person(name)})" for name, new in wanted.items()}
    if all(name == new for name, new in names.items()):
        return run

    def renamed(value: Value) -> Value:
        if type(value) is tuple:
            return tuple(map(renamed, value))
        return Who(names.get(value.name, value.name)) if type(value) is Who else value

    characters = Record({names.get(name, name): each for name, each in cast.characters.items()})
    inputs = {name: renamed(value) for name, value in task.inputs.items()}
    try:
        again = run.replay(task._replace(inputs=inputs, cast=Cast(cast.rules, cast.options, characters, cast.clock)))
    except Error:  # an answer names one of them
        return run
    # A rule can read a name, and so take another course.
    same = (again.done, len(again.recording.events)) == (run.done, len(run.recording.events))
    return again if same else run
