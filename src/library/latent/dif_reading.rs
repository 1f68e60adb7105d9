//! How a comparison at each total reads: which items to look at, and whom each favours.

use super::dif_mantel::{MantelDif, Test, delta_format};
use super::dif_study::{SIGNIFICANT, SIZES};
use crate::library::items::{MOST_NAMED, MOST_SHOWN, note_shortened};
use crate::library::prelude::*;
use crate::stats::mantel_haenszel::DELTA_PER_LOGIT;
use crate::stats::order::median;

/// The total of fewer items than this matches people only roughly.
const SHORT_TEST: usize = 10;
/// An item with a delta of 5, or a rating as far beyond class C, shifts the total enough to get fair items flagged.
const OVERWHELMING: f64 = 5.0 / 1.5;

fn size(test: &Test) -> Prose {
    text!("{} DIF", SIZES[test.rank().unwrap_or(0)])
}

impl MantelDif {
    /// The tests of the ratings, or those of the other items, with their places.
    pub fn of_kind(&self, is_rating: bool) -> impl Iterator<Item = (usize, &Test)> {
        self.tests.iter().enumerate().filter(move |(_, test)| test.odds.is_none() == is_rating)
    }

    fn grid(&self, is_rating: bool, digits: Digits) -> Option<Grid> {
        let interval = format!("{} CI", level_percent(self.study.level));
        let [first, second] = if is_rating { ["smd", "effect"] } else { ["odds_ratio", "delta"] };
        let mut grid = Grid::labelled(["item", first, second, &interval, "chi2", "p", "class", "favours"])
            .left(6)
            .left(7);
        let shown = Vec::from_iter(self.of_kind(is_rating).filter(|&(j, _)| j < MOST_SHOWN));
        for &(j, test) in &shown {
            let written =
                |format: Format, x: f64| if x.is_finite() { format.in_table(x) } else { String::new() };
            let (show, (low, high)) =
                (|x: f64| written(test.format(digits), x), test.interval(self.study.level));
            grid.row([
                clipped(&self.study.items.names[j], 24),
                show(test.odds.map_or(test.means.smd(), |odds| odds.odds_ratio())),
                show(test.size()),
                if low.is_finite() { format!("{} to {}", show(low), show(high)) } else { String::new() },
                written(delta_format(digits), test.chi2()),
                if test.p().is_nan() { String::new() } else { digits.usual(Notation::PValue).show(test.p()) },
                test.class().unwrap_or_default().into(),
                test.favoured().map_or(String::new(), |side| clipped(&self.study.name(side), 24)),
            ]);
        }
        (!shown.is_empty()).then_some(grid)
    }

    /// `q7 (large) is easier for group "first"`, for each side that some item favours. A rating isn't easy or hard.
    fn findings(&self, flagged: &[usize], detail: &dyn Fn(&Test) -> Prose, is_past: bool) -> Prose {
        let verbs = match (self.study.has_ratings(), is_past) {
            (false, false) => ["is easier for", "are easier for"],
            (false, true) => ["was easier for", "were easier for"],
            (true, false) => ["gets higher scores in", "get higher scores in"],
            (true, true) => ["got higher scores in"; 2],
        };
        let clause = |side: usize| {
            let own = flagged.iter().filter(|&&j| self.tests[j].favoured() == Some(side));
            let own: Vec<_> =
                own.map(|&j| text!("{} ({})", self.study.named(&[j]), detail(&self.tests[j]))).collect();
            let verb = agree(own.len(), verbs[0], verbs[1]);
            (!own.is_empty())
                .then(|| text!("{} {verb} {}", Prose::some_of(own.iter(), MOST_NAMED), self.study.side(side)))
        };
        Prose::joined((0..2).filter_map(clause), ", while ")
    }

    fn read_flags(&self, flagged: &[usize], page: &mut Page) {
        let critical = Normal.critical(1.0 - SIGNIFICANT);
        let chance = |test: &Test| Normal.two_sided(critical.max(test.rules.bands[0].0 / test.se()));
        let by_chance: f64 = self.tests.iter().filter(|test| test.se().is_finite()).map(chance).sum();
        let by_chance = match by_chance {
            ..0.05 => "Chance alone would hardly ever flag an item in groups of this size".into(),
            ..0.95 => format!(
                "Chance alone would flag an item in up to about {} of such analyses",
                page.digits.percent((20.0 * (1.0 - libm::exp(-by_chance))).round() / 20.0)
            ),
            _ => {
                format!("Chance alone would flag up to about {}", counted(by_chance.round() as usize, "item"))
            }
        };
        page.say(text!(
            "Among people with the same total, {}. {by_chance}. DIF is not yet bias: read {} for anything that it \
             demands beyond what the test is meant to measure.",
            self.findings(flagged, &size, false),
            agree(flagged.len(), "the item", "each item"),
        ));
    }

