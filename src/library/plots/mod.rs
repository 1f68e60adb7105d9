//! `plot`, and the parts that the pictures of results are made of.

mod histogram;
pub(super) mod scatter;

use crate::library::prelude::*;

pub const FILES: &[fn() -> Vec<Builtin>] = &[declared];

builtins! {
    /// A picture of a column, a pair of columns, or a result.
    ///
    /// It is drawn in the terminal, and `save plot(...) to FILE.svg` or `.png` writes it as an image. With `by` there is a
    /// panel for each group.
    #[search("graph", "chart", "hist", "histogram", "scatterplot", "scatter", "ggplot", "figure")]
    #[example("plot [12, 15, 11, 18, 14, 15, 13, 15]")]
    #[example("plot([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])")]
    plot {
        /// The picture that belongs to a result.
        fn(
            /// A result, such as `r(x, y)` or `roc(score, actual)`.
            result: WithPicture,
        ) -> Plot {
            result.plot()?
        }
        /// A histogram.
        fn(
            /// The scores.
            x: Scores,
        ) -> Plot {
            histogram::plot(&x)
        }
        /// A scatterplot, with its line and the band of one standard error of estimate.
        fn(
            /// The scores along the bottom.
            x: Scores,
            /// The scores up the side.
            y: Scores,
        ) -> Plot {
            scatter::plot(&x, &y)
        }
    }
}
