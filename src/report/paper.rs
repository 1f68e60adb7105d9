//! Words in the place of code, for a reader who doesn't see the script.
//!
//! Titles, headers and axes are plain strings that may hold an expression as it was typed. The statement's label
//! knows each such expression, so one list of replacements serves them all.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::present::plot::{Plot, Scale};
use crate::present::typography::{in_thousands, with_ampersands, with_quotes};
use crate::present::{Align, Grid};
use crate::syntax::is_plain_name;
use crate::syntax::tree::{Comparison, Expr, ExprKind, Operator, StatementKind, Verb};
use crate::text::words::capitalized;
use crate::text::{Call, Form, Label, Prose, Span, text};

/// Functions that a paper writes as a script does.
const MATHEMATICS: [&str; 6] = ["log", "log10", "log2", "ln", "exp", "sqrt"];
const SIGNS: [(&str, &str); 6] =
    [("==", "="), ("!=", "≠"), (">=", "≥"), ("<=", "≤"), (" * ", " × "), (" - ", " − ")];
/// APA's symbols for the words of a header.
const SYMBOLS: [(&str, &str); 7] = [
    ("chi2", "χ²"),
    ("mean", "M"),
    ("median", "Mdn"),
    ("sd", "SD"),
    ("se", "SE"),
    ("pe", "PE"),
    ("beta", "β"),
];
const GREEK: [(&str, &str); 5] =
    [("omega =", "ω ="), ("eta²", "η²"), ("omega²", "ω²"), ("chi-square(", "χ²("), ("alpha =", "α =")];
/// How a notice of lost rows starts, and how a paper starts it.
const EXCLUSIONS: [(&str, &str); 4] = [
    ("Dropped ", "We dropped "),
    ("We kept ", "We kept "),
    ("Left out ", "In reading the data, we left out "),
    ("Using ", "We then used only "),
];
/// Symbols and abbreviations that keep their small letter at the start of a header.
const LOWER_CASE: [&str; 2] = ["df", "eta"];

pub(super) struct Paper {
    /// Each piece of code with its words. The longest come first, since their words may hold the shorter ones.
    replacements: Vec<(String, String)>,
    /// The names that stand for each variable of a `for`, and head its table.
    entry_names: Vec<String>,
}

