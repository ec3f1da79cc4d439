// How a coupon's state shows, in the list and on its own page.
import { api } from "../lib/api.js";
import { clock } from "../lib/clock.js";
import { h } from "../lib/dom.js";
import { dateTime, NOTHING } from "../lib/format.js";
import { t } from "../lib/words.js";

export const STATES = ["open", "paused", "upcoming", "sold_out", "ended"];

/** `kind` is the prefix of the value's phrase: state, status, preheat, check or action. */
export function badge(kind, value, title) {
  return h("span", { class: `badge ${value}`, title }, t(`${kind}.${value}`));
}

export function stockBar({ remaining, totalStock, state }) {
  return h("progress", {
    class: state,
    value: remaining,
    max: totalStock || 1,
    "aria-label": t("sale.left"),
  });
}

/** The moment that matters most in the coupon's state: `{label, value, at}`. */
export function milestone({ state, startsAt, endsAt, validUntil, soldOutAt }) {
  const closesAt = [endsAt, validUntil]
    .filter(Boolean)
    .sort((a, b) => Date.parse(a) - Date.parse(b))[0];
  const ahead = (label, at) => ({ label: t(label), value: clock(at), at: dateTime(at) });
  const past = (label, at) => {
    const [day, time] = dateTime(at).split(" ");
    return { label: t(label), value: time, at: day };
  };
  if (state === "upcoming") return ahead("time.startsIn", startsAt);
  if (state === "ended") return past("time.endedAt", closesAt);
  if (state === "sold_out" && soldOutAt) return past("time.soldOutAt", soldOutAt);
  return closesAt
    ? ahead("time.endsIn", closesAt)
    : { label: t("time.endsIn"), value: NOTHING, at: t("time.noEnd") };
}

export async function preheatBadge(couponId) {
  const { state, error, warmedAt } = await api("GET", `coupons/${couponId}/preheat`);
  return badge("preheat", state, error ?? (warmedAt && dateTime(warmedAt)));
}
