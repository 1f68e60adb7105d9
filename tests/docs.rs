//! Runs every code block of the docs, and checks what they state against the source.
//!
//! `UPDATE_DOCS=1 cargo test --test all docs::` rewrites the function reference and the `#>` snapshots.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::support::project::{assert_none, files, read, scratch, sources};
use truescore::Engine;
use truescore::diagnostic::Code;
use truescore::library::{TOPICS, Topic, help};
use truescore::present::{Block, markdown};
use truescore::teach::{self, Failure};

const INDEX: &str = "docs/README.md";
const REFERENCE: &str = "docs/reference";
const UPDATE: &str = "UPDATE_DOCS=1 cargo test --test all docs::";

fn is_updating() -> bool {
    std::env::var_os("UPDATE_DOCS").is_some()
}

struct Page {
    path: PathBuf,
    lines: Vec<String>,
    /// The language of each fenced block, and the lines inside it.
    fences: Vec<(String, Range<usize>)>,
}

impl Page {
    fn blocks(&self, language: &str) -> impl Iterator<Item = String> {
        let fences = self.fences.iter().filter(move |(own, _)| own == language);
        fences.map(|(_, lines)| self.lines[lines.clone()].join("\n"))
    }

    /// The page with all but its `stat` blocks blanked, so that the script's lines are the page's.
    fn script(&self) -> String {
        let is_code = |at: usize| self.fences.iter().any(|(own, lines)| own == "stat" && lines.contains(&at));
        self.lines
            .iter()
            .enumerate()
            .map(|(at, line)| format!("{}\n", if is_code(at) { line } else { "" }))
            .collect()
    }

    /// The page with the snapshots of `script` in place of its own. A statement that had none gets none.
    fn with_snapshots(&self, script: &str) -> String {
        let script: Vec<&str> = script.lines().collect();
        let old = self.lines.chunk_by(|_, next| next.starts_with("#>"));
        let new = script.chunk_by(|_, next| next.starts_with("#>"));
        let lines = old.zip(new).flat_map(|(old, new)| {
            let snapshot = if old.len() > 1 { &new[1..] } else { &[] };
            [old[0].as_str()].into_iter().chain(snapshot.iter().copied())
        });
        lines.map(|line| format!("{line}\n")).collect()
    }

    /// Where the page's links lead, apart from those to the web.
    fn links(&self) -> impl Iterator<Item = &str> {
        let targets = self.lines.iter().flat_map(|line| line.split("](").skip(1));
        targets.filter_map(|rest| rest.split(')').next()).filter(|to| !to.contains("://"))
    }

    fn problem(&self, problem: impl std::fmt::Display) -> String {
        format!("{}: {problem}", self.path.display())
    }
}

/// The pages that are written by hand.
fn pages() -> Vec<Page> {
    let docs = files("docs")
        .into_iter()
        .filter(|path| !path.starts_with(REFERENCE) && path.extension().is_some_and(|end| end == "md"));
    let page = |path: PathBuf| {
        let lines: Vec<String> = read(&path).lines().map(String::from).collect();
        let is_fence =
            |at: &usize| ["```", "~~~"].iter().any(|mark| lines[*at].trim_start().starts_with(mark));
        let marks: Vec<usize> = (0..lines.len()).filter(is_fence).collect();
        let (pairs, []) = marks.as_chunks::<2>() else { panic!("{}: a fence is left open", path.display()) };
        let fence =
            |&[open, close]: &[usize; 2]| (lines[open].trim_start_matches('`').into(), open + 1..close);
        Page { fences: pairs.iter().map(fence).collect(), path, lines }
    };
    ["README.md".into(), "CHANGELOG.md".into()].into_iter().chain(docs).map(page).collect()
}

#[test]
fn every_fence_is_of_a_kind_that_is_tested() {
    assert_none(pages().iter().flat_map(|page| {
        let untested =
            page.fences.iter().filter(|(language, _)| !["stat", "sh", "rust"].contains(&&**language));
        untested.map(|(_, lines)| {
            page.problem(format!("the block on line {} isn't stat, sh or rust", lines.start))
        })
    }));
}

