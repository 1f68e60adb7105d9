//! Ctrl-C while an input runs.

use std::fs::File;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::time::Duration;

use crate::Engine;
use crate::diagnostic::Diagnostic;
use crate::engine::Output;
use crate::host::Host;
use crate::source::Sources;

/// The longest that Ctrl-C goes unnoticed.
const PATIENCE: Duration = Duration::from_millis(10);
/// As much as a script has on the main thread.
const STACK_BYTES: usize = 8 << 20;

/// The engine after an input, and the input's errors.
type Finished = (Engine, Result<(), Vec<Diagnostic>>);

enum Progress {
    Shows(Box<Output>, Sources),
    Ends(Box<Finished>),
}

#[derive(Clone)]
pub(super) struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn by_ctrl_c() -> Self {
        let pressed = Arc::new(AtomicBool::new(false));
        let flag = pressed.clone();
        // Without a handler, Ctrl-C ends the program as it does any other.
        let _ = ctrlc::set_handler(move || flag.store(true, Ordering::Relaxed));
        Self(pressed)
    }

    /// Whether Ctrl-C was pressed since this was last asked.
    pub fn take(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }

    /// Runs an input on a copy of `engine`, or gives `None` if it is stopped first.
    ///
    /// The engine can't stop in the middle of a built-in, so the copy has a thread that nobody need wait for.
    pub fn run(
        &self,
        engine: &Engine,
        name: &str,
        text: &str,
        show: &mut dyn FnMut(&Output, &Sources) -> ControlFlow<()>,
    ) -> Option<Finished> {
        let (stop, (sender, progress)) = (Arc::<AtomicBool>::default(), sync_channel(0));
        let (name, text, host) = (name.to_string(), text.to_string(), engine.host().clone());
        let mut engine = engine.clone().stopped_by(stop.clone());
        engine.set_host(Arc::new(Guarded(host.clone(), stop.clone())));
        let work = move || {
            let ending = engine.run(&name, &text, &mut |output, sources| {
                let sent = sender.send(Progress::Shows(Box::new(output), sources.clone()));
                sent.map_or(ControlFlow::Break(()), ControlFlow::Continue)
            });
            engine.set_host(host);
            let _ = sender.send(Progress::Ends(Box::new((engine, ending))));
        };
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).ok()?;
        while !self.take() {
            match progress.recv_timeout(PATIENCE) {
                Ok(Progress::Ends(finished)) => return Some(*finished),
                Ok(Progress::Shows(output, sources)) if show(&output, &sources).is_continue() => {}
                Err(RecvTimeoutError::Timeout) => {}
                Ok(Progress::Shows(..)) | Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        stop.store(true, Ordering::Relaxed);
        None
    }
}

/// A host or a writer that gives up once the flag is set, so that a stopped `save` leaves the old file.
struct Guarded<T>(T, Arc<AtomicBool>);

impl Host for Guarded<Arc<dyn Host>> {
    fn locate(&self, path: &str) -> PathBuf {
        self.0.locate(path)
    }

    fn open(&self, file: &Path) -> io::Result<File> {
        self.0.open(file)
    }

    fn replace(
        &self,
        file: &Path,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        self.0.replace(file, &mut |draft| write(&mut Guarded(draft, self.1.clone())))
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.0.list(folder)
    }
}

impl Write for Guarded<&mut dyn Write> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Not `ErrorKind::Interrupted`, which asks the writer to try again.
        if self.1.load(Ordering::Relaxed) { Err(io::Error::other("stopped")) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::Folder;

    #[test]
    fn a_stop_in_the_middle_of_a_save_leaves_only_the_old_file() {
        let (folder, stop) = (tempfile::TempDir::new().unwrap(), Arc::<AtomicBool>::default());
        let host: Guarded<Arc<dyn Host>> = Guarded(Arc::new(Folder(folder.path().into())), stop.clone());
        let file = host.locate("out.csv");
        std::fs::write(&file, "old").unwrap();
        let written = host.replace(&file, &mut |draft| {
            draft.write_all(b"first")?;
            stop.store(true, Ordering::Relaxed);
            draft.write_all(b"second")
        });
        assert!(written.is_err());
        assert_eq!(std::fs::read_to_string(&file).unwrap(), "old");
        assert_eq!(host.list(folder.path()), ["out.csv"]);
    }
}
