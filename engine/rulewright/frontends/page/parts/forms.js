// Forms made from a ruleset's fields.

import { h } from "../dom.js";
import {
  asList,
  asRow,
  asText,
  firstValue,
  givenValues,
  isRecord,
  own,
  sheetFields,
  withDefaults,
} from "../state/inputs.js";
import { button, chip, fold, labelled, numberBox, row, textBox, tick } from "./controls.js";
import { menu } from "./menu.js";
import { capital, labelOf, spoken, titled } from "./words.js";

/**
 * `values` holds only what was typed, and `onchange` is given the same with the change in it.
 * `context` is {described, form, names}: the ruleset, a name for this form, and in an encounter who is there.
 */
export function fieldsForm(fields, values, onchange, context) {
  const control = (name) => {
    const place = { ...context, form: `${context.form} ${name}` };
    const found = controlFor(
      labelOf(name, fields[name]),
      fields[name],
      own(values, name),
      (value) => onchange({ ...values, [name]: value }),
      place,
    );
    return found && { ...found, key: name };
  };
  const grid = (names) => names.length > 0 && h("div.fields", {}, names.map(control));
  const rare = Object.keys(fields).filter((name) => fields[name].advanced && !fields[name].required);
  const given = givenValues(fields, values, context);
  return [
    grid(Object.keys(fields).filter((name) => !rare.includes(name))),
    rare.length > 0 &&
      fold(
        `${context.form} more`,
        `More (${rare.length})`,
        () => grid(rare),
        rare.some((name) => name in given),
      ),
  ];
}

const group = (title, ...body) => h("fieldset", {}, h("legend", {}, title), h("div.stack", {}, body));
const isYes = (value) => value === true || /^(true|yes|on|y)$/i.test(value);

/** The [value, text] pairs that a field can be, if there is a list of them. */
function choicesOf(field, { names }) {
  if (field.type === "character") return names?.map((name) => [name, name]);
  if (field.type === "boolean")
    return [
      ["true", "yes"],
      ["false", "no"],
    ];
  if (field.type === "row") return field.one_of.map((key) => [key, capital(own(field.labels, key) ?? spoken(key))]);
  return field.one_of?.map((word) => [String(word), spoken(word)]);
}

function controlFor(title, field, typed, onchange, context) {
  const value = typed !== undefined ? typed : field.required ? firstValue(field, context) : field.default;
  const choices = choicesOf(field, context);
  if (field.type === "boolean" && !field.optional) return tick(title, isYes(value), onchange, field.description);
  if (field.type === "row") return rowControl(title, field, asRow(value), onchange, context);
  if (choices) return wordMenu(title, field, choices, asText(value), onchange);
  if (field.type === "character")
    return !field.optional && group(title, sheetForm(isRecord(value) ? value : {}, onchange, context));
  if (field.fields)
    return group(
      title,
      fieldsForm(withDefaults(field.fields, field.default), isRecord(typed) ? typed : {}, onchange, context),
    );
  if (field.of?.fields || (field.of?.type === "character" && !context.names))
    return itemsControl(title, field.of, asList(value), onchange, context);
  if (field.of && choicesOf(field.of, context)) return wordsControl(title, field, asList(value), onchange, context);
  const required = Boolean(field.required);
  const placeholder = { dice: "such as 1d10+4", list: "with commas between" }[field.type];
  const box = ["integer", "number"].includes(field.type)
    ? numberBox(asText(value), onchange, { min: field.min, max: field.max, required })
    : textBox(asText(value), onchange, { required, placeholder });
  return labelled(title, box, field.description);
}

function wordMenu(title, field, choices, chosen, onchange) {
  const none =
    field.optional || !chosen
      ? [["", field.blank ?? (["row", "boolean"].includes(field.type) ? "not set" : "none")]]
      : [];
  return menu(title, [...none, ...choices], chosen, (word) => onchange(word || null), {
    help: field.description,
    isNarrow: field.type !== "row",
  });
}

/** A menu of a table's rows, and a fold to change some of the chosen row's cells. */
function rowControl(title, field, { key, ...overrides }, onchange, context) {
  const cells = withDefaults(field.fields ?? {}, own(context.described.tables[field.row_of]?.cells, key));
  const parts = () => fieldsForm(cells, overrides, (changed) => onchange({ key, ...changed }), context);
  const changes =
    key &&
    Object.keys(cells).length > 0 &&
    fold(`${context.form} parts`, `Change this ${title.toLowerCase()}`, parts, Object.keys(overrides).length > 0);
  return h("div.wide", {}, wordMenu(title, field, choicesOf(field, context), asText(key), onchange), changes);
}

export function sheetForm(sheet, onchange, context) {
  const stock = Object.entries(context.described.characters ?? {}).map(([name, each]) => [name, labelOf(name, each)]);
  return [
    stock.length > 0 &&
      menu("Start from", [["", "A blank sheet"], ...stock], sheet.like, (like) => onchange(like ? { like } : {})),
    Object.keys(context.described.sheet).length > 0 &&
      fold(`${context.form} sheet`, "Sheet", () =>
        fieldsForm(sheetFields(context.described, sheet.like), sheet, onchange, context),
      ),
  ];
}

/** A list of words, in which one may come twice. */
function wordsControl(title, field, words, onchange, context) {
  const choices = choicesOf(field.of, context);
  const text = (word) => choices.find(([value]) => value === String(word))?.[1] ?? titled(word);
  const chips = words.map((word, at) =>
    chip(text(word), () => onchange(words.toSpliced(at, 1)), `Take ${text(word)} from ${title}`),
  );
  const required = field.required && field.of.type === "character" && !words.length;
  // Naming someone twice is seldom meant, and would have a spell strike them twice.
  const again = choices.filter(([value]) => field.of.type === "character" && words.includes(value));
  const adding = menu(
    title,
    [
      ["", words.length ? "Add another…" : "Add…"],
      ...choices.filter((choice) => !again.includes(choice)),
      ["A second time", again],
    ],
    "",
    (word) => word && onchange([...words, word]),
    { help: field.description, isNarrow: true, required },
  );
  return h(words.length > 1 ? "div.wide.stack.tight" : "div.stack.tight", {}, adding, words.length > 0 && row(chips));
}

/** A list of records, rows or sheets. */
function itemsControl(title, kind, items, onchange, context) {
  const field = { ...kind, required: true };
  const item = (value, at) => [
    controlFor(`${title} ${at + 1}`, field, value, (changed) => onchange(items.with(at, changed)), {
      ...context,
      form: `${context.form} ${at}`,
    }),
    row(button(`Remove ${title.toLowerCase()} ${at + 1}`, () => onchange(items.toSpliced(at, 1)))),
  ];
  return group(
    title,
    items.map(item),
    row(button(`Add to ${title.toLowerCase()}`, () => onchange([...items, firstValue(field, context)]))),
  );
}
