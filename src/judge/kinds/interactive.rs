//! A program and an interactor, each reading what the other writes. The first cause decides.
//!
//! We hold both reading ends, so a side that writes to one that has gone is drained, and neither
//! blocks nor dies of a closed pipe. We also hold the program's writing end, so the interactor
//! cannot notice that the program has gone until we have. The interactor's is its own, since it
//! may close it to say that the input is over.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use crate::config::Protocol;
use crate::exec::pipes::{Pipe, Transcript, drain_until, ready};
use crate::exec::{Execution, Partner, PartnerClock, Request, Sandbox, Scratch, Stop};
use crate::judge::checker::OUTPUT;
use crate::judge::feedback::Feedback;
use crate::judge::reply::Reply;
use crate::judge::{Case, CheckResult, Data, Judge, JudgeError, RunResult, fault};
use crate::problem::Check;
use crate::program::Program;
use crate::report::Verdict;
use crate::units::limits::{ByteSize, Limits, show_duration};

/// How long an interactor gets to object to a crashed program's last words, once it has read
/// them, before it is told that the program is gone.
const LAST_WORDS: Duration = Duration::from_millis(100);
const LONGEST_START: Duration = Duration::from_secs(3);
/// An interactor that runs out of time after this many turns was kept busy by the program. After
/// fewer, it is too slow itself.
const MANY_TURNS: u64 = 1000;
/// A transcript marks each side's lines as Kattis's `.interaction` files do.
const PROGRAM_MARK: char = '>';
const INTERACTOR_MARK: char = '<';

pub const DEADLOCK: &str = "both sides waited for each other, so flush the output after every line";

struct Ending {
    program: Execution,
    interactor: Execution,
    interactor_was_first: bool,
    /// Whether the program left some of what the interactor wrote unread.
    has_unread_replies: bool,
}

/// `kept` is what the pass before this one left.
pub fn run(
    judge: &Judge<'_>,
    interactor: &Program,
    case: &Case,
    kept: &Feedback,
) -> Result<RunResult, JudgeError> {
    judge.run_in_sandbox(case, |sandbox, request, allowed| {
        run_once(judge, interactor, sandbox, request, allowed, case, kept)
    })
}

fn run_once(
    judge: &Judge<'_>,
    tool: &Program,
    program: &mut Sandbox,
    request: &Request,
    limits: Limits,
    case: &Case,
    kept: &Feedback,
) -> Result<RunResult, JudgeError> {
    let tools = judge.tools;
    let mut interactor = tools.furnish(judge.executor, tool, case, limits.output.0, kept)?;
    // The program's wall clock stretches under load, and the interactor has to outwait it.
    let stretch = limits.wall() * Stop::MOST_STRETCH;
    let mut tool_request = tools.request(tool, &interactor, &case.rules, stretch);
    let most = tool_request.bounds.cpu.min(stretch - limits.wall());
    // The program is stopped first, so that the interactor can show that it was still listening.
    tool_request.bounds.cpu = tool_request.bounds.cpu.max(most + Duration::from_secs(1));
    let clock = PartnerClock::new()?;

    let result_of = |execution: &Execution, scratch: &Scratch| {
        Reply { role: "interactor", execution, stdout: b"", scratch, output: &Data::default() }
            .check_result(tools.protocol, tools.is_multi_pass(), case.rules.checker_score)
    };

    let log = judge.keeps_transcripts.then(Transcript::default);
    let ending = std::thread::scope(|scope| {
        let (said, heard) = (
            Pipe::new(scope, log.as_ref(), PROGRAM_MARK)?,
            Pipe::new(scope, log.as_ref(), INTERACTOR_MARK)?,
        );
        let ends = [said.reader.as_fd(), heard.writer.as_fd()];
        interactor.start(&tool_request, ends, Partner::Timed, &clock)?;
        drop(heard.writer);
        let ends = [heard.reader.as_fd(), said.writer.as_fd()];
        let ending = program
            .start(request, ends, Partner::Excused { most }, &clock)
            .map_err(JudgeError::from)
            .and_then(|()| {
                follow(
                    program,
                    &mut interactor,
                    said,
                    &heard.reader,
                    tools.judging.checker_limits.time,
                    |ended, scratch| !result_of(ended, scratch).is_taken(),
                )
            });
        if ending.is_err() {
            // The relays end only when both sides have let go of their pipes.
            let _ = (program.stop(), interactor.stop());
        }
        ending
    })?;

    let check_result =
        first_cause(&ending, result_of(&ending.interactor, &interactor.scratch), limits, judge);
    let checker_follows = tools.protocol == Protocol::Testlib
        && !matches!(judge.problem.judging.check, Check::Compare);
    Ok(RunResult {
        output: interactor.scratch.open(OUTPUT).map(Data::new).transpose()?.unwrap_or_default(),
        check_result: Some(check_result)
            .filter(|check_result| !(checker_follows && check_result.verdict == Verdict::Accepted)),
        execution: ending.program,
        misplaced_io: None,
        transcript: log.map(Transcript::into_text),
        was_rerun: false,
        feedback: tools.feedback(&interactor.scratch)?,
    })
}

