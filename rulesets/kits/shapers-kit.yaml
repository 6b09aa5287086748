format: 1
id: shapers-kit
name: Shapers kit
version: "1.0"
description: >
  Unofficial fan rules that make a whole fight of the Shapers damage types, with the game's own task roll, opposed
  roll and initiative. That an attack is opposed by a dodge is a stand-in, and the weapons, Special Abilities and
  characters are illustrations.
source:
  title: Shapers, the rules for actions, combat and Shaper Energy
  author: Long Shadow Games
  address: https://longshadowgames.com/shapers/4-rules/actions/
extends: shapers

types:
  difficulty:
    one_of: [very_hard, hard, average, easy, very_easy]
    default: average
    description: How hard the GM judges it.

labels:
  target_number: Target Number
  difficulty_number: base chance

tables:
  weapons:
    description: Illustrations.
    columns:
      damage: dice
      damage_type: damage_kind
      burning_weapon: {type: boolean, default: false}
    rows:
      fists: {damage: 1d4, damage_type: kinetic}
      blade: {damage: 1d8+2, damage_type: kinetic}
      pistol: {damage: 2d6, damage_type: kinetic}
      rifle: {damage: 2d8, damage_type: kinetic}
      stun_baton: {damage: 1d6+1, damage_type: shock}
      torch_gun: {damage: 2d6, damage_type: thermal, burning_weapon: true}
      acid_spit: {damage: 1d10, damage_type: chemical}
      mind_spike: {damage: 1d8+1, damage_type: psychic}

  difficulties:
    description: Where a task's Target Number starts.
    columns:
      difficulty_number: integer
    rows:
      very_hard: 10
      hard: 30
      average: 50
      easy: 70
      very_easy: 90

functions:
  can_act:
    inputs: {who: character}
    formula: not (who.dead or has(who, stunned) or has(who, helpless))

sheet:
  weapon: {row_of: weapons, default: pistol}
  physical_agility: {type: amount, default: 5, label: Physical Agility}
  mental_agility: {type: amount, default: 5, label: Mental Agility}
  combat_aptitude: {type: amount, description: The Aptitude that the character attacks with.}
  dodge_aptitude: {type: amount, description: The Aptitude that they dodge with.}
  shaper_energy: {type: amount, label: Shaper Energy}
  tactics:
    one_of: [first_foe, weakest_foe, random_foe]
    default: first_foe
    advanced: true
    description: Whom the character attacks when the rules play their turn.

conditions:
  helpless:
    description: Loses each turn, and cannot dodge.

