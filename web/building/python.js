// Runs `packing.py` under Pyodide, on a copy of the engine.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { loadPyodide } from "pyodide";

import { BuildError, readFolder, under } from "./files.js";

const RULES = "rules";

export class Packer {
  #pyodide;
  #packing;
  #readsWorkbooks = false;

  /** @param {import("pyodide").PyodideAPI} pyodide */
  constructor(pyodide) {
    this.#pyodide = pyodide;
    this.#packing = pyodide.pyimport("packing");
  }

  /**
   * @param {string} web This folder's parent.
   * @param {Record<string, Uint8Array>} library What goes in site-packages.
   */
  static async start(web, library) {
    const pyodide = await loadPyodide({ env: { PYTHONDONTWRITEBYTECODE: "1", PYTHONHASHSEED: "0" } });
    const packing = { "packing.py": readFileSync(join(web, "building", "packing.py")) };
    const files = {
      ...under(pyodide.runPython("import sys; sys.path[-1]"), library),
      ...under("/home/pyodide", packing),
    };
    for (const [path, contents] of Object.entries(files)) {
      pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      pyodide.FS.writeFile(path, contents);
    }
    pyodide.runPython("import importlib; importlib.invalidate_caches(); import answering");
    return new Packer(pyodide);
  }

  /** @returns {{routes: string[], slow: string[], document: any}} */
  describe() {
    return JSON.parse(this.#packing.described());
  }

  manual() {
    this.#packing.write_manual("/manual");
    return this.#read("/manual");
  }

  /**
   * The files that the rulesets in a folder read. Any error in them stops the build.
   * @param {string} folder
   */
  ownRulesets(folder) {
    this.#pyodide.mountNodeFS(`/home/pyodide/${RULES}`, folder);
    /** @type {{files: Record<string, string | null>, problems: string[], failed: boolean}} */
    const { files, problems, failed } = JSON.parse(this.#packing.own_rulesets(RULES));
    for (const problem of problems) console.error(problem.replace(new RegExp(`^${RULES}/`), ""));
    if (failed)
      throw new BuildError(problems.length ? "Mend those errors first." : `There are no rulesets in ${folder}.`);
    this.#readsWorkbooks = Object.values(files).includes(null);
    const bytes = Object.entries(files).map(([path, text]) => [
      path,
      Buffer.from(text ?? readFileSync(join(folder, path))),
    ]);
    return Object.fromEntries(bytes);
  }

  /** @returns {Record<string, object>} What the page asks for first and oftenest, by path. */
  replies() {
    return JSON.parse(this.#packing.replies(this.#pyodide.FS.analyzePath(RULES).exists ? RULES : undefined));
  }

  /** After this, nothing else can be asked. */
  compile() {
    const [standard, packages] = this.#packing.compile_everything(this.#readsWorkbooks).toJs();
    return { standard: this.#pyodide.FS.readFile(standard), library: this.#read(packages) };
  }

  /**
   * @param {string} folder
   * @returns {Record<string, Uint8Array>}
   */
  #read(folder) {
    const paths = /** @type {string[]} */ (this.#packing.files_in(folder).toJs());
    return Object.fromEntries(paths.map((each) => [each, this.#pyodide.FS.readFile(`${folder}/${each}`)]));
  }
}

/**
 * The engine as a wheel holds it, with its packages and what stands in for the ones that a browser cannot have.
 * @param {string} project
 * @param {string} packages
 */
export function libraryOf(project, packages) {
  const isPortable = (/** @type {string} */ path) => !/\.(so|pyd)$/.test(path) || path.includes("wasm32");
  // A package's folder wins over its stand-in, until `packing.py` has done with it and takes it away.
  const own = Object.entries(readFolder(join(project, "web", "python"))).filter(([path]) => !path.includes("__init__"));
  return {
    ...Object.fromEntries(Object.entries(readFolder(packages)).filter(([path]) => isPortable(path))),
    ...Object.fromEntries(own.map(([path, bytes]) => [path.replace("stand_ins/", ""), bytes])),
    ...under("rulewright", readFolder(join(project, "engine", "rulewright"))),
    ...Object.assign(
      {},
      ...["docs", "rulesets", "schemas"].map((each) => under(`rulewright/${each}`, readFolder(join(project, each)))),
    ),
  };
}
