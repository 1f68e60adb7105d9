//! Counts, totals and shares under a design.

use super::described::*;
use crate::library::survey::prelude::*;

builtins! {
    n {
        /// The values of a column that aren't missing, whatever their weights.
        fn(x: WithCases<Column>) -> Replicated<WithReading<Number>> {
            rows(&complete(&x.1, &mut [&mut x.0.cells()]))
        }

        /// The rows of a table, whatever their weights.
        fn(table: WithCases<Table>) -> Replicated<WithReading<Number>> {
            rows(&table.1)
        }
    }

    sum {
        /// The total in the population.
        fn(x: Scores, level: Level) -> Replicated<Described> {
            let is_weighted = weights(&x.cases).iter().any(|&weight| weight != 1.0);
            let is_the_weight = is_weighted && x[..] == *weights(&x.cases);
            let total = Statistic::of_sums(Terms::means(vec![x.values.clone()]), |totals: Totals| vec![totals.total(0, 0)]);
            let (label, is_count) = (x.label.clone(), x.column.kind() != Kind::Number);
            replicated_with(&x.cases, total, vec![weights(&x.cases).iter().sum()], move |found, figures| {
                let (name, size) = (if is_weighted { "population total" } else { "sum" }, figures[0]);
                Described::new(estimate_of(found, 0, [name; 2], &label, level), move |_, shown, page| {
                    if !is_weighted {
                        return page.say("No row has a weight, so this is the sum in the sample, and not a population's total.");
                    }
                    let what = match is_count {
                        true => text!("for how many members of the population `{label}` holds"),
                        false => text!("the sum of {} over the whole population", spoken(&label)),
                    };
                    page.say(text!(
                        "This estimates {what}. It is right only if each weight is the number of members that its case \
                         stands for. The weights of these cases add up to {}.",
                        shown.format.show(size)
                    ));
                    page.caution(is_the_weight.then(|| weighted_twice(&label, shown.format.show(size))));
                })
            })
        }
    }

    proportion {
        /// The weighted share, with an interval on the logit scale.
        fn(b: Flags, level: Level) -> Replicated<Described> {
            let flags = Vec::from_iter(b.values.iter().map(|&flag| f64::from(flag)));
            let (label, hits) = (b.label, flags.iter().sum());
            let share = Statistic::of_sums(Terms::means(vec![Arc::new(flags)]), |totals: Totals| vec![totals.mean(0, 0)]);
            replicated_with(&b.cases, share, vec![hits], move |found, figures| {
                let (subject, hits) = (text!("The proportion of cases with `{label}`"), figures[0]);
                let share = SurveyEstimate::new(found, 0, "proportion", subject, level);
                let share = share.shown_as(Notation::Coefficient, Scale::Logit);
                Described::new(share, move |share, shown, page| read_share(share, &label, hits, shown, page))
            })
        }
    }
}

fn weighted_twice(weight: &Label, size: String) -> Caution {
    let text = text!(
        "`{weight}` is the design's own weight, so this adds up the squares of the weights. The size of the population is \
         their plain sum, {size}.⟦ `sum({} > 0)` gives that with its standard error.⟧",
        weight.code()
    );
    Caution { code: "weighted_twice", text }
}

fn rows(cases: &Arc<Cases>) -> Unfinished<(f64, Arc<dyn Report>)> {
    let (n, size) = (cases.n() as f64, weights(cases).iter().sum());
    replicated(cases, Statistic::without_error(vec![n, size]), |Surveyed { pooled, cases }| {
        let [n, size] = [0, 1].map(|place| pooled.estimate(place).value());
        Ok(with_reading(n, move |page: &mut Page| {
            headline(page, [], &cases);
            if n.fract() != 0.0 {
                page.say(format!(
                    "The count differs among the plausible values, and averages {}.",
                    page.digits.plain(n)
                ));
            }
            if size != n {
                page.say(format!(
                    "This counts the rows of the sample. Their weights add up to {}.",
                    page.digits.measure(size)
                ));
            }
        }))
    })
}

fn read_share(share: &SurveyEstimate, label: &Label, hits: f64, shown: &Shown, page: &mut Page) {
    let (value, n) = (share.value(), share.estimate.n());
    if value == 0.0 || value == 1.0 {
        let (cases, others) = if value == 0.0 { ("none", "nobody") } else { ("all", "everyone") };
        return page.say(text!(
            "`{label}` holds for {cases} of the {}. That gives no interval, and doesn't show that it holds for \
             {others} in the population.",
            counted(n, "case")
        ));
    }
    let (low, high) = shown.interval;
    let format = page.digits.format(Notation::Percent, (high - low) / 4.0);
    let [value, low, high] = [value, low, high].map(|share| format.show(share));
    let on_average =
        if share.estimate.versions() > 1 { "On average over the plausible values, " } else { "" };
    page.say(text!(
        "{on_average}`{label}` holds for {} of {}, which stand for {value} of the population.",
        count(hits.round() as usize),
        counted(n, "case")
    ));
    let shown = Shown { low, high, value, level: shown.level.clone(), ..*shown };
    share.population("share", &shown, page);
}
