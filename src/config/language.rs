//! The keys of a `[languages.NAME]` table. The built-in languages are written in the same keys.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use super::{CommandLine, Size};

#[derive(Clone, Debug, Default, Deserialize)]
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
}

/// How a source names other local files.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ImportRule {
    /// A regular expression whose first group is a name, or several with commas between.
    pub pattern: String,
    /// Where the file may be: `{name}` is the name, and `{path}` the same with `/` for each dot.
    pub files: Vec<String>,
    /// Look in `include_dirs` alone, and not beside the source.
    #[serde(default)]
    pub library: bool,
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
            sample
        )
    }
}
