//! `worker`: judging for a cluster, with its notices on stderr.

use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;

use super::Error;
use super::arguments::General;
use super::cluster_flags::WorkerArguments;
use super::invocation::{default_jobs, load_config};
use crate::engine::{Event, Machine, Session};
use crate::exec::interrupt::{EXIT_CODE, Interrupt};
use crate::files::temp_area::TempArea;
use crate::program::Languages;

pub fn worker(general: &General, arguments: &WorkerArguments) -> Result<ExitCode, Error> {
    let config = load_config(general, &[], &[])?;
    let (interrupt, temp) = (Interrupt::install()?, Arc::new(TempArea::new()));
    let jobs = arguments.jobs.map_or_else(|| default_jobs(&config), usize::from);
    let machine =
        Machine { jobs, sandbox: arguments.sandbox.for_others(), uses_cache: !arguments.no_cache };
    let log = |event: Event<'_>| {
        if let Event::Notice(message) = event
            && !general.quiet
        {
            let _ = writeln!(
                std::io::stderr(),
                "{}",
                crate::text::wording::visible(message.as_bytes())
            );
        }
    };
    let session = Session::new(machine, Languages::new(&config)?, &temp, &interrupt, &log)?;
    crate::cluster::work(
        &session,
        &arguments.access.to_server(&arguments.url),
        arguments.name.as_deref(),
    )?;
    Ok(ExitCode::from(EXIT_CODE))
}
