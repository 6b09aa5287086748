# The twelve classes. A hero's numbers follow from their class and level, and any of them can be given instead.
format: 1
id: srd-heroes
name: Fifth edition SRD
extends: srd/class-features.yaml

tables:
  classes:
    description: What each class starts with. The scores are the standard array, with a background's 3 points.
    columns:
      hit_die: {type: integer, default: 8}
      scores: {type: list, of: integer, default: [10, 10, 10, 10, 10, 10], description: "Strength, Dexterity, Constitution, Intelligence, Wisdom and Charisma."}
      prime: {type: ability, default: str, description: The score that is raised.}
      raised_at: {type: list, of: integer, default: [], description: "The levels at which it goes up by 2. Once it is 20, Constitution does."}
      saves: {type: list, of: ability, default: []}
      armour: {type: list, of: integer, default: [10, 10], description: "Armour Class before Dexterity, with any shield: at first, and from level 5."}
      dex_cap: {type: integer, default: 9, description: The most that Dexterity adds to it.}
      unarmoured: {type: ability, optional: true, description: A second modifier that is added to it.}
      defense_at: {type: integer, optional: true, description: The level from which the Defense style adds 1 more.}
      extra_attack: flag
      magic: {one_of: [no_magic, half, full, pact], default: no_magic}
      casts_with: {type: ability, default: wis}
    rows:
      no_class: {hit_die: 8}
      barbarian:
        hit_die: 12
        scores: [16, 14, 14, 8, 13, 10]
        raised_at: [4, 8]
        saves: [str, con]
        unarmoured: con
        extra_attack: true
      bard:
        scores: [8, 14, 14, 10, 13, 16]
        prime: cha
        raised_at: [4, 8]
        saves: [dex, cha]
        armour: [11, 12]
        magic: full
        casts_with: cha
      cleric:
        scores: [13, 14, 14, 8, 16, 10]
        prime: wis
        raised_at: [4, 8]
        saves: [wis, cha]
        armour: [15, 16]
        dex_cap: 2
        magic: full
      druid:
        scores: [8, 14, 14, 13, 16, 10]
        prime: wis
        raised_at: [4, 8]
        saves: [int, wis]
        armour: [13, 14]
        magic: full
      fighter:
        hit_die: 10
        scores: [16, 14, 14, 8, 13, 10]
        raised_at: [4, 6, 8]
        saves: [str, con]
        armour: [16, 17]
        defense_at: 1
        dex_cap: 0
        extra_attack: true
      monk:
        scores: [10, 16, 13, 12, 16, 8]
        prime: dex
        raised_at: [4, 8]
        saves: [str, dex]
        unarmoured: wis
        extra_attack: true
      paladin:
        hit_die: 10
        scores: [16, 10, 14, 8, 13, 14]
        raised_at: [4, 8]
        saves: [wis, cha]
        armour: [18, 19]
        defense_at: 2
        dex_cap: 0
        extra_attack: true
        magic: half
        casts_with: cha
      ranger:
        hit_die: 10
        scores: [13, 16, 14, 8, 14, 10]
        prime: dex
        raised_at: [4, 8]
        saves: [str, dex]
        armour: [12, 12]
        extra_attack: true
        magic: half
      rogue:
        scores: [8, 16, 14, 13, 14, 10]
        prime: dex
        raised_at: [4, 8, 10]
        saves: [dex, int]
        armour: [11, 12]
      sorcerer:
        hit_die: 6
        scores: [8, 14, 14, 10, 13, 16]
        prime: cha
        raised_at: [4, 8]
        saves: [con, cha]
        magic: full
        casts_with: cha
      warlock:
        scores: [8, 14, 14, 13, 10, 16]
        prime: cha
        raised_at: [4, 8]
        saves: [wis, cha]
        armour: [11, 12]
        magic: pact
        casts_with: cha
      wizard:
        hit_die: 6
        scores: [8, 14, 14, 16, 13, 10]
        prime: int
        raised_at: [4, 8]
        saves: [int, wis]
        magic: full
        casts_with: int

