// @ts-check
// A character's features: to add, change and take away.

import { h } from "../dom.js";
import { asList, isRecord, isSame, own, withDefaults } from "../state/inputs.js";
import { tab } from "../state/store.js";
import { button, fold, quiet, row } from "./controls.js";
import { fieldsForm } from "./forms.js";
import { menu } from "./menu.js";
import { labelOf, titled } from "./words.js";

/** @import { Described, Field, Values } from "../state/shapes.js" */
/** @typedef {Record<string, Values>} Features By their own names, each with what it `is` and its fields. */

const MOST_UNFOLDED = 8;

/** @param {string} name */
const folded = (name) => name.toLowerCase().replace(/[\s_-]+/g, " ");
/** @param {unknown} entry */
const isTakenAway = (entry) => entry === false || /^(no|none|false)$/i.test(String(entry));

/**
 * The fields in which this one differs from any other of its kind.
 * @type {(fields: Record<string, Field>, values: Values) => string[]}
 */
export const tellingFields = (fields, values) =>
  Object.keys(fields).filter(
    (name) => fields[name].required || !isSame(values[name] ?? null, fields[name].default ?? null),
  );

/**
 * Of many fields, all but the telling ones are folded away. That is settled at first sight, so none moves as it is typed in.
 * @param {Record<string, Field>} fields
 * @param {Values | undefined} values
 * @param {string} form
 */
function shortened(fields, values, form) {
  if (Object.keys(fields).length <= MOST_UNFOLDED) return fields;
  if (!tab.get(`fold ${form} telling`))
    tab.set(`fold ${form} telling`, values ? tellingFields(fields, values) : Object.keys(fields));
  const telling = tab.get(`fold ${form} telling`);
  return Object.fromEntries(
    Object.entries(fields).map(([name, field]) => [
      name,
      telling.includes(name) ? field : { ...field, advanced: true },
    ]),
  );
}

/**
 * @param {Features} has As the rules last made them.
 * @param {any} typed What has been changed, as a sheet's `features` takes it.
 * @param {(typed: Values) => void} onchange
 * @param {{described: Described, form: string}} context
 */
export function featuresForm(has, typed, onchange, context) {
  const kinds = context.described.features ?? {};
  if (!Object.keys(kinds).length) return null;
  /** @type {Values} */
  const given = isRecord(typed)
    ? typed
    : Object.fromEntries(asList(typed).map((/** @type {string} */ name) => [name, {}]));
  /** @type {(name: string, among: object) => string | undefined} */
  const keyIn = (name, among) => Object.keys(among).find((each) => folded(each) === folded(name));
  const givenAs = (/** @type {string} */ name) => keyIn(name, given) ?? name;
  const gone = Object.keys(given).filter((name) => isTakenAway(given[name]));
  // One that was just added, or whose fields are not yet right, is not among those that the rules made.
  const names = [...Object.keys(given).filter((name) => !keyIn(name, has)), ...Object.keys(has)].filter(
    (name) => !gone.includes(givenAs(name)),
  );

  /** @param {string} name */
  function feature(name) {
    const key = givenAs(name);
    const entry = isRecord(given[key]) ? given[key] : {};
    const kindName = keyIn(String(entry.is ?? own(has, name)?.is ?? name), kinds) ?? "";
    const kind = own(kinds, kindName);
    const label = folded(name) === folded(kindName) ? labelOf(name, kind) : titled(name);
    const { [key]: _entry, ...rest } = given;
    const content = () => [
      quiet(kind?.description),
      kind &&
        fieldsForm(
          withDefaults(shortened(kind.fields, own(has, name), `${context.form} ${name} ${kindName}`), own(has, name)),
          entry,
          (/** @type {Values} */ values) => onchange({ ...given, [key]: values }),
          {
            ...context,
            form: `${context.form} ${name}`,
          },
        ),
      row(button(`Take away ${label}`, () => onchange(keyIn(name, has) ? { ...given, [key]: "no" } : rest))),
    ];
    return fold(`${context.form} feature ${folded(name)}`, label, content);
  }

  /** @param {string} kind */
  function add(kind) {
    let [name, number] = [kind, 1];
    while (names.some((each) => folded(each) === folded(name))) name = `${labelOf(kind, kinds[kind])} ${++number}`;
    tab.set(`fold ${context.form} feature ${folded(name)}`, true);
    onchange({ ...given, [givenAs(name)]: name === kind ? {} : { is: kind } });
  }

  const some = (/** @type {boolean} */ isPart) =>
    Object.entries(kinds)
      .filter(([, { advanced }]) => Boolean(advanced) === isPart)
      .map(([name, kind]) => [name, labelOf(name, kind)])
      .sort(([, a], [, b]) => a.localeCompare(b));
  const choices = [
    ["", "Choose one…"],
    ["Features", some(false)],
    ["Parts of other features", some(true)],
  ];
  return fold(`${context.form} features`, `Features (${names.length})`, () => [
    menu("Add a feature", choices, "", (/** @type {string} */ kind) => kind && add(kind)),
    h("div.features", {}, names.map(feature)),
  ]);
}
