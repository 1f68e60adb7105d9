//! From one scale of standard scores to another.

use super::listing::{Entry, Listed, RowNames, WithTable, figure};
use super::phrases::{
    NORMAL_PERCENTILES, people_beyond, percentile_entry, percentile_figure, percentile_steps, scale_steps,
    sds_from, standard, tabled_stanine, z_steps,
};
use super::pictures::on_the_norms;
use crate::library::prelude::*;
use crate::stats::scales::{Linear, Scale, Steps};

choice! {
    enum Unit {
        Z = "z", T = "t", Iq = "iq", Iq16 = "iq16", Scaled = "scaled", Stanine = "stanine", Sten = "sten",
        Nce = "nce", Percentile = "percentile",
    }
}

builtins! {
    /// A standard score or a percentile, expressed on another scale.
    ///
    /// Use it to put scores from different tests on one scale. The means and SDs are: "z" 0 and 1, "t" 50 and
    /// 10, "iq" 100 and 15, "iq16" 100 and 16, "scaled" 10 and 3, "nce" 50 and 21.06. These are not rounded or
    /// limited. A "percentile" lies above 0 and below 100, and is converted by the normal curve.
    ///
    /// A "stanine" (1 to 9) or a "sten" (1 to 10) is a step half an SD wide, with open steps at the ends. A
    /// score on a boundary takes the upper step. The boundaries are set in z, so they can differ by a
    /// percentile from tables that round them. A step converts as a mean of 5 or 5.5 and an SD of 2 place it.
    #[formula("new = M_new + SD_new × (X − M) / SD")]
    #[search("stanine", "sten", "nce", "normal curve equivalent", "scaled score", "score conversion", "rescale")]
    #[related(z, t_score, iq, norms)]
    #[example("convert(13, from=\"scaled\", to=\"t\")")]
    #[example("convert([5, 50, 84], from=\"percentile\", to=\"stanine\")")]
    convert {
        fn each(
            score: Number,
            /// The scale that the score is on.
            from: Unit,
            /// The scale to express it on.
            to: Unit,
            names: Option<RowNames>,
        ) -> WithTable<Converted> as typed {
            from.admit(score)?;
            (Converted { score, from, to }, names)
        }
    }
}

fn typed(call: &CallTypes) -> Result<Type, Fault> {
    let from = match call.cell("from").and_then(Cell::text) {
        Some("percentile") => Unit::Percentile,
        Some("stanine") => Unit::Stanine,
        Some("sten") => Unit::Sten,
        _ => return Converted::ty(call),
    };
    if let Some(Cell::Number(score)) = call.cell("score") {
        from.admit(*score)?;
    }
    Converted::ty(call)
}

impl Unit {
    fn scale(self) -> Scale {
        self.described().0
    }

    fn name(self) -> &'static str {
        self.described().1
    }

    fn described(self) -> (Scale, &'static str) {
        match self {
            Self::Z => (Scale::Linear(Linear::Z), "z"),
            Self::T => (Scale::Linear(Linear::T), "T"),
            Self::Iq => (Scale::Linear(Linear::IQ), "IQ"),
            Self::Iq16 => (Scale::Linear(Linear::IQ_16), "IQ (SD 16)"),
            Self::Scaled => (Scale::Linear(Linear::SCALED), "scaled score"),
            Self::Nce => (Scale::Linear(Linear::NCE), "NCE"),
            Self::Stanine => (Scale::Steps(Steps::STANINE), "stanine"),
            Self::Sten => (Scale::Steps(Steps::STEN), "sten"),
            Self::Percentile => (Scale::Percentile, "percentile"),
        }
    }

    /// The scores that tests report, on a scale that the arithmetic can run off.
    fn usual_range(self) -> Option<(f64, f64)> {
        match self {
            Self::Scaled => Some((1.0, 19.0)),
            Self::Nce => Some((1.0, 99.0)),
            _ => None,
        }
    }

    fn admit(self, score: f64) -> Result<(), Fault> {
        let domain = match self.scale() {
            Scale::Linear(_) => return Ok(()),
            Scale::Steps(steps) => Domain::from(1.0).to(steps.last).whole(),
            Scale::Percentile => Domain::from(0.0).to(100.0).open(),
        };
        if domain.contains(score) {
            return Ok(());
        }
        let message =
            format!("A {} is {}, but this one is {}.", self.name(), domain.in_words(), exact(score));
        let fault = Fault::new(Code::OutOfRange, message);
        Err(match score {
            0.0 | 100.0 if self == Self::Percentile => fault.help(
                "The normal curve has no ends, so no score lies at 0 or 100. Use the unrounded percentile, such as \
                 0.1 or 99.9.",
            ),
            _ => fault,
        })
    }
}

