"""Odds and rules, laid out for people: tables, charts and handouts."""
