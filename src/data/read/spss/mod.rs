//! SPSS `.sav` and `.zsav` files, through ambers. They declare their names and types, and every case is a person.

mod encoding;
mod source;
mod variable;

use ambers::{MissingSpec, SpssMetadata, Value};
use arrow_array::RecordBatch;
use rayon::prelude::*;

use super::binary::{Format, check_progress, check_size_within};
use super::columns::TypeRules;
use super::draft::Draft;
use super::notation::Notation;
use super::options::Named;
use super::problem::{listed, shown};
use super::{Loaded, Problem, Request, Wanted, headers};
use crate::data::Labels;
use crate::diagnostic::Code;
use crate::diagnostic::limits::{SPSS_BYTES, UNPACKED_BYTES};
use crate::host::{OpenFile, contained};
use crate::text::words::counted;
use crate::text::{Prose, text};
use foldhash::HashSet;
use source::Source;
use variable::{Variable, is_code};

/// About how many cells are unpacked at once.
const BATCH_CELLS: usize = 200_000;
/// The index of a `.zsav` lies within this many bytes of its end.
const INDEX_BYTES: u64 = 32_000_000;

/// `bytes` are the start of the file.
pub(super) fn read(
    file: &dyn OpenFile,
    mut bytes: Vec<u8>,
    request: Request,
    wanted: Wanted,
) -> Result<Loaded, Problem> {
    if request.options.drop_lines.as_ref().is_some_and(|lines| !lines.is_empty()) {
        let message = format!("`{}` is an SPSS file, which has cases and no lines.", request.path);
        let help = "Leave out `drop_lines=`, and remove cases with `drop` after the file is loaded.";
        return Err(Problem::new(Code::File, message).help(help).in_option("drop_lines"));
    }
    // ambers reads every value as little-endian, whatever this byte of the header says.
    if bytes.get(64) == Some(&0) {
        let message = format!("`{}` stores its numbers in the order of much older computers.", request.path);
        return Err(Problem::bad_data(message).help("Open it in SPSS or PSPP, and save it again."));
    }
    let unreadable = |error| Problem::unreadable(request.path, &error);
    let length = file.version().map_err(unreadable)?.length;
    let mut end = vec![0; if bytes.starts_with(b"$FL3") { length.min(INDEX_BYTES) as usize } else { 0 }];
    let from = length - end.len() as u64;
    file.fill(&mut end, from).map_err(unreadable)?;
    check_size_within(length.max(stated_unpacked_size(&end)), SPSS_BYTES, request.path)?;
    let encoding = encoding::settle(&mut bytes, request)?;
    let cases = contained(|| Cases::read(Source { start: &bytes, file, length, at: 0 }, request, wanted));
    let Cases { about, rows, drafts, wanted, mut notes } =
        cases.unwrap_or_else(|| Err(Format::Spss.damaged(request.path)))?;
    notes.extend(encoding::check(encoding, &about, &drafts, request.path)?);

    let headers = headers::unique(&about.variable_names, &mut notes);
    let named = Named::new(request.options, &headers, request.path)?;
    let notation =
        request.options.decimal.map_or(Notation::LISTS, |decimal| Notation { decimal, certain: true });
    let type_rules =
        TypeRules { request, notation, has_lists: false, named: &named, line_of: &|case| case + 1 };
    let mut columns = type_rules.columns(drafts, &wanted, &mut notes);
    for (column, name) in columns.iter_mut().zip(&about.variable_names) {
        column.labels = labels(&about, name);
    }
    Ok(Loaded { rows, columns, notes, key: None, weight: about.weight_variable.clone() })
}

struct Cases {
    about: SpssMetadata,
    rows: usize,
    wanted: Vec<bool>,
    /// Of the wanted variables, each with its place.
    drafts: Vec<(usize, Draft)>,
    notes: Vec<Prose>,
}

