// Works a draw out again, as docs/reference/draws.md describes. It does not check the beacon's signature.

/** More would take a phone minutes. */
const MAX_VERIFIED_ENTRIES = 200_000;
const HASHES_AT_ONCE = 1000;
/** An entry is dated before it commits, so one of the last moments may rightly miss the list. */
const LAST_MOMENTS_MS = 5000;

const FIXED_WHEN_OPEN = ["at", "commitment", "beaconKey", "beaconRound", "beaconAt"];
const FIXED_WHEN_FROZEN = [
  ...FIXED_WHEN_OPEN,
  "entries",
  "units",
  "listHash",
  "frozenAt",
  "servedAfter",
];

const last = (list) => list[list.length - 1];

async function sha256(text) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The list's entries in the draw's order, or null if it is not a sorted list of `count` ids. */
async function drawOrder(list, count, seed) {
  const lines = list.split("\n");
  if (lines.pop() !== "" || lines.length !== count) return null;
  const entries = [];
  for (const line of lines) {
    const [, id, quantity] = line.match(/^([!-+\--~]{1,64}),([1-9]\d{0,9})$/) ?? [];
    if (!(id > (last(entries)?.id ?? ""))) return null;
    entries.push({ id, quantity: Number(quantity) });
  }
  for (let at = 0; at < count; at += HASHES_AT_ONCE) {
    const some = entries.slice(at, at + HASHES_AT_ONCE);
    const scores = await Promise.all(some.map(({ id }) => sha256(`${seed}:${id}`)));
    some.forEach((entry, n) => {
      entry.score = scores[n];
    });
  }
  return entries.sort((a, b) => (a.score < b.score ? -1 : 1));
}

/**
 * Each result must be the first entry that fits: the units that are left, or after the first
 * hand-over, its own quantity.
 */
function followsOrder(order, results, { units, firstResults }) {
  const quantities = new Map(order.map(({ id, quantity }) => [id, quantity]));
  // For each quantity, the places that wait, with the next one last.
  const waiting = new Map();
  for (let place = order.length - 1; place >= 0; place--) {
    const { quantity } = order[place];
    if (!waiting.has(quantity)) waiting.set(quantity, []);
    waiting.get(quantity).push(place);
  }
  const firstThatFits = (room) =>
    [...waiting]
      .filter(([quantity, places]) => quantity <= room && places.length)
      .map(([, places]) => places)
      .sort((a, b) => last(a) - last(b))[0];

  let free = units;
  let first = 0;
  for (const [at, { entryId, outcome }] of results.entries()) {
    const inFirst = first === at && firstThatFits(free);
    const next = order[(inFirst || firstThatFits(quantities.get(entryId)))?.pop()];
    if (next?.id !== entryId || !["won", "passed_over", "left"].includes(outcome)) return false;
    if (inFirst) first++;
    if (inFirst && outcome === "won") free -= next.quantity;
  }
  return firstResults === undefined || (firstResults === first && !firstThatFits(free));
}

/**
 * `list` and `results` fetch those. `seen` has the records that this browser saved, by state.
 * Answers `{outcome, wrong, shown, notShown}`, the last three as lists of a phrase and its values.
 */
export async function verifyDraw({ record, list, results, entry, seen }) {
  const found = { wrong: [], shown: [], notShown: [] };
  const check = (holds, name, ...values) =>
    holds ? found.shown.push([`shown.${name}`, ...values]) : found.wrong.push([`wrong.${name}`]);
  const leave = (name) => found.notShown.push([`notShown.${name}`]);
  const { secret, listHash, beaconKey, beaconSignature = "", seed } = record;

  check(
    (await sha256(secret)) === record.commitment &&
      (await sha256(`${secret}:${listHash}:${beaconSignature}`)) === seed &&
      Boolean(beaconKey) === Boolean(beaconSignature),
    "seed",
  );
  const unchanged = (saved, fields) =>
    fields.every((name) => JSON.stringify(saved.record[name]) === JSON.stringify(record[name]));
  if (seen.open) check(unchanged(seen.open, FIXED_WHEN_OPEN), "commitment");
  const witnessed = seen.frozen?.seenAt < Date.parse(record.beaconAt);
  if (seen.frozen && (witnessed || !unchanged(seen.frozen, FIXED_WHEN_FROZEN))) {
    check(unchanged(seen.frozen, FIXED_WHEN_FROZEN), "freeze");
  }

  const tooLong = record.entries > MAX_VERIFIED_ENTRIES;
  if (tooLong) {
    leave("order");
  } else {
    const text = await list();
    const order =
      (await sha256(text)) === listHash && (await drawOrder(text, record.entries, seed));
    check(order, "list", record.entries);
    if (order) {
      check(followsOrder(order, await results(order.length), record), "order");
      const place = order.findIndex(({ id }) => id === entry?.id) + 1;
      const inTime = Date.parse(entry?.enteredAt) < Date.parse(record.at) - LAST_MOMENTS_MS;
      if (place || inTime) check(place, "entry", place);
      else if (entry) leave("entry");
    }
  }

  leave(beaconKey ? "signature" : "noBeacon");
  if (beaconKey && !witnessed) leave("freeze");
  if (record.firstResults === undefined) leave("unfinished");
  leave("people");
  if (found.wrong.length) return { outcome: "failed", wrong: found.wrong };
  return { outcome: tooLong ? "partial" : "passed", ...found };
}
