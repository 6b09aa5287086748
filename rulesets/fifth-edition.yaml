format: 1
id: fifth-edition
name: Fifth edition
version: "1.0"
description: >
  Attacks, damage, saving throws, dying and concentration, in our own words. The characters are illustrations.
  This work includes material from the System Reference Document 5.2.1 ("SRD 5.2.1") by Wizards of the Coast LLC,
  available at https://www.dndbeyond.com/srd. The SRD 5.2.1 is licensed under the Creative Commons Attribution 4.0
  International License, available at https://creativecommons.org/licenses/by/4.0/legalcode.
source:
  title: System Reference Document 5.2.1
  author: Wizards of the Coast LLC
  address: https://www.dndbeyond.com/srd
  licence: CC BY 4.0

types:
  amount: {type: integer, min: 0, default: 0}
  bonus: {type: integer, default: 0}
  flag: {type: boolean, default: false}
  ability:
    one_of: [str, dex, con, int, wis, cha]
    description: The ability that the saving throw uses.
  difficulty_class: {type: integer, label: DC, description: The total that succeeds.}
  edge: {type: flag, description: There is Advantage from something that is not on a sheet.}
  hindrance: {type: flag, description: There is Disadvantage from something that is not on a sheet.}
  critical_hit: {type: flag, label: Critical Hit, description: The damage is from a Critical Hit.}
  damage_dice: {type: dice, description: "The damage, as dice or a number."}
  damage_kind:
    one_of: [acid, bludgeoning, cold, fire, force, lightning, necrotic, piercing, poison, psychic, radiant, slashing, thunder]
    description: The type of the damage.
  damage_kinds: {type: list, of: damage_kind, default: []}
  extra_damage:
    type: list
    of:
      type: record
      fields: {damage: damage_dice, damage_type: damage_kind}
    default: []
    advanced: true
    description: More damage in the same hit, each part with its own type.
  rolled_damage:
    type: list
    of:
      type: record
      fields: {amount: amount, damage_type: damage_kind}
    description: Each part of the damage, as it was rolled.

options:
  death_save_dc: {type: difficulty_class, default: 10, description: The total that succeeds on a Death Saving Throw.}

labels:
  advantage: Advantage
  amount: damage
  dc: DC
  disadvantage: Disadvantage

tables:
  weapons:
    description: A few of the SRD's weapons, and then some illustrations.
    columns:
      damage: damage_dice
      damage_type: damage_kind
      ranged: flag
      extra: extra_damage
    rows:
      club: {damage: 1d4, damage_type: bludgeoning}
      dagger: {damage: 1d4, damage_type: piercing}
      mace: {damage: 1d6, damage_type: bludgeoning}
      shortsword: {damage: 1d6, damage_type: piercing}
      longsword: {damage: 1d8, damage_type: slashing}
      greataxe: {damage: 1d12, damage_type: slashing}
      greatsword: {damage: 2d6, damage_type: slashing}
      shortbow: {damage: 1d6, damage_type: piercing, ranged: true}
      longbow: {damage: 1d8, damage_type: piercing, ranged: true}
      bite: {damage: 1d8, damage_type: piercing}
      claw: {damage: 1d6, damage_type: slashing}
      tree_trunk: {damage: 2d8, damage_type: bludgeoning}
      flaming_sword:
        damage: 1d8
        damage_type: slashing
        extra:
          - {damage: 1d6, damage_type: fire}
      grave_blade:
        damage: 1d8
        damage_type: slashing
        extra:
          - {damage: 1d4, damage_type: necrotic}

functions:
  can_act:
    inputs: {who: character}
    formula: not (who.dead or who.hp == 0 or has(who, incapacitated))
  is_helpless:
    description: Fails Strength and Dexterity saves, and is attacked with Advantage.
    inputs: {who: character}
    formula: has(who, paralyzed) or has(who, petrified) or has(who, stunned) or has(who, unconscious)
  is_exposed:
    description: Is attacked with Advantage.
    inputs: {who: character, close: boolean}
    formula: is_helpless(who) or has(who, blinded) or has(who, restrained) or (has(who, prone) and close)
  is_elusive:
    description: Is attacked with Disadvantage.
    inputs: {who: character, close: boolean}
    formula: has(who, invisible) or (has(who, prone) and not close)
  can_move:
    inputs: {who: character}
    formula: can_act(who) and not (has(who, grappled) or has(who, restrained))
  can_dodge:
    inputs: {who: character}
    formula: has(who, dodging) and can_move(who)
  is_hampered:
    description: Attacks with Disadvantage.
    inputs: {who: character}
    formula: has(who, blinded) or has(who, frightened) or has(who, poisoned) or has(who, prone) or has(who, restrained)
  is_charmed_by:
    inputs: {who: character, other: character}
    formula: has(who, charmed) and who.charmed.charmer == other
  held_by:
    description: Those whom a character has grappled.
    inputs: {who: character}
    formula: "[other for other in everyone() if has(other, grappled) and other.grappled.grappler == who]"
  fair_game:
    description: The foes that a character may attack.
    inputs: {who: character}
    formula: "[foe for foe in foes(who) if not is_charmed_by(who, foe)] if has(who, charmed) else foes(who)"

round: 6 seconds
out_when: self.dead
defeated_when: self.dead or self.hp == 0
health:
  left: self.hp
  full: self.max_hp

events:
  damaged:
    description: The character has taken damage.
    fields:
      damage: amount

