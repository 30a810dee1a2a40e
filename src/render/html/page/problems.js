// A card for each problem: how a class did on it, or how the jury's solutions did.
import { meter, scoreChart, timeChart } from "./charts.js";
import { badge, outOf, report } from "./data.js";
import { button, card, count, duration, el, folded, table } from "./dom.js";
import { openSubmission, testName } from "./submission.js";

/** @import { Brief, Catches, Problem, Test } from "./data.js" */

const MOST_TESTS_SHOWN = 30;

/** @param {Problem} problem @param {number} index */
export function problemCard(problem, index) {
  const places = [...report.results.keys()].filter((place) => report.results[place].problem === index);
  const results = places.map((place) => report.results[place]);
  const notes = [problem.timeNote ?? [], problem.timing.slice(1)].flat();
  return card(
    problem.title ?? problem.name,
    el("p", { class: "quiet" }, problem.title && `${problem.name}: `, problem.facts),
    report.authors ? classFigures(problem, results) : places.length > 0 && solutionTable(places),
    problem.catches && catchTable(problem.catches),
    problem.timing.length > 0 && el("h3", { class: "judgement" }, problem.timing[0]),
    notes.length > 0 && el("ul", { class: "quiet notes" }, notes.map((note) => el("li", {}, note))),
  );
}

/** @param {Problem} problem @param {Brief[]} results */
function classFigures(problem, results) {
  /** @type {Map<string, number>} */
  const verdicts = new Map();
  for (const { verdict } of results) verdicts.set(verdict, (verdicts.get(verdict) ?? 0) + 1);
  const commonest = [...verdicts].sort((a, b) => b[1] - a[1]);
  const scores = results.flatMap((result) => (result.slowestMs === null ? [] : (result.score ?? [])));
  return el(
    "div",
    {},
    el("ul", { class: "tallies" }, commonest.map(([verdict, size]) => el("li", {}, el("strong", {}, `${size} `), badge(verdict, true)))),
    el("div", { class: "pair" }, scoreChart("Scores of the programs that ran", scores, problem.maxScore, 5), timeChart(results)),
    problem.tests.length > 0 && passRates(problem.tests),
  );
}

/** @param {Test[]} tests */
function passRates(tests) {
  /** @param {Test} test */
  const rate = (test) => test.passed / Math.max(1, test.judged + test.skipped);
  /** @param {Test} test */
  const item = (test) => {
    const { passed, judged, skipped, failsEverybody } = test;
    const counts = skipped > 0 ? `${passed} passed, ${judged - passed} failed, ${skipped} not run` : `${passed} of ${judged}`;
    const bar = meter(rate(test), counts, failsEverybody, skipped / Math.max(1, judged + skipped));
    const warning = failsEverybody && el("strong", {}, skipped > 0 ? " ⚠ nobody passes" : " ⚠ everybody fails");
    return el("li", {}, el("span", {}, testName(test.name, test.groups), warning), bar);
  };
  const kind = tests.some((test) => test.skipped > 0) ? "rates with-skips" : "rates";
  /** @param {Test[]} some */
  const list = (some) => el("ul", { class: kind }, some.map(item));
  if (tests.length <= MOST_TESTS_SHOWN) return el("figure", {}, el("figcaption", {}, "Passes, test by test"), list(tests));
  const hardest = [...tests].sort((a, b) => rate(a) - rate(b)).slice(0, MOST_TESTS_SHOWN);
  const all = folded(`All ${count(tests.length, "test")}`, () => list(tests));
  return el("figure", {}, el("figcaption", {}, "Passes on the hardest tests"), list(hardest), all);
}

/** @param {number[]} places */
function solutionTable(places) {
  const rows = places.map((place) => {
    const result = report.results[place];
    const { slowestMs, limitMs } = result;
    return [
      button(result.owner, () => openSubmission(place), { class: "link" }),
      badge(result.verdict, true),
      result.asExpected ? "✓ yes" : el("strong", { class: "alarm" }, "✗ no"),
      outOf(result),
      slowestMs !== null && meter(slowestMs / limitMs, `${duration(slowestMs)} of ${duration(limitMs)}`, result.verdict === "TLE"),
    ];
  });
  return table(["Program", "Verdict", "As expected", "Score", "Slowest test"], rows);
}

/** @param {Catches} catches */
function catchTable({ solutions, tests }) {
  const headings = solutions.map(([name, catchers]) =>
    el("span", {}, name, el("small", { class: catchers > 0 ? "" : "alarm" }, catchers > 0 ? `caught by ${count(catchers, "test")}` : "⚠ caught by no test")),
  );
  const rows = tests.map(([name, verdicts]) => [name, ...verdicts.map((verdict) => (verdict === "AC" ? "·" : badge(verdict)))]);
  const caption = el("figcaption", {}, "Which tests catch which wrong solutions, the most needed first");
  const grid = table(["Test", ...headings], rows, "catches");
  grid.classList.add("tall");
  return el("figure", {}, caption, grid);
}
