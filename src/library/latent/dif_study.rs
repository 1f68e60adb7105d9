//! What every method of DIF shares: the items, the two groups, and the total that people are matched on.

use crate::diagnostic::limits::ITEM_POINTS;
use crate::library::cautions::stray_value::stray_value;
use crate::library::correlation::matrix::must_have_pairs;
use crate::library::items::totals::each_person;
use crate::library::items::{MOST_NAMED, for_items};
use crate::library::prelude::*;
use crate::stats::alpha::Variances;
use crate::stats::item_structure::Structure;

/// The significance level of the tests behind the classes.
pub const SIGNIFICANT: f64 = 0.05;
pub const SIZES: [&str; 3] = ["negligible", "moderate", "large"];
/// With fewer people than this in a group, even large DIF is missed more often than found.
const SMALL_GROUP: usize = 50;
/// Purification gives up after this many rounds.
const MOST_ROUNDS: usize = 10;
/// A total with a lower alpha than this hardly matches people at all.
const UNRELIABLE: f64 = 0.5;

pub struct Study {
    pub items: Items,
    pub group: Grouping,
    /// The places of the reference group and the focal one among the groups.
    pub order: [usize; 2],
    pub sizes: [usize; 2],
    /// Each item's lowest and highest score.
    pub ends: Vec<[f64; 2]>,
    pub level: f64,
    /// The items that were flagged, and so left out of the total.
    pub left_out: Vec<usize>,
    /// If the total was purified, whether the flags settled.
    pub is_settled: Option<bool>,
}

fn ends(items: &Items, j: usize) -> Result<[f64; 2], Fault> {
    let (name, column) = (&items.names[j], &items.columns[j]);
    let refuse = |found: String| {
        Fault::new(
            Code::OutOfRange,
            format!("`dif` needs items that are scored in a few whole points, but `{name}` {found}."),
        )
    };
    let (low, high) = match column.byte_range() {
        Some(range) => (f64::from(*range.start()), f64::from(*range.end())),
        None => {
            let scores = column.numbers();
            if let Some(&score) = scores.iter().find(|score| score.fract() != 0.0) {
                return Err(refuse(format!("has the value {}", exact(score)))
                    .help("If there are half marks, double that item's scores."));
            }
            extremes(&scores).unwrap_or_default()
        }
    };
    if high - low > ITEM_POINTS as f64 {
        let fault = refuse(format!("runs from {} to {}", exact(low), exact(high)));
        let help = format!(
            "An item can span at most {ITEM_POINTS} points. Check that it is an item, and that no code stands for a missing answer."
        );
        return Err(Fault { code: Code::Limit, ..fault }.help(help));
    }
    Ok(if low >= 0.0 && high <= 1.0 { [0.0, 1.0] } else { [low, high] })
}

/// The places of the reference group and the focal one.
fn order(group: &Grouping, reference: Option<Cell>) -> Result<[usize; 2], Fault> {
    let (label, values) = (&group.label, &group.categories.values);
    let shown = || some_of(values.iter().map(literal), 6);
    match &values[..] {
        [_, _] => {}
        [first, second, ..] => {
            let message =
                format!("`dif` compares two groups, but `{label}` has {}: {}.", count(values.len()), shown());
            let [first, second] = [first, second].map(literal);
            let help = format!("Take two at a time: add `where {label} == {first} or {label} == {second}`.");
            return Err(Fault::new(Code::NotTwoValued, message).help(help));
        }
        _ => {
            return Err(Fault::undefined(format!(
                "`{label}` is {} in all the rows used, so there is no second group to compare with.",
                shown()
            )));
        }
    }
    let Some(reference) = reference else { return Ok([0, 1]) };
    let is_named =
        |&place: &usize| values[place] == reference || reference.text() == Some(&group.name(place));
    (0..2).find(is_named).map(|place| [place, 1 - place]).ok_or_else(|| {
        Fault::new(Code::UnknownValue, format!("`{label}` has no group {}.", literal(&reference)))
            .help(format!("Its groups are {}.", shown()))
    })
}

