format: 1
id: soak
name: Soak, Barrier and Ichor
version: "1.0"
description: >
  An unofficial fan rendering of armour, soak, Barrier and Ichor in the dice pools of the Celestient
  Universe. Aspectral Power also grants Barrier, and only a monumental success lifts its difficulty
  past 8; both are left to the GM.
source:
  title: Soak, armour, Barrier and Ichor in the Celestient Universe

types:
  amount: {type: integer, min: 0, default: 0}
  flag: {type: boolean, default: false}
  rating: {type: integer, min: 0, max: 5, default: 0}
  armour_rating:
    type: integer
    min: 1
    max: 5
    description: The armour's soak dice.
  trinket_quality:
    type: integer
    min: 1
    max: 5
    description: The quality of the Barrier's source.
  physical_type:
    one_of: [bludgeoning, slashing, piercing, visceral]
  armour_weight:
    one_of: [light, medium, heavy]
  damage_pool:
    type: integer
    min: 0
    description: The attack's damage pool.
  harm_type:
    one_of: [bludgeoning, slashing, piercing, visceral, elemental]
    description: A physical type, or elemental.
  bonus_pool:
    type: amount
    description: Dice won against the defence.
  covered_types:
    type: list
    of: physical_type
    default: []
    description: The physical types that the armour covers.
  precision_pool:
    type: amount
    advanced: true
    description: A sneak attack's bonus dice.
  from_weapon:
    type: flag
    default: true
    advanced: true
    description: The damage is from a weapon.
  harm_source:
    one_of: [ordinary, supernatural, primordial]
    default: ordinary
    advanced: true
    description: A Barrier stops only ordinary harm.
  is_internal:
    type: flag
    advanced: true
    description: The harm is inside the body, where no Barrier helps.
  barrier_is_weak:
    type: flag
    advanced: true
    description: The Barrier is weak to this attack.
  body_complexity:
    type: integer
    min: 1
    default: 1
    advanced: true
    description: Over 1 for inorganic bodies and their mimics.
  body_hardness:
    type: amount
    advanced: true
    description: Added to the difficulty of physical damage.
  is_in_battle:
    type: flag
    default: true
    description: Out of battle it needs no roll.
  eye_healths:
    type: list
    of: integer
    description: The health of each Eye.
  is_colony:
    type: flag
    description: The monster is a colony.
  the_wearer:
    type: character
    description: Who wears it.
  aimed_eye:
    type: integer
    min: 1
    optional: true
    description: The Eye that is aimed at, counting from 1.
  gem_against_element:
    one_of: [neutral, protects, weak]
    default: neutral
    advanced: true
    description: How the target's gem stands to this element, if it is awake.

options:
  ones_cancel:
    type: flag
    description: Each 1 cancels a success, in every pool.
  armour_numbers:
    one_of: [chart, formula]
    default: chart
    description: Which of the source's two accounts of armour to follow.
  precision_and_barrier:
    one_of: [absorbed, bypasses]
    default: absorbed
    description: Whether a Barrier absorbs precision damage.
  ichor_order:
    one_of: [after_soak, split]
    default: after_soak
    description: Ichor takes what soak leaves, or each of them meets half of the damage.

labels:
  drunk: absorbed by Ichor
  size: dice
  barrier: Barrier
  barrier_quality: Barrier quality
  ichor: Ichor
  ichor_max: Ichor cap
  eyes: Eyes
  stamina: Stamina
  ambiance: Ambiance
  bulwark: Bulwark
  sphere: Sphere
  dex_penalty: Dexterity penalty

tables:
  armour_chart:
    description: Armour, by its soak dice.
    columns:
      weight: armour_weight
      dex_penalty: integer
      physical_difficulty: integer
      protected_difficulty: integer
      weak_difficulty: integer
    rows:
      1-2: {weight: light, dex_penalty: 0, physical_difficulty: 6, protected_difficulty: 7, weak_difficulty: 5}
      3: {weight: medium, dex_penalty: -1, physical_difficulty: 6, protected_difficulty: 7, weak_difficulty: 5}
      4: {weight: medium, dex_penalty: -2, physical_difficulty: 6, protected_difficulty: 8, weak_difficulty: 4}
      5: {weight: heavy, dex_penalty: -2, physical_difficulty: 7, protected_difficulty: 8, weak_difficulty: 4}

  gem_successes:
    description: The successes that wake a gem in battle, by the weight of its armour.
    columns:
      needed: integer
    rows:
      light: 1
      medium: 2
      heavy: 3

