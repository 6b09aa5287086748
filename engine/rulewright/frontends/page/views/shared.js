// @ts-check
// What a link holds, with its odds. Nothing is stored unless a copy is asked for, and a copy replaces nothing.

import { h } from "../dom.js";
import { actionButton, card, errorText, queryError, quiet, row } from "../parts/controls.js";
import { longWork, SEED } from "../parts/long-work.js";
import { report } from "../parts/study.js";
import { capital, shown } from "../parts/words.js";
import { perform } from "../state/actions.js";
import { addDraft, chooseDraft, drafts, nameOf, withOwnId } from "../state/drafts.js";
import { editableFight } from "../state/fight-files.js";
import { copiesOf, membersAt, placesIn, tidied, whatIsMissing } from "../state/fights.js";
import { unpacked } from "../state/links.js";
import { addPlan } from "../state/plans.js";
import { query } from "../state/queries.js";
import { describeQuery, nameOfChoice, rulesOf } from "../state/rulesets.js";
import { figures, ODDS } from "./prepare/results.js";
import { oddsPanel } from "./write/odds.js";

/** @import { Shared } from "../state/links.js" */
/** @import { Fight } from "../state/shapes.js" */

/** @param {string} link */
export function sharedView(link) {
  const load = async () => {
    const shared = await unpacked(link);
    return { ...shared, fight: shared.fight && editableFight(shared.fight) };
  };
  const { data, error, loading } = query("shared", link, load);
  if (error || loading) return h("div.alone", {}, card("Link", errorText(error)));
  /** @type {Shared} */
  const shared = data;
  const { source, fight, name, under = [] } = shared;
  const heading = card(
    "Link",
    h("h2", {}, name ?? nameOf(source)),
    quiet(`This ${fight ? "fight" : "rule"} came in a link. Keeping a copy replaces nothing of yours.`),
    row(actionButton("Keep a copy", () => perform("shared", () => keep(shared)), "main")),
    fight && [
      quiet(`Played under ${[...under.map(nameOfChoice), ...(source ? [nameOf(source)] : [])].join(" + ")}.`),
      roster(fight),
    ],
    source && h("pre.shared-text", { tabIndex: 0, "aria-label": "The rule" }, source),
  );
  return h(
    "div.split.even",
    {},
    heading,
    fight ? chances(shared, fight) : oddsPanel(`link ${link.slice(-12)}`, source),
  );
}

/** @param {Shared} shared */
function keep({ source, fight, name = "", under = [] }) {
  const key = source && (drafts().find((draft) => draft?.source === source)?.key ?? addDraft(withOwnId(source)));
  if (fight) addPlan({ name, choice: [...under, ...(key ? [key] : [])].join("+"), fight });
  else chooseDraft(key);
  location.hash = fight ? "#prepare" : "#write";
}

/** @param {Fight} fight */
const roster = (fight) =>
  placesIn(fight).map((place) => {
    const names = Object.entries(membersAt(fight, place)).map(([name, member]) =>
      copiesOf(member) > 1 ? `${name} × ${copiesOf(member)}` : name,
    );
    return h("p", {}, h("strong", {}, `${capital(place.side)}: `), shown(names));
  });

/**
 * @param {Shared} shared
 * @param {Fight} fight
 */
function chances({ source, under = [] }, fight) {
  const rules = under.length ? rulesOf(under.join("+"), source) : { source };
  const { data: described, error, loading } = describeQuery("shared", rules);
  if (error || loading) return card("Chances", queryError(error));
  if (whatIsMissing(fight)) return card("Chances", quiet("This fight still has an empty side."));
  const work = longWork("shared fight", ODDS, { ...rules, fight: tidied(fight), seed: SEED }, described.digest);
  return card("Chances", figures(work), work.reply && report(work.reply.study));
}
