//! Lessons in their order: the built-in ones, or a teacher's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Exercise, Key, Part, Task, plain, written_out};
use crate::Engine;
use crate::diagnostic::Diagnostic;
use crate::engine::{Defined, Ending};
use crate::host::{Host, Progress};
use crate::present::Block;
use crate::syntax::tree::StatementKind;
use crate::text::text;
use crate::value::{Cell, show};

const BUILT_IN_NAME: &str = "built-in";

macro_rules! lessons {
    ($($name:literal)+) => { &[$(($name, include_str!(concat!("../../examples/course/", $name, ".stat")))),+] };
}

/// The name and the text of each file in `examples/course`. A test fails if one is missing here.
const BUILT_IN: &[(&str, &str)] = lessons!(
    "01-first-steps" "02-spread" "03-standard-scores" "04-norms"
    "05-probable-error" "06-sampling-error" "07-differences" "08-correlation"
    "09-correlation-traps" "10-restricted-range" "11-correlation-and-cause" "12-other-coefficients"
    "13-regression" "14-error-of-estimate" "15-comparing-groups" "16-true-scores"
    "17-retest-and-raters" "18-test-length" "19-alpha-and-items" "20-error-of-measurement"
    "21-gaps-and-change" "22-validity" "23-criterion-validity" "24-base-rates"
    "25-cut-offs" "26-factors" "27-item-response-theory" "28-interactions"
    "29-follow-up-tests" "30-power" "31-generalisability" "32-confirmatory-factors"
    "33-item-banks" "34-linking-and-equating" "35-weights-and-clusters"
);

#[derive(Clone)]
pub struct Course {
    /// What its progress is kept under.
    pub name: String,
    pub lessons: Vec<Lesson>,
}

#[derive(Clone)]
pub struct Lesson {
    /// What its progress is kept under: its file's name, without the number and the ending.
    pub name: String,
    /// Or why its file can't be read.
    pub exercise: Result<Arc<Exercise>, String>,
}

impl Course {
    /// `host` gives the files that the learner loads.
    pub fn built_in(host: Arc<dyn Host>) -> Self {
        let read = |&(file, text): &(&str, &str)| {
            let file = format!("{file}.stat");
            (file.clone(), Ok(Exercise::read(Engine::new(host.clone()).interactive(), &file, text)))
        };
        Self::new(BUILT_IN_NAME.into(), BUILT_IN.iter().map(read).collect())
    }

    /// The places of the lessons that can't be read or run. The built-in ones are tested, and needn't be tried.
    pub fn broken(&self, progress: Arc<Progress>) -> BTreeSet<usize> {
        let works = |&place: &usize| {
            self.name == BUILT_IN_NAME
                || self.lessons[place]
                    .exercise
                    .clone()
                    .is_ok_and(|exercise| Worked::new(exercise, progress.clone()).is_ok())
        };
        (0..self.lessons.len()).filter(|place| !works(place)).collect()
    }

    /// Puts the files in order of their names, with 2 before 10.
    pub fn new(name: String, mut files: Vec<(String, Result<Exercise, String>)>) -> Self {
        files.sort_by_cached_key(|(file, _)| sort_key(file));
        let mut taken = BTreeSet::new();
        let lesson = |(file, exercise): (String, Result<Exercise, String>)| {
            let stem = file.strip_suffix(".stat").unwrap_or(&file);
            let short = stem.trim_start_matches(|c: char| c.is_ascii_digit() || "-_. ".contains(c));
            let name =
                [short, stem].into_iter().find(|name| !name.is_empty() && taken.insert(name.to_string()));
            Lesson { name: name.unwrap_or(&file).into(), exercise: exercise.map(Arc::new) }
        };
        Self { name, lessons: files.into_iter().map(lesson).collect() }
    }
}

fn sort_key(file: &str) -> Vec<String> {
    let letters: Vec<char> = file.to_lowercase().chars().collect();
    let padded = |run: &[char]| match run[0].is_ascii_digit() {
        true => format!("{:0>20}", String::from_iter(run)),
        false => String::from_iter(run),
    };
    letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(padded).collect()
}

impl Lesson {
    pub fn title(&self) -> &str {
        self.exercise.as_ref().ok().and_then(|exercise| exercise.title()).unwrap_or(&self.name)
    }

    pub fn task_names(&self) -> impl Iterator<Item = &str> {
        self.exercise.iter().flat_map(|exercise| &exercise.tasks).map(|task| &*task.name)
    }
}

/// A lesson that has been run from start to end, before any learner could touch it.
pub struct Worked {
    pub exercise: Arc<Exercise>,
    pub key: Key,
    /// How each part ended, unless it is prose.
    pub endings: Vec<Option<Ending>>,
    /// The engine before each part, and after the last.
    pub engines: Vec<Engine>,
}

