// @ts-check
// The chances of the fight or the day that is being prepared, and its report.

import { h } from "../../dom.js";
import { button, card, fold, notice, quiet } from "../../parts/controls.js";
import { longWork, SEED, workStatus } from "../../parts/long-work.js";
import { menu } from "../../parts/menu.js";
import { report, standings } from "../../parts/study.js";
import { whatIf } from "../../parts/what-if.js";
import { capital, counted } from "../../parts/words.js";
import { copiesOf, membersAt, placesIn, tidied, whatIsMissing } from "../../state/fights.js";
import { own } from "../../state/inputs.js";
import { changeFight, lastEdit } from "../../state/plans.js";
import { isRival, rivalGroups, rulesOf } from "../../state/rulesets.js";
import { typed } from "../../state/store.js";
import { NO_TACTICS, telling } from "../encounter/chances.js";
import { balancePanel } from "./balance.js";
import { sampleButtons } from "./plan.js";
import { sheetsQuery } from "./side.js";

/** @import { Work } from "../../parts/long-work.js" */
/** @import { Bench } from "../../state/shapes.js" */

export const ODDS = "v1/fights/odds";
const TRIFLE = { sides: { one: { A: {} }, other: { B: {} } } };

/**
 * A line that a phone keeps in view, and the whole report.
 * @param {Bench} bench
 */
export function resultPanels(bench) {
  const { plan, rules, described } = bench;
  const edit = lastEdit(plan);
  const undo =
    edit &&
    notice(
      edit.what,
      button("Undo", () => changeFight(plan, edit.before)),
      button("×", () => changeFight(plan, plan.fight), "plain", { "aria-label": "Close this notice" }),
    );
  const missing = described.fight ? whatIsMissing(plan.fight) : NO_TACTICS;
  // A trifling fight has the rules loaded where fights are played, while the real one is still being picked.
  if (missing && described.fight)
    longWork("warming", ODDS, { ...rules, fight: TRIFLE, runs: 1, rounds: 1 }, described.digest);
  if (missing)
    return [
      glance(missing),
      h("div.stack.results", {}, card("Chances", undo, h("p", {}, missing), sampleButtons(plan))),
    ];
  const { values, change } = typed(`prepare ${plan.key}`);
  const against = isRival(plan.choice, values.against) ? values.against : "";
  const body = { ...rules, fight: tidied(plan.fight), seed: SEED };
  const work = longWork(
    "prepared",
    ODDS,
    { ...body, versus: against ? rulesOf(against) : undefined },
    described.digest,
  );
  const study = work.reply?.study;
  const odds = study?.results[0].odds[0];
  const comparing = menu(
    "Compare with",
    [["", "Nothing"], ...rivalGroups(plan.choice)],
    against,
    (/** @type {string} */ chosen) => change({ against: chosen }),
  );
  return [
    glance(work.error?.message ?? study?.headline ?? (work.start ? "Stopped." : "Working it out…")),
    h(
      "div.stack.results",
      {},
      card("Chances", figures(work), balancePanel(bench, body), undo),
      study && card("Report", report(study)),
      card(
        "More questions",
        fold("prepare what if", "What if…", () =>
          whatIf("prepare what if", ODDS, body, described, subjects(bench), odds),
        ),
        fold("prepare compare", "Under a house rule", () => comparing, Boolean(against)),
        fold("prepare tell", "Tell one fight", () => telling(ODDS, body, odds, described.digest)),
      ),
    ),
  ];
}

/** @param {Bench} bench */
const subjects = (bench) =>
  placesIn(bench.plan.fight).flatMap((place) => {
    const members = Object.entries(membersAt(bench.plan.fight, place));
    if (!members.length) return [];
    const { data, loading } = sheetsQuery(bench, place);
    return [
      { key: place.side, title: `All of ${capital(place.side)}` },
      ...members.map(([name, member]) => ({
        key: `${place.side}.${name}`,
        title: bench.plan.fight.day ? `${name} (${place.side})` : name,
        copies: copiesOf(member),
        made: loading ? undefined : own(data, name),
      })),
    ];
  });

/** @param {string} text */
const glance = (text) =>
  button(text, () => document.querySelector(".results")?.scrollIntoView(), "at-a-glance", {
    title: "Go to the report",
  });

/**
 * The upshot, in a sentence and as bars.
 * @param {Work} work
 */
export function figures(work) {
  const study = work.reply?.study;
  const { runs } = study?.results[0].odds[0] ?? {};
  const basis = runs
    ? `From ${counted(runs, study.results[0].days ? "day" : "fight")}, played by the ruleset's tactics.`
    : "Worked out exactly.";
  return h(
    "div.stack.figures",
    {},
    study && [h("p.headline", {}, study.headline), standings(study)],
    workStatus(work) || (study && quiet(basis)),
  );
}
