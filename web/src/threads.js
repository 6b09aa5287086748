// What differs between a browser's workers and Node's.

/**
 * @typedef {Record<string, Uint8Array | string>} Rulesets Files, by their paths.
 * @typedef {string | Int32Array} StopFlag
 * @typedef {"too-old" | "download" | "crash"} Failure
 * @typedef {{done: number, total: number | null}} Progress
 * @typedef {{rulesets: Rulesets, lock: string | null} | {path: string, body: string, flag?: StopFlag}} ToWorker
 * @typedef {{listening: true} | {starting: Progress} | {ready: true} | {progress: Progress}
 *   | {status: number, text: string} | {failure: Failure, cause: string}} FromWorker
 * @typedef {object} Thread
 * @property {(message: ToWorker) => void} tell
 * @property {(isBusy: boolean) => void} keepAlive Node ends once no thread is busy.
 * @property {() => void} end
 */

const inNode = import.meta.url.startsWith("file:") && !globalThis.Worker;
const NODE_THREADS = "node:worker_threads"; // in a constant, so that a bundler does not look for it
const threads = inNode ? await import(NODE_THREADS) : null;

/** @type {(address: URL, rulesets: Rulesets, hear: (message: FromWorker) => void) => Thread} */
function inNodeThread(address, rulesets, hear) {
  const worker = new threads.Worker(address, { execArgv: [] });
  worker.on("message", hear);
  worker.on("error", (/** @type {Error} */ error) => hear({ failure: "crash", cause: String(error) }));
  worker.on("exit", () => hear({ failure: "crash", cause: "its thread ended" }));
  worker.postMessage({ rulesets, lock: null });
  return {
    tell: (message) => worker.postMessage(message),
    keepAlive: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    end: () => worker.terminate(),
  };
}

/** @type {typeof inNodeThread} */
function inBrowserWorker(address, rulesets, hear) {
  const worker = new Worker(address, { type: "module" });
  const lock = navigator.locks ? `rulewright ${Math.random()}` : null;
  let isListening = false;
  worker.onmessage = ({ data }) => {
    if (data.listening) worker.postMessage({ rulesets, lock });
    if (data.ready && lock)
      navigator.locks.request(lock, () => hear({ failure: "crash", cause: "the browser ended it" })).catch(() => {});
    isListening = true;
    hear(data);
  };
  worker.onerror = (event) => {
    event.preventDefault();
    const failure = isListening ? "crash" : event.message ? "too-old" : "download";
    hear({ failure, cause: event.message ?? "its script did not come" });
  };
  return { tell: (message) => worker.postMessage(message), keepAlive() {}, end: () => worker.terminate() };
}

export const startThread = inNode ? inNodeThread : inBrowserWorker;

export const canRunEngine = () =>
  (inNode || "Worker" in globalThis) && "DecompressionStream" in globalThis && "Tag" in (globalThis.WebAssembly ?? {});

/** @returns {StopFlag} */
export const newStopFlag = () =>
  "SharedArrayBuffer" in globalThis ? new Int32Array(new SharedArrayBuffer(4)) : URL.createObjectURL(new Blob());

/** @param {StopFlag} flag */
export const raise = (flag) => (typeof flag === "string" ? URL.revokeObjectURL(flag) : Atomics.store(flag, 0, 1));
