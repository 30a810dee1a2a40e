//! The package format's output and input validators. The problem's own programs go along
//! unchanged, in a folder whose `build` and `run` scripts adapt them.

use std::collections::BTreeMap;
use std::path::Path;

use super::adapter::{self, Step};
use super::draft::{Draft, safe_name};
use super::programs::{ExportedProgram, Shares, Tools};
use super::subtasks::Subtask;
use super::{comparison, specs};
use crate::config::Protocol;
use crate::files::paths::name_of;
use crate::layout::SPEC_VALIDATOR;
use crate::problem::{Check, InputRules, TestCase};

const SCRIPT_START: &str = "#!/bin/sh\nhere=$(dirname \"$0\")\n";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputValidator {
    Default,
    /// One program that answers as the format asks.
    Own,
    Adapted,
}

pub struct InputValidators {
    /// The name and the protocol of each that is a program of the problem's.
    programs: Vec<(String, Protocol)>,
    pub count: usize,
}

impl OutputValidator {
    /// Adds it in `folder`, unless the default one does the job.
    pub fn add(draft: &mut Draft<'_>, folder: &str, tools: &Tools) -> Self {
        let (problem, protocol) = (draft.problem, tools.protocol);
        let tests: Vec<&TestCase> = problem.tests.iter().collect();
        let checker_follows = tools.interactor.is_none() || protocol == Protocol::Testlib;
        let compares = match problem.judging.check {
            Check::Programs(_) => false,
            Check::Standard(_) if tools.interactor.is_some() => checker_follows,
            _ if tools.interactor.is_some() => false,
            _ => tests.iter().any(|test| comparison::flags(comparison::of(draft, test)).is_none()),
        };
        let comparer = compares.then(|| comparison::checker(comparison::of_all(draft, &tests)));
        let step =
            |is_interactor, protocol| move |program| Step { is_interactor, protocol, program };
        let mut steps: Vec<Step<'_>> = tools.interactor.iter().map(step(true, protocol)).collect();
        if checker_follows {
            steps.extend(tools.checkers.iter().map(step(false, protocol)));
        }
        steps.extend(comparer.iter().map(step(false, Protocol::Kattis)));
        match steps[..] {
            [] => Self::Default,
            [Step { protocol: Protocol::Kattis, program, .. }]
                if tools.shares == Shares::Unexpected =>
            {
                add_as_it_is(draft, folder, program);
                Self::Own
            }
            _ => {
                let programs: Vec<&ExportedProgram> =
                    steps.iter().map(|step| step.program).collect();
                let functions = install(draft, folder, &programs, "");
                let script = adapter::script(draft, tools, &steps, &functions);
                draft.add(format!("{folder}/run"), script);
                Self::Adapted
            }
        }
    }

    /// Its arguments for a test of `subtask`.
    pub fn arguments(
        self,
        draft: &mut Draft<'_>,
        tools: &Tools,
        test: &TestCase,
        subtask: &Subtask,
    ) -> Vec<String> {
        let own = test.rules.checker_arguments.clone();
        match self {
            Self::Default => comparison::flags(comparison::of(draft, test)).unwrap_or_default(),
            Self::Own => own,
            Self::Adapted => [adapter::arguments(draft, tools, test, subtask), own].concat(),
        }
    }
}

impl InputValidators {
    pub fn add(draft: &mut Draft<'_>) -> Self {
        let (authoring, mut programs) = (&draft.problem.authoring, Vec::new());
        for validator in &authoring.validators {
            let exists = validator.source.path().is_some_and(Path::exists);
            let (Some(protocol @ (Protocol::Testlib | Protocol::Kattis)), true) =
                (validator.protocol, exists)
            else {
                draft.leave_out(
                    format_args!("the validator {}", validator.source.name),
                    "it is missing, or its protocol is not known",
                );
                continue;
            };
            let Some(program) = ExportedProgram::of_tool(draft, &validator.source) else {
                continue;
            };
            let folder = format!("input_validators/{}", program.stem);
            if protocol == Protocol::Kattis {
                add_as_it_is(draft, &folder, &program);
            } else {
                let start = install(draft, &folder, &[&program], "");
                draft.add(
                    format!("{folder}/run"),
                    format!("{SCRIPT_START}{start}program_1 \"$@\" && exit 42\nexit 43\n"),
                );
            }
            programs.push((program.stem, protocol));
        }
        for script in &authoring.validator_scripts {
            if script.ends_with(SPEC_VALIDATOR) {
                draft.leave_out("the groups' specs", "export the original problem to keep them");
            } else {
                draft.copy(format!("input_validators/{}", name_of(script)), script);
            }
        }
        let count =
            programs.len() + authoring.validator_scripts.len() + usize::from(specs::add(draft));
        if count == 0 {
            draft.warn("the format asks for an input validator, but the problem has none and no input.spec");
        }
        Self { programs, count }
    }

