//! The command line, one file a command.

mod bench;
mod check;
mod compare;
mod devices;
mod diff;
mod export;
mod info;
mod options;
mod outputs;
mod render;
mod stats;
mod styles;
mod terminal;
#[cfg(feature = "viewer")]
mod view;

use clap::{CommandFactory, Parser, Subcommand};
use std::process::ExitCode;

/// Draws models and images as print with Vulkan, and times every pass.
#[derive(Parser)]
#[command(name = "inkpass", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Render(render::Args),
    Export(export::Args),
    Bench(Box<bench::Args>),
    Compare(compare::Args),
    Check(check::Args),
    Diff(diff::Args),
    #[cfg(feature = "viewer")]
    View(view::Args),
    Stats(stats::Args),
    Info(info::Args),
    Styles(styles::Args),
    Devices(devices::Args),
    /// Prints a script that makes a shell complete commands and flags
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let done = |()| ExitCode::SUCCESS;
    let outcome = match Cli::parse().command {
        Command::Render(args) => render::run(&args).map(done),
        Command::Export(args) => export::run(&args).map(done),
        Command::Bench(args) => bench::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Diff(args) => diff::run(&args),
        #[cfg(feature = "viewer")]
        Command::View(args) => view::run(&args).map(done),
        Command::Stats(args) => stats::run(&args).map(done),
        Command::Info(args) => info::run(&args).map(done),
        Command::Styles(args) => styles::run(&args).map(done),
        Command::Devices(args) => devices::run(&args).map(done),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "inkpass", &mut script);
            terminal::write_stdout(&script).map(done)
        }
    };
    outcome.unwrap_or_else(|error| {
        terminal::note(format_args!("error: {error:#}"));
        ExitCode::FAILURE
    })
}
