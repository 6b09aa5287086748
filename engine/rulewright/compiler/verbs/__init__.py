"""The verbs that a step can have, each lowered to primitives and checked on the way."""

from . import acting, assignment, branching, conditions, dialogue, lookup

# Importing them is what lists their verbs.
__all__ = ["acting", "assignment", "branching", "conditions", "dialogue", "lookup"]
