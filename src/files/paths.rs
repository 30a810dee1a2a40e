//! Paths as text: made absolute without following links, and made short for people.

use std::path::{Component, Path, PathBuf};

/// Absolute, and with no `.` or `..` left.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in std::path::absolute(Path::new(".").join(path))
        .unwrap_or_else(|_| path.to_owned())
        .components()
    {
        if part != Component::ParentDir {
            normal.push(part);
        } else if normal.is_symlink() {
            // `..` leaves the folder that a link leads to, not the one that holds it.
            normal = normal.join("..").canonicalize().unwrap_or(normal);
        } else {
            normal.pop();
        }
    }
    normal
}

/// From the current folder if `path` is in or just above it, and otherwise as it is.
pub fn shorten(path: &Path) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    let ways_up = ["", "..", "../.."]
        .into_iter()
        .zip(here.ancestors().filter(|above| above.parent().is_some()));
    let short = ways_up
        .into_iter()
        .find_map(|(up, above)| Some(Path::new(up).join(path.strip_prefix(above).ok()?)));
    match short {
        Some(short) if short.as_os_str().is_empty() => ".".into(),
        Some(short) => short.components().collect(),
        None => path.to_owned(),
    }
}

/// The last part of `path`, as text.
pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// Whether `name` leads to something below any folder that it is joined to.
pub fn stays_inside(name: &Path) -> bool {
    name.file_name().is_some() && name.components().all(|part| matches!(part, Component::Normal(_)))
}

/// With every link followed, as far as the path exists.
pub fn real(path: &Path) -> PathBuf {
    let path = normalize(path);
    let followed = |above: &Path| {
        let rest = path.strip_prefix(above).ok()?;
        Some(above.canonicalize().ok()?.iter().chain(rest).collect())
    };
    path.ancestors().find_map(followed).unwrap_or_else(|| path.clone())
}
