// @ts-check
// A character's own actions as buttons. One press uses one on the target; any other choice of targets is asked for.

import { h } from "../../dom.js";
import { actionButton, button, quiet, row } from "../../parts/controls.js";
import { capital, counted, labelOf, shown } from "../../parts/words.js";
import { act, FORM } from "../../state/encounter.js";
import { tab, typed } from "../../state/store.js";
import { areFoes, toggled } from "./attack.js";
import { withHealth } from "./fields.js";

/** @import { Described, Values } from "../../state/shapes.js" */

/**
 * @typedef {object} Action
 * @property {string} name
 * @property {string} label
 * @property {string} description
 * @property {string | null} left Its uses, such as 2/3.
 * @property {Record<string, number>} cost
 * @property {string[] | null} targets Who may be chosen, or null if it needs no one.
 * @property {number | null} up_to
 * @property {string | null} why_not
 */
/** @typedef {{actions?: Action[], health: object | null, sheet: Values, refills_to?: Values}} Character */
/** @typedef {{view: {characters: Record<string, Character>}, described: Described, saved: {revision: string}}} Scene */

/**
 * The action whose targets are being chosen, if any. It is given up when anything else is done.
 * @param {Scene} scene
 * @param {string} by
 */
export function aiming({ view, saved }, by) {
  const { values, change, clear } = typed(`${FORM}aiming`);
  const isCurrent = values.by === by && values.revision === saved.revision;
  const action = isCurrent && view.characters[by].actions?.find(({ name }) => name === values.name);
  /** @type {string[]} */
  const chosen = action ? values.chosen : [];
  /** @type {(action: Action, targets?: string[]) => unknown} */
  const use = ({ name }, targets) => act("act", { action: name, by, targets });
  return {
    action,
    chosen,
    use,
    clear,
    begin: (/** @type {Action} */ { name }) => change({ name, by, revision: saved.revision, chosen: [] }),
    /** @param {string} name */
    choose(name) {
      if (!action || !action.targets?.includes(name)) return;
      if ((action.up_to ?? 1) <= 1) use(action, [name]);
      else change({ chosen: toggled(chosen, name) });
    },
  };
}

/**
 * @param {Scene} scene
 * @param {string} by
 * @param {string} [target]
 */
export function ownActions(scene, by, target) {
  const { view, saved } = scene;
  const refusal = tab.get("why not");
  const aim = aiming(scene, by);
  const actions = view.characters[by].actions ?? [];
  if (!actions.length) return null;

  /** @param {Action} action */
  function press(action) {
    const { name, label, description, left, cost, targets, up_to, why_not } = action;
    const isPlain = target && (up_to ?? 1) <= 1 && targets?.includes(target) && areFoes(view, by, target);
    const use = () => (!targets ? aim.use(action) : isPlain ? aim.use(action, [target]) : aim.begin(action));
    const words = [h("span", {}, capital(label), targets && !isPlain && !why_not && "…"), h("small", {}, left)];
    return actionButton(words, use, "", {
      key: name,
      off: Boolean(why_not),
      // A finger cannot hover, and the button is too small for the reason.
      onpointerup: () => tab.set("why not", why_not && { text: `${capital(label)}: ${why_not}.`, at: saved.revision }),
      "aria-label": capital(label),
      "aria-description": [left && `${left} left`, why_not].filter(Boolean).join(", ") || null,
      title: [why_not && capital(why_not), description, Object.keys(cost).length > 0 && `Costs: ${shown(cost)}`]
        .filter(Boolean)
        .join("\n"),
    });
  }

  return aim.action
    ? targetChoice(scene, aim, aim.action)
    : [
        h("div.own-actions", { role: "group", "aria-label": `${by}'s actions` }, actions.map(press)),
        refusal && refusal.at === saved.revision && h("p.warning", {}, refusal.text),
        quiet(supplies(scene, by)),
      ];
}

/**
 * What is left of whatever refills, since several actions may draw on one thing.
 * @param {Scene} scene
 * @param {string} by
 */
function supplies({ view, described }, by) {
  const { sheet, refills_to: full = {} } = view.characters[by];
  return Object.keys(full)
    .filter((name) => typeof full[name] === "number" && (full[name] || sheet[name]))
    .map((name) => `${labelOf(name, described.sheet[name])} ${sheet[name]}/${full[name]}`.replaceAll(" ", "\u00a0"))
    .join(", ");
}

/**
 * @param {Scene} scene
 * @param {ReturnType<typeof aiming>} aim
 * @param {Action} action
 */
function targetChoice({ view }, { chosen, choose, use, clear }, action) {
  const most = action.up_to ?? 1;
  const choice = (/** @type {string} */ name) =>
    (most > 1 ? button : actionButton)(
      withHealth(name, view.characters[name]),
      () => choose(name),
      chosen.includes(name) ? "main" : "",
      {
        "aria-label": `On ${name}`,
        ...(most > 1 && { "aria-pressed": String(chosen.includes(name)) }),
      },
    );
  return h(
    "div.stack.tight.aiming",
    { role: "group", "aria-label": "On whom" },
    h(
      "p",
      {},
      h("strong", {}, capital(action.label)),
      most > 1 ? `: on whom? The rules allow up to ${most}.` : ": on whom?",
    ),
    quiet(action.description),
    row(action.targets?.map(choice)),
    row(
      most > 1 &&
        actionButton(
          chosen.length ? `Use on ${counted(chosen.length, "target")}` : "Choose the targets",
          () => use(action, chosen),
          "main",
          {
            off: !chosen.length,
          },
        ),
      button("Back", clear),
    ),
  );
}
