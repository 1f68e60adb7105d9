//! Counting how often each pair of answers occurs, 64 rows at a time.

use multiversion::multiversion;

use crate::stats::correlation::without_rounding;

/// Words of each mask that are crossed at once, so that they stay in the cache.
const BLOCK: usize = 256;

/// A column as one bit mask of the rows for each of its values, which ascend.
pub struct Answers {
    pub values: Vec<f64>,
    masks: Vec<Vec<u64>>,
}

impl Answers {
    /// `meanings` gives codes with their values. A row with any other code is missing.
    pub fn of(codes: &[i8], meanings: impl Iterator<Item = (i8, f64)>) -> Self {
        let masks = meanings.map(|(code, value)| (value, mask(codes, code)));
        let (values, masks) = masks.filter(|(_, mask)| mask.iter().any(|&word| word != 0)).unzip();
        Self { values, masks }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn mask(codes: &[i8], code: i8) -> Vec<u64> {
    let (whole, rest) = codes.as_chunks::<64>();
    let mut last = [!code; 64];
    last[..rest.len()].copy_from_slice(rest);
    let mut words = Vec::with_capacity(whole.len() + 1);
    for rows in whole.iter().chain([&last]) {
        let mut flags = [0_u8; 64];
        for (flag, &own) in flags.iter_mut().zip(rows) {
            *flag = u8::from(own == code);
        }
        let mut word = 0;
        for &eight in flags.as_chunks::<8>().0 {
            // The product gathers the low bit of each byte in the top byte.
            word = word << 8 | u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        }
        words.push(word);
    }
    words
}

#[multiversion(targets("x86_64+avx512f+avx512vpopcntdq", "x86_64+avx2+popcnt"))]
fn crossed(rows: &[Vec<u64>], columns: &[Vec<u64>]) -> Vec<u64> {
    let (mut cells, words) = (vec![0; rows.len() * columns.len()], rows.first().map_or(0, Vec::len));
    for start in (0..words).step_by(BLOCK) {
        let end = words.min(start + BLOCK);
        for (i, row) in rows.iter().enumerate() {
            for (j, column) in columns.iter().enumerate() {
                let mut both = 0;
                for (a, b) in row[start..end].iter().zip(&column[start..end]) {
                    both += u64::from((a & b).count_ones());
                }
                cells[i * columns.len() + j] += both;
            }
        }
    }
    cells
}

/// The answers to one variable among the rows that have both.
#[derive(Clone)]
pub struct Margin {
    pub values: Vec<f64>,
    pub totals: Vec<f64>,
}

/// A table of counts without an empty row or column.
pub struct Counts {
    /// Row by row.
    cells: Vec<f64>,
    /// The rows' and the columns'.
    pub margins: [Margin; 2],
    pub n: f64,
}

impl Counts {
    pub fn of(x: &Answers, y: &Answers) -> Self {
        let (all, [height, width]) = (crossed(&x.masks, &y.masks), [x, y].map(|own| own.values.len()));
        let at = |i: usize, j: usize| all[i * width + j] as f64;
        let rows: Vec<f64> = (0..height).map(|i| (0..width).map(|j| at(i, j)).sum()).collect();
        let columns: Vec<f64> = (0..width).map(|j| (0..height).map(|i| at(i, j)).sum()).collect();
        let is_used = |&place: &usize| rows[place / width] > 0.0 && columns[place % width] > 0.0;
        let cells = (0..all.len()).filter(is_used).map(|place| all[place] as f64).collect();
        let margins = [(x, &rows), (y, &columns)].map(|(answers, totals)| {
            let used = answers.values.iter().zip(totals).filter(|(_, total)| **total > 0.0);
            let (values, totals) = used.map(|(&value, &total)| (value, total)).unzip();
            Margin { values, totals }
        });
        Self { cells, margins, n: all.iter().sum::<u64>() as f64 }
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        self.margins.each_ref().map(|margin| margin.values.len())
    }

    /// Each cell's row and column with its count, row by row.
    pub fn cells(&self) -> impl Iterator<Item = ([usize; 2], f64)> {
        let [_, width] = self.shape();
        self.cells.iter().enumerate().map(move |(place, &count)| ([place / width, place % width], count))
    }

    /// A 2 × 2 table with half a case moved into an empty cell, if it has one.
    pub(super) fn with_half_a_case(&self) -> Option<Self> {
        let empty = self.cells.iter().position(|&count| count == 0.0).filter(|_| self.shape() == [2, 2])?;
        let moved = |(place, count): (usize, &f64)| {
            count + if place == empty || place == 3 - empty { 0.5 } else { -0.5 }
        };
        Some(Self {
            cells: self.cells.iter().enumerate().map(moved).collect(),
            margins: self.margins.clone(),
            n: self.n,
        })
    }

    /// Pearson's r of the values.
    pub fn pearson(&self) -> f64 {
        self.correlation(|margin, place| {
            let (first, last) = (margin.values[0] / 2.0, margin.values[margin.values.len() - 1] / 2.0);
            (margin.values[place] / 2.0 - first) / (last - first)
        })
    }

    /// Pearson's r, if each answer has this score.
    pub(super) fn correlation(&self, score: impl Fn(&Margin, usize) -> f64) -> f64 {
        let [x, y] = self.margins.each_ref().map(|margin| {
            let scores: Vec<f64> = (0..margin.totals.len()).map(|place| score(margin, place)).collect();
            let counted = || scores.iter().zip(&margin.totals);
            let mean = counted().map(|(score, total)| score * total).sum::<f64>() / self.n;
            let squares: f64 = counted().map(|(score, total)| (score - mean).powi(2) * total).sum();
            scores.iter().map(|score| (score - mean) / squares.sqrt()).collect::<Vec<_>>()
        });
        without_rounding(
            self.cells().map(|([i, j], count)| count * x[i] * y[j]).sum::<f64>().clamp(-1.0, 1.0),
        )
    }

    /// 1 if no two cases are in opposite orders on the two variables, and -1 if none are in the same order.
    pub(super) fn perfect_order(&self) -> Option<f64> {
        let used = || self.cells().filter(|(_, count)| *count > 0.0).map(|(place, _)| place);
        let never_rises = || {
            let mut places: Vec<[usize; 2]> = used().collect();
            places.sort_by_key(|&[i, j]| (std::cmp::Reverse(i), j));
            places.is_sorted_by_key(|place| place[1])
        };
        if used().is_sorted_by_key(|place| place[1]) { Some(1.0) } else { never_rises().then_some(-1.0) }
    }
}
