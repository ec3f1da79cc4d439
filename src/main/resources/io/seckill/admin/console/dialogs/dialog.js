import { button, h } from "../lib/dom.js";
import { attempt, notice } from "../lib/poll.js";
import { t } from "../lib/words.js";

/**
 * Opens a modal form. `submit` gets its fields by name. If it throws, the form stays open with the
 * cause and all that was typed. Without `submit` the dialog only informs.
 */
export function openDialog({ title, content, submitLabel, submit, wide }) {
  const failed = notice();
  const confirm = submit && h("button", { class: "primary" }, submitLabel);

  async function onsubmit(event) {
    event.preventDefault();
    confirm.disabled = true;
    if (await attempt(failed, () => submit(Object.fromEntries(new FormData(form))))) dialog.close();
    confirm.disabled = false;
  }

  const footer = h(
    "footer",
    { class: "buttons" },
    button(t("do.close"), () => dialog.close()),
    confirm,
  );
  const form = h(
    "form",
    { onsubmit },
    h("h2", {}, title),
    h("div", { class: "content" }, content),
    failed,
    footer,
  );
  const dialog = h(
    "dialog",
    { class: wide && "wide", "aria-label": title, onclose: () => dialog.remove() },
    form,
  );
  document.body.append(dialog);
  dialog.showModal();
  return { form, confirm, failed };
}
