// Fetches the Python packages that the engine imports, with pip.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";

import { BuildError, digestOf } from "./files.js";

/** Only the command line, the servers and files on disk use these. */
const NOT_NEEDED = ["click", "filelock", "mini-racer", "orjson", "pygls", "rich", "starlette", "uvicorn"];
/** It has no wheel for a browser, but runs without its compiled part. */
const ANY_WHEEL_WILL_DO = "pyyaml";

/** @param {string[]} words */
function pip(words) {
  const python = process.env.PYTHON ?? (process.platform === "win32" ? "python" : "python3");
  const install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile", ...words];
  const { status, stderr, error } = spawnSync(python, install, { encoding: "utf8" });
  if (error) throw new BuildError(`The build needs Python with pip, and ${python} did not start. PYTHON may name one.`);
  if (status !== 0) throw new BuildError(`pip could not fetch the engine's packages:\n${stderr}`);
}

/**
 * @param {string} project The folder of pyproject.toml.
 * @param {{python: string, abi_version: string}} target
 * @param {string} cache
 * @returns {string} The folder that holds them.
 */
export function fetchPackages(project, target, cache) {
  const listed = readFileSync(join(project, "pyproject.toml"), "utf8")
    .split(/^dependencies = \[$/m)[1]
    .split(/^]/m)[0];
  const wanted = [...listed.matchAll(/"(([\w-]+)[^"]*)"/g)].filter(([, , name]) => !NOT_NEEDED.includes(name));
  const [plain, built] = [true, false].map((isPlain) =>
    wanted.filter(([, , name]) => (name === ANY_WHEEL_WILL_DO) === isPlain).map(([, requirement]) => requirement),
  );
  const folder = join(cache, `packages-${digestOf(JSON.stringify([plain, built, target]))}`);
  if (existsSync(folder)) return folder;
  const part = `${folder}.part`;
  rmSync(part, { recursive: true, force: true });
  const platform = ["--platform", `pyemscripten_${target.abi_version}_wasm32`, "--python-version", target.python];
  // An older pip would hold each package to its own Python, and not to the one that is named.
  pip(["--target", part, ...platform, "--only-binary", ":all:", "--ignore-requires-python", ...built]);
  pip(["--target", part, "--no-deps", ...plain]);
  renameSync(part, folder);
  return folder;
}
