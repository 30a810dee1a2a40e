//! Progress on stderr: a bar on a terminal, and a plain line now and then in a pipe.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::arguments::General;
use crate::engine::Event;
use crate::text::wording::{count, few, visible};

const LINE_INTERVAL: Duration = Duration::from_secs(5);
const TICK: Duration = Duration::from_millis(200);

pub struct Progress {
    bar: Option<ProgressBar>,
    is_quiet: bool,
    state: Mutex<State>,
}

struct State {
    doing: &'static str,
    total: usize,
    done: usize,
    failed: usize,
    building: Vec<String>,
    workers: Vec<String>,
    last_line: Instant,
}

impl Progress {
    pub fn new(general: &General) -> Self {
        let can_draw = io::stderr().is_terminal()
            && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        let bar = (can_draw && !general.quiet).then(|| {
            console::set_colors_enabled_stderr(
                super::output::style(general, &io::stderr()).has_color,
            );
            ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr_with_hz(10))
        });
        let state = State {
            doing: "",
            total: 0,
            done: 0,
            failed: 0,
            building: Vec::new(),
            workers: Vec::new(),
            last_line: Instant::now(),
        };
        Self { bar, is_quiet: general.quiet, state: Mutex::new(state) }
    }

    pub fn show(&self, event: Event<'_>) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let changes_words = !matches!(event, Event::Finished { has_failed: false });
        match event {
            Event::Started { doing, total } => {
                (state.doing, state.total, state.done, state.failed) = (doing, total, 0, 0);
                if let Some(bar) = &self.bar {
                    bar.set_style(look(total));
                    bar.set_length(total as u64);
                    bar.set_prefix(doing);
                    bar.reset();
                    bar.enable_steady_tick(TICK);
                }
            }
            Event::Building { name } => state.building.push(name.to_owned()),
            Event::Built { name } => state.building.retain(|other| other != name),
            Event::Workers(machines) => state.workers = machines.to_vec(),
            Event::Notice(message) => {
                let say = || drop(writeln!(io::stderr(), "{}", visible(message.as_bytes())));
                self.bar.as_ref().map_or_else(say, |bar| bar.suspend(say));
            }
            Event::Finished { has_failed } => {
                (state.done, state.failed) =
                    (state.done + 1, state.failed + usize::from(has_failed))
            }
        }
        self.bar.iter().for_each(|bar| bar.set_position(state.done as u64));
        match &self.bar {
            Some(bar) if changes_words => bar.set_message(state.words()),
            None if !self.is_quiet && state.last_line.elapsed() >= LINE_INTERVAL => {
                state.last_line = Instant::now();
                let _ = {
                    let of_total =
                        if state.total == 0 { String::new() } else { format!("/{}", state.total) };
                    writeln!(
                        io::stderr(),
                        "{} {}{of_total}{}",
                        state.doing,
                        state.done,
                        state.words()
                    )
                };
            }
            _ => {}
        }
    }

    pub fn clear(&self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

fn look(total: usize) -> ProgressStyle {
    let template = if total == 0 {
        "{prefix} {spinner} {pos}, {elapsed}{wide_msg}"
    } else {
        "{prefix} {bar:24.green/dim} {pos}/{len}, {eta} left{wide_msg}"
    };
    ProgressStyle::with_template(template)
        .unwrap_or_else(|_| ProgressStyle::default_bar())
        .progress_chars("━╸─")
}

impl State {
    fn words(&self) -> String {
        let failed = (self.failed > 0).then(|| format!(", {} not passed", self.failed));
        let building =
            self.building.first().map(|name| format!(", building {}", visible(name.as_bytes())));
        let workers = (!self.workers.is_empty()).then(|| {
            format!(
                ", {}: {}",
                count(self.workers.len(), "worker"),
                visible(few(&self.workers).as_bytes())
            )
        });
        failed.into_iter().chain(building).chain(workers).collect()
    }
}
