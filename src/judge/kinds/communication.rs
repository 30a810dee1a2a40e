//! A manager and several runs of the program, as CMS joins them. Each process has the whole memory
//! limit, and their times add up. A manager that fails is a judge error, unless a process brought
//! that about by passing a limit or by never opening its pipe.

use std::ffi::OsString;

use super::interactive::{DEADLOCK, out_of_time};
use crate::config::{ManagerIo, Protocol};
use crate::exec::group::{self, Endings, Link, Manager, Process};
use crate::exec::{Execution, Policy, Request, Sandbox, Stop, stream};
use crate::judge::reply::Reply;
use crate::judge::{Case, CheckResult, Data, Judge, JudgeError, RunResult, fault};
use crate::problem::{Check, Communication};
use crate::program::Program;
use crate::report::Verdict;
use crate::units::limits::{ByteSize, Limits};

const INPUT: &str = "input.txt";
const MANAGERS_SCRATCH: ByteSize = ByteSize::mib(512);

type Task = Communication<Program>;

const NO_PIPES: &str =
    "the pipes are its arguments; for stdin and stdout, the problem needs `manager_io = \"stdio\"`";

pub fn run(judge: &Judge<'_>, task: &Task, case: &Case) -> Result<RunResult, JudgeError> {
    judge.run_in_sandbox(case, |first, request, allowed| {
        run_once(judge, task, first, request, allowed, case)
    })
}

/// `first` is the sandbox of the first process, and `usual` the request to start it alone.
fn run_once(
    judge: &Judge<'_>,
    task: &Task,
    first: &mut Sandbox,
    usual: &Request,
    limits: Limits,
    case: &Case,
) -> Result<RunResult, JudgeError> {
    let room = (case.input.size + 1).next_multiple_of(MANAGERS_SCRATCH.0) + MANAGERS_SCRATCH.0;
    let policy = Policy { has_pipes: true, ..task.manager.policy(ByteSize(room)) };
    let mut manager = judge.executor.lease(&policy)?;
    manager.scratch.put(INPUT, case.input.content())?;
    let others = (1..task.processes).map(|_| judge.furnished_sandbox(case, limits));
    let mut others = others.collect::<Result<Vec<_>, _>>()?;
    let sandboxes: Vec<&mut Sandbox> =
        [first].into_iter().chain(others.iter_mut().map(|lease| &mut **lease)).collect();
    let links = sandboxes.iter().enumerate().map(|(index, own)| Link::new(index, &manager, own));
    let links = links.collect::<Result<Vec<_>, _>>()?;

    let mut bounds = usual.bounds;
    // One process may have to wait while the others use the time limit.
    bounds.wall += limits.time * u32::from(task.processes > 1);
    let processes =
        sandboxes.into_iter().zip(&links).enumerate().map(|(index, (sandbox, link))| {
            let request = judge.program.request(sandbox, &arguments(task, link, index), bounds);
            Process { sandbox, request, link, is_on_stdio: task.io == ManagerIo::Stdio }
        });
    let pipes: Vec<OsString> = links.iter().flat_map(Link::for_manager).map(Into::into).collect();
    let waiting = bounds.wall * Stop::MOST_STRETCH;
    let request = judge.tools.request_with(&task.manager, &manager, &pipes, waiting);
    let (stdin, stdout) = (stream::input(case.input.content())?, stream::output()?);
    let most_time = request.bounds.cpu.min(waiting - bounds.wall);
    let jury =
        Manager { sandbox: &mut manager, request, stdin: &stdin, stdout: &stdout, most_time };
    let endings = group::run(jury, processes.collect())?;

    let output = Data::new(stdout)?;
    let said = Reply {
        role: "manager",
        execution: &endings.manager,
        stdout: &output.head,
        scratch: &manager.scratch,
        output: &Data::default(),
    };
    let has_checker = !matches!(judge.problem.judging.check, Check::Compare);
    let said = (!has_checker || !endings.manager.succeeded())
        .then(|| said.check_result(Protocol::Cms, false, case.rules.checker_score));
    let misses_pipes = task.io == ManagerIo::Fifo && endings.silent.is_some();
    let (execution, check_result) = blame(judge, endings, said, limits);
    let check_result = check_result.map(|own| match own.verdict {
        Verdict::RuntimeError | Verdict::WrongAnswer if misses_pipes => own.with_hint(NO_PIPES),
        _ => own,
    });
    Ok(RunResult::new(execution, output, check_result))
}

fn arguments(task: &Task, link: &Link, index: usize) -> Vec<OsString> {
    let mut arguments = Vec::new();
    if task.io == ManagerIo::Fifo {
        arguments.extend(link.for_process().map(OsString::from));
    }
    if task.processes > 1 || task.always_gets_index {
        arguments.push(index.to_string().into());
    }
    arguments
}

/// Returns the processes as one execution, and the verdict unless a checker is still to give it.
/// `said` is the manager's word, or its failure.
fn blame(
    judge: &Judge<'_>,
    Endings { manager, processes, silent }: Endings,
    said: Option<CheckResult>,
    limits: Limits,
) -> (Execution, Option<CheckResult>) {
    let ignores_exit_code = judge.problem.judging.ignores_exit_code;
    let fault_of = |own: &Execution| match own.stop {
        Some(Stop::Asked) => None,
        Some(Stop::Partner) => Some(out_of_time(own, "manager")),
        _ => fault::of(own, ByteSize(0), limits, &judge.program, ignores_exit_code),
    };
    // One that was stopped while it computed has kept the others waiting, so it goes first.
    let failed = (0..processes.len())
        .filter(|index| fault_of(&processes[*index]).is_some())
        .min_by_key(|index| {
            let stop = processes[*index].stop;
            (stop == Some(Stop::Wall), stop.is_none())
        });
    let mut all = processes[failed.unwrap_or(0)].clone();
    all.cpu = processes.iter().map(|own| own.cpu).sum();
    all.wall = processes.iter().map(|own| own.wall).max().unwrap_or_default();
    all.memory = processes.iter().map(|own| own.memory).max().unwrap_or_default();

    let named = |index: Option<usize>, mut result: CheckResult| {
        if let Some(index) = index.filter(|_| processes.len() > 1) {
            result.message = format!("process {index}: {}", result.message);
        }
        result
    };
    let own = failed.and_then(|index| fault_of(&processes[index])).or_else(|| fault_of(&all));
    let has_broken = said.as_ref().is_some_and(|said| said.verdict == Verdict::JudgeError);
    let verdict = match own {
        Some(own) if all.stop == Some(Stop::Wall) && manager.stop.is_none() => {
            Some(named(failed, own.with_hint(DEADLOCK)))
        }
        Some(own) if all.stop.is_some() && manager.stop.is_none() => Some(named(failed, own)),
        Some(own) if !has_broken || (failed.is_some() && silent == failed) => {
            Some(named(failed, own))
        }
        _ if has_broken && silent.is_some() && manager.stop.is_none() => {
            let message = "the program ended without opening its pipe to the manager";
            Some(named(silent, CheckResult::new(Verdict::WrongAnswer, message)))
        }
        _ if manager.stop == Some(Stop::Asked) => {
            let message = "the manager ran out of time, or did not open its pipes";
            Some(CheckResult::new(Verdict::JudgeError, message))
        }
        _ => said,
    };
    (all, verdict)
}
