// One engine: starts Python, and then answers one request at a time.

import { unpack } from "./archive.js";
import { lock, sizes } from "./contents.js";
import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide } from "./pyodide.js";

/** @import { Failure, FromWorker, Rulesets, StopFlag, ToWorker } from "./threads.js" */

const RULES = "rules";
const here = new URL(".", import.meta.url);
const inNode = here.protocol === "file:";
/** @type {any} */
const port = inNode ? (await import("node:worker_threads")).parentPort : self;

/** @param {FromWorker} message */
const tell = (message) => port.postMessage(message);

/** @type {(failure: Failure, cause: unknown) => void} */
const fail = (failure, cause) => tell({ failure, cause: String(cause) });

/** Pyodide tells of neither its progress nor a failure in starting, so what it does is watched. */
function watchStart() {
  const [fetch, instantiate] = [globalThis.fetch, WebAssembly.instantiateStreaming];
  const total = Object.values(sizes).reduce((sum, each) => sum + each);
  let done = 0;

  /** @type {(response: Response, name: string) => Promise<void>} */
  async function count(response, name) {
    if (!response.ok || !response.body) throw new Error(`${name}: ${response.status}`);
    let size = 0;
    for (let reader = response.body.getReader(), chunk; (chunk = (await reader.read()).value);) {
      size += chunk.length;
      tell({ starting: { done: (done += chunk.length), total } });
    }
    if (size !== sizes[name]) throw new Error(`${name} did not come whole`);
  }

  /** @type {Promise<void>[]} */
  const downloads = [];
  globalThis.fetch = (address) => {
    const response = fetch(address);
    const counted = response.then((each) => count(each.clone(), String(address).split("/").at(-1) ?? ""));
    downloads.push(counted.catch((cause) => fail("download", cause)));
    return response;
  };
  WebAssembly.instantiateStreaming = async (source, imports) => {
    try {
      const response = await source;
      if (response.headers.get("content-type") === "application/wasm") return await instantiate(response, imports);
      return await WebAssembly.instantiate(await response.arrayBuffer(), imports);
    } catch (cause) {
      await Promise.all(downloads); // a file that came damaged is the likelier cause, and is told first
      fail(cause instanceof WebAssembly.CompileError ? "too-old" : "crash", cause);
      throw cause;
    }
  };
}

async function library() {
  const address = new URL("library.bin", here);
  const packed = inNode
    ? new Response(new Uint8Array(await (await import("node:fs/promises")).readFile(address)))
    : await fetch(address);
  const bytes = await new Response(packed.body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  return unpack(new Uint8Array(bytes));
}

/** @type {(disk: any, folder: string, files: Rulesets) => void} */
function write(disk, folder, files) {
  const made = new Set();
  for (const [name, contents] of Object.entries(files)) {
    const path = `${folder}/${name}`;
    const parent = path.slice(0, path.lastIndexOf("/"));
    if (!made.has(parent)) disk.mkdirTree(parent);
    made.add(parent);
    disk.writeFile(path, contents, { canOwn: true });
  }
}

/** @param {Rulesets} rulesets */
async function start(rulesets) {
  if (!inNode) watchStart();
  const [files, pyodide] = await Promise.all([
    library().catch((cause) => (fail("download", cause), Promise.reject(cause))),
    loadPyodide({
      indexURL: inNode ? (await import("node:url")).fileURLToPath(here) : here.href,
      lockFileContents: lock,
      createPyodideModule,
      stdout: console.log,
      stderr: console.error,
    }),
  ]);
  write(pyodide.FS, pyodide.runPython("import sys; sys.path[-1]"), files);
  pyodide.FS.mkdir(RULES);
  write(pyodide.FS, `${pyodide.FS.cwd()}/${RULES}`, rulesets);
  pyodide.runPython("sys.path.remove(''); sys.path_importer_cache.clear()");
  return pyodide.pyimport("answering").Answerer(RULES);
}

/**
 * A worker that is busy hears no message. Without special headers it shares no memory either, but it can
 * see that the address of a blob has been revoked.
 * @param {StopFlag} flag
 */
function isRaised(flag) {
  if (typeof flag !== "string") return Atomics.load(flag, 0) > 0;
  try {
    const request = new XMLHttpRequest();
    request.open("GET", flag, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

/**
 * It is held for life, so that the page can tell if the browser ends this worker.
 * @param {string | null} name
 */
function holdLock(name) {
  return new Promise((held) =>
    name ? navigator.locks.request(name, () => new Promise(() => held(0))).catch(held) : held(0),
  );
}

/** @type {any} */
let answerer;

/** @param {ToWorker} message */
async function hear(message) {
  if ("rulesets" in message) {
    await holdLock(message.lock);
    answerer = await start(message.rulesets);
    return tell({ ready: true });
  }
  const { path, body, flag } = message;
  /** @param {string} progress */
  const isWanted = (progress) => (tell({ progress: JSON.parse(progress) }), !(flag && isRaised(flag)));
  const reply = answerer.answer(path, body, isWanted);
  tell({ status: Number(reply.slice(0, 3)), text: reply.slice(4) });
}

port.addEventListener("message", (/** @type {MessageEvent} */ { data }) =>
  hear(data).catch((cause) => fail("crash", cause)),
);
tell({ listening: true });
