//! Workbooks: chooses a sheet, and reads its cells as a table.

mod binary;
mod details;
mod entries;
mod halt;
mod ods;
mod package;
mod records;
mod sheet;
#[cfg(test)]
mod tests;
mod xlsx;
mod xml;

use calamine::{SheetType, SheetVisible};

use super::binary::Format;
use super::problem::{listed, shown};
use super::source::Stop;
use super::{Loaded, Problem, Request, Wanted, options, table};
use crate::diagnostic::{Code, nearest};
use crate::host::{Progress, contained};
use crate::text::words::some_of;
use crate::text::{Prose, text};
use binary::Binary;
use details::Details;
use entries::Entries;
use halt::Halt;
use package::Package;
use sheet::Sheet;

/// The size of a sheet in Excel and in LibreOffice.
const MOST_ROWS: u32 = 1_048_576;
const MOST_COLUMNS: u32 = 16_384;

/// A sheet's cells, and what else it says if that can be read.
type Contents = (Entries, Option<Details>);

/// A workbook of any format. A sheet is asked for by its place among [`Book::sheets`].
trait Book {
    fn sheets(&self) -> &[calamine::Sheet];

    fn is_filled(&mut self, sheet: usize) -> Result<bool, Halt>;

    fn contents(&mut self, sheet: usize) -> Result<Contents, Halt>;
}

pub(super) fn read(
    format: Format,
    bytes: Vec<u8>,
    request: Request,
    wanted: Wanted,
) -> Result<Loaded, Problem> {
    let mut notes = vec![];
    let chosen = contained(|| {
        let mut book = open(format, &bytes, request.progress).map_err(|halt| halt.problem(request))?;
        chosen_sheet(&mut *book, request, &mut notes)
    });
    drop(bytes);
    let (entries, details) = chosen.unwrap_or_else(|| Err(format.damaged(request.path)))?;
    let sheet = Sheet::new(entries, &details, request, &mut notes)?;
    table::read(&sheet, request, wanted, notes).map_err(|stop| match stop {
        Stop::Problem(problem) => problem,
        Stop::NotUtf8 => format.damaged(request.path),
    })
}

fn open<'a>(format: Format, bytes: &'a [u8], progress: &'a Progress) -> Result<Box<dyn Book + 'a>, Halt> {
    let book: Box<dyn Book> = match (format == Format::Zipped)
        .then(|| Package::open(bytes, progress))
        .transpose()?
    {
        None => Box::new(Binary::xls(bytes, progress)?),
        Some(package) if package.has(ods::CONTENT) => Box::new(ods::Ods::open(package)?),
        Some(package) if package.has("xl/workbook.bin") => Box::new(Binary::xlsb(bytes, package, progress)?),
        Some(package) => Box::new(xlsx::Xlsx::open(package)?),
    };
    if book.sheets().is_empty() { Err(Halt::Damaged) } else { Ok(book) }
}

/// The sheets with data, in order, but with hidden ones last.
fn filled_sheets(book: &mut dyn Book) -> Result<Vec<usize>, Halt> {
    let mut filled = vec![];
    for sheet in 0..book.sheets().len() {
        if book.sheets()[sheet].typ == SheetType::WorkSheet && book.is_filled(sheet)? {
            filled.push(sheet);
        }
    }
    filled.sort_by_key(|&sheet| book.sheets()[sheet].visible != SheetVisible::Visible);
    Ok(filled)
}

fn chosen_sheet(
    book: &mut dyn Book,
    request: Request,
    notes: &mut Vec<Prose>,
) -> Result<(Entries, Details), Problem> {
    let (path, names) = (request.path, Vec::from_iter(book.sheets().iter().map(|sheet| sheet.name.clone())));
    let mut filled = filled_sheets(book).map_err(|halt| halt.problem(request))?;
    let chosen = match &request.options.sheet {
        Some(sheet) => find(sheet, &names, path)?,
        None if filled.is_empty() => {
            return Err(Problem::bad_data(format!("Every sheet of `{path}` is empty."))
                .help("Check that the table was saved to this file."));
        }
        None => filled.remove(0),
    };
    let name = shown(&names[chosen]);
    if let (None, Some(next)) = (&request.options.sheet, filled.first().map(|&next| &names[next])) {
        notes.push(text!(
            "Read the sheet {}. There is also data in {}⟦; choose with `sheet={next:?}`⟧.",
            name,
            listed(filled.iter().map(|&other| shown(&names[other]))),
        ));
    }
    let (entries, details) = book.contents(chosen).map_err(|halt| halt.problem(request))?;
    if entries.is_empty() {
        return Err(Problem::bad_data(format!("The sheet {name} of `{path}` is empty."))
            .help("Choose another, or leave out `sheet=` to read the first sheet with data."));
    }
    notes.extend(details.is_none().then(|| {
        "The file is irregular, so its percentages, merged cells and formulas couldn't be checked.".into()
    }));
    Ok((entries, details.unwrap_or_default()))
}

fn find(sheet: &options::Sheet, names: &[String], path: &str) -> Result<usize, Problem> {
    const MOST_LISTED: usize = 30;
    let (found, asked, near) = match sheet {
        options::Sheet::Numbered(number) => {
            (number.checked_sub(1).filter(|&place| place < names.len()), number.to_string(), None)
        }
        options::Sheet::Named(name) => (
            names.iter().position(|other| other.trim().to_lowercase() == name.trim().to_lowercase()),
            format!("called {}", shown(name)),
            nearest(name, names.iter().map(String::as_str)),
        ),
    };
    found.ok_or_else(|| {
        let all = some_of(names.iter().map(|name| shown(name)), MOST_LISTED);
        let problem = Problem::new(Code::File, format!("`{path}` has no sheet {asked}."));
        let option = near.map(|near| format!("sheet={near:?}"));
        Problem { option, ..problem.help(format!("Its sheets, in order: {all}.")) }
    })
}
