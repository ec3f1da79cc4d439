// One whole sale, with buyers arriving at a set rate whether or not the gateway keeps up:
//   k6 run --no-usage-report -e RATE=2000 -e STOCK=1000 loadtest/k6/sale.js
// loadtest/README.md lists the options.
import { check, sleep } from 'k6';
import exec from 'k6/execution';
import http from 'k6/http';
import { compareWithLedger, identity, limits, open, phase, publicUrl, rate, seconds, settle, told, TRY_AGAIN } from './shop.js';

export const options = limits(
  {
    refresh: phase('refresh', 0, rate / 2),
    spike: phase('buy', seconds, rate),
    repeats: phase('clickRepeatedly', seconds, rate / 10),
    tail: phase('buy', 2 * seconds, rate / 4),
  },
  'page',
  'claim',
);

export const setup = () => open((ahead) => ({ title: 'k6 sale', startsAt: ahead(seconds) }));
export const teardown = compareWithLedger;

function click(id, times) {
  const buyer = `${id}-${exec.scenario.name}-${exec.scenario.iterationInTest}`;
  const request = ['POST', `${publicUrl}/v1/coupons/${id}/claims`, null, { headers: identity(buyer), tags: { name: 'claim' } }];
  const claims = http.batch(Array(times).fill(request)).map((answer) => settle(request, answer)).filter(Boolean);
  if (claims.length > 0) {
    check(claims, { "a winner's clicks name one claim": (all) => all.every((claim) => claim.id === all[0].id) });
    told(claims[0]);
  }
  return { request, claim: claims[0] };
}

export function refresh(id) {
  const page = http.get(`${publicUrl}/v1/coupons/${id}`, { tags: { name: 'page' } });
  check(page, { 'the page is served, or asks to wait': (p) => p.status === 200 || TRY_AGAIN.includes(p.status) });
}

export function buy(id) {
  click(id, 1);
}

export function clickRepeatedly(id) {
  const { request, claim } = click(id, 3);
  if (claim) {
    sleep(1);
    const again = settle(request, http.request(...request));
    check(again, { 'a later click returns the same claim': (c) => c !== null && c.id === claim.id });
  }
}
