import { session } from "./session.js";
import { language, t } from "./words.js";

const READ_TIMEOUT_MS = 8_000;
const LONG_TIMEOUT_MS = 600_000;

/** A refusal by the gateway, or the lack of an answer. */
export class Problem extends Error {
  constructor({ title, detail, code, errors }) {
    super([title, detail].filter(Boolean).join(" · "));
    this.code = code;
    this.errors = errors ?? [];
  }
}

/** Calls a route under /admin/v1. Answers the Response if it is a success. */
export async function call(method, path, { query = {}, headers, body, long } = {}) {
  const given = Object.entries(query).filter(([, value]) => value);
  const response = await fetch(`admin/v1/${path}?${new URLSearchParams(given)}`, {
    method,
    body,
    headers: {
      Authorization: `Bearer ${session.operator()?.token}`,
      "Accept-Language": language(),
      ...headers,
    },
    signal: AbortSignal.timeout(long || method !== "GET" ? LONG_TIMEOUT_MS : READ_TIMEOUT_MS),
  }).catch(() => {
    throw new Problem({ title: t(method === "GET" ? "error.unreachable" : "error.unanswered") });
  });
  if (response.ok) return response;
  if (response.status === 401) session.signOut();
  // A proxy in front may answer with a page of its own.
  throw new Problem(await response.json().catch(() => ({ title: `HTTP ${response.status}` })));
}

export async function api(method, path, options) {
  return (await call(method, path, options)).json();
}

export function json(value, headers) {
  return {
    body: JSON.stringify(value),
    headers: { "Content-Type": "application/json", ...headers },
  };
}

/** Keeps numbers as they are spelt: a double would round a shop's 64-bit ids, and drop 50.00's zeros. */
export function parseExactly(text) {
  return JSON.parse(text, (_key, value, { source }) =>
    typeof value === "number" && String(value) !== source ? JSON.rawJSON(source) : value,
  );
}
