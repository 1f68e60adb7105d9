//! The plots of the groups of a `by` or the entries of a `for`, as the panels of one.

use super::show::{condition, literal};
use crate::data::{Cell, Labels, Rows, Sample, Size, Table};
use crate::diagnostic::limits::PANELS;
use crate::diagnostic::{Code, Fault};
use crate::present::plot::joining::{bins, categories, series};
use crate::present::plot::wording::{caption, shortened};
use crate::present::plot::{Panel, Plot};
use crate::text::words::{count, counted, listed};
use crate::text::{Label, Prose, text, texts};

/// Renderers cut a name to the room that they have, so this only keeps a plot small.
const LONGEST_NAME: usize = 120;
/// Unlike points, boxes can't be merged to keep an image small.
const DIAGRAM_BOXES: usize = 300;

pub struct Group {
    /// Its rows among those of the keys.
    pub members: Vec<u32>,
    pub plot: Plot,
}

/// `clause` is what makes the panels: `by school`, or `for`.
pub fn allow(panels: usize, clause: &str) -> Result<(), Fault> {
    if panels <= PANELS {
        return Ok(());
    }
    let message =
        format!("A plot has at most {PANELS} panels, but `{clause}` would give it {}.", count(panels));
    Err(Fault::new(Code::Limit, message).help(match clause {
        "for" => "Give it fewer entries at a time.",
        _ => {
            "Choose some of the groups with `where`, or make fewer: a condition such as `by age >= 18` gives two. \
             To see how two columns of numbers go together, use `plot(x, y)`."
        }
    }))
}

fn allow_diagrams(plots: &[&Plot], clause: &str) -> Result<(), Fault> {
    let boxes: usize = plots.iter().flat_map(|plot| plot.diagrams()).map(|(_, own)| own.boxes.len()).sum();
    if boxes > DIAGRAM_BOXES {
        let message = format!(
            "The path diagrams of one plot have at most {DIAGRAM_BOXES} items in all, but `{clause}` would give them {}.",
            count(boxes)
        );
        return Err(Fault::new(Code::Limit, message).help("Draw fewer of them at a time."));
    }
    Ok(())
}

/// `keys` has the columns that say which group a row is in. `drawn` and `by` are the two sides of `by`, as typed.
pub fn combined(groups: Vec<Group>, keys: &Table, drawn: &str, by: &Label) -> Result<Plot, Fault> {
    allow(groups.iter().map(|group| group.plot.panels.len()).sum(), &format!("by {by}"))?;
    allow_diagrams(&Vec::from_iter(groups.iter().map(|group| &group.plot)), &format!("by {by}"))?;
    let (split, sample) = (split(&groups, keys.rows(), by), Some(sample(&groups, keys.rows())));
    let plots = groups.into_iter().map(|group| (name(keys, group.members[0] as usize), group.plot)).collect();
    let advice = text!("⟦For the figures of one group, choose it with `where` in place of `by`.⟧");
    Ok(Plot { sample, ..joined(plots, drawn, true, [split, advice]) })
}

/// The plots of a `for`, each with the name of its entry.
pub fn of_entries(plots: Vec<(String, Plot)>, whole: &Label) -> Result<Plot, Fault> {
    allow(plots.iter().map(|(_, plot)| plot.panels.len()).sum(), "for")?;
    allow_diagrams(&Vec::from_iter(plots.iter().map(|(_, plot)| plot)), "for")?;
    let advice = text!("⟦For the figures of one entry, plot it alone.⟧");
    let sample = plots[0]
        .1
        .sample
        .clone()
        .filter(|first| plots.iter().all(|(_, own)| own.sample.as_ref() == Some(first)));
    Ok(Plot { sample, ..joined(plots, &whole.title(), false, [Prose::default(), advice]) })
}

