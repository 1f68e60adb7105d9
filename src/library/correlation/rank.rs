//! The correlations of ranks: Spearman's rho and Kendall's tau.

use super::pictures;
use super::result::{Cited, Correlation, Measure, Reading};
use crate::library::cautions::scatter::bins_for;
use crate::library::cautions::selection::{same_rows, selected};
use crate::library::prelude::*;
use crate::library::refusals::must_correlate;
use crate::library::working::by_case;
use crate::present::Caution;
use crate::stats::correlation::{fisher_se, p_value};
use crate::stats::moments::Comoments;
use crate::stats::rank_correlation::{Concordance, Ranked, Turn, spearman_df};
use crate::stats::slices::is_constant;
use crate::stats::sum::sum_pairs_by;

builtins! {
    /// Spearman's rho: how closely two variables put the cases in the same order, from -1 to 1.
    ///
    /// It is Pearson's r of the ranks, and tied scores share their mean rank. Use it for ranks and ratings,
    /// for a relation that rises steadily but not in a straight line, and for scores with a few extreme
    /// values. Its standard error and interval are Bonett and Wright's (2000). Its p-value comes from
    /// Student's t, which is rough below about ten cases; a perfect order is tested exactly.
    #[formula("rho = 1 − 6·Σd² / (n·(n² − 1)), where d is the difference in rank, if there are no ties")]
    #[formula("SE = (1 − rho²) · √((1 + rho²/2) / (n − 3))")]
    #[search("spearmanr", "rho", "rank correlation", "rank order correlation", "nonpar corr")]
    #[related(kendall, r)]
    #[example("spearman([1, 2, 3, 4, 5, 6, 7, 8, 9, 10], [2, 1, 4, 3, 7, 5, 6, 10, 8, 9])")]
    spearman {
        fn(x: Scores, y: Scores, level: Level, rules: CorrelationRules) -> Correlation {
            Correlation::of(Order::of(x, y)?, level, rules, None)
        }
    }

    /// Kendall's tau: how much more often two variables put a pair of cases in the same order than not.
    ///
    /// This is tau-b, which allows for ties. Use it for ranks and for ratings with few steps. It runs from -1
    /// to 1, but is usually about two thirds the size of r or rho, so their bands don't apply to it. Its
    /// standard error and interval are those of Fieller, Hartley and Pearson (1957), with the variance
    /// multiplied by T, the factor by which ties raise it when nothing is related. Its p-value comes from the
    /// normal curve, which is rough below about ten cases; a perfect order is tested exactly.
    #[formula("tau = (C − D) / √((P − Tx)·(P − Ty)), of P pairs: C concordant, D discordant, Tx and Ty tied")]
    #[formula("SE = (1 − tau²) · √(0.437·T / (n − 4))")]
    #[search("kendalltau", "tau", "tau-b", "concordant pairs", "rank correlation")]
    #[related(spearman, r)]
    #[example("kendall([1, 2, 3, 4, 5, 6, 7, 8, 9, 10], [2, 1, 4, 3, 7, 5, 6, 10, 8, 9])")]
    kendall {
        fn(x: Scores, y: Scores, level: Level) -> Correlation {
            Correlation::of(Order::of(x, y)?.by_pairs(), level, &CorrelationRules::RULES[0], None)
        }
    }
}

struct Order {
    x: Scores,
    y: Scores,
    ranks: Ranked,
    /// Counted for tau, and not for rho.
    pairs: Option<Concordance>,
}

impl Order {
    fn of(x: Scores, y: Scores) -> Result<Self, Fault> {
        let ranks = Ranked::of(&x, &y);
        // Ranks would make real differences of binary rounding.
        let is_void = is_constant(&x) || is_constant(&y);
        must_correlate(&x, &y, &if is_void { Comoments::of(&x, &y) } else { ranks.both })?;
        Ok(Self { x, y, ranks, pairs: None })
    }

    fn by_pairs(self) -> Self {
        Self { pairs: Some(Concordance::of(&self.ranks)), ..self }
    }

    fn n(&self) -> f64 {
        self.x.len() as f64
    }

    /// A perfect order has none: its error would come out as 0, however few the cases.
    fn df(&self) -> f64 {
        match self.pairs {
            _ if self.value().abs() == 1.0 => f64::NAN,
            Some(pairs) => pairs.df(),
            None => spearman_df(self.value(), self.n()),
        }
    }

