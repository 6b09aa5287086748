format: 1
id: wfrp-kit
name: WFRP kit
version: "1.0"
description: >
  Unofficial fan rules that make a whole fight of WFRP's critical hits: the roll to hit, parries, dodges and
  Ulric's Fury. The weapons, talents and characters are illustrations, and follow no book's list.
source:
  title: Warhammer Fantasy Roleplay, second edition, chapter VI
  author: Chris Pramas and Green Ronin, for Black Industries
extends: wfrp

tables:
  weapons:
    description: Illustrations.
    columns:
      damage: {type: integer, description: "Added to the d10, with Strength Bonus too in melee."}
      ranged: flag
    rows:
      sword: {damage: 0}
      club: {damage: -1}
      knife: {damage: -3}
      great_axe: {damage: 2}
      fangs: {damage: 0}
      sling: {damage: 2, ranged: true}
      bow: {damage: 3, ranged: true}
      crossbow: {damage: 4, ranged: true}

functions:
  is_helpless:
    inputs: {who: character}
    formula: has(who, helpless) or has(who, unconscious)
  can_act:
    inputs: {who: character}
    formula: not (who.dead or is_helpless(who) or has(who, stunned) or has(who, no_actions))

defeated_when: self.dead or is_helpless(self)

sheet:
  fortune_points: {type: fortune, refills: day_start}
  weapon: {row_of: weapons, default: sword}
  ballistic_skill: {type: amount, default: 30, label: Ballistic Skill}
  strength: {type: amount, default: 30, label: Strength}
  strength_bonus:
    type: integer
    label: Strength Bonus
    advanced: true
    formula: self.strength // 10
  attacks: {type: integer, min: 1, default: 1, label: Attacks, description: Melee attacks in a whole turn.}
  defences:
    type: list
    of:
      one_of: [parry, dodge]
    default: [parry, dodge]
    advanced: true
    description: What the character is able to do, in the order that they try them.
  tactics:
    one_of: [first_foe, weakest_foe, random_foe]
    default: first_foe
    advanced: true
    description: Whom the character attacks when the rules play their turn.

features:
  strike_mighty_blow:
    label: Strike Mighty Blow
    description: "Illustration: 1 more damage in melee."
    changes:
      - in: use_weapon
        self: attacker
        after: damage
        when: not weapon.ranged
        steps:
          - set:
              damage: damage + 1
    examples:
      - name: A blow deals 1 more
        characters: {Gudrun: {like: slayer}, Ogre: {like: ogre}}
        dice: [7, 5]
        then:
          - {run: use_weapon, inputs: {attacker: Gudrun, target: Ogre}}
        expect: {harm: 8}

  mighty_shot:
    label: Mighty Shot
    description: "Illustration: 1 more damage with a missile."
    changes:
      - in: use_weapon
        self: attacker
        after: damage
        when: weapon.ranged
        steps:
          - set:
              damage: damage + 1
    examples:
      - name: A bolt deals 1 more
        characters: {Anka: {like: targeteer}, Ogre: {like: ogre}}
        dice: [7, 5]
        then:
          - {run: use_weapon, inputs: {attacker: Anka, target: Ogre}}
        expect: {harm: 6}

  heal:
    label: Heal
    description: "Illustration: a turn and a test give an ally medical attention."
    fields:
      skill: {type: amount, default: 40, label: Heal skill}
    action:
      when: can_act(self)
      targets: "[ally for ally in everyone() if ally != self and side(ally) == side(self)]"
      aim: "[ally for ally in targets if has(ally, bleeding)]"
      steps:
        - id: heal
          call: take_test
          with:
            actor: self
        - if: success
          then:
            - emit: medical_attention
              to: target
    examples:
      - name: The bleeding are treated before anyone is attacked
        sides:
          us: {Josef: {like: barber_surgeon}, Otto: {conditions: [helpless, bleeding]}}
          them: {Ogre: {like: ogre}}
        dice: [50]
        then:
          - {run: take_turn, inputs: {who: Josef}}
        expect: {Otto.bleeding: false, Otto.helpless: false}
      - name: A failed test leaves them bleeding
        sides:
          us: {Josef: {like: barber_surgeon}, Otto: {conditions: [bleeding]}}
        dice: [51]
        then:
          - {act: heal, by: Josef, to: Otto}
        expect: {Otto.bleeding: true}

  regeneration:
    label: Regeneration
    description: "Illustration: Wounds come back as each turn starts. Take it away once the bearer has been burnt."
    fields:
      mends: {type: dice, default: 1d10}
      most: {type: amount, default_from: self.wounds, label: Wounds when whole}
    triggers:
      turn_start:
        - if: self.wounds < most
          explain: false
          then:
            - set:
                self.wounds: min(most, self.wounds + roll(mends))
    examples:
      - name: It never goes past the Wounds that the troll began with
        characters: {Troll: {like: troll}}
        dice: [10]
        then:
          - {run: strike, inputs: {target: Troll, damage: 9, attack_roll: 7}}
          - next
        expect: {Troll.wounds: 28}
      - name: The unhurt roll nothing
        characters: {Troll: {like: troll}}
        then: [next]
        expect: {Troll.wounds: 28}

  vomit:
    label: Vomit
    description: "Illustration: once in a fight, a gout of acid that cannot miss or be parried."
    fields:
      damage: {type: dice, default: 1d10+5}
      uses: {type: amount, default: 1, refills: combat_end}
    action:
      when: can_act(self)
      cost: {uses: 1}
      targets: foes(self)
      steps:
        - call: strike
          with:
            attack_roll: 1d100
    examples:
      - name: First the acid, and then the club
        sides:
          them: {Troll: {like: troll, attacks: 1}}
          us: {Otto: {like: soldier}}
        dice: [7, 5, 99]
        then:
          - {run: take_turn, inputs: {who: Troll}}
          - {run: take_turn, inputs: {who: Troll}}
        expect: {Otto.wounds: 9}

