// Stands in for a shop's sign-in. Only `seckill dev` believes a browser that names its own buyer.

const query = new URLSearchParams(location.search);
const madeUp = () => `buyer-${crypto.randomUUID().slice(0, 8)}`;

localStorage.buyer ??= madeUp();

export const buyerId = query.get("buyer") || localStorage.buyer;

/** A header is bytes, and the gateway reads them as UTF-8. */
export const identity = { "X-User-Id": String.fromCharCode(...new TextEncoder().encode(buyerId)) };

export const otherBuyerUrl = `?${new URLSearchParams({ ...Object.fromEntries(query), buyer: madeUp() })}`;
