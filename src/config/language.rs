//! The keys of a `[languages.NAME]` table. The built-in languages are written in the same keys.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::build::Standard;
use super::values::{CommandLine, Size};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LanguageSettings {
    /// A language to take every key from that is not set here, but for `extensions` and `shebang`.
    pub like: Option<String>,
    pub extensions: Option<Vec<String>>,
    /// How the names of the interpreters start that mean this language on a `#!` line.
    pub shebang: Option<Vec<String>>,
    pub compile: Option<CommandLine>,
    pub run: Option<CommandLine>,
    pub version: Option<CommandLine>,
    /// Prints the installation's prefixes, one on a line, the one with the real tools first.
    pub home: Option<CommandLine>,
    pub readable: Option<Vec<PathBuf>>,
    pub env: Option<BTreeMap<String, String>>,
    pub children: Option<bool>,
    pub time_factor: Option<f64>,
    pub extra_memory: Option<Size>,
    /// What the runtime prints when it runs out of memory.
    pub out_of_memory: Option<Vec<String>>,
    pub imports: Option<Vec<ImportRule>>,
    /// Endings of files that may be imported, besides `extensions`.
    pub headers: Option<Vec<String>>,
    /// A header worth precompiling, for commands that have `{includes}`.
    pub precompile: Option<String>,
    /// A program that does nothing. If it fails, the fault is the machine's.
    pub sample: Option<String>,
    /// A program whose build fills the compiler's own cache, which every later build starts with.
    pub warm_up: Option<String>,
    /// Prints the folders that libraries are installed in, one on a line. A line `NAME=VALUE` sets
    /// a variable that programs need in order to find them.
    pub libraries: Option<CommandLine>,
    /// Regular expressions for what the compiler or the runtime prints when a header, a module or
    /// a library is absent. The first group is its name.
    pub missing: Option<Vec<String>>,
    /// What the runtime prints when a thread dies of an error but the program goes on.
    pub thread_crash: Option<Vec<String>>,
    /// A regular expression for the names, less the extension, that a main file cannot have.
    pub awkward_names: Option<String>,
    /// How a flag that names a standard starts.
    pub standard_flag: Option<String>,
    /// The standard that `compile` asks for, then the others to try.
    pub standards: Option<Vec<Standard>>,
    pub implied_standard: Option<ImpliedStandard>,
    /// The flag that defines the macro `{name}`, and the one that also gives it a `{value}`.
    pub define_flags: Option<[String; 2]>,
    /// Flags to add to `compile` if this compiler takes them without a warning.
    pub optional_flags: Option<CommandLine>,
    /// The flags that `sanitize` adds.
    pub sanitize: Option<CommandLine>,
}

/// The standard to try first for a source whose name or text fits a regular expression.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ImpliedStandard {
    pub pattern: String,
    pub standard: Standard,
}

/// How a source names other local files.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ImportRule {
    /// A regular expression whose first group is a name, or several with commas between.
    pub pattern: String,
    /// Where the file may be: `{name}` is the name, and `{path}` the same with `/` for each dot.
    pub files: Vec<String>,
    /// Look in `include_dirs` alone, and not beside the source.
    #[serde(default)]
    pub library: bool,
    /// Also take a file whose name differs in letter case, or that lies in another of the
    /// program's folders.
    #[serde(default)]
    pub loose: bool,
}

impl LanguageSettings {
    /// These settings, with `base`'s wherever a key is not set.
    pub fn or(self, base: &Self) -> Self {
        macro_rules! merged {
            ($($key:ident),*) => { Self { $($key: self.$key.or_else(|| base.$key.clone())),* } };
        }
        merged!(
            like,
            extensions,
            shebang,
            compile,
            run,
            version,
            home,
            readable,
            env,
            children,
            time_factor,
            extra_memory,
            out_of_memory,
            imports,
            headers,
            precompile,
            sample,
            warm_up,
            libraries,
            missing,
            thread_crash,
            awkward_names,
            standard_flag,
            standards,
            implied_standard,
            define_flags,
            optional_flags,
            sanitize
        )
    }
}
