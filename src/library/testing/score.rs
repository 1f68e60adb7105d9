//! Scores people on items whose parameters are already known.

use super::bank::{Bank, Entry};
use super::link::for_a_link;
use super::phrases::MOST_NAMED;
use crate::data::{Labels, MISSING_BYTE};
use crate::diagnostic::nearest;
use crate::library::prelude::*;
use crate::library::reliability::suggestion::{column, source};
use crate::stats::bank::{Answers, CodedItem};
use crate::value::show::spelled;

choice! {
    pub enum Method { Eap = "eap", Wle = "wle" }
}

builtins! {
    /// Each person's level on the trait, from items whose parameters are already known.
    ///
    /// Use it to score new people on the scale of an earlier `irt`. Items are matched by name, and may be any of the
    /// bank's. A missing answer is skipped, and doesn't count as wrong.
    ///
    /// `"eap"` is the mean of the person's posterior (Bock and Mislevy, 1982), which leans toward the mean of the
    /// bank's population. `"wle"` is the weighted likelihood estimate (Warm, 1989), which uses only the person's own
    /// answers and is nearly unbiased. `lz` (Drasgow, Levine and Williams, 1985) is far below 0 for answers that are
    /// unlikely at the person's θ, as when someone fails easy items and passes hard ones.
    #[formula("EAP = ∫ θ L(θ) φ(θ) dθ / ∫ L(θ) φ(θ) dθ, where L is the likelihood of the answers")]
    #[formula("lz = (log L − its expected value) / its SD")]
    #[search("eap", "wle", "tam.wle", "pattern scoring", "ability estimate", "person fit", "personfit", "lz", "item bank")]
    #[related(irt, score_table, link, mark)]
    #[example(
        "let names = [\"q1\", \"q2\", \"q3\", \"q4\"]",
        "let bank = [item = names, a = [1, 2, 1.5, 1], b = [-1, -0.5, 0.5, 1]]",
        "let answers = [q1 = [1, 1, 0], q2 = [1, 0, 0], q3 = [1, 1, 0], q4 = [0, 0, 1]]",
        "score(answers, bank=bank)",
        "score(answers, bank=bank, method=\"wle\").theta",
    )]
    #[noun("trait estimates")]
    #[advice(for_a_key)]
    #[advice(for_a_fit)]
    #[advice(for_a_scale)]
    #[advice(for_a_link)]
    score {
        fn(
            /// The scored items, coded as they were when the bank was made.
            items: WithMissing<Items>,
            bank: Named<Bank>,
            /// How θ is estimated.
            method: Method = "eap",
        ) -> Scoring {
            Scoring::new(items, bank, method)?
        }
    }
}

fn for_a_key(site: &Site, error: Diagnostic) -> Diagnostic {
    let key = site.written.iter().find(|written| written.name.as_deref() == Some("key"));
    let (Some(key), [items]) = (key, &site.unnamed()[..]) else { return error };
    error
        .help("`score` estimates θ from a bank of items. `mark` scores answers against a key.")
        .fix(site.span, format!("mark({}, key={})", items.text, key.text))
}

/// `score_table` has a `scale=`, so it is tried here too.
fn for_a_scale(site: &Site, error: Diagnostic) -> Diagnostic {
    let has_scale = site.written.iter().any(|written| written.name.as_deref() == Some("scale"));
    match has_scale && error.code == Code::UnknownArgument {
        true => error.help(
            "`score` gives θ. Name its result, say `scored`, and rescale that: `500 + 100 * scored.theta` has the \
             standard error `100 * scored.se`.",
        ),
        false => error,
    }
}

fn for_a_fit(site: &Site, error: Diagnostic) -> Diagnostic {
    let [first] = site.unnamed()[..] else { return error };
    if !matches!(&first.ty, Type::Record(record) if record.declaration.name == "ItemResponseModel") {
        return error;
    }
    let error = error.help("The answers come first, and the fit goes in `bank=`. The people who were fitted have their scores in its `.theta`.");
    match &site.written[..] {
        [_, bank] if bank.name.as_deref() == Some("bank") && matches!(bank.ty, Type::Table(..)) => {
            error.fix(site.span, format!("score({}, bank={})", bank.text, first.text))
        }
        _ => error,
    }
}

result! {
    /// People's levels on the trait of a bank of items.
    #[pictured]
    Scoring(it) as "TraitScores" {
        /// Each person's level on the trait. It is missing for someone who answered nothing.
        theta["scores", "ability", "value"]: Column as PerRow::<Number>::ty = it.theta_column(),
        /// The standard error of each level: the SD of the posterior for `"eap"`, and 1 over the root of the
        /// information for `"wle"`.
        se["theta_se", "sem"]: Column as PerRow::<Number>::ty = it.column(it.ses()),
        /// How likely each person's answers are at their level, as a standard score. Below −1.64 is unusual.
        lz["zh", "fit"]: Column as PerRow::<Number>::ty = it.column(it.lzs()),
        /// The share of the variance of the trait among these people that the scores account for.
        reliability["rxx"]: Coefficient = it.reliability(),
        /// The number of items that were scored.
        k["n_items"]: Count = it.scored.len(),
        /// The number of people who answered any of them.
        n: Count = it.thetas.iter().filter(|theta| !theta.is_nan()).count(),
    }
}

