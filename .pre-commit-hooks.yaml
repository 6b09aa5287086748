- id: rulewright-check
  name: Check Rulewright rulesets
  entry: rulewright check --root .
  language: python
  files: ^rules/.*\.ya?ml$
- id: rulewright-test
  name: Run the examples in Rulewright rulesets
  entry: rulewright test --root .
  language: python
  files: ^rules/.*\.ya?ml$
