// One character's sheet, to read and to edit.

import { h } from "../../dom.js";
import { actionButton, button, form, labelled, quiet, row, textBox } from "../../parts/controls.js";
import { featuresForm } from "../../parts/features.js";
import { fieldsForm } from "../../parts/forms.js";
import { tiles } from "../../parts/run.js";
import { act, FORM } from "../../state/encounter.js";
import { filledIn } from "../../state/fights.js";
import { asText, givenValues, storedFields, withDefaults } from "../../state/inputs.js";
import { typed } from "../../state/store.js";
import { failure, sideBox } from "./fields.js";

export function sheetPanel(name, { view, described }) {
  const character = view.characters[name];
  const { values, change, clear } = typed(`${FORM}sheet ${name}`);
  const fields = withDefaults(storedFields(described.sheet), character.base);
  const context = { described, names: view.order, form: `${FORM}sheet ${name}` };
  const features = Object.keys(values.features ?? {}).length > 0 && { features: filledIn(values.features) };
  const sheet = { ...givenValues(fields, values.sheet, context), ...features };
  const side =
    values.side !== undefined && values.side.trim() !== (character.side ?? "") ? values.side.trim() : undefined;
  const rename = values.name?.trim() && values.name.trim() !== name ? values.name.trim() : undefined;
  const isEdited = Object.keys(sheet).length > 0 || side !== undefined || rename !== undefined;
  const place = `sheet ${name}`;
  const at = view.order.indexOf(name);
  const move = (text, to) =>
    actionButton(
      text,
      () => act("order", { names: view.order.toSpliced(at, 1).toSpliced(to, 0, name) }, { place }),
      "",
      { off: !view.order[to], "aria-label": `Move ${name} ${text.toLowerCase()}` },
    );
  // What the form does not show: formulas, and values that a condition has modified.
  const worked = Object.entries(character.sheet).filter(([key, value]) =>
    key in fields ? asText(value) !== asText(character.base[key]) : !described.sheet[key]?.advanced,
  );
  return h(
    "div.sheet.stack",
    {},
    tiles(Object.fromEntries(worked), described.sheet),
    form(
      () => act("edit", { name, sheet, side, rename }, { place, onsent: clear }),
      !described.sheet.features &&
        featuresForm(
          character.features ?? {},
          values.features,
          (typedFeatures) => change({ features: typedFeatures }),
          context,
        ),
      quiet(character.left_out?.length > 0 && `Left out: ${character.left_out.join("; ")}`),
      fieldsForm(fields, values.sheet, (typedSheet) => change({ sheet: typedSheet }), context),
      h(
        "div.pair",
        {},
        labelled(
          "Called",
          textBox(values.name ?? name, (text) => change({ name: text }), { autocapitalize: "words" }),
        ),
        sideBox(view, values.side ?? character.side, (text) => change({ side: text })),
      ),
      h(
        isEdited ? "div.row.pinned" : "div.row",
        {},
        actionButton("Save", null, "main", { off: !isEdited }),
        isEdited && [button("Discard", clear), quiet("Not saved yet.")],
      ),
    ),
    row(
      move("Earlier", at - 1),
      move("Later", at + 1),
      actionButton(`Remove ${name}`, () => act("remove", { name }, { place, onsent: clear })),
    ),
    failure(place),
  );
}
