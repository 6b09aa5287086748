"""Exact odds: every outcome of a roll or a procedure, with its chance."""
