//! Draws a plot in characters. Shapes tell everything apart, and colour only helps.

mod canvas;
mod frame;
mod key;
mod marks;
mod pens;
mod track;
mod tree;

use textwrap::core::display_width;

use super::style::Theme;
use super::{Mark, Panel, Plot, Scale};
use crate::present::terminal::{Terminal, Tone};
use crate::text::words::harmless;
use frame::{Frame, Room};
use key::Key;
use pens::Pens;

const INDENT: &str = "  ";
const GUTTER: &str = "  ";
/// The rows inside the frame of a lone panel, of each of a few, and of each of many.
const ROWS: [usize; 3] = [14, 10, 7];

/// A box plot has five heights to tell apart.
const BOX_ROWS: usize = 16;

/// No line is wider than the terminal.
pub fn lines(plot: &Plot, terminal: Terminal) -> Vec<String> {
    let plot = &*plot.cropped();
    let terminal = Terminal { color: terminal.color && plot.style.theme == Theme::Colour, ..terminal };
    let width = terminal.line_width() - INDENT.len();
    let body = if plot.has_diagrams() { trees(plot, width, terminal) } else { framed(plot, width, terminal) };
    let title = terminal.wrap(&plot.title, "", "").into_iter().filter(|_| !plot.style.is_untitled);
    let title = title.map(|line| terminal.paint(Tone::Strong, &clipped(&line, terminal.line_width())));
    title.chain(body.iter().map(|line| format!("{INDENT}{line}").trim_end().into())).collect()
}

/// One under another.
fn trees(plot: &Plot, width: usize, terminal: Terminal) -> Vec<String> {
    let trees = plot.diagrams().into_iter().map(|(title, own)| tree::lines(title, own, width, terminal));
    Vec::from_iter(trees).join(&String::new())
}

fn framed(plot: &Plot, width: usize, terminal: Terminal) -> Vec<String> {
    let count = plot.panels.len().max(1);
    let least = plot.panels.iter().map(|panel| frame::least_width(plot, panel)).max().unwrap_or(width);
    let tiers = count.div_ceil(((width + GUTTER.len()) / (least + GUTTER.len())).max(1));
    let abreast = count.div_ceil(tiers);
    let rows = if tiers <= 2 && plot.panels.iter().any(has_box_plots) {
        BOX_ROWS
    } else {
        ROWS[usize::from(count > 1) + usize::from(tiers > 2)]
    };
    let room = Room { width: (width + GUTTER.len()) / abreast - GUTTER.len(), rows };

    let pens = Pens::of(plot);
    let frames: Vec<Frame> = plot.panels.iter().map(|panel| Frame::new(plot, panel, &pens, room)).collect();
    let key = Key::of(frames.iter().map(|frame| &frame.canvas));
    let mut body = vec![];
    for (place, tier) in frames.chunks(abreast).enumerate() {
        body.extend((place > 0).then(String::new));
        body.extend(side_by_side(tier.iter().map(|frame| frame.lines(&key, terminal)).collect()));
    }
    let mut entries = pens.legend(plot, terminal);
    entries.extend(key.legend());
    body.extend(flowed(entries, width));
    body
}

fn has_box_plots(panel: &Panel) -> bool {
    let floats = |mark: &Mark| matches!(mark, Mark::Boxes(boxes) if boxes.iter().any(|own| own.y[0] != 0.0));
    matches!(panel.x.scale, Scale::Categories(_)) && panel.layers.iter().any(|layer| floats(&layer.mark))
}

/// With the tops of their frames level.
fn side_by_side(blocks: Vec<[Vec<String>; 2]>) -> Vec<String> {
    let depth = blocks.iter().map(|[above, _]| above.len()).max().unwrap_or(0);
    let levelled =
        |[above, rest]: [Vec<String>; 2]| [vec![String::new(); depth - above.len()], above, rest].concat();
    let blocks: Vec<Vec<String>> = blocks.into_iter().map(levelled).collect();
    let mut lines = vec![String::new(); blocks.iter().map(Vec::len).max().unwrap_or(0)];
    for block in blocks {
        let width = block.iter().map(|line| display_width(line)).max().unwrap_or(0);
        for (place, line) in lines.iter_mut().enumerate() {
            let own = block.get(place).map_or("", String::as_str);
            *line += &format!("{own}{}{GUTTER}", " ".repeat(width - display_width(own)));
        }
    }
    lines
}

/// As many entries on each line as fit.
fn flowed(entries: Vec<String>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = vec![];
    for entry in entries {
        match lines.last_mut() {
            Some(line) if display_width(line) + 3 + display_width(&entry) <= width => {
                *line += &format!("   {entry}")
            }
            _ => {
                let options = textwrap::Options::new(width).subsequent_indent(INDENT);
                lines.extend(textwrap::wrap(&entry, options).into_iter().map(String::from));
            }
        }
    }
    lines
}

/// Harmless text of at most `width`. It loses its middle, since names often differ only at the end.
fn clipped(text: &str, width: usize) -> String {
    let text = harmless(text);
    if display_width(&text) <= width {
        return text;
    }
    let within = |mut room: usize| {
        move |c: &char| {
            let left = room.checked_sub(display_width(c.encode_utf8(&mut [0; 4])));
            left.inspect(|&left| room = left).is_some()
        }
    };
    let kept = if text.ends_with('…') { 0 } else { width / 3 };
    let end: Vec<char> = text.chars().rev().take_while(within(kept)).collect();
    let start = text.chars().take_while(within((width - kept).saturating_sub(1)));
    start.chain((width > 0).then_some('…')).chain(end.into_iter().rev()).collect()
}
