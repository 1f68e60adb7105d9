/// It takes large columns from the system in large pages, and is quicker with the small values of a simulation.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    truescore::cli::main()
}
