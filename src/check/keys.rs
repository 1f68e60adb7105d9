//! A scanner's keys: the table that `load` makes of them, and that one file isn't marked with the key of the next.

use std::sync::Arc;

use super::typed::{Expr, Node};
use super::{Checker, Findings, Session};
use crate::data::{Cells, NamedColumn, Rows, Table};
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::tree::Words;
use crate::text::text;
use crate::value::{Content, Identity, RowsType, TableType, Type, Value};

/// The right answers that one file has brought along.
#[derive(Debug)]
pub(super) struct FileKey {
    name: &'static str,
    answers: Vec<(String, Cells)>,
    path: Words,
    /// The rows of the people in that file.
    people: Identity,
    /// The key whose name it took.
    earlier: Option<Arc<FileKey>>,
}

impl FileKey {
    /// `is_taken` says that the file or one of its columns is itself called `key`.
    pub fn new(answers: Vec<(String, Cells)>, is_taken: bool, path: &Words, people: Identity) -> Self {
        let name = if is_taken { "answer_key" } else { "key" };
        Self { name, answers, path: path.clone(), people, earlier: None }
    }

    fn entry(&self, item: &str) -> Option<&Cells> {
        self.answers.iter().find(|(header, _)| header == item).map(|(_, cells)| cells)
    }

    /// Whether `other` would mark one of `items` in another way, or not at all.
    fn differs_on(&self, items: &TableType, other: &Self) -> bool {
        let differs = |item: &str| {
            let is_same = |own: &Cells| other.entry(item).is_some_and(|other| own.iter().eq(other.iter()));
            self.entry(item).is_some_and(|own| !is_same(own))
        };
        items.names().any(differs)
    }
}

impl Session<'_> {
    pub(super) fn define_key(&mut self, key: FileKey, found: &mut Findings) {
        let (name, count) = (key.name, key.answers.first().map_or(0, |(_, cells)| cells.len()));
        let replaced = self.scope.value(name).filter(|ty| !ty.is_unknown());
        let subject = match count {
            1 => "The row of right answers is not a person, so it is".into(),
            _ => format!("The {count} rows of right answers are not people, so they are"),
        };
        found.notes.push(text!("⟦{subject} the table `{name}`. Give it to `mark` as `key={name}`.⟧"));
        found.notes.extend(replaced.map(|_| text!("⟦It takes the place of the earlier `{name}`.⟧")));
        let earlier =
            replaced.and_then(Type::rows).and_then(|rows| self.scope.lineage.history(rows.identity).key);

        let content =
            |(header, cells): &(String, Cells)| (header.clone(), Content::known(cells.clone(), true));
        let column = |(header, cells): &(String, Cells)| NamedColumn::new(header.clone(), cells.clone());
        let table = Table::on(Rows::all(count), Vec::from_iter(key.answers.iter().map(column)));
        let rows = RowsType::own(name, Some(count));
        let ty = Type::Table(Arc::new(TableType::new(key.answers.iter().map(content))), rows.clone());
        let node = Node::Constant(Value::Table(table));
        self.define(name, name, &Expr { node, ty, span: key.path.span, label: name.into() }, true);
        self.scope
            .lineage
            .update(rows.identity, |history| history.key = Some(Arc::new(FileKey { earlier, ..key })));
    }
}

impl Checker<'_> {
    /// Refuses `key` beside the answers of an earlier file that had another. Under a name of the user's, it is meant.
    pub(super) fn has_own_key(&self, arguments: &[Expr]) -> Result<(), Diagnostic> {
        let lineage = &self.scope.lineage;
        let tables = || arguments.iter().filter_map(|own| Some((own, own.ty.table()?, own.ty.rows()?)));
        for (given, _, rows) in tables() {
            let Some(key) =
                lineage.history(rows.identity).key.filter(|key| self.text(given.span) == key.name)
            else {
                continue;
            };
            for (answers, items, rows) in tables() {
                let mut keys = std::iter::successors(Some(&*key), |key| key.earlier.as_deref());
                let own = keys.find(|key| lineage.successor(key.people) == lineage.successor(rows.identity));
                if let Some(own) = own.filter(|own| own.differs_on(items, &key)) {
                    return Err(other_key(given.span, answers, own, &key));
                }
            }
        }
        Ok(())
    }
}

fn other_key(span: Span, answers: &Expr, own: &FileKey, given: &FileKey) -> Diagnostic {
    let (name, first, second) = (given.name, &own.path.text, &given.path.text);
    let message = format!(
        "`{name}` is now the key of {second}, but the answers in `{}` are from {first}, which has another.",
        answers.label
    );
    Diagnostic::new(Code::AmbiguousName, span, message)
        .label("the later file's key")
        .also(given.path.span, "replaced the first key")
        .help(format!(
            "Straight after you load {first}, name its key with `let first_key = {name}`. Then give `key=first_key` here."
        ))
}
