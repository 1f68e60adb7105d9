//! Percentile ranks and their inverse, with those who have a score spread evenly over half a point either side of it.

/// Shares that differ by less than this part of themselves are the same but for rounding.
const TIED: f64 = 1e-12;

pub struct Percentiles {
    from_bottom: Cumulative,
    /// The scale turned over, which keeps the digits of a small share at the top.
    from_top: Cumulative,
}

/// The share of people below each score, and then 1.
struct Cumulative(Vec<f64>);

impl Cumulative {
    fn of(counts: &[f64]) -> Self {
        let (mut sums, mut n) = (vec![0.0], 0.0);
        for count in counts {
            n += count;
            sums.push(n);
        }
        Self(sums.into_iter().map(|sum| sum / n).collect())
    }

    fn top(&self) -> f64 {
        self.0.len() as f64 - 2.0
    }

    fn rank(&self, score: f64) -> f64 {
        let nearest = (score + 0.5).floor().clamp(0.0, self.top());
        let (below, through) = (self.0[nearest as usize], self.0[nearest as usize + 1]);
        below + (score + 0.5 - nearest).clamp(0.0, 1.0) * (through - below)
    }

    /// For a rank below 1. Where scores that nobody got all have that rank, it is the middle of them.
    fn score(&self, rank: f64) -> f64 {
        if rank == 0.0 {
            return -0.5;
        }
        let within =
            |next: usize| next as f64 - 1.5 + (rank - self.0[next - 1]) / (self.0[next] - self.0[next - 1]);
        let lowest = within(self.0.partition_point(|&share| share < rank * (1.0 - TIED)));
        let highest = within(self.0.partition_point(|&share| share <= rank * (1.0 + TIED)));
        (lowest + highest) / 2.0
    }
}

impl Percentiles {
    /// From the number of people with each score. `None` if there is nobody.
    pub fn of(mut counts: Vec<f64>) -> Option<Self> {
        let from_bottom = Cumulative::of(&counts);
        counts.reverse();
        counts
            .iter()
            .any(|&count| count > 0.0)
            .then(|| Self { from_bottom, from_top: Cumulative::of(&counts) })
    }

    /// As a share.
    pub fn rank(&self, score: f64) -> f64 {
        self.from_bottom.rank(score)
    }

    /// The score of `other` that has the same percentile rank.
    pub fn matched(&self, score: f64, other: &Self) -> f64 {
        match self.rank(score) {
            rank @ ..=0.5 => other.from_bottom.score(rank),
            _ => other.from_top.top() - other.from_top.score(self.from_top.rank(self.from_top.top() - score)),
        }
    }
}
