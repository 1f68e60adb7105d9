//! How an item analysis reads: which items to look at, and why.

use super::analysis::{Findings, Item, ItemAnalysis};
use super::{MOST_NAMED, MOST_SHOWN, note_groups, note_shortened, ranged};
use crate::library::prelude::*;
use crate::library::reliability::phrases::{reliability_headline, verdict};
use crate::stats::alpha::Variances;
use crate::stats::discrimination::GROUP_PERCENT;
use crate::stats::distribution::StudentT;

/// From this share passing, or failing, an item has little room left to discriminate.
const NEARLY_ALL: f64 = 0.85;
/// A rating with this correlation with the rest measures what they do, however little of its scale people use.
const WELL_RELATED: f64 = 0.30;
/// A margin of error that is wider than a band of the rule.
const WIDE_MARGIN: f64 = 0.15;

/// Why an item deserves a look, the gravest first.
#[derive(Clone, Copy, PartialEq)]
pub enum Concern {
    Contrary,
    Negative,
    Weak,
    Unrelated,
    Narrow,
    Hard,
    Easy,
    Constant,
}

impl Concern {
    const ALL: [Self; 8] = [
        Self::Contrary,
        Self::Negative,
        Self::Weak,
        Self::Unrelated,
        Self::Narrow,
        Self::Hard,
        Self::Easy,
        Self::Constant,
    ];

    pub fn of(item: &Item, are_marks: bool, rules: &Rule, format: Format) -> Option<Self> {
        let (discrimination, passed) = (item.contrast.discrimination(), item.figures.mean);
        let is_good = item.is_good(rules, format);
        Some(match () {
            _ if item.is_constant() => Self::Constant,
            _ if item.is_contrary => Self::Contrary,
            _ if item.is_withheld => return None,
            _ if format.as_printed(discrimination) < 0.0 => Self::Negative,
            _ if is_good && item.is_unrelated(format) => Self::Unrelated,
            _ if is_good => return None,
            _ if are_marks && passed >= NEARLY_ALL => Self::Easy,
            _ if are_marks && 1.0 - passed >= NEARLY_ALL => Self::Hard,
            _ if !are_marks && format.as_printed(item.figures.item_rest) >= WELL_RELATED => Self::Narrow,
            _ => Self::Weak,
        })
    }

    /// To follow the names of `n` items.
    fn reason(self, n: usize) -> &'static str {
        let [one, many] = match self {
            Self::Contrary => ["which runs against the other items", "which run against the other items"],
            Self::Negative => ["on which the lower group scores higher than the upper"; 2],
            Self::Weak => [
                "which does little to tell high scorers from low ones",
                "which do little to tell high scorers from low ones",
            ],
            Self::Unrelated => [
                "which seems to discriminate only because it is part of the total (see `item_rest`)",
                "which seem to discriminate only because they are part of the total (see `item_rest`)",
            ],
            Self::Narrow => [
                "which goes well with the other items, though high and low scorers differ by only a small part of its range",
                "which go well with the other items, though high and low scorers differ by only a small part of their range",
            ],
            Self::Hard => [
                "which is too hard to tell many people apart",
                "which are too hard to tell many people apart",
            ],
            Self::Easy => [
                "which is too easy to tell many people apart",
                "which are too easy to tell many people apart",
            ],
            Self::Constant => ["on which everyone has the same score"; 2],
        };
        agree(n, one, many)
    }
}

fn named(items: &[&Item]) -> Prose {
    Prose::some_of(items.iter().map(|item| spoken(&item.figures.item)), MOST_NAMED)
}

impl ItemAnalysis {
    fn mean_format(&self, digits: Digits) -> Format {
        let Findings { items, are_marks, .. } = self.findings();
        let notation = if *are_marks { Notation::Coefficient } else { Notation::Plain };
        digits.column(notation, &items.iter().map(|item| item.figures.mean).collect::<Vec<_>>())
    }

    fn grid(&self, digits: Digits, format: Format) -> Grid {
        let Findings { items, are_marks, .. } = self.findings();
        let (level, means) = (if *are_marks { "passed" } else { "mean" }, self.mean_format(digits));
        // Standard errors leave no room for alpha without the item.
        let headers: &[&str] = match self.errors {
            Some(_) => &["item", level, "SE", "item_rest", "SE", "discrimination", "SE", "verdict"],
            None => &["item", level, "item_rest", "discrimination", "alpha_without", "verdict"],
        };
        let mut grid = Grid::labelled(headers.iter().copied()).left(headers.len() - 1);
        for (place, item) in items.iter().enumerate().take(MOST_SHOWN) {
            let own = &item.figures;
            let mut cells = vec![clipped(&own.item, 24)];
            let figures =
                [(own.mean, means), (own.item_rest, format), (item.contrast.discrimination(), format)];
            for (figure, (value, format)) in figures.into_iter().enumerate() {
                cells.push(format.show(value));
                cells.extend(self.errors.as_ref().map(|errors| format.show(errors[place][figure])));
            }
            cells.extend(self.errors.is_none().then(|| format.show(own.alpha_without)));
            grid.row(cells.into_iter().chain([item.verdict(self.rules, format).into()]));
        }
        grid
    }

