//! All the tests from outside the library. They are one program, since each program takes long to link.
#![allow(clippy::disallowed_methods, clippy::disallowed_types, clippy::disallowed_macros)]

mod apa;
mod banks;
mod beginners;
mod command;
mod docs;
mod every_builtin;
mod files;
mod grammar;
mod help;
mod images;
mod learn;
mod limits;
mod lsp;
mod progress;
mod properties;
mod registry;
mod repl;
mod report;
mod scripts;
mod simulations;
mod support;
mod teaching;
mod threads;
