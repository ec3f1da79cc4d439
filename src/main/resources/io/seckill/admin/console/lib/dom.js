// Text only ever enters the page as text nodes, and the policy forbids parsing it as markup.

const shown = (child) => child !== null && child !== undefined && child !== false;

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice("on".length), value);
    else if (shown(value)) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

/** An element. Attributes and children that are null, undefined or false are left out. */
export function h(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Number.POSITIVE_INFINITY).filter(shown));
  return node;
}

/** Leaves an unchanged node alone, so that a poll keeps the reader's selection. */
export function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export function button(label, onclick, kind) {
  return h("button", { type: "button", class: kind, onclick }, label);
}

export function field(label, control, hint) {
  return h(
    "div",
    { class: "field" },
    h("label", {}, h("span", {}, label), control),
    hint && h("small", {}, hint),
  );
}

export function checkbox(label, attributes) {
  return h("label", { class: "check" }, h("input", { type: "checkbox", ...attributes }), label);
}

/** `options` maps each value to its label. */
export function select(name, options, chosen) {
  return h(
    "select",
    { name },
    Object.entries(options).map(([value, label]) =>
      h("option", { value, selected: value === chosen }, label),
    ),
  );
}

export function table(headings, body) {
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      headings.map((text) => h("th", { scope: "col" }, text)),
    ),
  );
  return h(
    "div",
    { class: "scroll" },
    h("table", {}, head, Array.isArray(body) ? h("tbody", {}, body) : body),
  );
}

export function row(...cells) {
  return h(
    "tr",
    {},
    cells.map((cell) => h("td", {}, cell)),
  );
}

export function card(title, tools, ...content) {
  return h(
    "section",
    { class: "card", "aria-label": title },
    h("header", {}, h("h2", {}, title), tools),
    content,
  );
}
