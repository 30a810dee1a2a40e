//! Unpacking a zip that anyone may have made: nothing lands outside the folder, no link leads
//! out of it, and its size is capped.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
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
    Entry { entry: String, error: io::Error },
    #[error("{}", reason(.0))]
    Io(#[from] io::Error),
}

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
        && path.is_file()
}

pub fn unpack(zip: &Path, folder: &Path) -> Result<(), UnpackError> {
    let mut archive = ZipArchive::new(BufReader::new(File::open(zip)?))?;
    let sizes = (0..archive.len())
        .map(|index| archive.by_index_data(index).map(|entry| u128::from(entry.size())));
    if archive.len() > MOST_ENTRIES || sizes.sum::<Result<u128, _>>()? > LARGEST_UNPACKED.0.into() {
        return Err(UnpackError::TooLarge);
    }
    let mut links = Vec::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let name = entry.name_raw().to_vec();
        let path = folder.join(relative_path(&name)?);
        let (size, is_link) = (entry.size(), entry.is_symlink());
        let mut write = || {
            if matches!(name.last(), Some(b'/' | b'\\')) {
                return fs::create_dir_all(&path);
            }
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            if is_link {
                let mut target = Vec::new();
                entry.by_ref().take(4096).read_to_end(&mut target)?;
                links.push((path.clone(), target));
                return Ok(());
            }
            // Reading to the end checks the checksum; one byte more shows a size that lies.
            if io::copy(&mut entry.by_ref().take(size + 1), &mut File::create_new(&path)?)? != size
            {
                return Err(io::Error::other("its size is not what the zip says"));
            }
            Ok(())
        };
        write().map_err(|error| UnpackError::Entry { entry: visible(&name), error })?;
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
