// A card for each problem: how a class did on it, or how the jury's solutions did.
import { meter, scoreChart, timeChart } from "./charts.js";
import { badge, figure, groupsOf, isClass, outOf, results, scoreOf } from "./data.js";
import { button, card, count, duration, el, folded, table } from "./dom.js";
import { openSubmission, testName } from "./submission.js";

/** @import { Catches, Problem, Result, Test } from "./data.js" */

const MOST_TESTS_SHOWN = 30;
/** With more columns than this, their names stand upright. */
const MOST_LEVEL_HEADINGS = 8;

/** @param {Problem} problem */
export function problemCard(problem) {
  const places = [...results.keys()].filter((place) => results[place].problem === problem.name);
  const timing = problem.timing ?? [];
  const notes = [problem.time_note ?? [], timing.slice(1)].flat();
  return card(
    problem.title ?? problem.name,
    el("p", { class: "quiet" }, problem.title && `${problem.name}: `, problem.words.facts),
    isClass ? classFigures(problem, places.map((place) => results[place])) : places.length > 0 && solutionTable(places),
    !isClass && subtaskTable(places.map((place) => results[place])),
    problem.catches && catchTable(problem.catches),
    timing.length > 0 && el("h3", { class: "judgement" }, timing[0]),
    notes.length > 0 && el("ul", { class: "quiet notes" }, notes.map((note) => el("li", {}, note))),
  );
}

/** @param {Problem} problem @param {Result[]} own */
function classFigures(problem, own) {
  /** @type {Map<string, number>} */
  const verdicts = new Map();
  for (const { verdict } of own) verdicts.set(verdict, (verdicts.get(verdict) ?? 0) + 1);
  const commonest = [...verdicts].sort((a, b) => b[1] - a[1]);
  const scores = own.flatMap((result) => (result.words.slowest_ms === null ? [] : (scoreOf(result) ?? [])));
  return el(
    "div",
    {},
    el("ul", { class: "tallies" }, commonest.map(([verdict, size]) => el("li", {}, el("strong", {}, `${size} `), badge(verdict, true)))),
    el("div", { class: "pair" }, scoreChart("Scores of the programs that ran", scores, problem.words.max_score, 5), timeChart(own)),
    mostFailed(problem.words.tests),
    problem.words.tests.length > 0 && passRates(problem),
  );
}

/** @param {Test[]} tests */
function mostFailed(tests) {
  const most = tests.reduce((worst, test) => Math.max(worst, test.judged - test.passed), 0);
  if (most === 0) return null;
  const worst = tests.filter((test) => test.judged - test.passed === most).map((test) => test.name);
  const names = worst.slice(0, 3).join(", ") + (worst.length > 3 ? ` and ${worst.length - 3} more` : "");
  return el("p", { class: "most-failed" }, "Most failed: ", el("strong", {}, `${worst.length > 1 ? "tests" : "test"} ${names}`), `, by ${count(most, "program")}`);
}

/** @param {Problem} problem */
function passRates(problem) {
  const { tests } = problem.words;
  /** @param {Test} test */
  const rate = (test) => test.passed / Math.max(1, test.judged + test.skipped);
  /** @param {Test} test */
  const item = (test) => {
    const { passed, judged, skipped } = test;
    const failsEverybody = problem.suspect_tests?.some((one) => one.test === test.name && one.passed === 0) ?? false;
    const counts = skipped > 0 ? `${passed} passed, ${judged - passed} failed, ${skipped} not run` : `${passed} of ${judged}`;
    const bar = meter(rate(test), counts, failsEverybody, skipped / Math.max(1, judged + skipped));
    const warning = failsEverybody && el("strong", {}, skipped > 0 ? " ⚠ nobody passes" : " ⚠ everybody fails");
    return el("li", {}, el("span", {}, testName(test.name, groupsOf(problem, test)), warning), bar);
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
    const result = results[place];
    const [slowestMs, limitMs] = [result.words.slowest_ms, result.limits.time_ms];
    return [
      button(result.words.owner, () => openSubmission(place), { class: "link" }),
      badge(result.verdict, true),
      result.as_expected ? "✓ yes" : el("strong", { class: "alarm" }, "✗ no"),
      outOf(result),
      slowestMs !== null && meter(slowestMs / limitMs, `${duration(slowestMs)} of ${duration(limitMs)}`, result.verdict === "TLE"),
    ];
  });
  return table(["Program", "Verdict", "As expected", "Score", "Slowest test"], rows);
}

/** @param {Result[]} own */
function subtaskTable(own) {
  const ran = own.filter((result) => result.words.slowest_ms !== null);
  if (ran.length === 0 || ran[0].groups.length < 2) return null;
  const headings = ran[0].groups.map((group) => el("span", {}, group.name, el("small", {}, count(Number(figure(group.max_score)), "point"))));
  const rows = ran.map((result) => [
    result.words.owner,
    ...result.groups.map(({ score, verdict }) => (score ? figure(score) : badge(verdict))),
    result.score !== null && el("strong", {}, figure(result.score)),
  ]);
  const grid = table(["Program", ...headings, "Total"], rows, "matrix subtasks");
  grid.style.setProperty("--columns", String(headings.length + 1));
  return el("figure", {}, el("figcaption", {}, "Points by subtask"), grid);
}

/** @param {Catches} catches */
function catchTable({ solutions, tests }) {
  const headings = solutions.map(({ submission: name, caught_by: catchers }) =>
    el("span", {}, name.split(/(?<=[/_])/).flatMap((part) => [part, el("wbr", {})]), el("small", { class: catchers > 0 ? "" : "alarm" }, catchers > 0 ? `caught by ${count(catchers, "test")}` : "⚠ caught by no test")),
  );
  const rows = tests.map(({ test, verdicts }) => [test, ...verdicts.map((verdict) => (verdict === "AC" ? "·" : badge(verdict)))]);
  const caption = el("figcaption", {}, "Which tests catch which wrong solutions, the most needed first");
  const grid = table(["Test", ...headings], rows, "matrix catches");
  grid.classList.add("tall");
  grid.classList.toggle("crowded", solutions.length > MOST_LEVEL_HEADINGS);
  grid.style.setProperty("--columns", String(solutions.length));
  return el("figure", {}, caption, grid);
}
