//! Telling from its path whether a file is an input or an answer, and of which test.
//! Every naming style is a row in one of the tables here.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::config::{NamePattern, Settings};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    Answer,
    /// The answer too, unless there is an [`Role::Answer`]: then it is some program's output.
    Output,
    /// No word says what it is. It is an input if it has an answer, as Polygon's `01` has `01.a`.
    Unmarked,
}

/// Where in a file's name a word may stand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spot {
    /// `1.in`, `1.in.txt`
    Extension,
    /// `task.in.2h`, `task.in1`
    Middle,
    /// `input1.txt`, `in1`, `input.01`, `input.dat`
    Start,
    /// `1_in.txt`, `case-input-1.txt`
    Word,
    /// `I.1`
    Initial,
    /// `in/1.txt`
    Folder,
}

use Spot::{Extension, Folder, Initial, Middle, Start, Word};

const ANYWHERE: &[Spot] = &[Extension, Middle, Start, Word, Folder];

#[rustfmt::skip]
const WORDS: &[(&str, Role, &[Spot])] = &[
    ("in", Role::Input, ANYWHERE),
    ("input", Role::Input, ANYWHERE),
    ("inp", Role::Input, &[Extension, Start]),
    ("inputs", Role::Input, &[Folder]),
    ("i", Role::Input, &[Initial]),
    ("out", Role::Output, ANYWHERE),
    ("output", Role::Output, ANYWHERE),
    ("outputs", Role::Output, &[Folder]),
    ("ou", Role::Output, &[Middle]),
    ("o", Role::Output, &[Initial]),
    ("ans", Role::Answer, ANYWHERE),
    ("answer", Role::Answer, ANYWHERE),
    ("answers", Role::Answer, &[Folder]),
    ("expected", Role::Answer, ANYWHERE),
    ("expected_output", Role::Answer, &[Folder]),
    ("a", Role::Answer, &[Extension]),
    ("ok", Role::Answer, &[Extension]),
    ("sol", Role::Answer, &[Extension]),
    ("exp", Role::Answer, &[Extension]),
    ("expect", Role::Answer, &[Extension]),
];

/// The answer's word for each input word, where no pair in the folder shows another.
const USUAL_ANSWER_WORDS: [(&str, &str); 5] =
    [("in", "out"), ("input", "output"), ("inp", "out"), ("inputs", "outputs"), ("i", "o")];

/// Extensions that say nothing, and are no part of a test's name.
const PLAIN_EXTENSIONS: [&str; 2] = ["txt", "dat"];

/// Such a file is a test only in a folder of inputs or answers, and with a partner.
#[rustfmt::skip]
const NEVER_TESTS: &[&str] = &[
    "c", "cc", "cpp", "cxx", "h", "hpp", "py", "pyc", "java", "class", "jar", "kt", "rs", "go", "js", "pas", "cs",
    "sh", "bat", "exe", "md", "tex", "pdf", "html", "png", "jpg", "svg", "yaml", "yml", "toml", "xml", "zip", "gz",
    "spec", "desc", "hint", "interaction", "download", "statement", "log",
];

const TEST_ROOTS: [&str; 3] = ["tests", "test", "data"];
#[rustfmt::skip]
const PARTS: &[&str] = &[
    "sample", "samples", "secret", "testdata", "test_data", "testcases", "test_cases", "test-cases", "pretests",
];
const NUMBERED_PARTS: [&str; 5] = ["subtask", "sub", "st", "group", "batch"];
/// These also name folders of problems, so they count only when tests lie right in them.
#[rustfmt::skip]
const POSSIBLE_PARTS: &[&str] = &[
    "example", "examples", "public", "private", "hidden", "visible", "invisible", "shown", "provided", "unseen",
    "small", "medium", "large", "big", "manual", "random", "cases",
];

const SAMPLE_WORDS: [&str; 6] = ["sample", "samples", "samp", "example", "examples", "dummy"];
const HIDDEN_WORDS: [&str; 5] = ["hidden", "secret", "private", "invisible", "unseen"];
/// These say nothing about what a test holds.
const FILLER_WORDS: [&str; 7] = ["test", "tests", "case", "cases", "data", "subtask", "sub"];

