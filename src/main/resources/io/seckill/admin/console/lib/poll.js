import { h, write } from "./dom.js";
import { t } from "./words.js";

/** Where a failure is told. It takes no room while it is empty. */
export function notice() {
  return h("p", { class: "notice", role: "alert" });
}

/** Runs a job, and tells of its failure in the notice. Answers whether it worked. */
export async function attempt(where, job) {
  try {
    await job();
    write(where, "");
    return true;
  } catch (failure) {
    write(where, failure.message);
    return false;
  }
}

/**
 * Repeats a job, one run at a time, while the tab is in view. A failure marks what is shown as
 * old. Answers a function that asks for a run now.
 */
export function poll(signal, pauseMs, job, where = notice()) {
  let timer;
  let running = false;
  let wanted = false;
  let worked = false;

  async function run() {
    clearTimeout(timer);
    wanted = running;
    if (running || signal.aborted || document.hidden) return;
    running = true;
    try {
      await job();
      worked = true;
      write(where, "");
    } catch (failure) {
      write(where, worked ? t("error.stale", failure.message) : failure.message);
    }
    running = false;
    timer = setTimeout(run, wanted ? 0 : pauseMs);
  }

  document.addEventListener("visibilitychange", run, { signal });
  run();
  return run;
}
