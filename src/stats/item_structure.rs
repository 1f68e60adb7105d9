//! Whether a set of items hangs together: which run against the rest, and whether they fall into two groups.

use super::correlation::p_value;
use super::covariance::Covariances;
use super::factors::parallel::chance_edge;
use super::factors::rotation::plain_varimax;
use super::model::algebra::{Matrix, leading_component};

/// The least correlation, or difference between correlations, that matters.
const MATERIAL_R: f64 = 0.1;

/// The correlations of the items that vary, and their first two principal components.
pub struct Structure {
    items: Vec<usize>,
    sds: Vec<f64>,
    r: Vec<Vec<f64>>,
    n: f64,
    /// Each with its eigenvalue and its loadings.
    components: [(f64, Vec<f64>); 2],
}

/// An item that runs against others.
#[derive(Clone, Copy, PartialEq)]
pub struct Reversed {
    pub place: usize,
    /// Its correlation with their standardized total.
    pub r: f64,
}

/// Two groups of items that correlate more within than between.
pub struct Split {
    pub groups: [Vec<usize>; 2],
    /// The items that run against most of their own group. The mean correlations are with these reversed.
    pub reversed: Vec<Reversed>,
    pub within: [f64; 2],
    pub between: f64,
}

impl Structure {
    pub fn of(matrix: &Covariances) -> Self {
        let items: Vec<usize> = (0..matrix.k).filter(|&i| matrix.covariance(i, i) > 0.0).collect();
        let known = |r: f64| if r.is_nan() { 0.0 } else { r };
        let r: Vec<Vec<f64>> =
            items.iter().map(|&i| items.iter().map(|&j| known(matrix.r(i, j))).collect()).collect();
        let first = leading_component(&r, &vec![0.0; items.len()]);
        let second = leading_component(&r, &first.1);
        let sizes = items.iter().flat_map(|&i| items.iter().map(move |&j| matrix.pair(i, j).x.n));
        let n = sizes.min().unwrap_or(0) as f64;
        let sds = items.iter().map(|&i| matrix.covariance(i, i).sqrt()).collect();
        Self { items, sds, r, n, components: [first, second] }
    }

    /// For correlations that are only as precise as those of `n` cases of a simple random sample.
    pub fn worth(self, n: usize) -> Self {
        Self { n: self.n.min(n as f64), ..self }
    }

    /// The fewest cases that one of its correlations rests on.
    pub fn fewest_cases(&self) -> usize {
        self.n as usize
    }

    /// The items that run against the rest. Reversing them raises alpha, and leaves no others to be reversed.
    pub fn reversed(&self) -> Vec<Reversed> {
        let mut all = self.clearly_reversed();
        // Reversing some items can show up others. Each round raises alpha, so this ends.
        while !all.is_empty()
            && let more @ [_, ..] = &self.after_reversing(&all).clearly_reversed()[..]
        {
            let (back, new): (Vec<Reversed>, Vec<Reversed>) =
                more.iter().partition(|item| all.iter().any(|old| old.place == item.place));
            all.retain(|old| back.iter().all(|item| item.place != old.place));
            all.extend(new);
            all.sort_by_key(|item| item.place);
        }
        all
    }

    fn after_reversing(&self, reversed: &[Reversed]) -> Self {
        let key = |&place: &usize| if reversed.iter().any(|item| item.place == place) { -1.0 } else { 1.0 };
        let keys = Vec::from_iter(self.items.iter().map(key));
        let keyed =
            |values: &[f64], own: f64| Vec::from_iter(values.iter().zip(&keys).map(|(x, key)| own * key * x));
        Self {
            items: self.items.clone(),
            sds: self.sds.clone(),
            r: self.r.iter().zip(&keys).map(|(row, &own)| keyed(row, own)).collect(),
            n: self.n,
            components: self.components.each_ref().map(|(size, loadings)| (*size, keyed(loadings, 1.0))),
        }
    }

