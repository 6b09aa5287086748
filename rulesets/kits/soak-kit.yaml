format: 1
id: soak-kit
name: Soak kit
version: "1.0"
description: >
  Unofficial fan rules that make a whole fight of soak, Barrier and Ichor. An action pool is rolled against a
  defence pool, and the margin is bonus damage dice, as the source's order of play says. The turn order, the
  stunned and the helpless are stand-ins, and the weapons, talents and characters are illustrations.
extends: soak

labels:
  margin: margin of success

tables:
  weapons:
    description: Illustrations.
    columns:
      damage_dice: damage_pool
      damage_type: harm_type
      natural: {type: flag, description: "Fists, claws and the like, which anyone can soak."}
      source: harm_source
    rows:
      fists: {damage_dice: 3, damage_type: bludgeoning, natural: true}
      sword: {damage_dice: 5, damage_type: slashing}
      spear: {damage_dice: 4, damage_type: piercing}
      maul: {damage_dice: 6, damage_type: bludgeoning}
      bow: {damage_dice: 4, damage_type: piercing}
      claws: {damage_dice: 5, damage_type: visceral, natural: true}
      fire_bolt: {damage_dice: 4, damage_type: elemental}
      grave_touch: {damage_dice: 3, damage_type: elemental, source: supernatural}

functions:
  can_act:
    inputs: {who: character}
    formula: not (who.defeated or has(who, stunned) or has(who, helpless))

sheet:
  weapon: {row_of: weapons, default: sword}
  action_pool: {type: amount, default: 5, description: The dice that the character attacks with.}
  defence_pool: {type: amount, default: 4, description: The dice that they defend with.}
  initiative: {type: amount, default: 4, advanced: true, description: Added to a d10 for the turn order.}
  trinket: {type: rating, description: The quality of the trinket that they raise a Barrier from.}
  tactics:
    one_of: [first_foe, weakest_foe, random_foe]
    default: first_foe
    advanced: true
    description: Whom the character attacks when the rules play their turn.

conditions:
  stunned:
    description: Loses each turn, and defends with a smaller pool.
  helpless:
    description: Loses each turn, and cannot defend.

