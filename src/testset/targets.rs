//! From the plans and the manifest to the tests that should be there.

use std::collections::BTreeSet;

use super::manifest::{Manifest, Record, split_name, test_name};
use super::plans::ReadyPlan;

/// One test to make.
pub struct Target<'a> {
    pub plan: &'a ReadyPlan,
    pub index: u64,
    pub name: String,
    pub seed: u64,
    pub record: Option<&'a Record>,
}

/// Whether a change to the plans has left no place for a recorded test. A test beyond its plan's
/// count came from `--count`, and stays until that count is changed.
pub fn is_stale(name: &str, plans: &[ReadyPlan], manifest: &Manifest) -> bool {
    let Some((plan_name, index)) = split_name(name) else { return false };
    plans.iter().find(|plan| plan.name == plan_name).is_none_or(|plan| {
        index >= plan.count && manifest.counts.get(plan_name) != Some(&plan.count)
    })
}

/// `count` is for each of the problem's own plans; with none, for all the default ones together.
pub fn list<'a>(
    plans: &'a [ReadyPlan],
    manifest: &'a Manifest,
    seed: Option<u64>,
    count: Option<u64>,
) -> Vec<Target<'a>> {
    let planned = |(at, plan): (usize, &ReadyPlan)| {
        let own = if plan.is_stated() { count.unwrap_or(plan.count) } else { plan.count };
        (0..own).map(move |index| (at, index))
    };
    let mut planned: Vec<(usize, u64)> = plans.iter().enumerate().flat_map(planned).collect();
    if let Some(total) = count.filter(|_| !plans.iter().any(ReadyPlan::is_stated)) {
        planned.sort_by_key(|(plan, index)| (*index, *plan));
        let is_random = |plan: &ReadyPlan| plan.name.rsplit('/').next() == Some("random");
        if let Some(random) = plans.iter().rposition(is_random) {
            planned.extend((plans[random].count..total).map(|index| (random, index)));
        }
        planned.truncate(total as usize);
    }
    let recorded = manifest.tests.keys().filter(|name| !is_stale(name, plans, manifest));
    let recorded = recorded.filter_map(|name| {
        let (plan_name, index) = split_name(name)?;
        let at = plans.iter().position(|plan| plan.name == plan_name)?;
        (count.is_none() || !plans[at].is_stated()).then_some((at, index))
    });
    let target = |(at, index): (usize, u64)| {
        let (plan, name) = (&plans[at], test_name(&plans[at].name, index));
        let record = manifest.tests.get(&name);
        let seed = seed.or(record.map(|record| record.seed)).unwrap_or(manifest.seed);
        let was_never_made = plan.is_stored() && record.is_none() && index < plan.count;
        (!was_never_made).then_some(Target { plan, index, name, seed, record })
    };
    let wanted: BTreeSet<(usize, u64)> = planned.into_iter().chain(recorded).collect();
    wanted.into_iter().filter_map(target).collect()
}
