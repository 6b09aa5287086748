// Controls that several of the encounter's forms have.

import { h } from "../../dom.js";
import { errorText, labelled, textBox } from "../../parts/controls.js";
import { failureAt } from "../../state/actions.js";

/** By name, so that the sides keep their places however the order falls; and backwards, so that Heroes come before Foes. */
export const bySide = (a, b) => b.localeCompare(a);
export const sidesIn = (view) =>
  [...new Set(view.order.map((name) => view.characters[name].side).filter(Boolean))].sort(bySide);
export const namePairs = (view) => view.order.map((name) => [name, name]);

/**
 * The rest are raised by the engine alone.
 * @type {(described: {events: string[]}) => string[]}
 */
export const eventsByHand = ({ events }) =>
  events.filter((name) => !["turn_start", "turn_end", "round_end", "went_out", "edited"].includes(name));

/** An action's error is shown where it was asked for, which may be far from the turn's own panel. */
export const failure = (place) => h("div.stack", { "data-outcome": place }, errorText(failureAt(place)));

export function sideBox(view, side, onchange) {
  const box = labelled("Side", textBox(side, onchange, { list: "sides", placeholder: "none" }));
  return [
    box,
    h(
      "datalist",
      { id: "sides" },
      sidesIn(view).map((value) => h("option", { value })),
    ),
  ];
}

/** Where the rules give no full health, it is the most that they have had. */
export const fullOf = (health) => health?.full ?? health?.most;

export const withHealth = (name, { health }) =>
  health ? `${name} (${health.left}${fullOf(health) ? `/${fullOf(health)}` : ""})` : name;
