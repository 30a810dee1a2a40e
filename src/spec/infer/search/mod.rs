//! Finding the simplest format that fits some inputs. Each variable, list and formula has a cost,
//! and the cheapest unfinished format is always the next to grow, by one line or one block.

mod lists;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::rc::Rc;

use super::counts::{ColumnId, Count};
use super::format::{Block, Line, MOST_COLUMNS, Part, Times, Walk};
use super::lines::{Lines, integer};

const SINGLE: u32 = 10;
const ARRAY: u32 = 11;
const BLOCK: u32 = 8;
/// For each part of a block but its first.
const LONGER_BLOCK: u32 = 10;
const CONSTANT_COUNT: u32 = 40;
const UNTIL_LINE: u32 = 30;
const UNTIL_END: u32 = 60;
/// A line of text would explain any line at all.
const TEXT: u32 = 75;
/// For a small count that is the same in every input, which may well be chance.
const COINCIDENCE: u32 = 20;
/// For a list that holds both numbers and words.
const MIXTURE: u32 = 25;
/// For lists with a length of their own that is only ever one of a few: likelier kinds of query.
const FEW_LENGTHS: u32 = 45;

const MOST_SINGLES: usize = 12;
const MOST_DEPTH: usize = 3;
const MOST_PARTS_IN_A_BLOCK: usize = 8;
/// How many starts of a block's body are tried, by its depth, and how many that end on one line.
const MOST_BODIES: [usize; MOST_DEPTH + 1] = [usize::MAX, 40, 5, 3];
const MOST_RIVALS: usize = 4;
/// In lines looked at; a step of the search counts as several.
const MOST_WORK: usize = 12_000_000;
const WORK_OF_A_STEP: usize = 100;

/// The start of a format. Inside an open block it follows the first repetition in one input.
#[derive(Clone)]
struct State<'t, 'a> {
    parts: Vec<Part>,
    walks: Vec<Walk<'t, 'a>>,
    /// The columns that a count may use, and those that one has used.
    visible: Vec<ColumnId>,
    used: Vec<ColumnId>,
    next: ColumnId,
    depth: usize,
    /// Tells the open block from every other that the search has opened.
    serial: usize,
    /// The state in which the open block started.
    outer: Option<Rc<Self>>,
}

enum Step {
    Add(Part),
    /// Starts a block, guided by the input with this position.
    Open(usize),
    Close(Times),
    /// The state is as it is, but had to wait for a cost that only reaching it showed.
    Stay,
}

