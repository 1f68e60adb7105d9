//! Draws a diagram as a tree, with an oval in round brackets and a box in square ones.

use textwrap::core::display_width;

use super::clipped;
use crate::present::plot::diagram::{Diagram, Link, Node, Target, names};
use crate::present::terminal::{Terminal, Tone};
use crate::text::words::harmless;

/// With less room for a name than this, its note takes a line of its own.
const LEAST_NAME: usize = 6;
const LONGEST_NAME: usize = 48;
/// What `├─ `, ` ─→ ` and two brackets take.
const BRANCH: usize = 9;

/// No line is wider than `width`.
pub fn lines(title: &str, diagram: &Diagram, width: usize, terminal: Terminal) -> Vec<String> {
    let Diagram { boxes, ovals, headings, .. } = diagram;
    let (above, across) = (diagram.hub_of(Target::Ovals), diagram.hub_of(Target::Boxes));
    let width_of_tree = width - if above.is_some() { 3 } else { 0 };
    let to_boxes = Branches::new(ovals.iter().chain(across), boxes, ['[', ']'], width_of_tree);
    let root = |node: &Node| format!("({})", clipped(&node.name, width - 2));
    let faint = |text: String| terminal.paint(Tone::Faint, &text);

    let mut lines = Vec::from_iter(textwrap::wrap(&harmless(title), width).into_iter().map(String::from));
    lines.retain(|line| !line.is_empty());
    let heading = to_boxes.heading(headings.arrows, headings.notes);
    let heading = Some(heading).filter(|heading| display_width(heading) <= width_of_tree);
    lines.extend(heading.map(|heading| faint(format!("{}{heading}", " ".repeat(width - width_of_tree)))));
    match above {
        Some(hub) => {
            let to_ovals = Branches::new([hub].into_iter(), ovals, ['(', ')'], width);
            lines.push(root(hub));
            lines.extend(to_ovals.of(hub, &|oval| to_boxes.of(&ovals[oval], &|_| vec![])));
        }
        None => {
            for oval in ovals.iter().chain(across) {
                lines.push(root(oval));
                lines.extend(to_boxes.of(oval, &|_| vec![]));
            }
        }
    }
    for (heading, links, nodes, brackets) in [
        (headings.oval_links, &diagram.oval_links, ovals, ['(', ')']),
        (headings.box_links, &diagram.box_links, boxes, ['[', ']']),
    ] {
        if !links.is_empty() {
            lines.extend([String::new(), faint(clipped(heading, width))]);
            lines.extend(linked(links, &names(nodes), brackets, width));
        }
    }
    lines
}

/// The arrows to one kind of node, in columns.
struct Branches<'a> {
    targets: &'a [Node],
    /// In their brackets, and all as wide.
    names: Vec<String>,
    figure_width: usize,
    note_width: usize,
    are_notes_below: bool,
    width: usize,
}

impl<'a> Branches<'a> {
    fn new(
        sources: impl Iterator<Item = &'a Node>,
        targets: &'a [Node],
        [open, close]: [char; 2],
        width: usize,
    ) -> Self {
        let figure_width = widest(sources.flat_map(|node| &node.arrows).map(|(_, figure)| figure));
        let note_width = widest(targets.iter().flat_map(|node| &node.note));
        let room = width.saturating_sub(BRANCH + figure_width);
        let beside_note = room.saturating_sub(note_width + 4);
        let are_notes_below = beside_note < LEAST_NAME;
        let room = if are_notes_below { room } else { beside_note.min(LONGEST_NAME) };
        let bracketed = |name: &String| format!("{open}{}{close}", clipped(name, room));
        let names = Vec::from_iter(names(targets).iter().map(bracketed));
        let names = names.iter().map(|name| padded(name, widest(names.iter()))).collect();
        Self { targets, names, figure_width, note_width, are_notes_below, width }
    }

    /// One word stands over the figures of the arrows, and the other over the notes.
    fn heading(&self, arrows: &str, notes: &str) -> String {
        let before_notes = BRANCH - 1 + self.figure_width + widest(self.names.iter());
        format!("{}{notes}", padded(&format!("  {arrows} "), before_notes))
    }

    /// `beneath` gives the lines that hang from a target.
    fn of(&self, source: &Node, beneath: &dyn Fn(usize) -> Vec<String>) -> Vec<String> {
        let (mut lines, figure_width, note_width) = (vec![], self.figure_width, self.note_width);
        for (place, (target, figure)) in source.arrows.iter().enumerate() {
            let (fork, stem) = if place + 1 == source.arrows.len() { ('└', ' ') } else { ('├', '│') };
            let branch = format!("{fork}─ {figure:>figure_width$} ─→ {}", self.names[*target]);
            match self.targets[*target].note.as_ref().map(|note| format!("←─ {note:>note_width$}")) {
                Some(note) if self.are_notes_below => lines.extend([branch, format!("{stem}    {note}")]),
                Some(note) => lines.push(format!("{branch} {note}")),
                None => lines.push(branch),
            }
            lines.extend(beneath(*target).iter().map(|line| format!("{stem}  {line}")));
        }
        lines.iter().map(|line| clipped(line.trim_end(), self.width)).collect()
    }
}

fn linked(links: &[Link], names: &[String], [open, close]: [char; 2], width: usize) -> Vec<String> {
    let figure_width = widest(links.iter().map(|link| &link.figure));
    let room = width.saturating_sub(figure_width + 12) / 2;
    let name = |link: &Link, end: usize| format!("{open}{}{close}", clipped(&names[link.ends[end]], room));
    let first_width = links.iter().map(|link| display_width(&name(link, 0))).max().unwrap_or(0);
    let line = |link: &Link| {
        format!(
            "{} ←─ {:>figure_width$} ─→ {}",
            padded(&name(link, 0), first_width),
            link.figure,
            name(link, 1)
        )
    };
    links.iter().map(|link| clipped(&line(link), width)).collect()
}

fn widest<'a>(texts: impl Iterator<Item = &'a String>) -> usize {
    texts.map(|text| display_width(text)).max().unwrap_or(0)
}

fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(display_width(text))))
}
