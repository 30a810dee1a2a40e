//! `trust`: letting a settings file reach outside its set, until it is edited.

use std::process::ExitCode;

use super::arguments::TrustArguments;
use super::{Error, output};
use crate::config::{TrustedFiles, parse_toml, read_text};
use crate::text::wording::{quoted, visible};

pub fn trust(arguments: &TrustArguments) -> Result<ExitCode, Error> {
    let (mut trusted, mut lines) = (TrustedFiles::open()?, Vec::new());
    for file in &arguments.files {
        if file.is_dir() {
            let folder = file.display();
            return Err(Error::Usage(format!(
                "{folder} is a folder; name the config.toml or problem.toml in it"
            )));
        }
        let text = read_text(file)?;
        parse_toml::<toml::Table>(file, &text)?;
        trusted.add(file, &text);
        lines.push(format!("trusted {}, until it is edited", file.display()));
    }
    if let Some(file) = &arguments.revoke {
        if !trusted.remove(file) {
            let file = file.display();
            return Err(Error::Usage(format!("{file} is not trusted; --list shows what is")));
        }
        lines.push(format!("{} is no longer trusted", file.display()));
    }
    if arguments.list {
        for (file, is_unchanged) in trusted.list() {
            let state = if is_unchanged { "" } else { " (edited or gone, so no longer trusted)" };
            lines.push(format!("{}{state}", quoted(file)));
        }
    } else {
        trusted.save()?;
    }
    let lines: Vec<String> = lines.iter().map(|line| visible(line.as_bytes())).collect();
    output::print(&lines).map(|()| ExitCode::SUCCESS)
}
