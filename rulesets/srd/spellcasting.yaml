# Spell slots, and the few kinds of spell that those in spells.yaml are made from.
format: 1
id: srd-spellcasting
name: Fifth edition SRD
extends: srd/resting.yaml

types:
  slot_level: {type: integer, min: 0, max: 9, default: 0}
  no_dice: {type: dice, default: 0}
  more_dice: {type: dice, simple: true, default: 0, description: "Added for each level above the spell's own, or to a cantrip from level 5."}
  spellcaster: {type: character, description: Who casts it.}

sheet:
  spell_dc: {type: integer, default: 10, label: spell save DC, advanced: true}
  spell_attack: {type: bonus, label: spell attack bonus, advanced: true}
  spell_bonus: {type: bonus, label: spellcasting modifier, advanced: true}
  slots_1: {type: amount, refills: long_rest, advanced: true, label: level 1 slots}
  slots_2: {type: amount, refills: long_rest, advanced: true, label: level 2 slots}
  slots_3: {type: amount, refills: long_rest, advanced: true, label: level 3 slots}
  slots_4: {type: amount, refills: long_rest, advanced: true, label: level 4 slots}
  slots_5: {type: amount, refills: long_rest, advanced: true, label: level 5 slots}
  spending:
    one_of: [freely, sensibly, sparingly, never]
    default: sensibly
    advanced: true
    description: How readily the tactics spend spell slots. A fallen friend is healed whatever this says.
  lending: {type: flag, advanced: true, description: Another feature is paying for the spell.}

functions:
  slots_at:
    inputs: {who: character, level: integer}
    formula: "[who.slots_1, who.slots_2, who.slots_3, who.slots_4, who.slots_5][level - 1]"
  slot_for:
    description: The lowest slot that is left of that level or above, or 0.
    inputs: {who: character, level: integer}
    formula: >
      1 if level <= 1 and who.slots_1 > 0 else 2 if level <= 2 and who.slots_2 > 0 else 3 if level <= 3 and who.slots_3 > 0
      else 4 if level <= 4 and who.slots_4 > 0 else 5 if level <= 5 and who.slots_5 > 0 else 0
  can_cast:
    inputs: {who: character, level: integer, uses: integer, at_will: boolean}
    formula: level == 0 or at_will or uses > 0 or who.lending or (slot_for(who, level) > 0 and not who.slot_spent)
  has_slots_to_spare:
    inputs: {who: character}
    formula: who.slots_kept == 0 or who.slots_1 + who.slots_2 + who.slots_3 + who.slots_4 + who.slots_5 > who.slots_kept
  is_worth_a_slot:
    description: The foes have 10 Hit Points for each level of the slot, or 40 for someone who spends sparingly.
    inputs: {who: character, level: integer, stakes: number}
    formula: >
      level == 0 or who.monster or (who.spending != never and has_slots_to_spare(who)
      and stakes >= slot_for(who, level) * (1 if who.spending == freely else 10 if who.spending == sensibly else 40))
  best_slot:
    description: The highest slot for which the foes have 10 Hit Points a level if spending freely, or 40 if sensibly. Else the lowest.
    inputs: {who: character, choices: {type: list, of: integer}}
    formula: >
      max([choices[0]] + [each for each in choices if who.spending in [freely, sensibly]
      and total_hp(foes(who)) >= each * (10 if who.spending == freely else 40)])
  is_free_to_cast:
    description: It is the moment for it, and it would not end another spell.
    inputs: {who: character, takes: timing, minutes: integer}
    formula: timely(who, takes) and (minutes == 0 or not has(who, concentrating))
  not_immune:
    description: Those who are not immune to a type of damage.
    inputs: {group: {type: list, of: character}, kind: damage_kind}
    formula: "[each for each in group if kind not in each.immunities]"

