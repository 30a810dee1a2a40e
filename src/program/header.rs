//! Precompiled headers, each made of the `#include` lines that several C++ sources begin with.
//!
//! A source gets one only if it begins with those very lines, in that order. So the compiler reads
//! the same code with it and without it, and makes the same program. `bits/stdc++.h` is instead only
//! offered, through `-I`: the compiler takes it if nothing before it could change its meaning.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::compiler::{Compiler, expand};
use super::error::BuildError;
use super::files::Files;
use super::sources::Sources;
use crate::cache::{Cache, CacheKind, Key};
use crate::syntax::{Syntax, TokenKind};

const FILE_NAME: &str = "first_includes.h";

/// Only standard headers are precompiled, since they change with the compiler alone.
const QUICK: &str = "cassert cctype cfloat cinttypes climits cstdarg cstddef cstdint cstdio cstdlib \
    cstring ctime assert.h ctype.h float.h inttypes.h limits.h memory.h stdint.h stdio.h stdlib.h \
    string.h time.h";
const SLOW: &str = "algorithm array bitset chrono cmath complex deque fstream functional iomanip \
    iostream iterator limits list map math.h memory numeric optional queue random regex set sstream \
    stack stdexcept string tuple unordered_map unordered_set utility vector";

/// Rough times to read, in units of one more slow header. The first brings in what all of them share.
const FIRST_SLOW_COST: usize = 3;
const LARGEST_COST: usize = 12;
/// Precompiling takes about as long as reading the lines this many times.
const READS_TO_MAKE: usize = 3;

/// Some of the `#include` lines that a source begins with.
#[derive(Clone, PartialEq)]
pub struct Prefix {
    pub text: String,
    cost: usize,
    /// The name by which it is offered, if it is the header that includes all others.
    offered_as: Option<String>,
}

/// A precompiled header, and the flags by which a build uses it.
#[derive(Clone)]
pub struct Header {
    pub folder: PathBuf,
    pub flags: [OsString; 2],
}

/// What the sources of one command begin with, and which headers have been begun for them.
#[derive(Default)]
pub struct Demand {
    counted: HashSet<String>,
    sharers: HashMap<String, usize>,
    begun: HashSet<String>,
}

/// The prefixes that all files to compile share, and that may be worth precompiling, shortest first.
/// `largest` is the header that includes all others.
pub fn prefixes(sources: &Sources<'_>, largest: &str) -> Vec<Prefix> {
    let names_it = |text: &Vec<u8>| {
        let code = cpp().read(text);
        code.find(largest).chain(code.find(&format!("\"{largest}\""))).next().is_some()
    };
    if sources.files.values().any(names_it) {
        let (text, offered_as) = (format!("#include <{largest}>\n"), Some(largest.to_owned()));
        return vec![Prefix { text, cost: LARGEST_COST, offered_as }];
    }
    let is_among = |names: &str, name: &str| names.split(' ').any(|own| own == name);
    let of_unit = |unit| {
        let (mut all, mut text, mut cost) = (Vec::new(), String::new(), 0);
        for name in first_includes(sources.files.get(unit).map_or(&[], Vec::as_slice)) {
            let is_own = sources.files.keys().any(|own| own.ends_with(name));
            if is_own || !(is_among(QUICK, name) || is_among(SLOW, name)) {
                break;
            }
            text += &format!("#include <{name}>\n");
            if is_among(SLOW, name) {
                cost = FIRST_SLOW_COST.max(cost + 1);
                all.push(Prefix { text: text.clone(), cost, offered_as: None });
            }
        }
        all
    };
    let shared = |mut one: Vec<Prefix>, other: Vec<Prefix>| {
        one.retain(|prefix| other.contains(prefix));
        one
    };
    sources.units.iter().map(of_unit).reduce(shared).unwrap_or_default()
}

fn cpp() -> &'static Syntax {
    Syntax::of(Some("cpp"), Path::new(""))
}

/// The names in the `#include <...>` lines that come before any other code.
fn first_includes(text: &[u8]) -> Vec<&str> {
    let mut lines: Vec<std::ops::Range<usize>> = Vec::new();
    for token in cpp().tokens(text) {
        let word = &text[token.range()];
        match (token.kind, lines.last_mut()) {
            // Such a comment may not end where it seems to: `??/` is a backslash in strict standards.
            (TokenKind::Comment, _)
                if word.ends_with(b"\\") || memchr::memmem::find(word, b"??/").is_some() =>
            {
                break;
            }
            (TokenKind::Comment, _) => {}
            (TokenKind::Directive, _) => lines.push(token.range()),
            (_, Some(line)) if token.in_directive => line.end = token.range().end,
            _ => break,
        }
    }
    let name = |line: std::ops::Range<usize>| {
        let rest = str::from_utf8(&text[line][1..]).ok()?.trim_start().strip_prefix("include")?;
        rest.trim_start().strip_prefix('<')?.strip_suffix('>')
    };
    lines.into_iter().map_while(name).collect()
}

