import { editCoupon } from "../dialogs/edit.js";
import { restock } from "../dialogs/restock.js";
import { api } from "../lib/api.js";
import { button, write } from "../lib/dom.js";
import { attempt } from "../lib/poll.js";
import { session } from "../lib/session.js";
import { t } from "../lib/words.js";

/** A button that rests while its job runs, and tells of a failure in the notice. */
export function action(label, where, job, kind) {
  const press = async (event) => {
    // The second half of a double click would resume what the first has paused.
    if (event.detail > 1) return;
    node.disabled = true;
    await attempt(where, job);
    node.disabled = false;
  };
  const node = button(label, press, kind);
  return node;
}

/** Edit, restock and pause. They outlive each poll, so that no click or focus is lost to one. */
export function couponActions(where, changed) {
  let coupon;
  const flip = async () => {
    await api("POST", `coupons/${coupon.id}/${coupon.paused ? "resume" : "pause"}`);
    changed();
  };
  const pause = action(t("do.pause"), where, flip);
  const buttons = [
    action(t("do.edit"), where, () => editCoupon(coupon.id, changed)),
    action(t("do.restock"), where, () => restock(coupon.id, changed)),
    pause,
  ];
  return {
    buttons: session.mayOperate() ? buttons : [],
    update(latest) {
      coupon = latest;
      write(pause, t(coupon.paused ? "do.resume" : "do.pause"));
      pause.className = coupon.paused ? "go" : "stop";
      pause.hidden = coupon.state === "ended";
    },
  };
}
