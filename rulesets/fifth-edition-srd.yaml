format: 1
id: fifth-edition-srd
name: Fifth edition SRD
version: "1.0"
description: >
  The SRD's monsters, its twelve classes at levels 1 to 10, and their spells, in our own words.
  This work includes material from the System Reference Document 5.2.1 ("SRD 5.2.1") by Wizards of the Coast LLC,
  available at https://www.dndbeyond.com/srd. The SRD 5.2.1 is licensed under the Creative Commons Attribution 4.0
  International License, available at https://creativecommons.org/licenses/by/4.0/legalcode.

# Each part builds on the one before it:
#   core.yaml, resting.yaml, spellcasting.yaml, spells.yaml
#   and then class-features.yaml and heroes.yaml, or monster-features.yaml and bestiary.yaml.
extends: [srd/heroes.yaml, srd/bestiary-corrections.yaml]
