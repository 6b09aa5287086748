"""A ruleset's own examples: reading them, running them, and what they leave unreached."""
