//! Columns, tables and selections of rows, with their readers and writers. It knows nothing of the language.

mod alphabet;
mod builder;
mod cases;
mod cells;
mod column;
mod exclusions;
mod gather;
mod groups;
mod keys;
mod labels;
mod memory;
pub mod names;
pub mod ordering;
mod origin;
pub mod read;
mod rows;
mod shared_list;
mod table;
mod texts;
pub mod write;

pub use alphabet::text_order;
pub use builder::CellsBuilder;
pub use cases::{Cases, Weighting};
pub use cells::{Cell, Cells, Kind, MISSING_BYTE, MISSING_CODE, truth_of};
pub use column::Column;
pub use exclusions::{Exclusion, Exclusions};
pub use groups::{Categories, Groups};
pub use keys::Keys;
pub use labels::{Fitted, Labels};
pub use memory::Memory;
pub use origin::{Origin, Sample, Size};
pub use rows::{Condition, Rows};
pub use shared_list::SharedList;
pub use table::{Draw, NamedColumn, Notation, Table};
pub use texts::TextsBuilder;
