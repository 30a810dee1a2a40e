//! A problem's checkers and interactor: building them, and calling them by their protocol.
//! They are confined like any program, and get copies of the files that they need.

use std::collections::HashMap;
use std::ffi::OsString;
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use super::feedback::{FEEDBACK_FOLDER, Feedback};
use super::reply::{LEMON_FILES, Reply, lemon_full_score};
use super::score::Grade;
use super::{Case, CheckResult, Data, JudgeError, extracted, fault};
use crate::config::Protocol;
use crate::exec::{Bounds, Executor, Lease, Request, Scratch, stream};
use crate::problem::{Check, Judging, Problem, TestRules};
use crate::program::{BuildEnv, BuildError, Builder, Program, ProgramSource};
use crate::report::Verdict;
use crate::units::limits::ByteSize;

const INPUT: &str = "input";
const ANSWER: &str = "answer";
/// The program's output; for a testlib interactor, the file that it writes for the checker.
pub const OUTPUT: &str = "output";

/// Where in a package `testlib.h` is looked for, after the checker's own folder.
const HEADER_FOLDERS: [&str; 4] = ["", "files", "include", "common"];

/// Scratch space comes in steps of this, so that most tests ask for the same sandbox.
const SCRATCH_STEP: ByteSize = ByteSize::mib(512);

pub struct JudgeTools {
    /// The problem's judging, with its programs built.
    pub(super) judging: Judging<Program>,
    pub(super) protocol: Protocol,
    /// What the grader has said, by its arguments and its input. A class asks the same again and again.
    pub(super) grades: Mutex<HashMap<(Vec<String>, String), Grade>>,
}

impl JudgeTools {
    pub fn build(problem: &Problem, builder: &Builder) -> Result<Self, BuildError> {
        // Any other error would be taken to be about the program that is judged.
        let build = |role: &str, source: &ProgramSource| {
            build_tool(problem, builder, role, source).map_err(|error| match error {
                BuildError::Interrupted => error,
                error => BuildError::Failed(error.to_string()),
            })
        };
        let judging = problem.judging.try_map(build)?;
        let protocol = judging.protocol.unwrap_or(Protocol::Testlib);
        Ok(Self { protocol, judging, grades: Default::default() })
    }

    pub(super) fn is_multi_pass(&self) -> bool {
        self.judging.task.passes() > 1
    }

    /// Gives a hash that changes whenever this tool of the jury's would.
    pub fn fingerprint(
        problem: &Problem,
        builder: &Builder,
        tool: &ProgramSource,
    ) -> Option<String> {
        builder.fingerprint(tool, &build_env(problem, tool))
    }

    /// Returns the problem's judging, with a fingerprint in place of each program.
    pub fn fingerprints(problem: &Problem, builder: &Builder) -> Option<Judging<String>> {
        problem.judging.try_map(|_, tool| Self::fingerprint(problem, builder, tool).ok_or(())).ok()
    }

    pub fn bundle(
        problem: &Problem,
        builder: &Builder,
        tool: &ProgramSource,
    ) -> Result<crate::program::Bundle, BuildError> {
        builder.bundle(tool, &build_env(problem, tool))
    }

    /// Gives the verdict on an output.
    pub fn check(
        &self,
        executor: &Executor,
        case: &Case,
        output: &Data,
    ) -> Result<CheckResult, JudgeError> {
        let judging = &self.judging;
        let comparison = case.rules.comparison.unwrap_or(judging.comparison);
        let compare = |answer: &Data, output: &Data| {
            let mismatch = match &judging.check {
                Check::Standard(checker) => checker.compare(answer, output)?,
                _ => comparison.compare(answer, output)?,
            };
            Ok(mismatch.map_or_else(|| CheckResult::new(Verdict::Accepted, ""), CheckResult::from))
        };
        match (&judging.check, &judging.extract) {
            (Check::Programs(_), _) => {
                Ok(self.run_checkers(executor, case, output, &Feedback::default())?.0)
            }
            (_, Some(extract)) => {
                extracted::check(extract, comparison.ignore_case, &case.answer, output, compare)
            }
            (_, None) => compare(&case.answer, output),
        }
    }

    /// The result of the first checker that rejects, or else of the one that gives the least.
    pub(super) fn run_checkers(
        &self,
        executor: &Executor,
        case: &Case,
        output: &Data,
        kept: &Feedback,
    ) -> Result<(CheckResult, Feedback), JudgeError> {
        let (mut check_result, mut feedback) =
            (CheckResult::new(Verdict::Accepted, ""), Feedback::default());
        for checker in self.judging.checkers() {
            // A checker mostly holds little more than its three files.
            let _permit = executor.memory_semaphore.admit(
                ByteSize(4 * (case.input.size + case.answer.size + output.size))
                    .min(self.judging.checker_limits.memory),
            );
            let mut sandbox = self.furnish(executor, checker, case, output.size, kept)?;
            let stdin = if self.protocol == Protocol::Kattis {
                stream::input(output.bytes())?
            } else {
                let name = if self.protocol == Protocol::Syzoj { "user_out" } else { OUTPUT };
                sandbox.scratch.put(name, output.bytes())?;
                stream::empty()?
            };
            let stdout = stream::output()?;
            let request = self.request(checker, &sandbox, &case.rules, Duration::ZERO);
            let execution = sandbox.run(&request, &stdin, Some(stdout.as_fd()))?;
            let reply = Reply {
                role: "checker",
                execution: &execution,
                stdout: &Data::new(stdout)?.head,
                scratch: &sandbox.scratch,
                output,
            };
            let next =
                reply.check_result(self.protocol, self.is_multi_pass(), case.rules.checker_score);
            if next.verdict.is_failure() {
                fault::expect_room(&execution)?;
            }
            feedback = self.feedback(&sandbox.scratch)?;
            if !next.is_taken() {
                return Ok((next, feedback));
            } else if next.credit <= check_result.credit {
                check_result = next;
            }
        }
        Ok((check_result, feedback))
    }

