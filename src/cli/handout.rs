//! `truescore handout`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::exercise::{open_exercise, open_roster, title_of};
use super::stopping::{Guarded, Supervisor};
use super::{Console, Status};
use truescore::diagnostic::Diagnostic;
use truescore::host::{Folder, Host};
use truescore::present::html::is_own_page;
use truescore::teach::{Exercise, Sheet, Student, is_own_zip, is_question_bank, is_untouched_handout};
use truescore::text::words::{code, counted, listed, some_of};

const MOST_VARIANTS: i64 = 1000;
/// Many course sites refuse an upload of more megabytes than this.
const LARGE_UPLOAD: usize = 20;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The exercise, with its model answers
    file: PathBuf,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// A table with an `id` or a `name` column; each student gets their own random numbers
    #[arg(long, value_name = "CSV")]
    roster: Option<String>,
    /// Write the tasks as Moodle XML, to import into a question bank
    #[arg(long, group = "form")]
    moodle: bool,
    /// Write the tasks as a QTI package, to import into Canvas as a quiz
    #[arg(long, group = "form", visible_alias = "canvas")]
    qti: bool,
    /// Write a paper to print, and its key
    #[arg(long, group = "form")]
    paper: bool,
    /// For a quiz or a paper: this many versions, each with its own random numbers
    #[arg(long, value_name = "N", requires = "form", conflicts_with = "roster")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MOST_VARIANTS))]
    variants: Option<u16>,
    /// Replace files in the folder that may hold someone's work
    #[arg(long)]
    force: bool,
}

/// A file to write, by its name in the folder.
struct Draft {
    name: String,
    bytes: Vec<u8>,
}

pub(super) fn handout(arguments: &Arguments, console: &mut Console) -> Result<(), Status> {
    let (exercise, _) = open_exercise(&arguments.file, console)?;
    let roster = arguments.roster.as_deref().map(|path| open_roster(path, console)).transpose()?;
    let students: Vec<Option<&Student>> =
        roster.as_ref().map_or(vec![None], |roster| roster.students.iter().map(Some).collect());
    let stem = arguments.file.file_stem().unwrap_or_default().to_string_lossy();
    if arguments.moodle || arguments.qti || arguments.paper {
        return quiz(arguments, &exercise, &students, &stem, console);
    }
    let draft = |student: &Option<&Student>| {
        let copy = exercise.checked_copy(student.map(|student| &*student.id))?;
        let name = format!("{}.stat", student.map_or(&*stem, |student| &student.id));
        Ok((Draft { bytes: exercise.handout(&copy, *student, &name).into_bytes(), name }, copy.warnings))
    };
    let drafted: Vec<Result<_, Vec<Diagnostic>>> = students.par_iter().map(draft).collect();
    let (mut drafts, mut warnings) = (vec![], BTreeMap::<String, Vec<String>>::new());
    for (student, drafted) in students.iter().zip(drafted) {
        let (draft, own) = drafted
            .map_err(|errors| failed(&exercise, &errors, student.map(|student| &*student.name), console))?;
        own.into_iter().for_each(|warning| warnings.entry(warning).or_default().push(code(&draft.name)));
        drafts.push(draft);
    }
    let warnings = warnings.into_iter().map(|(warning, mut copies)| {
        copies.dedup();
        match copies.len() < students.len() {
            true => format!("{warning} That is so in {}.", some_of(copies.iter(), 3)),
            false => warning,
        }
    });
    let copies = match &drafts[..] {
        [only] => code(&only.name),
        all => counted(all.len(), "copy"),
    };
    let data = data_of(&exercise).map_err(|message| console.fault(&message))?;
    let names: Vec<String> = data.iter().map(|file| code(&file.name)).collect();
    write(arguments, &exercise, drafts, data).map_err(|message| console.fault(&message))?;
    let written = format!(
        "Wrote {} to `{}`.",
        listed([copies].into_iter().chain(names), "and"),
        arguments.output.display()
    );
    console.say(&written, warnings);
    Ok(())
}

