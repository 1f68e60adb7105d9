//! A result under its author's own title.

use crate::library::prelude::*;
use crate::text::Span;
use crate::value::Outcome;

builtins! {
    /// A result, a table or a plot with a title of your own, and perhaps a note.
    ///
    /// A report sets the title above the table or figure, and the note below it. Nothing else changes, so the fields
    /// are those of the result. Put any `where` or `by` inside the parentheses.
    #[search("title", "caption", "table title", "table note", "footnote", "figure caption")]
    #[related(describe, plot)]
    #[example("titled(describe([12, 15, 11, 18, 14]), \"Scores at Intake\", note=\"The data are invented.\")")]
    #[noun("titled result")]
    #[unweighted]
    titled {
        fn(
            /// What gets the title.
            result: Anything,
            /// The title, as it is to be printed.
            title: Text,
            /// What a reader needs to know to understand the table or figure.
            note: Option<Text>,
        ) -> Anything {
            let title = title.trim().to_string();
            if title.is_empty() {
                return Err(Fault::undefined("A title can't be empty."));
            }
            let result = match result.value.as_plot() {
                Some(plot) => Plot::outcome(Plot { title: title.clone(), ..plot.clone() })?,
                None => result,
            };
            Outcome { report: Some(Arc::new(Titled { result: result.clone(), title, note })), ..result }
        }
    }
}

/// A value with its report, both as a parameter and as an output.
struct Anything;

impl Param for Anything {
    type Rust = Outcome;
    const SPEC: Spec = Spec::of(Accepts::Anything);

    fn take(argument: Argument) -> Result<Outcome, Fault> {
        Ok(Outcome { report: argument.report, ..argument.value.into() })
    }
}

impl Output for Anything {
    type Rust = Outcome;
    const NAME: &'static str = "Value";
    const IS_SETTLED: bool = false;

    fn ty(call: &CallTypes) -> Result<Type, Fault> {
        Ok(call.ty("result").clone())
    }

    fn outcome(outcome: Outcome) -> Result<Outcome, Fault> {
        Ok(outcome)
    }
}

struct Titled {
    result: Outcome,
    title: String,
    note: Option<Arc<str>>,
}

impl Report for Titled {
    fn report(&self, page: &mut Page) {
        self.result.show(page);
        // A plot draws its own title.
        page.title = Some(self.title.clone()).filter(|_| self.result.value.as_plot().is_none());
        let note = self.note.as_deref().map(str::trim).filter(|note| !note.is_empty());
        page.notes.splice(..0, note.map(|note| Span::Plain(note.into()).into()));
    }

    fn explain(&self, page: &mut Page) {
        self.result.explain(page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        self.result.report.as_ref()?.apa(digits)
    }

    fn apa_sentences(&self, digits: Digits) -> Vec<Prose> {
        self.result.report.iter().flat_map(|report| report.apa_sentences(digits)).collect()
    }
}
