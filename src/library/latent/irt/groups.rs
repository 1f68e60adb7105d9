//! How the trait is spread in each group, and the items that must link the groups.

use super::MOST_NAMED;
use super::answers::Answers;
use super::calibration::Calibration;
use super::reading::two_decimals;
use crate::diagnostic::limits::IRT_GROUPS;
use crate::library::prelude::*;
use crate::stats::irt::{NO_ANSWER, Population};

/// With fewer people, a group's SD is rough and Wald's interval for its mean is too narrow.
const SMALL_GROUP: usize = 20;
/// With more groups than this, the column may be a measure, and not a list of groups.
const MANY_GROUPS: usize = 10;

rows! {
    pub struct GroupRow {
        group: Text,
        mean: Number,
        sd: Number,
        mean_se: Number,
        sd_se: Number,
        low: Number,
        high: Number,
        n: Count,
    }
}

impl Answers {
    pub fn group_count(&self) -> usize {
        self.group.as_ref().map_or(1, |group| group.categories.values.len())
    }

    pub fn group_codes(&self) -> Option<&[u32]> {
        self.group.as_ref().map(|group| &group.categories.codes[..])
    }

    pub fn group_of(&self, case: usize) -> usize {
        self.group_codes().map_or(0, |codes| codes[case] as usize)
    }

    pub fn group_sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.group_count()];
        (0..self.items.cases.n()).for_each(|case| sizes[self.group_of(case)] += 1);
        sizes
    }

    fn group_name(&self, place: usize) -> String {
        self.group.as_ref().map_or("all".into(), |group| group.name(place))
    }

    fn groups_named(&self, places: &[usize]) -> String {
        some_of(places.iter().map(|&place| quoted(&clipped(&self.group_name(place), 40))), MOST_NAMED)
    }

    /// Each group must share an item with the first group or with the bank, directly or through other groups.
    pub fn must_link_groups(&self) -> Result<(), Fault> {
        let (Some(group), groups) = (&self.group, self.group_count()) else { return Ok(()) };
        let is_fraction = |place| group.name(place).parse::<f64>().is_ok_and(|value| value.fract() != 0.0);
        if groups > MANY_GROUPS && 2 * (0..groups).filter(|&place| is_fraction(place)).count() > groups {
            let message = format!(
                "`group=` takes a column of groups, but `{}` looks like a measure: it has {} different values, most of \
                 them with decimals.",
                group.label,
                count(groups)
            );
            return Err(Fault::undefined(message).help(
                "Each value would get a mean and an SD of its own. Make a few groups of it with `band`.",
            ));
        }
        if groups > IRT_GROUPS {
            let message = format!(
                "`irt` takes at most {IRT_GROUPS} groups, but `{}` has {} values.",
                group.label,
                count(groups)
            );
            return Err(Fault::new(Code::Limit, message).help("Make fewer groups with `band` or `recode`."));
        }
        let takers = |answers: &Vec<u8>| {
            let mut took = vec![false; groups];
            let answered = answers.iter().zip(&group.categories.codes).filter(|own| *own.0 != NO_ANSWER);
            answered.for_each(|(_, &code)| took[code as usize] = true);
            took
        };
        let takers = Vec::from_iter(self.categories.iter().map(takers));
        let mut linked = Vec::from_iter((0..groups).map(|place| place == 0 && self.anchors.is_none()));
        let mut apart = Vec::from_iter(0..takers.len());
        let is_known = |item: usize, linked: &[bool]| {
            self.anchor(self.kept[item]).is_some() || takers[item].iter().zip(linked).any(|(a, b)| a & b)
        };
        while let Some(next) = apart.iter().position(|&item| is_known(item, &linked)) {
            linked.iter_mut().zip(&takers[apart.remove(next)]).for_each(|(linked, took)| *linked |= took);
        }
        let (inside, outside): (Vec<usize>, Vec<usize>) = (0..groups).partition(|&place| linked[place]);
        if outside.is_empty() {
            return Ok(());
        }
        let (own, others): (Vec<usize>, Vec<usize>) =
            (0..takers.len()).partition(|item| apart.contains(item));
        let [own, others] =
            [own, others].map(|items| Vec::from_iter(items.iter().map(|&item| self.kept[item])));
        let message = format!(
            "The groups of `{}` can't be put on one scale, because their booklets share no item: {} answered {}, and {} \
             answered {}.",
            group.label,
            self.groups_named(&inside),
            self.named(&others),
            self.groups_named(&outside),
            self.named(&own)
        );
        Err(Fault::undefined(message).help(
            "A low score could mean a weak group or a hard booklet. Every group needs some items that another group \
             answered too. If the booklets were handed out at random, the groups are alike, so leave out `group=`.",
        ))
    }
}

