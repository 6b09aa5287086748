# A slayer and her friends meet a troll under its bridge, and its goblins come running.
ruleset: wfrp-kit
sides:
  companions:
    Gudrun: {like: slayer, fate_points: 1, fortune_points: 1}
    Anka: {like: targeteer}
    Josef: {like: barber_surgeon}
  monsters:
    Troll: {like: troll}
    Goblin: {like: goblin, copies: 3, arrives: 2}
