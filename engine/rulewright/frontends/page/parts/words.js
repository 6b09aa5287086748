// Names and values, as people read them.

export const spoken = (name) => String(name).replaceAll("_", " ");
export const capital = (text) => text.replace(/^./, (first) => first.toUpperCase());
export const titled = (name) => capital(spoken(name));
/** `thing` is a field, a condition or anything else that its author may have given a label. */
export const labelOf = (name, thing) => capital(thing?.label ?? spoken(name));
export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

export function percent(chance, digits = 1) {
  const least = 10 ** -digits;
  if (chance > 0 && 100 * chance < least / 2) return `<${least}%`;
  return chance < 1 - 1e-9 && 100 * (1 - chance) < least / 2
    ? `>${100 - least}%`
    : `${(100 * chance).toFixed(digits)}%`;
}

export const signed = (number, digits) =>
  Number(number.toFixed(digits)) ? `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(digits)}` : "0";

export function shown(value) {
  if (value === null || value === undefined) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return String(Math.round(value * 1000) / 1000);
  if (Array.isArray(value))
    return value.map(shown).join(value.some((item) => typeof item === "object") ? "; " : ", ") || "none";
  if (typeof value === "string") return /^\w+$/.test(value) ? spoken(value) : value;
  return Object.entries(value)
    .map(([name, part]) => (name === "key" ? shown(part) : `${spoken(name)} ${shown(part)}`))
    .join(", ");
}
