// Starts an encounter, changes its rules, and saves it to a file or opens one.

import { h } from "../../dom.js";
import { actionButton, button, card, fold, form, notice, quiet, row } from "../../parts/controls.js";
import { opener } from "../../parts/files.js";
import { rulesetMenus } from "../../parts/picker.js";
import { downloadEncounter } from "../../parts/storage-alert.js";
import {
  changeRules,
  choiceOf,
  keepRulesAsDraft,
  openEncounterFile,
  savedEncounter,
  startEncounter,
} from "../../state/encounter.js";
import { firstRuleset, isHere, kitOf, nameOfChoice, sampleFights } from "../../state/rulesets.js";
import { isPaused } from "../../state/runs.js";
import { typed } from "../../state/store.js";
import { failure } from "./fields.js";

export const mayReplace = () =>
  !savedEncounter()?.encounter.log.length ||
  confirm("Replace the encounter that is open? Save it first if you want to keep it.");

export function setupPanel(fight) {
  const opening = opener("Open a file", ".json", (text) => mayReplace() && openEncounterFile(text));
  if (!fight) {
    const intro = h(
      "p",
      {},
      "An encounter keeps track of a fight: who is in it, whose turn it is, and their wounds and conditions. ",
      "To pick heroes by level, paste a stat block or balance the sides, start in ",
      h("a", { href: "#prepare" }, "Prepare"),
      ".",
    );
    return card("Encounter", h("h2", {}, "A new encounter"), intro, starter(), row(opening), failure("setup"));
  }
  const choice = choiceOf(fight.saved);
  const copy = !choice && [
    quiet(`Played under its own copy of ${fight.described?.name ?? "its rules"}, which is not among your drafts.`),
    row(button("Keep those rules as a draft", keepRulesAsDraft)),
  ];
  return card(
    "Encounter",
    copy || quiet(`Played under ${nameOfChoice(choice)}.`),
    fold("change rules", "Change the rules", () => [
      quiet("The characters and the log stay."),
      rulesetMenus(choice ?? "", changeRules, {
        title: "Play under",
        more: isHere(choice) ? [] : [[choice ?? "", "Its own rules"]],
      }),
    ]),
    fold("start another", "Start another", () => starter(choice)),
    row(button("Save to a file", downloadEncounter), opening),
    isPaused(fight.saved.last) &&
      notice("An action is under way, and will not be in the file. To have it there, answer its question first."),
    failure("setup"),
  );
}

function starter(current) {
  const { values, change } = typed("new encounter");
  // A kit has the stock characters and the whole attack that a fight needs.
  const choice = [values.choice, current, kitOf(firstRuleset()), firstRuleset()].find((each) => each && isHere(each));
  const start = (under, more) => mayReplace() && startEncounter(under, more);
  return form(
    () => start(choice),
    rulesetMenus(choice, (chosen) => change({ choice: chosen })),
    kitOf(choice) &&
      quiet(`For weapons, stock characters and the whole attack, choose ${nameOfChoice(kitOf(choice))}.`),
    row(
      actionButton("Start an encounter", null, "main"),
      sampleFights(choice).map((each) =>
        actionButton(`Try a sample: ${each.name}`, () => start(each.choice, { fight: each.id })),
      ),
    ),
  );
}