struct Converted {
    score: f64,
    from: Unit,
    to: Unit,
}

result! {
    /// A score on another scale.
    #[pictured]
    Converted(it) as "ConvertedScore" {
        /// The score on the new scale.
        value["score"]: Number = it.value(),
        /// The distance from the mean, in SDs.
        z: Number = it.z(),
        /// The percentage of a normal distribution that lies below it, from 0 to 100.
        percentile["percentile_rank", "pr", "centile"]: Number = Scale::Percentile.at(it.z()),
    }
}

/// `from a to just under b`, `below b` or `from a upwards`.
fn stretch(edges: (Option<f64>, Option<f64>), show: impl Fn(f64) -> String) -> String {
    match (edges.0.map(&show), edges.1.map(&show)) {
        (Some(low), Some(high)) => format!("from {low} to just under {high}"),
        (Some(low), None) => format!("from {low} upwards"),
        (None, high) => format!("below {}", high.unwrap_or_default()),
    }
}

impl Converted {
    fn z(&self) -> f64 {
        self.from.scale().z(self.score)
    }

    fn value(&self) -> f64 {
        if self.from == self.to { self.score } else { self.to.scale().at(self.z()) }
    }

    /// What a step of the scale `stepped` covers on the scale `other`.
    fn covers(stepped: Unit, step: f64, other: Unit, digits: Digits) -> Option<String> {
        let Scale::Steps(steps) = stepped.scale() else { return None };
        let other = if matches!(other.scale(), Scale::Steps(_)) { Unit::Z } else { other };
        let stretch = stretch(steps.edges(step), |z| standard(digits).show(other.scale().at(z)));
        Some(format!(
            "{} {} covers every {} {stretch}",
            capitalized(stepped.name()),
            exact(step),
            other.name()
        ))
    }

    /// `T = 60.00`.
    fn figure(&self, digits: Digits) -> String {
        let (name, value) = (self.to.name(), self.value());
        match self.to.scale() {
            Scale::Percentile if self.from != self.to => percentile_figure(self.z(), digits),
            Scale::Linear(_) => format!("{name} = {}", standard(digits).show(value)),
            _ => format!("{name} = {}", digits.given(value)),
        }
    }

    fn place(&self, digits: Digits) -> String {
        let (z, score, from) = (self.z(), digits.given(self.score), self.from.name());
        let (distance, people) = (sds_from(z, digits), people_beyond(z, digits));
        match (Self::covers(self.from, self.score, self.to, digits), self.from) {
            (Some(covers), _) => format!(
                "{covers}. The conversion takes one point of that range, {distance} the mean, so it is only rough."
            ),
            (_, Unit::Percentile) => format!(
                "Percentile {score} means that {score}% of the norm group score lower. If its scores follow the \
                 normal curve, that is {distance} the mean."
            ),
            _ => format!(
                "The {from} of {score} is {distance} the mean. If the norm group's scores follow the normal curve, \
                 {people}."
            ),
        }
    }
}

