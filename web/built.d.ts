// The files that the build makes or copies in. `tsc` checks the sources against these.

declare module "*/manifest.js" {
  export const engineFolder: string;
  export const routes: string[];
  export const slowRoutes: RegExp;
}

declare module "*/contents.js" {
  /** The bytes in each file that a worker downloads. */
  export const sizes: Record<string, number>;
  export const lock: import("pyodide").Lockfile;
}

declare module "*/own-rulesets.js" {
  /** In base 64, by path. */
  export const rulesets: Record<string, string>;
  /** The file that holds the reply to a GET, by its path. */
  export const prepared: Record<string, string | undefined>;
}

declare module "*/pyodide.js" {
  export { loadPyodide } from "pyodide";
}

declare module "*/pyodide.asm.js" {
  const createPyodideModule: NonNullable<import("pyodide").PyodideConfig["createPyodideModule"]>;
  export default createPyodideModule;
}

declare module "*/rulewright/engines.js" {
  export const Engines: typeof import("./src/engines.js").Engines;
  export const EngineError: typeof import("./src/engines.js").EngineError;
}
