//! How an analysis of covariance reads, what it cautions against, and how its means are adjusted by hand.

use super::ancova::{AdjustedMeans, Ancova};
use super::groups::{Variation, explain_f, f_figures, graded_share};
use crate::library::cautions::selection::same_rows;
use crate::library::cautions::shrunken::shrunken;
use crate::library::prelude::*;
use crate::library::regression::cautions::stray_case;
use crate::library::regression::predictors::predictors_of;
use crate::library::regression::regress::FitInput;
use crate::library::significance::{USUAL_LEVEL, significance};
use crate::stats::least_squares::{Fit, SeparateLines};
use crate::stats::one_way::{FTest, OneWay};
use crate::stats::slices::without;

/// The chance of each caution when the groups are alike.
const CLEAR: f64 = 0.015;
/// The share of variance from which a difference between groups matters.
const MATERIAL: f64 = 0.01;

/// The table has room for the means of this many covariates.
const MOST_COVARIATES: usize = 3;

fn scale_of(sums: &OneWay, digits: Digits) -> Format {
    digits.scaled(sums.whole().sd(Divisor::N))
}

fn matters(test: &FTest, tries: usize) -> bool {
    test.share() >= MATERIAL && test.p() * (tries as f64) < CLEAR
}

impl Ancova {
    pub fn format(&self, digits: Digits) -> Format {
        let sums = &self.data.sums;
        digits.format(Notation::Plain, self.row(0).se.min(sums.whole().sd(Divisor::N) / 10.0))
    }

    /// Whether the groups' own lines are clearly and materially not parallel.
    pub fn slopes_differ(&self) -> bool {
        self.slopes_p().is_ok() && matters(&self.lines().test, 1)
    }

    /// The means before and after the adjustment, and the means of the covariates, which show why they moved.
    fn means(&self, format: Format, digits: Digits) -> Grid {
        let terms: Vec<usize> = self.measured().take(MOST_COVARIATES).collect();
        let names =
            terms.iter().map(|&term| format!("mean {}", clipped(&self.regression.names[term].predictor, 20)));
        let names: Vec<String> = names.collect();
        let headers: Vec<&str> =
            ["mean", "adjusted", "SE"].into_iter().chain(names.iter().map(String::as_str)).collect();
        self.data.grid(&headers, |place| {
            let AdjustedMeans { mean, adjusted, se, .. } = self.row(place);
            let covariates = terms.iter().map(|&term| self.by_group(term));
            let covariates = covariates.map(|sums| scale_of(sums, digits).show(sums.groups[place].mean));
            [mean, adjusted, se].map(|x| format.show(x)).into_iter().chain(covariates).collect()
        })
    }

    pub fn covariate_names(&self) -> Vec<&Label> {
        predictors_of(&self.regression.names[self.covariates()])
    }

    /// `from 3.1 (a) to 4.2 (b)`.
    fn span(&self, figure: impl Fn(usize) -> f64, show: impl Fn(f64) -> String) -> String {
        let [low, high] = self
            .data
            .ends(&figure)
            .map(|place| format!("{} ({})", show(figure(place)), self.data.name(place)));
        format!("from {low} to {high}")
    }

    fn read(&self, format: Format, page: &mut Page) {
        let (digits, y, test) = (page.digits, spoken(&self.data.y.label), &self.test);
        let held = Prose::some_of(self.covariate_names().into_iter().map(spoken), 4);
        if test.explained == 0.0 {
            let mean = format.show(self.row(0).adjusted);
            return page
                .say(text!("With {held} held constant, every group has the same mean of {y}, {mean}."));
        }
        let ends = self.data.ends(|place| self.row(place).adjusted);
        let [low, high] = ends.map(|place| self.row(place));
        page.say(text!(
            "With {held} held constant, the mean of {y} is highest in {} and lowest in {}. \
             They are {} apart, against {} before the adjustment.",
            self.data.in_words(ends[1]),
            self.data.in_words(ends[0]),
            format.show(high.adjusted - low.adjusted),
            match high.mean - low.mean {
                gap if gap < 0.0 => format!("{} the other way round", format.show(-gap)),
                gap => format.show(gap),
            },
        ));
        if test.residual == 0.0 {
            return page
                .say("The lines fit every case exactly, so there is no error to test the groups against.");
        }
        let doubt =
            if apa::is_significant(test.p(), USUAL_LEVEL) { "" } else { ", which doesn't prove them equal" };
        page.say(format!(
            "The difference between the adjusted means is {}{doubt}.",
            significance(test.p(), USUAL_LEVEL)
        ));
        page.say(text!(
            "The groups account for {} of the variance that is left with {held} held constant, {}.",
            as_percent(test.share(), digits),
            graded_share(test.share(), digits)
        ));
        if apa::is_significant(test.p(), USUAL_LEVEL) && self.data.count() > 2 {
            page.say(text!(
                "⟦To compare the pairs, type `post_hoc({}){}`.⟧",
                self.call(),
                same_rows(&self.data.y)
            ));
        }
    }

