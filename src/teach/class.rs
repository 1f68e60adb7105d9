//! Marks a class: whose each file is, and that no one file stops the rest.

use std::collections::HashMap;
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::exercise::Exercise;
use super::handout::addressee;
use super::key::Key;
use super::marking::Mark;
use super::roster::{Roster, Student, is_named_for, slug, stem};
use crate::host::Host;
use crate::limits::{STACK_BYTES, SUBMISSION_BYTES};
use crate::present::words::{code, some_of};
use crate::progress::Progress;

#[derive(Clone, Debug, serde::Serialize)]
pub struct Marked {
    /// Their id, or else what their file is called.
    pub student: String,
    pub name: String,
    /// `None` for a student on the roster who handed in nothing.
    pub file: Option<String>,
    pub marks: Vec<Mark>,
    pub notes: Vec<String>,
}

impl Marked {
    pub fn total(&self) -> f64 {
        crate::rounding::settled(self.marks.iter().map(|mark| mark.points).sum())
    }

    pub fn possible(&self) -> f64 {
        crate::rounding::settled(self.marks.iter().map(|mark| mark.possible).sum())
    }
}

/// What the teacher knows of who wrote the submissions.
pub enum Authors {
    /// Each copy says whom it was made for.
    AsStated,
    Among(Roster),
    Only(Student),
}

pub struct Class<'a> {
    pub exercise: &'a Exercise,
    /// For a copy that was made for nobody in particular.
    pub key: &'a Key,
    pub authors: Authors,
    /// Gives the submissions.
    pub host: &'a dyn Host,
}

impl Class<'_> {
    /// In the order of `files`, and then the students who handed in nothing.
    pub fn mark(&self, files: &[PathBuf], progress: &Progress) -> Vec<Marked> {
        let (_task, labels) = (progress.begin("Marking", files.len() as u64), self.labels(files));
        let (next, results) =
            (AtomicUsize::new(0), files.iter().map(|_| OnceLock::new()).collect::<Vec<_>>());
        let work = || {
            let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for place in places.take_while(|&place| place < files.len()) {
                results[place].get_or_init(|| self.mark_one(&files[place], &labels[place]));
                progress.advance(1);
            }
        };
        // A rayon thread would take on other submissions while it waits, and their time would count against this one.
        std::thread::scope(|scope| {
            for _ in 1..rayon::current_num_threads().min(files.len()) {
                let _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            }
            work();
        });
        let mut class: Vec<Marked> = results.into_iter().filter_map(OnceLock::into_inner).collect();
        self.account_for_all(&mut class);
        class
    }

    /// No marks and no file, with the reason.
    pub fn unmarked(&self, note: String) -> Marked {
        Marked {
            student: String::new(),
            name: String::new(),
            file: None,
            marks: self.exercise.blank_marks(self.key),
            notes: vec![note],
        }
    }

    /// Each file's name, or its folder's where the name doesn't tell it from the others.
    fn labels(&self, files: &[PathBuf]) -> Vec<String> {
        let mut uses: HashMap<String, usize> = HashMap::new();
        files.iter().for_each(|file| *uses.entry(stem(file)).or_default() += 1);
        let label = |file: &PathBuf| match file.parent().and_then(Path::file_name) {
            Some(folder) if uses[&stem(file)] > 1 => folder.to_string_lossy().into_owned(),
            _ => stem(file),
        };
        files.iter().map(label).collect()
    }

    fn mark_one(&self, file: &Path, label: &str) -> Marked {
        let text = self.text_of(file);
        let (student, mut notes) = self.author(file, label, text.as_deref().unwrap_or_default());
        let variant = student.as_ref().map(|student| student.id.as_str());
        let mark = |text: String| {
            let own =
                variant.map(|variant| self.exercise.key(Some(variant))).transpose().map_err(|errors| {
                    format!(
                        "This wasn't marked, since the exercise fails with this student's numbers: {}",
                        errors[0].message
                    )
                })?;
            Ok(self.exercise.mark(&text, variant, own.as_ref().unwrap_or(self.key)))
        };
        let marked = catch_unwind(AssertUnwindSafe(|| text.and_then(mark))).unwrap_or_else(|_| {
            Err("This wasn't marked, through a fault in Truescore. Mark it by hand.".into())
        });
        let (marks, more) = marked.unwrap_or_else(|note| (self.exercise.blank_marks(self.key), vec![note]));
        notes.extend(more);
        let Student { id, name } = student.unwrap_or(Student { id: label.into(), name: label.into() });
        Marked { student: id, name, file: Some(file.display().to_string()), marks, notes }
    }

    fn text_of(&self, file: &Path) -> Result<String, String> {
        let mut bytes = vec![];
        (self
            .host
            .open(file)
            .and_then(|opened| opened.take(SUBMISSION_BYTES as u64 + 1).read_to_end(&mut bytes)))
        .map_err(|error| format!("The file can't be read: {error}."))?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        match () {
            _ if text.contains('\0') || text.starts_with("%PDF") || text.starts_with("{\\rtf") => {
                Err("The file isn't plain text. Hand in the `.stat` file itself, not a document or a picture of it.".into())
            }
            _ if bytes.len() > SUBMISSION_BYTES => Err(format!("The file is longer than the limit of {} kB.", SUBMISSION_BYTES / 1000)),
            _ if text.trim().is_empty() => Err("The file is empty.".into()),
            _ => Ok(text.into_owned()),
        }
    }

    /// The student whose numbers the file is marked against, if it is a personal copy.
    fn author(&self, file: &Path, label: &str, text: &str) -> (Option<Student>, Vec<String>) {
        let stated = addressee(text);
        let known = match &self.authors {
            Authors::Only(student) => Some(student),
            Authors::Among(roster) => roster.owner_of(file).or_else(|| roster.called(&stated.as_ref()?.id)),
            Authors::AsStated => None,
        };
        let note = match (known, &stated, &self.authors) {
            (Some(known), Some(stated), _) if known.id != stated.id => Some(format!(
                "This file was made for {}. It is marked against the numbers that {} was given.",
                stated.name, known.name
            )),
            (None, _, Authors::Among(_)) => {
                Some("Neither the file's name nor its first line matches anyone on the roster.".into())
            }
            (None, Some(stated), _) if !is_named_for(file, stated) => Some(format!(
                "This is the copy that was made for {}, though the file's name doesn't say so.",
                stated.name
            )),
            _ => None,
        };
        // A student may delete the comments, and keep the file's name and its seed.
        let by_seed = || {
            let student = Student::new(&slug(label), label)?;
            let seed = self.exercise.engine.clone().variant(&student.id).seed().to_string();
            text.contains(&seed).then_some(student)
        };
        (known.cloned().or(stated).or_else(by_seed), note.into_iter().collect())
    }

    fn account_for_all(&self, class: &mut Vec<Marked>) {
        let mut files: HashMap<String, Vec<String>> = HashMap::new();
        class
            .iter()
            .for_each(|marked| files.entry(marked.student.clone()).or_default().extend(marked.file.clone()));
        for marked in class.iter_mut().filter(|marked| files[&marked.student].len() > 1) {
            let all = some_of(files[&marked.student].iter().map(code), 3);
            marked.notes.push(format!("There is more than one file for {}: {all}.", marked.name));
        }
        let Authors::Among(roster) = &self.authors else { return };
        class.extend(roster.students.iter().filter(|student| !files.contains_key(&student.id)).map(
            |student| Marked {
                student: student.id.clone(),
                name: student.name.clone(),
                ..self.unmarked("Nothing was handed in.".into())
            },
        ));
    }
}
