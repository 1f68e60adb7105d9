//! Plots under a design. They are the ordinary ones, whose bars, boxes and lines follow the weights of their cases.

use super::described::WithCases;
use crate::library::plots::advice::one_picture;
use crate::library::plots::intervals::{self, Ranged};
use crate::library::plots::layout::{fitted, slot};
use crate::library::plots::naming::unequal_weights;
use crate::library::plots::variable::Variable;
use crate::library::plots::{self, Bars, Title, XLabel, YLabel, bars, tables, worded};
use crate::library::survey::prelude::*;

builtins! {
    plot {
        /// The picture that belongs to a result, which has already allowed for the design.
        fn(
            /// Such as `median(x)` or `crosstab(a, b)`.
            result: WithPicture,
            title: Option<Title>, x_label: Option<XLabel>, y_label: Option<YLabel>,
        ) -> Plot {
            plots::of_result(&result, [title, x_label, y_label])?
        }

        /// A weighted histogram, or weighted bars. With `group`, weighted box plots or grouped bars.
        fn(
            /// Numbers, text, or true and false.
            x: Variable,
            /// The groups to compare.
            group: Option<Grouping>,
            /// How many bars. Whole scores may get fewer, so that each bar spans as many.
            bins: Option<Bars>,
            title: Option<Title>, x_label: Option<XLabel>, y_label: Option<YLabel>,
        ) -> Plot as one_picture {
            let plot = group.map_or_else(|| x.plot(bins), |group| x.within(&group));
            worded(weighed(plot, &x.cases), [title, x_label, y_label])
        }

        /// A scatterplot with its weighted line, weighted box plots or grouped bars, or a line of weighted means.
        fn(
            /// The variable along the bottom.
            x: Variable,
            /// The variable up the side.
            y: Variable,
            /// Groups that each get their own points and line.
            group: Option<Grouping>,
            /// Whether to join the values of `y` from each `x` to the next, as over visits.
            line: Option<Bool>,
            title: Option<Title>, x_label: Option<XLabel>, y_label: Option<YLabel>,
        ) -> Plot as one_picture {
            worded(weighed(plots::of_two(&x, &y, group, line), &x.cases), [title, x_label, y_label])
        }

        /// A weighted panel for each column.
        fn(table: WithCases<Table>, title: Option<Title>, x_label: Option<XLabel>, y_label: Option<YLabel>) -> Plot {
            let (table, cases) = table;
            worded(weighed(tables::each_column(&table, Some(&cases))?, &cases), [title, x_label, y_label])
        }
    }
}

/// Says in its title that the plot is weighted, or shows only one plausible value.
pub fn weighed(plot: Plot, cases: &Cases) -> Plot {
    let (mut sentences, mut kinds) = (plot.reading(), vec![]);
    let on_the_sample = plot.caption.sentences().split_off(sentences.len());
    if unequal_weights(cases).is_some() {
        kinds.push("weighted");
        if plot.panels.iter().any(|panel| panel.y.scale == Axis::counts("").scale) {
            sentences.push("Each case counts by its weight, with the weights scaled to average 1.".into());
        }
    }
    if cases.weighting().is_some_and(|weighting| weighting.versions() > 0) {
        kinds.push("first plausible value");
    }
    let title =
        if kinds.is_empty() { plot.title.clone() } else { format!("{} ({})", plot.title, kinds.join(", ")) };
    Plot { title, caption: caption(sentences.into_iter().chain(on_the_sample)), ..plot }
}

/// For each named series, a bar in each category with its interval.
pub fn share_bars(names: Axis, label: &str, series: Vec<(String, Vec<Ranged>)>) -> Panel {
    let (mut panel, count) =
        (Panel::new(names, Axis::written(label, Notation::Percent).including([0.0])), series.len());
    for (member, (name, shares)) in series.into_iter().enumerate() {
        let middle = |place| slot(place, member, count).iter().sum::<f64>() / 2.0;
        let [lines, _] = intervals::marks(&shares, |place, share| [middle(place), share]);
        let bars = bars::bars(shares.iter().map(|share| share.value), member, count);
        panel = panel
            .with_named(name, bars, Ink::Shade(member, bars::UNDER_LINES))
            .with(lines, Ink::Series(member));
    }
    fitted(panel)
}
