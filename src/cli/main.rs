//! The command and the REPL. It knows nothing of statistics.
#![allow(clippy::disallowed_methods, clippy::disallowed_types, clippy::disallowed_macros)]

#[cfg(target_os = "linux")]
mod allocator;
mod bar;
mod console;
mod exercise;
mod grading;
mod handout;
mod learn;
mod lsp;
mod params;
mod repl;
mod report;
mod report_each;
mod scripts;
mod state;
mod stopping;
mod testing;

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use console::Console;
use scripts::Script;

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

/// Another thread that runs scripts gets as much stack as the main one has.
const STACK_BYTES: usize = 8 << 20;

/// A small statistics language for measurement. Scripts are checked against your data, and every result says what it means.
///
/// With no arguments it starts the REPL, or runs the script that is piped to it.
#[derive(Parser)]
#[command(name = "truescore", version, disable_help_subcommand = true)]
struct Arguments {
    /// A script to check and then run, or `-` for standard input
    file: Option<PathBuf>,
    /// Run this code; may be given more than once
    #[arg(
        short = 'e',
        long = "eval",
        value_name = "CODE",
        conflicts_with = "file",
        allow_hyphen_values = true
    )]
    code: Vec<String>,
    /// Stay in the REPL afterwards
    #[arg(short, long)]
    interactive: bool,
    /// Give a `param` of the script this value; may be given more than once
    #[arg(long = "set", global = true, value_name = "NAME=VALUE", value_parser = params::pair)]
    params: Vec<params::Pair>,
    /// How results are printed
    #[arg(long, global = true, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Print figures and cautions, but no readings
    #[arg(long, global = true)]
    brief: bool,
    /// Print the script too, each statement above its result
    #[arg(long, global = true, conflicts_with = "format")]
    echo: bool,
    /// When to use colour; `auto` also heeds NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", value_enum, default_value_t = ColorChoice::Auto)]
    color: ColorChoice,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Check a script, then run it
    Run {
        file: PathBuf,
        /// Stay in the REPL afterwards
        #[arg(short, long)]
        interactive: bool,
    },
    /// Take the built-in course on measurement, or a teacher's own
    Learn(learn::Arguments),
    /// Check scripts against their data without running them
    Check {
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Run every .stat file in the paths against its `#>` snapshots and `expect` lines
    Test(testing::Arguments),
    /// Run a script, and write its prose, code, results and plots as one Word, HTML or Markdown file
    Report(report::Arguments),
    /// Write the students' copies of an exercise, with its data and without its answers
    Handout(handout::Arguments),
    /// Mark submissions against an exercise
    Grade(grading::Arguments),
    /// Serve an editor: errors as you type, completion and help
    Lsp {
        /// Talk over standard input and output, which is the only way
        #[arg(long)]
        stdio: bool,
    },
    /// Print a script that makes a shell complete this command
    Completions { shell: clap_complete::Shell },
    /// Describe a command or a function, or search for how to do something
    Help { words: Vec<String> },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    /// One object a line
    Json,
    /// A gradebook (only for `grade`)
    Csv,
    /// Gradescope's results.json (only for `grade`)
    Gradescope,
}

/// How the command ends. The numbers are its exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    /// A fault in the script or its data.
    Fault = 1,
    WrongCall = 2,
}

/// The command line. Every command accepts the flags on printing, but lists only those that it heeds.
fn program() -> clap::Command {
    let program = Arguments::command();
    let flags: Vec<clap::Arg> = program.get_arguments().cloned().collect();
    program.mut_subcommands(|command| {
        let unheeded: &[&str] = match command.get_name() {
            "run" => &[],
            "check" => &["brief", "echo"],
            "grade" => &["brief", "echo", "params"],
            "report" => &["format", "echo"],
            "learn" => &["format", "echo", "params"],
            _ => &["format", "brief", "echo", "params"],
        };
        let hidden = flags.iter().filter(|flag| unheeded.contains(&flag.get_id().as_str()));
        command.args(hidden.map(|flag| flag.clone().hide(true)))
    })
}