functions:
  full_caster_slots:
    description: A full caster's slots of one level, at each of their own levels. A half caster has those of half their level.
    inputs: {slot: integer, level: integer}
    formula: >
      [[2, 3, 4, 4, 4, 4, 4, 4, 4, 4],
      [0, 0, 2, 3, 3, 3, 3, 3, 3, 3],
      [0, 0, 0, 0, 2, 3, 3, 3, 3, 3],
      [0, 0, 0, 0, 0, 0, 1, 2, 3, 3],
      [0, 0, 0, 0, 0, 0, 0, 0, 1, 2]][slot - 1][level - 1]
  is_hero:
    inputs: {who: character}
    formula: who.class != no_class
  is_dragon_blooded:
    description: Draconic Resilience gives a sorcerer a Hit Point for each level, and Charisma to Armour Class.
    inputs: {who: character}
    formula: who.class == sorcerer and level(who) >= 3
  improvements:
    inputs: {who: character}
    formula: len([at for at in who.class.raised_at if at <= level(who)])
  class_score:
    inputs: {who: character, ability: ability, place: integer}
    formula: >
      who.class.scores[place]
      + 2 * (min(2, improvements(who)) if ability == who.class.prime else max(0, improvements(who) - 2) if ability == con else 0)
  class_save:
    inputs: {who: character, ability: ability}
    formula: modifier(who.scores[ability]) + (who.proficiency if ability in who.class.saves else 0)
  class_hp:
    description: A full Hit Die at level 1, and the fixed amount for each level after.
    inputs: {who: character}
    formula: who.hit_die // 2 - 1 + level(who) * (who.hit_die // 2 + 1 + modifier(who.scores.con) + is_dragon_blooded(who))
  class_ac:
    inputs: {who: character}
    formula: >
      who.class.armour[1 if level(who) >= 5 else 0] + min(modifier(who.scores.dex), who.class.dex_cap)
      + (modifier(who.scores[who.class.unarmoured]) if who.class.unarmoured != none else 0)
      + (1 if who.class.defense_at != none and level(who) >= who.class.defense_at else 0)
      + (modifier(who.scores.cha) if is_dragon_blooded(who) else 0)
  class_damage_bonus:
    inputs: {who: character}
    formula: modifier(who.scores.dex) if who.class == monk else weapon_modifier(who)
  archery:
    description: A ranger's Fighting Style.
    inputs: {who: character}
    formula: 2 if who.class == ranger and level(who) >= 2 and who.weapon.ranged else 0
  class_slots:
    inputs: {who: character, slot: integer}
    formula: >
      0 if who.class.magic == no_magic
      else (min(2, level(who)) if slot == ceil(level(who) / 2) else 0) if who.class.magic == pact
      else full_caster_slots(slot, level(who) if who.class.magic == full else ceil(level(who) / 2))

