import type { components, paths } from "./api.js";

/** The JSON of the HTTP API, by name: `Schemas["Result"]`, `Schemas["Encounter"]` and so on. */
export type Schemas = components["schemas"];

export interface Progress {
  done: number;
  total: number | null;
  /** For a fight, now and then: the odds so far. */
  study?: Reply<"/v1/fights/odds">["study"];
  advice?: Reply<"/v1/encounters/advise">;
}

export interface Settings {
  /** Your own rulesets, and the files that they read, as text by path. Each is then known by its id, as a bundled one is. */
  rulesets?: Record<string, string>;
  /** Told how many of the engine's bytes have been downloaded. */
  onProgress?: (progress: Progress) => void;
  /** The address of this package's folder, ending in a slash, if a bundler has moved this script away from it. */
  base?: string | URL;
}

export interface CallSettings {
  /** Stops odds or a fight. */
  signal?: AbortSignal;
  /** Told how many runs or fights have been played. */
  onProgress?: (progress: Progress) => void;
}

type Json<Holder> = Holder extends { content: { "application/json": infer Value } } ? Value : undefined;
type Operation<Path extends keyof paths> = NonNullable<paths[Path]["post"] | paths[Path]["get"]>;
export type Body<Path extends keyof paths> = Json<NonNullable<Operation<Path>["requestBody"]>>;
export type Reply<Path extends keyof paths> = Json<Operation<Path>["responses"][200]>;

type Call<Path extends keyof paths> = [Body<Path>] extends [undefined]
  ? () => Promise<Reply<Path>>
  : object extends Body<Path>
    ? (body?: Body<Path>, settings?: CallSettings) => Promise<Reply<Path>>
    : (body: Body<Path>, settings?: CallSettings) => Promise<Reply<Path>>;

type Camel<Name> = Name extends `${infer First}-${infer Rest}` ? `${First}${Capitalize<Camel<Rest>>}` : Name;
type NameUnder<Prefix extends string, Path> = Path extends `${Prefix}${infer Name}`
  ? Name extends `${string}/${string}`
    ? never
    : Camel<Name>
  : never;
type Under<Prefix extends string> = { [Path in keyof paths as NameUnder<Prefix, Path>]: Call<Path> };

/** Each route is a call: `/v1/roll` is `roll`, and `/v1/encounters/roll-order` is `encounters.rollOrder`. */
export type Rules = Under<"/v1/"> & {
  drafts: Under<"/v1/drafts/">;
  encounters: Under<"/v1/encounters/">;
  fights: Under<"/v1/fights/">;
  ruleset(id: string): {
    describe: Call<"/v1/rulesets/{id}">;
    procedure(name: string): Under<"/v1/rulesets/{id}/procedures/{name}/">;
    table(name: string): Under<"/v1/rulesets/{id}/tables/{name}/">;
  };
  /** Any route, by its path. */
  call(path: string, body?: unknown, settings?: CallSettings): Promise<unknown>;
  /** Ends the workers. Node does not need it: they do not keep a program alive. */
  close(): void;
};

/** Starts the engine. */
export function open(settings?: Settings): Promise<Rules>;

/** A request that is wrong, or that the rules refuse: the server's error, with its HTTP status. */
export class RulewrightError extends Error {
  status: number;
  code: string;
  problems: Schemas["Problem"][];
}

/** The engine could not start, or has stopped. After a `crash` in a call, the next call starts it again. */
export class EngineError extends Error {
  code: "too-old" | "download" | "crash" | "closed";
}
