//! What a grade says about the machine that it was made on.

use std::sync::LazyLock;

use crate::program::{Builder, Origin, ProgramSource};
use crate::report::JudgedOn;

pub static THIS_MACHINE: LazyLock<JudgedOn> = LazyLock::new(|| {
    let system = rustix::system::uname();
    let cpus = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = cpus
        .lines()
        .find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim()));
    JudgedOn {
        name: system.nodename().to_string_lossy().into_owned(),
        cpu: model.map_or_else(|| system.machine().to_string_lossy().into_owned(), str::to_owned),
        compiler: None,
    }
});

/// This machine, with its compiler for a submission. `None` for any other program.
pub fn for_program(builder: &Builder, source: &ProgramSource) -> Option<JudgedOn> {
    let Origin::Bundle(bundle) = &source.origin else { return None };
    let language = bundle.language().and_then(|name| builder.languages.named(name).ok());
    let toolchain = language.and_then(|language| builder.toolchain(language).ok());
    let compiler = toolchain.map(|toolchain| toolchain.version.clone());
    Some(JudgedOn { compiler, ..THIS_MACHINE.clone() })
}
