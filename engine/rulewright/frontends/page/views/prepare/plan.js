// @ts-check
// Which fight is open, its rules, and its file.

import { h } from "../../dom.js";
import {
  actionButton,
  button,
  card,
  errorText,
  fold,
  labelled,
  named,
  notice,
  row,
  textBox,
} from "../../parts/controls.js";
import { download, fileNameOf, opener } from "../../parts/files.js";
import { fieldsForm } from "../../parts/forms.js";
import { select } from "../../parts/menu.js";
import { rulesetMenus } from "../../parts/picker.js";
import { shareButton, sharePanel } from "../../parts/share.js";
import { failureAt, perform } from "../../state/actions.js";
import { nameOf } from "../../state/drafts.js";
import { fightFile, openFight } from "../../state/fight-files.js";
import { tidied } from "../../state/fights.js";
import {
  addPlan,
  blankPlan,
  changeFight,
  changePlan,
  choosePlan,
  deletePlan,
  openPlan,
  plans,
} from "../../state/plans.js";
import {
  draftIn,
  isDraft,
  isHere,
  partsOf,
  sampleFights,
  servedAs,
  servedQuery,
  systemOf,
} from "../../state/rulesets.js";
import { tab } from "../../state/store.js";

/** @import { Bench, Plan, Values } from "../../state/shapes.js" */

const SAMPLE = "sample ";

/** @param {() => Promise<unknown>} work */
const attempt = (work) => perform("plan", work, { isTyped: true, about: openPlan });

/**
 * @param {Plan} plan
 * @param {Bench | false | null} bench
 */
export function planPanel(plan, bench) {
  const draft = draftIn(plan.choice);
  const open = (/** @type {string} */ text, /** @type {string} */ name) =>
    attempt(() => openFight({ text }, name.replace(/\.\w+$/, "")));
  const save = () =>
    attempt(async () => {
      download(
        `${
          plan.name
            .toLowerCase()
            .match(/[\p{L}\p{N}]+/gu)
            ?.join("-") ?? "fight"
        }.yaml`,
        await fightFile(plan),
      );
      tab.set("prepare saved", true);
    });
  const shared = {
    name: plan.name,
    under: partsOf(plan.choice).filter((part) => !isDraft(part)),
    source: draft?.source,
    fight: tidied(plan.fight),
  };
  return card(
    "This fight",
    h(
      "div.presses.toolbar",
      {},
      h("div.chosen", {}, planMenu(plan)),
      button("New", () => addPlan(blankPlan(plan.choice))),
      opener("Open", ".yaml,.yml,.json", open),
      actionButton("Save", save),
      shareButton(plan.key),
    ),
    errorText(failureAt("plan")),
    draft &&
      tab.get("prepare saved") &&
      notice(
        `The file names “${nameOf(draft.source)}”, so keep that draft's file beside it.`,
        button("Download the draft", () => download(fileNameOf(draft.source, "yaml"), draft.source)),
      ),
    sharePanel(plan.key, shared),
    h(
      "div.pair.menus",
      {},
      rulesetMenus(plan.choice, (/** @type {string} */ choice) => chooseRules(plan, choice), {
        more: isHere(plan.choice) ? [] : [[partsOf(plan.choice)[0], "Not here"]],
      }),
    ),
    fold("prepare settings", "Name, options and assumptions", () => [
      labelled(
        "Name of this fight",
        textBox(plan.name, (/** @type {string} */ name) => changePlan(plan, { name }), { autocapitalize: "sentences" }),
      ),
      bench && optionsForm(bench),
      row(
        button("Make a copy", () => addPlan(plan)),
        button(
          "Delete this fight",
          () => void (confirm(`Delete “${plan.name}”? This cannot be undone.`) && deletePlan(plan)),
        ),
      ),
    ]),
  );
}

/**
 * Its characters would make no sense in another game, so that starts a new fight and leaves this one as it is.
 * @param {Plan} plan
 * @param {string} choice
 */
function chooseRules(plan, choice) {
  const isOtherGame = isHere(plan.choice) && systemOf(choice) !== systemOf(plan.choice) && servedAs(choice)?.bundled;
  if (isOtherGame && !isEmpty(plan)) addPlan(blankPlan(choice));
  else changePlan(plan, { choice });
}

/** @param {Plan} plan */
const isEmpty = ({ fight }) => !Object.keys(tidied(fight).sides).length;

/** @typedef {{id: string, name: string}} Sample */

/** @param {Sample} sample */
const openSample = ({ id, name }) => attempt(() => openFight({ sample: id }, name));

/** @param {Plan} plan */
function planMenu(plan) {
  /** @type {{name: string, fights: Sample[]}[]} */
  const systems = servedQuery().data.systems;
  const samples = systems.map(({ name, fights }) => [
    `Samples: ${name}`,
    fights.map((each) => [SAMPLE + each.id, each.name]),
  ]);
  const own = (plans().length ? plans() : [plan]).map(({ key, name }) => [key, name || "Untitled"]);
  const choose = (/** @type {string} */ chosen) => {
    const sample = systems.flatMap(({ fights }) => fights).find(({ id }) => SAMPLE + id === chosen);
    if (sample) openSample(sample);
    else choosePlan(chosen);
  };
  return named("Fight", select([["Your fights", own], ...samples], plan.key, choose));
}

/**
 * For a fight that has no one in it yet.
 * @param {Plan} plan
 */
export const sampleButtons = (plan) =>
  isEmpty(plan) &&
  row(
    sampleFights(plan.choice).map((/** @type {Sample} */ each) =>
      actionButton(`Try a sample: ${each.name}`, () => openSample(each)),
    ),
  );

/** @param {Bench} bench */
function optionsForm({ plan, described }) {
  const change = (/** @type {Values} */ options) => changeFight(plan, { ...plan.fight, options });
  const strays = Object.keys(plan.fight.options ?? {}).filter((name) => !described.options[name]);
  return [
    fieldsForm(described.options, plan.fight.options, change, { described, form: "prepare options" }),
    strays.length > 0 && row(button("Put every option back", () => change({}))),
  ];
}
