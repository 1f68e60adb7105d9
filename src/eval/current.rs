//! The statements that choose the current table's rows: `use`, `keep` and `drop`.

use super::lineage::{Passage, Standing, through};
use super::{Evaluated, Evaluator, State};
use crate::check::typed::{EarlierFilter, Excluding, Using};
use crate::data::{Column, Exclusion, Rows, Table};
use crate::syntax::tree::Verb;
use crate::text::words::{agree, count, counted};
use crate::text::{Prose, text};
use crate::value::Value;
use crate::value::operators::{Live, line_up};

/// What a `use` has left of the rows of one table.
struct Loss {
    before: usize,
    /// How many of those are still there, once or more.
    survivors: usize,
}

impl<'a> Evaluator<'a> {
    /// The condition of a `keep` or `drop` in each row of the current table. It is missing where it has no row.
    pub(super) fn judged(&mut self, Excluding { table, condition, .. }: &'a Excluding) -> Evaluated {
        let (all, test) = (self.value(table)?, self.truth(condition, Live::ALL)?);
        let rows = all.rows().cloned().expect("the current table has rows");
        let mut both = [(all, &*table.label), (test, &*condition.label)];
        let shared = line_up(&mut both).map_err(|fault| fault.at(condition.span))?.unwrap_or(rows.clone());
        Ok(both[1].0.paired_with(&shared).seen_on(&rows))
    }
}

impl State {
    /// Takes the rows away, and gives what there is to say. `judged` is the condition in each row.
    pub(super) fn exclude(&mut self, plan: &Excluding, judged: &Column) -> Vec<Prose> {
        let Some(Value::Table(table)) = self.global(plan.earlier).map(|table| table.value.clone()) else {
            unreachable!("the condition was judged on the current table")
        };
        let (truths, keeps) = (judged.cells().truths(), plan.verb == Verb::Keep);
        let stays = |truth: &Option<bool>| (*truth == Some(true)) == keeps;
        let places = (0..).zip(truths.iter()).filter(|(_, truth)| stays(truth)).map(|(place, _)| place);
        let left = table.rows().pick(places.collect()).for_good();
        let (before, dropped) = (truths.len(), truths.len() - left.count());
        let (but, clause) = (if keeps { "all but " } else { "" }, plan.condition.label.clause("was"));
        let those = format!("{but}those where {clause}");
        let (step, reason) =
            (plan.text.clone(), Some(plan.reason.clone().unwrap_or_else(|| (*those).into())));
        let mut standing = self.lineage.standing(plan.rows);
        standing.exclusions.push_back_mut(Exclusion { step, reason, dropped, left: left.count() });
        standing.loss = standing.loss.max((dropped > 0).then_some(plan.change));
        self.exclusions = standing.exclusions.clone();
        self.lineage.standings.insert(plan.rows, Standing { left: Some(left.clone()), ..standing });
        self.fill(plan.change, Value::MISSING.into());
        self.make_current(plan.slot, &table.seen_on(left.clone()), None);

        let reason = match &plan.reason {
            Some(reason) => text!(" ({reason})"),
            None => text!("⟦¦ ({those})⟧"),
        };
        let [all, left] = [counted(before, "row"), count(left.count())];
        let mut said = match dropped {
            0 => text!("Dropped none of the {all}{reason}."),
            _ => text!("Dropped {} of the {all}{reason}, which leaves {left}.", count(dropped)),
        };
        let (missing, label) = (truths.iter().filter(|truth| truth.is_none()).count(), &plan.condition.label);
        said += &match (missing, keeps) {
            (0, _) => Prose::default(),
            (_, true) => text!(" In {} of the dropped rows, `{label}` is missing.", count(missing)),
            (_, false) => {
                text!(
                    " {} in which `{label}` is missing {}.",
                    counted(missing, "row"),
                    agree(missing, "stays", "stay")
                )
            }
        };
        vec![said]
    }

    /// `table` has all the rows that are left, and `filter` those of them that are in use.
    pub(super) fn make_current(&mut self, slot: usize, table: &Table, filter: Option<Rows>) {
        (self.filter, self.rows_left) = (filter, Some(table.rows().count()));
        self.fill(slot, Value::Table(table.clone()).into());
    }

    /// Makes `table` the current one, and gives what there is to say.
    pub(super) fn use_table(&mut self, plan: &Using, table: &Table) -> Evaluated<Vec<Prose>> {
        let rows = table.rows();
        self.refuse_return(plan, rows)?;
        let mut left = if plan.is_trimmed { rows.lifted().for_good() } else { rows.unfiltered() };
        let mut standing = self.lineage.standing(plan.rows);
        if plan.is_summary && standing.exclusions.is_empty() {
            standing.exclusions = self.exclusions.clone();
        }
        let mut said = vec![];
        if let Some(change) = plan.change {
            let own = Loss { before: rows.unfiltered().count(), survivors: left.count() };
            standing.loss = standing.loss.max((own.survivors < own.before).then_some(change));
            let loss = self.take_place(plan, &mut left, &mut standing).unwrap_or(own);
            let dropped = loss.before - loss.survivors;
            if dropped > 0 {
                let step = plan.text.clone();
                standing.exclusions.push_back_mut(Exclusion {
                    step,
                    reason: None,
                    dropped,
                    left: left.count(),
                });
                said.push(loss.in_words(left.count(), plan.named.as_deref()));
            }
            standing.left = Some(left.clone());
            self.fill(change, Value::MISSING.into());
        }
        self.exclusions = standing.exclusions.clone();
        self.lineage.standings.insert(plan.rows, standing);
        let filter = plan.is_filtered.then(|| rows.as_filter_on(&left));
        said.extend(self.on_filters(plan, filter.as_ref(), &left));
        self.make_current(plan.slot, &table.seen_on(left), filter);
        Ok(said)
    }

