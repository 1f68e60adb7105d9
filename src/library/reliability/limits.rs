//! Bland and Altman's limits of agreement.

use crate::library::cautions::Whole;
use crate::library::prelude::*;
use crate::library::refusals::must_square;
use crate::stats::agreement::limits::Limits;

choice! {
    pub enum LimitMethod { Mover = "mover", Approximate = "approximate" }
}

builtins! {
    /// The range in which most differences between two methods of measurement lie.
    ///
    /// Use it to ask whether one instrument, form or rater can stand in for another (Bland and Altman, 1986). Unlike a
    /// correlation, it is in the units of the scores, and doesn't depend on how much the cases differ. Differences are the
    /// first minus the second. They are taken to be normal, and alike at low and high scores, with one row for each case.
    ///
    /// The interval of the bias is Student's t. That of each limit is the MOVER interval of Zou (2013).
    #[formula("limits = M_d ± 1.96·SD_d, from the differences d")]
    #[search("bland altman", "bland-altman plot", "blandr", "method comparison", "loa", "tukey mean difference")]
    #[related(icc, retest, parallel_forms)]
    #[example(
        "let clinic = [122, 135, 118, 141, 128, 150, 132, 125, 138, 145, 120, 130]",
        "let home = [119, 130, 120, 135, 127, 143, 131, 119, 136, 144, 114, 128]",
        "limits_of_agreement(clinic, home, tolerance=10)",
    )]
    #[noun("limits of agreement")]
    limits_of_agreement {
        fn(
            /// The scores by the first method.
            a: Scores,
            /// The same cases' scores by the second, in the same units.
            b: Scores,
            /// The largest difference that wouldn't matter in practice, for the reading to judge the limits by.
            tolerance: Option<Positive>,
            /// The share of the differences that the limits are to hold.
            share: Named<Probability> = 0.95,
            /// How the interval of a limit is made. `"approximate"` is the limit ± t × SE of Bland and Altman (1999).
            method: LimitMethod = "mover",
            level: Level,
        ) -> LimitsOfAgreement {
            if a.len() < 2 {
                return Err(Fault::undefined("Limits of agreement need at least two cases, but there is only one."));
            }
            let differences = a.iter().zip(b.iter()).map(|(&a, &b)| crate::arithmetic::difference(a, b));
            let differences = Arc::new(differences.collect::<Vec<f64>>());
            let moments = Moments::of(&differences);
            must_square(&format!("{} - {}", a.label, b.label), &differences, &moments)?;
            let (limits, sampling) = (Limits::of(&moments.settled(), share), Sampling::of(&a.cases, level));
            LimitsOfAgreement { a, b, differences, limits, tolerance, share, method, sampling }
        }
    }
}

#[derive(Clone)]
pub struct LimitsOfAgreement {
    pub a: Scores,
    pub b: Scores,
    pub differences: Arc<Vec<f64>>,
    pub limits: Limits,
    pub tolerance: Option<f64>,
    pub share: f64,
    pub method: LimitMethod,
    pub sampling: Sampling,
}

result! {
    /// The mean difference between two methods, and the limits around it.
    #[pictured]
    LimitsOfAgreement(it) {
        /// The mean difference, with an interval of its own.
        bias["mean", "difference"]: AgreementLine = it.line(0.0),
        /// The lower limit, with an interval of its own.
        lower_limit["low", "lower"]: AgreementLine = it.line(-1.0),
        /// The upper limit, with an interval of its own.
        upper_limit["high", "upper"]: AgreementLine = it.line(1.0),
        /// The SD of the differences.
        sd: Number = it.limits.sd,
        /// The number of cases used.
        n: Count = it.a.len(),
    }
}

impl LimitsOfAgreement {
    pub fn line(&self, side: f64) -> AgreementLine {
        let method = if side == 0.0 { LimitMethod::Approximate } else { self.method };
        let (pair, sampling) = (self.pair(), self.sampling.clone());
        AgreementLine {
            limits: self.limits,
            side,
            method,
            share: self.share,
            pair,
            sampling,
            whole: Whole::of(self),
        }
    }

    /// `clinic minus home`.
    pub fn pair(&self) -> Prose {
        text!("{} minus {}", spoken(&self.a.label), spoken(&self.b.label))
    }

    /// The mean of each case's two scores.
    pub fn means(&self) -> Vec<f64> {
        self.a.iter().zip(self.b.iter()).map(|(a, b)| a.midpoint(*b)).collect()
    }
}

/// The bias or one of the limits, on the `side` that [`Limits`] takes.
pub struct AgreementLine {
    limits: Limits,
    side: f64,
    method: LimitMethod,
    share: f64,
    pair: Prose,
    sampling: Sampling,
    whole: Whole,
}

result! {
    /// The bias or a limit of agreement, with its sampling error.
    AgreementLine as "Estimate": Estimate
}

impl Estimator for AgreementLine {
    fn about(&self) -> About {
        let method = match self.method {
            LimitMethod::Mover => "the MOVER method of Zou (2013)",
            LimitMethod::Approximate if self.side == 0.0 => "Student's t",
            LimitMethod::Approximate => "Student's t, with the standard error of Bland and Altman (1999)",
        };
        About::plain(["lower limit", "bias", "upper limit"][(self.side + 1.0) as usize], method)
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn value(&self) -> f64 {
        self.limits.at(self.side)
    }

    fn se(&self) -> f64 {
        self.limits.se(self.side)
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        match self.method {
            LimitMethod::Mover => self.limits.mover_interval(self.side, level),
            LimitMethod::Approximate => self.limits.t_interval(self.side, level),
        }
    }

    fn method_name(&self) -> &'static str {
        if self.method == LimitMethod::Mover { "MOVER" } else { "t" }
    }

    fn cautions(&self, page: &mut Page) {
        self.whole.cautions(page);
    }
}

impl Report for AgreementLine {
    fn report(&self, page: &mut Page) {
        let (value, pair) = (estimate_headline(page, self, []).value, &self.pair);
        let tail = page.digits.percent((1.0 - self.share) / 2.0);
        page.say(match self.side {
            _ if self.limits.sd == 0.0 => text!("In every case, {pair} is {value}."),
            0.0 => text!("On average, {pair} is {value}."),
            side => text!(
                "In about {tail} of cases, {pair} is expected to be {} {value}.",
                if side < 0.0 { "below" } else { "above" }
            ),
        });
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let shown = Shown::of(self, digits);
        let of = if self.side == 0.0 { "" } else { " of agreement" };
        let claim = text!("The {}{of} ({}) was {}", self.name(), self.pair, shown.value);
        Some(apa::sentence(claim, [apa::ci(&shown), apa::n(&self.sampling)]))
    }
}
