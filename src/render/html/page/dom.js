// Building elements. A string is always a text node.

/** @typedef {Node | string | null | false | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Child | Child[])} children
 */
export function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/** @param {Child} label @param {() => void} action @param {Record<string, string | number>} attributes */
export function button(label, action, attributes = {}) {
  const element = el("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/** @param {string} title @param {...(Child | Child[])} children */
export function card(title, ...children) {
  return el("section", { class: "card" }, el("h2", {}, title), ...children);
}

/** A table whose first cell names each row. @param {Child[]} headings @param {Child[][]} rows */
export function table(headings, rows, kind = "") {
  const head = el("tr", {}, headings.map((heading) => el("th", { scope: "col" }, heading)));
  const body = rows.map(([name, ...cells]) =>
    el("tr", {}, el("th", { scope: "row" }, name), cells.map((cell) => el("td", {}, cell))),
  );
  return el("div", { class: "scroll" }, el("table", { class: kind }, el("thead", {}, head), el("tbody", {}, body)));
}

/** Content that is built only when it is unfolded. @param {string} summary @param {() => Node} build */
export function folded(summary, build) {
  const details = el("details", {}, el("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(build()), { once: true });
  return details;
}

/** Texts with a label each; an empty one is left out. @param {[string, Child][]} parts */
export function labelled(parts) {
  const shown = parts.filter(([, content]) => content);
  return el("dl", {}, shown.flatMap(([label, content]) => [el("dt", {}, label), el("dd", {}, el("pre", {}, content))]));
}

/** A source. The style sheet shows the lines' numbers, so that copying leaves them out. @param {string} text */
export function listing(text) {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  return el("pre", { class: "listing" }, lines.map((line, index) => el("span", { class: "line", "data-line": index + 1 }, `${line}\n`)));
}

/** @param {number} number @param {string} noun */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} ms */
export function duration(ms) {
  return ms < 999.5 ? `${Number(ms.toFixed(ms < 10 ? 1 : 0))} ms` : `${Number((ms / 1000).toFixed(2))} s`;
}