impl Study {
    pub fn of(items: Items, group: Grouping, reference: Option<Cell>, level: f64) -> Result<Self, Fault> {
        must_have_pairs("dif", &items)?;
        let ends = for_items(items.columns.len(), items.cases.n(), |j| ends(&items, j))
            .into_iter()
            .collect::<Result<_, _>>()?;
        let order = order(&group, reference)?;
        let sizes =
            order.map(|place| group.categories.codes.iter().filter(|&&code| code as usize == place).count());
        Ok(Self { items, group, order, sizes, ends, level, left_out: vec![], is_settled: None })
    }

    pub fn k(&self) -> usize {
        self.ends.len()
    }

    /// Whether an item has more than two scores.
    pub fn is_rating(&self, j: usize) -> bool {
        self.ends[j][1] - self.ends[j][0] > 1.0
    }

    pub fn has_ratings(&self) -> bool {
        (0..self.k()).any(|j| self.is_rating(j))
    }

    pub fn is_focal(&self) -> impl Iterator<Item = bool> {
        self.group.categories.codes.iter().map(|&code| code as usize == self.order[1])
    }

    /// Each person's total of the items that aren't left out, counted from the lowest possible.
    pub fn totals(&self) -> Vec<f64> {
        let kept = Vec::from_iter((0..self.k()).filter(|j| !self.left_out.contains(j)));
        let lowest: f64 = kept.iter().map(|&j| self.ends[j][0]).sum();
        let columns = kept.iter().map(|&j| self.items.columns[j].clone()).collect();
        each_person(&Items { columns, ..self.items.clone() }, |sum, _| sum - lowest)
    }

    /// An item that is left out still counts in the total for its own test (Holland and Thayer, 1988).
    pub fn own_totals(&self, j: usize, totals: &[f64]) -> Option<Vec<f64>> {
        let add = |(total, score): (&f64, &f64)| total + (score - self.ends[j][0]);
        self.left_out
            .contains(&j)
            .then(|| totals.iter().zip(&*self.items.columns[j].numbers()).map(add).collect())
    }

    /// Tests the items. To `purify` is to test them again without the flagged ones in the total, until the flags stay the same.
    pub fn tested<T>(
        &mut self,
        purify: bool,
        test: &dyn Fn(&Self) -> Vec<T>,
        is_flagged: &dyn Fn(&T) -> bool,
    ) -> Vec<T> {
        let mut tests = test(self);
        for round in (0..=MOST_ROUNDS).filter(|_| purify) {
            let flagged = Vec::from_iter((0..self.k()).filter(|&j| is_flagged(&tests[j])));
            self.is_settled = Some(flagged == self.left_out);
            if flagged == self.left_out || flagged.len() + 2 > self.k() || round == MOST_ROUNDS {
                break;
            }
            self.left_out = flagged;
            tests = test(self);
        }
        tests
    }

    /// Of the reference group (0) or the focal one (1).
    pub fn name(&self, side: usize) -> String {
        self.group.name(self.order[side])
    }

    /// `group "second"`.
    pub fn side(&self, side: usize) -> String {
        format!("group {}", quoted(&clipped(&self.name(side), 24)))
    }

    pub fn named(&self, places: &[usize]) -> Prose {
        Prose::some_of(places.iter().map(|&j| spoken(self.items.label_of(j))), MOST_NAMED)
    }

    /// The items that pass `test`, in words, if there are any.
    pub fn those(&self, test: &dyn Fn(usize) -> bool) -> Option<Prose> {
        let places = Vec::from_iter((0..self.k()).filter(|&j| test(j)));
        (!places.is_empty()).then(|| self.named(&places))
    }

    /// An item's different scores, in order.
    fn scores_seen(&self, j: usize) -> Vec<f64> {
        let (low, mut is_seen) = (self.ends[j][0], [false; ITEM_POINTS + 1]);
        self.items.columns[j].numbers().iter().for_each(|score| is_seen[(score - low) as usize] = true);
        (0..=ITEM_POINTS).filter(|&step| is_seen[step]).map(|step| low + step as f64).collect()
    }

    pub fn is_constant(&self, j: usize) -> bool {
        crate::stats::slices::is_constant(&self.items.columns[j].numbers())
    }

