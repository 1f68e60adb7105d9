//! `truescore grade`.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use rayon::prelude::*;

use super::exercise::{open_exercise, open_roster, title_of};
use super::scripts::unreadable;
use super::stopping::Supervisor;
use super::{Console, Format, Status};
use truescore::diagnostic::Fault;
use truescore::host::{Folder, Host};
use truescore::present::Block;
use truescore::teach::{
    Authors, Class, Exercise, Feedback, Gradebook, Keep, Layout, Marked, Upload, adjust, for_review,
    is_hidden, summary, unpack, write_adjustments, zipped,
};
use truescore::text::words::{code, counted, some_of};

/// The pages of feedback again, as the one file that a course site takes.
const UPLOAD: &str = "upload.zip";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The exercise, with its model answers
    file: PathBuf,
    /// The zip from the course site, or the students' files, or folders of them
    #[arg(required = true)]
    submissions: Vec<PathBuf>,
    /// The roster that the handouts were made from
    #[arg(long, value_name = "CSV")]
    roster: Option<String>,
    /// Say whose all the files are, by id or, with --roster, by email or name
    #[arg(long, value_name = "ID")]
    student: Option<String>,
    /// Which file counts, if a student handed in several
    #[arg(long, value_enum, default_value_t = Kept::Latest)]
    keep: Kept,
    /// A table of your own points and comments. If there is no such file, it is written for you to fill in
    #[arg(long, value_name = "FILE")]
    adjust: Option<String>,
    /// Write the gradebook to this .csv or .xlsx file
    #[arg(short, long, value_name = "FILE")]
    output: Option<String>,
    /// Lay the gradebook out for this site to import
    #[arg(long, value_enum, value_name = "SITE")]
    layout: Option<Site>,
    /// Write a page of feedback for each student to this folder
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Kept {
    /// The latest that answers anything
    Latest,
    /// The one with the most points
    Best,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Site {
    Moodle,
    Canvas,
}

pub(super) fn grade(arguments: &Arguments, format: Format, console: &mut Console) -> Result<(), Status> {
    let (exercise, key) = open_exercise(&arguments.file, console)?;
    let roster = arguments.roster.as_deref().map(|path| open_roster(path, console)).transpose()?;
    let is_unknown = |id: &&String| roster.as_ref().is_some_and(|roster| roster.called(id).is_empty());
    // Gradescope must get a result for a student who joined late, while elsewhere this is likelier a slip.
    if let Some(id) = arguments.student.as_ref().filter(|id| format != Format::Gradescope && is_unknown(id)) {
        return Err(console.wrong_call(&format!("There is no student `{id}`.")));
    }
    check_call(arguments, format, &exercise).map_err(|message| console.wrong_call(&message))?;
    let (uploads, status) = uploads(arguments, console);
    let keep = if arguments.keep == Kept::Best { Keep::Best } else { Keep::Latest };
    let class = Class {
        exercise: &exercise,
        key: &key,
        authors: Authors { roster, only: arguments.student.clone() },
        keep,
        on_each_thread,
    };
    let Supervisor { progress, bar } = Supervisor::with_bar();
    let (mut marked, passed_over) = class.mark(&uploads, &progress);
    bar.clear();
    if !passed_over.is_empty() {
        let names = some_of(passed_over.iter().map(code), 10);
        console.say(
            &format!("These hold no answers and name no student, so they were passed over: {names}."),
            [],
        );
    }
    let found = marked.iter().filter(|marked| marked.file.is_some()).count();
    if format == Format::Gradescope && status.is_none() {
        marked.retain(|marked| marked.file.is_some());
        // Without results, Gradescope would tell the student only that the marking failed.
        if found != 1 {
            marked = vec![
                class.unmarked(format!("Hand in exactly one `.stat` file. This submission has {found}.")),
            ];
        }
        let _ = console.print(&format!("{:#}\n", marked[0].gradescope()));
        return Ok(());
    } else if found == 0 {
        return Err(console.wrong_call("There is no submission to mark."));
    }
    let adjusted = arguments.adjust.as_deref().map(|path| adjust_by(path, &mut marked)).transpose();
    let adjusted = adjusted.map_err(|fault| console.fault(&fault.message))?;
    let title = title_of(&exercise, &arguments.file);
    let layout = arguments.layout.map_or(Layout::Own, |site| match site {
        Site::Moodle => Layout::Moodle,
        Site::Canvas => Layout::Canvas,
    });
    let gradebook = Gradebook::new(&marked, layout, &title);
    let is_brief = arguments.output.is_some() || arguments.feedback.is_some();
    print(&marked, &gradebook, format, is_brief, console);
    let advice = (format == Format::Text && marked.iter().any(Marked::needs_review))
        .then(|| "To give your own points and comments, add `--adjust adjustments.csv`.".into());
    if let Some(words) = adjusted.or(advice) {
        console.say(&words, []);
    }
    if let Some(path) = &arguments.output {
        gradebook.save(&Folder(".".into()), path).map_err(|fault| console.fault(&fault.message))?;
        console.say(&format!("Wrote the gradebook to `{path}`."), []);
    }
    if let Some(caution) = &gradebook.caution {
        console.say(caution, []);
    }
    if !gradebook.left_out.is_empty() {
        console.complain(&format!(
            "The gradebook leaves out {}, since there is no id by which the site could find them. Use the site's own export as the roster.",
            some_of(gradebook.left_out.iter(), 10)
        ));
    }
    if let Some(folder) = &arguments.feedback {
        write_feedback(&exercise.feedback(&key, &title, &marked), folder, console)?;
    }
    let waiting = marked.iter().filter(|marked| marked.needs_review() && !marked.is_marked).count();
    if waiting > 0 {
        console
            .complain(&format!("{} couldn't be marked. The notes say why.", counted(waiting, "submission")));
    }
    status.or((waiting > 0 || !gradebook.left_out.is_empty()).then_some(Status::Fault)).map_or(Ok(()), Err)
}

/// Applies the teacher's table, or else writes it, and says which it did.
fn adjust_by(path: &str, class: &mut [Marked]) -> Result<String, Fault> {
    let here = Folder(".".into());
    if here.locate(path).exists() {
        return Ok(format!("Applied {} of `{path}`.", counted(adjust(class, &here, path)?, "row")));
    }
    write_adjustments(class, &here, path)?;
    Ok(format!(
        "Wrote `{path}` for you to fill in. `points` replaces the points of a row's task, or the total if it has no \
         task, and `change` adds to them. Then run this command again."
    ))
}

/// A rayon thread would take on other submissions while it waits, and their time would count against this one.
fn on_each_thread(job: &(dyn Fn() + Sync)) {
    std::thread::scope(|scope| {
        for _ in 1..rayon::current_num_threads() {
            let _ = std::thread::Builder::new().stack_size(crate::STACK_BYTES).spawn_scoped(scope, job);
        }
        job();
    });
}

fn check_call(arguments: &Arguments, format: Format, exercise: &Exercise) -> Result<(), String> {
    let writes = arguments.output.is_some() || arguments.feedback.is_some() || arguments.adjust.is_some();
    if format == Format::Gradescope && (arguments.submissions.len() > 1 || writes) {
        return Err("Gradescope's results are for one submission, so name one file or folder, without `-o`, `--feedback` or `--adjust`.".into());
    }
    let Some(path) = &arguments.output else {
        let is_idle = arguments.layout.is_some() && format != Format::Csv;
        return if is_idle {
            Err("`--layout` goes with `-o FILE.csv` or `--format csv`.".into())
        } else {
            Ok(())
        };
    };
    Gradebook::check_name(path).map_err(|Fault { message, .. }| message)?;
    let here = Folder(".".into());
    let mut inputs = exercise
        .data_files()
        .into_iter()
        .map(|file| file.source)
        .chain(arguments.roster.iter().chain(&arguments.adjust).map(|it| here.locate(it)));
    match inputs.any(|input| input == here.locate(path)) {
        true => Err(format!(
            "`{path}` is the roster, your adjustments or the exercise's data, so it won't be replaced. Choose another name."
        )),
        false => Ok(()),
    }
}

/// A path that doesn't exist is reported, and the rest are marked all the same.
fn uploads(arguments: &Arguments, console: &Console) -> (Vec<Upload>, Option<Status>) {
    let (mut files, mut status) = (vec![], None);
    // The teacher's own files may lie among the students'.
    let own = Vec::from_iter(
        [&arguments.file].into_iter().chain(&arguments.feedback).flat_map(|path| path.canonicalize()),
    );
    for path in &arguments.submissions {
        match path.metadata() {
            Err(error) => status = Some(unreadable(path, &error).report(console)),
            Ok(found) if found.is_dir() => {
                files.extend(found_in(path, &own).into_iter().map(|file| (file, false)))
            }
            Ok(_) => files.push((path.clone(), true)),
        }
    }
    let read = |(file, is_named): &(PathBuf, bool)| {
        let path = file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        if !is_named && file.is_symlink() {
            return vec![Upload::link(path)];
        }
        let saved =
            || Some(file.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_secs());
        match Folder::open_file(file) {
            Ok(opened) => unpack(&path, saved().unwrap_or(0), BufReader::new(opened), *is_named),
            Err(error) => vec![Upload::unread(path, format!("The file can't be read: {error}."))],
        }
    };
    (files.par_iter().flat_map_iter(read).collect(), status)
}

/// The files and the links under a folder, in order of name.
fn found_in(folder: &Path, skipped: &[PathBuf]) -> Vec<PathBuf> {
    let names = Folder(".".into()).list(folder).into_iter().filter(|name| !is_hidden(name));
    let files = |inner: PathBuf| match inner.is_symlink() {
        false if inner.canonicalize().is_ok_and(|it| skipped.contains(&it)) => vec![],
        false if inner.is_dir() => found_in(&inner, skipped),
        _ => vec![inner],
    };
    names.map(|name| folder.strip_prefix(".").unwrap_or(folder).join(name)).flat_map(files).collect()
}

/// If the marks go to files, the text `is_brief`: it has only the notes and how the class did.
fn print(class: &[Marked], gradebook: &Gradebook, format: Format, is_brief: bool, console: &mut Console) {
    let _ = match format {
        Format::Json => {
            console.print(&class.iter().map(|marked| format!("{}\n", marked.json())).collect::<String>())
        }
        Format::Csv => console.write(|out| gradebook.write_csv(out)),
        _ => {
            let is_shown = |marked: &&Marked| !(marked.needs_review() || is_brief && marked.notes.is_empty());
            let students = class.iter().filter(is_shown).map(|marked| marked.document(!is_brief));
            let documents =
                students.chain([summary(class), for_review(class)]).filter(|document| !document.is_empty());
            console.print(&console.terminal().render(&documents.collect::<Vec<_>>().join(&Block::Gap)))
        }
    };
}

fn write_feedback(pages: &[Feedback], folder: &Path, console: &Console) -> Result<(), Status> {
    let unwritten =
        |error| console.fault(&format!("The feedback can't be written to `{}`: {error}.", folder.display()));
    let returnable = Vec::from_iter(
        pages.iter().filter(|page| page.is_returnable).map(|page| (&*page.name, page.html.as_bytes())),
    );
    let zip = (!returnable.is_empty())
        .then(|| zipped(returnable.iter().copied()))
        .transpose()
        .map_err(unwritten)?;
    let files = pages
        .iter()
        .map(|page| (&*page.name, page.html.as_bytes()))
        .chain(zip.iter().map(|zip| (UPLOAD, &zip[..])));
    // A rerun writes these again, so they needn't wait for the disk as `save` does.
    let write = |(name, bytes): &(&str, &[u8])| {
        let file = folder.join(name);
        std::fs::create_dir_all(file.parent().unwrap_or(folder)).and_then(|()| std::fs::write(file, bytes))
    };
    Vec::from_iter(files).par_iter().try_for_each(write).map_err(unwritten)?;
    let upload = zip.map_or(String::new(), |_| {
        format!(" To return them, upload {} to the course site.", code(folder.join(UPLOAD).display()))
    });
    let others = Vec::from_iter(
        pages
            .iter()
            .filter(|page| !page.is_returnable && !returnable.is_empty())
            .map(|page| code(&page.name)),
    );
    let note = (!others.is_empty())
        .then(|| format!("The zip lacks {}, since that work didn't come under a name that the site knows. Return those pages yourself.", some_of(others.iter(), 10)));
    console.say(
        &format!("Wrote {} of feedback to `{}`.{upload}", counted(pages.len(), "page"), folder.display()),
        note,
    );
    Ok(())
}