#[test]
fn scripts_print_their_snapshots() {
    let mut problems = vec![];
    for page in pages() {
        let folder = scratch();
        let mut engine = Engine::in_folder(folder.path().join("examples"));
        let tested = teach::test(&mut engine, "page", &page.script());
        let updated = page.with_snapshots(&tested.updated);
        if is_updating() && updated != read(&page.path) {
            // Other tests are reading the page, and mustn't see half of it.
            let draft = Path::new(env!("CARGO_TARGET_TMPDIR")).join("page.md");
            fs::write(&draft, updated).and_then(|()| fs::rename(draft, &page.path)).unwrap();
        }
        for (failure, _) in tested.failures {
            let (span, problem) = match failure {
                Failure::Differs { .. } if is_updating() => continue,
                Failure::Differs { statement, printed, .. } => {
                    (statement, format!("`{UPDATE}` would write:\n{}", printed.join("\n")))
                }
                Failure::Errors(errors) => (errors[0].span, errors[0].message.clone()),
                Failure::Blocked(span) => (span, "it depends on a statement that failed".into()),
                Failure::Stray(span) => (span, "the snapshot isn't under a statement".into()),
            };
            let line = engine.sources().get(span.source).line(span.start);
            problems.push(page.problem(format!("line {line}: {problem}")));
        }
    }
    assert_none(problems);
}

/// A line of a shell block as the test runs it. Cargo can't run inside its own test.
#[cfg(unix)]
fn without_cargo(line: &str) -> String {
    const KNOWN: [&str; 4] =
        ["cargo install --path . --locked", "cargo test", "cargo build --release", UPDATE];
    let command = line.split(" #").next().unwrap_or_default().trim();
    match command.split_once(" -- ") {
        Some(("cargo run" | "cargo run --release", arguments)) => format!("truescore {arguments}"),
        _ if KNOWN.contains(&command) => String::new(),
        _ if command.split(' ').any(|word| word == "cargo") => panic!("`{line}` isn't a known use of cargo"),
        _ => line.into(),
    }
}

#[cfg(unix)]
#[test]
fn shell_blocks_succeed() {
    let built = Path::new(env!("CARGO_BIN_EXE_truescore")).parent().unwrap();
    let path = format!("{}:{}", built.display(), std::env::var("PATH").unwrap());
    let mut problems = vec![];
    for page in pages() {
        let scratch = scratch();
        // The README starts from a fresh clone, and the other pages from beside the example data.
        let folder = scratch.path().join(if page.path.starts_with("docs") { "examples" } else { "" });
        for block in page.blocks("sh") {
            let script = block.lines().map(without_cargo).collect::<Vec<_>>().join("\n");
            let mut shell = std::process::Command::new("sh");
            let output =
                shell.args(["-ec", &script]).env("PATH", &path).current_dir(&folder).output().unwrap();
            if !output.status.success() {
                problems.push(page.problem(format!("{block}\n{}", String::from_utf8_lossy(&output.stderr))));
            }
        }
    }
    assert_none(problems);
}

#[test]
fn rust_blocks_are_excerpts_of_the_source() {
    let sources = sources();
    assert_none(pages().iter().flat_map(|page| {
        let strays = page.blocks("rust").filter(|block| !sources.iter().any(|source| source.contains(block)));
        strays.map(|block| page.problem(format!("this isn't in the source:\n{block}")))
    }));
}

#[test]
fn the_index_lists_every_page() {
    let (index, others): (Vec<_>, Vec<_>) =
        pages().into_iter().partition(|page| page.path == Path::new(INDEX));
    let is_listed = |path: &Path| index[0].links().any(|link| Path::new(link) == path);
    let unlisted =
        others.iter().filter(|page| page.path.strip_prefix("docs").is_ok_and(|path| !is_listed(path)));
    assert_none(unlisted.map(|page| page.problem(format!("{INDEX} doesn't link to it"))));
}

#[test]
fn links_lead_somewhere() {
    assert_none(pages().iter().flat_map(|page| {
        let is_broken = |link: &&str| {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file =
                if file.is_empty() { page.path.clone() } else { page.path.with_file_name("").join(file) };
            let has_anchor = |text: String| text.lines().filter_map(anchor_of).any(|own| own == anchor);
            !file.exists() || !anchor.is_empty() && !std::fs::read_to_string(file).is_ok_and(has_anchor)
        };
        page.links().filter(is_broken).map(|link| page.problem(format!("there is no `{link}`")))
    }));
}

