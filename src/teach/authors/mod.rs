//! Whose each upload is. It goes by evidence, and where two students could own a file, neither gets it.

mod folders;
mod paths;

use std::collections::{BTreeSet, HashMap};

use super::exercise::Exercise;
use super::handout::addressee;
use super::intake::Upload;
use super::names::{key, resembles};
use super::roster::{Roster, Student};
use super::sites::{Sender, Site, name_on_receipt};
use crate::text::words::listed;
use folders::shared_folders;
use paths::{OrdinaryWords, labels};

/// What the teacher knows of who wrote the submissions.
#[derive(Default)]
pub struct Authors {
    pub roster: Option<Roster>,
    /// The id, address or name of the one who handed everything in.
    pub only: Option<String>,
}

#[derive(Clone)]
pub(super) enum Owner {
    /// A place on the roster.
    Listed(usize),
    /// Someone whom no roster has.
    Other(Student),
    /// Only a path stands for them.
    Unknown { label: String, place: String },
    /// It could be that of any of these places on the roster, or of someone who isn't there.
    Disputed { candidates: Vec<usize>, reason: String },
}

pub(super) struct Origin {
    pub owner: Owner,
    pub sender: Option<Sender>,
    /// Whether more than the copy's own first lines says whose it is.
    pub is_confirmed: bool,
    /// The id whose numbers the student was given, if copies are personal.
    pub copy: Option<String>,
    pub note: Option<String>,
}

/// What is known of one upload.
struct Evidence<'a> {
    path: &'a str,
    text: &'a str,
    sender: Option<Sender>,
    /// Whom the copy was made for.
    stated: Option<Student>,
}

impl Authors {
    /// One for each upload.
    pub(super) fn origins(&self, exercise: &Exercise, uploads: &[Upload]) -> Vec<Origin> {
        let all = self.evidence(exercise, uploads);
        let shared = shared_folders(&all);
        let ordinary = OrdinaryWords::new(uploads, self.roster.as_ref());
        // A note in the site's text box is by the same student as the copy beside it.
        let account = |it: &Evidence| it.sender.as_ref().map(|sender| (sender.site, sender.id.clone()));
        let copies: HashMap<_, Student> =
            all.iter().filter_map(|it| account(it).zip(it.stated.clone())).collect();
        let origin = |(evidence, (label, place)): (Evidence, (String, String))| {
            let stated = evidence.stated.as_ref().or_else(|| copies.get(&account(&evidence)?));
            let (owner, is_confirmed) = match (&self.only, &evidence.sender) {
                (Some(only), _) => (self.by_teacher(only, &evidence), true),
                (None, Some(sender)) => (self.by_site(sender, stated), true),
                (None, None) => self.by_path(&evidence, &shared, &ordinary).unwrap_or_else(|| {
                    let has_seed =
                        |student: &Student| evidence.text.contains(&exercise.seed_for(&student.id));
                    let student = Student::new(&label, &label).filter(has_seed);
                    (student.map_or(Owner::Unknown { label, place }, Owner::Other), true)
                }),
            };
            let copy = self.copy_for(&owner, stated).filter(|_| {
                stated.is_some() || evidence.sender.is_none() || matches!(owner, Owner::Listed(_))
            });
            let note = self.note(&owner, is_confirmed, evidence.stated.as_ref(), copy.as_deref());
            Origin { owner, sender: evidence.sender, is_confirmed, copy, note }
        };
        let mut origins = Vec::from_iter(all.into_iter().zip(labels(uploads)).map(origin));
        self.part_namesakes(&mut origins);
        origins
    }

