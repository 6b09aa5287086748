// Buttons, fields and folds. Each takes its value from the store, and gives changes back to it.

import { h } from "../dom.js";
import { isBusy } from "../state/actions.js";
import { refresh } from "../state/queries.js";
import { tab } from "../state/store.js";

export const button = (text, onclick, kind = "", more = {}) =>
  h(`button.${kind}`, { type: "button", onclick, ...more }, text);

/**
 * A button that starts an action; with no `onclick`, it submits its form. It is never `disabled`, which would drop the focus.
 * @type {(text: any, onclick: Function | null, kind?: string, more?: Record<string, any>) => object}
 */
export function actionButton(text, onclick, kind = "", { off = false, ...more } = {}) {
  const pressed = off ? (event) => event.preventDefault() : onclick;
  return h(
    `button.${kind}.${off ? "off" : ""}`,
    {
      type: onclick ? "button" : "submit",
      onclick: pressed,
      "aria-disabled": off || isBusy() ? "true" : null,
      ...more,
    },
    text,
  );
}

export const row = (...children) => h("div.row", {}, ...children);
export const card = (label, ...children) => h("section.card", { "aria-label": label }, ...children);
export const quiet = (text) => text && h("p.quiet", {}, text);
export const form = (onsubmit, ...children) =>
  h("form.stack", { onsubmit: (event) => (event.preventDefault(), onsubmit(event)) }, ...children);
export const notice = (text, ...buttons) => h("div.notice.row", {}, h("p.grow", {}, text), buttons);
export const errorText = (error) => error && h("p.error", { role: "alert" }, error.message);

/** The error of a query, which can be asked again. */
export const queryError = (error) =>
  error && [errorText(error), ["offline", "busy"].includes(error.code) && row(button("Try again", refresh))];

/** `content` is a function, called only while the fold is open. `name` is what the tab remembers it by. */
export function fold(name, title, content, startsOpen = false) {
  const open = tab.get(`fold ${name}`) ?? startsOpen;
  const toggle = (event) => (event.preventDefault(), tab.set(`fold ${name}`, !open));
  // Whatever is being used stays open, even when the reason that it started open has passed.
  const hold = () => open && tab.get(`fold ${name}`) === undefined && tab.set(`fold ${name}`, true);
  return h(
    "details",
    { key: name, open, oninput: hold },
    h("summary", { onclick: toggle }, title),
    open && h("div.stack", {}, content()),
  );
}

export const named = (title, control, help) => ({
  ...control,
  properties: { ...control.properties, "aria-label": title, "aria-description": help || null },
});

export const labelled = (title, control, help) =>
  h("div.field", {}, h("label", {}, h("span", {}, title), named(title, control, help)), help && h("small", {}, help));

export const textBox = (value, onchange, more = {}) =>
  h("input", {
    value: value ?? "",
    oninput: (event) => onchange(event.target.value),
    autocapitalize: "off",
    autocomplete: "off",
    ...more,
  });

/**
 * A browser's own number box gives no text at all for "4+2", which would pass for an empty one.
 * @type {(value: any, onchange: (text: string) => void, more?: Record<string, any>) => object}
 */
export const numberBox = (value, onchange, { min = -Infinity, max = Infinity, ...more } = {}) => {
  const onkeydown = (event) => {
    const next = Number(value) + { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (Number.isInteger(next)) (event.preventDefault(), onchange(String(Math.min(max, Math.max(min, next)))));
  };
  // A phone's keypad has no minus sign.
  return textBox(value, onchange, { inputMode: min >= 0 ? "decimal" : "text", onkeydown, ...more });
};

/** For a name that other things are known by. It is given to `onchange` only when the typing is over. */
export function nameBox(name, onchange, more = {}) {
  const typing = tab.get("typing a name");
  const done = ({ target }) => {
    tab.set("typing a name", null);
    if (target.value.trim() && target.value.trim() !== name) onchange(target.value.trim());
  };
  const value = typing?.name === name ? typing.text : name;
  return textBox(value, (text) => tab.set("typing a name", { name, text }), {
    onchange: done,
    autocapitalize: "words",
    ...more,
  });
}

export function tick(title, checked, onchange, help) {
  const box = h("input", {
    type: "checkbox",
    checked,
    onchange: (event) => onchange(event.target.checked),
    "aria-description": help || null,
  });
  return h("div.field", {}, h("label.tick", {}, box, title), help && h("small", {}, help));
}

export const chip = (text, onremove, removal, { as = button, ...more } = {}) =>
  h("span.chip", more, text, onremove && as("×", onremove, "", { "aria-label": removal, title: removal }));
