//! The syntax tree.

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::diagnostic::source::Span;

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// From its first token to its last: no comment, `;` or line break.
    pub span: Span,
    /// Its tokens with one space between them. Random numbers derive from this, so layout never changes them.
    pub fingerprint: String,
    /// Whether it is a `let` that was written as `param`, so that its value can be set from outside.
    pub is_param: bool,
    /// Its syntax errors. With any, the statement is failed and `kind` is what could be recovered.
    pub errors: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Print(Expr),
    Load {
        path: Words,
        name: Option<Name>,
        options: Vec<Binding>,
    },
    /// The engine reads the file, and fills in those of its statements that define something.
    Include {
        path: Words,
        statements: Arc<[Statement]>,
    },
    /// `= expression` in backticks, in prose.
    Quote(Expr),
    Use(Expr),
    /// `keep` or `drop`.
    Exclude {
        verb: Verb,
        condition: Expr,
        reason: Option<Words>,
    },
    /// `design none` has no options.
    Design(Vec<Binding>),
    Save {
        value: Expr,
        path: Words,
    },
    Let(Binding),
    Fn(Arc<Function>),
    Set(Binding),
    Expect {
        claim: Expr,
        within: Option<Expr>,
    },
    Explain(Expr),
    Help(Option<Words>),
    /// A `let` whose right side is the model answer.
    Task {
        answer: Binding,
        options: Vec<Binding>,
    },
    Hint(Words),
    Mistake {
        value: Expr,
        words: Words,
        options: Vec<Binding>,
    },
    /// Too broken to read. What it was meant to define is still known, so that later uses stay quiet.
    Unreadable(Meant),
}

/// What becomes of the rows that meet a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Keep,
    Drop,
}

impl Verb {
    pub fn word(self) -> &'static str {
        match self {
            Self::Keep => "keep",
            Self::Drop => "drop",
        }
    }
}

#[derive(Clone, Debug)]
pub enum Meant {
    Nothing,
    Value(Name),
    Task(Name),
    Function(Name),
    CurrentTable,
    /// To choose among the current table's rows, or to make another table of them.
    CurrentRows,
    /// To say how the current table was sampled.
    Design,
    /// To give a value in the prose.
    Quote,
    /// To include a script, which may define any name.
    AnyNames,
}

/// A path, a help topic or words for a student, without its quotes.
#[derive(Clone, Debug)]
pub struct Words {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Name {
    /// Without backticks.
    pub text: Arc<str>,
    pub backticked: bool,
    pub span: Span,
}

/// `name = value`.
#[derive(Clone, Debug)]
pub struct Binding {
    pub name: Name,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Expr,
}

/// An argument of a call, or an entry of a list.
#[derive(Clone, Debug)]
pub struct Entry {
    pub label: Option<Name>,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// Always finite.
    Number(f64),
    Text(Arc<str>),
    Bool(bool),
    Missing,
    /// `???`, which is still to be filled in.
    Hole,
    Name(Name),
    /// `(e)`. The span includes the parentheses.
    Group(Box<Expr>),
    List(Vec<Entry>),
    Block {
        lets: Vec<Binding>,
        result: Box<Expr>,
    },
    /// Also `pe e`, `se e`, `ci e` and `plot e`.
    Call {
        function: Name,
        arguments: Vec<Entry>,
    },
    Field(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    In(Box<Expr>, Box<Expr>),
    Range(Box<Expr>, Box<Expr>),
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// `value where condition by groups`, with at least one of the two.
    Select {
        value: Box<Expr>,
        condition: Option<Box<Expr>>,
        groups: Option<Box<Expr>>,
    },
    /// `value for name in entries`.
    For {
        value: Box<Expr>,
        name: Name,
        entries: Box<Expr>,
    },
    /// A part with a syntax error, which the statement's `errors` describe.
    Unreadable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Arithmetic(Arithmetic),
    Comparison(Comparison),
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Arithmetic(Arithmetic::Add) => "+",
            Self::Arithmetic(Arithmetic::Subtract) => "-",
            Self::Arithmetic(Arithmetic::Multiply) => "*",
            Self::Arithmetic(Arithmetic::Divide) => "/",
            Self::Arithmetic(Arithmetic::Power) => "^",
            Self::Comparison(Comparison::Equal) => "==",
            Self::Comparison(Comparison::NotEqual) => "!=",
            Self::Comparison(Comparison::Less) => "<",
            Self::Comparison(Comparison::AtMost) => "<=",
            Self::Comparison(Comparison::Greater) => ">",
            Self::Comparison(Comparison::AtLeast) => ">=",
            Self::And => "and",
            Self::Or => "or",
        }
    }
}

impl Expr {
    /// The expression inside any parentheses.
    pub fn bare(&self) -> &Expr {
        let mut expr = self;
        while let ExprKind::Group(inner) = &expr.kind {
            expr = inner;
        }
        expr
    }

