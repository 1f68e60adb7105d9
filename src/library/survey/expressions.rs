//! Any expression of statistics under a design, and the difference between two estimates.

use super::prelude::*;
use crate::library::significance::significance;

builtins! {
    estimate {
        /// Any number that is computed from statistics, with the error that the design gives it.
        fn(
            /// The expression, written out in full, such as `sd(x) / mean(x)`.
            value: Number,
            level: Level,
        ) -> Replicated<SurveyEstimate> {
            let part = Part { cases: None, statistic: Statistic::of_weights(move |_| vec![value]) };
            replicated_all(vec![part], move |found| {
                let estimate = SurveyEstimate::new(&found[0], 0, "estimate", text!("The estimate"), level);
                Ok(estimate.read_as(|estimate, shown, page| estimate.population("value", shown, page)))
            })
        }
    }

    difference {
        /// Of two estimates from one sample. The design shows how their errors go together.
        fn(a: Estimate, b: Estimate, level: Level) -> SurveyEstimate {
            difference(a, b, level)?
        }
    }
}

fn difference(a: Given<Estimate>, b: Given<Estimate>, level: f64) -> Result<SurveyEstimate, Fault> {
    let both = a.under_design().zip(b.under_design()).filter(|(a, b)| a.shares_design_with(b));
    let (Some((first, second)), Some(own), Some(other)) = (both, &a.sampling().cases, &b.sampling().cases)
    else {
        let message = format!("`{}` and `{}` weren't computed under one design.", a.label, b.label);
        return Err(
            Fault::new(Code::Design, message).help("Add `r=0` if the two come from separate samples.")
        );
    };
    if !first.goes_with(second) {
        let message = format!(
            "The errors of `{}` and `{}` were found in different ways, so they can't be combined.",
            a.label, b.label
        );
        return Err(Fault::undefined(message)
            .help("Subtract them inside `estimate`, as in `estimate(mean(x) - median(x))`."));
    }
    let (gap, cases) = (first.minus(second), Cases::of_any([own, other]));
    let cases = if gap.versions() > 1 { Arc::new(cases.counted_as(gap.n())) } else { cases };
    let names = [&a, &b].map(|it| it.label.clone());
    let subject = text!("The difference between `{}` and `{}`", names[0], names[1]);
    let notation = if a.notation() == b.notation() { a.notation() } else { Notation::Plain };
    // A difference of two shares is in points, which a percent sign would hide.
    let notation = if notation == Notation::Percent { Notation::Coefficient } else { notation };
    let values = [a.value(), b.value()];
    let mut difference =
        SurveyEstimate::of(gap, &cases, "difference", subject, level).shown_as(notation, Scale::Plain);
    difference.meaning = Some(format!("{} minus {}", names[0], names[1]));
    Ok(difference.tested().read_as(move |it, shown, page| {
        let [first, second] = values.map(|value| shown.format.show(value));
        page.say(text!("`{}` is {first}, and `{}` is {second}.", names[0], names[1]));
        let p = it.estimate.p();
        if !p.is_nan() {
            let proviso =
                if apa::is_significant(p, level) { "" } else { ", which doesn't show that there is none" };
            page.say(format!("The difference is {}{proviso}.", significance(p, level)));
        }
        it.population("difference", shown, page);
    }))
}
