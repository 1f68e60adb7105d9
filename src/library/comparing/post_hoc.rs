//! Comparisons of every pair of means, with a correction for their number.

use rayon::prelude::*;

use super::factors::cell_case;
use super::follow_up::{Analysis, Chosen, Summary, name_the_analysis};
use super::layout::Layout;
use crate::diagnostic::limits::COMPARED_PAIRS;
use crate::library::cautions::Whole;
use crate::library::nonparametric::ranked::MeanRanks;
use crate::library::prelude::*;
use crate::stats::distribution::{FisherF, LargestT, StudentT};
use crate::stats::factorial::{Combined, Part};
use crate::stats::multiple_tests::{bonferroni, holm};

choice! {
    pub enum Method {
        Tukey = "tukey", GamesHowell = "games_howell", Holm = "holm", Bonferroni = "bonferroni", Dunnett = "dunnett",
        Scheffe = "scheffe", Uncorrected = "none"
    }
}

builtins! {
    /// Follow-up tests: which pairs of groups or measures differ, with a correction for the number of pairs.
    ///
    /// Each difference is the first level minus the second, in ascending order. With several factors it compares
    /// estimated marginal means, in which every level of the other factors counts equally. Groups get Tukey's (1953)
    /// method, or that of Games and Howell (1976) if there is one factor and its spreads clearly differ. Repeated
    /// measures get paired t tests with Holm's (1979) correction, and `kruskal` gets Dunn's (1964) tests with the same.
    /// Dunnett's (1955) method takes the control from each other level, and Scheffé's (1953) covers every contrast.
    /// `"none"` gives Fisher's least significant difference. Cohen's d is the difference over the pooled SD within
    /// groups, after any covariates, or for repeated measures over the SD of their differences.
    #[formula("t = difference / SE")]
    #[formula("Tukey's q = √2·|t|")]
    #[search("post hoc", "posthoc", "tukey", "tukey hsd", "TukeyHSD", "pairwise_tukeyhsd", "scheffe", "dunnett")]
    #[search("games howell", "pairwise.t.test", "pairwise comparisons", "multiple comparisons", "pairwise")]
    #[search("bonferroni", "holm", "dunn", "dunn test", "follow up", "lsd", "which groups differ")]
    #[related(anova, contrast, ancova)]
    #[example(
        r#"let method = rep(["book", "lecture", "tutor"], times=[5, 5, 5])"#,
        "let mark = [4, 6, 5, 7, 3, 6, 8, 5, 7, 9, 9, 7, 10, 8, 11]",
        "post_hoc(anova(mark, group=method))",
        r#"post_hoc(anova(mark, group=method), control="book")"#,
    )]
    #[advice(name_the_analysis)]
    #[noun("follow-up tests")]
    post_hoc {
        fn(
            /// A result of `anova`, `ancova`, `kruskal` or `friedman`.
            fit: Analysis,
            /// With several factors: the one whose levels are compared. Several, in square brackets, compare their cells.
            of: Option<Names>,
            /// Other factors, at each level of which the pairs are compared and corrected separately.
            at: Option<Names>,
            /// The correction for the number of pairs.
            method: Option<Method>,
            /// The level that each of the others is compared with, in place of every pair. Dunnett's method takes the
            /// first unless this names another.
            control: Option<Cell>,
            level: Level,
        ) -> PostHoc as post_hoc_type {
            let request = Request { of, at, method, control, level };
            match fit.compared()? {
                Summary::Means(layout) => PostHoc::of_means(*layout, fit.whole(), &request)?,
                Summary::Ranks(ranks) => PostHoc::of_ranks(*ranks, fit.whole(), &request)?,
            }
        }
    }
}

fn post_hoc_type(call: &CallTypes) -> Result<Type, Fault> {
    Chosen::check(call).and_then(|()| PostHoc::ty(call))
}

pub struct Request {
    pub of: Option<Names>,
    pub at: Option<Names>,
    pub method: Option<Method>,
    pub control: Option<Cell>,
    pub level: f64,
}