    /// `total score`, as a paper calls what people were matched on.
    pub fn matched_on(&self) -> &'static str {
        if self.left_out.is_empty() { "total score" } else { "purified total score" }
    }

    pub fn headline(&self, flagged: usize, page: &mut Page) {
        let groups = [0, 1]
            .map(|side| format!("{} {}", count(self.sizes[side]), quoted(&clipped(&self.name(side), 24))));
        let found = format!("DIF flagged in {} of {}", count(flagged), counted(self.k(), "item"));
        headline(page, [found, format!("{}: {}", self.group.label, groups.join(", "))], &self.items.cases);
    }

    pub fn read_totals(&self, page: &mut Page) {
        let mut sums = [0.0; 2];
        let totals = each_person(&self.items, |sum, _| sum);
        totals.iter().zip(self.is_focal()).for_each(|(total, is_focal)| sums[usize::from(is_focal)] += total);
        let format = page.digits.format(Notation::Plain, 0.5);
        let [reference, focal] = [0, 1].map(|side| format.show(sums[side] / self.sizes[side] as f64));
        page.say(match reference == focal {
            true => format!("Both groups have a mean total of {focal}."),
            false => format!(
                "The mean total is {reference} in {} and {focal} in {}; such a gap is not itself DIF.",
                self.side(0),
                self.side(1)
            ),
        });
    }

    pub fn note_purity(&self, page: &mut Page) {
        match (self.is_settled, &self.left_out[..]) {
            (Some(true), []) => page.note("No item was flagged, so purifying left the total as it was."),
            (_, []) => {}
            (_, left_out) => page.note(text!(
                "The total that people are matched on leaves out {}, though each item counts in its own test.",
                self.named(left_out)
            )),
        }
    }

    pub fn cautions(&self, page: &mut Page) {
        let smaller = usize::from(self.sizes[1] <= self.sizes[0]);
        page.caution((self.sizes[smaller] < SMALL_GROUP).then(|| Caution {
            code: "few_cases",
            text: text!(
                "With only {} in {}, even large DIF will usually go unflagged, and its size is only roughly known. Collect \
                 more people in that group, ideally 200, before you clear or drop an item.",
                counted(self.sizes[smaller], "person"),
                self.side(smaller)
            ),
        }));
        let covariances = self.items.covariances();
        let sds = Vec::from_iter((0..self.k()).map(|j| covariances.covariance(j, j).sqrt()));
        page.caution(self.those(&|j| sds[j] == 0.0).map(|constant| Caution {
            code: "constant_item",
            text: text!(
                "Everyone who was compared has the same score on {constant}, so the groups can't be compared there. The other items' results \
                 are not affected."
            ),
        }));
        let reversed = Vec::from_iter(Structure::of(&covariances).reversed().iter().map(|item| item.place));
        let (contrary, key) = match self.has_ratings() {
            true => ("score high on the other items tend to score low on", "scoring"),
            false => ("do well on the other items tend to fail", "key"),
        };
        page.caution((!reversed.is_empty()).then(|| Caution {
            code: "reversed_item",
            text: text!(
                "Those who {contrary} {}. That spoils the total that people are matched \
                 on, and can fake DIF. Check the {key} first⟦: `item_analysis({})`⟧.",
                self.named(&reversed),
                self.items.text
            ),
        }));
        if self.has_ratings() {
            let seen = Vec::from_iter(
                (0..self.k()).filter(|&j| self.is_rating(j)).map(|j| (j, self.scores_seen(j))),
            );
            let seen = seen.iter().map(|(j, scores)| (&*self.items.names[*j], &scores[..]));
            page.caution(stray_value(
                seen,
                "Such a value counts as a real score here, and distorts the total.",
            ));
            let alpha = Variances::of_matrix(&covariances, &reversed).alpha();
            page.caution((page.digits.coefficients().as_printed(alpha) < UNRELIABLE).then(|| Caution {
                code: "unreliable_total",
                text: text!(
                    "These items have an alpha of only {}, so their total hardly matches people, which can fake DIF. If the numbers are the \
                     options that people chose, score them first⟦ with `mark`⟧.",
                    page.digits.coefficient(alpha)
                ),
            }));
        }
        page.caution((self.is_settled == Some(false)).then(|| Caution {
            code: "not_converged",
            text: text!(
                "Purifying didn't settle on one set of flagged items: either the flags kept changing, or too few items were left to \
                 match on. Trust only the flags that also appear without purifying."
            ),
        }));
    }
}
