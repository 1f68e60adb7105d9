//! Lints every declaration of the library, and every page of `help`.

use std::collections::BTreeSet;

use crate::support::project::{assert_none, files, read, scratch, sources};
use truescore::Engine;
use truescore::diagnostic::{Code, Diagnostic};
use truescore::engine::{Effect, Output};
use truescore::library::frame::{Accepts, Builtin, Form, Parameter};
use truescore::library::help::{self, Article, COLLECTIONS};
use truescore::library::references::{REFERENCES, citations};
use truescore::library::{builtins, find, synonyms};
use truescore::present::Block;
use truescore::present::terminal::Terminal;
use truescore::syntax::STATEMENT_WORDS;
use truescore::value::{Cell, Type, Value};

fn lint(problems: impl Fn(&'static Builtin) -> Vec<String>) {
    assert_none(builtins().flat_map(|builtin| {
        problems(builtin).into_iter().map(|problem| format!("`{}`: {problem}", builtin.name))
    }));
}

fn unless(holds: bool, problem: &str) -> Vec<String> {
    if holds { vec![] } else { vec![problem.into()] }
}

fn repeated<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    names.filter(|name| !seen.insert(*name)).map(|name| format!("`{name}` is there twice")).collect()
}

fn is_one_sentence(text: &str) -> bool {
    let goes_on = |(before, after): (&str, &str)| {
        after.starts_with(char::is_uppercase) && !before.ends_with(char::is_uppercase)
    };
    let pieces: Vec<&str> = text.split(". ").collect();
    text.ends_with('.') && !pieces.windows(2).any(|pair| goes_on((pair[0], pair[1])))
}

#[test]
fn names_are_unique() {
    assert_none(repeated(builtins().map(|builtin| builtin.name)));
    assert_none(repeated(articles().flat_map(Article::names)));
    lint(|builtin| {
        let fields =
            |form: &Form| form.result.map(|result| repeated(result.all_fields().map(|field| field.name)));
        let parameters = |form: &Form| repeated(form.parameters.iter().map(|parameter| parameter.name));
        builtin
            .forms
            .iter()
            .flat_map(|form| [parameters(form), fields(form).unwrap_or_default()])
            .flatten()
            .collect()
    });
}

/// Names that another meaning, or an earlier release, keeps outside the pattern that `help naming` describes.
const EXCEPTIONS: &[&str] = &[
    // A tail of a distribution, and the top and bottom groups of a class.
    "*: upper",
    "distractors: lower",
    // A further figure would change the table that `by` prints of these results.
    "regress: f without df1",
    "regress: f without df2",
    "omega: chi2 without p",
    // It has one degree of freedom, or one for the effect.
    "mcnemar: chi2 without df",
    "contrast: f without df1",
    "contrast: f without df2",
];

fn unless_excepted(builtin: &Builtin, strays: impl Iterator<Item = String>) -> Vec<String> {
    let is_excepted = |stray: &String| {
        [builtin.name, "*"].iter().any(|name| EXCEPTIONS.contains(&&*format!("{name}: {stray}")))
    };
    strays.filter(|stray| !is_excepted(stray)).map(|stray| format!("{stray}: see `help naming`")).collect()
}

/// Those that have capitals, or are another word for something that has a name here.
fn stray_names<'a>(names: impl Iterator<Item = &'a str>) -> impl Iterator<Item = String> {
    let is_foreign =
        |name: &str| synonyms::all().any(|[_, others]| others.split(' ').any(|other| other == name));
    names.filter(move |name| is_foreign(name) || name.contains(char::is_uppercase)).map(String::from)
}

fn field_names(form: &Form) -> Vec<&'static str> {
    form.result.iter().flat_map(|result| result.all_fields()).map(|field| field.name).collect()
}

#[test]
fn one_thing_has_one_name() {
    assert!(stray_names(["low", "conf_level", "p_value", "R2"].into_iter()).eq([
        "conf_level",
        "p_value",
        "R2"
    ]));
    lint(|builtin| {
        let names =
            builtin.forms.iter().flat_map(|form| form.visible().map(|it| it.name).chain(field_names(form)));
        unless_excepted(builtin, stray_names(names))
    });
}

#[test]
fn a_field_comes_with_those_that_go_with_it() {
    let partners = [
        ("low", "high"),
        ("high", "low"),
        ("t", "df"),
        ("t", "p"),
        ("chi2", "df"),
        ("chi2", "p"),
        ("f", "df1"),
        ("f", "df2"),
        ("f", "p"),
    ];
    lint(|builtin| {
        let lacking = builtin.forms.iter().map(field_names).flat_map(|names| {
            partners.iter().filter(move |(one, other)| names.contains(one) && !names.contains(other))
        });
        unless_excepted(builtin, lacking.map(|(one, other)| format!("{one} without {other}")))
    });
}

