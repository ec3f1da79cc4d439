import { showCheck } from "../dialogs/check.js";
import { createCoupon } from "../dialogs/edit.js";
import { importCoupons } from "../dialogs/import.js";
import { api } from "../lib/api.js";
import { button, fill, h, table, write } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { notice, poll } from "../lib/poll.js";
import { session } from "../lib/session.js";
import { t } from "../lib/words.js";
import { action } from "../parts/actions.js";
import { badge, STATES } from "../parts/coupon.js";
import { couponRow } from "../parts/coupon-row.js";

const PAGE_SIZE = 100;
const POLL_MS = 2000;
/** A preheat state costs a request, so each round reads only those that were read longest ago. */
const PREHEATS_PER_ROUND = 10;
const HEADINGS = ["list.coupon", "list.state", "list.time", "list.stock", "list.preheat"];

const byUrgency = (a, b) =>
  STATES.indexOf(a.state) - STATES.indexOf(b.state) ||
  Date.parse(a.startsAt ?? a.createdAt) - Date.parse(b.startsAt ?? b.createdAt);

function summary(coupons) {
  return STATES.map((state) =>
    h(
      "div",
      { class: "card tile" },
      badge("state", state),
      h("strong", {}, number(coupons.filter((coupon) => coupon.state === state).length)),
    ),
  );
}

export function couponsView(signal) {
  const [stale, failed] = [notice(), notice()];
  const tiles = h("div", { class: "tiles" });
  const body = h("tbody");
  const empty = h("p", { class: "empty" });
  const pageNote = h("small");
  const search = h("input", {
    type: "search",
    maxlength: 256,
    placeholder: t("list.search"),
    "aria-label": t("list.search"),
    oninput: () => turnTo([]),
  });
  const back = button(t("list.previous"), () => turnTo(cursors.slice(0, -1)));
  const onward = button(t("list.next"), () => next && turnTo([...cursors, next]));
  const pager = h("div", { class: "pager", hidden: true }, pageNote, back, onward);
  let cursors = [];
  let next = null;
  let lines = new Map();

  function turnTo(trail) {
    cursors = trail;
    next = null;
    refresh();
  }

  function draw(coupons) {
    lines = new Map(coupons.map(({ id }) => [id, lines.get(id) ?? couponRow(id, failed, refresh)]));
    for (const coupon of coupons) lines.get(coupon.id).update(coupon);
    const nodes = [...lines.values()].map((line) => line.node);
    if (nodes.length !== body.rows.length || nodes.some((node, at) => node !== body.rows[at]))
      fill(body, nodes);
    fill(tiles, summary(coupons));
    write(empty, coupons.length ? "" : t(search.value ? "list.noMatch" : "list.none"));
    write(pageNote, t("list.page", cursors.length + 1));
    back.disabled = cursors.length === 0;
    onward.disabled = !next;
    pager.hidden = back.disabled && onward.disabled;
  }

  async function read() {
    const asked = cursors;
    const query = { q: search.value.trim(), cursor: cursors.at(-1), limit: PAGE_SIZE };
    const page = await api("GET", "coupons", { query });
    if (asked !== cursors) return;
    next = page.next;
    // Rows hold still under the pointer, or a click could pause the wrong sale.
    const shown = body.matches(":hover") ? [...lines.keys()] : [];
    const place = ({ id }) => (shown.includes(id) ? shown.indexOf(id) : PAGE_SIZE);
    draw(page.coupons.sort((a, b) => place(a) - place(b) || byUrgency(a, b)));
    const due = [...lines.values()].sort((a, b) => a.preheatReadAt - b.preheatReadAt);
    await Promise.all(due.slice(0, PREHEATS_PER_ROUND).map((line) => line.readPreheat()));
  }

  const refresh = poll(signal, POLL_MS, read, stale);
  return [
    h(
      "div",
      { class: "heading" },
      h("h1", {}, t("nav.coupons")),
      h(
        "div",
        { class: "buttons" },
        search,
        action(t("do.check"), failed, () => showCheck("check")),
        session.mayOperate() && [
          button(t("do.import"), () => importCoupons(refresh)),
          button(t("do.create"), createCoupon, "primary"),
        ],
      ),
    ),
    stale,
    failed,
    tiles,
    h(
      "section",
      { class: "card flush" },
      table([...HEADINGS.map((key) => t(key)), ""], body),
      empty,
    ),
    pager,
  ];
}