    /// The widest margin of error of a discrimination.
    fn margin(&self) -> f64 {
        let level = self.alpha.sampling().level;
        let Some((errors, design)) = self.errors.as_ref().zip(self.alpha.design.as_ref()) else {
            return Normal.critical(level) * self.findings().groups.largest_se();
        };
        let largest = errors.iter().map(|own| own[2]).fold(f64::NAN, f64::max);
        StudentT { df: design.estimate.design_df }.upper_quantile((1.0 - level) / 2.0) * largest
    }

    /// `15 items are very good, 3 good and 2 poor`.
    fn tally(&self, format: Format) -> Option<String> {
        let verdicts: Vec<&str> =
            self.findings().items.iter().map(|item| item.verdict(self.rules, format)).collect();
        let bands = self.rules.bands.iter().rev().map(|band| band.1).chain([self.rules.lowest]);
        let counts = bands.map(|band| (band, verdicts.iter().filter(|verdict| **verdict == band).count()));
        let part = |(place, (band, n)): (usize, (&str, usize))| match place {
            0 if n == verdicts.len() => format!("{band} for every item"),
            0 => format!("{band} for {}", counted(n, "item")),
            _ => format!("{band} for {}", count(n)),
        };
        let parts: Vec<String> = counts.filter(|&(_, n)| n > 0).enumerate().map(part).collect();
        (!parts.is_empty()).then(|| listed(parts, "and"))
    }

    fn where_to_look(&self, format: Format, withheld: &[&Item]) -> Prose {
        let Findings { items, are_marks, .. } = self.findings();
        let is_weak = |item: &Item| {
            let concern = Concern::of(item, *are_marks, self.rules, format);
            matches!(concern, Some(Concern::Weak | Concern::Easy | Concern::Hard))
        };
        if let Some(weakest) = items.iter().min_by(|a, b| a.graded.total_cmp(&b.graded))
            && items.iter().all(is_weak)
        {
            return text!(
                "No item discriminates well, so the problem lies in the test as a whole: its items have little in \
                 common. The weakest is {}.",
                named(&[weakest])
            );
        }
        let part = |concern: Concern| {
            let has = |item: &&Item| Concern::of(item, *are_marks, self.rules, format) == Some(concern);
            let mut found: Vec<&Item> = items.iter().filter(has).collect();
            found.sort_by(|a, b| a.graded.total_cmp(&b.graded));
            (!found.is_empty()).then(|| text!("at {}, {}", named(&found), concern.reason(found.len())))
        };
        let waiting = text!(
            "The total can't be used to judge {} until the problem in the caution below is mended",
            named(withheld)
        );
        let look = match &Concern::ALL.into_iter().filter_map(part).collect::<Vec<_>>()[..] {
            [] if !withheld.is_empty() => Prose::default(),
            [] => "No item stands out as needing revision.".into(),
            [only] => text!("Look {only}."),
            [first, second] => text!("Look first {first}. Then look {second}."),
            [first, rest @ .., last] => {
                text!("Look first {first}. Then look {}; and {last}.", Prose::joined(rest, "; "))
            }
        };
        let verdicts = agree(withheld.len(), "its verdict is", "their verdicts are");
        if withheld.is_empty() {
            look
        } else {
            Prose::joined([look, text!("{waiting}, so {verdicts} withheld.")], " ")
        }
    }

    fn miskeyed(&self, digits: Digits) -> Option<Caution> {
        let items = &self.findings().items;
        let places: Vec<usize> = (0..items.len()).filter(|&place| items[place].is_contrary).collect();
        let found: Vec<&Item> = places.iter().map(|&place| &items[place]).collect();
        let seen = match found[..] {
            [] => return None,
            [only] => text!(
                "Those who pass {} do worse on the other items than those who fail it",
                spoken(&only.figures.item)
            ),
            _ => text!(
                "Those who pass {} do worse on the remaining items than those who fail them",
                named(&found)
            ),
        };
        let turned = digits.coefficient(Variances::of_matrix(self.alpha.matrix(), &places).alpha());
        let text = text!(
            "{seen}, so the key may be wrong. With right and wrong exchanged there, alpha would be {turned}. ⟦Give \
             `distractors` the unmarked responses and the key to see which option the high scorers chose.⟧"
        );
        Some(Caution { code: "miskeyed_item", text })
    }
}

