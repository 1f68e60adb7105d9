//! The columns of a design matrix. They are worked out a block of rows at a time, so the matrix is never held whole.

use std::ops::Range;
use std::sync::Arc;

use crate::stats::moments::mean;
use crate::stats::slices::without;

#[derive(Clone, Debug)]
pub enum Term {
    Numbers(Arc<Vec<f64>>),
    /// Each case has the value that a contrast gives to its category.
    Contrast {
        categories: Arc<Vec<u32>>,
        values: Arc<[f64]>,
    },
    /// One part of an interaction.
    Product(Arc<[Term; 2]>),
}

impl Term {
    /// 1 in the category `own`, and 0 in the others.
    pub fn dummy(categories: &Arc<Vec<u32>>, own: usize, count: usize) -> Self {
        Self::Contrast {
            categories: categories.clone(),
            values: (0..count).map(|it| f64::from(it == own)).collect(),
        }
    }

    pub fn times(&self, other: &Self) -> Self {
        Self::Product(Arc::new([self.clone(), other.clone()]))
    }

    fn cases(&self) -> usize {
        match self {
            Self::Numbers(values) => values.len(),
            Self::Contrast { categories, .. } => categories.len(),
            Self::Product(factors) => factors[0].cases(),
        }
    }

    pub fn value(&self, case: usize) -> f64 {
        match self {
            Self::Numbers(values) => values[case],
            Self::Contrast { categories, values } => values[categories[case] as usize],
            Self::Product(factors) => factors[0].value(case) * factors[1].value(case),
        }
    }

    pub fn mean(&self) -> f64 {
        match self {
            Self::Numbers(values) => mean(values),
            Self::Contrast { categories, values } => {
                categories.iter().map(|&own| values[own as usize]).sum::<f64>() / categories.len() as f64
            }
            Self::Product(_) => mean(&self.centred(0..self.cases(), 0.0)),
        }
    }

    pub fn centred(&self, rows: Range<usize>, mean: f64) -> Vec<f64> {
        let mut centred = vec![0.0; rows.len()];
        self.fill(rows, mean, &mut centred);
        centred
    }

    /// As [`Term::centred`], into the start of `column`. It is inlined to share its caller's vector instructions.
    #[inline(always)]
    pub fn fill(&self, rows: Range<usize>, mean: f64, column: &mut [f64]) {
        let column = column.iter_mut();
        match self {
            Self::Numbers(values) => column.zip(&values[rows]).for_each(|(to, value)| *to = value - mean),
            Self::Contrast { categories, values } => {
                column.zip(&categories[rows]).for_each(|(to, &own)| *to = values[own as usize] - mean);
            }
            Self::Product(_) => column.zip(rows).for_each(|(to, case)| *to = self.value(case) - mean),
        }
    }

    pub fn without(&self, case: usize) -> Self {
        match self {
            Self::Numbers(values) => Self::Numbers(Arc::new(without(values, case))),
            Self::Contrast { categories, values } => {
                Self::Contrast { categories: Arc::new(without(categories, case)), values: values.clone() }
            }
            Self::Product(factors) => factors[0].without(case).times(&factors[1].without(case)),
        }
    }
}
