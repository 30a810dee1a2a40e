//! Keeps `--help` short: it explains a command's common flags, and only names the others.
//! `gradebench help COMMAND` explains them all.

use clap::{Arg, ArgAction, Command};

/// The flags that are explained although they stand under a heading, as shared flags do.
const COMMON: &str = "time-limit memory-limit preset compare tolerance checker jobs output \
                      report-dir adjust deadline late-penalty starter archive verbose";
/// The flags that are not, although they are the command's own.
const RARE: &str = "language encoding fail-fast no-skip attempt exclude update fresh";

pub fn shortened(parser: Command) -> Command {
    let general: Vec<String> = rare_flags(&parser).collect();
    let help = || Arg::new("help").short('h').long("help").action(ArgAction::HelpShort).hide(true);
    let parser = parser.mut_args(hide_if_rare).disable_help_flag(true).arg(help());
    parser.mut_subcommands(|command| {
        let rare: Vec<String> = rare_flags(&command).chain(general.clone()).collect();
        let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let more = format!(
            "More flags, which `gradebench help {}` explains:\n{}\n\n{examples}",
            command.get_name(),
            rare.join(" ")
        );
        command.mut_args(hide_if_rare).arg(help()).after_long_help(examples).after_help(more)
    })
}

fn rare_flags(command: &Command) -> impl Iterator<Item = String> {
    let rare = command.get_arguments().filter(|flag| is_rare(flag) && !flag.is_hide_set());
    rare.filter_map(Arg::get_long).map(|name| format!("--{name}"))
}

fn hide_if_rare(flag: Arg) -> Arg {
    if is_rare(&flag) {
        flag.hide_short_help(true)
    } else if flag.is_global_set() {
        flag.help_heading(None).display_order(usize::MAX)
    } else {
        flag.help_heading(None)
    }
}

fn is_rare(flag: &Arg) -> bool {
    let is_among = |names: &str| names.split_whitespace().any(|name| Some(name) == flag.get_long());
    is_among(RARE) || flag.get_help_heading().is_some() && !is_among(COMMON)
}