conditions:
  corroding:
    description: Takes more acid damage as the next turn ends.
    fields: {damage: dice}
    stacking: stack
    ends_on: [turn_end, combat_end]
    triggers:
      turn_end:
        - call: deal_damage
          with: {target: self, damage_type: acid}
  keeping_up:
    label: keeping up a harmful spell
    description: Has a spell in play that harms foes again as each turn starts.
    fields:
      damage: {type: dice, advanced: true}
      damage_type: {type: damage_kind, advanced: true}
      ability: {type: ability, advanced: true}
      catches: {type: integer, advanced: true}
    triggers:
      turn_start:
        - stop: len(in_range(self)) == 0
          explain: false
        - call: force_save
          with:
            attacker: self
            targets: bunched(in_range(self))[:catches]
            dc: self.spell_dc
            magical: true
  warded:
    description: Has 2 more Armour Class.
    modifiers: {ac: 2}
  marking:
    description: Deals an extra die to one foe with each hit.
    fields:
      prey: character
      kind: {type: damage_kind, advanced: true}

changes:
  - in: use_weapon
    after: damage
    steps:
      - id: mark
        if: has(attacker, marking) and attacker.marking.prey == target
        explain: false
        then:
          - say: "{target} is {attacker}'s mark."
          - call: add_damage
            with: {dice: 1d6, kind: attacker.marking.kind}
  - in: choose_target
    after: tactics
    steps:
      - if: has(who, marking) and who.marking.prey in choices
        then:
          - set:
              target: who.marking.prey

