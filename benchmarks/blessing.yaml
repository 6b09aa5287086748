# Timed effects on everyone at once: each priest blesses three friends, and loses it when hurt.
ruleset: fifth-edition
sides:
  temple:
    Priest: {like: priest, copies: 2}
    Guard: {like: knight, spell_slots: 3, copies: 3}
  wilds:
    Bear: {like: cave_bear, copies: 2}
    Ogre: {like: ogre, copies: 2}
