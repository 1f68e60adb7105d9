//! What lies behind the items: factors, item response models and differential item functioning.

use crate::library::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[];
