//! A model's parameters, and which of them are fixed, free or equal across groups.

use crate::stats::model::algebra::Vector;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum General {
    /// The factors correlate only through one above them.
    SecondOrder,
    /// A further factor has every item, and no factors correlate.
    Bifactor,
}

#[derive(Clone, Debug)]
pub struct Model {
    pub items: usize,
    /// The items of each factor. A bifactor model's general factor isn't among them.
    pub factors: Vec<Vec<usize>>,
    /// Pairs of items whose residuals may correlate, the earlier item first.
    pub correlated: Vec<[usize; 2]>,
    pub general: Option<General>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    Loading {
        item: usize,
        factor: usize,
    },
    /// A factor's loading on the second-order factor.
    General(usize),
    /// The covariance of two factors, apart from any second-order factor.
    Factors(usize, usize),
    Residuals(usize, usize),
    Intercept(usize),
    Mean(usize),
    Threshold {
        item: usize,
        step: usize,
    },
}

impl Parameter {
    /// The item that it alone belongs to.
    pub fn item(self) -> Option<usize> {
        match self {
            Self::Loading { item, .. } | Self::Intercept(item) | Self::Threshold { item, .. } => Some(item),
            Self::Residuals(item, other) if item == other => Some(item),
            _ => None,
        }
    }

    /// Its value where it isn't free.
    pub(super) fn fixed(self) -> f64 {
        f64::from(matches!(self, Self::Factors(a, b) | Self::Residuals(a, b) if a == b))
    }
}

/// What is equal across the groups. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Equal {
    Nothing,
    Thresholds,
    Loadings,
    Intercepts,
    Residuals,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Fixed,
    Own,
    Shared,
}

impl Model {
    /// The items of every factor that items load on.
    pub fn columns(&self) -> Vec<Vec<usize>> {
        let general = (self.general == Some(General::Bifactor)).then(|| (0..self.items).collect());
        self.factors.iter().cloned().chain(general).collect()
    }

    /// The model with every covariance free, which has no factors.
    pub(super) fn saturated(items: usize) -> Self {
        let correlated = (0..items).flat_map(|j| (0..j).map(move |i| [i, j])).collect();
        Self { items, factors: vec![], correlated, general: None }
    }

    /// The covariances of the items, less the unknowns that account for them.
    pub fn df(&self) -> i64 {
        let (p, m) = (self.items as i64, self.factors.len() as i64);
        let among_factors = match self.general {
            None => m * (m - 1) / 2,
            Some(General::SecondOrder) => m,
            Some(General::Bifactor) => 0,
        };
        let loadings: usize = self.columns().iter().map(Vec::len).sum();
        p * (p - 1) / 2 - among_factors - (loadings + self.correlated.len()) as i64
    }

    fn parameters(&self, has_means: bool, thresholds: &[usize]) -> Vec<Parameter> {
        let (columns, mut all) = (self.columns(), vec![]);
        for (factor, items) in columns.iter().enumerate() {
            all.extend(items.iter().map(|&item| Parameter::Loading { item, factor }));
        }
        let factors = 0..columns.len();
        all.extend(
            factors.clone().filter(|_| self.general == Some(General::SecondOrder)).map(Parameter::General),
        );
        for first in factors.clone() {
            let others = first..if self.general.is_some() { first + 1 } else { columns.len() };
            all.extend(others.map(|second| Parameter::Factors(first, second)));
        }
        all.extend((0..self.items).map(|item| Parameter::Residuals(item, item)));
        all.extend(self.correlated.iter().map(|&[i, j]| Parameter::Residuals(i, j)));
        if has_means {
            all.extend((0..self.items).map(Parameter::Intercept).chain(factors.map(Parameter::Mean)));
        }
        for (item, &steps) in thresholds.iter().enumerate() {
            all.extend((0..steps).map(|step| Parameter::Threshold { item, step }));
        }
        all
    }
}

#[derive(Clone)]
pub struct Structure {
    pub model: Model,
    pub parameters: Vec<Parameter>,
    pub equal: Equal,
    /// The items whose parameters are each group's own, whatever else is equal.
    pub released: Vec<usize>,
    /// How many thresholds each item has. It is empty unless the items are ordered.
    pub(super) thresholds: Vec<usize>,
    pub(super) has_means: bool,
    /// For each group, the places of its free parameters, of which the first `shared` are the same in all.
    pub(super) free: Vec<Vec<usize>>,
    pub(super) shared: usize,
}

