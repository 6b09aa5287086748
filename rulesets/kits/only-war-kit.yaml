format: 1
id: only-war-kit
name: Only War kit
version: "1.0"
description: >
  Unofficial fan rules that make a whole fight of the Only War damage house rules: the roll to hit, bursts,
  dodges, parries and Fate. The weapons, talents and characters are illustrations, and follow no book's list.
source:
  title: Only War's combat actions, as its players sum them up
  address: http://grimdice.obsidianportal.com/wikis/combat-actions
extends: only-war

types:
  fire_mode:
    one_of: [single, semi_auto, full_auto]
  training:
    type: integer
    default: -20
    advanced: true
    description: The skill's bonus, or the penalty for being untrained in it.

labels:
  degrees: degrees of success
  mode_bonus: attack modifier

tables:
  weapons:
    description: The source prints the Damage of the first three. Everything else here is an illustration.
    columns:
      damage: {type: dice, simple: true, label: Damage}
      penetration: {type: amount, label: Penetration}
      melee: flag
      semi_auto: {type: amount, description: The most hits of a semi-automatic burst.}
      full_auto: {type: amount, description: The most hits of a fully automatic burst.}
      tearing: flag
      toxic: flag
      sets_alight: flag
    rows:
      combat_shotgun: {damage: 1d10+4, semi_auto: 3}
      knife: {damage: 1d5, melee: true}
      power_sword: {damage: 1d10+5, penetration: 5, melee: true}
      rifle: {damage: 1d10+3, semi_auto: 3}
      pistol: {damage: 1d10+2}
      machine_gun: {damage: 1d10+4, penetration: 2, full_auto: 5}
      flame_gun: {damage: 1d10+2, penetration: 2, sets_alight: true}
      needle_gun: {damage: 1d10, toxic: true}
      cleaver: {damage: 1d10+1, penetration: 1, melee: true}
      chain_blade: {damage: 1d10+3, penetration: 2, melee: true, tearing: true}
      fangs: {damage: 1d10, melee: true}

  fire_modes:
    description: What each way of attacking adds to the roll, and the degrees of success that earn each further hit.
    columns:
      mode_bonus: integer
      degrees_a_hit: integer
    rows:
      single: {mode_bonus: 10, degrees_a_hit: 1}
      semi_auto: {mode_bonus: 0, degrees_a_hit: 2}
      full_auto: {mode_bonus: -10, degrees_a_hit: 1}

functions:
  can_act:
    inputs: {who: character}
    formula: not (who.down or has(who, stunned) or has(who, helpless))
  most_hits:
    inputs:
      weapon: {row_of: weapons}
      mode: fire_mode
    formula: weapon.full_auto if mode == full_auto else weapon.semi_auto if mode == semi_auto else 1

events:
  new_session:
    description: A session of play starts, and spent Fate Points come back.

sheet:
  weapon: {row_of: weapons, default: rifle}
  weapon_skill: {type: amount, default: 30, label: Weapon Skill}
  ballistic_skill: {type: amount, default: 30, label: Ballistic Skill}
  dodge_training: training
  parry_training: training
  fate_points: {type: amount, label: Fate Points, refills: new_session}
  wounds_left:
    type: integer
    label: Wounds left
    advanced: true
    formula: max(0, self.wounds - self.wounds_taken)
  tactics:
    one_of: [first_foe, weakest_foe, random_foe]
    default: first_foe
    advanced: true
    description: Whom the character attacks when the rules play their turn.

conditions:
  stunned:
    description: Loses each turn, cannot dodge or parry, and is easier to hit.
  helpless:
    description: Loses each turn, cannot dodge or parry, and cannot be missed in melee.
  out_of_reactions:
    description: Has dodged or parried, and cannot again before their next turn.
    ends_on: [turn_start]