    fn refuse_return(&self, plan: &Using, rows: &Rows) -> Evaluated<()> {
        let (EarlierFilter::Replaced(Some(error)), Some(filter)) = (&plan.earlier_filter, &self.filter)
        else {
            return Ok(());
        };
        let returning = rows.count() - rows.within(filter).count();
        if returning == 0 {
            return Ok(());
        }
        let (mut error, earlier) = (error.clone(), filter.condition().unwrap_or_default());
        error.message = format!(
            "This filter would take the place of `{earlier}`, and bring back {} which that one hides.",
            counted(returning, "row")
        );
        Err(error)
    }

    /// Leads the rows of each ancestor to the new table's, which take their numbers from the first. Gives the loss
    /// from the main ancestor, whose record of exclusions goes into `standing`.
    fn take_place(&mut self, plan: &Using, left: &mut Rows, standing: &mut Standing) -> Option<Loss> {
        let (mut traced, mut main) = (Vec::<Vec<u32>>::new(), None);
        let first_line = plan
            .ancestors
            .iter()
            .enumerate()
            .take_while(|(at, it)| it.side == 0 && it.child == at.checked_sub(1));
        let eldest = first_line.count().checked_sub(1);
        for (at, ancestor) in plan.ancestors.iter().enumerate() {
            let child = ancestor.child.map_or(plan.rows, |child| plan.ancestors[child].rows);
            let draw = &self.lineage.draws[&child][ancestor.side];
            let own = ancestor
                .child
                .map_or_else(|| draw.positions.clone(), |child| through(&draw.positions, &traced[child]));
            let (end, passage) = self.lineage.moves.end(ancestor.rows);
            // The ancestor may have been put in another order since the new table was drawn from it.
            let (total, positions) = match passage.filter(|_| ancestor.gives_way) {
                Some(passage) => {
                    (passage.positions.len(), through(&inverse(&passage.positions, draw.total), &own))
                }
                None => (draw.total, own.clone()),
            };
            let earlier = self.lineage.standing(if ancestor.gives_way { end } else { ancestor.rows });
            let before = earlier.left.unwrap_or(Rows::all(total));
            if Some(at) == eldest && !positions.contains(&u32::MAX) {
                *left = left.numbered_from(&before, &positions);
            }
            let surviving = inverse(&through(&positions, &left.positions()), total);
            let loss = Loss {
                before: before.count(),
                survivors: surviving.iter().filter(|&&row| row != u32::MAX).count(),
            };
            if ancestor.gives_way {
                let lost = earlier.loss.max(plan.change.filter(|_| loss.survivors < loss.before));
                self.lineage.moves.add(end, plan.rows, Passage::new(positions, lost));
                self.lineage.standings.remove(&end);
            }
            if Some(at) == plan.main {
                (main, standing.exclusions) = (Some(loss), earlier.exclusions);
            }
            traced.push(own);
        }
        self.lineage.draws.remove(&plan.rows);
        main
    }

    /// What there is to say of the filter that holds from now on, and of the one that held until now.
    fn on_filters(&self, plan: &Using, filter: Option<&Rows>, left: &Rows) -> Option<Prose> {
        let all = counted(left.count(), "row");
        if let Some((rows, condition)) = filter.and_then(|rows| Some((rows, rows.condition()?))) {
            let using = text!("{} of the {all}, {}.", count(rows.count()), condition.chosen());
            let added = if plan.adds_columns {
                " A column that this line adds or replaces is missing in the others."
            } else {
                ""
            };
            return Some(match plan.earlier_filter {
                EarlierFilter::Kept => text!("Still using {using}{added} ⟦`use data` lifts the filter.⟧"),
                _ => text!("Using {using}"),
            });
        }
        let earlier = self.filter.as_ref()?.condition()?;
        Some(match plan.earlier_filter {
            EarlierFilter::Lifted => text!("Using all {all}: the filter `{earlier}` no longer holds."),
            EarlierFilter::MadeFinal => {
                text!("The rows that the filter `{earlier}` hid are gone for good too.")
            }
            EarlierFilter::Summarised => {
                text!("This table was made from the rows {}. That filter ends here.", earlier.chosen())
            }
            _ => text!("The filter `{earlier}` no longer holds."),
        })
    }
}

impl Loss {
    fn in_words(&self, left: usize, named: Option<&str>) -> Prose {
        let (dropped, all) = (count(self.before - self.survivors), counted(self.before, "row"));
        let of = named.map_or(Prose::default(), |name| text!(" of `{name}`"));
        let rest = match left == self.survivors {
            true => format!(", which leaves {}.", count(left)),
            false => format!(". The new table has {}.", counted(left, "row")),
        };
        // A paper has just said why they went, and must not seem to drop them twice.
        let kept = count(self.survivors);
        let size = if left == self.survivors { "." } else { &rest };
        text!("⟦Dropped {dropped} of the {all}{of} for good{rest}¦We kept {kept} of the {all}{of}{size}⟧")
    }
}

/// For each of `total` positions, a place at which `positions` holds it, or `u32::MAX`.
fn inverse(positions: &[u32], total: usize) -> Vec<u32> {
    let mut places = vec![u32::MAX; total];
    for (place, &position) in (0..).zip(positions) {
        if let Some(slot) = places.get_mut(position as usize) {
            *slot = place;
        }
    }
    places
}
