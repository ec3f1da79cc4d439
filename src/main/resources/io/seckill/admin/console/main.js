import { api } from "./lib/api.js";
import { syncClock, tickClocks } from "./lib/clock.js";
import { h } from "./lib/dom.js";
import { poll } from "./lib/poll.js";
import { session } from "./lib/session.js";
import { language } from "./lib/words.js";
import { header } from "./parts/header.js";
import { buyersView } from "./views/buyers.js";
import { couponsView } from "./views/coupons.js";
import { saleView } from "./views/sale.js";
import { signInView } from "./views/sign-in.js";

const CLOCK_SYNC_MS = 60_000;

/** Aborted when the view is left, which stops its polls. */
let visit = new AbortController();

function route(signal) {
  const [path, query] = location.hash.slice(1).split(/\?(.*)/);
  const couponId = /^\/coupons\/([\w-]+)$/.exec(path)?.[1];
  if (couponId) return ["coupons", saleView(couponId, signal)];
  if (path === "/buyers") return ["buyers", buyersView(new URLSearchParams(query).get("id"))];
  return ["coupons", couponsView(signal)];
}

function show() {
  visit.abort();
  visit = new AbortController();
  document.documentElement.lang = language();
  const [section, view] = session.operator() ? route(visit.signal) : [null, signInView(show)];
  document.body.replaceChildren(header(section, show), h("main", {}, view));
  document.querySelector("[autofocus]")?.focus();
  if (section) {
    poll(visit.signal, CLOCK_SYNC_MS, async () => syncClock((await api("GET", "me")).now));
  }
}

addEventListener("hashchange", show);
addEventListener("signout", show);
setInterval(tickClocks, 200);
show();
