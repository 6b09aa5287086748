// Whose turn it is, their attack, and what came of it. On a phone these fit one screen, and nothing moves between presses.

import { h } from "../../dom.js";
import { actionButton, errorText, fold, form, notice, quiet, tick } from "../../parts/controls.js";
import { explanation, lineList, working } from "../../parts/explanation.js";
import { fieldsForm } from "../../parts/forms.js";
import { menu } from "../../parts/menu.js";
import { pause, tiles } from "../../parts/run.js";
import { labelOf, shown } from "../../parts/words.js";
import { failureAt } from "../../state/actions.js";
import { act, cancelAction, FORM, redo, resumeAction } from "../../state/encounter.js";
import { takesCharacters } from "../../state/rulesets.js";
import { isPaused, rollsOwnDice, setOwnDice } from "../../state/runs.js";
import { advicePanel } from "./advice.js";
import { areFoes, hasOwnAttacks, isContested, isDown, OWN, readyAttack, sideOf, usualProcedure } from "./attack.js";
import { withHealth } from "./fields.js";
import { storyOf, titleOf } from "./log.js";
import { ownActions } from "./own-actions.js";

const SHORT = 5;

export function turnPanel(fight) {
  const { view, saved } = fight;
  const attack = view.order.length > 0 && readyAttack(fight);
  const [last, next] = [saved.encounter.log.at(-1), saved.undone?.at(-1)?.entry];
  return h(
    `section.card.turn.${view.round ? "" : "unstarted"}`,
    { "aria-label": "The turn" },
    h(
      "div.heading",
      {},
      h(
        "h2",
        { role: "status" },
        view.turn ? [h("small", {}, view.time, h("span.unseen", {}, ": ")), `${view.turn}'s turn`] : view.time,
      ),
      actionButton("Undo", () => act("undo"), "", { off: !last, title: last && `Take back: ${titleOf(last, saved)}` }),
      actionButton("Redo", redo, "", { off: !next, title: next && `Bring back: ${titleOf(next, saved)}` }),
    ),
    form(
      () => act("run", { procedure: attack.name, inputs: attack.inputs }),
      attack && attackFields(fight, attack),
      buttons(fight, attack),
      attack &&
        (attack.name === OWN || !hasOwnAttacks(view.characters[attack.mover])) &&
        ownActions(fight, attack.mover, attack.target),
    ),
    h(
      "section.outcome",
      { "aria-label": "What happened", "aria-live": "polite", "data-outcome": "encounter", tabIndex: 0 },
      outcome(fight),
    ),
    attack && details(fight, attack),
    tick("I roll my own dice", rollsOwnDice(), setOwnDice),
  );
}

const only = (fields, test) => Object.fromEntries(Object.entries(fields).filter(([, field]) => test(field)));

function attackFields({ view, described }, attack) {
  const usual = usualProcedure(described);
  const some = (test) =>
    Object.entries(described.procedures)
      .filter(([, each]) => test(each))
      .sort(([a], [b]) => (b === usual) - (a === usual))
      .map(([name, each]) => [name, each.name]);
  const procedures = [
    ...(hasOwnAttacks(view.characters[attack.mover]) ? [[OWN, "Their own"]] : []),
    ["With characters", some((each) => !each.advanced && takesCharacters(each))],
    ["Others", some((each) => !each.advanced && !takesCharacters(each))],
    ["Parts of other procedures", some((each) => each.advanced)],
  ];
  const mover = attack.actor || view.turn || view.order[0];
  const named = (test) => view.order.filter(test).map((name) => [name, withHealth(name, view.characters[name])]);
  const stands = (name) => !isDown(view.characters[name]);
  const [foes, friends] = [
    ["Foes", named((name) => stands(name) && areFoes(view, mover, name))],
    ["Own side", named((name) => stands(name) && !areFoes(view, mover, name))],
  ];
  const down = ["Down", named((name) => !stands(name))];
  const targets = attack.isFriendly ? [friends, down, foes] : [foes, friends, down];
  const isOutOfTurn = attack.actor && attack.actor !== view.turn;
  return [
    h(
      "div.pair",
      {},
      menu(isOutOfTurn ? `${attack.actor}'s action` : "Action", procedures, attack.name, attack.chooseProcedure, {
        isNarrow: true,
      }),
      attack.target && menu("Target", targets, attack.target, attack.chooseTarget, { isNarrow: true }),
    ),
    fieldsForm(
      only(attack.fields, (field) => field.required),
      attack.values,
      attack.change,
      attack.context,
    ),
  ];
}

