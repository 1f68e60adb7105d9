//! `load`: the file is read while the script is checked, and the run shares what was read.

use std::sync::Arc;

use super::design::Sampling;
use super::keys::FileKey;
use super::load_options::{settings, with_option};
use super::typed::{Action, Expr, Node};
use super::{Findings, Session};
use crate::data::read::{Problem, read};
use crate::data::{NamedColumn, Table};
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::tree::{Binding, Name, Statement, Words};
use crate::text::words::counted;
use crate::text::{Prose, text};
use crate::value::{Content, Known, RowsType, TableType, Type};

struct LoadedTable {
    table: Table,
    ty: Type,
    notes: Vec<Prose>,
    key: Option<FileKey>,
}

impl Session<'_> {
    pub(super) fn load_statement(
        &mut self,
        path: &Words,
        name: Option<&Name>,
        options: &[Binding],
        statement: &Statement,
    ) -> (Option<Action>, Findings) {
        let mut found = Findings::default();
        found.errors.extend(name.and_then(|name| self.name_taken(name, None)));
        let called = name.map_or("data", |name| &name.text);
        let loaded = statement.errors.is_empty().then(|| self.load(path, called, options, statement.span));
        let loaded = loaded.and_then(|loaded| loaded.map_err(|error| found.errors.push(error)).ok());
        let (table, ty) = loaded.map_or((None, Type::Unknown), |loaded| {
            found.notes = loaded.notes;
            if let Some(key) = loaded.key {
                self.define_key(key, &mut found);
            }
            (Some(loaded.table), loaded.ty)
        });
        let slot = match name {
            Some(_) => self.define(
                called,
                called,
                &Expr { node: Node::Failed, ty, span: path.span, label: called.into() },
                table.is_some(),
            ),
            None => self.make_current(ty, path.span, &mut found),
        };
        (table.map(|table| Action::Load { slot, table, current: name.is_none() }), found)
    }

    /// `name` is what the script calls the table.
    fn load(
        &mut self,
        path: &Words,
        name: &str,
        options: &[Binding],
        span: Span,
    ) -> Result<LoadedTable, Diagnostic> {
        let file = self.host.locate(&path.text);
        if self.scope.unsaved.contains(&file) {
            let message = format!(
                "This script saves `{}` itself, but it reads all its files before it starts to run.",
                path.text
            );
            return Err(Diagnostic::new(Code::File, path.span, message)
                .help("Go on with the table that was saved: name it with `let`, then `use` it."));
        }
        let placed = |problem: Problem| with_option(problem, path, options, span);
        let wanted = |headers: &[String]| self.mentions.wanted(name, headers);
        let settings = settings(options)?;
        let loaded = match self.cache {
            Some(cache) => cache.read(self.host, &path.text, &settings, self.progress),
            None => read(self.host, &path.text, &settings, &wanted, self.progress),
        };
        let loaded = loaded.map_err(placed)?;
        let headers = || loaded.columns.iter().map(|column| column.header.as_str());
        let is_key_taken = headers().any(|header| header.eq_ignore_ascii_case("key")) || name == "key";
        self.scope.protected.push((file, "was loaded by this script"));
        let mut notes = vec![text!(
            "Loaded {}: {}, {}.",
            path.text,
            counted(loaded.rows, "row"),
            counted(loaded.columns.len(), "column")
        )];
        notes.extend(loaded.notes);
        let (mut columns, mut contents, mut unread) = (vec![], vec![], vec![]);
        for column in loaded.columns {
            let Some(cells) = column.cells else {
                unread.push(column.header);
                continue;
            };
            let labels = column.labels.shared();
            let content = Content::from(Known {
                stops_any_use: column.doubt.as_ref().is_some_and(|doubt| doubt.stops_any_use),
                doubt: column.doubt.map(|doubt| placed(doubt.problem)),
                memory: column.memory,
                ..Known::new(cells.clone(), true)
            });
            contents.push((column.header.clone(), Content { labels: labels.clone(), ..content }));
            columns.push(NamedColumn::new(column.header, cells).labelled(labels));
        }
        let rows = RowsType::own(if name == "data" { &path.text } else { name }, Some(loaded.rows));
        if let Some(weight) = loaded.weight {
            self.scope.has_designs = true;
            self.scope
                .lineage
                .update(rows.identity, |history| history.sampling = Some(Sampling::Unsettled(weight.into())));
        }
        let key = loaded.key.map(|answers| FileKey::new(answers, is_key_taken, path, rows.identity));
        let ty = Type::Table(Arc::new(TableType::new(contents).with_unread(unread)), rows);
        Ok(LoadedTable { table: Table::loaded(loaded.rows, columns), ty, notes, key })
    }
}
