// What a new draft holds.

export const STARTER = `format: 1
id: my-house-rules
name: My house rules
extends: only-war

# A change goes before or after a step, or replaces it.
changes:
  - in: one_hit
    after: damage
    steps:
      - note: Every hit deals 2 more Damage.
        set:
          damage: damage + 2

# An example pins a result, so that no edit can change it unseen.
procedures:
  attack:
    examples:
      - name: Two more than the book
        inputs: {weapon: 1d10+3}
        dice: [5]
        expect: {damage: 10}
`;

const body = (source) => source.replace(/^(id|name):.*\n/gm, "").trim();

/** Whether a draft holds nothing of its writer's, but perhaps a name. */
export const isUntouched = (source) => [body(STARTER), ""].includes(body(source));