#[test]
fn the_usual_options_have_one_meaning_and_one_order() {
    const ORDER: [&str; 4] = ["method", "level", "rules", "names"];
    let is_usual = |parameter: &Parameter| match (parameter.name, parameter.spec.accepts) {
        ("method" | "rules", Accepts::Choice(choices)) => {
            choices().iter().all(|choice| !choice.contains(|c: char| c.is_uppercase() || " -.".contains(c)))
        }
        ("level", Accepts::Number(domain)) => domain.contains(0.95) && !domain.contains(95.0),
        ("group", Accepts::Column | Accepts::Columns | Accepts::Table) => {
            !parameter.is_positional() || !parameter.is_required()
        }
        ("method" | "rules" | "level" | "group", _) => false,
        _ => true,
    };
    lint(|builtin| {
        let problems = |form: &Form| {
            let places = form.visible().filter_map(|it| ORDER.iter().position(|name| *name == it.name));
            let odd = form
                .visible()
                .filter(|it| !is_usual(it))
                .map(|it| format!("`{}` isn't as elsewhere", it.name));
            Vec::from_iter(
                odd.chain(unless(places.is_sorted(), &format!("its options don't follow {ORDER:?}"))),
            )
        };
        builtin.forms.iter().flat_map(problems).collect()
    });
}

#[test]
fn every_builtin_is_documented() {
    lint(|builtin| {
        [
            unless(is_one_sentence(&builtin.summary()), "its summary isn't one sentence"),
            unless(!builtin.search.is_empty(), "it has no search terms"),
            unless(!builtin.examples.is_empty(), "it has no example"),
        ]
        .concat()
    });
}

#[test]
fn related_names_exist() {
    lint(|builtin| {
        let is_wrong = |name: &&&str| find(name).is_none() || **name == builtin.name;
        builtin
            .related
            .iter()
            .filter(is_wrong)
            .map(|name| format!("`{name}` isn't another built-in"))
            .collect()
    });
    let topics = help::topics();
    let unknown = articles().flat_map(|article| &article.see).filter(|name| !topics.contains(name));
    assert_none(unknown.map(|name| format!("there is no page on `{name}`")));
}

#[test]
fn defaults_are_inside_their_domains() {
    let is_allowed = |parameter: &&Parameter| match (&parameter.default, parameter.spec.accepts) {
        (None, _) | (Some(Cell::Bool(_)), Accepts::Bool) | (Some(Cell::Text(_)), Accepts::Text) => true,
        (Some(_), Accepts::Single | Accepts::Values) => true,
        (Some(Cell::Text(word)), Accepts::Choice(choices)) => choices().contains(&&**word),
        (Some(Cell::Number(number)), accepts) => {
            accepts.domain().is_some_and(|domain| domain.contains(*number))
        }
        _ => false,
    };
    lint(|builtin| {
        let parameters = builtin.forms.iter().flat_map(|form| &form.parameters);
        parameters
            .filter(|it| !is_allowed(it))
            .map(|it| format!("`{}` refuses its own default", it.name))
            .collect()
    });
}

/// The kinds of argument that a parameter is meant for.
fn shapes(form: &Form, parameter: &Parameter) -> Vec<&'static str> {
    match parameter.spec.accepts {
        Accepts::Number(_) if form.each => vec!["number", "column"],
        Accepts::Number(_) | Accepts::Rounds | Accepts::Resampled => vec!["number"],
        Accepts::Bool => vec!["bool"],
        Accepts::Text | Accepts::Choice(_) | Accepts::Pattern => vec!["text"],
        Accepts::Single | Accepts::Repeated => vec!["number", "bool", "text"],
        Accepts::Values | Accepts::Names => vec!["number", "bool", "text", "column"],
        // A list also takes one number, but an earlier form for one number may refine that case.
        Accepts::Numbers(_) | Accepts::List(..) | Accepts::Bools | Accepts::Column => vec!["column"],
        Accepts::Table | Accepts::Items(_) | Accepts::Battery => vec!["table"],
        Accepts::Columns => vec!["column", "table"],
        Accepts::TableOr(result) => vec!["table", result.name],
        Accepts::Result(result) => [Some(result), result.base].iter().flatten().map(|it| it.name).collect(),
        Accepts::Pictured | Accepts::Anything => vec!["result with a picture"],
        Accepts::Random | Accepts::RunProgress | Accepts::Exclusions | Accepts::Version => vec![],
    }
}

