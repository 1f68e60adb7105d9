//! The options of the `design` statement.

use super::weights::{checked, checked_counts, ill_fitting_method, replicate_columns};
use crate::data::Groups;
use crate::library::prelude::*;
use crate::stats::survey::{Clusters, Design, Sampled};
use crate::value::{DESIGN, Outcome, RecordType, SampleDesign};

choice! {
    pub enum Method { Fay = "fay", Balanced = "brr", Jackknife = "jk1", Paired = "jk2", Bootstrap = "bootstrap" }
}

impl Method {
    /// What the sum of the squared deviations is multiplied by.
    pub fn factor(self, replicates: usize, rho: f64) -> f64 {
        let count = replicates as f64;
        match self {
            Self::Fay => 1.0 / (count * (1.0 - rho).powi(2)),
            Self::Balanced => 1.0 / count,
            Self::Jackknife => (count - 1.0) / count,
            Self::Paired => 1.0,
            Self::Bootstrap => 1.0 / (count - 1.0),
        }
    }

    fn in_words(self, rho: f64) -> String {
        match self {
            Self::Fay => format!(
                "Fay's balanced repeated replication, with a factor of {} (Judkins, 1990)",
                exact(rho)
            ),
            Self::Balanced => "balanced repeated replication".into(),
            Self::Jackknife => "the jackknife".into(),
            Self::Paired => "the paired jackknife".into(),
            Self::Bootstrap => "the bootstrap".into(),
        }
    }
}

/// The factor of Fay's method in PISA.
pub const USUAL_RHO: f64 = 0.5;

builtins! {
    #[unweighted]
    #[advice(as_statement)]
    design {
        fn(
            weight: Option<WithMissing<Scores>>,
            cluster: Option<WithMissing<Variables>>,
            strata: Option<WithMissing<Variables>>,
            table: CurrentRows,
        ) -> Described {
            if let Some(Items { names, .. }) = cluster.as_ref().filter(|cluster| cluster.names.len() != 1) {
                let message = format!("`cluster=` takes one column, but this has {}.", count(names.len()));
                return Err(Fault::new(Code::Design, message).help(
                    "If the sample was drawn in stages, give only the first stage, such as the school: that allows for \
                     the later ones too. If the clusters are numbered afresh in each country or region, give that as `strata=`.",
                ));
            }
            let weights = weight.as_ref().map(|weight| checked(weight, &table.rows)).transpose()?;
            in_clusters(weight.as_ref().zip(weights), cluster, strata, &table)?
        }

        fn(
            weight: Named<WithMissing<Scores>>,
            replicates: Named<WithMissing<Items>>,
            method: Method,
            rho: Option<Probability>,
            table: CurrentRows,
        ) -> Described {
            if rho.is_some() && method != Method::Fay {
                let message = "`rho=` belongs to Fay's method alone.";
                return Err(Fault::new(Code::Design, message).help("Leave it out, or give `method=\"fay\"`."));
            }
            let (weights, rho) = (checked(&weight, &table.rows)?, rho.unwrap_or(USUAL_RHO));
            let columns = replicate_columns(&replicates, (&weight.label, &weights), &table.rows)?;
            let (count, factor) = (count(columns.len()), method.factor(columns.len(), rho));
            let doubt = ill_fitting_method(&columns, &weights, &table.rows, method, rho);
            let errors = text!("Standard errors came from {count} replicate weights, by {}.", method.in_words(rho));
            let sampled = Sampled::WithReplicates { columns, factor };
            let (design, notes) = described(Some((&weight, weights)), sampled, text!("{count} replicates"), errors, &table);
            (SampleDesign { doubt: doubt.clone(), ..design }, [notes, Vec::from_iter(doubt)].concat())
        }

        fn(
            weight: Named<WithMissing<Scores>>,
            zones: Named<WithMissing<Variables>>,
            half: Named<WithMissing<Variables>>,
            table: CurrentRows,
        ) -> Described {
            let (weights, of_zones, halves) = (checked(&weight, &table.rows)?, groups(&[&zones], &table.rows)?, groups(&[&half], &table.rows)?);
            if halves.count() != 2 {
                let message = format!("`half=` needs two different values, such as 0 and 1, but `{}` has {}.", half.label, count(halves.count()));
                return Err(Fault::new(Code::Design, message).help("In TIMSS and PIRLS, the zones are `jkzone` and the halves are `jkrep`."));
            }
            let mut of_row = numbered(&of_zones, &table.rows, |zone| 2 * zone as u32);
            halves.members(1).iter().for_each(|&place| of_row[table.rows.position(place as usize)] += 1);
            let clusters = Clusters { of_row: Some(of_row), starts: Vec::from_iter((0..=of_zones.count() as u32).map(|zone| 2 * zone)) };
            let zones = counted(of_zones.count(), "zone");
            let errors = text!("Standard errors came from the jackknife, with two replicates for each of {zones}.");
            described(Some((&weight, weights)), Sampled::InClusters(clusters), text!("in {zones}"), errors, &table)
        }

        fn(counts: Named<WithMissing<Scores>>, table: CurrentRows) -> Described {
            let (weights, cases) = checked_counts(&counts, &table.rows)?;
            let design = Arc::new(Design { weights: Some(weights), ..Design::simple(table.rows.total()) });
            let (name, rows) = (text!("counted by {}", spoken(&counts.label)), counted(table.rows.count(), "row"));
            let method = text!("Each row stood for the number of cases in {}.", spoken(&counts.label));
            let note = text!("⟦From here on, the¦The⟧ {rows} stand for {}, counted by {}.", counted(cases, "case"), spoken(&counts.label));
            (SampleDesign { design, is_counts: true, has_zero_weights: false, name, method, doubt: None }, vec![note])
        }
    }
}

