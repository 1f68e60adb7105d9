//! Marks a class from the files that a teacher has dropped, and finds out which file is which.

use std::io::Cursor;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};
use truescore::engine::DATA_FILES;
use truescore::teach::{
    Authors, Class, Exercise, Gradebook, Keep, Layout, Marked, Roster, for_review, summary, unpack, zipped,
};
use truescore::text::words::{code, listed, some_of};

use crate::running::notice;
use crate::{Session, blocks, progress};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    /// Each file's name, and when it was saved, in seconds.
    files: Vec<(String, u64)>,
    keeps_best: bool,
    site: Option<Site>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Site {
    Moodle,
    Canvas,
}

fn has_ending(name: &str, endings: &[&str]) -> bool {
    Path::new(name).extension().is_some_and(|own| endings.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// The only one of `found`, if there is any.
fn only<'a>(found: &[&'a str], what: &str) -> Result<Option<&'a str>, String> {
    match found {
        [_, _, ..] => Err(format!(
            "{} could each be {what}. Remove all but one.",
            listed(found.iter().map(code), "and")
        )),
        _ => Ok(found.first().copied()),
    }
}

impl Session {
    /// The students' copy of a script, or `null` if it is no exercise.
    pub(crate) fn handout(&self, name: &str, script: &str) -> Result<Value, String> {
        let exercise = Exercise::read(self.engine(), name, script);
        if exercise.tasks.is_empty() {
            return Ok(Value::Null);
        }
        let copy = exercise.checked_copy(None);
        let copy = copy.map_err(|errors| {
            format!("There is no handout, since the exercise has an error. {}", errors[0].message)
        })?;
        Ok(json!({ "script": exercise.handout(&copy, None, name), "warnings": copy.warnings }))
    }

    pub(crate) fn mark(&self, Options { files, keeps_best, site }: &Options) -> Result<Value, String> {
        let bytes = |name: &str| self.read(name).unwrap_or_default();
        let read = |name: &str| Exercise::read(self.engine(), name, &String::from_utf8_lossy(&bytes(name)));
        let names = || files.iter().map(|(name, _)| &**name);
        let exercises = Vec::from_iter(
            names().filter(|name| has_ending(name, &["stat"]) && !read(name).tasks.is_empty()),
        );
        let name = only(&exercises, "the exercise")?
            .ok_or("Add the exercise: the `.stat` file with the tasks and their model answers.")?;
        let exercise = read(name);
        let data = exercise.data_files();
        // Dropped files have no folders, so each is put where the exercise looks for it.
        for file in &data {
            self.read(&file.name).into_iter().for_each(|bytes| self.files.store(&file.source, bytes));
        }
        let key =
            exercise.key(None).map_err(|errors| format!("`{name}` has an error. {}", errors[0].message))?;
        let is_data = |name: &str| data.iter().any(|file| file.name == name);
        let is_roster = |name: &&str| !is_data(name) && has_ending(name, &DATA_FILES);
        let roster_name = only(&Vec::from_iter(names().filter(is_roster)), "the roster")?;
        let roster = roster_name.map(|name| Roster::read(&*self.files, name)).transpose();
        let roster =
            roster.map_err(|fault| format!("{} {}", fault.message, fault.help.unwrap_or_default()))?;
        let mut notes = Vec::from_iter(roster.iter().flat_map(|roster| roster.notes.clone()));

        let handed_in =
            files.iter().filter(|(own, _)| own != name && Some(&**own) != roster_name && !is_data(own));
        let uploads = Vec::from_iter(
            handed_in.flat_map(|(name, time)| unpack(name, *time, Cursor::new(bytes(name)), true)),
        );
        let keep = if *keeps_best { Keep::Best } else { Keep::Latest };
        let class = Class {
            exercise: &exercise,
            key: &key,
            authors: Authors { roster, only: None },
            keep,
            on_each_thread: |job| job(),
        };
        let (marked, passed_over) = class.mark(&uploads, &progress());
        if marked.iter().all(|marked| marked.file.is_none()) {
            return Err("Add the students' work: the zip from the course site, or their files.".into());
        }
        let title = exercise.title().unwrap_or(name.trim_end_matches(".stat"));
        let layout = site.as_ref().map_or(Layout::Own, |site| match site {
            Site::Moodle => Layout::Moodle,
            Site::Canvas => Layout::Canvas,
        });
        let (gradebook, pages) =
            (Gradebook::new(&marked, layout, title), exercise.feedback(&key, title, &marked));
        if !passed_over.is_empty() {
            notes.push(format!(
                "These hold no answers and name no student, so they were passed over: {}.",
                some_of(passed_over.iter().map(code), 10)
            ));
        }
        if !gradebook.left_out.is_empty() {
            notes.push(format!("The gradebook leaves out {}, since there is no id by which the site could find them. Use the site's own export as the roster.", some_of(gradebook.left_out.iter(), 10)));
        }
        notes.extend(gradebook.caution.clone());
        gradebook.save(&*self.files, "marked/gradebook.csv").map_err(|fault| fault.message)?;
        let can_return = pages.iter().any(|page| page.is_returnable);
        for (file, is_all) in [("marked/feedback.zip", true), ("marked/upload.zip", false)] {
            let chosen = pages.iter().filter(|page| is_all || page.is_returnable);
            let zip = zipped(chosen.map(|page| (&*page.name, page.html.as_bytes())))
                .map_err(|error| error.to_string())?;
            self.files.store(Path::new(file), zip);
        }
        let row = |it: &Marked| json!({ "student": it.student, "name": it.name, "total": it.is_marked.then(|| it.total()), "possible": it.possible(), "notes": it.notes, "needsReview": it.needs_review() });
        let html = String::from_iter(notes.iter().map(|note| notice(note)))
            + &blocks(&summary(&marked))
            + &blocks(&for_review(&marked));
        Ok(
            json!({ "exercise": name, "roster": roster_name, "html": html, "canReturn": can_return, "students": Vec::from_iter(marked.iter().map(row)) }),
        )
    }
}
