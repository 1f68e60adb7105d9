//! Finds the rows whose figures are statistics of the people beside them, and weighs how sure that is.
//!
//! Summaries come in runs, such as `Mean` and `SD`. Wherever one may start, every start and end nearby is weighed by
//! its [`odds`], and a row's own odds are those of the runs that hold it against those that don't.

use std::ops::Range;

use foldhash::HashSet;
use rayon::prelude::*;

use super::block::{Block, CLASS, CROWD, Match, Walk};
use super::figures::Figures;
use super::findings::{Finding, Findings};
use super::grid::{Grid, Role};
use super::odds;
use super::tally::Statistic;
use super::words::{Ambiguity, Meaning};
use crate::data::read::problem::shown;

/// Summary rows that stand together, at most.
const LONGEST_RUN: usize = 16;

// The odds from which a row is left out, asked about, or kept with a note.
const SURE: f64 = 3_000.0;
const DOUBTFUL: f64 = 60.0;
const NOTABLE: f64 = 0.1;
/// Below these odds, a row doesn't start a run or carry one on.
const NEGLIGIBLE: f64 = 1e-3;
/// What it adds to the odds that a label has stood beside a summary before.
const KNOWN_LABEL: f64 = 1e4;

/// One row of a run.
#[derive(Clone, Copy)]
struct Member {
    matched: Option<Match>,
    /// What its looks and figures add to the odds of the run.
    odds: f64,
}

/// That the rows at some positions summarise the block before them.
struct Run {
    positions: Range<usize>,
    members: Vec<Member>,
    odds: f64,
}

struct Search<'a, 'f> {
    walk: Walk<'a>,
    findings: &'f mut Findings,
    /// The people since the last summary, since the last blank line, and from the start.
    blocks: [Block; 3],
    /// The position after the last summary, until a person follows it.
    after_summary: Option<usize>,
    /// The first position that hasn't been judged.
    judged: usize,
    /// The position after the last row that may be a person.
    end: usize,
    /// The labels of the summaries that were found, with `None` for rows that have no label.
    labels: HashSet<Option<&'a str>>,
    /// The rows that have a sign or an unusual figure, ascending.
    marked: &'f [usize],
    /// The labels that several rows have. In a long table they aren't counted, and any label may repeat.
    repeated: &'f Option<HashSet<&'a str>>,
}

pub fn find(grid: &Grid, findings: &mut Findings) {
    let mut marked: Vec<usize> = grid.signs.keys().copied().collect();
    if !grid.has_ids {
        // Every row within a class of an end or of a summary is examined anyway, but not those after a blank line.
        let people = if grid.gaps.is_empty() && grid.rows > CROWD { CLASS } else { 0 };
        let unusual = |figures: &Figures| figures.unusual_rows(people);
        match grid.rows > 10 * CROWD {
            true => marked.par_extend(grid.figures.par_iter().flat_map_iter(unusual)),
            false => marked.extend(grid.figures.iter().flat_map(unusual)),
        }
        marked.extend(grid.gaps.iter().flat_map(|&row| [row.saturating_sub(1), row.min(grid.rows - 1)]));
    }
    marked.sort_unstable();
    let repeated = (!grid.has_ids && grid.rows <= 10 * CROWD).then(|| {
        let mut seen = HashSet::default();
        (0..grid.rows).filter_map(|row| grid.label(row)).filter(|label| !seen.insert(*label)).collect()
    });
    for is_upward in [false, true] {
        let walk = Walk { grid, is_upward };
        // A summary may stand just before the row that draws attention, as `Median` does above `Mean`.
        let near = marked.iter().map(|&row| walk.row(row)).flat_map(|at| at.saturating_sub(3)..=at);
        let ends = (0..CLASS.min(grid.rows)).chain(grid.rows.saturating_sub(LONGEST_RUN)..grid.rows);
        let mut tried: Vec<usize> = near.chain(ends.filter(|_| !grid.has_ids)).collect();
        tried.sort_unstable();
        tried.dedup();
        let end =
            (0..grid.rows).rfind(|&position| !findings.aside[walk.row(position)]).map_or(0, |at| at + 1);
        let (blocks, labels) = (std::array::from_fn(|_| Block::starting_at(0)), HashSet::default());
        let mut search = Search {
            walk,
            findings,
            blocks,
            after_summary: None,
            judged: 0,
            end,
            labels,
            marked: &marked,
            repeated: &repeated,
        };
        for position in tried {
            search.go_on_to(position);
        }
        search.go_on_to(grid.rows);
    }
}

