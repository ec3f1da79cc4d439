import { api, json } from "../lib/api.js";
import { checkbox, field, h, row, table } from "../lib/dom.js";
import { dateTime, NOTHING } from "../lib/format.js";
import { t } from "../lib/words.js";
import { openDialog } from "./dialog.js";

const HEADINGS = ["list.time", "claim.move", "claim.actor", "claim.order", "claim.reason"];

export async function showHistory(claimId) {
  const { history } = await api("GET", `claims/${claimId}`);
  const rows = history.map((step) =>
    row(
      dateTime(step.at),
      t(`move.${step.move}`),
      step.actor,
      step.orderId ?? NOTHING,
      step.reason ?? NOTHING,
    ),
  );
  openDialog({
    title: t("claim.history"),
    content: [
      h("code", {}, claimId),
      table(
        HEADINGS.map((key) => t(key)),
        rows,
      ),
    ],
    wide: true,
  });
}

export function cancelClaim(claim, cancelled) {
  async function submit(typed) {
    const request = json({ reason: typed.reason || null, restock: "restock" in typed });
    cancelled(await api("POST", `claims/${claim.id}/cancel`, request));
  }
  const content = [
    h("p", {}, t("claim.cancelWarning", claim.buyerId, claim.couponId)),
    field(t("claim.reason"), h("input", { name: "reason" })),
    checkbox(t("claim.restock"), { name: "restock", checked: true }),
  ];
  openDialog({ title: t("claim.cancel"), content, submitLabel: t("claim.cancel"), submit });
}
