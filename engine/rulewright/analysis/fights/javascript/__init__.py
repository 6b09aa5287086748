"""Translates a fight's rules to JavaScript, which plays them a hundred times faster than the interpreter does."""
