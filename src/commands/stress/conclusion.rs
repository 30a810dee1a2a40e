//! What a search with one suspect comes to: its first failure at the smallest, and who is at fault.

use std::time::{Duration, Instant};

use crate::engine::Event;
use crate::judge::{Judge, Outcome};
use crate::report::{Code, Doubt, Finding, InputsFrom, Strength, Stress, Suspected, Verdict};
use crate::testset::search::{
    Dissent, Failure, Find, Found, Obstacle, SetAside, ShrinkBudget, Suspect, Trials, Vote,
};
use crate::text::wording::{clipped, count};

const LONGEST_SHRINK: Duration = Duration::from_secs(60);
const LONGEST_TLE_SHRINK: Duration = Duration::from_secs(15);

pub struct Conclusion {
    pub stress: Stress,
    pub culprit: Option<Culprit>,
    pub findings: Vec<Finding>,
    /// A find that blames nobody.
    pub unproven: Option<Strength>,
    pass: Option<Outcome>,
    /// The largest sizes that were tried, as `n = 200, q = 50` or in bytes.
    largest: String,
}

pub struct Names<'a> {
    pub problem: &'a str,
    pub solution: &'a str,
    /// The reference's, if the jury has accepted both programs.
    pub equal: Option<&'a str>,
}

pub enum Culprit {
    Solution(Find),
    Reference(Failure),
    /// A generator, a validator or the checker failed.
    Tool,
}

impl Conclusion {
    pub fn new(
        trials: &Trials<'_>,
        found: Found,
        time: Duration,
        names: &Names<'_>,
        with_more_time: Option<&Judge<'_>>,
    ) -> Self {
        let tried = &found.tried;
        let sizes = trials.maker.inputs.spec().map(|spec| spec.largest_sizes(&tried.reached));
        let mut conclusion = Self {
            stress: Stress {
                iterations: tried.inputs,
                distinct: tried.distinct(),
                most_bytes: tried.most_bytes,
                seconds: time.as_secs_f64(),
                seed: trials.source.seed,
                ..Stress::default()
            },
            culprit: None,
            findings: Vec::new(),
            unproven: None,
            pass: found.pass.clone(),
            largest: match sizes {
                Some(sizes) if !sizes.is_empty() => sizes.join(", "),
                _ => count(tried.most_bytes, "byte"),
            },
        };
        let invalid = found.set_aside.get(&Obstacle::Invalid);
        let is_on_valid_input = |_: &&SetAside| trials.is_vouched_for() || tried.inputs == 0;
        match (found.finds.get(&0), found.fault().filter(is_on_valid_input), invalid) {
            (Some(find), ..) => conclusion.weigh(trials, &found, find, names, with_more_time),
            (None, Some(fault), _) => conclusion.blame_jury(trials, fault),
            (None, None, Some((_, invalid))) if tried.inputs == 0 => {
                conclusion.blame_jury(trials, invalid);
            }
            (None, None, _) => conclusion.note_gaps(trials, &found),
        }
        conclusion
    }

    /// Returns the run to show for the solution: its failure, or a pass if nothing failed.
    pub fn outcome_of_solution(&self) -> Option<Outcome> {
        match &self.culprit {
            Some(Culprit::Solution(find)) => Some(find.failure.outcome.clone()),
            Some(Culprit::Reference(_) | Culprit::Tool) => None,
            None => self.pass.clone(),
        }
    }

    pub fn summary(&self, is_ok: bool) -> String {
        let Stress { iterations, distinct, seconds, input, .. } = &self.stress;
        let inputs = count(*iterations as usize, "input");
        let tried = format!("{inputs} ({distinct} distinct) in {seconds:.1} s");
        match (input.is_some(), is_ok) {
            _ if self.unproven.is_some() => {
                format!("a disagreement for you to check, after {tried}")
            }
            (true, _) => format!("a failure after {tried}"),
            (false, true) => format!("no failure on {tried}, up to {}", self.largest),
            (false, false) => "the search could not be made".to_owned(),
        }
    }

    /// Blames the solution for its failure, unless the input or the reference may be at fault.
    fn weigh(
        &mut self,
        trials: &Trials<'_>,
        found: &Found,
        first: &Find,
        names: &Names<'_>,
        with_more_time: Option<&Judge<'_>>,
    ) {
        let find = shrink(trials, first, with_more_time).unwrap_or_else(|| first.clone());
        let Find { test, failure, .. } = &find;
        self.stress.seed = trials.source.seed_of(find.number);
        if trials.is_vouched_for() {
            self.show(first.test.input(), test.input(), failure);
            self.stress.expected = Some(text(&test.case.answer.head));
        }
        let (mut strength, name) =
            (trials.strength(names.problem, found), names.solution.to_owned());
        if let Some(reference) = names.equal {
            let dissent = Dissent::of(vec![(0, failure.clone())], 1);
            let doubt =
                dissent.map(|own| Doubt { jury: true, ..own.doubt(test, |_| name.clone()) });
            strength.doubts.extend(doubt);
            self.findings.push(trials.jury_differs(reference, [name]));
        } else if !trials.is_vouched_for() {
            let exposed = failure.exposing(Suspected { submission: name, author: None });
            strength.disagreements.push(test.disagreement(exposed, failure.start_of_output()));
            self.findings.push(trials.unproven(&strength.disagreements));
        } else {
            self.culprit = Some(Culprit::Solution(find));
            return;
        }
        self.unproven = Some(strength);
    }