fn completions(shell: clap_complete::Shell, console: &mut Console) -> Status {
    let mut script = vec![];
    clap_complete::generate(shell, &mut program(), "truescore", &mut script);
    if shell == clap_complete::Shell::Bash {
        script.extend(include_bytes!("paths.bash"));
    }
    let _ = console.print(&String::from_utf8_lossy(&script));
    Status::Success
}

/// The usage of the program or of one of its commands. Any other words go to the language's `help`.
fn help(words: &[String], console: &mut Console) -> Status {
    let topic = words.join(" ").replace([';', '\n'], " ");
    if words.is_empty() || program().find_subcommand(&topic).is_some() {
        let call = ["truescore"].into_iter().chain(words.iter().map(String::as_str)).chain(["--help"]);
        if let Err(usage) = program().try_get_matches_from(call) {
            usage.exit();
        }
    }
    scripts::run(Ok(Script::typed("<code>", format!("help {topic}"))), false, console)
}

fn main() -> ExitCode {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !truescore::host::is_panic_contained() {
            usual(panic);
        }
    }));
    let Arguments { file, code, interactive, params, format, brief, echo, color, command } =
        Arguments::from_arg_matches(&program().get_matches()).unwrap_or_else(|error| error.exit());
    stopping::survive_file_size_limit();
    let mut console = Console::new(format, brief, echo, color);
    let with_params = |script: Result<Script, _>| script.and_then(|script| script.with_params(&params));
    let status = match (command, file) {
        (Some(_), file) if file.is_some() || !code.is_empty() => {
            console.wrong_call("Give a script or a command, not both. See `truescore --help`.")
        }
        (Some(command), _) if interactive && !matches!(command, Command::Run { .. }) => {
            console.wrong_call("`-i` goes with a script or `-e`. See `truescore --help`.")
        }
        (Some(command), _)
            if !params.is_empty()
                && !matches!(command, Command::Run { .. } | Command::Check { .. } | Command::Report(_)) =>
        {
            console.wrong_call("`--set` goes with a script, `check` or `report`.")
        }
        (Some(Command::Grade(arguments)), _) => {
            grading::grade(&arguments, format, &mut console).err().unwrap_or(Status::Success)
        }
        _ if matches!(format, Format::Csv | Format::Gradescope) => console.wrong_call(
            "That format goes with `grade`. To write a table as CSV, use `save TABLE to FILE.csv`.",
        ),
        (Some(Command::Handout(arguments)), _) => {
            handout::handout(&arguments, &mut console).err().unwrap_or(Status::Success)
        }
        (Some(Command::Learn(_)), _) if format != Format::Text || echo => {
            console.wrong_call("`learn` is a conversation, so it takes neither `--format` nor `--echo`.")
        }
        (Some(Command::Learn(arguments)), _) => learn::learn(arguments, &mut console),
        (Some(Command::Report(arguments)), _) => {
            report::report(&arguments, &params, brief, &mut console).err().unwrap_or(Status::Success)
        }
        (Some(Command::Help { words }), _) => help(&words, &mut console),
        (Some(Command::Lsp { .. }), _) => lsp::serve(),
        (Some(Command::Completions { shell }), _) => completions(shell, &mut console),
        (Some(Command::Check { files }), _) => scripts::check(&files, &params, &mut console),
        (Some(Command::Test(arguments)), _) => testing::test(&arguments, &mut console),
        (Some(Command::Run { file, interactive: stays }), _) => {
            scripts::run(with_params(Script::read(&file)), interactive || stays, &mut console)
        }
        (None, Some(file)) => scripts::run(with_params(Script::read(&file)), interactive, &mut console),
        (None, None) if !code.is_empty() => {
            scripts::run(with_params(Ok(Script::typed("<code>", code.join("\n")))), interactive, &mut console)
        }
        (None, None) if interactive || std::io::stdin().is_terminal() => {
            scripts::run(with_params(Ok(Script::typed("<input>", String::new()))), true, &mut console)
        }
        (None, None) => scripts::run(with_params(Script::read("-".as_ref())), false, &mut console),
    };
    ExitCode::from(status.max(console.finish()) as u8)
}
