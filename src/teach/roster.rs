//! The students of a class, and the names and ids by which each is found.

use std::collections::HashMap;

use super::names::{key, slug, spellings};
use super::sites::Site;
use crate::data::Cells;
use crate::data::read::{Options, read};
use crate::diagnostic::limits::VARIANTS;
use crate::diagnostic::{Code, Fault};
use crate::host::{Host, Progress};
use crate::text::Prose;
use crate::text::words::{code, count, some_of};

/// Headers as [`slug`] writes them, the most telling first.
const ID_HEADERS: [&str; 12] = [
    "id",
    "student-id",
    "studentid",
    "student-number",
    "id-number",
    "sid",
    "username",
    "login",
    "email",
    "email-address",
    "e-mail",
    "student",
];
const NAME_HEADERS: [&str; 4] = ["name", "full-name", "student-name", "student"];
const FIRST_NAME_HEADERS: [&str; 4] = ["first-name", "firstname", "first", "given-name"];
const LAST_NAME_HEADERS: [&str; 5] = ["last-name", "lastname", "last", "surname", "family-name"];
const LONGEST_ID: usize = 60;
const EMAIL_HEADERS: [&str; 4] = ["email", "email-address", "e-mail", "mail"];
/// Further ids, which find a student but never name their copy.
const OTHER_ID_HEADERS: [&str; 3] = ["sis-user-id", "sis-login-id", "user-name"];
/// Rows of Canvas's gradebook that are no students.
const CANVAS_ROWS: [&str; 4] = ["points-possible", "student-test", "test-student", ""];

#[derive(Clone, Debug, PartialEq)]
pub struct Student {
    /// It names their copy and settles their random numbers.
    pub id: String,
    pub name: String,
}

impl Student {
    /// `None` if the id has no letter or digit.
    pub fn new(id: &str, name: &str) -> Option<Self> {
        let id: String = slug(id).chars().take(LONGEST_ID).collect();
        let id = id.trim_end_matches('-').to_string();
        (!id.is_empty()).then(|| Self { id, name: name.trim().into() })
    }
}

/// What else the roster says of a student, as it is written there. What it doesn't say is empty.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub id: String,
    pub email: String,
    /// The number from `Participant 1234` in Moodle's grading worksheet.
    pub participant: String,
    /// The assignment's maximum grade, from the same worksheet.
    pub maximum: Option<f64>,
    pub canvas: CanvasListing,
}

/// From a gradebook that Canvas exported.
#[derive(Clone, Debug, Default)]
pub struct CanvasListing {
    pub id: String,
    pub sis_user_id: String,
    pub sis_login_id: String,
    pub section: String,
}

#[derive(Default)]
pub struct Roster {
    pub students: Vec<Student>,
    /// One for each student.
    pub listings: Vec<Listing>,
    /// What the reader skipped or changed in the file.
    pub notes: Vec<String>,
    /// By the name of their copy.
    copies: HashMap<String, usize>,
    /// By the key of each id, address and spelling of a name.
    ids: Index,
    names: Index,
    accounts: HashMap<(Site, String), usize>,
}

#[derive(Default)]
struct Index(HashMap<String, Vec<usize>>);

impl Index {
    fn add(&mut self, key: String, place: usize) {
        let places = self.0.entry(key).or_default();
        places.extend((places.last() != Some(&place)).then_some(place));
    }

    fn find(&self, text: &str) -> &[usize] {
        Some(key(text))
            .filter(|key| !key.is_empty())
            .and_then(|key| self.0.get(&key))
            .map_or(&[], Vec::as_slice)
    }
}

