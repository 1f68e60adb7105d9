//! The items' columns as ordered categories, and the reasons why some can't be modelled.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::anchors::{Anchor, Anchors};
use super::{MOST_NAMED, Model};
use crate::data::MISSING_BYTE;
use crate::library::prelude::*;
use crate::library::reliability::suggestion::same_rows;
use crate::library::testing::bank::Bank;
use crate::stats::irt::{NO_ANSWER, Population};

pub struct Answers {
    /// As they were given, but with the cases that answered an item of the model.
    pub items: Items,
    /// For each column, the answers that were given in ascending order, each with how often. A bank or a rating
    /// scale can add answers that nobody gave.
    pub used: Vec<Vec<(i8, usize)>>,
    /// The places of the columns that vary or are fixed, which are the items of the model.
    pub kept: Vec<usize>,
    /// For each of those, each case's place among its used answers.
    pub categories: Vec<Vec<u8>>,
    pub group: Option<Grouping>,
    pub anchors: Option<Anchors>,
}

/// A column's answers as bytes.
fn bytes(items: &Items, place: usize) -> Result<Arc<Vec<i8>>, Fault> {
    if let Cells::Bytes(bytes) = &items.columns[place] {
        return Ok(bytes.clone());
    }
    let numbers = items.columns[place].numbers();
    let Some(case) = numbers.iter().position(|x| x.fract().abs() > 0.0 || x.abs() > 127.0) else {
        return Ok(Arc::new(
            numbers.iter().map(|&x| if x.is_nan() { MISSING_BYTE } else { x as i8 }).collect(),
        ));
    };
    let message = format!(
        "`irt` needs answers that are small whole numbers, but `{}` is {} in row {}.",
        items.names[place],
        Digits::default().plain(numbers[case]),
        count(items.cases.row_number(case))
    );
    Err(Fault::new(Code::OutOfRange, message).help(match numbers[case].fract() == 0.0 {
        true => STRAY,
        false => "Double any half marks. For scores on a continuous scale, use `alpha` or `factors`.",
    }))
}

pub const STRAY: &str = "List only the items, without an id or a total. If a number stands for no answer, say so \
                     when you load the file, as in `load answers.csv, missing=[99], missing_in=[q1..q9]`.";

fn used(bytes: &[i8]) -> Vec<(i8, usize)> {
    let mut counts = [0; 256];
    bytes.iter().for_each(|&answer| counts[usize::from(answer as u8)] += 1);
    let counted = (-127..=127_i8).map(|answer| (answer, counts[usize::from(answer as u8)]));
    counted.filter(|&(_, times)| times > 0).collect()
}

fn categories(bytes: &[i8], used: &[(i8, usize)]) -> Vec<u8> {
    let mut places = [NO_ANSWER; 256];
    (0..).zip(used).for_each(|(place, &(answer, _))| places[usize::from(answer as u8)] = place);
    bytes.iter().map(|&answer| places[usize::from(answer as u8)]).collect()
}

/// Each of `codes`, with how often it was used.
fn widened(used: &[(i8, usize)], codes: &[i8]) -> Vec<(i8, usize)> {
    codes.iter().map(|&code| used.iter().copied().find(|own| own.0 == code).unwrap_or((code, 0))).collect()
}

impl Answers {
    pub fn new(
        mut items: Items,
        group: Option<Labelled<Column>>,
        fixed: Option<Bank>,
    ) -> Result<Self, Fault> {
        let columns = (0..items.columns.len()).map(|place| bytes(&items, place));
        let mut columns = columns.collect::<Result<Vec<_>, _>>()?;
        let mut cells = group.as_ref().map(|group| group.cells());
        if let Some(cells) = cells.as_ref().filter(|cells| cells.missing_count() > 0) {
            if let Some(group) = group.as_ref().filter(|_| cells.missing_count() == cells.len()) {
                return Err(Fault::undefined(format!(
                    "`{}` is missing in every row, so nobody has a group.",
                    group.label
                )));
            }
            // Someone without a group is left out, as if they had answered nothing.
            let has_group = cells.present();
            for (bytes, cells) in columns.iter_mut().zip(&mut items.columns) {
                let blanked =
                    bytes.iter().zip(&has_group).map(|(&own, &has)| if has { own } else { MISSING_BYTE });
                *bytes = Arc::new(blanked.collect());
                *cells = Cells::Bytes(bytes.clone());
            }
        }
        let mut used: Vec<_> = columns.par_iter().map(|bytes| used(bytes)).collect();
        let anchors = fixed.map(|bank| Anchors::new(&bank, &items, &used)).transpose()?;
        for (used, anchor) in used.iter_mut().zip(anchors.iter().flat_map(|anchors| &anchors.by_place)) {
            anchor.iter().for_each(|anchor| *used = widened(used, &anchor.coded.codes));
        }
        let kept: Vec<usize> = (0..used.len()).filter(|&place| used[place].len() > 1).collect();
        let mut categories: Vec<_> =
            kept.par_iter().map(|&place| categories(&columns[place], &used[place])).collect();
        let mut has_answered = vec![false; items.cases.n()];
        for item in &categories {
            has_answered.iter_mut().zip(item).for_each(|(any, &own)| *any |= own != NO_ANSWER);
        }
        if has_answered.contains(&false) {
            let mut answered =
                Cells::from(has_answered.iter().map(|any| any.then_some(true)).collect::<Vec<_>>());
            let mut needed = Vec::from_iter([&mut answered].into_iter().chain(&mut cells));
            items.cases = Arc::new(Cases::complete(items.cases.rows().clone(), &mut needed));
            for item in &mut categories {
                let mut keep = has_answered.iter();
                item.retain(|_| keep.next() == Some(&true));
            }
        }
        let group = group.zip(cells).map(|(group, cells)| Grouping {
            label: group.label.clone(),
            categories: Arc::new(Categories::of(&cells)),
            value_labels: group.labels(),
            cases: items.cases.clone(),
        });
        Ok(Self { items, used, kept, categories, group, anchors })
    }