    /// The case that decides the fit, and the fit without it. One that is alone in its group is no stray.
    fn stray(&self) -> Option<(usize, Option<Fit>)> {
        let (groups, codes) = (&self.data.sums.groups, &self.data.group.categories.codes);
        self.design.influence(&self.regression.fit).filter(|(case, _)| groups[codes[*case] as usize].n > 1)
    }

    fn one_case(&self, case: usize, rest: Option<&Fit>, format: Format, digits: Digits) -> Option<Caution> {
        let FitInput::Scores(model) = &self.regression.source else { return None };
        let [low, high] = self.data.ends(|place| self.row(place).adjusted);
        let change = rest.map(|rest| {
            let [with, without] = [&self.regression.fit, rest].map(|fit| {
                let gap = format.show(self.adjusted(fit, high).0 - self.adjusted(fit, low).0);
                match fit.test_of(0..self.covariates().start) {
                    test if test.f().is_finite() => {
                        format!(
                            "{gap} (partial eta² = {}, {})",
                            digits.coefficient(test.share()),
                            digits.p(test.p())
                        )
                    }
                    _ => gap,
                }
            });
            let [low, high] = [low, high].map(|place| self.data.name(place));
            text!("With it the adjusted difference, {high} minus {low}, is {with}; without it, {without}.")
        });
        Some(stray_case(model, case, change, digits))
    }

    /// Whether the slopes still differ in `rest`, the fit without `case`.
    fn slopes_differ_without(&self, case: usize, rest: &Fit) -> bool {
        let codes = without(&self.data.group.categories.codes, case);
        matters(&SeparateLines::of(&self.design.without(case), rest, &codes, self.data.count()).test, 1)
    }

    fn unequal_slopes(&self, digits: Digits) -> Option<Caution> {
        let (p, lines, first) = (self.slopes_p().ok()?, self.lines(), self.covariates().start);
        if !self.slopes_differ() {
            return None;
        }
        // A group that can't show a slope counts as having the common one.
        let fit = &self.regression.fit;
        let slope = |term: usize, place: usize| {
            Some(lines.slopes[place][term - first])
                .filter(|slope| !slope.is_nan())
                .unwrap_or(fit.slopes()[term])
        };
        let disagreement = |term: usize| {
            let [low, high] = self.data.ends(|place| slope(term, place));
            (slope(term, high) - slope(term, low)) * fit.squares(term).sqrt()
        };
        let term = self.covariates().max_by(|&a, &b| disagreement(a).total_cmp(&disagreement(b)))?;
        let (x, y, group) = (&self.regression.names[term], &self.data.y.label, &self.data.group.label);
        let own = if x.contrast.is_some() {
            format!("mean({y}) by [{group}, {}]", x.predictor)
        } else {
            format!("regress({y}, on={x}) by {group}")
        };
        let text = text!(
            "The groups' lines aren't parallel ({}): the slope of {} runs {}. So the gap between the \
             groups depends on {}, and no single adjusted difference describes it. ⟦`{own}` shows each \
             group by itself.⟧",
            digits.p(p),
            x.spoken(),
            self.span(|place| slope(term, place), |x| digits.measure(x)),
            spoken(&x.predictor),
        );
        Some(Caution { code: "unequal_slopes", text })
    }

    /// The test of parallel lines, where it calls for no caution.
    fn slopes_note(&self, p: f64, digits: Digits) -> String {
        let test = f_figures(&self.lines().test, digits).join(", ");
        let effect = match apa::is_significant(p, USUAL_LEVEL) {
            true => " So the gap between the groups may depend on the covariate.",
            false => "",
        };
        format!(
            "The adjustment assumes one slope in all groups. The difference between their slopes is {} ({test}).{effect}",
            significance(p, USUAL_LEVEL)
        )
    }

