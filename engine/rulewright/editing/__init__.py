"""Help with writing a ruleset, for the language server and the page alike. It uses the real compiler."""
