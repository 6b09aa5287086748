// @ts-check
// What each answer to a question, or each action, does to the chance of winning. It is worked out only when asked for.

import { h } from "../../dom.js";
import { barTable } from "../../parts/chart.js";
import { button, row } from "../../parts/controls.js";
import { longWork, SEED, shownWork } from "../../parts/long-work.js";
import { remarks } from "../../parts/study.js";
import { capital, percent } from "../../parts/words.js";
import { requestFor } from "../../state/encounter.js";
import { isPaused, soFar } from "../../state/runs.js";
import { tab } from "../../state/store.js";

/** @import { Chance, Described, Values } from "../../state/shapes.js" */
/** @typedef {{who: string, side: string, headline: string, summary: string[], advice: {label: string, wins: Chance, survives: Chance}[]}} Advice */

/**
 * It is about the question that is waiting, if there is one, and otherwise about whoever has the turn.
 * @param {{saved: Values, rules: {source: string}, described: Described}} fight
 * @param {string} title Of its button.
 */
export function advicePanel({ saved, rules, described }, title) {
  // An encounter from the first release has no revision until it is next changed.
  const moment = saved.revision ?? "as stored";
  if (tab.get("advised") !== moment) return row(button(title, () => tab.set("advised", moment)));
  const { action, body, result } = saved.last ?? {};
  const paused = isPaused(saved.last) && { action, request: { ...body, ...soFar(result) } };
  const asked = { ...requestFor(saved.encounter, rules), ...paused, seed: SEED };
  return h(
    "div",
    { role: "group", "aria-label": "Advice" },
    shownWork(longWork("advice", "v1/encounters/advise", asked, described.digest), told),
  );
}

/** @param {Advice} reply */
function told({ who, side, headline, summary, advice }) {
  const rows = advice.map(({ label, wins, survives }) => ({
    label: capital(label),
    chances: [wins.chance],
    cells: [percent(wins.chance, 0), percent(survives.chance, 0)],
  }));
  return [
    h("p", {}, h("strong", {}, headline)),
    rows.length > 0 &&
      barTable("The chances after each choice", { columns: [`win for ${side}`, `${who} survives`], rows }, 1),
    remarks(summary),
  ];
}
