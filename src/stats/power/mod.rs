//! The power of tests, and the sizes of samples.
