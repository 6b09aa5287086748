// What a GM does besides attacking: conditions, events, time, the order, and the ruleset's options.

import { h } from "../../dom.js";
import { actionButton, card, fold, form, labelled, row, textBox } from "../../parts/controls.js";
import { fieldsForm } from "../../parts/forms.js";
import { menu } from "../../parts/menu.js";
import { labelOf } from "../../parts/words.js";
import { failureAt } from "../../state/actions.js";
import { act, FORM } from "../../state/encounter.js";
import { givenValues, withDefaults } from "../../state/inputs.js";
import { isPaused } from "../../state/runs.js";
import { tab, typed } from "../../state/store.js";
import { eventsByHand, failure, namePairs } from "./fields.js";
import { titleOf } from "./log.js";

const place = "tools";
const submit = (verb) => row(actionButton(verb, null, "main"));
const among = (names, chosen) => (names.includes(chosen) ? chosen : names[0]);

export function toolsPanel(fight) {
  const { described, view, saved } = fight;
  // On a phone, the panel that tells what happened is far above.
  const isDone =
    tab.get("finished")?.place === place &&
    !failureAt(place) &&
    !isPaused(saved.last) &&
    !saved.last?.cancelled &&
    saved.encounter.log.length > 0;
  const hasCast = view.order.length > 0;
  return card(
    "Other actions",
    hasCast && [
      Object.keys(described.conditions).length > 0 && fold("apply", "Apply a condition", () => conditionForm(fight)),
      fold("event", "Raise an event", () => eventForm(fight)),
      fold("wait", "Let time pass", waitForm),
      fold("order", saved.encounter.clock.ordered ? "Roll the order again" : "Roll for the order", () =>
        orderForm(fight),
      ),
    ],
    Object.keys(described.options).length > 0 && fold("encounter options", "Options", () => optionsForm(fight)),
    failure(place),
    isDone && h("p.passed.done", {}, `Done: ${titleOf(saved.encounter.log.at(-1), saved)}`),
  );
}

function conditionForm({ view, described }) {
  const { values, change } = typed(`${FORM}apply`, { time: "" });
  const names = Object.keys(described.conditions);
  const [condition, name] = [among(names, values.condition), among(view.order, values.name)];
  const by = view.order.includes(values.by) ? values.by : "";
  const { fields, description } = described.conditions[condition];
  const context = { described, names: view.order, form: `${FORM}apply` };
  return form(
    () =>
      act(
        "apply",
        {
          condition,
          name,
          by: by || undefined,
          time: values.time.trim() || null,
          fields: givenValues(fields, values.fields, context),
        },
        { place },
      ),
    menu(
      "Condition",
      names.map((each) => [each, labelOf(each, described.conditions[each])]),
      condition,
      (chosen) => change({ condition: chosen, fields: {} }),
      { help: description },
    ),
    h(
      "div.fields",
      {},
      menu("On", namePairs(view), name, (chosen) => change({ name: chosen })),
      labelled(
        "For",
        textBox(values.time, (time) => change({ time }), { placeholder: "such as 3 rounds" }),
        "Empty for no limit.",
      ),
      menu("Caused by", [["", "No one"], ...namePairs(view)], by, (chosen) => change({ by: chosen })),
    ),
    fieldsForm(fields, values.fields, (typedFields) => change({ fields: typedFields }), context),
    submit("Apply"),
  );
}

function eventForm({ view, described }) {
  const { values, change } = typed(`${FORM}event`);
  const events = eventsByHand(described);
  const event = among(events, values.event);
  const name = view.order.includes(values.name) ? values.name : "";
  const details = described.event_details ?? {};
  const fields = details[event]?.fields ?? {};
  const context = { described, names: view.order, form: `${FORM}event` };
  const body = {
    event,
    name: name || null,
    ...(Object.keys(fields).length > 0 && { fields: givenValues(fields, values.fields, context) }),
  };
  return form(
    () => act("event", body, { place }),
    h(
      "div.fields",
      {},
      menu(
        "Event",
        events.map((each) => [each, labelOf(each, details[each])]),
        event,
        (chosen) => change({ event: chosen, fields: {} }),
        { help: details[event]?.description },
      ),
      menu("For whom", [["", "Everyone"], ...namePairs(view)], name, (chosen) => change({ name: chosen })),
    ),
    fieldsForm(fields, values.fields, (typedFields) => change({ fields: typedFields }), context),
    submit("Raise"),
  );
}

function waitForm() {
  const { values, change } = typed(`${FORM}wait`, { time: "1 round" });
  const box = textBox(values.time, (time) => change({ time }), { required: true });
  return form(
    () => act("wait", { time: values.time }, { place }),
    labelled("How long", box, "Such as 3 rounds, or 10 minutes."),
    submit("Wait"),
  );
}

function orderForm({ described }) {
  const rule = described.fight?.order;
  const { values, change } = typed(`${FORM}order`, { by: rule ? "" : "1d20" });
  const box = textBox(values.by, (by) => change({ by }), {
    required: !rule,
    placeholder: rule && "the ruleset's own rule",
  });
  const help = "Dice, such as 1d10 + self.agility, or a procedure's name. The highest goes first.";
  return form(
    () => act("roll-order", { by: values.by.trim() || undefined }, { place }),
    labelled("Roll for each", box, help),
    submit("Roll"),
  );
}

function optionsForm({ view, described }) {
  const { values, change, clear } = typed(`${FORM}options`);
  const fields = withDefaults(described.options, view.options);
  const context = { described, form: `${FORM}options` };
  const options = givenValues(fields, values, context);
  const save = actionButton("Set the options", null, "main", { off: !Object.keys(options).length });
  return form(
    () => act("options", { options }, { place, onsent: clear }),
    fieldsForm(fields, values, change, context),
    row(save),
  );
}
