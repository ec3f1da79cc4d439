import { showCheck } from "../dialogs/check.js";
import { api, call } from "../lib/api.js";
import { fill, h, write } from "../lib/dom.js";
import { NOTHING, number } from "../lib/format.js";
import { notice, poll } from "../lib/poll.js";
import { session } from "../lib/session.js";
import { t } from "../lib/words.js";
import { action, couponActions } from "../parts/actions.js";
import { badge, milestone, preheatBadge, stockBar } from "../parts/coupon.js";
import { liveCharts } from "../parts/live.js";
import { auditPanel, hotKeysPanel, revisionsPanel } from "../parts/panels.js";

const POLL_MS = 1000;
const PREHEAT_POLL_MS = 5000;

function show(tile, label, value, note) {
  fill(tile, h("span", { class: "dim" }, label), h("strong", {}, value), h("small", {}, note));
}

async function exportClaims(id) {
  const sheet = await call("GET", `coupons/${id}/claims`, {
    headers: { Accept: "text/csv" },
    long: true,
  });
  const href = URL.createObjectURL(await sheet.blob());
  h("a", { href, download: `${id}-claims.csv` }).click();
  URL.revokeObjectURL(href);
}

export function saleView(id, signal) {
  const [stale, failed] = [notice(), notice()];
  const [title, state, preheat] = [h("h1", {}, id), h("span"), h("span")];
  const [left, sold, rate, time] = ["left", "sold", "rate", "time"].map((name) =>
    h("div", { class: `card tile ${name}` }),
  );
  const buttons = h("div", { class: "buttons", hidden: true });
  const revisions = revisionsPanel(id);
  const actions = couponActions(failed, () => refresh());
  const charts = liveCharts(id, signal, ({ latest, peak }) =>
    show(rate, t("sale.rate"), number(latest), t("sale.peak", number(peak))),
  );

  async function read() {
    const coupon = await api("GET", `coupons/${id}`);
    const { label, value, at } = milestone(coupon);
    const share = Math.floor((100 * coupon.sold) / (coupon.totalStock || 1));
    write(title, coupon.title);
    fill(state, badge("state", coupon.state));
    show(left, t("sale.left"), number(coupon.remaining), stockBar(coupon));
    show(
      sold,
      t("sale.sold"),
      number(coupon.sold),
      t("sale.share", share, number(coupon.totalStock), number(coupon.perBuyerLimit)),
    );
    show(time, label, value, at);
    actions.update(coupon);
    buttons.hidden = false;
    charts.scaleTo(coupon.totalStock);
    await revisions.follow(coupon.version);
  }

  const refresh = poll(signal, POLL_MS, read, stale);
  const readPreheat = poll(signal, PREHEAT_POLL_MS, async () =>
    fill(preheat, await preheatBadge(id)),
  );
  show(rate, t("sale.rate"), NOTHING, "");
  fill(
    buttons,
    action(t("do.check"), failed, () => showCheck(`coupons/${id}/check`)),
    action(t("do.export"), failed, () => exportClaims(id)),
    session.mayOperate() &&
      action(t("do.preheat"), failed, () =>
        api("POST", `coupons/${id}/preheat`).finally(readPreheat),
      ),
    actions.buttons,
  );
  return [
    h(
      "div",
      { class: "heading" },
      h("div", { class: "name" }, title, state, preheat, h("code", {}, id)),
      buttons,
    ),
    stale,
    failed,
    h("div", { class: "tiles large" }, left, sold, rate, time),
    h(
      "div",
      { class: "board" },
      h("div", { class: "charts" }, charts.cards),
      h(
        "div",
        { class: "panels" },
        auditPanel(id, signal),
        hotKeysPanel(id, signal),
        revisions.node,
      ),
    ),
  ];
}
