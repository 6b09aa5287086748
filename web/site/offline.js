// Has the browser keep the site for use offline, and offers a newer version once all of it has come.

/** @import { Status } from "../../engine/rulewright/frontends/page/state/transport.js" */

/** @param {(status: Status) => void} report */
export async function keepForOffline(report) {
  const workers = navigator.serviceWorker;
  // A private window, or plain http, may have none. The site then works as long as there is a connection.
  const registration = await workers?.register("service-worker.js").catch(() => null);
  if (!registration) return;

  function offer() {
    if (!registration?.waiting || !registration.active) return;
    report({ text: "A newer version is ready. Your work is kept.", action: { title: "Use it now", run: takeOver } });
  }

  // Another tab may have let it take over already.
  function takeOver() {
    if (!registration?.waiting) return location.reload();
    registration.waiting.addEventListener("statechange", () => location.reload(), { once: true });
    registration.waiting.postMessage("take over");
  }

  const watch = () => registration.installing?.addEventListener("statechange", offer);
  registration.addEventListener("updatefound", watch);
  watch();
  offer();
  addEventListener("focus", () => registration.update().catch(() => {}));
}
