// @ts-check
// Builds a fight or a day, with its chances beside it.

import { h } from "../dom.js";
import { card, notice, queryError } from "../parts/controls.js";
import { openPlan } from "../state/plans.js";
import { describeQuery, isHere, rulesOf } from "../state/rulesets.js";
import { dayPanels } from "./prepare/day.js";
import { planPanel } from "./prepare/plan.js";
import { resultPanels } from "./prepare/results.js";

export function prepareView() {
  const plan = openPlan();
  const rules = rulesOf(plan.choice);
  const { data: described, error } = isHere(plan.choice)
    ? describeQuery(plan.choice, rules)
    : { data: null, error: null };
  const bench = described && !error && { plan, rules, described };
  const problem = isHere(plan.choice)
    ? queryError(error)
    : notice("The rules of this fight are no longer here. Choose others for it: its characters are kept.");
  const [glance, report] = bench ? resultPanels(bench) : [];
  return h(
    "div.prepare",
    {},
    glance,
    h(
      "div.stack.building",
      { key: plan.key },
      planPanel(plan, bench),
      bench ? dayPanels(bench) : card("Problem", problem),
    ),
    report,
  );
}
