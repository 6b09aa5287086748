// Everyone in the encounter, by side: whose turn it is, their health and conditions, and who is out.

import { h } from "../../dom.js";
import { actionButton, button, chip } from "../../parts/controls.js";
import { capital, labelOf, shown } from "../../parts/words.js";
import { act } from "../../state/encounter.js";
import { tab } from "../../state/store.js";
import { isDown, readyAttack, sideOf } from "./attack.js";
import { fullOf, sidesIn } from "./fields.js";
import { aiming } from "./own-actions.js";
import { sheetPanel } from "./sheet.js";

export function table(fight) {
  const { view } = fight;
  const ready = view.order.length > 0 && readyAttack(fight);
  const { action, chosen, choose } = ready ? aiming(fight, ready.mover) : {};
  const attack = action ? { aimedAt: chosen, aim: choose } : ready || null;
  const sides = Map.groupBy(view.order, (name) => sideOf(view, name));
  const names = [...sidesIn(view), null].filter((name) => sides.has(name));
  const side = (name) => {
    const members = sides.get(name);
    const standing = members.filter((each) => !isDown(view.characters[each])).length;
    const title = name === null ? (sides.size > 1 ? "On no side" : "Characters") : capital(name);
    const heading = h(
      "div.row",
      {},
      h("h2.grow", {}, title),
      h("span.quiet", {}, `${standing} of ${members.length} standing`),
    );
    return h(
      "section.card.side",
      { key: name, "aria-label": title },
      heading,
      members.map((each) => characterRow(each, fight, attack)),
    );
  };
  return names.length > 0 && h("div.sides", {}, names.map(side));
}

function characterRow(name, fight, attack) {
  const { view, described } = fight;
  const character = view.characters[name];
  const isOpen = Boolean(tab.get(`sheet ${name}`));
  const isTarget = Boolean(attack?.aimedAt.includes(name));
  const state = character.out
    ? "out"
    : character.defeated
      ? "defeated"
      : view.turn === name
        ? "to act"
        : isTarget && "target";
  const summary = [
    h("span.place", { title: "Place in the order" }, view.order.indexOf(name) + 1),
    h("span.name", {}, h("strong", {}, name), state && h("span.state", {}, state)),
    health(character, described.sheet),
  ];
  const aim = attack?.aim
    ? { onclick: () => attack.aim(name), title: `Aim at ${name}`, "aria-pressed": String(isTarget) }
    : { onclick: () => tab.set(`sheet ${name}`, !isOpen) };
  return h(
    `article.character.${view.turn === name ? "has-turn" : ""}.${isDown(character) ? "down" : ""}`,
    { key: name, "aria-label": name, "aria-current": view.turn === name ? "true" : null },
    h(
      "div.glance",
      {},
      h("button.who", { type: "button", ...aim }, summary),
      button("Sheet", () => tab.set(`sheet ${name}`, !isOpen), "plain", { "aria-expanded": String(isOpen) }),
    ),
    character.conditions.length > 0 &&
      (isOpen || !character.out) &&
      h(
        "div.row.conditions",
        {},
        character.conditions
          .filter(({ included }) => isOpen || !included)
          .map((condition) => conditionChip(name, condition, described)),
      ),
    isOpen && sheetPanel(name, fight),
  );
}

/** A ruleset that does not say what health is has its first numbers shown instead. */
function health({ health: now, sheet }, fields) {
  if (!now) {
    const numbers = Object.keys(sheet)
      .filter((name) => typeof sheet[name] === "number" && !fields[name]?.advanced)
      .slice(0, 2);
    return h(
      "span.health.quiet",
      {},
      numbers.map((name) => `${labelOf(name, fields[name])} ${shown(sheet[name])}`).join(", "),
    );
  }
  const [left, full] = [now.left, fullOf(now)];
  const max = full ?? Math.max(left, 1);
  const meter = h("meter", {
    min: 0,
    max,
    low: max * 0.3,
    high: max * 0.6,
    optimum: max,
    value: Math.max(0, Math.min(left, max)),
    "aria-label": "Health",
  });
  return h("span.health", {}, meter, h("span.figure", {}, full ? `${shown(left)}/${shown(full)}` : shown(left)));
}

function conditionChip(name, condition, described) {
  const rule = described.conditions[condition.name];
  const label = labelOf(condition.name, rule);
  const end = !condition.included && (() => act("end", { condition: condition.name, name }));
  return chip(capital(condition.text), end, `End ${label} on ${name}`, { as: actionButton, title: rule?.description });
}
