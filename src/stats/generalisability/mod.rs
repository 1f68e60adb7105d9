//! Variance components of crossed designs.
