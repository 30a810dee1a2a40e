// What `strengthen` found: each new test, with whom it catches.
import { badge } from "./data.js";
import { card, el, labelled, table } from "./dom.js";

/** @import { NewInput, Strength } from "./data.js" */

/** @param {Strength} strength */
export function strengthCard({ problem, facts, inputs }) {
  const notes = facts.map((fact) => el("p", { class: "quiet" }, fact));
  return card(problem, notes, inputs.map(newInput));
}

/** @param {NewInput} input */
function newInput({ title, texts, caught }) {
  const rows = caught.map(({ name, verdict, why, change }) => [name, badge(verdict), el("div", {}, change && el("pre", {}, change), why)]);
  return el("div", {}, el("h3", {}, title), labelled(texts.map(([label, text]) => [label.charAt(0).toUpperCase() + label.slice(1), text])), rows.length > 0 && table(["Program", "Verdict", "Why"], rows));
}
