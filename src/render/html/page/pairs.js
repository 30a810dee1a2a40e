// Similar submissions: the list of pairs, and one pair side by side.
import { goTo } from "./address.js";
import { meter, pairChart } from "./charts.js";
import { comparisons, isClass, programAt, report, results, submissionAt, withId } from "./data.js";
import { button, card, count, el, folded, listing, table } from "./dom.js";

/** @import { Comparison, Pair, Result, Source } from "./data.js" */
/** @import { PanelContent } from "./panel.js" */

const FIRST_PAIRS = 10;
/** Passages take these many colours in turn. Each has its number too. */
const PASSAGE_COLOURS = 5;
const CAUTION = "This is evidence for a person to read, and changes no score. Shared notes or a lecture make programs alike too.";

/** For each submission that has a twin, the places in `results` of all with that source. */
const twins = identicalSets();

function identicalSets() {
  /** @type {Map<string, number[]>} */
  const byFile = new Map();
  for (const { problem, also } of report.identical) {
    /** @type {number[]} */
    const set = [];
    for (const name of also) byFile.set(JSON.stringify([problem, name]), set);
  }
  /** @type {Map<Result, number[]>} */
  const sets = new Map();
  results.forEach((result, place) => {
    const set = byFile.get(JSON.stringify([result.problem, result.submission]));
    if (set && result.words.compared_as === result.words.owner) set.push(place);
    if (set) sets.set(result, set);
  });
  return sets;
}

export function similarityCard() {
  const sets = [...new Set(twins.values())].filter((set) => set.length > 1);
  const useful = comparisons.filter((comparison) => comparison.words.pairs.length > 0);
  /** @type {Map<string, string[]>} */
  const remarks = new Map();
  for (const comparison of comparisons.filter((one) => !useful.includes(one))) {
    const remark = remarkOn(comparison);
    if (remark) remarks.set(remark, [...(remarks.get(remark) ?? []), comparison.problem]);
  }
  const others = [...remarks].map(([remark, problems]) => el("p", { class: "quiet" }, el("strong", {}, `${problems.join(", ")}: `), remark));
  const caution = useful.length + sets.length > 0 && el("p", { class: "quiet" }, CAUTION);
  const rest = sets.slice(FIRST_PAIRS);
  const more = rest.length > 0 && folded(`${rest.length} more with the same source`, () => el("div", {}, rest.map(sameSource)));
  const parts = [...sets.slice(0, FIRST_PAIRS).map(sameSource), more, ...useful.map(problemPairs), ...others].filter(Boolean);
  return parts.length > 0 && card("Similar submissions", caution, parts);
}

/** Where some have the same source, the rest of what is said must not deny it. @param {Comparison} comparison */
function remarkOn({ problem, words }) {
  return report.identical.some((finding) => finding.problem === problem) ? null : words.remark;
}

/** @param {number[]} set */
function sameSource(set) {
  const { problem } = results[set[0]];
  const owners = set.map((place) => results[place].words.owner);
  const link = pairLink("side by side", owners, problem);
  return el("p", { class: "ring" }, el("strong", {}, `${problem}, the same source: `), `${owners.join(" · ")} `, link);
}

/** @param {Comparison} comparison */
function problemPairs(comparison) {
  const { problem, groups, words: { facts, pairs } } = comparison;
  const remark = remarkOn(comparison);
  // Beside grades, a pair that does not stand out is shown only to those who ask.
  const first = (isClass ? pairs.filter((pair) => pair.flagged) : pairs).slice(0, FIRST_PAIRS);
  const rest = pairs.filter((pair) => !first.includes(pair));
  const rings = groups.filter((group) => group.length > 2);
  return el(
    "div",
    {},
    el("h3", {}, problem, " ", el("small", {}, facts)),
    remark && el("p", { class: "quiet" }, remark),
    rings.map((group) => el("p", { class: "ring" }, el("strong", {}, `A group of ${group.length}: `), group.map(({ name, id }) => withId(name, id)).join(" · "))),
    first.length > 0 && pairTable(first, problem),
    rest.length > 0 && folded(count(rest.length, first.length > 0 ? "more pair" : "pair"), () => pairTable(rest, problem)),
  );
}

/** @param {Pair[]} pairs @param {string} problem */
function pairTable(pairs, problem) {
  const rows = pairs.map((pair) => [
    pairLink(pair.words.owners.join(" and "), pair.words.owners, problem),
    meter(pair.score, pair.words.percent),
    String(pair.rare_tokens),
    el("span", {}, standing(pair), pair.wrong_outputs && ` ${count(pair.wrong_outputs.length, "wrong output")} in common`),
  ]);
  return table(["Pair", "Alike", "Rare tokens", "Note"], rows, "pairs");
}

/** @param {string} label @param {string[]} owners @param {string} problem */
function pairLink(label, owners, problem) {
  return button(label, () => goTo({ open: owners[0], with: owners[1], problem }), { class: "link" });
}

/** @param {Pair} pair */
function standing(pair) {
  return pair.words.standing && el("span", { class: "badge", "data-severity": pair.flagged ? "warning" : "note" }, pair.words.standing);
}

/** @param {Result} result */
function comparisonOf(result) {
  return comparisons.find((comparison) => comparison.problem === result.problem);
}

/** The mark on a cell whose source is like another's. @param {Result} result */
export function likeness(result) {
  if (twins.has(result)) return "same source";
  const groups = comparisonOf(result)?.groups ?? [];
  return groups.some((group) => group.some(({ name, id }) => withId(name, id) === result.words.compared_as)) && "similar";
}