function details({ view }, attack) {
  const optional = only(attack.fields, (field) => !field.required);
  const content = () => [
    quiet(attack.procedure.description),
    attack.actor &&
      menu(
        "Done by",
        view.order.map((name) => [name, name]),
        attack.actor,
        attack.chooseActor,
      ),
    fieldsForm(optional, attack.values, attack.change, attack.context),
  ];
  const set = Object.keys(optional)
    .filter((name) => name in attack.inputs)
    .map((name) => `${labelOf(name, optional[name])} ${shown(attack.inputs[name])}`);
  return fold(
    "attack details",
    set.length ? h("strong", {}, `Details: ${set.join(", ")}`) : "Details of this action",
    content,
  );
}

function buttons({ view, described, saved }, attack) {
  const off = !view.order.length;
  const isNew = view.round === 0;
  const needsOrder = isNew && described.fight?.order && !saved.encounter.clock.ordered;
  return h(
    "div.presses",
    {},
    isNew &&
      described.fight?.order &&
      actionButton("Roll the order", () => act("roll-order"), needsOrder ? "main" : "", { off }),
    attack && attack.name !== OWN && actionButton("Run", null, isNew ? "" : "main"),
    actionButton("Next turn", () => act("next"), isNew && !needsOrder ? "main" : "", { off }),
    !isNew &&
      described.fight &&
      actionButton("Auto turn", () => (view.acted || !view.turn ? act("next", { auto: true }) : act("auto")), "", {
        off,
        title: `${view.acted ? "Go to the next turn, and play it" : "Play this turn"} by the ruleset's tactics`,
      }),
  );
}

function outcome(fight) {
  const { view, described, saved } = fight;
  const { last } = saved;
  const failure = failureAt("encounter");
  if (isPaused(last)) {
    const context = { described, names: view.order, form: `${FORM}run` };
    const advice = described.fight && isContested(view) && advicePanel(fight, "What are the odds?");
    return [
      pause(last, { resume: resumeAction, cancel: cancelAction, failure, context, advice }),
      explanation(last.result),
    ];
  }
  return [errorText(failure), !failure && [victory(view), last?.remark && notice(last.remark), told(saved, described)]];
}

function told(saved, described) {
  const { tookBack, redid, cancelled, result, action, body } = saved.last ?? {};
  const entry = saved.encounter.log.at(-1);
  if (cancelled) return h("h3", {}, "Cancelled. Nothing has changed.");
  if (tookBack)
    return [
      h("h3", {}, `Took back: ${titleOf(tookBack, saved)}`),
      h("div.taken-back", {}, lineList(storyOf(tookBack))),
    ];
  if (!entry) return null;
  const heading = h("h3", {}, redid ? `Brought back: ${titleOf(entry, saved)}` : titleOf(entry, saved));
  if (!result?.explanation.length || !["run", "act", "auto", "next"].includes(action))
    return [heading, lineList(storyOf(entry))];
  return [
    action === "run" && heading,
    upshot(result),
    explanation(result),
    action === "run" && tiles(result.outputs, described.procedures[body.procedure]?.outputs),
    working(result),
  ];
}

/** A long explanation ends out of sight, so what it came to is said first. */
const upshot = ({ explanation: lines, summary = [] }) => lines.length > SHORT && h("p.upshot", {}, summary.join("\n"));

function victory(view) {
  const sides = (names) => new Set(names.map((name) => sideOf(view, name) ?? name));
  const standing = sides(view.order.filter((name) => !isDown(view.characters[name])));
  return (
    sides(view.order).size > 1 &&
    standing.size < 2 &&
    h("p.victory", {}, standing.size ? `The fight is won by ${[...standing][0]}.` : "No one is left standing.")
  );
}
