// Any ruleset in words, with the changes that fit beside each piece.

import { h } from "../dom.js";
import { actionButton, button, card, errorText, fold, notice, queryError, quiet, row } from "../parts/controls.js";
import { menu } from "../parts/menu.js";
import { failureAt } from "../state/actions.js";
import { request } from "../state/api.js";
import { query } from "../state/queries.js";
import { basesOf, isDraft, partsOf, rulesetGroups, servedAs } from "../state/rulesets.js";
import { tab } from "../state/store.js";
import { isUntouched } from "../views/write/starter.js";
import { writeChange } from "./changes.js";
import { grid, isGridOpen, openGrid } from "./grid.js";

const TITLE = "The rules in words";
const ONE_BY_ONE = ["Procedures", "Tables"];

/** `rules` is a served ruleset, or "" for the open draft. `part` is such as "Procedures/attack". */
export function openReading(chosen) {
  tab.set("reading", { ...tab.get("reading"), ...chosen });
  tab.set("fold reading", true);
  requestAnimationFrame(() =>
    document.querySelector(`[aria-label="${TITLE}"] summary`)?.scrollIntoView({ block: "start" }),
  );
}

/** `sound` is the draft's text as it was last checked, if it had no errors. */
export const readingPanel = (draft, sound) =>
  card(
    TITLE,
    fold("reading", "Read the rules, and change them", () => content(draft, sound), isUntouched(draft.source)),
  );

function content(draft, sound) {
  const base = basesOf(draft.source).join("+");
  const chosen = tab.get("reading") ?? {};
  const ruleset = chosen.rules || (chosen.rules === undefined && isUntouched(draft.source) ? base : "");
  const choose = (parts) => tab.set("reading", { ...chosen, ...parts });
  const rules = ruleset ? { ruleset } : sound ? { source: sound } : base && { ruleset: base };
  const { data, error } = rules
    ? query("reading", rules, async (signal) => ({ ...(await request("v1/drafts/read", rules, signal)), rules }))
    : {};
  const served = rulesetGroups().map(([title, some]) => [title, some.filter(([id]) => !isDraft(id))]);
  const stack = ruleset && !servedAs(ruleset) ? [[ruleset, ruleset]] : [];
  const rulesMenu = menu("Rules to read", [["", "This draft, with its base"], ...stack, ...served], ruleset, (next) =>
    choose({ rules: next }),
  );
  if (!rules) return [rulesMenu, quiet("The draft can be read once its problems are mended.")];
  if (error || !data || data.rules.ruleset !== rules.ruleset)
    return [rulesMenu, error ? queryError(error) : quiet("Reading…")];

  const parts = new Map(
    data.sections.flatMap((each) =>
      ONE_BY_ONE.includes(each.text)
        ? each.under.map((entry) => [`${each.text}/${entry.name}`, entry])
        : [[each.text, each]],
    ),
  );
  const key = parts.has(chosen.part) ? chosen.part : [...parts.keys()][0];
  const choices = data.sections.map((each) => [
    each.text,
    ONE_BY_ONE.includes(each.text) ? each.under.map(({ name, text }) => [`${each.text}/${name}`, text]) : each.text,
  ]);
  const isFile = Boolean(ruleset) && !partsOf(ruleset).every((part) => servedAs(part)?.bundled);
  const isBaseAlone = !ruleset && !sound;
  // A step of the draft's own is known by its line, which must not have moved since it was read.
  const off = isFile || isBaseAlone || ("source" in data.rules && data.rules.source !== draft.source);
  const write = (change, afterwards) => writeChange("reading", change, ruleset || undefined, afterwards);
  return [
    h("div.pair.menus", {}, rulesMenu, key && menu("Part", choices, key, (part) => choose({ part }))),
    isFile &&
      notice(
        "This is a file of your own, and a draft can build only on bundled rules. To change it here, press Open and choose the file.",
      ),
    isBaseAlone && quiet("The draft has problems, so this is its base alone. Mend them before you change it here."),
    errorText(failureAt("reading")),
    key
      ? part(parts.get(key), { off, isBaseAlone, write, name: `${ruleset || draft.key} ${key}` })
      : quiet("There is nothing to read yet."),
  ];
}

function part(entry, context) {
  // A grid of the base would lack the draft's own rows.
  if (entry.grid && !context.isBaseAlone && isGridOpen(context.name)) return grid(entry.grid, context);
  return [
    quiet(entry.note),
    h("div.pieces", { key: context.name }, pieces(entry.under, context, context.name)),
    (entry.grid || entry.offers.length > 0) &&
      row(
        entry.grid &&
          button("Open as a grid", () => openGrid(context.name, entry.grid), "", { disabled: context.isBaseAlone }),
        entry.offers.map((offer) => offered(offer, context)),
      ),
  ];
}

const offered = ({ title, change }, { off, write }, text = title, more = {}) =>
  actionButton(text, () => write(change), "", { off, ...more });

const pieces = (some, context, path) =>
  some.length > 0 &&
  h(
    "ul",
    {},
    some.map((each, at) => piece(each, context, `${path} ${at}`)),
  );

function piece({ text, name, note, is_own: isOwn, offers, under }, context, path) {
  const isChange = offers[0]?.change.action.startsWith("change");
  const rest = offers.slice(isChange ? 1 : 0);
  const isOpen = tab.get("reading more") === path;
  const called = name || text;
  const more = { "aria-label": `More changes: ${called}`, "aria-expanded": String(isOpen), title: "More changes" };
  return h(
    "li",
    {},
    h(
      `div.piece.${isOwn ? "own" : ""}`,
      {},
      h(
        "p",
        {},
        text,
        " ",
        name && h("code", {}, name),
        isOwn && h("small", {}, " (yours)"),
        note && h("small.note", {}, note),
      ),
      isChange &&
        offered(offers[0], context, "Change", {
          "aria-label": `${offers[0].title}: ${called}`,
          title: offers[0].title,
        }),
      rest.length > 0 && button("⋯", () => tab.set("reading more", isOpen ? null : path), "", more),
    ),
    isOpen &&
      row(
        rest.map((offer) =>
          offered(offer, { ...context, write: (change) => context.write(change, () => tab.set("reading more", null)) }),
        ),
      ),
    pieces(under, context, path),
  );
}
