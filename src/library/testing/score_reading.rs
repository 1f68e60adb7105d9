//! How scores from a bank read, and whether the answers are those that the bank leads one to expect.

use super::phrases::{MOST_NAMED, named, trait_axis};
use super::score::{Method, Scoring, present};
use crate::library::cautions::ENOUGH_CASES;
use crate::library::plots::marks::{dots, titled};
use crate::library::prelude::*;
use crate::library::reliability::suggestion::{same_rows, source};
use crate::stats::distribution::binomial_cdf;
use crate::stats::moments::mean;
use crate::value::show::{spelled, values_shown};

/// Levels of lz, each with about the largest share of people who fall below it when the model holds. They are those of
/// `person_fit`.
const UNUSUAL: (f64, f64) = (-1.644_853_626_951_472_2, 0.05);
const EXTREME: (f64, f64) = (-3.0, 0.01);
/// More people than that are too many if chance would give so many this seldom.
const SELDOM: f64 = 0.01;
/// An item is at odds with the bank if its answers' log-probabilities fall this far short, and clearly so.
const SHORTFALL: f64 = 0.2;
const CLEARLY: f64 = -4.5;
const ROWS_SHOWN: usize = 10;
const MOST_DOTS: usize = 2_000;

impl Scoring {
    fn cases(&self) -> Cases {
        Cases::complete(self.items.cases.rows().clone(), &mut [&mut Cells::Numbers(self.thetas.clone())])
    }

