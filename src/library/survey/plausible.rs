//! A column with several plausible values for each row.

use crate::library::prelude::*;

builtins! {
    /// Makes one column out of several plausible values, so that every statistic of it is pooled over them.
    ///
    /// Use it for the scores of PISA, TIMSS and other assessments, which give each pupil five or ten values that are
    /// drawn from what the answers leave plausible. A statistic that reads the column is computed with each value in
    /// turn, and the results are pooled by the rules of Rubin (1987). Never average the values first: that hides the
    /// uncertainty, and makes the spread too small. The column can't be printed, since it isn't a person's score.
    #[formula("SE² = mean of the squared SEs + (1 + 1/m) × variance of the m estimates")]
    #[search("plausible values", "pv", "rubin's rules", "withpv", "micombine", "pisa", "timss")]
    #[related(mean, estimate, difference)]
    #[example(
        "let ability = normal(200, mean=500, sd=90)",
        "fn draw() = ability + normal(200, sd=30)",
        "let maths = plausible([pv1 = draw(), pv2 = draw(), pv3 = draw(), pv4 = draw(), pv5 = draw()])",
        "mean(maths)",
    )]
    #[unweighted]
    plausible {
        fn(
            /// The columns that hold the values, such as `columns("pv*math")`.
            values: WithMissing<Items>,
            version: PlausibleVersion,
        ) -> Column as plausible_type {
            Column::on(values.cases.rows().clone(), values.columns[version].clone())
        }
    }
}

fn plausible_type(call: &CallTypes) -> Result<Type, Fault> {
    let (given, rows) = (call.ty("values"), call.rows.clone().unwrap_or_else(|| RowsType::loose(None)));
    let columns = given.table().filter(|table| !table.open).map_or(&[][..], |table| &table.columns);
    if columns.len() < 2 || rows.versions > 0 || columns.iter().any(|(_, own)| own.kind != columns[0].1.kind)
    {
        let message =
            "`plausible` needs at least two ordinary columns of one kind, each with one value for each row.";
        return Err(Fault::new(Code::WrongType, message)
            .help("List them, as in `let maths = plausible([pv1, pv2, pv3, pv4, pv5])`."));
    }
    Ok(Type::Column(Content::of(columns[0].1.kind), RowsType { versions: columns.len(), ..rows }))
}
