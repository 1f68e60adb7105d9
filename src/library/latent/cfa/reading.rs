//! How a confirmatory factor analysis reads: whether the model fits, where it doesn't, and what its factors are like.

use super::super::factorable::SALIENT;
use super::model::NamedModel;
use super::result::{Cfa, CorrelationRow, LoadingRow};
use super::solution::Solution;
use crate::library::prelude::*;
use crate::library::significance::USUAL_LEVEL;
use crate::stats::confirmatory::{General, Modification, Parameter};
use crate::stats::distribution::ChiSquare;

/// The conventions of Hu and Bentler (1999) for a good fit.
const GOOD_CFI: f64 = 0.95;
const GOOD_RMSEA: f64 = 0.06;
const GOOD_SRMR: f64 = 0.08;
/// Factors that correlate more than this are hard to tell apart (Brown, 2015).
const DISTINCT: f64 = 0.85;
/// From this omega hierarchical on, a total is mainly a measure of the general factor (Rodriguez, Reise and Haviland, 2016).
const MAINLY_GENERAL: f64 = 0.8;
/// A further loading or correlation below this isn't worth a word, however clear it is.
const MATERIAL_CHANGE: f64 = 0.15;
/// With missing answers, only this many of the largest modification indices are worked out exactly for the reading.
const SHORTLIST: usize = 12;
const MOST_ROWS: usize = 120;
/// The table of factors has room for the correlations of this many.
const MOST_COLUMNS: usize = 10;

/// Indices of fit have three decimals, since their conventional limits lie close together.
pub fn index_format(digits: Digits) -> Format {
    Digits(Some(digits.0.unwrap_or(0).max(3))).coefficients()
}

/// The indices that meet their conventions, and those that don't.
pub struct Verdicts {
    pub met: Vec<String>,
    pub missed: Vec<String>,
}

impl Solution {
    pub fn verdicts(&self, digits: Digits) -> Verdicts {
        let (indices, format) = (self.indices(), index_format(digits));
        let mut verdicts = Verdicts { met: vec![], missed: vec![] };
        for (name, value, limit) in [
            ("CFI", indices.cfi(), GOOD_CFI),
            ("RMSEA", indices.rmsea(), GOOD_RMSEA),
            ("SRMR", self.fit.srmr(), GOOD_SRMR),
        ] {
            let (printed, is_floor) = (format.as_printed(value), name == "CFI");
            let rule = format!(
                "{name} of at {} {}",
                if is_floor { "least" } else { "most" },
                Digits::default().coefficient(limit)
            );
            let is_met = if is_floor { printed >= limit } else { printed <= limit };
            if is_met { &mut verdicts.met } else { &mut verdicts.missed }
                .push(format!("{} {rule}", if is_floor { "a" } else { "an" }));
        }
        verdicts
    }

    /// `χ²(98) = 99.24, p = .446, CFI = 1.000, TLI = .999, RMSEA = .004, 90% CI [.000, .020], SRMR = .025`.
    pub fn cited(&self, digits: Digits) -> Vec<Prose> {
        let (indices, format) = (self.indices(), index_format(digits));
        let (low, high) = indices.rmsea_interval();
        let named = |name: &str, value: f64| Prose::from(format!("{name} = {}", format.show(value)));
        vec![
            text!(
                "{}χ²({}) = {}",
                if self.problem.data.method.is_scaled() { "scaled " } else { "" },
                indices.test.df,
                digits.measure(indices.test.chi2)
            ),
            apa::p(digits, indices.test.p()),
            named("CFI", indices.cfi()),
            named("TLI", indices.tli()),
            named("RMSEA", indices.rmsea()),
            if low.is_nan() {
                Prose::default()
            } else {
                text!("90% CI [{}, {}]", format.show(low), format.show(high))
            },
            named("SRMR", self.fit.srmr()),
        ]
    }

    pub fn describe_method(&self, page: &mut Page) {
        let method = self.problem.data.method;
        let test = match (method.ordered, method.robust) {
            (true, _) => " (Muthén, 1984), with a scaled and shifted test (Asparouhov and Muthén, 2010)",
            (_, true) => ", with the scaled test of Yuan and Bentler (2000)",
            _ => "",
        };
        page.method(format!(
            "Confirmatory factor models were estimated by {}{test}. Each factor's variance was fixed at 1.",
            method.in_words()
        ));
    }
}

