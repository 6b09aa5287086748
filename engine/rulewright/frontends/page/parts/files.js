// Files to and from the user's own device.

import { el, h } from "../dom.js";
import { headerOf } from "../state/drafts.js";
import { button } from "./controls.js";

export function download(name, text, type = "text/plain") {
  const href = URL.createObjectURL(new Blob([text], { type }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

export const fileNameOf = (source, ending) => `${headerOf(source, "id") || "rules"}.${ending}`;

export function opener(title, accept, onopen) {
  const onchange = async ({ target }) => {
    const [file] = target.files;
    if (file) onopen(decode(new Uint8Array(await file.arrayBuffer())), file.name);
    target.value = "";
  };
  return [
    button(title, ({ currentTarget }) => currentTarget.nextElementSibling.click()),
    h("input", { type: "file", accept, hidden: true, onchange }),
  ];
}

function decode(bytes) {
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  try {
    return new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}
