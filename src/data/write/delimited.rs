//! Saves a table as CSV or TSV. The csv crate quotes each distinct text once, and most lines are put together from those.

use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;

use super::numbers::push_number;
use super::{Field, Fields};
use crate::data::{Cell, Cells, MISSING_BYTE};

/// Cells that one thread spells at a time.
const CHUNK_CELLS: usize = 30_000;
const CHUNKS_AT_ONCE: usize = 16;

pub fn write_delimited(file: &mut dyn Write, separator: u8, columns: &[(&str, Cells)]) -> io::Result<()> {
    let table = Table::of(columns, separator)?;
    // Without a byte-order mark, Excel takes the file to be in the computer's own code page.
    if !columns.iter().all(|(header, _)| header.is_ascii())
        || !table.words.iter().all(|it| it.joined.is_ascii())
    {
        file.write_all("\u{feff}".as_bytes())?;
    }
    let (lines, chunk) = (table.fields.lines(), (CHUNK_CELLS / columns.len().max(1)).max(1));
    let spelt_lines = |&start: &usize| table.lines(start..lines.min(start + chunk));
    // Each wave is spelt while the one before it is written.
    let (starts, mut ready) = (Vec::from_iter((0..lines).step_by(chunk)), Vec::<Vec<u8>>::new());
    for wave in starts.chunks(CHUNKS_AT_ONCE).chain([&[][..]]) {
        let mut next: io::Result<_> = Ok(vec![]);
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| next = wave.par_iter().map(spelt_lines).collect());
            ready.iter().try_for_each(|bytes| file.write_all(bytes))
        })?;
        ready = next?;
    }
    file.flush()
}

struct Table<'a> {
    fields: Fields<'a>,
    separator: u8,
    style: csv::WriterBuilder,
    /// For each column.
    words: Vec<Words>,
}

/// The distinct texts of a column, or `false` and `true`, as they stand in the file. A line break follows each.
#[derive(Default)]
struct Words {
    joined: Vec<u8>,
    /// Where each starts, and where the last ends.
    starts: Vec<usize>,
}

impl Words {
    fn of(cells: &Cells, guards: &[bool], style: &csv::WriterBuilder) -> io::Result<Self> {
        let fields: &mut dyn Iterator<Item = Field> = match cells {
            Cells::Texts(_, texts) => {
                &mut texts.iter().zip(guards).map(|(text, &guard)| Field::Text(text, guard))
            }
            Cells::Bools(_) => &mut [Cell::Bool(false), Cell::Bool(true)].iter().map(Field::Other),
            _ => return Ok(Self::default()),
        };
        let (mut writer, mut spelt, mut starts) = (style.from_writer(vec![]), String::new(), vec![0]);
        for field in fields {
            spelt.clear();
            field.spell(&mut spelt);
            writer.write_record([&spelt])?;
            writer.flush()?;
            starts.push(writer.get_ref().len());
        }
        Ok(Self { joined: writer.into_inner().map_err(csv::IntoInnerError::into_error)?, starts })
    }

    /// Any code beyond the words is a missing value.
    #[inline]
    fn push(&self, code: usize, line: &mut Vec<u8>) {
        if let Some(&[start, end, ..]) = self.starts.get(code..) {
            line.extend_from_slice(&self.joined[start..end - 1]);
        }
    }
}

impl<'a> Table<'a> {
    fn of(columns: &'a [(&'a str, Cells)], separator: u8) -> io::Result<Self> {
        // With one column no separator shows, so a bare `;` in a text would pass for it.
        let quoting =
            if columns.len() == 1 { csv::QuoteStyle::NonNumeric } else { csv::QuoteStyle::Necessary };
        let (fields, mut style) = (Fields::of(columns), csv::WriterBuilder::new());
        style.delimiter(separator).quote_style(quoting);
        let words =
            columns.iter().zip(&fields.guards).map(|((_, cells), guards)| Words::of(cells, guards, &style));
        Ok(Self { words: words.collect::<io::Result<_>>()?, fields, separator, style })
    }

    fn lines(&self, lines: Range<usize>) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(8 * lines.len() * self.words.len());
        for line in lines {
            match self.fields.is_ordinary(line) {
                true => self.push_ordinary(line - 1, &mut bytes),
                false => self.push_any(line, &mut bytes)?,
            }
        }
        Ok(bytes)
    }

    fn push_any(&self, line: usize, bytes: &mut Vec<u8>) -> io::Result<()> {
        let (mut writer, mut spelt) = (self.style.from_writer(bytes), String::new());
        self.fields.each(line..line + 1, |_, place, field| {
            spelt.clear();
            field.spell(&mut spelt);
            writer.write_field(&spelt)?;
            if place + 1 == self.words.len() {
                writer.write_record(None::<&str>)?;
            }
            Ok(())
        })?;
        writer.flush()
    }

    fn push_ordinary(&self, row: usize, line: &mut Vec<u8>) {
        for ((_, cells), words) in self.fields.columns.iter().zip(&self.words) {
            match cells {
                Cells::Texts(codes, _) => {
                    words.push(codes.get(row).map_or(usize::MAX, |&it| it as usize), line)
                }
                Cells::Bools(_) => words.push(cells.get(row).truth().map_or(usize::MAX, usize::from), line),
                Cells::Numbers(numbers) => numbers
                    .get(row)
                    .filter(|it| !it.is_nan())
                    .into_iter()
                    .for_each(|&it| push_number(it, line)),
                Cells::Bytes(bytes) => bytes
                    .get(row)
                    .filter(|&&it| it != MISSING_BYTE)
                    .into_iter()
                    .for_each(|&it| push_number(it.into(), line)),
            }
            line.push(self.separator);
        }
        line.pop();
        line.push(b'\n');
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::data::Kind;

    #[test]
    fn chunks_keep_their_order() {
        let rows = 2 * CHUNK_CELLS + 1;
        let mut bytes = vec![];
        write_delimited(&mut bytes, b',', &[("n", (0..rows).map(|n| n as f64).collect::<Vec<_>>().into())])
            .unwrap();
        assert!(String::from_utf8(bytes).unwrap().lines().skip(1).eq((0..rows).map(|n| n.to_string())));
    }

    #[test]
    fn an_ordinary_line_is_what_the_csv_crate_writes() {
        const TEXTS: [&str; 12] =
            ["", "a", "a,b", "a\tb", "a;b", "\"", "a\nb", "=1", "NA", "12", "Total", "é"];
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for round in 0..300 {
            let column = |_| {
                let kind = [Kind::Number, Kind::Bool, Kind::Text][random.random_range(0..3)];
                let cell = |_| match kind {
                    _ if random.random_bool(0.3) => Cell::Missing,
                    Kind::Number => Cell::Number(f64::from(random.random_range(-99..99)).powi(11) / 8.0),
                    Kind::Bool => Cell::Bool(random.random()),
                    Kind::Text => Cell::Text(TEXTS[random.random_range(0..TEXTS.len())].into()),
                };
                ("x", Cells::collect(kind, (0..12).map(cell)))
            };
            let columns = Vec::from_iter((0..=round % 3).map(column));
            let (table, mut expected) = (Table::of(&columns, b",\t"[round % 2]).unwrap(), vec![]);
            (0..13).for_each(|line| table.push_any(line, &mut expected).unwrap());
            assert_eq!(String::from_utf8(table.lines(0..13).unwrap()), String::from_utf8(expected));
        }
    }
}
