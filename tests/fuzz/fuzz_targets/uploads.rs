//! Whatever is handed in is marked or listed for review, and the gradebook and the feedback can be written.
//!
//! An input is a line with the name of the file, then the file.

#![no_main]

use std::hint::black_box;
use std::io::{self, Cursor};

use truescore::Engine;
use truescore::host::Progress;
use truescore::present::terminal::Terminal;
use truescore::teach::{Authors, Class, Exercise, Gradebook, Keep, Key, Layout, Roster, for_review, unpack};
use truescore_fuzz::{ReadOnly, named_file};

thread_local!(static HOMEWORK: (Exercise, Key) = {
    let text = include_str!("../../../examples/assignment/homework.stat");
    let exercise = Exercise::read(Engine::new(ReadOnly::test_data()), "homework.stat", text);
    let key = exercise.key(None).expect("the example runs");
    (exercise, key)
});

fn grade(exercise: &Exercise, key: &Key, name: &str, file: &[u8]) {
    let roster = || Roster::read(&*ReadOnly::test_data(), "roster.csv").expect("the example has a roster");
    let authors = Authors { roster: file.len().is_multiple_of(2).then(roster), only: None };
    let class = Class { exercise, key, authors, keep: Keep::Latest, on_each_thread: |job| job() };
    let (marked, _) = class.mark(&unpack(name, 0, Cursor::new(file), true), &Progress::default());
    for row in &marked {
        assert!((0.0..=row.possible()).contains(&row.total()));
        black_box((Terminal::PLAIN.render(&row.document(true)), row.json(), row.gradescope()));
    }
    for layout in [Layout::Own, Layout::Moodle, Layout::Canvas] {
        Gradebook::new(&marked, layout, "fuzz").write_csv(&mut io::sink()).expect("nothing can go wrong");
    }
    black_box(Terminal::PLAIN.render(&for_review(&marked)));
    for page in exercise.feedback(key, "fuzz", &marked) {
        let is_inside = page.name.split(['/', '\\']).all(|part| !["", ".."].contains(&part));
        assert!(is_inside, "the page {:?} would lie outside the folder of feedback", page.name);
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((name, file)) = named_file(input) else { return };
    HOMEWORK.with(|(exercise, key)| grade(exercise, key, &name, &file));
});