    fn blame_jury(&mut self, trials: &Trials<'_>, fault: &SetAside) {
        self.stress.seed = trials.source.seed_of(fault.number);
        let Some(first) = &fault.failure else {
            let replay = format!("--seed {} replays it", self.stress.seed);
            let message = format!("{} ({replay})", describe(fault));
            self.findings.push(match fault.obstacle {
                Obstacle::Invalid => Finding::error(Code::InvalidInput, message),
                _ => Finding { message, ..fault.why.clone() },
            });
            self.culprit = Some(Culprit::Tool);
            return;
        };
        let (verdict, budget) = (first.verdict(), start_shrinking(trials));
        let shrunk = trials.shrink_for_reference(fault.number, &fault.input, verdict, budget);
        let (number, input, failure) = match &shrunk {
            Some(shrunk) => (shrunk.number, &shrunk.input, &shrunk.failure),
            None => (fault.number, &fault.input, first),
        };
        self.show(&fault.input, input, failure);
        self.stress.seed = trials.source.seed_of(number);
        // The search does not count an input that makes no test.
        self.stress.iterations += 1;
        self.stress.distinct += 1;
        let finding = Finding::error(Code::ToolFailed, format!("the reference got {verdict}"));
        self.findings.push(finding.hint("fix it, or keep to what it can do with --set"));
        self.culprit = Some(Culprit::Reference(failure.clone()));
    }

    fn show(&mut self, as_found: &[u8], input: &[u8], failure: &Failure) {
        self.stress.shrunk_from = (input.len() < as_found.len()).then_some(as_found.len());
        self.stress.input = Some(text(input));
        self.stress.actual = Some(failure.output.clone());
    }

    /// Says what a search without a failure has left out.
    fn note_gaps(&mut self, trials: &Trials<'_>, found: &Found) {
        let Stress { distinct, iterations, .. } = self.stress;
        let is_generated = trials.source.from == InputsFrom::Generator;
        let repeats =
            (distinct == 1 && iterations > 1) || (distinct > 0 && 10 * distinct <= iterations);
        if is_generated && repeats {
            let distinct = count(distinct as usize, "distinct input");
            let message = format!("the generator made only {distinct} in {iterations} runs");
            let finding = Finding::warning(Code::RepeatedInput, message);
            self.findings.push(finding.hint("seed it from its first argument, not from the time"));
        }
        if let Some((invalid, example)) = found.set_aside.get(&Obstacle::Invalid) {
            let finding = if is_generated { Finding::warning } else { Finding::note };
            let left_out = count(*invalid as usize, "input");
            let message = format!("left out {left_out}: {}", describe(example));
            self.findings.push(finding(Code::InvalidInput, message));
        }
        if let Some(fault) = found.fault() {
            let message =
                format!("some inputs, which may not be valid, were left out: {}", describe(fault));
            self.findings.push(Finding::warning(Code::DoubtfulReference, message));
        }
        self.findings.extend(trials.narrowness());
        if let Some(size) = found.too_large {
            let message = format!(
                "the largest inputs were left out, as the reference passed its limits on {}",
                count(size, "byte")
            );
            let finding = Finding::note(Code::NotChecked, message);
            self.findings.push(finding.hint("a faster --reference would allow them"));
        }
    }
}

/// A TLE is shrunk only while it outlasts a longer limit too, or it would end up too close to tell.
fn shrink(trials: &Trials<'_>, first: &Find, with_more_time: Option<&Judge<'_>>) -> Option<Find> {
    let budget = start_shrinking(trials);
    if first.failure.verdict() != Verdict::TimeLimit {
        return trials.shrink(0, first, budget);
    }
    let suspects = vec![Suspect { judge: with_more_time?, vote: Vote::None }];
    let patient = Trials { suspects, rules: trials.rules.clone(), ..*trials };
    let budget = ShrinkBudget { deadline: Some(Instant::now() + LONGEST_TLE_SHRINK), ..budget };
    let small = patient.shrink(0, first, budget)?;
    Some(Find { failure: trials.fails(0, &small.test)?, ..small })
}

fn start_shrinking(trials: &Trials<'_>) -> ShrinkBudget {
    (trials.session.observer)(Event::Started { doing: "shrinking", total: 0 });
    let deadline = Some(Instant::now() + LONGEST_SHRINK);
    ShrinkBudget { deadline, bytes: usize::MAX, slow_failures: usize::MAX }
}

/// Says why an input could not be used, and shows it.
fn describe(SetAside { obstacle, why, input, .. }: &SetAside) -> String {
    let mut message = why.message.clone();
    if *obstacle == Obstacle::Invalid {
        let line = why.line.map(|line| format!(" on line {line}")).unwrap_or_default();
        message = format!("a generated input is not valid{line}, {message}");
    }
    if !input.is_empty() {
        message += &format!("; the input was `{}`", clipped(input, 200));
    }
    message
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
