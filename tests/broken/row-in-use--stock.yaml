format: 1
id: broken
name: Broken
extends: fifth-edition
tables:
  weapons:
    remove: [claw]
