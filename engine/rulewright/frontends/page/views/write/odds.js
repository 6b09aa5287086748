// A draft's odds against its base's. They open on what the draft changes, with inputs that show the change.

import { h } from "../../dom.js";
import { oddsChart } from "../../parts/chart.js";
import { button, card, fold, queryError, quiet, row } from "../../parts/controls.js";
import { fieldsForm } from "../../parts/forms.js";
import { menu } from "../../parts/menu.js";
import { request } from "../../state/api.js";
import { givenValues, startingInputs } from "../../state/inputs.js";
import { query } from "../../state/queries.js";
import { basesOf, describeQuery, mainSubject, subjectGroups, subjectOf } from "../../state/rulesets.js";
import { typed } from "../../state/store.js";
import { sideFor } from "../odds.js";

export function oddsPanel(key, source) {
  const baseId = basesOf(source).join("+");
  const own = describeQuery(`checked ${key}`, { source });
  const base = baseId ? describeQuery(baseId, { ruleset: baseId }) : { data: null };
  const change = baseId
    ? query(`difference ${key}`, source, (signal) =>
        request("v1/drafts/difference", { source, ruleset: baseId }, signal),
      )
    : {};
  const error = own.error ?? base.error;
  const isReady = own.data && base.data !== undefined && (change.data || !change.loading);
  const body = error
    ? queryError(error)
    : isReady
      ? comparison(key, source, own.data, base.data, baseId, change.data?.difference)
      : quiet("Looking for what this draft changes…");
  return card("Odds", h("h2", {}, "Odds"), body);
}

function comparison(key, source, described, base, baseId, difference) {
  const chosen = typed(`odds ${key}`);
  const groups = subjectGroups(described);
  const isChosen = Boolean(subjectOf(described, chosen.values.subject));
  const found =
    difference &&
    subjectOf(described, `${difference.kind}/${difference.name}`) &&
    `${difference.kind}/${difference.name}`;
  const subject = isChosen ? chosen.values.subject : found || mainSubject(described);
  if (!subject) return quiet("There is nothing to roll yet.");
  const procedure = subjectOf(described, subject);
  const shows = subject === found ? difference : { inputs: startingInputs(procedure) };
  const inputs = (isChosen && chosen.values.inputs) || shows.inputs;
  const context = { described, form: `draft ${subject}` };
  const own = { rules: { source }, inputs: givenValues(procedure.inputs, inputs, context), options: shows.options };
  const sides = base && subjectOf(base, subject) ? [sideFor(base, { ruleset: baseId }, subject, own), own] : [own];
  return [
    menu("Procedure", groups, subject, (next) => chosen.change({ subject: next, inputs: null })),
    isChosen &&
      found &&
      (subject !== found || chosen.values.inputs) &&
      row(button("Show what this draft changes", chosen.clear)),
    inputs === shows.inputs && shows.example && quiet(`With the inputs of the example “${shows.example}”.`),
    Object.keys(procedure.inputs).length > 0 &&
      fold("draft inputs", "Inputs", () =>
        fieldsForm(procedure.inputs, inputs, (values) => chosen.change({ subject, inputs: values }), context),
      ),
    oddsChart(key, subject, sides, { answers: shows.answers }),
  ];
}
