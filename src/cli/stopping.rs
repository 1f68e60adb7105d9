//! Stopping a run without harm to the file that it is saving.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use super::bar::Bar;
use crate::Engine;
use crate::host::Host;
use crate::progress::Progress;

/// A host whose `save` gives up once the run is stopped, and so leaves only the old file.
pub(super) struct Guarded {
    host: Arc<dyn Host>,
    progress: Arc<Progress>,
}

/// Read for as long as a temporary file exists.
static SAVING: RwLock<()> = RwLock::new(());

/// `engine` with a bar that follows its runs, and with its files guarded.
pub(super) fn watched(engine: Engine) -> (Engine, Arc<Progress>, Arc<Guarded>, Bar) {
    let progress = Arc::<Progress>::default();
    let (engine, host) = guarded(engine, &progress);
    (engine, progress.clone(), host, Bar::following(progress))
}

/// `engine` reporting to `progress`, and with its files guarded.
pub(super) fn guarded(engine: Engine, progress: &Arc<Progress>) -> (Engine, Arc<Guarded>) {
    let host = Guarded::new(engine.host().clone(), progress.clone());
    let mut engine = engine.reporting_to(progress.clone());
    engine.set_host(host.clone());
    (engine, host)
}

impl Guarded {
    pub fn new(host: Arc<dyn Host>, progress: Arc<Progress>) -> Arc<Self> {
        Arc::new(Self { host, progress })
    }

    /// From now on, Ctrl-C calls [`Guarded::end_program`].
    pub fn end_on_interrupt(self: &Arc<Self>, bar: &Bar) {
        let (host, bar) = (self.clone(), bar.clone());
        // This fails where Ctrl-C is meant to be ignored, as in a background job.
        let _ = ctrlc::try_set_handler(move || host.end_program(&bar));
    }

    /// Ends the program if Ctrl-C has stopped the work, so that its errors aren't reported.
    pub fn end_if_stopped(&self, bar: &Bar) {
        if self.progress.is_stopped() {
            self.end_program(bar);
        }
    }

    /// Tidies up, and then lets Ctrl-C end the program, so that a shell's loop ends too.
    pub fn end_program(&self, bar: &Bar) {
        self.progress.stop();
        bar.clear();
        let _no_draft = SAVING.write();
        let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
    }
}

impl Host for Guarded {
    fn locate(&self, path: &str) -> PathBuf {
        self.host.locate(path)
    }

    fn open(&self, file: &Path) -> io::Result<File> {
        self.host.open(file)
    }

    fn replace(
        &self,
        file: &Path,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let _draft = SAVING.read();
        self.host.replace(file, &mut |draft| write(&mut Draft(draft, &self.progress)))
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.host.list(folder)
    }
}

struct Draft<'a>(&'a mut dyn Write, &'a Progress);

impl Write for Draft<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Not `ErrorKind::Interrupted`, which asks the writer to try again.
        if self.1.is_stopped() { Err(io::Error::other("stopped")) } else { self.0.write(bytes) }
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
        let (folder, stop) = (tempfile::TempDir::new().unwrap(), Arc::<Progress>::default());
        let host = Guarded::new(Arc::new(Folder(folder.path().into())), stop.clone());
        let file = host.locate("out.csv");
        std::fs::write(&file, "old").unwrap();
        let written = host.replace(&file, &mut |draft| {
            draft.write_all(b"first")?;
            stop.stop();
            draft.write_all(b"second")
        });
        assert!(written.is_err());
        assert_eq!(std::fs::read_to_string(&file).unwrap(), "old");
        assert_eq!(host.list(folder.path()), ["out.csv"]);
    }
}
