format: 1
id: broken
name: Broken
options:
  bonus: integer
