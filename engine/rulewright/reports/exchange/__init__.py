"""Writes what the readers found as a ruleset, and a ruleset's tables for other programs."""