/// Writes the exercise for students who don't use Truescore.
fn quiz(
    arguments: &Arguments,
    exercise: &Exercise,
    students: &[Option<&Student>],
    stem: &str,
    console: &mut Console,
) -> Result<(), Status> {
    let numbers = Vec::from_iter((1..=arguments.variants.unwrap_or(0)).map(|number| number.to_string()));
    let numbered =
        numbers.iter().map(|it| Sheet { variant: Some(it), label: format!("Version {it}"), is_named: false });
    let named = students.iter().filter(|_| numbers.is_empty()).map(|student| Sheet {
        variant: student.map(|student| &*student.id),
        label: student.map_or(String::new(), |Student { id, name }| format!("{name} ({id})")),
        is_named: true,
    });
    let (sheets, title) = (Vec::from_iter(numbered.chain(named)), title_of(exercise, &arguments.file));
    let mut fails = |(place, errors): (usize, Vec<Diagnostic>)| {
        failed(exercise, &errors, sheets[place].variant.map(|_| &*sheets[place].label), console)
    };
    let shown = |name: &str| code(arguments.output.join(name).display());
    let (drafts, written, warnings) = if arguments.paper {
        let paper = exercise.paper(&title, &sheets).map_err(&mut fails)?;
        let [name, key] = [format!("{stem}.html"), format!("{stem}-key.html")];
        let written = format!(
            "Wrote the paper to {}, and its key to {}. Print them from a browser.",
            shown(&name),
            shown(&key)
        );
        let drafts =
            vec![Draft { name, bytes: paper.questions.into() }, Draft { name: key, bytes: paper.key.into() }];
        (drafts, written, paper.warnings)
    } else {
        let mut bank = exercise
            .question_bank(&Vec::from_iter(sheets.iter().map(|sheet| sheet.variant)))
            .map_err(&mut fails)?;
        if bank.questions() == 0 {
            let message = "A quiz can ask none of these tasks, so nothing was written. It needs an answer that is one number, text, true or false, or one of `options`.";
            return Err(console.fault(message));
        }
        let (name, bytes, how) = match arguments.moodle {
            true => (format!("{stem}.xml"), bank.xml(exercise, stem), "into a question bank as Moodle XML"),
            false => {
                bank.warnings.extend(bank.lost_in_canvas(exercise));
                (format!("{stem}.zip"), bank.qti(exercise, &title), "into Canvas as a QTI .zip file")
            }
        };
        let bytes = bytes.map_err(|error| console.fault(&format!("A data file can't be read: {error}.")))?;
        let megabytes = bytes.len() / 1_000_000;
        bank.warnings.extend((megabytes >= LARGE_UPLOAD).then(|| {
            format!("The file has {megabytes} MB, which may be more than your site lets you upload. Use less data or fewer versions.")
        }));
        let (questions, tasks) = (counted(bank.questions(), "question"), counted(bank.tasks(), "task"));
        let written = format!(
            "Wrote {questions} for {tasks} to {}. It holds the answers: import it {how}.",
            shown(&name)
        );
        (vec![Draft { name, bytes }], written, bank.warnings)
    };
    write(arguments, exercise, drafts, vec![]).map_err(|message| console.fault(&message))?;
    console.say(&written, warnings);
    Ok(())
}

fn failed(exercise: &Exercise, errors: &[Diagnostic], whose: Option<&str>, console: &mut Console) -> Status {
    console.errors(errors, exercise.sources());
    let whose = whose.map_or(String::new(), |whose| format!(" with the numbers for {whose}"));
    console.fault(&format!("The exercise fails{whose}, so nothing was written."))
}

fn data_of(exercise: &Exercise) -> Result<Vec<Draft>, String> {
    let mut drafts: Vec<Draft> = vec![];
    for file in exercise.data_files() {
        if drafts.iter().all(|draft| draft.name != file.name) {
            let bytes = std::fs::read(&file.source)
                .map_err(|error| format!("`{}` can't be read: {error}.", file.path))?;
            drafts.push(Draft { name: file.name, bytes });
        }
    }
    Ok(drafts)
}

/// Writes nothing if any file would replace an original, or what may be someone's work.
fn write(
    arguments: &Arguments,
    exercise: &Exercise,
    copies: Vec<Draft>,
    data: Vec<Draft>,
) -> Result<(), String> {
    let folder = Folder(arguments.output.clone());
    let shown = |draft: &Draft| code(arguments.output.join(&draft.name).display());
    let old = |draft: &Draft| std::fs::read(folder.locate(&draft.name)).ok();
    let is_ours = |text: &str| {
        is_untouched_handout(text)
            || is_question_bank(text)
            || is_own_page(text) && text.contains("class=\"sheet\"")
    };
    let is_handout = |bytes: &[u8]| is_own_zip(bytes) || str::from_utf8(bytes).is_ok_and(is_ours);
    let was_written_before = copies.iter().any(|copy| old(copy).is_some_and(|old| is_handout(&old)));
    let originals: Vec<PathBuf> = exercise
        .data_files()
        .into_iter()
        .map(|file| file.source)
        .chain(arguments.file.canonicalize())
        .collect();
    let mut changed = vec![];
    for (draft, is_data) in
        copies.iter().map(|copy| (copy, false)).chain(data.iter().map(|file| (file, true)))
    {
        match old(draft) {
            Some(old) if old == draft.bytes => continue,
            Some(_) if originals.contains(&folder.locate(&draft.name)) => {
                return Err(format!(
                    "{} is your original, so it won't be replaced. Choose another folder with `-o`.",
                    shown(draft)
                ));
            }
            Some(old) if !(arguments.force || is_handout(&old) || (is_data && was_written_before)) => {
                return Err(format!(
                    "{} is already there, and may hold someone's work. Choose another folder, or replace it with `--force`.",
                    shown(draft)
                ));
            }
            _ => changed.push(draft),
        }
    }
    let unwritten = |what: &Path, error| format!("`{}` can't be written: {error}.", what.display());
    std::fs::create_dir_all(&arguments.output).map_err(|error| unwritten(&arguments.output, error))?;
    let supervisor = Supervisor::default();
    supervisor.end_on_interrupt();
    let host = Guarded::folder(&arguments.output, &supervisor.progress);
    let written = changed.par_iter().try_for_each(|draft| {
        (host.replace(&host.locate(&draft.name), &mut |file| file.write_all(&draft.bytes)))
            .map_err(|error| unwritten(&arguments.output.join(&draft.name), error))
    });
    supervisor.end_if_stopped();
    written
}
