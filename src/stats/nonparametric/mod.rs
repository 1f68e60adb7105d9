//! Tests on ranks and counts, and tests of assumptions.
