//! Why a program failed, where a setting or an install would fix it. It is a guess, like a hint,
//! but in a form by which the failures of a whole class can be grouped.

use serde::{Deserialize, Serialize};

/// Every text here has been through [`crate::text::wording`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Cause {
    /// It uses files, and the problem has the standard streams.
    NamedFiles {
        input: Option<String>,
        output: Option<String>,
    },
    /// It uses other files than the problem's.
    MisnamedFiles {
        input: Option<String>,
        output: Option<String>,
    },
    /// It uses the standard streams, and the problem has files.
    StandardStreams,
    /// It opens a file that lies in the problem's folder.
    DataFile {
        name: String,
    },
    /// It chooses its files by the macro `name`, and would choose well with `defines`.
    Macro {
        name: String,
        defines: Vec<String>,
    },
    /// A module, a header or a library.
    MissingModule {
        name: String,
    },
    /// It builds under this standard, but not under the stated one.
    Standard {
        name: String,
    },
    /// Its output is right, and its exit code is not 0.
    ExitCode,
    /// Its output ends with the answer.
    Prompts,
    /// The numbers in its output are the answer's.
    Labels,
    LetterCase,
    Whitespace,
    Rounding {
        digits: u8,
    },
    /// In a report that a later release saved.
    #[serde(other)]
    Other,
}

/// The value of a setting.
enum Value {
    True,
    Text(String),
    List(Vec<String>),
}

impl Cause {
    /// The `extract` pattern that keeps only the numbers.
    pub const NUMBERS: &str = "-?[0-9]+(?:[.][0-9]+)?";

    /// Whether it says only that one output would pass, and nothing of the program's other tests.
    pub fn is_about_one_output(&self) -> bool {
        use Cause::{ExitCode, Labels, LetterCase, Prompts, Rounding, Whitespace};
        matches!(self, ExitCode | Prompts | Labels | LetterCase | Whitespace | Rounding { .. })
    }

    /// The flags that fix it.
    pub fn flags(&self) -> Option<String> {
        self.remedy(" ", |key, value| {
            let flag = format!("--{}", key.replace("standard", "std").replace('_', "-"));
            let text = match value {
                Value::True => return flag,
                Value::Text(text) => text,
                Value::List(items) => items.join(","),
            };
            format!("{flag} {}", shlex::try_quote(&text).unwrap_or_default())
        })
    }

    /// The same, as lines of a `problem.toml`.
    pub fn keys(&self) -> Option<String> {
        self.remedy(" and ", |key, value| {
            let value: toml::Value = match value {
                Value::True => true.into(),
                Value::Text(text) => text.into(),
                Value::List(items) => items.into(),
            };
            format!("`{key} = {value}`")
        })
    }

    fn remedy(&self, between: &str, write: impl Fn(&str, Value) -> String) -> Option<String> {
        let text = |text: &str| Value::Text(text.to_owned());
        let settings = match self {
            Self::NamedFiles { input, output } | Self::MisnamedFiles { input, output } => {
                let files = [("input_file", input), ("output_file", output)].into_iter();
                let files = files.filter_map(|(key, name)| Some((key, name.as_deref()?)));
                if files.clone().any(|(_, name)| name.contains('/')) {
                    return None;
                }
                files.map(|(key, name)| (key, text(name))).collect()
            }
            Self::DataFile { name } => vec![("files", Value::List(vec![name.clone()]))],
            Self::Macro { defines, .. } => vec![("defines", Value::List(defines.clone()))],
            Self::Standard { name } => vec![("standard", text(name))],
            Self::ExitCode => vec![("exit_code", text("ignore"))],
            Self::Prompts => vec![("compare", text("ending"))],
            Self::Labels => vec![("extract", text(Self::NUMBERS))],
            Self::LetterCase => vec![("ignore_case", Value::True)],
            Self::Whitespace => vec![("compare", text("tokens"))],
            Self::Rounding { digits } => vec![("tolerance", text(&format!("1e-{digits}")))],
            Self::StandardStreams | Self::MissingModule { .. } | Self::Other => return None,
        };
        let written: Vec<String> =
            settings.into_iter().map(|(key, value)| write(key, value)).collect();
        Some(written.join(between))
    }
}
