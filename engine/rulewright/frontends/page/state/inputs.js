// From what was typed into a form to what is sent. Values go as they were typed; the server reads them by their field.

export const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
export const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);
export const own = (values, name) => (isRecord(values) && Object.hasOwn(values, name) ? values[name] : undefined);
export const asText = (value) =>
  Array.isArray(value) ? value.map(asText).join(", ") : isRecord(value) ? JSON.stringify(value) : String(value ?? "");
export const asList = (value) => (Array.isArray(value) ? value : asText(value).split(/ *, */).filter(Boolean));
/** A row of a table is its key, or {key, ...overrides}. */
export const asRow = (value) => (isRecord(value) ? value : { key: value ?? null });

export const storedFields = (sheet) => Object.fromEntries(Object.entries(sheet).filter(([, field]) => !field.formula));

export function withDefaults(fields, values) {
  const withDefault = (name, field) =>
    own(values, name) === undefined ? field : { ...field, default: values[name], required: false };
  return Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, withDefault(name, field)]));
}

/** The fields of a character who is typed in, starting from the stock character that they are `like`, if any. */
export const sheetFields = (described, like) =>
  withDefaults(storedFields(described.sheet), own(described.characters, like)?.sheet);

/** The required inputs of a procedure's first example, so that a new form is ready to roll. */
export function startingInputs(procedure) {
  const example = Object.entries(procedure.examples?.[0]?.inputs ?? {});
  return Object.fromEntries(example.filter(([name]) => procedure.inputs[name]?.required));
}

/**
 * Only the values that differ from their defaults, so that a field which no one touched is never sent.
 * With `context.names`, a character is one of those; otherwise it is a sheet, by `context.described`.
 */
export function givenValues(fields, values, context) {
  const entries = Object.entries(fields).map(([name, field]) => [name, given(field, own(values, name), context)]);
  return Object.fromEntries(
    entries.filter(
      ([name, value]) =>
        value !== undefined && (fields[name].required || asText(value) !== asText(fields[name].default)),
    ),
  );
}

/** What a required field's control shows before it is touched. */
export function firstValue(field, { names }) {
  if (field.type === "character") return names ? names[0] : {};
  return field.one_of?.[0] ?? { boolean: false, list: [], record: {} }[field.type];
}

function given(field, typed, context) {
  const value = typed === undefined && field.required ? firstValue(field, context) : typed;
  if (value === undefined) return undefined;
  if (value === null || (typeof value === "string" && !value.trim()))
    return field.optional ? null : ["text", "list"].includes(field.type) ? "" : undefined;
  if (field.type === "character" && context.names) return context.names.includes(value) ? value : undefined;
  if (field.type === "character" && isRecord(value)) {
    const like = own(context.described.characters, value.like) && value.like;
    return { ...(like && { like }), ...givenValues(sheetFields(context.described, like), value, context) };
  }
  if (field.type === "row" && isRecord(value)) {
    const overrides = Object.entries(value).filter(
      ([name, part]) => name !== "key" && name in field.fields && part !== "",
    );
    return overrides.length ? { key: value.key, ...Object.fromEntries(overrides) } : value.key;
  }
  if (field.type === "record" && field.fields && isRecord(value))
    return { ...field.default, ...givenValues(withDefaults(field.fields, field.default), value, context) };
  if (field.of && Array.isArray(value))
    return value
      .map((item) => given({ ...field.of, required: true }, item, context))
      .filter((item) => item !== undefined);
  return typeof value === "string" ? value.trim() : value;
}
