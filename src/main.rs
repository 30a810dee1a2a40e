fn main() -> std::process::ExitCode {
    gradebench::main()
}
