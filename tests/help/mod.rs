//! Requests to `help` in people's own words. A model wrote the requests and their answers.
//!
//! Each line of the files here is `request → pages`, where any of the pages is one that a teacher would point to.
//! `cargo test --test all help:: -- --nocapture` prints how many lead there, and lists the others.

use truescore::library::help::{self, COLLECTIONS};
use truescore::present::Block;

use crate::support::project::assert_none;

/// The pages that a request shows, or else those that it lists.
fn leads_to(request: &str) -> Vec<String> {
    let (blocks, topics) = (help::page(Some(request)), help::topics());
    let (mut shown, mut listed) = (vec![], vec![]);
    for block in blocks {
        match block {
            Block::Heading(name) => shown.push(name.to_string()),
            Block::Terms(terms) => listed.extend(terms.into_iter().map(|(name, _)| name)),
            _ => {}
        }
    }
    shown.retain(|name| topics.contains(&&**name));
    if shown.is_empty() { listed } else { shown }
}

/// How many requests have a right page first, and how many have one among the first three.
fn hits(file: &str) -> [usize; 2] {
    let (mut hits, topics) = ([0; 2], help::topics());
    let requests = Vec::from_iter(file.lines().filter_map(|line| line.split_once(" → ")));
    for (request, right) in &requests {
        let (right, found) = (Vec::from_iter(right.split(", ")), leads_to(request));
        assert!(right.iter().all(|page| topics.contains(page)), "{request}: no such page");
        let place = found.iter().take(3).position(|page| right.contains(&&**page));
        hits = [hits[0] + usize::from(place == Some(0)), hits[1] + usize::from(place.is_some())];
        if place != Some(0) {
            println!("{request}: wanted {right:?}, found {found:?}");
        }
    }
    println!("of {}: {} first, {} among three", requests.len(), hits[0], hits[1]);
    hits
}

#[test]
fn the_requests_that_the_search_was_tuned_on() {
    let [first, among_three] = hits(include_str!("first.txt"));
    assert!(first >= 120 && among_three >= 128);
}

#[test]
fn new_requests() {
    let [first, among_three] = hits(include_str!("second.txt"));
    assert!(first >= 30 && among_three >= 41);
}

#[test]
fn a_call_leads_to_its_function() {
    assert_eq!(leads_to("t_test(x by g"), ["t_test"]);
    assert_eq!(leads_to("cor(x, y")[0], "r");
}

#[test]
fn the_forms_and_spellings_of_a_word_find_the_same_pages() {
    assert_eq!(leads_to("standardising my scores"), leads_to("standardize my score"));
    assert_eq!(leads_to("are the raters reliable"), leads_to("the rater's reliability, please"));
}

#[test]
fn the_first_page_has_every_task_and_each_task_leads_to_pages() {
    let (topics, first) = (help::topics(), help::page(None));
    let Some(Block::Terms(offered)) = first.get(1) else { panic!("the tasks come first") };
    let tasks = &COLLECTIONS.iter().find(|collection| collection.name == "tasks").unwrap().articles;
    assert_eq!(offered.len(), tasks.len());
    for ((line, _), task) in offered.iter().zip(tasks) {
        assert_eq!(leads_to(line.strip_prefix("help ").unwrap()), [task.name]);
        assert!(task.questions().next().is_some(), "{line} lists nothing");
        let unknown = task.questions().filter(|(page, _)| !topics.contains(&&**page));
        assert_none(unknown.map(|(page, _)| format!("{line}: there is no page on `{page}`")));
    }
}