/// One plot with the panels of all. They can share their scales only if they show the same variables.
fn joined(
    plots: Vec<(String, Plot)>,
    drawn: &str,
    is_one_measure: bool,
    [opening, advice]: [Prose; 2],
) -> Plot {
    let is_one_title = plots.iter().all(|(_, plot)| plot.title == plots[0].1.title);
    let title = plots.first().filter(|_| is_one_title).map_or(drawn.into(), |(_, first)| first.title.clone());
    let common = common_reading(plots.iter().map(|(_, plot)| plot));
    let are_alike =
        is_one_measure && plots.iter().all(|(_, plot)| plot.shares_scales || plot.panels.len() == 1);
    let (style, mut panels) = (plots.first().map(|(_, first)| first.style).unwrap_or_default(), vec![]);
    for (name, plot) in plots {
        let title = |own: &str| if own.is_empty() { name.clone() } else { format!("{name}: {own}") };
        panels.extend(plot.panels.into_iter().map(|panel| Panel { title: title(&panel.title), ..panel }));
    }
    series::align(&mut panels);
    let shares_scales = are_alike && categories::align(&mut panels);
    let bars = if shares_scales { bins::align(&mut panels) } else { None };
    let scales = match shares_scales {
        _ if panels.len() == 1 || panels.iter().any(|panel| panel.diagram.is_some()) => "",
        true => "The panels share their scales.",
        false => "Each panel has its own scales.",
    };
    let caption = caption(texts![opening, scales, bars.map_or(common, Prose::from), advice]);
    Plot { title, caption, panels, shares_scales, sample: None, style }
}

fn sample(groups: &[Group], rows: &Rows) -> Sample {
    let samples = || groups.iter().map(|group| group.plot.sample.as_ref());
    let cases = samples().map(|sample| if let Size::Cases(n) = sample?.size { Some(n) } else { None });
    let each = cases.collect::<Option<Vec<_>>>().and_then(|sizes| Size::each("group", sizes));
    let size = each.unwrap_or(Size::Rows(groups.iter().map(|group| group.members.len()).sum()));
    // A condition inside the call shows only in the groups' own samples.
    let condition = samples().find_map(|sample| sample?.condition.clone()).or(rows.condition());
    Sample { size, condition, left_out: 0 }
}

/// What a plot calls a value: the label that the file gives it, or else the value.
pub fn name_of(value: &Cell, labels: Option<&Labels>) -> String {
    let text = labels.and_then(|labels| labels.of_value(value.number())).or(value.text());
    text.map_or_else(|| literal(value), |text| shortened(text, LONGEST_NAME))
}

fn name(keys: &Table, row: usize) -> String {
    let values = keys.columns().map(|key| {
        format!("{} = {}", key.name, name_of(&key.column.cells().get(row), key.column.labels().as_deref()))
    });
    values.collect::<Vec<_>>().join(", ")
}

/// `The 120 rows are split by sex into 2 groups of 57 to 63.`
fn split(groups: &[Group], rows: &Rows, by: &Label) -> Prose {
    let sizes = || groups.iter().map(|group| group.members.len());
    let [least, most] = [sizes().min(), sizes().max()].map(|size| count(size.unwrap_or(0)));
    let all = Prose::joined(texts![counted(sizes().sum(), "row"), condition(rows)], " ");
    match groups.len() {
        1 => text!("It shows {all}, in one group of `{by}`."),
        some if least == most => text!("It shows {all}, split by `{by}` into {some} groups of {most}."),
        2 => text!("It shows {all}, split by `{by}` into groups of {}.", listed(sizes().map(count), "and")),
        some => text!("It shows {all}, split by `{by}` into {some} groups of {least} to {most}."),
    }
}

/// The sentences with which every group's caption starts. One that follows a difference might lean on it.
fn common_reading<'a>(plots: impl Iterator<Item = &'a Plot>) -> Prose {
    // A group's count of cases would be read as that of the whole.
    let readings = Vec::from_iter(plots.map(Plot::reading));
    let is_common =
        |&(place, first): &(usize, &Prose)| readings.iter().all(|own| own.get(place) == Some(first));
    caption(
        readings
            .first()
            .into_iter()
            .flatten()
            .enumerate()
            .take_while(is_common)
            .map(|(_, sentence)| sentence),
    )
}
