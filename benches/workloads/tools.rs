//! How each tool wants a workload laid out, and how it is run on it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::options::OPTIONS;
use crate::workloads::{Kind, Workload};
use crate::{JOBS, floor, measure};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Floor,
    Gradebench,
    /// The other gradebench of `--beside`.
    Beside,
    Oj,
    Bapctools,
    Pisek,
}

/// One tool's copy of one workload.
pub struct Setup<'a> {
    tool: Tool,
    workload: &'a Workload,
    folder: PathBuf,
    inputs: Vec<PathBuf>,
    sources: Vec<PathBuf>,
}

impl Tool {
    pub const ALL: [Self; 6] =
        [Self::Floor, Self::Gradebench, Self::Beside, Self::Oj, Self::Bapctools, Self::Pisek];

    pub fn name(self) -> &'static str {
        match self {
            Self::Floor => "floor",
            Self::Gradebench => "gradebench",
            Self::Beside => "beside",
            Self::Oj => "oj",
            Self::Bapctools => "bt",
            Self::Pisek => "pisek",
        }
    }

    pub fn is_peer(self) -> bool {
        matches!(self, Self::Oj | Self::Bapctools | Self::Pisek)
    }

    pub fn takes_part(self, workload: &Workload) -> bool {
        match self {
            // It would take minutes over a thousand tests.
            Self::Pisek => workload.has_peers && workload.tests <= 100,
            _ => workload.has_peers || !self.is_peer(),
        }
    }

    pub fn is_installed(self) -> bool {
        match self {
            Self::Floor | Self::Gradebench => true,
            Self::Beside => OPTIONS.beside.is_some(),
            Self::Oj | Self::Bapctools | Self::Pisek => which::which(self.name()).is_ok(),
        }
    }
}

impl<'a> Setup<'a> {
    /// Lays the workload out, and lets the tool build whatever it keeps between runs.
    pub fn new(tool: Tool, workload: &'a Workload, root: &Path) -> io::Result<Self> {
        let folder = root.join(tool.name());
        let (tests, answer_extension) = match tool {
            Tool::Bapctools => ("data/secret", "ans"),
            Tool::Pisek => ("static", "out"),
            _ => ("tests", "out"),
        };
        workload.write_tests(&folder.join(tests), answer_extension)?;
        let inputs = (0..workload.tests)
            .map(|test| folder.join(tests).join(format!("{test:06}.in")))
            .collect();
        let mut setup = Self { tool, workload, folder, inputs, sources: Vec::new() };
        setup.write_sources(0)?;
        setup.configure()?;
        match (tool, workload.kind) {
            (Tool::Gradebench | Tool::Beside, Kind::Class { starts_cold: false, .. })
            | (Tool::Gradebench | Tool::Beside | Tool::Bapctools | Tool::Pisek, Kind::SameClass) => {
                setup.run()?;
            }
            (Tool::Gradebench | Tool::Beside | Tool::Floor | Tool::Oj, Kind::Class { .. }) => {}
            (Tool::Pisek, Kind::Class { starts_cold: true, .. }) => {}
            (Tool::Pisek, _) => {
                // It keeps its builds, and runs the tests again once its copies of them are gone.
                setup.run()?;
                fs::remove_dir_all(setup.folder.join("tests"))?;
            }
            (Tool::Floor | Tool::Oj, _) => floor::compile(&setup.sources, &["-static"])?,
            _ => {
                // bt takes no absolute path.
                let one = [&setup.inputs[0], &setup.sources[0]].map(|path| {
                    path.strip_prefix(&setup.folder).unwrap_or(path).display().to_string()
                });
                let words = if tool == Tool::Bapctools {
                    ["run", "--no-generate", &one[0], &one[1]]
                } else {
                    ["run", &one[0], "-s", &one[1]]
                };
                setup.command(&words)?.status()?;
            }
        }
        Ok(setup)
    }

    pub fn write_sources(&mut self, round: usize) -> io::Result<()> {
        let folder = self.folder.join(if self.tool == Tool::Bapctools {
            "submissions/accepted"
        } else {
            "class"
        });
        fs::create_dir_all(&folder)?;
        self.sources.clear();
        for (index, source) in self.workload.sources(round).into_iter().enumerate() {
            let path = folder.join(format!("s{index:02}.{}", self.workload.extension()));
            if fs::read_to_string(&path).ok().as_ref() != Some(&source) {
                fs::write(&path, source)?;
            }
            self.sources.push(path);
        }
        Ok(())
    }

