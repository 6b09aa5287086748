# What follows a fight: tending the fallen, and the two kinds of rest.
format: 1
id: srd-resting
name: Fifth edition SRD
extends: srd/core.yaml

sheet:
  hit_die: {type: integer, default: 8, label: Hit Die, advanced: true, description: How many sides it has.}
  hit_dice: {type: integer, min: 0, default_from: self.level or 0, refills: long_rest, label: Hit Dice, advanced: true}

functions:
  free_to_help:
    description: The character and their allies, as far as they are up and have no one left to fight.
    inputs: {who: character}
    formula: "[each for each in friends(who) if can_act(each) and len(foes(each)) == 0]"

fight:
  after: after_fight

triggers:
  combat_end:
    - id: let_go
      note: "Ruling: no spell is kept up from one fight to the next, and these conditions wear off."
      for_each: "['concentrating', 'blinded', 'charmed', 'deafened', 'frightened', 'grappled', 'paralyzed', 'poisoned', 'restrained', 'stunned']"
      as: condition
      explain: false
      do:
        - remove: condition
    - stop: self.hp == 0
      explain: false
    - remove: prone
  patch_up:
    - call: get_patched_up
      with: {who: self}
  short_rest:
    - call: take_short_rest
      with: {who: self}
  long_rest:
    - call: take_long_rest
      with: {who: self}

procedures:
  after_fight:
    description: The winners tend a fallen friend, with magic if they have it. Whoever has no one rolls on alone.
    advanced: true
    inputs:
      who: {type: character, description: Who may have fallen.}
    steps:
      - while: who.hp == 0 and not who.dead
        explain: false
        do:
          - id: help
            for_each: free_to_help(who)
            as: helper
            explain: false
            do:
              - call: tend
                with: {target: who}
          - stop: not has(who, dying)
            explain: false
          - id: save
            call: death_save
            with: {target: who}
    examples:
      - name: First aid, at the second try
        sides:
          us: {Ada: {hp: 0, max_hp: 9, conditions: [dying]}, Bo: {}}
        inputs: {who: Ada}
        dice: [9, 2, 10]
        expect: {Ada.stable: true}
      - name: A potion comes first
        sides:
          us: {Ada: {hp: 0, max_hp: 9, conditions: [dying]}, Bo: {features: [potions]}, Cy: {}}
        inputs: {who: Ada}
        dice: [1, 1]
        expect: {Ada.hp: 4}
      - name: The losers roll on
        inputs: {who: {hp: 0, max_hp: 9, conditions: [dying]}}
        dice: [1, 9]
        expect: {who.dead: true}

  tend:
    description: A round spent on someone who needs healing, with a healing feature or else with first aid.
    advanced: true
    inputs:
      helper: {type: character, description: Who helps.}
      target: {type: character, friendly: true, description: Who is helped.}
    steps:
      - stop: not needs_healing(target)
        explain: false
      - set:
          helper.actions: full(helper.actions)
          helper.bonus_actions: full(helper.bonus_actions)
          helper.slot_spent: false
        explain: false
      - act: helper
        against: target
        times: 1
      - id: first_aid
        if: has(target, dying) and 1d20 + modifier(helper.scores.wis) + helper.d20_modifier >= 10
        then:
          - call: stabilize

  get_patched_up:
    description: Someone who is Bloodied uses their own healing, and then their friends', until they are Bloodied no longer.
    inputs:
      who: {type: character, description: Who may be hurt.}
    steps:
      - stop: who.dead or not is_bloodied(who)
        explain: false
      - apply: being_tended
        to: who
      - for_each: free_to_help(who)
        as: helper
        explain: false
        do:
          - repeat: 4
            explain: false
            do:
              - call: tend
                with: {target: who}
      - remove: being_tended
        from: who

  take_short_rest:
    description: Spends Hit Dice for as long as little of a die would be wasted.
    inputs:
      who: {type: character, description: Who rests.}
    steps:
      - call: come_round
      - id: hit_dice
        while: who.hp > 0 and who.hit_dice > 0 and who.max_hp - who.hp >= who.hit_die / 2 + modifier(who.scores.con)
        explain: false
        do:
          - set:
              who.hit_dice: who.hit_dice - 1
          - call: heal
            with:
              target: who
              amount: max(1, roll(1d(who.hit_die)) + modifier(who.scores.con))
    examples:
      - name: A scratch is not worth a die
        characters:
          Ada: {hp: 4, max_hp: 20, hit_dice: 3, scores: {con: 14}}
        inputs: {who: Ada}
        dice: [5, 4]
        expect: {Ada.hp: 17, Ada.hit_dice: 1}

  take_long_rest:
    description: Restores every Hit Point, and takes off one level of Exhaustion.
    inputs:
      who: {type: character, description: Who rests.}
    steps:
      - call: come_round
      - stop: who.hp == 0
        explain: false
      - remove: drained
        from: who
      - set:
          who.temp_hp: 0
      - id: hit_points
        if: who.hp < who.max_hp
        explain: false
        then:
          - call: heal
            with: {target: who, amount: who.max_hp}
      - id: exhaustion
        set:
          levels: stacks(who, exhausted)
        explain: false
      - remove: exhausted
        from: who
      - repeat: max(0, levels - 1)
        explain: false
        do:
          - apply: exhausted
            to: who
    examples:
      - name: A night's sleep
        characters:
          Ada: {hp: 3, max_hp: 20, temp_hp: 4, conditions: [exhausted, exhausted]}
        inputs: {who: Ada}
        expect: {Ada.hp: 20, Ada.temp_hp: 0, Ada.d20_modifier: -2}

  come_round:
    description: "The dying are tended, or roll on, and the stable wake with 1 Hit Point. Ruling: their friends wait the hours that this takes, and then rest."
    advanced: true
    inputs:
      who: {type: character, description: Who may be down.}
    steps:
      - if: has(who, dying)
        explain: false
        then:
          - call: after_fight
      - if: has(who, stable)
        explain: false
        then:
          - call: heal
            with: {target: who, amount: 1}
      - stop: who.hp == 0
        explain: false
      - remove: prone
        from: who

examples:
  - name: Two potions of three are enough
    sides:
      us: {Ada: {hp: 8, max_hp: 30, features: {potions: {doses: 3}}}}
    then: [{event: patch_up}]
    dice: [1, 1, 1, 1]
    expect: {Ada.hp: 16, Ada.potions.doses: 1, Ada.conditions: []}
  - name: The stable wake for a Short Rest
    characters:
      Ada: {hp: 0, max_hp: 20, hit_dice: 1, conditions: [stable]}
    dice: [6]
    then: [{event: short_rest}]
    expect: {Ada.hp: 7, Ada.conditions: []}
  - name: No one sleeps the night away dying
    characters:
      Ada: {hp: 0, max_hp: 20, conditions: [dying]}
    dice: [10, 10, 10]
    then: [{event: long_rest}]
    expect: {Ada.hp: 20, Ada.conditions: []}
  - name: A Long Rest gives back Hit Dice
    characters:
      Ada: {hp: 1, max_hp: 20, level: 2}
      Bo: {}
    dice: [1, 1]
    then: [{event: short_rest}, {event: long_rest}]
    expect: {Ada.hp: 20, Ada.hit_dice: 2}
  - name: Fear ends with the fight
    characters:
      Ada: {conditions: [frightened, exhausted]}
    then: [{event: combat_end}]
    expect: {Ada.conditions: [exhausted]}
