// What a person should look at: findings, scores that moved, and files that were left out.
import { report } from "./data.js";
import { card, count, el, folded, labelled, table } from "./dom.js";

/** @import { Concern } from "./data.js" */

const FIRST_NOTICES = 6;

export function concernsCard() {
  /** @param {Concern} concern */
  const item = ({ severity, code, place, message, also }) =>
    el(
      "li",
      {},
      el("span", { class: "badge", "data-severity": severity }, severity),
      el(
        "div",
        {},
        place && el("strong", {}, `${place}: `),
        message,
        code && el("small", {}, ` ${code}`),
        also.length > 0 && folded(`List ${count(also.length, "file")}`, () => el("pre", {}, also.join("\n"))),
      ),
    );
  const title = report.authors ? "Needs a look" : "Findings";
  return listCard(title, report.concerns, (some) => el("ul", { class: "concerns" }, some.map(item)));
}

export function changesCard() {
  const headings = ["Author", "Problem", "Before", "Now", "Why"];
  return listCard("Scores that moved", report.changes, (some) => table(headings, some));
}

export function adjustmentsCard() {
  const adjusted = (report.authors ?? []).filter((author) => author.notes.length > 0);
  const rows = adjusted.map(({ name, id, rawTotal, total, notes }) => [id ? `${name} (${id})` : name, rawTotal, total, el("ul", {}, notes.map((note) => el("li", {}, note)))]);
  return listCard("Adjustments", rows, (some) => table(["Author", "By the tests", "Total", "Why"], some));
}

export function leftOutCard() {
  return listCard("Files that were not graded", report.leftOut, (some) => table(["File", "Why"], some));
}

export function counterexampleCard() {
  if (!report.counterexample) return null;
  const [input, expected, actual] = report.counterexample;
  return card("A failing input", labelled([["Input", input], ["Expected", expected], ["Got", actual]]));
}

/** @template Item @param {string} title @param {Item[]} items @param {(some: Item[]) => Node} draw */
function listCard(title, items, draw) {
  const rest = items.slice(FIRST_NOTICES);
  const more = rest.length > 0 && folded(`${rest.length} more`, () => draw(rest));
  if (!more) return items.length > 0 && card(title, draw(items));
  const printed = el("div", { class: "on-paper" });
  addEventListener("beforeprint", () => printed.replaceChildren(draw(items)));
  addEventListener("afterprint", () => printed.replaceChildren());
  return card(title, el("div", { class: "on-screen" }, draw(items.slice(0, FIRST_NOTICES)), more), printed);
}
