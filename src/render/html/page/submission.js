// The panel that shows one submission: its first failure, its tests and its source.
import { meter } from "./charts.js";
import { badge, outOf, report, submissionAt } from "./data.js";
import { button, count, duration, el, folded, table } from "./dom.js";

/** @import { Case, Excerpt } from "./data.js" */

/** @param {number} place in `report.results` */
export function openSubmission(place) {
  if (document.readyState === "loading") {
    addEventListener("DOMContentLoaded", () => openSubmission(place));
    return;
  }
  const result = report.results[place];
  const { facts, message, groups, cases, sources } = submissionAt(place);
  const failures = cases.filter(([, verdict]) => verdict !== "AC" && verdict !== "SK");
  const deciding = failures.find(([, verdict]) => verdict === result.verdict);
  const dialog = el("dialog", { "aria-labelledby": "opened" });
  const heading = el(
    "header",
    {},
    el(
      "div",
      {},
      el("h2", { id: "opened" }, `${result.owner} · ${report.problems[result.problem].name}`),
      el("p", {}, badge(result.verdict, true), result.score !== null && el("strong", {}, ` ${outOf(result)}`)),
    ),
    button("Close", () => dialog.close()),
  );
  const body = el(
    "div",
    // Focused, so that the arrow keys scroll it.
    { class: "body", tabindex: 0, autofocus: "" },
    el("p", { class: "quiet" }, result.verdict === "MISSING" ? "No program was handed in." : facts.join(" · ")),
    message !== null && [el("h3", {}, result.verdict === "CE" ? "Compiler output" : "What happened"), el("pre", {}, message)],
    deciding && [el("h3", {}, `First failure: test ${deciding[0]}`), el("p", {}, deciding[4]), evidence(deciding)],
    groups.length > 0 && [
      el("h3", {}, "Groups"),
      table(["Group", "Verdict", "Score"], groups.map(([name, verdict, score]) => [name, badge(verdict), score])),
    ],
    cases.length > 0 && [
      el("h3", {}, `Passed ${result.passed} of ${count(cases.length, "test")}`),
      table(["Test", "Verdict", "Time", "Memory", "Note"], cases.map((one) => caseRow(one, result.limitMs)), "cases"),
    ],
    sources.flatMap(([name, text, cut]) => [el("h3", {}, cut ? `${name} (only its start)` : name), listing(text)]),
  );
  dialog.append(heading, body);
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {Case} one @param {number} limitMs */
function caseRow(one, limitMs) {
  const [name, verdict, ms, memory, message, detail] = one;
  const time = ms !== null && meter(ms / limitMs, duration(ms), verdict === "TLE");
  return [name, badge(verdict), time, memory, detail ? folded(message || "details", () => evidence(one)) : message];
}

/** @param {Case} one */
function evidence(one) {
  const detail = one[5];
  /** @type {[string, import("./dom.js").Child][]} */
  const parts = [
    ["Expected", detail?.expected && excerpt(detail.expected, "ins")],
    ["Got", detail?.actual && excerpt(detail.actual, "del")],
    ["Input", detail?.input],
    ["Talk", detail?.transcript],
    ["Stderr", detail?.stderr],
    ["Run again", detail?.command],
  ];
  return labelled(parts);
}

/** @param {[string, import("./dom.js").Child][]} parts */
export function labelled(parts) {
  const shown = parts.filter(([, content]) => content);
  return el("dl", {}, shown.flatMap(([label, content]) => [el("dt", {}, label), el("dd", {}, el("pre", {}, content))]));
}

/** @param {Excerpt} line @param {"ins" | "del"} tag */
function excerpt({ before, focus, after }, tag) {
  const seen = focus.trim() === "" ? focus.replaceAll(" ", "␣") || "(end)" : focus;
  return el("span", {}, before, el(tag, {}, seen), after);
}

/** The numbers stand apart, so that copying takes only the source. @param {string} text */
function listing(text) {
  const source = text.replace(/\n$/, "");
  const numbers = source.split("\n").map((_, index) => index + 1).join("\n");
  return el("div", { class: "listing" }, el("pre", { "aria-hidden": "true" }, numbers), el("pre", {}, source));
}
