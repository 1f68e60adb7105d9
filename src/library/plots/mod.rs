//! `plot`, and the parts that the pictures of results are made of.

pub(super) mod advice;
pub(super) mod bars;
mod by_groups;
pub(super) mod estimate;
pub(super) mod groups;
pub(super) mod histogram;
pub(super) mod intervals;
pub(super) mod layout;
pub(super) mod lines;
pub(super) mod marks;
pub(super) mod naming;
pub(super) mod normal;
mod rows;
pub(super) mod scatter;
mod style;
pub(super) mod tables;
pub(super) mod variable;

use self::advice::{advice, one_picture};
use self::variable::Variable;
use crate::library::prelude::*;
use crate::present::plot::scales::Direction;

pub const FILES: &[fn() -> Vec<Builtin>] = &[declared, style::declared];

const MOST_BINS: f64 = 200.0;

numbers! {
    pub Bars(usize, Plain) = Domain::from(1.0).to(MOST_BINS).whole();
}

/// Declares parameters that take words to write on a plot.
macro_rules! words {
    ($($name:ident = $doc:literal;)*) => {$(
        pub struct $name;

        impl Param for $name {
            type Rust = Arc<str>;
            const SPEC: Spec = Text::SPEC;
            const DOC: &'static str = $doc;

            fn take(argument: Argument) -> Result<Arc<str>, Fault> {
                Text::take(argument)
            }
        }
    )*};
}

words! {
    Title = "The words above the plot, or `\"\"` for none.";
    XLabel = "The words along the bottom.";
    YLabel = "The words up the side.";
}

builtins! {
    /// A picture of a column, a pair of columns, a table or a result.
    ///
    /// It is drawn in the terminal, and `save plot(...) to FILE.svg`, `.png` or `.pdf` writes it as an image.
    /// With `by` there is a panel for each group. Variables and values go by their labels, if their file has any.
    #[search("graph", "chart", "hist", "histogram", "scatterplot", "scatter", "ggplot", "figure", "boxplot")]
    #[search("barplot", "bar chart", "heatmap", "corrplot", "qplot", "stripchart", "errorbar")]
    #[search("draw", "visualize", "visualise", "scatter diagram", "bar graph", "histplot")]
    #[search("box and whisker", "geom_point")]
    #[search("geom_histogram", "geom_boxplot", "geom_bar", "scattergram", "scatter graph", "countplot")]
    #[search("regplot", "twoway", "line plot", "line graph", "line chart", "geom_line", "lineplot")]
    #[related(style, describe, freq, r)]
    #[example("plot [12, 15, 11, 18, 14, 15, 13, 15]")]
    #[example("plot([1, 2, 3, 4, 5], [2, 4, 5, 4, 7], x_label=\"Hours\", y_label=\"Mark\")")]
    #[example("plot([\"2024-01-08\", \"2024-02-05\", \"2024-05-20\"], [29, 24, 12])")]
    #[example("plot r(0.6, n=100)")]
    #[advice(advice)]
    #[noun("plot")]
    plot {
        /// The picture that belongs to a result.
        fn(
            /// Such as `r(x, y)` or `roc(score, actual)`.
            result: WithPicture,
            title: Option<Title>, x_label: Option<XLabel>, y_label: Option<YLabel>,
        ) -> Plot {
            of_result(&result, [title, x_label, y_label])?
        }

        /// A histogram of numbers, or bars for categories. With `group`, box plots or grouped bars.
        fn(
            /// Numbers, text, or true and false.
            x: Variable,
            /// The groups to compare.
            group: Option<Grouping>,
            /// How many bars. Whole scores may get fewer, so that each bar spans as many.
            bins: Option<Bars>,
            title: Option<Title>, x_label: Option<XLabel>, y_label: Option<YLabel>,
        ) -> Plot as one_picture {
            worded(group.map_or_else(|| x.plot(bins), |group| x.within(&group)), [title, x_label, y_label])
        }

        /// A scatterplot, with its line and the band of one standard error of estimate. If one column holds
        /// categories it gives box plots, and if both do, grouped bars. Over dates it gives a line plot.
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
            worded(of_two(&x, &y, group, line), [title, x_label, y_label])
        }

        /// A heat map of a correlation matrix, points with their intervals for a table from `by`, bars for
        /// one from `freq`, and otherwise a panel for each column.
        fn(table: Table, title: Option<Title>, x_label: Option<XLabel>, y_label: Option<YLabel>) -> Plot {
            worded(tables::plot(&table)?, [title, x_label, y_label])
        }
    }
}

/// `words` are its title and the labels of its axes.
pub fn of_result(result: &WithPicture, words: [Option<Arc<str>>; 3]) -> Result<Plot, Fault> {
    let plot = result.plot()?;
    must_have_axes(&plot, &[("x_label", words[1].is_some()), ("y_label", words[2].is_some())])?;
    Ok(worded(plot, words))
}

pub fn of_two(x: &Variable, y: &Variable, group: Option<Grouping>, line: Option<bool>) -> Plot {
    match (line.unwrap_or_else(|| x.has_dates() && y.has_numbers()), group) {
        (true, group) => lines::plot(&x.grouping(), &y.scores(), group.as_ref()),
        (false, Some(group)) => scatter::by_group(&x.scores(), &y.scores(), &group),
        (false, None) => x.against(y),
    }
}

/// `options` are those that only an axis can take, each with whether it was given.
fn must_have_axes(plot: &Plot, options: &[(&str, bool)]) -> Result<(), Fault> {
    match options.iter().find(|(_, is_given)| *is_given && plot.has_diagrams()) {
        Some((name, _)) => {
            Err(Fault::undefined(format!("A path diagram has no axes, so it takes no `{name}`."))
                .help("Leave it out. `title=` sets the words above the diagram."))
        }
        None => Ok(()),
    }
}

/// With the user's own words in place of the usual ones. An empty title is no title.
pub fn worded(mut plot: Plot, [title, x, y]: [Option<Arc<str>>; 3]) -> Plot {
    if let Some(title) = title {
        plot.style.is_untitled = title.is_empty();
        plot.title = if title.is_empty() { plot.title } else { title.to_string() };
    }
    for (direction, label) in [(Direction::X, x), (Direction::Y, y)] {
        label
            .into_iter()
            .for_each(|label| plot.change_axis(direction, |axis| axis.label = label.to_string()));
    }
    plot
}
