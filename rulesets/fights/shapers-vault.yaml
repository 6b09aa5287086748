# A crew with Special Abilities breaks into a vault, and wakes its sentinels.
ruleset: shapers-kit
sides:
  crew:
    Kade: {like: sniper}
    Ilse: {like: mender, weapon: pistol}
    Vesk: {like: marine}
  machines:
    Sentinel: {like: sentinel, copies: 2}
    Drone: {like: drone, copies: 2}
