//! The typed tree: every name is resolved, every call has its form, and every read of data is marked.

mod plans;

use std::sync::Arc;

use crate::data::{Cell, Table};
use crate::diagnostic::source::Span;
use crate::library::frame::{DesignSlot, Site};
use crate::present::{Block, Caution};
use crate::syntax::tree::{Comparison, Operator};
use crate::text::{Label, Prose};
use crate::value::{Field, Identity, Type, Value};
pub use plans::{Ancestor, EarlierFilter, Excluding, Frozen, Using};

/// A statement that has passed the checker.
#[derive(Debug)]
pub struct Step {
    pub action: Action,
    /// Its first expression, as it was written.
    pub subject: Label,
    /// How many local slots its expressions use.
    pub locals: usize,
    /// The global slots that it reads. If one is empty, the statement that should have filled it failed.
    pub needs: Vec<usize>,
    /// The global slots that no name leads to once it has run.
    pub releases: Vec<usize>,
    /// The rows whose successors it asks for.
    pub followed: Vec<Identity>,
    /// How many values that follow their rows it remembers.
    pub memos: usize,
    pub frozen: Vec<Frozen>,
    pub notes: Vec<Prose>,
    pub cautions: Vec<Caution>,
}

#[derive(Debug)]
pub enum Action {
    /// `keep` is the slot of `ans`.
    Print {
        value: Expr,
        keep: Option<usize>,
    },
    Let {
        slot: usize,
        value: Expr,
    },
    Load {
        slot: usize,
        table: Table,
        current: bool,
    },
    Use {
        table: Expr,
        using: Box<Using>,
    },
    Exclude(Box<Excluding>),
    Design {
        slot: usize,
        value: Expr,
    },
    /// The statements of another script, each with its fingerprint.
    Include(Vec<(Step, String)>),
    /// A value that the prose quotes.
    Quote(Expr),
    Save {
        /// A table or a plot.
        value: Expr,
        path: String,
        span: Span,
    },
    Task {
        slot: usize,
        value: Expr,
        terms: Box<Terms>,
    },
    Mistake {
        value: Expr,
        points: f64,
    },
    Seed(String),
    Digits(usize),
    Expect(Expr),
    Explain(Expr),
    Help(Vec<Block>),
    /// The checker has done all that there is to do.
    Nothing,
}

/// How a task is marked.
#[derive(Clone, Debug)]
pub struct Terms {
    pub points: f64,
    pub within: Option<Expr>,
    /// What there is to choose from, if it is a choice.
    pub options: Vec<Cell>,
    pub either_sign: bool,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub node: Node,
    pub ty: Type,
    pub span: Span,
    /// Its name in a reading or a message. For a function's parameter, that is the argument's.
    pub label: Label,
}

#[derive(Clone, Copy, Debug)]
pub enum Slot {
    Global(usize),
    Local(usize),
}

/// A number or result that was computed from data and then named.
#[derive(Debug)]
pub struct Computed {
    pub name: Arc<str>,
    pub definition: Span,
}

