// Values as they travel to and from Python, as JSON. An object with a `$` says what it stands for.

/** @type {Catalogue[]} */
const CATALOGUES = DATA.catalogues.map(({ rows, spellings, columns }) => ({
  rows: new Map(rows.map(([key, label, cells]) => [key, [label, cells]])),
  spellings: new Map(spellings),
  columns,
  made: new Map(),
}));

/** @param {number} table @param {string} key @param {Fields} overrides @returns {Row} */
function rowOf(table, key, overrides) {
  const { rows, columns, made } = CATALOGUES[table];
  let row = made.get(key);
  if (!row) {
    const [label, cells] = rows.get(key) ?? fault();
    made.set(key, (row = new Row(table, interned(key), label, 0n, NO_FIELDS)));
    row.cells = decode(cells);
  }
  if (!truth(overrides)) return row;
  const overridden = columns.reduce((bits, { slot }, at) => (slot in overrides ? bits | (1n << BigInt(at)) : bits), 0n);
  return new Row(table, row.key, row.label, overridden, { ...row.cells, ...overrides });
}

/** @param {Row} row @returns {Fields} */
function overridesOf({ table, overridden, cells }) {
  const columns = CATALOGUES[table].columns.filter((_, at) => (overridden >> BigInt(at)) & 1n);
  return Object.fromEntries(columns.map(({ slot }) => [slot, cells[slot]]));
}

/** Texts that have been keys are compared by identity, which is quicker. @param {string} text */
const interned = (text) => Object.keys({ [text]: 0 })[0];

/** @param {any} sent @returns {Value} */
function decode(sent) {
  if (typeof sent !== "object" || sent === null) return typeof sent === "string" ? interned(sent) : sent;
  if (Array.isArray(sent)) return sent.map(decode);
  switch (sent.$) {
    case "fraction":
      return new Fraction(sent.over, sent.under);
    case "dice":
      return new Dice(sent.terms.map(decode), decode(sent.bonus));
    case "row":
      return rowOf(sent.table, sent.key, decode(sent.overrides));
    case "character":
      return characterCalled(sent.name);
    case "stranger": // named on a sheet, but not in the fight, so that nothing can be read of them
      return new Proxy(characterCalled(sent.name), {
        get: (who, key) => (key === "name" || key === "present" || key === "constructor" ? who[key] : fault()),
      });
    case "map":
      return new Map(decode(sent.pairs));
    default: {
      const record = { ...sent }; // one that grew key by key would become a slow dictionary
      for (const key in sent) record[key] = decode(sent[key]);
      return record;
    }
  }
}

/** @param {Value} value @returns {unknown} */
function encode(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(encode);
  if (value instanceof Fraction) return { $: "fraction", ...value };
  if (value instanceof Dice) return { $: "dice", terms: value.terms, bonus: encode(value.bonus) };
  if (value instanceof Row) return { $: "row", table: value.table, key: value.key, overrides: encode(overridesOf(value)) };
  if (value instanceof Character) return { $: "character", name: value.name };
  if (value instanceof Map) return [...value].map(encode);
  return Object.fromEntries(Object.keys(value).map((key) => [key, encode(value[key])]));
}