impl Worked {
    pub fn new(exercise: Arc<Exercise>, progress: Arc<Progress>) -> Result<Self, Vec<Diagnostic>> {
        let (first, places) =
            (exercise.engine.clone().reporting_to(progress), exercise.places_with_results());
        let (mut engines, mut after) = (vec![first.clone()], vec![]);
        let (key, ended) = exercise.run_for_key(first, &places, &mut |engine| after.push(engine.clone()))?;
        let mut run: BTreeMap<usize, _> = places.into_iter().zip(ended.into_iter().zip(after)).collect();
        let mut endings = vec![];
        for (at, part) in exercise.parts.iter().enumerate() {
            let (ending, engine) = exercise.place_of(part).and_then(|place| run.remove(&place)).unzip();
            endings.push(ending);
            engines.push(engine.unwrap_or_else(|| engines[at].clone()));
        }
        Ok(Self { exercise, key, endings, engines })
    }

    /// As [`Exercise::part_of`].
    pub fn part_of(&self, task: usize) -> usize {
        self.exercise.part_of(task)
    }

    /// The first of the parts that lead up to a task.
    pub fn start_of(&self, task: usize) -> usize {
        task.checked_sub(1).map_or(0, |earlier| self.part_of(earlier) + 1)
    }

    /// The parts before `end` that give a task its table, and the values that it uses or mentions.
    pub fn givens(&self, task: usize, end: usize) -> Vec<usize> {
        let (Exercise { parts, tasks, .. }, place) = (&*self.exercise, self.part_of(task));
        let Some(Task { rests_on, .. }) = tasks.get(task) else { return vec![] };
        let is_needed = |name: &str| {
            let quoted = format!("`{name}`");
            let mentions = |part: &Part| matches!(part, Part::Prose(prose) if prose.contains(&quoted));
            rests_on.contains(name) || parts[self.start_of(task)..place].iter().any(mentions)
        };
        let is_given = |&part: &usize| {
            self.exercise.statement_of(&parts[part]).is_some_and(|statement| match &statement.kind {
                StatementKind::Set(_) => true,
                kind if kind.changes_table() => true,
                StatementKind::Fn(function) => is_needed(&function.name.text),
                other => other.value_name().is_some_and(|name| is_needed(&name.text)),
            })
        };
        (0..end).filter(is_given).collect()
    }

    /// What a learner would type to do as a part of the lesson does.
    pub fn as_input(&self, part: usize) -> Option<String> {
        let (statement, sources) =
            (self.exercise.statement_of(&self.exercise.parts[part])?, self.exercise.sources());
        Some(match &statement.kind {
            StatementKind::Task { answer, .. } => {
                format!("let {}", sources.text(answer.name.span.to(answer.value.span)))
            }
            _ => sources.text(statement.span).into(),
        })
    }

    /// What a part prints, with the value of a name that the learner couldn't foresee.
    pub fn document(&self, part: usize) -> Vec<Block> {
        let statement = self.exercise.statement_of(&self.exercise.parts[part]);
        let (Some(statement), Some(Ending::Done(output))) = (statement, &self.endings[part]) else {
            return vec![];
        };
        let is_unforeseeable = |defined: &&Defined| match statement.kind {
            StatementKind::Let(_) => defined.is_random,
            _ => matches!(statement.kind, StatementKind::Task { .. }),
        };
        let value = output.defined.as_deref().filter(is_unforeseeable).and_then(single);
        let named = statement.kind.value_name().zip(value);
        let value = named.map(|(name, value)| Block::Figures(vec![text!("{} = {value}", name.text)]));
        output.document(false).into_iter().chain(value).collect()
    }

    /// Whether a later task builds on the answer to this one.
    pub fn is_built_on(&self, task: usize) -> bool {
        let tasks = &self.exercise.tasks;
        tasks[task + 1..].iter().any(|later| later.rests_on.contains(&tasks[task].name))
    }
}

fn single(defined: &Defined) -> Option<String> {
    match plain(&defined.outcome.value).as_cell() {
        Some(Cell::Number(number)) => Some(defined.digits.plain(*number)),
        Some(other) => Some(show::literal(other)),
        None => written_out(defined).filter(|values| defined.is_random && !values.contains('\n')),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lessons_are_in_the_order_of_their_numbers_and_have_names_of_their_own() {
        let files = ["10-review.stat", "2-review.stat", "03.stat", "1_Start.stat"];
        let course = Course::new("x".into(), files.map(|file| (file.into(), Err(String::new()))).into());
        let names: Vec<&str> = course.lessons.iter().map(|lesson| &*lesson.name).collect();
        assert_eq!(names, ["Start", "review", "03", "10-review"]);
    }
}