#[derive(Clone, Debug)]
pub enum Node {
    Constant(Value),
    Variable(Slot, Option<Arc<Computed>>),
    /// Data enters an expression only here, and is restricted to the chosen rows. `source` is written out, or is a
    /// variable or a part of one. `ambient` says that the filter of `use` holds for it.
    Read {
        source: Box<Expr>,
        ambient: bool,
    },
    /// `source` was computed on the rows `from`, and is wanted on those that stand for them now. If it is the same
    /// throughout the statement, `memo` is where it is remembered.
    Follow {
        source: Box<Expr>,
        from: Identity,
        memo: Option<usize>,
    },
    Field(Box<Expr>, &'static Field),
    Column(Box<Expr>, usize),
    /// A further column of an open table.
    OpenColumn(Box<Expr>, Arc<str>),
    Columns(Box<Expr>, Vec<usize>),
    Index(Box<[Expr; 2]>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    /// A comparison under `expect`, which remembers its sides. It has `within`'s tolerance.
    Claim(Comparison, Box<[Expr; 2]>, Option<f64>),
    In(Box<[Expr; 2]>),
    Range(Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
    List(Vec<Expr>),
    Table(Vec<Expr>, Layout),
    /// Also the body of a user's function, with its arguments as the `lets`.
    Block {
        lets: Vec<(usize, Expr)>,
        result: Box<Expr>,
        is_call: bool,
    },
    /// It has an entry for each parameter of the site's form.
    Call(Arc<Site>, Vec<Option<Expr>>),
    /// `value` is computed first and then filtered. The condition may read it from `slot`.
    Filter {
        value: Box<Expr>,
        slot: Option<usize>,
        condition: Box<Expr>,
    },
    Where {
        over: Box<Over>,
        condition: Box<Expr>,
    },
    /// `keys` are the columns of `groups` that the table starts with.
    By {
        over: Box<Over>,
        groups: Box<Expr>,
        keys: Vec<usize>,
        gather: Gather,
    },
    For(Box<Each>),
    /// The argument of `bootstrap`, and the design of its rows.
    Resample(Box<Over>, Option<DesignSlot>),
    Failed,
}

/// How a table is put together from its parts.
#[derive(Clone, Debug)]
pub struct Layout {
    /// Whether it starts with all columns of its first part, which `columns` then leaves out.
    pub extends_first: bool,
    pub columns: Vec<Placed>,
}

/// Where one column of a table comes from.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub place: usize,
    pub part: usize,
    /// Its place in that part.
    pub column: usize,
    /// Whether it is given as `name = value`.
    pub is_labelled: bool,
}

impl Layout {
    /// Whether it gives a table new columns, or new values for old ones.
    pub fn has_new_values(&self) -> bool {
        self.extends_first && self.columns.iter().any(|placed| placed.is_labelled)
    }
}

/// An expression that is evaluated over chosen rows.
#[derive(Clone, Debug)]
pub struct Over {
    pub value: Expr,
    /// Its reads of data from outside, whose rows are the ones to choose from.
    pub sources: Vec<Expr>,
}

/// A `for` whose values make a table of their own, or a plot.
#[derive(Clone, Debug)]
pub struct Each {
    /// A loose column with the name or the value of each entry.
    pub keys: Expr,
    pub values: Vec<Expr>,
    pub gather: Gather,
}

/// How `by` and `for` put their values together.
#[derive(Clone, Debug)]
pub enum Gather {
    /// One row for each group, from its single value.
    Single,
    /// One row for each group, from these fields of its result.
    Fields(Vec<&'static Field>),
    /// One column, with each value back in its own row.
    Scatter,
    /// The groups' tables or columns, one below the other.
    Stack,
    /// One plot, with a panel for each group.
    Panels,
}

impl Expr {
    pub fn is_failed(&self) -> bool {
        self.ty.is_unknown()
    }

    /// Its value, if that is written in the script.
    pub fn constant(&self) -> Option<&Value> {
        match &self.node {
            Node::Constant(value) => Some(value),
            Node::Read { source, ambient: false } => source.constant(),
            _ => None,
        }
    }

    /// Its single value, if that is written in the script.
    pub fn constant_cell(&self) -> Option<&Cell> {
        self.constant()?.as_cell()
    }

    pub fn constant_text(&self) -> Option<&str> {
        self.constant_cell()?.text()
    }

    /// The number of its rows where that is known, else 1.
    pub fn length(&self) -> usize {
        self.ty.rows().and_then(|rows| rows.total).unwrap_or(1)
    }

    /// It and every expression inside it.
    pub fn descendants(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|expr| pending.extend(expr.children())))
    }

    /// Whether it draws random numbers.
    pub fn is_random(&self) -> bool {
        self.descendants().any(|expr| matches!(&expr.node, Node::Call(site, _) if site.form.is_random()))
    }

    /// The variable that it is, or is a part of.
    pub fn root(&self) -> Option<Slot> {
        match &self.node {
            Node::Variable(slot, _) => Some(*slot),
            Node::Read { source: whole, .. }
            | Node::Follow { source: whole, .. }
            | Node::Field(whole, _)
            | Node::Column(whole, _)
            | Node::OpenColumn(whole, _)
            | Node::Columns(whole, _) => whole.root(),
            _ => None,
        }
    }

    fn is_part_of_variable(&self) -> bool {
        match &self.node {
            Node::Follow { source, .. } => source.is_part_of_variable(),
            Node::Variable(..) => false,
            _ => self.root().is_some(),
        }
    }

    /// The name that it has as a column of a table.
    pub fn column_name(&self) -> Arc<str> {
        match &self.node {
            Node::Read { source: inner, .. } | Node::Follow { source: inner, .. }
                if inner.is_part_of_variable() =>
            {
                inner.column_name()
            }
            Node::Filter { value, .. } => value.column_name(),
            Node::Column(table, place) => match &table.ty {
                Type::Table(table, _) => table.columns[*place].0.clone(),
                _ => self.label.typed.clone(),
            },
            Node::OpenColumn(_, name) => name.clone(),
            Node::Field(_, field) if field.name != "value" => field.name.into(),
            _ => self.label.typed.clone(),
        }
    }

    pub fn children(&self) -> Vec<&Expr> {
        use Node::*;
        match &self.node {
            Constant(_) | Variable(..) | Failed => vec![],
            Read { source: one, .. }
            | Follow { source: one, .. }
            | Field(one, _)
            | Column(one, _)
            | OpenColumn(one, _)
            | Columns(one, _) => vec![one],
            Negate(one) | Not(one) => vec![one],
            Index(two) | Binary(_, two) | Claim(_, two, _) | In(two) | Range(two) => two.iter().collect(),
            If(three) => three.iter().collect(),
            List(parts) | Table(parts, _) => parts.iter().collect(),
            Block { lets, result, .. } => lets.iter().map(|(_, value)| value).chain([&**result]).collect(),
            Call(_, arguments) => arguments.iter().flatten().collect(),
            Filter { value, condition, .. } => vec![value, condition],
            Where { over, condition: chooser } | By { over, groups: chooser, .. } => {
                vec![&over.value, chooser]
            }
            For(each) => std::iter::once(&each.keys).chain(&each.values).collect(),
            Resample(over, _) => vec![&over.value],
        }
    }
}
