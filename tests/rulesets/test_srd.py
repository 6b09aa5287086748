"""The heroes of fifth-edition-srd, its house rules and its sample fight."""
