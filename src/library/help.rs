//! The pages of `help`, made from the declarations.

use super::frame::Builtin;
use super::{TOPICS, find};
use crate::present::Block;

/// The page on a function, or without a topic the list of all of them.
pub fn page(topic: Option<&str>) -> Vec<Block> {
    let summary = |builtin: &Builtin| (builtin.name.to_string(), builtin.summary());
    match topic.and_then(find) {
        Some(builtin) => {
            vec![Block::Code(builtin.signatures().join("\n")), Block::Paragraph(builtin.summary())]
        }
        None => TOPICS
            .iter()
            .flat_map(|topic| {
                [
                    Block::Heading(topic.title.into()),
                    Block::Terms(topic.builtins.iter().map(summary).collect()),
                ]
            })
            .collect(),
    }
}
