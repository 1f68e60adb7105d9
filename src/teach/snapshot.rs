//! The `#>` lines under a statement: finding, matching and writing them.

use std::ops::Range;

use crate::syntax::SNAPSHOT;

/// A line that stands for any lines.
const ANY_LINES: &str = "...";

/// The `#>` lines that follow a line of a script.
pub(super) struct Snapshot<'a> {
    /// From the end of the script's line to the end of the last `#>` line, without its line break.
    pub place: Range<usize>,
    pub lines: Vec<&'a str>,
}

impl<'a> Snapshot<'a> {
    /// The snapshot under the line that ends at `line_end`. It has no lines if there is none.
    pub fn after(text: &'a str, line_end: usize) -> Self {
        let mut snapshot = Self { place: line_end..line_end, lines: vec![] };
        loop {
            let rest = &text[snapshot.place.end..];
            let Some(next) = ["\r\n", "\n", "\r"].iter().find_map(|line_break| rest.strip_prefix(line_break))
            else {
                return snapshot;
            };
            let line = &next[..next.find(['\r', '\n']).unwrap_or(next.len())];
            let Some(content) = line.trim_start().strip_prefix(SNAPSHOT) else { return snapshot };
            snapshot.lines.push(content.strip_prefix(' ').unwrap_or(content).trim_end());
            snapshot.place.end = text.len() - next.len() + line.len();
        }
    }

    pub fn matches(&self, printed: &[&str]) -> bool {
        let mut runs = self.lines.split(|line| line.trim() == ANY_LINES);
        let Some(rest) = runs.next().and_then(|first| printed.strip_prefix(first)) else { return false };
        let Some(last) = runs.next_back() else { return rest.is_empty() };
        let after = |rest: &'_ [&str], run: &[&str]| {
            (0..=rest.len()).find(|&at| rest[at..].starts_with(run)).map(|at| at + run.len())
        };
        runs.try_fold(0, |used, run| Some(used + after(&rest[used..], run)?))
            .is_some_and(|used| rest[used..].ends_with(last))
    }
}

/// `printed` as the text that takes a snapshot's place.
pub(super) fn written(printed: &[&str], indent: &str, line_break: &str) -> String {
    let space = |line: &str| if line.is_empty() { "" } else { " " };
    printed.iter().map(|line| format!("{line_break}{indent}{SNAPSHOT}{}{line}", space(line))).collect()
}
