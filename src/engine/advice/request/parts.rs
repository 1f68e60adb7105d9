//! Gives each meaning of a line its part in the request. A meaning that is left over spoils the whole.

use super::conditions::{Condition, Test, condition};
use super::meaning::{Column, Meaning, Role};
use super::phrases::is_test;
use super::words::key;
use crate::library::frame::Builtin;
use crate::library::{TOPICS, known_as};

#[derive(Clone, Debug)]
pub struct Operand {
    pub column: Column,
    pub role: Role,
}

/// Whatever a call takes besides its columns.
#[derive(Clone, Debug)]
pub enum Setting {
    Number(String),
    Percent(String),
    Choice(&'static str),
    /// A parameter and the code of its argument.
    Named(&'static str, String),
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub condition: Condition,
    /// Whether "or" joins it to the one before.
    pub is_alternative: bool,
    /// Whether a word such as "where" comes before it.
    pub is_announced: bool,
}

/// A function, as any of the built-ins that go by its name.
pub type Function = Vec<&'static Builtin>;

#[derive(Clone, Debug, Default)]
pub struct Parts {
    /// The outermost comes first.
    pub functions: Vec<Function>,
    /// Whether the functions are asked for side by side, as in "mean and sd".
    pub are_separate: bool,
    pub operands: Vec<Operand>,
    pub settings: Vec<Setting>,
    pub clauses: Vec<Clause>,
    /// Whether each call may have only one column.
    pub takes_one_column: bool,
    pub verb: Option<&'static str>,
    /// Whether the line asks to see something, or names the table.
    pub shows: bool,
    /// Whether "and" or a comma lists things in it.
    pub has_list: bool,
}

impl Parts {
    pub fn of(meanings: &[Meaning]) -> Option<Self> {
        use Meaning::*;
        let meanings = combined(meanings)?;
        let named: Vec<_> = meanings
            .iter()
            .filter_map(|meaning| if let Column(column) = meaning { Some(column) } else { None })
            .collect();
        let (mut parts, mut role, mut rest) = (Self::default(), self::Role::Plain, &meanings[..]);
        let (mut previous, mut is_predictor_first) = (&Break, false);
        while let [first, after @ ..] = rest {
            let earlier = parts.clauses.last().map(|clause| &clause.condition);
            if let Some((condition, after)) = condition(rest, earlier, &named) {
                parts.add_condition(condition, previous);
                (previous, rest) = (&Filler, after);
                continue;
            }
            if matches!(previous, Where | Or) && !matches!(first, Open | Comparison("==")) {
                return None;
            }
            rest = after;
            match first {
                Functions(function) => {
                    parts.add_function(function, previous)?;
                    role = self::Role::Plain;
                }
                Column(column) => {
                    // In "by school, the mean of math", the groups end at the first column that can't make any.
                    let has_groups = parts.operands.iter().any(|operand| operand.role == self::Role::Group);
                    if role == self::Role::Group && has_groups && column.groups.is_none() {
                        role = self::Role::Plain;
                    }
                    parts.add_operand(column, role);
                    // SPSS wants the codes of the two groups, which say nothing if there are no others.
                    if let (Some(2), [Open, Number(_), Number(_), Close, after @ ..]) = (column.groups, rest)
                    {
                        rest = after;
                    }
                }
                Parameter(name) => rest = parts.add_argument(name, rest),
                Argument(name, value) => parts.set(name, value),
                Number(number) => parts.settings.push(Setting::Number(number.clone())),
                Percent(share) => parts.settings.push(Setting::Percent(share.clone())),
                Choice(choice) => parts.settings.push(Setting::Choice(choice)),
                Role(new) => role = *new,
                Predicts => {
                    parts.operands.iter_mut().for_each(|operand| operand.role = self::Role::Predictor)
                }
                PredictorFirst => is_predictor_first = true,
                OneColumn => parts.takes_one_column = true,
                Verb(verb) => parts.verb = Some(verb),
                Show | Table => parts.shows = true,
                Close | Break => role = self::Role::Plain,
                // Only an `=` that follows a label, as in `GROUPS=sex`, compares nothing.
                Comparison("==") if !matches!(previous, Column(_) | Number(_) | Close | Filler) => continue,
                Open if matches!(previous, Where | Or) => continue,
                // Brackets that held only a filler, as in `SCATTERPLOT(BIVAR)=`.
                Open if let [Close, after @ ..] = rest => {
                    rest = after;
                    continue;
                }
                Arithmetic("+") if role == self::Role::Predictor => {}
                Comma | And => parts.has_list = true,
                Open | Or | Where | Method | Then => {}
                _ => return None,
            }
            previous = first;
        }
        if is_predictor_first {
            parts.operands.first_mut()?.role = self::Role::Predictor;
        }
        let is_finished = !matches!(previous, Where | Or | Method | Role(self::Role::Group));
        // Without their brackets, `and` and `or` could mean something else.
        let alternatives = parts.clauses.iter().filter(|clause| clause.is_alternative).count();
        (is_finished && (alternatives == 0 || alternatives + 1 == parts.clauses.len())).then_some(parts)
    }

    /// "The average of pre and post" is two means, unless it is to be a new column. Then it is each person's mean, which
    /// R calls `rowMeans`.
    pub fn choose_direction(&mut self, makes_column: bool) {
        for function in &mut self.functions {
            let across: Function =
                function.iter().flat_map(|down| known_as(&format!("row {}s", down.name))).collect();
            if makes_column {
                function.extend(across);
            } else if self.operands.len() > 1 {
                function.retain(|own| across.iter().all(|other| other.name != own.name));
            }
        }
    }

    fn add_operand(&mut self, column: &Column, role: Role) {
        match self.operands.iter_mut().find(|operand| operand.column == *column) {
            Some(operand) if role != Role::Plain => operand.role = role,
            Some(_) => {}
            None => self.operands.push(Operand { column: column.clone(), role }),
        }
    }

    fn add_condition(&mut self, mut condition: Condition, previous: &Meaning) {
        let is_alternative = matches!(previous, Meaning::Or);
        // Two values of one column, which no row can have at once, are groups to compare.
        let earlier = self.clauses.pop_if(|earlier| {
            let is_value = |it: &Condition| matches!(it.test, Test::Among { .. }) && !it.is_negated;
            earlier.condition.column == condition.column
                && is_value(&earlier.condition)
                && is_value(&condition)
        });
        if let (Some(Test::Among { texts: earlier, .. }), Test::Among { texts, are_contrasted }) =
            (earlier.as_ref().map(|earlier| &earlier.condition.test), &mut condition.test)
        {
            texts.retain(|text| !earlier.contains(text));
            texts.splice(0..0, earlier.clone());
            *are_contrasted = !is_alternative && texts.len() > 1;
        }
        if let Test::Among { texts, are_contrasted } = &condition.test {
            let is_everyone = Some(texts.len()) == condition.column.groups && !condition.is_negated;
            if (*are_contrasted && !condition.is_negated) || is_everyone {
                self.add_operand(&condition.column, Role::Group);
            }
            if is_everyone {
                return;
            }
        }
        let is_announced = matches!(previous, Meaning::Where);
        self.clauses.push(
            earlier
                .map_or(Clause { condition: condition.clone(), is_alternative, is_announced }, |earlier| {
                    Clause { condition, ..earlier }
                }),
        );
    }

    fn add_function(&mut self, function: &Function, previous: &Meaning) -> Option<()> {
        let is_separate = matches!(previous, Meaning::And | Meaning::Comma) && self.operands.is_empty();
        // In "z of 31 with mean 22", the second name is a parameter's.
        let follows_number = self.settings.iter().any(|setting| matches!(setting, Setting::Number(_)));
        let is_shared = |own: &&Builtin| function.iter().any(|it| it.name == own.name);
        if let Some(same) = self.functions.iter_mut().find(|earlier| earlier.iter().any(is_shared)) {
            same.retain(is_shared);
            return Some(());
        }
        let Some(last) = self.functions.last_mut() else {
            self.functions.push(function.clone());
            return Some(());
        };
        let (narrower, wider) = (kinds_of(function, last), kinds_of(last, function));
        if follows_number {
            return None;
        } else if is_separate || self.are_separate {
            self.are_separate = is_separate.then_some(true)?;
            self.functions.push(function.clone());
        } else if matches!(previous, Meaning::Method) {
            *last = function.clone();
        } else if !narrower.is_empty() || !wider.is_empty() {
            *last = if narrower.is_empty() { wider } else { narrower };
        } else if matches!(previous, Meaning::Then) {
            self.functions.insert(0, function.clone());
        } else {
            // A function after a column applies to only some of them, which a request can't say.
            self.operands.iter().all(|operand| operand.role == Role::Group).then_some(())?;
            self.functions.push(function.clone());
        }
        Some(())
    }

    /// Takes the argument of a parameter from the start of `rest`, and gives what is left.
    fn add_argument<'a>(&mut self, name: &'static str, rest: &'a [Meaning]) -> &'a [Meaning] {
        use Meaning::*;
        let value = |meaning: &Meaning| match meaning {
            Number(code) | Percent(code) | Text(code) => Some(code.clone()),
            Column(column) => Some(column.code.to_string()),
            Truth(truth) => Some(truth.to_string()),
            Choice(choice) => Some(format!("\"{choice}\"")),
            _ => None,
        };
        let (value, rest) = match rest {
            [Comparison("=="), given, rest @ ..] if let Some(value) = value(given) => (value, rest),
            [Number(number), rest @ ..] => (number.clone(), rest),
            _ => ("true".into(), rest),
        };
        self.set(name, &value);
        rest
    }

    fn set(&mut self, name: &'static str, value: &str) {
        let is_same = |setting: &Setting| matches!(setting, Setting::Named(own, given) if *own == name && given == value);
        if !self.settings.iter().any(is_same) {
            self.settings.push(Setting::Named(name, value.into()));
        }
    }
}

/// Those of `functions` that are a kind of `general`, as `spearman` is a kind of correlation.
fn kinds_of(functions: &Function, general: &Function) -> Function {
    let general = general[0];
    let is_its_name =
        |word: &str| general.search.iter().chain([&general.name]).any(|name| key(name) == key(word));
    let topic = TOPICS.iter().find(|topic| key(topic.title) == general.name);
    let is_kind = |function: &&Builtin| {
        let is_in_topic =
            topic.is_some_and(|topic| topic.builtins.iter().any(|own| own.name == function.name));
        let mut words = function
            .search
            .iter()
            .filter(|term| term.contains(' ') && !term.ends_with(" of"))
            .flat_map(|term| term.split(' '));
        is_in_topic || (is_test(function) && words.any(is_its_name))
    };
    functions.iter().copied().filter(is_kind).collect()
}

/// Without fillers, and with each range of columns and each run of arithmetic as one meaning.
fn combined(meanings: &[Meaning]) -> Option<Vec<Meaning>> {
    use Meaning::*;
    let mut done: Vec<Meaning> = vec![];
    let mut is_formula = false;
    // `anova` crosses its factors, which is what `*` asks for in a formula.
    let crosses =
        meanings.iter().any(|it| matches!(it, Functions(all) if all.iter().all(|own| own.name == "anova")));
    for meaning in meanings.iter().filter(|meaning| !matches!(meaning, Filler)) {
        is_formula |= matches!(meaning, Role(self::Role::Predictor));
        done.push(if is_formula && crosses && matches!(meaning, Arithmetic("*")) {
            Comma
        } else {
            meaning.clone()
        });
        let combined = match &done[..] {
            [.., Column(first), Range, Column(last)] => {
                Column(self::Column::computed(format!("{}..{}", first.code, last.code)))
            }
            // In a formula, `+` lists predictors, and the other signs are no arithmetic either.
            [.., Arithmetic("+"), _] if is_formula => continue,
            [.., Arithmetic(_), _] if is_formula => return None,
            [.., Number(left), Arithmetic(sign), Number(right)] => Number(format!("{left} {sign} {right}")),
            [.., left, Arithmetic(sign), right] => {
                Column(self::Column::computed(format!("{} {sign} {}", operand(left)?, operand(right)?)))
            }
            _ => continue,
        };
        done.splice(done.len() - 3.., [combined]);
    }
    Some(done)
}

fn operand(meaning: &Meaning) -> Option<&str> {
    match meaning {
        Meaning::Column(column) => Some(&column.code),
        Meaning::Number(number) => Some(number),
        _ => None,
    }
}