    fn evidence<'a>(&self, exercise: &Exercise, uploads: &'a [Upload]) -> Vec<Evidence<'a>> {
        let students = self.roster.iter().flat_map(|roster| &roster.students);
        let seeds: HashMap<String, &Student> = students.map(|it| (exercise.seed_for(&it.id), it)).collect();
        let evidence = |upload: &'a Upload| {
            let text = upload.text.as_deref().unwrap_or_default();
            // A student may damage the first line, and keep the seed.
            let seeded = || text.lines().find_map(|line| seeds.get(line.trim().strip_prefix("set seed = ")?));
            let stated = addressee(text).or_else(|| seeded().copied().cloned());
            Evidence { path: &upload.path, text, sender: Sender::of(&upload.path), stated }
        };
        let mut all = Vec::from_iter(uploads.iter().map(evidence));
        let on_receipt = |it: &Evidence| {
            let sender = it.sender.as_ref().filter(|sender| sender.site == Site::Blackboard)?;
            // The receipt's name ends with the time, where a student's file goes on with its own name.
            let is_receipt = it.path.rsplit_once("_attempt_")?.1.get(19..) == Some(".txt");
            Some((sender.id.clone(), name_on_receipt(it.text).filter(|_| is_receipt)?.to_string()))
        };
        let names: HashMap<String, String> = all.iter().filter_map(on_receipt).collect();
        for sender in
            all.iter_mut().flat_map(|it| &mut it.sender).filter(|sender| sender.site == Site::Blackboard)
        {
            sender.name = names
                .get(&sender.id)
                .map_or(usernames(&sender.id).last().unwrap_or_default(), String::as_str)
                .into();
        }
        all
    }

    fn by_teacher(&self, only: &str, evidence: &Evidence) -> Owner {
        let named = Student::new(only, only).unwrap_or(Student { id: only.into(), name: only.into() });
        let Some(roster) = &self.roster else { return Owner::Other(named) };
        match (&roster.called(only)[..], &evidence.stated) {
            ([], None) => Owner::Other(named),
            ([], Some(stated)) if roster.with_copy(&stated.id).is_none() => Owner::Other(stated.clone()),
            ([], Some(stated)) => self.borrowed(only, stated),
            (places, _) => self.one_of(places.to_vec()),
        }
    }

    fn by_site(&self, sender: &Sender, stated: Option<&Student>) -> Owner {
        let is_sender = |student: &Student| {
            let is_account = sender.site == Site::Blackboard
                && usernames(&sender.id).any(|id| key(id) == key(&student.id));
            resembles(&sender.name, &student.name) || key(&sender.name) == key(&student.id) || is_account
        };
        let places = self.roster.as_ref().map_or(vec![], |roster| listed_as(sender, roster));
        match (&places[..], stated) {
            ([], Some(stated)) if is_sender(stated) => self.as_stated(stated),
            ([], Some(stated)) if sender.name.is_empty() => {
                self.borrowed(&format!("the site's user {}", sender.id), stated)
            }
            ([], Some(stated)) => self.borrowed(&sender.name, stated),
            ([], None) => {
                let id = format!("{} {}", sender.name, usernames(&sender.id).last().unwrap_or_default());
                Owner::Other(Student::new(&id, &sender.name).unwrap_or(Student { name: id.clone(), id }))
            }
            _ => self.one_of(places),
        }
    }

    /// The handouts may have come from another roster, which gave the student another id.
    fn copy_for(&self, owner: &Owner, stated: Option<&Student>) -> Option<String> {
        match (owner, &self.roster) {
            (Owner::Listed(place), Some(roster)) => {
                let is_theirs = |it: &&Student| {
                    roster.with_copy(&it.id).is_none()
                        && (roster.with_id(&it.id) == [*place] || roster.with_name(&it.name).contains(place))
                };
                Some(stated.filter(is_theirs).unwrap_or(&roster.students[*place]).id.clone())
            }
            (Owner::Other(student), _) => Some(student.id.clone()),
            _ => None,
        }
    }

    fn as_stated(&self, stated: &Student) -> Owner {
        let place = self
            .roster
            .as_ref()
            .and_then(|roster| if let [place] = roster.with_id(&stated.id)[..] { Some(place) } else { None });
        place.map_or_else(|| Owner::Other(stated.clone()), Owner::Listed)
    }

    /// For someone who isn't on the roster, and has handed in another student's copy.
    fn borrowed(&self, sender: &str, stated: &Student) -> Owner {
        let unlisted = if self.roster.is_some() { ", who isn't on the roster" } else { "" };
        let reason = format!(
            "It was handed in by {sender}{unlisted}, but it is the copy that was made for {}.",
            stated.name
        );
        Owner::Disputed { candidates: vec![], reason }
    }

    fn one_of(&self, places: Vec<usize>) -> Owner {
        if let [place] = places[..] {
            return Owner::Listed(place);
        }
        let students =
            self.roster.iter().flat_map(|roster| places.iter().map(|&place| &roster.students[place]));
        let names = listed(students.map(|Student { id, name }| format!("{name} ({id})")), "or");
        Owner::Disputed { reason: format!("It could belong to {names}."), candidates: places }
    }

    /// Two of a site's accounts are two people, so they can't both be one student.
    fn part_namesakes(&self, origins: &mut [Origin]) {
        let student = |origin: &Origin| match (&origin.owner, &self.roster) {
            (Owner::Listed(place), Some(roster)) => Some(roster.students[*place].id.clone()),
            (Owner::Other(student), _) => Some(student.id.clone()),
            _ => None,
        };
        let mut accounts: HashMap<(String, Site), BTreeSet<String>> = HashMap::new();
        for origin in origins.iter().filter(|_| self.only.is_none()) {
            // Blackboard's id starts with the name of the assignment, of which there may be two.
            let sender = origin.sender.as_ref().filter(|sender| sender.site != Site::Blackboard);
            if let Some((student, sender)) = student(origin).zip(sender) {
                accounts.entry((student, sender.site)).or_default().insert(sender.id.clone());
            }
        }
        for origin in origins {
            let Some((student, sender)) = student(origin).zip(origin.sender.as_ref()) else { continue };
            let is_certain =
                self.roster.as_ref().is_some_and(|it| it.with_account(sender.site, &sender.id).is_some());
            if accounts.get(&(student, sender.site)).is_some_and(|ids| ids.len() > 1) && !is_certain {
                let candidates = if let Owner::Listed(place) = origin.owner { vec![place] } else { vec![] };
                let reason = format!(
                    "Two people called {} handed work in, and nothing tells them apart.",
                    sender.name
                );
                (origin.owner, origin.note) = (Owner::Disputed { candidates, reason }, None);
            }
        }
    }

    fn note(
        &self,
        owner: &Owner,
        is_confirmed: bool,
        stated: Option<&Student>,
        copy: Option<&str>,
    ) -> Option<String> {
        let student = match (owner, &self.roster) {
            (Owner::Disputed { .. }, _) => return None,
            (Owner::Listed(place), Some(roster)) => &roster.students[*place],
            (_, Some(_)) => return Some("This matches nobody on the roster.".into()),
            (Owner::Other(student), None) => student,
            _ => return None,
        };
        let stated = stated?;
        // Only their ids tell namesakes apart.
        let called = |it: &Student| match stated.name == student.name {
            true => format!("{} ({})", it.name, it.id),
            false => it.name.clone(),
        };
        match stated {
            stated if Some(&*stated.id) != copy => Some(format!(
                "This file was made for {}. It is marked against the numbers that {} was given.",
                called(stated),
                called(student)
            )),
            stated => (!is_confirmed).then(|| {
                format!(
                    "This is the copy that was made for {}, though the file's name doesn't say so.",
                    stated.name
                )
            }),
        }
    }
}

