// @ts-check
// One character of a side, or several alike: their number, their sheet and their features.

import { h } from "../../dom.js";
import { button, chip, errorText, fold, labelled, nameBox, numberBox, quiet, row } from "../../parts/controls.js";
import { featuresForm } from "../../parts/features.js";
import { fieldsForm } from "../../parts/forms.js";
import { select } from "../../parts/menu.js";
import { listedText, steppedFields } from "../../parts/stock.js";
import { labelOf, shown } from "../../parts/words.js";
import {
  copiesOf,
  filledIn,
  membersAt,
  namesAround,
  renamed,
  without,
  withMember,
  withMembers,
} from "../../state/fights.js";
import { asList, own, storedFields, withDefaults } from "../../state/inputs.js";
import { changeFight, unused } from "../../state/plans.js";
import { tab } from "../../state/store.js";

/** @import { Bench, Described, Place, Values } from "../../state/shapes.js" */

/**
 * @param {Bench} bench
 * @param {Place} place
 * @param {string} name
 * @param {string} id It stays the same when they are renamed.
 * @param {{data?: Record<string, Values>, error?: Error, loading: boolean}} sheets The side's, as the rules make them.
 */
export function memberRow({ plan, described }, place, name, id, sheets) {
  const { fight } = plan;
  const members = membersAt(fight, place);
  const member = members[name];
  const made = own(sheets.data, name);
  const sheet = { ...own(described.characters, member.like)?.sheet, ...made?.base, ...member };
  const isOpen = tab.get("prepare open member") === id;
  const change = (/** @type {Values} */ changed) => changeFight(plan, withMember(fight, place, name, changed));
  const copies = copiesOf(member);
  const count = (/** @type {number} */ to) => change(to > 1 ? { ...member, copies: to } : without(member, "copies"));
  const remove = () => (
    tab.set("prepare open member", null),
    changeFight(plan, withMembers(fight, place, without(members, name)), `${name} has been removed.`)
  );
  const others = namesAround(fight, place).filter((each) => each !== name);
  const rename = (/** @type {string} */ to) =>
    changeFight(plan, withMembers(fight, place, renamed(members, name, unused(to, others))));
  const menus = steppedFields(described, sheet);
  const health =
    !sheets.loading &&
    !sheets.error &&
    made?.health &&
    `${labelOf(described.health_fields[0] ?? "health", described.sheet[described.health_fields[0]])} ${shown(made.health.left)}`;
  const about = [
    health,
    listedText(
      described,
      menus.reduce((rest, [key]) => without(rest, key), sheet),
    ),
  ];
  const context = { described, form: `prepare ${id}` };
  return h(
    "article.member",
    { "aria-label": name },
    h(
      "div.row.snug",
      {},
      button(
        h(
          "span.name",
          {},
          h("strong", {}, name, copies > 1 && ` × ${copies}`),
          h("small", {}, about.filter(Boolean).join(", ") || "\u00a0"),
        ),
        () => tab.set("prepare open member", isOpen ? null : id),
        "who",
        {
          "aria-label": `Edit ${name}`,
          "aria-expanded": String(isOpen),
        },
      ),
      menus.map(([key, field]) =>
        select(
          numbersOf(field).map((number) => [number, `${labelOf(key, field)} ${number}`]),
          sheet[key],
          (/** @type {string} */ chosen) => change({ ...member, [key]: Number(chosen) }),
          { "aria-label": labelOf(key, field) },
        ),
      ),
      copies > 1
        ? button("−", () => count(copies - 1), "plain", { "aria-label": `One ${name} fewer` })
        : button("×", remove, "plain", { "aria-label": `Remove ${name}` }),
      button("+", () => count(copies + 1), "plain", { "aria-label": `One ${name} more`, title: "One more" }),
    ),
    member.like &&
      changes(
        described,
        member,
        menus.map(([key]) => key),
        change,
      ),
    isOpen &&
      h(
        "div.stack.sheet",
        {},
        errorText(sheets.error),
        h(
          "div.pair",
          {},
          labelled("Called", nameBox(name, rename)),
          labelled(
            "Arrives in round",
            numberBox(member.arrives, (/** @type {string} */ arrives) => change({ ...member, arrives }), {
              min: 1,
              placeholder: "1",
            }),
          ),
        ),
        !described.sheet.features &&
          featuresForm(made?.features ?? {}, member.features, (features) => change({ ...member, features }), context),
        quiet(asList(made?.left_out).length > 0 && `Left out: ${asList(made.left_out).join("; ")}`),
        fold(
          `prepare sheet ${id}`,
          "Sheet",
          () => fieldsForm(withDefaults(storedFields(described.sheet), made?.base ?? sheet), member, change, context),
          true,
        ),
        row(button(`Remove ${copies > 1 ? `all ${copies}` : "from the fight"}`, remove)),
      ),
  );
}

/** @param {Values} field */
const numbersOf = ({ min, max }) => Array.from({ length: max - min + 1 }, (_, at) => min + at);

/**
 * How they differ from the stock character, with a way back from each change.
 * @param {Described} described
 * @param {Values} member
 * @param {string[]} inView
 * @param {(member: Values) => void} change
 */
function changes(described, member, inView, change) {
  const chips = Object.entries(filledIn(member))
    .filter(([key, value]) => !["like", "copies", ...inView].includes(key) && shown(value) !== "")
    .map(([key, value]) => {
      const label = labelOf(key, own(described.sheet, key));
      const text = key === "features" && !described.sheet.features ? "Features changed" : `${label} ${shown(value)}`;
      return chip(text, () => change(without(member, key)), `Put back ${label}`);
    });
  return chips.length > 0 && h("div.row.conditions", {}, chips);
}
