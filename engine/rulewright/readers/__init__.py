"""Reads tables as people keep them. Importing and `rows: {file: ...}` both come through here."""
