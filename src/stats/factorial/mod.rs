//! Analyses of variance with several factors.
