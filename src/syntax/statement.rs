//! The grammar of statements.

use std::sync::Arc;

use chumsky::prelude::*;

use super::expression;
use super::rules::{Rule, binding, name, rest, token, token_if};
use super::token::{Kind, Script};
use super::tree::{Function, StatementKind, Verb};

/// Parses the tokens of one statement. It gives `None` if tokens are left over.
pub fn parser<'a>(script: Script<'a>) -> Rule<'a, Option<StatementKind>> {
    let expression = expression::parser(script);
    let binding = binding(script, expression.clone());
    let options = token(Kind::Comma).ignore_then(binding.clone()).repeated().collect::<Vec<_>>();
    let words = token(Kind::Text).map(move |token| script.words(token));
    let path = token_if(Kind::is_path).map(move |token| script.words(token));
    let after = |word| token(word).ignore_then(expression.clone());

    let load = group((
        token(Kind::Load).ignore_then(path),
        token(Kind::As).ignore_then(name(script)).or_not(),
        options.clone(),
    ))
    .map(|(path, name, options)| StatementKind::Load { path, name, options });

    let include = token(Kind::Include)
        .ignore_then(path)
        .map(|path| StatementKind::Include { path, statements: Arc::new([]) });

    let save = after(Kind::Save)
        .then(token(Kind::To).ignore_then(path))
        .map(|(value, path)| StatementKind::Save { value, path });

    let exclude = group((
        token(Kind::Keep).to(Verb::Keep).or(token(Kind::Drop).to(Verb::Drop)),
        expression.clone(),
        token(Kind::Comma).ignore_then(words).or_not(),
    ))
    .map(|(verb, condition, reason)| StatementKind::Exclude { verb, condition, reason });

    let none = token(Kind::Word).filter(move |&token| &*script.name(token).text == "none").to(vec![]);
    let design = token(Kind::Design)
        .ignore_then(binding.clone().separated_by(token(Kind::Comma)).at_least(1).collect().or(none))
        .map(StatementKind::Design);

    let parameters = name(script).separated_by(token(Kind::Comma)).allow_trailing().collect();
    let function = group((
        token(Kind::Fn).ignore_then(name(script)),
        parameters.delimited_by(token(Kind::OpenRound), token(Kind::CloseRound)),
        after(Kind::Assign),
    ))
    .map(|(name, parameters, body)| StatementKind::Fn(Arc::new(Function { name, parameters, body })));

    let expect = after(Kind::Expect)
        .then(after(Kind::Within).or_not())
        .map(|(claim, within)| StatementKind::Expect { claim, within });

    let help = token(Kind::Help)
        .ignore_then(token(Kind::Topic).or_not())
        .map(move |topic| StatementKind::Help(topic.and_then(|topic| script.topic(topic))));

    let task = token(Kind::Task)
        .ignore_then(binding.clone())
        .then(options.clone())
        .map(|(answer, options)| StatementKind::Task { answer, options });

    let mistake = group((after(Kind::Mistake), token(Kind::Comma).ignore_then(words), options))
        .map(|(value, words, options)| StatementKind::Mistake { value, words, options });

    let print = token_if(|kind| !kind.is_statement_word()).rewind().ignore_then(expression.clone());

    choice([
        print.map(StatementKind::Print).boxed(),
        token_if(|kind| matches!(kind, Kind::Let | Kind::Param))
            .ignore_then(binding.clone())
            .map(StatementKind::Let)
            .boxed(),
        token(Kind::Set).ignore_then(binding).map(StatementKind::Set).boxed(),
        after(Kind::Use).map(StatementKind::Use).boxed(),
        after(Kind::Explain).map(StatementKind::Explain).boxed(),
        exclude.boxed(),
        design.boxed(),
        load.boxed(),
        include.boxed(),
        save.boxed(),
        function.boxed(),
        expect.boxed(),
        help.boxed(),
        task.boxed(),
        token(Kind::Hint).ignore_then(words).map(StatementKind::Hint).boxed(),
        mistake.boxed(),
    ])
    .then(rest(Kind::End))
    .then_ignore(token(Kind::End))
    .map(|(statement, is_whole)| is_whole.then_some(statement))
    .boxed()
}
