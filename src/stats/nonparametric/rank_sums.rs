//! The exact distributions of sums of ranks, by the shift algorithm of Streitberg and Röhmel (1986).

/// How many arrangements give each sum of ranks.
pub struct RankSums {
    ways: Vec<f64>,
    /// The step between sums, which is a half if tied ranks end in one.
    step: f64,
    mean: f64,
}

/// The ranks in ascending order as whole numbers of steps, and the step.
fn in_steps(ranks: &[f64]) -> (Vec<usize>, f64) {
    let step = if ranks.iter().all(|rank| rank.fract() == 0.0) { 1.0 } else { 0.5 };
    (super::sorted(ranks).iter().map(|rank| (rank / step) as usize).collect(), step)
}

impl RankSums {
    /// Of `size` ranks that are drawn from `ranks`.
    pub fn of_group(ranks: &[f64], size: usize) -> Self {
        let mean = size as f64 * (ranks.len() + 1) as f64 / 2.0;
        let (ranks, step) = in_steps(ranks);
        let mut ways = vec![vec![]; size + 1];
        ways[0].push(1.0);
        for (earlier, &rank) in ranks.iter().enumerate() {
            // A group that is too small to be filled from the ranks still to come leads nowhere.
            let least = (size + earlier).saturating_sub(ranks.len());
            for taken in (least..size.min(earlier + 1)).rev() {
                let (fewer, more) = ways.split_at_mut(taken + 1);
                let (fewer, more) = (&fewer[taken], &mut more[0]);
                more.resize(fewer.len() + rank, 0.0);
                more[rank..].iter_mut().zip(fewer).for_each(|(more, fewer)| *more += fewer);
            }
        }
        Self { ways: ways.swap_remove(size), step, mean }
    }

    /// Of those `ranks` that get a plus, when each is as likely to get a minus.
    pub fn of_signs(ranks: &[f64]) -> Self {
        let mean = ranks.iter().sum::<f64>() / 2.0;
        let (ranks, step) = in_steps(ranks);
        let mut ways = vec![1.0];
        for rank in ranks {
            ways.resize(ways.len() + rank, 0.0);
            (rank..ways.len()).rev().for_each(|sum| ways[sum] += ways[sum - rank]);
        }
        Self { ways, step, mean }
    }

    /// The chance of a sum that is at least `distance` from the mean.
    pub fn two_sided(&self, distance: f64) -> f64 {
        let is_far = |(sum, _): &(usize, &f64)| (*sum as f64 * self.step - self.mean).abs() >= distance;
        let far: f64 = self.ways.iter().enumerate().filter(is_far).map(|(_, ways)| ways).sum();
        far / self.ways.iter().sum::<f64>()
    }

    /// How many of the lowest sums are together less likely than `tail`. It is for ranks without ties.
    pub fn rarer_than(&self, tail: f64) -> usize {
        let (most, mut below) = (tail * (1.0 - 1e-12) * self.ways.iter().sum::<f64>(), 0.0);
        let is_rare = |ways: &&f64| {
            below += **ways;
            below < most
        };
        self.ways.iter().skip_while(|&&ways| ways == 0.0).take_while(is_rare).count()
    }
}
