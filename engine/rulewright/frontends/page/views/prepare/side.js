// @ts-check
// One side: who is on it, and the ways to add more.

import { h } from "../../dom.js";
import { button, chip, form, labelled, nameBox, named, quiet, row, textBox } from "../../parts/controls.js";
import { listedText, steppedFields, stockSearch } from "../../parts/stock.js";
import { capital } from "../../parts/words.js";
import { request } from "../../state/api.js";
import {
  copiesOf,
  filledIn,
  membersAt,
  namesAround,
  placesIn,
  renamed,
  sidesAt,
  without,
  withMember,
  withMembers,
  withSides,
} from "../../state/fights.js";
import { changeFight, forgetParty, keepParty, partiesFor, unused } from "../../state/plans.js";
import { query } from "../../state/queries.js";
import { tab } from "../../state/store.js";
import { memberRow } from "./member.js";
import { pastedBlocks } from "./paste.js";

/** @import { Entry } from "../../parts/stock.js" */
/** @import { Bench, Fight, Place } from "../../state/shapes.js" */

const MOST_LISTED = 60;

/** @type {Record<string, (bench: Bench, place: Place) => unknown>} */
const WAYS = { Search: stockList, Paste: pastedBlocks, "Kept parties": keptParties };

/** @type {(fight: Fight, place: Place) => boolean} */
const isParty = (fight, { stage, side }) => stage === null && side === Object.keys(fight.sides)[0];

/**
 * @param {Bench} bench
 * @param {Place} place
 */
export function sidePanel(bench, place) {
  const { plan } = bench;
  const { fight } = plan;
  const { stage, side } = place;
  const [sides, members] = [sidesAt(fight, stage), membersAt(fight, place)];
  const names = Object.keys(members);
  const id = `${stage} ${side}`;
  const hasKept = isParty(fight, place) && partiesFor(bench.described.system).length > 0;
  // An empty side starts open, and once in use it stays so.
  const way = tab.get(`prepare open ${id}`) ?? (names.length ? "" : hasKept ? "Kept parties" : "Search");
  const choose = (/** @type {string} */ chosen) => tab.set(`prepare open ${id}`, chosen);
  const hold = () => void (tab.get(`prepare open ${id}`) === undefined && choose(way));
  const others = placesIn(fight)
    .map((each) => each.side)
    .filter((each) => each !== side);
  const rename = (/** @type {string} */ name) =>
    changeFight(plan, withSides(fight, stage, renamed(sides, side, unused(name, others))));
  const isSpare = Object.keys(sides).length > (fight.day ? 1 : 2);
  const remove = () =>
    changeFight(plan, withSides(fight, stage, without(sides, side)), `The side “${side}” has been removed.`);
  const sheets = names.length > 0 && sheetsQuery(bench, place);
  return h(
    "section.card.team",
    { "aria-label": capital(side) },
    row(
      h("div.grow", {}, named("Name of this side", nameBox(side, rename))),
      button(way ? "Done" : "Add…", () => choose(way ? "" : "Search"), "", { "aria-expanded": String(Boolean(way)) }),
      isSpare && button("×", remove, "plain", { "aria-label": `Remove the side ${side}` }),
    ),
    // It stands above those who are added, so that it does not move from one press to the next.
    way &&
      h(
        "div.stack.adding",
        { onpointerdown: hold, onkeydown: hold, onclick: hold },
        h(
          "div.row.snug.tabs",
          {},
          Object.keys(WAYS).map((each) =>
            button(each, () => choose(each), "plain", { "aria-pressed": String(each === way) }),
          ),
        ),
        WAYS[way](bench, place),
      ),
    names.map((name, at) => memberRow(bench, place, name, `${id} ${at}`, sheets)),
  );
}

/**
 * The side's sheets as the rules make them, since a number such as a level may decide the rest.
 * @param {Bench} bench
 * @param {Place} place
 */
export function sheetsQuery({ plan, rules, described }, place) {
  const members = membersAt(plan.fight, place);
  const single = Object.entries(filledIn(members)).map(([name, member]) => [name, without(member, "copies")]);
  const body = { ...rules, party: { sides: { side: Object.fromEntries(single) } } };
  const load = async (/** @type {AbortSignal} */ signal) =>
    (await request("v1/encounters/new", body, signal)).view.characters;
  return query(`sheets ${plan.key} ${plan.choice} ${place.stage} ${place.side}`, [body, described.digest], load, 100);
}

