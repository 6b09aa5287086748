// @ts-check
// Searches for the number of foes, or the value on a sheet, that gives the first side a chosen chance.

import { h } from "../../dom.js";
import { button, row } from "../../parts/controls.js";
import { longWork, workStatus } from "../../parts/long-work.js";
import { menu } from "../../parts/menu.js";
import { labelOf, percent } from "../../parts/words.js";
import { copiesOf, membersAt, placesIn, withMember } from "../../state/fights.js";
import { isSame } from "../../state/inputs.js";
import { changeFight } from "../../state/plans.js";
import { tab } from "../../state/store.js";

/** @import { Bench, Place } from "../../state/shapes.js" */
/** @typedef {{vary: string, title: string, place: Place, name: string, field: string, copies: number}} Lever */

const ASKED = "prepare balance";
/** @type {[string, number][]} */
const TARGETS = [
  ["Make it fair", 50],
  ["70/30", 70],
  ["90/10", 90],
];

/**
 * What could be changed of each foe: how many there are, and their health.
 * @param {Bench} bench
 * @param {string} party
 * @returns {Lever[]}
 */
function leversOf({ plan: { fight }, described }, party) {
  const [health] = described.health_fields;
  return placesIn(fight)
    .filter(({ side }) => side !== party)
    .flatMap((place) =>
      Object.entries(membersAt(fight, place)).flatMap(([name, member]) => {
        const who = fight.day ? `${name} (${place.side})` : name;
        /** @type {(field: string, title: string) => Lever} */
        const lever = (field, title) => ({
          vary: `${place.side}.${name}.${field}`,
          title,
          place,
          name,
          field,
          copies: copiesOf(member),
        });
        return [
          lever("copies", `The number of ${who}`),
          ...(health ? [lever(health, `${labelOf(health, described.sheet[health])} of ${who}`)] : []),
        ];
      }),
    );
}

/**
 * @param {Bench} bench
 * @param {{fight: {sides: object}}} body The request for this fight's odds.
 */
export function balancePanel(bench, body) {
  const { plan, described } = bench;
  const [party] = Object.keys(body.fight.sides);
  const levers = leversOf(bench, party);
  // One more of a lone foe is too big a step, so it is their health that changes.
  const usual = levers
    .toSorted((a, b) => b.copies - a.copies)
    .find(({ field, copies }) => (field === "copies") === copies > 1);
  const lever = levers.find(({ vary }) => vary === tab.get("prepare lever")) ?? usual ?? levers[0];
  const asked = tab.get(ASKED);
  const isAsked = isSame(asked?.about, [body, lever.vary]);
  if (asked && !isAsked) tab.set(ASKED, null);
  const work =
    isAsked &&
    longWork(
      "balance",
      "v1/fights/odds",
      { ...body, vary: lever.vary, target: `${party}=${asked.wanted}%` },
      described.digest,
    );
  if (work && work.reply && !work.loading && !work.start)
    settle(bench, lever, party, asked.wanted, work.reply.study.target);
  const press = (/** @type {[string, number]} */ [title, wanted]) =>
    button(title, () => tab.set(ASKED, { about: [body, lever.vary], wanted }), wanted === 50 ? "main" : "", {
      title: `Give ${party} a chance of ${wanted}%`,
    });
  return h(
    "div.stack.tight",
    { role: "group", "aria-label": "Balance", key: plan.key },
    row(TARGETS.map(press)),
    menu(
      "By changing",
      levers.map(({ vary, title }) => [vary, title]),
      lever.vary,
      (/** @type {string} */ vary) => tab.set("prepare lever", vary),
    ),
    work && workStatus(work),
  );
}

/**
 * @param {Bench} bench
 * @param {Lever} lever
 * @param {string} party
 * @param {number} wanted
 * @param {{value: number, chance: number, reached: boolean}} found
 */
function settle({ plan }, { title, place, name, field, vary }, party, wanted, { value, chance, reached }) {
  const member = { ...membersAt(plan.fight, place)[name], [field]: value };
  if (member.copies === 1) delete member.copies;
  const missed = reached
    ? ""
    : ` No value gives ${wanted}%, and this is the nearest, so try changing something else too.`;
  tab.set(ASKED, null);
  tab.set("prepare lever", vary);
  changeFight(
    plan,
    withMember(plan.fight, place, name, member),
    `${title} is now ${value}, which gives ${party} about ${percent(chance, 0)}.${missed}`,
  );
}
