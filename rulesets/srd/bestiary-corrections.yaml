# What the reader of stat blocks cannot work out for itself. bestiary.yaml can be made again without losing these.
format: 1
id: srd-bestiary-corrections
name: Fifth edition SRD
extends: srd/bestiary.yaml

characters:
  # It has a third Slam only after Hasten, which is not played.
  clay_golem:
    features:
      Multiattack: {attacks: [{times: 2, of: [Slam]}]}
    left_out: [Berserk, Hasten]

  # The rope holds until it is cut. Its Armour Class stands for the DC to break free.
  erinyes:
    features:
      Entangling Rope: {on_failure: [{conditions: [restrained], lasts: escape, dc: 20}]}

  # The GM chooses its type of damage. This one is of fire.
  half_dragon:
    resistances: [fire]
    features:
      Dragon's Breath: {is: save, ability: dex, dc: 14, area: cone, feet: 30, damage: 8d6, damage_type: fire, recharge: 5}
      Claw: {extra: [{damage: 2d6, damage_type: fire}]}
    left_out: []

  # It keeps its five heads.
  hydra:
    features:
      Multiattack: {attacks: [{times: 5, of: [Bite]}]}
    left_out: [Multiple Heads]

  # Only the one who is thrown is hurt.
  kraken:
    features:
      Fling: {up_to: 1}

  # The copy that was read has lost the heading above this.
  medusa:
    features:
      Petrifying Gaze: {takes: bonus_action}

  # Only the weapons of the blessed find its weakness.
  rakshasa:
    vulnerabilities: []

  # Its roars come in order, each with two claws.
  sphinx_of_valor:
    features:
      Multiattack: {attacks: [{times: 2, of: [Claw]}, {of: [First Roar, Second Roar, Third Roar]}]}
      First Roar: {alone: false}
      Second Roar: {alone: false}
      Third Roar: {alone: false}