#[derive(Debug)]
pub struct Parsed {
    pub role: Role,
    /// The test's name: the path, less what says input or answer.
    pub name: Vec<u8>,
    /// Where in the path the words are that say so.
    pub words: Vec<Range<usize>>,
}

/// The built-in styles, or the user's own two patterns.
pub struct Naming<'a>(Option<(&'a NamePattern, &'a NamePattern)>);

impl<'a> Naming<'a> {
    pub const BUILT_IN: Self = Self(None);

    /// The first of `settings` that gives a pattern wins.
    pub fn new<const N: usize>(settings: [&'a Settings; N]) -> Result<Self, &'static str> {
        let input = settings.iter().find_map(|settings| settings.input_pattern.as_ref());
        match (input, settings.iter().find_map(|settings| settings.answer_pattern.as_ref())) {
            (None, None) => Ok(Self(None)),
            (Some(input), Some(answer)) if input != answer => Ok(Self(Some((input, answer)))),
            _ => Err("`input_pattern` and `answer_pattern` must both be given, and differ"),
        }
    }

    pub fn patterns(&self) -> Option<[NamePattern; 2]> {
        self.0.map(|(input, answer)| [input.clone(), answer.clone()])
    }

    /// `path` is below the problem's folder. `None` if the file cannot be a test's.
    pub fn parse(&self, path: &Path) -> Option<Parsed> {
        if self.0.is_none() && super::test_extras::is_extra(path) {
            return None;
        }
        let path = path.as_os_str().as_bytes();
        let Some((input, answer)) = self.0 else {
            return parse_by_words(path);
        };
        // `*.txt` also fits what `*.out.txt` does, so the longer pattern goes first.
        let mut patterns = [(input, Role::Input), (answer, Role::Answer)];
        patterns.sort_by_key(|(pattern, _)| {
            std::cmp::Reverse(pattern.before.len() + pattern.after.len())
        });
        patterns.into_iter().find_map(|(pattern, role)| parse_by_pattern(path, pattern, role))
    }

    /// The path for the answer to `input`, in the style of `model`, a pair from the same problem.
    pub fn answer_path(&self, input: &Path, model: Option<(&Path, &Path)>) -> PathBuf {
        let words_of = |path: &Path| -> Vec<Vec<u8>> {
            let words = self.parse(path).map(|parsed| parsed.words).unwrap_or_default();
            words.into_iter().map(|word| path.as_os_str().as_bytes()[word].to_vec()).collect()
        };
        let own = words_of(input);
        let model = model.map(|(input, answer)| (words_of(input), words_of(answer)));
        let new = match (self.0, model) {
            (Some((_, answer)), _) => {
                vec![answer.before.clone().into(), answer.after.clone().into()]
            }
            (_, Some((_, answer))) if own.is_empty() => {
                let ending = answer.last().map_or(&b"a"[..], Vec::as_slice);
                return OsStr::from_bytes(&[input.as_os_str().as_bytes(), ending].join(&b'.'))
                    .into();
            }
            (_, Some((input, answer))) if input == own && answer.len() == own.len() => answer,
            _ => own.iter().map(|word| usual_answer_word(word)).collect(),
        };
        let mut path = input.as_os_str().as_bytes().to_vec();
        let places = self.parse(input).map(|parsed| parsed.words).unwrap_or_default();
        for (place, word) in places.into_iter().zip(new).rev() {
            path.splice(place, word);
        }
        OsStr::from_bytes(&path).into()
    }
}

fn parse_by_pattern(path: &[u8], pattern: &NamePattern, role: Role) -> Option<Parsed> {
    let (before, after) = (pattern.before.as_bytes(), pattern.after.as_bytes());
    let end = path
        .len()
        .checked_sub(after.len())
        .filter(|end| path[*end..].eq_ignore_ascii_case(after))?;
    let mut starts = (0..end).rev().filter(|at| *at == 0 || path[at - 1] == b'/');
    let start = starts.find(|at| {
        at + before.len() < end && path[*at..][..before.len()].eq_ignore_ascii_case(before)
    })?;
    let name =
        [&path[below_test_root(path).min(start)..start], &path[start + before.len()..end]].concat();
    Some(Parsed { role, name, words: vec![start..start + before.len(), end..path.len()] })
}

fn parse_by_words(path: &[u8]) -> Option<Parsed> {
    let file_start = memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1);
    let (mut role, mut name, mut words) = (None, Vec::new(), Vec::new());
    let mut at = below_test_root(path);
    for folder in path[at..file_start].split_inclusive(|byte| *byte == b'/') {
        match role_of(&folder[..folder.len() - 1], Folder) {
            Some(found) => {
                role = Some(found);
                words.push(at..at + folder.len() - 1);
            }
            None => name.extend(folder),
        }
        at += folder.len();
    }

    let (stem, extension) = split_extension(&path[file_start..]);
    let is_compressed = super::listing::is_compressed_test(Path::new(OsStr::from_bytes(path)));
    if (is_one_of(extension, NEVER_TESTS) && role.is_none() && !is_compressed)
        || stem.eq_ignore_ascii_case(b"readme")
    {
        return None;
    }
    let file = if is_one_of(extension, &PLAIN_EXTENSIONS) { stem } else { &path[file_start..] };
    match find_word(file) {
        Some((found, word)) => {
            // The separator on one side goes with the word.
            let (before, after) = (&file[..word.start], &file[word.end..]);
            let after_is_set_off = after.first().is_none_or(is_separator);
            name.extend(if after_is_set_off {
                &before[..before.len().saturating_sub(1)]
            } else {
                before
            });
            name.extend(if before.is_empty() && after_is_set_off {
                after.get(1..).unwrap_or_default()
            } else {
                after
            });
            words.push(file_start + word.start..file_start + word.end);
            // `output/1.ans` is an answer, and so is `expected/1.out`.
            role = Some(if role == Some(Role::Answer) && found == Role::Output {
                Role::Answer
            } else {
                found
            });
        }
        None if role.is_some() => name.extend(file),
        None => name.extend(&path[file_start..]),
    }
    // `input.txt` has no name of its own, and takes its folder's.
    if name.pop_if(|last| *last == b'/').is_none() && name.is_empty() {
        name.extend(b"input");
    }
    Some(Parsed { role: role.unwrap_or(Role::Unmarked), name, words })
}

/// The word in a file's name that says input or answer. Stems hold dots, so the last one wins.
fn find_word(file: &[u8]) -> Option<(Role, Range<usize>)> {
    let mut end = file.len();
    for run in file.chunk_by(|a, b| is_letter(*a) == is_letter(*b)).rev() {
        let word = end - run.len()..end;
        end = word.start;
        let (before, after) = (&file[..word.start], &file[word.end..]);
        let is_numbered =
            after.iter().find(|byte| !is_separator(byte)).is_some_and(u8::is_ascii_digit);
        let has_other_extension =
            split_extension(after).1.first().is_some_and(u8::is_ascii_alphabetic);
        let spot = match (before.last(), after.first()) {
            (Some(b'.'), None) => Extension,
            (Some(b'.'), Some(next)) if *next == b'.' || next.is_ascii_digit() => Middle,
            _ if has_other_extension => continue,
            (None, Some(b'.')) if run.len() == 1 && is_numbered => Initial,
            (None, _) if after.is_empty() || is_numbered || run.len() > 2 => Start,
            (Some(b'_' | b'-'), _) if after.is_empty() || is_numbered => Word,
            _ => continue,
        };
        if let Some(role) = role_of(run, spot) {
            return Some((role, word));
        }
    }
    None
}

fn role_of(word: &[u8], spot: Spot) -> Option<Role> {
    let fits = |(known, _, spots): &&(&str, Role, &[Spot])| {
        word.eq_ignore_ascii_case(known.as_bytes()) && spots.contains(&spot)
    };
    WORDS.iter().find(fits).map(|(_, role, _)| *role)
}

fn usual_answer_word(input_word: &[u8]) -> Vec<u8> {
    let known = USUAL_ANSWER_WORDS
        .iter()
        .find(|(input, _)| input_word.eq_ignore_ascii_case(input.as_bytes()));
    let mut word = known.map_or("out", |(_, answer)| answer).as_bytes().to_vec();
    if input_word.iter().all(u8::is_ascii_uppercase) {
        word.make_ascii_uppercase();
    } else if input_word.first().is_some_and(u8::is_ascii_uppercase) {
        word[0].make_ascii_uppercase();
    }
    word
}

/// Where the part of `path` starts that is below `tests/`, `test/` or `data/`.
fn below_test_root(path: &[u8]) -> usize {
    memchr::memchr(b'/', path)
        .filter(|slash| is_one_of(&path[..*slash], &TEST_ROOTS))
        .map_or(0, |slash| slash + 1)
}

fn split_extension(name: &[u8]) -> (&[u8], &[u8]) {
    memchr::memrchr(b'.', name).map_or((name, b""), |dot| (&name[..dot], &name[dot + 1..]))
}

fn is_one_of(word: &[u8], list: &[&str]) -> bool {
    list.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || !byte.is_ascii()
}

fn is_separator(byte: &u8) -> bool {
    matches!(byte, b'.' | b'_' | b'-' | b' ')
}

pub fn folder_role(name: &str) -> Option<Role> {
    role_of(name.as_bytes(), Folder)
}

/// Whether everything below a folder of this name belongs to the folder above it.
pub fn holds_tests_at_any_depth(name: &str) -> bool {
    let word = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_numbered_part = word.len() < name.len()
        && is_one_of(word.trim_end_matches(['_', '-', ' ']).as_bytes(), &NUMBERED_PARTS);
    is_numbered_part
        || is_one_of(name.as_bytes(), &TEST_ROOTS)
        || is_one_of(name.as_bytes(), PARTS)
        || folder_role(name).is_some()
}

/// `hidden`, and likewise `hidden_tests` or `visible-cases`.
pub fn may_be_part_of_a_problem(name: &str) -> bool {
    let is_part = |word: &str| {
        is_one_of(word.as_bytes(), POSSIBLE_PARTS) || is_one_of(word.as_bytes(), PARTS)
    };
    let (first, rest) = name.split_once(['_', '-', ' ']).unwrap_or((name, "tests"));
    is_part(first) && is_one_of(rest.as_bytes(), &["tests", "test", "cases", "testcases"])
}

/// Whether a test's name says that it is a sample, and says nothing else: `sample/9`,
/// `00_example_a` and `sum.dummy.1` do, and `counter-example` and `hidden/example1` do not.
/// A sample is shown to students, so a name in doubt is a hidden test's.
pub fn is_sample(test_name: &str, problem_name: &str) -> bool {
    fn words(text: &str) -> impl Iterator<Item = &[u8]> {
        text.split(|c: char| !c.is_alphabetic()).map(str::as_bytes)
    }
    let is_filler = |word: &[u8]| {
        word.len() <= 1
            || is_one_of(word, &FILLER_WORDS)
            || words(problem_name).any(|own| own.eq_ignore_ascii_case(word))
    };
    let says_sample = |piece: &str| {
        words(piece).any(|word| is_one_of(word, &SAMPLE_WORDS))
            && words(piece).all(|word| is_one_of(word, &SAMPLE_WORDS) || is_filler(word))
    };
    !words(test_name).any(|word| is_one_of(word, &HIDDEN_WORDS))
        && test_name.split(['/', '.']).any(says_sample)
}

/// Whether a file with no partner only looks like a test's: a compiler's `a.out`, a static
/// library, LaTeX's bookmarks, a build system's template, or a script in an `in/` folder.
pub fn is_lookalike(path: &Path) -> bool {
    const TEMPLATES: [&str; 5] =
        ["makefile.in", "manifest.in", "requirements.in", "configure.in", "config.h.in"];
    let name: Cow<'_, str> = path.file_name().unwrap_or_default().to_string_lossy();
    let is_never_a_test = is_one_of(split_extension(name.as_bytes()).1, NEVER_TESTS)
        && !super::listing::is_compressed_test(path);
    if is_never_a_test || is_one_of(name.as_bytes(), &TEMPLATES) {
        return true;
    }
    if !(name.ends_with(".out") || name.ends_with(".a")) {
        return false;
    }
    let start = crate::text::text_file::read_start(path, 9).unwrap_or_default();
    let signatures: [&[u8]; 4] = [b"\x7FELF", b"\xCF\xFA\xED\xFE", b"!<arch>", b"\\BOOKMARK"];
    signatures.iter().any(|signature| start.starts_with(signature))
        || path.with_extension("aux").exists()
}
