//! A kit for practising at home: a problem in gradebench's own layout, with the tests that students
//! may see. It is built from a list of what goes in, so that nothing else can.

use std::path::Path;

use serde_json::{Value, json};

use super::adapter::protocol_name;
use super::draft::{Draft, numbered};
use super::programs::ExportedProgram;
use super::{comparison, statement};
use crate::compare::{Comparison, Spacing};
use crate::config::{BuildMethod, Config};
use crate::files::paths::name_of;
use crate::problem::{Check, TestCase};
use crate::program::{Language, Languages, Linking, ProgramSource};
use crate::public::{self, PublicTest};
use crate::report::{Code, Finding};

pub fn write(draft: &mut Draft<'_>) {
    let problem = draft.problem;
    let public = public::tests(problem);
    let tests: Vec<&TestCase> = public.iter().map(|public| &public.test).collect();
    if tests.is_empty() {
        let hint = if !problem.judging.task.program_reads_input() {
            "an interactor's input is secret; put a NAME.in.download beside a sample, or name tests with `public`"
        } else {
            "put some in tests/sample/, or name them with `public`"
        };
        return draft
            .report(Finding::error(Code::NoTests, "has no test that students may see").hint(hint));
    }
    for (index, own) in public.iter().enumerate() {
        add_test(draft, &format!("tests/{}", numbered(index, tests.len(), &own.test.name)), own);
    }
    let own_files = tests.iter().filter_map(|test| test.rules.files.as_ref());
    for secret in
        problem.files.iter().chain(own_files).filter_map(|path| public::secret_among(problem, path))
    {
        let finding =
            Finding::error(Code::InvalidSetting, "is not public, and would be in the kit");
        draft.report(problem.about(&secret, finding.hint("let `files` name only the data files")));
    }
    add_allowances(draft);
    let (options, judging) = (&problem.build_env.options, &problem.judging);
    let time = tests.iter().filter_map(|test| test.rules.time).max().unwrap_or(problem.limits.time);
    let memory =
        tests.iter().filter_map(|test| test.rules.memory).max().unwrap_or(problem.limits.memory);
    if tests.iter().any(|test| {
        test.rules.time.unwrap_or(problem.limits.time) != time
            || test.rules.memory.unwrap_or(problem.limits.memory) != memory
    }) {
        draft.refuse("limits that differ between the public tests", "give them the same limits");
    }
    let flags =
        options.flags.iter().map(|(language, words)| (language.clone(), Value::from(join(words))));
    let mut settings = json!({
        "name": draft.title(),
        "aliases": std::iter::once(problem.short_name()).chain(problem.aliases.iter().map(String::as_str)).collect::<Vec<_>>(),
        "time_limit": format!("{}ms", time.as_millis()),
        "memory_limit": format!("{}KB", memory.as_kib()),
        "output_limit": format!("{}KB", problem.limits.output.as_kib()),
        "input_file": problem.judging.input_file.as_ref().map(|name| &name.0),
        "output_file": problem.judging.output_file.as_ref().map(|name| &name.0),
        "input_on_stdin": judging.withholds_stdin.then_some(false),
        "source_name": problem.source_name.as_ref().map(|name| &name.0),
        "extract": judging.extract.as_ref().map(|extract| extract.pattern()),
        "exit_code": judging.ignores_exit_code.then_some("ignore"),
        "standard": (!options.standards.is_empty()).then_some(&options.standards),
        "defines": options.defines,
        "flags": (!options.flags.is_empty()).then(|| flags.collect::<Value>()),
        "languages": (!problem.languages.is_empty()).then_some(&problem.languages),
        "forbid": (!problem.forbid.is_empty()).then_some(&problem.forbid),
        "build": (options.method == BuildMethod::Make).then_some("make"),
        "sanitize": options.sanitize.then_some(true),
        "files": copies(draft, "files", problem.files.iter().map(|path| (name_of(path), &**path))),
        "driver": add_driver(draft),
    });
    add_judging(draft, &tests, &mut settings);
    if let Some(table) = settings.as_object_mut() {
        table.retain(|_, value| !value.is_null());
    }
    draft.add("problem.toml", toml::to_string(&settings).unwrap_or_default());
    if let Some(statement) = statement::find_one(draft) {
        statement.add_pictures(draft, "");
        draft.add(format!("statement.{}", statement.extension), statement.text);
    }
    statement::add_attachments(draft, "attachments");
    let mut guide = include_str!("scripts/kit.md").replace("{title}", draft.title());
    if !judging.checkers().is_empty() && !draft.options.with_checker {
        guide += "\nA test may have several right outputs, and this kit knows only one. So a WA here may still be\naccepted in grading.\n";
    }
    draft.add("README.md", guide);
    draft.package.has_top_folder = true;
}

/// Adds a `config.toml` with the extra time and memory that a language gets in grading.
fn add_allowances(draft: &mut Draft<'_>) {
    let Ok(built_in) = Languages::new(&Config::default()) else { return };
    let mut config = String::new();
    let allowance = |language: &Language| {
        (language.settings.time_factor, language.settings.extra_memory.map(|size| size.0))
    };
    for language in draft.builder.languages.all() {
        let (name, (factor, memory)) = (&language.name, allowance(language));
        match built_in.named(name) {
            Ok(usual) if allowance(usual) == (factor, memory) => {}
            Ok(_) => {
                config += &format!("[languages.{name}]\n");
                config.extend(factor.map(|factor| format!("time_factor = {factor:?}\n")));
                config
                    .extend(memory.map(|size| format!("extra_memory = \"{}KB\"\n", size.as_kib())));
            }
            Err(_) => draft.leave_out(format_args!("the language {name}"), "it is not built in"),
        }
    }
    if !config.is_empty() {
        draft.add("config.toml", config);
        let message = "the languages' `time_factor` and `extra_memory` are in the kit's config.toml, which is read in the kit's own folder";
        draft.report(Finding::note(Code::UnusedSetting, message));
    }
}

