//! Nameless files for a program's stdin and stdout. A program never holds a test's real file,
//! so it cannot change one, or learn where it lies.

use std::fs::File;
use std::io::{self, Read, Seek};

use super::host;

/// An empty file for a program to write.
pub fn output() -> io::Result<File> {
    host::nameless_file()
}

/// A copy of `bytes`, ready to read, that cannot be changed where the system can see to that.
pub fn input(mut bytes: impl Read) -> io::Result<File> {
    let mut file = host::nameless_file()?;
    io::copy(&mut bytes, &mut file)?;
    file.rewind()?;
    host::seal(&file)?;
    Ok(file)
}

pub fn empty() -> io::Result<File> {
    input(io::empty())
}

/// A pipe's reading and writing end, which a confined program may open again as `/dev/stdin`
/// or `/dev/stdout`.
pub fn pipe() -> io::Result<(File, File)> {
    let (reader, writer) = io::pipe()?;
    let (reader, writer) = (std::os::fd::OwnedFd::from(reader), std::os::fd::OwnedFd::from(writer));
    // Not every system lets a pipe have a mode; those that do not have no confinement either.
    let _ = rustix::fs::fchmod(&reader, rustix::fs::Mode::from_raw_mode(0o666));
    Ok((reader.into(), writer.into()))
}
