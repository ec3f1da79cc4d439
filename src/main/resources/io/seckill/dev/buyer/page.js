import { buyerId, identity, otherBuyerUrl } from "./buyer.js";
import { GATEWAY } from "./config.js";
import { connect } from "./gateway.js";
import { words } from "./words.js";

const REFRESH_MS = 2000;
const LIVE = ["confirmed", "locked", "redeemed"];

const couponId = new URLSearchParams(location.search).get("coupon") ?? "demo";
const gateway = connect(GATEWAY, identity);
const element = (id) => document.getElementById(id);

let coupon = null;
/** The buyer's settled claims, dead ones too. */
let claims = [];
let claiming = false;
/** The last try had no final answer, so the button must work even after a sell-out. */
let undecided = false;

/** Titles and ids are other people's text: they go in as text, never as markup. */
function show(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** The coupon may come from a cache, so the clock decides when the sale starts and ends. */
function state() {
  if (gateway.now() < Date.parse(coupon.startsAt)) return "upcoming";
  if (gateway.now() >= Date.parse(coupon.endsAt)) return "ended";
  return coupon.state === "upcoming" ? "open" : coupon.state;
}

function countdown(until) {
  const seconds = Math.ceil((Date.parse(until) - gateway.now()) / 1000);
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
}

function buttonState(sale) {
  const held = claims
    .filter((claim) => LIVE.includes(claim.status))
    .reduce((units, claim) => units + claim.quantity, 0);
  if (claiming) return "claiming";
  if (undecided) return "undecided";
  return held >= coupon.perBuyerLimit ? "held" : sale;
}

function draw() {
  if (!coupon) return;
  const sale = state();
  const until = { upcoming: coupon.startsAt, open: coupon.endsAt }[sale];
  const button = buttonState(sale);
  show("title", coupon.title);
  show("limit", words.limit(coupon.perBuyerLimit));
  show("phase", until ? words.until[sale] : "");
  show("countdown", until ? countdown(until) : "");
  show("left", words.left(coupon.remaining, coupon.totalStock));
  show("claim", words.button[button]);
  element("stock").value = coupon.remaining / (coupon.totalStock || 1);
  element("claim").disabled = button !== "open" && button !== "undecided";
}

function hold(settled) {
  claims = [...new Map([...claims, ...settled].map((claim) => [claim.id, claim])).values()];
  const line = (claim) =>
    Object.assign(document.createElement("li"), {
      textContent: `${words.status[claim.status]} · ${claim.id}`,
    });
  element("claims").replaceChildren(...claims.map(line));
}

async function claim() {
  claiming = true;
  show("message", "");
  draw();
  // The key names "my nth claim", so a double click, a reload or a second tab never takes twice.
  const key = `claim-${claims.length + 1}`;
  const answer = await gateway.claim(couponId, key, (why) => show("message", words.wait[why]));
  claiming = false;
  undecided = !answer.claim && !answer.refusal;
  if (answer.claim) {
    hold([answer.claim]);
    show(
      "message",
      LIVE.includes(answer.claim.status) ? words.won : words.status[answer.claim.status],
    );
  } else {
    show("message", answer.refusal?.title ?? words.undecided);
  }
  draw();
}

/** Goes on after a sell-out, since cancelled claims and restocks reopen a sale. */
async function refresh() {
  try {
    if (!coupon) await gateway.syncClock();
    coupon = await gateway.coupon(couponId);
    draw();
  } catch (failure) {
    if (!coupon) show("title", failure.code ? failure.message : words.unreachable);
  }
  setTimeout(refresh, REFRESH_MS * (1 + Math.random()));
}

document.documentElement.lang = words.language;
show("kind", words.kind);
show("buyer", words.buyer(buyerId));
show("other", words.otherBuyer);
element("other").href = otherBuyerUrl;
element("claim").addEventListener("click", claim);
// A sleeping phone stops the page's timer.
document.addEventListener(
  "visibilitychange",
  () => document.hidden || gateway.syncClock().catch(console.warn),
);
setInterval(draw, 100);
refresh();
// If this fails, a click still finds the claim: its key is the same.
gateway
  .claims(couponId)
  .then((all) => hold(all.filter(({ status }) => status !== "pending")), console.warn);
