import { api } from "../lib/api.js";
import { h, row, table } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { badge } from "../parts/coupon.js";
import { openDialog } from "./dialog.js";

export async function showCheck(path) {
  const { ok, checks } = await api("GET", path, { long: true });
  const rows = checks.map(({ name, status, detail, advice }) =>
    row(badge("check", status), h("b", {}, name), [detail, advice && h("small", {}, advice)]),
  );
  const content = [
    h("p", {}, t(ok ? "check.passed" : "check.failed")),
    table([t("list.state"), t("check.name"), t("check.detail")], rows),
  ];
  openDialog({ title: t("do.check"), content, wide: true });
}
