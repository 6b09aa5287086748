// How the page's requests reach the engine when there is no server. The build puts this in place of the page's own.

import { EngineError, Engines } from "../../rulewright/engines.js";
import { keepForOffline } from "./offline.js";
import { prepared, rulesets } from "./own-rulesets.js";

/** @import { Status } from "../../engine/rulewright/frontends/page/state/transport.js" */

const LINES = "application/x-ndjson";
const files = Object.entries(rulesets).map(([path, text]) => [
  path,
  Uint8Array.from(atob(text), (each) => each.charCodeAt(0)),
]);

/** @type {((status: Status | null) => void) | null} Until the first engine is ready. */
let reportStart = null;
const engines = new Engines({
  rulesets: Object.fromEntries(files),
  onStarting: ({ done, total }) =>
    reportStart?.(
      total && done < total ? { text: "Downloading Rulewright…", done, total } : { text: "Starting Rulewright…" },
    ),
});

/** @param {(status: Status | null) => void} report */
export function start(report) {
  (reportStart = report)({ text: "Downloading Rulewright…" });
  engines
    .ask("/healthz")
    .finally(() => (reportStart = null))
    .then(
      () => (report(null), keepForOffline(report)),
      (error) => report({ text: error.message, isFailure: true }),
    );
}

/**
 * @param {unknown} error
 * @returns {never}
 */
function unanswered(error) {
  throw error instanceof EngineError ? Object.assign(new Error(error.message), { code: "offline" }) : error;
}

/**
 * @param {string} path
 * @param {object | null} body
 * @param {AbortSignal | undefined} signal
 * @param {string} accept
 */
export async function send(path, body, signal, accept) {
  // The build made these, so that the page can be drawn while the engine starts, or is busy.
  const file = prepared[path];
  const made = file && (await fetch(file, { signal }).catch(() => null));
  if (made && made.ok) return made;
  if (accept !== LINES) {
    const { status, text } = await engines.ask(`/${path}`, body, { signal }).catch(unanswered);
    return new Response(text, { status });
  }
  const lines = new ReadableStream({
    async start(stream) {
      /** @param {object} progress */
      const onProgress = (progress) => stream.enqueue(JSON.stringify({ progress }) + "\n");
      const { status, text } = await engines.ask(`/${path}`, body, { signal, onProgress }).catch(unanswered);
      stream.enqueue(status === 200 ? `{"result":${text}}\n` : `${text}\n`);
      stream.close();
    },
  });
  return new Response(lines.pipeThrough(new TextEncoderStream()));
}
