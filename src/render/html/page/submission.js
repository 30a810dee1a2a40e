// What the panel shows of one submission: its first failure, its tests and its source.
import { goTo } from "./address.js";
import { meter } from "./charts.js";
import { badge, figure, groupsOf, outOf, problemOf, results, scoreOf, submissionAt } from "./data.js";
import { count, duration, el, folded, labelled, listing, table } from "./dom.js";
import { pairLinks } from "./pairs.js";

/** @import { Attempt, Case, Diff, Excerpt } from "./data.js" */
/** @import { Child } from "./dom.js" */
/** @import { PanelContent } from "./panel.js" */

/** @param {number} place in `results` */
export function openSubmission(place) {
  const { words, problem } = results[place];
  goTo({ open: words.owner, with: null, problem });
}

/** @param {string | null} owner @param {string | null} problemName @returns {PanelContent} */
export function submissionPanel(owner, problemName) {
  const place = results.findIndex((one) => one.words.owner === owner && one.problem === problemName);
  const title = `${owner} · ${problemName}`;
  if (place < 0) return { title, lead: ["This report has no such submission."], body: [] };
  const result = results[place];
  const { message, groups, cases, sources, history: attempts, words: { facts, adjustments, breaches } } = submissionAt(place);
  const deciding = cases.find(({ verdict }) => verdict === result.verdict && verdict !== "AC" && verdict !== "SK");
  const problem = problemOf(result);
  const testGroups = new Map(problem.words.tests.map((test) => [test.name, groupsOf(problem, test)]));
  const rows = cases.map((one) => caseRow(one, testGroups.get(one.test) ?? [], result.limits.time_ms));
  const groupRows = groups.map(({ name, verdict, score, max_score: most }) => [name, badge(verdict), score === null ? "not graded" : `${figure(score)}/${figure(most)}`]);
  const body = [
    el("p", { class: "quiet" }, result.verdict === "MISSING" ? "No program was graded." : facts.join(" · ")),
    attempts.length > 0 && [el("h3", {}, "Attempts"), table(["Attempt", "Time", "Verdict", "Score", "Counts"], attempts.map(attemptRow), "attempts")],
    adjustments.length > 0 && [el("h3", {}, "Adjustments"), el("ul", { class: "steps" }, adjustments.map((step) => el("li", {}, step)))],
    breaches.length > 0 && [el("h3", {}, "Against the rules"), el("ul", { class: "steps" }, breaches.map((one) => el("li", {}, one)))],
    pairLinks(result),
    cases.length === 0 && message !== "" && [el("h3", {}, result.verdict === "CE" ? "Compiler output" : "What happened"), el("pre", {}, message)],
    deciding && [el("h3", {}, `First failure: test ${deciding.test}`), el("p", {}, deciding.message), evidence(deciding)],
    groups.length > 0 && cases.length > 0 && [el("h3", {}, "Groups"), table(["Group", "Verdict", "Score"], groupRows)],
    cases.length > 0 && [
      el("h3", {}, `Passed ${cases.filter((one) => one.verdict === "AC").length} of ${count(cases.length, "test")}`),
      table(["Test", "Verdict", "Time", "Memory", "Note"], rows, "cases"),
    ],
    (sources ?? []).flatMap(({ name, text, cut }) => [el("h3", {}, cut ? `${name} (only its start)` : name), listing(text)]),
  ];
  return { title, lead: [badge(result.verdict, true), scoreOf(result) !== null && el("strong", {}, ` ${outOf(result)}`)], body };
}

/** @param {Attempt} attempt */
function attemptRow({ submission, time, verdict, score, counts, result }) {
  const rest = [time, badge(verdict), score !== null && figure(score), counts && "yes"];
  if (!result) return [submission, ...rest];
  const failure = result.cases.find((one) => one.verdict === verdict && verdict !== "AC");
  const details = () =>
    el(
      "div",
      {},
      result.cases.length === 0 && result.message !== "" && el("pre", {}, result.message),
      failure && [el("p", {}, `Test ${failure.test}: ${failure.message}`), evidence(failure)],
      result.handed_in?.sources.map(({ text }) => listing(text)),
    );
  return [folded(submission, details), ...rest];
}

/** @param {Case} one @param {string[]} groups @param {number} limitMs */
function caseRow(one, groups, limitMs) {
  const { test: name, verdict, cpu_ms: ms, memory, message, hint, detail } = one;
  const time = ms !== null && meter(ms / limitMs, duration(ms), verdict === "TLE");
  const note = detail || hint ? folded(message || "details", () => evidence(one)) : message;
  return [testName(name, groups), badge(verdict), time, memory, note];
}

/** @param {string} name @param {string[]} groups */
export function testName(name, groups) {
  return el("span", {}, name, groups.length > 0 && el("small", { class: "groups" }, ` in ${groups.join(", ")}`));
}

/** @param {Case} one */
function evidence({ hint, detail }) {
  /** @type {[string, Child][]} */
  const parts = [
    ["Expected", detail?.expected && excerpt(detail.expected, "ins")],
    ["Got", detail?.actual && excerpt(detail.actual, "del")],
    ["Diff", detail?.diff && diff(detail.diff)],
    ["Printed", detail?.output],
    ["Input", detail?.input],
    ["Input starts", detail?.input_start],
    ["File", detail?.input_path],
    ["Talk", detail?.transcript],
    ["Stderr", detail?.stderr],
    ["Run again", detail?.command],
  ];
  return el("div", {}, hint && el("p", { class: "hint" }, el("strong", {}, "Hint: "), hint), labelled(parts));
}

/** @param {Diff} all */
function diff({ lines, more, cut }) {
  const width = Math.max(0, ...lines.map(({ line }) => String(line).length));
  const rows = lines.map(({ side, line, before, focus, after }) => {
    const number = (side === "gap" ? "⋮" : String(line)).padStart(width);
    if (side === "gap" || side === "both") return el("div", { class: "quiet" }, `${number}   ${before}`);
    const sign = side === "expected" ? "-" : "+";
    const tag = side === "expected" ? "ins" : "del";
    return el("div", {}, `${number} ${sign} ${before}`, el(tag, {}, focus), after);
  });
  const notes = [more > 0 && `and ${more} more lines that differ`, cut && "the rest was not compared"];
  const legend = el("div", {}, el("ins", {}, "- expected"), " ", el("del", {}, "+ got"));
  return el("span", {}, legend, rows, notes.map((note) => note && el("div", { class: "quiet" }, note)));
}

/** @param {Excerpt} line @param {"ins" | "del"} tag */
function excerpt({ before, focus, after }, tag) {
  const seen = focus.trim() === "" ? focus.replaceAll(" ", "␣") || "(end)" : focus;
  return el("span", {}, before, el(tag, {}, seen), after);
}
