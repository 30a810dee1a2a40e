// A contest's board, as contestants know it.
import { goTo } from "./address.js";
import { problems } from "./data.js";
import { button, card, el } from "./dom.js";

/** @import { Board, Team } from "./data.js" */

/** @param {Board} board */
export function boardCard({ title, key, teams, is_frozen: isFrozen }) {
  const headings = ["#", "Team", "Solved", "Penalty", ...problems.map((problem) => problem.name)];
  const head = el("tr", {}, headings.map((heading) => el("th", { scope: "col" }, heading)));
  const grid = el("table", { class: "board" }, el("thead", {}, head), el("tbody", {}, teams.map((team) => teamRow(team, isFrozen))));
  return card(title, el("div", { class: "scroll tall" }, grid), el("p", { class: "quiet" }, key.replaceAll("   ", " · ")));
}

/** The frozen board opens no attempt. @param {Team} team @param {boolean} isFrozen */
function teamRow({ author: name, rank, solved, penalty, words: { owner, cells } }, isFrozen) {
  const tries = cells.map(([sign, words, state], index) => {
    const problem = problems[index].name;
    const open = () => goTo({ open: owner, with: null, problem });
    const content = !isFrozen && sign ? button(sign, open, { "aria-label": `${name}, ${problem}, ${words}` }) : sign;
    return el("td", { "data-state": state, title: words }, content);
  });
  return el(
    "tr",
    {},
    el("td", { class: "quiet" }, rank === null ? "not final" : String(rank)),
    el("th", { scope: "row" }, el("bdi", {}, name)),
    el("td", {}, el("strong", {}, String(solved))),
    el("td", {}, String(penalty)),
    tries,
  );
}
