// Builds the static site. Its folder `rulewright/` is the JavaScript module, as a package.
//
//   npm run build -- [--rulesets FOLDER] [--out FOLDER]

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";

import typesOf, { astToString } from "openapi-typescript";

import { BuildError, digestOf, digestOfAll, moduleOf, readFolder, under, writeFolder } from "./building/files.js";
import { fetchPackages } from "./building/packages.js";
import { libraryOf, Packer } from "./building/python.js";
import { pack } from "./src/archive.js";

/** @import { Files } from "./building/files.js" */

const WEB = fileURLToPath(new URL(".", import.meta.url));
const PROJECT = join(WEB, "..");
const PYODIDE = join(WEB, "node_modules", "pyodide");
const SERVICE_WORKER = "service-worker.js";

/** @param {...string} path */
const read = (...path) => readFileSync(join(...path), "utf8");
const { info } = JSON.parse(read(PYODIDE, "pyodide-lock.json"));

/**
 * All that a worker loads.
 * @param {Packer} packer
 * @returns {Files}
 */
function engineFiles(packer) {
  const { standard, library } = packer.compile();
  const fetched = {
    "pyodide.asm.wasm": readFileSync(join(PYODIDE, "pyodide.asm.wasm")),
    "python_stdlib.zip": standard,
    "library.bin": gzipSync(Buffer.concat(pack(library)), { level: 9 }),
  };
  const sizes = Object.fromEntries(Object.entries(fetched).map(([name, bytes]) => [name, bytes.length]));
  return {
    ...fetched,
    // Not every host knows that .mjs is a script.
    "pyodide.js": read(PYODIDE, "pyodide.mjs").replace(/^\/\/# sourceMappingURL.*/m, ""),
    "pyodide.asm.js": read(PYODIDE, "pyodide.asm.mjs"),
    "contents.js": moduleOf({ sizes, lock: { info, packages: {} } }),
    "worker.js": read(WEB, "src", "worker.js"),
    "archive.js": read(WEB, "src", "archive.js"),
  };
}

/** @param {Files} library */
function licences(library) {
  const pyodide = JSON.parse(read(PYODIDE, "package.json"));
  const own = Object.entries(library).filter(([path]) => /\.dist-info\/.*(LICEN[CS]E|COPYING)/i.test(path));
  return [
    `Rulewright\n\n${read(PROJECT, "LICENSE")}`,
    `Pyodide ${pyodide.version} is under ${pyodide.license}, and its source is at ${pyodide.homepage}.\n` +
      `It holds Python ${info.python}, under the PSF licence: https://docs.python.org/3/license.html\n`,
    ...own.map(([path, text]) => `${path.split(".dist-info")[0]}\n\n${text}`),
  ].join("\n-----\n\n");
}

/**
 * @param {Packer} packer
 * @returns {Promise<Files>}
 */
async function moduleFiles(packer) {
  const { routes, slow, document } = packer.describe();
  const engine = engineFiles(packer);
  // Its name changes with what it holds, so that no cache can mix two versions.
  const engineFolder = `engine-${digestOfAll(engine)}`;
  const slowRoutes = new RegExp(`^/?(${slow.map((each) => each.slice(1).replace(/{\w+}/g, "[^/]+")).join("|")})$`);
  const manifest = {
    name: "rulewright",
    version: document.info.version,
    description: "A rules engine for tabletop role-playing, in a browser or in Node",
    license: "MIT AND MPL-2.0",
    type: "module",
    exports: { ".": { types: "./index.d.ts", default: "./index.js" } },
    engines: { node: ">=20" },
    dependencies: { ws: JSON.parse(read(PYODIDE, "package.json")).dependencies.ws },
  };
  const sources = ["index.js", "index.d.ts", "engines.js", "threads.js"].map((each) => [each, read(WEB, "src", each)]);
  return {
    ...Object.fromEntries(sources),
    ...under(engineFolder, engine),
    "manifest.js": moduleOf({ engineFolder, routes, slowRoutes }),
    "api.d.ts": astToString(await typesOf(document, { defaultNonNullable: false })),
    "package.json": JSON.stringify(manifest, null, 2),
  };
}

/**
 * @param {Record<string, Buffer>} rulesets
 * @param {Record<string, object>} replies
 */
function pageFiles(rulesets, replies) {
  const { "index.html": index, ...page } = readFolder(join(PROJECT, "engine", "rulewright", "frontends", "page"));
  const encoded = Object.entries(rulesets).map(([path, bytes]) => [path, bytes.toString("base64")]);
  const texts = Object.entries(replies).map(([path, reply]) => [path, JSON.stringify(reply)]);
  const fileOf = (/** @type {string} */ text) => `page/replies/${digestOf(text)}.json`;
  const prepared = Object.fromEntries(texts.map(([path, text]) => [path, fileOf(text)]));
  return {
    ...Object.fromEntries(texts.map(([, text]) => [fileOf(text), text])),
    "index.html": index,
    ...under("page", page),
    "page/state/transport.js": read(WEB, "site", "transport.js"),
    "page/state/offline.js": read(WEB, "site", "offline.js"),
    "page/state/own-rulesets.js": moduleOf({ rulesets: Object.fromEntries(encoded), prepared }),
  };
}

/** @param {Files} site */
function serviceWorker(site) {
  const isNeededOffline = (/** @type {string} */ path) => !/\.(d\.ts|png)$|\/(package\.json|LICENSES\.txt)$/.test(path);
  const kept = Object.entries(site).filter(([path]) => isNeededOffline(path));
  const digests = JSON.stringify(Object.fromEntries(kept.map(([path, contents]) => [path, digestOf(contents)])));
  return read(WEB, "site", SERVICE_WORKER)
    .replace('VERSION = ""', `VERSION = "${digestOf(digests)}"`)
    .replace("FILES = {}", () => `FILES = ${digests}`);
}

function settings() {
  try {
    const { values } = parseArgs({ options: { rulesets: { type: "string" }, out: { type: "string" } } });
    const asTyped = (/** @type {string} */ path) => resolve(process.env.INIT_CWD ?? ".", path);
    return {
      rulesets: values.rulesets && asTyped(values.rulesets),
      out: values.out ? asTyped(values.out) : join(WEB, "dist"),
    };
  } catch (error) {
    throw new BuildError(`${Object(error).message}\nThe build takes --rulesets FOLDER and --out FOLDER.`);
  }
}

async function build() {
  const { rulesets, out } = settings();
  if (rulesets && !statSync(rulesets, { throwIfNoEntry: false })?.isDirectory())
    throw new BuildError(`There is no folder ${rulesets}.`);
  if (existsSync(out) && readdirSync(out).length > 0 && !existsSync(join(out, "rulewright", "manifest.js")))
    throw new BuildError(`${out} holds other files, which the build would replace. Choose an empty folder.`);
  const library = libraryOf(PROJECT, fetchPackages(PROJECT, info, join(WEB, "build")));
  const packer = await Packer.start(WEB, library);
  const site = {
    ...pageFiles(rulesets ? packer.ownRulesets(rulesets) : {}, packer.replies()),
    ...under("manual", packer.manual()),
    ...under("example", readFolder(join(WEB, "example"))),
    ...under("rulewright", { ...(await moduleFiles(packer)), "LICENSES.txt": licences(library) }),
  };
  // GitHub Pages would otherwise leave out some names.
  writeFolder(out, { ...site, [SERVICE_WORKER]: serviceWorker(site), ".nojekyll": "" });
  console.log(`Built ${out}`);
}

await build().catch((error) => {
  console.error(error instanceof BuildError ? error.message : error);
  process.exitCode = 1;
});
