//! Reads the scripts that a script includes.

use std::path::{Path, PathBuf};

use super::{DATA_FILES, Engine};
use crate::diagnostic::limits::{INCLUDES, SCRIPT_BYTES};
use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::syntax::in_quotes;
use crate::syntax::tree::{Meant, Statement, StatementKind, Words};

/// The reading of all that one script includes.
pub(super) struct Including<'a> {
    engine: &'a mut Engine,
    /// Of that script, as errors give it.
    name: &'a Path,
    /// The files that are being read, outermost first.
    open: Vec<PathBuf>,
    files_left: usize,
    bytes_left: usize,
}

impl<'a> Including<'a> {
    pub fn new(engine: &'a mut Engine, name: &'a str) -> Self {
        let name = Path::new(name);
        let open = Vec::from_iter(name.file_name().map(|own| engine.host.locate(&own.to_string_lossy())));
        Self { engine, name, open, files_left: INCLUDES, bytes_left: SCRIPT_BYTES }
    }

    /// Fills in each `include`, or gives it its error.
    pub fn resolve(&mut self, statements: &mut [Statement]) {
        for statement in statements {
            if let StatementKind::Include { path, statements } = &mut statement.kind {
                match self.read(path) {
                    Ok(included) => *statements = included.into(),
                    Err(error) => statement.errors.push(error),
                }
            }
        }
    }

    fn read(&mut self, path: &Words) -> Result<Vec<Statement>, Diagnostic> {
        let file = self.engine.host.locate(&path.text);
        let text = self.text_of(&file, path)?;
        let source = self.engine.sources.add(&self.name.with_file_name(&path.text).to_string_lossy(), &text);
        let statements = self.engine.statements_of(source, &text);
        let mut statements =
            Vec::from_iter(statements.into_iter().filter_map(|own| brought_in(own, &path.text)));
        self.open.push(file);
        self.resolve(&mut statements);
        self.open.pop();
        Ok(statements)
    }

    fn text_of(&mut self, file: &Path, path: &Words) -> Result<String, Diagnostic> {
        let (shown, host) = (&path.text, &self.engine.host);
        let refusal = |code, message: String| Diagnostic::new(code, path.span, message);
        if Path::new(shown)
            .extension()
            .is_some_and(|own| DATA_FILES.iter().any(|data| own.eq_ignore_ascii_case(data)))
        {
            return Err(refusal(
                Code::File,
                format!("`{shown}` is a data file, and `include` takes a script."),
            )
            .help(format!("To read data, write `load {}`.", in_quotes(shown))));
        }
        let bytes = host.open(file).and_then(|file| file.first_bytes(self.bytes_left as u64 + 1)).map_err(
            |error| {
                if error.kind() != std::io::ErrorKind::NotFound {
                    return refusal(Code::File, format!("`{shown}` can't be read: {error}."));
                }
                let names = host.list(file.parent().unwrap_or(file));
                let own = file.file_name().unwrap_or_default().to_string_lossy();
                let help = match nearest(&own, names.iter().map(String::as_str)) {
                    Some(near) => {
                        format!("Did you mean `{}`?", Path::new(shown).with_file_name(near).display())
                    }
                    None => "A path starts from the folder of the script that has it.".into(),
                };
                refusal(Code::File, format!("There is no file `{shown}`.")).help(help)
            },
        )?;
        if self.open.iter().any(|open| open == file) {
            return Err(refusal(Code::Recursion, format!("This would make `{shown}` include itself."))
                .help("Put what both scripts need in a third, and include that in each."));
        }
        let left = self.files_left.checked_sub(1).zip(self.bytes_left.checked_sub(bytes.len()));
        (self.files_left, self.bytes_left) = left.ok_or_else(|| {
            let megabytes = SCRIPT_BYTES / 1_000_000;
            refusal(
                Code::Limit,
                format!(
                    "A script can include {INCLUDES} scripts, with {megabytes} MB in all, which is the limit."
                ),
            )
        })?;
        String::from_utf8(bytes).map_err(|_| {
            refusal(Code::File, format!("`{shown}` isn't UTF-8 text."))
                .help("Save it again with the encoding UTF-8.")
        })
    }
}

/// A statement of the script at `holder` as it is included, or `None` if it only shows, tests or saves something.
fn brought_in(mut statement: Statement, holder: &str) -> Option<Statement> {
    use StatementKind::*;
    match &mut statement.kind {
        Print(_) | Quote(_) | Explain(_) | Expect { .. } | Save { .. } | Help(_) => return None,
        Load { path, name, .. } if name.as_ref().is_some_and(|name| &*name.text != "data") => {
            from_folder_of(holder, path)
        }
        Include { path, .. } => from_folder_of(holder, path),
        Let(_) | Fn(_) | Unreadable(_) => {}
        // Passing over these would change what the definitions after them mean.
        Load { .. }
        | Use(_)
        | Exclude { .. }
        | Design(_)
        | Set(_)
        | Task { .. }
        | Hint(_)
        | Mistake { .. } => {
            let message = "An included script gives names to things, and can't change the current table, a setting or the tasks.";
            let help = "Move this line to the script that includes it. To read a table here, give it a name: `load norms.csv as norms`.";
            statement.errors = vec![Diagnostic::new(Code::Syntax, statement.span, message).help(help)];
            statement.kind = Unreadable(Meant::AnyNames);
        }
    }
    Some(statement)
}

fn from_folder_of(holder: &str, path: &mut Words) {
    path.text = Path::new(holder).with_file_name(&path.text).to_string_lossy().into();
}
