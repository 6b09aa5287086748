// Fetches the Python packages that the engine imports, with pip.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";

import { BuildError, digestOf } from "./files.js";

/** Only the command line, the servers and files on disk use these. */
const NOT_NEEDED = [
  "click",
  "filelock",
  "loky",
  "mcp",
  "mini-racer",
  "orjson",
  "pygls",
  "rich",
  "starlette",
  "uvicorn",
];
/** pip would refuse these for a browser. PyYAML runs without its compiled part, and `python/rpds.py` serves jsonschema. */
const AS_THEY_ARE = {
  pyyaml: [],
  jsonschema: ["attrs", "jsonschema-specifications", "referencing"],
};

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
    wanted.filter(([, , name]) => name in AS_THEY_ARE === isPlain).map(([, requirement]) => requirement),
  );
  const folder = join(cache, `packages-${digestOf(JSON.stringify([plain, built, target]))}`);
  if (existsSync(folder)) return folder;
  const part = `${folder}.part`;
  rmSync(part, { recursive: true, force: true });
  const platform = ["--platform", `pyemscripten_${target.abi_version}_wasm32`, "--python-version", target.python];
  pip(["--target", part, ...platform, "--only-binary", ":all:", ...built]);
  pip(["--target", part, "--no-deps", ...plain, ...Object.values(AS_THEY_ARE).flat()]);
  renameSync(part, folder);
  return folder;
}
