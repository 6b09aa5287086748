"""Whether what is worked out of one character can depend on another, so that it cannot be remembered for them."""

import ast
from collections.abc import Collection, Iterable

from rulewright.characters.state import CharacterRules, Condition
from rulewright.language.expressions.evaluation import Expression, children
from rulewright.language.primitives import CAST


def reads_others(
    rules: CharacterRules,
    formulas: Iterable[Expression | None],
    held: Collection[Condition],
    fields: Iterable[str] = (),
) -> bool:
    """For these formulas and fields, where characters may have these conditions."""
    pending, names, seen = [each.tree for each in formulas if each], list(fields), set[str]()
    while pending or names:
        if names and (name := names.pop()) not in seen:
            seen.add(name)
            pending += [rules.formulas[name].tree] if name in rules.formulas else []
            pending += [one.amount.tree for each in held for one in each.modifiers.get(name, ())]
        elif pending:
            pending += (parts := children(tree := pending.pop()))
            if isinstance(tree, ast.Call) and parts and getattr(parts[0], "id", None) == CAST:
                if len(parts) < 2 or getattr(parts[1], "id", None) != "self":
                    return True
                names += [
                    each.value for each in parts[2:3] if isinstance(each, ast.Constant) and type(each.value) is str
                ]
    return False