/** Links to the pairs that a submission is in. @param {Result} result */
export function pairLinks(result) {
  const { problem, words: { compared_as: own } } = result;
  const pairs = comparisonOf(result)?.words.pairs.filter((pair) => pair.words.owners.includes(own)) ?? [];
  const items = pairs.map((pair) => {
    const { owners, percent } = pair.words;
    return el("li", {}, pairLink(`${percent} alike with ${owners[1 - owners.indexOf(own)]}`, owners, problem), " ", standing(pair));
  });
  const same = (twins.get(result) ?? []).map((place) => results[place].words.owner);
  for (const other of same.filter((owner) => owner !== own && !pairs.some((pair) => pair.words.owners.includes(owner))).slice(0, FIRST_PAIRS)) {
    items.push(el("li", {}, pairLink(`the same source as ${other}`, [own, other], problem)));
  }
  // A printed submission may be handed to its author.
  return items.length > 0 ? [el("div", { class: "on-screen" }, el("h3", {}, "Similar submissions"), el("ul", {}, items))] : [];
}

/** Two sources that are the same, and so have no passages to match. @param {string} title @param {(string | null)[]} owners @param {string | null} problem @returns {PanelContent} */
function twinPanel(title, owners, problem) {
  const places = owners.map((owner) => results.findIndex((one) => one.words.owner === owner && one.problem === problem));
  const [first, second] = places.map((place) => twins.get(results[place]));
  if (!first || first !== second) return { title, lead: ["This report has no such pair."], body: [] };
  const sides = places.map((place) => {
    const sources = submissionAt(place).sources ?? [];
    return side(results[place].words.owner, results[place].submission ?? "", sources, sources.map(({ text }) => listing(text)));
  });
  return { title, lead: ["The same source."], body: [el("p", { class: "quiet" }, CAUTION), el("div", { class: "sides" }, sides)], isWide: true };
}

/** @param {(string | null)[]} owners @param {string | null} problem @returns {PanelContent} */
export function pairPanel(owners, problem) {
  const comparison = comparisons.find((one) => one.problem === problem);
  const pair = comparison?.words.pairs.find((one) => one.words.owners.every((owner) => owners.includes(owner)));
  const title = `${(pair?.words.owners ?? owners).join(" and ")} · ${problem}`;
  if (!comparison || !pair) return twinPanel(title, owners, problem);
  const sides = el("div", { class: "sides" }, [0, 1].map((which) => programSide(pair, which)));
  sides.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLElement && getSelection()?.isCollapsed) lineUp(sides, target.dataset.passage);
  });
  requestAnimationFrame(() => lineUp(sides, "1"));
  const wrong = (pair.wrong_outputs ?? []).map(({ test, message, others }) => [test, message, others > 0 ? String(others) : "nobody"]);
  const body = [
    el("p", { class: "quiet" }, CAUTION),
    pairChart(comparison, pair),
    wrong.length > 0 && [el("h3", {}, "Wrong outputs that their graded programs share"), table(["Test", "First difference", "Who else"], wrong)],
    el("h3", {}, count(pair.matches.length, "matching passage"), el("small", { class: "on-screen" }, " Click one to bring its match beside it.")),
    sides,
  ];
  const lead = [el("strong", {}, `${pair.words.percent} alike`), `, with ${count(pair.rare_tokens, "rare token")} in common `, standing(pair)];
  return { title, lead, body, isWide: true };
}

/** @param {Pair} pair @param {number} which */
function programSide(pair, which) {
  const { submission, archived, attempt, attempts, sources } = programAt(pair.words.programs[which]);
  const listings = sources.map(({ text }) => listing(text));
  pair.matches.forEach(({ a, b }, index) => {
    const passage = [a, b][which];
    const file = listings[sources.findIndex(({ name }) => name === passage.file)];
    const lines = [...(file?.children ?? [])].slice(passage.first_line - 1, passage.last_line);
    for (const line of lines) {
      line.setAttribute("data-colour", String(index % PASSAGE_COLOURS));
      line.setAttribute("data-passage", String(index + 1));
    }
    lines[0]?.setAttribute("data-starts", `${lines[0].getAttribute("data-starts") ?? ""} ${index + 1}`);
  });
  const facts = attempts > 1 ? `${submission} · attempt ${attempt} of ${attempts}` : submission;
  return side(pair.words.owners[which], archived ? "from the archive" : facts, sources, listings);
}

/** @param {string} owner @param {string} facts @param {Source[]} sources @param {HTMLElement[]} listings */
function side(owner, facts, sources, listings) {
  const files = sources.flatMap(({ name, cut }, file) => [el("h4", {}, cut ? `${name} (only its start)` : name), listings[file]]);
  const heading = el("p", {}, el("strong", {}, owner), " ", el("small", {}, facts));
  return el("section", {}, heading, el("div", { class: "side", tabindex: 0 }, files));
}

/** Scrolls both sides to the start of a passage. @param {HTMLElement} sides @param {string | undefined} passage its number */
function lineUp(sides, passage) {
  for (const frame of sides.querySelectorAll(".side")) {
    const start = frame.querySelector(`[data-starts~="${passage}"]`);
    if (start) frame.scrollTop += start.getBoundingClientRect().top - frame.getBoundingClientRect().top - 40;
  }
}