    /// The arguments of each for a test of `subtask`.
    pub fn arguments(
        &self,
        draft: &Draft<'_>,
        test: &TestCase,
        subtask: &Subtask,
    ) -> BTreeMap<String, Vec<String>> {
        let InputRules { arguments, groups, specs: _, conditions: _, files: _, calls } =
            &*test.input_rules;
        let own_group = groups.iter().find(|(name, _)| subtask.name == *name);
        let of_program = |(stem, protocol): &(String, Protocol)| {
            let usual =
                arguments.iter().find(|(name, _)| safe_name(name) == *stem).map(|(_, words)| words);
            // Only one call of a validator can be written, and the last is the subtask's own.
            let is_it = |name: &str| {
                Path::new(name)
                    .file_stem()
                    .is_some_and(|own| safe_name(&own.to_string_lossy()) == *stem)
            };
            let listed = calls.iter().flatten().rfind(|(name, _)| is_it(name));
            let usual = listed.map(|(_, words)| words).or(usual);
            let words = match (own_group.or(groups.first()), protocol) {
                (Some((_, Some(own))), _) => own.clone(),
                (Some((name, None)), Protocol::Testlib) => vec!["--group".to_owned(), name.clone()],
                _ => usual.or(arguments.get("")).cloned().unwrap_or_default(),
            };
            (stem.clone(), words)
        };
        let of_spec = (SPEC_VALIDATOR.to_owned(), specs::arguments(draft, test, subtask));
        self.programs
            .iter()
            .map(of_program)
            .chain([of_spec])
            .filter(|(_, words)| !words.is_empty())
            .collect()
    }
}

/// Adds a program that speaks the format's protocol, with scripts only if a judge could not build it.
fn add_as_it_is(draft: &mut Draft<'_>, folder: &str, program: &ExportedProgram) {
    let is_usual = match program.language() {
        "c" | "cpp" => program.units.len() == 1 && program.is_flat(),
        "python" | "pypy" => program.files.len() == 1,
        _ => program.is_scripted(),
    };
    if is_usual {
        return program.add_to(draft, folder);
    }
    let start = install(draft, folder, &[program], "exec ");
    draft.add(format!("{folder}/run"), format!("{SCRIPT_START}{start}program_1 \"$@\"\n"));
}

/// Adds the programs and a `build` script to `folder`. Returns shell functions that start them,
/// named `program_1` and so on, with `prefix` before each command.
fn install(
    draft: &mut Draft<'_>,
    folder: &str,
    programs: &[&ExportedProgram],
    prefix: &str,
) -> String {
    let quoted =
        |path: &Path| shlex::try_quote(&path.to_string_lossy()).unwrap_or_default().into_owned();
    let (mut build, mut functions) =
        (format!("{SCRIPT_START}set -e\ncd \"$here\"\n"), String::new());
    for (number, program) in (1..).zip(programs) {
        let (name, entry) = (format!("program_{number}"), quoted(&program.entry));
        let units = program.units.iter().map(|unit| quoted(unit)).collect::<Vec<_>>().join(" ");
        let (binary, mut place) = (format!("\"$here\"/{name}"), folder.to_owned());
        let (compile, start) = match program.language() {
            "c" => {
                (format!("cc -std=gnu17 -O2 -DONLINE_JUDGE -I. -o {name} {units} -lm\n"), binary)
            }
            "cpp" => {
                (format!("c++ -std=gnu++2a -O2 -DONLINE_JUDGE -I. -o {name} {units}\n"), binary)
            }
            "rust" => {
                (format!("rustc --edition 2021 -O --crate-name {name} -o {name} {entry}\n"), binary)
            }
            "java" => (
                format!("javac -encoding UTF-8 -d . {units}\n"),
                format!("java -cp \"$here\" {}", quoted(&program.entry.with_extension(""))),
            ),
            "python" | "pypy" => (String::new(), format!("python3 \"$here\"/{entry}")),
            "shell" => (String::new(), format!("bash \"$here\"/{entry}")),
            "" if program.is_scripted() => {
                place = format!("{folder}/{name}");
                (
                    format!("(cd {name} && if [ -f build ]; then ./build; fi)\n"),
                    format!("{binary}/run"),
                )
            }
            _ => {
                let hint = "give its source in C, C++, Rust, Java, Python or shell, or a folder with `build` and `run`";
                draft.refuse(format_args!("how to build {}", program.entry.display()), hint);
                continue;
            }
        };
        if matches!(program.language(), "rust" | "java") {
            draft.warn(format!(
                "{folder} needs a {} compiler on the judge, which the format does not guarantee",
                program.language()
            ));
        }
        program.add_to(draft, place);
        build += &compile;
        functions += &format!("{name}() {{ {prefix}{start} \"$@\"; }}\n");
    }
    draft.add(format!("{folder}/build"), build);
    functions
}
