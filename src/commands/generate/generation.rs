//! Bringing one problem's files into line with its plans. A file that was written or edited by
//! hand is never touched.

use std::path::{Path, PathBuf};

use crate::engine::inputs::Inputs;
use crate::engine::{OpenProblem, Session};
use crate::judge::{Case, Data, Judge};
use crate::report::{Code, Finding, Severity, Verdict};
use crate::testset::manifest::{Manifest, Record, digest_of, files_of};
use crate::testset::plans::Maker;
use crate::testset::targets::{self, Target};
use crate::testset::{journal, writing};
use crate::text::wording::reason;

pub struct GenerateOptions {
    pub seed: Option<u64>,
    pub count: Option<u64>,
    /// Write nothing, and report what would change.
    pub checks: bool,
    /// Replace the default tests of an older generator.
    pub upgrades: bool,
}

/// What was done, or with `--check` would be.
#[derive(Default)]
pub struct Changes {
    pub written: Vec<String>,
    pub removed: Vec<String>,
    pub findings: Vec<Finding>,
    pub tests: usize,
    pub has_old_defaults: bool,
}

pub struct Generation<'a> {
    pub session: &'a Session<'a>,
    pub problem: &'a OpenProblem,
    pub options: &'a GenerateOptions,
    pub inputs: &'a Inputs<'a>,
    pub manifest: &'a Manifest,
    pub reference: Option<Judge<'a>>,
}