impl Request {
    /// The places of each pair's levels among `names`.
    pub fn pairs(&self, names: &[String], families: usize) -> Result<Vec<[usize; 2]>, Fault> {
        let (k, wanted) = (names.len(), self.control.as_ref().map(bare));
        let is_wanted = |name: &String, wanted: &str| name.eq_ignore_ascii_case(wanted);
        let control = match &wanted {
            None => (self.method == Some(Method::Dunnett)).then_some(0),
            Some(wanted) => {
                let exact = names.iter().position(|name| name == wanted);
                Some(exact.or_else(|| names.iter().position(|name| is_wanted(name, wanted))).ok_or_else(
                    || {
                        Fault::undefined(format!(
                            "No level is called {}, so it can't be the control.",
                            quoted(wanted)
                        ))
                        .help(format!(
                            "The levels are {}.",
                            some_of(names.iter().map(|name| quoted(name)), 8)
                        ))
                    },
                )?)
            }
        };
        let pairs =
            families as u64 * if control.is_some() { k as u64 - 1 } else { k as u64 * (k as u64 - 1) / 2 };
        if pairs > COMPARED_PAIRS as u64 {
            let message = format!(
                "This makes {} pairs, and the limit is {}.",
                large_count(pairs),
                count(COMPARED_PAIRS)
            );
            return Err(Fault::new(Code::Limit, message)
                .help("With `control=`, each level is compared with just one."));
        }
        Ok(match control {
            Some(control) => (0..k).filter(|&own| own != control).map(|own| [own, control]).collect(),
            None => (0..k).flat_map(|first| (first + 1..k).map(move |second| [first, second])).collect(),
        })
    }
}

#[derive(Clone)]
pub struct Pair {
    /// The level of the factors in `at=`, if there are any.
    pub at: String,
    /// The same in words, after a space.
    pub case: String,
    pub names: [String; 2],
    /// As a sentence names them.
    pub tags: [String; 2],
    pub means: [f64; 2],
    /// Ranks have infinite degrees of freedom.
    pub test: Combined,
    pub p: f64,
    /// Half of the interval's width. Ranks have none.
    pub margin: f64,
    pub d: f64,
}

pub enum Compared {
    Means(Box<Layout>, Chosen),
    Ranks(Box<MeanRanks>),
}

pub struct PostHoc {
    pub pairs: Vec<Pair>,
    /// How many pairs are corrected together.
    pub family: usize,
    pub method: Method,
    /// Whether the user left the method open.
    pub is_default: bool,
    pub compared: Compared,
    pub analysis: Whole,
    pub sampling: Sampling,
}

result! {
    /// The comparisons of pairs after an analysis of variance or of ranks.
    #[pictured]
    PostHoc(it) {
        /// The number of cases used.
        n: Count = it.sampling.n.unwrap_or_default(),
        /// Each pair's difference, with its standard error and test. `p` and the interval from `low` to `high` have the
        /// correction. Differences of mean ranks have `z` in place of `t`, and no interval.
        pairs["table", "comparisons", "contrasts"]: Table as pairs_type = it.table(),
    }
}

rows! {
    pub struct PairRow {
        at: Text, first: Text, second: Text, difference: Number, se: Number, t: Number, z: Number, df: Number, p: PValue,
        p_uncorrected: PValue, low: Number, high: Number, d: Number, method: Text
    }
}

pub fn unused_columns(has_at: bool, of_ranks: bool) -> Vec<&'static str> {
    let tests = if of_ranks { &["t", "df", "low", "high", "d"][..] } else { &["z"] };
    [tests, if has_at { &[] } else { &["at"] }].concat()
}

fn pairs_type(call: &CallTypes) -> Result<Type, Fault> {
    // Only an analysis of means has a source table.
    let of_ranks = matches!(call.ty("fit"), Type::Record(record) if record.field("sources").is_none());
    Ok(call.new_table(PairRow::type_without(&unused_columns(call.argument("at").is_some(), of_ranks))))
}