features:
  steady_aim:
    label: Steady Aim
    description: "Illustration: a Special Ability that makes the first attack of a fight easier."
    fields:
      bonus: {type: amount, default: 20, label: Steady Aim}
      uses: {type: amount, default: 1, refills: combat_end}
    changes:
      - in: use_weapon
        self: attacker
        before: to_hit
        cost: {uses: 1}
        steps:
          - set:
              modifier: modifier + bonus
    examples:
      - name: A 90 hits, and uses it up
        characters: {Kade: {like: sniper}, Bo: {health: 20, conditions: [helpless]}}
        dice: [90, 2, 2]
        then:
          - {run: use_weapon, inputs: {attacker: Kade, target: Bo}}
        expect: {hit: true, Kade.steady_aim.uses: 0}

  deflect:
    label: Deflect
    description: "Illustration: a point of Shaper Energy halves the damage that has got through."
    changes:
      - in: hit
        self: target
        before: record
        when: damage > 0 and can_act(self)
        cost: {self.shaper_energy: 1}
        ask: Spend Shaper Energy to halve {damage} damage?
        wise: damage >= 6 or damage >= self.health
        steps:
          - set:
              damage: damage // 2
    examples:
      - name: A heavy blow is halved, and a light one is borne
        characters: {Ilse: {like: mender}}
        then:
          - {run: hit, inputs: {target: Ilse, amount: 9, damage_type: kinetic}}
          - {run: hit, inputs: {target: Ilse, amount: 2, damage_type: kinetic}}
        expect: {Ilse.health: 7, Ilse.shaper_energy: 3}

  reshape_flesh:
    label: Reshape Flesh
    description: "Illustration: a turn and a point of Shaper Energy give Health to someone who has 5 or less."
    fields:
      healing: {type: dice, default: 1d6+1}
    action:
      when: can_act(self)
      cost: {self.shaper_energy: 1}
      targets: "[ally for ally in allies(self) + [self] if ally.health <= 5]"
      aim: sorted_by(targets, health)
      steps:
        - set:
            target.health: target.health + roll(healing)
    examples:
      - name: A badly hurt friend comes before a foe
        sides:
          us: {Ilse: {like: mender}, Vesk: {health: 2}}
          them: {Bo: {}}
        dice: [4]
        then:
          - {run: take_turn, inputs: {who: Ilse}}
        expect: {Vesk.health: 7, Ilse.shaper_energy: 3}

  discharge:
    label: Discharge
    description: "Illustration: a burst of shock that catches several foes, and takes a while to build up again."
    fields:
      damage: {type: dice, default: 1d6+2}
      catches: {type: amount, default: 2}
      charges: {type: amount, default: 1, refills: combat_end}
    triggers:
      turn_start:
        - id: recharges
          if: charges == 0 and 1d10 >= 9
          then:
            - set:
                charges: 1
    action:
      when: can_act(self)
      cost: {charges: 1}
      targets: foes(self)
      up_to: catches
      steps:
        - for_each: targets
          as: target
          do:
            - call: hit
              with:
                amount: damage
                damage_type: shock
    examples:
      - name: Two are caught, and a 9 brings the charge back
        sides:
          them: {Sentinel: {like: sentinel}}
          us: {Ada: {}, Bo: {}, Cy: {}}
        dice: [1, 5, 2, 5, 9, 1, 5]
        then:
          - {act: discharge, by: Sentinel}
          - next
          - {act: discharge, by: Sentinel, to: Cy}
        expect: {Ada.health: 17, Bo.health: 16, Cy.health: 17}
      - name: An 8 does not
        characters:
          Sentinel: {like: sentinel, features: {discharge: {charges: 0}}}
        dice: [8]
        then: [next]
        expect: {Sentinel.discharge.charges: 0}

characters:
  marine: {health: 16, weapon: rifle, physical_agility: 6, combat_aptitude: 15, armour: 3, fortitude: {body: 2}}
  shaper: {health: 12, weapon: mind_spike, combat_aptitude: 12, dodge_aptitude: 8, shaper_energy: 3, tactics: weakest_foe}
  engineer: {health: 14, weapon: torch_gun, combat_aptitude: 6, armour: 2, suit_soak: 10, fortitude: {body: 1}}
  pirate: {health: 12, combat_aptitude: 8, dodge_aptitude: 4, armour: 1, fortitude: {body: 1}, tactics: random_foe}
  pirate_captain: {like: pirate, health: 18, weapon: blade, physical_agility: 8, combat_aptitude: 18, armour: 3}
  drone:
    health: 9
    weapon: stun_baton
    combat_aptitude: 5
    armour: 2
    metal_armour: true
    vulnerable_to: [shock]
    immunity: {psychic: 100, terror: 100}
  spitter: {health: 10, weapon: acid_spit, physical_agility: 8, resistance: {chemical: 5}, tactics: weakest_foe}
  sniper: {like: marine, health: 14, combat_aptitude: 20, tactics: weakest_foe, features: [steady_aim]}
  mender: {like: shaper, health: 13, shaper_energy: 4, features: [reshape_flesh, deflect]}
  sentinel: {like: drone, health: 20, weapon: rifle, combat_aptitude: 12, immunity: {psychic: 50}, features: [discharge]}

fight:
  order: 1d10 + self.physical_agility + self.mental_agility
  turn: take_turn

