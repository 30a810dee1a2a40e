//! Running a manager and its processes at once. Each process has two named pipes to the manager,
//! and no way to another process.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::error::ExecError;
use super::execution::{Execution, Partner, Request};
use super::fifo::Fifo;
use super::partner::PartnerClock;
use super::sandbox::Sandbox;
use super::stream;

const TICK: Duration = Duration::from_millis(5);

/// The two pipes of one process.
pub struct Link {
    from_process: Fifo,
    to_process: Fifo,
}

pub struct Manager<'a> {
    pub sandbox: &'a mut Sandbox,
    pub request: Request,
    pub stdin: &'a File,
    pub stdout: &'a File,
    /// How long it may keep the processes waiting, by computing or by not opening their stdin.
    pub most_time: Duration,
}

pub struct Process<'a> {
    pub sandbox: &'a mut Sandbox,
    pub request: Request,
    pub link: &'a Link,
    /// Whether the pipes are its stdin and stdout.
    pub is_on_stdio: bool,
}

pub struct Endings {
    pub manager: Execution,
    pub processes: Vec<Execution>,
    /// The first process that ended before the manager, without having opened a pipe to write.
    pub silent: Option<usize>,
}

enum Event {
    Started,
    /// The manager's number comes after those of the processes.
    Ended(usize, Result<Execution, ExecError>),
}

impl Link {
    pub fn new(number: usize, manager: &Sandbox, process: &Sandbox) -> io::Result<Self> {
        let fifo = |way: &str| Fifo::new(&format!("{way}_process_{number}"), [manager, process]);
        Ok(Self { from_process: fifo("from")?, to_process: fifo("to")? })
    }

    /// The pipe that the manager reads, and the one that it writes.
    pub fn for_manager(&self) -> [&Path; 2] {
        [&self.from_process.inside[0], &self.to_process.inside[0]]
    }

    /// The pipe that the process reads, and the one that it writes.
    pub fn for_process(&self) -> [&Path; 2] {
        [&self.to_process.inside[1], &self.from_process.inside[1]]
    }

    fn pipes(&self) -> [&Fifo; 2] {
        [&self.from_process, &self.to_process]
    }
}

/// Runs all to their ends. A manager that fails takes the processes with it.
pub fn run(manager: Manager<'_>, processes: Vec<Process<'_>>) -> Result<Endings, ExecError> {
    let (count, most, clock) = (processes.len(), manager.most_time, &PartnerClock::new()?);
    let links: Vec<&Link> = processes.iter().map(|process| process.link).collect();
    let sandboxes = processes.iter().map(|process| &*process.sandbox).chain([&*manager.sandbox]);
    let stoppers: Vec<_> = sandboxes.map(Sandbox::stopper).collect::<io::Result<_>>()?;
    let Manager { sandbox, request, stdin, stdout, .. } = manager;
    sandbox.start(&request, [stdin.as_fd(), stdout.as_fd()], Partner::Timed, clock)?;

    let mut ended: Vec<Option<Result<Execution, ExecError>>> = (0..=count).map(|_| None).collect();
    let (sender, events) = mpsc::channel();
    let (mut silent, mut started, start) = (None, 0, Instant::now());
    std::thread::scope(|scope| {
        let sender = &sender;
        scope.spawn(move || sender.send(Event::Ended(count, sandbox.finish())));
        for (number, process) in processes.into_iter().enumerate() {
            let run = move || process.run(most, clock, || _ = sender.send(Event::Started));
            scope.spawn(move || sender.send(Event::Ended(number, run())));
        }
        let mut patience = TICK;
        while ended.iter().any(Option::is_none) {
            match events.recv_timeout(patience) {
                Ok(Event::Started) => started += 1,
                Ok(Event::Ended(number, execution)) => {
                    let has_written = |link: &&Link| link.pipes().iter().any(|it| it.is_hung_up());
                    if ended[count].is_none()
                        && links.get(number).is_some_and(|it| !has_written(it))
                    {
                        silent.get_or_insert(number);
                    }
                    ended[number] = Some(execution);
                }
                Err(_) => {}
            }
            let is_lost = ended.iter().flatten().any(Result::is_err)
                || matches!(&ended[count], Some(Ok(manager)) if !manager.succeeded())
                || (started < count && start.elapsed() > most);
            // With no process left, the manager has nothing to wait for.
            let is_late = ended[..count].iter().all(Option::is_some) && clock.get().busy > most;
            for (stop, _) in stoppers.iter().zip(&ended).filter(|(_, own)| own.is_none()) {
                if is_lost || is_late {
                    stop();
                }
            }
            patience = TICK;
            for (link, process) in links.iter().zip(&ended) {
                for pipe in link.pipes() {
                    if pipe.release(process.is_some() || ended[count].is_some()) {
                        patience = TICK / 50;
                    }
                }
            }
        }
    });
    let mut processes = ended.into_iter().flatten().collect::<Result<Vec<_>, _>>()?;
    let manager = processes.remove(count);
    Ok(Endings { manager, processes, silent })
}

impl Process<'_> {
    fn run(
        self,
        most: Duration,
        clock: &PartnerClock,
        on_start: impl FnOnce(),
    ) -> Result<Execution, ExecError> {
        // A stdin that is opened before the manager has opened it would be at its end.
        let (stdout, stdin) = if self.is_on_stdio {
            (self.link.from_process.writer()?, self.link.to_process.reader()?)
        } else {
            (stream::output()?, stream::empty()?)
        };
        let ends = [stdin.as_fd(), stdout.as_fd()];
        self.sandbox.start(&self.request, ends, Partner::Excused { most }, clock)?;
        on_start();
        drop((stdin, stdout));
        self.sandbox.finish()
    }
}
