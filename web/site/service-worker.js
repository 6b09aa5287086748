// Serves one whole version of the site from the browser's cache. The build fills in the two constants.

const VERSION = "";
/** @type {Record<string, string>} The start of the SHA-256 of each file, by its path. */
const FILES = {};

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// Other sites may share this origin, as those on github.io do.
const PREFIX = `rulewright ${worker.registration.scope} `;

const ownCaches = async () => (await caches.keys()).filter((each) => each.startsWith(PREFIX));

/** @param {Response} response */
async function digestOf(response) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await response.clone().arrayBuffer()));
  return Array.from(digest.subarray(0, 8), (each) => each.toString(16).padStart(2, "0")).join("");
}

/**
 * From wherever it is to be had soonest. A host that is half-way through an update must not leave a mixture.
 * @param {string} path
 * @param {string} digest
 */
async function fetchExactly(path, digest) {
  for (const source of [() => caches.match(path), () => fetch(path, { cache: "force-cache" })]) {
    const response = await source();
    if (response?.ok && (await digestOf(response)) === digest) return response;
  }
  const response = await fetch(path, { cache: "reload" });
  // Some hosts add to a page's HTML.
  if (response.ok && (path.endsWith(".html") || (await digestOf(response)) === digest)) return response;
  throw new Error(`${path} is not of this version`);
}

async function install() {
  const found = await Promise.all(Object.entries(FILES).map((each) => fetchExactly(...each)));
  const cache = await caches.open(PREFIX + VERSION);
  // A response that was redirected, as index.html may be, cannot answer a navigation; a copy can.
  await Promise.all(Object.keys(FILES).map((path, at) => cache.put(path, new Response(found[at].body, found[at]))));
}

/** The version before is kept, for a tab that is still running it and needs another engine. */
async function activate() {
  const older = (await ownCaches()).filter((each) => each !== PREFIX + VERSION);
  await Promise.all(older.slice(0, -1).map((each) => caches.delete(each)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function respond(request) {
  const address = request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  const current = await caches.match(address, { cacheName: PREFIX + VERSION });
  const isNamedByContents = /\/(engine-|replies\/)/.test(address);
  return current ?? (isNamedByContents ? await caches.match(address) : null) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("message", () => worker.skipWaiting());
worker.addEventListener("fetch", (event) => {
  const { method, url } = event.request;
  if (method === "GET" && url.startsWith(worker.registration.scope)) event.respondWith(respond(event.request));
});
