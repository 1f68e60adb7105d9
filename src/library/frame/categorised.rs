//! Statistics of categories under a design. One plausible value may put nobody in a category that another fills.

use std::sync::Arc;

use foldhash::HashMap;

use super::Unfinished;
use crate::data::{Categories, Cell, Cells, Kind};
use crate::diagnostic::Fault;

type Build<R> = Box<dyn FnOnce(Vec<Arc<Categories>>) -> Result<Unfinished<R>, Fault> + Send>;

/// The categories of some columns in one version, and how to make its statistics again from others.
pub struct Categorised<R> {
    pub(super) seen: Vec<Arc<Categories>>,
    pub(super) build: Build<R>,
}

/// `build` is given the categories of all versions together, so its estimates have the same places in each.
pub fn replicated_over<R>(
    seen: Vec<Arc<Categories>>,
    build: impl Fn(Vec<Arc<Categories>>) -> Result<Unfinished<R>, Fault> + Send + 'static,
) -> Result<Unfinished<R>, Fault> {
    let own = build(seen.clone())?;
    Ok(Unfinished { categorised: Some(Categorised { seen, build: Box::new(build) }), ..own })
}

/// Gives every version the categories that any of them has.
pub fn share_categories<R>(mut versions: Vec<&mut Unfinished<R>>) -> Result<(), Fault> {
    let all = Vec::from_iter(versions.iter_mut().filter_map(|own| own.categorised.take()));
    let agrees = |own: &Categorised<R>| own.seen.iter().zip(&all[0].seen).all(|(a, b)| a.values == b.values);
    if all.iter().all(agrees) {
        return Ok(());
    }
    let of_column = |column: usize| united(&Vec::from_iter(all.iter().map(|own| &*own.seen[column])));
    let columns = Vec::from_iter((0..all[0].seen.len()).map(of_column));
    for (place, (version, own)) in versions.into_iter().zip(all).enumerate() {
        *version = (own.build)(columns.iter().map(|column| column[place].clone()).collect())?;
    }
    Ok(())
}

/// Each version, coded by the values of all.
fn united(versions: &[&Categories]) -> Vec<Arc<Categories>> {
    let values = || versions.iter().flat_map(|own| &own.values);
    let in_own_order = versions[0].levels.as_ref().and_then(|levels| {
        let places: HashMap<&str, u32> = levels.iter().map(|level| &**level).zip(0..).collect();
        let codes = values().map(|value| places.get(value.text()?).copied()).collect::<Option<_>>()?;
        Some(Cells::ordered(codes, levels.to_vec()))
    });
    let kind = values().find_map(Cell::kind).unwrap_or(Kind::Number);
    let all = Categories::of(&in_own_order.unwrap_or_else(|| Cells::collect(kind, values().cloned())));
    let mut rest = &all.codes[..];
    let recoded = |own: &&Categories| {
        let places = rest.split_off(..own.values.len()).unwrap_or_default();
        // The code of a missing value has no place, and stays.
        let codes = own.codes.iter().map(|&code| places.get(code as usize).copied().unwrap_or(code));
        Arc::new(Categories {
            codes: codes.collect(),
            values: all.values.clone(),
            levels: all.levels.clone(),
        })
    };
    versions.iter().map(recoded).collect()
}
