// @ts-check
// Searches for the number of foes, or the value on a sheet, that gives the first side a chosen chance.

import { h } from "../../dom.js";
import { button, row } from "../../parts/controls.js";
import { longWork, workStatus } from "../../parts/long-work.js";
import { menu } from "../../parts/menu.js";
import { labelOf, percent } from "../../parts/words.js";
import { copiesOf, membersAt, placesIn, withMember } from "../../state/fights.js";
import { isSame, own } from "../../state/inputs.js";
import { changeFight } from "../../state/plans.js";
import { tab } from "../../state/store.js";

/** @import { Bench, Place, Values } from "../../state/shapes.js" */
/** @typedef {{vary: string, title: string, place: Place, name: string, field: string}} Lever One number of one foe. */
/** @typedef {{title: string, levers: Lever[]}} Way Each lever is tried only if those before it fall short. */
/** @typedef {{value: number, chance: number, reached: boolean}} Found */

const ASKED = "prepare balance";
/** @type {[string, number][]} */
const TARGETS = [
  ["Make it fair", 50],
  ["70/30", 70],
  ["90/10", 90],
];

/**
 * What could be changed of each foe: how many there are, and their health. Those with the most health between them come first.
 * @param {Bench} bench
 * @param {string} party
 * @returns {Way[]}
 */
function waysOf({ plan: { fight }, described }, party) {
  const [field] = described.health_fields;
  const healthOf = (/** @type {Values} */ member) =>
    Number(member[field] ?? own(described.characters, member.like)?.sheet[field] ?? described.sheet[field]?.default) ||
    1;
  const foes = placesIn(fight)
    .filter(({ side }) => side !== party)
    .flatMap((place) =>
      Object.entries(membersAt(fight, place)).map(([name, member]) => ({
        place,
        name,
        copies: copiesOf(member),
        health: healthOf(member),
      })),
    )
    .sort((a, b) => b.copies * b.health - a.copies * a.health);
  return foes.flatMap(({ place, name, copies }) => {
    const who = fight.day ? `${name} (${place.side})` : name;
    /** @type {(field: string, title: string) => Lever} */
    const lever = (field, title) => ({ vary: `${place.side}.${name}.${field}`, title, place, name, field });
    const alone = (/** @type {Lever} */ only) => ({ title: only.title, levers: [only] });
    const number = lever("copies", `The number of ${who}`);
    if (!field) return [alone(number)];
    const label = labelOf(field, described.sheet[field]);
    const health = lever(field, `${label} of ${who}`);
    // One more of a lone foe is too big a step.
    if (copies === 1) return [alone(health), alone(number)];
    return [{ title: `${number.title}, then their ${label}`, levers: [number, health] }, alone(number), alone(health)];
  });
}

/**
 * @param {Bench} bench
 * @param {{fight: {sides: object}}} body The request for this fight's odds.
 */
export function balancePanel(bench, body) {
  const [party] = Object.keys(body.fight.sides);
  const ways = waysOf(bench, party);
  const way = ways.find(({ title }) => title === tab.get("prepare way")) ?? ways[0];
  const about = [body, way.title];
  if (tab.get(ASKED) && !isSame(tab.get(ASKED).about, about)) tab.set(ASKED, null);
  const press = (/** @type {[string, number]} */ [title, wanted]) =>
    button(
      title,
      () => (tab.set("prepare way", way.title), tab.set(ASKED, { about, wanted, found: [] })),
      wanted === 50 ? "main" : "",
      {
        title: `Give ${party} a chance of ${wanted}%`,
      },
    );
  return h(
    "div.stack.tight",
    { role: "group", "aria-label": "Balance", key: bench.plan.key },
    row(TARGETS.map(press)),
    menu(
      "By changing",
      ways.map(({ title }) => [title, title]),
      way.title,
      (/** @type {string} */ title) => tab.set("prepare way", title),
    ),
    tab.get(ASKED) && workStatus(search(bench, body, way, party)),
  );
}

/**
 * The fight is changed only once the last lever has been set.
 * @param {Bench} bench
 * @param {object} body
 * @param {Way} way
 * @param {string} party
 */
function search(bench, body, { levers }, party) {
  /** @type {{wanted: number, found: Found[]}} */
  const asked = tab.get(ASKED);
  const set = Object.fromEntries(asked.found.map(({ value }, at) => [levers[at].vary, value]));
  const question = { ...body, set, vary: levers[asked.found.length].vary, target: `${party}=${asked.wanted}%` };
  const work = longWork("balance", "v1/fights/odds", question, bench.described.digest);
  if (!work.reply || work.loading || work.start) return work;
  const found = [...asked.found, work.reply.study.target];
  const isOver = work.reply.study.target.reached || found.length === levers.length;
  tab.set(ASKED, isOver ? null : { ...asked, found });
  if (isOver) settle(bench, levers, found, party, asked.wanted);
  return work;
}

/**
 * @param {Bench} bench
 * @param {Lever[]} levers
 * @param {Found[]} found
 * @param {string} party
 * @param {number} wanted
 */
function settle({ plan }, levers, found, party, wanted) {
  const { place, name } = levers[0];
  const member = { ...membersAt(plan.fight, place)[name] };
  found.forEach(({ value }, at) => (member[levers[at].field] = value));
  if (member.copies === 1) delete member.copies;
  const { chance, reached } = found[found.length - 1];
  const told = [
    ...found.map(({ value }, at) => `${levers[at].title}: ${value}.`),
    `That gives ${party} about ${percent(chance, 0)}.`,
    !reached && `No value gives ${wanted}%, so try changing something else too.`,
  ];
  changeFight(plan, withMember(plan.fight, place, name, member), told.filter(Boolean).join(" "));
}