    pub fn children(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Number(_) | Text(_) | Bool(_) | Missing | Hole | Name(_) | Unreadable => vec![],
            Group(inner) | Field(inner, _) | Negate(inner) | Not(inner) => vec![inner],
            List(entries) | Call { arguments: entries, .. } => {
                entries.iter().map(|entry| &entry.value).collect()
            }
            Block { lets, result } => lets.iter().map(|binding| &binding.value).chain([&**result]).collect(),
            Index(a, b) | Binary(_, a, b) | In(a, b) | Range(a, b) => vec![a, b],
            For { value, entries, .. } => vec![value, entries],
            If { condition, then, otherwise } => vec![condition, then, otherwise],
            Select { value, condition, groups } => {
                [Some(&**value), condition.as_deref(), groups.as_deref()].into_iter().flatten().collect()
            }
        }
    }

    /// The places where it uses a value called `name` that comes from outside it, in their order.
    pub fn uses_of(&self, name: &str) -> Vec<Span> {
        let (mut pending, mut uses) = (vec![self], vec![]);
        while let Some(expr) = pending.pop() {
            match &expr.kind {
                ExprKind::Name(own) if &*own.text == name => uses.push(own.span),
                ExprKind::For { name: own, entries, .. } if &*own.text == name => pending.push(entries),
                ExprKind::Block { lets, .. }
                    if let Some(last) = lets.iter().position(|own| &*own.name.text == name) =>
                {
                    pending.extend(lets[..=last].iter().map(|own| &own.value))
                }
                _ => pending.extend(expr.children()),
            }
        }
        uses.sort_unstable();
        uses
    }
}

impl Statement {
    /// It, and all the statements that it includes.
    pub fn with_included(&self) -> Vec<&Self> {
        let StatementKind::Include { statements, .. } = &self.kind else { return vec![self] };
        std::iter::once(self).chain(statements.iter().flat_map(Self::with_included)).collect()
    }
}

impl StatementKind {
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Self::Print(value)
            | Self::Quote(value)
            | Self::Use(value)
            | Self::Explain(value)
            | Self::Save { value, .. } => vec![value],
            Self::Exclude { condition, .. } => vec![condition],
            Self::Let(binding) | Self::Set(binding) => vec![&binding.value],
            Self::Load { options, .. } | Self::Design(options) => {
                options.iter().map(|option| &option.value).collect()
            }
            Self::Fn(function) => vec![&function.body],
            Self::Expect { claim, within } => std::iter::once(claim).chain(within).collect(),
            Self::Task { answer: Binding { value, .. }, options } | Self::Mistake { value, options, .. } => {
                std::iter::once(value).chain(options.iter().map(|option| &option.value)).collect()
            }
            Self::Include { .. } | Self::Help(_) | Self::Hint(_) | Self::Unreadable(_) => vec![],
        }
    }

    /// The name that it gives to a value, or was meant to.
    pub fn value_name(&self) -> Option<&Name> {
        match self {
            Self::Let(binding) | Self::Task { answer: binding, .. } => Some(&binding.name),
            Self::Load { name, .. } => name.as_ref(),
            Self::Unreadable(Meant::Value(name) | Meant::Task(name)) => Some(name),
            _ => None,
        }
    }

    /// The name that it gives to a value or a function, or was meant to.
    pub fn defined_name(&self) -> Option<&Name> {
        match self {
            Self::Fn(function) => Some(&function.name),
            Self::Unreadable(Meant::Function(name)) => Some(name),
            other => other.value_name(),
        }
    }

    /// The file that it reads.
    pub fn file(&self) -> Option<&Words> {
        if let Self::Load { path, .. } | Self::Include { path, .. } = self { Some(path) } else { None }
    }

    /// Whether it makes a table the current one, takes rows from it or gives it a design, or was meant to.
    pub fn changes_table(&self) -> bool {
        matches!(
            self,
            Self::Use(_)
                | Self::Exclude { .. }
                | Self::Design(_)
                | Self::Load { name: None, .. }
                | Self::Unreadable(Meant::CurrentTable | Meant::CurrentRows | Meant::Design)
        )
    }

    /// Whether it mentions a value or a function called `name`.
    pub fn uses(&self, name: &str) -> bool {
        self.names_used().iter().any(|used| &*used.text == name)
    }

    /// The names of the values and functions that it mentions.
    pub fn names_used(&self) -> Vec<&Name> {
        if let Self::Include { statements, .. } = self {
            return statements.iter().flat_map(|statement| statement.kind.names_used()).collect();
        }
        let (mut pending, mut names) = (self.expressions(), vec![]);
        while let Some(expr) = pending.pop() {
            if let ExprKind::Name(name) | ExprKind::Call { function: name, .. } = &expr.kind {
                names.push(name);
            }
            pending.extend(expr.children());
        }
        names
    }
}