    fn method_name(&self) -> &'static str {
        match self.method {
            Method::Eap => "the mean of the posterior (EAP; Bock and Mislevy, 1982)",
            Method::Wle => "weighted likelihood (WLE; Warm, 1989)",
        }
    }

    fn grid(&self, shown: usize, digits: Digits) -> Grid {
        let (mut grid, levels) = (Grid::labelled(["row", "theta", "se", "lz"]), self.bank.levels(digits));
        let cell = |figure: f64, format: Format| {
            if figure.is_nan() { "missing".into() } else { format.in_table(figure) }
        };
        for row in 0..shown {
            grid.row([
                self.items.cases.row_number(row).to_string(),
                cell(self.thetas[row], levels),
                cell(self.ses()[row], levels),
                cell(self.lzs()[row], digits.scaled(1.0)),
            ]);
        }
        grid
    }

    fn levels_in_words(&self, thetas: &[f64], digits: Digits) -> Prose {
        let (levels, moments) = (self.bank.levels(digits), Moments::of(thetas).settled());
        let mean = levels.show(levels.as_printed(moments.mean));
        let own = match (thetas.len(), moments.sd(Divisor::NMinusOne)) {
            (1, _) => format!("This person's θ is {}", mean),
            (_, 0.0) => format!("Everyone has a θ of {}", mean),
            (_, sd) => format!("These people's θ has a mean of {} and an SD of {}", mean, levels.show(sd)),
        };
        text!("{own}, on a scale where the bank's population has {}.", self.bank.population_in_words(digits))
    }

    fn errors_in_words(&self, digits: Digits) -> String {
        let (levels, ses) = (self.bank.levels(digits), present(self.ses()));
        let Some((least, most)) = extremes(&ses).map(|(least, most)| (levels.show(least), levels.show(most)))
        else {
            return String::new();
        };
        let typical = crate::stats::order::median(&ses);
        let (se, margin) = (levels.show(typical), levels.show(Normal.critical(0.95) * typical));
        match least == most {
            true => format!(
                "The standard error is {se}, so a 95% interval reaches {margin} to each side of a score."
            ),
            false => format!(
                "The standard errors run from {least} to {most}. For the median one, {se}, a 95% interval reaches \
                 {margin} to each side of the score."
            ),
        }
    }

    /// The rows with an lz below `level`, the lowest first.
    fn below(&self, level: f64) -> Vec<usize> {
        let lzs = self.lzs();
        let mut rows: Vec<usize> = (0..lzs.len()).filter(|&row| lzs[row] < level).collect();
        rows.sort_by(|&a, &b| lzs[a].total_cmp(&lzs[b]));
        rows
    }

    fn drifted_items(&self) -> Option<Caution> {
        let misfits = self.answers().item_misfits(&self.thetas);
        let found =
            self.scored.iter().zip(misfits).filter(|(_, it)| it.shortfall > SHORTFALL && it.z < CLEARLY);
        let names = Vec::from_iter(found.map(|(own, _)| &self.items.names[own.place]));
        let (n, it) = (names.len(), agree(names.len(), "it", "them"));
        let call = format!(
            "score(without({}, [{}]), bank={}{}){}",
            source(&self.items),
            Vec::from_iter(names.iter().map(|name| spelled(name))).join(", "),
            self.bank.label.code(),
            if self.method == Method::Wle { ", method=\"wle\"" } else { "" },
            same_rows(&self.items)
        );
        // Where most items misfit, it is the people who don't follow the model.
        (n > 0 && 3 * n <= self.scored.len()).then(|| Caution {
            code: "drifted_item",
            text: text!(
                "The answers to {} are far from what the bank expects of people at these levels, which distorts their \
                 scores. Check that {} keyed and coded as when the bank was made.⟦ If so, leave {it} out with `{call}`.⟧",
                named(names),
                agree(n, "this item is", "these items are")
            ),
        })
    }

    fn with_lz(&self) -> usize {
        self.lzs().iter().filter(|lz| !lz.is_nan()).count()
    }

    /// Whether so many people are clearly more than this share of all.
    fn are_too_many(&self, people: usize, share: f64) -> bool {
        people > 0 && 1.0 - binomial_cdf(people - 1, self.with_lz(), share) < SELDOM
    }

    fn aberrant_answers(&self, digits: Digits) -> Option<Caution> {
        let (n, (level, most)) = (self.with_lz(), EXTREME);
        let rows = Some(self.below(level)).filter(|rows| self.are_too_many(rows.len(), most))?;
        let numbers = rows.iter().take(MOST_NAMED / 2).map(|&row| self.items.cases.row_number(row));
        let text = text!(
            "{} of the {} ({}) {} an lz below {level}, where the model expects at most {}. The lowest {} {}. Their \
             answers are unlikely at any one level, as with careless answering, copying or a wrong key, so their θ may \
             mislead.⟦ `.lz` has each person's figure.⟧",
            count(rows.len()),
            counted(n, "person"),
            digits.percent(rows.len() as f64 / n as f64),
            agree(rows.len(), "has", "have"),
            Digits::default().percent(most).replace(".0", ""),
            agree(rows.len(), "is in row", "are in rows"),
            listed(numbers, "and"),
        );
        Some(Caution { code: "aberrant_answers", text })
    }

    fn fit_in_words(&self) -> String {
        match &self.below(UNUSUAL.0)[..] {
            [] => "No lz is below -1.64, which would mark an unusual pattern of answers.".into(),
            [row] => format!(
                "The lz in row {} is below -1.64, which marks an unusual pattern of answers.",
                self.items.cases.row_number(*row)
            ),
            rows => format!(
                "An lz below -1.64 marks an unusual pattern of answers. It occurs in {}, {}.",
                counted(rows.len(), "row"),
                match self.are_too_many(rows.len(), UNUSUAL.1) {
                    true => "which is clearly more than the 5% or so that chance gives",
                    false => "and chance can explain that many",
                }
            ),
        }
    }

    /// The reliability of a few people's scores says more about who they are than about the test.
    fn telling_reliability(&self, n: usize) -> Option<f64> {
        (n >= ENOUGH_CASES).then(|| self.reliability()).filter(|it| !it.is_nan())
    }
}

