//! An item's curves: the chance of each of its categories at each θ.

/// What `slope × θ + intercepts[k − 1]` is the logit of. With two categories they are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Curves {
    /// Of category `k` or a higher one (Samejima, 1969). The intercepts are in descending order.
    Graded,
    /// Of category `k` against category `k − 1` (Masters, 1982; Muraki, 1992).
    PartialCredit,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub curves: Curves,
    pub slope: f64,
    pub intercepts: Vec<f64>,
    /// The lower asymptote, c. It is 0 unless there are two categories.
    pub guessing: f64,
}

/// A category's probability at one θ, with its derivatives by θ.
#[derive(Clone, Copy, Debug)]
pub struct Chance {
    pub probability: f64,
    pub first: f64,
    pub second: f64,
}

pub(super) fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-x))
}

impl Item {
    /// From a and the b's, as they are reported.
    pub fn new(curves: Curves, slope: f64, thresholds: &[f64]) -> Self {
        let intercepts = thresholds.iter().map(|threshold| -slope * threshold).collect();
        Self { curves, slope, intercepts, guessing: 0.0 }
    }

    /// The same item on the scale `stretch × θ + shift`.
    pub fn rescaled(&self, stretch: f64, shift: f64) -> Self {
        let slope = self.slope / stretch;
        let intercepts = self.intercepts.iter().map(|intercept| intercept - slope * shift).collect();
        Self { slope, intercepts, ..*self }
    }

    pub fn categories(&self) -> usize {
        self.intercepts.len() + 1
    }

    /// The b's: for each category but the lowest, the θ at which its logit is 0.
    pub fn thresholds(&self) -> impl Iterator<Item = f64> {
        self.intercepts.iter().map(|intercept| -intercept / self.slope)
    }

    pub(super) fn has_steps(&self) -> bool {
        self.curves == Curves::PartialCredit && self.categories() > 2
    }

    /// Under graded curves, the logits of reaching `category` and of passing it.
    pub(super) fn logits(&self, category: usize, theta: f64) -> [f64; 2] {
        let at = |boundary: Option<&f64>, beyond| {
            boundary.map_or(beyond, |intercept| self.slope * theta + intercept)
        };
        [
            at(self.intercepts.get(category.wrapping_sub(1)), f64::INFINITY),
            at(self.intercepts.get(category), f64::NEG_INFINITY),
        ]
    }

    /// Of every category, from the lowest.
    pub fn probabilities(&self, theta: f64) -> Vec<f64> {
        if !self.has_steps() {
            return (0..self.categories()).map(|category| self.probability(category, theta)).collect();
        }
        let mut heights = vec![0.0; self.categories()];
        for (step, intercept) in self.intercepts.iter().enumerate() {
            heights[step + 1] = heights[step] + self.slope * theta + intercept;
        }
        let highest = heights.iter().copied().fold(0.0, f64::max);
        heights.iter_mut().for_each(|height| *height = libm::exp(*height - highest));
        let total: f64 = heights.iter().sum();
        heights.iter_mut().for_each(|height| *height /= total);
        heights
    }

    /// For each category, its probability at each of `thetas`.
    pub fn curves_at(&self, thetas: &[f64]) -> Vec<Vec<f64>> {
        let by_theta = Vec::from_iter(thetas.iter().map(|&theta| self.probabilities(theta)));
        (0..self.categories()).map(|category| by_theta.iter().map(|own| own[category]).collect()).collect()
    }

    /// Categories are counted from 0.
    pub fn probability(&self, category: usize, theta: f64) -> f64 {
        if self.has_steps() {
            return self.probabilities(theta)[category];
        }
        self.guessed(category) + (1.0 - self.guessing) * self.between_curves(category, theta)
    }

    fn guessed(&self, category: usize) -> f64 {
        if category == 1 { self.guessing } else { 0.0 }
    }

    /// The difference of two curves, as a product that keeps its digits in the tails.
    fn between_curves(&self, category: usize, theta: f64) -> f64 {
        let [reach, pass] = self.logits(category, theta);
        logistic(reach) * logistic(-pass) * -libm::expm1(pass - reach)
    }

    /// Of every category, from the lowest.
    pub fn chances(&self, theta: f64) -> Vec<Chance> {
        // Each curve is given by its height and by the first two derivatives of its logarithm, for a slope of 1.
        let chance = |height: f64, rise: f64, bend: f64| Chance {
            probability: height,
            first: height * self.slope * rise,
            second: height * self.slope * self.slope * (rise * rise + bend),
        };
        if self.has_steps() {
            let probabilities = self.probabilities(theta);
            let (mean, variance) = moments(&probabilities);
            let of_category =
                |(category, &height): (usize, &f64)| chance(height, category as f64 - mean, -variance);
            return probabilities.iter().enumerate().map(of_category).collect();
        }
        let of_category = |category| {
            let [reach, pass] = self.logits(category, theta);
            let [above, below, passed, short] = [reach, -reach, pass, -pass].map(logistic);
            let height = (1.0 - self.guessing) * self.between_curves(category, theta);
            let known = chance(height, below - passed, -above * below - passed * short);
            Chance { probability: self.guessed(category) + height, ..known }
        };
        (0..self.categories()).map(of_category).collect()
    }

    /// With the lowest category counted as 0.
    pub fn expected_score(&self, theta: f64) -> f64 {
        if self.has_steps() {
            return moments(&self.probabilities(theta)).0;
        }
        let known: f64 =
            self.intercepts.iter().map(|intercept| logistic(self.slope * theta + intercept)).sum();
        self.guessing + (1.0 - self.guessing) * known
    }

    /// Fisher's information about θ.
    pub fn information(&self, theta: f64) -> f64 {
        let possible = self.chances(theta).into_iter().filter(|chance| chance.probability > 0.0);
        possible.map(|chance| chance.first * (chance.first / chance.probability)).sum()
    }
}

/// The mean and the variance of the category.
pub(super) fn moments(probabilities: &[f64]) -> (f64, f64) {
    let over = |term: &dyn Fn(f64) -> f64| -> f64 {
        probabilities.iter().enumerate().map(|(category, chance)| chance * term(category as f64)).sum()
    };
    let mean = over(&|category| category);
    (mean, over(&|category| (category - mean).powi(2)))
}
