// Conditions and events: the counterpart of characters/conditions.py, effects.py and jobs.py.
// What is a list of jobs there is ordinary calls here, made in the same order.

const [TURN_START, TURN_END, ROUND_END, DAY_START, WENT_OUT, APPLIED, ENDED, COMBAT_END] = [0, 1, 2, 3, 4, 5, 6, 7];
const [EXPIRED, NOT_EXPIRED] = [true, false].map((expired) => ({ [SLOTS.get("expired") ?? ""]: expired }));
/** @type {Kind[]} */
let KINDS = [];
/** How many instances are timed on the place of a source who has gone. */
let placed = 0;
/** Whom a question is put to if it names no one, and whose turn it is. @type {Character | null} */
let inHand = null;
/** @type {Character | null} */
let turn = null;

/** Each time that an original's fields were changed, what they were and then the instance. @type {Value[]} */
const kept = [];

/** A condition on one character. Only its `fields`, and the `rounds` and `begun` of one that is timed, change in place. */
class Instance {
  /** @param {Kind} kind @param {number} number @param {Fields} fields */
  constructor(kind, number, fields) {
    this.kind = kind;
    this.number = number;
    this.fields = fields;
    /** 0 if it has no time limit. */
    this.rounds = 0;
    this.begun = false;
    this.included = false;
    /** @type {Character | null} */
    this.source = null;
    /** @type {Kind | null} */
    this.sustainedBy = null;
    /** Once its source has gone: whose turn came before theirs, or "" if they were first. @type {Character | "" | null} */
    this.place = null;
    /** For a feature: the character's name for it, its label, and the number of its first resource.
     * @type {{ called: string, label: string, resource: number } | null} */
    this.own = null;
    /** Every fight starts with this very one. */
    this.isOriginal = false;
  }

  copy() {
    const copy = new Instance(this.kind, this.number, this.fields);
    copy.rounds = this.rounds;
    copy.begun = this.begun;
    copy.included = this.included;
    copy.source = this.source;
    copy.sustainedBy = this.sustainedBy;
    copy.place = this.place;
    copy.own = this.own;
    return copy;
  }
}

/** Where the same instance stands now, or -1. @param {Instance[]} held @param {Instance} instance */
function positionIn(held, { kind, number }) {
  for (let at = 0; at < held.length; at++) if (held[at].number === number && held[at].kind === kind) return at;
  return -1;
}

/** @param {Character} who @param {Instance[]} held */
function setHeld(who, held) {
  const first = who.first;
  for (let at = 0; at < who.held.length; at++) {
    const each = who.held[at];
    first[each.kind.number] = null;
    if (each.source) each.source.sourceOf--;
    if (each.place !== null) placed--;
  }
  who.held = held;
  who.hears = who.endsAt = who.timed = 0;
  for (let at = 0; at < held.length; at++) {
    const each = held[at];
    first[each.kind.number] ??= each;
    who.hears |= each.kind.hears;
    who.endsAt |= each.kind.endsAt;
    if (each.rounds) who.timed++;
    if (each.source) each.source.sourceOf++;
    if (each.place !== null) placed++;
  }
  work -= 8 * (held.length + who.features.length);
  touch(who);
}

/** @param {Character} who */
const allHeldBy = (who) => [...who.features, ...who.held];

/** @param {Character} who @param {Kind} kind */
function stacks(who, kind) {
  const held = kind.isFeature ? who.features : who.held;
  let found = 0;
  for (let at = 0; who.first[kind.number] && at < held.length; at++) if (held[at].kind === kind) found++;
  return found;
}

/** @param {Character} who @param {Instance} instance @param {Fields} fields */
function keep(who, instance, fields) {
  const { own, fields: old, kind } = instance;
  if (fields === old) return;
  for (let at = 0; own && at < kind.refills.length; at++) spend(who, own.resource + at, old[kind.refills[at]], fields[kind.refills[at]]);
  if (instance.isOriginal) kept.push(old, instance);
  instance.fields = fields;
  if (kind.isWatched) touch(who);
}

/** @param {Instance[]} held */
function nextNumber(held) {
  let most = 0;
  for (let at = 0; at < held.length; at++) if (held[at].number > most) most = held[at].number;
  return most + 1;
}

/** @type {(held: Instance[], kind: Kind, included: boolean) => Instance | undefined} */
function firstOf(held, kind, included) {
  for (let at = 0; at < held.length; at++) if (held[at].kind === kind && (held[at].included || !included)) return held[at];
}

/** @type {(one: Instance, other: Instance) => number} */
const byAge = (one, other) => one.number - other.number;