sheet:
  class: {row_of: classes, default: no_class, advanced: true}
  hit_die: {type: integer, default_from: self.class.hit_die, label: Hit Die, advanced: true, description: How many sides it has.}
  hp:
    type: integer
    min: 0
    label: Hit Points
    default_from: class_hp(self) if is_hero(self) else 10
  ac:
    type: integer
    min: 0
    label: Armour Class
    default_from: class_ac(self)
  rank:
    one_of: [front, back]
    description: Melee reaches the back rank only once the front is down.
    default_from: back if self.weapon.ranged else front
  attack_bonus:
    type: integer
    default_from: self.proficiency + class_damage_bonus(self) + archery(self) if is_hero(self) else 0
  damage_bonus:
    type: integer
    default_from: class_damage_bonus(self) if is_hero(self) else 0
  attacks:
    type: integer
    min: 0
    description: How many attacks a turn the character makes with that weapon.
    default_from: 2 if self.class.extra_attack and level(self) >= 5 else 1
  scores:
    type: record
    label: score
    advanced: true
    fields:
      str: {type: score, label: Strength}
      dex: {type: score, label: Dexterity}
      con: {type: score, label: Constitution}
      int: {type: score, label: Intelligence}
      wis: {type: score, label: Wisdom}
      cha: {type: score, label: Charisma}
    default_from:
      str: class_score(self, str, 0)
      dex: class_score(self, dex, 1)
      con: class_score(self, con, 2)
      int: class_score(self, int, 3)
      wis: class_score(self, wis, 4)
      cha: class_score(self, cha, 5)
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
    default_from:
      str: class_save(self, str)
      dex: class_save(self, dex)
      con: class_save(self, con)
      int: class_save(self, int)
      wis: class_save(self, wis)
      cha: class_save(self, cha)
  spell_bonus:
    type: integer
    label: spellcasting modifier
    advanced: true
    default_from: modifier(self.scores[self.class.casts_with]) if is_hero(self) else 0
  spell_attack:
    type: integer
    label: spell attack bonus
    advanced: true
    default_from: self.proficiency + self.spell_bonus if is_hero(self) else 0
  spell_dc:
    type: integer
    label: spell save DC
    advanced: true
    default_from: 8 + self.proficiency + self.spell_bonus
  slots_1: {type: integer, min: 0, label: level 1 slots, refills: long_rest, advanced: true, default_from: "class_slots(self, 1)"}
  slots_2: {type: integer, min: 0, label: level 2 slots, refills: long_rest, advanced: true, default_from: "class_slots(self, 2)"}
  slots_3: {type: integer, min: 0, label: level 3 slots, refills: long_rest, advanced: true, default_from: "class_slots(self, 3)"}
  slots_4: {type: integer, min: 0, label: level 4 slots, refills: long_rest, advanced: true, default_from: "class_slots(self, 4)"}
  slots_5: {type: integer, min: 0, label: level 5 slots, refills: long_rest, advanced: true, default_from: "class_slots(self, 5)"}
  inspiration:
    type: integer
    label: Bardic Inspiration
    refills: long_rest
    advanced: true
    default_from: max(1, self.spell_bonus) if self.class == bard else 0
  channel_divinity:
    type: integer
    label: Channel Divinity
    refills: long_rest
    advanced: true
    default_from: (3 if level(self) >= 6 else 2) if self.class == cleric and level(self) >= 2 else 2 if self.class == paladin and level(self) >= 3 else 0
  focus:
    type: integer
    label: Focus Points
    refills: [short_rest, long_rest]
    advanced: true
    default_from: level(self) if self.class == monk and level(self) >= 2 else 0

