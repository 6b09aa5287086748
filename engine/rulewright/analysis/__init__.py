"""Odds: follows every outcome of the same primitives that a run follows one of."""
