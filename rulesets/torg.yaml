format: 1
id: torg
name: Torg, Rule of 4 wounds
version: "1.0"
description: >
  Unofficial fan rules for Torg. One abstract Wound stands for every kind of harm, from a blade to a
  hangover, and every 4 points of damage past Toughness is one more.
source:
  title: The Rule of 4, and A Unified Mechanic
  author: Jasyn Jones

types:
  wound_count:
    type: integer
    min: 0
    max: 6
    description: Wounds carried.
  fitness:
    one_of: [active, incapacitated, out_of_play, gone]
  attack_damage:
    type: integer
    min: 0
    description: The attack's damage value.

options:
  round_levels:
    one_of: [up, down]
    default: up
    description: Which way a part of a Wound is rounded.
  six_wounds_as_five:
    type: boolean
    default: false
    description: The GM's mercy. Damage stops a Wound short, so no one is gone for ever.

labels:
  fours: levels
  wounds: Wounds
  new_wounds: new Wounds
  toughness: Toughness
  possibilities: Possibilities

tables:
  wound_levels:
    description: What each number of Wounds means, and the minutes of rest that heal one of them.
    columns:
      penalty: integer
      state: fitness
      rest_minutes: {type: integer, optional: true}
    rows:
      0:
        penalty: 0
        state: active
        rest_minutes: 0
      1:
        penalty: 0
        state: active
        rest_minutes: 1
      2:
        penalty: -4
        state: active
        rest_minutes: 60
      3:
        penalty: -4
        state: incapacitated
        rest_minutes: 60
      4:
        penalty: -4
        state: incapacitated
        rest_minutes: 1440
      5:
        penalty: -4
        state: out_of_play
      6:
        penalty: -4
        state: gone

procedures:
  damage:
    description: Turns a damage value into Wounds.
    inputs:
      damage_value: attack_damage
      toughness:
        type: integer
        min: 0
        description: The target's Toughness.
      wounds:
        type: wound_count
        default: 0
        description: Wounds that the target already has.
      possibilities:
        type: integer
        min: 0
        default: 0
        description: Possibilities that the target could spend.
    steps:
      - id: levels
        note: "Ruling: a part of 4 rounds up, as in the author's examples. His prose can be read as down (round_levels)."
        set:
          fours: max(0, damage_value - toughness) / 4
          levels: ceil(fours) if round_levels == up else floor(fours)
          new_wounds: levels
      - id: possibility
        if: levels > 0 and possibilities > 0
        then:
          - id: offer
            ask: Spend a Possibility to lessen a blow of {plural(levels, 'Wound')}?
            note: "Ruling: one Possibility an attack."
            as: spend_possibility
            default: true
          - if: spend_possibility
            then:
              - id: buy_off
                set:
                  new_wounds: max(0, levels - 2)
                  possibilities: possibilities - 1
      - id: add_up
        note: "Ruling: Wounds add up to at most 6 (5 with six_wounds_as_five), and damage never lowers them."
        set:
          wounds: max(wounds, min(wounds + new_wounds, 5 if six_wounds_as_five else 6))
      - id: effect
        lookup: wound_levels
        key: wounds
        explain: false
      - id: report
        say: The blow deals {plural(new_wounds, 'Wound')}, for {wounds} in all. The target is {label(state)}.
    outputs:
      levels: integer
      new_wounds: integer
      wounds: wound_count
      possibilities: integer
      penalty: integer
      state: fitness
      rest_minutes: {type: integer, optional: true}
    examples:
      - name: The author's 19 against 10
        inputs: {damage_value: 19, toughness: 10}
        expect: {levels: 3, wounds: 3, penalty: -4, state: incapacitated, rest_minutes: 60}
      - name: The author's 15 against 10
        inputs: {damage_value: 15, toughness: 10}
        expect: {levels: 2, penalty: -4, state: active}
      - name: The author's 11 against 10
        inputs: {damage_value: 11, toughness: 10}
        expect: {levels: 1, penalty: 0, rest_minutes: 1}
      - name: The author's 10 against 10
        inputs: {damage_value: 10, toughness: 10, possibilities: 1}
        expect: {levels: 0, wounds: 0, possibilities: 1}
      - name: A Possibility buys off two
        inputs: {damage_value: 22, toughness: 10, wounds: 3, possibilities: 2}
        expect: {levels: 3, new_wounds: 1, wounds: 4, possibilities: 1, rest_minutes: 1440}
      - name: A Possibility is kept, and the Wounds stop at six
        inputs: {damage_value: 40, toughness: 10, possibilities: 1}
        answers: {spend_possibility: no}
        expect: {new_wounds: 8, wounds: 6, state: gone, rest_minutes: none}
      - name: Mercy, and rounding down
        inputs: {damage_value: 41, toughness: 10}
        options: {six_wounds_as_five: true, round_levels: down}
        expect: {levels: 7, wounds: 5, state: out_of_play}

  rest:
    description: Heals Wounds over one unbroken rest.
    inputs:
      wounds: wound_count
      minutes:
        type: integer
        min: 0
        description: How long the rest lasts.
    steps:
      - lookup: wound_levels
        key: wounds
      - id: heal
        note: "Ruling: Wounds heal one at a time, each taking its own row's time. A row with no time never heals."
        while: wounds > 0 and rest_minutes != none and minutes >= rest_minutes
        do:
          - set:
              minutes: minutes - rest_minutes
              wounds: wounds - 1
          - lookup: wound_levels
            key: wounds
      - say: The rest leaves {plural(wounds, 'Wound')}.
    outputs:
      wounds: wound_count
    examples:
      - name: Four Wounds take 1,561 minutes
        inputs: {wounds: 4, minutes: 1561}
        expect: {wounds: 0}
      - name: A minute short
        inputs: {wounds: 4, minutes: 1560}
        expect: {wounds: 1}
      - name: Five never heal
        inputs: {wounds: 5, minutes: 100000}
        expect: {wounds: 5}

  intervene:
    description: An extraordinary intervention. It is the GM's to allow, and is meant to be an adventure's goal.
    inputs:
      wounds: wound_count
    steps:
      - id: allowed
        require: wounds == 5
        message: Only someone who is out of play, but not gone, can be brought back. This one has {plural(wounds, 'Wound')}.
      - id: restore
        note: "Ruling: the intervention leaves 4 Wounds."
        set:
          wounds: wounds - 1
      - say: Against all odds, they are back in play.
    outputs:
      wounds: wound_count
    examples:
      - name: Back from five
        inputs: {wounds: 5}
        expect: {wounds: 4}
      - name: Six is for ever
        inputs: {wounds: 6}
        refused: true

  hit:
    description: Deals damage to a character.
    inputs:
      target: {type: character, description: Who is hit.}
      damage_value: attack_damage
      attacker:
        type: character
        optional: true
        description: Who attacks, which is an action of theirs.
    steps:
      - id: attacker_acts
        if: attacker != none
        then:
          - call: act
            with:
              actor: attacker
            as: acting
      - id: damage
        call: damage
        using: target
      - id: record
        set:
          target.wounds: wounds
          target.possibilities: possibilities
      - id: wake
        if: new_wounds > 0
        then:
          - remove: resting
            note: "Ruling: a new Wound breaks a rest."
            from: target
    outputs:
      new_wounds: integer
      wounds: wound_count
      state: fitness
    examples:
      - name: A hit breaks a rest
        characters:
          Quin: {wounds: 1, conditions: [resting]}
          Thrall: {}
        inputs: {target: Quin, damage_value: 13, attacker: Thrall}
        expect: {Quin.wounds: 2, Quin.penalty: -4, Quin.resting: false}
      - name: A graze does not
        inputs: {target: {conditions: [resting]}, damage_value: 8}
        expect: {new_wounds: 0, target.resting: true}

  act:
    description: A character does something. It gives their penalty, and ends any rest.
    inputs:
      actor: {type: character, description: Who acts.}
    steps:
      - id: able
        require: actor.state == active
        message: "{actor} is {label(actor.state)}, and cannot act."
      - emit: action
        to: actor
      - id: penalty
        set:
          penalty: actor.penalty
    outputs:
      penalty: integer
    examples:
      - name: Three Wounds allow no action
        inputs: {actor: {wounds: 3}}
        refused: true

  rescue:
    description: An intervention for a character who is out of play.
    inputs:
      target: {type: character, friendly: true, description: Who is brought back.}
    steps:
      - call: intervene
        using: target
      - set:
          target.wounds: wounds
    outputs:
      wounds: wound_count
    examples:
      - name: Back in the turn order
        inputs: {target: {wounds: 5}}
        expect: {target.state: incapacitated}

  keep_resting:
    description: Starts a resting character's next Wound healing, or ends the rest.
    advanced: true
    inputs:
      self: {type: character, description: Who rests.}
    steps:
      - if: self.wounds > 0
        then:
          - id: heal_time
            apply: healing
            for: row(wound_levels, self.wounds).rest_minutes minutes
        else:
          - say: "{self} is whole again."
          - remove: resting
    examples:
      - name: Nothing is left to heal
        inputs: {self: Quin}
        says: [Quin is whole again]

