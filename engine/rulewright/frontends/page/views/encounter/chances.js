// Who wins from here: under these rules and another's, with a change, and one fight told blow by blow.

import { h } from "../../dom.js";
import { button, card, fold, quiet, row } from "../../parts/controls.js";
import { lineList } from "../../parts/explanation.js";
import { longWork, SEED, shownWork } from "../../parts/long-work.js";
import { menu } from "../../parts/menu.js";
import { report, standings } from "../../parts/study.js";
import { whatIf } from "../../parts/what-if.js";
import { capital } from "../../parts/words.js";
import { choiceOf, FORM, requestFor } from "../../state/encounter.js";
import { isRival, rivalGroups, rulesOf } from "../../state/rulesets.js";
import { isPaused } from "../../state/runs.js";
import { tab, typed } from "../../state/store.js";
import { advicePanel } from "./advice.js";
import { isContested, isDown } from "./attack.js";
import { bySide, sidesIn } from "./fields.js";

const FIGHT = "v1/encounters/fight";
export const NO_TACTICS =
  "These rules do not say how a turn is played, so the chances of the whole fight cannot be worked out. Each system's kit does.";

export function chancesPanel(fight) {
  const { view, described, saved } = fight;
  if (!isContested(view)) return null;
  if (!described.fight) return card("Chances", quiet(NO_TACTICS));
  const { values, change } = typed(`${FORM}chances`);
  const choice = choiceOf(saved);
  const against = isRival(choice ?? "", values.against) ? values.against : "";
  const body = { ...requestFor(saved.encounter, fight.rules), seed: SEED };
  const compared = { ...body, versus: against ? rulesOf(against) : undefined };
  const content = () => {
    const asked = longWork("chances", FIGHT, compared, described.digest);
    const odds = asked.reply?.study.results[0].odds[0];
    return [
      shownWork(asked, ({ study }) => [
        standings(study, bySide),
        quiet(isPaused(saved.last) && "As it stood before the action that is under way."),
      ]),
      fold("report", "Who falls, and what is assumed", () => asked.reply && report(asked.reply.study)),
      view.characters[view.turn]?.actions?.some(({ why_not }) => !why_not) &&
        !isPaused(saved.last) &&
        advicePanel(fight, `What should ${view.turn} do?`),
      menu("Compare with", [["", "Nothing"], ...rivalGroups(choice ?? "")], against, (chosen) =>
        change({ against: chosen }),
      ),
      fold("what if", "What if…", () => whatIf("what if", FIGHT, body, described, subjects(view), odds)),
      fold("tell", "Tell one fight", () => telling(FIGHT, body, odds, described.digest)),
    ];
  };
  return card("Chances", fold("chances", "Who wins from here?", content, true));
}

/** Each side, and then each kind of character. The most numerous comes last. */
function subjects(view) {
  const kinds = [...Map.groupBy(view.order, (name) => name.replace(/ \d+$/, ""))].map(([key, names]) => ({
    key,
    title: key,
    copies: names.filter((name) => !isDown(view.characters[name])).length,
    made: names.length === 1 ? view.characters[names[0]] : undefined,
  }));
  return [...sidesIn(view).map((key) => ({ key, title: capital(key) })), ...kinds.sort((a, b) => a.copies - b.copies)];
}

export function telling(path, body, odds, digest) {
  const watch = tab.get("told fight") ?? 1;
  const wins = Object.entries(odds?.watch ?? {}).map(([side, number]) =>
    button(`One won by ${side}`, () => tab.set("told fight", number)),
  );
  const turn = ({ round, who, lines, fight }) =>
    h(
      "li",
      {},
      h(
        "strong",
        {},
        fight && `Fight ${fight}. `,
        who ? `Round ${round}: ${who}` : round ? `The end of round ${round}` : "The order",
      ),
      lineList(lines),
    );
  const story = ({ story: { number, turns, ending } }) => [
    h("h3", {}, `${turns[0]?.fight ? "Day" : "Fight"} ${number}. ${ending}`),
    h("ol.plain.log", { key: number, tabIndex: 0 }, turns.map(turn)),
  ];
  return [
    row(
      wins,
      button("Another", () => tab.set("told fight", watch + 1)),
    ),
    shownWork(longWork("story", path, { ...body, watch, runs: 1 }, digest), (reply) => reply.story && story(reply)),
  ];
}