characters:
  soldier:
    wounds: 13
    weapon_skill: 42
    strength: 36
    toughness: 38
    armour: {head: 2, body: 3, right_arm: 1, left_arm: 1}
  hunter: {wounds: 11, weapon: bow, ballistic_skill: 45, agility: 40, armour: {body: 1}, tactics: weakest_foe}
  duellist: {wounds: 13, weapon_skill: 48, agility: 44, attacks: 2, armour: {body: 1}}
  bandit: {wounds: 10, weapon: club, weapon_skill: 32, armour: {body: 1}, defences: [parry], tactics: random_foe}
  bandit_chief: {like: bandit, wounds: 14, weapon: great_axe, weapon_skill: 43, strength: 41, attacks: 2}
  goblin: {wounds: 7, weapon: sling, weapon_skill: 25, toughness: 26, defences: [dodge], tactics: random_foe}
  wolf: {wounds: 9, weapon: fangs, weapon_skill: 35, agility: 38, defences: [dodge], tactics: weakest_foe}
  ogre: {wounds: 26, weapon: club, weapon_skill: 34, strength: 55, toughness: 48, attacks: 3, defences: []}
  slayer: {wounds: 16, weapon: great_axe, weapon_skill: 52, strength: 44, toughness: 48, attacks: 2, features: [strike_mighty_blow]}
  targeteer: {like: hunter, weapon: crossbow, ballistic_skill: 55, features: [mighty_shot]}
  barber_surgeon: {wounds: 11, weapon: knife, agility: 38, features: {heal: {skill: 50}}}
  troll: {like: ogre, wounds: 28, toughness: 45, features: [vomit, regeneration, strike_mighty_blow]}

fight:
  order: roll_initiative
  turn: take_turn

