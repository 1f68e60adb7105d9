//! The REPL: reads inputs, and runs each as a transaction.

mod commands;
mod editor;
mod interrupt;
mod listing;
mod prompt;
mod transcript;

use std::io::{self, IsTerminal};
use std::sync::Arc;

use super::scripts::Script;
use super::{Console, Status};
use crate::Engine;
use crate::host::Folder;
use crate::present::Block;
use crate::present::terminal::Tone;
use interrupt::Interrupt;
use prompt::Prompt;
use transcript::Transcript;

/// What errors call an input.
const INPUT: &str = "<input>";

struct Repl<'a> {
    console: &'a mut Console,
    engine: Engine,
    /// The engine with nothing defined, for `:reset`.
    blank: Engine,
    transcript: Transcript,
    interrupt: Interrupt,
    /// Whether any input has failed.
    has_failed: bool,
}

/// Runs `script`, which may be empty, and then whatever is typed.
pub(super) fn run(Script { name, text, engine }: Script, console: &mut Console) -> Status {
    let (engine, interrupt) = (engine.interactive(), Interrupt::by_ctrl_c());
    let transcript = Transcript::after_script(&name);
    let mut repl = Repl { console, blank: engine.clone(), engine, transcript, interrupt, has_failed: false };
    let is_attended = io::stdin().is_terminal();
    if is_attended {
        repl.greet(text.is_empty());
    }
    repl.evaluate(&name, &text);
    if repl.has_failed && !repl.console.is_broken() {
        repl.say("The script didn't finish, so nothing that it defines is in place.");
    }
    let here = Arc::new(Folder(".".into()));
    repl.engine.set_host(here.clone());
    repl.blank.set_host(here);
    match repl.converse(is_attended) {
        Err(error) => {
            repl.console.complain(&format!("The input can't be read: {error}."));
            Status::Fault
        }
        // A person has seen each error and moved on. A program has only the status to go by.
        Ok(()) if repl.has_failed && !is_attended => Status::Fault,
        Ok(()) => Status::Success,
    }
}

impl Repl<'_> {
    fn greet(&self, is_fresh: bool) {
        let terminal = self.console.aside_terminal();
        let start = match is_fresh {
            true => "Try `spearman_brown(0.7, k=2)`, or read your data with `load FILE.csv`. ",
            false => "",
        };
        let advice = format!(
            "{start}Tab completes, `help` lists the functions, `:help` the commands, and `quit` leaves."
        );
        let title = terminal.paint(Tone::Strong, concat!("Truescore ", env!("CARGO_PKG_VERSION")));
        self.console.aside(&format!("{title}\n{}\n", terminal.render(&[Block::Paragraph(advice)])));
    }

    fn converse(&mut self, is_attended: bool) -> rustyline::Result<()> {
        let mut prompt =
            Prompt::new(self.console.aside_terminal().color, is_attended, self.interrupt.clone())?;
        while !self.console.is_broken()
            && let Some(input) = prompt.read(&self.engine)?
        {
            self.console.new_input();
            if commands::is_command(&input) {
                if self.command(input.trim()).is_break() {
                    break;
                }
            } else if self.is_farewell(&input) {
                break;
            } else {
                self.evaluate(INPUT, &input);
            }
        }
        Ok(())
    }

    fn evaluate(&mut self, name: &str, text: &str) {
        let console = &mut *self.console;
        let finished = self
            .interrupt
            .run(&self.engine, name, text, &mut |output, sources| console.show(output, sources));
        self.has_failed |= !matches!(finished, Some((_, Ok(()))));
        match finished {
            Some((engine, Ok(()))) => {
                self.transcript.record(text, engine.host().clone());
                self.engine = engine;
            }
            Some((engine, Err(errors))) => console.errors(&errors, engine.sources()),
            None if console.is_broken() => {}
            None => console.stopped(name),
        }
    }

    /// Whether it is how other programs are left, and names nothing here.
    fn is_farewell(&self, input: &str) -> bool {
        let input = input.trim().trim_end_matches(';');
        match input.strip_suffix("()") {
            Some(name @ ("quit" | "exit" | "q")) => {
                self.engine.scope().functions().iter().all(|function| &*function.name.text != name)
            }
            _ => matches!(input, "quit" | "exit") && self.engine.clone().type_of(INPUT, input).is_err(),
        }
    }

    fn say(&self, notice: &str) {
        self.console.notify(&[Block::Paragraph(notice.into())]);
    }
}