    fn clearly_reversed(&self) -> Vec<Reversed> {
        let found = match self.split() {
            Some(split) => self.across_groups(split),
            None => self.against_most(),
        };
        let one_sided = |r: f64| p_value(r, self.n - 2.0) / 2.0;
        let is_clear = found.iter().any(|item| one_sided(item.r) * (found.len() as f64) < 0.05);
        if is_clear && self.raises_alpha(&found) { found } else { vec![] }
    }

    /// Whether the total varies more with these items reversed, which is when alpha is higher.
    fn raises_alpha(&self, reversed: &[Reversed]) -> bool {
        let (turned, kept): (Vec<usize>, Vec<usize>) =
            (0..self.items.len()).partition(|&i| reversed.iter().any(|item| item.place == self.items[i]));
        let covariance = |i: usize, j: usize| self.r[i][j] * self.sds[i] * self.sds[j];
        turned.iter().flat_map(|&i| kept.iter().map(move |&j| covariance(i, j))).sum::<f64>() < 0.0
    }

    /// Each group's own reversed items, and a whole group if it runs against the other.
    fn across_groups(&self, Split { groups, mut reversed, between, .. }: Split) -> Vec<Reversed> {
        if between <= -MATERIAL_R {
            let own = usize::from(groups[1].len() <= groups[0].len());
            let is_turned = |place: usize| reversed.iter().any(|item| item.place == place);
            let kept = (0..self.items.len())
                .filter(|&i| groups[1 - own].contains(&self.items[i]) && !is_turned(self.items[i]));
            let (kept, members) = (
                Vec::from_iter(kept),
                (0..self.items.len()).filter(|&i| groups[own].contains(&self.items[i])),
            );
            let with_kept = self.with_total(&kept);
            reversed.extend(members.map(|i| Reversed { place: self.items[i], r: with_kept(i) }));
            reversed.sort_by_key(|item| item.place);
        }
        reversed
    }

    /// Gives an item's correlation with the standardized total of `others`.
    fn with_total<'a>(&'a self, others: &'a [usize]) -> impl Fn(usize) -> f64 + 'a {
        let shared = move |i: usize| others.iter().map(|&j| self.r[i][j]).sum::<f64>();
        let spread = others.iter().map(|&i| shared(i)).sum::<f64>().sqrt();
        move |i| (shared(i) / spread).clamp(-1.0, 1.0)
    }

    /// With many reversed items, no item-rest correlation is clearly negative, so the first component picks the sides.
    /// Any item that then runs against the total of the rest changes sides.
    fn against_most(&self) -> Vec<Reversed> {
        let (loadings, k) = (&self.components[0].1, self.items.len());
        let mut keys = Vec::from_iter(loadings.iter().map(|loading| (loading * loadings[0]).signum()));
        let shared =
            |keys: &[f64], i: usize| (0..k).filter(|&j| j != i).map(|j| keys[j] * self.r[i][j]).sum::<f64>();
        // Each change raises the variance of the total, so this ends.
        while let Some(i) = (0..k).find(|&i| keys[i] * shared(&keys, i) < -1e-12) {
            keys[i] = -keys[i];
        }
        let most = (keys.iter().sum::<f64>() + keys.first().map_or(0.0, |first| first / 2.0)).signum();
        keys.iter_mut().for_each(|key| *key *= most);
        let variance = (0..k).map(|i| 1.0 + keys[i] * shared(&keys, i)).sum::<f64>();
        // The correlation with the keyed rest has the same size however the items are keyed now.
        let with_rest =
            |i: usize| shared(&keys, i) / (variance - 1.0 - 2.0 * keys[i] * shared(&keys, i)).sqrt();
        let is_material =
            |&i: &usize| with_rest(i) <= -MATERIAL_R && p_value(with_rest(i).max(-1.0), self.n - 2.0) < 0.2;
        let kept = Vec::from_iter((0..k).filter(|&i| keys[i] > 0.0));
        let with_kept = self.with_total(&kept);
        let found = (0..k).filter(|&i| keys[i] < 0.0).filter(is_material);
        found.map(|i| Reversed { place: self.items[i], r: with_kept(i) }).collect()
    }

