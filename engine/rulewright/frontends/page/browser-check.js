// @ts-check
// Says so if the page cannot start. It is not a module, and uses nothing new, so that an old browser can run it.

(function () {
  /** @param {string} text */
  function say(text) {
    const main = document.querySelector("main");
    if (!main) return;
    const [words, again] = [document.createElement("p"), document.createElement("button")];
    words.textContent = text + " Your drafts are kept in this browser.";
    words.setAttribute("role", "alert");
    again.textContent = "Try again";
    again.onclick = () => location.reload();
    main.textContent = "";
    main.append(words, again);
  }

  if (location.protocol === "file:")
    return say(
      "This page cannot be opened as a file. Put its folder on a web host, or run python3 -m http.server in it.",
    );
  // The newest thing that the page's scripts use.
  if (!("groupBy" in Map))
    return say(
      "This browser is too old for Rulewright. Update it, or use Chrome, Firefox or Safari from 2024 or later.",
    );
  const script = Object.assign(document.createElement("script"), { type: "module", src: "page/main.js" });
  script.onerror = () => say("The page could not be downloaded. Check your connection.");
  document.head.append(script);
})();
