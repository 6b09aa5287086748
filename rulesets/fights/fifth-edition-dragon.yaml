# Four heroes of level 5 walk into a dragon's lair.
ruleset: fifth-edition-srd
sides:
  party:
    Paladin: {like: paladin, level: 5}
    Rogue: {like: rogue, level: 5}
    Wizard: {like: wizard, level: 5, ac: 15}
    Cleric: {like: cleric, level: 5}
  lair:
    Dragon: {like: young_green_dragon}
    Kobold: {like: kobold_warrior, copies: 4}