impl Cases {
    fn read(source: Source, request: Request, wanted: Wanted) -> Result<Self, Problem> {
        let damaged = || Format::Spss.damaged(request.path);
        let bytes = source.start;
        // The header gives the number of eight-byte cells in a case.
        let width = bytes.get(68..72).map_or(1, |it| i32::from_le_bytes([it[0], it[1], it[2], it[3]]).max(1));
        let rows = (BATCH_CELLS / width as usize).clamp(16, 8_192);
        let mut scanner = ambers::scan_sav_from_reader(source, rows).map_err(|_| damaged())?;
        let about = scanner.metadata().clone();
        let names = &about.variable_names;
        let wanted = wanted(&headers::unique(names, &mut vec![]));
        let variable = |place: usize| (place, Variable::new(missing_codes(&about, &names[place])));
        let mut variables: Vec<(usize, Variable)> =
            (0..names.len()).filter(|&place| wanted[place]).map(variable).collect();
        // ambers finds a variable by its name, and needs at least one to count the cases by.
        let chosen = Vec::from_iter(variables.iter().map(|(place, _)| names[*place].as_str()));
        let is_narrowed = !chosen.is_empty()
            && HashSet::from_iter(names).len() == names.len()
            && scanner.select(&chosen).is_ok();
        let mut cells = 0;
        while let Some(batch) = scanner.next_batch().map_err(|_| damaged())? {
            let batch: &RecordBatch = &batch;
            let add = |(at, (place, variable)): (usize, &mut (usize, Variable))| {
                variable.add(batch.column(if is_narrowed { at } else { *place }))
            };
            match batch.num_rows() * variables.len() {
                ..10_000 => variables.iter_mut().enumerate().for_each(add),
                _ => variables.par_iter_mut().enumerate().for_each(add),
            }
            cells += batch.num_rows() * variables.len().max(1);
            check_progress(cells, request).map_err(|problem| match cells > UNPACKED_BYTES {
                true => problem.help("Load it in a script, which reads only the columns that it names. The prompt reads them all."),
                false => problem,
            })?;
        }
        // ambers only warns of a file that ends early.
        if names.is_empty()
            || about.number_rows.is_some_and(|rows| rows >= 0 && rows != scanner.rows_read() as i64)
        {
            return Err(damaged());
        }

        let coded = variables.iter().filter(|(_, variable)| variable.coded > 0);
        let coded = Vec::from_iter(
            coded.map(|(place, it)| format!("{} in {}", counted(it.coded, "cell"), shown(&names[*place]))),
        );
        let mut notes = vec![];
        if !coded.is_empty() {
            notes
                .push(text!("⟦Read the file's user-missing codes as missing¦Codes for no answer were counted as missing⟧: {}.", listed(coded.into_iter())));
        }
        if let Some(weight) = &about.weight_variable {
            notes.push(text!(
                "SPSS weights these cases by {}⟦, so statistics need a `design` line⟧.",
                shown(weight)
            ));
        }
        // Several programs leave the size of a case unstated, which harms nothing.
        let warnings = scanner.metadata().warnings.iter().filter(|warning| !warning.contains("case size 0"));
        let oddities = warnings.take(3).map(|warning| warning.replace(char::is_control, " "));
        notes.extend(oddities.map(|oddity| text!("The file is irregular, so check its values: {oddity}.")));
        let drafts = variables.into_iter().map(|(place, variable)| (place, variable.finish())).collect();
        Ok(Self { rows: scanner.rows_read(), wanted, drafts, notes, about })
    }
}

/// ambers sets aside as much memory as the index at the end of a `.zsav` asks for. The index is a record of
/// 24 bytes for each block, after one whose second eight bytes are zero.
fn stated_unpacked_size(end: &[u8]) -> u64 {
    let index = end.as_rchunks::<24>().1;
    let blocks = index.iter().rev().take_while(|record| record[8..16] != [0; 8]);
    let size = |block: &[u8; 24]| u32::from_le_bytes([block[16], block[17], block[18], block[19]]);
    blocks.map(|block| u64::from(size(block))).sum()
}

fn missing_codes<'a>(about: &'a SpssMetadata, name: &str) -> &'a [MissingSpec] {
    about.variable_missing_values.get(name).map_or(&[], Vec::as_slice)
}

/// The labels of user-missing codes are left out, since no cell holds those codes any more.
fn labels(about: &SpssMetadata, name: &str) -> Labels {
    let labelled = about.variable_value_labels.get(name).into_iter().flatten();
    let values = labelled.filter_map(|(value, label)| match value {
        Value::Numeric(number) if !is_code(*number, missing_codes(about, name)) => {
            Some((*number, label.as_str().into()))
        }
        _ => None,
    });
    let column = about.variable_labels.get(name).filter(|label| !label.is_empty());
    Labels {
        column: column.map(|label| label.as_str().into()),
        values: values.collect(),
        ..Labels::default()
    }
}
