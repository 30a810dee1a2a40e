//! A grading's files in the object store, each under the hash of its content.

use std::io::{self, Read, Write};

use async_nats::jetstream::object_store::{ObjectMetadata, ObjectStore};
use tokio::io::{AsyncRead, AsyncReadExt};

use super::link::{ClusterError, Link, failed};

const CHUNK: usize = 128 << 10;
/// What a message needs besides its payload.
const HEADROOM: usize = 1024;

#[derive(Clone)]
pub struct Files<'a> {
    pub(super) link: &'a Link,
    pub(super) store: ObjectStore,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum JobError {
    /// Another try may go better.
    #[error(transparent)]
    Passing(#[from] ClusterError),
    #[error("{0}")]
    Lasting(String),
}

impl From<io::Error> for JobError {
    fn from(error: io::Error) -> Self {
        Self::Passing(failed(error))
    }
}

pub fn hash_of(content: impl Read) -> io::Result<String> {
    Ok(crate::files::digest::of_reader(content)?.to_string())
}

impl Files<'_> {
    /// Writes the file to `out`, and fails if it is not what its hash says.
    pub fn fetch(&self, hash: &str, mut out: impl Write) -> Result<(), JobError> {
        let mut object = self.link.wait(self.store.get(hash))?;
        let (mut hasher, mut buffer) = (blake3::Hasher::new(), vec![0; CHUNK]);
        let damaged = || {
            JobError::Lasting(format!(
                "the file {hash} is not what its hash says; it may have changed while it was sent"
            ))
        };
        while hasher.count() < object.info.size as u64 {
            let length = self.link.wait(object.read(&mut buffer))?;
            if length == 0 {
                return Err(damaged());
            }
            hasher.update(&buffer[..length]);
            out.write_all(&buffer[..length])?;
        }
        if hasher.finalize().to_hex().as_str() == hash { Ok(()) } else { Err(damaged()) }
    }

    /// Does nothing if the store has it already.
    pub(super) async fn put(
        &self,
        hash: &str,
        mut content: impl AsyncRead + Unpin,
    ) -> Result<(), ClusterError> {
        if self.store.info(hash).await.is_err() {
            let about = ObjectMetadata {
                name: hash.to_owned(),
                chunk_size: Some(CHUNK.min(self.largest_message())),
                ..ObjectMetadata::default()
            };
            self.store.put(about, &mut content).await.map_err(failed)?;
        }
        Ok(())
    }

    pub(super) fn largest_message(&self) -> usize {
        self.link.client.max_payload().saturating_sub(HEADROOM).max(HEADROOM)
    }
}
