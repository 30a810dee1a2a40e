//! Finding the problems at a path: marked folders by their marker, and bare ones by where
//! their tests lie.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::listing::{self, Listed};
use super::naming::{self, Naming, Role};
use super::{Layout, LoadError, LoadOptions, marked, plain};
use crate::files::archive;
use crate::files::paths::{name_of, normalize, shorten};
use crate::files::temp_area::TempArea;
use crate::problem::Place;
use crate::report::{Code, Finding};
use crate::text::natural_order;

/// A problem that is found but not yet read.
#[derive(Clone)]
pub struct Site {
    pub place: Place,
    pub layout: &'static Layout,
    /// The paths that the user gave; only tests at or below one of them are run.
    pub chosen: Vec<PathBuf>,
    /// A bare problem's files. A marked one lists its own.
    pub files: Vec<Listed>,
    /// Which of the folder's several problems this is, and its name.
    pub part: Option<(usize, String)>,
    /// The folder that its zip was unpacked into, if it came in one.
    pub unpacked_in: Option<PathBuf>,
}

impl Site {
    pub fn name(&self) -> String {
        self.part.as_ref().map_or_else(|| name_of(&self.place.folder), |(_, name)| name.clone())
    }

    fn into_parts(self) -> Vec<Self> {
        let names = (self.layout.parts)(&self.place.folder);
        if names.is_empty() {
            return vec![self];
        }
        names
            .into_iter()
            .enumerate()
            .map(|part| Self { part: Some(part), ..self.clone() })
            .collect()
    }
}

/// Where the search may look: the real disk, or an unpacked zip.
struct Ground {
    top: PathBuf,
    zip: Option<PathBuf>,
}

