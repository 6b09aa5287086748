format: 1
id: only-war
name: Only War damage house rules
version: "1.0"
description: >
  Unofficial fan rules for Only War. Damage is what is rolled, and Wounds are what is left of it after
  protection. Armour lessens Damage, never Wounds.
source:
  title: Damage house rules for Only War
  author: Troy

types:
  amount: {type: integer, min: 0, default: 0}
  flag: {type: boolean, default: false}
  body_part:
    one_of: [head, right_arm, left_arm, body, right_leg, left_leg]
  damage_kind:
    one_of: [impact, energy]
  percentile:
    type: integer
    min: 1
    max: 100
    description: The d100 that was rolled to hit.
  natural_toughness:
    type: amount
    description: Toughness Bonus, without Unnatural Toughness.
  extra_toughness:
    type: amount
    description: Unnatural Toughness.
  listed_damage:
    type: dice
    description: The weapon's listed Damage, such as 1d10+4.
  hit_count:
    type: amount
    default: 1
    description: How many times it hits.
  attack_degrees:
    type: amount
    description: The attack's degrees of success. Give 0 to decline swapping a die for them.
  listed_penetration:
    type: amount
    description: The weapon's Penetration.
  is_melee:
    type: flag
    description: It is a melee attack.
  is_tearing:
    type: flag
    description: The weapon is Tearing.
  is_toxic:
    type: flag
    description: The weapon is Toxic.
  talent_damage:
    type: amount
    advanced: true
    description: Damage added by talents.
  accurate_d10s:
    type: amount
    max: 2
    advanced: true
    description: Extra d10s from an Accurate weapon.
  fall_height:
    type: number
    min: 1
    description: How far. It is rounded down.
  fall_hazard:
    type: dice
    default: 0
    description: Extra Damage from spikes or rocks.
  augmetic_points:
    type: amount
    advanced: true
    description: Armour from augmetics.
  augmetic_cover:
    type: list
    of: body_part
    default: [head, right_arm, left_arm, body, right_leg, left_leg]
    advanced: true
    description: What the augmetics cover.
  field_points:
    type: amount
    advanced: true
    description: Armour from a force field.
  stops_falls:
    type: flag
    advanced: true
    description: The field is of a kind that stops falls.
  psychic_points:
    type: amount
    advanced: true
    description: Armour from a psychic power.
  was_active:
    type: flag
    advanced: true
    description: The field and the power were on before the fall began.
  is_in_vehicle:
    type: flag
    advanced: true
    description: The victim is in a vehicle, which then crashes.
  flame_damage:
    type: integer
    min: 0
    default: 0
    description: The Damage Modifier of the Flame weapon that lit it.
  has_ceramite:
    type: flag
    description: Ceramite plating, which counts as armour against fire.
  is_in_void:
    type: flag
    default: true
    description: In open space, not in a chamber.
  is_artificial:
    type: flag
    description: A wholly artificial being, which takes no harm.

options:
  toxic_per_hit:
    type: flag
    description: Toxic is rolled for each hit that wounds, instead of once an attack.
  vacuum_damage:
    type: dice
    default: 1d10+3
    description: Wounds for each round of vacuum, once the breath is gone.
  void_damage:
    type: dice
    default: 1d10
    description: Further Wounds from the cold of the void, on a failed Toughness test.

labels:
  damage: Damage
  damage_modifier: Damage Modifier
  penetration: Penetration
  wounds: Wounds
  wounds_taken: Wounds taken
  toxic_wounds: Toxic Wounds
  toughness: Toughness
  toughness_bonus: Toughness Bonus
  unnatural_toughness: Unnatural Toughness
  strength_bonus: Strength Bonus
  perception_bonus: Perception Bonus
  agility: Agility
  fury: Righteous Fury

functions:
  reversed_digits:
    description: A d100 read the other way round.
    inputs: {roll: integer}
    formula: 100 if roll == 100 else roll % 10 * 10 + roll // 10

tables:
  locations:
    description: Hit locations, from the core book.
    roll: 1d100
    columns:
      location: body_part
    rows:
      01-10: head
      11-20: right_arm
      21-30: left_arm
      31-70: body
      71-85: right_leg
      86-00: left_leg

