// The page, from top to bottom.
import { boardCard } from "./board.js";
import { scoreChart } from "./charts.js";
import { figure, isClass, problems, report, standings } from "./data.js";
import { button, count, el } from "./dom.js";
import { gradeGrid } from "./grid.js";
import { adjustmentsCard, changesCard, concernsCard, counterexampleCard, leftOutCard } from "./notices.js";
import { pairPanel, similarityCard } from "./pairs.js";
import { showPanels } from "./panel.js";
import { problemCard } from "./problems.js";
import { strengthCard } from "./strength.js";
import { submissionPanel } from "./submission.js";

/** @import { Figures } from "./data.js" */

document.body.prepend(
  el(
    "main",
    {},
    masthead(),
    report.words.caveat && el("p", { class: "caveat", role: "alert" }, `⚠ Not final: ${report.words.caveat}.`),
    report.words.boards.length === 0 && report.words.figures && summary(report.words.figures),
    concernsCard(),
    counterexampleCard(),
    report.words.boards.length > 0 ? report.words.boards.map(boardCard) : isClass && gradeGrid(standings),
    adjustmentsCard(),
    changesCard(),
    similarityCard(),
    report.words.strength.map(strengthCard),
    !["similar", "strengthen"].includes(report.command) && problems.map(problemCard),
    leftOutCard(),
    el("footer", { class: "quiet" }, `Made by gradebench ${report.command}`),
  ),
);

// The submissions are the last of the page to be read.
addEventListener("DOMContentLoaded", () => showPanels(panelOf));

/** @param {URLSearchParams} keys */
function panelOf(keys) {
  const [owner, other, problem] = ["open", "with", "problem"].map((key) => keys.get(key));
  return other ? pairPanel([owner, other], problem) : submissionPanel(owner, problem);
}

function masthead() {
  const outcome = isClass
    ? `${count(standings.length, "author")}, `
    : el("strong", { class: report.ok ? "" : "alarm" }, `${report.ok ? "✓" : "✗"} ${report.words.outcome}. `);
  const titles = el("div", {}, el("h1", {}, report.words.title), el("p", { class: "quiet" }, outcome, report.words.found));
  return el("header", {}, titles, button("Light / dark", switchTheme));
}

function switchTheme() {
  const style = document.documentElement.style;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** @param {Figures} figures */
function summary({ graded, full, median, mean }) {
  const most = report.words.max_total;
  const tiles = [
    ["Graded", String(graded), `of ${standings.length}`],
    ["Full marks", String(full), `of ${graded}`],
    ["Median", figure(median), `of ${figure(most)}`],
    ["Mean", figure(mean), `of ${figure(most)}`],
  ].map(([name, value, whole]) => el("li", {}, name, el("div", {}, el("strong", {}, value), ` ${whole}`)));
  const totals = standings.filter((standing) => standing.words.status === null).map((standing) => standing.total);
  const chart = scoreChart("Authors by total", totals, most, 10);
  return el("section", { class: "card summary", "aria-label": "Summary" }, el("ul", { class: "tiles" }, tiles), chart);
}
