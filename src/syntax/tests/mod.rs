mod editing;
mod errors;
mod robustness;
mod trees;

use super::tree::*;
use crate::diagnostic::source::SourceId;

fn parse(text: &str) -> Vec<Statement> {
    super::parse(SourceId::default(), text)
}

/// The statements of `text` as s-expressions, with `!` after those that have errors.
fn shown(text: &str) -> String {
    let show = |parsed: &Statement| statement(&parsed.kind) + if parsed.errors.is_empty() { "" } else { "!" };
    parse(text).iter().map(show).collect::<Vec<_>>().join("; ")
}

fn form(head: &str, parts: impl IntoIterator<Item = String>) -> String {
    format!("({head}{})", parts.into_iter().map(|part| format!(" {part}")).collect::<String>())
}

fn statement(kind: &StatementKind) -> String {
    let operands = || kind.expressions().into_iter().map(expression);
    match kind {
        StatementKind::Print(value) => expression(value),
        StatementKind::Load { path, name, options } => {
            let name = name.iter().map(|name| format!("as {}", name.text));
            form(&format!("load <{}>", path.text), name.chain(options.iter().map(binding)))
        }
        StatementKind::Include { path, .. } => format!("(include <{}>)", path.text),
        StatementKind::Quote(_) => form("quote", operands()),
        StatementKind::Design(_) => form("design", operands()),
        StatementKind::Use(_) => form("use", operands()),
        StatementKind::Exclude { verb, reason, .. } => {
            form(verb.word(), operands().chain(reason.iter().map(|reason| format!("<{}>", reason.text))))
        }
        StatementKind::Save { path, .. } => form(&format!("save <{}>", path.text), operands()),
        StatementKind::Let(named) => form("let", [binding(named)]),
        StatementKind::Set(named) => form("set", [binding(named)]),
        StatementKind::Fn(function) => {
            let parameters = function.parameters.iter().map(|name| name.text.to_string());
            form("fn", [form(&function.name.text, parameters), expression(&function.body)])
        }
        StatementKind::Expect { .. } => form("expect", operands()),
        StatementKind::Explain(_) => form("explain", operands()),
        StatementKind::Help(topic) => form("help", topic.iter().map(|topic| format!("<{}>", topic.text))),
        StatementKind::Task { answer, options } => {
            form("task", [answer].into_iter().chain(options).map(binding))
        }
        StatementKind::Hint(words) => format!("(hint <{}>)", words.text),
        StatementKind::Mistake { value, words, options } => {
            form(&format!("mistake {} <{}>", expression(value), words.text), options.iter().map(binding))
        }
        StatementKind::Unreadable(Meant::Task(name)) => format!("task {}", name.text),
        StatementKind::Unreadable(Meant::Design) => "design".into(),
        StatementKind::Unreadable(Meant::AnyNames) => "names".into(),
        StatementKind::Unreadable(Meant::Nothing | Meant::Quote) => "nothing".into(),
        StatementKind::Unreadable(Meant::CurrentTable | Meant::CurrentRows) => "table".into(),
        StatementKind::Unreadable(Meant::Value(name)) => format!("value {}", name.text),
        StatementKind::Unreadable(Meant::Function(name)) => format!("function {}", name.text),
    }
}

fn binding(binding: &Binding) -> String {
    format!("{}={}", binding.name.text, expression(&binding.value))
}

fn entry(entry: &Entry) -> String {
    entry.label.iter().map(|label| format!("{}=", label.text)).collect::<String>() + &expression(&entry.value)
}

fn expression(expr: &Expr) -> String {
    let over_children = |head: &str| form(head, expr.children().into_iter().map(expression));
    match &expr.kind {
        ExprKind::Number(number) => number.to_string(),
        ExprKind::Text(text) => format!("<{text}>"),
        ExprKind::Bool(truth) => format!("#{truth}"),
        ExprKind::Missing => "#missing".into(),
        ExprKind::Hole => "???".into(),
        ExprKind::Name(name) if name.backticked => format!("`{}`", name.text),
        ExprKind::Name(name) => name.text.to_string(),
        ExprKind::Group(_) => over_children("group"),
        ExprKind::List(entries) => form("list", entries.iter().map(entry)),
        ExprKind::Block { lets, result } => {
            form("block", lets.iter().map(binding).chain([expression(result)]))
        }
        ExprKind::Call { function, arguments } => {
            form(&format!("{}:", function.text), arguments.iter().map(entry))
        }
        ExprKind::Field(_, field) => over_children(&format!(".{}", field.text)),
        ExprKind::Index(..) => over_children("index"),
        ExprKind::Negate(_) => over_children("-"),
        ExprKind::Not(_) => over_children("not"),
        ExprKind::Binary(operator, ..) => over_children(operator.symbol()),
        ExprKind::In(..) => over_children("in"),
        ExprKind::Range(..) => over_children(".."),
        ExprKind::If { .. } => over_children("if"),
        ExprKind::Select { groups: None, .. } => over_children("where"),
        ExprKind::Select { condition: None, .. } => over_children("by"),
        ExprKind::Select { .. } => over_children("where-by"),
        ExprKind::For { name, .. } => over_children(&format!("for {}", name.text)),
        ExprKind::Unreadable => "?".into(),
    }
}
