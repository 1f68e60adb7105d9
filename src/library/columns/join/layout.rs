//! The columns of a joined table, and what they are called.

use foldhash::HashSet;

use crate::data::names::plain;
use crate::library::columns::source::{CheckedTable, Shape, free_name};
use crate::library::prelude::*;
use crate::syntax::is_plain_name;

/// How many of the new names a note gives.
const MOST_NAMED: usize = 5;

pub struct Placed {
    /// 0 for the first table, 1 for the second.
    pub side: usize,
    pub place: usize,
    pub name: Arc<str>,
}

/// The first table's columns, then the second's without its key.
pub struct Layout {
    pub columns: Vec<Placed>,
    keys: [Vec<usize>; 2],
    prefixes: [String; 2],
    taken: HashSet<String>,
    renamed: Vec<Arc<str>>,
}

/// A table's name, if it has one that tells it from the other.
pub fn own_name(shapes: [&Shape; 2], side: usize) -> Option<&str> {
    Some(&*shapes[side].label).filter(|label| is_plain_name(label) && shapes[0].label != shapes[1].label)
}

impl Layout {
    /// The columns that are known before the run. Names clash if they would be typed alike.
    pub fn new(shapes: [&Shape; 2], keys: [Vec<usize>; 2]) -> Self {
        let prefixes =
            [0, 1].map(|side| own_name(shapes, side).unwrap_or(["left", "right"][side]).to_string());
        let kept = [0, 1].map(|side| {
            let is_kept = |(place, _): &(usize, &str)| side == 0 || !keys[1].contains(place);
            shapes[side].ty.names().enumerate().filter(is_kept).collect::<Vec<_>>()
        });
        // Columns that weren't read count too, so that no name or note depends on which ones a script uses.
        let unread = |side: usize| shapes[side].ty.unread.iter().map(String::as_str);
        let all = |side: usize| kept[side].iter().map(|(_, name)| *name).chain(unread(side));
        let typed = [0, 1].map(|side| all(side).map(plain).collect::<HashSet<_>>());
        let taken = all(0).chain(all(1)).map(String::from).collect();
        let mut layout = Self { columns: vec![], keys, prefixes, taken, renamed: vec![] };
        for (side, columns) in kept.iter().enumerate() {
            for &(place, name) in columns {
                let clashes = typed[1 - side].contains(&plain(name)) && !layout.keys[side].contains(&place);
                layout.add(side, place, name, clashes);
            }
            for name in unread(side).filter(|name| typed[1 - side].contains(&plain(name))) {
                layout.rename(side, name);
            }
        }
        layout
    }

    /// The further columns of open tables come last, and give way to every name before them.
    pub fn add_further(&mut self, sources: [&CheckedTable; 2]) {
        for (side, source) in sources.iter().enumerate() {
            for (place, name) in source.table.names().enumerate().skip(source.shape.ty.columns.len()) {
                if side == 0 || !self.keys[1].contains(&place) {
                    let clashes = !self.taken.insert(name.into());
                    self.add(side, place, name, clashes);
                }
            }
        }
    }

    fn add(&mut self, side: usize, place: usize, name: &str, clashes: bool) {
        let name = if clashes { self.rename(side, name) } else { name.into() };
        self.columns.push(Placed { side, place, name });
    }

    fn rename(&mut self, side: usize, name: &str) -> Arc<str> {
        let usual = format!("{}_{name}", self.prefixes[side]);
        let name = free_name(usual.clone(), &mut self.taken);
        // A long list is cut short, and a name that nobody would expect must stay in it.
        let is_hidden = *name != usual && self.renamed.len() >= MOST_NAMED;
        self.renamed.insert(if is_hidden { 0 } else { self.renamed.len() }, name.clone());
        name
    }

    pub fn renaming(&self) -> Option<Prose> {
        let names = Prose::from(some_of(self.renamed.iter().map(code), MOST_NAMED));
        (!self.renamed.is_empty()).then(|| text!("⟦Names that both tables use have become {names}.⟧"))
    }
}
