//! Rewrites the lines of a submission whose meaning is plain, though the language doesn't allow them.

use std::collections::HashSet;

use super::options::letter_in;
use super::phrasing::{is_code, yes_or_no};
use super::question::{Question, Reply, written_out};
use super::{Exercise, Key, Verdict};
use crate::diagnostic::source::SourceId;
use crate::syntax::tree::{ExprKind, Statement, StatementKind};
use crate::syntax::{STATEMENT_WORDS, in_quotes, is_plain_name, parse};
use crate::text::words::clipped;
use crate::value::Value;
use crate::value::show::{literal, spelled};

/// An answer's line that was rewritten.
pub(super) struct Mended {
    /// A place among the tasks.
    pub task: usize,
    /// Where it starts in the new text.
    pub start: usize,
    pub line: String,
    /// For an answer that the way of writing it makes wrong, such as a percentage, or right, such as `p < .001`.
    pub verdict: Option<Verdict>,
}

/// A place among the tasks, and the verdict if the way of writing the answer decides it.
type Answered = (usize, Option<Verdict>);

impl Mended {
    /// `None` if the line would get another verdict than what was written.
    pub fn advice(&self) -> Option<String> {
        self.verdict.is_none().then(|| format!("In a script, write it as `{}`.", clipped(&self.line, 100)))
    }
}

/// The 2 of `2.`, `(2)` or `Q2`.
pub(super) fn list_number(marker: &str) -> Option<usize> {
    let bare = marker.trim_start_matches(['Q', 'q', '(']).trim_end_matches(['.', ')', ':']);
    bare.parse::<u8>().ok().filter(|_| bare != marker).map(usize::from)
}

impl Exercise {
    /// The text with the same lines, and the answers among those that were rewritten.
    pub(super) fn mend(&self, text: &str, key: &Key) -> (String, Vec<Mended>) {
        let text = &text
            .split_inclusive('\n')
            .map(|line| self.unnumbered(line))
            .collect::<String>()
            .replace('…', "..");
        let statements = parse(SourceId::default(), text);
        let is_filled = |it: &&Statement| {
            it.errors.is_empty()
                && it.kind.expressions().first().is_some_and(|value| !matches!(value.kind, ExprKind::Hole))
        };
        let defined: HashSet<&str> =
            statements.iter().filter(is_filled).filter_map(|it| Some(&*it.kind.value_name()?.text)).collect();
        let (mut new, mut copied, mut all) = (String::new(), 0, vec![]);
        for (place, statement) in statements.iter().enumerate() {
            let start = statement.span.start;
            // The parser may cut a line that it can't read into several statements.
            let line = text[start..].split(['\n', '\r', '#']).next().unwrap_or_default().trim_end();
            let is_shared =
                statements.get(place + 1).is_some_and(|next| next.span.start < start + line.len());
            let end = if statement.errors.is_empty() && is_shared {
                statement.span.end
            } else {
                statement.span.end.max(start + line.len())
            };
            let Some((line, answer)) = text
                .get(start..end)
                .filter(|_| start >= copied)
                .and_then(|typed| self.rewritten(typed, statement, &defined, key))
            else {
                continue;
            };
            new += &text[copied..start];
            all.extend(answer.map(|(task, verdict)| Mended {
                task,
                start: new.len(),
                line: line.clone(),
                verdict,
            }));
            let lost = text[start..end].matches('\n').count().saturating_sub(line.matches('\n').count());
            (new, copied) = (new + &line + &"\n".repeat(lost), end);
        }
        (new + &text[copied..], all)
    }

