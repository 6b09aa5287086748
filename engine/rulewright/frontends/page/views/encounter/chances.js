// Who wins from here: under these rules and another's, against more or fewer foes, and one fight told blow by blow.

import { h } from "../../dom.js";
import { barTable, legend } from "../../parts/chart.js";
import { button, card, fold, labelled, queryError, quiet, row, textBox } from "../../parts/controls.js";
import { lineList } from "../../parts/explanation.js";
import { menu } from "../../parts/menu.js";
import { capital, counted, percent, signed } from "../../parts/words.js";
import { requestWithProgress } from "../../state/api.js";
import { choiceOf, FORM, requestFor } from "../../state/encounter.js";
import { query } from "../../state/queries.js";
import { isHere, rivalGroups, rulesOf } from "../../state/rulesets.js";
import { tab, typed } from "../../state/store.js";
import { areFoes, isDown } from "./attack.js";
import { bySide } from "./fields.js";

// One seed throughout, so that the figures move only when the fight or its rules do.
const SEED = 1;
const MOST_SWEPT = 12;

export function chancesPanel(fight) {
  const { view, described, saved } = fight;
  const standing = view.order.filter((name) => !isDown(view.characters[name]));
  if (!standing.some((name) => areFoes(view, standing[0], name))) return null;
  if (!described.fight)
    return card(
      "Chances",
      quiet(
        "These rules do not say how a turn is played, so the chances of the whole fight cannot be worked out. Each system's kit does.",
      ),
    );
  const { values, change } = typed(`${FORM}chances`);
  const choice = choiceOf(saved);
  const against = values.against && isHere(values.against) && values.against !== choice ? values.against : "";
  const body = { ...requestFor(saved.encounter, fight.rules), seed: SEED };
  const compared = { ...body, versus: against ? rulesOf(against) : undefined };
  const content = () => {
    const asked = longWork("chances", compared, described.digest);
    return [
      shownWork(asked, ({ study }) => standings(study)),
      menu("Compare with", [["", "Nothing"], ...rivalGroups(choice ?? "")], against, (chosen) =>
        change({ against: chosen }),
      ),
      fold("sweep", "What if there were more, or fewer?", () => sweep(fight, compared, values, change)),
      fold("tell", "Tell one fight", () => telling(body, asked.data?.study.results[0].odds[0], described.digest)),
    ];
  };
  return card("Chances", fold("chances", "Who wins from here?", content, true));
}

/** A query that tells its progress and can be stopped. It starts again when its question changes, or on request. */
function longWork(name, body, digest) {
  const question = JSON.stringify([body, digest]);
  if (tab.get(`stopped ${name}`) === question)
    return { isStopped: true, start: () => tab.set(`stopped ${name}`, null) };
  const asked = query(
    name,
    question,
    (signal, onprogress) => requestWithProgress("v1/encounters/fight", body, signal, onprogress),
    700,
  );
  return { ...asked, stop: () => tab.set(`stopped ${name}`, question) };
}

function shownWork({ isStopped, start, stop, loading, progress, error, data }, show) {
  if (isStopped) return row(h("p.grow", {}, "Stopped."), button("Work it out", start));
  const bar = h("progress.grow", {
    key: Boolean(progress?.total),
    "aria-label": "Fights played",
    ...(progress?.total && { max: progress.total, value: progress.done }),
  });
  const working =
    loading &&
    h(
      "div.row.working-on",
      {},
      bar,
      h("span.quiet", {}, progress ? counted(progress.done, "fight") : "Working it out"),
      button("Stop", stop),
    );
  return h(
    `div.work.${data && !error ? "shown" : ""}`,
    {},
    error ? queryError(error) : data && h("div.stack", { "aria-busy": String(loading) }, show(data)),
    working,
  );
}

const range = ({ interval }) => (interval ? interval.map((end) => Math.round(100 * end)).join(" to ") : "exact");

/** A row for a chance under each ruleset, as `pick` finds it in their odds. */
function chanceRow(label, odds, pick) {
  const found = odds.map((each) => pick(each) ?? { chance: 0 });
  const chances = found.map(({ chance }) => chance);
  return {
    label,
    chances,
    cells: [
      ...chances.map((chance) => percent(chance, 0)),
      odds.length > 1 ? signed(100 * (chances[1] - chances[0]), 0) : range(found[0]),
    ],
  };
}

const remarks = (lines) => h("p.quiet.remarks", {}, lines.join("\n"));
const columnsFor = (rulesets) => (rulesets.length > 1 ? [...rulesets, "change"] : ["chance", "likely range"]);

function standings({ rulesets, results: [{ odds }], summary }) {
  const wins = Object.keys(odds[0].wins)
    .sort(bySide)
    .map((side) => chanceRow(capital(side), odds, (each) => each.wins[side]));
  const others = [
    chanceRow("A draw", odds, (each) => each.draw),
    chanceRow("Undecided", odds, (each) => each.undecided),
  ].filter(({ chances }) => chances.some(Boolean));
  return [
    rulesets.length > 1 && legend(rulesets),
    barTable("Each side's chance of winning", { columns: columnsFor(rulesets), rows: [...wins, ...others] }, 1),
    remarks(summary),
  ];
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
      textBox(value, (text) => change({ [key]: text }), { type: "number", min: 1, step: 1 }),
    );
  const regroup = (chosen) => change({ group: chosen, from: undefined, to: undefined });
  const isRange = Number(from) >= 1 && Number(to) >= Number(from) && to - from < MOST_SWEPT;
  const first = groups.get(group)[0];
  const rival = view.order.find((name) => areFoes(view, first, name)) ?? first;
  const side = view.characters[rival].side ?? rival;
  const chart = ({ study: { rulesets, results, summary, vary } }) => [
    h("h3", {}, `${capital(side)}: the chance of winning`),
    rulesets.length > 1 && legend(rulesets),
    barTable(
      "The chance of winning, by the number of foes",
      {
        columns: columnsFor(rulesets),
        rows: results.map(({ value, odds }) =>
          chanceRow(`${value} × ${vary.replace(/\.copies.*/, "")}`, odds, (each) => each.wins[side]),
        ),
      },
      1,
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
          longWork("sweep", { ...body, vary: `${group}.copies=${Number(from)}..${Number(to)}` }, described.digest),
          chart,
        )
      : h("p.warning", {}, `Give two numbers from 1 up, the smaller first, and less than ${MOST_SWEPT} apart.`),
  ];
}

function telling(body, odds, digest) {
  const watch = tab.get("told fight") ?? 1;
  const wins = Object.entries(odds?.watch ?? {}).map(([side, number]) =>
    button(`One won by ${side}`, () => tab.set("told fight", number)),
  );
  const turn = ({ round, who, lines }) =>
    h(
      "li",
      {},
      h("strong", {}, who ? `Round ${round}: ${who}` : round ? `The end of round ${round}` : "The order"),
      lineList(lines),
    );
  const story = ({ story: { number, turns, ending } }) => [
    h("h3", {}, `Fight ${number}. ${ending}`),
    h("ol.plain.log", { key: number, tabIndex: 0 }, turns.map(turn)),
  ];
  return [
    row(
      wins,
      button("Another", () => tab.set("told fight", watch + 1)),
    ),
    shownWork(longWork("story", { ...body, watch, runs: 1 }, digest), story),
  ];
}