impl Cfa {
    fn item(&self, place: usize) -> Prose {
        spoken(self.data().items.label_of(place))
    }

    fn factor(&self, place: usize) -> Prose {
        spoken(&*self.names().factors[place])
    }

    fn figures(&self, page: &mut Page) {
        let (digits, indices, format) = (page.digits, self.solution.indices(), index_format(page.digits));
        let scaled = if self.data().method.is_scaled() { "scaled " } else { "" };
        let (low, high) = indices.rmsea_interval();
        let test = [
            format!("{scaled}χ²({}) = {}", indices.test.df, digits.measure(indices.test.chi2)),
            digits.p(indices.test.p()),
        ];
        let interval = if low.is_nan() {
            String::new()
        } else {
            format!(" (90% CI {} to {})", format.show(low), format.show(high))
        };
        let each = [
            ("CFI", indices.cfi(), ""),
            ("TLI", indices.tli(), ""),
            ("RMSEA", indices.rmsea(), &interval),
            ("SRMR", self.solution.fit.srmr(), ""),
        ];
        let each = each
            .into_iter()
            .filter(|own| !own.1.is_nan())
            .map(|(name, value, more)| format!("{name} = {}{more}", format.show(value)));
        headline(
            page,
            test.into_iter().chain(each).filter(|_| !indices.test.p().is_nan()),
            &self.data().items.cases,
        );
    }

    fn loadings_grid(&self, rows: &[LoadingRow], digits: Digits) -> Grid {
        let (interval, format) = (format!("{} CI", level_percent(self.level)), digits.coefficients());
        let raw = digits.format(Notation::Plain, rows.iter().map(|row| row.se).fold(f64::NAN, f64::min));
        let mut grid =
            Grid::labelled(["factor", "item", "standardized loading", &interval, "estimate", "SE"]).left(1);
        for (place, row) in rows.iter().enumerate().take(MOST_ROWS) {
            let factor = if place > 0 && rows[place - 1].factor == row.factor { "" } else { &row.factor };
            let ends = if row.low.is_nan() {
                String::new()
            } else {
                format!("{} to {}", format.in_table(row.low), format.in_table(row.high))
            };
            grid.row([
                clipped(factor, 20),
                clipped(&row.item, 20),
                format.in_table(row.standardized),
                ends,
                raw.in_table(row.estimate),
                if row.se.is_nan() { String::new() } else { raw.in_table(row.se) },
            ]);
        }
        if rows.len() > MOST_ROWS {
            grid.row([format!("{} more", count(rows.len() - MOST_ROWS))]);
        }
        grid
    }

    fn factors_grid(&self, digits: Digits) -> Grid {
        let (NamedModel { model, factors, .. }, implied, format) =
            (self.names(), self.implied(), digits.coefficients());
        let m = model.factors.len();
        let shown = if model.general == Some(General::Bifactor) || m > MOST_COLUMNS { 0 } else { m - 1 };
        let headers = factors[..shown].iter().map(|name| format!("r with {}", clipped(name, 12)));
        let mut grid =
            Grid::labelled(["factor", "omega", "AVE"].map(String::from).into_iter().chain(headers));
        for (own, name) in factors[..m].iter().enumerate() {
            let correlations =
                (0..own.min(shown)).map(|other| implied.standardized(Parameter::Factors(own, other)));
            let figures = [self.omega(own), self.ave(own)].into_iter().chain(correlations);
            grid.row([clipped(name, 20)].into_iter().chain(figures.map(|x| format.in_table(x))));
        }
        grid
    }