impl Method {
    /// The corrected p-values of a family of tests among `levels` means, and the critical t of each one's interval.
    /// `r` gives the correlation of two of the tests.
    pub fn corrected(
        self,
        tests: &[Combined],
        levels: usize,
        r: &dyn Fn(usize, usize) -> f64,
        level: f64,
    ) -> Vec<[f64; 2]> {
        let (single, df1) = (Vec::from_iter(tests.iter().map(Combined::p)), levels as f64 - 1.0);
        let largest = match self {
            Self::Tukey | Self::GamesHowell => Some(LargestT::Pairs(levels)),
            Self::Dunnett => Some(LargestT::with_correlations(tests.len(), r)),
            _ => None,
        };
        let p = match (self, &largest) {
            (_, Some(largest)) => tests.par_iter().map(|test| largest.p(test.t(), test.df)).collect(),
            (Self::Scheffe, _) => {
                tests.iter().map(|it| FisherF { df1, df2: it.df }.upper(it.t().powi(2) / df1)).collect()
            }
            (Self::Holm, _) => holm(&single),
            (Self::Bonferroni, _) => bonferroni(&single),
            _ => single,
        };
        let critical = |df: f64| match (self, &largest) {
            _ if !df.is_finite() => f64::NAN,
            (_, Some(largest)) => largest.critical(level, df),
            (Self::Scheffe, _) => (df1 * FisherF { df1, df2: df }.quantile(level)).sqrt(),
            (Self::Uncorrected, _) => StudentT { df }.critical(level),
            _ => StudentT { df }.critical(1.0 - (1.0 - level) / tests.len() as f64),
        };
        let first = critical(tests[0].df);
        let own =
            |(test, p): (&Combined, f64)| [p, if test.df == tests[0].df { first } else { critical(test.df) }];
        tests.par_iter().zip(p).map(own).collect()
    }
}

fn default_method(layout: &Layout, chosen: &Chosen, has_control: bool) -> Method {
    match chosen.of.iter().any(|&factor| factor >= layout.cells.between) {
        true => Method::Holm,
        false if has_control => Method::Dunnett,
        false if layout.factors.len() == 1 && layout.needs_welch() => Method::GamesHowell,
        false => Method::Tukey,
    }
}

fn must_suit_games_howell(layout: &Layout) -> Result<(), Fault> {
    let Some(groups) = &layout.cells.groups else {
        return Err(Fault::undefined(
            "The Games-Howell method is for separate groups, with no covariates or repeated measures.",
        )
        .help("Leave out `method=`."));
    };
    match groups.iter().position(|group| group.n == 1) {
        Some(place) => Err(Fault::undefined(format!(
            "The Games-Howell method needs each group's own spread, but {} has only 1 case.",
            layout.names(&layout.others(&[]))[place]
        ))),
        None => Ok(()),
    }
}

impl PostHoc {
    fn of_means(layout: Layout, analysis: Whole, request: &Request) -> Result<Self, Fault> {
        let chosen = Chosen::within(&layout, request.of.as_ref(), request.at.as_ref())?;
        let method =
            request.method.unwrap_or_else(|| default_method(&layout, &chosen, request.control.is_some()));
        if method == Method::GamesHowell {
            must_suit_games_howell(&layout)?;
        }
        let (cells, tags, families) =
            (&layout.cells, layout.names(&chosen.of), layout.at_each(&chosen.at, &layout.averaged()));
        let names = layout.plain_names(&chosen.of);
        let places = request.pairs(&names, families.len())?;
        let is_paired = chosen.of.iter().all(|&factor| factor >= cells.between);
        let mut pairs = vec![];
        for (family, (held, at)) in families.iter().zip(layout.plain_names(&chosen.at)).enumerate() {
            let case = cell_case(family, &layout.only(&chosen.at));
            let levels: Vec<Vec<Part>> = layout.at_each(&chosen.of, held);
            let weights = Vec::from_iter(levels.iter().map(|parts| cells.weights(parts)));
            let gaps =
                Vec::from_iter(places.iter().map(|&[first, second]| &weights[first] - &weights[second]));
            let test = |gap| {
                cells
                    .unpooled(gap)
                    .filter(|_| method == Method::GamesHowell)
                    .unwrap_or_else(|| cells.combined(gap))
            };
            let tests = Vec::from_iter(gaps.iter().map(test));
            let correlations =
                if method == Method::Dunnett { cells.correlations(&gaps) } else { Default::default() };
            let corrected =
                method.corrected(&tests, levels.len(), &|a, b| correlations[(a, b)], request.level);
            for ((both, test), [p, critical]) in places.iter().zip(tests).zip(corrected) {
                let [first, second] = both.map(|level| &levels[level][..]);
                let sd = match is_paired {
                    true => cells.sd_of_differences(first, second),
                    false => cells.sd(first).hypot(cells.sd(second)) / std::f64::consts::SQRT_2,
                };
                pairs.push(Pair {
                    at: at.clone(),
                    case: case.clone(),
                    names: both.map(|level| names[level].clone()),
                    tags: both.map(|level| tags[level].clone()),
                    means: [first, second].map(|parts| layout.mean(parts).value),
                    margin: if test.se > 0.0 { critical * test.se } else { f64::NAN },
                    d: if test.se > 0.0 { test.value / sd } else { f64::NAN },
                    test,
                    p,
                });
            }
        }
        let (sampling, is_default) = (Sampling::of(&layout.y.cases, request.level), request.method.is_none());
        Ok(Self {
            pairs,
            family: places.len(),
            method,
            is_default,
            compared: Compared::Means(layout.into(), chosen),
            analysis,
            sampling,
        })
    }

