format: 1
id: torg-kit
name: Torg kit
version: "1.0"
description: >
  Unofficial fan rules that make a whole fight of the Rule of 4. A bonus number is added to a skill to hit, and to the
  damage. The turn order and the Possibility for a second roll are stand-ins, and the weapons, talents and
  characters are illustrations.
source:
  - title: 2d10 Dice, from Storm Knights
    address: http://stormknights.arcanearcade.com/gameplay/2d10dice.html
  - title: Torg's d20 and bonus chart, as its players sum them up
    address: http://torg.freeservers.com/torg012.html
extends: torg

types:
  value: {type: integer, min: 0, default: 8}

options:
  bonus_dice:
    one_of: [hot_and_cold, chart]
    default: hot_and_cold
    description: Storm Knights' two d10s, or Torg's own d20 and chart.

labels:
  bonus: bonus number

tables:
  weapons:
    description: Illustrations.
    columns:
      damage: {type: integer, description: "The damage value. In melee, what is added to Strength."}
      melee: {type: boolean, default: false}
    rows:
      fists: {damage: 0, melee: true}
      knife: {damage: 3, melee: true}
      claws: {damage: 4, melee: true}
      sword: {damage: 6, melee: true}
      pistol: {damage: 14}
      shotgun: {damage: 16}
      rifle: {damage: 18}

  bonus_chart:
    description: The bonus number for a d20's total.
    columns:
      bonus: integer
    rows:
      1: -12
      2: -10
      3-4: -8
      5-6: -5
      7-8: -2
      9-10: -1
      11-12: 0
      13-14: 1
      15-20: key - 13
      21+: 8 + (key - 21) // 5
    examples:
      - {name: A roll of 1, inputs: {key: 1}, expect: {bonus: -12}}
      - {name: A roll of 2, inputs: {key: 2}, expect: {bonus: -10}}
      - {name: A roll of 4, inputs: {key: 4}, expect: {bonus: -8}}
      - {name: A roll of 6, inputs: {key: 6}, expect: {bonus: -5}}
      - {name: A roll of 7, inputs: {key: 7}, expect: {bonus: -2}}
      - {name: A roll of 9, inputs: {key: 9}, expect: {bonus: -1}}
      - {name: A roll of 12, inputs: {key: 12}, expect: {bonus: 0}}
      - {name: A roll of 13, inputs: {key: 13}, expect: {bonus: 1}}
      - {name: A roll of 17, inputs: {key: 17}, expect: {bonus: 4}}
      - {name: A roll of 50, inputs: {key: 50}, expect: {bonus: 13}}

functions:
  can_act:
    inputs: {who: character}
    formula: who.state == active and not has(who, stunned)

defeated_when: self.state != active

events:
  new_adventure:
    description: An adventure starts, and spent Possibilities come back.

