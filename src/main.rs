fn main() -> std::process::ExitCode {
    truescore::cli::main()
}