features:
  spell:
    advanced: true
    description: What every spell has.
    fields:
      spell_level: {type: slot_level, advanced: true, description: "The spell's own level, or 0 for a cantrip."}
      level: {type: integer, min: 0, max: 9, default_from: spell_level, description: The lowest level that it is cast at.}
      takes: {type: timing, default: action, advanced: true}
      uses: {type: amount, refills: long_rest, description: How often a day it is cast with no slot.}
      at_will: {type: flag, description: It never needs a slot.}
      grows: {type: flag, advanced: true, description: A higher slot makes it stronger.}
      minutes: {type: amount, advanced: true, description: "How long concentration lasts, or 0 if it needs none."}

  turn_spell:
    like: spell
    advanced: true
    description: A spell that is cast in one's turn.
    action:
      when: can_cast(self, level, uses, at_will) and not (self.lending and uses == 0 and full(uses) > 0)
      message: "{self} has {'already spent a spell slot this turn' if self.slot_spent else 'no spell slot for it'}."
      cost:
        self.actions: 1 if takes == action else 0
        self.bonus_actions: 1 if takes == bonus_action else 0
        self.legendary_actions: 1 if takes == legendary else 0
      steps:
        - call: cast_spell
          with: {caster: self}
        - set: {uses: uses_left}
    examples:
      - name: It takes an action and a slot
        characters:
          Ada: {slots_1: 1, features: {turn_spell: {spell_level: 1}}}
        then: [{act: turn_spell, by: Ada}]
        expect: {Ada.slots_1: 0, Ada.actions: 0}

  attack_spell:
    like: turn_spell
    advanced: true
    description: A spell that makes ranged attacks.
    with: {grows: true}
    fields:
      damage: no_dice
      per_level: {type: more_dice, advanced: true}
      damage_type: {type: damage_kind, default: force}
      rays: {type: integer, min: 1, default: 1, advanced: true}
      rays_per_level: {type: amount, advanced: true}
      condition: {type: affliction, optional: true}
      lasts: {type: duration, default: source_turn_end, advanced: true}
    action:
      targets: in_range(self)
      aim: preferred(self, not_immune(targets, damage_type))
      wise: is_free_to_cast(self, takes, minutes) and is_worth_a_slot(self, level, target.hp)
      steps:
        - call: cast_spell
          with: {caster: self}
        - set: {uses: uses_left}
        - set:
            attacks: rays + rays_per_level * boost
          explain: false
        - call: spell_attacks
          with:
            caster: self
            name: own_name()
            damage: scaled
            rays: attacks
            cantrip: spell_level == 0

  damage_spell:
    like: turn_spell
    advanced: true
    description: A spell whose targets save against damage. With a shape it fills an area.
    with: {grows: true}
    fields:
      ability: {type: ability, default: dex}
      damage: no_dice
      per_level: {type: more_dice, advanced: true}
      damage_type: {type: damage_kind, default: force}
      extra: extra_damage
      half: {type: boolean, default: true, advanced: true, description: A save halves the damage.}
      shape: {type: shape, optional: true}
      feet: amount
      count: {type: integer, min: 1, default: 1, advanced: true, description: "How many targets it has, if it has no shape."}
      fewest: {type: integer, min: 1, default: 1, advanced: true, description: The fewest foes that the tactics spend it on.}
    action:
      targets: in_range(self)
      up_to: count if shape == none else caught_by(shape, feet)
      aim: preferred(self, not_immune(targets, damage_type)) if shape == none else bunched(not_immune(targets, damage_type))
      wise: len(targets) >= fewest and is_free_to_cast(self, takes, minutes) and is_worth_a_slot(self, level, total_hp(targets))
      steps:
        - call: cast_spell
          with: {caster: self}
        - set: {uses: uses_left}
        - call: force_save
          with:
            attacker: self
            dc: self.spell_dc
            damage: first_roll
            magical: true

  lasting_spell:
    like: damage_spell
    advanced: true
    description: "An area that stays. Ruling: it harms foes once as it is cast, and again as each of the caster's turns starts."
    fields:
      follows: {type: flag, advanced: true, description: "It moves with the caster. Otherwise foes keep out of it, and it catches only one again."}
    action:
      steps:
        - call: cast_spell
          with: {caster: self}
        - set: {uses: uses_left}
        - call: force_save
          with:
            attacker: self
            dc: self.spell_dc
            damage: first_roll
            magical: true
        - apply: keeping_up
          to: self
          by: self
          while: concentrating
          with:
            damage: scaled
            damage_type: damage_type
            ability: ability
            catches: caught_by(shape, feet) if follows else 1

  binding_spell:
    like: turn_spell
    advanced: true
    description: A spell whose targets save against a condition.
    fields:
      ability: {type: ability, default: wis}
      condition: {type: affliction, default: restrained}
      lasts: {type: duration, default: until_removed, advanced: true}
      immunity: {type: condition_name, optional: true, advanced: true, description: Whoever is immune to this is no target.}
      only: {type: creature_kind, optional: true, description: It works on this type of creature alone.}
      shape: {type: shape, optional: true}
      feet: amount
      count: {type: integer, min: 1, default: 1, advanced: true, description: "How many targets it has, if it has no shape."}
      fewest: {type: integer, min: 1, default: 1, advanced: true, description: The fewest foes that the tactics spend it on.}
    action:
      targets: "[foe for foe in in_range(self) if only in [none, foe.creature_type] and immunity not in foe.condition_immunities]"
      up_to: count + level - spell_level if shape == none else caught_by(shape, feet)
      aim: strongest([foe for foe in targets if can_act(foe) and not has(foe, condition) and foe.saves[ability] + 8 < self.spell_dc])
      wise: len(targets) >= fewest and is_free_to_cast(self, takes, minutes) and is_worth_a_slot(self, level, total_hp(targets) / 2)
      steps:
        - call: cast_spell
          with: {caster: self}
        - set: {uses: uses_left}
        - call: force_save
          with: {attacker: self, dc: self.spell_dc, magical: true}
        - for_each: failed
          as: victim
          explain: false
          do:
            - call: inflict
              with: {attacker: self, target: victim, dc: self.spell_dc, magical: true, sustained: minutes > 0}

  healing_spell:
    like: turn_spell
    advanced: true
    description: A spell that heals. The tactics use one on the fallen, and one with many targets when three are Bloodied.
    with: {grows: true}
    fields:
      healing: no_dice
      per_level: {type: more_dice, advanced: true}
      count: {type: integer, min: 1, default: 1, advanced: true, description: How many targets it has.}
    action:
      targets: friends(self)
      up_to: count
      aim: neediest([each for each in targets if each.hp < each.max_hp])
      wise: >
        timely(self, takes) and (count([needs_healing(each) for each in targets], true) >= min(count, 2)
        or (self.spending != never and count([is_bloodied(each) for each in targets], true) >= 3))
      steps:
        - call: cast_spell
          with: {caster: self, damage: healing}
        - set: {uses: uses_left}
        - call: heal_by_spell
          with: {caster: self, healing: scaled}

  boon_spell:
    like: turn_spell
    advanced: true
    description: A spell that gives friends a condition while the caster concentrates. The tactics cast one early in a long fight.
    fields:
      boon: {one_of: [blessed, warded, invisible], default: blessed}
      count: {type: integer, min: 1, default: 1, advanced: true, description: How many targets it has.}
    action:
      targets: friends(self)
      up_to: count
      aim: strongest([each for each in targets if can_act(each) and not has(each, boon)])
      wise: is_free_to_cast(self, takes, minutes) and total_hp(foes(self)) > total_hp(friends(self)) and is_worth_a_slot(self, level, total_hp(foes(self)) / 3)
      steps:
        - call: cast_spell
          with: {caster: self}
        - set: {uses: uses_left}
        - apply: boon
          to: targets
          for: minutes minutes
          by: self
          while: concentrating

  marking_spell:
    like: turn_spell
    advanced: true
    description: A spell that marks one foe for an extra 1d6 with each hit. Moving it to another foe needs no slot.
    fields:
      kind: {type: damage_kind, default: force, description: The type of the extra damage.}
    action:
      when: can_cast(self, level, uses, at_will) or (has(self, marking) and self.marking.prey.hp == 0)
      targets: in_range(self)
      aim: preferred(self, targets)
      wise: >
        self.marking.prey.hp == 0 if has(self, marking)
        else is_free_to_cast(self, takes, minutes) and is_worth_a_slot(self, level, total_hp(foes(self)) / 2)
      steps:
        - if: has(self, marking) and self.marking.prey.hp == 0
          explain: false
          then:
            - set:
                self.marking.prey: target
          else:
            - call: cast_spell
              with: {caster: self}
            - set: {uses: uses_left}
            - apply: marking
              to: self
              by: self
              while: concentrating
              with: {prey: target, kind: kind}

