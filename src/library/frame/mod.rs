//! How built-ins are declared and called. `docs/contributing.md` shows how to add one.

mod builtin;
mod call;
mod categorised;
mod columns;
mod compact;
mod domain;
mod figures;
mod macros;
mod outputs;
mod parameters;
mod pictures;
mod progress;
mod replicated;
mod rounds;
mod row_cautions;
mod several;
mod site;
mod text_items;

pub use builtin::{Accepts, Builtin, Form, Parameter, Role, Shortcut, Spec};
pub use call::{Call, Surroundings};
pub use categorised::*;
pub use columns::*;
pub use compact::on_columns;
pub use domain::Domain;
pub use figures::*;
pub(crate) use macros::{attribute, builtins, choice, first, form_body, numbers, result, rows};
pub use outputs::*;
pub use parameters::*;
pub use pictures::{Pictured, WithPicture};
pub use progress::RunProgress;
pub use replicated::*;
pub use rounds::*;
pub use several::Several;
pub use site::{DesignSlot, Site, Weighing, Written};