/// The forms would otherwise be shown as calls.
fn as_statement(site: &Site, error: Diagnostic) -> Diagnostic {
    if !matches!(error.code, Code::UnknownArgument | Code::WrongArguments) {
        return error;
    }
    if site.written.iter().any(|given| given.name.as_deref() == Some("fpc")) {
        return error.help(
            "There is no correction for sampling a large share of a population. Leave it out, which makes the standard \
             errors somewhat too large.",
        );
    }
    error.help(
        "`design` takes any of `weight=`, `cluster=` and `strata=`; or `weight=` with `replicates=` and `method=`; or \
         `weight=` with `zones=` and `half=`; or `counts=` alone.",
    )
}

/// A design, and the sentences that confirm it.
struct Described;

impl Output for Described {
    type Rust = (SampleDesign, Vec<Prose>);
    const NAME: &'static str = "Design";

    fn ty(call: &CallTypes) -> Result<Type, Fault> {
        if call.rows.as_ref().is_some_and(|rows| rows.filter.is_some() || rows.is_trimmed) {
            let message = "A design describes all the rows of the table, so its columns can't leave any out.";
            return Err(Fault::new(Code::Design, message)
                .help("Choose the rows after the `design` line, with `where` or `keep`."));
        }
        Ok(Type::Record(Arc::new(RecordType::new(&DESIGN, call)?)))
    }

    fn outcome((design, notes): Self::Rust) -> Result<Outcome, Fault> {
        Ok(Outcome { notes, ..Value::Record(Arc::new(design)).into() })
    }
}

type Weight<'a> = Option<(&'a Scores, Arc<Vec<f64>>)>;

/// `name` and `errors` tell of the part of the design that gives the errors.
fn described(
    weight: Weight,
    sampled: Sampled,
    name: Prose,
    errors: Prose,
    table: &CurrentRows,
) -> (SampleDesign, Vec<Prose>) {
    let by = weight.as_ref().map(|(weight, _)| text!("weighted by {}", spoken(&weight.label)));
    let zeros =
        weight.as_ref().map_or(0, |(weight, _)| weight.iter().filter(|&&weight| weight == 0.0).count());
    let name = Prose::joined(by.iter().cloned().chain([name]), ", ");
    let mut notes = vec![text!(
        "⟦From here on, statistics of these {} allow for the design: {name}.⟧",
        counted(table.rows.count(), "row")
    )];
    notes.extend((zeros > 0).then(|| {
        text!(
            "{} {} a weight of 0, and so {} in none of them.",
            counted(zeros, "row"),
            agree(zeros, "has", "have"),
            agree(zeros, "counts", "count")
        )
    }));
    // A paper on several samples must say which each design is of.
    let weighting = match (&table.name, by) {
        (Some(table), Some(by)) => Some(text!("The cases of `{table}` were {by}.")),
        (Some(table), None) => Some(text!("The cases of `{table}` were not weighted.")),
        (None, by) => by.map(|by| text!("The cases were {by}.")),
    };
    let method = Prose::joined(weighting.into_iter().chain([errors]), " ");
    let design = Arc::new(Design { weights: weight.map(|(_, weights)| weights), sampled });
    (SampleDesign { design, is_counts: false, has_zero_weights: zeros > 0, name, method, doubt: None }, notes)
}

