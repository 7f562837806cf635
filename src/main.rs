//! The `inkpass` command.

fn main() -> std::process::ExitCode {
    inkpass::cli::run()
}
