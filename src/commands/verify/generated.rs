//! Generated tests that `generate` would change, and plans that it has not carried out.

use crate::engine::Session;
use crate::engine::inputs::Inputs;
use crate::judge::Data;
use crate::problem::Problem;
use crate::report::{Code, Finding};
use crate::testset::drawing::Drawn;
use crate::testset::maker::{TestMaker, Unusable};
use crate::testset::manifest::{Manifest, digest_of, files_of};
use crate::testset::{journal, plans, targets};

pub fn stale_tests(session: &Session<'_>, problem: &Problem, inputs: &Inputs<'_>) -> Vec<Finding> {
    let is_generated = !problem.authoring.plans.is_empty() || Manifest::path(problem).exists();
    if !is_generated
        || !inputs.faults.is_empty()
        || problem.tests.iter().any(|test| !test.is_selected)
    {
        return Vec::new();
    }
    let mut manifest = match Manifest::read(problem) {
        Ok(manifest) => manifest,
        Err(fault) => return vec![fault],
    };
    journal::recover(problem, &mut manifest);
    let (plans, out_of_date) = match plans::read(session, problem, inputs, &manifest, None) {
        Ok(plans) => (plans.all, plans.findings),
        Err(fault) => return vec![fault],
    };
    let stale = |name: &str, how: &str| {
        problem.about(&files_of(problem, name)[0], Finding::warning(Code::StaleGenerated, how))
    };
    let orphans = manifest.tests.keys().filter(|name| targets::is_stale(name, &plans, &manifest));
    let mut findings: Vec<Finding> = orphans
        .map(|name| stale(name, "no longer belongs to a plan").hint("run `gradebench generate`"))
        .chain(out_of_date)
        .collect();

    let mut targets = targets::list(&plans, &manifest, None, None);
    // The default plans need not be carried out; only what was made from them can be stale.
    targets.retain(|target| target.plan.is_stated() || manifest.tests.contains_key(&target.name));
    let maker = TestMaker { inputs, reference: None };
    let check = |target: &targets::Target<'_>| {
        let on_disk = digest_of(&files_of(problem, &target.name)[0]);
        let digest = |input: &[u8]| Data::from_bytes(input.to_owned()).digest().ok();
        // The audit of the files has validated the stored input already.
        let validate = |input: &[u8]| match digest(input) == on_disk {
            true => Ok(()),
            false => maker.validate(input, &target.plan.rules).map(drop),
        };
        let planned = match target.draw(session, problem, validate) {
            Ok(Drawn { varies: Some(varies), .. }) if on_disk.is_some() => return Some(varies),
            Ok(Drawn { input, .. }) => digest(&input),
            Err(Unusable::Invalid(_)) => None,
            Err(fault) => return Some(fault.into_finding().in_problem(&problem.name)),
        };
        let how = match manifest.tests.get(&target.name) {
            _ if on_disk.is_some() && on_disk == planned => return None,
            _ if on_disk.is_none() => "is planned but missing; run `gradebench generate`",
            Some(record) if Some(&record.input) == on_disk.as_ref() => {
                "is not what its plan now gives; run `gradebench generate`"
            }
            _ => {
                "has a generated test's name, but was written or edited by hand; move it out of the plan's folder"
            }
        };
        Some(stale(&target.name, how))
    };
    findings
        .extend(session.each("checking generated tests", &targets, check).into_iter().flatten());
    findings.dedup();
    findings
}
