//! `style`: the size, ranges and look of any plot.

use super::{Title, XLabel, YLabel, must_have_axes, worded};
use crate::library::prelude::*;
use crate::present::plot::Scale;
use crate::present::plot::dates::{day, written};
use crate::present::plot::scales::Direction;
use crate::present::plot::style::{self, MILLIMETRES_AN_INCH, PIXELS_AN_INCH, Style};

/// The least and the most width or height, in millimetres.
const SIZES: [f64; 2] = [30.0, 1000.0];

numbers! {
    Resolution(f64, Plain) = Domain::from(72.0).to(1200.0).whole();
}

choice! {
    enum Unit { Millimetres = "mm", Centimetres = "cm", Inches = "in" }
}

choice! {
    enum Theme { Colour = "colour", Grey = "grey" }
}

builtins! {
    /// A plot with the size, ranges, words and colours that a journal or a report asks for.
    ///
    /// It takes any plot, also one with panels from `by`. The size is that of the whole image. Text keeps its size
    /// while the panels give way, and shrinks only if they would become too small. With a
    /// width alone, the height follows. The terminal ignores the size.
    ///
    /// A range is for an axis of numbers or dates, and a note says what it hides. In grey, series differ by their
    /// symbols, dashes and fills.
    #[search("ggsave", "figsize", "plot size", "figure size", "dpi", "resolution", "xlim", "ylim", "axis range")]
    #[search("greyscale", "grayscale", "black and white", "theme")]
    #[related(plot)]
    #[example("style(plot [12, 15, 11, 18, 14, 15, 13, 15], width=85, dpi=600, theme=\"grey\", title=\"\")")]
    #[example("style(plot([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]), y_range=[0, 10], bands=false)")]
    #[advice(advice)]
    #[noun("plot")]
    #[unweighted]
    style {
        fn(
            /// A plot, or a result that has a picture.
            plot: WithPicture,
            /// The width of the image, in `unit`.
            width: Option<Positive>,
            /// Its height, in `unit`.
            height: Option<Positive>,
            /// The unit of the width and the height.
            unit: Unit = "mm",
            /// The dots in an inch of a PNG. Without it there are 216.
            dpi: Option<Resolution>,
            /// The ends of the axis along the bottom: two numbers, or two dates in quotes.
            x_range: Option<Setting<Values>>,
            /// The ends of the axis up the side.
            y_range: Option<Setting<Values>>,
            title: Option<Title>, x_label: Option<XLabel>, y_label: Option<YLabel>,
            /// Whether to draw its shaded bands and ranges.
            bands: Bool = true,
            /// "grey" is for print without colour.
            theme: Option<Theme>,
        ) -> Plot as typed {
            let mut plot = plot.plot()?;
            must_have_axes(&plot, &[("x_range", x_range.is_some()), ("y_range", y_range.is_some())])?;
            must_have_axes(&plot, &[("x_label", x_label.is_some()), ("y_label", y_label.is_some())])?;
            let pixels = |name, length: Option<f64>| length.map(|length| unit.pixels(name, length)).transpose();
            let (width, height, old) = (pixels("width", width)?, pixels("height", height)?, plot.style);
            let theme = theme.map_or(old.theme, Theme::drawn);
            let (width, height, dpi) = (width.or(old.width), height.or(old.height), dpi.or(old.dpi));
            plot.style = Style { width, height, dpi, theme, ..old };
            for (direction, ends) in [(Direction::X, x_range), (Direction::Y, y_range)] {
                if let Some(ends) = ends {
                    Range::of(direction, &ends.cells())?.set(&mut plot)?;
                }
            }
            worded(if bands { plot } else { plot.without_bands() }, [title, x_label, y_label])
        }
    }
}

fn typed(call: &CallTypes) -> Result<Type, Fault> {
    let unit = match call.cell("unit").and_then(Cell::text) {
        Some("mm") => Some(Unit::Millimetres),
        Some("cm") => Some(Unit::Centimetres),
        Some("in") => Some(Unit::Inches),
        _ => None,
    };
    for name in ["width", "height"] {
        if let (Some(unit), Some([length])) = (unit, call.figures([name])) {
            unit.pixels(name, length)?;
        }
    }
    for direction in [Direction::X, Direction::Y] {
        if let Some(ends) = call.constant(range_name(direction)) {
            Range::of(direction, &ends.cells())?;
        }
    }
    Plot::ty(call)
}

/// What R and Python call its options, and then those that `plot` doesn't have.
const OPTIONS: [(&str, &str); 14] = [
    ("xlim", "x_range"),
    ("ylim", "y_range"),
    ("figsize", "width"),
    ("size", "width"),
    ("units", "unit"),
    ("res", "dpi"),
    ("se", "bands"),
    ("x_range", "x_range"),
    ("y_range", "y_range"),
    ("width", "width"),
    ("height", "height"),
    ("dpi", "dpi"),
    ("bands", "bands"),
    ("theme", "theme"),
];

