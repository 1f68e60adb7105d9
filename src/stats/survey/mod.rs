//! Sampling errors for weighted, clustered samples and for plausible values.
//!
//! A [`Statistic`] says how its estimates follow from the weights of its cases. A [`Design`] gives it other weights,
//! which makes a [`Replication`]. An [`Estimate`] pools the replications of all versions of a plausible column.

pub mod cell_means;
mod design;
mod deviations;
mod items;
pub mod least_squares;
pub mod logistic;
pub mod mid_ranks;
mod moments;
mod pooling;
mod quantiles;
mod rank;
pub mod rao_scott;
mod replication;
mod sparse_rows;
mod statistic;
mod sums;
mod totals;
pub mod wald;
pub mod weighted;

pub use design::{Clusters, Design, RESAMPLES, Replicate, Sampled};
pub use deviations::Method;
pub use moments::{SurveyMoments, WeightedMoments, effective_size, moments_under, pairwise_covariances};
pub use pooling::{Covariances, Estimate, Pooled};
pub use quantiles::WeightedOrder;
pub use replication::{Measured, Replication};
pub use statistic::Statistic;
pub use sums::{Terms, Totals};