procedures:
  attack:
    description: The Damage and Wounds of an attack that has hit, once or several times.
    inputs:
      weapon: listed_damage
      hits: hit_count
      degrees_of_success: attack_degrees
      armour:
        type: amount
        description: Armour points where it hits.
      penetration: listed_penetration
      melee: is_melee
      tearing: is_tearing
      toxic: is_toxic
      strength_bonus:
        type: amount
        advanced: true
        description: The attacker's Strength Bonus.
      perception_bonus:
        type: amount
        advanced: true
        description: The attacker's Perception Bonus.
      talent_bonus: talent_damage
      named:
        type: flag
        default: true
        advanced: true
        description: The attacker is a PC or a named NPC.
      accurate_dice: accurate_d10s
      toughness_bonus: {type: natural_toughness, advanced: true}
      unnatural_toughness: {type: extra_toughness, advanced: true}
    steps:
      - id: modifier
        if: melee
        then:
          - note: In melee it is the higher of Strength Bonus and the listed bonus, never their sum.
            set:
              damage_modifier: max(strength_bonus, weapon.bonus)
        else:
          - set:
              damage_modifier: weapon.bonus if weapon.bonus != 0 else perception_bonus
      - set:
          damage: 0
          wounds: 0
          fury: false
          toxic_rolls: 0
          toxic_wounds: 0
      - id: hits
        repeat: hits
        do:
          - id: hit
            call: one_hit
            as: hit
          - id: add_up
            set:
              damage: damage + hit.damage
              fury: fury or hit.fury
          - if: hit.wounds > 0
            then:
              - id: add_wounds
                set:
                  wounds: wounds + hit.wounds
              - id: poison
                if: toxic
                then:
                  - note: "Ruling: Toxic is rolled once an attack, after all hits (once a wounding hit with toxic_per_hit)."
                    set:
                      toxic_rolls: toxic_rolls + 1 if toxic_per_hit else 1
      - id: toxic
        if: toxic_rolls > 0
        then:
          - repeat: toxic_rolls
            do:
              - call: toxic
                as: poison
              - set:
                  toxic_wounds: toxic_wounds + poison.wounds
          - set:
              wounds: wounds + toxic_wounds
      - id: report
        say: The attack deals {damage} Damage and {plural(wounds, 'Wound')}.
    outputs:
      damage_modifier: integer
      damage:
        type: integer
        description: Of all hits, without Toxic.
      fury:
        type: boolean
        description: Righteous Fury on any hit.
      toxic_wounds: integer
      wounds:
        type: integer
        description: Toxic included.
    examples:
      - name: The source's combat shotgun
        inputs: {weapon: 1d10+4, perception_bonus: 3, armour: 4}
        dice: [6]
        expect: {damage_modifier: 4, damage: 10, wounds: 6}
      - name: The source's knife
        inputs: {weapon: 1d5, melee: true, strength_bonus: 3}
        dice: [5]
        expect: {damage_modifier: 3, damage: 8, fury: false}
      - name: The source's power sword
        inputs: {weapon: 1d10+5, melee: true, strength_bonus: 3, armour: 4, penetration: 6, toughness_bonus: 4}
        dice: [2]
        expect: {damage_modifier: 5, wounds: 7}
      - name: A swap, Tearing and Fury
        inputs: {weapon: 2d10, perception_bonus: 3, degrees_of_success: 4, tearing: true}
        dice: [10, 1, 3, 10, 2]
        expect: {damage: 29, fury: true}
      - name: Accurate dice and unnamed foes start no Fury
        inputs: {weapon: 1d10+1, named: false, accurate_dice: 1, degrees_of_success: 5}
        dice: [10, 10]
        says: [Only a named attacker's 10]
        expect: {damage: 21, fury: false}
      - name: Toxic, once for two wounding hits
        inputs: {weapon: 1d10+2, hits: 3, toxic: true, armour: 5, toughness_bonus: 3}
        dice: [5, 1, 6, 7]
        expect: {damage: 18, toxic_wounds: 5, wounds: 10}
      - name: A lasgun against flak armour
        inputs: {weapon: 1d10+3, armour: 4}
        odds:
          wounds: {0: 1/10, 9+: 1/10}
          fury: {true: 1/10}

  one_hit:
    description: A single hit of an attack.
    advanced: true
    inputs:
      weapon: listed_damage
      damage_modifier:
        type: integer
        description: The attack's Damage Modifier.
      degrees_of_success: attack_degrees
      talent_bonus: talent_damage
      named: {type: flag, default: true, description: The attacker is a PC or a named NPC.}
      tearing: is_tearing
      accurate_dice: accurate_d10s
      penetration: listed_penetration
      armour: {type: amount, description: Armour points where it hits.}
      toughness_bonus: natural_toughness
      unnatural_toughness: extra_toughness
    steps:
      - id: roll
        set:
          weapon_dice: faces((weapon.count)d(weapon.sides))
      - id: fury_test
        note: "Ruling: only a named attacker's own dice start Righteous Fury, on a natural 10. A d5 has none."
        set:
          fury: named and 10 in weapon_dice
      - id: swap
        if: named and weapon.count > 0 and degrees_of_success > weapon_dice[0] != 10
        explain: false
        then:
          - note: "Ruling: the lowest die is swapped for the degrees of success on every hit where that helps."
            set:
              weapon_dice: "[degrees_of_success] + weapon_dice[1:]"
            explain: The lowest die is swapped for {plural(degrees_of_success, 'degree')} of success
      - id: tearing
        if: tearing and weapon.count > 0
        then:
          - note: From the core book, Tearing rolls one more die and drops the lowest.
            set:
              weapon_dice: highest(weapon_dice + [1d(weapon.sides)], weapon.count)
          - if: named and not fury and 10 in weapon_dice and degrees_of_success != 10
            explain: false
            then:
              - say: Only the weapon's own dice start Righteous Fury, so a 10 on the Tearing die does not.
      - if: not named and not fury and 10 in weapon_dice
        explain: false
        then:
          - say: Only a named attacker's 10 starts Righteous Fury.
      - id: total
        set:
          rolled: sum(weapon_dice)
      - id: accurate
        if: accurate_dice > 0
        then:
          - set:
              rolled: rolled + (accurate_dice)d10
      - id: fury
        if: fury
        then:
          - say: Righteous Fury!
          - id: fury_die
            set:
              rolled: rolled + 1d10!
      - id: damage
        set:
          damage: max(0, rolled + damage_modifier + talent_bonus)
      - id: armour
        note: "Ruling: Penetration lowers armour as in the core book, since the author's own change to it is not to hand."
        set:
          protection: max(0, armour - penetration) + unnatural_toughness
      - id: toughness
        if: toughness_bonus > 0
        then:
          - say: Toughness Bonus {toughness_bonus} does not count against a weapon.
      - id: wounds
        set:
          wounds: max(0, damage - protection)
    outputs:
      damage: integer
      wounds: integer
      fury: boolean
    examples:
      - name: Penetration lowers armour, but not Unnatural Toughness
        inputs: {weapon: 1d10, damage_modifier: 3, armour: 2, penetration: 5, unnatural_toughness: 2}
        dice: [6]
        expect: {damage: 9, wounds: 7}
      - name: A 10 on the Tearing die starts no Fury
        inputs: {weapon: 1d10, damage_modifier: 0, tearing: true}
        dice: [3, 10]
        says: [a 10 on the Tearing die does not]
        expect: {damage: 10, fury: false}

  toxic:
    description: One dose of poison. No armour helps.
    inputs:
      toughness_bonus: natural_toughness
      unnatural_toughness: extra_toughness
    steps:
      - id: wounds
        set:
          wounds: max(1, 1d10 + 1 - toughness_bonus - unnatural_toughness)
          location: body
          damage_type: impact
      - say: The poison deals {plural(wounds, 'Wound')}.
    outputs:
      wounds: integer
      location: body_part
      damage_type: damage_kind
    examples:
      - name: Always at least 1
        inputs: {toughness_bonus: 4, unnatural_toughness: 2}
        dice: [3]
        expect: {wounds: 1, location: body, damage_type: impact}

  fall:
    description: A fall, or a crash in a vehicle.
    inputs:
      metres: fall_height
      hazard: fall_hazard
      toughness_bonus: natural_toughness
      unnatural_toughness: extra_toughness
      armour:
        type: amount
        description: Worn, natural or vehicle armour. It counts for nothing.
      augmetic_armour: augmetic_points
      augmetic_locations: augmetic_cover
      field_armour: field_points
      field_stops_falls: stops_falls
      psychic_armour: psychic_points
      active_before_fall: was_active
      in_vehicle: is_in_vehicle
    steps:
      - set:
          metres: floor(metres)
          crash: in_vehicle
          damage_type: impact
          damage: 0
          wounds: 0
      - id: fatal
        set:
          dead: metres >= 51
        explain: false
      - id: no_survivors
        if: dead
        then:
          - say: No one survives a fall of {metres} metres.
          - stop: true
      - id: location
        lookup: locations
      - id: damage
        set:
          damage: (1d5 if metres <= 3 else 1d10) + roll(hazard) + metres
      - id: armour
        if: armour > 0
        then:
          - say: Armour {armour} counts for nothing in a fall.
      - id: protection
        set:
          augmetics: augmetic_armour if location in augmetic_locations else 0
          wards: psychic_armour + (field_armour if field_stops_falls else 0) if active_before_fall else 0
      - id: wounds
        set:
          wounds: max(1, damage - toughness_bonus - unnatural_toughness - augmetics - wards)
      - say: The fall deals {plural(wounds, 'Wound')} to the {label(location)}.
    outputs:
      dead: boolean
      location: {type: body_part, optional: true}
      damage: integer
      damage_type: damage_kind
      wounds: integer
      crash: boolean
    examples:
      - name: Onto rocks, in armour
        inputs: {metres: 8, hazard: 1d5, armour: 6, toughness_bonus: 3}
        dice: [75, 6, 2]
        expect: {location: right_leg, damage: 16, wounds: 13}
      - name: A short drop with a field on
        inputs: {metres: 3.9, field_armour: 9, field_stops_falls: true, active_before_fall: true}
        dice: [5, 5]
        expect: {location: head, damage: 8, wounds: 1}
      - name: Too far
        inputs: {metres: 51, in_vehicle: true}
        expect: {dead: true, location: none, wounds: 0, crash: true}

  fire:
    description: >
      One turn of burning, taken at the end of the victim's turn. Wind or water changes how hard the fire
      is to put out, never its Damage.
    inputs:
      flame_modifier: flame_damage
      toughness_bonus: natural_toughness
      unnatural_toughness: extra_toughness
      armour:
        type: amount
        description: Ordinary armour. It is no help.
      ceramite: has_ceramite
      augmetic_armour: augmetic_points
      psychic_armour: psychic_points
    steps:
      - id: damage
        set:
          damage: 1d10 + flame_modifier
          damage_type: energy
      - id: armour
        if: armour > 0
        then:
          - say: Armour {armour} is no help against fire.
      - id: wounds
        set:
          protection: augmetic_armour + psychic_armour + (3 if ceramite else 0)
          wounds: max(1, damage - protection - toughness_bonus - unnatural_toughness)
      - say: The flames deal {plural(wounds, 'Wound')}.
    outputs:
      damage: integer
      damage_type: damage_kind
      wounds: integer
    examples:
      - name: Ceramite helps, and flak does not
        inputs: {flame_modifier: 4, armour: 4, ceramite: true, toughness_bonus: 3}
        dice: [7]
        expect: {damage: 11, wounds: 5, damage_type: energy}

  vacuum:
    description: One round of exposure to vacuum. Nothing lessens it.
    inputs:
      rounds_exposed:
        type: integer
        min: 1
        description: Which round this is, 1 for the first.
      toughness:
        type: integer
        min: 0
        description: The Toughness characteristic, not its bonus.
      in_void: is_in_void
      artificial: is_artificial
    steps:
      - set:
          wounds: 0
          location: body
          damage_type: energy if in_void else impact
      - id: exposure
        note: "Ruling: the source points to the core book, so the figures that players report for its sister games stand in."
        if: not artificial and rounds_exposed > toughness // 10
        then:
          - id: pressure
            set:
              wounds: roll(vacuum_damage)
          - id: cold
            if: in_void and 1d100 > toughness
            then:
              - set:
                  wounds: wounds + roll(void_damage)
          - say: The vacuum deals {plural(wounds, 'Wound')}.
    outputs:
      wounds: integer
      location: body_part
      damage_type: damage_kind
    examples:
      - name: The void, on a failed test
        inputs: {rounds_exposed: 4, toughness: 35}
        dice: [5, 36, 4]
        expect: {wounds: 12, damage_type: energy}
      - name: A chamber
        inputs: {rounds_exposed: 4, toughness: 35, in_void: false}
        dice: [5]
        expect: {wounds: 8, damage_type: impact}

  hit_location:
    description: Where an attack lands, from the reversed digits of its roll.
    inputs:
      attack_roll: percentile
    steps:
      - id: reverse
        set:
          reversed: reversed_digits(attack_roll)
        explain: "Hit location: the roll of {attack_roll}, read backwards, is {reversed}"
      - id: location
        lookup: locations
        key: reversed
        explain: false
      - say: The hit is to the {label(location)}.
    outputs:
      location: body_part
    examples:
      - name: 7 reads 70
        inputs: {attack_roll: 7}
        expect: {location: body}
      - name: 10 reads 1
        inputs: {attack_roll: 10}
        expect: {location: head}
      - name: 100 stays 100
        inputs: {attack_roll: 100}
        expect: {location: left_leg}
      - name: 51 reads 15
        inputs: {attack_roll: 51}
        expect: {location: right_arm}
      - name: 32 reads 23
        inputs: {attack_roll: 32}
        expect: {location: left_arm}

  strike:
    description: One character's attack hits another.
    inputs:
      attacker: {type: character, description: Who attacks.}
      target: {type: character, description: Who is hit.}
      weapon: listed_damage
      attack_roll:
        type: percentile
        optional: true
        description: The d100 that was rolled to hit. Without it, the hit is to the body.
      hits: hit_count
      degrees_of_success: attack_degrees
      penetration: listed_penetration
      melee: is_melee
      tearing: is_tearing
      toxic: is_toxic
      sets_alight:
        type: flag
        description: It is a Flame weapon, and the target catches fire.
      talent_bonus: talent_damage
      accurate_dice: accurate_d10s
    steps:
      - set:
          location: body
      - id: location
        if: attack_roll != none
        then:
          - call: hit_location
      - id: attack
        call: attack
        using: target
        with:
          strength_bonus: attacker.strength_bonus
          perception_bonus: attacker.perception_bonus
          named: attacker.named
          armour: target.armour[location]
      - id: record
        set:
          target.wounds_taken: target.wounds_taken + wounds
      - id: flame
        if: sets_alight
        then:
          - apply: on_fire
            to: target
            with:
              flame_modifier: max(0, damage_modifier)
    outputs:
      location: body_part
      damage: integer
      wounds: integer
    examples:
      - name: A flamer, and a turn of burning
        characters:
          Heretic: {toughness: 30, armour: {body: 3}}
          Kell: {}
        inputs: {attacker: Kell, target: Heretic, weapon: 1d10+4, sets_alight: true}
        dice: [2, 5]
        then: [next, next]
        expect: {wounds: 3, Heretic.wounds_taken: 9, Heretic.on_fire: true}
      - name: A shot to the bare head
        inputs: {attacker: Kell, target: {wounds: 10, armour: {body: 4}}, weapon: 1d10+3, attack_roll: 10}
        dice: [7]
        expect: {location: head, wounds: 10, target.down: true}

  take_fall:
    description: A character falls.
    inputs:
      target: {type: character, description: Who falls.}
      metres: fall_height
      hazard: fall_hazard
      active_before_fall: was_active
      in_vehicle: is_in_vehicle
    steps:
      - id: fall
        call: fall
        using: target
        with:
          armour: target.armour.body
      - id: record
        set:
          target.wounds_taken: target.wounds_taken + wounds
          target.dead: target.dead or dead
    outputs:
      wounds: integer
      dead: boolean
    examples:
      - name: Off a gantry
        inputs: {target: {toughness: 40}, metres: 6}
        dice: [50, 3]
        expect: {wounds: 5, target.wounds_taken: 5, target.dead: false}

  put_out_fire:
    description: A burning character tries to put the fire out.
    inputs:
      target: {type: character, friendly: true, description: Who is on fire.}
      modifier:
        type: integer
        default: 0
        description: For circumstances, such as water or wind.
    steps:
      - require: has(target, on_fire)
        message: "{target} is not on fire."
      - id: test
        note: "Ruling: a hard Agility test, as in the sister games."
        set:
          put_out: 1d100 <= target.agility - 20 + modifier
      - id: result
        if: put_out
        then:
          - remove: on_fire
            from: target
        else:
          - say: The flames cling to {target}.
    outputs:
      put_out: boolean
    examples:
      - name: Water helps
        inputs: {target: {agility: 35, conditions: [on_fire]}, modifier: 20}
        dice: [35]
        expect: {put_out: true, target.on_fire: false}
      - name: Still burning
        inputs: {target: {agility: 35, conditions: [on_fire]}}
        dice: [16]
        expect: {put_out: false, target.on_fire: true}

round: 5 seconds
events: [air_restored]
out_when: self.down
health:
  left: max(0, self.wounds - self.wounds_taken)
  full: self.wounds

sheet:
  wounds: {type: amount, default: 12, description: The Wounds that the character can take.}
  wounds_taken: amount
  toughness: {type: amount, default: 30}
  agility: {type: amount, default: 30}
  armour:
    type: record
    fields: {head: amount, right_arm: amount, left_arm: amount, body: amount, right_leg: amount, left_leg: amount}
  toughness_bonus:
    type: integer
    advanced: true
    formula: self.toughness // 10
  unnatural_toughness: {type: amount, advanced: true}
  strength_bonus: {type: amount, default: 3, advanced: true}
  perception_bonus: {type: amount, default: 3, advanced: true}
  named: {type: flag, default: true, advanced: true}
  augmetic_armour: augmetic_points
  augmetic_locations: augmetic_cover
  field_armour: field_points
  field_stops_falls: stops_falls
  psychic_armour: psychic_points
  ceramite: has_ceramite
  artificial: is_artificial
  dead: flag
  down:
    type: boolean
    description: "Ruling: out of the fight once the Wounds taken reach the character's Wounds. Critical effects are the GM's."
    formula: self.dead or self.wounds_taken >= self.wounds

conditions:
  on_fire:
    description: Burns at the end of each of the bearer's turns, until it is put out.
    fields:
      flame_modifier: flame_damage
    triggers:
      turn_end:
        - id: burn
          note: Worn armour is no help, so it is not passed on.
          call: fire
          using: self
          with:
            armour: 0
        - id: record
          set:
            self.wounds_taken: self.wounds_taken + wounds
  in_vacuum:
    label: in a vacuum
    description: Counts the rounds of exposure, and harms at the end of each.
    fields:
      rounds_exposed: {type: amount, description: Rounds so far.}
      in_void: is_in_void
    ends_on: [air_restored]
    triggers:
      round_end:
        - id: count
          set:
            rounds_exposed: rounds_exposed + 1
        - id: expose
          call: vacuum
          using: self
        - id: record
          set:
            self.wounds_taken: self.wounds_taken + wounds

examples:
  - name: Three safe rounds of vacuum, and a fourth
    characters:
      Kell: {toughness: 35, conditions: [in_vacuum]}
    dice: [2, 20]
    then:
      - wait: 4 rounds
      - event: air_restored
      - wait: 1 minute
    expect: {Kell.wounds_taken: 5, Kell.in_vacuum: false}