impl Calibration {
    /// Whether the answers, and not just the choice of scale, say where some group lies.
    fn has_estimated_means(&self) -> bool {
        self.populations.len() > 1 || self.answers.anchors.is_some()
    }

    pub fn group_rows(&self) -> Vec<GroupRow> {
        let (errors, sizes) = (self.population_errors(), self.answers.group_sizes());
        let row = |(place, own): (usize, &Population)| {
            let [is_far, has_no_sd] = self.fit.is_unbounded(place);
            let known = |figure: f64, is_lost: bool| if is_lost { f64::NAN } else { figure };
            let (mean, mean_se) = (known(own.mean, is_far), known(errors[place].mean, is_far));
            let margin = self.critical() * mean_se;
            GroupRow {
                group: self.answers.group_name(place),
                mean,
                sd: known(own.sd, is_far || has_no_sd),
                mean_se,
                sd_se: known(errors[place].sd, is_far || has_no_sd),
                low: mean - margin,
                high: mean + margin,
                n: sizes[place],
            }
        };
        self.populations.iter().enumerate().map(row).collect()
    }

    pub fn group_grid(&self, digits: Digits) -> Option<Grid> {
        let (group, format) =
            (self.answers.group.as_ref().filter(|_| self.populations.len() > 1)?, two_decimals(digits));
        let mut grid = Grid::labelled([&*clipped(&group.label, 24), "mean", "sd", "mean_se", "sd_se", "n"]);
        for row in self.group_rows() {
            let shown = |figure: f64, blank: &str| {
                if figure.is_nan() { blank.into() } else { format.in_table(figure) }
            };
            let figures = [
                shown(row.mean, "missing"),
                shown(row.sd, "missing"),
                shown(row.mean_se, ""),
                shown(row.sd_se, ""),
            ];
            grid.row([clipped(&row.group, 24)].into_iter().chain(figures).chain([count(row.n)]));
        }
        Some(grid)
    }

    /// `95% CI 0.61 to 0.85`, with the punctuation of a reading or of a paper.
    fn interval(&self, row: &GroupRow, format: Format, [before, open, between, close]: [&str; 4]) -> String {
        let [low, high] = [row.low, row.high].map(|end| format.show(end));
        match row.low.is_nan() {
            true => String::new(),
            false => format!("{before}{} CI {open}{low}{between}{high}{close}", level_percent(self.level)),
        }
    }

    pub fn are_means_finite(&self) -> bool {
        (0..self.populations.len()).all(|place| !self.fit.is_unbounded(place)[0])
    }

    /// The places of the group with the lowest mean and of the one with the highest.
    fn ends_of_groups(&self) -> [usize; 2] {
        let mut order = Vec::from_iter(0..self.populations.len());
        order.sort_by(|&a, &b| self.populations[a].mean.total_cmp(&self.populations[b].mean));
        [order[0], order[order.len() - 1]]
    }

