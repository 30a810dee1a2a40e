//! Writing and removing a generated test's files. A file that was written or edited by hand is
//! never touched.

use std::path::Path;

use super::generation::{Changes, Generation};
use crate::files::paths::stays_inside;
use crate::judge::{Case, Data};
use crate::report::{Code, Finding, Verdict};
use crate::testset::extras::{self, Extra};
use crate::testset::manifest::{Record, digest_of, files_of};
use crate::testset::targets::Target;
use crate::testset::{journal, writing};
use crate::text::wording::reason;

impl Generation<'_> {
    /// Returns whether the test is no longer ours: removed, or left to the person who edited it.
    pub(super) fn prune(&self, name: &str, record: &Record, changes: &mut Changes) -> bool {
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
        let present = files.iter().zip(&on_disk).filter(|(_, digest)| digest.is_some());
        let extras = record.extras.iter().filter_map(|(ending, digest)| {
            let path = extras::path(&files[0], ending);
            let is_ours =
                stays_inside(Path::new(ending)) && digest_of(&path).as_ref() == Some(digest);
            is_ours.then_some(path)
        });
        extras
            .chain(present.map(|(file, _)| file.clone()))
            .try_for_each(|file| self.remove(&file, changes))
            .map_err(|finding| changes.findings.push(finding))
            .is_ok()
    }

    /// Writes the files of `test` that differ from those on disk, and returns its record.
    pub(super) fn store(
        &self,
        target: &Target<'_>,
        test: &Case,
        changes: &mut Changes,
    ) -> Result<Record, Finding> {
        let answer = test.has_answer.then_some(&test.answer);
        let [input_path, answer_path] = files_of(self.problem, &target.name);
        let failed = |error| self.not_written(&input_path, &error);
        let digest = |data: &Data| data.digest().map_err(failed);
        let mut new = Record {
            seed: target.seed,
            input: digest(&test.input)?,
            answer: answer.map(digest).transpose()?,
            extras: target.record.map(|old| old.extras.clone()).unwrap_or_default(),
        };

        let on_disk = [digest_of(&input_path), digest_of(&answer_path)];
        let old = target.record;
        let input_is_same = on_disk[0].as_ref() == Some(&new.input);
        if input_is_same && on_disk[1].is_some() && on_disk[1] != new.answer {
            // The input stands, so its answer is replaced only by `answers --force`.
            new.answer = old.and_then(|old| old.answer.clone());
            changes.findings.extend(answer.and_then(|_| self.disagreement(&answer_path, test)));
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
        // A test that is there already was run with the arguments and files that it has.
        let extras = match on_disk[0] {
            Some(_) => Vec::new(),
            None => extras::of(self.problem, &input_path, &test.rules).map_err(failed)?,
        };
        for Extra { ending, content } in &extras {
            new.extras.insert(ending.clone(), digest(&Data::from_bytes(content.clone()))?);
        }
        if !input_is_same || on_disk[1] != new.answer {
            journal::announce(self.problem, &target.name, &new).map_err(failed)?;
        }
        for path in extras::write(self.problem, &input_path, &extras).map_err(failed)? {
            changes.written.push(self.problem.shown(&path).display().to_string());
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

    pub(super) fn write(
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

    pub(super) fn not_written(&self, path: &Path, error: &std::io::Error) -> Finding {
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
}

/// True if each of a test's two files is either absent or as it was generated.
fn is_untouched([input, answer]: &[Option<String>; 2], record: Option<&Record>) -> bool {
    (input.is_none() || input.as_ref() == record.map(|record| &record.input))
        && (answer.is_none() || answer.as_ref() == record.and_then(|record| record.answer.as_ref()))
}