    fn baseline_difference(&self, digits: Digits) -> Option<Caution> {
        let all = self.covariates().map(|term| (&self.regression.names[term], self.by_group(term)));
        let clear = all.filter(|(_, sums)| matters(&sums.test(), self.covariates().len()));
        let (x, sums) = clear.max_by(|a, b| a.1.eta_squared().total_cmp(&b.1.eta_squared()))?;
        let (mean, format) = (|place: usize| sums.groups[place].mean, scale_of(sums, digits));
        let seen = match &x.contrast {
            None => format!("its mean runs {}", self.span(mean, |x| format.show(x))),
            Some([level, _]) => format!(
                "the share of {} runs {}",
                crate::value::show::bare(level),
                self.span(mean, |x| digits.percent(x))
            ),
        };
        let text = text!(
            "The groups differ in {} itself: {seen}, {}. A covariate that is measured with error removes \
             only part of such a difference, and the rest remains in the adjusted means. Unless the groups were \
             formed at random, don't take the adjusted difference for an effect. ⟦`help baseline_difference` shows \
             how this happens.⟧",
            spoken(&x.predictor),
            digits.p(sums.test().p()),
        );
        Some(Caution { code: "baseline_difference", text })
    }
}

impl Report for Ancova {
    fn report(&self, page: &mut Page) {
        let (digits, share) = (page.digits, self.test.share());
        let share = (!share.is_nan()).then(|| format!("partial eta² = {}", digits.coefficient(share)));
        headline(page, f_figures(&self.test, digits).into_iter().chain(share), &self.data.y.cases);
        page.method("The analysis of covariance assumed one slope in all groups, and tested each source after all others.");
        let format = self.format(digits);
        page.grid(self.means(format, digits));
        page.titled_grid("Sources of variance", Variation::grid(self.sources(), digits));
        self.read(format, page);
        page.caution(self.data.few_cases(&self.test, digits));
        let mut slopes = self.unequal_slopes(digits);
        if let Some((case, rest)) = self.stray() {
            page.say("But these figures lean heavily on one case.");
            page.caution(self.one_case(case, rest.as_ref(), format, digits));
            slopes = slopes.filter(|_| rest.is_some_and(|rest| self.slopes_differ_without(case, &rest)));
        }
        if let (None, Ok(p)) = (&slopes, self.slopes_p()) {
            page.note(self.slopes_note(p, digits));
        }
        page.caution(slopes);
        page.caution(self.baseline_difference(digits));
        page.caution(shrunken(&self.data.y, digits));
    }

    fn explain(&self, page: &mut Page) {
        let (fit, digits) = (&self.regression.fit, page.digits);
        let covariates: Vec<(usize, &OneWay)> =
            self.covariates().map(|term| (term, self.by_group(term))).collect();
        for (term, sums) in &covariates {
            let (x, slope) = (&self.regression.names[*term], fit.slopes()[*term]);
            let steps = match covariates.len() {
                1 => vec![
                    "Σxy within groups / Σx² within groups".into(),
                    format!("{} / {}", digits.worked(slope * sums.within), digits.worked(sums.within)),
                ],
                _ => vec!["its slope within the groups, with the other covariates held constant".into()],
            };
            page.equation(format!("b for {x}"), steps.into_iter().chain([digits.worked(slope)]));
        }
        let sum = if covariates.len() == 1 { "" } else { "Σ" };
        page.equation("adjusted mean", [format!("My − {sum}b·(Mx − overall Mx)")]);
        page.grid(
            self.data
                .grid(&["working", "adjusted"], |place| {
                    let AdjustedMeans { mean, adjusted, .. } = self.row(place);
                    let correction = |(term, sums): &(usize, &OneWay)| {
                        let [b, overall] = [fit.slopes()[*term], sums.mean].map(|x| digits.operand(x));
                        format!(" − {b} × ({} − {overall})", digits.worked(sums.groups[place].mean))
                    };
                    vec![
                        digits.worked(mean) + &covariates.iter().map(correction).collect::<String>(),
                        digits.worked(adjusted),
                    ]
                })
                .left(2),
        );
        let FTest { explained, residual, .. } = self.test;
        let [without, with, gain] = [explained + residual, residual, explained].map(|x| digits.worked(x));
        let steps =
            ["SS error without the groups − SS error with them".into(), format!("{without} − {with}"), gain];
        page.equation("SS groups", steps);
        explain_f(&self.test, ["groups", "error"], page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        Some(self.sentence(digits))
    }
}
