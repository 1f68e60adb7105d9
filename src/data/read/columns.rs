//! Turns the drafts of a file's columns into typed columns, each with any doubt about it, and tells what was done.

use rayon::prelude::*;

use super::draft::Draft;
use super::missing::{self, Codes, Declared, Hits};
use super::notation::{Notation, Unit};
use super::options::Named;
use super::problem::{Doubt, listed, shown};
use super::{LoadedColumn, Request, spelling};
use crate::data::Cells;
use crate::text::words::{counted, some_of};
use crate::text::{Prose, text};

/// From this many cells on, the columns are worked on in parallel.
const MANY_CELLS: usize = 200_000;

/// What holds for all the columns of one file.
pub(super) struct TypeRules<'a> {
    pub request: Request<'a>,
    pub notation: Notation,
    /// Whether the file is known to write ticked choices as `1,2`.
    pub has_lists: bool,
    pub named: &'a Named<'a>,
    /// The line of the file on which a row starts.
    pub line_of: &'a (dyn Fn(usize) -> usize + Sync),
}

/// One column, with what there is to say about it.
pub(super) struct Typed {
    pub cells: Cells,
    pub unit: Option<Unit>,
    pub hits: Hits,
    pub doubt: Option<Doubt>,
    pub codes: Option<Codes>,
    pub notes: Vec<Prose>,
}

impl TypeRules<'_> {
    /// A column for each header. Only those that are `wanted` have cells.
    pub fn columns(
        &self,
        drafts: Vec<(usize, Draft)>,
        wanted: &[bool],
        notes: &mut Vec<Prose>,
    ) -> Vec<LoadedColumn> {
        let is_large = drafts.iter().map(|(_, draft)| draft.len()).sum::<usize>() >= MANY_CELLS;
        let typed = |(place, draft): (usize, Draft)| (place, self.column(place, draft));
        let mut typed: Vec<(usize, Typed)> = match is_large {
            true => drafts.into_par_iter().map(typed).collect(),
            false => drafts.into_iter().map(typed).collect(),
        };
        notes.extend(self.notes_on_missing(&typed));
        self.ask_about_codes(&mut typed);
        typed.retain(|(place, _)| wanted[*place]);
        notes.extend(self.notes_on_units(&typed).map(Prose::from));
        let mut columns: Vec<LoadedColumn> =
            self.named.headers.iter().map(|header| LoadedColumn::unread(header)).collect();
        for (place, typed) in typed {
            notes.extend(typed.notes);
            (columns[place].cells, columns[place].doubt) = (Some(typed.cells), typed.doubt);
        }
        columns
    }

    fn column(&self, place: usize, draft: Draft) -> Typed {
        let header = &self.named.headers[place];
        let declared = Declared::of(self.request.options, self.named, place, self.notation);
        let mut typed = self.settle(place, &draft, &declared);
        if self.request.options.is_roster || self.named.text[place] {
            return typed;
        }
        if let Cells::Texts(codes, texts) = &typed.cells {
            typed.doubt = typed
                .doubt
                .or_else(|| Some(self.words_among_numbers(place, codes, texts, &draft)?.among_numbers()));
            typed.notes.extend(spelling::unify(header, &mut typed.cells).map(Prose::from));
        } else if !declared.says_none {
            typed.codes = missing::undeclared_codes(header, &typed.cells);
        }
        typed.doubt = self.unsaved_formulas(place, &draft).or(typed.doubt);
        // Printing or saving the whole table is no use of any one column, so these doubts are told at once too.
        let blocking = typed.doubt.as_ref().filter(|doubt| doubt.stops_any_use);
        typed.notes.extend(blocking.map(|doubt| doubt.problem.fault.message.clone().into()));
        if declared.lists_numbers {
            let note = |codes: Codes| {
                text!(
                    "{} It is kept as a value, since `missing=` doesn't list it.",
                    self.codes_in_words(place, &codes)
                )
            };
            typed.notes.extend(typed.codes.take().map(note));
        }
        typed
    }

    /// One `load` line settles all the columns that have the same codes.
    fn ask_about_codes(&self, typed: &mut [(usize, Typed)]) {
        let mut groups: Vec<(Vec<f64>, Vec<usize>)> = vec![];
        for (place, codes) in
            typed.iter().filter_map(|(place, it)| Some((*place, it.codes.as_ref()?.values())))
        {
            match groups.iter_mut().find(|(own, _)| *own == codes) {
                Some((_, places)) => places.push(place),
                None => groups.push((codes, vec![place])),
            }
        }
        let lists = Vec::from_iter(groups.iter().map(|(_, places)| self.named.listed(places)));
        for (place, typed) in typed {
            let Some(codes) = &typed.codes else { continue };
            let group = groups.iter().position(|(own, _)| *own == codes.values()).unwrap_or(0);
            let doubt = self.undeclared_codes(*place, codes, lists[group].as_deref()).among_numbers();
            typed.doubt.get_or_insert(doubt);
        }
    }

    fn notes_on_missing(&self, typed: &[(usize, Typed)]) -> impl Iterator<Item = Prose> + use<> {
        const MOST_NAMED: usize = 12;
        let header = |place: usize| shown(&self.named.headers[place]);
        let hit = typed.iter().filter(|(_, it)| it.hits.cells > 0);
        let hit = Vec::from_iter(
            hit.map(|(place, it)| format!("{} in {}", counted(it.hits.cells, "cell"), header(*place))),
        );
        let spared = Vec::from_iter(
            typed.iter().filter(|(_, it)| it.hits.spared_ids).map(|(place, _)| header(*place)),
        );
        let hit = (!hit.is_empty()).then(|| {
            text!("⟦`missing=` applies to¦We counted as missing⟧ {}.", some_of(hit.into_iter(), MOST_NAMED))
        });
        let subject = if hit.is_some() { "It" } else { "`missing=`" };
        let spared = (!spared.is_empty())
            .then(|| text!("⟦{subject} leaves the ids in {} as they are.⟧", listed(spared.into_iter())));
        Some(Prose::joined(hit.into_iter().chain(spared), " ")).filter(|note| !note.is_empty()).into_iter()
    }

    fn notes_on_units(&self, typed: &[(usize, Typed)]) -> impl Iterator<Item = String> {
        let readings =
            [(true, "percentages as numbers, so `85%` is 85"), (false, "the points earned, so `3 / 5` is 3")];
        readings.into_iter().filter_map(move |(percent, reading)| {
            let alike =
                typed.iter().filter(|(_, it)| it.unit.is_some_and(|unit| (unit == Unit::Percent) == percent));
            let headers: Vec<String> = alike.map(|(place, _)| shown(&self.named.headers[*place])).collect();
            (!headers.is_empty()).then(|| format!("In {}, read {reading}.", listed(headers.into_iter())))
        })
    }
}