    fn turning(&self, Turn { is_turned, rises_first }: Turn) -> Caution {
        let (x, y) = if is_turned { (&self.y, &self.x) } else { (&self.x, &self.y) };
        let (bins, rows, x, y) = (bins_for(x.len()), same_rows(x), &x.label, &y.label);
        Caution {
            code: "nonlinear",
            text: format!(
                "As {} goes up, {} first {}, and {} measures only a steady rise or fall. \
                 `eta({y}, group={x}, bins={bins}){rows}` measures a relation of any shape.",
                spoken(x),
                spoken(y),
                if rises_first { "rises and then falls" } else { "falls and then rises" },
                self.symbol(),
            ),
        }
    }

    fn explain_rho(&self, page: &mut Page) {
        let (Ranked { x, y, both }, n, digits) = (&self.ranks, self.n(), page.digits);
        let [squares] = sum_pairs_by(x, y, |x, y| [(x - y) * (x - y)]);
        let line = |case: usize| {
            let d = x[case] - y[case];
            [self.x[case], self.y[case], x[case], y[case], d, d * d]
        };
        let [first, second] = [&self.x, &self.y].map(|scores| clipped(&scores.label, 16));
        by_case(page, &self.x, [&first, &second, "rank x", "rank y", "d", "d²"], line, [squares]);
        let (Comoments { x, y, .. }, untied) = (both, n * (n * n - 1.0));
        let has_ties = [x, y].iter().any(|ranks| ranks.squares < untied / 12.0 * (1.0 - 1e-14));
        let [d, x, y, top, bottom, rho] =
            [squares, x.squares, y.squares, 6.0 * squares, untied, self.value()].map(|x| digits.worked(x));
        if has_ties {
            page.equation(
                "Σx², Σy²",
                ["the squared deviations of each variable's ranks".into(), format!("{x}, {y}")],
            );
            let filled = format!("({x} + {y} − {d}) / (2 × √({x} × {y}))");
            page.equation("rho", ["(Σx² + Σy² − Σd²) / (2·√(Σx² · Σy²))".into(), filled, rho]);
            page.note("There are ties, so the short formula 1 − 6·Σd² / (n·(n² − 1)) would be slightly off.");
        } else {
            let filled = format!("1 − 6 × {d} / ({n} × ({n}² − 1))");
            page.equation(
                "rho",
                ["1 − 6·Σd² / (n·(n² − 1))".into(), filled, format!("1 − {top} / {bottom}"), rho],
            );
        }
    }

    fn explain_tau(&self, pairs: &Concordance, page: &mut Page) {
        let (Concordance { concordant, discordant, all, tied: [x, y], .. }, n) = (pairs, self.x.len());
        let (all, x, y) = (all.pairs, x.pairs, y.pairs);
        page.equation(
            "P",
            ["n·(n − 1) / 2 pairs of cases".into(), format!("{n} × {} / 2", n - 1), all.to_string()],
        );
        page.equation("C", ["the pairs that both put in the same order".into(), concordant.to_string()]);
        page.equation("D", ["the pairs that they put in opposite orders".into(), discordant.to_string()]);
        let tau = page.digits.worked(self.value());
        if x + y == 0 {
            return page.equation(
                "tau",
                ["(C − D) / P".into(), format!("({concordant} − {discordant}) / {all}"), tau],
            );
        }
        page.equation("Tx", [format!("the pairs tied in {}", spoken(&self.x.label)), x.to_string()]);
        page.equation("Ty", [format!("the pairs tied in {}", spoken(&self.y.label)), y.to_string()]);
        let filled = format!("({concordant} − {discordant}) / √(({all} − {x}) × ({all} − {y}))");
        page.equation("tau", ["(C − D) / √((P − Tx)·(P − Ty))".into(), filled, tau]);
    }
}

