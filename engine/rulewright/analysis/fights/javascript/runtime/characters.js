// Who is there, who fights whom, and who is credited with what: the counterpart of characters/roster.py and
// analysis/fights/ledger.py. Here characters are changed in place, and what is worked out of them is remembered.

class Side {
  /** @param {string | null} name null for the side of one who is on none */
  constructor(name) {
    this.name = name;
    this.standing = 0;
    /** @type {Character[]} */
    this.foes = [];
    this.foesAsOf = -1;
  }
}

const NO_SIDE = new Side(null);

/** One character's sums over the fights of a request. */
class Account {
  dealt = 0;
  taken = 0;
  healed = 0;
  fell = 0;
  out = 0;
  gone = 0;
  /** By resource. @type {number[]} */
  spent = [];
  /** Health, its full value, being defeated, and then each resource. @type {number[]} */
  atStart = [];
  /** A digit for each fight: 1 if they came through. */
  through = "";
}

/** The translator adds a property for each field of the sheet. */
class Character {
  present = false;
  side = NO_SIDE;
  arrives = 0;
  /** For the order. @type {Rational} */
  rolled = 0;
  list = NO_FEATURES;
  features = NO_FEATURES.all;
  /** Their conditions. Never changed in place. @type {Instance[]} */
  held = [];
  /** By kind, the oldest instance. @type {(Instance | null)[]} */
  first = DATA.kinds.map(() => null);
  /** The events that their conditions listen for, and end on. */
  hears = 0;
  endsAt = 0;
  timed = 0;
  /** How many instances, on anyone, have them for a source. */
  sourceOf = 0;
  stale = false;
  touched = false;
  out = false;
  defeated = false;
  stands = false;
  fell = false;
  health = 0;
  account = new Account();
  /** @type {Character[]} */
  allies = [];
  alliesAsOf = -1;

  /** @param {string} name */
  constructor(name) {
    this.name = name;
  }
}

/** @type {Map<string, Character>} */
const known = new Map();
/** In turn order. Never changed in place. @type {Character[]} */
let cast = [];
/** They go up whenever the order changes, or who is out; and the second also with who is defeated. */
let presenceVersion = 0;
let rosterVersion = 0;
/** @type {Character[]} */
let present = [];
let presentAsOf = -1;
/** Those who have changed since the last `settle`, and whether that may have put any out. @type {Character[]} */
const touched = [];
let anyStale = false;
let sidesStanding = 0;
/** Whoever has the turn, and then those whose features and conditions are at work. @type {Character[]} */
const causes = [];
let uncredited = 0;

/** @param {string} name */
function characterCalled(name) {
  if (!known.has(name)) known.set(name, newCharacter(name));
  return known.get(name) ?? fault();
}

/** @param {Character[]} order */
function setOrder(order) {
  cast = order;
  presenceVersion++;
  rosterVersion++;
}

/** Their health, or their being out, may have changed. @param {Character} who */
function touch(who) {
  who.stale = anyStale = true;
  if (!who.touched) touched.push(who);
  who.touched = true;
}

/** @param {Character} who */
function refresh(who) {
  const out = who.arrives > 0 || outWhen(who);
  const defeated = out || defeatedWhen(who);
  if (out !== who.out) presenceVersion++;
  if (out !== who.out || defeated !== who.defeated) rosterVersion++;
  who.out = out;
  who.defeated = defeated;
  who.stale = false;
}

/** @param {Character} who */
function isOut(who) {
  if (RULES.entangled) return ++depth > LIMITS.depth ? overLimit() : leaving(who.arrives > 0 || outWhen(who));
  if (who.stale) refresh(who);
  return who.out;
}

/** @param {boolean} result */
const leaving = (result) => (depth--, result);

/** @param {Character} who */
function isDefeated(who) {
  return isOut(who) || (RULES.entangled ? defeatedWhen(who) : who.defeated);
}

/** Brings up to date the numbers under which lists of characters are remembered. */
function refreshRoster() {
  work -= 8 * cast.length;
  for (let at = 0; anyStale && !RULES.entangled && at < touched.length; at++) if (touched[at].stale) refresh(touched[at]);
  anyStale = false;
  if (RULES.entangled) presenceVersion++, rosterVersion++;
}

function everyone() {
  refreshRoster();
  if (presentAsOf !== (presentAsOf = presenceVersion)) present = thoseIn(null, null);
  return present;
}

/** Those who are not out. @param {Side | null} side @param {Character | null} but */
function thoseIn(side, but) {
  const found = [];
  for (let at = 0; at < cast.length; at++) if ((!side || cast[at].side === side) && cast[at] !== but && !isOut(cast[at])) found.push(cast[at]);
  return found;
}

/** @param {Character} who */
function foes({ side }) {
  refreshRoster();
  if (side.foesAsOf !== (side.foesAsOf = rosterVersion)) side.foes = others(side);
  return side.foes;
}

/** @param {Side} side */
function others(side) {
  const found = [];
  for (let at = 0; at < cast.length; at++) if (cast[at].side !== side && !isDefeated(cast[at])) found.push(cast[at]);
  return found;
}

/** @param {Character} who */
function allies(who) {
  refreshRoster();
  if (who.alliesAsOf !== (who.alliesAsOf = presenceVersion)) who.allies = thoseIn(who.side, who);
  return who.allies;
}

/** @param {Character} who */
const side = (who) => who.side.name;
/** @param {Value} value */
const character = (value) => (value instanceof Character ? value : fault());

/** All the numbers in a value, added up. @param {Value} value @returns {number} */
function amountOf(value) {
  if (typeof value === "number" || typeof value === "boolean") return +value;
  if (isNumber(value)) return over(value) / under(value);
  return Array.isArray(value) || isRecord(value) ? Object.values(value).reduce((total, each) => total + amountOf(each), 0) : 0;
}

/** @param {Character} who @param {number} resource @param {Value} before @param {Value} after */
function spend(who, resource, before, after) {
  if (before !== after) spendWhole(who, resource, amountOf(before), amountOf(after));
}

/** @param {Character} who @param {number} resource @param {number} before @param {number} after */
function spendWhole(who, resource, before, after) {
  if (after < before) who.account.spent[resource] += before - after;
}

/** Credits whatever has happened to anyone's health since this was last done, and counts who still stands. */
function settle() {
  if (touched.length) settleTouched();
}

function settleTouched() {
  if (RULES.entangled) cast.forEach(touch);
  for (let who = touched.pop(); who; who = touched.pop()) {
    who.touched = false;
    if (!who.present) continue;
    const stands = !isDefeated(who) || who.arrives > 0;
    if (stands !== who.stands) {
      who.stands = stands;
      if (stands ? who.side.standing++ === 0 : --who.side.standing === 0) sidesStanding += stands ? 1 : -1;
    }
    if (!stands) who.fell = true;
    const change = -who.health + (who.health = amountOf(healthLeft(who)));
    if (change > 0 && causes.length) causes[causes.length - 1].account.healed += change;
    if (change < 0) {
      let at = causes.length - 1;
      while (at >= 0 && causes[at] === who) at--;
      who.account.taken -= change;
      if (at >= 0) causes[at].account.dealt -= change;
      else uncredited -= change;
    }
  }
}

/** @param {Character} who */
function startCause(who) {
  settle();
  causes.push(who);
}

/** @param {number} staying */
function endCauses(staying) {
  if (causes.length > staying) settle();
  while (causes.length > staying) causes.pop();
}
