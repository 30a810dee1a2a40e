//! Joining running programs by pipes, and waiting for whichever of them ends first.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::{Mutex, PoisonError};
use std::thread::Scope;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::sandbox::Sandbox;
use super::stream;
use crate::text::wording::clipped;

const TRANSCRIPT_BYTES: usize = 16 << 10;

/// One pipe from one program to another.
pub struct Pipe {
    pub reader: File,
    pub writer: File,
}

/// The start of what went through some pipes, in order: each pipe's mark, and the bytes.
#[derive(Default)]
pub struct Transcript(Mutex<Vec<(char, Vec<u8>)>>);

impl Pipe {
    /// With a transcript, a thread copies the bytes from one pipe to another and notes them.
    pub fn new<'scope>(
        scope: &'scope Scope<'scope, '_>,
        transcript: Option<&'scope Transcript>,
        mark: char,
    ) -> io::Result<Self> {
        let (mut source, writer) = stream::pipe()?;
        let Some(Transcript(log)) = transcript else {
            return Ok(Self { reader: source, writer });
        };
        let (reader, mut sink) = stream::pipe()?;
        scope.spawn(move || {
            let (mut block, mut noted) = (vec![0; 64 << 10], 0);
            while let Ok(length @ 1..) = source.read(&mut block) {
                let kept = length.min(TRANSCRIPT_BYTES - noted);
                noted += kept;
                if kept > 0 {
                    log.lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .push((mark, block[..kept].to_vec()));
                }
                if sink.write_all(&block[..length]).is_err() {
                    break;
                }
            }
        });
        Ok(Self { reader, writer })
    }
}

impl Transcript {
    /// Shows the lines in order, each after the mark of its pipe.
    pub fn into_text(self) -> String {
        const MOST_LINES: usize = 200;
        let log = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut lines = Vec::new();
        for turn in log.chunk_by(|a, b| a.0 == b.0) {
            let bytes: Vec<u8> = turn.iter().flat_map(|(_, bytes)| bytes).copied().collect();
            let mark = turn[0].0;
            let text = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
            lines.extend(
                text.split(|byte| *byte == b'\n')
                    .map(|line| format!("{mark} {}", clipped(line, 200))),
            );
        }
        if lines.len() > MOST_LINES {
            lines.truncate(MOST_LINES);
            lines.push("[...]".to_owned());
        }
        lines.join("\n")
    }
}

/// Discards what `side` writes until it ends. Returns false if it has not ended in `patience`.
pub fn drain_until(
    side: &Sandbox,
    mut written: &File,
    patience: Option<Duration>,
) -> io::Result<bool> {
    let deadline = patience.map(|patience| Instant::now() + patience);
    let (mut block, mut is_open) = (vec![0; 64 << 10], true);
    loop {
        let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        match ready(
            [side.finished(), if is_open { written.as_fd() } else { side.finished() }],
            left,
        )? {
            [true, _] => return Ok(true),
            _ if left == Some(Duration::ZERO) => return Ok(false),
            [_, true] => is_open = written.read(&mut block)? > 0,
            _ => {}
        }
    }
}

/// Waits until one of the descriptors can be read, and says which can.
pub fn ready<const N: usize>(
    descriptors: [BorrowedFd<'_>; N],
    patience: Option<Duration>,
) -> io::Result<[bool; N]> {
    let mut events =
        descriptors.map(|descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN));
    let timeout = patience.map(Timespec::try_from).transpose().map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| poll(&mut events, timeout.as_ref()))?;
    Ok(events.map(|event| !event.revents().is_empty()))
}
