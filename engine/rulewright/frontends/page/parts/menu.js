// Menus. `choices` holds [value, text] pairs, or [title, pairs] for a group.

import { h } from "../dom.js";
import { tab } from "../state/store.js";
import { button, named, quiet, textBox } from "./controls.js";

const SEARCH = " search";
const LONG = 12;
const MOST_FOUND = 8;

export function select(choices, chosen, onchange, more = {}) {
  const option = ([value, text]) =>
    Array.isArray(text)
      ? text.length > 0 && h("optgroup", { label: value }, text.map(option))
      : h("option", { value }, text);
  return h(
    "select",
    { value: chosen ?? "", onchange: ({ target }) => onchange(target.value, target), ...more },
    choices.map(option),
  );
}

/** Whether `text` holds every word that was searched for, whatever the letter case or accents. */
export function matches(text, search) {
  const plain = (words) => words.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  return plain(search)
    .split(/\s+/)
    .every((word) => plain(text).includes(word));
}

/** A labelled menu. A long one can be searched, from a button beside it or, if it `isNarrow`, from its first entry. */
export function menu(title, choices, chosen, onchange, { help, isNarrow, required } = {}) {
  const all = choices.flatMap(([value, text]) =>
    Array.isArray(text) ? text.map((pair) => [...pair, value]) : [[value, text, ""]],
  );
  const isLong = all.length > LONG;
  const name = `search ${title} ${all[1]?.[0]}`;
  const search = tab.get(name);
  const toggle = (control) => {
    tab.set(name, search === undefined ? "" : undefined);
    queueMicrotask(() => control.closest(".field").querySelector("input")?.focus());
  };
  const list = select(
    isLong && isNarrow ? [[SEARCH, "Search…"], ...choices] : choices,
    chosen,
    (value, control) => (value === SEARCH ? toggle(control) : onchange(value)),
    { required },
  );
  const about = {
    "aria-label": `Search ${title}`,
    title: "Search this menu",
    "aria-expanded": String(search !== undefined),
  };
  const opener = isLong && !isNarrow && button(h("span.lens"), (event) => toggle(event.currentTarget), "icon", about);
  const control = h("div.menu", {}, h("label", {}, h("span", {}, title), named(title, list, help)), opener);
  return h(
    "div.field",
    {},
    control,
    isLong && search !== undefined && searchBox(name, search, all, onchange),
    help && h("small", {}, help),
  );
}

function searchBox(name, search, all, onchange) {
  const found = search.trim() ? all.filter(([, text, group]) => matches(`${text} ${group}`, search)) : [];
  const close = (event, value) => {
    event.preventDefault();
    event.target.closest(".field").querySelector("select").focus();
    tab.set(name, undefined);
    if (value !== undefined) onchange(value);
  };
  const onkeydown = (event) =>
    ["Enter", "Escape"].includes(event.key) && void close(event, event.key === "Enter" ? found[0]?.[0] : undefined);
  return h(
    "div.found",
    {},
    textBox(search, (text) => tab.set(name, text), {
      type: "search",
      placeholder: "Type to search",
      "aria-label": "Search for",
      onkeydown: (event) => void onkeydown(event),
    }),
    found.slice(0, MOST_FOUND).map(([value, text]) => button(text, (event) => close(event, value))),
    found.length > MOST_FOUND && quiet(`And ${found.length - MOST_FOUND} more.`),
    search.trim() && !found.length && quiet("Nothing in this menu matches."),
  );
}