impl Measure for Order {
    fn symbol(&self) -> &'static str {
        if self.pairs.is_some() { "tau" } else { "rho" }
    }

    fn value(&self) -> f64 {
        self.pairs.map_or_else(|| self.ranks.both.r(), |pairs| pairs.tau())
    }

    fn se(&self) -> f64 {
        fisher_se(self.value(), self.df())
    }

    fn p(&self) -> f64 {
        match self.pairs {
            _ if self.value().abs() == 1.0 => self.ranks.perfect_p(),
            Some(pairs) => pairs.p(),
            None => p_value(self.value(), self.n() - 2.0),
        }
    }

    fn method(&self) -> &'static str {
        match self.pairs {
            Some(_) => "Fisher's z transformation, with the error of Fieller, Hartley and Pearson (1957)",
            None => "Fisher's z transformation, with the error of Bonett and Wright (2000)",
        }
    }

    fn read(&self, reading: &Reading, page: &mut Page) {
        let ([x, y], value, digits) = (reading.names, self.value(), page.digits);
        page.say(reading.direction());
        if value.abs() == 1.0 {
            let order = if value > 0.0 { "the same order" } else { "opposite orders" };
            return page.say(format!(
                "The two put the cases in exactly {order}, though not necessarily in equal steps."
            ));
        }
        match self.pairs {
            None => page.say(reading.size()),
            Some(Concordance { concordant, discordant, all, .. }) => {
                let [same, opposite, tied] = [concordant, discordant, all.pairs - concordant - discordant]
                    .map(|pairs| digits.percent(pairs as f64 / all.pairs as f64));
                let ties = if concordant + discordant < all.pairs {
                    format!("; {tied} are tied in one or both")
                } else {
                    String::new()
                };
                page.say(format!(
                    "Of all pairs of cases, {x} and {y} put {same} in the same order and {opposite} in \
                     opposite orders{ties}."
                ));
            }
        }
        page.say(match self.pairs {
            _ if self.ranks.turn().is_some() => {
                format!(
                    "But the relation changes direction, so {} understates how closely the two are tied.",
                    self.symbol()
                )
            }
            Some(_) if value == 0.0 => return,
            Some(_) => format!(
                "Tau has a scale of its own, so the usual bands don't apply: Spearman's rho for these \
                 cases is {}.",
                digits.coefficient(self.ranks.both.r())
            ),
            None => return,
        });
    }

    fn explain(&self, page: &mut Page) {
        match &self.pairs {
            Some(pairs) => self.explain_tau(pairs, page),
            None => self.explain_rho(page),
        }
    }

    fn explain_se(&self, page: &mut Page) {
        let (value, n, digits) = (page.digits.operand(self.value()), self.n(), page.digits);
        let (formula, root) = match self.pairs {
            Some(pairs) => (
                "(1 − tau²) · √(0.437·T / (n − 4)), where T allows for ties",
                format!("0.437 × {} / ({n} − 4)", digits.worked(pairs.tie_factor())),
            ),
            None => ("(1 − rho²) · √((1 + rho²/2) / (n − 3))", format!("(1 + {value}²/2) / ({n} − 3)")),
        };
        page.equation(
            "SE",
            [formula.into(), format!("(1 − {value}²) × √({root})"), digits.worked(self.se())],
        );
    }

    fn cautions(&self, page: &mut Page) {
        page.caution(self.ranks.turn().map(|turn| self.turning(turn)));
        page.caution(selected([&self.x, &self.y], &[&self.x, &self.y], page.digits));
    }

    fn plot(&self, stated: String) -> Plot {
        pictures::ranks([&self.x, &self.y], &self.ranks, self.value() < 0.0, stated)
    }

    fn cited(&self) -> Cited {
        match self.pairs {
            Some(_) => Cited::new("rank correlation", "Kendall's τ", f64::NAN),
            None => Cited::new("rank correlation", "Spearman's ⟨r⟩ₛ", self.n() - 2.0),
        }
    }

    fn variables(&self) -> Option<[&Scores; 2]> {
        Some([&self.x, &self.y])
    }

    fn relation(&self) -> &'static str {
        "steady rise or fall in the relation"
    }

    fn fisher_df(&self) -> Option<f64> {
        Some(self.df())
    }

    fn as_product_moment(&self) -> Result<f64, Fault> {
        match self.pairs {
            Some(_) => {
                Err(Fault::undefined("Tau counts pairs of cases, so its square isn't a share of variance.")
                    .help("Use `r` for the scores, or `spearman` for their ranks."))
            }
            None => Ok(self.value()),
        }
    }
}
