// Brings a pasted table, weapons list or bestiary into a draft.

import { h } from "../../dom.js";
import { actionButton, button, errorText, fold, form, labelled, notice, row, textBox } from "../../parts/controls.js";
import { menu } from "../../parts/menu.js";
import { counted } from "../../parts/words.js";
import { failureAt, perform } from "../../state/actions.js";
import { request } from "../../state/api.js";
import { editOpenDraft, newDraft, openDraft, withOwnId } from "../../state/drafts.js";
import { query } from "../../state/queries.js";
import { basesOf, nameOfChoice, rulesetGroups, servedAs } from "../../state/rulesets.js";
import { tab, typed } from "../../state/store.js";
import { isUntouched } from "./starter.js";

const COLUMNS = { roll_column: "Roll column", key_column: "Key column", weight_column: "Weight column" };
const GUESSED = Object.fromEntries(Object.keys(COLUMNS).map((key) => [key, undefined]));
const KINDS = [
  ["", "Guess"],
  ["tables", "A table"],
  ["characters", "Stock characters"],
];

export const pastePanel = (draft) => fold("paste", "Paste a table", () => pasteForm(draft));

function pasteForm(draft) {
  const { values, change } = typed("paste", { name: "", text: "" });
  const ownBase = isUntouched(draft.source) ? "" : (basesOf(draft.source)[0] ?? "");
  const base = values.extends ?? ownBase;
  const body = { ...values, extends: base || undefined };
  const read = values.text.trim() ? query("paste", body, (signal) => request("v1/import", body, signal), 400) : {};
  const columns = [["", "Guess"], ["none", "None"], ...(read.data?.columns ?? []).map((column) => [column, column])];
  const bundled = rulesetGroups().map(([title, some]) => [title, some.filter(([id]) => servedAs(id)?.bundled)]);
  // Columns that were named for one table would be wrong for the next.
  const retype = ({ target: { value: text } }) =>
    change({ text, ...(text.split("\n")[0] !== values.text.split("\n")[0] && GUESSED) });
  return form(
    ({ submitter }) => bringIn(body, submitter?.value),
    labelled(
      "Table name",
      textBox(values.name, (name) => change({ name }), { placeholder: "such as loot", required: true }),
    ),
    labelled(
      "Rows",
      h("textarea", {
        rows: 6,
        required: true,
        placeholder: "01-05 A rusty key\n06-10 A map",
        value: values.text,
        oninput: retype,
      }),
      "From a book, a spreadsheet, Markdown or Foundry.",
    ),
    h(
      "div.pair",
      {},
      menu("These rows are", KINDS, values.as, (as) => change({ as: as || undefined })),
      menu("For the ruleset", [["", "None"], ...bundled], base, (id) => change({ extends: id })),
    ),
    h(
      "div.pair",
      {},
      Object.entries(COLUMNS).map(([key, title]) =>
        menu(title, columns, values[key], (column) => change({ [key]: column || undefined })),
      ),
    ),
    h(
      "div.stack.tight",
      { role: "status", "aria-busy": String(Boolean(read.loading)) },
      read.error ? errorText(read.error) : read.data && reading(read.data),
    ),
    replacing(body, draft) ||
      row(
        actionButton("Add to this draft", null, "main"),
        actionButton("Make a new draft", null, "", { value: "new" }),
      ),
    failureAt("paste")?.message !== read.error?.message && errorText(failureAt("paste")),
  );
}

const contents = ({ tables, characters = [] }) =>
  [
    ...Object.entries(tables).map(([name, rows]) => `${name} (${counted(rows, "row")})`),
    ...(characters.length ? [counted(characters.length, "stock character")] : []),
  ].join(", ");

const reading = (imported) => [
  h("p", {}, `This reads as ${contents(imported)}.`),
  imported.remarks.map((remark) => h("p.warning", {}, remark)),
];

function replacing(body, { key }) {
  const offer = tab.get("replace");
  const buttons = [
    actionButton("Replace", null, "main", { value: "replace" }),
    button("Leave it", () => tab.set("replace", null)),
  ];
  return (
    offer?.asked === JSON.stringify([key, body]) &&
    notice(
      `This draft already has ${offer.names.join(", ")}. Replace that, and add the rest? Or leave it, and give yours another name.`,
      buttons,
    )
  );
}

function bringIn(body, how) {
  perform("paste", async () => {
    const { key, source } = openDraft();
    const isWhole = how === "new" || isUntouched(source);
    const imported = await request("v1/import", { ...body, into: isWhole ? undefined : source });
    if (how === "new") return void newDraft(imported.source);
    if (openDraft().source !== source)
      throw new Error("The draft was edited meanwhile, so nothing was added. Press again.");
    if (isWhole) return editOpenDraft(withOwnId(imported.source), `This draft is now ${contents(imported)}.`);
    const { source: joined, replaced: names, extends: kit } = imported.merged;
    tab.set("replace", names.length && how !== "replace" ? { names, asked: JSON.stringify([key, body]) } : null);
    if (tab.get("replace")) return;
    const told = [
      `Added ${contents(imported)}.`,
      names.length > 0 && `Replaced ${names.join(", ")}.`,
      kit && `The draft now extends ${nameOfChoice(kit)}, which these rows are for.`,
    ];
    editOpenDraft(joined, told.filter(Boolean).join(" "));
  });
}