fn follow(
    program: &mut Sandbox,
    interactor: &mut Sandbox,
    said: Pipe,
    heard: &File,
    patience: Duration,
    rejects: impl Fn(&Execution, &Scratch) -> bool,
) -> Result<Ending, JudgeError> {
    let [_, interactor_has_ended] = ready([program.finished(), interactor.finished()], None)?;
    if interactor_has_ended {
        let ended = interactor.finish()?;
        if rejects(&ended, &interactor.scratch) {
            program.stop()?;
        }
        drain_until(program, &said.reader, None)?;
        return Ok(Ending {
            program: program.finish()?,
            interactor: ended,
            interactor_was_first: true,
            has_unread_replies: false,
        });
    }

    let ended = program.finish()?;
    let has_unread_replies = rustix::io::ioctl_fionread(heard).map_err(io::Error::from)? > 0;
    let objected = !ended.succeeded() && objects_to_last_words(interactor, &said, heard)?;
    drop(said.writer);
    // With its input at an end, an interactor has nothing left to wait for.
    let is_stuck = !drain_until(interactor, heard, Some(patience))?;
    if is_stuck {
        interactor.stop()?;
    }
    let mut interactor = interactor.finish()?;
    interactor.stop =
        interactor.stop.map(|stop| if stop == Stop::Asked { Stop::Wall } else { stop });
    Ok(Ending { program: ended, interactor, interactor_was_first: objected, has_unread_replies })
}

/// Whether the interactor ends on what the program wrote before it failed. Without this, a
/// program that says something wrong and then crashes would get WA or RE by chance.
fn objects_to_last_words(interactor: &Sandbox, said: &Pipe, heard: &File) -> io::Result<bool> {
    let started = Instant::now();
    loop {
        let has_read_all = rustix::io::ioctl_fionread(&said.reader)? == 0;
        if drain_until(interactor, heard, Some(LAST_WORDS))? {
            return Ok(true);
        }
        // Its end may be what the program failed on, and the news of it still on the way.
        let may_be_ending =
            ready([heard.as_fd(), interactor.finished()], Some(Duration::ZERO))? != [false; 2];
        if (has_read_all && !may_be_ending) || started.elapsed() > LONGEST_START {
            return Ok(false);
        }
    }
}

fn first_cause(
    ending: &Ending,
    interactors: CheckResult,
    limits: Limits,
    judge: &Judge<'_>,
) -> CheckResult {
    let ignores_exit_code = judge.problem.judging.ignores_exit_code;
    let own = fault::of(&ending.program, ByteSize(0), limits, &judge.program, ignores_exit_code);
    let Ending { program, interactor, interactor_was_first, has_unread_replies } = ending;
    let only_waited =
        matches!(program.stop, Some(Stop::Wall | Stop::Partner)) && program.cpu <= limits.time;
    match own {
        _ if *interactor_was_first && !interactors.is_taken() => interactors,
        None => interactors,
        // The program waited for an interactor that hung.
        Some(_) if only_waited && interactor.stop.is_some() => interactors,
        Some(_) if only_waited && program.stop == Some(Stop::Partner) => {
            out_of_time(program, "interactor")
        }
        Some(own) if only_waited && *has_unread_replies => {
            own.with_hint("it did not read the interactor's replies")
        }
        Some(own) if only_waited && !interactor_was_first => own.with_hint(DEADLOCK),
        Some(own) => own,
    }
}

/// The verdict where the jury's program used up its time, and still ended when its input did.
pub fn out_of_time(program: &Execution, role: &str) -> CheckResult {
    let time = show_duration(program.wall);
    if program.switches >= MANY_TURNS {
        let message = format!("the program was still asking after {time}, all the {role}'s time");
        return CheckResult::new(Verdict::TimeLimit, message);
    }
    let message = format!(
        "the {role} ran out of time after {time}; make it faster, or raise the time limit and `checker_time_limit`"
    );
    CheckResult::new(Verdict::JudgeError, message)
}
