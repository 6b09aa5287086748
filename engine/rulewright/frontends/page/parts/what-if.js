// @ts-check
// Tries other values for one thing in a fight, or for two, without changing the fight.

import { h } from "../dom.js";
import { asRow, asText, isSame, own } from "../state/inputs.js";
import { tab } from "../state/store.js";
import { button, form, labelled, row, textBox } from "./controls.js";
import { tellingFields } from "./features.js";
import { download } from "./files.js";
import { longWork, shownWork } from "./long-work.js";
import { menu } from "./menu.js";
import { remarks, standings, sweep } from "./study.js";
import { labelOf, titled } from "./words.js";

/** @import { Described, Field, Odds, Study, Values } from "../state/shapes.js" */
/** @typedef {{key: string, title: string, copies?: number, made?: Values}} Subject A side, or those of one name. */
/** @typedef {{key: string, title: string, values: string}} Knob Something to change, with values worth trying. */

const EVERYONE = { key: "", title: "Everyone" };
const RUNS_FOR_EACH = 500;
const MOST_SUGGESTED = 6;

/**
 * Empty for what cannot be typed as a short list.
 * @param {Field} field
 * @param {any} now Undefined for a side, whose members may differ.
 * @param {boolean} [isHealth]
 */
function suggested({ type, min = -Infinity, max = Infinity, one_of, formula }, now, isHealth) {
  if (formula) return "";
  if (type === "boolean") return "no, yes";
  if (one_of) return [...new Set([asRow(now).key ?? one_of[0], ...one_of])].slice(0, MOST_SUGGESTED).join(", ");
  if (type === "dice") return asText(now) || "1d6";
  if (type !== "integer" || now === null) return "";
  if (now === undefined) return isHealth ? "+=0..15:5" : "+=0..2";
  const step = isHealth ? Math.max(1, Math.round(now / 5)) : 1;
  const least = Math.max(min, Math.min(now, isHealth ? 1 : 0));
  return `${Math.max(least, now - 2 * step)}..${Math.min(max, now + 2 * step)}${step > 1 ? `:${step}` : ""}`;
}

/**
 * @param {Described} described
 * @param {Subject} subject
 * @returns {[string, Knob[]][]}
 */
function knobsOf(described, { key, copies, made }) {
  /** @type {(fields: Record<string, Field>, now: (name: string) => any, of?: string) => Knob[]} */
  const knobs = (fields, now, of) =>
    Object.entries(fields)
      .filter(([, { advanced }]) => !advanced)
      .map(([name, field]) => ({
        key: of ? `${of}.${name}` : name,
        title: `${of ? `${titled(of)}: ` : ""}${labelOf(name, field)}`,
        values: suggested(field, now(name), !of && described.health_fields.includes(name)),
      }))
      .filter(({ values }) => values);
  const answers = knobs(described.questions, () => null);
  if (!key)
    return [
      ["Options", knobs(described.options, (name) => described.options[name].default)],
      ["Answers", answers],
    ];
  const number = copies && { key: "copies", title: "How many", values: `${Math.max(1, copies - 2)}..${copies + 3}` };
  const features = Object.entries(made?.features ?? {}).flatMap(([name, values]) => {
    const fields = own(described.features, values.is ?? name)?.fields ?? {};
    const telling = tellingFields(fields, values).map((field) => [field, fields[field]]);
    return knobs(Object.fromEntries(telling), (field) => values[field], name);
  });
  return [
    ["Sheet", [...(number ? [number] : []), ...knobs(described.sheet, (name) => made?.base[name])]],
    ["Features", features],
    ["Answers", answers],
  ];
}

/**
 * One value is compared with the fight as it is. Several make a chart, and two things make a grid.
 * @param {{name: string, values: string}[]} changes
 */
function questionOf(changes) {
  const written = changes.map(({ name, values }) => `${name}${/^\s*[+-]=/.test(values) ? "" : "="}${values.trim()}`);
  if (changes.length > 1 || /,|\.\./.test(changes[0].values)) return { vary: written, runs: RUNS_FOR_EACH };
  const at = written[0].indexOf("=", changes[0].name.length);
  return { versus: { set: { [written[0].slice(0, at)]: written[0].slice(at + 1) } } };
}

/**
 * @param {string} name What the tab remembers it by.
 * @param {string} path
 * @param {object} body The request for the fight's odds.
 * @param {Described} rules
 * @param {Subject[]} subjects The last is offered first.
 * @param {Odds} [odds] The fight's as it is, which tell what questions come up in it.
 */
export function whatIf(name, path, body, rules, subjects, odds) {
  const cameUp = Object.entries(rules.questions).filter(([key]) => odds?.questions.some((each) => each.name === key));
  const described = { ...rules, questions: Object.fromEntries(cameUp) };
  /** @type {{who?: string, what?: string, values?: string}[]} */
  const typed = tab.get(name) ?? [{}];
  const changes = typed.map(({ who, what, values }, at) => {
    const everyone = [...subjects, EVERYONE].filter((each) => knobsOf(described, each).some(([, some]) => some.length));
    const subject = everyone.find(({ key }) => key === who) ?? subjects[at ? 0 : subjects.length - 1];
    const groups = knobsOf(described, subject);
    const all = groups.flatMap(([, some]) => some);
    const knob = all.find(({ key }) => key === what) ?? all[0];
    const change = (/** @type {object} */ parts) => tab.set(name, typed.with(at, { who: subject.key, ...parts }));
    const pairs = (/** @type {{key: string, title: string}[]} */ some) => some.map(({ key, title }) => [key, title]);
    const tried = (subject.key === who && knob?.key === what ? values : undefined) ?? knob?.values ?? "";
    const controls = h(
      "div.fields",
      { role: "group", "aria-label": at ? "The second change" : "The change" },
      menu("For", pairs(everyone), subject.key, (/** @type {string} */ key) => change({ who: key }), {
        isNarrow: true,
      }),
      menu(
        "Change",
        groups.map(([title, some]) => [title, pairs(some)]),
        knob?.key,
        (/** @type {string} */ key) => change({ what: key }),
        { isNarrow: true },
      ),
      labelled(
        "To",
        textBox(tried, (/** @type {string} */ text) => change({ what: knob?.key, values: text }), { required: true }),
      ),
    );
    return { name: [subject.key, knob?.key].filter(Boolean).join("."), values: tried, controls };
  });
  const question = { ...body, ...questionOf(changes), chart: true };
  const isAsked = isSame(tab.get(`${name} asked`), question);
  const isGrid = typed.length > 1;
  return [
    form(
      () => tab.set(`${name} asked`, question),
      changes.map(({ controls }) => controls),
      h(
        "small",
        {},
        "One value, a list such as 12, 15, or a range such as 60..120:10. Start with += to add to what each has. An answer can be a test, such as harm >= 6.",
      ),
      row(
        h("button.main", {}, "Try it"),
        button(isGrid ? "Change one thing only" : "Change a second thing", () =>
          tab.set(name, isGrid ? [typed[0]] : [typed[0], {}]),
        ),
      ),
    ),
    isAsked &&
      h(
        "div",
        { role: "group", "aria-label": "What if" },
        shownWork(longWork(name, path, question, described.digest), answer),
      ),
  ];
}

/** @param {{study: Study, chart?: string}} reply */
const answer = ({ study, chart }) => [
  h("p", {}, h("strong", {}, study.headline)),
  study.vary ? sweep(study) : standings(study),
  remarks([...study.summary.slice(-1), ...study.notes]),
  chart && row(button("Download the chart", () => download("what-if.svg", chart, "image/svg+xml"))),
];