    fn read_no_flags(&self, page: &mut Page) {
        let favouring = if self.study.has_ratings() { "getting higher scores in" } else { "easier for" };
        page.say(format!(
            "Among people with the same total, no item is flagged as {favouring} either group."
        ));
        let vague = |is_rating: bool| {
            let errors = Vec::from_iter(
                self.of_kind(is_rating).map(|(_, test)| test.se()).filter(|se| se.is_finite()),
            );
            let (_, test) = self.of_kind(is_rating).next().filter(|_| !errors.is_empty())?;
            let margin = Normal.critical(self.study.level) * median(&errors);
            (margin > test.rules.bands[0].0).then(|| {
                format!(
                    "But a typical {} is known only to within {}, so real DIF could well have been missed.",
                    if is_rating { "effect" } else { "delta" },
                    delta_format(page.digits).show(margin)
                )
            })
        };
        let limit = "That doesn't prove the test fair, since a bias that all items share wouldn't show.";
        page.say(vague(false).or_else(|| vague(true)).unwrap_or(limit.into()));
    }

    /// The reading if one item is so one-sided that the flags on the other side may be its doing.
    fn overwhelmed(&self, flagged: &[usize]) -> Option<Prose> {
        let worst = *flagged
            .first()
            .filter(|&&j| self.tests[j].gravity() >= OVERWHELMING && !self.study.left_out.contains(&j))?;
        let side = self.tests[worst].favoured()?;
        let (own, opposite): (Vec<usize>, Vec<usize>) =
            flagged.iter().copied().partition(|&j| self.tests[j].favoured() == Some(side));
        let reading = text!(
            "Among people with the same total, {}. Item {culprit} is so one-sided that it distorts the total, \
             which makes fair items {} {}. So {} may be flagged for no fault of {} own: run \
             ⟦`dif`¦the analysis⟧ again without {culprit}.",
            self.findings(&own, &size, false),
            if self.study.has_ratings() { "seem to favour" } else { "look easier for" },
            self.study.side(1 - side),
            self.study.named(&opposite),
            agree(opposite.len(), "its", "their"),
            culprit = self.study.named(&[worst]),
        );
        (!opposite.is_empty()).then_some(reading)
    }

    /// What may be wrong with the total that people are matched on.
    fn read_matching(&self, flagged: &[usize], page: &mut Page) {
        if let Some((&worst, others)) = flagged.split_first()
            && self.study.is_settled.is_none()
            && others.iter().any(|&j| self.tests[j].favoured() != self.tests[worst].favoured())
        {
            page.say(text!(
                "As part of the total, {} can make other items lean the opposite way, so ⟦add `purify=true` to match¦match⟧ people without the flagged items.",
                self.study.named(&[worst])
            ));
        } else if self.tests.len() - self.study.left_out.len() < SHORT_TEST && !flagged.is_empty() {
            page.say("The total of so few items matches people only roughly, which can fake DIF.");
        }
    }

