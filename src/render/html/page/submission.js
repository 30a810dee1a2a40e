// What the panel shows of one submission: its first failure, its tests and its source.
import { goTo } from "./address.js";
import { meter } from "./charts.js";
import { badge, outOf, report, submissionAt } from "./data.js";
import { count, duration, el, folded, labelled, listing, table } from "./dom.js";
import { pairLinks } from "./pairs.js";

/** @import { Attempt, Case, Excerpt } from "./data.js" */
/** @import { Child } from "./dom.js" */
/** @import { PanelContent } from "./panel.js" */

/** @param {number} place in `report.results` */
export function openSubmission(place) {
  const { owner, problem } = report.results[place];
  goTo({ open: owner, with: null, problem: report.problems[problem].name });
}

/** @param {string | null} owner @param {string | null} problemName @returns {PanelContent} */
export function submissionPanel(owner, problemName) {
  const place = report.results.findIndex((one) => one.owner === owner && report.problems[one.problem].name === problemName);
  const title = `${owner} · ${problemName}`;
  if (place < 0) return { title, lead: ["This report has no such submission."], body: [] };
  const result = report.results[place];
  const { facts, adjustments, breaches, message, groups, cases, sources, attempts } = submissionAt(place);
  const failures = cases.filter(([, verdict]) => verdict !== "AC" && verdict !== "SK");
  const deciding = failures.find(([, verdict]) => verdict === result.verdict);
  const groupsOf = new Map(report.problems[result.problem].tests.map((test) => [test.name, test.groups]));
  const rows = cases.map((one) => caseRow(one, groupsOf.get(one[0]) ?? [], result.limitMs));
  const body = [
    el("p", { class: "quiet" }, result.verdict === "MISSING" ? "No program was graded." : facts.join(" · ")),
    attempts.length > 0 && [el("h3", {}, "Attempts"), table(["Attempt", "Time", "Verdict", "Score", "Counts"], attempts.map(attemptRow), "attempts")],
    adjustments.length > 0 && [el("h3", {}, "Adjustments"), el("ul", { class: "steps" }, adjustments.map((step) => el("li", {}, step)))],
    breaches.length > 0 && [el("h3", {}, "Against the rules"), el("ul", { class: "steps" }, breaches.map((one) => el("li", {}, one)))],
    pairLinks(result),
    message !== null && [el("h3", {}, result.verdict === "CE" ? "Compiler output" : "What happened"), el("pre", {}, message)],
    deciding && [el("h3", {}, `First failure: test ${deciding[0]}`), el("p", {}, deciding[4]), evidence(deciding)],
    groups.length > 0 && [
      el("h3", {}, "Groups"),
      table(["Group", "Verdict", "Score"], groups.map(([name, verdict, score]) => [name, badge(verdict), score])),
    ],
    cases.length > 0 && [
      el("h3", {}, `Passed ${result.passed} of ${count(cases.length, "test")}`),
      table(["Test", "Verdict", "Time", "Memory", "Note"], rows, "cases"),
    ],
    sources.flatMap(([name, text, cut]) => [el("h3", {}, cut ? `${name} (only its start)` : name), listing(text)]),
  ];
  return { title, lead: [badge(result.verdict, true), result.score !== null && el("strong", {}, ` ${outOf(result)}`)], body };
}

/** @param {Attempt} attempt */
function attemptRow({ name, time, verdict, score, counts, full }) {
  if (full === null) return [name, time, badge(verdict), score, counts && "yes"];
  const failure = full.cases.find(([, own]) => own === verdict && own !== "AC");
  const details = () =>
    el(
      "div",
      {},
      full.message !== null && el("pre", {}, full.message),
      failure && [el("p", {}, `Test ${failure[0]}: ${failure[4]}`), evidence(failure)],
      full.sources.map(([, text]) => listing(text)),
    );
  return [folded(name, details), time, badge(verdict), score, counts && "yes"];
}

/** @param {Case} one @param {string[]} groups @param {number} limitMs */
function caseRow(one, groups, limitMs) {
  const [name, verdict, ms, memory, message, hint, detail] = one;
  const time = ms !== null && meter(ms / limitMs, duration(ms), verdict === "TLE");
  const note = detail || hint ? folded(message || "details", () => evidence(one)) : message;
  return [testName(name, groups), badge(verdict), time, memory, note];
}

/** @param {string} name @param {string[]} groups */
export function testName(name, groups) {
  return el("span", {}, name, groups.length > 0 && el("small", { class: "groups" }, ` in ${groups.join(", ")}`));
}

/** @param {Case} one */
function evidence([, , , , , hint, detail]) {
  /** @type {[string, Child][]} */
  const parts = [
    ["Expected", detail?.expected && excerpt(detail.expected, "ins")],
    ["Got", detail?.actual && excerpt(detail.actual, "del")],
    ["Input", detail?.input],
    ["Input starts", detail?.input_start],
    ["Talk", detail?.transcript],
    ["Stderr", detail?.stderr],
    ["Run again", detail?.command],
  ];
  return el("div", {}, hint && el("p", { class: "hint" }, el("strong", {}, "Hint: "), hint), labelled(parts));
}

/** @param {Excerpt} line @param {"ins" | "del"} tag */
function excerpt({ before, focus, after }, tag) {
  const seen = focus.trim() === "" ? focus.replaceAll(" ", "␣") || "(end)" : focus;
  return el("span", {}, before, el(tag, {}, seen), after);
}
