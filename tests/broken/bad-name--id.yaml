format: 1
id: my rules
name: Broken