/**
 * @param {Bench} bench
 * @param {Place} place
 */
function stockList({ plan, described }, place) {
  const { fight } = plan;
  const members = membersAt(fight, place);
  const { found, controls, hint, isTyped } = stockSearch(`prepare search ${place.stage} ${place.side}`, described);
  // Heroes, who have something like a level, come first for the party. Then come those of whom anything is listed.
  const rank = (/** @type {Entry} */ { sheet }) =>
    steppedFields(described, sheet).length ? (isParty(fight, place) ? 0 : 3) : listedText(described, sheet) ? 1 : 2;
  if (!isTyped) found.sort((a, b) => rank(a) - rank(b));
  const plainOne = (/** @type {string} */ key) => Object.keys(members).findLast((name) => members[name].like === key);
  const fresh = (/** @type {string} */ label) => unused(label, namesAround(fight, place));

  /** @param {Entry} entry */
  function add({ key, label, sheet }) {
    const same = plainOne(key);
    if (same?.startsWith(label))
      return changeFight(
        plan,
        withMember(fight, place, same, { ...members[same], copies: copiesOf(members[same]) + 1 }),
      );
    // Whoever joins a side has what was set for the last, such as their level.
    const last = Object.values(members).at(-1) ?? {};
    const followed = steppedFields(described, sheet).filter(([name]) => last.like && name in last);
    changeFight(
      plan,
      withMember(fight, place, fresh(label), {
        like: key,
        ...Object.fromEntries(followed.map(([name]) => [name, last[name]])),
      }),
    );
  }

  /** @param {Entry} entry */
  function choice(entry) {
    const count = Object.values(members)
      .filter(({ like }) => like === entry.key)
      .reduce((sum, each) => sum + copiesOf(each), 0);
    const words = [
      h("span.name", {}, entry.label, h("small", {}, listedText(described, entry.sheet))),
      h("strong", {}, count ? `× ${count}` : "+"),
    ];
    return button(words, () => add(entry), "", {
      key: entry.key,
      "aria-label": `Add ${entry.label}`,
      title: entry.description,
    });
  }

  const blank = () => changeFight(plan, withMember(fight, place, fresh("Someone"), {}));
  return form(
    () => isTyped && found[0] && add(found[0]),
    controls,
    h(
      "div.choices",
      {},
      found.slice(0, MOST_LISTED).map(choice),
      found.length > MOST_LISTED && quiet(`And ${found.length - MOST_LISTED} more. ${hint}`),
      !found.length && quiet(`No one matches. ${hint}`),
      button("A blank sheet", blank, "plain"),
    ),
  );
}

/**
 * @param {Bench} bench
 * @param {Place} place
 */
function keptParties({ plan, described: { system } }, place) {
  const { fight } = plan;
  const members = membersAt(fight, place);
  const name = tab.get("prepare party") ?? Object.keys(members).join(", ");
  const kept = partiesFor(system);

  /** @param {(typeof kept)[0]} party */
  function entry(party) {
    const elsewhere = namesAround(fight, place).filter((each) => !(each in members));
    const joining = Object.entries(party.members).map(([each, member]) => [unused(each, elsewhere), member]);
    const add = () =>
      changeFight(
        plan,
        withMembers(fight, place, { ...members, ...Object.fromEntries(joining) }),
        `Added “${party.name}”.`,
      );
    const forget = () => void (confirm(`Forget “${party.name}”?`) && forgetParty(party.key));
    return chip(
      button(party.name, add, "plain", { "aria-label": `Add ${party.name}` }),
      forget,
      `Forget ${party.name}`,
    );
  }

  return [
    kept.length
      ? h("div.row.kept", {}, kept.map(entry))
      : quiet("A party that you keep can be added to any later fight."),
    Object.keys(members).length > 0 &&
      form(
        () => keepParty(name.trim(), system, filledIn(members)),
        h(
          "div.entry",
          {},
          labelled(
            "Keep this side as",
            textBox(name, (/** @type {string} */ text) => tab.set("prepare party", text), { required: true }),
          ),
          h("button", {}, kept.some((each) => each.name === name.trim()) ? "Keep again" : "Keep"),
        ),
      ),
  ];
}
