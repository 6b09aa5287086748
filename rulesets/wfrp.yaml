format: 1
id: wfrp
name: WFRP critical hits, Fate and Fortune
version: "1.0"
description: >
  An unofficial fan rendering of critical hits, Fate and Fortune in Warhammer Fantasy Roleplay, second
  edition. The wounds are described in our own words.
source:
  title: Warhammer Fantasy Roleplay, second edition
  author: Chris Pramas and Green Ronin, for Black Industries

types:
  amount: {type: integer, min: 0, default: 0}
  flag: {type: boolean, default: false}
  penalty: {type: integer, default: 0}
  percentile:
    type: integer
    min: 1
    max: 100
    description: The d100 that was rolled to hit.
  body_part:
    one_of: [head, right_arm, left_arm, body, right_leg, left_leg]
    description: Where the hit landed.
  by_location:
    type: record
    fields: {head: amount, right_arm: amount, left_arm: amount, body: amount, right_leg: amount, left_leg: amount}
  losable:
    one_of: [eye, spine, hand, forearm, foot, lower_leg]
  effects:
    type: list
    default: []
    of:
      one_of: [half_action, no_actions, prone, stunned, unconscious, helpless, bleeding, sudden_death,
               arm_useless, hand_useless, limping]
  fate:
    type: amount
    description: Fate Points.
  fortune:
    type: amount
    description: Fortune Points.
  excess_damage:
    type: integer
    min: 1
    description: How far the hit went past the victim's Wounds. Past the chart's last column, that column is read.
  critical_row:
    type: integer
    min: 1
    max: 10
    optional: true
    description: The row. Without it, one is rolled.
  test_difficulty:
    type: penalty
    description: For difficulty and circumstances. It may be negative.
  fortune_is_used:
    type: flag
    description: A point was already spent on this Extended Test, which allows one in all.
  the_victim:
    type: character
    description: Who is hit.
  the_actor:
    type: character
    description: Who does it.
  armour_there:
    type: amount
    description: Armour points on that location.
  is_until_treated:
    type: flag
    description: It lasts until medical attention.
  critical_row_effects:
    type: record
    fields:
      conditions: effects
      rounds: amount
      minutes: amount
      test_penalty: penalty
      ws_penalty: penalty
      until_treated: flag
      drops: flag
      at_risk: {type: losable, optional: true}
      dead: flag
      armour: amount
      row_instead: {type: integer, optional: true}
      text: text
  critical_outcome:
    type: record
    fields:
      result: {type: integer, description: The row that applied.}
      conditions: effects
      rounds: amount
      minutes: amount
      test_penalty: penalty
      ws_penalty: {type: penalty, description: It lasts until treated.}
      at_risk:
        type: losable
        optional: true
        description: What a survivor loses for good on a failed Toughness test after the fight.
      armour: {type: integer, description: What is left on that location.}
      dead: boolean
      fate_points: {type: integer, description: What is left.}
      until_treated: flag
      drops: flag
      text:
        type: text
        default: Under Sudden Death, no table is read.

options:
  basic_armour:
    type: flag
    description: Armour is not tracked by location, so a critical never damages it.

labels:
  harm: Wounds lost
  wounds: Wounds
  weapon_skill: Weapon Skill
  ws_penalty: Weapon Skill penalty
  toughness: Toughness
  agility: Agility
  movement: Movement
  fate_points: Fate Points
  fortune_points: Fortune Points

functions:
  reversed_digits:
    description: A d100 read the other way round.
    inputs: {roll: integer}
    formula: 100 if roll == 100 else roll % 10 * 10 + roll // 10
  toughness_bonus:
    label: Toughness Bonus
    inputs: {who: character}
    formula: who.toughness // 10

