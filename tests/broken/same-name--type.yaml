format: 1
id: broken
name: Broken
extends: torg
types:
  attack_damage: {one_of: [light, heavy]}
