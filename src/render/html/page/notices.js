// What a person should look at: findings, scores that moved, and files that were left out.
import { figure, isClass, report, standings, withId } from "./data.js";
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
  const title = isClass ? "Needs a look" : "Findings";
  return listCard(title, report.words.concerns, (some) => el("ul", { class: "concerns" }, some.map(item)));
}

export function changesCard() {
  const headings = ["Author", "Problem", "Before", "Now", "Why"];
  /** @param {number | null} score */
  const shown = (score) => (score === null ? "no score" : figure(score));
  const rows = report.changes.map((one) => [withId(one.author, one.author_id), one.problem, ...(one.cells ?? [shown(one.before), shown(one.after)]), one.why]);
  return listCard("Scores that moved", rows, (some) => table(headings, some));
}

export function adjustmentsCard() {
  const adjusted = standings.filter((standing) => standing.words.notes.length > 0);
  const rows = adjusted.map((standing) => [
    withId(standing.author, standing.author_id),
    figure(standing.words.raw_total),
    standing.final ? figure(standing.total) : "not final",
    el("ul", {}, standing.words.notes.map((note) => el("li", {}, note))),
  ]);
  return listCard("Adjustments", rows, (some) => table(["Author", "By the tests", "Total", "Why"], some));
}

export function leftOutCard() {
  const rows = report.left_out.map(({ path, reason, hint }) => [path, [reason, hint].filter(Boolean).join("; ")]);
  return listCard("Files that were not graded", rows, (some) => table(["File", "Why"], some));
}

export function counterexampleCard() {
  if (!report.stress || report.stress.input === null) return null;
  const { input, expected, actual } = report.stress;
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
