format: 1
id: broken
name: Broken
extends: torg
options:
  round_level: down
