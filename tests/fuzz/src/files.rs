//! The files that the targets read.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use truescore::host::{Host, InMemory, OpenFile};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// What starts each part of a zip, and of a zip inside that.
const PARTS: [&str; 2] = ["\u{c}part ", "\u{b}part "];

/// Holds the short copies of the project's data that `seed.py` makes, and throws away what is saved.
pub struct ReadOnly(InMemory);

impl ReadOnly {
    pub fn test_data() -> Arc<Self> {
        static HOST: LazyLock<Arc<ReadOnly>> = LazyLock::new(|| {
            let host = InMemory::default();
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("data");
            for file in folder.read_dir().expect("seed.py has been run").flatten() {
                host.store(file.file_name().as_ref(), std::fs::read(file.path()).expect("it is a file"));
            }
            Arc::new(ReadOnly(host))
        });
        HOST.clone()
    }
}

impl Host for ReadOnly {
    fn locate(&self, path: &str) -> PathBuf {
        Path::new(path).file_name().unwrap_or_default().into()
    }

    fn open(&self, file: &Path) -> io::Result<Box<dyn OpenFile>> {
        self.0.open(file)
    }

    fn replace(&self, _: &Path, write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        write(&mut io::sink())
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.0.list(folder)
    }
}

/// The first line of an input, and the file that follows it. A file that starts with one of `PARTS` is a list of named
/// parts, which are zipped here, since a change to a real archive would only break its checksum.
pub fn named_file(input: &[u8]) -> Option<(String, Vec<u8>)> {
    let (line, file) = input.split_at(input.iter().position(|&byte| byte == b'\n')?);
    Some((String::from_utf8_lossy(line).into(), zipped(&file[1..], &PARTS)?))
}

fn zipped(file: &[u8], marks: &[&str]) -> Option<Vec<u8>> {
    let Some(mark) = marks.first().filter(|mark| file.starts_with(mark.as_bytes())) else {
        return Some(file.into());
    };
    let mut archive = ZipWriter::new(Cursor::new(vec![]));
    for (name, content) in String::from_utf8_lossy(file).split(mark).filter_map(|part| part.split_once('\n')) {
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        archive.start_file(name, stored).ok()?;
        archive.write_all(&zipped(content.as_bytes(), &marks[1..])?).ok()?;
    }
    Some(archive.finish().ok()?.into_inner())
}