impl Structure {
    /// The first group's factors have a variance of 1 and a mean of 0. Ordered items follow Wu and Estabrook (2016).
    pub fn new(
        model: Model,
        groups: usize,
        has_means: bool,
        thresholds: Vec<usize>,
        equal: Equal,
        released: Vec<usize>,
    ) -> Self {
        let parameters = model.parameters(has_means, &thresholds);
        let mut structure =
            Self { model, parameters, equal, released, thresholds, has_means, free: vec![], shared: 0 };
        let with_role = |group: usize, role: Role| {
            let places = 0..structure.parameters.len();
            Vec::from_iter(places.filter(|&place| structure.role(group, structure.parameters[place]) == role))
        };
        let shared = with_role(0, Role::Shared);
        let free = (0..groups).map(|group| [shared.clone(), with_role(group, Role::Own)].concat()).collect();
        (structure.free, structure.shared) = (free, shared.len());
        structure
    }

    /// The same model and groups, with other constraints.
    pub fn with(&self, equal: Equal, released: Vec<usize>) -> Self {
        Self::new(
            self.model.clone(),
            self.free.len(),
            self.has_means,
            self.thresholds.clone(),
            equal,
            released,
        )
    }

    fn role(&self, group: usize, parameter: Parameter) -> Role {
        let is_released = parameter.item().is_some_and(|item| self.released.contains(&item));
        let holds = |step: Equal| self.equal >= step && !is_released;
        let shared_from = |step: Equal| if holds(step) { Role::Shared } else { Role::Own };
        let own_if = |is_identified: bool| if group > 0 && is_identified { Role::Own } else { Role::Fixed };
        match (parameter, self.is_ordered()) {
            (Parameter::Loading { .. } | Parameter::General(_), _) => shared_from(Equal::Loadings),
            (Parameter::Factors(a, b), _) if a == b => own_if(holds(Equal::Loadings)),
            (Parameter::Mean(_), _) => own_if(holds(Equal::Intercepts)),
            (Parameter::Threshold { .. }, _) => shared_from(Equal::Thresholds),
            (Parameter::Intercept(_), false) => shared_from(Equal::Intercepts),
            (Parameter::Intercept(_), true) => own_if(holds(Equal::Thresholds) && !holds(Equal::Intercepts)),
            (Parameter::Residuals(i, j), false) if i == j => shared_from(Equal::Residuals),
            (Parameter::Residuals(i, j), true) if i == j => {
                own_if(holds(Equal::Thresholds) && !holds(Equal::Residuals))
            }
            (Parameter::Factors(..) | Parameter::Residuals(..), _) => Role::Own,
        }
    }

    pub fn is_ordered(&self) -> bool {
        !self.thresholds.is_empty()
    }

    /// Whether an item's own parameter is its whole variance, as in the delta parameterization, and not its residual's.
    pub(super) fn has_totals(&self) -> bool {
        self.is_ordered() && self.equal < Equal::Residuals
    }

    /// The number of free parameters.
    pub fn unknowns(&self) -> usize {
        self.shared + self.free.iter().map(|free| free.len() - self.shared).sum::<usize>()
    }

    /// The moments of all groups, less the free parameters.
    pub fn df(&self) -> usize {
        let p = self.model.items;
        let own = if self.is_ordered() {
            self.thresholds.iter().sum()
        } else {
            p + p * usize::from(self.has_means)
        };
        (self.free.len() * (p * (p - 1) / 2 + own)).saturating_sub(self.unknowns())
    }

    pub(super) fn free_in(&self, group: usize) -> Vec<Parameter> {
        self.free[group].iter().map(|&place| self.parameters[place]).collect()
    }

    /// Where a group's free parameters stand among those of all groups.
    pub(super) fn places(&self, group: usize) -> Vec<usize> {
        let start =
            self.shared + self.free[..group].iter().map(|free| free.len() - self.shared).sum::<usize>();
        (0..self.shared).chain(start..start + self.free[group].len() - self.shared).collect()
    }

    /// The value of each of a group's parameters.
    pub(super) fn values(&self, group: usize, free: &Vector) -> Vec<f64> {
        let mut values = Vec::from_iter(self.parameters.iter().map(|parameter| parameter.fixed()));
        self.free[group].iter().zip(self.places(group)).for_each(|(&own, place)| values[own] = free[place]);
        values
    }

    /// The free parameters that come nearest to each group's `values`.
    pub(super) fn packed(&self, values: &[Vec<f64>]) -> Vector {
        let mut free = Vector::zeros(self.unknowns());
        for (group, values) in values.iter().enumerate() {
            for (&own, place) in self.free[group].iter().zip(self.places(group)) {
                free[place] += values[own] / if place < self.shared { self.free.len() as f64 } else { 1.0 };
            }
        }
        free
    }
}
