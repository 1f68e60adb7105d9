//! How a confirmatory factor analysis reads: its tables, its loadings and its factors.

use super::super::factorable::SALIENT;
use super::fit_reading::{Verdicts, index_format};
use super::model::NamedModel;
use super::result::{Cfa, CorrelationRow, LoadingRow};
use crate::library::prelude::*;
use crate::library::survey::estimate::few_clusters;
use crate::stats::confirmatory::{General, Parameter};
use crate::text::Form;

/// Factors that correlate more than this are hard to tell apart (Brown, 2015).
const DISTINCT: f64 = 0.85;
/// From this omega hierarchical on, a total is mainly a measure of the general factor (Rodriguez, Reise and Haviland, 2016).
const MAINLY_GENERAL: f64 = 0.8;
const MOST_ROWS: usize = 120;
/// The table of factors has room for the correlations of this many.
const MOST_COLUMNS: usize = 10;

impl Cfa {
    pub fn item(&self, place: usize) -> Prose {
        spoken(self.data().items.label_of(place))
    }

    pub fn factor(&self, place: usize) -> Prose {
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
                if weak.len() > 8 {
                    text!("{} items", weak.len())
                } else {
                    Prose::listed(weak.iter().map(|&item| self.item(item)), "or")
                },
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

    /// A list of sums or of scales is easily meant as a list of factors.
    fn taken_as_one(&self) -> Option<Prose> {
        let Form::List(entries) = self.data().items.label.bare() else { return None };
        let are_sums = entries.iter().all(|entry| entry.contains('+'));
        let are_scales = entries.len() < self.model().items
            && entries.iter().all(|entry| matches!(entry.bare(), Form::Name));
        (self.model().factors.len() == 1 && entries.len() > 1 && (are_sums || are_scales)).then(|| {
            text!(
                "All {} columns were taken as the items of one factor.⟦ For several factors, give each a name and a list of its items, as in \
                 `[calm = [q1, q2, q3], drive = q4..q6]`.⟧",
                self.model().items
            )
        })
    }

    fn notes(&self, has_reversed: bool, page: &mut Page) {
        let (model, format) = (self.model(), page.digits.coefficients());
        if has_reversed {
            page.note("Omega is for totals in which the items that run against the rest have been reversed.");
        }
        page.notes.extend(self.taken_as_one());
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

    fn read_design(&self, page: &mut Page) {
        let (Some(design), indices) = (&self.data().design, self.solution.indices()) else { return };
        page.caution(few_clusters(design.design_df()));
        page.note(match indices.test.p().is_nan() {
            true => "The standard errors allow for the design, and need no normal scores.".into(),
            false => format!(
                "The standard errors and the test allow for the design, and need no normal scores. For that, the chi-square was divided \
                 by {} (Satorra and Bentler, 1994).",
                page.digits.usual(Notation::Plain).show(indices.scaling.factor)
            ),
        });
    }

    /// `A model with 4 correlated factors`.
    fn kind(&self) -> String {
        let model = self.model();
        let factors = counted(model.factors.len(), "factor");
        let (kind, factors) = match model.general {
            Some(General::SecondOrder) => ("model", format!("{factors} under a second-order factor")),
            Some(General::Bifactor) => ("bifactor model", format!("{factors} beside the general one")),
            None if model.factors.len() == 1 => ("model", "one factor".into()),
            None => ("model", format!("{factors} that could correlate")),
        };
        let further = model.factors.iter().map(Vec::len).sum::<usize>().saturating_sub(model.items);
        let more = [(further, "cross-loading"), (model.correlated.len(), "correlated error")]
            .into_iter()
            .filter(|(k, _)| *k > 0);
        format!(
            "a {kind} with {}",
            listed([factors].into_iter().chain(more.map(|(k, noun)| counted(k, noun))), "and")
        )
    }
}

impl Report for Cfa {
    fn report(&self, page: &mut Page) {
        let rows = self.loadings();
        self.figures(page);
        self.solution.describe_method(page);
        page.grid(self.loadings_grid(&rows, page.digits));
        page.titled_grid("Reliabilities and correlations of the factors", self.factors_grid(page.digits));
        let improper = self.solution.improper(page.digits);
        if improper.is_some() {
            page.say("The solution isn't a proper one, so take what follows as a guide to what is wrong, and not as a result.");
        }
        let is_good = self.read_fit(page);
        self.read_misfit(is_good, page);
        self.read_loadings(&rows, page);
        self.read_factors(page);
        page.caution(improper);
        let reversed = self.solution.reversed();
        let has_reversed = reversed.is_some();
        page.caution(reversed);
        self.solution.cautions(page);
        self.read_design(page);
        self.notes(has_reversed, page);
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
        if self.data().method.weighted {
            let factors =
                [1.0, indices.baseline_unit].map(|unit| digits.worked(unit * indices.scaling.factor));
            let ([own, unrelated], n) = (factors, self.solution.fit.n());
            page.equation("c", ["what the design's scaling divides χ² by".into(), own.clone()]);
            let filled = format!("1 − {own} × max({chi2} − {df}, 0) / ({unrelated} × ({baseline} − {none}))");
            let formula = "1 − c × max(χ² − df, 0) / (c × (χ² − df) of unrelated items)".into();
            page.equation("CFI", [formula, filled, digits.worked(indices.cfi())]);
            let filled = format!("√({own} × max({chi2} − {df}, 0) / ({df} × {n}))");
            return page.equation(
                "RMSEA",
                ["√(c × max(χ² − df, 0) / (df × n))".into(), filled, digits.worked(indices.rmsea())],
            );
        }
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