/// The format, or else the input and the line (both from 0) that no format got past.
pub fn simplest(inputs: &[&Lines<'_>]) -> Result<Vec<Part>, (usize, usize)> {
    let walks = inputs.iter().map(|lines| Walk::new(lines)).collect();
    let (parts, visible, used) = (Vec::new(), Vec::new(), Vec::new());
    let start = State { parts, walks, visible, used, next: 1, depth: 0, serial: 0, outer: None };
    let (mut queue, mut steps, mut seen) = (BinaryHeap::new(), Vec::new(), HashSet::new());
    let (mut reached, mut furthest, mut work) = (Some((0, start)), (0, (0, 0)), 0);
    let mut bodies: HashMap<usize, Vec<usize>> = HashMap::new();
    while work < MOST_WORK {
        if let Some((cost, state)) = reached.take() {
            let places: Vec<usize> = state.walks.iter().map(|walk| walk.at).collect();
            if state.depth == 0 {
                let Some(input) = state.walks.iter().position(|walk| !walk.is_done()) else {
                    return Ok(state.parts);
                };
                furthest = furthest.max((places.iter().sum(), (input, places[input])));
            }
            let is_new = if state.depth == 0 {
                seen.insert((places, state.visible.len()))
            } else if matches!(
                state.parts[..],
                [Part::Line(Line { array: None, .. }) | Part::Text(_)]
            ) {
                true
            } else {
                let ends = bodies.entry(state.serial).or_default();
                let has_room = ends.len() < MOST_BODIES[state.depth]
                    && ends.iter().filter(|end| **end == places[0]).count() < MOST_RIVALS;
                if has_room {
                    ends.push(places[0]);
                }
                has_room
            };
            if is_new {
                let state = Rc::new(state);
                for (extra, step) in state.steps(&mut work) {
                    work += WORK_OF_A_STEP / 4;
                    queue.push(Reverse((cost + extra, steps.len())));
                    steps.push(Some((Rc::clone(&state), step)));
                }
            }
        }
        let Some(Reverse((cost, number))) = queue.pop() else { break };
        if let Some((state, step)) = steps[number].take() {
            work += WORK_OF_A_STEP;
            match state.after(step, &mut work) {
                Some((0, state)) => reached = Some((cost, state)),
                Some((extra, state)) => {
                    queue.push(Reverse((cost + extra, steps.len())));
                    steps.push(Some((Rc::new(state), Step::Stay)));
                }
                None => {}
            }
        }
    }
    Err(furthest.1)
}

impl<'t, 'a> State<'t, 'a> {
    fn steps(&self, work: &mut usize) -> Vec<(u32, Step)> {
        let mut steps = Vec::new();
        if let Some(outer) = self.outer.as_ref().filter(|_| !self.parts.is_empty()) {
            steps.extend(
                outer.ways_to_repeat().into_iter().map(|(c, times)| (c, Step::Close(times))),
            );
        }
        let is_full = self.depth > 0 && self.parts.len() == MOST_PARTS_IN_A_BLOCK;
        if is_full || self.next + MOST_SINGLES + 2 > MOST_COLUMNS {
            return steps;
        }
        let longer = if self.depth > 0 && !self.parts.is_empty() { LONGER_BLOCK } else { 0 };
        let lines = self.lines().into_iter().map(|(cost, line)| (cost, Part::Line(line)));
        let wordy = self.walks.iter().filter(|walk| walk.lines.has_word(walk.at)).count();
        let text = (2 * wordy > self.walks.len()).then_some((TEXT, Part::Text(self.next)));
        let parts = lines.chain(text).chain(self.queries(work));
        steps.extend(parts.map(|(cost, part)| (cost + longer, Step::Add(part))));
        if self.depth < MOST_DEPTH && (self.depth == 0 || !self.parts.is_empty()) {
            // The block may be absent from an input, so more than one is tried as the guide.
            let mut guides: Vec<usize> = (0..self.walks.len()).collect();
            guides.retain(|at| !self.walks[*at].is_done());
            guides.sort_by_key(|at| Reverse(self.walks[*at].lines.left(self.walks[*at].at)));
            guides.dedup_by_key(|at| self.walks[*at].lines.width(self.walks[*at].at));
            steps.extend(guides.into_iter().take(3).map(|at| (BLOCK + longer, Step::Open(at))));
        }
        steps
    }

    /// The ways to read the next line.
    fn lines(&self) -> Vec<(u32, Line)> {
        let widths: Option<Vec<usize>> = self.walks.iter().map(|w| w.lines.width(w.at)).collect();
        let Some(widths) = widths else { return Vec::new() };
        let (first, least) = (self.next, widths.iter().copied().min().unwrap_or(0));
        let mut lines = Vec::new();
        if widths.iter().all(|width| *width == least) {
            if least <= MOST_SINGLES {
                let cost = if least == 0 { 2 * SINGLE } else { SINGLE * least as u32 };
                lines.push((cost, Line { first, singles: least, array: None }));
            }
            if least > 6 {
                let array = Some(Count::Constant(least));
                lines.push((ARRAY + CONSTANT_COUNT + SINGLE, Line { first, singles: 0, array }));
            }
        }
        let mut walks = self.walks.clone();
        for singles in 0..=least.min(3) {
            for walk in walks.iter_mut().filter(|_| singles > 0) {
                let token = walk.lines.tokens(walk.at).nth(singles - 1);
                walk.values[first + singles - 1] = token.and_then(integer);
            }
            for (cost, count) in self.counts(first..first + singles) {
                let mut lengths = walks.iter().zip(&widths);
                if lengths.all(|(walk, width)| count.value(&walk.values) == Some(width - singles)) {
                    let cost = cost + self.doubt(widths.iter().map(|width| width - singles));
                    let line = Line { first, singles, array: Some(count) };
                    lines.push((SINGLE * singles as u32 + ARRAY + cost, line));
                }
            }
        }
        lines
    }

    /// The formulas of the visible columns and of `more`. A count that is still unused is likelier.
    fn counts(&self, more: std::ops::Range<ColumnId>) -> Vec<(u32, Count)> {
        let mut variables: Vec<ColumnId> = self.visible.iter().copied().chain(more).collect();
        if variables.len() > 10 {
            variables.drain(5..variables.len() - 5);
        }
        let mut counts = Count::all(&variables);
        for (cost, count) in &mut counts {
            *cost += u32::from(count.variables().iter().any(|id| self.used.contains(id)));
        }
        counts
    }

    fn doubt(&self, mut counts: impl Iterator<Item = usize>) -> u32 {
        let first = counts.next().unwrap_or(0);
        if self.depth == 0 && first <= 2 && counts.all(|count| count == first) {
            COINCIDENCE * 2 / 3
        } else {
            0
        }
    }

    /// How often a block that starts here may repeat.
    fn ways_to_repeat(&self) -> Vec<(u32, Times)> {
        let mut ways = Vec::new();
        let guide = &self.walks[0];
        let constants = [guide.lines.run(guide.at), guide.lines.end.saturating_sub(guide.at)];
        let constants = constants.map(|count| (CONSTANT_COUNT, Count::Constant(count)));
        for (cost, count) in self.counts(0..0).into_iter().chain(constants) {
            let fitting = |walk: &Walk<'_, '_>| {
                count.value(&walk.values).filter(|count| *count <= walk.lines.left(walk.at))
            };
            if let Some(counts) = self.walks.iter().map(fitting).collect::<Option<Vec<_>>>()
                && counts.iter().any(|count| *count > 0)
            {
                ways.push((cost + self.doubt(counts.into_iter()), Times::Count(count)));
            }
        }
        if self.depth == 0 {
            let last = |walk: &Walk<'_, '_>| walk.lines.tidy(walk.lines.end.saturating_sub(1));
            let closing = last(guide);
            let is_usual = closing.iter().all(|byte| b"0-1 #*.ENDend".contains(byte));
            if (is_usual || self.walks.len() > 2) && self.walks.iter().all(|w| last(w) == closing) {
                ways.push((UNTIL_LINE, Times::UntilLine(closing)));
            }
            ways.push((UNTIL_END, Times::UntilEnd));
        }
        ways
    }

    /// The next state if the step fits, with any cost that only taking it shows.
    fn after(self: &Rc<Self>, step: Step, work: &mut usize) -> Option<(u32, Self)> {
        match step {
            Step::Stay => Some((0, Self::clone(self))),
            Step::Add(part) => self.with(part, work),
            Step::Open(guide) => {
                let mut walk = self.walks[guide].clone();
                walk.values[self.next] = Some(1);
                let inner = Self {
                    parts: Vec::new(),
                    walks: vec![walk],
                    visible: [&self.visible[..], &[self.next]].concat(),
                    used: [&self.used[..], &[self.next]].concat(),
                    next: self.next + 1,
                    depth: self.depth + 1,
                    serial: *work,
                    outer: Some(Rc::clone(self)),
                };
                Some((0, inner))
            }
            Step::Close(times) => {
                let outer = self.outer.as_ref()?;
                let block = Block { id: outer.next, times, body: self.parts.clone() };
                let (cost, mut state) = outer.with(Part::Repeat(block), work)?;
                state.next = self.next;
                state.used.extend(&self.used);
                Some((cost, state))
            }
        }
    }

    fn with(&self, part: Part, work: &mut usize) -> Option<(u32, Self)> {
        let mut walks = Vec::new();
        for mut walk in self.walks.iter().cloned() {
            let fits = walk.parts(std::slice::from_ref(&part), &mut ());
            *work += std::mem::take(&mut walk.work) + 1;
            walks.push(fits.map(|()| walk)?);
        }
        let (parts, visible, used) = (self.parts.clone(), self.visible.clone(), self.used.clone());
        let mut state = Self { parts, walks, visible, used, outer: self.outer.clone(), ..*self };
        let mut cost = 0;
        match &part {
            Part::Line(line) => {
                let is_count = |id: &ColumnId| state.walks.iter().all(|w| w.values[*id] >= Some(0));
                state.visible.extend((line.first..line.first + line.singles).filter(is_count));
                state.used.extend(line.array.iter().flat_map(Count::variables));
                state.next = line.end();
            }
            Part::Repeat(block) => {
                if let Times::Count(count) = &block.times {
                    state.used.extend(count.variables());
                }
                match &block.body[..] {
                    [Part::Either(variants)] => state.next = variants.last()?.rest.end(),
                    [Part::Line(_)] if self.is_mixture(&state) => cost = MIXTURE,
                    [Part::Line(Line { array: Some(count), .. })] if self.is_one_width(&state) => {
                        cost = if count.is_plain() { COINCIDENCE } else { 2 * COINCIDENCE };
                    }
                    [Part::Line(line)] if line.singles == 1 && line.array.is_some() => {
                        let kinds = self
                            .kinds_of_line(&block.times, work)
                            .map(|(kinds, lines)| (kinds.len(), lines));
                        if matches!(kinds, Some((2, _) | (3, 20..))) {
                            cost = FEW_LENGTHS;
                        }
                    }
                    _ => {}
                }
            }
            Part::Text(id) => state.next = id + 1,
            Part::Either(_) => {}
        }
        state.parts.push(part);
        Some((cost, state))
    }
}
