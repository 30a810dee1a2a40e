//! `worker`, and the flags that lead to a cluster's server.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;

use super::Error;
use super::arguments::General;
use super::invocation::{default_jobs, load_config};
use crate::config::Server;
use crate::engine::{Event, Machine, SandboxMode, Session};
use crate::exec::interrupt::{EXIT_CODE, Interrupt};
use crate::files::temp_area::TempArea;
use crate::program::Languages;

#[derive(Args)]
pub struct WorkerArguments {
    /// The server, as nats://host
    url: String,
    /// Jobs at a time [default: the physical cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// What results call this machine [default: its host name]
    #[arg(long)]
    name: Option<String>,
    /// How programs are confined
    #[arg(long, value_name = "MODE", default_value = "require")]
    sandbox: SandboxMode,
    /// Keep no test, build or result after it ends
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    access: AccessFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Cluster")]
pub struct AccessFlags {
    /// A NATS credentials file; or set NATS_USER and NATS_PASSWORD, or NATS_TOKEN
    #[arg(long, value_name = "FILE")]
    nats_creds: Option<PathBuf>,
    /// Use TLS, and trust this certificate authority
    #[arg(long, value_name = "FILE")]
    nats_ca: Option<PathBuf>,
    /// A client certificate for TLS
    #[arg(long, value_name = "FILE", requires = "nats_key")]
    nats_cert: Option<PathBuf>,
    /// That certificate's key
    #[arg(long, value_name = "FILE", requires = "nats_cert")]
    nats_key: Option<PathBuf>,
}

impl AccessFlags {
    pub fn to_server(&self, url: &str) -> Server {
        Server {
            url: url.to_owned(),
            credentials: self.nats_creds.clone(),
            authority: self.nats_ca.clone(),
            certificate: self.nats_cert.clone(),
            key: self.nats_key.clone(),
        }
    }
}

pub fn worker(general: &General, arguments: &WorkerArguments) -> Result<ExitCode, Error> {
    let config = load_config(general, None)?;
    let (interrupt, temp) = (Interrupt::install()?, Arc::new(TempArea::new()));
    let jobs = arguments.jobs.map_or_else(|| default_jobs(&config), usize::from);
    let machine = Machine { jobs, sandbox: arguments.sandbox, uses_cache: !arguments.no_cache };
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
