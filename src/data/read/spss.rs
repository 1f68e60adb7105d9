//! SPSS `.sav` and `.zsav` files, through ambers.

use std::fs::File;
use std::io::Cursor;

use ambers::{MissingSpec, SpssMetadata, Value};
use arrow_array::cast::AsArray;
use arrow_array::temporal_conversions::{date32_to_datetime, timestamp_ms_to_datetime};
use arrow_array::types::{Date32Type, DurationMicrosecondType, Float64Type, TimestampMicrosecondType};
use arrow_array::{Array, RecordBatch};

use super::binary::{Format, Known, Transcript, WAVE_CELLS, check_size, clock, contained};
use super::notation::Notation;
use super::problem::{listed, shown};
use super::{Loaded, Options, Problem, Request};
use crate::data::Labels;
use crate::words::counted;

const BATCH_ROWS: usize = 256;
/// SPSS counts seconds from 14 October 1582, which is so many before 1970.
const EPOCH_SECONDS: f64 = 12_219_379_200.0;

pub(super) fn read(
    file: &File,
    bytes: &[u8],
    request: Request,
    wanted: &dyn Fn(&[String]) -> Vec<bool>,
) -> Result<Loaded, Problem> {
    let mut notes = vec![];
    let outcome = contained(|| transcribe(bytes, request, &mut notes));
    let (transcript, about) = outcome.unwrap_or_else(|| Err(Format::Spss.damaged(request.path)))?;
    let options = Options { header: Some(true), skip: Some(0), ..request.options.clone() };
    let mut loaded = transcript.load(file, Request { options: &options, ..request }, wanted, notes)?;
    for (column, name) in loaded.columns.iter_mut().zip(&about.variable_names) {
        column.labels = labels(&about, name);
    }
    Ok(loaded)
}

fn transcribe(
    bytes: &[u8],
    request: Request,
    notes: &mut Vec<String>,
) -> Result<(Transcript, SpssMetadata), Problem> {
    let damaged = || Format::Spss.damaged(request.path);
    // ambers reads every value as little-endian, whatever this byte of the header says.
    if bytes.get(64) == Some(&0) {
        let message = format!("`{}` stores its numbers in the order of much older computers.", request.path);
        return Err(Problem::bad_data(message).help("Open it in SPSS or PSPP, and save it again."));
    }
    check_size(stated_unpacked_size(bytes), request.path)?;
    let mut scanner = ambers::scan_sav_from_reader(Cursor::new(bytes), BATCH_ROWS).map_err(|_| damaged())?;
    let about = scanner.metadata().clone();
    let names = &about.variable_names;
    let codes: Vec<&[MissingSpec]> = names.iter().map(|name| missing_codes(&about, name)).collect();
    let mut coded = vec![0; names.len()];

    // With the names on line 0, each line has the number of its case.
    let notation = Notation {
        decimal: request.options.decimal.unwrap_or(b'.'),
        certain: request.options.decimal.is_some(),
    };
    let mut transcript = Transcript::new(Known { notation, first_line: 0 });
    for (place, name) in names.iter().enumerate() {
        transcript.words(name);
        transcript.text.push(end_of(place, names.len()));
    }
    let batches_at_once = WAVE_CELLS.div_ceil(BATCH_ROWS * names.len().max(1));
    loop {
        let wave = std::iter::from_fn(|| scanner.next_batch().transpose()).take(batches_at_once);
        let wave: Vec<RecordBatch> = wave.collect::<Result<_, _>>().map_err(|_| damaged())?;
        for counts in transcript.extend(&wave, request, |batch, own| write_cases(batch, &codes, own))? {
            coded.iter_mut().zip(counts).for_each(|(all, count)| *all += count);
        }
        if wave.len() < batches_at_once {
            break;
        }
    }
    // ambers only warns of a file that ends early.
    if about.number_rows.is_some_and(|rows| rows >= 0 && rows != scanner.rows_read() as i64) {
        return Err(damaged());
    }

    let coded: Vec<_> = names.iter().zip(coded).filter(|&(_, count)| count > 0).collect();
    if !coded.is_empty() {
        let places =
            coded.iter().map(|(name, count)| format!("{} in {}", counted(*count, "cell"), shown(name)));
        notes.push(format!("Read the file's user-missing codes as missing: {}.", listed(places)));
    }
    if let Some(weight) = &about.weight_variable {
        notes.push(format!("SPSS weights these cases by {}, but here each counts once.", shown(weight)));
    }
    let oddities =
        scanner.metadata().warnings.iter().take(3).map(|warning| warning.replace(char::is_control, " "));
    notes.extend(oddities.map(|oddity| format!("The file is irregular, so check its values: {oddity}.")));
    Ok((transcript, about))
}