    pub(super) fn feedback(&self, scratch: &Scratch) -> std::io::Result<Feedback> {
        if self.is_multi_pass() { Feedback::gather(scratch) } else { Ok(Feedback::default()) }
    }

    /// A sandbox that holds the input, the answer and a folder for feedback.
    pub(super) fn furnish<'a>(
        &self,
        executor: &'a Executor,
        tool: &Program,
        case: &Case,
        output_size: u64,
        kept: &Feedback,
    ) -> Result<Lease<'a>, JudgeError> {
        let needed =
            (case.input.size + case.answer.size + output_size + 1).next_multiple_of(SCRATCH_STEP.0);
        let sandbox = executor.lease(&tool.policy(ByteSize(needed) + SCRATCH_STEP))?;
        sandbox.scratch.put(INPUT, case.input.content())?;
        sandbox.scratch.put(ANSWER, case.answer.content())?;
        if self.protocol == Protocol::Kattis {
            sandbox.scratch.make_folder(Path::new(FEEDBACK_FOLDER))?;
            kept.restore(&sandbox.scratch)?;
        }
        Ok(sandbox)
    }

    /// The request that starts a tool. `waiting` is how long it may have to wait for the program.
    pub(super) fn request(
        &self,
        tool: &Program,
        sandbox: &Lease<'_>,
        rules: &TestRules,
        waiting: Duration,
    ) -> Request {
        self.request_with(tool, sandbox, &self.arguments(&sandbox.scratch_inside, rules), waiting)
    }

    pub(super) fn request_with(
        &self,
        tool: &Program,
        sandbox: &Lease<'_>,
        arguments: &[OsString],
        waiting: Duration,
    ) -> Request {
        let allowed = tool.allowed(self.judging.checker_limits);
        let bounds = Bounds {
            cpu: allowed.time,
            wall: allowed.time + waiting,
            memory: allowed.memory,
            stack: self.judging.checker_limits.memory,
            // The files that it is handed must be within this too.
            file_size: sandbox.scratch_size(),
            stderr_size: None,
        };
        tool.request(sandbox, arguments, bounds)
    }

    fn arguments(&self, folder: &Path, rules: &TestRules) -> Vec<OsString> {
        // Absolute, since a `run` script may change its folder.
        let paths = |names: &[&str]| names.iter().map(|name| folder.join(name).into()).collect();
        let own: Vec<OsString> = rules.checker_arguments.iter().map(OsString::from).collect();
        match self.protocol {
            // Any other word would be taken for the name of a report file.
            Protocol::Testlib if own.first().is_some_and(|word| word == "--testset") => {
                [own, paths(&[INPUT, OUTPUT, ANSWER])].concat()
            }
            Protocol::Testlib | Protocol::Sinol => paths(&[INPUT, OUTPUT, ANSWER]),
            Protocol::Kattis => [paths(&[INPUT, ANSWER, FEEDBACK_FOLDER]), own].concat(),
            Protocol::Cms | Protocol::Hustoj | Protocol::Tcframe => paths(&[INPUT, ANSWER, OUTPUT]),
            Protocol::Lemon => {
                let full = vec![lemon_full_score(rules.checker_score).to_string().into()];
                [paths(&[INPUT, OUTPUT, ANSWER]), full, paths(&LEMON_FILES)].concat()
            }
            Protocol::Qduoj => paths(&[INPUT, OUTPUT]),
            Protocol::Syzoj => Vec::new(),
        }
    }
}

/// What a tool is built with: the package's headers, and none of the submissions' extra files.
fn build_env(problem: &Problem, source: &ProgramSource) -> BuildEnv {
    let beside =
        source.path().and_then(|path| if path.is_dir() { Some(path) } else { path.parent() });
    let in_package = HEADER_FOLDERS.iter().map(|folder| problem.place.folder.join(folder));
    let shared = &problem.build_env;
    let include_dirs = beside
        .map(Path::to_owned)
        .into_iter()
        .chain(in_package)
        .chain(shared.include_dirs.iter().cloned());
    shared.for_tool(include_dirs.collect())
}

/// Builds one of the jury's tools. One that does not compile is a judge error.
pub(super) fn build_tool(
    problem: &Problem,
    builder: &Builder,
    role: &str,
    source: &ProgramSource,
) -> Result<Program, BuildError> {
    builder.build(source, &build_env(problem, source)).map_err(|error| {
        let name = &source.name;
        let unbuilt = |why: &str| format!("the {role} {name} could not be built: {why}");
        match error {
            BuildError::Interrupted => error,
            BuildError::Rejected(rejection) if rejection.missing.as_deref() == Some("testlib.h") => {
                let header = source.path().map(|path| path.with_file_name("testlib.h"));
                let remedy = match header.and_then(|path| path.read_link().ok()) {
                    Some(target) => format!(
                        "the one beside it is a link to {}, which is not there. If that is in a submodule, run `git submodule update --init`",
                        target.display()
                    ),
                    None => format!(
                        "put it beside the {role}, or in a folder that `include_dirs` or --include-dir names"
                    ),
                };
                BuildError::Failed(format!("the {role} {name} needs testlib.h; {remedy}"))
            }
            BuildError::UnknownLanguage(why) => BuildError::UnknownLanguage(unbuilt(&why)),
            BuildError::NotInstalled(mut absence) => {
                absence.message = unbuilt(&absence.message);
                BuildError::NotInstalled(absence)
            }
            error => BuildError::Failed(unbuilt(&error.to_string())),
        }
    })
}
