// Bars. Each carries its number as text, so that none has to be read by length or colour.
import { figure } from "./data.js";
import { count, el } from "./dom.js";

/** @import { Comparison, Pair, Result } from "./data.js" */

/** @param {number} share from 0 to 1 @param {string} label @param {number} unknown a further share, hatched */
export function meter(share, label, isAlarming = false, unknown = 0) {
  const [fill, hatched] = [el("span", {}), el("span", { class: "unknown" })];
  fill.style.width = `${100 * Math.min(1, share)}%`;
  hatched.style.width = `${100 * unknown}%`;
  const track = el("span", { class: "track" }, fill, hatched);
  return el("span", { class: isAlarming ? "meter alarm" : "meter" }, track, el("span", {}, label));
}

/** @param {string} caption @param {{label: string, size: number, isAlarming?: boolean}[]} bins */
function histogram(caption, bins) {
  const tallest = Math.max(1, ...bins.map((bin) => bin.size));
  const columns = bins.map(({ label, size, isAlarming }) => {
    const bar = el("span", { class: isAlarming ? "bar alarm" : "bar" });
    bar.style.setProperty("--share", String(size / tallest));
    return el("li", { "aria-label": `${label}: ${size}` }, el("span", {}, size > 0 && (size < 10000 ? String(size) : `${Math.round(size / 1000)}k`)), bar, el("small", {}, label));
  });
  return el("figure", {}, el("figcaption", {}, caption), el("ol", { class: "histogram" }, columns));
}

/** Even steps, and a bar of its own for a full score. @param {string} caption @param {number[]} scores @param {number} most @param {number} steps */
export function scoreChart(caption, scores, most, steps) {
  const bins = Array.from({ length: steps + 1 }, (_, step) => ({
    label: figure((most * step) / steps) + (step < steps ? "+" : ""),
    size: 0,
  }));
  for (const score of scores) {
    const step = score >= most ? steps : Math.min(steps - 1, Math.floor((score * steps) / most + 1e-9));
    bins[Math.max(0, step)].size += 1;
  }
  return histogram(caption, bins);
}

/** @param {Result[]} results */
export function timeChart(results) {
  const tops = [10, 25, 50, 75, 100];
  const bins = [...tops.map((top) => ({ label: `≤${top}%`, size: 0 })), { label: "over", size: 0, isAlarming: true }];
  for (const { words: { slowest_ms: slowestMs }, limits: { time_ms: limitMs }, verdict } of results) {
    if (slowestMs === null) continue;
    // A program that sleeps runs out of time with little CPU time.
    const step = verdict === "TLE" ? -1 : tops.findIndex((top) => 100 * slowestMs <= top * limitMs);
    bins[step < 0 ? tops.length : step].size += 1;
  }
  return histogram("Slowest test, against the time limit", bins);
}

/** Where a pair lies among all pairs of the class. @param {Comparison} comparison @param {Pair} pair */
export function pairChart({ histogram: sizes, sampled }, pair) {
  const own = Math.min(sizes.length - 1, Math.floor(pair.score * sizes.length));
  const bins = sizes.map((size, step) => ({ label: `${(100 * step) / sizes.length}`, size, isAlarming: step === own }));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (total < 2) return null;
  const all = count(total, "pair");
  const chart = histogram(`${sampled ? `A sample of ${all}` : `All ${all}`} in the class that are long enough to tell, by percent alike`, bins);
  chart.classList.add("among-pairs");
  chart.querySelectorAll("li")[own]?.prepend(el("strong", { class: "alarm", "aria-label": "this pair" }, "▼"));
  return chart;
}
