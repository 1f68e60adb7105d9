//! The two-by-two table of a yes-or-no prediction. A rate whose margin is empty is NaN.

/// Counts of people, which are fractional when they are expected and not observed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Confusion {
    pub hits: f64,
    pub false_alarms: f64,
    pub misses: f64,
    pub rejections: f64,
}

/// The shares that are read from the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rate {
    Sensitivity,
    Specificity,
    PositivePower,
    NegativePower,
    FalsePositive,
    Correct,
    Base,
    Selection,
}

impl Confusion {
    pub fn count(predicted: &[bool], actual: &[bool]) -> Self {
        let (mut n, mut flagged, mut cases, mut hits) = (0_u64, 0_u64, 0_u64, 0_u64);
        for (&predicted, &actual) in predicted.iter().zip(actual) {
            n += 1;
            flagged += u64::from(predicted);
            cases += u64::from(actual);
            hits += u64::from(predicted & actual);
        }
        Self::from([hits, flagged - hits, cases - hits, n + hits - flagged - cases].map(|count| count as f64))
    }

    /// What a test with these rates would do among `n` people.
    pub fn expected(sensitivity: f64, specificity: f64, base_rate: f64, n: f64) -> Self {
        let (cases, others) = (base_rate * n, (1.0 - base_rate) * n);
        Self {
            hits: sensitivity * cases,
            false_alarms: (1.0 - specificity) * others,
            misses: (1.0 - sensitivity) * cases,
            rejections: specificity * others,
        }
    }

    pub fn cases(&self) -> f64 {
        self.hits + self.misses
    }

    pub fn others(&self) -> f64 {
        self.false_alarms + self.rejections
    }

    pub fn flagged(&self) -> f64 {
        self.hits + self.false_alarms
    }

    pub fn cleared(&self) -> f64 {
        self.misses + self.rejections
    }

    pub fn n(&self) -> f64 {
        self.cases() + self.others()
    }

    /// A rate's part and whole.
    pub fn fraction(&self, rate: Rate) -> (f64, f64) {
        match rate {
            Rate::Sensitivity => (self.hits, self.cases()),
            Rate::Specificity => (self.rejections, self.others()),
            Rate::PositivePower => (self.hits, self.flagged()),
            Rate::NegativePower => (self.rejections, self.cleared()),
            Rate::FalsePositive => (self.false_alarms, self.others()),
            Rate::Correct => (self.hits + self.rejections, self.n()),
            Rate::Base => (self.cases(), self.n()),
            Rate::Selection => (self.flagged(), self.n()),
        }
    }

    pub fn rate(&self, rate: Rate) -> f64 {
        let (part, whole) = self.fraction(rate);
        part / whole
    }

    /// Sensitivity plus specificity, less 1.
    pub fn youden(&self) -> f64 {
        self.cross_difference() / (self.cases() * self.others())
    }

    /// Infinite if there are hits but no false alarms.
    pub fn positive_likelihood_ratio(&self) -> f64 {
        self.rate(Rate::Sensitivity) / self.rate(Rate::FalsePositive)
    }

    /// Infinite if there are misses but no correct rejections.
    pub fn negative_likelihood_ratio(&self) -> f64 {
        self.misses / self.cases() / self.rate(Rate::Specificity)
    }

    /// Cohen's kappa, in the form that it takes for two categories.
    pub fn kappa(&self) -> f64 {
        2.0 * self.cross_difference() / (self.flagged() * self.others() + self.cases() * self.cleared())
    }

    /// The signed root of Pearson's chi-square: how many standard errors the prediction is better than
    /// chance.
    pub fn z(&self) -> f64 {
        let margins = self.cases() * self.others() * self.flagged() * self.cleared();
        self.cross_difference() * (self.n() / margins).sqrt()
    }

    /// The same test in a group with another base rate.
    pub fn at_base_rate(&self, base_rate: f64) -> Self {
        Self::expected(self.rate(Rate::Sensitivity), self.rate(Rate::Specificity), base_rate, self.n())
    }

    fn cross_difference(&self) -> f64 {
        let (right, wrong) = (self.hits * self.rejections, self.misses * self.false_alarms);
        // Expected counts carry rounding error, which must not make a chance test look better or worse.
        if (right - wrong).abs() <= 8.0 * f64::EPSILON * right { 0.0 } else { right - wrong }
    }
}

/// From the counts in the order tp, fp, fn, tn.
impl From<[f64; 4]> for Confusion {
    fn from([hits, false_alarms, misses, rejections]: [f64; 4]) -> Self {
        Self { hits, false_alarms, misses, rejections }
    }
}
