//! Sums that are linear in the weights. One pass over the cases gives them under every replicate.

use std::sync::Arc;

use crate::stats::sum::dot;
use multiversion::multiversion;
use rayon::prelude::*;

use super::sparse_rows::SparseRows;
use crate::stats::model::Term;

/// The terms of this many cases stay in the processor's cache while all the weights go by.
const BLOCK: usize = 256;
/// A thread takes this many cases. It is fixed, so that the sums are the same on any number of threads.
const SHARE: usize = 64 * BLOCK;

/// What is summed over the cases, each times its weight: 1, some columns, and perhaps their products.
#[derive(Clone)]
pub struct Terms {
    pub(super) values: Values,
    /// A value of each column, which is taken from all its values so that products keep their digits.
    pub(super) origins: Vec<f64>,
    has_products: bool,
    /// The group of each case, and the number of groups.
    groups: Option<(Arc<Vec<u32>>, usize)>,
}

#[derive(Clone)]
pub(super) enum Values {
    Columns(Vec<Arc<Vec<f64>>>),
    Sparse(Arc<SparseRows>),
}

/// The sums of some [`Terms`] under one set of weights. Without groups, all cases are in group 0.
#[derive(Clone, Copy)]
pub struct Totals<'a> {
    terms: &'a Terms,
    sums: &'a [f64],
}

impl Terms {
    /// For weights, totals and means. Each column has a value for each case.
    pub fn means(columns: Vec<Arc<Vec<f64>>>) -> Self {
        let origins = columns.iter().map(|values| origin(values.len(), |case| values[case])).collect();
        Self { values: Values::Columns(columns), origins, has_products: false, groups: None }
    }

    /// For covariances too.
    pub fn products(columns: Vec<Arc<Vec<f64>>>) -> Self {
        Self { has_products: true, ..Self::means(columns) }
    }

    /// As [`Terms::products`], in time and memory that don't grow with the number of dummies.
    pub(super) fn sparse_products(terms: &[Term], cases: usize) -> Self {
        let origins = Vec::from_iter(terms.iter().map(|term| origin(cases, |case| term.value(case))));
        let values = Values::Sparse(Arc::new(SparseRows::of(terms, &origins, cases)));
        Self { values, origins, has_products: true, groups: None }
    }

    /// Summed apart in each of `count` groups. `codes` has the group of each case.
    pub fn within(self, codes: Vec<u32>, count: usize) -> Self {
        Self { groups: Some((Arc::new(codes), count)), ..self }
    }

    /// The sums of one group, of which the first is that of its weights.
    pub(super) fn width(&self) -> usize {
        let columns = self.origins.len();
        1 + columns + if self.has_products { columns * (columns + 1) / 2 } else { 0 }
    }

    pub(super) fn group_count(&self) -> usize {
        self.groups.as_ref().map_or(1, |(_, count)| *count)
    }

    pub(super) fn has_groups_of(&self, other: &Self) -> bool {
        self.groups == other.groups
    }

    pub(super) fn totals<'a>(&'a self, sums: &'a [f64]) -> Totals<'a> {
        Totals { terms: self, sums }
    }

    /// The cases of each group.
    fn members(&self, cases: usize) -> Vec<Vec<u32>> {
        let Some((codes, count)) = &self.groups else { return vec![Vec::from_iter(0..cases as u32)] };
        let mut members = vec![vec![]; *count];
        (0..).zip(codes.iter()).for_each(|(case, &code)| members[code as usize].push(case));
        members
    }

    /// Adds all terms but the first for these cases to `block`, one term after another.
    fn extend(&self, block: &mut Vec<f64>, cases: &[u32]) {
        let (start, length) = (block.len(), cases.len());
        match &self.values {
            Values::Columns(columns) => {
                for (values, origin) in columns.iter().zip(&self.origins) {
                    block.extend(cases.iter().map(|&case| values[case as usize] - origin));
                }
            }
            Values::Sparse(rows) => {
                block.resize(start + self.origins.len() * length, 0.0);
                for (place, &case) in cases.iter().enumerate() {
                    for &(column, deviation) in rows.row(case as usize) {
                        block[start + column as usize * length + place] = deviation;
                    }
                }
            }
        }
        for i in (0..self.origins.len()).filter(|_| self.has_products) {
            for j in 0..=i {
                let end = block.len();
                block.extend_from_within(start + i * length..start + (i + 1) * length);
                let (earlier, product) = block.split_at_mut(end);
                product.iter_mut().zip(&earlier[start + j * length..]).for_each(|(x, y)| *x *= y);
            }
        }
    }

    /// Gives `visit` each block of cases, with its group and its terms.
    pub(super) fn each_block(
        &self,
        cases: usize,
        mut visit: impl FnMut(usize, &[u32], std::slice::Chunks<f64>),
    ) {
        let mut block = vec![];
        for (group, members) in self.members(cases).iter().enumerate() {
            for cases in members.chunks(BLOCK) {
                block.clear();
                block.resize(cases.len(), 1.0);
                self.extend(&mut block, cases);
                visit(group, cases, block.chunks(cases.len()));
            }
        }
    }