features:
  sneak_attack:
    label: Sneak Attack
    description: "Illustration: precision dice against a foe who cannot act, or while the bearer's side outnumbers theirs."
    fields:
      dice: {type: amount, default: 2, label: Sneak Attack dice}
    changes:
      - in: use_weapon
        self: attacker
        before: strike
        when: not can_act(target) or len(allies(self)) > len(allies(target))
        steps:
          - set:
              precision_dice: precision_dice + dice
    examples:
      - name: The helpless take two precision dice
        characters: {Wren: {like: stalker, action_pool: 1}, Bo: {conditions: [helpless]}}
        dice: [6, 1, 1, 1, 1, 1, 6, 6]
        then:
          - {run: use_weapon, inputs: {attacker: Wren, target: Bo}}
        expect: {health_lost: 2}

  warding_gem:
    label: warding gem
    description: >
      The source makes waking a gem a Reaction. Illustration: it can be tried once a round, against an element, and the gem
      protects against every element.
    fields:
      tries: {type: amount, default: 1, refills: turn_start}
    changes:
      - in: strike
        self: target
        before: damage
        when: damage_type == elemental and self.armour > 0 and not has(self, gem_awake)
        cost: {tries: 1}
        ask: Try to wake the gem?
        steps:
          - call: wake_gem
            with:
              wearer: self
      - in: strike
        self: target
        before: damage
        when: damage_type == elemental and has(self, gem_awake) and gem == neutral
        steps:
          - set:
              gem: protects
    examples:
      - name: The gem wakes in time, and so the fire can be soaked
        characters: {Oda: {like: gem_knight, stamina: 1, sphere: 1}}
        dice: [6, 6, 7, 6, 1, 1, 1]
        then:
          - {run: strike, inputs: {target: Oda, damage_dice: 1, damage_type: elemental}}
        expect: {Oda.gem_awake: true, soaked: 1}

  aspectral_barrier:
    label: Aspectral Barrier
    description: "The source has Aspectral Power grant Barrier. Illustration: a turn raises one round an ally, twice a day."
    fields:
      quality: {type: trinket_quality, default: 3}
      uses: {type: amount, default: 2, refills: day_start}
    action:
      when: can_act(self)
      cost: {uses: 1}
      targets: allies(self) + [self]
      aim: sorted_by([ally for ally in targets if ally.barrier == 0], health)
      steps:
        - call: raise_barrier
          using: target
        - set:
            target.barrier: barrier
            target.barrier_quality: quality
    examples:
      - name: The frailest is shielded first
        sides:
          us: {Lys: {like: aspirant}, Tam: {health: 3}}
          them: {Bo: {}}
        then:
          - {run: take_turn, inputs: {who: Lys}}
        expect: {Tam.barrier: 4, Lys.barrier: 0}

  eye_hunter:
    label: eye hunter
    description: "Illustration: a piercing weapon is aimed at the first living Eye, at the cost of a die."
    changes:
      - in: use_weapon
        self: attacker
        before: action
        when: eye == none and weapon.damage_type == piercing and sum(target.eyes) > 0
        steps:
          - set:
              eye: "[number for number in range(1, len(target.eyes)) if target.eyes[number - 1] > 0][0]"
              modifier: modifier - 1
            explain: "{self} aims at Eye {eye}, with one die fewer"
    examples:
      - name: A dead Eye is passed over
        characters: {Wren: {like: stalker, action_pool: 2}, Gloam: {like: horror, eyes: [0, 3], conditions: [helpless]}}
        dice: [6, 6, 1, 1, 1, 1, 1, 1]
        then:
          - {run: use_weapon, inputs: {attacker: Wren, target: Gloam}}
        expect: {Gloam.eyes: [0, 2], Gloam.ichor: 6}

characters:
  warden: {action_pool: 7, defence_pool: 5, stamina: 3, armour: 3, covers: [slashing, piercing], trinket: 2}
  scout: {weapon: bow, action_pool: 7, defence_pool: 5, initiative: 6, armour: 1, covers: [slashing], tactics: weakest_foe}
  adept: {weapon: fire_bolt, action_pool: 6, trinket: 4}
  brigand: {weapon: spear, health: 5, defence_pool: 3, armour: 1, covers: [slashing], tactics: random_foe}
  construct: {weapon: maul, defence_pool: 2, initiative: 1, stamina: 3, complexity: 2, hardness: 1}
  crawler: {weapon: claws, eyes: [2], health: 2, ichor: 6, ichor_max: 6, defence_pool: 3, tactics: random_foe}
  horror: {like: crawler, weapon: grave_touch, eyes: [4, 3, 3], health: 10, action_pool: 8, tactics: weakest_foe}
  stalker: {like: scout, features: [sneak_attack, eye_hunter]}
  gem_knight: {like: warden, trinket: 0, sphere: 2, features: [warding_gem]}
  aspirant: {like: adept, trinket: 0, features: [aspectral_barrier]}
  cinder_horror: {like: horror, weapon: fire_bolt, eyes: [4, 4, 4], health: 12, tactics: random_foe}

fight:
  order: 1d10 + self.initiative
  turn: take_turn