pub struct Scoring {
    pub items: Items,
    pub bank: Bank,
    pub method: Method,
    pub scored: Vec<Scored>,
    /// For each row. NaN for someone who answered nothing.
    pub thetas: Arc<Vec<f64>>,
    /// The share of a true difference that the scores keep, if they are drawn toward the mean.
    pub shrunken_to: Option<f64>,
    ses: OnceLock<Arc<Vec<f64>>>,
    lzs: OnceLock<Arc<Vec<f64>>>,
}

/// A column of answers to an item that has parameters.
pub struct Scored {
    /// Among the columns that were given.
    pub place: usize,
    pub coded: CodedItem,
    answers: Arc<Vec<i8>>,
}

fn answers<'a>(scored: &'a [Scored], bank: &Bank) -> Answers<'a> {
    Answers::new(&Vec::from_iter(scored.iter().map(|own| (&own.coded, &own.answers[..]))), bank.population)
}

/// Any number that no byte holds becomes one that the item doesn't have either.
fn bytes(cells: &Cells, coded: &CodedItem) -> Arc<Vec<i8>> {
    if let Cells::Bytes(bytes) = cells {
        return bytes.clone();
    }
    let byte = |number: &f64| coded.codes.iter().copied().find(|&code| f64::from(code) == *number);
    Arc::new(cells.numbers().iter().map(|number| byte(number).unwrap_or(MISSING_BYTE)).collect())
}

fn not_in_bank(items: &Items, bank: &Bank, found: &[Option<&Entry>]) -> Option<Fault> {
    let lacking = Vec::from_iter(items.names.iter().zip(found).filter(|it| it.1.is_none()).map(|it| it.0));
    let is_free = |entry: &&Entry| !found.iter().flatten().any(|taken| taken.name == entry.name);
    let near = nearest(lacking.first()?, bank.entries.iter().filter(is_free).map(|entry| &*entry.name));
    let help = match near {
        _ if lacking.len() == found.len() => {
            let names = some_of(bank.entries.iter().map(|entry| code(&entry.name)), MOST_NAMED);
            format!("Items are matched by name, and the bank has {names}.")
        }
        Some(near) if lacking.len() == 1 => {
            format!("Items are matched by name. The nearest in the bank is `{near}`.")
        }
        _ if lacking.len() > MOST_NAMED => {
            "Give `score` only the columns of items that are in the bank.".into()
        }
        _ => format!(
            "To score the other items, give `without({}, [{}])`.",
            source(items),
            Vec::from_iter(lacking.iter().map(|name| spelled(name))).join(", ")
        ),
    };
    let names = some_of(lacking.iter().map(code), MOST_NAMED);
    let message =
        format!("The bank `{}` lacks {} {names}.", bank.label, agree(lacking.len(), "the item", "the items"));
    Some(Fault::new(Code::UnknownValue, message).help(help))
}

