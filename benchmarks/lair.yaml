# Heroes of level 10, with all their spells, against a dragon that has Legendary Actions.
ruleset: fifth-edition-srd
sides:
  party:
    Fighter: {like: fighter, level: 10}
    Bard: {like: bard, level: 10}
    Druid: {like: druid, level: 10}
    Sorcerer: {like: sorcerer, level: 10}
  lair:
    Dragon: {like: adult_white_dragon}