    fn of_ranks(ranks: MeanRanks, analysis: Whole, request: &Request) -> Result<Self, Fault> {
        let MeanRanks { factor, levels, .. } = &ranks;
        Chosen::new(&[&factor.label], request.of.as_ref(), request.at.as_ref())?;
        let method = request.method.unwrap_or(Method::Holm);
        if !matches!(method, Method::Holm | Method::Bonferroni | Method::Uncorrected) {
            return Err(Fault::undefined("That method compares means, but this analysis compares ranks.")
                .help(
                    "Its pairs take `\"holm\"`, `\"bonferroni\"` or `\"none\"`. `control=` works with each.",
                ));
        }
        let places = request.pairs(&factor.levels, 1)?;
        let test = |&[a, b]: &[usize; 2]| Combined {
            value: levels[a].0 - levels[b].0,
            se: (levels[a].1 + levels[b].1).sqrt(),
            df: f64::INFINITY,
        };
        let tests = Vec::from_iter(places.iter().map(test));
        let pair = |((both, test), [p, _]): ((&[usize; 2], &Combined), [f64; 2])| Pair {
            at: String::new(),
            case: String::new(),
            names: both.map(|level| factor.levels[level].clone()),
            tags: both.map(|level| factor.tag(level)),
            means: both.map(|level| levels[level].0),
            test: *test,
            p,
            margin: f64::NAN,
            d: f64::NAN,
        };
        let corrected = method.corrected(&tests, levels.len(), &|_, _| 0.0, request.level);
        let (pairs, sampling) = (
            places.iter().zip(&tests).zip(corrected).map(pair).collect(),
            Sampling::of(&ranks.cases, request.level),
        );
        let (family, is_default) = (places.len(), request.method.is_none());
        Ok(Self {
            pairs,
            family,
            method,
            is_default,
            compared: Compared::Ranks(ranks.into()),
            analysis,
            sampling,
        })
    }

    pub fn is_of_ranks(&self) -> bool {
        matches!(self.compared, Compared::Ranks(_))
    }

    pub fn has_families(&self) -> bool {
        self.family < self.pairs.len()
    }

    fn table(&self) -> Table {
        let rows = self.pairs.iter().cloned().map(
            |Pair { at, names: [first, second], test, p, margin, d, .. }| PairRow {
                at,
                first,
                second,
                difference: test.value,
                se: test.se,
                t: test.t(),
                z: test.t(),
                df: test.df,
                p,
                p_uncorrected: test.p(),
                low: test.value - margin,
                high: test.value + margin,
                d,
                method: self.method.word().into(),
            },
        );
        PairRow::table_without(rows.collect(), &unused_columns(self.has_families(), self.is_of_ranks()))
    }
}