impl Report for ItemAnalysis {
    fn report(&self, page: &mut Page) {
        let (alpha, digits, findings) = (&self.alpha, page.digits, self.findings());
        let (k, format) = (alpha.variances.k, digits.coefficients());
        let shown = reliability_headline(page, alpha, alpha.design.as_ref(), k);
        if findings.are_marks {
            page.cautions.retain(|caution| caution.code != "reversed_item");
            page.cautions.splice(..0, self.miskeyed(digits));
        }
        page.grid(self.grid(digits, format));
        let [mean, sd] = [self.alpha.mean_total(), alpha.variances.total.sqrt()].map(|x| digits.measure(x));
        let out_of = if findings.are_marks { format!(" out of {k}") } else { String::new() };
        let totals = format!("The totals average {mean}{out_of}, with an SD of {sd}");
        page.say(match alpha.value() > 0.0 {
            true => format!(
                "{totals} and a reliability of {}. {}",
                shown.value,
                verdict(alpha.value(), &shown, alpha.rules)
            ),
            false => {
                format!("{totals}. The items don't agree, so their total is a poor basis for judging them.")
            }
        });
        if let Some(tally) = self.tally(format) {
            page.say(match findings.is_short {
true => format!("With so few items, each one's own part in the total inflates its discrimination, so the verdict goes by `item_rest` where that is lower. It is {tally} ({}).", self.rules.source),
false => format!("Discrimination is {tally} ({}).", self.rules.source),
});
        }
        let withheld: Vec<&Item> =
            findings.items.iter().filter(|item| item.is_withheld && !item.is_constant()).collect();
        page.say(self.where_to_look(format, &withheld));
        let margin = self.margin();
        if margin >= WIDE_MARGIN {
            let reach = if margin < 1.0 {
                format!("as much as {}", format.show(margin))
            } else {
                "a great deal".into()
            };
            page.say(format!(
                "With groups this small, chance can move a discrimination by {reach}, so read an item before you \
                 drop it."
            ));
        }
        note_groups(page, findings.groups);
        if self.errors.is_some() {
            page.note(format!(
                "Each group holds at least {GROUP_PERCENT}% of the weights. The standard errors take its boundary as given."
            ));
        }
        if !findings.are_marks {
            page.note(
                "The scores aren't all 0 or 1, so discrimination is the gap between the groups' means as a share of \
                 the item's span, and the bands, made for right and wrong answers, are only a guide.",
            );
        }
        note_shortened(page, k, "`.items`");
    }

    fn explain(&self, page: &mut Page) {
        let (Findings { groups, items, are_marks, .. }, digits) = (self.findings(), page.digits);
        let worked = |item: &Item| {
            let (Item { contrast, .. }, name) = (item, clipped(&item.figures.item, 24));
            let [upper, lower] = [0, 1].map(|side| {
                let (mean, size) = (contrast.means[side], groups.sizes[side]);
                format!("{} / {size} = {}", digits.worked(mean * size as f64), digits.worked(mean))
            });
            let span = (!are_marks).then(|| digits.worked(contrast.extremes.1 - contrast.extremes.0));
            [name, upper, lower].into_iter().chain(span).chain([digits.worked(contrast.discrimination())])
        };
        let (formula, mut grid) = match are_marks {
            true => ("p_upper − p_lower", Grid::labelled(["item", "p_upper", "p_lower", "D"])),
            false => {
                ("(M_upper − M_lower) / span", Grid::labelled(["item", "M_upper", "M_lower", "span", "D"]))
            }
        };
        items.iter().take(MOST_SHOWN).for_each(|item| grid.row(worked(item)));
        page.equation("D", [formula]);
        page.grid(grid.left(1).left(2));
        note_groups(page, *groups);
        note_shortened(page, items.len(), "`.items`");
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (Findings { items, are_marks, .. }, shown) = (self.findings(), Shown::of(&self.alpha, digits));
        let [mean, sd] =
            [self.alpha.mean_total(), self.alpha.variances.total.sqrt()].map(|x| digits.measure(x));
        let format = digits.coefficients();
        let claim = text!(
            "Across {}, {} {} and discrimination (upper minus lower {GROUP_PERCENT}%{}) {}; the total score \
             (⟨M⟩ = {mean}, ⟨SD⟩ = {sd}) had an internal consistency of α = {}",
            apa::scale(items.len(), &self.alpha.items.label),
            if *are_marks { "the proportion correct" } else { "the mean score" },
            ranged(items.iter().map(|item| item.figures.mean), self.mean_format(digits)),
            if *are_marks { "" } else { ", over the item's range" },
            ranged(items.iter().map(|item| item.contrast.discrimination()), format),
            shown.value
        );
        Some(apa::sentence(claim, [apa::ci(&shown), apa::n(self.alpha.sampling())]))
    }
}
