// The players' handout of the open draft, which follows its edits.

import { h } from "../../dom.js";
import { button, card, notice, queryError, quiet, row, tick } from "../../parts/controls.js";
import { download, fileNameOf } from "../../parts/files.js";
import { request } from "../../state/api.js";
import { query } from "../../state/queries.js";
import { tab } from "../../state/store.js";

// It can be printed from outside, and still runs no script.
const PRINTABLE = "allow-same-origin allow-modals";
const print = ({ target }) => target.closest(".card").querySelector("iframe").contentWindow.print();

export function showHandout(draft) {
  tab.set("handout", draft);
  requestAnimationFrame(() => document.querySelector("[aria-label=Handout]")?.scrollIntoView({ block: "start" }));
}

export function handoutPanel({ key, source }) {
  const opened = tab.get("handout");
  if (opened?.key !== key) return null;
  const short = !tab.get("whole handout");
  const load = async (signal) => {
    const [html, markdown] = await Promise.all(
      ["html", "markdown"].map((to) => request("v1/handout", { source, to, short }, signal)),
    );
    return { html: html.text, markdown: markdown.text, source };
  };
  const { data, error, loading } = query(`handout ${key} ${short}`, source, load, 600);
  const isCurrent = data?.source === source;
  const save = (title, ending, text) =>
    button(title, () => download(fileNameOf(source, ending), text), "", { disabled: !isCurrent });
  return card(
    "Handout",
    row(
      h("h2.grow", {}, "Players' handout"),
      button("Close", () => tab.set("handout", null)),
    ),
    tick("All the rules, and not only what this draft changes", !short, (isWhole) => tab.set("whole handout", isWhole)),
    isCurrent &&
      opened.source !== source &&
      notice("The draft has been edited, and the handout now shows the new rule."),
    error
      ? queryError(error)
      : !data
        ? quiet("Making the handout…")
        : [
            h("iframe", { sandbox: PRINTABLE, srcdoc: data.html, title: "The handout", "aria-busy": String(loading) }),
            row(
              button("Print", print, "main", { disabled: !isCurrent }),
              save("Download as a web page", "html", data.html),
              save("Download as Markdown", "md", data.markdown),
            ),
          ],
  );
}