impl Paper {
    /// For a statement with these labels. `named` has the expression that each of the script's names stands for.
    pub fn of<'a>(own: impl IntoIterator<Item = &'a Label>, named: &'a BTreeMap<&str, Label>) -> Self {
        let (mut pending, mut seen, mut labels) = (Vec::from_iter(own), BTreeSet::new(), vec![]);
        while let Some(label) = pending.pop() {
            labels.push(label);
            pending.extend(label.parts());
            match &*label.form {
                Form::Field(owner, _) => pending.push(owner),
                Form::Name if seen.insert(&**label) => pending.extend(named.get(&**label)),
                _ => {}
            }
        }
        let owners = BTreeSet::from_iter(labels.iter().filter_map(|label| match &*label.form {
            Form::Field(owner, _) => Some(&**owner),
            _ => None,
        }));
        let entry_name = |label: &&Label| match &*label.form {
            Form::For { name, entries, .. } if name.len() == 1 && !entries.variables().is_empty() => {
                Some(name.to_string())
            }
            _ => None,
        };
        let entry_names = labels.iter().filter_map(entry_name).collect();
        let has_range = labels.iter().any(|label| matches!(*label.form, Form::Range(..)));
        let mut replacements = BTreeMap::new();
        for label in labels {
            let words = match &*label.form {
                Form::Name if named.contains_key(&**label) => label.replace('_', " "),
                // The columns inside a range aren't known here, and all must read alike.
                Form::Name if !has_range && is_in_words(label) => label.replace('_', " "),
                Form::Field(owner, field) if owners.len() == 1 && matches!(*owner.form, Form::Name) => {
                    field.replace('_', " ")
                }
                _ => in_words(label),
            };
            for code in [&label.typed].into_iter().chain(&label.whole).filter(|code| ***code != words) {
                replacements.insert(code.to_string(), words.clone());
                // By its turn, it may have the quotes and signs of the expression around it.
                replacements.insert(with_quotes(code), words.clone());
                replacements.insert(with_signs(code), words.clone());
            }
        }
        let mut replacements = Vec::from_iter(replacements);
        replacements.sort_by_key(|(code, _)| (!code.ends_with('…'), Reverse(code.len())));
        Self { replacements, entry_names }
    }

    pub fn words(&self, text: &str) -> String {
        self.replacements.iter().fold(text.into(), |text, (code, words)| replaced(text, code, words))
    }

    /// As [`Paper::words`], for a title or a label, which starts with no article.
    pub fn title(&self, text: &str) -> String {
        let words = self.words(text);
        words.strip_prefix("the ").filter(|_| !text.starts_with("the ")).map_or(words.clone(), capitalized)
    }

    /// A name that could be taken for a word of the sentence is set in italics.
    pub fn prose(&self, text: &Prose) -> Prose {
        Prose::from_iter(text.without_code().spans().iter().map(|span| match span {
            Span::Code(name) if is_plain_name(name) => Span::Symbol(self.words(name)),
            Span::Code(text) | Span::Plain(text) => Span::Plain(with_ampersands(&self.words(text))),
            span => span.clone(),
        }))
    }

    /// A figure of a headline, under APA's symbol.
    pub fn figure(&self, figure: &Prose) -> Prose {
        let set = |span: &Span| match span {
            Span::Plain(text) => Span::Plain(
                GREEK.iter().fold(text.clone(), |text, (name, symbol)| replaced(text, name, symbol)),
            ),
            span => span.clone(),
        };
        self.prose(figure).spans().iter().map(set).collect()
    }

    /// A notice as a whole sentence, if it tells of rows that were lost or chosen.
    pub fn exclusion(&self, notice: &Prose) -> Option<Prose> {
        let notice = self.prose(notice);
        let (Span::Plain(first), rest) = notice.spans().split_first()? else { return None };
        if let Some(rows) = first.strip_prefix("Using all ") {
            return Some(text!("Later analyses used all {}.", rows.split(':').next()?));
        }
        let first = EXCLUSIONS
            .iter()
            .find_map(|(start, own)| Some(format!("{own}{}", first.strip_prefix(start)?)))?;
        Some([Span::Plain(first)].into_iter().chain(rest.iter().cloned()).collect())
    }

    pub fn grid(&self, mut grid: Grid) -> Grid {
        for (place, (header, align)) in grid.columns.iter_mut().enumerate() {
            let is_key = *align == Align::Left && self.entry_names.contains(header);
            *header = if is_key { "variable".into() } else { self.title(header) };
            for cell in grid.rows.iter_mut().map(|row| &mut row[place]) {
                *cell = if *align == Align::Left { self.title(cell) } else { as_figure(cell, header) };
            }
        }
        // A matrix names each variable twice, and both must read alike.
        let stubs = BTreeSet::from_iter(grid.rows.iter().filter_map(|row| row.first()));
        // A lower triangle has no row for its first variable.
        if grid.columns.len() > 2
            && grid.columns[2..].iter().all(|(header, _)| stubs.contains(header))
            && grid.rows.len() + 1 == grid.columns.len()
        {
            return grid;
        }
        let headers = BTreeSet::from_iter(grid.columns.iter().map(|(header, _)| header.clone()));
        for (header, _) in grid.columns.iter_mut().filter(|(header, _)| !stubs.contains(header)) {
            let set = as_heading(header);
            if !headers.contains(&set) {
                *header = set;
            }
        }
        grid
    }

    pub fn reword(&self, plot: &mut Plot) {
        plot.caption = self.prose(&plot.caption);
        let mut texts = vec![&mut plot.title];
        for panel in &mut plot.panels {
            texts.push(&mut panel.title);
            texts.extend(&mut panel.series_of);
            texts.extend(panel.diagram.iter_mut().flat_map(|diagram| diagram.names_mut()));
            texts.extend(panel.layers.iter_mut().flat_map(|layer| &mut layer.name));
            for axis in [&mut panel.x, &mut panel.y] {
                texts.push(&mut axis.label);
                if let Scale::Categories(names) = &mut axis.scale {
                    texts.extend(names);
                }
            }
        }
        texts.into_iter().for_each(|text| *text = self.title(text));
    }
}