/** @param {Instance[]} wanted @param {Instance[]} before */
function withIncludes(wanted, before) {
  let at = 0;
  while (at < wanted.length && !wanted[at].included && !wanted[at].kind.includes.length) at++;
  if (at === wanted.length) return wanted;
  const held = firstItems(wanted, at);
  for (; at < wanted.length; at++) if (!wanted[at].included) held.push(wanted[at]);
  for (let own = 0, all = held.length; own < all; own++) {
    for (let { includes } = held[own].kind, next = 0; next < includes.length; next++) {
      const kind = KINDS[includes[next]];
      const stacking = kind.stacking === "stack";
      if (firstOf(held, kind, stacking)) continue;
      const old = firstOf(before, kind, stacking);
      const part = old ? new Instance(kind, old.number, old.fields) : new Instance(kind, Math.max(nextNumber(held), nextNumber(before)), recordFrom(NO_FIELDS, kind.fields));
      part.included = true;
      held.push(part);
    }
  }
  return sortedIn(held, byAge);
}

/** Every change to which conditions a character has. @param {Character} who @param {Instance[]} wanted @param {Fields} ending */
function hold(who, wanted, ending) {
  const before = who.held;
  const after = withIncludes(wanted, before);
  const wasIn = RULES.watchesOut && !isOut(who);
  setHeld(who, after);
  const wentOut = wasIn && isOut(who);
  let ended = false;
  for (let at = 0; at < before.length; at++) {
    if (positionIn(after, before[at]) >= 0) continue;
    ended = true;
    if (before[at].kind.hears & (1 << ENDED)) fire(who, ENDED, before[at], ending);
  }
  for (let at = 0; at < after.length; at++) {
    if (after[at].kind.hears & (1 << APPLIED) && positionIn(before, after[at]) < 0) fire(who, APPLIED, after[at], NO_FIELDS);
  }
  if (ended && RULES.sustains) release(who);
  if (wentOut) goingOut(who);
}

/** @param {Character} who @param {(instance: Instance) => boolean} goes */
function without({ held }, goes) {
  const left = [];
  for (let at = 0; at < held.length; at++) if (!goes(held[at])) left.push(held[at]);
  return left;
}

/** Ends those that are held in their own right. @param {Character} who @param {Instance[]} ending */
function end(who, ending) {
  const left = without(who, (each) => !each.included && positionIn(ending, each) >= 0);
  if (left.length < who.held.length) hold(who, left, NOT_EXPIRED);
}

/** @param {(instance: Instance) => boolean} ends */
function endAll(ends) {
  const found = [];
  for (let seat = 0; seat < cast.length; seat++) {
    const who = cast[seat];
    let at = 0;
    while (at < who.held.length && !ends(who.held[at])) at++;
    if (at < who.held.length) found.push({ who, ending: who.held.filter(ends) });
  }
  for (let at = 0; at < found.length; at++) end(found[at].who, found[at].ending);
}

/** @param {Character} source @param {Kind} kind */
const sustains = (source, kind) => source.first[kind.number] !== null && !isOut(source);

/** Ends what a source can no longer sustain. @param {Character} source */
function release(source) {
  if (source.sourceOf) endAll((each) => each.source === source && each.sustainedBy !== null && !sustains(source, each.sustainedBy));
}

/** @param {Character} who */
function goingOut(who) {
  if (RULES.raisesWentOut) raise(who, WENT_OUT, NO_FIELDS);
  release(who);
}

/** @param {Character} who */
const unlessOut = (who) => (isOut(who) ? null : who);

/** @param {(Character | null)[]} changed */
function afterChange(...changed) {
  const fallen = changed.filter((who, at) => who && isOut(who) && changed.indexOf(who) === at);
  for (const who of fallen) if (who) goingOut(who);
}

/** The same instance as it is now, if it has not ended. @param {Character} who @param {Instance} instance */
function current({ held }, instance) {
  if (instance.kind.isFeature) return instance;
  const at = positionIn(held, instance);
  return at < 0 ? null : held[at];
}

/** Runs a trigger, if there is one. @param {Character} who @param {number} event @param {Instance | null} instance @param {Fields} given */
function fire(who, event, instance, given) {
  const trigger = (instance ? OWN_TRIGGERS[instance.kind.number] : TRIGGERS)[event];
  if (!trigger || (isOut(who) && !(event === WENT_OUT && RULES.raisesWentOut))) return;
  const hand = inHand;
  depth++;
  if (!instance) trigger(who, null, NO_FIELDS, given);
  else {
    const now = event === ENDED ? instance : current(who, instance);
    if (now) fireOwn(who, trigger, now, given);
  }
  depth--;
  inHand = hand;
}

