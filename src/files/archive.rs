//! Reading a zip that anyone may have made. When it is unpacked, nothing lands outside the folder,
//! no link leads out of it, and its size is capped.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::text::wording::{reason, visible};
use crate::units::limits::ByteSize;

const LARGEST_UNPACKED: ByteSize = ByteSize::mib(8192);
const MOST_ENTRIES: usize = 500_000;

#[derive(Debug, thiserror::Error)]
pub enum UnpackError {
    #[error("it is not a zip that can be read ({0}); unpack it with another tool")]
    Unreadable(#[from] ZipError),
    #[error(
        "it holds more than {LARGEST_UNPACKED} or {MOST_ENTRIES} files; unpack it yourself if you trust it"
    )]
    TooLarge,
    #[error(
        "its entry `{0}` would land outside the folder; make the zip again with relative paths"
    )]
    Escapes(String),
    #[error("its entry `{entry}` cannot be unpacked: {}", reason(.error))]
    ZipEntry { entry: String, error: io::Error },
    #[error("{}", reason(.0))]
    Io(#[from] io::Error),
}

/// A Kattis package may be a zip that ends in `.kpp`.
/// Whether it is a zip by its name. A Kattis package may end in `.kpp`.
pub fn is_zip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| ["zip", "kpp"].iter().any(|zip| own.eq_ignore_ascii_case(zip)))
        && path.is_file()
}

pub struct Zip(ZipArchive<BufReader<File>>);

pub struct ZipEntry {
    index: usize,
    /// The path in the zip, in an unknown encoding.
    pub name: Vec<u8>,
    pub size: u64,
    pub is_link: bool,
    /// Orders the entries of one zip by their age.
    pub modified: i64,
}

impl Zip {
    pub fn open(path: &Path) -> Result<(Self, Vec<ZipEntry>), ZipError> {
        let archive = ZipArchive::new(BufReader::new(File::open(path)?))?;
        let entry = |index| {
            let entry = archive.by_index_data(index)?;
            let modified = (entry.last_modified())
                .map_or(0, |time| i64::from(time.datepart()) << 16 | i64::from(time.timepart()));
            let (name, size) = (entry.name_raw().to_vec(), entry.size());
            Ok(ZipEntry { index, name, size, is_link: entry.is_symlink(), modified })
        };
        let entries = (0..archive.len()).map(entry).collect::<Result<_, ZipError>>()?;
        Ok((Self(archive), entries))
    }

    /// Copies the entry's content, or its first `most` bytes.
    pub fn copy(&mut self, entry: &ZipEntry, most: u64, out: &mut impl Write) -> io::Result<()> {
        // Reading to the end checks the checksum; one byte more shows a size that lies.
        let limit = most.min(entry.size.saturating_add(1));
        if io::copy(&mut self.0.by_index(entry.index)?.take(limit), out)? != entry.size.min(most) {
            return Err(io::Error::other("its size is not what the zip says"));
        }
        Ok(())
    }
}

pub fn unpack(zip: &Path, folder: &Path) -> Result<(), UnpackError> {
    let (mut zip, entries) = Zip::open(zip)?;
    let size: u128 = entries.iter().map(|entry| u128::from(entry.size)).sum();
    if entries.len() > MOST_ENTRIES || size > LARGEST_UNPACKED.0.into() {
        return Err(UnpackError::TooLarge);
    }
    let mut links = Vec::new();
    for entry in &entries {
        let path = folder.join(relative_path(&entry.name)?);
        let mut write = || {
            if matches!(entry.name.last(), Some(b'/' | b'\\')) {
                return fs::create_dir_all(&path);
            }
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            if !entry.is_link {
                return zip.copy(entry, u64::MAX, &mut File::create_new(&path)?);
            }
            let mut target = Vec::new();
            zip.copy(entry, 4096, &mut target)?;
            links.push((path.clone(), target));
            Ok(())
        };
        write().map_err(|error| UnpackError::ZipEntry { entry: visible(&entry.name), error })?;
    }
    Ok(make_links(folder, &links)?)
}

fn relative_path(name: &[u8]) -> Result<PathBuf, UnpackError> {
    let parts: Vec<&[u8]> = name.split(|byte| matches!(byte, b'/' | b'\\')).collect();
    let is_absolute = matches!(parts[..], [b"" | [_, b':'], _, ..]) && name != b"/";
    if is_absolute || parts.contains(&&b".."[..]) {
        return Err(UnpackError::Escapes(visible(name)));
    }
    Ok(parts.into_iter().filter(|part| !part.is_empty()).map(OsStr::from_bytes).collect())
}

/// Links come last, so that nothing is written through one. Any that does not lead to something
/// in the zip is left dangling, to be reported as such.
fn make_links(folder: &Path, links: &[(PathBuf, Vec<u8>)]) -> io::Result<()> {
    for (link, target) in links {
        symlink(OsStr::from_bytes(target), link)?;
    }
    let inside = folder.canonicalize()?;
    let strays: Vec<_> = links
        .iter()
        .filter(|(link, _)| !link.canonicalize().is_ok_and(|real| real.starts_with(&inside)))
        .collect();
    for (link, _) in strays {
        fs::remove_file(link)?;
        symlink("(nothing in the zip)", link)?;
    }
    Ok(())
}