impl Demand {
    /// Counts a program once, however often it is announced or built.
    pub fn count(&mut self, sources: &Sources<'_>, prefixes: &[Prefix]) {
        if self.counted.insert(sources.key(Key::new()).hex()) {
            for prefix in prefixes {
                *self.sharers.entry(prefix.text.clone()).or_default() += 1;
            }
        }
    }

    /// The one of a counted program's `prefixes` that saves the most time, if any pays. The caller
    /// must then make it.
    pub fn claim<'a>(
        &mut self,
        prefixes: &'a [Prefix],
        is_stored: impl Fn(&Prefix) -> bool,
    ) -> Option<&'a Prefix> {
        let best = prefixes.iter().rfind(|own| self.begun.contains(&own.text) || is_stored(own));
        let saved = best.map_or(0, |prefix| prefix.cost);
        let gain = |prefix: &Prefix| {
            let saving = self.sharers[&prefix.text] * prefix.cost.saturating_sub(saved);
            saving.saturating_sub(READS_TO_MAKE * prefix.cost)
        };
        let chosen = prefixes.iter().filter(|own| gain(own) > 0).max_by_key(|own| gain(own))?;
        self.begun.insert(chosen.text.clone());
        // Those that it serves have no use for a shorter one.
        let served = self.sharers[&chosen.text];
        for shorter in prefixes.iter().take_while(|own| *own != chosen) {
            self.sharers.entry(shorter.text.clone()).and_modify(|n| *n = n.saturating_sub(served));
        }
        Some(chosen)
    }
}

/// Compiles the header with the very flags of `command`. If the compiler cannot, the entry is
/// left empty, so that it is not tried again.
pub fn make(
    cache: &Cache,
    key: &Key,
    compiler: &Compiler<'_>,
    command: &[String],
    prefix: &Prefix,
) -> Result<(), BuildError> {
    let as_header = || ["-x", "c++-header", FILE_NAME].map(OsString::from).into();
    let lists = [
        ("{sources}", as_header()),
        ("{source}", as_header()),
        ("{includes}", Vec::new()),
        ("{link}", Vec::new()),
    ];
    let mut command = expand(command, &lists);
    command.push("-c".into());
    let files = Files::from([(FILE_NAME.into(), prefix.text.clone().into_bytes())]);
    let workspace = compiler.run(command, &files)?;
    let made = workspace.files().into_iter().find(|name| name != Path::new(FILE_NAME));

    cache.save(CacheKind::Header, key, &(), |folder| {
        let Some(made) = made.filter(|_| workspace.execution.succeeded()) else {
            return Ok(());
        };
        let name = prefix.offered_as.as_deref().unwrap_or(FILE_NAME);
        workspace.copy_out(&made, &folder.join(format!("{name}.gch")))?;
        // The compiler reads this where it cannot use the other, as at a second `#include`.
        let onward = format!("#pragma GCC system_header\n#include_next <{name}>\n");
        fs::write(
            folder.join(name),
            if prefix.offered_as.is_some() { &onward } else { &prefix.text },
        )
    })?;
    Ok(())
}

/// `None` unless it has been made.
pub fn load(cache: &Cache, key: &Key, prefix: &Prefix) -> Option<Header> {
    let folder = cache.load::<()>(CacheKind::Header, key)?.files;
    let (flag, path) = match prefix.offered_as {
        Some(_) => ("-I", folder.clone()),
        None => ("-include", folder.join(FILE_NAME)),
    };
    path.exists().then(|| Header { folder, flags: [flag.into(), path.into()] })
}

#[cfg(test)]
mod tests {
    use super::first_includes;

    #[test]
    fn only_plain_includes_before_any_other_code_count() {
        for (text, names) in [
            (
                "/* a\r\n */ #include<map> // b\r\n # include <a/b.h>\nint x;\n#include <set>",
                "map a/b.h",
            ),
            ("#include <map>\n#define int long\n#include <set>", "map"),
            ("#include \"own.h\"\n#include <set>", ""),
            ("#if 0\n#include <set>\n#endif", ""),
            ("// off \\\n#include <set>", ""),
            ("// a\r#define X\n#include <set>", ""),
            ("// why??/\n#include <set>", ""),
            ("#include <set> int x;", ""),
        ] {
            assert_eq!(first_includes(text.as_bytes()).join(" "), names, "{text}");
        }
    }
}
