//! The mean under a design.

use crate::library::survey::prelude::*;

builtins! {
    mean {
        /// The weighted mean.
        fn(x: Scores, level: Level) -> Replicated<SurveyEstimate> as untested {
            let (label, n) = (x.label.clone(), x.len() as f64);
            // Only the reading needs the SD, so no other weights are spent on it.
            let (values, cases) = (x.values.clone(), x.cases.clone());
            let mean = Statistic::of_sums(Terms::means(vec![values.clone()]), |totals: Totals| vec![totals.mean(0, 0)]);
            let spread = Statistic::of_sums(Terms::products(vec![values]), |totals| vec![totals.covariance(0, 0, 0)]);
            let variance = spread.estimates(cases.weights().unwrap_or_default())[0] * n / (n - 1.0);
            let parts = [mean, Statistic::without_error(vec![variance.max(0.0).sqrt()])];
            let parts = parts.map(|statistic| Part { cases: Some(cases.clone()), statistic });
            replicated_all(parts.into(), move |found| {
                let sd = if n > 1.0 { found[1].pooled.estimate(0).value() } else { f64::NAN };
                let subject = text!("The mean of {}", spoken(&label));
                let mut mean = SurveyEstimate::new(&found[0], 0, "mean", subject, level);
                mean.beside = Some(("SD", sd));
                Ok(mean.read_as(move |mean, shown, page| {
                    let (name, value) = (spoken(&label), &shown.value);
                    page.say(match sd {
                        0.0 => text!("The values of {name} are all {value}, so the sample shows no sampling error."),
                        _ if sd.is_nan() => text!("With one case, the mean is that case's value."),
                        _ => text!("The values of {name} average {value}, with an SD of {}.", page.digits.measure(sd)),
                    });
                    mean.population("mean", shown, page);
                }))
            })
        }
    }
}