procedures:
  hit:
    description: One hit, through Barrier, soak and Ichor.
    inputs:
      damage_dice: damage_pool
      damage_type: harm_type
      bonus_dice: bonus_pool
      stamina:
        type: amount
        description: The target's Stamina.
      armour:
        type: rating
        description: The soak dice of worn armour.
      covers: covered_types
      barrier:
        type: amount
        description: Barrier points.
      ichor:
        type: amount
        description: Ichor points.
      precision_dice: precision_pool
      weapon: from_weapon
      source: harm_source
      internal: is_internal
      gem:
        one_of: [inactive, neutral, protects, weak]
        default: inactive
        advanced: true
        description: >
          Ruling: the chart of elements is not printed, so say how the armour's gem stands to this one. It
          protects against its own category and those that it beats, and is weak to the one that beats it.
      barrier_quality:
        type: rating
        advanced: true
        description: The quality of the Barrier's source.
      barrier_weak: barrier_is_weak
      complexity: body_complexity
      hardness: body_hardness
      targets_eye:
        type: flag
        advanced: true
        description: The attack is aimed at an Eye.
    steps:
      - id: engage
        set:
          physical: damage_type != elemental
          pierces: damage_type in [piercing, visceral]
          engaged: barrier > 0 and source == ordinary and not internal
      - id: difficulty
        call: hit_difficulty
      - id: roll
        call: pool
        with:
          size: damage_dice + bonus_dice
      - set:
          damage: successes
          precision: 0
          soaked: 0
      - id: precision
        if: precision_dice > 0
        then:
          - id: precision_roll
            call: pool
            with:
              size: precision_dice
              difficulty: 6
          - set:
              precision: successes
      - id: barrier
        if: engaged
        then:
          - call: barrier_absorbs
      - if: barrier > 0 and not engaged
        explain: false
        then:
          - say: The Barrier is no help against {'harm inside the body' if internal else source + ' harm'}.
      - id: special_soak
        if: physical and complexity > 1
        then:
          - note: "Ruling: special soak leaves precision damage untouched."
            set:
              damage: damage // complexity
      - id: guard
        set:
          guards: ichor > 0 and not (pierces and targets_eye)
          unsoakable: precision
      - id: split
        if: guards and ichor_order == split
        then:
          - set:
              unsoakable: precision + damage // 2
              damage: ceil(damage / 2)
      - id: can_soak
        if: physical
        then:
          - set:
              soaks: not weapon or complexity > 1 or (armour > 0 and damage_type in covers)
        else:
          - set:
              soaks: armour > 0 and gem == protects
      - if: not soaks and damage > 0 and stamina + armour > 0
        explain: false
        then:
          - if: not physical
            then:
              - say: There is no soak, since only armour whose gem protects against it soaks elemental damage.
            else:
              - if: armour > 0
                then:
                  - say: There is no soak, since the armour does not cover {damage_type} damage.
                else:
                  - say: There is no soak, since only armour soaks a weapon.
      - id: soak
        if: soaks and damage > 0
        then:
          - id: soak_roll
            call: pool
            with:
              size: stamina + armour
              difficulty: 6
          - set:
              soaked: min(damage, successes)
      - id: health
        set:
          health_lost: damage - soaked + unsoakable
      - id: ichor
        if: guards
        then:
          - note: "Ruling: Ichor takes what soak leaves. The source also prints a half-and-half order (ichor_order)."
            set:
              drunk: min(ichor, unsoakable if ichor_order == split else health_lost)
              ichor: ichor - drunk
              health_lost: health_lost - drunk
      - if: ichor > 0 and not guards
        explain: false
        then:
          - say: Ichor does not guard an Eye against {damage_type} damage.
      - id: report
        say: The hit costs {health_lost} health.
    outputs:
      difficulty: integer
      barrier: {type: integer, description: Points left.}
      soaked: {type: integer, description: Points that soak stopped.}
      ichor: {type: integer, description: Points left.}
      health_lost: integer
    examples:
      - name: Half of a thrust passes the Barrier, and is soaked
        inputs: {damage_dice: 6, damage_type: piercing, barrier: 4, stamina: 1, armour: 2, covers: [piercing]}
        dice: [6, 7, 8, 9, 10, 2, 6, 7, 1]
        expect: {difficulty: 6, barrier: 2, soaked: 2, health_lost: 1}
      - name: The source's special soak of 3
        inputs: {damage_dice: 7, damage_type: slashing, complexity: 3, hardness: 1}
        dice: [7, 7, 7, 8, 8, 9, 9]
        expect: {difficulty: 7, health_lost: 2}
      - name: A Barrier absorbs precision
        inputs: {damage_dice: 1, precision_dice: 2, damage_type: slashing, barrier: 2, barrier_quality: 4}
        dice: [8, 6, 6]
        expect: {difficulty: 8, barrier: 0, health_lost: 1}
      - name: Or precision bypasses it
        inputs: {damage_dice: 1, precision_dice: 2, damage_type: slashing, barrier: 2, barrier_weak: true}
        options: {precision_and_barrier: bypasses}
        dice: [8, 6, 6]
        expect: {barrier: 1, health_lost: 2}
      - name: A gem soaks its element, and Ichor takes the rest
        inputs: {damage_dice: 3, damage_type: elemental, armour: 1, gem: protects, ichor: 1}
        dice: [7, 8, 9, 6]
        expect: {difficulty: 7, soaked: 1, ichor: 0, health_lost: 1}
      - name: Half and half, against a weak gem
        inputs: {damage_dice: 3, damage_type: elemental, armour: 4, gem: weak, ichor: 6}
        options: {ichor_order: split}
        dice: [4, 4, 5]
        expect: {difficulty: 4, ichor: 5, health_lost: 2}
      - name: A neutral gem changes nothing
        inputs: {damage_dice: 2, damage_type: elemental, armour: 3, gem: neutral}
        dice: [6, 5]
        expect: {difficulty: 6, health_lost: 1}
      - name: Two dice against bare skin
        inputs: {damage_dice: 2, damage_type: slashing}
        odds:
          health_lost: {0: 1/4, 1: 1/2, 2: 1/4}
      - name: Armour that does not cover the type gives no soak
        inputs: {damage_dice: 1, damage_type: piercing, stamina: 3, armour: 2, covers: [slashing]}
        dice: [9]
        says: [the armour does not cover piercing damage]
        expect: {soaked: 0, health_lost: 1}
      - name: Nor does a Barrier or plain armour help against a primordial element
        inputs: {damage_dice: 1, damage_type: elemental, armour: 2, barrier: 2, source: primordial}
        dice: [9]
        says: [The Barrier is no help against primordial harm, only armour whose gem protects]
        expect: {barrier: 2, health_lost: 1}

  armour:
    description: What a suit of armour weighs, costs and stops.
    inputs:
      armour: armour_rating
      gem_quality:
        type: rating
        description: The quality of the gem set in it.
    steps:
      - id: chart
        note: "Ruling: the source's chart and its formulas disagree, and the chart wins (armour_numbers)."
        lookup: armour_chart
        key: armour
      - id: formulas
        if: armour_numbers == formula
        then:
          - set:
              dex_penalty: -max(0, armour - 1 - (1 if gem_quality >= 3 else 0))
              protected_difficulty: 6 + armour // 2
              weak_difficulty: 6 - armour // 2
    outputs:
      weight: armour_weight
      dex_penalty: integer
      physical_difficulty: integer
      protected_difficulty: integer
      weak_difficulty: integer
    examples:
      - name: Heavy armour, by the chart
        inputs: {armour: 5}
        expect: {weight: heavy, dex_penalty: -2, physical_difficulty: 7}
      - name: Three dice are medium
        inputs: {armour: 3}
        expect: {weight: medium, dex_penalty: -1}
      - name: By the formulas, with a fine gem
        inputs: {armour: 5, gem_quality: 3}
        options: {armour_numbers: formula}
        expect: {dex_penalty: -3, protected_difficulty: 8, weak_difficulty: 4}

  activate_gem:
    description: Wakes the gem in a suit of armour. In battle this is a Reaction.
    inputs:
      stamina: {type: integer, min: 0, description: The wearer's Stamina.}
      sphere: {type: integer, min: 0, description: The wearer's rating in the gem's Sphere.}
      armour: armour_rating
      in_battle: is_in_battle
    steps:
      - set:
          active: true
      - id: gem
        if: in_battle
        then:
          - id: needed
            note: "Ruling: the heavier the armour, the more successes its gem needs."
            lookup: gem_successes
            key: row(armour_chart, armour).weight
          - id: roll
            call: pool
            with:
              size: stamina + sphere
          - id: outcome
            set:
              active: successes >= needed
      - say: The gem {'wakes' if active else 'stays dark'}.
    outputs:
      active: boolean
    examples:
      - name: Heavy armour needs three
        inputs: {stamina: 2, sphere: 1, armour: 5}
        dice: [6, 10, 5]
        expect: {active: false}
      - name: Medium armour needs two
        inputs: {stamina: 2, sphere: 1, armour: 3}
        dice: [6, 10, 5]
        expect: {active: true}
      - name: No roll out of battle
        inputs: {stamina: 0, sphere: 0, armour: 5, in_battle: false}
        expect: {active: true}

  raise_barrier:
    description: Adds a source's points to whatever Barrier stands.
    inputs:
      quality: trinket_quality
      barrier: {type: amount, description: The points that already stand.}
      bulwark: {type: rating, description: "The rating in Bulwark, which raises the cap."}
    steps:
      - id: cap
        note: "Ruling: the cap is 6, and 9 at Bulwark 5. Between them it rises evenly, rounded down."
        set:
          cap: 6 + 3 * bulwark // 5
      - id: raise
        set:
          barrier: min(cap, barrier + 1 + quality)
          difficulty_bonus: quality // 2
      - say: The Barrier stands at {barrier}.
    outputs:
      barrier: integer
      difficulty_bonus: integer
    examples:
      - name: Cut to the cap
        inputs: {quality: 5, barrier: 4, bulwark: 2}
        expect: {barrier: 7, difficulty_bonus: 2}

  refresh_barrier:
    description: Spends Ambiance, win or lose, to make a spent trinket ready again.
    inputs:
      quality: trinket_quality
      retain_dice: {type: integer, min: 0, description: The Retain pool.}
      ambiance: {type: integer, min: 0, description: Ambiance in hand.}
    steps:
      - id: needs_ambiance
        require: ambiance > 0
        message: A Barrier cannot be refreshed without Ambiance.
      - id: cost
        set:
          ambiance: ambiance - 1
      - id: roll
        call: pool
        with:
          size: retain_dice
          difficulty: 7
      - id: outcome
        set:
          refreshed: successes >= ceil(quality / 2)
      - say: The trinket {'is ready again' if refreshed else 'stays spent'}.
    outputs:
      refreshed: boolean
      ambiance: integer
    examples:
      - name: Quality 3 needs two successes
        inputs: {quality: 3, retain_dice: 3, ambiance: 2}
        dice: [7, 6, 10]
        expect: {refreshed: true, ambiance: 1}
      - name: No Ambiance
        inputs: {quality: 3, retain_dice: 3, ambiance: 0}
        refused: true

  monster:
    description: A monster's health and Ichor, from its Eyes.
    inputs:
      eyes: eye_healths
      colony: is_colony
    steps:
      - require: len(eyes) > 0
        message: A monster needs at least one Eye.
      - id: strongest
        set:
          strongest: 2 if colony else 4
      - id: eye_range
        require: min(eyes) >= 1 and max(eyes) <= strongest
        message: Each Eye must have from 1 to {strongest} health.
      - id: totals
        note: "Ruling: a colony's Ichor cap is 6 plus its number of Eyes."
        set:
          health: sum(eyes)
          ichor_max: 6 + (len(eyes) if colony else 0)
    outputs:
      health: integer
      ichor_max: integer
    examples:
      - name: A colony
        inputs: {eyes: [2, 1, 2], colony: true}
        expect: {health: 5, ichor_max: 9}
      - name: Too strong an Eye
        inputs: {eyes: [5]}
        refused: true

  regenerate:
    description: One turn of Ichor coming back.
    inputs:
      ichor: {type: integer, min: 0, description: Ichor now.}
      ichor_max: {type: amount, default: 6, description: The cap on Ichor.}
      turns_depleted: {type: amount, description: Turns spent at 0 so far.}
    steps:
      - id: regenerate
        if: ichor > 0
        then:
          - id: trickle
            set:
              ichor: min(ichor + 1, ichor_max)
              turns_depleted: 0
        else:
          - id: depleted
            if: turns_depleted < 2
            explain: false
            then:
              - set:
                  turns_depleted: turns_depleted + 1
            else:
              - say: The Ichor floods back.
              - set:
                  ichor: ichor_max
                  turns_depleted: 0
    outputs:
      ichor: integer
      turns_depleted: integer
    examples:
      - name: One a turn
        inputs: {ichor: 3}
        expect: {ichor: 4, turns_depleted: 0}

  pool:
    description: Rolls a pool of d10s, and counts its successes.
    inputs:
      size: {type: integer, min: 0, description: How many dice.}
      difficulty: {type: integer, min: 1, default: 6, description: The lowest face that succeeds.}
    steps:
      - id: roll
        note: "Ruling: the core roll is never printed. Each d10 at or over the difficulty is a success (see ones_cancel)."
        if: ones_cancel
        then:
          - set:
              successes: max(0, (size)d10cs>=(difficulty)df1)
        else:
          - set:
              successes: (size)d10cs>=(difficulty)
    outputs:
      successes: integer
    examples:
      - name: A 1 cancels a success
        inputs: {size: 4}
        options: {ones_cancel: true}
        dice: [1, 6, 10, 5]
        expect: {successes: 1}

  hit_difficulty:
    description: The difficulty at which a hit's damage is rolled.
    advanced: true
    inputs:
      physical: {type: boolean, description: The damage is of a physical type.}
      engaged: {type: flag, description: A Barrier is engaged.}
      armour: {type: rating, description: The soak dice of worn armour.}
      gem:
        one_of: [inactive, neutral, protects, weak]
        default: inactive
        description: How the armour's gem stands to the element.
      barrier_quality: {type: rating, description: The quality of the Barrier's source.}
      barrier_weak: barrier_is_weak
      hardness: body_hardness
    steps:
      - id: start
        set:
          difficulty: 6
      - id: armour
        if: armour > 0
        then:
          - call: armour
            as: worn
          - if: physical
            then:
              - set:
                  difficulty: worn.physical_difficulty
            else:
              - match: gem
                cases:
                  protects:
                    - set:
                        difficulty: worn.protected_difficulty
                  weak:
                    - set:
                        difficulty: worn.weak_difficulty
      - id: barrier
        if: engaged
        then:
          - note: "Ruling: armour and Barrier do not stack. The higher difficulty holds."
            set:
              difficulty: max(difficulty, 6 if barrier_weak else min(8, 6 + barrier_quality // 2))
      - id: hardness
        if: physical and hardness > 0
        then:
          - set:
              difficulty: min(10, difficulty + hardness)
    outputs:
      difficulty: integer
    examples:
      - name: The higher of armour and Barrier holds, and hardness is added
        inputs: {physical: true, armour: 5, engaged: true, barrier_quality: 4, hardness: 1}
        expect: {difficulty: 9}

  barrier_absorbs:
    description: An engaged Barrier absorbs damage point for point, and is used up by it.
    advanced: true
    inputs:
      barrier: {type: amount, description: Barrier points.}
      damage: {type: amount, description: Points of damage.}
      precision: {type: amount, description: Points of precision damage.}
      pierces: {type: flag, description: "The damage is piercing or visceral, so part of it goes past."}
    steps:
      - id: damage
        set:
          stopped: min(barrier, damage // 2 if pierces else damage)
          barrier: barrier - stopped
          damage: damage - stopped
      - id: precision
        if: precision > 0 and precision_and_barrier == absorbed
        then:
          - note: "Ruling: the source's later word holds, that a Barrier absorbs precision damage (precision_and_barrier)."
            set:
              stopped: min(barrier, precision)
              barrier: barrier - stopped
              precision: precision - stopped
    outputs:
      barrier: integer
      damage: integer
      precision: integer
    examples:
      - name: Three of five piercing points go past
        inputs: {barrier: 4, damage: 5, pierces: true}
        expect: {barrier: 2, damage: 3}

  strike:
    description: A hit on a character, using and wearing down what is on their sheet.
    inputs:
      target: {type: character, description: Who is hit.}
      damage_dice: damage_pool
      damage_type: harm_type
      bonus_dice: bonus_pool
      eye: aimed_eye
      gem: gem_against_element
      precision_dice: precision_pool
      weapon: from_weapon
      source: harm_source
      internal: is_internal
      barrier_weak: barrier_is_weak
    steps:
      - require: eye == none or (eye <= len(target.eyes) and target.eyes[eye - 1] > 0)
        message: "{target} has no living Eye number {eye}."
      - id: damage
        call: hit
        using: target
        with:
          gem: gem if has(target, gem_awake) else inactive
          targets_eye: eye != none
      - id: record
        set:
          target.barrier: barrier
          target.ichor: ichor
      - id: trinket
        if: barrier == 0 and has(target, shielded)
        then:
          - remove: shielded
            from: target
          - id: spent
            apply: trinket_spent
            to: target
            for: 3 rounds
      - id: health
        if: len(target.eyes) > 0
        then:
          - call: wound_eyes
        else:
          - set:
              target.health: max(0, target.health - health_lost)
    outputs:
      soaked: integer
      health_lost: integer
    examples:
      - name: A Barrier wears down, and its trinket is spent
        characters:
          Ione: {health: 7}
        inputs: {target: Ione, damage_dice: 0, damage_type: slashing}
        dice: [6, 6, 6]
        then:
          - {run: use_trinket, inputs: {wearer: Ione, quality: 1}}
          - {run: strike, inputs: {target: Ione, damage_dice: 1, damage_type: slashing}}
          - {run: strike, inputs: {target: Ione, damage_dice: 2, damage_type: slashing}}
          - wait: 2 rounds
        expect: {Ione.health: 6, Ione.barrier: 0, Ione.conditions: [trinket_spent]}
      - name: A thrust at an Eye passes the Ichor, and harms that Eye alone
        inputs: {target: {eyes: [3, 2], health: 5, ichor: 6}, damage_dice: 3, damage_type: piercing, eye: 2}
        dice: [6, 6, 6]
        expect: {target.eyes: [3, 0], target.health: 3, target.ichor: 6}
      - name: Any other hit takes the Eyes in order
        inputs: {target: {eyes: [2, 4], health: 6, ichor: 1}, damage_dice: 4, damage_type: slashing}
        dice: [6, 6, 6, 6]
        expect: {target.eyes: [0, 3], target.health: 3, target.ichor: 0}

  wound_eyes:
    description: Takes health from a monster's Eyes.
    advanced: true
    inputs:
      target: {type: character, description: The monster.}
      health_lost: {type: amount, description: How much.}
      eye: aimed_eye
    steps:
      - id: eyes
        note: "Ruling: a hit aimed at an Eye harms that Eye alone. Any other harms the Eyes in order."
        for_each: range(1, len(target.eyes)) if eye == none else [eye]
        as: number
        do:
          - set:
              lost: min(health_lost, target.eyes[number - 1])
            explain: false
          - if: lost > 0
            explain: false
            then:
              - set:
                  health_lost: health_lost - lost
                  target.eyes[number - 1]: target.eyes[number - 1] - lost
                explain: Eye {number} loses {lost} health
      - set:
          target.health: sum(target.eyes)
    examples:
      - name: What one Eye cannot take goes to the next
        inputs: {target: {eyes: [1, 3], health: 4}, health_lost: 2}
        expect: {target.eyes: [0, 2], target.health: 2}
      - name: An Eye that is already out takes nothing
        inputs: {target: {eyes: [0, 3], health: 3}, health_lost: 1}
        expect: {target.eyes: [0, 2], target.health: 2}

  use_trinket:
    description: A character raises a Barrier from a trinket.
    inputs:
      wearer: the_wearer
      quality: trinket_quality
    steps:
      - require: not has(wearer, trinket_spent)
        message: "{wearer}'s trinket is spent."
      - id: raise
        call: raise_barrier
        using: wearer
      - set:
          wearer.barrier: barrier
          wearer.barrier_quality: quality
      - apply: shielded
        to: wearer
    outputs:
      barrier: integer
    examples:
      - name: The Barrier goes with its source
        inputs: {wearer: Ione, quality: 3}
        then:
          - {remove: shielded, from: Ione}
        expect: {barrier: 4, Ione.barrier: 0, Ione.conditions: []}

  refresh_trinket:
    description: A character tries to make a spent trinket ready early.
    inputs:
      wearer: the_wearer
    steps:
      - require: has(wearer, trinket_spent)
        message: "{wearer}'s trinket is not spent."
      - id: refresh
        call: refresh_barrier
        using: wearer
        with:
          quality: max(1, wearer.barrier_quality)
      - set:
          wearer.ambiance: ambiance
      - if: refreshed
        then:
          - remove: trinket_spent
            from: wearer
    outputs:
      refreshed: boolean
    examples:
      - name: At the second try
        inputs: {wearer: {ambiance: 2, retain_dice: 1, conditions: [trinket_spent]}}
        dice: [6, 7]
        then:
          - {run: refresh_trinket, inputs: {wearer: wearer}}
        expect: {refreshed: true, wearer.ambiance: 0, wearer.conditions: []}

  wake_gem:
    description: A character wakes the gem in their armour.
    inputs:
      wearer: the_wearer
      in_battle: is_in_battle
    steps:
      - require: wearer.armour > 0
        message: "{wearer} wears no armour to hold a gem."
      - id: activate
        call: activate_gem
        using: wearer
      - if: active
        then:
          - apply: gem_awake
            to: wearer
    outputs:
      active: boolean
    examples:
      - name: A GuardSurge ends it, and it can be tried again at once
        characters:
          Ione: {armour: 1, stamina: 1}
        inputs: {wearer: Ione}
        dice: [6, 5]
        then:
          - {event: guard_surge, to: Ione}
          - {run: wake_gem, inputs: {wearer: Ione}}
        expect: {active: false, Ione.gem_awake: false}

  make_monster:
    description: Gives a character Eyes, with the health and Ichor that follow from them.
    inputs:
      target: {type: character, description: The monster.}
      eyes: eye_healths
      colony: is_colony
    steps:
      - id: monster
        call: monster
      - set:
          target.eyes: eyes
          target.health: health
          target.ichor_max: ichor_max
          target.ichor: ichor_max
    outputs:
      health: integer
      ichor_max: integer
    examples:
      - name: Two Eyes
        inputs: {target: Gloam, eyes: [3, 2]}
        expect: {Gloam.health: 5, Gloam.ichor: 6}

# The source gives a round no length. This one matters only for waits given in minutes or hours.
round: 6 seconds
events: [guard_surge, disruption]
out_when: self.defeated
health:
  left: self.health

sheet:
  health: {type: amount, default: 7}
  stamina: {type: amount, default: 2}
  armour: rating
  covers: covered_types
  barrier: amount
  ichor: amount
  eyes: {type: list, of: amount, default: []}
  ambiance: amount
  sphere: {type: amount, advanced: true}
  bulwark: {type: rating, advanced: true}
  retain_dice: {type: amount, advanced: true}
  barrier_quality: {type: rating, advanced: true}
  ichor_max: {type: amount, advanced: true}
  turns_depleted: {type: amount, advanced: true}
  complexity: body_complexity
  hardness: body_hardness
  defeated:
    type: boolean
    formula: self.health == 0

conditions:
  shielded:
    description: A trinket holds up a Barrier. The points last as long as this does.
    triggers:
      ended:
        - set:
            self.barrier: 0
  trinket_spent:
    label: a spent trinket
    description: The trinket cannot raise a Barrier until this ends or it is refreshed.
  gem_awake:
    label: a woken gem
    description: The armour's gem is active, until its wearer, a GuardSurge or a disruption ends it.
    ends_on: [guard_surge, disruption]

triggers:
  turn_start:
    - id: regenerate
      if: self.ichor < self.ichor_max
      then:
        - call: regenerate
          using: self
        - set:
            self.ichor: ichor
            self.turns_depleted: turns_depleted

examples:
  - name: Empty Ichor stays so for two turns
    characters:
      Gloam: {ichor: 0, ichor_max: 6}
    then: [{next: 2}]
    expect: {Gloam.ichor: 0, Gloam.turns_depleted: 2}
  - name: And is full on the third
    characters:
      Gloam: {ichor: 0, ichor_max: 6}
    then: [{next: 3}]
    expect: {Gloam.ichor: 6, Gloam.turns_depleted: 0}
