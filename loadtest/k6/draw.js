// One whole draw, without a beacon: buyers enter at a set rate, and afterwards each asks for the result.
//   k6 run --no-usage-report -e RATE=2000 -e STOCK=1000 loadtest/k6/draw.js
// loadtest/README.md lists the options.
import { check, sleep } from 'k6';
import exec from 'k6/execution';
import http from 'k6/http';
import { compareWithLedger, identity, limits, open, phase, publicUrl, rate, seconds, settle, told, whole } from './shop.js';

const entrants = rate * seconds;
const drawAt = seconds + 3;
const resultsAt = drawAt + whole('DRAW_SECONDS', 3);

export const options = limits({ enter: phase('enter', 0, rate), ask: phase('ask', resultsAt, rate) }, 'enter', 'entry');

export function setup() {
  const id = open((ahead) => ({ title: 'k6 draw', draw: { at: ahead(drawAt), beacon: 'none' } }));
  sleep(1); // Every instance has heard of it by then.
  return id;
}

// The same buyers come in both phases. k6 may add an arrival at a phase's end, which is left out.
function send(id, method, name) {
  const turn = exec.scenario.iterationInTest;
  if (turn >= entrants) return undefined;
  const request = [method, `${publicUrl}/v1/coupons/${id}/entries`, null, { headers: identity(`${id}-${turn}`), tags: { name } }];
  return settle(request, http.request(...request));
}

export function enter(id) {
  check(send(id, 'POST', 'enter'), { 'a buyer enters': (entry) => entry === undefined || entry?.status === 'waiting' });
}

export function ask(id) {
  const own = send(id, 'GET', 'entry');
  if (own === undefined) return;
  const entry = own?.entries[0];
  check(entry, { 'an entrant has won, or knows their place': (e) => e?.status === 'won' || e?.position > 0 });
  if (entry?.claim) told(entry.claim);
}

export function teardown(id) {
  check(http.get(`${publicUrl}/v1/coupons/${id}/draw`).json(), {
    'the draw was made among all entrants': (draw) => draw.state === 'drawn' && draw.entries === entrants,
  });
  compareWithLedger(id);
}
