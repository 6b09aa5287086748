// @ts-check
// The sides of a fight; or of a day, with its fights and rests in order.

import { h } from "../../dom.js";
import { actionButton, button, errorText, named, row } from "../../parts/controls.js";
import { select } from "../../parts/menu.js";
import { capital, labelOf, shown } from "../../parts/words.js";
import { failureAt } from "../../state/actions.js";
import { startEncounter } from "../../state/encounter.js";
import { newSideName, sidesAt, tidied, withDay, withMembers, withStage } from "../../state/fights.js";
import { changeFight } from "../../state/plans.js";
import { tab } from "../../state/store.js";
import { eventsByHand } from "../encounter/fields.js";
import { mayReplace } from "../encounter/setup.js";
import { sidePanel } from "./side.js";

/** @import { Bench, Stage } from "../../state/shapes.js" */

const WAITS = ["1 minute", "10 minutes", "1 hour", "8 hours"];

/** @param {Bench} bench */
export function dayPanels(bench) {
  const { plan, described } = bench;
  const { fight } = plan;
  const add = (/** @type {Stage} */ stage) => (
    changeFight(plan, withStage(fight, stage)),
    tab.set("prepare adding", undefined)
  );
  const between = [
    ["", "Add a rest…"],
    [
      "Events",
      eventsByHand(described)
        .filter((event) => !event.startsWith("combat_") && !Object.keys(described.event_details[event].fields).length)
        .map((event) => [JSON.stringify({ event }), labelOf(event, described.event_details[event])]),
    ],
    ["Time passes", WAITS.map((wait) => [JSON.stringify({ wait }), wait])],
  ];
  return [
    sidePanels(bench, null),
    fight.day ? fight.day.map((stage, at) => stagePanel(bench, stage, at)) : fightButtons(bench, null),
    h(
      "div.pair",
      {},
      named(
        "Add a rest",
        select(between, "", (/** @type {string} */ stage) => stage && add(JSON.parse(stage))),
      ),
      button("Add another fight", () => add({ sides: { [newSideName(fight, "foes")]: {} } })),
    ),
  ];
}

/** @type {(bench: Bench, stage: number | null) => unknown} */
const sidePanels = (bench, stage) =>
  h(
    "div.teams",
    {},
    Object.keys(sidesAt(bench.plan.fight, stage)).map((side) => sidePanel(bench, { stage, side })),
  );

/**
 * @param {Bench} bench
 * @param {number | null} stage
 */
function fightButtons({ plan }, stage) {
  const { fight } = plan;
  const whole = tidied(fight);
  const party = { sides: { ...whole.sides, ...sidesAt(whole, stage) } };
  const place = `play ${stage}`;
  const onstarted = () => void (location.hash = "#encounter");
  const play = () =>
    mayReplace() && startEncounter(plan.choice, { options: whole.options, party }, { place, onstarted });
  return [
    row(
      actionButton("Play this fight", play, "", {
        off: !Object.keys(party.sides).length,
        title: "Start it as an encounter, with everyone fresh",
      }),
      button("Add a side", () =>
        changeFight(plan, withMembers(fight, { stage, side: newSideName(fight, "others") }, {})),
      ),
    ),
    errorText(failureAt(place)),
  ];
}

/**
 * @param {Bench} bench
 * @param {Stage} stage
 * @param {number} at
 */
function stagePanel(bench, stage, at) {
  const { plan, described } = bench;
  const day = plan.fight.day ?? [];
  const fights = day.filter(({ sides }) => sides);
  const title = stage.sides
    ? `Fight ${fights.indexOf(stage) + 1}`
    : stage.event && Object.keys(stage).length === 1
      ? labelOf(stage.event, described.event_details[stage.event])
      : capital(shown(stage));
  const rest = day.toSpliced(at, 1);
  /** @type {(stages: Stage[], what?: string) => void} */
  const rearrange = (stages, what) => (tab.clear("prepare open"), changeFight(plan, withDay(plan.fight, stages), what));
  /** @type {(sign: string, word: string, to: number) => unknown} */
  const move = (sign, word, to) =>
    button(sign, () => rearrange(rest.toSpliced(to, 0, stage)), "plain", {
      disabled: !day[to],
      "aria-label": `Move ${title} ${word}`,
    });
  return h(
    "section.stack.stage",
    { "aria-label": title },
    h(
      "div.row.snug",
      {},
      h("h2.grow", {}, title),
      move("↑", "earlier", at - 1),
      move("↓", "later", at + 1),
      button("×", () => rearrange(rest, `${title} has been removed.`), "plain", {
        disabled: fights.length === 1 && Boolean(stage.sides),
        "aria-label": `Remove ${title}`,
      }),
    ),
    stage.sides && [sidePanels(bench, at), fightButtons(bench, at)],
  );
}