sheet:
  hp: {type: amount, default: 10, label: Hit Points}
  max_hp: {type: amount, default_from: hp, label: Hit Point maximum}
  temp_hp: {type: amount, label: Temporary Hit Points}
  ac: {type: amount, default: 10, label: Armour Class}
  weapon: {row_of: weapons, default: club}
  attack_bonus: bonus
  damage_bonus: bonus
  attacks: {type: amount, default: 1, description: How many attacks a turn the character makes with that weapon.}
  other_attacks:
    type: list
    of: {row_of: weapons}
    default: []
    description: The weapons of any further attacks in the same turn.
  saves:
    type: record
    label: save
    description: The bonus to each saving throw.
    fields:
      str: {type: bonus, label: Strength}
      dex: {type: bonus, label: Dexterity}
      con: {type: bonus, label: Constitution}
      int: {type: bonus, label: Intelligence}
      wis: {type: bonus, label: Wisdom}
      cha: {type: bonus, label: Charisma}
  resistances: damage_kinds
  vulnerabilities: damage_kinds
  immunities: damage_kinds
  initiative: {type: bonus, advanced: true}
  monster: {type: flag, advanced: true, description: "Dies at 0 Hit Points, with no Death Saving Throws."}
  spell_slots: {type: amount, description: "The tactics spend these on healing the fallen, and on Bless."}
  healing: {type: dice, default: 2d8+3, advanced: true, description: What the character's healing spell restores.}
  bonus_dice: {type: dice, default: 0, advanced: true, description: Added to attack rolls and saving throws.}
  d20_modifier: {type: bonus, advanced: true, label: modifier, description: Added to every roll of a d20.}
  tactics:
    one_of: [first_foe, weakest_foe, random_foe]
    default: first_foe
    advanced: true
    description: Whom the character attacks when the rules play their turn.
  dead: flag

triggers:
  edited:
    - call: follow_hit_points
      with:
        target: self
  turn_start:
    - note: A fight file or a house rule may have taken the last Hit Point.
      if: self.hp == 0 and not has(self, unconscious)
      explain: false
      then:
        - call: follow_hit_points
          with:
            target: self
        - if: has(self, dying)
          explain: false
          then:
            - call: death_save
              with:
                target: self

conditions:
  blinded:
    description: Attacks with Disadvantage, and is attacked with Advantage.
  charmed:
    description: Cannot attack the charmer.
    fields:
      charmer: {type: character, optional: true}
    triggers:
      applied:
        - set:
            charmer: charmer or source
          explain: false
  deafened:
    description: Cannot hear. No roll in these rules depends on it.
  frightened:
    description: "Attacks and rolls Initiative with Disadvantage. Ruling: the cause of the fear is always in sight."
  grappled:
    description: Attacks anyone but the grappler with Disadvantage. It ends if the grappler is incapacitated or dies.
    fields:
      grappler: {type: character, optional: true}
    triggers:
      applied:
        - set:
            grappler: grappler or source
          explain: false
  incapacitated:
    description: Takes no actions, cannot concentrate, dodge or grapple, and rolls Initiative with Disadvantage.
    triggers:
      applied:
        - remove: concentrating
        - remove: dodging
        - remove: grappled
          from: held_by(self)
  invisible:
    description: "Attacks and rolls Initiative with Advantage, and is attacked with Disadvantage. Ruling: no foe can see through it."
  paralyzed:
    description: Fails Strength and Dexterity saves, and is attacked with Advantage. A hit from close by is critical.
    includes: [incapacitated]
  petrified:
    description: Fails Strength and Dexterity saves, is attacked with Advantage, resists all damage, and cannot be poisoned.
    includes: [incapacitated]
    triggers:
      applied:
        - remove: poisoned
  poisoned:
    description: Attacks and rolls Initiative with Disadvantage.
    triggers:
      applied:
        - if: has(self, petrified)
          then:
            - remove: poisoned
  prone:
    description: Attacks with Disadvantage. Is attacked with Advantage from close by, and with Disadvantage from further off.
  restrained:
    description: Attacks and makes Dexterity saves with Disadvantage, and is attacked with Advantage.
  stunned:
    description: Fails Strength and Dexterity saves, and is attacked with Advantage.
    includes: [incapacitated]
  unconscious:
    description: As paralyzed, and lies prone. Waking does not get the character up.
    includes: [incapacitated, prone]
    triggers:
      ended:
        - apply: prone
          explain: false
  exhausted:
    description: One level of Exhaustion. Each lowers every roll of a d20, and too many kill.
    stacking: stack
    modifiers:
      d20_modifier: -2
    triggers:
      applied:
        - id: collapse
          if: stacks(self, exhausted) >= 6
          then:
            - call: die
              with:
                target: self
  dodging:
    description: While able to move, makes Dexterity saves with Advantage, and gives Disadvantage to attackers in sight.
    ends_on: [turn_start]
  dying:
    description: Makes a Death Saving Throw at the start of each turn.
    includes: [unconscious]
    fields:
      successes: amount
      fails: {type: amount, label: failures}
    triggers:
      turn_start:
        - if: self.hp > 0
          explain: false
          then:
            - remove: dying
            - stop: true
        - id: save
          call: death_save
          with:
            target: self
  stable:
    description: Has no Hit Points, but makes no Death Saving Throws.
    includes: [unconscious]
  concentrating:
    description: Keeps a spell going. Damage calls for a Constitution save to hold on to it.
    triggers:
      damaged:
        - id: save
          call: saving_throw
          with:
            target: self
            ability: con
            dc: clamp(damage // 2, 10, 30)
        - if: not saved
          then:
            - remove: concentrating
  blessed:
    description: Adds a die to attack rolls and saving throws, while its caster concentrates.
    counted_on: source
    modifiers:
      bonus_dice: 1d4

characters:
  knight: {hp: 28, ac: 18, weapon: longsword, attack_bonus: 5, damage_bonus: 3, saves: {str: 5, con: 4}}
  berserker:
    hp: 35
    ac: 14
    weapon: greataxe
    attack_bonus: 5
    damage_bonus: 3
    initiative: 2
    saves: {str: 5, dex: 2, con: 5}
  archer:
    hp: 22
    ac: 15
    weapon: longbow
    attack_bonus: 7
    damage_bonus: 3
    initiative: 3
    saves: {str: 2, dex: 5, con: 1}
    tactics: weakest_foe
  priest: {hp: 24, ac: 16, weapon: mace, attack_bonus: 4, damage_bonus: 2, spell_slots: 3, saves: {con: 2, wis: 5, cha: 3}}
  goblin:
    monster: true
    hp: 8
    ac: 14
    weapon: shortsword
    attack_bonus: 4
    damage_bonus: 2
    initiative: 2
    saves: {dex: 2}
    tactics: random_foe
  skeleton: {like: goblin, hp: 12, ac: 13, vulnerabilities: [bludgeoning], immunities: [poison]}
  ogre: {monster: true, hp: 60, ac: 11, weapon: tree_trunk, attack_bonus: 6, damage_bonus: 4, saves: {str: 4, con: 3}}
  cave_bear: {like: ogre, hp: 45, ac: 12, weapon: claw, attacks: 2, other_attacks: [bite], damage_bonus: 3}
  revenant:
    like: skeleton
    hp: 52
    ac: 15
    weapon: grave_blade
    attacks: 2
    attack_bonus: 5
    resistances: [necrotic, piercing]
    vulnerabilities: [radiant]
    tactics: weakest_foe

fight:
  order: roll_for_order
  turn: take_turn

procedures:
  use_weapon:
    description: One attack, from the d20 to the Hit Points lost.
    inputs:
      attacker: {type: character, description: Who attacks.}
      target: {type: character, description: Who is attacked.}
      weapon:
        row_of: weapons
        optional: true
        description: Without it, the attacker's own.
      advantage: edge
      disadvantage: hindrance
      modifier: {type: bonus, description: "Added to the attack roll, or taken from it for cover."}
      close:
        type: boolean
        optional: true
        description: The two are within 5 feet. Without it, they are for a melee weapon and not for a ranged one.
    steps:
      - id: able
        require: can_act(attacker)
        message: "{attacker} is in no state to attack."
      - require: attacker != target
        message: "{attacker} is both the attacker and the target. Is it someone else's turn?"
      - id: charmed
        require: not is_charmed_by(attacker, target)
        message: "{attacker} is charmed by {target}, and cannot attack them."
      - id: weapon
        set:
          weapon: attacker.weapon if weapon == none else weapon
      - id: announce
        say: "{attacker} attacks {target} with their {weapon}."
      - id: distance
        set:
          close: not weapon.ranged if close == none else close
      - id: advantage
        set:
          advantage: advantage or has(attacker, invisible) or is_exposed(target, close)
      - id: disadvantage
        set:
          held_by_another: has(attacker, grappled) and attacker.grappled.grappler != target
          seen: not (has(target, blinded) or has(attacker, invisible))
          crowded: weapon.ranged and close and can_act(target)
          thwarted: held_by_another or (seen and (crowded or can_dodge(target)))
          disadvantage: disadvantage or is_hampered(attacker) or is_elusive(target, close) or thwarted
      - id: attack_roll
        call: roll_d20
        with:
          who: attacker
          bonus: attacker.attack_bonus + modifier
      - id: to_hit
        note: The die that was kept decides. A 20 always hits and a 1 always misses.
        set:
          hit: natural == 20 or (natural != 1 and total >= target.ac)
      - id: miss
        if: not hit
        then:
          - say: A miss.
          - stop: true
      - id: critical
        set:
          critical: natural == 20 or (close and (has(target, paralyzed) or has(target, unconscious)))
        explain: false
      - if: critical
        then:
          - say: A Critical Hit!
      - id: damage
        call: roll_damage
        using: weapon
        with:
          damage_bonus: attacker.damage_bonus
      - id: harm
        call: take_damage
    outputs:
      hit: boolean
      critical: flag
      damage: {type: amount, description: "After Resistance, Vulnerability and Immunity."}
    examples:
      - name: Meeting the Armour Class hits
        inputs: {attacker: {like: knight}, target: {like: ogre}}
        dice: [6, 4]
        expect: {hit: true, damage: 7, target.hp: 53}
      - name: A 1 misses, whatever the total
        inputs: {attacker: {attack_bonus: 30}, target: Bo}
        dice: [1]
        expect: {hit: false}
      - name: A 20 hits any armour, and doubles the dice but not the bonus
        inputs: {attacker: {like: knight}, target: {hp: 30, ac: 40}}
        dice: [20, 4, 5]
        expect: {critical: true, damage: 12}
      - name: A dropped 20 decides nothing
        inputs: {attacker: {like: knight, conditions: [poisoned]}, target: {like: ogre}}
        dice: [20, 6, 4]
        expect: {critical: false, damage: 7}
      - name: Nor does a dropped 1
        inputs: {attacker: {like: knight}, target: {like: ogre, conditions: [prone]}}
        dice: [1, 6, 4]
        expect: {hit: true}
      - name: Any Advantage cancels any Disadvantage
        inputs: {attacker: {like: archer, conditions: [frightened]}, target: {conditions: [prone]}, advantage: true}
        dice: [2]
        expect: {hit: false}
      - name: A dodge hinders an attacker who is seen
        inputs: {attacker: {like: knight}, target: {conditions: [dodging]}}
        dice: [19, 2]
        expect: {hit: false}
      - name: Neither a dodge nor being close hinders one who is not
        inputs: {attacker: {like: archer, conditions: [invisible]}, target: {conditions: [dodging]}, close: true}
        dice: [2, 19, 1]
        expect: {hit: true}
      - name: The grappled gain nothing by dodging
        inputs: {attacker: {like: knight}, target: {conditions: [dodging, grappled]}}
        dice: [19, 1]
        expect: {hit: true}
      - name: A close hit on the paralyzed is critical
        inputs: {attacker: {like: knight}, target: {like: ogre, conditions: [paralyzed]}}
        dice: [2, 6, 1, 1]
        expect: {critical: true, damage: 5}
      - name: Each type in a hit meets its own defence
        inputs: {attacker: {like: knight}, target: {hp: 30, resistances: [slashing], vulnerabilities: [fire]}, weapon: flaming_sword}
        dice: [10, 4, 3]
        expect: {damage: 9}
      - name: The charmed cannot attack their charmer
        characters: {Ada: {}, Hag: {}}
        inputs: {attacker: Ada, target: Hag}
        dice: [1]
        then:
          - {apply: charmed, to: Ada, by: Hag}
          - {run: use_weapon, inputs: {attacker: Ada, target: Hag}}
        refused: true
      - name: The chances with Advantage
        inputs: {attacker: {like: knight}, target: {hp: 50, ac: 16}, advantage: true}
        odds:
          hit: {true: 3/4}
          critical: {true: 39/400}

  multiattack:
    description: All of a character's attacks for one turn.
    inputs:
      attacker: {type: character, description: Who attacks.}
      target:
        type: character
        optional: true
        description: Who is attacked, until they fall. Without it, the tactics choose for each attack.
      advantage: edge
      disadvantage: hindrance
    steps:
      - id: weapons
        set:
          weapons: "[attacker.weapon for each in range(1, attacker.attacks)] + attacker.other_attacks"
        explain: false
      - id: attacks
        for_each: weapons
        as: weapon
        do:
          - if: target != none
            then:
              - set:
                  standing: target.hp > 0
              - id: attack
                call: use_weapon
              - stop: target.dead or (standing and target.hp == 0)
            else:
              - stop: len(fair_game(attacker)) == 0
              - id: choose
                call: choose_target
                with:
                  who: attacker
                as: chosen
              - id: attack_chosen
                call: use_weapon
                with:
                  target: chosen.target
    examples:
      - name: Two claws and a bite
        inputs: {attacker: {like: cave_bear}, target: {like: knight}}
        dice: [12, 1, 11, 12, 8]
        expect: {target.hp: 13}
      - name: One who was already down is not spared
        inputs: {attacker: {like: cave_bear}, target: {hp: 0, max_hp: 30, conditions: [dying]}}
        dice: [9, 9, 1, 1, 9, 9, 1, 1]
        expect: {target.dead: true}
      - name: When one foe falls, the next is attacked
        sides:
          wild: {Bear: {like: cave_bear}}
          raiders: {Goblin: {like: goblin, copies: 2}}
        inputs: {attacker: Bear}
        dice: [10, 5, 10, 5]
        expect: {Goblin 1.dead: true, Goblin 2.dead: true}

  saving_throw:
    description: A saving throw against a DC. A 1 or a 20 is nothing special.
    inputs:
      target: {type: character, description: Who saves.}
      ability: ability
      dc: difficulty_class
      advantage: edge
      disadvantage: hindrance
    steps:
      - id: helpless
        if: ability in [str, dex] and is_helpless(target)
        then:
          - say: "{target} cannot move, and fails the save."
          - stop: true
      - id: save
        call: roll_d20
        with:
          who: target
          bonus: target.saves[ability]
          advantage: advantage or (ability == dex and can_dodge(target))
          disadvantage: disadvantage or (ability == dex and has(target, restrained))
      - id: result
        set:
          saved: total >= dc
      - say: "{target} {'makes' if saved else 'fails'} the save."
    outputs:
      saved: flag
    examples:
      - name: The restrained dodge badly
        inputs: {target: {like: archer, conditions: [restrained, dodging]}, ability: dex, dc: 15}
        dice: [20, 9]
        expect: {saved: false}
      - name: The stunned roll no die
        inputs: {target: {conditions: [stunned]}, ability: str, dc: 1}
        expect: {saved: false}
      - name: Two levels of Exhaustion
        inputs: {target: Ada, ability: wis, dc: 10}
        dice: [10, 13]
        then:
          - {apply: exhausted, to: Ada}
          - {apply: exhausted, to: Ada}
          - {run: saving_throw, inputs: {target: Ada, ability: wis, dc: 10}}
        expect: {saved: false}

  save_for_half:
    description: One roll of damage against several targets. Each who saves takes half.
    inputs:
      targets: {type: list, of: character, description: Who is caught.}
      damage: damage_dice
      damage_type: damage_kind
      dc: difficulty_class
      ability: {type: ability, default: dex}
      extra: extra_damage
    steps:
      - id: damage
        call: roll_damage
      - for_each: targets
        as: target
        do:
          - id: save
            call: saving_throw
          - id: harm
            call: take_damage
            with:
              halved: saved
            as: taken
    examples:
      - name: Half is rounded down, and Resistance halves it again
        characters:
          Ada: {hp: 30}
          Bo: {hp: 30}
          Cy: {hp: 30, resistances: [fire]}
        inputs: {targets: [Ada, Bo, Cy], damage: 3d6, damage_type: fire, dc: 13}
        dice: [6, 5, 4, 12, 13, 13]
        expect: {Ada.hp: 15, Bo.hp: 23, Cy.hp: 27}

  deal_damage:
    description: Damage that needs no attack roll and allows no save.
    inputs:
      target: {type: character, description: Who takes it.}
      damage: damage_dice
      damage_type: damage_kind
      critical: critical_hit
      extra: extra_damage
    steps:
      - id: damage
        call: roll_damage
      - id: harm
        call: take_damage
        as: taken
      - set:
          damage_taken: taken.damage
        explain: false
    outputs:
      damage_taken: amount
    examples:
      - name: Resistance comes first, and then Vulnerability
        inputs: {target: {hp: 30, resistances: [fire], vulnerabilities: [fire]}, damage: 23, damage_type: fire}
        expect: {damage_taken: 22}
      - name: Parts of one type are added before they are halved
        inputs: {target: {resistances: [cold]}, damage: 3, damage_type: cold, extra: [{damage: 3, damage_type: cold}]}
        expect: {damage_taken: 3}
      - name: Immunity
        inputs: {target: {like: skeleton}, damage: 50, damage_type: poison}
        expect: {damage_taken: 0}
      - name: Temporary Hit Points go first
        inputs: {target: {hp: 10, temp_hp: 5}, damage: 7, damage_type: acid}
        expect: {target.temp_hp: 0, target.hp: 8}
      - name: One short of massive damage
        inputs: {target: {hp: 6, max_hp: 12}, damage: 17, damage_type: force}
        expect: {target.dead: false, target.conditions: [dying, unconscious, incapacitated, prone]}
      - name: Massive damage
        inputs: {target: {hp: 6, max_hp: 12}, damage: 18, damage_type: force}
        expect: {target.dead: true}
      - name: A Critical Hit on the stable is two failures, and one more hit is the third
        characters:
          Ada: {hp: 0, max_hp: 12, conditions: [stable]}
        inputs: {target: Ada, damage: 1, damage_type: piercing, critical: true}
        then:
          - {run: deal_damage, inputs: {target: Ada, damage: 1, damage_type: piercing}}
        expect: {Ada.dead: true}

  heal:
    description: Restores Hit Points, up to the maximum, and wakes the fallen.
    inputs:
      target: {type: character, friendly: true, description: Who is healed.}
      amount: {type: dice, label: healing, description: "The healing, as dice or a number."}
    steps:
      - require: not target.dead
        message: "{target} is dead, and past healing."
      - id: restore
        set:
          healed: max(0, min(roll(amount), target.max_hp - target.hp))
          target.hp: target.hp + healed
      - id: wake
        if: healed > 0
        then:
          - remove: dying
            from: target
          - remove: stable
            from: target
    outputs:
      healed: integer
    examples:
      - name: The healed wake, but are still on the ground
        characters:
          Ada: {hp: 5}
        inputs: {target: Ada, amount: 0}
        dice: [8]
        then:
          - {run: deal_damage, inputs: {target: Ada, damage: 6, damage_type: cold}}
          - {run: heal, inputs: {target: Ada, amount: 1d8}}
        expect: {Ada.hp: 5, Ada.conditions: [prone]}
      - name: Not the dead
        inputs: {target: {dead: true}, amount: 5}
        refused: true

  give_temp_hp:
    name: Give Temporary Hit Points
    description: Grants Temporary Hit Points. They never add to those that are there.
    inputs:
      target: {type: character, friendly: true, description: Who gains them.}
      amount: {type: dice, label: Temporary Hit Points, description: "How many, as dice or a number."}
    steps:
      - id: keep
        note: "Ruling: the target keeps whichever is more."
        set:
          target.temp_hp: max(target.temp_hp, roll(amount))
    examples:
      - name: The greater stands
        inputs: {target: {temp_hp: 4}, amount: 1d6+2}
        dice: [3]
        expect: {target.temp_hp: 5}

  cast_bless:
    name: Cast Bless
    description: Blesses the targets for as long as the caster concentrates, up to the spell's duration.
    inputs:
      caster: {type: character, description: Who casts it.}
      targets: {type: list, of: character, friendly: true, description: Who is blessed.}
      level: {type: integer, min: 1, max: 9, default: 1, description: The spell slot's level.}
    steps:
      - require: can_act(caster)
        message: "{caster} is in no state to cast a spell."
      - id: most
        set:
          most: level + 2
      - require: len(targets) <= most
        message: At level {level}, Bless has at most {most} targets.
      - say: "{caster} casts Bless."
      - id: drop
        note: A caster concentrates on one spell at a time.
        remove: concentrating
        from: caster
      - id: concentrate
        apply: concentrating
        to: caster
        for: 1 minute
      - id: bless
        apply: blessed
        to: targets
        for: 1 minute
        by: caster
        while: concentrating
    examples:
      - name: The die turns a miss into a hit
        characters:
          Ada: {like: priest}
          Bran: {like: knight}
          Ogre: {like: ogre}
        inputs: {caster: Ada, targets: [Ada, Bran]}
        dice: [3, 3, 4]
        then:
          - {run: use_weapon, inputs: {attacker: Bran, target: Ogre}}
        expect: {hit: true}
      - name: A failed save against half the damage ends it
        characters:
          Ada: {hp: 40}
          Bran: {}
        inputs: {caster: Ada, targets: [Bran]}
        dice: [11]
        then:
          - {run: deal_damage, inputs: {target: Ada, damage: 25, damage_type: fire}}
        expect: {Ada.concentrating: false, Bran.blessed: false}
      - name: A save that is made keeps it, and Temporary Hit Points spare no one the roll
        characters:
          Ada: {temp_hp: 5}
        inputs: {caster: Ada, targets: [Ada]}
        dice: [8, 2]
        then:
          - {run: deal_damage, inputs: {target: Ada, damage: 5, damage_type: fire}}
        expect: {Ada.hp: 10, Ada.blessed: true}
      - name: Being stunned ends it
        characters: {Ada: {}, Bran: {}}
        inputs: {caster: Ada, targets: [Bran]}
        then: [{apply: stunned, to: Ada}]
        expect: {Bran.blessed: false}
      - name: So does time
        characters: {Ada: {}, Bran: {}}
        inputs: {caster: Ada, targets: [Bran]}
        then: [{wait: 1 minute}]
        expect: {Bran.blessed: false}
      - name: Even if the caster goes on concentrating
        characters: {Ada: {}, Bran: {}}
        inputs: {caster: Ada, targets: [Bran]}
        then: [{apply: concentrating, to: Ada}, {wait: 1 minute}]
        expect: {Bran.blessed: false, Ada.concentrating: true}

  start_concentrating:
    description: Starts on a spell that needs concentration, which ends any other.
    inputs:
      caster: {type: character, description: Who casts it.}
      minutes: {type: integer, min: 1, default: 1, description: The longest that the spell lasts.}
    steps:
      - remove: concentrating
        from: caster
      - apply: concentrating
        to: caster
        for: minutes minutes
    examples:
      - name: A new spell ends Bless
        characters: {Ada: {}, Bran: {}}
        inputs: {caster: Ada}
        then:
          - {run: cast_bless, inputs: {caster: Ada, targets: [Bran]}}
          - {run: start_concentrating, inputs: {caster: Ada, minutes: 10}}
          - {wait: 9 minutes}
        expect: {Bran.blessed: false, Ada.concentrating: true}

  death_save:
    description: A Death Saving Throw. The dying make one by themselves as each of their turns starts.
    advanced: true
    inputs:
      target: {type: character, description: Who is dying.}
    steps:
      - require: has(target, dying)
        message: "{target} is not dying."
      - id: death_save
        call: roll_d20
        with:
          who: target
      - id: recover
        if: natural == 20
        explain: false
        then:
          - say: "{target} comes round."
          - call: heal
            with:
              amount: 1
            explain: false
          - stop: true
      - id: result
        if: natural != 1 and total >= death_save_dc
        then:
          - say: "{target}'s Death Saving Throw succeeds."
          - set:
              target.dying.successes: target.dying.successes + 1
          - id: hold_on
            if: target.dying.successes >= 3
            explain: false
            then:
              - call: stabilize
        else:
          - say: "{target}'s Death Saving Throw fails."
          - id: fail
            call: fail_death_saves
            with:
              failures: 2 if natural == 1 else 1
    examples:
      - name: Three successes
        inputs: {target: {hp: 0, max_hp: 9, conditions: [dying]}}
        dice: [10, 9, 19, 10]
        then: [{wait: 1 minute}]
        expect: {target.stable: true, target.dying: false, target.unconscious: true}
      - name: A 1 is two failures
        inputs: {target: {hp: 0, max_hp: 9, conditions: [dying]}}
        dice: [9, 1]
        then: [next]
        expect: {target.dead: true}
      - name: A 20 wakes
        inputs: {target: {hp: 0, max_hp: 9, conditions: [dying]}}
        dice: [20]
        expect: {target.hp: 1, target.unconscious: false}
      - name: Left alone, about two in five die
        inputs: {target: {hp: 0, max_hp: 9, conditions: [dying]}}
        then: [{wait: 4 rounds}]
        odds:
          target.dead: {true: 40.4875%}

  stabilize:
    description: A dying character stops making Death Saving Throws, as after first aid.
    inputs:
      target: {type: character, friendly: true, description: Who is dying.}
    steps:
      - require: has(target, dying)
        message: "{target} is not dying."
      - apply: stable
        to: target
      - remove: dying
        from: target
    examples:
      - name: Stable, and still unconscious
        inputs: {target: {hp: 0, max_hp: 9, conditions: [dying]}}
        expect: {target.stable: true, target.unconscious: true}

  take_turn:
    description: A turn played by the character's tactics. With a spell slot they heal a fallen ally, or bless; else they attack.
    inputs:
      who: {type: character, description: Whose turn it is.}
    steps:
      - id: able
        if: not can_act(who)
        then:
          - say: "{who} loses the turn."
          - stop: true
      - id: stand
        if: can_move(who)
        then:
          - remove: prone
            from: who
      - stop: len(foes(who)) == 0
      - id: spells
        if: who.spell_slots > 0
        then:
          - set:
              fallen: "[ally for ally in allies(who) if ally.hp == 0]"
            explain: false
          - id: heal
            if: len(fallen) > 0
            then:
              - say: "{who} heals {fallen[0]}."
              - set:
                  who.spell_slots: who.spell_slots - 1
              - call: heal
                with:
                  target: fallen[0]
                  amount: who.healing
              - stop: true
          - id: bless
            if: not has(who, concentrating) and who.spell_slots > 1
            then:
              - note: "Ruling: the last slot is kept for healing."
                set:
                  who.spell_slots: who.spell_slots - 1
              - call: cast_bless
                with:
                  caster: who
                  targets: (allies(who) + [who])[:3]
              - stop: true
      - id: attack
        call: multiattack
        with:
          attacker: who
    examples:
      - name: A priest heals, then blesses, then fights
        sides:
          party:
            Ada: {like: priest}
            Bran: {hp: 0, max_hp: 28, conditions: [dying]}
          foes: {Ogre: {like: ogre}}
        inputs: {who: Ada}
        dice: [4, 5, 6, 1, 3]
        then:
          - {run: take_turn, inputs: {who: Ada}}
          - {run: take_turn, inputs: {who: Ada}}
        expect: {Bran.hp: 12, Bran.blessed: true, Ada.spell_slots: 1, Ogre.hp: 55}
      - name: The restrained stay down
        inputs: {who: {conditions: [prone, restrained]}}
        expect: {who.prone: true}
      - name: The prone get up, and attack the first foe
        sides:
          party: {Bran: {like: knight, conditions: [prone]}}
          foes: {Ogre: {like: ogre, copies: 2}}
        inputs: {who: Bran}
        dice: [6, 4]
        expect: {Bran.prone: false, Ogre 1.hp: 53, Ogre 2.hp: 60}
      - name: The stunned lose their turn
        inputs: {who: {conditions: [stunned]}}
        says: [loses the turn]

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
                target: lowest_by(fair_game(who), hp)
          random_foe:
            - set:
                target: pick(fair_game(who))
        else:
          - set:
              target: fair_game(who)[0]
    outputs:
      target: character
    examples:
      - name: The weakest has the fewest Hit Points
        sides:
          us: {Ada: {tactics: weakest_foe}}
          them: {Bo: {hp: 12}, Cy: {hp: 5}}
        inputs: {who: Ada}
        expect: {target: Cy}
      - name: A die picks the random one
        sides:
          us: {Ada: {tactics: random_foe}}
          them: {Bo: {}, Cy: {}}
        inputs: {who: Ada}
        dice: [2]
        expect: {target: Cy}

  roll_for_order:
    name: Roll Initiative
    description: A Dexterity check for a place in the order.
    advanced: true
    inputs:
      who: {type: character, description: Who rolls.}
    steps:
      - if: has(who, invisible)
        explain: false
        then:
          - say: "{who} is invisible, which gives Advantage."
      - id: advantage
        set:
          advantage: has(who, invisible)
          disadvantage: has(who, poisoned) or has(who, frightened) or has(who, incapacitated)
      - id: roll
        set:
          initiative: (1d20 if advantage == disadvantage else 2d20kh1 if advantage else 2d20kl1) + who.initiative + who.d20_modifier
    outputs:
      initiative: integer
    examples:
      - name: The poisoned are slow to act
        inputs: {who: {like: archer, conditions: [poisoned]}}
        dice: [18, 5]
        expect: {initiative: 8}
      - name: The unseen are quick
        inputs: {who: {conditions: [invisible]}}
        dice: [5, 18]
        expect: {initiative: 18}

  roll_d20:
    description: The d20 of an attack or a saving throw, and all that is added to it.
    advanced: true
    inputs:
      who: {type: character, description: Who rolls.}
      bonus: {type: bonus, description: The attack bonus or the save bonus.}
      advantage: {type: flag, label: Advantage, description: The higher of two dice counts.}
      disadvantage: {type: flag, label: Disadvantage, description: The lower counts. The two cancel out.}
    steps:
      - id: die
        if: advantage == disadvantage
        then:
          - set:
              natural: 1d20
        else:
          - say: With {'Advantage' if advantage else 'Disadvantage'}.
          - set:
              natural: 2d20kh1 if advantage else 2d20kl1
      - id: total
        set:
          total: natural + bonus + who.d20_modifier + roll(who.bonus_dice)
    outputs:
      natural: {type: integer, description: The die that was kept.}
      total: integer
    examples:
      - name: With Disadvantage
        inputs: {who: Ada, bonus: 3, disadvantage: true}
        dice: [17, 4]
        expect: {natural: 4, total: 7}

  roll_damage:
    description: Rolls each part of some damage, once, however many will take it.
    advanced: true
    inputs:
      damage: damage_dice
      damage_type: damage_kind
      damage_bonus: {type: bonus, description: Added to the first part.}
      critical: critical_hit
      extra: extra_damage
    steps:
      - id: first
        call: roll_part
        as: first
      - set:
          rolls: "[first]"
        explain: false
      - id: extra
        for_each: extra
        as: part
        do:
          - call: roll_part
            with:
              damage: part.damage
              damage_type: part.damage_type
              damage_bonus: 0
            as: another
          - set:
              rolls: rolls + [another]
            explain: That adds {another.amount} {another.damage_type} damage
    outputs:
      rolls: rolled_damage
    examples:
      - name: A Critical Hit doubles the dice of every part
        inputs: {damage: 1d8, damage_type: slashing, damage_bonus: 3, extra: [{damage: 1d6, damage_type: fire}], critical: true}
        dice: [1, 2, 3, 4]
        expect:
          rolls: [{amount: 6, damage_type: slashing}, {amount: 7, damage_type: fire}]

  roll_part:
    description: Rolls damage of one type.
    advanced: true
    inputs:
      damage: damage_dice
      damage_type: damage_kind
      damage_bonus: {type: bonus, description: Added to the dice.}
      critical: critical_hit
    steps:
      - id: roll
        set:
          amount: roll(damage) + damage_bonus
      - id: critical
        if: critical
        then:
          - id: critical_dice
            note: A Critical Hit rolls the dice again, but adds no bonus again.
            set:
              amount: amount + roll(dice_only(damage))
      - id: least
        set:
          amount: max(0, amount)
    outputs:
      amount: amount
      damage_type: damage_kind
    examples:
      - name: Never less than nothing
        inputs: {damage: 1d4-3, damage_type: piercing}
        dice: [1]
        expect: {amount: 0}

  take_damage:
    description: Rolled damage meets a character's defences, and then their Hit Points.
    advanced: true
    inputs:
      target: {type: character, description: Who takes it.}
      rolls: rolled_damage
      halved: {type: flag, description: A saving throw has halved it.}
      critical: critical_hit
    steps:
      - set:
          damage: 0
      - for_each: unique([part.damage_type for part in rolls])
        as: kind
        do:
          - set:
              amount: sum([part.amount for part in rolls if part.damage_type == kind])
          - id: half
            if: halved
            then:
              - note: "Ruling: a save halves each type of damage by itself."
                set:
                  amount: amount // 2
          - id: resistance
            if: kind in target.resistances or has(target, petrified)
            then:
              - set:
                  amount: amount // 2
                explain: "{target} resists {kind} damage, which halves it to {amount}"
          - id: vulnerability
            if: kind in target.vulnerabilities
            then:
              - set:
                  amount: amount * 2
                explain: "{target} is vulnerable to {kind} damage, which doubles it to {amount}"
          - id: immunity
            if: kind in target.immunities
            then:
              - set:
                  amount: 0
                explain: "{target} is immune to {kind} damage"
          - set:
              damage: damage + amount
            explain: false
      - say: "{target} takes {damage} damage."
      - stop: damage == 0 or target.dead
      - id: temporary
        set:
          absorbed: min(damage, target.temp_hp)
          target.temp_hp: target.temp_hp - absorbed
        explain: false
      - id: hit_points
        if: damage > absorbed
        explain: false
        then:
          - note: >
              Ruling: what Temporary Hit Points absorb tests concentration, but brings no one nearer to death.
              The text can be read the other way, so that any damage at 0 Hit Points is a failed Death Saving Throw.
            call: lose_hit_points
            with:
              lost: damage - absorbed
            explain: false
      - id: damaged
        emit: damaged
        to: target
        with:
          damage: damage
    outputs:
      damage: amount
    examples:
      - name: Stone resists everything
        inputs: {target: {conditions: [petrified]}, rolls: [{amount: 5, damage_type: acid}, {amount: 5, damage_type: fire}]}
        expect: {damage: 4}

  lose_hit_points:
    description: Takes Hit Points away, and sees to whoever has none left.
    advanced: true
    inputs:
      target: {type: character, description: Who loses them.}
      lost: {type: amount, description: How many.}
      critical: critical_hit
    steps:
      - id: record
        set:
          was_down: target.hp == 0
          left_over: lost - target.hp
          target.hp: max(0, target.hp - lost)
      - stop: target.hp > 0
      - id: massive_damage
        set:
          massive_damage: left_over >= target.max_hp
      - if: massive_damage and not target.monster
        then:
          - say: The {left_over} damage left over is enough to kill outright.
      - id: death
        if: target.monster or massive_damage
        then:
          - call: die
          - stop: true
      - id: fall
        if: not has(target, dying)
        then:
          - apply: dying
            to: target
          - remove: stable
            from: target
      - id: hit_while_down
        if: was_down
        then:
          - call: fail_death_saves
            with:
              failures: 2 if critical else 1
    examples:
      - name: A monster dies at once
        inputs: {target: {like: goblin}, lost: 8}
        expect: {target.dead: true}

  follow_hit_points:
    description: Sees that a character whose Hit Points were set by hand is dying, or is not.
    advanced: true
    inputs:
      target: {type: character, description: Whose sheet was changed.}
    steps:
      - if: target.hp > 0
        explain: false
        then:
          - remove: dying
            from: target
          - remove: stable
            from: target
          - stop: true
      - if: target.monster
        explain: false
        then:
          - call: die
          - stop: true
      - if: not has(target, dying) and not has(target, stable)
        explain: false
        then:
          - apply: dying
            to: target
    examples:
      - name: With none, a hero is dying
        inputs: {target: {hp: 0, max_hp: 9}}
        expect: {target.dying: true}
      - name: And a monster is dead
        inputs: {target: {like: goblin, hp: 0}}
        expect: {target.dead: true}
      - name: The stable stay so
        inputs: {target: {hp: 0, max_hp: 9, conditions: [stable]}}
        expect: {target.dying: false}
      - name: With some, no one is unconscious for want of them
        inputs: {target: {hp: 5, conditions: [dying]}}
        expect: {target.conditions: [prone]}

  fail_death_saves:
    description: Counts failed Death Saving Throws.
    advanced: true
    inputs:
      target: {type: character, description: Who is dying.}
      failures: {type: amount, default: 1, description: How many.}
    steps:
      - id: count
        set:
          target.dying.fails: target.dying.fails + failures
      - id: death
        if: target.dying.fails >= 3
        explain: false
        then:
          - call: die
    examples:
      - name: Two are not yet the end
        inputs: {target: {hp: 0, max_hp: 9, conditions: [dying]}, failures: 2}
        expect: {target.dead: false}

  die:
    description: A character dies.
    advanced: true
    inputs:
      target: {type: character, description: Who dies.}
    steps:
      - remove: dying
        from: target
      - remove: stable
        from: target
      - remove: concentrating
        from: target
      - remove: grappled
        from: held_by(target)
      - set:
          target.dead: true
    examples:
      - name: A spell dies with its caster
        inputs: {target: {conditions: [concentrating]}}
        expect: {target.dead: true, target.conditions: []}

examples:
  - name: The sixth level of Exhaustion kills
    characters:
      Ada: {conditions: [exhausted, exhausted, exhausted, exhausted, exhausted]}
    then: [{apply: exhausted, to: Ada}]
    expect: {Ada.dead: true}
  - name: The unconscious cannot be stood up, and wake on the ground
    characters: {Ada: {}}
    then:
      - {apply: unconscious, to: Ada}
      - {remove: prone, from: Ada}
      - {remove: unconscious, from: Ada}
    expect: {Ada.conditions: [prone]}
  - name: A stunned grappler lets go
    characters: {Ada: {}, Ogre: {}}
    then:
      - {apply: grappled, to: Ada, by: Ogre}
      - {apply: stunned, to: Ogre}
    expect: {Ada.grappled: false}
  - name: Dying follows a change made by hand
    characters:
      Ada: {hp: 0, max_hp: 9}
    then: [{event: edited, to: Ada}]
    expect: {Ada.dying: true}
  - name: Whoever starts with no Hit Points is dying, or dead, by their turn
    characters:
      Ada: {hp: 0, max_hp: 9}
      Imp: {hp: 0, monster: true}
    dice: [4]
    then: [{next: 2}]
    expect: {Ada.dying.fails: 1, Imp.dead: true}
  - name: Stone cannot be poisoned
    characters: {Ada: {}}
    then:
      - {apply: poisoned, to: Ada}
      - {apply: petrified, to: Ada}
      - {apply: poisoned, to: Ada}
    expect: {Ada.poisoned: false}
  - name: Whoever has Hit Points makes no Death Saving Throw
    characters:
      Ada: {hp: 5, conditions: [dying]}
    then: [next]
    expect: {Ada.dying: false}
  - name: A skeleton outlasts a goblin
    sides:
      crypt: {Skeleton: {like: skeleton}}
      robbers: {Goblin: {like: goblin}}
    odds:
      wins.crypt: {min: 60%, max: 70%}
