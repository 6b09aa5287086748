"""Reads fifth edition's stat blocks, in the wording of 2014 or 2024, as characters for `fifth-edition-srd`.

`blocks` finds each block and its entries, `statistics` reads its top half, and `monsters` turns the entries into
features, with `attacks`, `targets`, `clauses`, `routines`, `spells` and `traits`. `tactics` puts them in order.
"""
