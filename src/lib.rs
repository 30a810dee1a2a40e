mod atomic_file;
mod compare;
mod exact;
mod interrupt;
mod limits;
mod natural_order;
mod report;
mod solvers;
mod verdict;
mod wording;
pub fn main() -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}