tables:
  locations:
    description: Hit locations, from the core book.
    roll: 1d100
    columns:
      location: body_part
    rows:
      01-15: head
      16-35: right_arm
      36-55: left_arm
      56-80: body
      81-90: right_leg
      91-00: left_leg

  severity:
    description: The row of the critical table, by d100 and critical value. From the core book.
    roll: 1d100
    across: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10+]
    columns:
      result: integer
    rows:
      01-10: [5, 7, 9, 10, 10, 10, 10, 10, 10, 10]
      11-20: [5, 6, 8, 9, 10, 10, 10, 10, 10, 10]
      21-30: [4, 6, 8, 9, 9, 10, 10, 10, 10, 10]
      31-40: [4, 5, 7, 8, 9, 9, 10, 10, 10, 10]
      41-50: [3, 5, 7, 8, 8, 9, 9, 10, 10, 10]
      51-60: [3, 4, 6, 7, 8, 8, 9, 9, 10, 10]
      61-70: [2, 4, 6, 7, 7, 8, 8, 9, 9, 10]
      71-80: [2, 3, 5, 6, 7, 7, 8, 8, 9, 9]
      81-90: [1, 3, 5, 6, 6, 7, 7, 8, 8, 9]
      91-00: [1, 2, 4, 5, 6, 6, 7, 7, 8, 8]
    examples:
      - {name: 01-10, inputs: {column: 1}, dice: [10], expect: {result: 5}}
      - {name: 11-20, inputs: {column: 2}, dice: [11], expect: {result: 6}}
      - {name: 21-30, inputs: {column: 5}, dice: [30], expect: {result: 9}}
      - {name: 31-40, inputs: {column: 3}, dice: [31], expect: {result: 7}}
      - {name: 41-50, inputs: {column: 7}, dice: [50], expect: {result: 9}}
      - {name: 51-60, inputs: {column: 4}, dice: [51], expect: {result: 7}}
      - {name: 61-70, inputs: {column: 9}, dice: [70], expect: {result: 9}}
      - {name: 71-80, inputs: {column: 6}, dice: [71], expect: {result: 7}}
      - {name: 81-90, inputs: {column: 8}, dice: [90], expect: {result: 8}}
      - {name: 91-00, inputs: {column: 14}, dice: [100], expect: {result: 8}}

  head_criticals:
    roll: 1d10
    inputs:
      armour: armour_there
    columns: critical_row_effects
    rows:
      1:
        conditions: [half_action]
        rounds: 1
        text: The world tilts. Only a half action next turn.
      2:
        conditions: [no_actions]
        rounds: 1
        text: A din fills the ears, and the next turn is lost.
      3:
        ws_penalty: -10
        text: The scalp splits and blood runs into the eyes. Weapon Skill is at {ws_penalty} until it is treated.
      4:
        text: The helm buckles, and protects 1 point less until an armourer mends it.
        steps:
          - id: dent
            if: armour > 0 and not basic_armour
            then:
              - set:
                  armour: armour - 1
            else:
              - lookup: head_criticals
                key: 2
              - set:
                  row_instead: 2
      5:
        conditions: [prone]
        test_penalty: -30
        rounds: 1
        text: Knocked flat. Every test is at {test_penalty} for a round, and getting up takes a stand action.
      6:
        conditions: [stunned]
        rounds: 1d10
        text: Everything goes white. Stunned for {plural(rounds, 'round')}.
      7:
        conditions: [unconscious, sudden_death]
        minutes: 1d10
        text: Out cold for {plural(minutes, 'minute')}. Another critical could be the last.
      8:
        conditions: [prone, helpless, bleeding, sudden_death]
        at_risk: eye
        text: The face is shattered. The victim lies helpless and bleeding, and may lose an eye.
      9:
        dead: true
        text: The blow goes through the skull.
      10:
        dead: true
        text: A killing blow. Tell it as the table likes.
    examples:
      - {name: Disoriented, dice: [1], expect: {conditions: [half_action], rounds: 1}}
      - {name: Scalp wound, dice: [3], expect: {ws_penalty: -10}}
      - {name: Helm damaged, inputs: {armour: 2}, dice: [4], expect: {armour: 1, conditions: []}}
      - {name: No helm, dice: [4], expect: {row_instead: 2, conditions: [no_actions]}}
      - {name: Knocked down, dice: [5], expect: {conditions: [prone], test_penalty: -30}}
      - {name: Stunned, dice: [6, 4], expect: {conditions: [stunned], rounds: 4}}
      - {name: Out cold, dice: [7, 3], expect: {minutes: 3}}
      - {name: Shattered face, dice: [8], expect: {at_risk: eye}}
      - {name: Pierced skull, dice: [9], expect: {dead: true}}
      - {name: Killed, dice: [10], expect: {dead: true}}

  body_criticals:
    roll: 1d10
    inputs:
      armour: armour_there
    columns: critical_row_effects
    rows:
      1:
        test_penalty: -20
        rounds: 1
        text: The breath is driven out. Every test is at {test_penalty} for a round.
      2:
        conditions: [no_actions]
        rounds: 1
        text: A low blow doubles the victim over, and the next turn is lost.
      3:
        ws_penalty: -10
        text: Ribs crack. Weapon Skill is at {ws_penalty} until they are treated.
      4:
        text: The body armour tears, and protects 1 point less until an armourer mends it.
        steps:
          - id: dent
            if: armour > 0 and not basic_armour
            then:
              - set:
                  armour: armour - 1
            else:
              - lookup: body_criticals
                key: 2
              - set:
                  row_instead: 2
      5:
        conditions: [prone]
        test_penalty: -30
        rounds: 1
        text: Knocked flat. Every test is at {test_penalty} for a round, and getting up takes a stand action.
      6:
        conditions: [stunned]
        rounds: 1d10
        text: Pain blots out all else. Stunned for {plural(rounds, 'round')}.
      7:
        conditions: [helpless, bleeding, sudden_death]
        text: Something gives way inside. The victim is helpless, and bleeding where no one can see.
      8:
        conditions: [prone, helpless, no_actions, sudden_death]
        until_treated: true
        at_risk: spine
        text: The spine is crushed. The victim can do nothing until treated, and may never walk again.
      9:
        dead: true
        text: The organs burst under the blow.
      10:
        dead: true
        text: A killing blow. Tell it as the table likes.
    examples:
      - {name: Winded, dice: [1], expect: {test_penalty: -20, rounds: 1}}
      - {name: Broken ribs, dice: [3], expect: {ws_penalty: -10}}
      - {name: Armour damaged, inputs: {armour: 1}, dice: [4], expect: {armour: 0}}
      - {name: Basic armour, inputs: {armour: 1}, options: {basic_armour: true}, dice: [4], expect: {armour: 1, rounds: 1}}
      - {name: Knocked down, dice: [5], expect: {conditions: [prone]}}
      - {name: Stunned, dice: [6, 10], expect: {rounds: 10}}
      - {name: Internal bleeding, dice: [7], expect: {conditions: [helpless, bleeding, sudden_death]}}
      - {name: Crushed spine, dice: [8], expect: {at_risk: spine, until_treated: true}}
      - {name: Ruptured organs, dice: [9], expect: {dead: true}}
      - {name: Killed, dice: [10], expect: {dead: true}}

  arm_criticals:
    description: From the core book.
    roll: 1d10
    inputs:
      armour: armour_there
    columns: critical_row_effects
    rows:
      1:
        drops: true
        text: The fingers spring open and drop what they hold, unless it is a shield.
      2:
        conditions: [arm_useless]
        rounds: 1
        text: The arm goes dead for a round.
      3:
        conditions: [hand_useless]
        until_treated: true
        drops: true
        text: The hand lets go, and is useless until treated.
      4:
        text: The arm's armour is wrenched, and protects 1 point less until an armourer mends it.
        steps:
          - id: dent
            if: armour > 0 and not basic_armour
            then:
              - set:
                  armour: armour - 1
            else:
              - lookup: arm_criticals
                key: 2
              - set:
                  row_instead: 2
      5:
        conditions: [arm_useless]
        until_treated: true
        drops: true
        text: The arm drops what it holds, and hangs useless until treated.
      6:
        conditions: [bleeding, sudden_death]
        drops: true
        text: The arm is laid open. It drops what it holds, and the blood will not stop.
      7:
        conditions: [bleeding, sudden_death]
        drops: true
        at_risk: hand
        text: The hand is mangled and pours blood. It may have to come off.
      8:
        conditions: [bleeding, sudden_death]
        drops: true
        at_risk: forearm
        text: The forearm is in ruins and pours blood. It may have to come off.
      9-10:
        dead: true
        text: The great vessel of the arm is cut, and the end is quick.
    examples:
      - {name: Dropped, dice: [1], expect: {drops: true, conditions: []}}
      - {name: Useless hand, dice: [3], expect: {conditions: [hand_useless], until_treated: true}}
      - {name: Armour damaged, inputs: {armour: 3}, dice: [4], expect: {armour: 2}}
      - {name: No armour, dice: [4], expect: {conditions: [arm_useless], rounds: 1}}
      - {name: Useless arm, dice: [5], expect: {conditions: [arm_useless], until_treated: true}}
      - {name: Laid open, dice: [6], expect: {conditions: [bleeding, sudden_death], at_risk: none}}
      - {name: Hand at risk, dice: [7], expect: {at_risk: hand, drops: true}}
      - {name: Forearm at risk, dice: [8], expect: {at_risk: forearm}}
      - {name: Killed, dice: [9], expect: {dead: true}}

  leg_criticals:
    description: From the core book.
    roll: 1d10
    inputs:
      armour: armour_there
    columns: critical_row_effects
    rows:
      1:
        conditions: [half_action]
        rounds: 1
        text: A stumble. Only a half action next turn.
      2:
        conditions: [limping]
        rounds: 1
        text: The leg goes dead for a round. Movement is 1, no dodging, and -20 to Agility tests that use it.
      3:
        conditions: [limping]
        until_treated: true
        text: The leg gives way until treated. Movement is 1, no dodging, and -20 to Agility tests that use it.
      4:
        text: The leg's armour is split, and protects 1 point less until an armourer mends it.
        steps:
          - id: dent
            if: armour > 0 and not basic_armour
            then:
              - set:
                  armour: armour - 1
            else:
              - lookup: leg_criticals
                key: 2
              - set:
                  row_instead: 2
      5:
        conditions: [prone]
        test_penalty: -30
        rounds: 1
        text: Knocked flat. Every test is at {test_penalty} for a round, and getting up takes a stand action.
      6:
        conditions: [helpless, bleeding, sudden_death]
        text: The leg is laid open. The victim is helpless, and the blood will not stop.
      7:
        conditions: [helpless, bleeding, sudden_death]
        at_risk: foot
        text: The foot is mangled. The victim is helpless and bleeding, and may lose it.
      8:
        conditions: [helpless, bleeding, sudden_death]
        at_risk: lower_leg
        text: The shin is in ruins. The victim is helpless and bleeding, and may lose the leg below the knee.
      9-10:
        dead: true
        text: The great vessel of the thigh is cut, and the end is quick.
    examples:
      - {name: A stumble, dice: [1], expect: {conditions: [half_action]}}
      - {name: Lamed, dice: [3], expect: {conditions: [limping], until_treated: true}}
      - {name: Armour damaged, inputs: {armour: 3}, dice: [4], expect: {armour: 2}}
      - {name: No armour, dice: [4], expect: {conditions: [limping], rounds: 1}}
      - {name: Knocked down, dice: [5], expect: {test_penalty: -30}}
      - {name: Laid open, dice: [6], expect: {conditions: [helpless, bleeding, sudden_death]}}
      - {name: Foot at risk, dice: [7], expect: {at_risk: foot}}
      - {name: Lower leg at risk, dice: [8], expect: {at_risk: lower_leg}}
      - {name: Killed, dice: [10], expect: {dead: true}}

