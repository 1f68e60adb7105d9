//! Tables that have been read, kept for as long as their files stay the same.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use super::{Loaded, Options, Problem, read};
use crate::host::Host;
use crate::progress::Progress;

const TABLES_KEPT: usize = 16;

/// Every column is parsed, since the next script may mention others. The table used last stands last.
#[derive(Default)]
pub struct Shelf(Mutex<Vec<(Request, Result<Loaded, Problem>)>>);

#[derive(PartialEq)]
struct Request {
    /// As it was typed, since messages quote it.
    path: String,
    file: PathBuf,
    options: Options,
    version: (u64, SystemTime),
}

impl Shelf {
    pub fn read(
        &self,
        host: &dyn Host,
        path: &str,
        options: &Options,
        progress: &Progress,
    ) -> Result<Loaded, Problem> {
        let afresh = || read(host, path, options, &|headers| vec![true; headers.len()], progress);
        let file = host.locate(path);
        let found = host.open(&file).and_then(|opened| opened.metadata());
        let Ok(version) = found.and_then(|found| Ok((found.len(), found.modified()?))) else {
            return afresh();
        };
        let request = Request { path: path.into(), file, options: options.clone(), version };
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = {
            let mut kept = kept();
            kept.retain(|(other, _)| other.file != request.file || other.version == version);
            kept.iter().position(|(other, _)| *other == request).map(|place| {
                kept[place..].rotate_left(1);
                kept[kept.len() - 1].1.clone()
            })
        };
        known.unwrap_or_else(|| {
            let loaded = afresh();
            if !progress.is_stopped() {
                let mut kept = kept();
                if kept.len() == TABLES_KEPT {
                    drop(kept.remove(0));
                }
                kept.push((request, loaded.clone()));
            }
            loaded
        })
    }
}