# The tactics try a hero's features from the top down. A spell waits for a slot of its level.
characters:
  barbarian:
    description: Path of the Berserker, with a greataxe.
    class: barbarian
    level: 1
    weapon: greataxe
    tactics: weakest_foe
    features:
      rage: {}
      potions: {needs: {level: 2}}
      reckless_attack: {needs: {level: 2}}
      attack_action: {}
      weapon_mastery: {}
      danger_sense: {needs: {level: 2}}
      frenzy: {needs: {level: 3}}
      mindless_rage: {needs: {level: 6}}
      Feral Instinct: {is: quick_start, needs: {level: 7}}
      brutal_strike: {needs: {level: 9}}
      retaliation: {needs: {level: 10}}

  bard:
    description: College of Lore, with Fireball as a Magical Discovery.
    class: bard
    level: 1
    weapon: dagger
    rank: back
    slots_kept: 1
    tactics: weakest_foe
    features:
      mass_cure_wounds: {needs: {level: 9}}
      healing_word: {}
      potions: {needs: {level: 2}}
      hold_monster: {needs: {level: 9}}
      hypnotic_pattern: {needs: {level: 5}}
      fireball: {needs: {level: 6}}
      hold_person: {needs: {level: 3}}
      shatter: {needs: {level: 3}}
      faerie_fire: {}
      dissonant_whispers: {}
      bardic_inspiration: {}
      vicious_mockery: {}
      starry_wisp: {}
      attack_action: {}
      cutting_words: {needs: {level: 3}}
    left_out:
      - Countercharm: {needs: {level: 7}}

  cleric:
    description: Life Domain, with a mace and a shield.
    class: cleric
    level: 1
    weapon: mace
    slots_kept: 1
    tactics: weakest_foe
    features:
      mass_healing_word: {needs: {level: 5}}
      healing_word: {}
      mass_cure_wounds: {needs: {level: 9}}
      preserve_life: {needs: {level: 3}}
      divine_spark: {needs: {level: 2}}
      potions: {needs: {level: 2}}
      turn_undead: {needs: {level: 2}}
      spirit_guardians: {needs: {level: 5}}
      Divine Intervention: {is: flame_strike, uses: 1, needs: {level: 10}}
      flame_strike: {needs: {level: 9}}
      bless: {}
      spiritual_weapon: {needs: {level: 3}}
      guiding_bolt: {}
      sacred_flame: {}
      attack_action: {}
      cure_wounds: {}
      hold_person: {needs: {level: 3}}
      channel_divinity: {needs: {level: 2}}
      disciple_of_life: {needs: {level: 3}}
      blessed_healer: {needs: {level: 6}}
      potent_spellcasting: {needs: {level: 7}}

  druid:
    description: Circle of the Land, of arid country.
    class: druid
    level: 1
    weapon: sickle
    rank: back
    slots_kept: 1
    tactics: weakest_foe
    features:
      mass_cure_wounds: {needs: {level: 9}}
      healing_word: {}
      potions: {needs: {level: 2}}
      cone_of_cold: {needs: {level: 9}}
      Fireball: {is: circle_fireball, needs: {level: 5}}
      blight: {needs: {level: 7}}
      moonbeam: {needs: {level: 3}}
      lands_aid: {needs: {level: 3}}
      entangle: {}
      burning_hands: {needs: {level: 3}}
      ice_knife: {}
      fire_bolt: {needs: {level: 3}}
      starry_wisp: {}
      attack_action: {}
      Natural Recovery: {is: slot_recovery, needs: {level: 6}}
      potent_spellcasting: {needs: {level: 7}}
      Fire Ward: {is: inured, needs: {level: 10}}
      Poison Ward: {is: unshaken, against: poisoned, needs: {level: 10}}
    left_out:
      - Wild Shape's beast forms: {needs: {level: 2}}
      - Wild Resurgence: {needs: {level: 5}}

  fighter:
    description: Champion, with a greatsword and the Defense style.
    class: fighter
    level: 1
    weapon: greatsword
    tactics: weakest_foe
    features:
      second_wind: {}
      potions: {needs: {level: 2}}
      attack_action: {}
      action_surge: {needs: {level: 2}}
      weapon_mastery: {}
      improved_critical: {needs: {level: 3}}
      Remarkable Athlete: {is: quick_start, needs: {level: 3}}
      great_weapon_fighting: {needs: {level: 7}}
      indomitable: {needs: {level: 9}}
      heroic_warrior: {needs: {level: 10}}
    left_out:
      - Tactical Master: {needs: {level: 9}}

  monk:
    description: Warrior of the Open Hand, with a quarterstaff in both hands.
    class: monk
    level: 1
    weapon: {key: quarterstaff, damage: 1d8}
    tactics: weakest_foe
    features:
      potions: {needs: {level: 2}}
      wholeness_of_body: {needs: {level: 6}}
      flurry_of_blows: {needs: {level: 2}}
      attack_action: {}
      martial_arts: {}
      uncanny_metabolism: {needs: {level: 2}}
      deflect_attacks: {needs: {level: 3}}
      stunning_strike: {needs: {level: 5}}
      evasion: {needs: {level: 7}}
      self_restoration: {needs: {level: 10}}
    left_out:
      - Patient Defense: {needs: {level: 2}}
      - turning a deflected blow on a foe: {needs: {level: 3}}

  paladin:
    description: Oath of Devotion, with a longsword, a shield and the Defense style.
    class: paladin
    level: 1
    weapon: longsword
    tactics: weakest_foe
    features:
      lay_on_hands: {}
      potions: {needs: {level: 2}}
      cure_wounds: {}
      sacred_weapon: {needs: {level: 3}}
      attack_action: {}
      divine_smite: {uses: 1, needs: {level: 2}}
      weapon_mastery: {}
      channel_divinity: {needs: {level: 3}}
      aura_of_protection: {needs: {level: 6}}
      Aura of Devotion: {is: unshaken, against: charmed, is_aura: true, needs: {level: 7}}
      Aura of Courage: {is: unshaken, against: frightened, is_aura: true, needs: {level: 10}}
    left_out:
      - Faithful Steed: {needs: {level: 5}}
      - Abjure Foes: {needs: {level: 9}}

  ranger:
    description: Hunter, with a longbow and the Archery style.
    class: ranger
    level: 1
    weapon: longbow
    tactics: weakest_foe
    features:
      potions: {needs: {level: 2}}
      cure_wounds: {}
      favored_enemy: {}
      attack_action: {}
      weapon_mastery: {}
      colossus_slayer: {needs: {level: 3}}
      multiattack_defense: {needs: {level: 7}}
    left_out:
      - Tireless: {needs: {level: 10}}

  rogue:
    description: Thief, with a shortbow.
    class: rogue
    level: 1
    weapon: shortbow
    tactics: weakest_foe
    features:
      potions: {needs: {level: 2}}
      steady_aim: {needs: {level: 3}}
      attack_action: {}
      sneak_attack: {}
      weapon_mastery: {}
      uncanny_dodge: {needs: {level: 5}}
      evasion: {needs: {level: 7}}
    left_out:
      - hiding
      - Cunning Strike: {needs: {level: 5}}

  sorcerer:
    description: Draconic Sorcery, of a fire dragon.
    class: sorcerer
    level: 1
    weapon: dagger
    rank: back
    tactics: weakest_foe
    features:
      potions: {needs: {level: 2}}
      innate_sorcery: {}
      font_of_magic: {needs: {level: 2}}
      cone_of_cold: {needs: {level: 9}}
      fireball: {needs: {level: 5}}
      lightning_bolt: {needs: {level: 5}}
      scorching_ray: {needs: {level: 3}}
      burning_hands: {}
      magic_missile: {}
      fire_bolt: {}
      ray_of_frost: {}
      attack_action: {}
      shield: {}
      sorcerous_restoration: {needs: {level: 5}}
      elemental_affinity: {needs: {level: 6}}
      Fire Resistance: {is: inured, needs: {level: 6}}
    left_out:
      - Metamagic: {needs: {level: 2}}
      - Sorcery Incarnate: {needs: {level: 7}}

  warlock:
    description: Fiend Patron, with Agonizing Blast.
    class: warlock
    level: 1
    weapon: sickle
    rank: back
    tactics: weakest_foe
    features:
      potions: {needs: {level: 2}}
      fireball: {fewest: 2, needs: {level: 5}}
      hex: {}
      eldritch_blast: {}
      attack_action: {}
      hellish_rebuke: {}
      pact_magic: {}
      magical_cunning: {needs: {level: 2}}
      agonizing_blast: {needs: {level: 2}}
      dark_ones_blessing: {needs: {level: 3}}
      dark_ones_own_luck: {needs: {level: 6}}
      Fiendish Resilience: {is: inured, needs: {level: 10}}
    left_out: [invocations other than Agonizing Blast]

  wizard:
    description: Evoker. For Mage Armor, give an Armour Class of 15 and one slot fewer.
    class: wizard
    level: 1
    weapon: dagger
    rank: back
    tactics: weakest_foe
    features:
      potions: {needs: {level: 2}}
      cone_of_cold: {needs: {level: 9}}
      fireball: {needs: {level: 5}}
      lightning_bolt: {needs: {level: 5}}
      shatter: {needs: {level: 3}}
      scorching_ray: {needs: {level: 3}}
      burning_hands: {}
      magic_missile: {}
      fire_bolt: {}
      ray_of_frost: {}
      attack_action: {}
      shield: {}
      Arcane Recovery: {is: slot_recovery}
      potent_cantrip: {needs: {level: 3}}
      empowered_evocation: {needs: {level: 10}}
    left_out:
      - Counterspell: {needs: {level: 5}}