    pub fn where_groups_lie(&self, digits: Digits) -> Option<String> {
        self.has_estimated_means().then_some(())?;
        let (rows, format) = (self.group_rows(), two_decimals(digits));
        let (name, mean) =
            (|place| self.answers.groups_named(&[place]), |place: usize| format.show(rows[place].mean));
        let interval = |row| self.interval(row, format, [" (", "", " to ", ")"]);
        let assumed = "That takes each item to work alike in every group.";
        Some(match (&rows[..], &self.answers.anchors) {
            ([row], Some(anchors)) => format!(
                "These people have a mean of {}{}{}, where the bank's population has a mean of {} and an SD of {}.",
                mean(0),
                interval(row),
                if row.sd.is_nan() {
                    String::new()
                } else {
                    format!(" and an SD of {}", format.show(row.sd))
                },
                format.show(anchors.population.mean),
                format.show(anchors.population.sd),
            ),
            ([_, second], None) => format!(
                "The mean of the group {} is {}{}, against 0 for {}.{} {assumed}",
                name(1),
                mean(1),
                interval(second),
                name(0),
                if second.low < 0.0 && second.high > 0.0 {
                    " These answers don't show which is higher."
                } else {
                    ""
                }
            ),
            _ => {
                let [low, high] = self.ends_of_groups();
                let (from, to) = (mean(low), mean(high));
                format!(
                    "The groups' means run from {from} for {} to {to} for {}. {assumed}",
                    name(low),
                    name(high)
                )
            }
        })
    }

    /// A clause for a paper.
    pub fn groups_in_paper(&self, digits: Digits) -> Option<Prose> {
        self.has_estimated_means().then_some(())?;
        let (rows, format) = (self.group_rows(), two_decimals(digits));
        let (name, mean) =
            (|place| self.answers.groups_named(&[place]), |place: usize| format.show(rows[place].mean));
        let interval = |row| self.interval(row, format, [", ", "[", ", ", "]"]);
        Some(match (&rows[..], &self.answers.anchors) {
            ([row], _) => text!("the mean of the trait was {}{}", mean(0), interval(row)),
            ([_, second], None) => {
                text!(
                    "with the mean of the trait set at 0 for {}, it was {} for {}{}",
                    name(0),
                    mean(1),
                    name(1),
                    interval(second)
                )
            }
            _ => {
                let [low, high] = self.ends_of_groups();
                text!(
                    "the means of the {} ranged from {} to {}",
                    counted(rows.len(), "group"),
                    mean(low),
                    mean(high)
                )
            }
        })
    }

    pub fn doubtful_groups(&self) -> Option<Caution> {
        let all = || 0..self.populations.len();
        let unbounded = |own: usize| Vec::from_iter(all().filter(|&place| self.fit.is_unbounded(place)[own]));
        let (far, narrow, sizes) = (unbounded(0), unbounded(1), self.answers.group_sizes());
        let whom = |places: &[usize]| match self.answers.group {
            Some(_) => self.answers.groups_named(places),
            None => "these people".into(),
        };
        let small = Vec::from_iter(all().filter(|&place| sizes[place] < SMALL_GROUP));
        let is_splintered = sizes.len() > MANY_GROUPS && 2 * small.len() > sizes.len();
        if let Some(group) = self.answers.group.as_ref().filter(|_| is_splintered) {
            let text = text!(
                "`{}` has {} different values, and each is fitted as a group with its own mean and SD. Of these groups, {} \
                 have fewer than {SMALL_GROUP} people, so their figures are rough or can't be estimated. Make a few larger \
                 groups⟦ with `band` or `recode`⟧.",
                group.label,
                count(sizes.len()),
                count(small.len())
            );
            return Some(Caution { code: "few_cases", text });
        }
        if !far.is_empty() {
            let text = text!(
                "The mean of {} has no finite estimate. That happens when everyone in a group gives the highest answers \
                 throughout, or the lowest. The test needs items that suit them.",
                whom(&far)
            );
            return Some(Caution { code: "impossible_value", text });
        }
        if !narrow.is_empty() {
            let text = text!(
                "The SD of {} can't be estimated, so don't rely on their θ. That happens with few people or few items, or \
                 when their totals vary no more than chance would make them. Collect more people{}.",
                whom(&narrow),
                if self.answers.group.is_some() { ", or join small groups" } else { "" }
            );
            return Some(Caution { code: "impossible_value", text });
        }
        let text = text!(
            "There are fewer than {SMALL_GROUP} people in {}, so {} mean and SD are rough.{} Join small groups, or leave \
             them out.",
            whom(&small),
            agree(small.len(), "its", "each one's"),
            match small.first() == Some(&0) && self.answers.anchors.is_none() {
                true => " The first group sets the scale, so every other figure is rough too.",
                false => "",
            }
        );
        (sizes.len() > 1 && !small.is_empty()).then_some(Caution { code: "few_cases", text })
    }
}