impl Report for Converted {
    fn report(&self, page: &mut Page) {
        let (&Self { score, from, to }, digits, value) = (self, page.digits, self.value());
        page.figures([self.figure(digits), format!("from {} = {}", from.name(), digits.given(score))]);
        if from == to {
            return page.say("The two scales are the same, so the score stays as it is.");
        }
        page.say(self.place(digits));
        if let Some(covers) = Self::covers(to, value, from, digits) {
            page.say(format!("{covers}."));
        }
        for (unit, score) in [(from, score), (to, standard(digits).as_printed(value))] {
            if let Some((low, high)) =
                unit.usual_range().filter(|(low, high)| !(low..=high).contains(&&score))
            {
                page.say(format!("Tests usually report {}s only from {low} to {high}.", unit.name()));
            }
        }
        if (from, to) == (Unit::Percentile, Unit::Stanine) {
            page.notes.extend(tabled_stanine(score, digits).map(Prose::from));
        }
        if from == Unit::Percentile && score < 1.0 {
            page.note(format!(
                "Percentiles run from 0 to 100. If {} is a proportion, write {}.",
                digits.given(score),
                digits.given(score * 100.0)
            ));
        }
    }

    fn explain(&self, page: &mut Page) {
        let (digits, z) = (page.digits, self.z());
        match self.from.scale() {
            Scale::Linear(Linear::Z) => page.equation("z", [digits.worked(z)]),
            Scale::Linear(line) => z_steps(page, self.score, line),
            Scale::Steps(steps) => z_steps(page, self.score, steps.line()),
            Scale::Percentile => {
                let share = digits.given(self.score / 100.0);
                let formula = format!("the point with {share} of the normal curve below it");
                page.equation("z", [formula, digits.worked(z)]);
            }
        }
        match self.to.scale() {
            Scale::Linear(Linear::Z) => {}
            Scale::Linear(line) => scale_steps(page, self.to.name(), line, z),
            Scale::Steps(steps) => {
                scale_steps(page, "unrounded", steps.line(), z);
                let rule = format!("the nearest whole number from 1 to {}, with halves going up", steps.last);
                page.equation(self.to.name(), [rule, digits.worked(self.value())]);
            }
            Scale::Percentile => percentile_steps(page, z),
        }
    }

    fn quoted(&self, digits: Digits) -> Option<Prose> {
        Some(
            self.figure(digits)
                .trim_start_matches(self.to.name())
                .trim_start_matches([' ', '='])
                .to_string()
                .into(),
        )
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let in_italics = |unit: Unit, text: String| match unit {
            Unit::Z | Unit::T => apa::with_symbol(&text, unit.name()),
            _ => text.into(),
        };
        let given = in_italics(self.from, format!("{} = {}", self.from.name(), digits.given(self.score)));
        Some(text!("The score ({given}) corresponds to {}.", in_italics(self.to, self.figure(digits))))
    }
}

impl Listed for Converted {
    fn title(&self) -> String {
        format!("{} from {}", self.to.name(), self.from.name())
    }

    fn line(&self, digits: Digits) -> Vec<Entry> {
        let converted = match self.to.scale() {
            Scale::Percentile => None,
            Scale::Linear(_) => Some(standard(digits).show(self.value())),
            Scale::Steps(_) => Some(digits.given(self.value())),
        };
        let mut line = vec![figure(self.from.name(), digits.given(self.score))];
        line.extend(converted.map(|shown| figure(self.to.name(), shown)));
        line.extend((self.from != Unit::Percentile).then(|| percentile_entry(self.z(), digits)));
        line
    }

    fn reading(&self) -> String {
        match self.from.scale() {
            Scale::Steps(_) => {
                format!(
                    "A {} covers a range of scores, so the conversion is only rough. {NORMAL_PERCENTILES}",
                    self.from.name()
                )
            }
            _ => NORMAL_PERCENTILES.into(),
        }
    }
}

impl Pictured for Converted {
    fn plot(&self) -> Result<Plot, Fault> {
        // Percentiles and steps have no normal curve of their own.
        let linear = [self.to, self.from].into_iter().find_map(|unit| match unit.scale() {
            Scale::Linear(line) => Some((unit.name(), line)),
            _ => None,
        });
        let (name, line) = linear.unwrap_or(("z", Linear::Z));
        Ok(on_the_norms(name, line, self.z()))
    }
}
