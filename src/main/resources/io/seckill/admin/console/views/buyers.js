import { cancelClaim, showHistory } from "../dialogs/claim.js";
import { api } from "../lib/api.js";
import { button, fill, h, row, table } from "../lib/dom.js";
import { dateTime, NOTHING, number } from "../lib/format.js";
import { attempt, notice } from "../lib/poll.js";
import { session } from "../lib/session.js";
import { t } from "../lib/words.js";
import { action } from "../parts/actions.js";
import { badge } from "../parts/coupon.js";

const HEADINGS = ["list.coupon", "list.state", "claim.quantity", "claim.claimedAt", "claim.order"];

function claimRow(claim, failed) {
  const cancelled = (after) => line.replaceWith(claimRow(after, failed));
  const line = row(
    [
      h("a", { class: "title", href: `#/coupons/${claim.couponId}` }, claim.couponId),
      h("code", {}, claim.id),
    ],
    badge("status", claim.status),
    number(claim.quantity),
    [
      dateTime(claim.claimedAt),
      claim.expiresAt && h("small", {}, t("claim.expires", dateTime(claim.expiresAt))),
    ],
    claim.orderId ?? NOTHING,
    h(
      "div",
      { class: "buttons" },
      action(t("claim.history"), failed, () => showHistory(claim.id)),
      session.mayOperate() &&
        claim.status === "confirmed" &&
        button(t("claim.cancel"), () => cancelClaim(claim, cancelled), "stop"),
    ),
  );
  return line;
}

export function buyersView(buyerId) {
  const failed = notice();
  const found = h(
    "section",
    { class: "card flush" },
    h("p", { class: "empty" }, t("buyers.prompt")),
  );
  const input = h("input", {
    type: "search",
    value: buyerId,
    required: true,
    autofocus: true,
    placeholder: t("buyers.id"),
    "aria-label": t("buyers.id"),
  });

  async function read(body = h("tbody"), cursor = null) {
    const { claims, next } = await api("GET", "claims", { query: { buyerId, cursor } });
    body.append(...claims.map((claim) => claimRow(claim, failed)));
    fill(
      found,
      h("header", {}, h("h2", {}, t("buyers.claimsOf", buyerId))),
      body.rows.length
        ? table([...HEADINGS.map((key) => t(key)), ""], body)
        : h("p", { class: "empty" }, t("buyers.none")),
      next &&
        h(
          "div",
          { class: "pager" },
          action(t("buyers.more"), failed, () => read(body, next)),
        ),
    );
  }

  function onsubmit(event) {
    event.preventDefault();
    if (input.value === buyerId) attempt(failed, read);
    else location.hash = `/buyers?${new URLSearchParams({ id: input.value })}`;
  }

  if (buyerId) attempt(failed, read);
  return [
    h(
      "div",
      { class: "heading" },
      h("h1", {}, t("nav.buyers")),
      h(
        "form",
        { class: "buttons", onsubmit },
        input,
        h("button", { class: "primary" }, t("buyers.find")),
      ),
    ),
    failed,
    found,
  ];
}
