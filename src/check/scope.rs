//! What the statements so far have defined.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::lineage::Lineage;
use super::typed::{Expr, Node, Slot, Terms};
use crate::data::Cell;
use crate::syntax::tree::Function;
use crate::value::{Filter, Identity, RowsType, Type};

/// The key of the last printed result. No script can spell it, so `ans` never replaces a `let` of that name.
pub(super) const LAST_RESULT: &str = "`ans";

#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Each is a constant or a variable, or is failed.
    pub(super) values: History<Expr>,
    /// `None` is a definition that failed.
    pub(super) functions: History<Option<Arc<Closure>>>,
    pub(super) now: View,
    /// The passing filter on the current table's rows.
    pub(super) filter: Option<Arc<Filter>>,
    pub(super) lineage: Lineage,
    /// For the slot of a number, a result or a summary, the rows that it was computed from.
    pub(super) bases: HashMap<usize, Arc<[Identity]>>,
    /// The slots below this were there when the latest function was defined, which may read them at any time.
    pub(super) captured: usize,
    /// Defaults changed with `set`, oldest first.
    pub(super) settings: Vec<(Arc<str>, Cell)>,
    /// Files that `save` must not overwrite, each with the reason.
    pub(super) protected: Vec<(PathBuf, &'static str)>,
    /// Files that checked statements will write, and that don't hold that content yet.
    pub(super) unsaved: Vec<PathBuf>,
    /// The latest task, which a `hint` or `mistake` belongs to. It has no terms if it failed.
    pub(super) task: Option<Option<Terms>>,
    pub(super) slots: usize,
    /// The values that were given from outside for the names of `param`, as they were typed.
    pub(super) params: Vec<(Arc<str>, Arc<str>)>,
    /// The name in each `param` line so far.
    pub(super) param_names: Vec<crate::syntax::tree::Name>,
    /// Whether an `include` has failed, so that a name may be unknown through no fault of its own.
    pub(super) lacks_names: bool,
    /// Whether there has been a `design` line or a weighted file, and a column of plausible values. Other scripts are spared the search.
    pub(super) has_designs: bool,
    pub(super) has_versions: bool,
    /// For the slot of a design, the names on its line, in small letters.
    pub(super) design_columns: HashMap<usize, Vec<String>>,
    /// The origins of the columns that rest on an unweighted statistic of their own rows.
    pub(super) unweighted: HashSet<Identity>,
}

/// What names mean at one point of a script.
#[derive(Clone, Debug, Default)]
pub(super) struct View {
    /// How many definitions came before.
    pub moment: usize,
    pub table: Option<Arc<Expr>>,
}

/// A point of a script that a later scope can go back to.
#[derive(Clone, Debug, Default)]
pub struct Bookmark {
    view: View,
    filter: Option<Arc<Filter>>,
    lineage: Lineage,
    settings: Vec<(Arc<str>, Cell)>,
}

impl Bookmark {
    /// With the current table of `earlier`.
    pub fn with_table_of(self, earlier: &Self) -> Self {
        let view = View { table: earlier.view.table.clone(), ..self.view };
        Self { view, filter: earlier.filter.clone(), lineage: earlier.lineage.clone(), ..self }
    }
}

#[derive(Debug)]
pub(super) struct Closure {
    pub function: Arc<Function>,
    pub view: View,
}

/// Every definition of each name, so that a function goes on seeing those that came before it.
#[derive(Clone, Debug)]
pub(super) struct History<T> {
    /// The meanings of each name, with the moments at which they were defined.
    meanings: HashMap<Arc<str>, Vec<(usize, T)>>,
    /// The name of each definition, in their order.
    order: Vec<Arc<str>>,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        Self { meanings: HashMap::default(), order: vec![] }
    }
}

impl<T> History<T> {
    pub fn get(&self, name: &str, view: &View) -> Option<&T> {
        let definitions = self.meanings.get(name)?;
        definitions[..definitions.partition_point(|(moment, _)| *moment < view.moment)]
            .last()
            .map(|(_, meaning)| meaning)
    }

    /// In alphabetical order.
    pub fn visible(&self, view: &View) -> Vec<(&str, &T)> {
        let named = self.meanings.keys().filter(|name| &***name != LAST_RESULT);
        let mut visible: Vec<_> = named.filter_map(|name| Some((&**name, self.get(name, view)?))).collect();
        visible.sort_by_key(|(name, _)| *name);
        visible
    }

    pub fn len(&self) -> usize {
        self.meanings.len()
    }