    pub fn split(&self) -> Option<Split> {
        let ([(first, a), (second, b)], others) = (&self.components, self.items.len() as f64 - 1.0);
        // The largest eigenvalue that sampling makes of what one factor leaves.
        let chance = (others + 1.0 - first) / others
            * chance_edge(self.items.len().saturating_sub(1), self.n as usize);
        if others < 3.0 || *second < (1.06 * chance).max(1.1 + 1.5 / self.n.sqrt()).max(first / 5.0) {
            return None;
        }
        let rotated = plain_varimax(Matrix::from_fn(a.len(), 2, |item, factor| [a, b][factor][item]));
        // Each item with its key in its group: 1, or -1 if it counts reversed.
        let mut groups: [Vec<(usize, f64)>; 2] = Default::default();
        for (i, loadings) in rotated.row_iter().enumerate() {
            let side = usize::from(loadings[1].abs() > loadings[0].abs());
            groups[side].push((i, loadings[side].signum()));
        }
        groups.sort_by_key(|group| group.first().map(|&(i, _)| i));
        let mean_r = |one: &[(usize, f64)], other: &[(usize, f64)]| {
            let pairs = one.iter().flat_map(|a| other.iter().map(move |b| (a, b)));
            let keyed: Vec<f64> =
                pairs.filter(|(a, b)| a.0 != b.0).map(|(a, b)| a.1 * b.1 * self.r[a.0][b.0]).collect();
            super::moments::mean(&keyed)
        };
        // A component's sign is arbitrary, so most of each group stay as they are, and on a tie its first.
        for group in &mut groups {
            let lean = group.iter().map(|item| item.1).sum::<f64>() + group.first()?.1 / 2.0;
            group.iter_mut().for_each(|item| item.1 *= lean.signum());
        }
        let mut reversed = Vec::from_iter(groups.iter_mut().flat_map(|group| self.reversed_within(group)));
        // A group that needs keying anyway is keyed to point the same way as the other.
        let is_mixed = |side: &usize| groups[*side].iter().any(|item| item.1 < 0.0);
        if let Some(side) = (0..2).filter(is_mixed).min_by_key(|&side| groups[side].len())
            && mean_r(&groups[0], &groups[1]) < 0.0
            && (mean_r(&groups[0], &groups[1]) <= -MATERIAL_R || !self.raises_alpha(&reversed))
        {
            groups[side].iter_mut().for_each(|item| item.1 = -item.1);
            reversed = Vec::from_iter(groups.iter_mut().flat_map(|group| self.reversed_within(group)));
        }
        let within = groups.each_ref().map(|group| mean_r(group, group));
        let between = mean_r(&groups[0], &groups[1]);
        let gaps = within.map(|within| within - between.abs());
        let is_plain = gaps.iter().all(|&gap| gap > 0.0) && gaps[0] + gaps[1] >= 2.0 * MATERIAL_R;
        reversed.sort_by_key(|item| item.place);
        let groups = groups.map(|group| group.iter().map(|&(i, _)| self.items[i]).collect());
        is_plain.then_some(Split { groups, reversed, within, between })
    }

