//! The indirect effect of one variable through another.
