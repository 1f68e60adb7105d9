//! Finds where cells and records end, 64 bytes at a time, by the same rules as the csv crate.

use wide::u8x16;

use super::source::completes_crlf;

/// The structure of some text that starts at the start of a record.
#[derive(Default)]
pub(super) struct Index {
    /// Where each cell starts. It ends one byte before the next starts. Spare places follow the last.
    pub starts: Vec<u32>,
    /// For each line break outside quotes, how many cells end at it or before. CRLF is two breaks.
    pub records: Vec<u32>,
    /// Where the line breaks inside quotes are. CRLF is one break.
    pub quoted_breaks: Vec<u32>,
    /// Where a cell starts whose quote swallows other cells and then closes in the middle of one.
    pub runaway_quote: Option<usize>,
    /// Where the cell starts whose quote is still open at the end.
    pub open_quote: Option<usize>,
}

impl Index {
    pub fn scan(&mut self, bytes: &[u8], separator: u8) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("popcnt") {
            // SAFETY: the processor has just reported these instructions.
            return unsafe { self.scan_with_newer_instructions(bytes, separator) };
        }
        self.scan_blocks(bytes, separator);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "bmi1,popcnt")]
    fn scan_with_newer_instructions(&mut self, bytes: &[u8], separator: u8) {
        self.scan_blocks(bytes, separator);
    }

    #[inline(always)]
    fn scan_blocks(&mut self, bytes: &[u8], separator: u8) {
        self.records.clear();
        self.quoted_breaks.clear();
        self.runaway_quote = None;
        self.starts.resize(self.starts.len().max(bytes.len() + 80), 0);
        let (blocks, rest) = bytes.as_chunks::<64>();
        let mut last = [b' '; 64];
        last[..rest.len()].copy_from_slice(rest);

        // A bit stands for a byte. These three carry the state of a block's last byte into the next block.
        let (mut was_inside, mut was_boundary, mut was_closer) = (0_u64, 1, 0);
        let mut cells = 0;
        for number in 0..=blocks.len() {
            let (block, base) = (blocks.get(number).unwrap_or(&last), number as u32 * 64);
            let breaks = matching(block, [b'\n', b'\r']);
            let boundaries = breaks | matching(block, [separator]);
            let mut quotes = matching(block, [b'"']);
            let (mut inside, mut after_closer) = (was_inside, was_closer);
            while quotes != 0 {
                inside = running_parity(quotes) ^ was_inside;
                after_closer = (quotes & !inside) << 1 | was_closer;
                // A quote opens only at the start of a cell, or as the second of a doubled pair.
                let ordinary = quotes & inside & !(boundaries << 1 | was_boundary | after_closer);
                if ordinary == 0 {
                    break;
                }
                quotes ^= 1 << ordinary.trailing_zeros();
                (inside, after_closer) = (was_inside, was_closer);
            }
            (was_inside, was_boundary, was_closer) =
                (((inside as i64) >> 63) as u64, boundaries >> 63, (quotes & !inside) >> 63);

            let ends = boundaries & !inside;
            let before = cells;
            cells += self.note_starts(cells + 1, ends, base + 1);
            let ended_by = |bit: u32| before + (ends << (63 - bit)).count_ones() as usize;
            for bit in bits(breaks & !inside) {
                self.records.push(ended_by(bit) as u32);
            }
            for at in bits(breaks & inside).map(|bit| base + bit) {
                self.quoted_breaks.extend((!completes_crlf(bytes, at as usize)).then_some(at));
            }
            for bit in bits(after_closer & !(boundaries | quotes)) {
                let start = self.starts[ended_by(bit)] as usize;
                if self.runaway_quote.is_none() && is_runaway(bytes, start, (base + bit) as usize, separator)
                {
                    self.runaway_quote = Some(start);
                }
            }
        }
        self.open_quote = (was_inside != 0).then(|| self.starts[cells] as usize);
    }

    /// Writes twelve places at a time, needed or not, which is quicker than asking after each.
    #[inline(always)]
    fn note_starts(&mut self, from: usize, mut ends: u64, base: u32) -> usize {
        let count = ends.count_ones() as usize;
        for dozen in self.starts[from..from + 72].as_chunks_mut::<12>().0 {
            for start in dozen {
                *start = base + ends.trailing_zeros();
                ends &= ends.wrapping_sub(1);
            }
            if ends == 0 {
                break;
            }
        }
        count
    }
}

#[cold]
fn is_runaway(bytes: &[u8], start: usize, after_quote: usize, separator: u8) -> bool {
    let is_boundary = |byte: &u8| [separator, b'\n', b'\r'].contains(byte);
    let next = bytes[after_quote..].iter().find(|byte| is_boundary(byte) || !byte.is_ascii_whitespace());
    next.is_some_and(|next| !is_boundary(next)) && bytes[start..after_quote].iter().any(is_boundary)
}

#[inline]
fn matching<const N: usize>(block: &[u8; 64], sought: [u8; N]) -> u64 {
    let mut mask = 0;
    for (number, &lane) in block.as_chunks::<16>().0.iter().enumerate() {
        let found = sought
            .iter()
            .fold(u8x16::splat(0), |found, &byte| found | u8x16::from(lane).simd_eq(u8x16::splat(byte)));
        mask |= u64::from(found.to_bitmask()) << (16 * number);
    }
    mask
}

/// Sets each bit that has an odd number of set bits at or below it.
#[inline]
fn running_parity(mask: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].iter().fold(mask, |mask, shift| mask ^ mask << shift)
}

#[inline]
fn bits(mut mask: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros())?;
        mask &= mask - 1;
        Some(bit)
    })
}
