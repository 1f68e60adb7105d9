//! `truescore grade`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bar::Bar;
use super::exercise::{open_exercise, open_roster};
use super::scripts::{files_under, is_data_file, unreadable};
use super::{Console, Format, Status};
use crate::host::Folder;
use crate::present::Block;
use crate::present::words::{code, some_of};
use crate::progress::Progress;
use crate::teach::{Authors, Class, Marked, Student, summary, write_csv};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The exercise, with its model answers
    file: PathBuf,
    /// The students' files, or folders of them
    #[arg(required = true)]
    submissions: Vec<PathBuf>,
    /// The roster that the handouts were made from; a file then belongs to the student whom its name or folder names
    #[arg(long, value_name = "CSV")]
    roster: Option<String>,
    /// Mark against this student's numbers, whatever the file says
    #[arg(long, value_name = "ID")]
    student: Option<String>,
}

pub(super) fn grade(arguments: &Arguments, format: Format, console: &mut Console) -> Result<(), Status> {
    let (exercise, key) = open_exercise(&arguments.file, console)?;
    let roster = arguments.roster.as_deref().map(|path| open_roster(path, console)).transpose()?;
    let authors = match (&arguments.student, roster) {
        (Some(id), roster) => {
            let student = roster.map_or_else(|| Student::new(id, id), |roster| roster.called(id).cloned());
            Authors::Only(student.ok_or_else(|| console.wrong_call(&format!("There is no student `{id}`.")))?)
        }
        (None, Some(roster)) => Authors::Among(roster),
        (None, None) => Authors::AsStated,
    };
    let (files, status) = submissions(arguments, console);
    let class = Class { exercise: &exercise, key: &key, authors, host: &Folder(".".into()) };
    match (format, files.len()) {
        (Format::Gradescope, _) if arguments.submissions.len() > 1 => {
            return Err(console
                .wrong_call("Gradescope's results are for one submission, so name one file or folder."));
        }
        // Without results, Gradescope would tell the student only that the marking failed.
        (Format::Gradescope, found @ (0 | 2..)) if status.is_none() => {
            let note = format!("Hand in exactly one `.stat` file. This submission has {found}.");
            print(&[class.unmarked(note)], format, console);
            return Ok(());
        }
        (_, 0) => {
            return Err(console
                .wrong_call("There is no submission to mark. In a folder, one ends in `.stat` or `.txt`."));
        }
        _ => {}
    }
    let progress = Arc::<Progress>::default();
    let bar = Bar::following(progress.clone());
    let marked = class.mark(&files, &progress);
    bar.clear();
    print(&marked, format, console);
    status.map_or(Ok(()), Err)
}

/// A path that doesn't exist is reported, and the rest are marked all the same.
fn submissions(arguments: &Arguments, console: &Console) -> (Vec<PathBuf>, Option<Status>) {
    let (mut files, mut others, mut status) = (vec![], vec![], None);
    let exercise = arguments.file.canonicalize().ok();
    let is_script = |file: &Path| {
        file.extension()
            .is_some_and(|ending| ["stat", "txt"].iter().any(|own| ending.eq_ignore_ascii_case(own)))
    };
    for path in &arguments.submissions {
        match path.metadata() {
            Err(error) => status = Some(unreadable(path, &error).report(console)),
            Ok(found) if found.is_dir() => {
                for file in files_under(path)
                    .into_iter()
                    .filter(|file| !is_data_file(file) && file.canonicalize().ok() != exercise)
                {
                    if is_script(&file) { &mut files } else { &mut others }.push(file);
                }
            }
            Ok(_) => files.push(path.clone()),
        }
    }
    if !others.is_empty() {
        let names = some_of(others.iter().map(|file| code(file.display())), 10);
        console.notify(&[Block::Paragraph(format!(
            "Not marked, since only `.stat` and `.txt` files are: {names}."
        ))]);
    }
    (files, status)
}

fn print(class: &[Marked], format: Format, console: &mut Console) {
    let _ = match format {
        Format::Text => {
            let documents = class
                .iter()
                .map(Marked::document)
                .chain([summary(class)])
                .filter(|document| !document.is_empty());
            console.print(&console.terminal().render(&documents.collect::<Vec<_>>().join(&Block::Gap)))
        }
        Format::Json => {
            console.print(&class.iter().map(|marked| format!("{}\n", marked.json())).collect::<String>())
        }
        Format::Csv => console.write(|out| write_csv(class, out)),
        Format::Gradescope => console.print(&format!("{:#}\n", class[0].gradescope())),
    };
}