sheet:
  possibilities: {type: integer, min: 0, default: 0, refills: new_adventure}
  weapon: {row_of: weapons, default: pistol}
  strength: {type: value, label: Strength}
  dexterity: {type: value, label: Dexterity}
  melee_combat: {type: value, description: The skill's total. It attacks and defends in melee.}
  fire_combat: {type: value, description: The skill's total.}
  dodge: {type: value, description: The skill's total. It defends against shots.}
  tactics:
    one_of: [first_foe, weakest_foe, random_foe]
    default: first_foe
    advanced: true
    description: Whom the character attacks when the rules play their turn.

conditions:
  stunned:
    description: Loses each turn, and has no defence.

features:
  brawler:
    label: Brawler
    description: "Illustration: melee attacks deal 2 more damage."
    changes:
      - in: use_weapon
        self: attacker
        after: damage
        when: weapon.melee
        steps:
          - set:
              damage_value: damage_value + 2
    examples:
      - name: The 2 is enough for a second Wound
        characters: {Rook: {like: barbarian}, Bo: {toughness: 14}}
        dice: [4, 4]
        then:
          - {run: use_weapon, inputs: {attacker: Rook, target: Bo}}
        expect: {new_wounds: 2}

  relentless:
    label: Relentless
    description: "Illustration: Wounds do not hamper an attack."
    changes:
      - in: use_weapon
        self: attacker
        after: act
        when: penalty < 0
        steps:
          - set:
              penalty: 0
            explain: "{self} ignores their Wounds"
    examples:
      - name: Two Wounds do not spoil the blow
        characters: {Rook: {like: barbarian, wounds: 2}, Bo: {melee_combat: 13}}
        dice: [4, 4]
        then:
          - {run: use_weapon, inputs: {attacker: Rook, target: Bo}}
        expect: {hit: true}

  bodyguard:
    label: Bodyguard
    description: "Illustration: once a round, takes a hit that was meant for an ally who is worse hurt."
    fields:
      leaps: {type: integer, min: 0, default: 1, refills: turn_start}
    changes:
      - in: use_weapon
        self: allies(target)
        before: hit
        when: can_act(self) and self != attacker
        cost: {leaps: 1}
        ask: Take the hit for {target}?
        wise: target.wounds > self.wounds
        steps:
          - set:
              target: self
            explain: "{self} takes the hit"
    examples:
      - name: The guard is hit in the master's place
        sides:
          us: {Quin: {like: soldier}}
          them: {Boss: {wounds: 1}, Guard: {like: enforcer}}
        dice: [4, 4]
        then:
          - {run: use_weapon, inputs: {attacker: Quin, target: Boss}}
        expect: {Boss.wounds: 1, Guard.wounds: 2}

  healing_miracle:
    label: Miracle of Healing
    description: "Illustration: twice a day, a turn heals one Wound of anyone who is still in play."
    fields:
      uses: {type: integer, min: 0, default: 2, refills: day_start}
    action:
      when: can_act(self)
      cost: {uses: 1}
      targets: "[ally for ally in everyone() if side(ally) == side(self) and ally.wounds in [1, 2, 3, 4]]"
      aim: "[ally for ally in targets if ally.wounds in [2, 3]]"
      steps:
        - call: act
          with:
            actor: self
        - set:
            target.wounds: target.wounds - 1
    examples:
      - name: The incapacitated are brought back into the fight
        sides:
          us: {Sister: {like: priest}, Rook: {wounds: 3}}
          them: {Bo: {}}
        then:
          - {run: take_turn, inputs: {who: Sister}}
        expect: {Rook.state: active}

characters:
  agent: {dexterity: 11, fire_combat: 13, dodge: 12, melee_combat: 11, possibilities: 3, tactics: weakest_foe}
  knight: {weapon: sword, strength: 11, toughness: 13, melee_combat: 13, dodge: 10, possibilities: 3}
  soldier: {weapon: rifle, toughness: 11, dexterity: 9, fire_combat: 10, dodge: 9, melee_combat: 9}
  thug: {weapon: knife, strength: 10, toughness: 9, melee_combat: 10, tactics: random_foe}
  gunman: {like: thug, weapon: pistol, fire_combat: 10, dodge: 9}
  beast: {weapon: claws, strength: 14, toughness: 14, dexterity: 10, melee_combat: 11, tactics: weakest_foe}
  mastermind: {weapon: shotgun, toughness: 11, dexterity: 10, fire_combat: 12, dodge: 11, possibilities: 2}
  barbarian: {like: knight, strength: 12, features: [brawler, relentless]}
  priest: {toughness: 10, fire_combat: 11, dodge: 11, possibilities: 3, features: [healing_miracle]}
  enforcer: {like: soldier, toughness: 12, tactics: random_foe, features: [bodyguard]}

fight:
  order: 1d10 + self.dexterity
  turn: take_turn

procedures:
  use_weapon:
    description: A whole attack, from the bonus number to the Wounds.
    inputs:
      attacker: {type: character, description: Who attacks.}
      target: {type: character, description: Who is attacked.}
      weapon:
        row_of: weapons
        optional: true
        description: Without it, the attacker's own.
      modifier: {type: integer, default: 0, description: "For aim, range, cover and the like."}
    steps:
      - id: able
        require: can_act(attacker)
        message: "{attacker} is in no state to attack."
      - require: attacker != target
        message: "{attacker} is both the attacker and the target. Is it someone else's turn?"
      - id: weapon
        set:
          weapon: attacker.weapon if weapon == none else weapon
      - say: "{attacker} attacks {target} with their {weapon}."
      - id: act
        call: act
        with:
          actor: attacker
      - id: skill
        note: "Ruling: Wounds hamper an attack, which is an action, but not a defence. One who cannot act has none."
        set:
          skill: (attacker.melee_combat if weapon.melee else attacker.fire_combat) + penalty + modifier
          defence: 0 if not can_act(target) else target.melee_combat if weapon.melee else target.dodge
      - id: roll
        call: bonus_number
      - id: to_hit
        set:
          hit: skill + bonus >= defence
      - id: possibility
        if: not hit and attacker.possibilities > 0
        then:
          - ask: "{skill + bonus} falls short of {defence}. Spend a Possibility to roll again?"
            note: "Ruling: the new bonus number stands. Unless told otherwise, a character saves Possibilities for Wounds."
            as: roll_again
            who: attacker
            default: false
          - if: roll_again
            then:
              - set:
                  attacker.possibilities: attacker.possibilities - 1
              - id: reroll
                call: bonus_number
              - id: second_try
                set:
                  hit: skill + bonus >= defence
      - if: not hit
        then:
          - say: A miss.
          - stop: true
      - id: damage
        note: "Ruling: as in Torg, the bonus number that hit is added to the damage too."
        set:
          damage_value: max(0, weapon.damage + (attacker.strength if weapon.melee else 0) + bonus)
      - id: hit
        call: hit
        with:
          attacker: none
    outputs:
      hit: boolean
      new_wounds: {type: integer, default: 0}
    examples:
      - name: One bonus number hits and harms
        inputs: {attacker: {like: agent}, target: {like: thug}}
        dice: [3, 8]
        expect: {hit: true, new_wounds: 2}
      - name: Two Wounds spoil the aim
        inputs: {attacker: {like: soldier, wounds: 2}, target: {like: thug}}
        dice: [1, 8]
        expect: {hit: false}
      - name: A Possibility buys a second roll
        inputs: {attacker: {like: knight}, target: {like: beast}}
        answers: {roll_again: yes}
        dice: [9, 5, 2, 7]
        expect: {new_wounds: 2, attacker.possibilities: 2}
      - name: But is kept unless asked for
        inputs: {attacker: {like: knight}, target: {like: beast}}
        dice: [9, 5]
        expect: {hit: false, attacker.possibilities: 3}
      - name: The incapacitated have no defence
        inputs: {attacker: {like: soldier}, target: {like: knight, wounds: 3, possibilities: 0}}
        dice: [9, 4]
        expect: {hit: true, target.wounds: 4}

  bonus_number:
    description: The number that is added to a skill.
    steps:
      - id: dice
        if: bonus_dice == hot_and_cold
        then:
          - set:
              hot_die: 1d10
              cold_die: 1d10
          - id: lower_die
            note: "Ruling: the lower die counts, up if it is hot and down if cold, and a tie is 0. Neither is rolled again."
            set:
              bonus: hot_die if hot_die < cold_die else -cold_die if cold_die < hot_die else 0
            explain: The bonus number is {bonus}
        else:
          - set:
              die: 1d20
              total: die
          - id: roll_on
            while: die in [10, 20]
            do:
              - set:
                  die: 1d20
                  total: total + die
          - lookup: bonus_chart
            key: total
            explain: The chart gives {bonus} for {total}
    outputs:
      bonus: integer
    examples:
      - {name: The cold die is lower, dice: [5, 1], expect: {bonus: -1}}
      - {name: The hot die is lower, dice: [3, 4], expect: {bonus: 3}}
      - {name: A tie, dice: [10, 10], expect: {bonus: 0}}
      - {name: A 20 and a 10 roll on, options: {bonus_dice: chart}, dice: [20, 10, 1], expect: {bonus: 10}}
      - name: Hot and cold are even
        odds:
          bonus: {mean: 0, 0: 1/10, 9: 1/100}

  choose_target:
    description: The foe that a character's tactics pick.
    advanced: true
    inputs:
      who: {type: character, description: Who chooses.}
    steps:
      - id: tactics
        match: who.tactics
        cases:
          weakest_foe:
            - set:
                target: highest_by(foes(who), wounds)
          random_foe:
            - set:
                target: pick(foes(who))
        else:
          - set:
              target: foes(who)[0]
    outputs:
      target: character
    examples:
      - name: The weakest has the most Wounds
        sides:
          us: {Ada: {tactics: weakest_foe}}
          them: {Bo: {wounds: 1}, Cy: {wounds: 2}}
        inputs: {who: Ada}
        expect: {target: Cy}
      - name: A die picks the random one
        sides:
          us: {Ada: {tactics: random_foe}}
          them: {Bo: {}, Cy: {}}
        inputs: {who: Ada}
        dice: [2]
        expect: {target: Cy}

  take_turn:
    description: A turn played by the character's tactics. They use a talent, or else attack.
    inputs:
      who: {type: character, description: Whose turn it is.}
    steps:
      - id: able
        if: not can_act(who)
        then:
          - say: "{who} loses the turn."
          - stop: true
      - stop: len(foes(who)) == 0
      - act: who
        times: 1
        as: features_used
      - stop: features_used > 0
      - id: target
        call: choose_target
      - id: attack
        call: use_weapon
        with:
          attacker: who
    examples:
      - name: The first foe who is still standing
        sides:
          us: {Quin: {like: soldier}}
          them: {Bo: {wounds: 3}, Cy: {}}
        inputs: {who: Quin}
        dice: [4, 4]
        expect: {Bo.wounds: 3, Cy.wounds: 2}
      - name: The incapacitated lose their turn
        inputs: {who: {wounds: 3}}
        says: [loses the turn]

examples:
  - name: A soldier usually outshoots a gunman
    sides:
      army: {Soldier: {like: soldier}}
      gang: {Gunman: {like: gunman}}
    odds:
      wins.army: {min: 75%, max: 76%}
