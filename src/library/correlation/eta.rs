//! The correlation ratio.

use crate::library::cautions::scatter::bins_for;
use crate::library::comparing::groups::{SMALL_GROUP, groups_grid};
use crate::library::plots::groups;
use crate::library::prelude::*;
use crate::library::refusals::{must_have_groups, must_vary};
use crate::stats::one_way::{OneWay, equal_bins};

/// Numbers with more distinct values than this may be scores and not the names of groups.
const MANY_VALUES: usize = 12;

numbers! {
    Bins(usize, Plain) = Domain::from(2.0).whole();
}

builtins! {
    /// The correlation ratio: how closely scores are related to groups, or to another variable along any curve.
    ///
    /// Use it when one variable names groups, or when a relation is curved, so that r understates it. It runs
    /// from 0 to 1 and has no sign. Its square is the share of the variance that lies between the groups, and
    /// its p-value is that of the one-way analysis of variance. Many small groups inflate it.
    #[formula("η = √(SS between / SS total)")]
    #[search("correlation ratio", "eta squared", "eta2", "etaSquared", "curvilinear")]
    #[related(r, regress)]
    #[example(r#"eta([4, 6, 5, 7, 5, 8, 9, 7, 9, 8], group=rep(["a", "b"], times=[5, 5]))"#)]
    #[example(
        "let arousal = 1..15",
        "let score = [2, 4, 5, 7, 8, 9, 9, 10, 9, 9, 7, 7, 5, 3, 2]",
        "eta(score, group=arousal, bins=3)",
    )]
    #[noun("correlation ratio")]
    eta {
        fn(
            /// The scores whose variance is to be accounted for.
            y: Scores,
            /// The groups, or numbers to cut into groups.
            group: Named<Grouping>,
            /// How many groups of about equal size to cut `group` into. Equal values stay together.
            bins: Option<Bins>,
        ) -> Eta as bins_need_numbers {
            Eta::new(y, group, bins)?
        }
    }
}

fn bins_need_numbers(call: &CallTypes) -> Result<Type, Fault> {
    match call.argument("group").filter(|group| group.ty.kind() != Some(Kind::Number)) {
        Some(group) if call.argument("bins").is_some() => {
            let message =
                format!("`bins` cuts numbers into groups, but `{}` already names groups.", group.label);
            Err(Fault::new(Code::WrongArguments, message).help("Leave out `bins`."))
        }
        _ => Eta::ty(call),
    }
}

struct Eta {
    y: Scores,
    group: Grouping,
    /// The bin of each of the group's distinct values, if they were cut into bins.
    bins: Option<Vec<u32>>,
    sums: OneWay,
}

rows! {
    pub struct GroupMean { group: Text, n: Count, mean: Number, sd: Number }
}

result! {
    /// A correlation ratio.
    #[pictured]
    Eta(it) as "CorrelationRatio" {
        /// Eta, from 0 to 1.
        value["eta"]: Proportion = it.sums.eta_squared().sqrt(),
        /// Its square: the share of the variance that lies between the groups.
        eta2["eta_squared", "r2"]: Proportion = it.sums.eta_squared(),
        /// The p-value of the F test that the groups' means are equal in the population.
        p["p_value", "sig"]: PValue = it.sums.test().p(),
        /// The number of cases used.
        n: Count = it.sums.n,
        /// The size, mean and SD of each group.
        means["groups"]: TableOf<GroupMean> = (0..it.sums.groups.len()).map(|place| it.row(place)).collect(),
    }
}

fn is_numeric(categories: &Categories) -> bool {
    categories.values[0].kind() == Some(Kind::Number)
}

fn is_continuous(categories: &Categories) -> bool {
    let (distinct, n) = (categories.values.len(), categories.codes.len());
    let has_fractions = || categories.values.iter().any(|value| value.number().fract() != 0.0);
    is_numeric(categories)
        && (distinct == n || distinct > MANY_VALUES && (n < 10 * distinct || has_fractions()))
}

