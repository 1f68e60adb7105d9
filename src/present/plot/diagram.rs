//! A diagram of ovals, boxes and labelled arrows. It says what is joined, and each renderer finds the places.

use super::wording::told_apart;
use super::{Axis, Panel, Plot};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagram {
    /// From the top down.
    pub boxes: Vec<Node>,
    /// Their arrows lead to boxes, and each has at least one.
    pub ovals: Vec<Node>,
    /// One further oval, which stands apart from the others.
    pub hub: Option<(Node, Target)>,
    /// Not with a hub that points at the ovals, which takes their room.
    pub oval_links: Vec<Link>,
    /// They join the notes of the boxes.
    pub box_links: Vec<Link>,
    pub headings: Headings,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub name: String,
    /// A figure outside it, with a short arrow that points at it.
    pub note: Option<String>,
    /// The place of each node that it points at, with the figure on that arrow.
    pub arrows: Vec<(usize, String)>,
}

/// What the arrows of a hub lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Ovals,
    Boxes,
}

/// An arrow with two heads.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub ends: [usize; 2],
    pub figure: String,
}

/// A word or two on what each kind of figure is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Headings {
    pub arrows: &'static str,
    pub notes: &'static str,
    pub oval_links: &'static str,
    pub box_links: &'static str,
}

impl Diagram {
    pub fn names_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let hub = self.hub.iter_mut().map(|(hub, _)| hub);
        self.boxes.iter_mut().chain(&mut self.ovals).chain(hub).map(|node| &mut node.name)
    }

    pub(super) fn hub_of(&self, target: Target) -> Option<&Node> {
        self.hub.as_ref().filter(|(_, own)| *own == target).map(|(hub, _)| hub)
    }
}

/// In a form that stays distinct if it has to be cut.
pub(super) fn names(nodes: &[Node]) -> Vec<String> {
    told_apart(&Vec::from_iter(nodes.iter().map(|node| node.name.clone())))
}

impl Panel {
    pub fn of_diagram(diagram: Diagram) -> Self {
        Self { diagram: Some(diagram), ..Self::new(Axis::numbers(""), Axis::numbers("")) }
    }
}

impl Plot {
    /// If one panel is a diagram, all are.
    pub fn has_diagrams(&self) -> bool {
        self.panels.iter().any(|panel| panel.diagram.is_some())
    }

    /// Each with the title of its panel.
    pub fn diagrams(&self) -> Vec<(&str, &Diagram)> {
        self.panels.iter().filter_map(|panel| Some((&*panel.title, panel.diagram.as_ref()?))).collect()
    }
}
