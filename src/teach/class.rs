//! Marks a class, so that each student has one row and no file stops the rest.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::attempts::{Keep, Marked, Work};
use super::authors::{Authors, Origin, Owner};
use super::exercise::Exercise;
use super::handout::{Versions, is_handout, stated_version};
use super::intake::Upload;
use super::key::Key;
use super::marking::{Mark, Standing};
use super::roster::Student;
use super::sites::{Sender, Site};
use crate::host::{Progress, contained};

const CHANGED: &str = "The exercise's givens have changed since this copy was made. Mark it against the file that the handouts came from.";
const NAMELESS: &str =
    "This is a personal copy that no longer says whose it is. Mark it with `--roster` or `--student`.";
const NO_ANSWERS: &str = "No answer to any task was found in the file.";

pub struct Class<'a> {
    pub exercise: &'a Exercise,
    /// For a copy that was made for nobody in particular.
    pub key: &'a Key,
    pub authors: Authors,
    pub keep: Keep,
    /// Runs a job once on each thread that is to mark, and waits for them all.
    pub on_each_thread: fn(&(dyn Fn() + Sync)),
}

impl Class<'_> {
    /// A row for each student in the order of `uploads`, and then for those who handed in nothing. It also gives the
    /// files that are nobody's work.
    pub fn mark(&self, uploads: &[Upload], progress: &Progress) -> (Vec<Marked>, Vec<String>) {
        let origins = self.authors.origins(self.exercise, uploads);
        let (mut groups, mut places, mut passed_over) = (Vec::<Vec<Work>>::new(), HashMap::new(), vec![]);
        for work in self.mark_each(uploads, &origins, progress) {
            let is_script = work.has_answers || work.upload.path.to_lowercase().ends_with(".stat");
            let person = match (&work.origin.owner, &work.origin.sender) {
                (Owner::Unknown { .. }, _) if !is_script && (uploads.len() > 1 || work.upload.is_data()) => {
                    passed_over.extend((!work.upload.is_data()).then(|| work.upload.path.clone()));
                    continue;
                }
                (Owner::Listed(_) | Owner::Other(_), _) => ("student", work.marked.student.clone()),
                (Owner::Disputed { .. }, Some(sender)) => ("account", sender.id.clone()),
                (Owner::Disputed { .. }, None) => ("path", work.upload.path.clone()),
                (Owner::Unknown { place, .. }, _) => ("path", place.clone()),
            };
            let place = *places.entry(person).or_insert(groups.len());
            groups.extend((place == groups.len()).then(Vec::new));
            groups[place].push(work);
        }
        let absent = self.absent(&origins);
        (groups.into_iter().map(|works| self.keep.choose(works)).chain(absent).collect(), passed_over)
    }

    /// No marks and no file, with the reason.
    pub fn unmarked(&self, note: String) -> Marked {
        Marked { marks: self.exercise.blank_marks(self.key), notes: vec![note], ..Marked::default() }
    }

    fn mark_each<'a>(
        &self,
        uploads: &'a [Upload],
        origins: &'a [Origin],
        progress: &Progress,
    ) -> Vec<Work<'a>> {
        let (_task, versions) = (progress.begin("Marking", uploads.len() as u64), self.exercise.versions());
        let (next, results) = (AtomicUsize::new(0), Vec::from_iter(uploads.iter().map(|_| OnceLock::new())));
        let work = || {
            let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for place in places.take_while(|&place| place < uploads.len()) {
                results[place].get_or_init(|| self.mark_one(&uploads[place], &origins[place], &versions));
                progress.advance(1);
            }
        };
        (self.on_each_thread)(&work);
        results.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    fn mark_one<'a>(&self, upload: &'a Upload, origin: &'a Origin, versions: &Versions) -> Work<'a> {
        let mut marked = self.row_for(origin);
        let (mut has_answers, mut unread) = (false, vec![]);
        let mark = || {
            let text = upload.text.as_ref()?;
            let version = stated_version(text);
            let variant = origin.copy.as_deref().filter(|_| version != Some(&versions.shared));
            let own = variant.map(|variant| self.exercise.key(Some(variant))).transpose();
            let own = own.map_err(|errors| {
                format!("The exercise fails with this student's numbers: {}", errors[0].message)
            })?;
            let key = own.as_ref().unwrap_or(self.key);
            let (marks, notes) = self.exercise.mark(text, variant, key);
            unread = self.exercise.unread_answers(text, variant, key, &marks);
            has_answers = marks.iter().any(|mark| mark.standing != Standing::Unanswered);
            let has_wrong =
                marks.iter().any(|mark| matches!(mark.standing, Standing::Wrong | Standing::Mistake));
            match version {
                _ if !has_answers && !is_handout(text) => Err(NO_ANSWERS.to_string()),
                Some(code) if has_wrong && code != versions.shared && code != versions.personal => {
                    Err(CHANGED.into())
                }
                Some(code) if has_wrong && code == versions.personal && variant.is_none() => {
                    Err(NAMELESS.into())
                }
                _ => Ok((marks, notes)),
            }
        };
        let outcome =
            contained(mark).unwrap_or_else(|| Err("Truescore has a fault. Mark this one by hand.".into()));
        let outcome =
            if let Owner::Disputed { reason, .. } = &origin.owner { Err(reason.clone()) } else { outcome };
        marked.is_marked = outcome.is_ok();
        let (marks, notes) = outcome.unwrap_or_else(|note| (self.exercise.blank_marks(self.key), vec![note]));
        (marked.file, marked.marks) = (Some(upload.path.clone()), marks);
        for (mark, words) in marked.marks.iter_mut().zip(unread) {
            mark.to_read = mark.to_read.take().or(words);
        }
        marked.is_in_doubt = self.authors.roster.is_some() && !matches!(origin.owner, Owner::Listed(_));
        let unread = marked.marks.iter().filter_map(Mark::note);
        marked.notes = origin.note.clone().into_iter().chain(notes).chain(unread).collect();
        Work { upload, origin, marked, has_answers }
    }

    /// Without a file or marks.
    fn row_for(&self, Origin { owner, sender, .. }: &Origin) -> Marked {
        let named =
            |id: &str, name: &str| Marked { student: id.into(), name: name.into(), ..Marked::default() };
        let mut row = match owner {
            Owner::Listed(place) => self.listed(*place),
            Owner::Other(Student { id, name }) => named(id, name),
            Owner::Unknown { label, .. } => named(label, label),
            Owner::Disputed { .. } => {
                return named("", sender.as_ref().map_or("Unknown", |sender| &sender.name));
            }
        };
        match sender {
            Some(Sender { site: Site::Moodle, id, .. }) => row.listing.participant = id.clone(),
            Some(Sender { site: Site::Canvas, id, .. }) => row.listing.canvas.id = id.clone(),
            _ => {}
        }
        Marked { sender: sender.clone(), ..row }
    }

    fn listed(&self, place: usize) -> Marked {
        let roster = self.authors.roster.as_ref().expect("only a roster has places");
        let (Student { id, name }, listing) =
            (roster.students[place].clone(), roster.listings[place].clone());
        Marked { student: id, name, email: listing.email.clone(), listing, ..Marked::default() }
    }

    /// The students on the roster who have no file of their own.
    fn absent(&self, origins: &[Origin]) -> Vec<Marked> {
        let Some(roster) = self.authors.roster.as_ref().filter(|_| self.authors.only.is_none()) else {
            return vec![];
        };
        let mut notes = vec![Some("Nothing was handed in."); roster.students.len()];
        for origin in origins {
            match &origin.owner {
                Owner::Listed(place) => notes[*place] = None,
                Owner::Disputed { candidates, .. } => candidates.iter().for_each(|&place| {
                    notes[place] = notes[place].and(Some("A file that may be theirs is listed for review."))
                }),
                _ => {}
            }
        }
        let row = |(place, note): (usize, Option<&str>)| {
            let Marked { marks, notes, .. } = self.unmarked(note?.into());
            Some(Marked { marks, notes, ..self.listed(place) })
        };
        notes.into_iter().enumerate().filter_map(row).collect()
    }
}
