// The report, with the field names of its JSON. parts.rs adds `words` to each part.
import { el } from "./dom.js";

/**
 * @typedef {{command: string, ok: boolean, changes: Change[], left_out: FileUse[], identical: Finding[],
 *   stress: {input: string | null, expected: string | null, actual: string | null} | null, words: Words}} Report
 * @typedef {{title: string, found: string | null, outcome: string, caveat: string | null, max_total: number,
 *   figures: Figures | null, meanings: Record<string, string>, concerns: Concern[], boards: Board[],
 *   strength: Strength[]}} Words
 * @typedef {{graded: number, full: number, median: number, mean: number}} Figures
 * @typedef {{author: string, author_id: string | null, problem: string, before: number | null,
 *   after: number | null, cells?: string[], why: string}} Change
 * @typedef {{path: string, reason: string | null, hint?: string}} FileUse
 * @typedef {{problem: string, also: string[]}} Finding
 * @typedef {{severity: string, code: string | null, place: string | null, message: string, also: string[]}} Concern
 *
 * @typedef {{name: string, title: string | null, timing?: string[], time_note: string | null, catches?: Catches,
 *   test_groups?: Record<string, string[]>, suspect_tests?: {test: string, passed: number}[],
 *   words: {facts: string, max_score: number, tests: Test[]}}} Problem
 * @typedef {{name: string, group: string | null, passed: number, judged: number, skipped: number}} Test
 * @typedef {{solutions: {submission: string, caught_by: number}[], tests: {test: string, verdicts: string[]}[]}} Catches
 * @typedef {{problem: string, submission: string | null, verdict: string, as_expected: boolean, score: number | null,
 *   adjustments: {points: number}[], limits: {time_ms: number}, groups: Group[],
 *   words: {owner: string, compared_as: string, no_score: string | null, slowest_ms: number | null,
 *     is_late: boolean, is_a_sum: boolean}}} Result
 * @typedef {{name: string, verdict: string, score: number | null, max_score: number}} Group
 * @typedef {{author: string, author_id: string | null, rank: number | null, total: number, final: boolean,
 *   words: {section: string | null, status: string | null, notes: string[], raw_total: number,
 *     is_total_adjusted: boolean, cells: (number | null)[]}}} Standing
 * @typedef {{title: string, key: string, is_frozen: boolean, teams: Team[]}} Board
 * @typedef {{author: string, rank: number | null, solved: number, penalty: number,
 *   words: {owner: string, cells: [sign: string, words: string, state: string][]}}} Team
 *
 * @typedef {{problem: string, histogram: number[], sampled: boolean, groups: {name: string, id: string | null}[][],
 *   words: {facts: string, remark: string | null, pairs: Pair[]}}} Comparison
 * @typedef {{score: number, flagged: boolean, rare_tokens: number, matches: {a: Passage, b: Passage}[],
 *   wrong_outputs?: {test: string, message: string, others: number}[],
 *   words: {owners: string[], percent: string, standing: string, programs: number[]}}} Pair
 * @typedef {{file: string, first_line: number, last_line: number}} Passage
 * @typedef {{submission: string, archived: boolean, attempt: number, attempts: number, sources: Source[]}} Program
 * @typedef {{name: string, text: string, cut: boolean}} Source
 *
 * @typedef {{problem: string, facts: string[], inputs: NewInput[]}} Strength
 * @typedef {{title: string, texts: [string, string][],
 *   caught: {name: string, verdict: string, why: string, change: string | null}[]}} NewInput
 *
 * @typedef {{message: string, groups: Group[], history: Attempt[], sources: Source[] | null, cases: Case[],
 *   words: {facts: string[], adjustments: string[], breaches: string[]}}} Submission
 * @typedef {{submission: string, time: string | null, verdict: string, score: number | null, counts: boolean,
 *   result?: {message: string, cases: Case[], handed_in?: {sources: Source[]}}}} Attempt
 * @typedef {{test: string, verdict: string, cpu_ms: number | null, memory?: string | null, message: string,
 *   hint?: string | null, detail?: Detail | null}} Case
 * @typedef {{input: string | null, input_start: string | null, expected: Excerpt | null,
 *   actual: Excerpt | null, stderr: string | null, transcript: string | null, command: string | null,
 *   input_path?: string, output?: string, diff?: Diff}} Detail
 * @typedef {{lines: (Excerpt & {side: "both" | "expected" | "got" | "gap", line: number})[], more: number, cut: boolean}} Diff
 * @typedef {{line: number, before: string, focus: string, after: string}} Excerpt
 */

/** @type {Map<string, string[]>} */
const embedded = new Map();

/** The lines of JSON in a script element. @param {string} id */
function linesOf(id) {
  const lines = embedded.get(id) ?? (document.getElementById(id)?.textContent ?? "").split("\n").slice(0, -1);
  embedded.set(id, lines);
  return lines;
}

/** @param {string} id */
function listOf(id) {
  return linesOf(id).map((line) => JSON.parse(line));
}

/** @type {Report} */
export const report = listOf("report")[0];
/** @type {Problem[]} */
export const problems = listOf("problems");
/** Problem by problem. @type {Result[]} */
export const results = listOf("results");
/** Best first, and empty where there are no authors. @type {Standing[]} */
export const standings = listOf("standings");
/** @type {Comparison[]} */
export const comparisons = listOf("comparisons");
export const isClass = report.command === "grade";

/** @param {number} place in `results` @returns {Submission} */
export function submissionAt(place) {
  const line = JSON.parse(linesOf("submissions")[place]);
  const keys = ["test", "verdict", "cpu_ms", "memory", "message", "hint", "detail"];
  /** @param {unknown[]} values */
  const named = (values) => Object.fromEntries(keys.map((key, index) => [key, values[index]]));
  return { ...line, cases: line.words.cases.map(named) };
}

/** @param {number} place from a pair's `programs` @returns {Program} */
export function programAt(place) {
  return JSON.parse(linesOf("programs")[place]);
}

/** @param {Result} result */
export function problemOf(result) {
  return problems.find((problem) => problem.name === result.problem) ?? problems[0];
}

/** The named groups that hold a test. @param {Problem} problem @param {Test} test */
export function groupsOf({ test_groups: several = {} }, { name, group }) {
  if (Object.hasOwn(several, name)) return several[name];
  return group === null ? [] : [group];
}

/** @param {string} name @param {string | null} id */
export function withId(name, id) {
  return id === null ? name : `${name} (${id})`;
}

/** A verdict, by its letters or in words. @param {string} verdict */
export function badge(verdict, inWords = false) {
  const meaning = report.words.meanings[verdict] ?? verdict;
  return el("span", { class: "badge", "data-verdict": verdict, title: meaning }, inWords ? meaning : verdict);
}

/** The score that a cell shows, if it shows one. @param {Result} result */
export function scoreOf(result) {
  return result.words.no_score === null ? result.score : null;
}

/** `40 / 100`, or why there is no score. @param {Result} result */
export function outOf(result) {
  return result.words.no_score ?? `${figure(result.score ?? 0)} / ${figure(problemOf(result).words.max_score)}`;
}

/** Two decimals at most, and never rounded up to a whole that was not reached. @param {number} number */
export function figure(number) {
  const hundredths = Math.round(number * 100);
  return String((hundredths - Number(hundredths % 100 === 0 && hundredths / 100 > number)) / 100);
}