    /// Gives an item of the model each of `codes` as a category. They include all that it has.
    pub fn widen(&mut self, place: usize, codes: &[i8]) {
        let (Ok(item), used) = (self.kept.binary_search(&place), &mut self.used[place]) else { return };
        let moved = Vec::from_iter(used.iter().map(|own| codes.partition_point(|&code| code < own.0) as u8));
        for category in &mut self.categories[item] {
            *category = moved.get(usize::from(*category)).copied().unwrap_or(NO_ANSWER);
        }
        *used = widened(used, codes);
    }

    pub fn anchor(&self, place: usize) -> Option<&Anchor> {
        self.anchors.as_ref()?.by_place[place].as_ref()
    }

    /// The places of the model's items that no bank fixes.
    pub fn new_items(&self) -> impl Iterator<Item = usize> {
        self.kept.iter().copied().filter(|&place| self.anchor(place).is_none())
    }

    pub fn scale_of_bank(&self) -> Population {
        self.anchors.as_ref().map_or(Population::STANDARD, |anchors| anchors.population)
    }

    /// Of each item of the model.
    pub fn category_counts(&self) -> Vec<usize> {
        self.kept.iter().map(|&place| self.used[place].len()).collect()
    }

    /// The place of a case's answer to an item of the model, among the answers that somebody gave.
    pub fn rank(&self, item: usize, case: usize) -> Option<usize> {
        let lower = self.used[self.kept[item]].get(..usize::from(self.categories[item][case]))?;
        Some(lower.iter().filter(|used| used.1 > 0).count())
    }

    /// What a case answered to an item of the model.
    pub fn answer(&self, item: usize, case: usize) -> Option<i8> {
        Some(self.used[self.kept[item]].get(usize::from(self.categories[item][case]))?.0)
    }

    /// The lowest and the highest answer in a column that has any.
    pub fn ends(&self, place: usize) -> [i8; 2] {
        [self.used[place][0].0, self.used[place][self.used[place].len() - 1].0]
    }

    /// From the lowest to the highest answer to any item of the model.
    pub fn scale(&self) -> RangeInclusive<i8> {
        let ends = || self.kept.iter().flat_map(|&place| self.ends(place));
        ends().min().unwrap_or(0)..=ends().max().unwrap_or(0)
    }

    pub fn n_of(&self, place: usize) -> usize {
        self.used[place].iter().map(|&(_, times)| times).sum()
    }

    pub fn has_gaps(&self) -> bool {
        self.kept.iter().any(|&place| self.n_of(place) < self.items.cases.n())
    }

    /// The log-likelihood if the items had nothing to do with each other.
    pub fn log_likelihood_if_unrelated(&self) -> f64 {
        let of_item = |people: &Vec<f64>| {
            let n: f64 = people.iter().sum();
            people.iter().filter(|&&own| own > 0.0).map(|own| own * libm::log(own / n)).sum::<f64>()
        };
        self.people_by_category().iter().map(of_item).sum()
    }

    pub fn named(&self, places: &[usize]) -> Prose {
        Prose::some_of(places.iter().map(|&place| spoken(self.items.label_of(place))), MOST_NAMED)
    }

    /// A call of `irt` on `table`, for the same rows, groups and bank.
    pub fn call(&self, table: &str, model: Model) -> String {
        let group = self.group.as_ref().map_or(String::new(), |group| format!(", group={}", group.label));
        let fixed =
            self.anchors.as_ref().map_or(String::new(), |anchors| format!(", fixed={}", anchors.label));
        format!("irt({table}, model=\"{}\"{group}{fixed}){}", model.word(), same_rows(&self.items))
    }
}