impl Eta {
    /// The groups that it compares: the bins, if there are any.
    fn groups(&self) -> Grouping {
        let Some(bins) = &self.bins else { return self.group.clone() };
        let codes = self.group.categories.codes.iter().map(|&code| bins[code as usize]).collect();
        let values = (0..self.sums.groups.len()).map(|place| Cell::Text(self.name(place).into())).collect();
        Grouping { categories: Arc::new(Categories { codes, values, levels: None }), ..self.group.clone() }
    }

    fn new(y: Scores, group: Grouping, bins: Option<usize>) -> Result<Self, Fault> {
        let (categories, label, n) = (&*group.categories, &group.label, y.len());
        let distinct = categories.values.len();
        must_have_groups(&group)?;
        if bins.is_none() && is_continuous(categories) {
            let message = format!(
                "`{label}` has {} different values in {}, which is too many to treat each as a group.",
                count(distinct),
                counted(n, "row")
            );
            return Err(Fault::undefined(message)
                .help(format!("Add `bins={}` to cut it into groups of about equal size.", bins_for(n))));
        }
        let bins = bins.map(|bins| equal_bins(&categories.counts(), bins));
        let sums = match &bins {
            None => OneWay::of(&y, &categories.codes, distinct),
            Some(bins) => {
                let codes: Vec<u32> = categories.codes.iter().map(|&code| bins[code as usize]).collect();
                OneWay::of(&y, &codes, bins[distinct - 1] as usize + 1)
            }
        };
        must_vary(&y, &sums.whole(), "there is no variance to account for")?;
        if sums.groups.len() == n {
            return Err(Fault::undefined(format!(
                "Each group of `{label}` has only one case, so eta would be 1 whatever the scores."
            )));
        }
        Ok(Self { y, group, bins, sums })
    }

    fn name(&self, place: usize) -> String {
        let values = &self.group.categories.values;
        let Some(bins) = &self.bins else { return bare(&values[place]) };
        let [first, end] =
            [place, place + 1].map(|bin| bins.partition_point(|&other| (other as usize) < bin));
        let [low, high] = [first, end - 1].map(|at| Digits::default().plain(values[at].number()));
        if low == high { low } else { format!("{low} to {high}") }
    }

    fn row(&self, place: usize) -> GroupMean {
        let group = self.sums.groups[place];
        GroupMean { group: self.name(place), n: group.n, mean: group.mean, sd: group.sd(Divisor::NMinusOne) }
    }

    /// A grid with a row for each of the first groups.
    fn grid<const N: usize>(&self, headers: [&str; N], cells: impl Fn(&Moments) -> [String; N]) -> Grid {
        let name = |place| self.name(place);
        groups_grid(&self.group.label, &self.sums, name, &headers, |place| {
            cells(&self.sums.groups[place]).into()
        })
    }

    /// The share of the variance that a straight line accounts for, if the groups are ordered numbers.
    fn straight_share(&self) -> Option<f64> {
        let Categories { codes, values, .. } = &*self.group.categories;
        (is_numeric(&self.group.categories) && self.sums.groups.len() > 2).then(|| {
            let x: Vec<f64> = codes.iter().map(|&code| values[code as usize].number()).collect();
            let r = Comoments::of(&x, &self.y).r();
            (r * r * 1000.0).round() / 1000.0
        })
    }
}

impl Pictured for Eta {
    fn plot(&self) -> Result<Plot, Fault> {
        let lead = text!(
            "Eta is {}: it grows as the groups' means move away from the mean of all cases, which is the long line.",
            Digits::default().coefficient(self.sums.eta_squared().sqrt())
        );
        let (groups, mean) = (self.groups(), Mark::Horizontal(self.sums.mean));
        Ok(groups::plot_over(&self.y, &groups, lead, |panel| {
            panel.with_named("mean of all", mean, Ink::Guide)
        }))
    }
}

