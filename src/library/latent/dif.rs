//! Differential item functioning: items that are harder for one group among people of the same total.

use super::dif_logistic::{LogisticDif, RegressedItem};
use super::dif_mantel::{ComparedItem, MantelDif};
use super::dif_study::Study;
use crate::library::cautions::FEW_COMPLETE_ROWS;
use crate::library::prelude::*;

choice! {
    enum Method { MantelHaenszel = "mantel_haenszel", Logistic = "logistic" }
}

builtins! {
    /// Differential item functioning: which items are harder for one group, among people with the same total.
    ///
    /// Use it to find items that may be unfair. People are matched on the total of all the items, in complete rows.
    /// Right and wrong answers get the Mantel-Haenszel test with a continuity correction. A negative delta favours the
    /// reference group. Class C (large) needs a delta of 1.5 in size that is significantly beyond 1, class B (moderate)
    /// one of 1 that is significantly beyond 0, and the rest are A (negligible). The standard error is that of Robins,
    /// Breslow and Greenland.
    ///
    /// Ratings and partial credit get the test of Mantel (1963) and the standardised mean difference (Dorans and
    /// Schmitt, 1991), with the standard error of Zwick and Thayer (1996). Its `effect` is in SDs of the item in both
    /// groups together. Class B needs a significant test and an effect of 0.17 in size, and class C one of 0.25.
    ///
    /// Both tests can miss non-uniform DIF, where an item favours one group at low totals and the other at high ones.
    /// For right and wrong answers, `method="logistic"` finds that too (Swaminathan and Rogers, 1990). It uses
    /// likelihood-ratio tests. Class B needs a significant test and a gain of .035 in Nagelkerke's R², and class C one of
    /// .07 (Jodoin and Gierl, 2001), which flags fewer items than the rules for delta do.
    #[formula("odds ratio = Σ(ad / n) / Σ(bc / n), over the 2 × 2 table of group and answer at each total")]
    #[formula("delta = −2.35 × ln(odds ratio)")]
    #[formula("smd = Σ n_focal × (M_focal − M_reference) / Σ n_focal, over the totals that both groups have")]
    #[search("differential item functioning", "mantelhaen.test", "difMH", "mantel haenszel", "item bias", "fairness", "difLogistic", "non-uniform dif", "polytomous dif", "purification")]
    #[related(item_analysis, mark, crosstab)]
    #[example(
        "let language = rep([\"first\", \"second\"], times=[300, 300])",
        "let skill = normal(600)",
        "let q1 = skill + normal(600) > -0.5",
        "let q2 = skill + normal(600) > 0",
        "let q3 = skill + normal(600) > 0.5",
        "let q4 = skill + normal(600) > 0",
        "let q5 = skill + normal(600) > (if language == \"second\" then 0.7 else 0)",
        "dif([q1, q2, q3, q4, q5], group=language)",
    )]
    #[noun("differential item functioning")]
    #[advice(for_booklets)]
    dif {
        fn(
            /// Items scored 1 and 0, such as `mark(q1..q20, key=...)` gives, or in whole points.
            items: Items,
            /// Which of two groups each person is in.
            group: Named<Grouping>,
            /// The group that the other is compared with. It is otherwise the first in alphabetical or numerical order.
            reference: Option<Cell>,
            /// Whether to compare the groups at each total, or to fit a logistic regression for each item.
            method: Method = "mantel_haenszel",
            /// Whether to leave the flagged items out of the total and test again, until the flags stay the same.
            purify: Bool = false,
            level: Level,
            /// Whose classes delta is graded by.
            rules: DifRules,
        ) -> Dif {
            let study = Study::of(items, group, reference, level)?;
            match method {
                Method::MantelHaenszel => Dif::Mantel(MantelDif::of(study, purify, rules)?),
                Method::Logistic => Dif::Logistic(LogisticDif::of(study, purify)?),
            }
        }
    }
}

fn for_booklets(_: &Site, error: Diagnostic) -> Diagnostic {
    match error.help.as_deref() == Some(FEW_COMPLETE_ROWS) {
        true => error.help(
            "People are matched on their total, so they must have answered the same items. If they had different \
             booklets, list the items of one booklet, and choose its people with `where`. Then do the same for the others.",
        ),
        false => error,
    }
}

pub enum Dif {
    Mantel(MantelDif),
    Logistic(LogisticDif),
}

result! {
    /// How each item of a test works in two groups.
    #[pictured]
    Dif(it) {
        /// Each item's size of DIF with its interval, its test and class, and whom it favours if it is flagged.
        items["table", "delta", "odds_ratio", "class"]: Table as items_type = match it {
            Dif::Mantel(dif) => ComparedItem::table(dif.rows()),
            Dif::Logistic(dif) => RegressedItem::table(dif.rows()),
        },
        /// The number of items in class B or C.
        flagged: Count = match it {
            Dif::Mantel(dif) => dif.flagged().len(),
            Dif::Logistic(dif) => dif.flagged().len(),
        },
        /// The group that the other is compared with.
        reference: Text = it.study().name(0),
        /// The other group.
        focal: Text = it.study().name(1),
        /// The number of items.
        k["n_items"]: Count = it.study().k(),
        /// The number of people.
        n: Count = it.study().items.cases.n(),
    }
}

fn items_type(call: &CallTypes) -> Result<Type, Fault> {
    let columns = match call.cell("method").and_then(Cell::text) {
        Some("logistic") => RegressedItem::table_type(),
        None if call.argument("method").is_some() => {
            let message = "The columns of `dif`'s table depend on `method`, so it must be known before the script runs.";
            return Err(
                Fault::new(Code::WrongArguments, message).help("Write it out, as in `method=\"logistic\"`.")
            );
        }
        _ => ComparedItem::table_type(),
    };
    Ok(call.new_table(columns))
}

impl Dif {
    fn study(&self) -> &Study {
        match self {
            Self::Mantel(dif) => &dif.study,
            Self::Logistic(dif) => &dif.study,
        }
    }

    fn reading(&self) -> &dyn Report {
        match self {
            Self::Mantel(dif) => dif,
            Self::Logistic(dif) => dif,
        }
    }
}

impl Report for Dif {
    fn report(&self, page: &mut Page) {
        self.reading().report(page);
    }

    fn explain(&self, page: &mut Page) {
        self.reading().explain(page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        self.reading().apa(digits)
    }
}

impl Pictured for Dif {
    fn plot(&self) -> Result<Plot, Fault> {
        Ok(match self {
            Self::Mantel(dif) => dif.plot(),
            Self::Logistic(dif) => dif.plot(),
        })
    }
}
