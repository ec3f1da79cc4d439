// What the scenarios share: their options, the buyers' and the operator's calls, and the final check.
import { check, fail, sleep } from 'k6';
import crypto from 'k6/crypto';
import encoding from 'k6/encoding';
import http from 'k6/http';
import { Counter } from 'k6/metrics';

export function whole(name, otherwise) {
  const value = Number(__ENV[name] || otherwise);
  if (!Number.isInteger(value) || value < 1) throw new Error(`${name} must be a whole number from 1`);
  return value;
}

export const publicUrl = __ENV.PUBLIC_URL || 'http://127.0.0.1:8080';
const adminUrl = `${__ENV.ADMIN_URL || 'http://127.0.0.1:9090'}/admin/v1`;
const operator = { Authorization: `Bearer ${__ENV.ADMIN_TOKEN || 'dev'}`, 'Content-Type': 'application/json' };
export const rate = whole('RATE', 500);
export const stock = whole('STOCK', 1000);
export const seconds = whole('PHASE_SECONDS', 10);
const p99 = whole('P99_MS', 1000);

const ATTEMPTS = 20;
export const TRY_AGAIN = [202, 429, 503];
http.setResponseCallback(http.expectedStatuses(200, 201, 202, 409));

// Virtual users share no memory. Each winner adds to these and teardown subtracts what the ledger
// holds, so both end at 0 when the two agree.
const unitsApart = new Counter('units_told_minus_sold');
const claimsApart = new Counter('claim_checksum_told_minus_ledger');
const checksum = (claim) => parseInt(crypto.sha256(`${claim.id} ${claim.buyerId}`, 'hex').slice(0, 7), 16);

export function phase(name, startSecond, perSecond) {
  const arrivals = Math.ceil(perSecond);
  return {
    executor: 'constant-arrival-rate',
    exec: name,
    startTime: `${startSecond}s`,
    duration: `${seconds}s`,
    rate: arrivals,
    preAllocatedVUs: Math.min(arrivals * 4, 2000),
    maxVUs: arrivals * 4,
  };
}

export function limits(scenarios, ...timed) {
  return {
    scenarios,
    teardownTimeout: '5m',
    thresholds: {
      checks: ['rate==1'],
      dropped_iterations: ['count==0'],
      http_req_failed: ['rate<0.01'],
      units_told_minus_sold: ['count==0'],
      claim_checksum_told_minus_ledger: ['count==0'],
      ...Object.fromEntries(timed.map((name) => [`http_req_duration{name:${name}}`, [`p(99)<${p99}`]])),
    },
  };
}

function admin(method, path, body) {
  const answer = http.request(method, adminUrl + path, body && JSON.stringify(body), {
    headers: operator,
    tags: { name: 'admin' },
  });
  if (answer.status !== 200 && answer.status !== 201) {
    fail(`${method} ${path}: ${answer.status} ${answer.body || answer.error}`);
  }
  return answer.json();
}

// Creates a coupon. `terms` is given a function from seconds ahead to a time of the gateway's.
export function open(terms) {
  const id = `k6-${Date.now()}`;
  const clock = http.get(`${publicUrl}/v1/time`);
  if (clock.status !== 200) fail(`${publicUrl}/v1/time: ${clock.status} ${clock.error}`);
  admin('PUT', `/coupons/${id}`, {
    totalStock: stock,
    // The whole crowd comes from this machine's address.
    limits: { address: { perSecond: 1e6, burst: 1e6 } },
    ...terms((ahead) => new Date(Date.parse(clock.json('now')) + ahead * 1000).toISOString()),
  });
  return id;
}

export function identity(buyer) {
  if (!__ENV.JWT_SECRET) return { 'X-User-Id': buyer };
  const text = [{ alg: 'HS256', typ: 'JWT' }, { sub: buyer, exp: Math.floor(Date.now() / 1000) + 600 }]
    .map((part) => encoding.b64encode(JSON.stringify(part), 'rawurl'))
    .join('.');
  return { Authorization: `Bearer ${text}.${crypto.hmac('sha256', __ENV.JWT_SECRET, text, 'base64rawurl')}` };
}

// Returns the final answer's body, or null if the buyer was refused.
export function settle(request, first) {
  let answer = first;
  for (let attempt = 1; attempt < ATTEMPTS && TRY_AGAIN.includes(answer.status); attempt++) {
    sleep(Number(answer.headers['Retry-After'] || 1) * (1 + Math.random() / 2));
    answer = http.request(...request);
  }
  check(answer, { 'a click ends as a win or a refusal': (a) => [200, 201, 409].includes(a.status) });
  return answer.status === 200 || answer.status === 201 ? answer.json() : null;
}

export function told(claim) {
  unitsApart.add(claim.quantity);
  claimsApart.add(checksum(claim));
}

export function compareWithLedger(id) {
  let audit = admin('GET', `/coupons/${id}/audit`);
  for (let wait = 0; wait < 15 && audit.pending > 0; wait++) {
    sleep(1);
    audit = admin('GET', `/coupons/${id}/audit`);
  }
  console.log(`${id}: ${JSON.stringify(audit)}`);
  check(audit, {
    'the audit is consistent': (a) => a.consistent && a.pending === 0,
    'exactly the stock is sold': (a) => a.sold === stock,
  });
  unitsApart.add(-audit.sold);
  let cursor = '';
  do {
    const page = admin('GET', `/coupons/${id}/claims?limit=10000${cursor}`);
    claimsApart.add(-page.claims.reduce((sum, claim) => sum + checksum(claim), 0));
    cursor = page.next ? `&cursor=${encodeURIComponent(page.next)}` : '';
  } while (cursor);
}