/// Whether the statement chooses the rows in which a column equals one of the `params`.
pub(super) fn chooses_by(statement: &StatementKind, params: &[&str]) -> bool {
    let condition = match statement {
        StatementKind::Exclude { verb: Verb::Keep, condition, .. } => condition,
        StatementKind::Use(Expr { kind: ExprKind::Select { condition: Some(condition), .. }, .. }) => {
            condition
        }
        _ => return false,
    };
    let is_param = |side: &Expr| matches!(&side.kind, ExprKind::Name(name) if params.contains(&&*name.text));
    matches!(&condition.bare().kind, ExprKind::Binary(Operator::Comparison(Comparison::Equal), a, b) if is_param(a) || is_param(b))
}

/// Whether a column's name is words, as `post_test_1` is and `q1_1` is not.
fn is_in_words(name: &str) -> bool {
    let is_word = |piece: &str| piece.chars().count() > 1 && piece.chars().all(char::is_alphabetic);
    let mut pieces = name.split('_');
    pieces.next().is_some_and(is_word) && pieces.all(|piece| is_word(piece) || piece.parse::<u32>().is_ok())
}

/// Its parts may still be code.
fn in_words(label: &Label) -> String {
    let code = &label.code().replace('`', "");
    match &*label.form {
        Form::Name | Form::Number | Form::Words | Form::Text(_) | Form::Group(_) => label.to_string(),
        Form::Call(call) if MATHEMATICS.contains(&&*call.function) => code.to_string(),
        Form::Call(call) if call.noun.is_none() => {
            // A list that is given by name is a setting, such as the items to reverse.
            let is_setting = |(name, value): &&(Option<_>, Label)| {
                name.is_some() && matches!(*value.form, Form::List(_) | Form::Range(..))
            };
            let arguments = call.arguments.iter().filter(|argument| !is_setting(argument)).cloned().collect();
            format!("the {}", Call { arguments, ..call.clone() }.words())
        }
        Form::Field(owner, field) => format!("the {} of {}", field.replace('_', " "), owner.words()),
        Form::Other(parts)
            if let [column, row] = &parts[..]
                && **code == format!("{column}[{row}]") =>
        {
            format!("{column} in row {row}")
        }
        Form::Other(_) | Form::Comparison(..) => with_signs(code),
        _ => label.words(),
    }
}

fn with_signs(code: &str) -> String {
    SIGNS.iter().fold(with_quotes(code), |code, (typed, sign)| code.replace(typed, sign))
}

/// `[0.47, 0.71]` under a header that names an interval, and `2,709` for a size or a number with decimals.
fn as_figure(cell: &str, header: &str) -> String {
    match cell.split_once(" to ") {
        Some((low, high)) if header.ends_with(" CI") => format!("[{low}, {high}]"),
        _ if cell.contains('.') || ["n", "N"].contains(&header) => in_thousands(cell),
        _ => cell.into(),
    }
}

/// Only where `code` isn't a part of a longer name.
fn replaced(text: String, code: &str, words: &str) -> String {
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    let (mut new, mut end) = (String::new(), 0);
    for (at, _) in text.match_indices(code) {
        let goes_on = code.ends_with(in_name) && text[at + code.len()..].starts_with(in_name);
        if !(goes_on || text[..at].ends_with(in_name)) {
            new += &text[end..at];
            new += if new.ends_with("the ") { words.strip_prefix("the ").unwrap_or(words) } else { words };
            end = at + code.len();
        }
    }
    if end == 0 { text } else { new + &text[end..] }
}

/// `Item rest` for `item_rest`, and `SD` for `sd`. What has digits or capitals is a name, and stays as it is.
fn as_heading(header: &str) -> String {
    let is_words = header.chars().all(|c| c.is_lowercase() || c == '_');
    let spaced = if is_words { header.replace('_', " ") } else { header.into() };
    let first = spaced.split(' ').next().unwrap_or_default();
    match SYMBOLS.iter().find(|(word, _)| *word == header) {
        Some((_, symbol)) => symbol.to_string(),
        None if first.len() > 1
            && first.chars().all(|c| c.is_ascii_lowercase() || c == '-')
            && !LOWER_CASE.contains(&first) =>
        {
            capitalized(&spaced)
        }
        None => spaced,
    }
}