/// Whether both forms take some call with this many unnamed arguments, and by name whatever else either requires.
fn share_a_call(forms: [&Form; 2], unnamed: usize) -> bool {
    let placed =
        forms.map(|form| form.visible().filter(|it| !it.spec.named).take(unnamed).collect::<Vec<_>>());
    let rest = |side: usize| {
        let placed = &placed[side];
        forms[side].visible().filter(move |it| placed.iter().all(|other| other.name != it.name))
    };
    let agree = |a: &Parameter, b: &Parameter| {
        shapes(forms[0], a).iter().any(|shape| shapes(forms[1], b).contains(shape))
    };
    let both_take =
        |required: &Parameter| match [0, 1].map(|side| rest(side).find(|it| it.name == required.name)) {
            [Some(a), Some(b)] => agree(a, b),
            _ => false,
        };
    placed.iter().all(|placed| placed.len() == unnamed)
        && placed[0].iter().zip(&placed[1]).all(|(a, b)| agree(a, b))
        && rest(0).chain(rest(1)).filter(|it| it.is_required()).all(both_take)
}

#[test]
fn no_two_forms_accept_the_same_call() {
    let mean = &find("mean").unwrap().forms[0];
    assert!(share_a_call([mean, mean], 1));
    lint(|Builtin { name, forms, .. }| {
        let pairs =
            (0..forms.len()).flat_map(|later| (0..later).map(move |first| [&forms[first], &forms[later]]));
        pairs
            .filter(|pair| (0..=pair[0].parameters.len()).any(|unnamed| share_a_call(*pair, unnamed)))
            .map(|[a, b]| format!("{} and {} overlap", a.signature(name), b.signature(name)))
            .collect()
    });
}

/// Where a value isn't of the type that the checker gave it.
fn misfits(path: &str, ty: &Type, value: &Value) -> Vec<String> {
    let fits = match (ty, value) {
        (Type::Single(_) | Type::Missing, Value::Single(Cell::Missing)) => true,
        (Type::Single(kind), Value::Single(cell)) => cell.kind() == Some(*kind),
        (Type::Column(content, rows), Value::Column(column)) => {
            content.kind == column.kind() && rows.count().is_none_or(|count| count == column.len())
        }
        (Type::Table(ty, _), Value::Table(table)) => {
            let mut pairs = ty.columns.iter().zip(table.columns());
            (ty.columns.len() == table.width() || ty.open && ty.columns.len() < table.width())
                && pairs.all(|((name, content), found)| {
                    *name == found.name && content.kind == found.column.kind()
                })
        }
        (Type::Record(ty), Value::Record(record)) if record.declaration().is(ty.declaration) => {
            let fields = ty.fields.iter().flat_map(|(field, ty)| match (field.get)(&**record) {
                Ok(value) => misfits(&format!("{path}.{}", field.name), ty, &value),
                Err(fault) => unless(fault.code == Code::Undefined, &fault.message),
            });
            return fields.collect();
        }
        _ => false,
    };
    unless(fits, &format!("`{path}` isn't the {ty} that the checker expects"))
}

fn messages(script: &str, errors: &[Diagnostic]) -> Vec<String> {
    errors.iter().map(|error| format!("{script}\n  {}: {}", error.code.name(), error.message)).collect()
}

#[test]
fn examples_run_and_give_the_types_that_were_checked() {
    let empty = tempfile::tempdir().unwrap();
    let problems = |builtin: &Builtin, example: &str| {
        let name = builtin.name;
        let mut engine = Engine::in_folder(empty.path());
        let outputs = match engine.outputs("example", example) {
            Ok(outputs) => outputs,
            Err(errors) => return messages(example, &errors),
        };
        let mut words = example.split(|c: char| !c.is_alphanumeric() && c != '_');
        let mut problems = unless(words.any(|word| word == name), &format!("`{example}` doesn't call it"));
        for Output { span, effect, .. } in outputs {
            let Effect::Result { value, .. } = effect else { continue };
            let text = engine.sources().text(span).trim_start_matches("explain ").to_string();
            let ty = engine.type_of("result", &text).unwrap();
            problems.extend(misfits(&text, &ty, &value));
            // The columns of a result's tables are known only for a call.
            let Type::Record(record) = &ty else { continue };
            let columns =
                record.fields.iter().filter_map(|(_, ty)| ty.table()).flat_map(|table| table.names());
            problems.extend(unless_excepted(
                builtin,
                stray_names(columns.filter(|name| !example.to_lowercase().contains(&name.to_lowercase()))),
            ));
        }
        problems
    };
    lint(|builtin| builtin.examples.iter().flat_map(|example| problems(builtin, example)).collect());
}