fn unknown_answer(items: &Items, bank: &Bank, own: &Scored) -> Option<Fault> {
    let (codes, numbers) = (&own.coded.codes, items.columns[own.place].numbers());
    let is_unknown = |number: &f64| !number.is_nan() && !codes.iter().any(|&code| f64::from(code) == *number);
    let case = numbers.iter().position(is_unknown)?;
    let (name, answer) = (&items.names[own.place], numbers[case]);
    let message = format!(
        "`{name}` is {} in row {}, but in the bank `{}` its answers are {}.",
        Digits::default().plain(answer),
        count(items.cases.row_number(case)),
        bank.label,
        some_of(codes.iter(), 2 * MOST_NAMED)
    );
    let lacks_zero = |cells: &Cells| !cells.numbers().contains(&0.0);
    let is_from_one = own.coded.lowest() == 0
        && extremes(&numbers) == Some((1.0, f64::from(own.coded.highest()) + 1.0))
        && items.columns.iter().all(lacks_zero);
    let is_one_scale = bank.items().all(|other| other.codes == *codes);
    let top = bank.items().map(|other| i32::from(other.highest())).max().unwrap_or(0);
    let is_on_scale =
        |other: &CodedItem| (f64::from(other.lowest())..=f64::from(other.highest())).contains(&answer);
    let help = if is_from_one && is_one_scale && bank.is_table && codes.len() > 2 {
        format!(
            "If the answers are numbered from 1, say so with `bank=[{}, lowest = 1, highest = {}]`.",
            bank.label,
            codes.len()
        )
    } else if is_from_one {
        format!(
            "If the answers are numbered from 1, subtract 1 from each with `recode({}, from=1..{}, to=0..{top})`.",
            source(items),
            top + 1
        )
    } else if codes.len() == 2 && answer.fract() == 0.0 && (2.0..7.0).contains(&answer) {
        format!(
            "If the numbers are options that people chose, score them first with `mark({}, key=...)`.",
            source(items)
        )
    } else if answer.fract() == 0.0 && bank.items().any(is_on_scale) {
        let nearest = codes.iter().min_by_key(|code| code.abs_diff(answer as i8)).unwrap_or(&codes[0]);
        let call = column(items, own.place).map_or(String::new(), |column| {
            let changed = format!("if {column} == {} then {nearest} else {column}", exact(answer));
            format!(", as in `[{}, {} = {changed}]`", source(items), spelled(name))
        });
        format!(
            "If nobody gave that answer when the bank was made, fit the item again with these people. Or count it as the \
             nearest answer, in this item alone{call}."
        )
    } else {
        format!(
            "If it stands for no answer, make it missing with `as_missing({}, {})`. If nobody gave it when the bank was \
             made, `recode` it as the nearest answer that the bank has.",
            source(items),
            exact(answer)
        )
    };
    Some(Fault::new(Code::OutOfRange, message).help(help))
}

impl Scoring {
    fn new(items: Items, bank: Bank, method: Method) -> Result<Self, Fault> {
        let found = bank.find(&items.names);
        not_in_bank(&items, &bank, &found).map_or(Ok(()), Err)?;
        let of_column = |(place, entry): (usize, &&Entry)| {
            let coded = entry.coded.clone()?;
            Some(Scored { place, answers: bytes(&items.columns[place], &coded), coded })
        };
        let scored: Vec<Scored> = found.iter().flatten().enumerate().filter_map(of_column).collect();
        if scored.is_empty() {
            let message = format!(
                "None of the items in `{}` has parameters in the bank `{}`.",
                items.label, bank.label
            );
            return Err(Fault::undefined(message));
        }
        let given = answers(&scored, &bank);
        for (own, answered) in scored.iter().zip(given.answered()) {
            if answered < own.answers.len()
                && answered + items.columns[own.place].missing_count() < own.answers.len()
            {
                unknown_answer(&items, &bank, own).map_or(Ok(()), Err)?;
            }
        }
        if given.answered().all(|answered| answered == 0) {
            return Err(Fault::undefined(format!("There are no answers in `{}` to score.", items.label)));
        }
        let eap = given.eap();
        let (thetas, shrunken_to) = match method {
            Method::Eap => (eap.thetas, Some(1.0 - eap.error_share)),
            Method::Wle => (given.wle(&eap.thetas), None),
        };
        let (ses, lzs) = Default::default();
        Ok(Self { items, bank, method, scored, thetas: Arc::new(thetas), shrunken_to, ses, lzs })
    }

    pub fn answers(&self) -> Answers<'_> {
        answers(&self.scored, &self.bank)
    }

    pub fn ses(&self) -> &Arc<Vec<f64>> {
        self.ses.get_or_init(|| match self.method {
            Method::Eap => self.answers().posterior_sds().into(),
            Method::Wle => self.answers().sem(&self.thetas).into(),
        })
    }

    pub fn lzs(&self) -> &Arc<Vec<f64>> {
        self.lzs.get_or_init(|| self.answers().lz(&self.thetas).into())
    }

    fn column(&self, figures: &Arc<Vec<f64>>) -> Column {
        Column::on(self.items.cases.rows().clone(), Cells::Numbers(figures.clone()))
    }

    fn theta_column(&self) -> Column {
        self.column(&self.thetas)
            .labelled(Labels { shrunken_to: self.shrunken_to, ..Labels::default() }.shared())
    }

    /// The variance of EAP scores falls short of the trait's by their error, and that of WLE scores exceeds it by theirs.
    pub fn reliability(&self) -> f64 {
        let (thetas, ses) = (present(&self.thetas), present(self.ses()));
        let error = ses.iter().map(|se| se * se).sum::<f64>() / ses.len() as f64;
        match (self.method, Moments::of(&thetas).settled().variance(Divisor::NMinusOne)) {
            (_, 0.0) => f64::NAN,
            (Method::Eap, variance) => variance / (variance + error),
            (Method::Wle, variance) => (1.0 - error / variance).clamp(0.0, 1.0),
        }
    }
}

pub fn present(figures: &[f64]) -> Vec<f64> {
    figures.iter().copied().filter(|figure| !figure.is_nan()).collect()
}
