//! How an intraclass correlation reads, and how it is worked by hand.

use super::icc::Icc;
use crate::library::prelude::*;

use crate::stats::intraclass::{Design, Model};

impl Icc {
    fn meaning(&self, digits: Digits) -> String {
        let (icc, k) = (self.value(), count(self.table.k()));
        let score = if self.design.average {
            format!("the mean of {k} ratings")
        } else {
            "one rater's scores".into()
        };
        let start = match self.design.model {
            Model::Consistency => "With differences in the raters' levels set aside",
            Model::Agreement => "With every difference between raters counted as error",
            Model::OneWay => "With different raters for each case",
        };
        match icc {
            1.0 if self.table.raters.squares == 0.0 => {
                "The raters give every case exactly the same rating as each other.".into()
            }
            1.0 => "The raters differ only by a constant amount, so they are perfectly consistent.".into(),
            ..=0.0 => "In this sample the cases differ no more than error alone would make them, so these \
                       ratings don't tell them apart."
                .into(),
            _ => format!(
                "{start}, {} of the variance in {score} reflects differences between the cases.",
                digits.percent(icc)
            ),
        }
    }
}

impl Report for Icc {
    fn report(&self, page: &mut Page) {
        let (icc, k, Design { model, average }) = (self.value(), self.table.k(), self.design);
        let shown = estimate_headline(page, self, [counted(k, "rater")]);
        page.say(self.meaning(page.digits));
        if icc == 1.0 {
            return;
        }
        let reach = self.rules.reach(icc, shown.interval, shown.format);
        page.say(format!("That is {} ({}){reach}.", self.rules.grade(icc, shown.format), self.rules.source));
        if shown.interval.1 < 0.0 {
            page.say(
                "A reliability can't be negative: check whether a rater used the scale the other way round.",
            );
        } else if icc > 0.0 {
            let other = shown.format.show(self.table.icc(Design { model, average: !average }));
            page.say(match average {
                true => {
                    format!("It holds only if every case gets {k} ratings: one rater alone reaches {other}.")
                }
                false => format!("The mean of {k} ratings reaches {other} (`average=true`)."),
            });
        }
    }

    fn explain(&self, page: &mut Page) {
        let (table, digits, Design { model, average }) = (&self.table, page.digits, self.design);
        let (n, k, error) = (table.n, table.k(), table.error(model));
        let [grand, total] = [table.grand_mean(), table.total()].map(|x| digits.worked(x));
        page.equation("M", [format!("the mean of all {} × {k} ratings", count(n)), grand]);
        let mut grid = Grid::labelled(["source", "sum of squares", "SS", "df", "MS = SS / df"]).left(1);
        let mut sources = vec![("cases", "k·Σ(case's mean − M)²", table.cases)];
        if model != Model::OneWay {
            sources.push(("raters", "n·Σ(rater's mean − M)²", table.raters));
        }
        sources.push(("error", "the rest of the total", error));
        for (name, formula, source) in sources {
            let figures = [source.squares, source.df, source.mean_square()].map(|x| digits.worked(x));
            grid.row([name.into(), formula.into()].into_iter().chain(figures));
        }
        grid.row(["total", "Σ(X − M)²", &total, &(n * k - 1).to_string()]);
        page.grid(grid);
        let formula = |[cases, raters, error, k, n]: [&str; 5], times: &str| {
            let rest = match (model == Model::Agreement, average) {
                (false, true) => return format!("({cases} − {error}) / {cases}"),
                (false, false) => format!("({k} − 1){times}{error}"),
                (true, true) => format!("({raters} − {error}) / {n}"),
                (true, false) => format!("({k} − 1){times}{error} + {k}{times}({raters} − {error}) / {n}"),
            };
            format!("({cases} − {error}) / ({cases} + {rest})")
        };
        let [cases, raters, error] =
            [table.cases, table.raters, error].map(|of| digits.worked(of.mean_square()));
        let [top, bottom] = table.parts(self.design).map(|x| digits.worked(x));
        let steps = [
            formula(["MS_cases", "MS_raters", "MS_error", "k", "n"], "·"),
            formula([&cases, &raters, &error, &k.to_string(), &n.to_string()], " × "),
            format!("{top} / {bottom}"),
            digits.worked(self.value()),
        ];
        page.equation(self.name(), steps);
    }

    fn apa(&self, digits: Digits) -> Option<String> {
        let (shown, Design { model, average }) = (Shown::of(self, digits), self.design);
        let form = match model {
            Model::OneWay => "one-way random effects, absolute agreement",
            Model::Agreement => "two-way random effects, absolute agreement",
            Model::Consistency => "two-way mixed effects, consistency",
        };
        let k = count(self.table.k());
        let unit = if average { format!("mean of {k} raters") } else { format!("single rating, {k} raters") };
        let claim = format!("Interrater reliability ({form}, {unit}) was {} = {}", self.name(), shown.value);
        let test = self.table.cases.against(self.table.error(model));
        let f = format!("⟨F⟩({}, {}) = {}", exact(test.df1), exact(test.df2), digits.measure(test.f()));
        let p = if test.f().is_finite() { apa::p(digits, test.p()) } else { String::new() };
        Some(apa::sentence(claim, [apa::ci(&shown), f, p, apa::n(self.basis())]))
    }
}