fn articles() -> impl Iterator<Item = &'static Article> {
    COLLECTIONS.iter().flat_map(|collection| &collection.articles)
}

fn collection(name: &str) -> &'static [Article] {
    &COLLECTIONS.iter().find(|collection| collection.name == name).unwrap().articles
}

/// Each example of an article, with whether the words before it say that it fails.
fn examples(article: &Article) -> impl Iterator<Item = (&str, bool)> {
    article.body.windows(2).filter_map(|pair| match pair {
        [Block::Paragraph(text), Block::Code(code)] => {
            Some((&**code, text.to_string().ends_with("This fails:")))
        }
        [_, Block::Code(code)] => Some((&**code, false)),
        _ => None,
    })
}

#[test]
fn every_example_in_an_article_does_what_it_says() {
    let folder = scratch();
    let problems = |article: &Article| {
        let run = |(example, fails): (&str, bool)| match Engine::in_folder(folder.path().join("examples"))
            .outputs("example", example)
        {
            Err(errors) if fails && errors[0].code.name() == article.name => vec![],
            Err(errors) => messages(example, &errors),
            Ok(_) => unless(!fails, &format!("`{example}` should fail")),
        };
        let is_unbroken = |line: &str| line.chars().count() + 2 <= Terminal::PLAIN.width;
        let fits = examples(article).all(|(example, _)| example.lines().all(is_unbroken));
        let problems = [
            unless(is_one_sentence(&article.summary()), "its summary isn't one sentence"),
            unless(examples(article).next().is_some(), "it has no example"),
            unless(fits, "a line of code would wrap, and couldn't be copied"),
            examples(article).flat_map(run).collect(),
        ];
        problems
            .concat()
            .into_iter()
            .map(|problem| format!("help {}: {problem}", article.name))
            .collect::<Vec<_>>()
    };
    assert_none(articles().flat_map(problems));
}

