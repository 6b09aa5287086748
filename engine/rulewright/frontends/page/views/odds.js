import { h } from "../dom.js";
import { oddsChart } from "../parts/chart.js";
import { card, fold, form, labelled, queryError, textBox } from "../parts/controls.js";
import { fieldsForm } from "../parts/forms.js";
import { menu } from "../parts/menu.js";
import { picker } from "../parts/picker.js";
import { changeChoice, currentChoice } from "../state/choice.js";
import { givenValues } from "../state/inputs.js";
import { describeQuery, isRival, rivalGroups, rulesOf, subjectOf } from "../state/rulesets.js";

export function oddsView() {
  const choice = currentChoice();
  const against = isRival(choice.ruleset, choice.against) ? choice.against : "";
  const comparing = menu("Compare with", [["", "Nothing"], ...rivalGroups(choice.ruleset)], against, (chosen) =>
    changeChoice({ against: chosen }),
  );
  const isReady = choice.request && !choice.error;
  return h(
    "div.split.odds",
    {},
    card(
      "Form",
      form(() => {}, picker(choice)),
    ),
    isReady && card("Comparison", comparing, narrowing(choice)),
    isReady && h("section.card.charted", { "aria-label": "Odds", tabIndex: 0 }, odds(choice, against)),
  );
}

/** Any question may be left to its default. */
const questionFields = ({ questions }) =>
  Object.fromEntries(
    Object.entries(questions).map(([name, type]) => [
      name,
      { ...type, optional: true, default: null, blank: "its default" },
    ]),
  );

function narrowing({ described, given, of, answers }) {
  const fields = () => [
    labelled(
      "Only when",
      textBox(given, (text) => changeChoice({ given: text })),
      "A test of the outputs, such as wounds > 0. The odds are then of those runs alone.",
    ),
    labelled(
      "The odds of",
      textBox(of, (text) => changeChoice({ of: text })),
      "One output, or a test such as wounds >= 5 and not fury. Empty for every output.",
    ),
    fieldsForm(questionFields(described), answers, (typed) => changeChoice({ answers: typed }), {
      described,
      form: "answers",
    }),
  ];
  return fold("narrowing", "Narrow the question", fields, Boolean(given || of || answers));
}

function odds({ ruleset, described, procedure, request: { subject, ...own }, given, of, answers }, against) {
  const more = {
    given: given?.trim() || undefined,
    of: of?.trim() ? [of.trim()] : undefined,
    answers: givenValues(questionFields(described), answers, { described }),
  };
  // An old chart stands in while the form is typed in, but never for other rules.
  const name = `${ruleset} ${against}`;
  const sides = [{ ...own, digest: described.digest }];
  if (against) {
    const rules = rulesOf(against);
    const { data: other, error } = describeQuery(against, rules);
    if (error || !other) return queryError(error);
    if (!subjectOf(other, subject))
      return [
        h("p.warning", {}, `${other.name} has nothing called “${procedure.name}” to compare.`),
        oddsChart(name, subject, sides, more),
      ];
    sides.push(sideFor(other, rules, subject, own));
  }
  return oddsChart(name, subject, sides, more);
}

/** The same inputs and options under other rules, less any that those rules do not have. */
export function sideFor(described, rules, subject, { inputs, options = {} }) {
  const shared = (values, fields) =>
    Object.fromEntries(Object.entries(values).filter(([name]) => Object.hasOwn(fields, name)));
  return {
    rules,
    digest: described.digest,
    inputs: shared(inputs, subjectOf(described, subject).inputs),
    options: shared(options, described.options),
  };
}
