//! Solvers built into the binary. Each reads a whole input and returns the whole output,
//! or says on which line the input is malformed.

mod poj3083;

pub type Solver = fn(&str) -> Result<String, InputError>;

const SOLVERS: &[(&str, Solver)] = &[("poj3083", poj3083::solve)];

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct InputError {
    pub line: usize,
    pub message: String,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("there is no built-in solver `{0}`; there is: {names}", names = names())]
pub struct UnknownSolver(String);

pub fn named(name: &str) -> Result<Solver, UnknownSolver> {
    let found = SOLVERS.iter().find(|(known, _)| *known == name);
    found.map(|(_, solver)| *solver).ok_or_else(|| UnknownSolver(name.to_owned()))
}

fn names() -> String {
    crate::text::wording::few(SOLVERS.iter().map(|(name, _)| name))
}