impl Report for Scoring {
    fn report(&self, page: &mut Page) {
        let (digits, thetas, rows) = (page.digits, present(&self.thetas), self.thetas.len());
        page.method(text!("The trait was estimated from fixed item parameters, by {}.", self.method_name()));
        let items = match (self.scored.len(), self.bank.k()) {
            (used, all) if used < all => format!("{} of the bank's {}", count(used), counted(all, "item")),
            (used, _) => counted(used, "item"),
        };
        let reliability = self
            .telling_reliability(thetas.len())
            .map(|it| format!("reliability = {}", digits.coefficient(it)));
        let title = format!("{} scores", self.method.word().to_uppercase());
        headline(page, [title, items, reliability.unwrap_or_default()], &self.cases());
        let shown = if values_shown(rows) < rows { ROWS_SHOWN } else { rows };
        page.grid(self.grid(shown, digits));
        if thetas.is_empty() {
            return page
                .say("These items lie too far from the bank's population for anyone to get an estimate.");
        }
        page.say(self.levels_in_words(&thetas, digits));
        self.bank.name_population(page);
        if self.method == Method::Eap {
            page.say(text!(
                "EAP scores lean toward {}, the more so the larger their error⟦; `method=\"wle\"` gives scores that hardly do⟧.",
                if self.bank.origin.groups.is_some() { "the mean of the bank's population" } else { "that mean" }
            ));
        }
        page.say(self.errors_in_words(digits));
        match self.drifted_items().into_iter().chain(self.aberrant_answers(digits)).collect::<Vec<_>>() {
            cautions if cautions.is_empty() => page.say(self.fit_in_words()),
            cautions => page.caution(cautions),
        }
        self.bank.notes(page);
        if shown < rows {
            page.note(text!(
                "These are the first {shown} of {}.⟦ `.theta`, `.se` and `.lz` have them all.⟧",
                counted(rows, "row")
            ));
        }
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (thetas, levels) =
            (Some(present(&self.thetas)).filter(|it| it.len() > 1)?, self.bank.levels(digits));
        let reliability = self.telling_reliability(thetas.len());
        let claim = text!(
            "Trait levels were estimated from {} with fixed parameters by {}{}",
            counted(self.scored.len(), "item"),
            self.method_name(),
            reliability.map_or(String::new(), |it| format!(
                " and had an empirical reliability of {}",
                digits.coefficient(it)
            ))
        );
        let sd = Moments::of(&thetas).settled().sd(Divisor::NMinusOne);
        let figures = [
            text!("⟨M⟩ = {}", levels.show(levels.as_printed(mean(&thetas)))),
            text!("⟨SD⟩ = {}", levels.show(sd)),
        ];
        Some(apa::sentence(claim, figures.into_iter().chain([apa::n_of(&self.cases())])))
    }
}

impl Pictured for Scoring {
    fn plot(&self) -> Result<Plot, Fault> {
        let (rows, cases) = (self.thetas.len(), self.cases());
        let points = |figures: &[f64]| {
            let points =
                (0..rows).step_by(rows.div_ceil(MOST_DOTS)).map(|row| [self.thetas[row], figures[row]]);
            dots(points.filter(|[theta, figure]| !(theta + figure).is_nan()))
        };
        let panel = |title: &str, up: Axis| Panel {
            title: title.into(),
            ..Panel::new(trait_axis(), up.including([0.0]))
        };
        let errors =
            panel("Precision", Axis::numbers("standard error")).with(points(self.ses()), Ink::Series(0));
        let fit = panel("Person fit", Axis::numbers("lz").including([UNUSUAL.0]))
            .with(points(self.lzs()), Ink::Series(0))
            .with_named("lz = -1.64", Mark::Horizontal(UNUSUAL.0), Ink::Guide);
        let reading = "Each point is a person. The lower the standard error, the more precise the score. An lz below the \
                       line marks an unusual pattern of answers, which a few people in a hundred give by chance.";
        let thinned = match rows.div_ceil(MOST_DOTS) {
            1 => String::new(),
            step => format!("One row in every {} is drawn.", count(step)),
        };
        let (title, caption) =
            (titled("Scores", &self.items), caption(texts![reading, thinned, people_shown(&cases)]));
        Ok(Plot { title, caption, panels: vec![errors, fit], ..Plot::default() }.on(&cases))
    }
}