/// The places of the rows that share their values in all of `variables`, none of which may be missing.
fn groups(variables: &[&Items], rows: &Rows) -> Result<Groups, Fault> {
    let columns = || variables.iter().flat_map(|own| own.names.iter().zip(&own.columns));
    if let Some((name, cells)) = columns().find(|(_, cells)| cells.missing_count() > 0) {
        let row = rows.number(cells.present().iter().position(|is_there| !is_there).unwrap_or(0));
        let message = format!("`{name}` is missing in row {row}, so the design has no place for that row.");
        return Err(Fault::new(Code::Design, message)
            .help("Fill it in, or remove such rows with `drop` before the `design` line."));
    }
    Ok(Groups::of(&Vec::from_iter(columns().map(|(_, cells)| cells.clone())), usize::MAX)
        .expect("any number of groups will do"))
}

/// For each position in the table, the number that its group is given.
fn numbered(groups: &Groups, rows: &Rows, number: impl Fn(usize) -> u32) -> Vec<u32> {
    let mut of_row = vec![0; rows.total()];
    for group in 0..groups.count() {
        groups.members(group).iter().for_each(|&place| of_row[rows.position(place as usize)] = number(group));
    }
    of_row
}

/// A cluster is known by its stratum too, since many files number the clusters of each stratum from 1.
fn in_clusters(
    weight: Weight,
    cluster: Option<Items>,
    strata: Option<Items>,
    table: &CurrentRows,
) -> Result<(SampleDesign, Vec<Prose>), Fault> {
    let rows = &table.rows;
    let of_strata = strata.as_ref().map(|strata| groups(&[strata], rows)).transpose()?;
    let all = Vec::from_iter(0..rows.count() as u32);
    let members = match &of_strata {
        Some(groups) => Vec::from_iter((0..groups.count()).map(|stratum| groups.members(stratum))),
        None => vec![&all[..]],
    };
    let mut of_row = match &cluster {
        Some(cluster) => {
            numbered(&groups(&Vec::from_iter(strata.iter().chain([cluster])), rows)?, rows, |cluster| {
                cluster as u32
            })
        }
        None => vec![0; rows.total()],
    };
    if cluster.is_none() {
        members
            .iter()
            .copied()
            .flatten()
            .zip(0..)
            .for_each(|(&place, own)| of_row[rows.position(place as usize)] = own);
    }
    let end = |places: &&[u32]| {
        places.iter().map(|&place| of_row[rows.position(place as usize)] + 1).max().unwrap_or(0)
    };
    let starts = Vec::from_iter([0].into_iter().chain(members.iter().map(end)));
    let lonely = Vec::from_iter(
        members
            .iter()
            .zip(starts.windows(2))
            .filter(|(_, ends)| ends[1] - ends[0] < 2)
            .map(|(places, _)| *places),
    );
    if !lonely.is_empty() {
        return Err(too_few_clusters(
            &lonely,
            strata.as_ref(),
            if cluster.is_some() { "cluster" } else { "row" },
        ));
    }
    let clusters = Clusters { of_row: Some(of_row), starts };
    let inside =
        strata.map(|_| format!("{} {}", count(members.len()), agree(members.len(), "stratum", "strata")));
    let parts = Vec::from_iter(
        cluster.as_ref().map(|_| counted(clusters.count(), "cluster")).into_iter().chain(inside),
    );
    let name = if parts.is_empty() { Prose::default() } else { text!("in {}", parts.join(" and ")) };
    let unit = if cluster.is_some() { "cluster" } else { "case" };
    let method = match clusters.are_many() {
        true => "Taylor's linearisation (Binder, 1983)".into(),
        false => format!("the jackknife, which left out one {unit} at a time"),
    };
    let sample = if parts.is_empty() { Prose::default() } else { text!("The sample was drawn {name}. ") };
    Ok(described(
        weight,
        Sampled::InClusters(clusters),
        name,
        text!("{sample}Standard errors came from {method}."),
        table,
    ))
}

fn too_few_clusters(lonely: &[&[u32]], strata: Option<&Items>, unit: &str) -> Fault {
    let Some(strata) = strata.filter(|_| !lonely[0].is_empty()) else {
        return Fault::new(
            Code::Design,
            format!("A sampling error needs at least two {unit}s, and this table has fewer."),
        );
    };
    let name = |places: &&[u32]| {
        let key = |(name, cells): (&Arc<str>, &Cells)| {
            format!("{name} = {}", literal(&cells.get(places[0] as usize)))
        };
        strata.names.iter().zip(&strata.columns).map(key).collect::<Vec<_>>().join(" with ")
    };
    let message = format!(
        "There is only one {unit} in the {} {}, so nothing shows how {unit}s vary there.",
        agree(lonely.len(), "stratum", "strata"),
        some_of(lonely.iter().map(name), 5)
    );
    Fault::new(Code::Design, message).help(
        "Join each such stratum to a similar one, as in `strata=if region == 5 then 4 else region`. Leaving out `strata=` also works if every cluster has a number of its own, and mostly makes the errors a little too large. If it comes from removing rows, put the `design` line before the `keep` or `drop`.",
    )
}