procedures:
  use_weapon:
    description: A whole attack, from the opposed roll to the Health lost.
    inputs:
      attacker: {type: character, description: Who attacks.}
      target: {type: character, description: Who is attacked.}
      weapon:
        row_of: weapons
        optional: true
        description: Without it, the attacker's own.
      difficulty: difficulty
      modifier: {type: integer, default: 0, description: Added to the attacker's Target Number.}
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
      - id: to_hit
        call: task_roll
        with:
          who: attacker
          bonus: attacker.physical_agility + attacker.combat_aptitude + modifier
        as: attack
      - id: miss
        if: not attack.success
        then:
          - say: A miss.
          - stop: true
      - id: dodge
        if: can_act(target)
        then:
          - say: "{target} tries to dodge."
          - note: "Ruling: whoever can act dodges every attack, as a hard task, and a draw goes to them."
            call: task_roll
            with:
              who: target
              difficulty: hard
              bonus: target.physical_agility + target.dodge_aptitude
            as: dodge
          - if: dodge.success
            then:
              - say: The dodge scores {plural(dodge.points, 'point')}, and the attack {attack.points}.
          - id: dodged
            if: dodge.points >= attack.points
            explain: false
            then:
              - say: "{target} is untouched."
              - stop: true
      - set:
          hit: true
      - id: hit
        call: hit
        using: weapon
        with:
          amount: weapon.damage
    outputs:
      hit: {type: boolean, default: false}
      damage: amount
    examples:
      - name: The attack scores more points than the dodge
        inputs: {attacker: {like: marine}, target: {like: pirate}}
        dice: [41, 10, 4, 5]
        expect: {hit: true, damage: 7, target.health: 5}
      - name: A draw goes to the dodge
        inputs: {attacker: {like: marine}, target: {like: pirate}}
        dice: [41, 9]
        expect: {hit: false}
      - name: A hard shot misses
        inputs: {attacker: {like: marine}, target: {like: pirate}, difficulty: hard}
        dice: [52]
        expect: {hit: false}
      - name: The stunned cannot dodge, and a torch gun burns
        inputs: {attacker: {like: engineer}, target: {like: pirate, conditions: [stunned]}}
        dice: [61, 3, 3]
        expect: {damage: 4, target.burning: true}

  task_roll:
    description: A d100 at or under a Target Number, with Shaper Energy for a second try.
    inputs:
      who: {type: character, description: Who rolls.}
      difficulty: difficulty
      bonus: {type: integer, default: 0, description: "The Attribute, the Aptitude and any modifiers together."}
    steps:
      - lookup: difficulties
        key: difficulty
        explain: false
      - id: roll
        set:
          target_number: difficulty_number + bonus
          rolled: 1d100
          success: rolled <= target_number
      - id: energy
        if: not success and who.shaper_energy > 0
        then:
          - ask: "A roll of {rolled} fails against {target_number}. Spend Shaper Energy to roll again?"
            as: spend_energy
            who: who
            default: true
          - if: spend_energy
            then:
              - id: reroll
                set:
                  who.shaper_energy: who.shaper_energy - 1
                  rolled: 1d100
                  success: rolled <= target_number
      - id: points
        set:
          points: target_number - rolled
        explain: false
    outputs:
      success: boolean
      points: {type: integer, description: "How far under the Target Number it came, for an opposed roll."}
    examples:
      - name: Shaper Energy buys a second roll
        inputs: {who: {shaper_energy: 1}, bonus: 10}
        dice: [61, 45]
        expect: {success: true, points: 15, who.shaper_energy: 0}
      - name: The point may be kept
        inputs: {who: {shaper_energy: 1}, difficulty: very_easy}
        answers: {spend_energy: no}
        dice: [91]
        expect: {success: false, who.shaper_energy: 1}
      - name: A very hard task
        inputs: {who: Vesk, difficulty: very_hard, bonus: 5}
        dice: [16]
        expect: {success: false, points: -1}
      - name: An easy one
        inputs: {who: Vesk, difficulty: easy}
        dice: [70]
        expect: {success: true, points: 0}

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
                target: lowest_by(foes(who), health)
          random_foe:
            - set:
                target: pick(foes(who))
        else:
          - set:
              target: foes(who)[0]
    outputs:
      target: character
    examples:
      - name: The weakest has the least Health
        sides:
          us: {Ada: {tactics: weakest_foe}}
          them: {Bo: {health: 12}, Cy: {health: 5}}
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
    description: A turn played by the character's tactics. They use a Special Ability, or else attack.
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
      - name: The first foe is stunned, and loses a turn
        sides:
          us: {Drone: {like: drone}}
          them: {Pirate: {like: pirate, copies: 2}}
        inputs: {who: Drone}
        dice: [10, 90, 3, 90]
        then:
          - {run: take_turn, inputs: {who: Pirate 1}}
        says: [Pirate 1 loses the turn]
        expect: {Pirate 1.health: 10, Pirate 2.health: 12}
