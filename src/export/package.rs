//! The files of an export, and writing them as a folder or a zip: whole or not at all, over
//! nothing, and with the same bytes each time.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;

use crate::files::atomic_file;

#[derive(Default)]
pub struct Package {
    pub files: BTreeMap<PathBuf, Content>,
    /// Whether a zip holds one folder with the zip's own name, rather than the files themselves.
    pub has_top_folder: bool,
}

#[derive(PartialEq)]
pub enum Content {
    Bytes(Vec<u8>),
    /// A file of the problem, which may be too large to hold in memory.
    Copy(PathBuf),
}

impl Package {
    pub fn write(&self, target: &Path) -> io::Result<()> {
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        let is_zip = target
            .extension()
            .is_some_and(|own| ["zip", "kpp"].iter().any(|zip| own.eq_ignore_ascii_case(zip)));
        if is_zip { self.write_zip(target) } else { self.write_folder(target) }
    }

    fn write_folder(&self, folder: &Path) -> io::Result<()> {
        let parent = Path::new(".").join(folder.parent().unwrap_or(Path::new("")));
        let draft = tempfile::Builder::new().prefix(".gradebench-").tempdir_in(parent)?;
        let top = draft.path().join("package");
        for (name, content) in &self.files {
            let path = top.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&top))?;
            content.write(&mut File::create_new(&path)?)?;
            atomic_file::set_mode(&path, content.mode(name))?;
        }
        // This fails if the name has been taken since, unless by an empty folder.
        fs::rename(top, folder)
    }

    fn write_zip(&self, path: &Path) -> io::Result<()> {
        let top = Path::new(
            if self.has_top_folder { path.file_stem() } else { None }.unwrap_or_default(),
        );
        let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
        atomic_file::create(path, |file| {
            let mut zip = zip::ZipWriter::new(io::BufWriter::new(file));
            // DOMjudge finds a solution of several files by its folder's own entry.
            let folders = self.files.keys().flat_map(|name| name.ancestors().skip(1));
            for folder in folders.collect::<BTreeSet<_>>().into_iter().skip(1) {
                zip.add_directory(
                    top.join(folder).to_string_lossy(),
                    options.unix_permissions(0o755),
                )?;
            }
            for (name, content) in &self.files {
                let options = options.unix_permissions(content.mode(name));
                zip.start_file(top.join(name).to_string_lossy(), options)?;
                content.write(&mut zip)?;
            }
            zip.finish()?.flush()
        })
    }
}

impl Content {
    fn write(&self, to: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) => to.write_all(bytes),
            Self::Copy(path) => io::copy(&mut File::open(path)?, to).map(drop),
        }
    }

    fn mode(&self, name: &Path) -> u32 {
        let is_script = matches!(self, Self::Bytes(bytes) if bytes.starts_with(b"#!"));
        if is_script || name.ends_with("build") || name.ends_with("run") { 0o755 } else { 0o644 }
    }
}