    /// Whether the fit is good by every convention.
    fn read_fit(&self, page: &mut Page) -> bool {
        let (indices, Verdicts { met, missed }) =
            (self.solution.indices(), self.solution.verdicts(page.digits));
        if let Err(fault) = self.solution.tested(indices.test.p()) {
            page.say(fault.message.to_string());
            return true;
        }
        if !apa::is_significant(indices.baseline.p(), USUAL_LEVEL) {
            page.say("The items correlate no more than chance would make them, so almost any model would fit, and they may have no factor in common.");
            return true;
        }
        page.say(match (&met[..], &missed[..]) {
            (_, []) => format!("The model fits well by the conventions of Hu and Bentler (1999), which ask for {}.", listed(&met, "and")),
            ([], _) => format!("The model fits poorly: it meets none of the conventions of Hu and Bentler (1999), which ask for {}.", listed(&missed, "and")),
            _ => format!(
                "The model falls short of a good fit. Of the conventions of Hu and Bentler (1999), it has {}, but not {}.",
                listed(&met, "and"),
                listed(&missed, "or")
            ),
        });
        let (format, high) = (index_format(page.digits), indices.rmsea_interval().1);
        page.say(match apa::is_significant(indices.test.p(), USUAL_LEVEL) {
            true if missed.is_empty() => "The chi-square test still finds more misfit than chance would give, as it does for slight flaws in a large sample.".into(),
            true => "The chi-square test finds more misfit than chance would give.".into(),
            false if format.as_printed(high) > GOOD_RMSEA => format!(
                "The chi-square test finds no more misfit than chance would give, but the RMSEA could be as high as {}, so these data can't show that the fit is close.",
                format.show(high)
            ),
            false => "The chi-square test finds no more misfit than chance would give, though other models may fit as well.".into(),
        });
        missed.is_empty()
    }

    /// The changes that are too clear to be chance among so many, and large enough to matter.
    pub fn misfits(&self) -> Vec<Modification> {
        if !self.solution.fit.unsettled.is_empty() {
            return vec![];
        }
        let (fit, factor) = (&self.solution.fit, self.solution.indices().scaling.factor);
        let candidates = fit.candidates();
        let mut all = fit.modifications(&candidates, false);
        all.retain(|own| own.change.abs() >= MATERIAL_CHANGE);
        if self.data().items.has_missing() {
            all =
                fit.modifications(&Vec::from_iter(all.iter().take(SHORTLIST).map(|own| own.parameter)), true);
        }
        let is_clear = |own: &Modification| {
            ChiSquare { df: 1.0 }.upper(own.chi2 / factor.max(1.0)) * (candidates.len() as f64)
                < 1.0 - USUAL_LEVEL
        };
        all.into_iter().take_while(is_clear).collect()
    }

    fn misfit_in_words(&self, Modification { parameter, change, .. }: Modification, digits: Digits) -> Prose {
        match parameter {
            Parameter::Residuals(i, j) => {
                let [observed, implied] =
                    [self.data().samples[0].correlations(), self.implied().correlations()]
                        .map(|r| digits.coefficient(r[(i, j)]));
                text!(
                    "{} and {} correlate {observed} where the model implies {implied}",
                    self.item(i),
                    self.item(j)
                )
            }
            Parameter::Loading { item, factor } => {
                text!(
                    "{} also seems to measure {} (a loading of about {})",
                    self.item(item),
                    self.factor(factor),
                    digits.coefficient(change)
                )
            }
            _ => Prose::default(),
        }
    }

    fn read_misfit(&self, is_good: bool, page: &mut Page) {
        let (found, digits) = (self.misfits(), page.digits);
        let Some(&first) = found.first() else {
            if let (false, Some(gap)) = (is_good, self.residuals().first()) {
                page.say(format!(
                    "No one change would clearly mend it. The largest gap between a correlation and the model's is {}, for {} and {}.",
                    digits.coefficient(gap.residual.abs()),
                    gap.first,
                    gap.second
                ));
            }
            return;
        };
        let test = if self.data().method.is_scaled() { "the unscaled chi-square" } else { "the chi-square" };
        page.say(text!(
            "{} {}; allowing for that would lower {test} by about {:.0}.",
            if is_good { "One part still stands out:" } else { "The clearest flaw is that" },
            self.misfit_in_words(first, digits),
            first.chi2
        ));
        let further = Vec::from_iter(
            found[1..].iter().take(if is_good { 0 } else { 2 }).map(|&own| self.misfit_in_words(own, digits)),
        );
        if !further.is_empty() {
            page.say(text!("Next, {}.", Prose::joined(further, ", and ")));
        }
        if !is_good && 2 * found.len() >= self.model().items {
            return page.say(text!(
                "With {} such flaws, the items may well form other factors than these⟦; `parallel_analysis` and `factors` show which⟧.",
                count(found.len())
            ));
        }
        let how = match first.parameter {
            Parameter::Residuals(i, j) => {
                let pairs = self
                    .model()
                    .correlated
                    .iter()
                    .chain([&[i, j]])
                    .map(|pair| quoted(&pair.map(|at| &*self.names().items[at]).join(":")))
                    .collect::<Vec<_>>();
                text!("⟦ To allow for this one, give `correlated=[{}]`.⟧", pairs.join(", "))
            }
            _ => text!("⟦ To allow for this one, list the item under both factors.⟧"),
        };
        page.say(text!(
            "Change the model only if the items' content gives a reason, since changes that the data suggest often \
             fail in a new sample (MacCallum, Roznowski and Necowitz, 1992).{how}"
        ));
    }

