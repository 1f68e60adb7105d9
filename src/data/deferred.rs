//! Columns of numbers that are computed only when they are read, a block of rows at a time.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::Cells;

const BLOCK: usize = 1024;

/// Gives each column's numbers in these rows.
type Compute = dyn Fn(Range<usize>) -> Vec<Vec<f64>> + Send + Sync;

/// What some columns that are computed together share.
struct Blocks {
    rows: usize,
    compute: Box<Compute>,
    done: Vec<OnceLock<Vec<Vec<f64>>>>,
}

pub struct Deferred {
    blocks: Arc<Blocks>,
    place: usize,
    whole: OnceLock<Cells>,
}

impl Deferred {
    /// `compute` must start no parallel work: a thread that waited for it could be given a task that needs the same block.
    pub fn columns(
        rows: usize,
        width: usize,
        compute: impl Fn(Range<usize>) -> Vec<Vec<f64>> + Send + Sync + 'static,
    ) -> impl Iterator<Item = Self> {
        let done = (0..rows.div_ceil(BLOCK)).map(|_| OnceLock::new()).collect();
        let blocks = Arc::new(Blocks { rows, compute: Box::new(compute), done });
        (0..width).map(move |place| Self { blocks: blocks.clone(), place, whole: OnceLock::new() })
    }

    pub(super) fn len(&self) -> usize {
        self.blocks.rows
    }

    fn block(&self, block: usize) -> &[f64] {
        let Blocks { rows, compute, done } = &*self.blocks;
        &done[block].get_or_init(|| compute(block * BLOCK..(*rows).min((block + 1) * BLOCK)))[self.place]
    }

    pub(super) fn all(&self) -> &Cells {
        self.whole.get().unwrap_or_else(|| {
            let blocks: Vec<_> =
                (0..self.blocks.done.len()).into_par_iter().map(|at| self.block(at)).collect();
            self.whole.get_or_init(|| blocks.concat().into())
        })
    }

    /// It is missing beyond the end.
    pub(super) fn get(&self, at: usize) -> f64 {
        if at < self.len() { self.block(at / BLOCK)[at % BLOCK] } else { f64::NAN }
    }

    pub(super) fn gather(&self, places: &[u32]) -> Cells {
        match places.len() {
            ..BLOCK => Vec::from_iter(places.iter().map(|&at| self.get(at as usize))).into(),
            _ => self.all().gather(places),
        }
    }
}

impl std::fmt::Debug for Deferred {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} deferred numbers", self.len())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn each_block_is_computed_once_and_only_if_it_is_read() {
        static COMPUTED: AtomicUsize = AtomicUsize::new(0);
        let compute = |rows: Range<usize>| {
            COMPUTED.fetch_add(rows.len(), Ordering::Relaxed);
            vec![rows.clone().map(|row| row as f64).collect(), rows.map(|row| -(row as f64)).collect()]
        };
        let columns = Vec::from_iter(Deferred::columns(2500, 2, compute));
        assert_eq!(*columns[1].gather(&[3, 2400]).numbers(), [-3.0, -2400.0]);
        assert!(columns[0].get(2500).is_nan());
        assert_eq!(COMPUTED.load(Ordering::Relaxed), 2500 - BLOCK);
        assert_eq!(*columns[0].all().numbers(), Vec::from_iter((0..2500).map(f64::from)));
        assert_eq!(COMPUTED.load(Ordering::Relaxed), 2500);
    }
}
