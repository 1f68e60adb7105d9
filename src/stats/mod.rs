//! The mathematics: slices in, plain structs out. It knows nothing of the language, wording or files.

pub mod alpha;
pub mod classification;
pub mod corrections;
pub mod correlation;
pub mod correlation_difference;
pub mod covariance;
pub mod dichotomy;
pub mod difference;
pub mod discrimination;
pub mod distribution;
pub mod equivalence;
pub mod expectancy;
pub mod independence;
pub mod intraclass;
pub mod item_structure;
pub mod kappa;
pub mod least_squares;
pub mod moments;
pub mod norms;
pub mod one_way;
pub mod order;
pub mod person;
pub mod proportion;
pub mod random;
pub mod rank_correlation;
pub mod roc;
pub mod scales;
pub mod scaling;
pub mod scatter;
pub mod simulated_test;
pub mod spread;
pub mod sum;
pub mod t_test;
pub mod test_theory;
#[cfg(test)]
mod testing;
pub mod totals;
