//! The page on a built-in, made from its declaration.

use super::{articles, see_also, sources};
use crate::library::builtins;
use crate::library::frame::{Accepts, Builtin, Domain, Form, Parameter};
use crate::present::Block;
use crate::text::Prose;
use crate::text::words::{capitalized, code, listed};
use crate::value::show::literal;
use crate::value::{Declaration, PLOT};

/// All but its title. `shown` gives the text that stands for an example. The reference adds what it prints.
pub fn function_page(builtin: &Builtin, shown: &dyn Fn(&str) -> String) -> Vec<Block> {
    let mut parts: Vec<Vec<Block>> =
        builtin.paragraphs().into_iter().map(|paragraph| vec![Block::Paragraph(paragraph.into())]).collect();
    let mut described = vec![];
    parts.extend(builtin.forms.iter().map(|form| form_part(builtin.name, form, &mut described)));
    let for_design = crate::library::survey::forms(builtin.name);
    let terms = for_design.iter().map(|form| (form.signature(builtin.name), form.doc.to_string()));
    parts.extend(
        (!for_design.is_empty())
            .then(|| titled("Under a `design`, or on plausible values:", [Block::Terms(terms.collect())])),
    );
    if !builtin.formulas.is_empty() {
        parts.push(titled("Formula:", builtin.formulas.iter().copied().map(formula)));
    }
    let mut results: Vec<&Declaration> = vec![];
    for result in builtin.forms.iter().filter_map(|form| form.result) {
        if !results.iter().any(|earlier| std::ptr::eq(*earlier, result)) {
            results.push(result);
        }
    }
    parts.extend(results.into_iter().filter(|result| result.all_fields().next().is_some()).map(fields));
    parts.extend(pictures(builtin).map(|sentence| vec![Block::Paragraph(sentence.into())]));
    let examples: Vec<String> = builtin.examples.iter().map(|example| shown(example)).collect();
    parts.push(titled("Try:", [Block::Code(examples.join("\n"))]));
    let references = sources::of_builtin(builtin);
    parts.extend((!references.is_empty()).then(|| titled("References:", sources::entries(references))));
    let concepts = articles::all().filter(|article| article.see.contains(&builtin.name));
    let related = builtin.related.iter().copied().chain(concepts.map(|article| article.name));
    [parts.join(&Block::Gap), see_also(related)].concat()
}

/// That `plot` takes its result or, on the page of `plot` itself, whose results it takes.
fn pictures(builtin: &Builtin) -> Option<String> {
    let is_pictured =
        |form: &Form| form.result.is_some_and(|result| result.plot.is_some() && !result.is(&PLOT));
    let mut parameters = builtin.forms.iter().flat_map(Form::visible);
    if parameters.any(|parameter| matches!(parameter.spec.accepts, Accepts::Pictured)) {
        let pictured = builtins().filter(|other| other.forms.iter().any(is_pictured));
        return Some(format!(
            "These give results that have a picture: {}.",
            listed(pictured.map(|it| code(it.name)), "and")
        ));
    }
    let mut results: Vec<&str> =
        builtin.forms.iter().filter(|form| is_pictured(form)).map(|form| form.result_name).collect();
    let is_every_form = results.len() == builtin.forms.len();
    results.dedup();
    let which = if is_every_form { String::new() } else { format!(" ({})", listed(&results, "or")) };
    (!results.is_empty())
        .then(|| format!("`plot {}(...)` draws the picture of the result{which}.", builtin.name))
}

fn titled(title: impl Into<Prose>, blocks: impl IntoIterator<Item = Block>) -> Vec<Block> {
    [Block::Paragraph(title.into())].into_iter().chain(blocks).collect()
}

/// `described` holds what earlier forms have said of their parameters, which isn't said again.
fn form_part(name: &str, form: &Form, described: &mut Vec<(String, String)>) -> Vec<Block> {
    let each = if form.each { "Given a column in place of a number, it works value by value." } else { "" };
    let about = [form.doc, each].join(" ");
    let mut terms = vec![];
    for parameter in form.visible() {
        let mut term = (parameter.name.to_string(), description(parameter));
        match described.contains(&term) {
            true => term.1 = "As above.".into(),
            false => described.push(term.clone()),
        }
        terms.push(term);
    }
    let mut blocks = vec![Block::Heading(format!("{} → {}", form.signature(name), form.result_name))];
    blocks.extend((!about.trim().is_empty()).then(|| Block::Reading(about.trim().to_string().into())));
    blocks.push(Block::Terms(terms));
    blocks
}

pub fn description(parameter: &Parameter) -> String {
    let accepts = parameter.spec.accepts;
    let (kind, domain) = (accepts.in_words(), accepts.domain().filter(|domain| *domain != Domain::ANY));
    let takes = match (accepts, domain.map(|domain| domain.in_words())) {
        (_, None) => kind,
        (Accepts::Number(Domain { noun: Some(noun), .. }), Some(range)) if parameter.doc.is_empty() => {
            format!("{noun}, which is {range}")
        }
        (Accepts::Number(_) | Accepts::Rounds, Some(range)) if range.starts_with("a ") => range,
        (Accepts::Number(_), Some(range)) => format!("a number, {range}"),
        (_, Some(range)) => format!("{kind}, each {range}"),
    };
    let absent = match &parameter.default {
        Some(default) => format!("; by default {}", code(literal(default))),
        None if parameter.spec.optional => "; optional".into(),
        None => String::new(),
    };
    let opening = |text: &str| Vec::from_iter(text.split([' ', ',']).take(2)).join(" ").to_lowercase();
    if accepts.domain().is_none() && absent.is_empty() && opening(parameter.doc) == opening(&takes) {
        return parameter.doc.into();
    }
    format!("{} {}{absent}.", parameter.doc, capitalized(&takes)).trim_start().into()
}

fn formula(formula: &'static str) -> Block {
    match formula.split_once(" = ") {
        Some((left, right)) => Block::Equation { left: left.into(), steps: vec![right.into()] },
        None => Block::Reading(formula.into()),
    }
}

fn fields(result: &Declaration) -> Vec<Block> {
    let fields = result.all_fields().map(|field| (format!(".{}", field.name), field.about.to_string()));
    titled(format!("The fields of the result ({}):", result.name), [Block::Terms(fields.collect())])
}
