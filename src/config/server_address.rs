//! Where a cluster's server is, and the files that let us in.

use std::path::PathBuf;
use std::time::Duration;

/// It has no `Debug`, since the URL may hold a password.
#[derive(Clone)]
#[cfg_attr(not(feature = "cluster"), expect(dead_code))]
pub struct Server {
    pub url: String,
    pub credentials: Option<PathBuf>,
    pub authority: Option<PathBuf>,
    pub certificate: Option<PathBuf>,
    pub key: Option<PathBuf>,
}

#[cfg_attr(not(feature = "cluster"), expect(dead_code))]
#[derive(Clone)]
pub struct Cluster {
    pub server: Server,
    /// How long a job may have no worker or server before it fails.
    pub patience: Duration,
}