impl<'a> Search<'a, '_> {
    /// Examines a position, and before it any that are near enough to the last summary to close another class.
    fn go_on_to(&mut self, goal: usize) {
        while self.judged <= goal && self.judged < self.walk.grid.rows {
            let start = self.after_summary.unwrap_or(self.blocks[0].start);
            let position = if start > 0 && self.judged <= start + CLASS { self.judged } else { goal };
            let is_person = |position: usize| !self.findings.aside[self.walk.row(position)];
            if let Some(start) = self.after_summary.take_if(|start| (*start..position).any(is_person)) {
                self.blocks[0] = Block::starting_at(start);
            }
            self.judged = position + 1;
            if position < self.walk.grid.rows && self.may_be_summary(position) {
                self.examine(position);
            }
        }
    }

    fn may_be_summary(&self, position: usize) -> bool {
        let (grid, row) = (self.walk.grid, self.walk.row(position));
        let is_labelled = odds::label_of(grid, row).is_some();
        !self.findings.is_left_out(row) && !grid.signs(row).is_guarded && (is_labelled || !grid.has_id(row))
    }

    /// Weighs the runs that start at a position, and then those that start inside them.
    fn examine(&mut self, position: usize) {
        let section = self.walk.section_start(position).max(self.blocks[0].start);
        if section != self.blocks[1].start {
            self.blocks[1] = Block::starting_at(section);
        }
        let mut blocks = std::mem::replace(&mut self.blocks, std::array::from_fn(|_| Block::starting_at(0)));
        let mut runs = self.runs_from(position, &mut blocks);
        self.blocks = blocks;
        let is_plain = self.findings.aside[self.walk.row(position)];
        if !is_plain && runs.iter().all(|run| run.odds < NEGLIGIBLE) {
            return;
        }
        // These tallies run ahead over rows that may yet prove to be summaries.
        let (mut ahead, mut end) = (self.blocks.clone(), position + 1);
        for start in position + 1..position + LONGEST_RUN {
            end = runs
                .iter()
                .filter(|run| run.odds >= NEGLIGIBLE)
                .fold(end, |end, run| end.max(run.positions.end));
            if start >= end {
                break;
            }
            runs.extend(self.runs_from(start, &mut ahead));
        }
        self.judge(position..end, &runs);
    }

    fn runs_from(&self, start: usize, blocks: &mut [Block; 3]) -> Vec<Run> {
        let (mut runs, starts) = (vec![], blocks.each_ref().map(|block| block.start));
        let is_possible = self.may_start_run(start);
        for (which, block) in blocks.iter_mut().enumerate() {
            block.end = start;
            if !is_possible || starts[..which].contains(&block.start) {
                continue;
            }
            let (members, mut joint) = (self.members(block), 1.0);
            for (position, member) in (start..).zip(&members) {
                joint *= member.odds
                    * if position > start { odds::by_neighbours(self.walk, position) } else { 1.0 };
                let (positions, is_last) = (start..position + 1, position + 1 >= self.end);
                let members = members[..positions.len()].to_vec();
                let odds = (joint * odds::by_place(self.walk, start, positions.end, is_last)).min(1e200);
                let again =
                    if is_last || joint < 0.1 { 1.0 } else { self.by_repeats(&positions, block.start) };
                // People in sorted or grouped data often hold some statistic of their neighbours.
                let is_marked =
                    |(at, member): (usize, &Member)| odds::stands_out(self.walk, at, member.matched);
                if is_last
                    || again > 100.0
                    || self.walk.follows_gap(positions.end)
                    || (start..).zip(&members).any(is_marked)
                {
                    runs.push(Run { positions, members, odds: odds * again });
                }
            }
        }
        runs
    }

    /// Whether any run from here could stand out by more than its figures. If none could, they needn't be checked.
    fn may_start_run(&self, start: usize) -> bool {
        let (walk, grid) = (self.walk, self.walk.grid);
        let is_marked = |position: usize| {
            let row = walk.row(position);
            self.marked.binary_search(&row).is_ok() || grid.rows > CROWD && grid.has_unusual_figure(row)
        };
        let may_repeat = |label: &str| self.repeated.as_ref().is_none_or(|repeated| repeated.contains(label));
        grid.has_ids
            || start + LONGEST_RUN >= self.end
            || grid.label(walk.row(start)).is_some_and(may_repeat)
            || (start..start + LONGEST_RUN)
                .any(|at| walk.follows_gap(at + 1) || odds::stands_out(walk, at, None) || is_marked(at))
    }

    /// The rows after a block, for as long as each may be another of its statistics.
    fn members(&self, block: &mut Block) -> Vec<Member> {
        let (walk, grid, mut members) = (self.walk, self.walk.grid, Vec::<Member>::new());
        for position in (block.end..grid.rows).take(LONGEST_RUN).take_while(|&at| self.may_be_summary(at)) {
            let (row, word) = (walk.row(position), odds::label_of(grid, walk.row(position)));
            let is_unmarked =
                || word.is_none() && grid.signs(row).unlike.is_none() && grid.label(row).is_none();
            if block.end - block.start > CROWD && is_unmarked() && !grid.has_unusual_figure(row) {
                break;
            }
            let is_cheap = block.end - block.start <= CLASS || position + LONGEST_RUN >= grid.rows;
            let is_worth_trying = |&statistic: &Statistic| {
                let is_named = word
                    .is_some_and(|word| word.meaning.fits(statistic) && word.ambiguity < Ambiguity::Often);
                statistic != Statistic::Median || is_cheap || is_named
            };
            let statistics = Statistic::ALL.into_iter().filter(is_worth_trying);
            let matches = statistics.filter_map(|it| block.matches(walk, &self.findings.aside, row, it));
            // Nobody sums up one or two people without saying so.
            let matches = matches.filter(|it| it.people > 2 || word.is_some());
            // A rounded mean and the median may coincide, so a statistic that the run has already is only less likely.
            let is_taken = |it: &Match| {
                members.iter().any(|other| other.matched.is_some_and(|other| other.statistic == it.statistic))
            };
            let best = matches
                .map(|it| (odds::by_match(word, &it) * if is_taken(&it) { 0.1 } else { 1.0 }, it))
                .max_by(|a, b| a.0.total_cmp(&b.0));
            let by_figures = best.map_or(0.0, |(odds, _)| odds).max(odds::by_mismatch(grid, row));
            let is_known = self.labels.contains(&grid.label(row)) && word.is_none() && !grid.has_id(row);
            let odds = by_figures * odds::by_looks(grid, row) * if is_known { KNOWN_LABEL } else { 1.0 };
            if odds < NEGLIGIBLE {
                break;
            }
            members.push(Member { matched: best.map(|(_, matched)| matched), odds });
        }
        members
    }

    /// What it adds to the odds of a run if its labels come again after later blocks of people, beside their statistics.
    fn by_repeats(&self, run: &Range<usize>, block_start: usize) -> f64 {
        let (walk, grid, size) = (self.walk, self.walk.grid, run.start - block_start);
        if size > CROWD
            || grid.naming_columns == 0
                && grid.signs(walk.row(run.start)).unlike.is_none()
                && grid.label(walk.row(run.start)).is_none()
        {
            return 1.0;
        }
        let labels = |start: usize| (start..start + run.len()).map(|at| grid.label(walk.row(at)));
        let (mut start, mut odds) = (run.end, 1.0_f64);
        while odds < 1e12 {
            let mut later = (start + 2..(grid.rows + 1).saturating_sub(run.len())).take(10 * size + 50);
            let Some(again) = later.find(|&at| labels(at).eq(labels(run.start))) else { break };
            let mut block = Block::starting_at(start);
            block.end = again;
            let members = self.members(&mut block);
            let Some(members) =
                members.get(..run.len()).filter(|all| all.iter().all(|it| it.matched.is_some()))
            else {
                break;
            };
            start = again + run.len();
            // Few people share a name, and fewer stand where the table ends.
            let by_place = if start >= self.end { 10.0 * size as f64 } else { 10.0 };
            odds *= members.iter().map(|member| member.odds.min(1e6)).product::<f64>() * by_place;
        }
        odds.max(1.0)
    }

    fn judge(&mut self, positions: Range<usize>, runs: &[Run]) {
        let weighed = Vec::from_iter(positions.clone().map(|position| {
            let (with, without): (Vec<&Run>, Vec<&Run>) =
                runs.iter().partition(|run| run.positions.contains(&position));
            let total = |runs: &[&Run]| runs.iter().map(|run| run.odds).sum::<f64>();
            // The mean of a class and the mean of everyone may stand together, so each row has its own best block.
            let members = with.iter().map(|run| run.members[position - run.positions.start]);
            let matched = members.max_by(|a, b| a.odds.total_cmp(&b.odds)).and_then(|member| member.matched);
            (total(&with) / (1.0 + total(&without)), matched)
        }));
        let has_summary = weighed.iter().any(|(odds, matched)| *odds >= SURE && matched.is_some());
        self.judged = positions.end;
        for (position, (odds, matched)) in positions.zip(weighed) {
            let row = self.walk.row(position);
            let Some(finding) = self.finding(row, odds, matched, has_summary) else {
                if self.after_summary == Some(position) {
                    // What follows has a new block to be checked against.
                    self.judged = position + 1;
                    return;
                }
                continue;
            };
            if !matches!(finding, Finding::Kept(_)) {
                self.after_summary = Some(position + 1);
                self.labels.extend(matched.map(|_| self.walk.grid.label(row)));
            }
            self.findings.add(row, finding);
        }
    }

    fn finding(
        &self,
        row: usize,
        odds: f64,
        matched: Option<Match>,
        is_beside_summary: bool,
    ) -> Option<Finding> {
        let (grid, word) = (self.walk.grid, odds::label_of(self.walk.grid, row));
        let is_plain = word.is_some_and(|word| word.ambiguity == Ambiguity::Never) && !grid.has_id(row);
        let Some(Match { statistic, people, .. }) = matched else {
            let Some(word) = word else {
                return (odds >= DOUBTFUL && is_beside_summary)
                    .then(|| Finding::Doubtful("it stands among the summaries".into()));
            };
            let label = shown(grid.label(row)?);
            let is_unchecked = word.meaning == Meaning::OtherSummary || !grid.has_figures(row);
            return match odds {
                SURE.. if (is_unchecked || is_plain) && is_beside_summary => Some(Finding::Summary),
                DOUBTFUL.. => Some(Finding::Doubtful(format!(
                    "it is labelled {label}, but its figures don't follow from the other rows"
                ))),
                _ => is_plain.then(|| Finding::Kept(format!("it is labelled {label}"))),
            };
        };
        let side = if self.walk.is_upward { "below" } else { "above" };
        let cause = format!("it holds the {} of the rows {side} it", statistic.name());
        let is_named = word.is_some_and(|word| word.meaning.fits(statistic));
        // Someone who missed a test is at times given the mean of the others, and keeps their number in the list.
        let is_numbered =
            grid.signs(row).unlike.is_none() && grid.columns.iter().any(|it| it.role == Role::RowNumbers);
        let may_be_imputed = statistic == Statistic::Mean && is_numbered && !is_named;
        match odds {
            _ if is_plain && is_named && (people > 1 || odds >= SURE) => Some(Finding::Summary),
            SURE.. if !may_be_imputed && people > 1 => Some(Finding::Summary),
            DOUBTFUL.. => Some(Finding::Doubtful(cause)),
            // A file with a summary or a nameless row is no clean file, so a question costs less.
            1.0.. if is_beside_summary => Some(Finding::Doubtful(cause)),
            3.0.. if grid.signs(row).is_nameless => Some(Finding::Doubtful(cause)),
            _ => (odds >= NOTABLE
                || is_plain
                || grid.signs(row).is_nameless && odds >= NOTABLE * grid.rows as f64 / 1_000.0)
                .then_some(Finding::Kept(cause)),
        }
    }
}