/// The option of `style` that someone who typed `name` wants.
pub(super) fn option_for(name: &str) -> Option<&'static str> {
    OPTIONS.iter().find(|(theirs, _)| *theirs == name).map(|(_, ours)| *ours)
}

fn advice(site: &Site, error: Diagnostic) -> Diagnostic {
    let span = error.span;
    let at_fault = site.written.iter().find(|written| written.span == span);
    let foreign = site.written.iter().find_map(|written| {
        let name = written.name.as_deref()?;
        option_for(name).filter(|ours| *ours != name)
    });
    match (error.code, at_fault, foreign) {
        (Code::UnknownArgument, _, Some(ours)) => error.help(format!("Here it is `{ours}`.")).fix(span, ours),
        (Code::WrongType, Some(given), _)
            if given.name.as_deref() == Some("title") && &*given.text == "false" =>
        {
            error.help("An empty title draws none.").fix(span, "\"\"")
        }
        (Code::WrongType, Some(given), _) if given.name.is_none() && given.ty.rows().is_some() => {
            error.help("`plot` draws it.").fix(span, format!("plot({})", given.text))
        }
        _ => error,
    }
}

impl Theme {
    fn drawn(self) -> style::Theme {
        if self == Self::Grey { style::Theme::Grey } else { style::Theme::Colour }
    }
}

impl Unit {
    fn pixels(self, name: &str, length: f64) -> Result<f64, Fault> {
        let (unit, symbol) = match self {
            Self::Millimetres => (1.0, "mm"),
            Self::Centimetres => (10.0, "cm"),
            Self::Inches => (MILLIMETRES_AN_INCH, "in"),
        };
        let [least, most] = SIZES;
        if (least..=most).contains(&(length * unit)) {
            return Ok(length * unit / MILLIMETRES_AN_INCH * PIXELS_AN_INCH);
        }
        let message = format!(
            "A plot's {name} is from {least} to {most} mm, but this one is {} {symbol}.",
            exact(length)
        );
        Err(Fault::new(Code::OutOfRange, message).help(
            "Say which unit you mean with `unit=\"mm\"`, `\"cm\"` or `\"in\"`. One column of a journal is about 85 mm wide.",
        ))
    }
}

fn range_name(direction: Direction) -> &'static str {
    if direction == Direction::X { "x_range" } else { "y_range" }
}

struct Range {
    direction: Direction,
    ends: [f64; 2],
    has_dates: bool,
}

impl Range {
    fn of(direction: Direction, cells: &Cells) -> Result<Self, Fault> {
        let (name, has_dates) = (range_name(direction), cells.kind() == Kind::Text);
        let end = |cell: Cell| if let Cell::Number(number) = cell { Some(number) } else { day(cell.text()?) };
        let refused = |message: String| Fault::new(Code::OutOfRange, message);
        let Some(&[low, high]) = cells.iter().map(end).collect::<Option<Vec<f64>>>().as_deref() else {
            return Err(refused(format!("`{name}` needs the two ends of the axis, as numbers or as dates."))
                .help(format!(
                    "Write it as in `{name}=[0, 100]` or `{name}=[\"2024-01-01\", \"2024-06-30\"]`."
                )));
        };
        if tidied(low) >= tidied(high) {
            let [low, high] = [low, high].map(if has_dates { written } else { exact });
            return Err(refused(format!(
                "`{name}` must rise from its first end to its second, but runs from {low} to {high}."
            )));
        }
        Ok(Self { direction, ends: [low, high], has_dates })
    }

    fn set(&self, plot: &mut Plot) -> Result<(), Fault> {
        let (name, other) = (range_name(self.direction), self.direction.other());
        let place = if self.direction == Direction::X { "along the bottom" } else { "up the side" };
        let is_named = |axis: &Axis| matches!(axis.scale, Scale::Categories(_));
        let Some(panel) = plot.panels.first() else { return Ok(()) };
        let axis = panel.axis(self.direction);
        if is_named(axis) {
            let fault =
                Fault::undefined(format!("This plot has categories {place}, so it takes no `{name}`."));
            return Err(fault.help(match is_named(panel.axis(other)) {
                true => "Choose the rows to draw with `where`.".into(),
                false => format!("For its numbers, give `{}`.", range_name(other)),
            }));
        }
        if axis.has_dates != self.has_dates {
            let kind = if axis.has_dates { "dates" } else { "numbers" };
            return Err(Fault::undefined(format!(
                "This plot has {kind} {place}, so `{name}` needs two {kind}."
            )));
        }
        plot.change_axis(self.direction, |axis| axis.range = Some(self.ends).filter(|_| !is_named(axis)));
        Ok(())
    }
}
