//! Ctrl-C while an input runs.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::host::Host;

#[derive(Clone)]
pub(super) struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn by_ctrl_c() -> Self {
        let interrupt = Self(Arc::default());
        let flag = interrupt.flag();
        // Without a handler, Ctrl-C ends the program as it does any other.
        let _ = ctrlc::set_handler(move || flag.store(true, Ordering::Relaxed));
        interrupt
    }

    pub fn flag(&self) -> Arc<AtomicBool> {
        self.0.clone()
    }

    /// Whether Ctrl-C was pressed since this was last asked.
    pub fn take(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }

    /// `host`, but Ctrl-C gives up a file that is being written, so that the old one stays.
    pub fn guarding(&self, host: Arc<dyn Host>) -> Arc<dyn Host> {
        Arc::new(Guarded(host, self.clone()))
    }
}

struct Guarded<T>(T, Interrupt);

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
        if self.1.0.load(Ordering::Relaxed) { Err(io::Error::other("stopped")) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
