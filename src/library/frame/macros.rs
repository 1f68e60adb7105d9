//! The macros that built-ins, results, tables and parameter types are declared with.

/// Declares the built-ins of one file, as `pub fn declared() -> Vec<Builtin>`.
///
/// A built-in is its doc comment, its attributes (`noun`, `formula`, `search`, `related`, `example`, `advice`, `unweighted`, `shortcut`, `costly`) and one
/// or more forms. A form's parameter types are [`Param`](super::Param)s and its result type is an
/// [`Output`](super::Output); its body sees and gives their plain Rust values, and may use `?` or return `Err`.
/// `fn each(...)` also takes columns for numbers. `-> T as f` computes the result's type with `f`.
macro_rules! builtins {
    ($(
        $(#[$($attribute:tt)*])*
        $name:ident {$(
            $(#[doc = $form_doc:literal])*
            fn $($each:ident)? (
                $($(#[doc = $doc:literal])* $parameter:ident: $ty:ty $(= $default:literal)?),* $(,)?
            ) -> $output:ty $(as $typer:path)? $body:block
        )+}
    )*) => {
        pub fn declared() -> Vec<$crate::library::frame::Builtin> {
            use $crate::library::frame::*;
            vec![$({
                let mut builtin = Builtin { name: stringify!($name), ..Builtin::default() };
                $(attribute!(builtin, $($attribute)*);)*
                builtin.forms = vec![$({
                    #[allow(clippy::too_many_arguments, unused_braces)]
                    fn body($($parameter: <$ty as Param>::Rust),*)
                        -> Result<<$output as Output>::Rust, $crate::diagnostic::Fault> { Ok($body) }
                    Form {
                        doc: concat!($($form_doc),*).trim(),
                        parameters: vec![$(Parameter {
                            name: stringify!($parameter).trim_start_matches("r#"),
                            doc: Some(concat!($($doc),*).trim()).filter(|doc| !doc.is_empty()).unwrap_or(<$ty as Param>::DOC),
                            spec: <$ty as Param>::SPEC,
                            default: first!($(Some(Literal::cell($default)),)? <$ty as Param>::default()),
                        }),*],
                        each: !stringify!($($each)?).is_empty(),
                        is_for_design: false,
                        is_replicated: <$output as Output>::IS_REPLICATED,
                        result_name: <$output as Output>::NAME,
                        result: <$output as Output>::DECLARATION,
                        ty: first!($($typer,)? <$output as Output>::ty),
                        run: |call| form_body!($($each)? (call, body, $output, $($parameter: $ty),*)),
                    }
                }),+];
                builtin
            }),*]
        }
    };
}

macro_rules! attribute {
    ($builtin:ident, doc = $line:literal) => { $builtin.doc.push($line) };
    ($builtin:ident, noun($words:literal $(, $parameter:ident = $thing:literal)?)) => {
        let counts = first!($(Some((stringify!($parameter), $thing)),)? None);
        $builtin.noun = Some($crate::text::Noun { words: $words, counts })
    };
    ($builtin:ident, formula($formula:literal)) => { $builtin.formulas.push($formula) };
    ($builtin:ident, example($($line:literal),+ $(,)?)) => { $builtin.examples.push(concat!($($line, "\n"),+).trim_end()) };
    ($builtin:ident, search($($term:literal),+ $(,)?)) => { $builtin.search.extend([$($term),+]) };
    ($builtin:ident, related($($name:ident),+ $(,)?)) => { $builtin.related.extend([$(stringify!($name)),+]) };
    ($builtin:ident, unweighted) => { $builtin.is_unweighted = true };
    ($builtin:ident, costly) => { $builtin.is_costly = true };
    ($builtin:ident, counts_rows) => { $builtin.counts_rows = true };
    ($builtin:ident, shortcut(|$x:ident $(, $setting:ident: $ty:ty)*| $headline:expr)) => {
        $builtin.shortcut = Some(|_site| {
            $(let $setting = _site.setting::<$ty>(stringify!($setting))?;)*
            Some(Box::new(move |$x: &[f64]| $headline))
        })
    };
    ($builtin:ident, advice($advise:path)) => { $builtin.advice.push($advise) };
}

macro_rules! form_body {
    (($call:ident, $body:ident, $output:ty, $($parameter:ident: $ty:ty),*)) => {
        settled_outcome::<$output>($body($($call.take::<$ty>()?),*)?)
    };
    (each ($call:ident, $body:ident, $output:ty, $($parameter:ident: $ty:ty),*)) => {
        if $call.has_rows() {
            $(let $parameter = $call.lane::<$ty>()?;)*
            $call.each_row::<$output>(move |row| {
                $(let Some($parameter) = $parameter.at(row) else { return Ok(None) };)*
                $body($($parameter),*).map(Some)
            })
        } else {
            form_body!(($call, $body, $output, $($parameter: $ty),*))
        }
    };
}

/// The first of its arguments, for a part of a declaration that has a default.
macro_rules! first {
    ($first:expr $(, $rest:expr)*) => {
        $first
    };
}

/// Makes a struct that implements `Report` a result, with fields that are computed when they are asked for.
///
/// `Name(it): Estimate` adds the fields of an estimate, and needs `Estimator`. `as "Shown"` is the name that users
/// see. `field["other name"]: Type as f = expression` is a field; `value` is the headline. `#[pictured]` after
/// the doc comment lets `plot` take it, and needs `Pictured`.
macro_rules! result {
    (
        $(#[doc = $about:literal])+
        $(#[$pictured:ident])?
        $name:ident $(($it:ident))? $(as $shown:literal)? $(: $estimate:ident)? $({$(
            $(#[doc = $doc:literal])+
            $field:ident $([$($search:literal),+])?: $ty:ty $(as $typer:path)? = $get:expr
        ),* $(,)?})?
    ) => {
        const _: () = {
            use std::sync::Arc;
            use $crate::diagnostic::Fault;
            use $crate::library::frame::*;
            use $crate::value::{CallTypes, Declaration, Estimator, Outcome, Record, RecordType, Type, Value};

            static DECLARED: Declaration = Declaration {
                name: <$name as Output>::NAME,
                about: concat!($($about),+).trim_ascii(),
                base: first!($(Some($estimate::DECLARATION),)? None),
                plot: first!($(result!(@$pictured $name),)? None),
                fields: result!(@fields $name ($($it)?) $($(
                    [$($doc)+] $field [$($($search)+)?] $ty, [$($typer)?] $get;
                )*)?),
            };

            impl Record for $name {
                fn declaration(&self) -> &'static Declaration {
                    &DECLARED
                }

                fn as_estimate(&self) -> Option<&(dyn Estimator + 'static)> {
                    first!($($estimate::of(self),)? None)
                }
            }

            impl Output for $name {
                type Rust = Self;
                const NAME: &'static str = first!($($shown,)? stringify!($name));
                const DECLARATION: Option<&'static Declaration> = Some(&DECLARED);

                fn ty(call: &CallTypes) -> Result<Type, Fault> {
                    Ok(Type::Record(Arc::new(RecordType::new(&DECLARED, call)?)))
                }

                fn outcome(result: Self) -> Result<Outcome, Fault> {
                    Ok(Value::Record(Arc::new(result)).into())
                }

                fn headline(result: Self) -> Result<f64, Fault> {
                    headline_of(&result)
                }
            }

            impl Param for $name {
                type Rust = Given<Self>;
                const SPEC: Spec = Spec::of(Accepts::Result(&DECLARED));

                fn take(argument: Argument) -> Result<Self::Rust, Fault> {
                    Ok(Given::new(argument))
                }
            }
        };
    };
    (@pictured $name:ident) => { Some(|record| Pictured::plot(record.downcast::<$name>())) };
    (@fields $name:ident ()) => { &[] };
    (@fields $name:ident ($it:ident) $(
        [$($doc:literal)+] $field:ident [$($search:literal)*] $ty:ty, [$($typer:path)?] $get:expr;
    )*) => {
        &[$($crate::value::Field {
            name: match stringify!($field).as_bytes() {
                [b'r', b'#', ..] => stringify!($field).split_at(2).1,
                _ => stringify!($field),
            },
            about: concat!($($doc),+).trim_ascii(),
            search: &[$($search),*],
            notation: <$ty as Output>::NOTATION,
            ty: first!($($typer,)? <$ty as Output>::ty),
            get: |record| {
                let $it = record.downcast::<$name>();
                Ok(settled_outcome::<$ty>($get)?.value)
            },
        }),*]
    };
}

/// Declares the row of a table with fixed columns. `TableOf<Row>` is then an output, given as a `Vec<Row>`.
macro_rules! rows {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident { $($column:ident: $ty:ty),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone)]
        $visibility struct $name { $(pub $column: <$ty as $crate::library::frame::Output>::Rust),+ }

        impl $crate::library::frame::Row for $name {
            const COLUMNS: &[(&str, $crate::data::Kind, $crate::data::Notation)] = &[$((
                stringify!($column),
                <$ty as $crate::library::frame::Scalar>::KIND,
                <$ty as $crate::library::frame::Output>::NOTATION,
            )),+];

            fn cells(self) -> Vec<$crate::data::Cell> {
                vec![$(<$ty as $crate::library::frame::Scalar>::cell(self.$column)),+]
            }
        }
    };
}

/// Declares an enum whose values are given as words, such as `deletion="pairwise"`.
macro_rules! choice {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name { $($variant),+ }

        impl $name {
            #[allow(dead_code)]
            pub const ALL: [Self; [$($word),+].len()] = [$(Self::$variant),+];

            /// As it is typed.
            #[allow(dead_code)]
            pub fn word(self) -> &'static str {
                [$($word),+][self as usize]
            }
        }

        const _: () = {
            use $crate::library::frame::*;

            impl Param for $name {
                type Rust = Self;
                const SPEC: Spec = Spec::of(Accepts::Choice(|| vec![$($word),+])).named();

                fn take(argument: Argument) -> Result<Self, $crate::diagnostic::Fault> {
                    Ok([$(Self::$variant),+][argument.choice(&[$($word),+])])
                }
            }
        };
    };
}

/// Declares kinds of number, each with its Rust type, its domain as a parameter and its notation as an output.
macro_rules! numbers {
    ($($(#[$meta:meta])* $visibility:vis $name:ident($rust:ty, $notation:ident) = $domain:expr;)*) => {$(
        $(#[$meta])*
        $visibility struct $name;

        const _: () = {
            use $crate::data::{Cell, Kind, Notation};
            use $crate::diagnostic::Fault;
            use $crate::library::frame::*;

            impl Figure for $name {
                const DOMAIN: Domain = $domain;
            }

            impl Param for $name {
                type Rust = $rust;
                const SPEC: Spec = Spec::of(Accepts::Number(Self::DOMAIN));

                fn take(argument: Argument) -> Result<$rust, Fault> {
                    Ok(Numeric::from_number(argument.cell().number()))
                }

                #[inline]
                fn from_number(number: f64) -> Option<$rust> {
                    Self::DOMAIN.contains(number).then(|| Numeric::from_number(number))
                }
            }

            impl Output for $name {
                type Rust = $rust;
                const NAME: &'static str = "Number";
                const NOTATION: Notation = Notation::$notation;

                fn ty(_: &$crate::value::CallTypes) -> Result<$crate::value::Type, Fault> {
                    Ok($crate::value::Type::NUMBER)
                }

                fn outcome(number: $rust) -> Result<$crate::value::Outcome, Fault> {
                    Ok($crate::value::defined(number.into_number())?.into())
                }

                #[inline]
                fn headline(number: $rust) -> Result<f64, Fault> {
                    Ok(number.into_number())
                }
            }

            impl Scalar for $name {
                const KIND: Kind = Kind::Number;

                fn cell(number: $rust) -> Cell {
                    Unsettled::<Number>::cell($crate::arithmetic::settled(number.into_number()))
                }
            }
        };
    )*};
}

pub(crate) use attribute;
pub(crate) use builtins;
pub(crate) use choice;
pub(crate) use first;
pub(crate) use form_body;
pub(crate) use numbers;
pub(crate) use result;
pub(crate) use rows;