    fn read_loadings(&self, rows: &[LoadingRow], page: &mut Page) {
        let (model, format) = (self.model(), page.digits.coefficients());
        let of_items = &rows[..model.columns().iter().map(Vec::len).sum()];
        let strongest = |item: usize| {
            let own = of_items.iter().filter(|row| *row.item == *self.names().items[item]);
            own.map(|row| format.as_printed(row.standardized).abs()).fold(0.0, f64::max)
        };
        let sizes = Vec::from_iter((0..model.items).map(strongest));
        let weak = Vec::from_iter((0..model.items).filter(|&item| sizes[item] < SALIENT));
        let ((low, high), limit) =
            (extremes(&sizes).unwrap_or_default(), Digits::default().coefficient(SALIENT));
        page.say(match &weak[..] {
            [] if of_items.len() > model.items => {
                format!("Every item has a loading of at least {} in size.", format.show(low)).into()
            }
            [] => {
                format!("The loadings run from {} to {} in size.", format.show(low), format.show(high)).into()
            }
            _ => text!(
                "No loading of {} reaches the usual {limit}, so {} little to do with {}.",
                Prose::some_of(weak.iter().map(|&item| self.item(item)), 8),
                agree(weak.len(), "it has", "they have"),
                if model.columns().len() == 1 {
                    "the factor"
                } else {
                    agree(weak.len(), "its factor", "their factors")
                },
            ),
        });
    }

    fn read_factors(&self, page: &mut Page) {
        let format = page.digits.coefficients();
        if let Some(CorrelationRow { first, second, r, htmt, .. }) =
            self.correlations().into_iter().max_by(|a, b| a.r.abs().total_cmp(&b.r.abs()))
        {
            let pair = text!("{} and {}", spoken(&*first), spoken(&*second));
            page.say(match format.as_printed(r).abs() > DISTINCT {
                true => text!(
                    "The factors {pair} correlate {} (HTMT = {}), above the .85 at which two factors become hard to tell apart (Brown, 2015).",
                    format.show(r),
                    format.show(htmt)
                ),
                false if self.model().factors.len() == 2 => text!("The two factors correlate {}.", format.show(r)),
                false => text!("The most closely related factors, {pair}, correlate {}.", format.show(r)),
            });
        }
        if self.model().general.is_some() {
            let own = self.omega_hierarchical();
            page.say(format!(
                "The general factor has {} of the variance that the factors explain (ECV), and {} of the variance of the total score (omega \
                 hierarchical), against {} for all the factors. That {} the 80% from which a total is mainly a measure of one thing (Rodriguez, \
                 Reise and Haviland, 2016).",
                as_percent(self.ecv(), page.digits),
                as_percent(own, page.digits),
                as_percent(self.omega_total(), page.digits),
                if format.as_printed(own) >= MAINLY_GENERAL { "reaches" } else { "is below" },
            ));
        }
    }

