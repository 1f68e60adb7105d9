//! One ink for each name, in every panel.

use foldhash::HashMap;

use crate::present::plot::{Ink, Panel};

/// A series keeps its number unless another name has taken it in an earlier panel.
pub fn align(panels: &mut [Panel]) {
    let mut numbers: HashMap<String, usize> = HashMap::default();
    let mut unnamed: Vec<usize> = vec![];
    for panel in panels {
        let mut renumbered = HashMap::default();
        let own: Vec<usize> = panel.layers.iter().filter_map(|layer| layer.ink.series()).collect();
        let names = |series: usize| {
            let layers = panel.layers.iter().filter(move |layer| layer.ink.series() == Some(series));
            layers.filter_map(|layer| layer.name.clone())
        };
        unnamed.extend(own.iter().filter(|&&series| names(series).next().is_none()));
        for &series in own.iter().filter(|&&series| names(series).next().is_some()) {
            let is_taken = |number: &usize| numbers.values().any(|taken| taken == number);
            let number = match names(series).find_map(|name| numbers.get(&name)) {
                Some(&known) => known,
                None if !is_taken(&series) => series,
                None => (0..).find(|number| !is_taken(number) && !unnamed.contains(number)).unwrap_or(series),
            };
            numbers.extend(names(series).map(|name| (name, number)));
            renumbered.insert(series, number);
        }
        for layer in &mut panel.layers {
            if let Ink::Series(series) | Ink::Shade(series, _) = &mut layer.ink {
                *series = renumbered.get(series).copied().unwrap_or(*series);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::present::plot::{Axis, Mark};

    #[test]
    fn a_name_has_one_ink_and_no_other_name_has_it() {
        let panel = |names: &[&str]| {
            let blank = Panel::new(Axis::numbers("x"), Axis::numbers("y"));
            let layer = |panel: Panel, (series, name): (usize, &&str)| {
                panel.with_named(*name, Mark::Points(vec![]), Ink::Series(series))
            };
            names.iter().enumerate().fold(blank, layer)
        };
        let mut panels = [panel(&["b", "c"]), panel(&["a", "b", "c"])];
        align(&mut panels);
        let inks = panels
            .map(|panel| panel.layers.iter().filter_map(|layer| layer.ink.series()).collect::<Vec<_>>());
        assert_eq!(inks, [vec![0, 1], vec![2, 0, 1]]);
    }
}
