# Three hunters with talents face a horror that burns, in an abandoned forge.
ruleset: soak-kit
sides:
  hunters:
    Oda: {like: gem_knight}
    Wren: {like: stalker}
    Lys: {like: aspirant}
  monsters:
    Cinder: {like: cinder_horror}
    Crawler: {like: crawler, copies: 5}
