//! Exercises from the teacher's file to the gradebook.

mod adjusting;
mod class;
mod handouts;
mod lessons;
mod marking;
mod moodle;
mod quizzes;
mod sites;
mod uploads;
mod xml;

use truescore::Engine;
use truescore::teach::{Exercise, Mark};

fn exercise(text: &str) -> Exercise {
    Exercise::read(Engine::in_folder("examples"), "exercise", text)
}

fn marks(exercise: &Exercise, submission: &str) -> Vec<Mark> {
    exercise.mark(submission, None, &exercise.key(None).unwrap()).0
}

fn points(marks: &[Mark]) -> Vec<f64> {
    marks.iter().map(|mark| mark.points).collect()
}

fn handout(exercise: &Exercise) -> String {
    exercise.handout(&exercise.copy(None).unwrap(), None, "copy.stat")
}