/// The places on the roster that the site's sender fits.
fn listed_as(sender: &Sender, roster: &Roster) -> Vec<usize> {
    if let Some(place) = roster.with_account(sender.site, &sender.id) {
        return vec![place];
    }
    let mut by_id = usernames(&sender.id).map(|username| roster.with_id(username));
    let by_id = by_id.find(|places| !places.is_empty()).unwrap_or_default();
    // A namesake whose number the roster has, and gives differently, is someone else.
    let is_other = |&place: &usize| match sender.site {
        Site::Moodle => !roster.listings[place].participant.is_empty(),
        Site::Canvas => !roster.listings[place].canvas.id.is_empty(),
        Site::Blackboard => false,
    };
    // Some Moodle sites put a username before or after the name.
    let (first, last) =
        (sender.name.split_once(' '), sender.name.rsplit_once(' ').map(|(name, id)| (id, name)));
    let with_username = [first, last].into_iter().flatten().flat_map(|(id, name)| {
        roster.with_id(id).into_iter().filter(move |place| roster.with_name(name).contains(place))
    });
    let named =
        Some(roster.called(&sender.name)).filter(|it| !it.is_empty()).unwrap_or(with_username.collect());
    let named = Vec::from_iter(named.into_iter().filter(|place| !is_other(place)));
    // The site's own number may equal somebody's id by chance, so it only chooses among namesakes.
    match (sender.site, &by_id[..]) {
        (Site::Blackboard, [_, ..]) => by_id,
        (Site::Canvas, [place]) if named.contains(place) => by_id,
        _ => named,
    }
}

/// Each ending of `Homework 1_a_lee` that could be a username, the longest first.
fn usernames(id: &str) -> impl Iterator<Item = &str> {
    let endings = id.match_indices('_').map(|(at, _)| &id[at + 1..]);
    endings.chain((!id.contains('_')).then_some(id))
}
