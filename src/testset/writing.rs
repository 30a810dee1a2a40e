//! Changing a problem's files: atomically, never in a zip, and never through a link.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::files::atomic_file;
use crate::problem::Problem;

/// Without `replaces`, a file that is there already is an error.
pub fn write(
    problem: &Problem,
    path: &Path,
    mut bytes: impl Read,
    replaces: bool,
) -> io::Result<()> {
    check(problem, path)?;
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let fill = |file: &mut File| io::copy(&mut bytes, file).map(drop);
    if replaces { atomic_file::replace(path, fill) } else { atomic_file::create(path, fill) }
}

pub fn open_to_append(problem: &Problem, path: &Path) -> io::Result<File> {
    check(problem, path)?;
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::options().create(true).append(true).open(path)
}

/// Also removes the file's folder, if that leaves it empty.
pub fn remove(problem: &Problem, path: &Path) -> io::Result<()> {
    check(problem, path)?;
    fs::remove_file(path)?;
    let _ = path.parent().map(fs::remove_dir);
    Ok(())
}

fn check(problem: &Problem, path: &Path) -> io::Result<()> {
    let folder = &problem.place.folder;
    if problem.place.in_zip && path.starts_with(folder) {
        return Err(io::Error::other("nothing is written into a zip; unpack it first"));
    }
    let mut inside = path.ancestors().take_while(|part| part.starts_with(folder) && part != folder);
    inside.find(|part| part.is_symlink()).map_or(Ok(()), |link| {
        let link = problem.shown(link);
        Err(io::Error::other(format!(
            "{} is a link, and nothing is written through one; give the real folder",
            link.display()
        )))
    })
}