    /// The names of the tests that were used.
    fn used(&self, names: [&'static str; 2]) -> String {
        listed(
            [false, true]
                .into_iter()
                .filter(|&kind| self.of_kind(kind).next().is_some())
                .map(|kind| names[usize::from(kind)]),
            "and",
        )
    }

    fn notes(&self, page: &mut Page) {
        let (study, source) = (&self.study, self.tests[0].rules.source);
        let favouring = match (self.of_kind(false).next().is_some(), study.has_ratings()) {
            (true, false) => "an odds ratio above 1 and a negative delta favour it",
            (true, true) => "an odds ratio above 1 favours it, and so does a negative delta or effect",
            (false, _) => "a negative effect favours it",
        };
        page.note(format!(
            "The reference is {}: {favouring}. By {source}, class A is negligible, B moderate and C large.",
            study.side(0)
        ));
        if study.has_ratings() {
            page.note("The smd is the difference between the groups' means at the same total, in the item's points. The effect is that difference in SDs of the item.");
        }
        study.note_purity(page);
        if let Some(unbounded) = study.those(&|j| self.tests[j].size().is_infinite()) {
            page.note(text!(
                "Delta has no finite value for {unbounded}: where people of the two groups have the same total and differ on \
                 it, the same group always passes."
            ));
        }
        if let Some(unmatched) = study.those(&|j| self.tests[j].rank().is_none() && !study.is_constant(j)) {
            page.note(text!("There is nothing to compare for {unmatched}: at each total that both groups have, all gave the same answer."));
        }
        note_shortened(page, self.tests.len(), "`.items`");
    }

    fn explain_rating(&self, j: usize, page: &mut Page) {
        let (means, digits) = (&self.tests[j].means, page.digits);
        page.say(text!(
            "This is for {}. At each total that both groups have, the gap is the mean in {} minus the mean in {}, and `n` counts those in the former.",
            self.study.named(&[j]),
            self.study.side(1),
            self.study.side(0)
        ));
        let [gaps, matched, smd, sd] =
            [means.gaps, means.matched, means.smd(), means.sd()].map(|x| digits.worked(x));
        page.equation("smd", ["Σ(n × gap) / Σn".into(), format!("{gaps} / {matched}"), smd.clone()]);
        page.equation("effect", ["smd / SD".into(), format!("{smd} / {sd}"), digits.worked(means.effect())]);
    }
}

impl Report for MantelDif {
    fn report(&self, page: &mut Page) {
        let flagged = self.flagged();
        self.study.headline(flagged.len(), page);
        for grid in [false, true].map(|is_rating| self.grid(is_rating, page.digits)).into_iter().flatten() {
            page.grid(grid);
        }
        let methods = [
            "by the method of Mantel and Haenszel (1959), with a continuity correction",
            "in items of more than two scores by the method of Mantel (1963), with the standardised mean difference",
        ];
        page.method(format!(
            "Differential item functioning was tested {} and with people matched on their {}.",
            self.used(methods),
            self.study.matched_on()
        ));
        if flagged.is_empty() {
            self.read_no_flags(page);
        } else if let Some(reading) = self.overwhelmed(&flagged) {
            page.say(reading);
        } else {
            self.read_flags(&flagged, page);
            self.read_matching(&flagged, page);
        }
        self.study.read_totals(page);
        self.study.cautions(page);
        self.notes(page);
    }

    fn explain(&self, page: &mut Page) {
        let Some(&j) = self.by_gravity().iter().find(|&&j| self.tests[j].size().is_finite()) else {
            return page.say("No item has a finite odds ratio to work out.");
        };
        let (Some(item), digits) = (&self.tests[j].odds, page.digits) else {
            return self.explain_rating(j, page);
        };
        page.say(text!(
            "This is for {}. At each total, `a` and `b` count those in {} who pass and fail it, `c` and `d` those \
             in {}, and `n` all four.",
            self.study.named(&[j]),
            self.study.side(0),
            self.study.side(1)
        ));
        let ([top, bottom], ratio) =
            (item.products.map(|sum| digits.worked(sum)), digits.worked(item.odds_ratio()));
        page.equation(
            "odds ratio",
            ["Σ(ad / n) / Σ(bc / n)".into(), format!("{top} / {bottom}"), ratio.clone()],
        );
        page.equation("delta", [format!("{DELTA_PER_LOGIT} × ln({ratio})"), digits.worked(item.delta())]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (flagged, study) = (self.flagged(), &self.study);
        let detail = |test: &Test| {
            let symbol = if test.odds.is_some() { text!("Δ") } else { text!("SMD/⟨SD⟩") };
            let size = test
                .size()
                .is_finite()
                .then(|| text!("{symbol} = {}, ", test.format(digits).show(test.size())));
            let (class, chi2) = (test.class().unwrap_or_default(), delta_format(digits).show(test.chi2()));
            text!("class {class}, {}χ²(1) = {chi2}, {}", size.unwrap_or_default(), apa::p(digits, test.p()))
        };
        let opening = format!(
            "{} tests of {} against {}, matched on the {}, flagged {} of the {} for differential item functioning by {}",
            self.used(["Mantel-Haenszel", "Mantel"]),
            study.side(1),
            study.side(0),
            study.matched_on(),
            if flagged.is_empty() { "none".into() } else { count(flagged.len()) },
            counted(self.tests.len(), "item"),
            self.tests[0].rules.source,
        );
        let found = if flagged.is_empty() {
            Prose::default()
        } else {
            text!(": {}", self.findings(&flagged, &detail, true))
        };
        Some(apa::sentence(text!("{opening}{}", found), [apa::n_of(&study.items.cases)]))
    }
}
