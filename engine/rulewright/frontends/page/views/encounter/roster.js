// Adds characters: any number from the ruleset's stock in one go, or one by name.

import { h } from "../../dom.js";
import {
  actionButton,
  button,
  card,
  fold,
  form,
  labelled,
  named,
  numberBox,
  quiet,
  row,
  textBox,
} from "../../parts/controls.js";
import { sheetForm } from "../../parts/forms.js";
import { listedText, stockOf, stockSearch } from "../../parts/stock.js";
import { counted } from "../../parts/words.js";
import { perform } from "../../state/actions.js";
import { act, FORM } from "../../state/encounter.js";
import { givenValues, sheetFields } from "../../state/inputs.js";
import { tab, typed } from "../../state/store.js";
import { failure, sideBox, sidesIn } from "./fields.js";

const MOST_LISTED = 12;

export function rosterPanel(fight) {
  const hasStock = Object.keys(fight.described.characters ?? {}).length > 0;
  const count = fight.view.order.length;
  return card(
    "Add characters",
    hasStock && fold("stock", "Add from stock", () => stockForm(fight), count === 0),
    fold("add", "Add a character", () => characterForm(fight), !hasStock && count < 2),
    failure("roster"),
  );
}

function stockForm({ view, described }) {
  const there = sidesIn(view);
  const usual =
    there.length === 1 && there[0] === "Foes" ? ["Heroes", "Foes"] : [there[0] ?? "Heroes", there[1] ?? "Foes"];
  const { values, change, clear } = typed(`${FORM}stock`, { sides: usual, counts: [{}, {}] });
  const { sides, counts } = values;
  const stock = stockOf(described);
  const search = stockSearch("stock search", described);
  const found = search.found.slice(0, MOST_LISTED);
  const listed = [
    ...found,
    ...stock.filter(({ key }) => counts.some((some) => some[key] > 0) && !found.some((each) => each.key === key)),
  ];
  const total = counts.flatMap((some) => stock.map(({ key }) => some[key] ?? 0)).reduce((a, b) => a + b, 0);
  const stepper = ({ key, label }, at) => {
    const count = counts[at][key] ?? 0;
    const step = (by) => () => change({ counts: counts.with(at, { ...counts[at], [key]: Math.max(0, count + by) }) });
    return h(
      "div.stepper",
      {},
      button("−", step(-1), "fewer", { disabled: !count, "aria-label": `One ${label} fewer in ${sides[at]}` }),
      button(count || "+", step(1), count ? "main" : "", {
        title: "One more",
        "aria-label": `Add ${label} to ${sides[at]}`,
      }),
    );
  };
  const sideName = (side, at) =>
    named(
      `Name of side ${at + 1}`,
      textBox(side, (text) => change({ sides: sides.with(at, text) }), { required: true }),
    );
  return form(
    () =>
      act(
        "party",
        { party: { sides: partyOf(sides, counts, stock, view.order) } },
        { place: "roster", onsent: () => (clear(), tab.set("fold stock", false), scrollTo(0, 0)) },
      ),
    quiet("Press once for each character, under the name of their side."),
    stock.length > MOST_LISTED && search.controls,
    h(
      "div.roster",
      {},
      h("span"),
      sides.map(sideName),
      listed.map((each) => [
        h("span.name", {}, each.label, h("small", {}, listedText(described, each.sheet))),
        stepper(each, 0),
        stepper(each, 1),
      ]),
    ),
    !found.length && quiet(`No one matches. ${search.hint}`),
    search.found.length > MOST_LISTED && quiet(`And ${search.found.length - MOST_LISTED} more. ${search.hint}`),
    h(
      "div.row.pinned",
      {},
      actionButton(total ? `Add ${counted(total, "character")}` : "Add characters", null, "main", { off: !total }),
    ),
  );
}

/** One alone goes by the stock name; more are numbered by the server, on from any who are there. */
function partyOf(sides, counts, stock, names) {
  const party = {};
  sides.forEach((side, at) => {
    for (const { key, label } of stock.filter((each) => counts[at][each.key] > 0)) {
      const members = (party[side.trim()] ??= {});
      const copies = counts[at][key] + (members[label]?.copies ?? 0);
      const isAlone =
        copies === 1 &&
        !counts[1 - at][key] &&
        !names.some((name) => name.replace(/ \d+$/, "").toLowerCase() === label.toLowerCase());
      members[label] = isAlone ? { like: key } : { like: key, copies };
    }
  });
  return party;
}

function characterForm({ view, described }) {
  const { values, change } = typed(`${FORM}add`, { name: "", sheet: {}, side: "", copies: "1" });
  const context = { described, names: view.order, form: `${FORM}add` };
  const { like } = values.sheet;
  const body = {
    name: values.name,
    like,
    sheet: givenValues(sheetFields(described, like), values.sheet, context),
    side: values.side.trim() || undefined,
    copies: Number(values.copies) > 1 ? Number(values.copies) : undefined,
  };
  const namesake = view.order.find((name) => name.toLowerCase() === values.name.trim().toLowerCase());
  const refuse = () => Promise.reject(new Error(`There is already a character called ${namesake}.`));
  return form(
    () =>
      namesake && !body.copies
        ? perform("roster", refuse, { isTyped: true })
        : act("add", body, { place: "roster", onsent: () => change({ name: "", copies: "1" }) }),
    h(
      "div.fields",
      {},
      labelled(
        "Name",
        textBox(values.name, (name) => change({ name }), { required: true, autocapitalize: "words" }),
      ),
      sideBox(view, values.side, (side) => change({ side })),
      labelled(
        "How many",
        numberBox(values.copies, (copies) => change({ copies }), {
          min: 1,
          pattern: " *0*[1-9]\\d* *",
          title: "A whole number",
        }),
      ),
    ),
    sheetForm(values.sheet, (sheet) => change({ sheet }), context),
    row(actionButton("Add", null, "main")),
  );
}