    /// The line without the number or the bullet of a list, if an answer follows that.
    fn unnumbered<'a>(&self, line: &'a str) -> &'a str {
        let Some((marker, rest)) = line.trim_start().split_once([' ', '\t']) else { return line };
        let is_marker =
            list_number(marker).is_some() || ["•", "·", "◦", "▪", "*", "-", "–"].contains(&marker);
        let (name, _) = rest.split_once(['=', ':']).unwrap_or_default();
        let is_answer = name.trim_start().to_lowercase().starts_with("let ")
            || self.tasks.iter().any(|task| task.name.eq_ignore_ascii_case(name.trim()));
        if is_marker && is_answer { rest.trim_start_matches([' ', '\t']) } else { line }
    }

    /// With the task that it answers, if any.
    fn rewritten(
        &self,
        typed: &str,
        statement: &Statement,
        defined: &HashSet<&str>,
        key: &Key,
    ) -> Option<(String, Option<Answered>)> {
        let is_sound = statement.errors.is_empty();
        // A word processor gives each line a capital.
        let (first, rest) = typed.split_once(char::is_whitespace).unwrap_or((typed, ""));
        let word = STATEMENT_WORDS.iter().find(|word| word.eq_ignore_ascii_case(first));
        if let Some(word) = word.filter(|word| **word != "let") {
            return (!is_sound && *word != first).then(|| (format!("{word} {rest}"), None));
        }
        let binding = if word.is_some() { rest } else { typed };
        let (name, value) = ["<-", ":=", "=", ":"]
            .iter()
            .filter_map(|sign| binding.split_once(sign))
            .min_by_key(|(name, _)| name.len())?;
        // An answer may stand beside its question marks or among them, and `??? -2` is no subtraction.
        let (name, value) = (name.trim(), value.trim());
        let has_blank = value.starts_with('?') || value.ends_with("???");
        let value = if has_blank { value.trim_matches('?').trim() } else { value };
        if value.is_empty()
            || value.starts_with('=')
            || is_sound && !matches!(statement.kind, StatementKind::Let(_))
        {
            return None;
        }
        let is_called = |is_same: fn(&str, &str) -> bool| {
            self.tasks.iter().position(|task| is_same(&task.name, name.trim_matches('`')))
        };
        let is_taken =
            self.statements.iter().any(|own| own.kind.value_name().is_some_and(|own| *own.text == *name));
        let Some(place) =
            is_called(|a, b| a == b).or(is_called(str::eq_ignore_ascii_case).filter(|_| !is_taken))
        else {
            return (!is_sound && is_plain_name(name) && is_code(value))
                .then(|| (format!("let {name} = {value}"), None));
        };
        let question = Question { exercise: self, key, place };
        let name = if is_sound { name.into() } else { spelled(&question.task().name) };
        // A bare word may be an option or a yes, unless the student has given it a value.
        // `(a)` and `no (p > .05)` look like code.
        let is_choice = question.is_yes_or_no() && value.contains(" (") && yes_or_no(value).is_some()
            || letter_in(value).is_some() && !question.answer().options.is_empty();
        let is_word =
            (is_plain_name(value) || is_choice) && !defined.contains(value.trim_matches(['(', ')']));
        let quoted = written_out(value).filter(|given| given.text().is_some());
        let is_misread = quoted.is_some_and(|given| {
            matches!(key.judge(question.task(), &Value::Single(given)), Verdict::Wrong(Some(_)))
        });
        let reply = (!is_code(value) || is_word || is_misread || question.judge_bound(value).is_some())
            .then(|| question.reply(value, None, &self.engine))
            .flatten();
        // Working or prose below a proper answer doesn't replace it, though a plain `name = 3` corrects it.
        let is_correction = binding.contains('=') && (written_out(value).is_some() || reply.is_some());
        if word.is_none() && defined.contains(&*question.task().name) && !is_correction {
            return Some((String::new(), None));
        }
        let (value, verdict) = match reply {
            // Any other word may be a column, which only running it will show.
            Some(Reply::Answer(written) | Reply::Part(written))
                if !is_word
                    || !question.answer().options.is_empty()
                    || !matches!(written.verdict, Verdict::Wrong(Some(_))) =>
            {
                let is_own =
                    written.verdict != key.judge(question.task(), &Value::Single(written.given.clone()));
                (
                    written.given.text().map_or_else(|| literal(&written.given), in_quotes),
                    Some(written.verdict).filter(|_| is_own),
                )
            }
            _ if (!is_sound || has_blank && written_out(value).is_some()) && is_code(value) => {
                (value.into(), None)
            }
            _ => return None,
        };
        Some((format!("let {name} = {value}"), Some((place, verdict))))
    }
}
