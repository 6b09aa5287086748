// @ts-check
// The Share button, and the link that it makes.

import { h } from "../dom.js";
import { linkFor } from "../state/links.js";
import { query } from "../state/queries.js";
import { tab } from "../state/store.js";
import { button, errorText, labelled, quiet, row } from "./controls.js";

/** @import { Shared } from "../state/links.js" */

// Discord, for one, takes no longer message.
const LONG = 2000;

/** @param {string} name What is shared. */
export const shareButton = (name) =>
  button("Share", () => tab.set("sharing", tab.get("sharing") === name ? null : name), "", {
    "aria-expanded": String(tab.get("sharing") === name),
  });

/** @param {string} link */
export const copyButton = (link) =>
  navigator.clipboard &&
  button(tab.get("copied") === link ? "Copied" : "Copy", () =>
    navigator.clipboard.writeText(link).then(() => tab.set("copied", link)),
  );

/**
 * The link follows every edit, for as long as it is on show.
 * @param {string} name
 * @param {Shared} shared
 */
export function sharePanel(name, shared) {
  if (tab.get("sharing") !== name) return null;
  const { data: link, error } = query(`share ${name}`, shared, () => linkFor(shared));
  if (error || !link) return errorText(error);
  const box = h("input", { value: link, readOnly: true, onfocus: (/** @type {any} */ event) => event.target.select() });
  return h(
    "div.stack.tight",
    {},
    h("div.entry", {}, labelled("Link", box), row(copyButton(link))),
    quiet("The link itself holds a copy, so later edits do not reach those who have it."),
    /^(localhost|127\.|\[::1\])/.test(location.hostname) &&
      quiet("Its address is this computer's. Someone else can put their own Rulewright's address before the #."),
    link.length > LONG &&
      quiet(`It is ${link.length.toLocaleString("en")} characters long, which some chats cut short.`),
  );
}
