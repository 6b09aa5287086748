// @ts-check
// The JSON that the page reads and keeps. The server's OpenAPI document has the whole of what it sends.

/** @typedef {Record<string, any>} Values What was typed or sent, by field. */
/** @typedef {{ruleset: string} | {source: string}} Rules */

/**
 * @typedef {object} Field
 * @property {string} type
 * @property {string} [label]
 * @property {any} [default]
 * @property {boolean} [required]
 * @property {boolean} [advanced]
 * @property {boolean} [listed]
 * @property {boolean} [formula]
 * @property {number} [min]
 * @property {number} [max]
 * @property {string[]} [one_of]
 */

/** @typedef {{label: string, description: string, advanced?: boolean, fields: Record<string, Field>}} Feature */
/** @typedef {{label?: string, description?: string, sheet: Values, left_out?: string[]}} Stock */

/**
 * @typedef {object} Described What a ruleset offers.
 * @property {string} name
 * @property {string} digest
 * @property {string} system
 * @property {Record<string, Field>} sheet
 * @property {Record<string, Field>} options
 * @property {Record<string, Field>} questions
 * @property {Record<string, Stock>} characters
 * @property {Record<string, Feature>} features
 * @property {string[]} health_fields
 * @property {string[]} events
 * @property {Record<string, {label: string, fields: object}>} event_details
 * @property {object | null} fight
 */

/** @typedef {Record<string, Values>} Members One side's characters, by name. */
/** @typedef {Record<string, Members>} Sides */
/** @typedef {{sides?: Sides} & Values} Stage A fight of a day, or what happens between two. */
/** @typedef {{options?: Values, sides: Sides, day?: Stage[]}} Fight A fight file, less its ruleset. */
/** @typedef {{key: string, name: string, choice: string, fight: Fight}} Plan A fight that this browser keeps. */
/** @typedef {{stage: number | null, side: string}} Place Where a side is. The stage is null for those at the top. */

/**
 * @typedef {object} Bench What the Prepare view is drawn from.
 * @property {Plan} plan
 * @property {Rules} rules
 * @property {Described} described
 */

/** @typedef {{chance: number, interval?: number[] | null}} Chance */
/** @typedef {{wins: Record<string, Chance>, draw: Chance, undecided: Chance, questions: {name: string}[]}} Odds */
/** @typedef {{value: any, across?: any, odds: Odds[], days?: {side: string, survives: Chance}[], change: Record<string, {change: number, interval: number[] | null}> | null}} Case */
/** @typedef {{title: string, header: string[], rows: string[][]}} TextTable */

/**
 * @typedef {object} Study
 * @property {string[]} rulesets
 * @property {string | null} vary
 * @property {string | null} across
 * @property {Case[]} results
 * @property {string} headline
 * @property {TextTable[]} tables
 * @property {string[]} summary
 * @property {string[]} notes
 */

export {};
