//! What can make an equating untrustworthy.

use super::equate::Equating;
use super::forms::Scale;
use super::method::Method;
use crate::library::cautions::ENOUGH_CASES;
use crate::library::cautions::stray_value::stray_value;
use crate::library::prelude::*;
use crate::stats::equating::Counts;

/// An anchor that correlates less than this with a total corrects too little of a gap between the groups.
const WEAK_ANCHOR: f64 = 0.7;
/// From this gap on the anchor, in SDs, the methods disagree (Kolen and Brennan, 2014).
const UNEQUAL_GROUPS: f64 = 0.3;
/// Two forms of one test seldom differ by this many SDs.
const UNEQUAL_FORMS: f64 = 0.5;
/// The standard error, in SDs of the old form, that Kolen and Brennan (2014) plan samples for.
const TOLERABLE_ERROR: f64 = 0.1;
/// Leaving this share of people out of frequency estimation changes whom it describes.
const MANY_UNMATCHED: f64 = 0.02;
/// Smoothing of this degree keeps the mean, the SD, the skew and the kurtosis.
const USUAL_DEGREE: usize = 4;

impl Equating {
    /// What to type for a linear method, which takes no smoothing.
    fn instead(&self, method: Method) -> Prose {
        text!(
            "`method=\"{}\"`{}",
            method.word(),
            if self.plan.smooth.is_some() { " without smoothing" } else { "" }
        )
    }

    fn imprecise(&self, digits: Digits) -> Option<Caution> {
        let ([new, old], error) = (self.summaries(), self.typical_error());
        let in_sds = digits.usual(Notation::Plain).as_printed(error / old.variance.sqrt());
        let simpler = match self.plan.method {
            Method::Linear => Some(Method::Mean),
            Method::Equipercentile => Some(Method::Linear),
            Method::FrequencyEstimation | Method::ChainedEquipercentile => Some(Method::ChainedLinear),
            _ => None,
        };
        let advice = match simpler {
            Some(method) => text!("Test more people⟦, or use {}, which needs fewer⟧.", self.instead(method)),
            None => "Test more people before you rely on the table.".into(),
        };
        let people = format!("{} and {} people", count(new.n as usize), count(old.n as usize));
        let text = match in_sds > TOLERABLE_ERROR {
            _ if new.n.min(old.n) < ENOUGH_CASES as f64 => {
                text!(
                    "With only {people}, the table and its standard errors are both rough, and equating may add more error than it removes. {advice}"
                )
            }
            true => text!(
                "With {people}, a typical equated score has a standard error of {} points, which is more than a tenth of an SD. {advice}",
                digits.measure(error)
            ),
            false => return None,
        };
        Some(Caution { code: "few_cases", text })
    }

    fn weak_anchor(&self, digits: Digits) -> Option<Caution> {
        let r = self.summaries().map(|group| group.r());
        let side = usize::from(r[1] < r[0]);
        let (total, anchor) = (&self.taken[side].total, self.taken[side].anchor.as_ref()?);
        (digits.coefficients().as_printed(r[side]) < WEAK_ANCHOR).then(|| Caution {
            code: "weak_anchor",
            text: text!(
                "The anchor {} correlates only {} with {}. So it is a poor guide to how the groups differ in ability, and part of \
                 that difference may be mistaken for one between the forms. Check its scoring, and use a longer anchor that \
                 covers the same content as the test.",
                spoken(&anchor.label),
                digits.coefficient(r[side]),
                spoken(&total.label)
            ),
        })
    }

    fn unequal_groups(&self, digits: Digits) -> Option<Caution> {
        let ([new, old], format) = (self.summaries(), digits.usual(Notation::Plain));
        let is_clear = |gap: f64, edge: f64| {
            format.as_printed(gap) >= edge && gap > 2.5 * (1.0 / new.n + 1.0 / old.n).sqrt()
        };
        if self.plan.method.has_anchor() {
            let gap = self.anchor_gap().abs();
            let advice = match self.plan.method {
                Method::Tucker | Method::FrequencyEstimation => {
                    "This method then corrects too little of the gap."
                }
                _ => "The methods then disagree, and none may be right.",
            };
            let other =
                if self.plan.method == Method::Levine { Method::ChainedLinear } else { Method::Levine };
            return is_clear(gap, UNEQUAL_GROUPS).then(|| Caution {
                code: "unequal_groups",
                text: text!(
                    "The groups differ by {} SD on the anchor, which is a lot for equating. {advice} The standard errors don't include \
                     that error. Check that the anchor items were the same for both groups⟦, and compare {}⟧.",
                    format.show(gap),
                    self.instead(other)
                ),
            });
        }
        let gap = (new.mean - old.mean).abs() / ((new.variance + old.variance) / 2.0).sqrt();
        (self.table.scales[0] == self.table.scales[1] && is_clear(gap, UNEQUAL_FORMS)).then(|| Caution {
            code: "unequal_groups",
            text: text!(
                "The two means are {} SD apart, which is a lot for two forms of one test. If one group was more able, the table wrongly \
                 removes that difference too. Groups that weren't formed at random need common items⟦, given as `anchor=` and `anchor_to=`⟧.",
                format.show(gap)
            ),
        })
    }