/// Returns how many cells of each column held one of its `codes` for a missing value.
fn write_cases(batch: &RecordBatch, codes: &[&[MissingSpec]], transcript: &mut Transcript) -> Vec<usize> {
    let mut coded = vec![0; codes.len()];
    for row in 0..batch.num_rows() {
        for (place, (column, own_codes)) in batch.columns().iter().zip(codes).enumerate() {
            let cell = cell(column, row);
            let is_coded = cell.as_ref().is_some_and(|(stored, _)| is_code(stored, own_codes));
            coded[place] += usize::from(is_coded);
            match cell.filter(|_| !is_coded) {
                Some((_, Some(text)) | (Value::String(text), _)) if !text.is_empty() => {
                    transcript.words(&text)
                }
                Some((Value::Numeric(number), _)) => transcript.number(number),
                // Spelt out, since a case with no values is still a case.
                _ => transcript.words("NA"),
            }
            transcript.text.push(end_of(place, codes.len()));
        }
    }
    coded
}

fn end_of(place: usize, width: usize) -> char {
    if place + 1 == width { '\n' } else { '\t' }
}

/// ambers sets aside as much memory as the index at the end of a `.zsav` asks for. The index is a record of
/// 24 bytes for each block, after one whose second eight bytes are zero.
fn stated_unpacked_size(bytes: &[u8]) -> u64 {
    let index = if bytes.starts_with(b"$FL3") { bytes.as_rchunks::<24>().1 } else { &[] };
    let blocks = index.iter().rev().take_while(|record| record[8..16] != [0; 8]);
    let size = |block: &[u8; 24]| u32::from_le_bytes([block[16], block[17], block[18], block[19]]);
    blocks.map(|block| u64::from(size(block))).sum()
}

/// A value as SPSS stores it, with its ISO text if it is a date or a time.
fn cell(column: &dyn Array, row: usize) -> Option<(Value, Option<String>)> {
    if column.is_null(row) {
        return None;
    }
    let (seconds, text) = if let Some(numbers) = column.as_primitive_opt::<Float64Type>() {
        return Some((Value::Numeric(numbers.value(row)), None));
    } else if let Some(texts) = column.as_string_view_opt() {
        return Some((Value::String(texts.value(row).trim_end().into()), None));
    } else if let Some(dates) = column.as_primitive_opt::<Date32Type>() {
        let days = dates.value(row);
        (f64::from(days) * 86_400.0 + EPOCH_SECONDS, date32_to_datetime(days)?.date().to_string())
    } else if let Some(moments) = column.as_primitive_opt::<TimestampMicrosecondType>() {
        let seconds = moments.value(row) as f64 / 1e6;
        let moment = timestamp_ms_to_datetime((seconds * 1e3).round() as i64)?;
        (seconds + EPOCH_SECONDS, format!("{}T{}", moment.date(), moment.time()))
    } else {
        let seconds = column.as_primitive_opt::<DurationMicrosecondType>()?.value(row) as f64 / 1e6;
        (seconds, clock((seconds * 1e3).round() as i64))
    };
    Some((Value::Numeric(seconds), Some(text)))
}

fn missing_codes<'a>(about: &'a SpssMetadata, name: &str) -> &'a [MissingSpec] {
    about.variable_missing_values.get(name).map_or(&[], Vec::as_slice)
}

fn is_code(value: &Value, codes: &[MissingSpec]) -> bool {
    codes.iter().any(|code| match (code, value) {
        (MissingSpec::Value(code), Value::Numeric(number)) => code == number,
        (MissingSpec::Range { lo, hi }, Value::Numeric(number)) => (lo..=hi).contains(&number),
        (MissingSpec::StringValue(code), Value::String(text)) => code.trim_end() == text,
        _ => false,
    })
}

/// The labels of user-missing codes are left out, since no cell holds those codes any more.
fn labels(about: &SpssMetadata, name: &str) -> Labels {
    let labelled = about.variable_value_labels.get(name).into_iter().flatten();
    let values = labelled.filter_map(|(value, label)| match value {
        Value::Numeric(number) if !is_code(value, missing_codes(about, name)) => {
            Some((*number, label.as_str().into()))
        }
        _ => None,
    });
    let column = about.variable_labels.get(name).filter(|label| !label.is_empty());
    Labels { column: column.map(|label| label.as_str().into()), values: values.collect() }
}