    /// The items with a key of -1 that run materially against those with 1. The others get a key of 1.
    fn reversed_within(&self, group: &mut [(usize, f64)]) -> Vec<Reversed> {
        let kept: Vec<usize> = group.iter().filter(|item| item.1 > 0.0).map(|item| item.0).collect();
        let (with_kept, mut reversed) = (self.with_total(&kept), vec![]);
        for (i, key) in group.iter_mut().filter(|item| item.1 < 0.0) {
            match with_kept(*i) {
                r if r <= -MATERIAL_R => reversed.push(Reversed { place: self.items[*i], r }),
                _ => *key = 1.0,
            }
        }
        reversed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::covariance::Columns;
    use crate::stats::testing::normal_noise;

    /// The share of simulated samples in which `found` holds. Each item has a factor, and a loading on it.
    fn rate(n: usize, items: &[(usize, f64)], found: fn(&Structure) -> bool) -> f64 {
        let hit = |&round: &u64| {
            let factors = [0, 1].map(|factor| normal_noise(round * 100 + factor, n));
            let item = |(seed, &(factor, loading)): (u64, &(usize, f64))| {
                let answer =
                    |(error, level): (&f64, &f64)| loading * level + (1.0 - loading * loading).sqrt() * error;
                normal_noise(round * 100 + seed, n).iter().zip(&factors[factor]).map(answer).collect()
            };
            let items: Vec<Vec<f64>> = (2..).zip(items).map(item).collect();
            found(&Structure::of(&Covariances::of(&Columns::Numbers(
                items.iter().map(Vec::as_slice).collect(),
            ))))
        };
        (0..200).filter(hit).count() as f64 / 200.0
    }

    #[test]
    fn one_factor_is_left_alone() {
        for (n, k) in [(30, 4), (30, 8), (30, 20), (100, 10), (1000, 10)] {
            let items: Vec<_> = (0..k).map(|item| (0, 0.4 + 0.1 * f64::from(item % 5))).collect();
            let rate = rate(n, &items, |found| !found.reversed().is_empty() || found.split().is_some());
            assert!(rate <= 0.05, "{rate} for {k} items at n = {n}");
        }
    }

    #[test]
    fn following_the_advice_raises_alpha_and_ends_it() {
        let covariances = |items: &[Vec<f64>]| {
            Covariances::of(&Columns::Numbers(items.iter().map(Vec::as_slice).collect()))
        };
        let (mut advised, mut again) = (0, 0);
        for round in 0..600 {
            let (n, k) = ([40, 120, 500][round as usize % 3], 4 + round as usize % 9);
            let factors = [0, 1].map(|factor| normal_noise(round * 100 + factor, n));
            let [main, cross] = [98, 99].map(|seed| normal_noise(round * 100 + seed, k));
            let item = |i: usize| {
                let own = usize::from(round % 2 == 0 && 2 * i >= k);
                let (main, cross) = ((main[i] + 0.7).clamp(-1.0, 1.0), 0.25 * cross[i]);
                let errors = normal_noise(round * 100 + 2 + i as u64, n);
                Vec::from_iter(
                    (0..n).map(|row| main * factors[own][row] + cross * factors[1 - own][row] + errors[row]),
                )
            };
            let mut items = Vec::from_iter((0..k).map(item));
            let before = covariances(&items);
            let places = Vec::from_iter(Structure::of(&before).reversed().iter().map(|item| item.place));
            if places.is_empty() {
                continue;
            }
            places.iter().for_each(|&place| items[place].iter_mut().for_each(|answer| *answer = -*answer));
            let after = covariances(&items);
            let [low, high] =
                [&before, &after].map(|it| crate::stats::alpha::Variances::of_matrix(it, &[]).alpha());
            assert!(high > low, "round {round}");
            advised += 1;
            again += usize::from(!Structure::of(&after).reversed().is_empty());
        }
        assert!(advised > 200 && again == 0, "{again} of {advised}");
    }

    #[test]
    fn planted_faults_are_found() {
        let items = |item: fn(usize) -> (usize, f64)| (0..8).map(item).collect::<Vec<_>>();
        for n in [30, 100, 1000] {
            let rates = [
                rate(n, &items(|i| (0, if i == 2 { -0.7 } else { 0.7 })), |found| {
                    found.reversed().iter().any(|item| item.place == 2)
                }),
                rate(n, &items(|i| (0, if i < 4 { -0.7 } else { 0.7 })), |found| {
                    !found.reversed().is_empty()
                }),
                rate(n, &items(|i| (i / 4, 0.7)), |found| found.split().is_some()),
            ];
            assert!(rates.iter().all(|&rate| rate >= 0.9), "{rates:?} at n = {n}");
        }
    }
}
