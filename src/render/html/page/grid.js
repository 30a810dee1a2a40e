// The grid of authors by problems: sorting, searching, and moving about by keyboard.
import { address, amendAddress, followAddress } from "./address.js";
import { figure, outOf, problemOf, problems, report, results, scoreOf } from "./data.js";
import { button, count, el } from "./dom.js";
import { likeness } from "./pairs.js";
import { openSubmission } from "./submission.js";

/** @import { Standing } from "./data.js" */
/** @typedef {{name: string, kind: string, note?: string, compare: (a: Standing, b: Standing) => number, descends?: boolean}} GridColumn */

/** More rows than these wait for a click, so that a large class opens and sorts at once. */
const FIRST_ROWS = 100;
/** No more fit across a portrait A4 sheet; further problems go in another table. */
const PRINTED_PROBLEMS = 15;

/** @type {Record<string, string>} */
const PRINTED_MARKS = { MISSING: "–", CE: "CE", JE: "JE" };

/** @type {Record<string, (author: Standing) => boolean>} */
const FILTERS = {
  Everybody: () => true,
  "Not final": (author) => !author.final,
  "Something missing": (author) => resultsOf(author).some((result) => result.verdict === "MISSING"),
  "Sent nothing": (author) => resultsOf(author).every((result) => result.verdict === "MISSING"),
  "Did not compile": (author) => resultsOf(author).some((result) => result.verdict === "CE"),
  Adjusted: (author) => author.words.notes.length > 0,
  Similar: (author) => resultsOf(author).some(likeness),
  Late: (author) => resultsOf(author).some((result) => result.words.is_late),
};

/** @param {Standing[]} authors best first */
export function gradeGrid(authors) {
  const columns = gridColumns(authors);
  const search = el("input", { type: "search", placeholder: "Search names  ( / )", "aria-label": "Search authors" });
  const useful = Object.keys(FILTERS).filter((name) => authors.some(FILTERS[name]));
  const filter = el("select", { "aria-label": "Show" }, useful.map((name) => el("option", {}, name)));
  const tally = el("span", { class: "quiet", role: "status" });
  const [body, printed] = [el("tbody", {}), el("div", { class: "on-paper" })];
  const headings = columns.map((column) => heading(column, button(columnLabel(column), () => sortBy(column))));
  const more = button("Show all", () => {
    most = Infinity;
    draw();
  });
  let most = FIRST_ROWS;
  let drawn = "";

  /** @param {GridColumn} column */
  function sortBy(column) {
    const now = sorting(columns);
    const descends = column === now.column ? !now.descends : Boolean(column.descends);
    amendAddress({ sort: sortKey(column), order: descends ? "down" : null });
  }

  function draw() {
    const keys = address();
    // Opening a submission changes the address too, and must leave the focused cell alone.
    const wanted = JSON.stringify([String(most), ...["sort", "order", "search", "show"].map((key) => keys.get(key))]);
    if (wanted === drawn) return;
    drawn = wanted;
    search.value = keys.get("search") ?? "";
    filter.value = useful.find((name) => name === keys.get("show")) ?? "Everybody";
    const matching = chosenAuthors(authors, columns);
    const shown = matching.slice(0, most);
    body.replaceChildren();
    for (const author of shown) body.append(authorRow(author, author.words.cells, false));
    body.querySelector("button")?.setAttribute("tabindex", "0");
    showTally(shown.length);
    more.hidden = shown.length === matching.length;
    const { column, descends } = sorting(columns);
    headings.forEach((element, index) => {
      const order = descends ? "descending" : "ascending";
      element.ariaSort = columns[index] === column ? order : null;
    });
  }

  /** @param {number} shown */
  function showTally(shown) {
    const all = count(authors.length, "author");
    tally.textContent = shown < authors.length ? `${shown} of ${all}` : all;
  }

  search.addEventListener("input", () => amendAddress({ search: search.value }));
  filter.addEventListener("change", () => amendAddress({ show: filter.selectedIndex > 0 ? filter.value : null }));
  body.addEventListener("keydown", (event) => moveFocus(body, event));
  addEventListener("beforeprint", () => {
    const matching = chosenAuthors(authors, columns);
    showTally(matching.length);
    printed.replaceChildren(...printedGrids(matching, columns));
  });
  addEventListener("afterprint", () => {
    showTally(body.children.length);
    printed.replaceChildren();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search || document.querySelector("dialog")) return;
    event.preventDefault();
    search.focus();
  });
  followAddress(draw);
  const grid = el("table", { class: "grid" }, el("thead", {}, el("tr", {}, headings)), body);
  const hint = "A cell opens the submission. Arrow keys move, Enter opens, Esc closes." + (authors.some(FILTERS.Adjusted) ? " * marks an adjusted score." : "");
  return el(
    "section",
    { class: "card" },
    el("div", { class: "toolbar" }, el("h2", {}, "Grades"), tally, search, filter),
    el("div", { class: "scroll tall on-screen" }, grid),
    printed,
    el("div", { class: "toolbar foot" }, el("span", { class: "quiet" }, hint), more),
  );
}