#[test]
fn every_caution_has_a_page_whose_example_raises_it() {
    let sources = sources().concat();
    let codes: BTreeSet<&str> =
        sources.split("code: \"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert_eq!(codes, collection("cautions").iter().map(|article| article.name).collect());
    // The scan sees only codes that are written where their caution is built.
    for rest in sources.split("Caution { code, text }").skip(1) {
        assert!(rest.starts_with([' ', '|']) || rest.starts_with(") =>"), "a caution's code is hidden");
    }
    let is_shown = |code: &str| {
        let pages = collection("cautions").iter().filter(|article| article.name == code);
        let mut outputs = pages
            .flat_map(examples)
            .flat_map(|(example, _)| Engine::in_folder(".").outputs("", example).unwrap());
        outputs.any(|output| {
            output.document(true).iter().any(|block| matches!(block, Block::Caution(it) if it.code == code))
        })
    };
    // No example is small and yet keeps a search from settling.
    assert_none(
        codes
            .into_iter()
            .filter(|&code| code != "not_converged" && !is_shown(code))
            .map(|code| format!("nothing shows `{code}`")),
    );
}

fn printed(topic: &str) -> String {
    let outputs = Engine::in_folder(".").outputs("help", &format!("help {topic}")).unwrap();
    Terminal::PLAIN.render(&outputs[0].document(false))
}

#[test]
fn every_word_and_code_has_its_page() {
    let codes = Code::ALL.iter().map(|code| code.name());
    assert!(codes.eq(collection("errors").iter().map(|article| article.name)));
    for word in STATEMENT_WORDS {
        assert!(
            collection("language").iter().any(|article| article.names().any(|name| name == *word)),
            "{word}"
        );
    }
    for topic in help::topics()
        .into_iter()
        .filter(|topic| COLLECTIONS.iter().all(|collection| collection.name != *topic))
    {
        assert!(printed(topic).lines().any(|line| line == topic), "{topic}");
    }
}

#[test]
fn the_first_page_fits_a_screen_and_leads_to_every_function() {
    let page = printed("");
    assert!(page.lines().count() <= 40, "{page}");
    let rows =
        page.lines().skip_while(|line| *line != "Functions").filter_map(|line| line.strip_prefix("  "));
    let titles = rows.filter_map(|row| row.split("  ").next()).filter(|title| !title.is_empty());
    let topics = String::from_iter(titles.map(printed));
    lint(|builtin| {
        unless(
            topics.lines().any(|line| line.split_whitespace().next() == Some(builtin.name)),
            "it isn't listed",
        )
    });
}

#[test]
fn a_name_is_found_however_it_is_written() {
    assert_eq!(printed("P Value"), printed("p-value"));
    assert_eq!(printed("Spearman-Brown"), printed("spearman_brown"));
    assert!(printed("==").starts_with("operators"));
    let both = printed("reliability");
    assert!(both.contains("How consistent") && both.contains("Functions: Reliability"));
}

#[test]
fn a_search_puts_the_likeliest_page_first() {
    for (query, best) in [
        ("cronbach", "alpha"),
        ("Cronbach's alpha", "alpha"),
        ("stdev", "sd"),
        ("test length", "spearman_brown"),
        ("how do I find the standard deviation", "sd"),
        ("sensitivity", "classify"),
        ("relaibility", "reliability"),
        ("confidense interval", "confidence interval"),
    ] {
        assert!(printed(query).ends_with(&format!("`help {best}`.\n")), "{}", printed(query));
    }
    assert!(printed("relaibility").contains("Did you mean `reliability`?"));
    assert!(printed("zzzzqq").starts_with("Nothing was found"));
}

#[test]
fn every_citation_is_in_the_table_of_references() {
    let pages = help::topics().into_iter().filter(|topic| *topic != "references").map(printed);
    let scripts = ["tests", "examples"].into_iter().flat_map(files);
    let scripts = scripts.filter(|path| path.extension().is_some_and(|end| end == "stat"));
    let shown =
        |script: String| Vec::from_iter(script.lines().filter_map(|line| line.strip_prefix("#>"))).join(" ");
    // The code holds the sentences that no snapshot happens to show.
    let library = files("src/library").into_iter().filter(|path| !path.ends_with("references.rs"));
    let strings =
        library.filter(|path| path.extension().is_some_and(|end| end == "rs")).map(read).map(|code| {
            Vec::from_iter(code.lines().filter(|line| !line.trim_start().starts_with("//"))).join(" ")
        });
    let lacking = |text: String| {
        let text = Vec::from_iter(text.split_whitespace()).join(" ");
        // An entry of the table isn't a citation.
        let text = REFERENCES.iter().fold(text, |text, reference| text.replace(reference.entry, ""));
        let unknown = citations(&text).filter(|citation| citation.reference.is_none());
        Vec::from_iter(
            unknown.map(|citation| format!("src/library/references.txt lacks: ...{}", citation.text)),
        )
    };
    assert_none(pages.chain(scripts.map(read).map(shown)).chain(strings).flat_map(lacking));
}

#[test]
fn the_references_are_in_order_and_each_author_has_a_page() {
    assert!(REFERENCES.is_sorted_by_key(|it| (
        it.surnames[0].to_lowercase(),
        it.surnames[1..].to_vec(),
        it.year
    )));
    for reference in REFERENCES.iter() {
        for surname in &reference.surnames {
            let page = Vec::from_iter(printed(surname).split_whitespace().map(String::from)).join(" ");
            assert!(
                page.contains(&reference.entry[..reference.entry.find(')').unwrap()]),
                "{surname}: {page}"
            );
        }
    }
    assert!(printed("Nunnally").contains("Psychometric theory") && printed("Nunnally").contains("`alpha`"));
    assert!(!printed("Cohen 1988").contains("(1960)"));
}

#[test]
fn help_says_what_truescore_lacks() {
    for query in ["manova", "Poisson regression", "pca", "how do I run a survival analysis"] {
        assert!(printed(query).starts_with("Truescore doesn't have"), "{}", printed(query));
    }
    assert!(printed("positive predictive power").ends_with("`help classify`.\n"));
}

/// When a method is added, its line in `lacking.txt` must go.
#[test]
fn nothing_that_the_library_has_is_said_to_be_lacking() {
    let problems = |lacking: &help::Lacking| {
        let known = lacking.terms.iter().filter(|term| {
            !truescore::library::known_as(term).is_empty() || help::named_page(term).is_some()
        });
        let pages = help::topics();
        let mentioned = lacking.instead.unwrap_or_default().split('`').skip(1).step_by(2);
        let absent = mentioned.filter(|name| !name.contains(['.', '=']) && !pages.contains(name));
        let known = known.map(|term| format!("`{term}` is in lacking.txt, but Truescore has it"));
        known
            .chain(absent.map(|name| format!("lacking.txt recommends `{name}`, which has no page")))
            .collect::<Vec<_>>()
    };
    assert_none(help::LACKING.iter().flat_map(problems));
}