fn join(words: &[String]) -> String {
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}

fn add_test(draft: &mut Draft<'_>, stem: &str, PublicTest { test, interaction }: &PublicTest) {
    draft.add_test(stem, test, "out");
    if let Some(interaction) = interaction {
        draft.copy(format!("{stem}.interaction"), interaction);
    }
    if !test.rules.program_arguments.is_empty() {
        draft.add(format!("{stem}.args"), join(&test.rules.program_arguments) + "\n");
    }
    if let Some(folder) = &test.rules.files {
        draft.copy(format!("{stem}.files"), folder);
    }
}

/// Copies files into `folder`, and returns their paths, if there are any.
fn copies<'p>(
    draft: &mut Draft<'_>,
    folder: &str,
    files: impl Iterator<Item = (String, &'p Path)>,
) -> Option<Vec<String>> {
    let copy = |(name, path): (String, &Path)| {
        let name = format!("{folder}/{name}");
        draft.copy(&name, path);
        name
    };
    Some(files.map(copy).collect::<Vec<_>>()).filter(|names| !names.is_empty())
}

fn add_driver(draft: &mut Draft<'_>) -> Option<Vec<String>> {
    let build_env = &draft.problem.build_env;
    if !build_env.include_dirs.is_empty() {
        draft.leave_out("`include_dirs`", "they may hold the jury's code");
    }
    let grader = build_env.grader.as_ref()?;
    let mut files: Vec<_> = grader.files.iter().collect();
    match &grader.linking {
        // A driver may hold the hidden cases.
        Linking::Driver { .. } | Linking::Required if !draft.options.with_checker => draft.refuse(
            "the problem without its driver",
            "pass --with-checker if students may read it",
        ),
        Linking::Driver { order, .. } => {
            files.sort_by_key(|(name, _)| order.iter().position(|own| own == *name))
        }
        Linking::Required => {
            files.sort_by_key(|(name, _)| name.file_stem().is_none_or(|stem| stem != "grader"))
        }
        Linking::Offered | Linking::Headers => {
            draft.leave_out(
                "the package's optional grader and headers",
                "a kit has only a driver that every submission needs",
            );
            return None;
        }
    }
    copies(draft, "driver", files.into_iter().map(|(name, path)| (name_of(name), &**path)))
}

fn add_judging(draft: &mut Draft<'_>, tests: &[&TestCase], settings: &mut Value) {
    let judging = &draft.problem.judging;
    if draft.options.with_checker && judging.tools().next().is_some() {
        if judging.checkers().len() > 1
            || tests.iter().any(|test| !test.rules.checker_arguments.is_empty())
        {
            draft.refuse("several checkers, or arguments for one", "leave out --with-checker");
        }
        settings["protocol"] = judging.protocol.map(protocol_name).into();
        settings["checker_time_limit"] =
            format!("{}ms", judging.checker_limits.time.as_millis()).into();
        settings["interactor"] =
            judging.task.interactor().and_then(|tool| add_tool(draft, "interactor", tool)).into();
        settings["checker"] =
            judging.checkers().first().and_then(|tool| add_tool(draft, "checker", tool)).into();
    } else if judging.task.interactor().is_some() {
        draft.refuse(
            "an interactive problem without its interactor",
            "pass --with-checker if students may read it",
        );
    } else if !judging.checkers().is_empty() {
        draft.leave_out("the checker", "the kit may reject a right output that differs from the answer, unless you pass --with-checker");
    }
    if let Check::Standard(checker) = &judging.check {
        settings["checker"] = checker.name().into();
    } else if judging.tools().next().is_none() || !draft.options.with_checker {
        let Comparison { spacing, tolerance, ignore_case } = comparison::of_all(draft, tests);
        settings["compare"] = match spacing {
            Spacing::Tokens => "tokens",
            Spacing::Breaks | Spacing::PresentedBreaks => "tokens-by-line",
            Spacing::Lines | Spacing::HydroLines => "lines",
            Spacing::WholeLines | Spacing::Exact | Spacing::Strict => "exact",
            Spacing::Ending => "ending",
        }
        .into();
        settings["ignore_case"] = ignore_case.then_some(true).into();
        settings["tolerance"] = tolerance.map(|own| own.absolute.max(own.relative)).into();
        if spacing == Spacing::WholeLines
            || tolerance.is_some_and(|own| own.absolute != own.relative)
        {
            draft.refuse(
                "this package's comparison",
                "choose the nearest with --compare and --tolerance",
            );
        }
    }
}

/// Adds a checker or an interactor in a folder, and returns the path that names it.
fn add_tool(draft: &mut Draft<'_>, folder: &str, source: &ProgramSource) -> Option<String> {
    let program = ExportedProgram::of_tool(draft, source)?;
    program.add_to(draft, folder);
    Some(if program.units.len() == 1 {
        format!("{folder}/{}", program.entry.display())
    } else {
        folder.to_owned()
    })
}