impl Report for Eta {
    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (share, test) = (self.sums.eta_squared(), self.sums.test());
        let claim = text!(
            "Differences between the {} groups defined by {} accounted for {} of the variance in {}",
            count(self.sums.groups.len()),
            spoken(&self.group.label),
            digits.percent(digits.coefficients().as_printed(share)),
            spoken(&self.y.label)
        );
        let size = format!("η² = {}", digits.coefficient(share));
        Some(apa::sentence(
            claim,
            apa::f_test(&test, digits).into_iter().chain(texts![size, apa::n_of(&self.y.cases)]),
        ))
    }

    fn report(&self, page: &mut Page) {
        let (sums, digits, y, group) =
            (&self.sums, page.digits, spoken(&self.y.label), spoken(&self.group.label));
        let (share, test, k) = (sums.eta_squared(), sums.test(), sums.groups.len());
        let figures = [
            format!("eta = {}", digits.coefficient(share.sqrt())),
            format!("eta² = {}", digits.coefficient(share)),
        ];
        headline(page, figures.into_iter().chain([digits.p(test.p())]), &self.y.cases);
        let format = digits.scaled(sums.whole().sd(Divisor::N));
        page.grid(self.grid(["mean", "SD"], |group| {
            [group.mean, group.sd(Divisor::NMinusOne)].map(|x| format.show(x))
        }));
        let groups = if self.bins.is_some() { "bins" } else { "groups" };
        let format = digits.coefficients();

        page.say(match share {
            0.0 => text!(
                "The {} {groups} defined by {group} have the same mean of {y}, so they account for none of its \
                 variance.",
                count(k)
            ),
            1.0 => text!(
                "Within each of the {} {groups} defined by {group}, everyone has the same {y}, so they account for \
                 all of its variance.",
                count(k)
            ),
            _ => text!(
                "Differences between the {} {groups} defined by {group} account for {} of the variance in {y}, \
                 which is {}.",
                count(k),
                digits.percent(format.as_printed(share)),
crate::library::comparing::groups::graded_share(share, digits),
            ),
        });
        if let Some(line) = self.straight_share() {
            let lost = match self.bins.is_some() && format.as_printed(line) > format.as_printed(share) {
                true => ", which is more, because the bins ignore the differences within them",
                false => "",
            };
            page.say(text!("A straight line in {group} accounts for {}{lost}.", digits.percent(line)));
        }
        if share > 0.0 {
            page.say(match test.p() < 0.05 {
                true => "The differences between the means are statistically significant.".into(),
                false => format!(
                    "The differences between the means are not statistically significant, which doesn't show that \
                     there are none. Groups formed at random would account for {} on average.",
                    digits.percent(test.chance_share())
                ),
            });
        }
        page.caution((sums.n < SMALL_GROUP * k).then(|| Caution {
            code: "few_cases",
            text: text!(
                "With {} in {} {groups}, chance alone would give an eta of about {}. Use fewer {groups} or \
                 more cases.",
                counted(sums.n, "case"),
                count(k),
                digits.coefficient(test.chance_share().sqrt()),
            ),
        }));
    }

    fn explain(&self, page: &mut Page) {
        let (sums, digits) = (&self.sums, page.digits);
        page.equation(
            "M",
            [text!("the mean of {} in all groups", spoken(&self.y.label)), digits.worked(sums.mean).into()],
        );
        let mut grid = self.grid(["mean", "n·(mean − M)²", "Σ(Y − mean)²"], |group| {
            let gap = group.mean - sums.mean;
            [group.mean, group.n as f64 * gap * gap, group.squares].map(|x| digits.worked(x))
        });
        let [between, within, share, eta] =
            [sums.between, sums.within, sums.eta_squared(), sums.eta_squared().sqrt()]
                .map(|x| digits.worked(x));
        grid.row(["sum", &count(sums.n), "", &between, &within]);
        page.grid(grid);
        let filled = format!("√({between} / ({between} + {within}))");
        page.equation(
            "η",
            ["√(SS between / (SS between + SS within))".into(), filled, format!("√{share}"), eta],
        );
    }
}