/// What GitHub makes of a heading.
fn anchor_of(line: &str) -> Option<String> {
    let heading = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    Some(heading.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), ""))
}

/// The rows of a page's tables that start with code, as their cells.
fn table_rows(path: &str) -> Vec<Vec<String>> {
    let cells = |row: &str| row.trim_matches('|').split('|').map(|cell| cell.trim().to_string()).collect();
    read(path).lines().filter(|line| line.starts_with("| `")).map(cells).collect()
}

#[test]
fn every_error_code_is_listed() {
    let codes = Code::ALL.iter().map(|code| vec![format!("`{}`", code.name()), code.meaning().into()]);
    // The page's other table has code in both columns.
    let listed = table_rows("docs/errors.md").into_iter().filter(|row| !row[1].ends_with('`'));
    assert_eq!(Vec::from_iter(listed), codes.collect::<Vec<_>>());
}

#[test]
fn every_limit_is_stated() {
    let number = |text: &str| text.replace([',', '_', ';'], "").parse::<f64>().unwrap();
    let source = read("src/diagnostic/limits.rs");
    let declared = source.lines().filter_map(|line| {
        let (name, rest) = line.strip_prefix("pub const ")?.split_once(':')?;
        Some((format!("`{name}`"), number(rest.split_once("= ")?.1)))
    });
    let stated = table_rows("docs/limits.md").into_iter().map(|row| (row[0].clone(), number(&row[1])));
    let [declared, stated] = [declared.collect::<Vec<_>>(), stated.collect()];
    let unstated = declared.iter().filter(|limit| !stated.contains(limit));
    assert_none(unstated.map(|(name, value)| format!("docs/limits.md doesn't say that {name} is {value}")));
    assert_eq!(stated.len(), declared.len());
}

fn file_of(topic: &Topic) -> String {
    format!("{}.md", topic.title.to_lowercase().replace('\'', "").replace(' ', "-"))
}

fn generated(title: &str, body: &str) -> String {
    format!(
        "<!-- Generated from the declarations in src/library by `{UPDATE}`. -->\n\n# {title}\n\n{}\n",
        body.trim_end()
    )
}

fn topic_page(topic: &Topic) -> String {
    let with_output = |example: &str| teach::test(&mut Engine::in_folder("."), "example", example).updated;
    let sections = topic.builtins.iter().map(|builtin| {
        format!("## {}\n\n{}", builtin.name, markdown::render(&help::function_page(builtin, &with_output), 3))
    });
    generated(topic.title, &sections.collect::<String>())
}

fn index_page() -> String {
    let mut body =
        "`help NAME` shows the same pages in the terminal. In a signature, `sd=` must be given by name, \
                    `k=2` has a default, and `[mean=]` may be left out.\n"
            .to_string();
    for topic in TOPICS.iter() {
        body += &format!("\n## [{}]({})\n\n", topic.title, file_of(topic));
        for builtin in &topic.builtins {
            let summary = markdown::render(&[Block::Paragraph(builtin.summary().into())], 1);
            body += &format!("- [`{0}`]({1}#{0}): {2}\n", builtin.name, file_of(topic), summary.trim_end());
        }
    }
    generated("Function reference", &body)
}

#[test]
fn the_reference_is_current() {
    let topics = TOPICS.iter().map(|topic| (file_of(topic), topic_page(topic)));
    let wanted: Vec<(PathBuf, String)> = topics
        .chain([("README.md".into(), index_page())])
        .map(|(file, text)| (Path::new(REFERENCE).join(file), text))
        .collect();
    let surplus = || files(REFERENCE).into_iter().filter(|file| wanted.iter().all(|(path, _)| path != file));
    if is_updating() {
        wanted.iter().for_each(|(path, text)| fs::write(path, text).unwrap());
        surplus().for_each(|file| fs::remove_file(file).unwrap());
    }
    let stale = wanted.iter().filter(|(path, text)| !path.exists() || read(path) != *text);
    let stale = stale.map(|(path, _)| path.clone()).chain(surplus());
    assert_none(stale.map(|path| format!("{} is stale: run `{UPDATE}`", path.display())));
}
