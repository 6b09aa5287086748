// A character's features: the counterpart of characters/features.py. There they come first among the conditions.

/** No step gives a feature or takes one away, so whatever is asked about where they stand is found once. */
class FeatureList {
  /** For each list of kinds that come in at one step. @type {number[][]} */
  groups = [];
  /** By what `act` is given. */
  actions = new Map();
  /** By event. @type {Instance[][]} */
  listeners = [];

  /** @param {Instance[]} all */
  constructor(all) {
    this.all = all;
    this.hears = all.reduce((bits, each) => bits | each.kind.hears, 0);
  }

  /** @param {(instance: Instance) => unknown} test */
  positionsWhere(test) {
    return this.all.flatMap((each, at) => (test(each) ? [at] : []));
  }

  /** @param {number} group @param {string[]} kinds */
  findGroup(group, kinds) {
    return (this.groups[group] = kinds.flatMap((name) => this.positionsWhere((each) => each.kind.name === name)));
  }

  /** @param {string[] | null} only */
  findActions(only) {
    /** @param {string} name */
    const called = (name) => this.positionsWhere(({ kind, own }) => kind.action && (kind.action === name || own?.called === name));
    const found = only ? only.map(folded).flatMap(called) : this.positionsWhere((each) => each.kind.action);
    if (this.actions.size > 1000) this.actions.clear();
    this.actions.set(only?.length === 1 ? only[0] : only, found);
    return found;
  }

  /** @param {number} event */
  findListeners(event) {
    return (this.listeners[event] = this.all.filter((each) => OWN_TRIGGERS[each.kind.number][event]));
  }
}

const NO_FEATURES = new FeatureList([]);

/** @param {Character} who @param {FeatureList} list */
function setFeatures(who, list) {
  if (list === who.list) return;
  for (const each of who.features) who.first[each.kind.number] = null;
  for (const each of list.all) who.first[each.kind.number] ??= each;
  who.list = list;
  who.features = list.all;
  touch(who);
}

/** @param {Character | null} who @param {number} group @param {string[]} kinds @returns {number[]} */
const positions = (who, group, kinds) => (who ? (who.list.groups[group] ?? who.list.findGroup(group, kinds)) : NO_ITEMS);

/** @param {Character} who @param {string[] | null} only @returns {number[]} */
const actionsOf = ({ list }, only) => list.actions.get(only?.length === 1 ? only[0] : only) ?? list.findActions(only);