    /// A code such as 99 among scores that no `range=` holds in.
    fn stray_score(&self) -> Option<Caution> {
        let seen = |counts: Vec<f64>, scale: Scale| {
            Vec::from_iter(
                (0..counts.len()).filter(|&place| counts[place] > 0.0).map(|place| scale.low + place as f64),
            )
        };
        let mut columns = vec![];
        for ((taken, counts), scale) in self.taken.iter().zip(&self.work.groups).zip(self.table.scales) {
            columns.extend((!self.has_range).then(|| (&*taken.total.label, seen(counts.of_totals(), scale))));
            columns.extend(
                taken.anchor.as_ref().map(|anchor| (&*anchor.label, seen(counts.of_anchors(), self.anchors))),
            );
        }
        let columns =
            columns.iter().map(|(label, scores)| (label.rsplit('.').next().unwrap_or(label), &scores[..]));
        stray_value(columns, "Such a value counts as a real score here, and distorts the table.")
    }

    /// The number of people whom frequency estimation leaves out.
    fn unmatched(&self) -> usize {
        if self.plan.method != Method::FrequencyEstimation || self.plan.smooth.is_some() {
            return 0;
        }
        let [new, old] = self.work.groups.each_ref().map(Counts::of_anchors);
        new.iter().zip(old).filter(|(new, old)| *new * old == 0.0).map(|(new, old)| new + old).sum::<f64>()
            as usize
    }

    /// The scores whose equivalents rest on no data, in words, and how many people have them.
    fn beyond_data(&self) -> Option<(String, usize)> {
        let (scores, people) = (self.table.equated.len(), self.work.groups[0].of_totals());
        let below = (0..scores).take_while(|&place| self.is_beyond_data(place)).count();
        let above = (below..scores).rev().take_while(|&place| self.is_beyond_data(place)).count();
        let run = |places: std::ops::Range<usize>| match places.len() {
            0 => None,
            1 => Some(exact(self.table.raw(places.start))),
            _ => Some(
                Scale { low: self.table.raw(places.start), high: self.table.raw(places.end - 1) }.to_string(),
            ),
        };
        let runs = [0..below, scores - above..scores];
        let affected: f64 = runs.iter().flat_map(|run| &people[run.clone()]).sum();
        (below + above > 0).then(|| (listed(runs.into_iter().filter_map(run), "or"), affected as usize))
    }

    pub fn cautions(&self, page: &mut Page) {
        let digits = page.digits;
        page.caution(
            [
                self.stray_score(),
                self.imprecise(digits),
                self.weak_anchor(digits),
                self.unequal_groups(digits),
            ]
            .into_iter()
            .flatten(),
        );
        let can_smooth =
            |group: &Counts| group.of_totals().iter().filter(|&&n| n > 0.0).count() > USUAL_DEGREE;
        let advice = match self.plan.smooth.is_none() && self.work.groups.iter().all(can_smooth) {
            true => text!("⟦ `smooth={USUAL_DEGREE}` estimates such scores from the rest.⟧"),
            false => Prose::default(),
        };
        let (unmatched, everyone) = (self.unmatched(), self.taken[0].total.len() + self.taken[1].total.len());
        let left_out = text!(
            "Frequency estimation leaves out {} whose anchor score nobody in the other group got.{advice}",
            counted(unmatched, "person")
        );
        match unmatched {
            0 => {}
            _ if (unmatched as f64) < MANY_UNMATCHED * everyone as f64 => page.note(left_out),
            _ => page.caution([Caution { code: "empty_cell", text: left_out }]),
        }
        let Some((scores, people)) = self.beyond_data() else { return };
        let rule = "so the table puts such a score half a point beyond the end of the old scale, with no standard error";
        match people {
            0 => page.note(text!("There are no data for a score of {scores} on the new form, {rule}.{advice}")),
            _ => page.caution([Caution {
                code: "extrapolation",
                text: text!(
                    "A score of {scores} on the new form matches anchor scores that nobody in the old group got, {rule}. That affects {}.{advice}",
                    counted(people, "person")
                ),
            }]),
        }
    }

    pub fn notes(&self, page: &mut Page) {
        let [new, old] = self.table.scales;
        if !self.has_range {
            page.note(text!("The possible scores are taken to be {new}, as in the data⟦; give `range=` if they go further⟧."));
        }
        if self.work.method.is_linear()
            && self.table.equated.iter().any(|&score| !(old.low - 0.5..=old.high + 0.5).contains(&score))
        {
            page.note(format!(
                "The line runs past the old form's scores of {old}. Equivalents beyond them are usually reported as the nearest possible score."
            ));
        }
    }
}
