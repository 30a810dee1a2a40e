// Similar submissions: the list of pairs, and one pair side by side.
import { goTo } from "./address.js";
import { meter, pairChart } from "./charts.js";
import { programAt, report } from "./data.js";
import { button, card, count, el, folded, listing, table } from "./dom.js";

/** @import { Brief, Comparison, Pair } from "./data.js" */
/** @import { PanelContent } from "./panel.js" */

const FIRST_PAIRS = 10;
/** Passages take these many colours in turn. Each has its number too. */
const PASSAGE_COLOURS = 5;
const CAUTION = "This is evidence for a person to read, and changes no score. Shared notes or a lecture make programs alike too.";

export function similarityCard() {
  const useful = report.comparisons.filter((comparison) => comparison.pairs.length > 0);
  /** @type {Map<string, string[]>} */
  const remarks = new Map();
  for (const { problem, remark, pairs } of report.comparisons) {
    if (pairs.length === 0 && remark) remarks.set(remark, [...(remarks.get(remark) ?? []), problem]);
  }
  const others = [...remarks].map(([remark, problems]) => el("p", { class: "quiet" }, el("strong", {}, `${problems.join(", ")}: `), remark));
  const caution = useful.length > 0 && el("p", { class: "quiet" }, CAUTION);
  return useful.length + others.length > 0 && card("Similar submissions", caution, useful.map(problemPairs), others);
}

/** @param {Comparison} comparison */
function problemPairs(comparison) {
  const { problem, facts, remark, groups, pairs } = comparison;
  // Beside grades, a pair that does not stand out is shown only to those who ask.
  const first = (report.authors ? pairs.filter((pair) => pair.flagged) : pairs).slice(0, FIRST_PAIRS);
  const rest = pairs.filter((pair) => !first.includes(pair));
  const rings = groups.filter((group) => group.length > 2);
  return el(
    "div",
    {},
    el("h3", {}, problem, " ", el("small", {}, facts)),
    remark && el("p", { class: "quiet" }, remark),
    rings.map((group) => el("p", { class: "ring" }, el("strong", {}, `A group of ${group.length}: `), group.join(" · "))),
    first.length > 0 && pairTable(first, problem),
    rest.length > 0 && folded(count(rest.length, first.length > 0 ? "more pair" : "pair"), () => pairTable(rest, problem)),
  );
}

/** @param {Pair[]} pairs @param {string} problem */
function pairTable(pairs, problem) {
  const rows = pairs.map((pair) => [
    pairLink(pair.owners.join(" and "), pair, problem),
    meter(pair.score, pair.percent),
    String(pair.rareTokens),
    el("span", {}, standing(pair), pair.wrongOutputs.length > 0 && ` ${count(pair.wrongOutputs.length, "wrong output")} in common`),
  ]);
  return table(["Pair", "Alike", "Rare tokens", "Note"], rows, "pairs");
}

/** @param {string} label @param {Pair} pair @param {string} problem */
function pairLink(label, { owners }, problem) {
  return button(label, () => goTo({ open: owners[0], with: owners[1], problem }), { class: "link" });
}

/** @param {Pair} pair */
function standing(pair) {
  return pair.standing && el("span", { class: "badge", "data-severity": pair.flagged ? "warning" : "note" }, pair.standing);
}

/** The name under which a result was compared. @param {Brief} result */
function comparedAs(result) {
  return result.comparedAs ?? result.owner;
}

/** @param {Brief} result */
function comparisonOf(result) {
  return report.comparisons.find((comparison) => comparison.problem === report.problems[result.problem].name);
}

/** @param {Brief} result */
export function isFlagged(result) {
  return comparisonOf(result)?.groups.some((group) => group.includes(comparedAs(result))) ?? false;
}

/** Links to the pairs that a submission is in. @param {Brief} result */
export function pairLinks(result) {
  const comparison = comparisonOf(result);
  const own = comparison?.pairs.filter((pair) => pair.owners.includes(comparedAs(result))) ?? [];
  if (!comparison || own.length === 0) return [];
  const items = own.map((pair) => {
    const other = pair.owners[1 - pair.owners.indexOf(comparedAs(result))];
    return el("li", {}, pairLink(`${pair.percent} alike with ${other}`, pair, comparison.problem), " ", standing(pair));
  });
  // A printed submission may be handed to its author.
  return [el("div", { class: "on-screen" }, el("h3", {}, "Similar submissions"), el("ul", {}, items))];
}

/** @param {(string | null)[]} owners @param {string | null} problem @returns {PanelContent} */
export function pairPanel(owners, problem) {
  const comparison = report.comparisons.find((one) => one.problem === problem);
  const pair = comparison?.pairs.find((one) => one.owners.every((owner) => owners.includes(owner)));
  const title = `${(pair?.owners ?? owners).join(" and ")} · ${problem}`;
  if (!comparison || !pair) return { title, lead: ["This report has no such pair."], body: [] };
  const sides = el("div", { class: "sides" }, [0, 1].map((side) => programSide(pair, side)));
  sides.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLElement && getSelection()?.isCollapsed) lineUp(sides, target.dataset.passage);
  });
  requestAnimationFrame(() => lineUp(sides, "1"));
  const wrong = pair.wrongOutputs.map(([test, message, others]) => [test, message, others > 0 ? String(others) : "nobody"]);
  const body = [
    el("p", { class: "quiet" }, CAUTION),
    pairChart(comparison, pair),
    wrong.length > 0 && [el("h3", {}, "Wrong outputs that their graded programs share"), table(["Test", "First difference", "Who else"], wrong)],
    el("h3", {}, count(pair.matches.length, "matching passage"), el("small", { class: "on-screen" }, " Click one to bring its match beside it.")),
    sides,
  ];
  const lead = [el("strong", {}, `${pair.percent} alike`), `, with ${count(pair.rareTokens, "rare token")} in common `, standing(pair)];
  return { title, lead, body, isWide: true };
}

/** @param {Pair} pair @param {number} side */
function programSide(pair, side) {
  const { facts, sources } = programAt(pair.programs[side]);
  const listings = sources.map(([, text]) => listing(text));
  pair.matches.forEach((match, index) => {
    const [file, first, last] = match[side];
    const lines = [...(listings[file ?? -1]?.children ?? [])].slice(first - 1, last);
    for (const line of lines) {
      line.setAttribute("data-colour", String(index % PASSAGE_COLOURS));
      line.setAttribute("data-passage", String(index + 1));
    }
    lines[0]?.setAttribute("data-starts", `${lines[0].getAttribute("data-starts") ?? ""} ${index + 1}`);
  });
  const files = sources.flatMap(([name, , cut], file) => [el("h4", {}, cut ? `${name} (only its start)` : name), listings[file]]);
  const heading = el("p", {}, el("strong", {}, pair.owners[side]), " ", el("small", {}, facts));
  return el("section", {}, heading, el("div", { class: "side", tabindex: 0 }, files));
}

/** Scrolls both sides to the start of a passage. @param {HTMLElement} sides @param {string | undefined} passage its number */
function lineUp(sides, passage) {
  for (const side of sides.querySelectorAll(".side")) {
    const start = side.querySelector(`[data-starts~="${passage}"]`);
    if (start) side.scrollTop += start.getBoundingClientRect().top - side.getBoundingClientRect().top - 40;
  }
}
