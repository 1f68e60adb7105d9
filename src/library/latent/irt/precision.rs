//! How precisely the whole test measures at each level of the trait.

use super::calibration::Calibration;
use crate::library::prelude::*;

/// The trait is searched this many SDs to each side, in steps of a hundredth.
const REACH: i32 = 5;
/// The levels of reliability that a reading looks for, the higher first.
const GOALS: [f64; 2] = [0.8, 0.7];
/// A goal that is reached for a smaller share of the people is followed by the next.
const MOST_PEOPLE: f64 = 0.5;

/// Where the test is as precise as one with a certain reliability.
pub struct WellMeasured {
    pub reliability: f64,
    /// The SEM that goes with it.
    pub sem: f64,
    pub stretches: Vec<[f64; 2]>,
    /// Of the people, by the model.
    pub share: f64,
}

pub struct Precision {
    /// The θ with the most information.
    pub best: f64,
    /// For the highest goal that it reaches, and for the next if that leaves most people out.
    pub well: Vec<WellMeasured>,
}

impl Calibration {
    pub fn information(&self, theta: f64) -> f64 {
        self.form().iter().map(|&item| self.items[item].information(theta)).sum()
    }

    pub fn sem(&self, theta: f64) -> f64 {
        1.0 / self.information(theta).sqrt()
    }

    fn share_below(&self, theta: f64) -> f64 {
        let groups = self.populations.iter().zip(self.answers.group_shares());
        groups.map(|(own, share)| share * Normal.cdf((theta - own.mean) / own.sd)).sum()
    }

    pub fn precision(&self) -> Precision {
        let thetas = (-100 * REACH..=100 * REACH).map(|step| self.mean + self.sd * f64::from(step) / 100.0);
        let sems: Vec<(f64, f64)> = thetas.map(|theta| (theta, self.sem(theta))).collect();
        let well = |reliability: f64| {
            let sem = self.sd * (1.0 / reliability - 1.0).sqrt();
            let runs = sems.chunk_by(|a, b| (a.1 <= sem) == (b.1 <= sem)).filter(|run| run[0].1 <= sem);
            let stretches: Vec<[f64; 2]> =
                runs.filter(|run| run.len() > 10).map(|run| [run[0].0, run[run.len() - 1].0]).collect();
            let share =
                stretches.iter().map(|&[from, to]| self.share_below(to) - self.share_below(from)).sum();
            (!stretches.is_empty()).then_some(WellMeasured { reliability, sem, stretches, share })
        };
        let best = sems.iter().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |best| best.0);
        let mut well: Vec<WellMeasured> = GOALS.into_iter().filter_map(well).collect();
        if well.first().is_some_and(|highest| highest.share >= MOST_PEOPLE) {
            well.truncate(1);
        }
        Precision { best, well }
    }

    /// Where the test measures well and for how many, how precise it is there, and how precise at the ends.
    pub fn where_it_measures(&self, digits: Digits) -> Prose {
        let Precision { best, well } = self.precision();
        let (level, sem) = (digits.scaled(1.0), |theta| digits.measure(self.sem(theta)));
        let form: Vec<usize> = self.form().iter().map(|&item| self.answers.kept[item]).collect();
        let opening = match self.answers.has_gaps() {
            _ if form.len() < self.items.len() => text!(
                "People answered different items. For the commonest set ({}), the",
                self.answers.named(&form)
            ),
            true => "For someone who answers every item, the".into(),
            false => "The".into(),
        };
        let peak = text!(
            "{opening} test measures best at θ = {}, where its standard error of measurement (SEM) is {}.",
            level.show(best),
            sem(best)
        );
        let reached = |WellMeasured { reliability, sem, stretches, share }: &WellMeasured| {
            let stretch =
                |ends: &[f64; 2]| format!("from {} to {}", level.show(ends[0]), level.show(ends[1]));
            format!(
                "{} (an SEM of {}) {}, where the model puts {} of the people",
                digits.coefficient(*reliability),
                digits.measure(*sem),
                listed(stretches.iter().map(stretch), "and"),
                if *share > 0.99 { "over 99%".into() } else { digits.percent(*share) }
            )
        };
        let reach = match well.is_empty() {
            false => format!(
                "It reaches a reliability of {}.",
                well.iter().map(reached).collect::<Vec<_>>().join(", and ")
            ),
            true => format!(
                "Its reliability is below {} at every level of the trait, so it needs more items, or better ones, to tell individuals apart.",
                digits.coefficient(GOALS[1])
            ),
        };
        let ends = [-2.0, 2.0].map(|z| sem(self.mean + z * self.sd));
        text!(
            "{peak} {reach} Two SDs below the mean the SEM is {}, and two above it is {}.",
            ends[0],
            ends[1]
        )
    }
}