round: 10 seconds
events: [action]
out_when: self.state in [out_of_play, gone]
# The Wounds that it would take to incapacitate.
health:
  left: max(0, 3 - self.wounds)
  full: 3

sheet:
  toughness: {type: integer, min: 0, default: 10}
  possibilities: {type: integer, min: 0, default: 0}
  wounds: {type: wound_count, default: 0}
  penalty:
    type: integer
    formula: row(wound_levels, self.wounds).penalty
  state:
    type: fitness
    formula: row(wound_levels, self.wounds).state

conditions:
  resting:
    description: Wounds heal as time passes. Any action ends it, and the unfinished step must start again.
    ends_on: [action]
    triggers:
      applied:
        - call: keep_resting
      ended:
        - remove: healing
  healing:
    description: The time until a resting character's next Wound heals.
    expires: turn_start
    triggers:
      ended:
        - stop: not expired
        - id: heal
          set:
            self.wounds: max(0, self.wounds - 1)
        - call: keep_resting

examples:
  - name: Resting heals one Wound at a time
    characters:
      Quin: {wounds: 4}
    then:
      - {apply: resting, to: Quin}
      - wait: 1560 minutes
    expect: {Quin.wounds: 1, Quin.resting: true}
  - name: The rest ends with the last Wound
    characters:
      Quin: {wounds: 1}
    then:
      - {apply: resting, to: Quin}
      - wait: 1 minute
    expect: {Quin.wounds: 0, Quin.conditions: []}
  - name: An action loses the unfinished hour
    characters:
      Quin: {wounds: 2}
    then:
      - {apply: resting, to: Quin}
      - wait: 59 minutes
      - {run: act, inputs: {actor: Quin}}
      - {apply: resting, to: Quin}
      - wait: 59 minutes
    expect: {Quin.wounds: 2}
