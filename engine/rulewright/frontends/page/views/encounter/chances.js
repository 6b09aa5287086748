// Who wins from here: under these rules and another's, against more or fewer foes, and one fight told blow by blow.

import { h } from "../../dom.js";
import { button, card, fold, labelled, numberBox, quiet, row } from "../../parts/controls.js";
import { lineList } from "../../parts/explanation.js";
import { longWork, SEED, shownWork } from "../../parts/long-work.js";
import { menu } from "../../parts/menu.js";
import { chanceRow, chanceTable, remarks, report, standings } from "../../parts/study.js";
import { capital } from "../../parts/words.js";
import { choiceOf, FORM, requestFor } from "../../state/encounter.js";
import { isRival, rivalGroups, rulesOf } from "../../state/rulesets.js";
import { isPaused } from "../../state/runs.js";
import { tab, typed } from "../../state/store.js";
import { advicePanel } from "./advice.js";
import { areFoes, isContested } from "./attack.js";
import { bySide } from "./fields.js";

const FIGHT = "v1/encounters/fight";
export const NO_TACTICS =
  "These rules do not say how a turn is played, so the chances of the whole fight cannot be worked out. Each system's kit does.";
const MOST_SWEPT = 12;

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
    return [
      shownWork(asked, ({ study }) => standings(study, bySide)),
      fold("report", "Who falls, and what is assumed", () => asked.reply && report(asked.reply.study)),
      view.characters[view.turn]?.actions?.some(({ why_not }) => !why_not) &&
        !isPaused(saved.last) &&
        advicePanel(fight, `What should ${view.turn} do?`),
      menu("Compare with", [["", "Nothing"], ...rivalGroups(choice ?? "")], against, (chosen) =>
        change({ against: chosen }),
      ),
      fold("sweep", "What if there were more, or fewer?", () => sweep(fight, compared, values, change)),
      fold("tell", "Tell one fight", () =>
        telling(FIGHT, body, asked.reply?.study.results[0].odds[0], described.digest),
      ),
    ];
  };
  return card("Chances", fold("chances", "Who wins from here?", content, true));
}

function sweep({ view, described }, body, values, change) {
  const groups = Map.groupBy(view.order, (name) => name.replace(/ \d+$/, ""));
  const largest = [...groups.keys()].reduce((a, b) => (groups.get(b).length >= groups.get(a).length ? b : a));
  const group = groups.has(values.group) ? values.group : largest;
  const count = groups.get(group).length;
  const [from, to] = [values.from ?? Math.max(1, count - 2), values.to ?? count + 3];
  const number = (title, value, key) =>
    labelled(
      title,
      numberBox(value, (text) => change({ [key]: text }), { min: 1 }),
    );
  const regroup = (chosen) => change({ group: chosen, from: undefined, to: undefined });
  const isRange = Number(from) >= 1 && Number(to) >= Number(from) && to - from < MOST_SWEPT;
  const first = groups.get(group)[0];
  const rival = view.order.find((name) => areFoes(view, first, name)) ?? first;
  const side = view.characters[rival].side ?? rival;
  const chart = ({ study: { rulesets, results, summary, vary } }) => [
    h("h3", {}, `${capital(side)}: the chance of winning`),
    chanceTable(
      "The chance of winning, by the number of foes",
      rulesets,
      results.map((played) =>
        chanceRow(`${played.value} × ${vary.replace(/\.copies.*/, "")}`, played, (each) => each.wins[side], side),
      ),
    ),
    remarks(summary),
  ];
  return [
    h(
      "div.pair",
      {},
      menu(
        "The number of",
        [...groups.keys()].map((name) => [name, name]),
        group,
        regroup,
      ),
      number("From", from, "from"),
      number("To", to, "to"),
    ),
    isRange
      ? shownWork(
          longWork(
            "sweep",
            FIGHT,
            { ...body, vary: `${group}.copies=${Number(from)}..${Number(to)}` },
            described.digest,
          ),
          chart,
        )
      : h("p.warning", {}, `Give two numbers from 1 up, the smaller first, and less than ${MOST_SWEPT} apart.`),
  ];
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