impl Generation<'_> {
    pub fn run(&self, makers: &[Maker], stored: &Manifest, changes: &mut Changes) {
        let not_written = |error| self.not_written(&Manifest::path(self.problem), &error);
        let mut new = self.manifest.clone();
        // Once the first old test is gone, a run that is killed can only be finished.
        if !self.options.checks
            && new.generator_version != stored.generator_version
            && let Err(error) = new.write(self.problem)
        {
            return changes.findings.push(not_written(error));
        }
        new.counts = makers.iter().map(|maker| (maker.name.clone(), maker.count)).collect();
        new.tests.retain(|name, record| {
            !targets::is_stale(name, makers, self.manifest) || !self.prune(name, record, changes)
        });

        let targets = targets::list(makers, self.manifest, self.options.seed, self.options.count);
        for (name, record, own) in self.session.each("generating", &targets, |target| {
            let mut own = Changes::default();
            let record = self
                .make(target, &mut own)
                .map_err(|finding| own.findings.push(self.locate(target, finding)))
                .ok();
            (target.name.clone(), record, own)
        }) {
            changes.tests += usize::from(record.is_some());
            new.tests.extend(record.map(|record| (name, record)));
            changes.written.extend(own.written);
            changes.removed.extend(own.removed);
            changes.findings.extend(own.findings);
        }
        if !self.options.checks {
            let is_news = new != *stored && !(new.tests.is_empty() && stored.tests.is_empty());
            let written = if is_news { new.write(self.problem) } else { Ok(()) };
            let cleared = written.and_then(|()| journal::clear(self.problem));
            changes.findings.extend(cleared.err().map(not_written));
        }
    }

    /// Returns whether the test is no longer ours: removed, or left to the person who edited it.
    fn prune(&self, name: &str, record: &Record, changes: &mut Changes) -> bool {
        let files = files_of(self.problem, name);
        if self.options.checks {
            changes.findings.push(self.stale(&files[0], "no longer belongs to a plan"));
            return false;
        }
        let on_disk = files.each_ref().map(|file| digest_of(file));
        if !is_untouched(&on_disk, Some(record)) {
            let message =
                "no longer belongs to a plan, but was edited; it stays, as a hand-written test";
            changes
                .findings
                .push(self.problem.about(&files[0], Finding::note(Code::StaleGenerated, message)));
            return true;
        }
        let mut present = files.iter().zip(&on_disk).filter(|(_, digest)| digest.is_some());
        present
            .try_for_each(|(file, _)| self.remove(file, changes))
            .map_err(|finding| changes.findings.push(finding))
            .is_ok()
    }

    fn make(&self, target: &Target<'_>, changes: &mut Changes) -> Result<Record, Finding> {
        let input = target.input(self.session, self.problem).map_err(|fault| Finding {
            severity: if self.options.checks { Severity::Error } else { fault.severity },
            ..fault
        })?;
        if let Some(fault) =
            self.inputs.validate(&input, &target.maker.rules).findings.into_iter().next()
        {
            let (what, hint) = if target.maker.is_kept() {
                (
                    "is no longer valid",
                    Some("`gradebench generate --upgrade` replaces it".to_owned()),
                )
            } else {
                ("was not written, as what was generated is not valid", None)
            };
            return Err(Finding { message: format!("{what}: {}", fault.message), hint, ..fault });
        }
        let failed = |error: &dyn std::fmt::Display| {
            Finding::error(Code::ToolFailed, format!("was not written: {error}"))
        };
        let rules = self.problem.rules_for_new_test(Some(&target.maker.name));
        let mut test = Case::without_answer(Data::from_bytes(input), &rules);
        if let Some(judge) = &self.reference {
            test = judge.answer(&test).map_err(|error| failed(&error))?;
            if let Some(objection) =
                judge.objection_to_answer(&test).map_err(|error| failed(&error))?
            {
                let (verdict, why) = (objection.verdict, objection.sentence());
                return Err(failed(&format_args!("the reference got {verdict}: {why}")));
            }
        }
        let answer = test.has_answer.then_some(&test.answer);
        let digest = |data: &Data| data.digest().map_err(|error| failed(&error));
        let mut new = Record {
            seed: target.seed,
            input: digest(&test.input)?,
            answer: answer.map(digest).transpose()?,
        };

        let [input_path, answer_path] = files_of(self.problem, &target.name);
        let on_disk = [digest_of(&input_path), digest_of(&answer_path)];
        let old = self.manifest.tests.get(&target.name);
        let input_is_same = on_disk[0].as_ref() == Some(&new.input);
        if input_is_same && on_disk[1].is_some() && on_disk[1] != new.answer {
            // The input stands, so its answer is replaced only by `answers --force`.
            new.answer = old.and_then(|old| old.answer.clone());
            changes.findings.extend(answer.and_then(|_| self.disagreement(&answer_path, &test)));
            return Ok(new);
        }
        if !input_is_same && !is_untouched(&on_disk, old) {
            let finding = if self.options.checks { Finding::error } else { Finding::warning };
            let how = if old.is_some() { "edited" } else { "written" };
            return Err(finding(
                Code::StaleGenerated,
                format!(
                    "was {how} by hand, and is left alone; move it, or remove it and its answer to have the plan's test"
                ),
            ));
        }
        if self.options.checks && (!input_is_same || on_disk[1] != new.answer) {
            return Err(self.stale(
                &input_path,
                if on_disk.contains(&None) {
                    "is missing, or its answer is"
                } else {
                    "is not what its plan gives"
                },
            ));
        }
        if !input_is_same || on_disk[1] != new.answer {
            journal::announce(self.problem, &target.name, &new)
                .map_err(|error| self.not_written(&input_path, &error))?;
        }
        if !input_is_same {
            // An input never stands beside another input's answer, even for a moment.
            on_disk[1]
                .as_ref()
                .map(|_| self.remove(&answer_path, &mut Changes::default()))
                .transpose()?;
            self.write(&input_path, &test.input, on_disk[0].is_some(), changes)?;
        }
        if let Some(answer) = answer.filter(|_| !input_is_same || on_disk[1].is_none()) {
            self.write(&answer_path, answer, false, changes)?;
        }
        Ok(new)
    }

    /// An error if the answer at `path` does not accept the reference's, which `case` holds.
    fn disagreement(&self, path: &Path, case: &Case) -> Option<Finding> {
        let stored = std::fs::File::open(path).and_then(Data::new).unwrap_or_default();
        let as_stored = case.share().ok()?.with_answer(stored);
        let result = self.session.check(self.problem, &as_stored, &case.answer).ok()?;
        let message =
            format!("differs from the reference's output ({}), and was kept", result.sentence());
        let finding = Finding::error(Code::WrongAnswerFile, message)
            .hint("`gradebench answers --force` replaces it");
        (result.verdict != Verdict::Accepted).then(|| self.problem.about(path, finding))
    }

    fn write(
        &self,
        path: &Path,
        data: &Data,
        replaces: bool,
        changes: &mut Changes,
    ) -> Result<(), Finding> {
        writing::write(self.problem, path, data.bytes(), replaces)
            .map_err(|error| self.not_written(path, &error))?;
        changes.written.push(self.problem.shown(path).display().to_string());
        Ok(())
    }

    fn remove(&self, path: &Path, changes: &mut Changes) -> Result<(), Finding> {
        writing::remove(self.problem, path).map_err(|error| self.not_written(path, &error))?;
        changes.removed.push(self.problem.shown(path).display().to_string());
        Ok(())
    }

    fn not_written(&self, path: &Path, error: &std::io::Error) -> Finding {
        self.problem.about(
            path,
            Finding::error(Code::NotWritten, format!("could not be changed: {}", reason(error))),
        )
    }

    fn stale(&self, path: &Path, how: &str) -> Finding {
        self.problem.about(
            path,
            Finding::error(Code::StaleGenerated, how).hint("run `gradebench generate`"),
        )
    }

    /// A finding with no path of its own is about the test's input.
    fn locate(&self, target: &Target<'_>, finding: Finding) -> Finding {
        let [input, _]: [PathBuf; 2] = files_of(self.problem, &target.name);
        if finding.path.is_some() { finding } else { self.problem.about(&input, finding) }
    }
}

/// Whether each of a test's two files is either absent or as it was generated.
fn is_untouched([input, answer]: &[Option<String>; 2], record: Option<&Record>) -> bool {
    (input.is_none() || input.as_ref() == record.map(|record| &record.input))
        && (answer.is_none() || answer.as_ref() == record.and_then(|record| record.answer.as_ref()))
}