procedures:
  use_weapon:
    description: A whole attack, from the two pools to the health lost.
    inputs:
      attacker: {type: character, description: Who attacks.}
      target: {type: character, description: Who is attacked.}
      weapon:
        row_of: weapons
        optional: true
        description: Without it, the attacker's own.
      modifier: {type: integer, default: 0, description: "Dice added to the action pool, or taken from it."}
      eye: aimed_eye
      gem: gem_against_element
      precision_dice: precision_pool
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
      - id: action
        call: nimble_pool
        with:
          who: attacker
          size: attacker.action_pool + modifier
      - set:
          action: successes
          defence: 0
      - id: defence
        if: action > 0 and not has(target, helpless)
        then:
          - call: nimble_pool
            with:
              who: target
              size: target.defence_pool // 2 if has(target, stunned) else target.defence_pool
          - set:
              defence: successes
      - id: margin
        set:
          margin: action - defence
      - id: miss
        note: "Ruling: a tie goes to the defender."
        if: margin <= 0
        then:
          - say: A miss.
          - stop: true
      - set:
          hit: true
      - id: strike
        call: strike
        using: weapon
        with:
          bonus_dice: margin
          weapon: not weapon.natural
    outputs:
      hit: flag
      health_lost: amount
    examples:
      - name: A margin of two is two more damage dice
        inputs: {attacker: {action_pool: 3, weapon: spear}, target: {defence_pool: 2}}
        dice: [6, 7, 8, 9, 2, 6, 6, 6, 1, 1, 10]
        expect: {hit: true, health_lost: 4, target.health: 3}
      - name: A tie misses, though the stunned roll half a pool
        inputs: {attacker: {action_pool: 2}, target: {defence_pool: 3, conditions: [stunned]}}
        dice: [6, 5, 10]
        expect: {hit: false}
      - name: The helpless roll no defence, but can soak a fist
        inputs: {attacker: {action_pool: 1}, target: {conditions: [helpless]}, weapon: fists}
        dice: [6, 6, 6, 6, 1, 7, 2]
        expect: {health_lost: 2}
      - name: An arrow in the Eye passes the Ichor
        inputs: {attacker: {like: scout}, target: {like: crawler}, modifier: -6, eye: 1}
        dice: [9, 1, 2, 3, 8, 8, 1, 1, 1]
        expect: {target.defeated: true, target.ichor: 6}
      - name: Two dice against one
        inputs: {attacker: {action_pool: 2}, target: {defence_pool: 1}}
        odds:
          hit: {true: 1/2}

  nimble_pool:
    description: A pool that armour hampers.
    advanced: true
    inputs:
      who: {type: character, description: Who rolls.}
      size: {type: integer, description: "How many dice, before the armour's penalty."}
    steps:
      - id: armour
        if: who.armour > 0
        then:
          - call: armour
            using: who
          - note: "Ruling: armour's Dexterity penalty comes off both the action pool and the defence pool."
            set:
              size: size + dex_penalty
      - id: roll
        call: pool
        with:
          size: max(0, size)
    outputs:
      successes: integer
    examples:
      - name: Heavy armour costs two dice
        inputs: {who: {armour: 5}, size: 4}
        dice: [6, 6]
        expect: {successes: 2}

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
      - name: The weakest has the least health
        sides:
          us: {Ada: {tactics: weakest_foe}}
          them: {Bo: {health: 7}, Cy: {health: 3}}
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
    description: A turn played by the character's tactics. They raise a Barrier if they can, use a talent, or else attack.
    inputs:
      who: {type: character, description: Whose turn it is.}
    steps:
      - id: able
        if: not can_act(who)
        then:
          - say: "{who} loses the turn."
          - stop: true
      - stop: len(foes(who)) == 0
      - id: trinket
        if: who.trinket > 0 and who.barrier == 0 and not has(who, trinket_spent)
        then:
          - note: "Ruling: raising a Barrier takes the turn."
            call: use_trinket
            with:
              wearer: who
              quality: who.trinket
          - stop: true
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
      - name: First the Barrier, and then the first foe
        sides:
          us: {Ione: {like: adept, action_pool: 1}}
          them: {Brigand: {like: brigand, copies: 2}}
        inputs: {who: Ione}
        dice: [6, 1, 1, 1, 6, 6, 1, 1, 1]
        then:
          - {run: take_turn, inputs: {who: Ione}}
        expect: {Ione.barrier: 5, Brigand 1.health: 3, Brigand 2.health: 5}
      - name: The stunned lose their turn
        inputs: {who: {conditions: [stunned]}}
        says: [loses the turn]
