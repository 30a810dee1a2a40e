// The page, from top to bottom.
import { boardCard } from "./board.js";
import { scoreChart } from "./charts.js";
import { figure, report } from "./data.js";
import { button, count, el } from "./dom.js";
import { gradeGrid } from "./grid.js";
import { adjustmentsCard, changesCard, concernsCard, counterexampleCard, leftOutCard } from "./notices.js";
import { pairPanel, similarityCard } from "./pairs.js";
import { showPanels } from "./panel.js";
import { problemCard } from "./problems.js";
import { strengthCard } from "./strength.js";
import { submissionPanel } from "./submission.js";

/** @import { Author } from "./data.js" */

document.body.prepend(
  el(
    "main",
    {},
    masthead(),
    report.caveat && el("p", { class: "caveat", role: "alert" }, `⚠ Not final: ${report.caveat}.`),
    report.boards.length === 0 && report.authors && summary(report.authors),
    concernsCard(),
    counterexampleCard(),
    report.boards.length > 0 ? report.boards.map(boardCard) : report.authors && gradeGrid(report.authors),
    adjustmentsCard(),
    changesCard(),
    similarityCard(),
    report.strength.map(strengthCard),
    !["similar", "strengthen"].includes(report.command) && report.problems.map(problemCard),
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
  const outcome = report.authors
    ? `${count(report.authors.length, "author")}, `
    : el("strong", { class: report.ok ? "" : "alarm" }, `${report.ok ? "✓" : "✗"} ${report.outcome}. `);
  const titles = el("div", {}, el("h1", {}, report.title), el("p", { class: "quiet" }, outcome, report.found));
  return el("header", {}, titles, button("Light / dark", switchTheme));
}

function switchTheme() {
  const style = document.documentElement.style;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** Of the final totals of those who handed something in. @param {Author[]} authors */
function summary(authors) {
  const totals = authors.filter((author) => author.status === null).map((author) => author.points);
  if (totals.length === 0) return null;
  const middle = (totals.length - 1) / 2;
  const tiles = [
    ["Graded", String(totals.length), `of ${authors.length}`],
    ["Full marks", String(totals.filter((total) => total >= report.maxTotal).length), `of ${totals.length}`],
    ["Median", figure((totals[Math.floor(middle)] + totals[Math.ceil(middle)]) / 2), `of ${figure(report.maxTotal)}`],
    ["Mean", figure(totals.reduce((sum, total) => sum + total) / totals.length), `of ${figure(report.maxTotal)}`],
  ].map(([name, value, whole]) => el("li", {}, name, el("div", {}, el("strong", {}, value), ` ${whole}`)));
  const chart = scoreChart("Authors by total", totals, report.maxTotal, 10);
  return el("section", { class: "card summary", "aria-label": "Summary" }, el("ul", { class: "tiles" }, tiles), chart);
}
