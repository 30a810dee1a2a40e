//! One page that needs nothing else. The results go in as JSON, and the scripts put them on the
//! page as text nodes, so that nothing from a submission is ever read as markup.

mod embed;
mod parts;
mod strength;

use std::io::{self, Write};

use self::embed::embed;
use super::RenderOptions;
use super::standings::Standings;
use super::words::as_markup;

const HEAD: &str = include_str!("page/head.html");
const STYLES: &[&str] = &[
    include_str!("page/base.css"),
    include_str!("page/parts.css"),
    include_str!("page/print.css"),
];
/// Each after those that it imports.
const SCRIPTS: &[&str] = &[
    include_str!("page/dom.js"),
    include_str!("page/data.js"),
    include_str!("page/address.js"),
    include_str!("page/panel.js"),
    include_str!("page/charts.js"),
    include_str!("page/pairs.js"),
    include_str!("page/submission.js"),
    include_str!("page/grid.js"),
    include_str!("page/board.js"),
    include_str!("page/problems.js"),
    include_str!("page/strength.js"),
    include_str!("page/notices.js"),
    include_str!("page/main.js"),
];

pub fn write(
    standings: &Standings<'_>,
    options: &RenderOptions,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "{HEAD}<title>{}</title>", as_markup(&standings.title(options)))?;
    writeln!(out, "<style>\n{}</style>\n<body>", STYLES.concat())?;
    writeln!(out, "<noscript>This report needs JavaScript.</noscript>")?;

    let results = || standings.columns.iter().flat_map(|column| &column.results).copied();
    embed("report", [parts::report(standings, options)].into_iter(), out)?;
    embed("problems", standings.columns.iter().map(parts::problem), out)?;
    embed("results", parts::results(results(), standings.has_authors()), out)?;
    embed("standings", parts::standings(standings, results()), out)?;
    embed("comparisons", parts::comparisons(standings.report), out)?;
    write_scripts(out)?;

    // Last, so that the page is drawn before the bulk of it is read. A line is parsed when it is opened.
    embed("submissions", results().map(parts::submission), out)?;
    embed("programs", standings.report.comparisons.iter().flat_map(|own| &own.programs), out)
}

/// The modules as one plain script, since a module would wait for the end of the page.
fn write_scripts(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, r#"<script>"use strict"; {{"#)?;
    for line in
        SCRIPTS.iter().flat_map(|script| script.lines()).filter(|line| !line.starts_with("import "))
    {
        writeln!(out, "{}", line.strip_prefix("export ").unwrap_or(line))?;
    }
    writeln!(out, "}}</script>")
}
