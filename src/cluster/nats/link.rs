//! The connection to a server, behind calls that block and time out. No secret leaves this file.

use std::error::Error;
use std::time::Duration;

use async_nats::{Client, ConnectErrorKind, ConnectOptions, ServerAddr, jetstream};
use futures_util::TryStreamExt;
use tokio::runtime::Runtime;

use crate::config::Server;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const RECONNECT_DELAY: Duration = Duration::from_millis(300);

#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ClusterError(pub String);

pub struct Link {
    pub(super) client: Client,
    pub(super) jetstream: jetstream::Context,
    pub(super) runtime: Runtime,
    /// The host and the port.
    pub shown: String,
}

impl Link {
    /// Once it is made, it reconnects by itself for as long as it takes.
    pub fn connect(server: &Server) -> Result<Self, ClusterError> {
        let malformed = |_| {
            ClusterError(
                "the server's address is not like nats://host or nats://host:4222".to_owned(),
            )
        };
        let address: ServerAddr = server.url.parse().map_err(malformed)?;
        let shown = format!("{}:{}", address.host(), address.port());
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .map_err(failed)?;
        let options = options(server, &address)?;
        let client = runtime.block_on(options.connect(address)).map_err(|error| {
            let advice = match error.kind() {
                ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => "give NATS_USER and NATS_PASSWORD, NATS_TOKEN, or --nats-creds",
                _ if error.to_string().to_lowercase().contains("certificate") => "give the server's authority with --nats-ca, and a client's certificate with --nats-cert",
                _ => "is `nats-server -js` running there?",
            };
            ClusterError(format!("cannot connect to {shown}: {error}; {advice}"))
        })?;
        let jetstream = runtime.block_on(async { jetstream::new(client.clone()) });
        let link = Self { client, jetstream, runtime, shown };
        let disabled = |error| {
            ClusterError(format!(
                "{} gives no JetStream ({error}); start it as `nats-server -js`",
                link.shown
            ))
        };
        // The client cannot read the account report of a 2.9 server.
        link.wait(link.jetstream.stream_names().try_next()).map_err(disabled)?;
        Ok(link)
    }

    /// Blocks on one short exchange with the server.
    pub(super) fn wait<T, E: Into<Box<dyn Error + Send + Sync>>>(
        &self,
        exchange: impl IntoFuture<Output = Result<T, E>>,
    ) -> Result<T, ClusterError> {
        self.runtime.block_on(promptly(exchange))
    }
}

pub(super) async fn promptly<T, E: Into<Box<dyn Error + Send + Sync>>>(
    exchange: impl IntoFuture<Output = Result<T, E>>,
) -> Result<T, ClusterError> {
    let done = tokio::time::timeout(CONNECT_TIMEOUT, exchange).await;
    done.map_err(|_| ClusterError("the server does not answer".to_owned()))?.map_err(failed)
}

pub(super) fn failed(error: impl Into<Box<dyn Error + Send + Sync>>) -> ClusterError {
    ClusterError(error.into().to_string())
}

fn options(server: &Server, address: &ServerAddr) -> Result<ConnectOptions, ClusterError> {
    let mut options = ConnectOptions::new()
        .name("gradebench")
        .ping_interval(CONNECT_TIMEOUT)
        .reconnect_delay_callback(
            |attempts| if attempts <= 1 { Duration::ZERO } else { RECONNECT_DELAY },
        );
    let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let decoded =
        |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    let user = address.username().map(decoded).or(variable("NATS_USER"));
    let password = address.password().map(decoded).or(variable("NATS_PASSWORD"));
    options = match (user, password, variable("NATS_TOKEN")) {
        (Some(user), Some(password), _) => options.user_and_password(user, password),
        (Some(token), None, _) | (None, _, Some(token)) => options.token(token),
        _ => options,
    };
    for path in [&server.credentials, &server.authority, &server.certificate, &server.key]
        .into_iter()
        .flatten()
    {
        crate::text::text_file::open_regular(path).map_err(|error| {
            ClusterError(format!(
                "cannot read {}: {}",
                path.display(),
                crate::text::wording::reason(&error)
            ))
        })?;
    }
    if let Some(path) = &server.credentials {
        let unfit = || {
            ClusterError(format!(
                "{} is not a NATS credentials file, with a JWT and a seed",
                path.display()
            ))
        };
        let text = crate::text::text_file::read_settings(path).map_err(|_| unfit())?;
        options = options.credentials(&text).map_err(|_| unfit())?;
    }
    if let Some(path) = &server.authority {
        options = options.add_root_certificates(path.clone()).require_tls(true);
    }
    if let Some((certificate, key)) = server.certificate.clone().zip(server.key.clone()) {
        options = options.add_client_certificate(certificate, key).require_tls(true);
    }
    Ok(options)
}