procedures:
  critical_hit:
    description: A critical hit, from its critical value to its effect.
    inputs:
      location: body_part
      critical_value: excess_damage
      armour: armour_there
      fate_points: fate
      under_sudden_death:
        type: flag
        description: An earlier critical has put the victim under Sudden Death.
    steps:
      - id: severity
        lookup: severity
        column: critical_value
      - id: effect
        if: not under_sudden_death
        then:
          - call: critical_effect
          - stop: true
      - id: sudden_death
        note: Under Sudden Death no table is read. A result of 1 to 5 does nothing, and 6 to 10 kills.
        if: result >= 6
        explain: false
        then:
          - say: The blow is one too many.
          - call: face_death
        else:
          - say: Somehow, the victim holds on.
          - set:
              dead: false
    outputs: critical_outcome
    examples:
      - name: A hit to the head
        inputs: {location: head, critical_value: 3}
        dice: [55, 4]
        expect: {result: 6, conditions: [stunned], rounds: 4, dead: false}
      - name: Sudden Death spares a 5
        inputs: {location: body, critical_value: 1, under_sudden_death: true}
        dice: [1]
        expect: {result: 5, conditions: [], dead: false}
      - name: Sudden Death kills on a 6
        inputs: {location: body, critical_value: 5, under_sudden_death: true}
        dice: [100]
        expect: {result: 6, dead: true}
      - name: How often a critical value of 3 kills
        inputs: {location: body, critical_value: 3}
        odds:
          dead: {true: 1/10}

  critical_effect:
    description: One row of a location's critical table.
    inputs:
      location: body_part
      result: critical_row
      armour: armour_there
      fate_points: fate
    steps:
      - id: roll
        if: result == none
        then:
          - set:
              result: 1d10
      - id: table
        match: location
        cases:
          head:
            - lookup: head_criticals
              key: result
          body:
            - lookup: body_criticals
              key: result
        else:
          - if: location in [right_arm, left_arm]
            then:
              - lookup: arm_criticals
                key: result
            else:
              - lookup: leg_criticals
                key: result
      - if: row_instead != none
        then:
          - set:
              result: row_instead
      - say: "{text}"
      - id: fate
        if: dead
        then:
          - call: face_death
    outputs: critical_outcome
    examples:
      - name: Row 4 with no armour is row 2
        inputs: {location: left_arm}
        dice: [4]
        expect: {result: 2, conditions: [arm_useless]}
      - name: Fate saves a life
        inputs: {location: right_leg, result: 9, fate_points: 2}
        expect: {dead: false, fate_points: 1}

  face_death:
    description: Offers a Fate Point against any death, by disease or poison as much as by the sword.
    inputs:
      fate_points: fate
    steps:
      - set:
          dead: true
      - id: fate
        if: fate_points > 0
        then:
          - id: offer
            ask: Spend a Fate Point, for good, to survive?
            as: spend_fate
            default: true
          - if: spend_fate
            then:
              - id: spend
                note: "Ruling: the point averts the death. What else happens is the GM's to tell."
                set:
                  fate_points: fate_points - 1
                  dead: false
      - say: "{'This is the end.' if dead else 'Fate has other plans.'}"
    outputs:
      dead: boolean
      fate_points: integer
    examples:
      - name: The point may be kept
        inputs: {fate_points: 1}
        answers: {spend_fate: no}
        expect: {dead: true, fate_points: 1}

  bleed:
    description: One turn of bleeding, rolled at the start of each of the victim's turns until treated.
    inputs:
      fate_points: fate
    steps:
      - id: roll
        note: "Ruling: once a turn, however many wounds bleed."
        if: 1d100 <= 20
        then:
          - say: Too much blood is lost.
          - call: face_death
        else:
          - say: The bleeding goes on, but so does life.
          - set:
              dead: false
    outputs:
      dead: boolean
      fate_points: integer
    examples:
      - name: A 20 kills
        dice: [20]
        expect: {dead: true}
      - name: A 21 does not
        dice: [21]
        expect: {dead: false}

  test:
    description: A percentile test, with a Fortune Point for a second try.
    inputs:
      target: {type: integer, min: 0, description: The characteristic or skill.}
      modifier: test_difficulty
      fortune_points: fortune
      fortune_used: fortune_is_used
    steps:
      - id: roll
        set:
          rolled: 1d100
          success: rolled <= target + modifier
      - id: fortune
        if: not success and fortune_points > 0 and not fortune_used
        then:
          - ask: "A roll of {rolled} fails against {target + modifier}. Spend a Fortune Point to roll again?"
            as: spend_fortune
            default: true
          - if: spend_fortune
            then:
              - id: reroll
                set:
                  fortune_points: fortune_points - 1
                  rolled: 1d100
                  success: rolled <= target + modifier
      - say: "{rolled} against {target + modifier}: {'a success' if success else 'a failure'}."
        explain: false
    outputs:
      rolled: {type: integer, description: The last roll.}
      success: boolean
      fortune_points: integer
    examples:
      - name: Fortune buys a second roll
        inputs: {target: 45, modifier: -10, fortune_points: 2}
        dice: [36, 35]
        expect: {rolled: 35, success: true, fortune_points: 1}
      - name: The point may be kept
        inputs: {target: 45, fortune_points: 2}
        answers: {spend_fortune: no}
        dice: [46]
        expect: {success: false, fortune_points: 2}

  initiative:
    description: Agility and a roll, which a Fortune Point can raise.
    inputs:
      agility: {type: integer, min: 0, description: The Agility characteristic.}
      fortune_points: fortune
    steps:
      - set:
          spend_fortune: false
      - id: fortune
        if: fortune_points > 0
        then:
          - ask: Spend a Fortune Point for a second initiative die?
            as: spend_fortune
            default: false
      - id: roll
        set:
          initiative: agility + (2d10 if spend_fortune else 1d10)
          fortune_points: fortune_points - 1 if spend_fortune else fortune_points
      - say: Initiative {initiative}.
    outputs:
      initiative: integer
      fortune_points: integer
    examples:
      - name: No Fortune
        inputs: {agility: 34}
        dice: [7]
        expect: {initiative: 41}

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
      - {name: 51 reads 15, inputs: {attack_roll: 51}, expect: {location: head}}
      - {name: 61 reads 16, inputs: {attack_roll: 61}, expect: {location: right_arm}}
      - {name: 4 reads 40, inputs: {attack_roll: 4}, expect: {location: left_arm}}
      - {name: 9 reads 90, inputs: {attack_roll: 9}, expect: {location: right_leg}}
      - {name: 100 stays 100, inputs: {attack_roll: 100}, expect: {location: left_leg}}

  strike:
    description: A hit on a character. What goes past their last Wound is a critical hit.
    inputs:
      target: the_victim
      damage: {type: dice, description: "The hit's damage, such as 1d10+3."}
      attack_roll: percentile
    steps:
      - id: location
        call: hit_location
      - id: wounds
        note: From the core book, Toughness Bonus and armour come off the damage.
        set:
          harm: max(0, roll(damage) - toughness_bonus(target) - target.armour[location])
          critical_value: max(0, harm - target.wounds)
          target.wounds: max(0, target.wounds - harm)
      - id: critical
        if: critical_value > 0
        then:
          - call: suffer_critical
    outputs:
      location: body_part
      harm: integer
      critical_value: integer
    examples:
      - name: A plain hit
        inputs: {target: {wounds: 12, armour: {body: 2}}, damage: 1d10+3, attack_roll: 7}
        dice: [6]
        expect: {location: body, harm: 4, target.wounds: 8}
      - name: Past the last Wound, and winded for a round
        inputs: {target: {wounds: 1}, damage: 5, attack_roll: 7}
        dice: [95]
        then: [next]
        expect: {critical_value: 1, target.wounds: 0, target.test_modifier: -20}

  suffer_critical:
    description: A character takes a critical hit, and keeps its effects.
    inputs:
      target: the_victim
      location: body_part
      critical_value: excess_damage
    steps:
      - id: critical
        call: critical_hit
        using: target
        with:
          armour: target.armour[location]
          under_sudden_death: has(target, sudden_death)
      - id: record
        call: record_critical
    outputs:
      result: integer
      dead: boolean
    examples:
      - name: Sudden Death is remembered
        inputs: {target: {conditions: [sudden_death]}, location: head, critical_value: 3}
        dice: [55]
        expect: {result: 6, target.dead: true}

  suffer_effect:
    description: A character takes one row of a critical table, and keeps its effects.
    inputs:
      target: the_victim
      location: body_part
      result: critical_row
    steps:
      - id: effect
        call: critical_effect
        using: target
        with:
          armour: target.armour[location]
      - id: record
        call: record_critical
    outputs:
      result: integer
      dead: boolean
    examples:
      - name: An untreated bleeder, after three rounds
        inputs: {target: Otto, location: body, result: 7}
        then: [{wait: 3 rounds}]
        odds:
          Otto.dead: {true: 61/125}
      - name: Penalties from different wounds add up
        inputs: {target: Otto, location: head, result: 3}
        then:
          - {run: suffer_effect, inputs: {target: Otto, location: body, result: 3}}
          - wait: 1 hour
        expect: {Otto.weapon_skill: 10}
      - name: Out cold for two minutes
        inputs: {target: Otto, location: head, result: 7}
        dice: [2]
        then: [{wait: 11 rounds}, {event: medical_attention}]
        expect: {Otto.conditions: [unconscious, sudden_death]}
      - name: A crushed spine is treated, and tested after the fight
        inputs: {target: Otto, location: body, result: 8}
        dice: [31]
        then: [{wait: 1 minute}, {event: medical_attention}, {event: combat_end}]
        expect: {Otto.conditions: [prone], Otto.lost: [spine]}
      - name: Sudden Death outlasts the fight while the bleeding does
        inputs: {target: Otto, location: left_arm, result: 7}
        dice: [30]
        then: [{event: combat_end}]
        expect: {Otto.conditions: [bleeding, sudden_death], Otto.lost: []}
      - name: And ends when that is treated
        inputs: {target: Otto, location: left_arm, result: 6}
        dice: [21]
        then: [next, {event: combat_end}, {event: medical_attention}]
        expect: {Otto.conditions: []}

  record_critical:
    description: Writes a critical's effects on a character's sheet.
    advanced: true
    inputs:
      target: the_victim
      location: body_part
      conditions: {type: effects, description: The row's conditions.}
      rounds: {type: amount, description: "How many rounds they last, if they are short."}
      minutes: {type: amount, description: How long the victim is unconscious.}
      test_penalty: {type: penalty, description: The penalty to every test.}
      ws_penalty: {type: penalty, description: The penalty to Weapon Skill.}
      at_risk: {type: losable, optional: true, description: What may be lost.}
      armour: {type: amount, description: The armour left on that location.}
      dead: {type: flag, description: The critical killed.}
      fate_points: fate
    steps:
      - id: record
        set:
          target.dead: target.dead or dead
          target.fate_points: fate_points
          target.armour_lost[location]: target.armour_lost[location] + target.armour[location] - armour
          target.armour[location]: armour
      - id: conditions
        for_each: conditions
        as: effect
        do:
          - match: effect
            cases:
              unconscious:
                - apply: unconscious
                  to: target
                  for: minutes minutes
              prone:
                - apply: prone
                  to: target
            else:
              - if: rounds > 0
                then:
                  - apply: effect
                    to: target
                    for: rounds
                else:
                  - apply: effect
                    to: target
                    with:
                      until_treated: true
      - id: test_penalty
        if: test_penalty != 0
        then:
          - note: "Ruling: penalties from different wounds add up."
            apply: reeling
            to: target
            for: rounds
            with:
              penalty: test_penalty
      - id: ws_penalty
        if: ws_penalty != 0
        then:
          - apply: hampered
            to: target
            with:
              penalty: ws_penalty
      - id: at_risk
        if: at_risk != none
        then:
          - apply: may_lose
            to: target
            with:
              part: at_risk
    examples:
      - name: A dent is remembered for the armourer
        inputs: {target: {armour: {head: 2}}, location: head, armour: 1}
        expect: {target.armour.head: 1, target.armour_lost.head: 1}

  take_test:
    description: A character takes a test, with their wounds' penalties and their own Fortune.
    inputs:
      actor: the_actor
      characteristic:
        one_of: [weapon_skill, toughness, agility]
        optional: true
        description: What is tested, if it is on the sheet.
      skill: {type: amount, description: "The number to test against, if it is not."}
      modifier: test_difficulty
      fortune_used: fortune_is_used
    steps:
      - id: skill
        match: characteristic
        cases:
          weapon_skill:
            - set:
                skill: max(0, actor.weapon_skill)
          toughness:
            - set:
                skill: actor.toughness
          agility:
            - set:
                skill: actor.agility
      - id: test
        call: test
        using: actor
        with:
          target: skill
          modifier: modifier + actor.test_modifier
      - set:
          actor.fortune_points: fortune_points
    outputs:
      rolled: integer
      success: boolean
    examples:
      - name: Knocked down, so at -30
        inputs: {actor: {name: Otto, weapon_skill: 45, fortune_points: 1}, skill: 50}
        dice: [50, 16, 15]
        then:
          - {run: suffer_effect, inputs: {target: Otto, location: head, result: 5}}
          - {run: take_test, inputs: {actor: Otto, characteristic: weapon_skill}}
        expect: {rolled: 15, success: true, Otto.fortune_points: 0}

  roll_initiative:
    description: A character's initiative, with their own Fortune. Use it to roll the turn order.
    inputs:
      actor: the_actor
    steps:
      - id: initiative
        call: initiative
        using: actor
      - set:
          actor.fortune_points: fortune_points
    outputs:
      initiative: integer
    examples:
      - name: Fortune buys a second die
        inputs: {actor: {agility: 40, fortune_points: 1}}
        answers: {spend_fortune: yes}
        dice: [3, 9]
        expect: {initiative: 52, actor.fortune_points: 0}

  defend:
    description: A parry or a dodge. One of each a round is free, and a Fortune Point buys another.
    inputs:
      actor: the_actor
      how:
        one_of: [parry, dodge]
        description: A parry tests Weapon Skill, and a dodge Agility.
      modifier: test_difficulty
    steps:
      - id: able
        require: not (has(actor, helpless) or has(actor, unconscious) or (how == dodge and has(actor, limping)))
        message: "{actor} is in no state to {how}."
      - id: extra
        if: how in actor.defences_used
        then:
          - call: spend_fortune_point
        else:
          - set:
              actor.defences_used: actor.defences_used + [how]
            explain: false
      - id: test
        call: take_test
        with:
          characteristic: weapon_skill if how == parry else agility
    outputs:
      success: boolean
    examples:
      - name: A second dodge costs Fortune
        inputs: {actor: {name: Otto, fortune_points: 2}, how: dodge}
        dice: [10, 10, 10]
        then:
          - {run: defend, inputs: {actor: Otto, how: dodge}}
          - wait: 1 round
          - {run: defend, inputs: {actor: Otto, how: dodge}}
        expect: {success: true, Otto.fortune_points: 1}

  extra_half_action:
    description: A Fortune Point buys one more half action.
    inputs:
      actor: the_actor
    steps:
      - call: spend_fortune_point
      - say: "{actor} finds time for one more half action."
    examples:
      - name: Fortune comes back at dawn, to the Fate Points that are left
        inputs: {actor: {name: Otto, fate_points: 2, fortune_points: 1}}
        then: [{wait: 1 day}]
        expect: {Otto.fortune_points: 2}
      - name: Not without a point
        inputs: {actor: Otto}
        refused: true

  spend_fortune_point:
    description: Takes one of a character's Fortune Points.
    advanced: true
    inputs:
      actor: the_actor
    steps:
      - require: actor.fortune_points > 0
        message: That costs a Fortune Point, and {actor} has none left.
      - id: spend
        set:
          actor.fortune_points: actor.fortune_points - 1
    examples:
      - name: One fewer
        inputs: {actor: {fortune_points: 2}}
        expect: {actor.fortune_points: 1}

  stand:
    description: A prone character spends a stand action to get up.
    inputs:
      actor: the_actor
    steps:
      - id: able
        require: not (has(actor, helpless) or has(actor, no_actions) or has(actor, unconscious))
        message: "{actor} is in no state to stand."
      - remove: prone
        from: actor
    examples:
      - name: Up again
        inputs: {actor: {conditions: [prone]}}
        expect: {actor.prone: false}

  repair_armour:
    description: A Trade (Armourer) test to mend what a critical did to one location's armour.
    inputs:
      actor: {type: character, description: The armourer.}
      target: {type: character, friendly: true, description: Whose armour it is.}
      location: {type: body_part, description: Which piece.}
      skill: {type: integer, min: 0, description: The armourer's Trade (Armourer).}
    steps:
      - require: target.armour_lost[location] > 0
        message: "{target}'s {label(location)} armour is not damaged."
      - id: test
        call: take_test
      - if: success
        then:
          - id: mend
            note: "Ruling: one successful test mends one point."
            set:
              target.armour[location]: target.armour[location] + 1
              target.armour_lost[location]: target.armour_lost[location] - 1
    outputs:
      success: boolean
    examples:
      - name: Mended at the second try
        characters:
          Otto: {armour: {head: 1}, armour_lost: {head: 1}}
        inputs: {actor: Otto, target: Otto, location: head, skill: 40}
        dice: [41, 40]
        then:
          - {run: repair_armour, inputs: {actor: Otto, target: Otto, location: head, skill: 40}}
        expect: {Otto.armour.head: 2, Otto.armour_lost.head: 0}

  mortal_peril:
    description: A character would die of poison, disease or anything else, unless Fate is spent.
    inputs:
      target: {type: character, description: Who would die.}
    steps:
      - id: fate
        call: face_death
        using: target
      - set:
          target.dead: target.dead or dead
          target.fate_points: fate_points
    outputs:
      dead: boolean
    examples:
      - name: Fortune follows a spent Fate Point only the next day
        inputs: {target: {fate_points: 2, fortune_points: 2}}
        expect: {dead: false, target.fate_points: 1, target.fortune_points: 2}

  reward_heroism:
    description: A character earns a new Fate Point.
    inputs:
      actor: {type: character, description: The hero.}
    steps:
      - id: reward
        set:
          actor.fate_points: actor.fate_points + 1
    examples:
      - name: One more
        inputs: {actor: {fate_points: 1}}
        expect: {actor.fate_points: 2}

round: 10 seconds
events: [medical_attention]
out_when: self.dead
health:
  left: self.wounds

sheet:
  wounds: {type: amount, default: 12, description: Wounds left.}
  weapon_skill: {type: integer, default: 30}
  toughness: {type: amount, default: 30}
  agility: {type: amount, default: 30}
  armour: by_location
  fate_points: fate
  fortune_points: fortune
  test_modifier: {type: penalty, description: Added to every test.}
  lost: {type: list, of: losable, default: [], label: lost parts, description: What criticals have taken for good.}
  dead: flag
  sound_movement: {type: amount, default: 4, advanced: true, description: Movement on two good legs.}
  movement:
    type: integer
    advanced: true
    formula: 0 if spine in self.lost else 1 if has(self, limping) else self.sound_movement
  armour_lost: {type: by_location, advanced: true, description: Armour points that an armourer could mend.}
  defences_used:
    type: list
    of:
      one_of: [parry, dodge]
    default: []
    advanced: true

conditions:
  half_action:
    label: limited to a half action
    description: May take only a half action.
  no_actions:
    label: unable to act
    description: May take no actions.
    fields:
      until_treated: is_until_treated
    triggers:
      medical_attention:
        - stop: not until_treated
        - remove: no_actions
  arm_useless:
    label: unable to use an arm
    description: Cannot use the arm.
    fields:
      until_treated: is_until_treated
    triggers:
      medical_attention:
        - stop: not until_treated
        - remove: arm_useless
  limping:
    description: Barely moves, cannot dodge, and is hampered in Agility tests that use the leg.
    fields:
      until_treated: is_until_treated
    triggers:
      medical_attention:
        - stop: not until_treated
        - remove: limping
  hand_useless:
    label: unable to use a hand
    description: Cannot use the hand until it is treated.
    ends_on: [medical_attention]
  prone:
    description: On the ground until a stand action.
  stunned:
    description: Stunned, and unable to act.
  unconscious:
    description: Out cold.
  helpless:
    description: "Cannot defend. Ruling: treatment ends it."
    ends_on: [medical_attention]
  bleeding:
    description: "May die of it at the start of each turn. Ruling: treatment ends it."
    ends_on: [medical_attention]
    triggers:
      turn_start:
        - id: bleed
          call: bleed
          using: self
        - set:
            self.dead: dead
            self.fate_points: fate_points
  sudden_death:
    label: under Sudden Death
    description: "Further criticals kill or do nothing. Ruling: it ends with the combat, unless the victim still bleeds."
    fields:
      fight_over: {type: flag, description: Only the bleeding keeps it going.}
    triggers:
      combat_end:
        - if: has(self, bleeding)
          then:
            - set:
                fight_over: true
          else:
            - remove: sudden_death
      medical_attention:
        - stop: not fight_over
        - remove: sudden_death
  reeling:
    description: A passing penalty to every test.
    stacking: stack
    fields:
      penalty: penalty
    modifiers:
      test_modifier: penalty
  hampered:
    description: A penalty to Weapon Skill, until treated.
    stacking: stack
    fields:
      penalty: penalty
    modifiers:
      weapon_skill: penalty
    ends_on: [medical_attention]
  may_lose:
    description: A Toughness test after the fight decides whether the part is lost for good.
    stacking: stack
    fields:
      part: losable
    ends_on: [combat_end]
    triggers:
      combat_end:
        - id: test
          call: take_test
          with:
            actor: self
            characteristic: toughness
        - if: success
          then:
            - say: "{self}'s {label(part)} will mend."
          else:
            - say: "{self} {'is paralysed from the waist down' if part == spine else 'loses the ' + label(part)}."
            - set:
                self.lost: self.lost + [part]

triggers:
  round_end:
    - id: defences
      set:
        self.defences_used: []
      explain: false
  day_start:
    - id: fortune
      set:
        self.fortune_points: self.fate_points

examples:
  - name: Treatment mends the limbs
    characters:
      Otto: {}
    then:
      - {run: suffer_effect, inputs: {target: Otto, location: left_leg, result: 3}}
      - {run: suffer_effect, inputs: {target: Otto, location: left_arm, result: 5}}
      - event: medical_attention
    expect: {Otto.conditions: [], Otto.movement: 4}
  - name: But does not shorten a lost turn
    characters:
      Otto: {}
    then:
      - {run: suffer_effect, inputs: {target: Otto, location: head, result: 2}}
      - event: medical_attention
    expect: {Otto.conditions: [no_actions]}