pub fn sites(
    given: &Path,
    options: &LoadOptions<'_>,
    temp: &TempArea,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Site>, LoadError> {
    let (ground, path) = Ground::reach(given, temp)?;
    let is_folder =
        path.metadata().map_err(|error| LoadError::Open(given.to_owned(), error))?.is_dir();
    let site = |folder: &Path, layout, files| Site {
        place: ground.place(folder),
        layout,
        chosen: vec![path.clone()],
        files,
        part: None,
        unpacked_in: ground.zip.as_ref().map(|_| ground.top.clone()),
    };

    let above = path
        .ancestors()
        .skip(usize::from(!is_folder))
        .take_while(|folder| folder.starts_with(&ground.top));
    if let Some((folder, layout)) =
        above.into_iter().find_map(|folder| Some((folder, marked(folder)?)))
    {
        let mut site = site(folder, layout, Vec::new());
        if path.parent() == Some(folder) && is_settings_file(&path) {
            site.chosen = vec![folder.to_owned()];
        }
        return Ok(site.into_parts());
    }

    // One file is a test of the folder that holds it.
    let root = if is_folder { &path } else { path.parent().unwrap_or(&path) };
    let mut sites = Vec::new();
    let listing = listing::list(root, |folder| {
        !is_folder
            || options.config.scope.starts_submissions(folder)
            || marked(folder).map(|layout| sites.push(site(folder, layout, Vec::new()))).is_some()
    });
    findings.extend(
        listing.faults.into_iter().map(|(path, finding)| finding.at(ground.place(&path).shown)),
    );

    let naming = Naming::new([options.flags, options.defaults]).map_err(LoadError::Patterns)?;
    let mut bare: BTreeMap<&Path, Vec<Listed>> = BTreeMap::new();
    for file in &listing.files {
        bare.entry(owner(root, &file.path)).or_default().push(file.clone());
    }
    for (folder, files) in bare {
        let is_test = |file: &Listed| {
            let parsed = naming.parse(file.path.strip_prefix(folder).unwrap_or(&file.path));
            (is_folder || file.path == path)
                && parsed.is_some_and(|parsed| {
                    parsed.role != Role::Unmarked && !naming::is_lookalike(&file.path)
                })
        };
        if files.iter().any(is_test) {
            sites.push(site(folder, &plain::BARE, files));
        } else if is_folder {
            let zips = files.iter().filter(|file| archive::is_zip(&file.path));
            let unopened = Finding::warning(Code::NotChecked, "is a zip, and was not opened")
                .hint("give it as a PATH if it holds a problem");
            findings.extend(zips.map(|file| unopened.clone().at(ground.place(&file.path).shown)));
            // It may have been the way to a whole problem.
            let lost = files.into_iter().filter(|file| file.path.extension().is_none());
            findings.extend(
                lost.filter_map(|file| Some(file.fault?.at(ground.place(&file.path).shown))),
            );
        }
    }
    if sites.is_empty() && is_folder && options.allows_empty {
        sites.push(site(root, &plain::BARE, Vec::new()));
    } else if sites.is_empty() {
        return Err(LoadError::NoTests(given.to_owned(), advice(&path, is_folder, findings)));
    }
    sites.sort_by_cached_key(|site| natural_order::key(&site.place.folder.to_string_lossy()));
    Ok(sites.into_iter().flat_map(Site::into_parts).collect())
}

impl Ground {
    /// Unpacks the zip that `given` is or leads into, if any, and returns the real path.
    fn reach(given: &Path, temp: &TempArea) -> Result<(Self, PathBuf), LoadError> {
        let path = normalize(given);
        let Some(zip) = path.ancestors().find(|part| archive::is_zip(part)) else {
            return Ok((Self { top: "/".into(), zip: None }, path));
        };
        let unpack = || {
            // A problem at the top of a zip is named after the zip.
            let top = temp.new_folder()?.join(zip.file_stem().unwrap_or_default());
            std::fs::create_dir(&top)?;
            archive::unpack(zip, &top).map(|()| top)
        };
        let top = unpack().map_err(|error| LoadError::Zip(shorten(zip), error))?;
        let inside = normalize(&top.join(path.strip_prefix(zip).unwrap_or(&path)));
        Ok((Self { top, zip: Some(zip.to_owned()) }, inside))
    }

    fn place(&self, folder: &Path) -> Place {
        let in_zip =
            self.zip.as_ref().map(|zip| zip.join(folder.strip_prefix(&self.top).unwrap_or(folder)));
        Place {
            folder: folder.to_owned(),
            in_zip: in_zip.is_some(),
            shown: shorten(in_zip.as_deref().unwrap_or(folder)),
        }
    }
}

/// To name one of these is to name its problem.
fn is_settings_file(path: &Path) -> bool {
    let endings = ["cdf", "xml", "toml", "yaml", "yml"];
    path.extension().is_some_and(|own| endings.iter().any(|ending| own == *ending))
}

/// The folder of the bare problem that `file` belongs to. It is never above `root`.
fn owner<'a>(root: &Path, file: &'a Path) -> &'a Path {
    let mut owner = file.parent().unwrap_or(file);
    let depth = owner.iter().count().saturating_sub(root.iter().count());
    for folder in owner.ancestors().take(depth) {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        if naming::holds_tests_at_any_depth(&name)
            || (folder == owner && (naming::may_be_part_of_a_problem(&name) || is_one_test(folder)))
        {
            owner = folder.parent().unwrap_or(folder);
        }
    }
    owner
}

/// Whether `folder` is like `Test01`, and holds a single input.
fn is_one_test(folder: &Path) -> bool {
    let name = name_of(folder).to_lowercase();
    let word = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_input = |file: &PathBuf| {
        let parsed = Naming::BUILT_IN.parse(name_of(file).as_ref());
        parsed.is_some_and(|parsed| parsed.role == Role::Input)
    };
    word.len() < name.len()
        && ["test", "case", "testcase"].contains(&word.trim_end_matches(['_', '-', ' ']))
        && listing::children(folder).into_iter().filter(is_input).take(2).count() == 1
}

fn advice(path: &Path, is_folder: bool, findings: &[Finding]) -> String {
    if let Some(fault) = findings.last() {
        format!("{} {}", fault.path.as_deref().unwrap_or_default(), fault.sentence())
    } else if !is_folder {
        "PATH must be a folder or a zip of tests; pass the solution with -s".to_owned()
    } else if naming::folder_role(&name_of(path)).is_some() {
        "give the folder above it, which holds both inputs and answers".to_owned()
    } else {
        "inputs are named like 1.in or input1.txt, and answers like 1.out; for other names, pass --input-pattern and --answer-pattern, such as '*.txt' and '*.out'".to_owned()
    }
}
