//! The messages between a [`super::Sandbox`] and its launcher, and the socket that carries
//! them along with file descriptors.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::execution::{Execution, Partner, Request};
use super::layers::Layers;
use crate::units::limits::ByteSize;

/// The first argument that makes the binary a launcher.
pub const LAUNCHER_ARGUMENT: &str = "__launcher";

/// Where a program finds its own files and its scratch folder, given namespaces.
pub const PROGRAM_MOUNT: &str = "/program";
pub const SCRATCH_MOUNT: &str = "/scratch";
pub const PIPES_MOUNT: &str = "/pipes";

/// The first message. It is answered by [`Ready`] and a descriptor of the scratch folder.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub layers: Layers,
    pub program: Option<OsString>,
    pub readable: Vec<OsString>,
    pub allows_children: bool,
    pub most_tasks: u64,
    pub scratch_size: ByteSize,
    /// The scratch folder on disk. With namespaces there is none, as the launcher mounts one.
    pub scratch: Option<OsString>,
    /// A folder of named pipes to mount, where there are namespaces.
    pub pipes: Option<OsString>,
    /// The user to run as, where there are neither namespaces nor Landlock.
    pub user: Option<u32>,
}

pub type Ready = Result<Layers, String>;

#[derive(Serialize, Deserialize)]
pub enum LauncherRequest {
    /// Comes with stdin, perhaps stdout, and the partner's clock if there is a partner. It is
    /// answered by [`LauncherReply`].
    Run(Request, Option<Partner>),
    /// Ends the run, if it has not ended already. It is not answered.
    Stop,
}

pub type LauncherReply = Result<Execution, String>;

pub struct Channel(pub UnixStream);

impl Channel {
    pub fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd<'_>]) -> io::Result<()> {
        let mut frame = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
        let length = (frame.len() - 4) as u32;
        frame[..4].copy_from_slice(&length.to_ne_bytes());

        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !descriptors.is_empty() {
            control.push(SendAncillaryMessage::ScmRights(descriptors));
        }
        let bytes = [IoSlice::new(&frame)];
        let sent = retry_on_intr(|| sendmsg(&self.0, &bytes, &mut control, SendFlags::empty()))?;
        (&self.0).write_all(&frame[sent..])
    }

    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut length = [0; 4];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let mut bytes = [IoSliceMut::new(&mut length)];
        let read = retry_on_intr(|| recvmsg(&self.0, &mut bytes, &mut control, RECEIVING))?.bytes;

        let mut descriptors = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                descriptors.extend(rights);
            }
        }
        #[cfg(not(target_os = "linux"))]
        for descriptor in &descriptors {
            rustix::io::fcntl_setfd(descriptor, rustix::io::FdFlags::CLOEXEC)?;
        }

        (&self.0).read_exact(&mut length[read..])?;
        let mut body = vec![0; u32::from_ne_bytes(length) as usize];
        (&self.0).read_exact(&mut body)?;
        Ok((postcard::from_bytes(&body).map_err(io::Error::other)?, descriptors))
    }
}

#[cfg(target_os = "linux")]
const RECEIVING: RecvFlags = RecvFlags::CMSG_CLOEXEC;
#[cfg(not(target_os = "linux"))]
const RECEIVING: RecvFlags = RecvFlags::empty();
