// Chooses a ruleset and a procedure, and fills in its form, for Play and Odds.

import { h } from "../dom.js";
import { changeChoice, chooseRuleset, chooseSubject, LINKED } from "../state/choice.js";
import { nameOf } from "../state/drafts.js";
import { draftIn, nameOfChoice, partsOf, rulesetGroups, stackable, subjectGroups } from "../state/rulesets.js";
import { button, chip, fold, notice, queryError, quiet, row } from "./controls.js";
import { fieldsForm } from "./forms.js";
import { menu } from "./menu.js";

/**
 * A ruleset, and the house rules that are stacked on it.
 * @type {(choice: string, onchange: (choice: string) => unknown, how?: {title?: string, more?: any[]}) => unknown[]}
 */
export function rulesetMenus(choice, onchange, { title = "Ruleset", more = [] } = {}) {
  const [base, ...stacked] = partsOf(choice);
  const without = (part) => onchange([base, ...stacked.filter((each) => each !== part)].join("+"));
  const offered = stackable(choice);
  return [
    menu(title, [...rulesetGroups(), ...more], base, onchange),
    stacked.length > 0 &&
      row(stacked.map((part) => chip(nameOfChoice(part), () => without(part), `Take off ${nameOfChoice(part)}`))),
    offered.length > 0 &&
      menu(
        "Add a house rule",
        [["", stacked.length ? "No more" : "None"], ...offered],
        "",
        (part) => part && onchange(`${choice}+${part}`),
      ),
  ];
}

export function picker(choice) {
  const { ruleset, described, procedure, subject } = choice;
  const draft = draftIn(ruleset);
  const seen = button("Got it", () => changeChoice({ since: Date.now() }));
  return [
    choice.hasGone && notice("The ruleset that was chosen here has been deleted.", seen),
    rulesetMenus(ruleset, chooseRuleset, {
      more: ruleset === LINKED ? [["From a link", [[LINKED, "The linked draft"]]]] : [],
    }),
    draft?.edited > (choice.since ?? 0) &&
      !choice.error &&
      notice(`“${nameOf(draft.source)}” has been edited. The new rule is in use.`, seen),
    queryError(choice.error),
    described && fileErrors(described),
    described && !procedure && h("p", {}, "This ruleset has nothing to roll."),
    procedure && [
      menu("Procedure", subjectGroups(described), subject, chooseSubject),
      quiet(procedure.description),
      // One with outputs has something to show even when it finds no one.
      procedure.needs_encounter &&
        !Object.keys(procedure.outputs).length &&
        notice(
          "This finds its own targets, so it needs an encounter.",
          h("a.target", { href: "#encounter" }, "Go to Encounter"),
        ),
      forms(choice),
    ],
  ];
}

function forms({ described, procedure, subject, inputs, options, request }) {
  const optionsForm = () =>
    fieldsForm(described.options, options, (typed) => changeChoice({ options: typed }), { described, form: "options" });
  return [
    h(
      "div.stack",
      { key: subject },
      fieldsForm(procedure.inputs, inputs, (typed) => changeChoice({ subject, inputs: typed }), {
        described,
        form: subject,
      }),
    ),
    Object.keys(described.options).length > 0 &&
      fold("options", "Options", optionsForm, Object.keys(request.options).length > 0),
  ];
}

export function fileErrors({ problems }) {
  const errors = problems.filter(({ severity }) => severity === "error");
  return (
    errors.length > 0 && [
      notice("Its file has errors, so the last good version is in use."),
      errors.map(({ file, line, message }) => h("p.error", {}, `${file}, line ${line}: ${message}`)),
    ]
  );
}
