"""Each of these takes the place of the package of its name."""
