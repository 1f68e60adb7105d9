//! Where raters agree, and which categories they confuse.

use super::kappa::Agreement;
use super::kappa_categories::Coded;
use crate::library::plots::marks::labels;
use crate::library::plots::naming::Largest;
use crate::library::prelude::*;
use crate::stats::kappa::Chance;

pub const MOST_CATEGORIES: usize = 10;
/// Half the side of the largest box, which leaves room for its label.
const LARGEST: f64 = 0.3;
/// The digits that fit beside the boxes of one row.
const ROOM_FOR_COUNTS: usize = 24;

impl Pictured for Agreement {
    fn plot(&self) -> Result<Plot, Fault> {
        let digits = Digits::default();
        let [agreement, chance] =
            [self.exact().observed, self.exact().expected].map(|unlike| digits.percent(1.0 - unlike));
        self.coded.plot(self, &format!(", which holds {agreement} of them where chance would give {chance}"))
    }
}

impl Coded {
    fn commonest(&self) -> Largest {
        let ratings = &self.ratings;
        let size = |(a, b): (&f64, &f64)| ((a + b) * (ratings.n * ratings.raters()) as f64).round() as usize;
        Largest::of(
            &ratings.shares[0].iter().zip(&ratings.shares[1]).map(size).collect::<Vec<_>>(),
            MOST_CATEGORIES,
        )
    }

    /// `diagonal` goes on from "The raters agree on the diagonal".
    pub fn plot(&self, estimate: &dyn Estimator, diagonal: &str) -> Result<Plot, Fault> {
        let (coded, digits, places) = (self, Digits::default(), self.commonest().places);
        let (counts, is_cohen) = (coded.ratings.cross(&places), coded.ratings.chance == Chance::Cohen);
        // Fleiss's raters have no order, so each pair of categories is counted once, below the diagonal.
        let count_at = |row: usize, column: usize| match () {
            _ if is_cohen || row == column => counts[row][column],
            _ if row > column => counts[row][column] + counts[column][row],
            _ => 0,
        };
        let cells = (0..places.len()).flat_map(|row| (0..places.len()).map(move |column| (row, column)));
        let mut cells: Vec<([f64; 2], usize)> =
            cells.map(|(row, column)| ([column as f64, row as f64], count_at(row, column))).collect();
        cells.retain(|&(_, count)| count > 0);
        cells.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let Some(&(_, most)) = cells.first() else {
            return Err(Fault::undefined(format!(
                "The raters use {} categories, and no case has two ratings among the {MOST_CATEGORIES} that could be drawn.",
                count(coded.categories.len())
            )));
        };
        let half = |count: usize| LARGEST * (count as f64 / most as f64).sqrt();
        let names: Vec<String> = places.iter().map(|&place| bare(&coded.categories[place])).collect();
        let [up, across] =
            if is_cohen { [&*coded.names[0], &*coded.names[1]] } else { ["one rating", "the other rating"] };
        let mut panel = Panel::new(Axis::categories(across, names.clone()), Axis::categories(up, names));
        for (series, name) in ["same category", "different categories"].into_iter().enumerate() {
            let own = cells.iter().filter(|([x, y], _)| (x == y) == (series == 0));
            let square = |&(at, count): &([f64; 2], usize)| {
                let [x, y] = at.map(|middle| [middle - half(count), middle + half(count)]);
                Rectangle { x, y }
            };
            let boxes: Vec<Rectangle> = own.map(square).collect();
            if !boxes.is_empty() {
                panel = panel.with_named(name, Mark::Boxes(boxes), Ink::Series(series));
            }
        }
        let has_room = count(most).len() * places.len() <= ROOM_FOR_COUNTS;
        if has_room {
            let counts = cells.iter().map(|&([x, y], number)| ([x + half(number), y], count(number)));
            panel = panel.with(labels(counts), Ink::Guide);
        }
        let mut caption = text!(
            "Each box's area shows how many {} fall in those categories. The raters agree on the diagonal{diagonal}, \
             and {} is {}.",
            if is_cohen { "cases" } else { "pairs of ratings of one case" },
            estimate.name(),
            Shown::of(estimate, digits).value,
        );
        if !has_room {
            caption += text!(" The largest box stands for {}.", count(most));
        }
        if coded.categories.len() > MOST_CATEGORIES {
            let all = count(coded.categories.len());
            caption += text!(" Only the {MOST_CATEGORIES} commonest of the {all} categories are shown.");
        }
        caption += estimate
            .sampling()
            .cases
            .as_ref()
            .map(|cases| text!(" {}", cases_shown(cases)))
            .unwrap_or_default();
        let title = format!("Agreement of {}", some_of(coded.names.iter(), 3));
        Ok(Plot::single(title, caption, panel))
    }
}
