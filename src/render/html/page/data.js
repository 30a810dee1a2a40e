// The results, as overview.rs, board.rs, pairs.rs, strength.rs and submission.rs write them.
import { el } from "./dom.js";

/**
 * @typedef {object} Overview
 * @property {string} title
 * @property {string} command
 * @property {string} found
 * @property {boolean} ok
 * @property {string} outcome
 * @property {string | null} caveat
 * @property {number} maxTotal
 * @property {Record<string, string>} meanings
 * @property {Problem[]} problems
 * @property {Brief[]} results
 * @property {Author[] | null} authors
 * @property {Board[]} boards
 * @property {Concern[]} concerns
 * @property {Comparison[]} comparisons
 * @property {Strength[]} strength
 * @property {string[][]} changes
 * @property {string[][]} leftOut
 * @property {string[] | null} counterexample
 *
 * @typedef {{name: string, title: string | null, facts: string, maxScore: number, timing: string[],
 *   timeNote: string | null, tests: Test[], catches: Catches | null}} Problem
 * @typedef {{name: string, groups: string[], passed: number, judged: number, skipped: number,
 *   failsEverybody: boolean}} Test
 * @typedef {{solutions: [string, number][], tests: [string, string[]][]}} Catches
 * @typedef {{problem: number, owner: string, comparedAs: string | null, verdict: string, asExpected: boolean,
 *   score: number | null, mark: string, passed: number, slowestMs: number | null, limitMs: number,
 *   late: boolean, adjusted: boolean}} Brief
 * @typedef {{name: string, id: string | null, section: string | null, rank: number | null,
 *   points: number, total: string, status: string | null, notes: string[], rawTotal: string,
 *   isTotalAdjusted: boolean, inDoubt: boolean, cells: (number | null)[]}} Author
 * @typedef {{title: string, key: string, teams: Team[]}} Board
 * @typedef {{name: string, owner: string | null, rank: number | null, solved: number, penalty: number,
 *   cells: [sign: string, words: string, state: string][]}} Team
 * @typedef {{severity: string, code: string | null, place: string | null, message: string,
 *   also: string[]}} Concern
 *
 * @typedef {{problem: string, facts: string, remark: string | null, histogram: number[],
 *   sampled: boolean, groups: string[][], pairs: Pair[]}} Comparison
 * @typedef {{owners: string[], score: number, percent: string, flagged: boolean, standing: string,
 *   rareTokens: number, programs: number[], matches: Passage[][],
 *   wrongOutputs: [test: string, message: string, others: number][]}} Pair
 * @typedef {[file: number | null, firstLine: number, lastLine: number]} Passage
 * @typedef {{facts: string, sources: Submission["sources"]}} Program
 *
 * @typedef {{problem: string, facts: string[], inputs: NewInput[]}} Strength
 * @typedef {{title: string, texts: [string, string][],
 *   caught: {name: string, verdict: string, why: string, change: string | null}[]}} NewInput
 *
 * @typedef {{facts: string[], adjustments: string[], breaches: string[], message: string | null,
 *   groups: [string, string, string][], attempts: Attempt[],
 *   cases: Case[], sources: [name: string, text: string, cut: boolean][]}} Submission
 * @typedef {{name: string, time: string | null, verdict: string, score: string | null, counts: boolean,
 *   full: Submission | null}} Attempt
 * @typedef {[name: string, verdict: string, ms: number | null, memory: string | null,
 *   message: string, hint: string | null, detail: Detail | null]} Case
 * @typedef {{input: string | null, input_start: string | null, expected: Excerpt | null,
 *   actual: Excerpt | null, stderr: string | null, transcript: string | null, command: string | null}} Detail
 * @typedef {{line: number, before: string, focus: string, after: string}} Excerpt
 */

/** @param {string} id */
function embedded(id) {
  return document.getElementById(id)?.textContent ?? "";
}

/** @type {Overview} */
export const report = JSON.parse(embedded("overview"));

/** @type {string[] | undefined} */
let submissionLines;

/** @param {number} place in `report.results` @returns {Submission} */
export function submissionAt(place) {
  submissionLines ??= embedded("submissions").split("\n");
  return JSON.parse(submissionLines[place]);
}

/** @type {string[] | undefined} */
let programLines;

/** @param {number} place from a pair's `programs` @returns {Program} */
export function programAt(place) {
  programLines ??= embedded("programs").split("\n");
  return JSON.parse(programLines[place]);
}

/** A verdict, by its letters or in words. @param {string} verdict */
export function badge(verdict, inWords = false) {
  const meaning = report.meanings[verdict] ?? verdict;
  return el("span", { class: "badge", "data-verdict": verdict, title: meaning }, inWords ? meaning : verdict);
}

/** `40 / 100`, or why there is no score. @param {Brief} result */
export function outOf(result) {
  return result.score === null ? result.mark : `${result.mark} / ${figure(report.problems[result.problem].maxScore)}`;
}

/** @param {number} number */
export function figure(number) {
  return String(Number(number.toFixed(2)));
}