/** Those whom the address asks for, in its order. @param {Standing[]} authors @param {GridColumn[]} columns */
function chosenAuthors(authors, columns) {
  const keys = address();
  const words = searchable(keys.get("search") ?? "").split(/\s+/);
  const filter = Object.entries(FILTERS).find(([name, passes]) => name === keys.get("show") && authors.some(passes));
  const matching = authors.filter(filter?.[1] ?? FILTERS.Everybody).filter((author) => {
    const text = searchable([author.author, author.author_id, author.words.section].join(" "));
    return words.every((word) => text.includes(word));
  });
  const { column, descends } = sorting(columns);
  return matching.sort((a, b) => (descends ? -1 : 1) * column.compare(a, b));
}

/** @param {GridColumn[]} columns */
function sorting(columns) {
  const keys = address();
  const column = columns.find((one) => sortKey(one) === keys.get("sort")) ?? columns[0];
  return { column, descends: keys.get("order") === "down" };
}

/** A problem may be called `total` too. @param {GridColumn} column */
function sortKey(column) {
  return column.kind === "score" ? `score-${column.name}` : column.kind;
}

/** Tables that each fit the paper, and each have the names and the totals. @param {Standing[]} authors @param {GridColumn[]} columns */
function printedGrids(authors, columns) {
  const scores = columns.filter((column) => column.kind === "score");
  const tables = Math.max(1, Math.ceil(scores.length / PRINTED_PROBLEMS));
  const width = Math.ceil(scores.length / tables);
  return Array.from({ length: tables }, (_, index) => {
    const [from, to] = [index * width, (index + 1) * width];
    const own = columns.filter((column) => column.kind !== "score" || scores.slice(from, to).includes(column));
    const head = el("thead", {}, el("tr", {}, own.map((column) => heading(column, columnLabel(column)))));
    const rows = authors.map((author) => authorRow(author, author.words.cells.slice(from, to), true));
    const key = el("caption", {}, "– missing · CE did not compile · JE judge error · * adjusted");
    return el("table", { class: "grid" }, key, head, el("tbody", {}, rows));
  });
}

/** @param {GridColumn} column @param {Node} content */
function heading(column, content) {
  return el("th", { scope: "col", class: column.kind }, content);
}

/** @param {GridColumn} column */
function columnLabel(column) {
  return el("div", {}, el("span", {}, column.name), column.note && el("small", {}, column.note));
}

/** @param {Standing[]} authors @returns {GridColumn[]} */
function gridColumns(authors) {
  const places = new Map(authors.map((author, place) => [author, place]));
  const names = new Intl.Collator(undefined, { numeric: true });
  /** @param {(author: Standing) => number} key @returns {GridColumn["compare"]} */
  const by = (key) => (a, b) => key(a) - key(b);
  /** Cells without a score sort below zero, each kind together. @param {number | null} place */
  const worth = (place) => {
    const result = place === null ? null : results[place];
    return (result && scoreOf(result)) ?? -2 - ["CE", "JE", "MISSING"].indexOf(result?.verdict ?? "");
  };
  return [
    { name: "#", kind: "rank", compare: by((author) => places.get(author) ?? 0) },
    { name: "Author", kind: "author", compare: (a, b) => names.compare(a.author, b.author) },
    ...problems.map((problem, index) => ({
      name: problem.name,
      kind: "score",
      note: `of ${figure(problem.words.max_score)}`,
      compare: by((author) => worth(author.words.cells[index])),
      descends: true,
    })),
    { name: "Total", kind: "total", note: `of ${figure(report.words.max_total)}`, compare: by((author) => author.total), descends: true },
  ];
}

