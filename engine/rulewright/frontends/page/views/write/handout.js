// The players' handout of the open draft, which follows its edits.

import { h } from "../../dom.js";
import { button, card, notice, queryError, quiet, row } from "../../parts/controls.js";
import { download, fileNameOf } from "../../parts/files.js";
import { request } from "../../state/api.js";
import { query } from "../../state/queries.js";
import { tab } from "../../state/store.js";

export function showHandout(draft) {
  tab.set("handout", draft);
  requestAnimationFrame(() => document.querySelector("[aria-label=Handout]")?.scrollIntoView({ block: "start" }));
}

export function handoutPanel({ key, source }) {
  const opened = tab.get("handout");
  if (opened?.key !== key) return null;
  const load = async (signal) => {
    const [html, markdown] = await Promise.all(
      ["html", "markdown"].map((to) => request("v1/handout", { source, to }, signal)),
    );
    return { html: html.text, markdown: markdown.text, source };
  };
  const { data, error, loading } = query(`handout ${key}`, source, load, 600);
  const isCurrent = data?.source === source;
  const save = (title, ending, text) =>
    button(title, () => download(fileNameOf(source, ending), text), "", { disabled: !isCurrent });
  return card(
    "Handout",
    row(
      h("h2.grow", {}, "Players' handout"),
      button("Close", () => tab.set("handout", null)),
    ),
    isCurrent &&
      opened.source !== source &&
      notice("The draft has been edited, and the handout now shows the new rule."),
    error
      ? queryError(error)
      : !data
        ? quiet("Making the handout…")
        : [
            h("iframe", { sandbox: "", srcdoc: data.html, title: "The handout", "aria-busy": String(loading) }),
            row(save("Download to print", "html", data.html), save("Download as Markdown", "md", data.markdown)),
          ],
  );
}
