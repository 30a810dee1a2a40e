// The grid of authors by problems: sorting, searching, and moving about by keyboard.
import { figure, outOf, report } from "./data.js";
import { button, count, el } from "./dom.js";
import { openSubmission } from "./submission.js";

/** @import { Author } from "./data.js" */
/** @typedef {{name: string, note?: string, compare: (a: Author, b: Author) => number, descends?: boolean}} GridColumn */

/** More rows than these wait for a click, so that a large class opens and sorts at once. */
const FIRST_ROWS = 100;
/** A longer grid scrolls by itself, under its heading. */
const SHORT_GRID = 50;

/** @type {Record<string, (author: Author) => boolean>} */
const FILTERS = {
  Everybody: () => true,
  "Not final": (author) => author.status?.startsWith("not final") ?? false,
  "Something missing": (author) => resultsOf(author).some((result) => result.verdict === "MISSING"),
  "Did not compile": (author) => resultsOf(author).some((result) => result.verdict === "CE"),
  Late: (author) => resultsOf(author).some((result) => result.late),
};

/** @param {Author[]} authors best first */
export function gradeGrid(authors) {
  const columns = gridColumns(authors);
  const view = { column: columns[0], descends: false, most: FIRST_ROWS };
  const search = el("input", { type: "search", placeholder: "Search names  ( / )", "aria-label": "Search authors" });
  const useful = Object.keys(FILTERS).filter((name) => authors.some(FILTERS[name]));
  const filter = el("select", { "aria-label": "Show" }, useful.map((name) => el("option", {}, name)));
  const tally = el("span", { class: "quiet", role: "status" });
  const body = el("tbody", {});
  const more = button("Show all", () => showAll());
  const headings = columns.map((column) => {
    const label = el("div", {}, el("span", {}, column.name), column.note && el("small", {}, column.note));
    return el("th", { scope: "col" }, button(label, () => sortBy(column)));
  });

  /** @param {GridColumn} column */
  function sortBy(column) {
    view.descends = column === view.column ? !view.descends : Boolean(column.descends);
    view.column = column;
    draw();
  }

  function showAll() {
    view.most = Infinity;
    draw();
  }

  function draw() {
    const words = searchable(search.value).split(/\s+/);
    const matching = authors.filter(FILTERS[filter.value] ?? FILTERS.Everybody).filter((author) => {
      const text = searchable([author.name, author.id, author.section].join(" "));
      return words.every((word) => text.includes(word));
    });
    matching.sort((a, b) => (view.descends ? -1 : 1) * view.column.compare(a, b));
    const shown = matching.slice(0, view.most);
    body.replaceChildren();
    for (const author of shown) body.append(authorRow(author));
    body.querySelector("button")?.setAttribute("tabindex", "0");
    const all = count(authors.length, "author");
    tally.textContent = shown.length < authors.length ? `${shown.length} of ${all}` : all;
    more.hidden = shown.length === matching.length;
    headings.forEach((heading, index) => {
      const order = view.descends ? "descending" : "ascending";
      heading.ariaSort = columns[index] === view.column ? order : null;
    });
  }

  search.addEventListener("input", draw);
  filter.addEventListener("change", draw);
  body.addEventListener("keydown", (event) => moveFocus(body, event));
  addEventListener("beforeprint", showAll);
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search || document.querySelector("dialog")) return;
    event.preventDefault();
    search.focus();
  });
  draw();
  const grid = el("table", { class: "grid" }, el("thead", {}, el("tr", {}, headings)), body);
  const hint = "A cell opens the submission. Arrow keys move, Enter opens, Esc closes.";
  return el(
    "section",
    { class: "card" },
    el("div", { class: "toolbar" }, el("h2", {}, "Grades"), tally, search, filter),
    el("div", { class: authors.length > SHORT_GRID ? "scroll tall" : "scroll" }, grid),
    el("div", { class: "toolbar foot" }, el("span", { class: "quiet" }, hint), more),
  );
}

/** @param {Author[]} authors @returns {GridColumn[]} */
function gridColumns(authors) {
  const places = new Map(authors.map((author, place) => [author, place]));
  const names = new Intl.Collator(undefined, { numeric: true });
  /** @param {(author: Author) => number} key @returns {GridColumn["compare"]} */
  const by = (key) => (a, b) => key(a) - key(b);
  /** Cells without a score sort below zero, each kind together. @param {number | null} place */
  const worth = (place) => {
    const result = place === null ? null : report.results[place];
    return result?.score ?? -2 - ["CE", "JE", "MISSING"].indexOf(result?.verdict ?? "");
  };
  return [
    { name: "#", compare: by((author) => places.get(author) ?? 0) },
    { name: "Author", compare: (a, b) => names.compare(a.name, b.name) },
    ...report.problems.map((problem, index) => ({
      name: problem.name,
      note: `of ${figure(problem.maxScore)}`,
      compare: by((author) => worth(author.cells[index])),
      descends: true,
    })),
    { name: "Total", note: `of ${figure(report.maxTotal)}`, compare: by((author) => author.points), descends: true },
  ];
}

/** @param {Author} author */
function authorRow(author) {
  const about = [author.id, author.section].filter(Boolean).join(" · ");
  const total = author.status === null ? author.total : el("small", { title: author.status }, author.status.split(" (")[0]);
  return el(
    "tr",
    {},
    el("td", { class: "quiet" }, author.rank === null ? "–" : String(author.rank)),
    el("th", { scope: "row" }, el("bdi", {}, author.name), " ", about && el("small", {}, about)),
    author.cells.map((place) => el("td", { class: "score" }, place === null ? el("small", {}, "not graded") : scoreCell(place))),
    el("td", { class: "total" }, total),
  );
}

/** @param {number} place */
function scoreCell(place) {
  const result = report.results[place];
  const problem = report.problems[result.problem];
  const isScored = result.score !== null;
  const notes = [isScored && result.verdict !== "AC" && result.verdict, result.late && "late"].filter(Boolean);
  const cell = button(result.mark, () => openSubmission(place), {
    class: isScored ? "cell scored" : "cell",
    "data-verdict": result.verdict,
    "aria-label": [result.owner, problem.name, outOf(result), ...notes].join(", "),
    tabindex: -1,
  });
  if (notes.length > 0) cell.append(el("small", {}, notes.join(" · ")));
  const share = problem.maxScore > 0 ? (result.score ?? 0) / problem.maxScore : Number(result.verdict === "AC");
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

/** @param {Author} author */
function resultsOf(author) {
  return author.cells.flatMap((place) => (place === null ? [] : [report.results[place]]));
}

/** Without case and accents. @param {string} text */
function searchable(text) {
  return text.normalize("NFKD").replace(/\p{Diacritic}/gu, "").toLowerCase();
}