    /// `weights` has one for each case.
    pub(super) fn sums(&self, weights: &[f64]) -> Vec<f64> {
        let cases = Vec::from_iter(0..weights.len() as u32);
        sums_under(&[self], &[weights], &cases).remove(0).remove(0)
    }

    /// Its sums under each column of weights, if its rows are sparse.
    fn sparse_sums(&self, weights: &[&[f64]], positions: &[u32]) -> Option<Vec<Vec<f64>>> {
        let (Values::Sparse(rows), width) = (&self.values, self.width()) else { return None };
        let under = |weights: &&[f64]| {
            let mut sums = vec![0.0; width * self.group_count()];
            for (case, &position) in positions.iter().enumerate() {
                let group = self.groups.as_ref().map_or(0, |(codes, _)| codes[case] as usize);
                rows.add(case, weights[position as usize], self.origins.len(), &mut sums[group * width..]);
            }
            sums
        };
        Some(weights.par_iter().map(under).collect())
    }
}

/// The middle one of the first, the middle and the last case's values.
fn origin(cases: usize, value: impl Fn(usize) -> f64) -> f64 {
    let mut some = [0, cases / 2, cases.saturating_sub(1)].map(|at| if at < cases { value(at) } else { 0.0 });
    some.sort_by(f64::total_cmp);
    some[1]
}

/// For each of several terms on the same cases and groups, its sums under each column of weights. `positions` has
/// the place of each case in those columns, which are then read once for all the terms.
pub(super) fn sums_under(all: &[&Terms], weights: &[&[f64]], positions: &[u32]) -> Vec<Vec<Vec<f64>>> {
    if let Some(found) = all.iter().map(|terms| terms.sparse_sums(weights, positions)).collect() {
        return found;
    }
    let width = 1 + all.iter().map(|terms| terms.width() - 1).sum::<usize>();
    let of_share = |cases: &[u32]| {
        let (mut sums, mut block, mut gathered) = (vec![0.0; weights.len() * width], vec![], vec![]);
        for cases in cases.chunks(BLOCK) {
            block.clear();
            block.resize(cases.len(), 1.0);
            all.iter().for_each(|terms| terms.extend(&mut block, cases));
            let rows = Vec::from_iter(cases.iter().map(|&case| positions[case as usize] as usize));
            let is_run = rows.windows(2).all(|pair| pair[0] + 1 == pair[1]);
            for (column, sums) in weights.iter().zip(sums.chunks_mut(width)) {
                if !is_run {
                    gathered.clear();
                    gathered.extend(rows.iter().map(|&row| column[row]));
                }
                add_dots(sums, &block, if is_run { &column[rows[0]..][..rows.len()] } else { &gathered });
            }
        }
        sums
    };
    let mut found = vec![vec![vec![]; weights.len()]; all.len()];
    for members in all[0].members(positions.len()) {
        let shares: Vec<Vec<f64>> = match members.len() > SHARE {
            true => members.par_chunks(SHARE).map(of_share).collect(),
            false => vec![of_share(&members)],
        };
        let added = shares.into_iter().reduce(|mut all, own| {
            all.iter_mut().zip(own).for_each(|(all, own)| *all += own);
            all
        });
        for (column, sums) in added.unwrap_or_default().chunks(width).enumerate() {
            let mut rest = sums[1..].iter();
            for (terms, found) in all.iter().zip(&mut found) {
                found[column].extend(sums[..1].iter().chain(rest.by_ref().take(terms.width() - 1)));
            }
        }
    }
    found
}

/// Adds to each sum its term times the weights. The terms stand one after another.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn add_dots(sums: &mut [f64], terms: &[f64], weights: &[f64]) {
    for (sum, term) in sums.iter_mut().zip(terms.chunks(weights.len())) {
        *sum += dot(term, weights);
    }
}

impl Totals<'_> {
    fn sum(&self, group: usize, term: usize) -> f64 {
        self.sums[group * self.terms.width() + term]
    }

    /// The sum of the group's weights.
    pub fn weight(&self, group: usize) -> f64 {
        self.sum(group, 0)
    }

    pub fn total(&self, group: usize, column: usize) -> f64 {
        self.sum(group, 1 + column) + self.terms.origins[column] * self.weight(group)
    }

    pub fn mean(&self, group: usize, column: usize) -> f64 {
        self.sum(group, 1 + column) / self.weight(group) + self.terms.origins[column]
    }

    /// It divides by the sum of the weights. R's `svyvar` multiplies that by n / (n − 1).
    pub fn covariance(&self, group: usize, a: usize, b: usize) -> f64 {
        let (high, low, share) = (a.max(b), a.min(b), |term| self.sum(group, term) / self.weight(group));
        share(1 + self.terms.origins.len() + high * (high + 1) / 2 + low) - share(1 + a) * share(1 + b)
    }
}