    pub fn define(&mut self, name: &str, meaning: T, now: &mut View) {
        let name: Arc<str> = name.into();
        self.meanings.entry(name.clone()).or_default().push((now.moment, meaning));
        self.order.push(name);
        now.moment += 1;
    }

    /// Forgets all definitions but the first `kept`.
    fn truncate(&mut self, kept: usize) {
        for name in self.order.drain(kept..) {
            self.meanings.get_mut(&name).and_then(Vec::pop);
        }
    }
}

impl Scope {
    pub(super) fn new_slot(&mut self) -> usize {
        self.slots += 1;
        self.slots - 1
    }

    /// The slot of a meaning that is about to be replaced, unless a function may still read it.
    pub(super) fn released_by(&self, meaning: Option<&Expr>) -> Option<usize> {
        match meaning?.node {
            Node::Variable(Slot::Global(slot), _) if slot >= self.captured => Some(slot),
            _ => None,
        }
    }

    pub(super) fn current_rows(&self) -> Option<&RowsType> {
        self.table()?.rows()
    }

    /// Whether `fn` has defined this name, or was meant to.
    pub fn has_function(&self, name: &str) -> bool {
        self.functions.get(name, &self.now).is_some()
    }

    /// Defines `names` as `other` does. Gives the slots whose values must follow: theirs, then ours.
    pub fn adopt(&mut self, other: &Self, names: &[&str], takes_last_result: bool) -> Vec<(usize, usize)> {
        let mut slots = vec![];
        for name in names.iter().copied().chain(takes_last_result.then_some(LAST_RESULT)) {
            let Some(mut meaning) = other.values.get(name, &other.now).cloned() else { continue };
            if let Node::Variable(Slot::Global(slot), _) = &mut meaning.node {
                let ours = self.new_slot();
                slots.push((std::mem::replace(slot, ours), ours));
            }
            self.values.define(name, meaning, &mut self.now);
        }
        self.has_versions |= other.has_versions;
        let protected = other.protected.iter().filter(|file| !self.protected.contains(file));
        self.protected.append(&mut protected.cloned().collect());
        slots
    }

    /// Gives the `param` called `name` a value in place of its own.
    pub fn set_param(&mut self, name: &str, value: &str) {
        self.params.push((name.into(), value.into()));
    }

    /// Keeps `save` from overwriting the script itself.
    pub fn protect_script(&mut self, file: PathBuf) {
        self.protected.push((file, "is this script"));
    }

    /// Says that every checked statement has run.
    pub fn settle(&mut self) {
        self.unsaved.clear();
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark {
            view: self.now.clone(),
            filter: self.filter.clone(),
            lineage: self.lineage.clone(),
            settings: self.settings.clone(),
        }
    }

    /// Hides all that was defined after `bookmark`. Nothing more may be defined in it.
    pub fn go_back(&mut self, bookmark: Bookmark) {
        Bookmark { view: self.now, filter: self.filter, lineage: self.lineage, settings: self.settings } =
            bookmark;
    }

    /// Lets `check` define things, and then forgets them. Unlike a copy, it costs the same however many names there are.
    pub fn tentatively<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (bookmark, task) = (self.bookmark(), self.task.clone());
        let (captured, lacks_names) = (self.captured, self.lacks_names);
        let (values, functions) = (self.values.order.len(), self.functions.order.len());
        let (protected, unsaved) = (self.protected.len(), self.unsaved.len());
        let checked = check(self);
        self.go_back(bookmark);
        (self.task, self.captured, self.lacks_names) = (task, captured, lacks_names);
        self.values.truncate(values);
        self.functions.truncate(functions);
        self.protected.truncate(protected);
        self.unsaved.truncate(unsaved);
        checked
    }

    /// How many different names have been given to values.
    pub fn names_defined(&self) -> usize {
        self.values.len()
    }

    /// The type of what `let` or `load ... as` has given this name.
    pub fn value(&self, name: &str) -> Option<&Type> {
        self.values.get(name, &self.now).map(|value| &value.ty)
    }

    /// The type of the current table.
    pub fn table(&self) -> Option<&Type> {
        self.now.table.as_ref().map(|table| &table.ty)
    }

    /// The names given with `let` and `load ... as`, with their types.
    pub fn values(&self) -> Vec<(&str, &Type)> {
        self.values.visible(&self.now).into_iter().map(|(name, value)| (name, &value.ty)).collect()
    }

    pub fn functions(&self) -> Vec<&Function> {
        self.functions
            .visible(&self.now)
            .into_iter()
            .filter_map(|(_, closure)| Some(&*closure.as_ref()?.function))
            .collect()
    }

    pub fn settings(&self) -> &[(Arc<str>, Cell)] {
        &self.settings
    }
}
