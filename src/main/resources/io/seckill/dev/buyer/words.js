// Refusals are not here: the gateway words them, in the browser's language.

const en = {
  language: "en",
  kind: "Flash sale",
  limit: (units) => `Limit: ${units} per buyer`,
  left: (left, total) => `${left.toLocaleString("en")} of ${total.toLocaleString("en")} left`,
  until: { upcoming: "Starts in", open: "Ends in" },
  button: {
    upcoming: "Not started yet",
    open: "Claim now",
    paused: "Paused",
    sold_out: "Sold out",
    ended: "Ended",
    claiming: "Claiming…",
    undecided: "Check again",
    held: "Claimed",
  },
  wait: {
    pending: "Confirming your claim…",
    throttled: "Too many tries. Waiting a moment…",
    busy: "It is crowded. Still trying…",
  },
  status: {
    confirmed: "Ready to use",
    locked: "In an order",
    redeemed: "Used",
    cancelled: "Cancelled",
    expired: "Expired",
  },
  won: "It is yours!",
  undecided: "No answer yet. You may have won: check again.",
  unreachable: "Connecting…",
  buyer: (id) => `You are ${id}`,
  otherBuyer: "Be another buyer",
};

const zh = {
  language: "zh-CN",
  kind: "限时秒杀",
  limit: (units) => `每人限领 ${units} 张`,
  left: (left, total) => `剩余 ${left.toLocaleString("zh")} / ${total.toLocaleString("zh")}`,
  until: { upcoming: "距开始", open: "距结束" },
  button: {
    upcoming: "即将开始",
    open: "立即抢券",
    paused: "已暂停",
    sold_out: "已抢光",
    ended: "已结束",
    claiming: "抢券中…",
    undecided: "查询结果",
    held: "已领取",
  },
  wait: {
    pending: "正在确认，请稍候…",
    throttled: "操作太频繁，稍后自动重试…",
    busy: "当前人数较多，正在重试…",
  },
  status: {
    confirmed: "待使用",
    locked: "订单占用中",
    redeemed: "已使用",
    cancelled: "已作废",
    expired: "已过期",
  },
  won: "恭喜，抢到了！",
  undecided: "暂未收到结果，您可能已抢到，请再次查询。",
  unreachable: "正在连接…",
  buyer: (id) => `当前买家：${id}`,
  otherBuyer: "换一个买家",
};

export const words = navigator.language.startsWith("zh") ? zh : en;