impl Roster {
    pub fn read(host: &dyn Host, path: &str) -> Result<Self, Fault> {
        let bad = |message: String| Fault::new(Code::BadData, message);
        let options = Options { is_roster: true, ..Options::default() };
        let loaded = read(host, path, &options, &|headers| vec![true; headers.len()], &Progress::default())
            .map_err(|problem| problem.fault)?;
        let column = |headers: &[&str]| {
            let called =
                |header: &&str| loaded.columns.iter().find(|column| slug(&column.header) == **header);
            headers.iter().find_map(called).and_then(|column| column.cells.as_ref())
        };
        let each = |headers: &[&str]| Vec::from_iter(headers.iter().filter_map(|header| column(&[header])));
        let [names, first, last] = [&NAME_HEADERS[..], &FIRST_NAME_HEADERS, &LAST_NAME_HEADERS].map(column);
        let (ids, other_ids, emails) = (each(&ID_HEADERS), each(&OTHER_ID_HEADERS), column(&EMAIL_HEADERS));
        if ids.is_empty() && names.or(last).or(first).is_none() {
            let headers = some_of(loaded.columns.iter().map(|column| code(&column.header)), 5);
            return Err(bad(format!(
                "The roster `{path}` needs a column headed `id` or `name`, and its columns are {headers}."
            )));
        }
        if !(1..=VARIANTS).contains(&loaded.rows) {
            return Err(bad(format!(
                "A roster has from 1 to {} students, and `{path}` has {}.",
                count(VARIANTS),
                count(loaded.rows)
            )));
        }
        let [participants, maximum, id, sis_user_id, sis_login_id, section] =
            ["identifier", "maximum-grade", "id", "sis-user-id", "sis-login-id", "section"]
                .map(|header| column(&[header]));
        let is_from_canvas =
            sis_user_id.or(sis_login_id).is_some() || section.and(column(&["student"])).is_some();
        let canvas_id = column(&["canvas-id"]).or(id.filter(|_| is_from_canvas));
        let mut roster =
            Self { notes: loaded.notes.iter().map(Prose::to_string).collect(), ..Self::default() };
        for row in 0..loaded.rows {
            let text = |cells: Option<&Cells>| cells?.get(row).text().map(String::from);
            let parts: Vec<String> = [first, last].into_iter().filter_map(text).collect();
            let name = text(names).unwrap_or(parts.join(" "));
            if is_from_canvas && CANVAS_ROWS.contains(&&*slug(&name)) {
                continue;
            }
            let own_ids: Vec<String> = ids.iter().filter_map(|ids| text(Some(ids))).collect();
            let id = own_ids.first().unwrap_or(&name).clone();
            let student = Student::new(&id, if name.is_empty() { &id } else { &name }).ok_or_else(|| {
                bad(format!("Student {} of `{path}` has no id with a letter or a digit in it.", row + 1))
            })?;
            if let Some(other) = roster.copies.insert(student.id.clone(), roster.students.len()) {
                let message = format!(
                    "Students {} and {} of `{path}` would both get the copy `{}`.",
                    other + 1,
                    roster.students.len() + 1,
                    student.id
                );
                return Err(bad(message).help("Give each their own value in a column headed `id`."));
            }
            let [email, participant, canvas_id, sis_user_id, sis_login_id, section] =
                [emails, participants, canvas_id, sis_user_id, sis_login_id, section]
                    .map(|it| text(it).unwrap_or_default());
            let listing = Listing {
                email: Some(&sis_login_id)
                    .filter(|login| email.is_empty() && login.contains('@'))
                    .unwrap_or(&email)
                    .clone(),
                participant: participant.trim_start_matches(|c: char| !c.is_ascii_digit()).into(),
                maximum: text(maximum).and_then(|it| it.replace(',', ".").parse().ok()),
                canvas: CanvasListing { id: canvas_id, sis_user_id, sis_login_id, section },
                id,
            };
            // The column `Student` holds names, though it serves as an id where there is no other.
            let others = other_ids.iter().filter_map(|ids| text(Some(ids)));
            let aliases = own_ids.into_iter().filter(|id| *id != name).chain(others).collect();
            roster.add(student, listing, aliases, &name);
        }
        Ok(roster)
    }

    fn add(&mut self, student: Student, listing: Listing, aliases: Vec<String>, name: &str) {
        let place = self.students.len();
        let username = listing.email.split_once('@').map(|(username, _)| username.to_string());
        aliases.into_iter().chain(username).for_each(|alias| self.ids.add(key(&alias), place));
        spellings(name).into_iter().for_each(|spelling| self.names.add(spelling, place));
        for (site, id) in [(Site::Moodle, &listing.participant), (Site::Canvas, &listing.canvas.id)] {
            self.accounts.extend((!id.is_empty()).then(|| ((site, id.clone()), place)));
        }
        self.students.push(student);
        self.listings.push(listing);
    }

    /// The place of the student whose copy has this id.
    pub fn with_copy(&self, id: &str) -> Option<usize> {
        self.copies.get(id).copied()
    }

    /// The places of those who have this id, username or address.
    pub fn with_id(&self, id: &str) -> Vec<usize> {
        self.with_copy(&slug(id)).map_or_else(|| self.ids.find(id).to_vec(), |place| vec![place])
    }

    pub fn with_name(&self, name: &str) -> &[usize] {
        self.names.find(name)
    }

    /// The place of the student whom the roster gives this number of the site's.
    pub fn with_account(&self, site: Site, id: &str) -> Option<usize> {
        self.accounts.get(&(site, id.into())).copied()
    }

    /// The places of those whom a teacher could mean.
    pub fn called(&self, id_or_name: &str) -> Vec<usize> {
        Some(self.with_id(id_or_name))
            .filter(|places| !places.is_empty())
            .unwrap_or(self.with_name(id_or_name).into())
    }
}
