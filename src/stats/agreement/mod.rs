//! Measures of agreement that need no analysis of variance.
