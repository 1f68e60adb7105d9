//! `truescore grade`.

use std::path::PathBuf;

use super::exercise::{open_exercise, open_roster};
use super::scripts::{files_under, is_data_file, unreadable};
use super::stopping::Watch;
use super::{Console, Format, Status};
use crate::host::Folder;
use crate::present::Block;
use crate::teach::{Authors, Class, Marked, Student, summary, write_csv};
use crate::words::{code, counted, some_of};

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
    if format == Format::Gradescope && arguments.submissions.len() > 1 {
        return Err(
            console.wrong_call("Gradescope's results are for one submission, so name one file or folder.")
        );
    }
    let Watch { progress, bar } = Watch::with_bar();
    let (mut marked, passed_over) = class.mark(&files, &progress);
    bar.clear();
    if !passed_over.is_empty() {
        let names = some_of(passed_over.iter().map(code), 10);
        console.say(&format!("These aren't scripts, and were passed over: {names}."), []);
    }
    let handed_in = || marked.iter().filter(|marked| marked.file.is_some());
    let (found, unmarked) = (handed_in().count(), handed_in().filter(|marked| !marked.is_marked).count());
    match (format, found) {
        // Without results, Gradescope would tell the student only that the marking failed.
        (Format::Gradescope, 0 | 2..) if status.is_none() => {
            marked = vec![
                class.unmarked(format!("Hand in exactly one `.stat` file. This submission has {found}.")),
            ]
        }
        (_, 0) => return Err(console.wrong_call("There is no submission to mark.")),
        _ => {}
    }
    print(&marked, format, console);
    if unmarked > 0 {
        console
            .complain(&format!("{} couldn't be marked. The notes say why.", counted(unmarked, "submission")));
    }
    status.or((unmarked > 0).then_some(Status::Fault)).map_or(Ok(()), Err)
}

/// A path that doesn't exist is reported, and the rest are marked all the same.
fn submissions(arguments: &Arguments, console: &Console) -> (Vec<PathBuf>, Option<Status>) {
    let (mut files, mut status) = (vec![], None);
    let exercise = arguments.file.canonicalize().ok();
    let is_handed_in = |file: &PathBuf| !is_data_file(file) && file.canonicalize().ok() != exercise;
    for path in &arguments.submissions {
        match path.metadata() {
            Err(error) => status = Some(unreadable(path, &error).report(console)),
            Ok(found) if found.is_dir() => files.extend(files_under(path).into_iter().filter(is_handed_in)),
            Ok(_) => files.push(path.clone()),
        }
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