    fn notes(&self, page: &mut Page) {
        let (model, format) = (self.model(), page.digits.coefficients());
        let pairs = self
            .errors()
            .into_iter()
            .skip(model.items)
            .map(|row| format!("{} for {} and {}", format.show(row.standardized), row.first, row.second));
        if !model.correlated.is_empty() {
            page.note(format!("The errors correlate {}.", some_of(pairs, 6)));
        }
        match model.general {
            Some(General::SecondOrder) if model.factors.len() == 3 => {
                page.note("With three factors, a second-order factor fits exactly as well as their correlations do, so the fit is no test of it.");
            }
            Some(General::Bifactor) => page.note(
                "A bifactor model often fits better than others even where it is wrong, so don't choose it by its fit. Each group's omega and \
                 AVE are what its own factor adds to the general one.",
            ),
            _ => {}
        }
        if self.data().method.ordered && model.items > 3 {
            page.note("The conventions for fit were worked out for maximum likelihood. With ordered items the indices tend to look better (Xia and Yang, 2019).");
        }
    }

    /// `A model with 4 correlated factors`.
    fn kind(&self) -> String {
        let m = self.model().factors.len();
        match self.model().general {
            Some(General::SecondOrder) => format!("a model with {m} factors under a second-order factor"),
            Some(General::Bifactor) => format!("a bifactor model with {m} specific factors"),
            None if m == 1 => "a model with one factor".into(),
            None => format!("a model with {m} correlated factors"),
        }
    }
}

impl Report for Cfa {
    fn report(&self, page: &mut Page) {
        let rows = self.loadings();
        self.figures(page);
        self.solution.describe_method(page);
        page.grid(self.loadings_grid(&rows, page.digits));
        page.grid(self.factors_grid(page.digits));
        let improper = self.solution.improper(page.digits);
        if improper.is_some() {
            page.say("The solution isn't a proper one, so take what follows as a guide to what is wrong, and not as a result.");
        }
        let is_good = self.read_fit(page);
        self.read_misfit(is_good, page);
        self.read_loadings(&rows, page);
        self.read_factors(page);
        page.caution(improper);
        page.caution(self.solution.reversed());
        self.solution.cautions(page);
        self.notes(page);
    }

    fn explain(&self, page: &mut Page) {
        let (indices, digits) = (self.solution.indices(), page.digits);
        let (p, df, none) = (self.model().items, indices.test.df, indices.baseline.df);
        let [chi2, baseline] = [indices.test.chi2, indices.baseline.chi2].map(|x| digits.worked(x));
        let known = p * (p + 1) / 2;
        page.equation(
            "df",
            [
                "variances and covariances − unknowns".into(),
                format!("{p} × {} / 2 − {}", p + 1, known - df),
                df.to_string(),
            ],
        );
        let filled = format!("1 − max({chi2} − {df}, 0) / ({baseline} − {none})");
        page.equation(
            "CFI",
            [
                "1 − max(χ² − df, 0) / (χ² − df of unrelated items)".into(),
                filled,
                digits.worked(indices.cfi()),
            ],
        );
        let (n, less) = (self.solution.fit.n(), self.data().method.ordered);
        let filled = format!("√(max({chi2} − {df}, 0) / ({df} × {}))", n - usize::from(less));
        let formula = format!("√(max(χ² − df, 0) / (df × {}))", if less { "(n − 1)" } else { "n" });
        page.equation("RMSEA", [formula, filled, digits.worked(indices.rmsea())]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (Verdicts { met, missed }, data) = (self.solution.verdicts(digits), self.data());
        let is_tested = !self.solution.indices().test.p().is_nan();
        let verdict = match (met.is_empty(), missed.is_empty()) {
            _ if !is_tested => "had no test of fit",
            (_, true) => "met the usual criteria for good fit",
            (true, _) => "met none of the usual criteria for good fit",
            _ => "met only some of the usual criteria for good fit",
        };
        let improper = self.solution.improper(digits).map(|_| Prose::from("but the solution was improper"));
        let figures = self.solution.cited(digits).into_iter().filter(|_| is_tested);
        Some(apa::sentence(
            text!(
                "In a confirmatory factor analysis of {} by {}, {} {verdict}",
                counted(self.model().items, "item"),
                data.method.in_words(),
                self.kind()
            ),
            figures.chain([apa::n_of(&data.items.cases)]).chain(improper),
        ))
    }

    fn quoted(&self, digits: Digits) -> Option<Prose> {
        Some(Prose::joined(
            self.solution.cited(digits).into_iter().filter(|own| !own.to_string().ends_with("undefined")),
            ", ",
        ))
    }
}
