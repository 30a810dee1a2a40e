//! `completions` and `man`: the command line, described for a shell and for `man`.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::Error;
use super::command_line::Arguments;
use super::output::unless_closed;

pub fn completions(shell: Shell) -> Result<ExitCode, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "gradebench", &mut script);
    print(&script)
}

/// One page, with a section for each command.
pub fn man() -> Result<ExitCode, Error> {
    let (top, mut page) = (Arguments::command(), Vec::new());
    let whole = Man::new(top.clone());
    for part in [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_description_section,
        Man::render_options_section,
    ] {
        part(&whole, &mut page)?;
    }
    write_examples(&top, &mut page)?;
    for command in top.get_subcommands() {
        let name = command.get_name();
        writeln!(
            page,
            ".SH \"GRADEBENCH {}\"\n{}",
            name.to_uppercase(),
            command.get_about().unwrap_or_default()
        )?;
        let (own, mut sections) =
            (Man::new(command.clone().bin_name(format!("gradebench {name}"))), Vec::new());
        own.render_synopsis_section(&mut sections)
            .and_then(|()| own.render_options_section(&mut sections))?;
        page.extend(String::from_utf8_lossy(&sections).replace(".SH ", ".SS ").into_bytes());
        write_examples(command, &mut page)?;
    }
    print(&page)
}

fn write_examples(command: &clap::Command, page: &mut Vec<u8>) -> io::Result<()> {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    writeln!(page, ".PP\n.nf\n{}\n.fi", text.replace('-', "\\-"))
}

fn print(text: &[u8]) -> Result<ExitCode, Error> {
    unless_closed(io::stdout().write_all(text)).map(|()| ExitCode::SUCCESS)
}
