//! The flags of `worker`, and those that lead to a cluster's server.

use std::path::PathBuf;

use clap::Args;

use crate::config::Server;
use crate::engine::SandboxMode;

#[derive(Args)]
pub struct WorkerArguments {
    /// The server, as nats://host
    pub url: String,
    /// Jobs at a time [default: the physical cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// What results call this machine [default: its host name]
    #[arg(long)]
    pub name: Option<String>,
    /// How programs are confined
    #[arg(long, value_name = "MODE", default_value = "require")]
    pub sandbox: SandboxMode,
    /// Keep no test, build or result after it ends
    #[arg(long)]
    pub no_cache: bool,
    #[command(flatten)]
    pub access: AccessFlags,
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