/** @param {Standing} author @param {Standing["words"]["cells"]} cells @param {boolean} isPrinted */
function authorRow(author, cells, isPrinted) {
  const about = [author.author_id, author.words.section].filter(Boolean).join(" · ");
  const total = author.words.status === null ? figure(author.total) : el("small", { title: author.words.status }, !author.final ? "not final" : author.words.status);
  return el(
    "tr",
    {},
    el("td", { class: "rank quiet" }, author.rank === null ? "–" : String(author.rank)),
    el("th", { scope: "row", class: "author" }, el("bdi", {}, author.author), " ", about && el("small", {}, about)),
    cells.map((place) => el("td", { class: "score" }, place === null ? el("small", {}, "not graded") : scoreCell(place, isPrinted))),
    el("td", { class: "total" }, total, author.words.is_total_adjusted && el("small", { title: "adjusted" }, " *")),
  );
}

/** @param {number} place @param {boolean} isPrinted */
function scoreCell(place, isPrinted) {
  const result = results[place];
  const problem = problemOf(result);
  const score = scoreOf(result);
  const isScored = score !== null;
  const isAdjusted = result.adjustments.some((step) => step.points !== 0);
  const notes = [isScored && result.verdict !== "AC" && !result.words.is_a_sum && result.verdict, result.words.is_late && "late", isAdjusted && "*", !isPrinted && likeness(result)].filter(Boolean);
  const mark = isScored ? figure(score) : ((isPrinted && PRINTED_MARKS[result.verdict]) || result.words.no_score);
  const cell = button(mark, () => openSubmission(place), {
    class: isScored ? "cell scored" : "cell",
    "data-verdict": result.verdict,
    "aria-label": [result.words.owner, problem.name, outOf(result), ...notes].join(", ").replace(", *", ", adjusted"),
    tabindex: -1,
  });
  if (notes.length > 0) cell.append(el("small", {}, notes.join(" · ")));
  const share = problem.words.max_score > 0 ? (score ?? 0) / problem.words.max_score : Number(result.verdict === "AC");
  cell.style.setProperty("--share", String(Math.max(0, Math.min(1, share))));
  return cell;
}

/** The grid is one stop for Tab, and the arrows move inside it. @param {HTMLElement} body @param {KeyboardEvent} event */
function moveFocus(body, event) {
  /** @type {Record<string, number[]>} */
  const steps = {
    ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0],
    PageUp: [-10, 0], PageDown: [10, 0], Home: [0, -Infinity], End: [0, Infinity],
  };
  const from = event.target;
  if (!(event.key in steps) || event.altKey || !(from instanceof HTMLElement)) return;
  event.preventDefault();
  const [down, right] = steps[event.key];
  const rows = [...body.children].map((row) => [...row.querySelectorAll("button")]).filter((row) => row.length > 0);
  const row = rows.findIndex((cells) => cells.some((cell) => cell === from));
  /** @template T @param {T[]} list @param {number} index */
  const nearest = (list, index) => list[Math.max(0, Math.min(list.length - 1, index))];
  const to = nearest(nearest(rows, row + down), rows[row].findIndex((cell) => cell === from) + right);
  body.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
  to.tabIndex = 0;
  to.focus();
}

/** @param {Standing} author */
function resultsOf(author) {
  return author.words.cells.flatMap((place) => (place === null ? [] : [results[place]]));
}

/** Without case and accents. @param {string} text */
function searchable(text) {
  return text.normalize("NFKD").replace(/\p{Diacritic}/gu, "").toLowerCase();
}