procedures:
  cast_spell:
    description: Pays for a spell with a free use or a slot, and starts any concentration.
    advanced: true
    inputs:
      caster: spellcaster
      spell_level: {type: slot_level, description: The spell's own level.}
      level: {type: slot_level, description: The lowest level to cast it at.}
      takes: {type: timing, default: action}
      uses: {type: amount, description: The free uses that are left.}
      at_will: {type: flag, description: It needs no slot.}
      minutes: {type: amount, description: How long concentration lasts.}
      damage: {type: no_dice, description: "The dice of its damage or healing, at its own level."}
      per_level: more_dice
      damage_type: {type: damage_kind, optional: true}
      grows: {type: flag, description: "A higher slot makes it stronger, so the caster is asked which to spend."}
    steps:
      - set:
          slot: max(level, spell_level)
          uses_left: uses
        explain: false
      - set:
          caster.between_turns: false
        explain: false
      - id: pay
        if: slot > 0 and not at_will and (uses > 0 or not caster.lending)
        explain: false
        then:
          - if: uses > 0
            explain: false
            then:
              - set:
                  uses_left: uses - 1
                explain: That casting needs no slot
            else:
              - set:
                  choices: "[each for each in range(slot, 5) if slots_at(caster, each) > 0]"
                  slot: best_slot(caster, choices) if grows and damage_type != none else choices[0]
                explain: false
              - id: slot
                if: grows and len(choices) > 1
                explain: false
                then:
                  - ask: With a slot of level {join(choices[:-1], ', ')} or {choices[-1]}?
                    as: spell_slot
                    who: caster
                    type: integer
                    default: slot
                  - require: spell_slot in choices
                    message: "{caster} can cast it with a slot of level {join(choices[:-1], ', ')} or {choices[-1]}."
                  - set:
                      slot: spell_slot
                    explain: false
              - set:
                  caster.slot_spent: caster.slot_spent or takes != reaction
                explain: false
              - call: change_slots
                with: {who: caster, level: slot, change: -1}
      - id: concentrate
        if: minutes > 0
        explain: false
        then:
          - call: start_concentrating
      - id: bonus
        set:
          boost: slot - spell_level if spell_level > 0 else 1 if level(caster) >= 5 else 0
          bonus: 0
        explain: false
      - set:
          scaled: damage + (boost * per_level.count)d(per_level.sides) if boost * per_level.count > 0 else damage
          first_roll: scaled + bonus
        explain: false
    outputs:
      scaled: {type: dice, description: Its dice at that level.}
      first_roll: {type: dice, description: "The same, with the bonus."}
      slot: {type: integer, description: The level that it was cast at.}
      boost: {type: integer, description: How many times it is made stronger.}
      bonus: {type: integer, description: What the caster adds to one roll of its damage.}
      uses_left: {type: integer, description: For the spell to keep as its uses.}
    examples:
      - name: With no slot of its own level, a spell takes a higher one
        inputs: {caster: {slots_1: 2, slots_4: 1}, spell_level: 2}
        expect: {slot: 4, boost: 2, caster.slots_4: 0}
      - name: A great foe is worth a great slot
        sides:
          us: {Ada: {slots_3: 1, slots_4: 1, slots_5: 1}}
          them: {Giant: {hp: 160}}
        inputs: {caster: Ada, spell_level: 3, grows: true, damage_type: fire}
        expect: {slot: 4}
      - name: A free use goes first
        inputs: {caster: {slots_1: 2}, spell_level: 1, uses: 1}
        expect: {uses_left: 0, caster.slots_1: 2}

  change_slots:
    description: Spends or regains spell slots of one level.
    advanced: true
    inputs:
      who: {type: character, description: Whose they are.}
      level: {type: integer, min: 1, max: 5, description: Their level.}
      change: {type: integer, description: "How many are gained, or spent if it is negative."}
    steps:
      - match: level
        explain: false
        cases:
          1: [{set: {who.slots_1: who.slots_1 + change}}]
          2: [{set: {who.slots_2: who.slots_2 + change}}]
          3: [{set: {who.slots_3: who.slots_3 + change}}]
          4: [{set: {who.slots_4: who.slots_4 + change}}]
        else:
          - set: {who.slots_5: who.slots_5 + change}

  spell_attacks:
    description: A spell's attacks. When the target falls, the tactics choose another.
    advanced: true
    inputs:
      caster: spellcaster
      name: {type: text, default: spell, description: What the spell is called.}
      target: {type: character, description: Who is attacked first.}
      damage: damage_dice
      damage_type: damage_kind
      bonus: {type: bonus, description: Added to the damage of the first hit.}
      rays: {type: integer, default: 1, description: How many attacks there are.}
      cantrip: {type: flag, description: The spell is a cantrip.}
      ranged: {type: boolean, default: true, description: They are ranged attacks.}
      condition: {type: affliction, optional: true}
      lasts: {type: duration, default: source_turn_end}
    steps:
      - set:
          hits: 0
        explain: false
      - id: attacks
        repeat: rays
        explain: false
        do:
          - call: next_target
            with: {who: caster, ranged: true}
            as: next
            explain: false
          - stop: next.target == none
            explain: false
          - set:
              target: next.target
            explain: false
          - set:
              dice: damage + (bonus if hits == 0 else 0)
            explain: false
          - id: attack
            call: make_attack
            with:
              attacker: caster
              to_hit: caster.spell_attack
              damage: dice
              spell: true
            as: ray
          - set:
              hits: hits + ray.hit
            explain: false
          - if: ray.hit and condition != none
            explain: false
            then:
              - call: inflict
                with: {attacker: caster, magical: true}
    outputs:
      hits: integer
    examples:
      - name: Rays are not wasted on the dead
        sides:
          us: {Ada: {}}
          them: {Rat: {hp: 1, monster: true}}
        inputs: {caster: Ada, target: Rat, damage: 1d4, damage_type: fire, rays: 3}
        dice: [10, 1]
        expect: {hits: 1}

  heal_by_spell:
    description: One roll of a spell's healing, for each of its targets.
    advanced: true
    inputs:
      caster: spellcaster
      targets: {type: list, of: character, friendly: true, description: Who is healed.}
      healing: {type: dice, description: The spell's dice.}
      slot: {type: slot_level, description: The level that it was cast at.}
    steps:
      - id: roll
        set:
          restored: roll(healing) + caster.spell_bonus
      - id: heal
        for_each: targets
        as: target
        explain: false
        do:
          - call: heal
            with: {amount: restored}
