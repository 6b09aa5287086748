// @ts-check
// How far the engine has got in starting, or why it has stopped.

import { h } from "../dom.js";
import { drafts } from "../state/drafts.js";
import { refresh } from "../state/queries.js";
import { tab } from "../state/store.js";
import { start } from "../state/transport.js";
import { button, notice, row } from "./controls.js";
import { draftDownloads } from "./storage-alert.js";

/** @returns {import("../state/transport.js").Status | null | undefined} */
export const engineStatus = () => tab.get("engine");

export function startEngine() {
  start((status) => {
    // Whatever failed while the engine was down is asked for again.
    if (!status && engineStatus()) refresh();
    tab.set("engine", status);
  });
}

export function enginePanel() {
  const status = engineStatus();
  if (!status) return null;
  const { text, done, total, isFailure, retry = () => location.reload(), action } = status;
  if (action) return notice(text, button(action.title, action.run));
  const bar = h("progress", {
    key: Boolean(total),
    "aria-label": "Starting",
    ...(total && { max: total, value: done }),
  });
  const failure = [
    h("p.error", { role: "alert" }, text),
    h("p", {}, "Your drafts, fights and encounter are kept in this browser."),
    row(button("Try again", retry, "main"), draftDownloads(drafts())),
  ];
  return h("section.card.alone", { "aria-label": "Engine" }, isFailure ? failure : [h("p", {}, text), bar]);
}