procedures:
  use_weapon:
    description: A whole attack, from the roll to hit to any critical.
    inputs:
      attacker: {type: character, description: Who attacks.}
      target: {type: character, description: Who is attacked.}
      weapon:
        row_of: weapons
        optional: true
        description: Without it, the attacker's own.
      modifier:
        type: penalty
        description: For aim, a charge, greater numbers and the like.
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
      - id: chance
        note: "Ruling: with a useless arm or hand, the attacker makes do with the other."
        set:
          skill: max(0, attacker.ballistic_skill if weapon.ranged else attacker.weapon_skill)
          easy_target: 20 if has(target, stunned) else 0
          other_hand: 20 if has(attacker, arm_useless) or has(attacker, hand_useless) else 0
          modifier: modifier + easy_target - other_hand
          sure_blow: is_helpless(target) and not weapon.ranged
      - id: roll
        if: sure_blow
        then:
          - note: A blow at the helpless cannot miss. The d100 only says where it lands.
            set:
              attack_roll: 1d100
        else:
          - id: to_hit
            call: take_test
            with:
              actor: attacker
            as: to_hit
          - if: not to_hit.success
            then:
              - say: A miss.
              - stop: true
          - set:
              attack_roll: to_hit.rolled
      - id: defence
        if: can_act(target) and not weapon.ranged
        then:
          - call: parry_or_dodge
          - if: stopped
            then:
              - say: "{target} is untouched."
              - stop: true
      - id: damage
        set:
          hit: true
          damage_die: 1d10
          damage: damage_die + weapon.damage + (0 if weapon.ranged else attacker.strength_bonus)
      - id: helpless
        if: sure_blow
        then:
          - set:
              damage: damage + 1d10
      - id: fury
        if: damage_die == 10
        explain: false
        then:
          - say: That could be Ulric's Fury.
          - id: confirm
            note: The same test again, with the same modifiers.
            call: take_test
            with:
              actor: attacker
          - if: success
            then:
              - say: Ulric's Fury!
              - id: fury_die
                set:
                  damage: damage + 1d10!
      - id: strike
        call: strike
    outputs:
      hit: {type: flag, description: "It hit, and was not parried or dodged."}
      harm: amount
      critical_value: amount
    examples:
      - name: A failed parry, and a plain hit
        inputs: {attacker: {like: soldier}, target: {like: bandit}}
        dice: [7, 33, 6]
        expect: {hit: true, harm: 5, target.wounds: 5}
      - name: A parried blow does nothing
        inputs: {attacker: {like: soldier}, target: {like: bandit}}
        dice: [42, 32]
        expect: {hit: false, target.wounds: 10}
      - name: An arrow cannot be parried, and adds no Strength
        inputs: {attacker: {like: hunter}, target: {like: bandit}}
        dice: [45, 6]
        expect: {harm: 6}
      - name: Fury is confirmed with the modifiers of the first roll
        inputs: {attacker: {like: soldier}, target: {like: ogre, conditions: [stunned]}, modifier: 10}
        dice: [72, 10, 72, 10, 2]
        says: [Ulric's Fury!]
        expect: {harm: 21}
      - name: And so a penalty can deny it
        inputs: {attacker: {like: soldier, conditions: [arm_useless]}, target: {like: ogre}}
        dice: [22, 10, 23]
        expect: {harm: 9}
      - name: The helpless cannot be missed, and take a second die
        inputs: {attacker: {like: soldier}, target: {like: goblin, conditions: [helpless]}}
        dice: [100, 5, 4, 1]
        expect: {critical_value: 3, target.dead: true}
      - name: The stunned cannot attack
        inputs: {attacker: {conditions: [stunned]}, target: Otto}
        refused: true
      - name: How often a soldier gets past a bandit's parry
        inputs: {attacker: {like: soldier}, target: {like: bandit}}
        odds:
          hit: {true: 28.56%}

  parry_or_dodge:
    description: The target's answer to a melee hit. When this round's are used up, Fortune can buy another.
    advanced: true
    inputs:
      target: {type: character, description: Who was hit.}
    steps:
      - id: choose
        note: "Ruling: no stance or second weapon is needed to parry. One blow gets one defence."
        set:
          able: "[how for how in target.defences if not (how == dodge and has(target, limping))]"
          unused: "[how for how in able if how not in target.defences_used]"
        explain: false
      - stop: len(able) == 0
      - id: fortune
        if: len(unused) == 0
        then:
          - stop: target.fortune_points == 0
          - ask: Spend a Fortune Point on one more {able[0]}?
            as: buy_defence
            who: target
            default: true
          - stop: not buy_defence
      - set:
          how: unused[0] if len(unused) > 0 else able[0]
        explain: false
      - say: "{target} tries to {how}."
      - id: defence
        call: defend
        with:
          actor: target
      - set:
          stopped: success
    outputs:
      stopped: flag
    examples:
      - name: A parry, then a dodge, and then nothing
        characters:
          Otto: {weapon_skill: 40, agility: 20}
        inputs: {target: Otto}
        dice: [40, 20]
        then:
          - {run: parry_or_dodge, inputs: {target: Otto}}
          - {run: parry_or_dodge, inputs: {target: Otto}}
        expect: {stopped: false, Otto.defences_used: [parry, dodge]}
      - name: Fortune buys a second parry for one who cannot dodge
        inputs: {target: {fortune_points: 1, defences_used: [parry], conditions: [limping]}}
        dice: [30]
        expect: {stopped: true, target.fortune_points: 0}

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
                target: lowest_by(foes(who), wounds)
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
          us: {Ada: {tactics: weakest_foe}}
          them: {Bo: {wounds: 9}, Cy: {wounds: 4}}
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
    description: A turn played by the character's tactics. They get up if they must, and use a talent or attack.
    inputs:
      who: {type: character, description: Whose turn it is.}
    steps:
      - id: able
        if: not can_act(who)
        then:
          - say: "{who} loses the turn."
          - stop: true
      - id: attacks
        note: "Ruling: a half action, or a ranged weapon, gives one attack. No one stops to reload."
        set:
          attacks: 1 if who.weapon.ranged or has(who, prone) or has(who, half_action) else who.attacks
      - id: stand
        if: has(who, prone)
        then:
          - call: stand
            with:
              actor: who
          - stop: has(who, half_action)
      - act: who
        times: 1
        as: features_used
      - stop: features_used > 0
      - repeat: attacks
        do:
          - stop: len(foes(who)) == 0
          - id: target
            call: choose_target
          - id: attack
            call: use_weapon
            with:
              attacker: who
    examples:
      - name: Two Attacks at the first foe
        sides:
          us: {Ada: {like: duellist}}
          them: {Ogre: {like: ogre, copies: 2}}
        inputs: {who: Ada}
        dice: [7, 5, 7, 6]
        expect: {Ogre 1.wounds: 17, Ogre 2.wounds: 26}
      - name: Getting up leaves time for one
        sides:
          us: {Ada: {like: duellist, conditions: [prone]}}
          them: {Ogre: {like: ogre}}
        inputs: {who: Ada}
        dice: [49]
        expect: {Ada.prone: false, Ogre.wounds: 26}
      - name: The stunned lose their turn
        inputs: {who: {conditions: [stunned]}}
        says: [loses the turn]