features:
  mighty_shot:
    label: Mighty Shot
    description: "Illustration: a shot deals more Damage, by half of Ballistic Skill Bonus, rounded up."
    changes:
      - in: strike
        self: attacker
        before: attack
        when: not melee
        steps:
          - set:
              talent_bonus: talent_bonus + ceil(self.ballistic_skill // 10 / 2)
    examples:
      - name: Ballistic Skill 52 adds 3
        characters: {Vey: {like: sharpshooter}, Ork: {like: ork}}
        dice: [4]
        then:
          - {run: strike, inputs: {attacker: Vey, target: Ork, weapon: 1d10+3}}
        expect: {damage: 10}

  crushing_blow:
    label: Crushing Blow
    description: "Illustration: a melee blow deals more Damage, by half of Weapon Skill Bonus, rounded up."
    changes:
      - in: strike
        self: attacker
        before: attack
        when: melee
        steps:
          - set:
              talent_bonus: talent_bonus + ceil(self.weapon_skill // 10 / 2)
    examples:
      - name: Weapon Skill 45 adds 2
        characters: {Brann: {like: veteran}, Ork: {like: ork}}
        dice: [4]
        then:
          - {run: strike, inputs: {attacker: Brann, target: Ork, weapon: 1d10+3, melee: true}}
        expect: {damage: 9}

  step_aside:
    label: Step Aside
    description: "Illustration: one more dodge or parry in each round."
    fields:
      spare_reactions: {type: amount, default: 1, refills: turn_start}
    changes:
      - in: evade
        self: target
        replace: spend
        cost: {spare_reactions: 1}
        steps:
          - say: "{self} is ready for another blow."
    examples:
      - name: The first evasion leaves the reaction
        characters: {Brann: {like: veteran}}
        dice: [99]
        then:
          - {run: evade, inputs: {target: Brann}}
        expect: {Brann.out_of_reactions: false}
      - name: The second uses it up
        characters: {Brann: {like: veteran}}
        dice: [99, 99]
        then:
          - {run: evade, inputs: {target: Brann}}
          - {run: evade, inputs: {target: Brann}}
        expect: {Brann.out_of_reactions: true}

  frenzy:
    label: Frenzy
    description: "Illustration: after a turn spent working up a rage, melee attacks are at +20 until the fight ends."
    fields:
      frenzied: {type: flag, refills: combat_end}
    action:
      when: can_act(self) and not frenzied
      wise: self.weapon.melee
      steps:
        - set:
            frenzied: true
    changes:
      - in: use_weapon
        self: attacker
        before: chance
        when: frenzied and weapon.melee
        steps:
          - set:
              modifier: modifier + 20
    examples:
      - name: The rage takes one turn, and helps in the next
        sides:
          cult: {Brute: {like: brute}}
          squad: {Kell: {conditions: [out_of_reactions]}}
        dice: [65, 1]
        then:
          - {run: take_turn, inputs: {who: Brute}}
          - {run: take_turn, inputs: {who: Brute}}
        expect: {Kell.wounds_taken: 8}

  regeneration:
    label: Regeneration
    description: "Illustration: as each turn starts, a Toughness test mends some Wounds."
    fields:
      mends: {type: amount, default: 2}
    triggers:
      turn_start:
        - id: mends
          if: self.wounds_taken > 0 and 1d100 <= self.toughness
          then:
            - set:
                self.wounds_taken: max(0, self.wounds_taken - mends)
    examples:
      - name: A passed test mends two Wounds
        characters: {Mutant: {like: mutant, wounds_taken: 5}}
        dice: [40]
        then: [next]
        expect: {Mutant.wounds_taken: 3}
      - name: A failed one mends none
        characters: {Mutant: {like: mutant, wounds_taken: 5}}
        dice: [46]
        then: [next]
        expect: {Mutant.wounds_taken: 5}

characters:
  guardsman:
    wounds: 11
    ballistic_skill: 35
    agility: 32
    dodge_training: 0
    armour: {head: 4, body: 4, right_arm: 3, left_arm: 3, right_leg: 3, left_leg: 3}
  sergeant: {like: guardsman, wounds: 14, weapon: power_sword, weapon_skill: 42, parry_training: 0, fate_points: 2}
  gunner: {like: guardsman, wounds: 13, weapon: machine_gun, ballistic_skill: 40}
  marksman: {like: guardsman, weapon: needle_gun, ballistic_skill: 48, perception_bonus: 4, tactics: weakest_foe}
  cultist: {wounds: 8, weapon: pistol, ballistic_skill: 25, named: false, tactics: random_foe}
  hound: {wounds: 7, weapon: fangs, weapon_skill: 35, agility: 40, named: false, tactics: weakest_foe}
  ork:
    wounds: 10
    weapon: cleaver
    weapon_skill: 30
    strength_bonus: 4
    toughness: 42
    unnatural_toughness: 2
    armour: {body: 1}
    named: false
    tactics: random_foe
  ork_boss: {like: ork, wounds: 22, weapon: chain_blade, weapon_skill: 45, strength_bonus: 5, named: true}
  sharpshooter: {like: guardsman, ballistic_skill: 52, tactics: weakest_foe, features: [mighty_shot]}
  veteran:
    like: guardsman
    wounds: 15
    weapon: chain_blade
    weapon_skill: 45
    parry_training: 10
    features: [crushing_blow, step_aside]
  mutant: {like: cultist, wounds: 16, weapon: cleaver, weapon_skill: 35, toughness: 45, features: [regeneration]}
  brute: {like: mutant, wounds: 26, strength_bonus: 5, named: true, features: [frenzy, crushing_blow]}

fight:
  order: 1d10 + self.agility // 10
  turn: take_turn

procedures:
  use_weapon:
    description: A whole attack, from the roll to hit to the Wounds.
    inputs:
      attacker: {type: character, description: Who attacks.}
      target: {type: character, description: Who is attacked.}
      weapon:
        row_of: weapons
        optional: true
        description: Without it, the attacker's own.
      mode:
        type: fire_mode
        optional: true
        description: A single shot or blow, or a burst. Without it, the fastest that the weapon has.
      modifier:
        type: integer
        default: 0
        description: For aim, range, cover and the like.
    steps:
      - id: able
        require: can_act(attacker)
        message: "{attacker} is in no state to attack."
      - require: attacker != target
        message: "{attacker} is both the attacker and the target. Is it someone else's turn?"
      - id: weapon
        set:
          weapon: attacker.weapon if weapon == none else weapon
      - id: mode
        if: mode == none
        then:
          - set:
              mode: full_auto if weapon.full_auto > 0 else semi_auto if weapon.semi_auto > 0 else single
      - require: most_hits(weapon, mode) > 0
        message: The {weapon} has no {label(mode)} mode.
      - say: "{attacker} attacks {target} with their {weapon}."
      - lookup: fire_modes
        key: mode
        explain: false
      - id: chance
        set:
          skill: attacker.weapon_skill if weapon.melee else attacker.ballistic_skill
          chance: skill + clamp(mode_bonus + modifier + (20 if has(target, stunned) else 0), -60, 60)
      - id: helpless
        if: weapon.melee and has(target, helpless)
        then:
          - note: "Ruling: a blow at the helpless cannot miss. It is still rolled, for its location and its degrees."
            set:
              chance: max(chance, 100)
            explain: "{target} is helpless, and cannot be missed"
      - id: to_hit
        call: take_test
        with:
          who: attacker
      - if: degrees == 0
        then:
          - say: A miss.
          - stop: true
      - set:
          hits: 1
      - id: burst
        if: mode != single
        then:
          - id: hits
            set:
              hits: min(1 + (degrees - 1) // degrees_a_hit, most_hits(weapon, mode))
            explain: The burst scores {plural(hits, 'hit')}
      - id: evade
        if: can_act(target) and not has(target, out_of_reactions)
        then:
          - call: evade
            with:
              melee: weapon.melee
          - stop: hits == 0
      - id: strike
        note: "Ruling: every hit of a burst lands on the same location."
        call: strike
        using: weapon
        with:
          weapon: weapon.damage
          attack_roll: rolled
          degrees_of_success: degrees
      - id: critical
        if: wounds > 0 and target.wounds_taken > target.wounds
        explain: false
        then:
          - say: "{target} has taken {target.wounds_taken - target.wounds} Critical Damage to the {label(location)}."
    outputs:
      hits: {type: amount, description: The hits that were not evaded.}
      wounds: {type: amount, label: Wounds}
    examples:
      - name: A burst, of which one hit is dodged
        characters:
          Guardsman: {like: guardsman}
          Ork: {like: ork}
        inputs: {attacker: Guardsman, target: Ork}
        dice: [14, 8, 6]
        expect: {hits: 1, wounds: 6, Ork.wounds_taken: 6, Ork.out_of_reactions: true}
      - name: Full auto is harder, but every degree hits
        inputs: {attacker: {like: gunner}, target: {like: ork, conditions: [out_of_reactions]}}
        dice: [10, 4, 5, 6]
        expect: {hits: 3, wounds: 21}
      - name: A single shot is easier, but can still miss
        inputs: {attacker: {like: guardsman}, target: {like: ork}, mode: single}
        dice: [46]
        expect: {hits: 0, wounds: 0}
      - name: A parry stops the blow
        inputs: {attacker: {like: ork}, target: {like: sergeant}}
        dice: [40, 42]
        expect: {hits: 0, target.wounds_taken: 0}
      - name: The stunned are easier to hit, and cannot evade
        inputs: {attacker: {like: ork}, target: {like: guardsman, conditions: [stunned]}}
        dice: [60, 5]
        expect: {hits: 1, wounds: 6}
      - name: The helpless cannot be missed
        inputs: {attacker: {like: ork}, target: {like: cultist, conditions: [helpless]}}
        dice: [100, 7]
        says: [3 Critical Damage to the left leg]
        expect: {wounds: 11, target.down: true}
      - name: A borrowed flame gun sets the target alight
        inputs: {attacker: {like: guardsman}, target: {like: ork}, weapon: flame_gun}
        dice: [45, 90, 3]
        expect: {wounds: 3, target.on_fire: true}
      - name: A knife has no burst
        inputs: {attacker: Kell, target: Ork, weapon: knife, mode: full_auto}
        refused: true
      - name: How often a guardsman's single shot lands
        inputs: {attacker: {like: guardsman}, target: {like: ork}, mode: single}
        odds:
          hits: {1: 40.5%}

  take_test:
    description: A d100 at or under a number, with a Fate Point for a second try.
    inputs:
      who: {type: character, description: Who takes the test.}
      chance: {type: integer, description: "The characteristic or skill, with its modifiers."}
    steps:
      - id: roll
        set:
          rolled: 1d100
          success: rolled <= chance
      - id: fate
        if: not success and chance > 0 and who.fate_points > 0
        then:
          - ask: "A roll of {rolled} fails against {chance}. Spend a Fate Point to roll again?"
            as: spend_fate
            who: who
            default: true
          - if: spend_fate
            then:
              - id: reroll
                set:
                  who.fate_points: who.fate_points - 1
                  rolled: 1d100
                  success: rolled <= chance
      - if: success
        then:
          - id: degrees
            note: "Ruling: a success is one degree, and every full 10 to spare is one more."
            set:
              degrees: 1 + (chance - rolled) // 10
            explain: "{plural(degrees, 'degree')} of success"
    outputs:
      rolled: {type: integer, description: The last roll.}
      degrees: {type: amount, description: "Degrees of success, or 0 for a failure."}
    examples:
      - name: Fate buys a second roll
        inputs: {who: {fate_points: 2}, chance: 45}
        dice: [46, 25]
        expect: {degrees: 3, who.fate_points: 1}
      - name: The point comes back for the next session
        inputs: {who: {fate_points: 2}, chance: 45}
        dice: [46, 25]
        then: [{event: new_session}]
        expect: {who.fate_points: 2}
      - name: The point may be kept
        inputs: {who: {fate_points: 2}, chance: 45}
        answers: {spend_fate: no}
        dice: [46]
        expect: {degrees: 0, who.fate_points: 2}

  evade:
    description: The target spends their reaction. Each degree of success turns one hit aside.
    advanced: true
    inputs:
      target: {type: character, description: Who evades.}
      hits: {type: amount, default: 1, description: How many times the attack hit.}
      melee: {type: flag, description: "It is a melee attack, which a melee weapon can parry."}
    steps:
      - id: choose
        note: "Ruling: the target always reacts to the first hit of a round, in whichever way is likelier to work."
        set:
          dodge: target.agility + target.dodge_training
          parry: target.weapon_skill + target.parry_training
          parries: melee and target.weapon.melee and parry > dodge
        explain: false
      - say: "{target} tries to {'parry' if parries else 'dodge'}."
      - id: evade
        call: take_test
        with:
          who: target
          chance: parry if parries else dodge
      - id: turn_aside
        set:
          hits: max(0, hits - degrees)
      - id: spend
        apply: out_of_reactions
        to: target
      - if: hits == 0
        then:
          - say: "{target} is untouched."
    outputs:
      hits: {type: integer, description: The hits that are left.}
    examples:
      - name: Two degrees turn two of three hits aside, and the reaction comes back
        inputs: {target: {like: guardsman}, hits: 3}
        dice: [22]
        then: [next]
        expect: {hits: 1, target.out_of_reactions: false}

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
                target: lowest_by(foes(who), wounds_left)
          random_foe:
            - set:
                target: pick(foes(who))
        else:
          - set:
              target: foes(who)[0]
    outputs:
      target: character
    examples:
      - name: The weakest has the fewest Wounds left
        sides:
          pack: {Hound: {like: hound}}
          squad: {Kell: {wounds: 8}, Brann: {wounds: 12, wounds_taken: 5}}
        inputs: {who: Hound}
        expect: {target: Brann}
      - name: A die picks the random one
        sides:
          orks: {Ork: {like: ork}}
          squad: {Kell: {}, Brann: {}}
        inputs: {who: Ork}
        dice: [2]
        expect: {target: Brann}

  take_turn:
    description: A turn played by the character's tactics. They beat out any flames, use a talent, or else attack.
    inputs:
      who: {type: character, description: Whose turn it is.}
    steps:
      - id: able
        if: not can_act(who)
        then:
          - say: "{who} loses the turn."
          - stop: true
      - id: flames
        if: has(who, on_fire)
        then:
          - call: put_out_fire
            with:
              target: who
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
      - name: The first foe is attacked
        sides:
          squad: {Kell: {like: sergeant}}
          orks: {Ork: {like: ork, copies: 2}}
        inputs: {who: Kell}
        dice: [50, 99, 4]
        expect: {Ork 1.wounds_taken: 7, Ork 2.wounds_taken: 0}
      - name: The stunned lose their turn
        inputs: {who: {conditions: [stunned]}}
        says: [loses the turn]
      - name: The flames come first
        inputs: {who: {conditions: [on_fire]}}
        dice: [10]
        expect: {who.on_fire: false}

examples:
  - name: Between two hounds on their last Wound, the fight is nearly even
    sides:
      left: {Grip: {like: hound, wounds: 1}}
      right: {Fang: {like: hound, wounds: 1}}
    odds:
      wins.left: {min: 49%, max: 52%}
