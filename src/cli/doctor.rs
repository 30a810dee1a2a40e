//! `doctor`: the languages, cores and confinement that this machine has, each really tried.

use std::process::ExitCode;
use std::sync::Arc;

use rayon::prelude::*;

use super::arguments::General;
use super::invocation::{default_jobs, load_config, usable_cores};
use super::{Error, output};
use crate::engine::{Machine, SandboxMode, Session};
use crate::exec::Interrupt;
use crate::exec::{Ulimit, available_memory, way_to_confinement};
use crate::files::temp_area::TempArea;
use crate::program::{BuildError, Builder, Language, Languages};
use crate::render::Style;

pub fn doctor(general: &General) -> Result<ExitCode, Error> {
    let config = load_config(general, &[], &[])?;
    let (interrupt, temp, jobs) =
        (Interrupt::install()?, Arc::new(TempArea::new()), default_jobs(&config));
    let machine = Machine { jobs, sandbox: SandboxMode::Auto, uses_cache: true };
    let session = Session::new(machine, Languages::new(&config)?, &temp, &interrupt, &|_| {})?;
    let style = output::style(general, &std::io::stdout());

    let layers = session.executor.tier().layers;
    let names = Some(layers.names().join(", ")).filter(|names| !names.is_empty());
    let mut lines = vec![
        style.bold("Machine"),
        format!(
            "  {} physical cores, {jobs} jobs by default, {} of memory free",
            usable_cores(),
            available_memory()
        ),
        String::new(),
        format!("{} ({})", style.bold("Confinement"), names.as_deref().unwrap_or("none")),
    ];
    for guarantee in layers.guarantees() {
        lines.push(format!(
            "  {} {}",
            if guarantee.holds { style.good("yes") } else { style.bad("no ") },
            guarantee.claim
        ));
        lines.extend(
            (!guarantee.holds)
                .then(|| format!("      {}", style.dim(&format!("remedy: {}", guarantee.remedy)))),
        );
    }
    lines.extend(
        session
            .executor
            .tier()
            .fallbacks
            .iter()
            .map(|why| format!("  {}", style.dim(&format!("a stronger tier failed: {why}")))),
    );
    if !layers.isolate() {
        let is_root = rustix::process::geteuid().is_root() && cfg!(target_os = "linux");
        lines.push(if is_root {
            "  other people's programs run as an unprivileged user, if that user cannot reach the files".to_owned()
        } else {
            format!("  other people's programs are not run; to get confinement, {}", way_to_confinement())
        });
    }
    if !Ulimit::inherited().is_empty() {
        lines.extend([String::new(), style.bold("Limits inherited from the shell")]);
    }
    for limit in Ulimit::inherited() {
        lines.push(format!("  {limit}: a program that needs more gets JE"));
    }
    lines.extend([String::new(), style.bold("Languages")]);
    output::print(&lines)?;

    let mut languages: Vec<&Language> = session.builder.languages.all().iter().collect();
    languages.sort_by_key(|language| &language.name);
    let lines: Vec<String> =
        languages.par_iter().map(|language| describe(&session.builder, language, style)).collect();
    if interrupt.is_raised() {
        return Ok(ExitCode::from(crate::exec::interrupt::EXIT_CODE));
    }
    output::print(&lines).map(|()| ExitCode::SUCCESS)
}

fn describe(builder: &Builder, language: &Language, style: Style) -> String {
    let tried = builder
        .toolchain(language)
        .and_then(|toolchain| builder.check_health(&language.name).map(|()| &toolchain.version));
    let (answer, about) = match tried {
        Ok(version) => (style.good("yes"), style.plain(version)),
        Err(BuildError::NotInstalled(absence)) => (style.dim("no "), style.dim(&absence.message)),
        Err(error) => (
            style.bad("no "),
            error
                .to_string()
                .lines()
                .map(|line| style.plain(line))
                .collect::<Vec<_>>()
                .join("\n      "),
        ),
    };
    format!("  {answer} {:<11} {about}", style.plain(&language.name))
}