/** What it sets of its condition's fields stays there. @param {Character} who @param {Trigger} trigger @param {Instance} instance @param {Fields} given */
function fireOwn(who, trigger, instance, given) {
  const { source, fields } = instance;
  startCause((instance.kind.offersSource && source) || who);
  const after = trigger(who, source, fields, given);
  endCauses(causes.length - 1);
  const now = after === fields ? null : current(who, instance);
  if (!now) return;
  let changed = now.fields;
  for (const slot in after) if (after[slot] !== fields[slot] && !identical(after[slot], fields[slot])) changed = { ...changed, [slot]: after[slot] };
  if (changed === now.fields) return;
  const wasIn = RULES.watchesOut && !isOut(who);
  keep(who, now, changed);
  if (wasIn && isOut(who)) goingOut(who);
}

/** @param {Character} who @param {number} event @param {Fields} given */
function raise(who, event, given) {
  const { list, held, hears, endsAt } = who;
  const features = list.hears & (1 << event) ? (list.listeners[event] ?? list.findListeners(event)) : NO_ITEMS;
  for (let at = 0; at < features.length; at++) fire(who, event, features[at], given);
  for (let at = 0; hears & (1 << event) && at < held.length; at++) fire(who, event, held[at], given);
  if (TRIGGERS[event]) fire(who, event, null, given);
  if (endsAt & (1 << event)) end(who, held.filter((each) => each.kind.endsOn.includes(event)));
}

/** One character or a list. None is no one, and nor is someone who has left. @param {Value} who @returns {Character[]} */
function each(who) {
  if (who instanceof Character && who.present) return [who];
  const given = Array.isArray(who) ? who : [who];
  const found = [];
  for (let at = 0; at < given.length; at++) if (given[at] !== null && character(given[at]).present) found.push(given[at]);
  return found;
}

/** @param {Kind} kind @param {Value} who @param {number | null} rounds @param {Fields} given @param {Character | null} source @param {Kind | null} sustainedBy */
function applying(kind, who, rounds, given, source, sustainedBy) {
  if (kind.isFeature || (source && !source.present)) fault();
  const fields = kind.fields.length ? recordFrom(given, kind.fields) : NO_FIELDS;
  for (let bearers = each(who), next = 0; next < bearers.length; next++) {
    const bearer = bearers[next];
    if (rounds === 0 || (source && sustainedBy && !sustains(source, sustainedBy))) continue;
    const held = firstItems(bearer.held, bearer.held.length);
    const renews = kind.stacking !== "stack" && bearer.first[kind.number];
    const at = renews ? held.findIndex((one) => one.kind === kind && (one.included || (one.source === source && one.place === null))) : -1;
    const made = at < 0 ? new Instance(kind, nextNumber(held), fields) : held[at].copy();
    if (at >= 0 && kind.fields.length) made.fields = { ...made.fields, ...someFields(given, kind.fields) };
    made.source = source;
    made.sustainedBy = source && sustainedBy;
    const afresh = at < 0 || made.included || rounds === null;
    if (!afresh && made.rounds && kind.stacking === "extend") made.rounds = exact(made.rounds + rounds);
    else if (afresh || (made.rounds && rounds >= made.rounds - +made.begun)) {
      made.rounds = rounds ?? 0;
      made.begun = made.included = false;
    }
    held[at < 0 ? held.length : at] = made;
    hold(bearer, held, NOT_EXPIRED);
  }
}

/** @param {Kind} kind @param {Value} who @param {Character | null} source */
function removing(kind, who, source) {
  if (kind.isFeature || (source && !source.present)) fault();
  for (let bearers = each(who), next = 0; next < bearers.length; next++) {
    const bearer = bearers[next];
    if (!bearer.first[kind.number]) continue;
    const left = without(bearer, (one) => one.kind === kind && (!source || one.source === source));
    if (left.length < bearer.held.length) hold(bearer, left, NOT_EXPIRED);
  }
}

/** @param {number} event @param {Value} who @param {Fields} given */
function emitting(event, who, given) {
  if (who instanceof Character && who.present) raise(who, event, given);
  else for (const one of each(who)) raise(one, event, given);
}

/** @param {number} event @param {Fields} given */
function emittingToAll(event, given) {
  if (event === DAY_START) clock.dayBegan = roundsEnded();
  for (const who of cast) raise(who, event, given);
}

/** @param {Character} who */
const conditionsOf = (who) => sorted(unique(who.held.map((one) => one.kind.name)));