    /// Judges the workload once. Returns the tool's own peak memory in KiB, if it was seen.
    pub fn run(&self) -> io::Result<Option<u64>> {
        if matches!((self.tool, self.workload.kind), (Tool::Floor | Tool::Oj, Kind::Class { .. })) {
            floor::compile(&self.sources, &[])?;
        }
        let (jobs, has_floats) = (JOBS.to_string(), self.workload.kind == Kind::Floats);
        match self.tool {
            Tool::Floor => floor::spawn(&self.sources, &self.inputs).map(|()| None),
            Tool::Gradebench | Tool::Beside => {
                let flags = ["tests", "-j", &jobs, "-t", "20", "--sandbox", "require"];
                if matches!(self.workload.kind, Kind::Class { .. } | Kind::SameClass) {
                    let mut command = self.command(&["grade", "class", "--problems"])?;
                    let peak = measure::watch(command.args(flags), &[0])?;
                    let runs = self.sources.len() * self.inputs.len();
                    return crate::classes::expect_runs(&self.folder, runs).map(|()| peak);
                }
                let mut command = self.command(&[&["run"][..], &flags].concat())?;
                command.args(self.sources.iter().flat_map(|source| [Path::new("-s"), source]));
                measure::watch(command.args(has_floats.then_some("--tolerance=1e-6")), &[0])
            }
            Tool::Oj => self.sources.iter().try_fold(None, |_, source| {
                let mut command =
                    self.command(&["test", "-d", "tests", "-j", &jobs, "-t", "20", "-N"])?;
                measure::watch(
                    command
                        .args(has_floats.then_some("--error=1e-6"))
                        .arg("-c")
                        .arg(source.with_extension("")),
                    &[0],
                )
            }),
            Tool::Pisek => {
                measure::watch(&mut self.command(&["--plain", "test", "-j", &jobs])?, &[0])
            }
            Tool::Bapctools => {
                // Any warning makes bt exit 1, so its log has to say how it went.
                let peak = measure::watch(
                    &mut self.command(&["run", "--no-generate", "--no-bar", "-j", &jobs])?,
                    &[0, 1],
                )?;
                let log = fs::read_to_string(self.folder.join("log"))?;
                let passed = log.contains("AC")
                    && !["permitted:", "Failed", "Traceback"].iter().any(|sign| log.contains(sign));
                if passed {
                    Ok(peak)
                } else {
                    Err(io::Error::other(format!("bt did not accept:\n{log}")))
                }
            }
        }
    }

    fn configure(&self) -> io::Result<()> {
        let write = |name: &str, text: &str| {
            let path = self.folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&path)).and_then(|()| fs::write(path, text))
        };
        if self.tool == Tool::Bapctools {
            let identity = "name: Bench\nuuid: 00000000-0000-4000-8000-000000000000";
            write(
                "problem.yaml",
                &format!(
                    "problem_format_version: 2025-09\n{identity}\nlimits: {{time_limit: 20.0, output: 256}}\n"
                ),
            )?;
            write("statement/problem.en.tex", "\\problemname{Bench}\n")?;
            if self.workload.kind == Kind::Floats {
                write(
                    "data/secret/test_group.yaml",
                    "output_validator_args: [float_tolerance, '1e-6']\n",
                )?;
            }
        }
        if self.tool == Tool::Pisek {
            let mut config = "[task]\nversion=v3\n[test01]\npoints=100\nin_globs=*.in\n\
                 [limits]\noutput_max_size=256\n[run_solution]\ntime_limit=20\nsubdir=class\n\
                 [tests]\nhas_sample_test=no\nin_gen=\nstatic_subdir=static\nout_check=tokens\n"
                .to_owned();
            if self.workload.kind == Kind::Floats {
                config += "tokens_float_abs_error=1e-6\ntokens_float_rel_error=1e-6\n";
            }
            for index in 0..self.sources.len() {
                let role = if index == 0 { "primary=yes" } else { "points=100" };
                config += &format!("[solution_s{index:02}]\n{role}\n");
            }
            write("config", &config)?;
        }
        Ok(())
    }

    fn command(&self, words: &[&str]) -> io::Result<Command> {
        self.tool.command(&self.folder, words)
    }
}

impl Tool {
    /// Runs in `folder`, with a home of its own there, and logs to the file `log`.
    pub fn command(self, folder: &Path, words: &[&str]) -> io::Result<Command> {
        let program = match (self, &OPTIONS.beside) {
            (Self::Gradebench, _) => &OPTIONS.binary,
            (Self::Beside, Some(other)) => other,
            _ => Path::new(self.name()),
        };
        let (home, log) = (folder.join(".home"), File::create(folder.join("log"))?);
        fs::create_dir_all(home.join("tmp"))?;
        if self == Self::Oj {
            // A check for updates that never expires keeps oj off the network.
            let checked = r#"{"time": 99999999999, "version": "0.0.0"}"#;
            let both = format!(
                r#"{{"online-judge-tools": {checked}, "online-judge-api-client": {checked}}}"#
            );
            fs::create_dir_all(home.join(".cache/online-judge-tools"))?;
            fs::write(home.join(".cache/online-judge-tools/pypi.json"), both)?;
        }
        let mut command = Command::new(program);
        command.args(words).current_dir(folder).stdout(log.try_clone()?).stderr(log).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default()).env("LANG", "C.UTF-8");
        command.env("TMPDIR", home.join("tmp")).env("HOME", home);
        Ok(command)
    }
}
