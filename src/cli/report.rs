//! `truescore report`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::params::{Pair, pair};
use super::report_each::{filled_in, report_each};
use super::scripts::Script;
use super::stopping::{Supervisor, guarded};
use super::{Console, Status};
use truescore::diagnostic::source::Sources;
use truescore::host::{Folder, Host};
use truescore::present::Block;
use truescore::report::{Markdown, Options, ReportDocument, is_plot_file};
use truescore::syntax::tree::Statement;
use truescore::text::words::{code, counted};
use truescore::{Diagnostic, Output};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The script, or `-` for standard input
    file: PathBuf,
    /// The report to write, ending in .html, .md or .docx [default: the script's name with .html]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show the prose and the results, but not the code
    #[arg(long)]
    hide_code: bool,
    /// As --hide-code, and without APA sentences or an account of the rows, for a reader such as a family doctor
    #[arg(long)]
    letter: bool,
    /// Add a paragraph on the methods used
    #[arg(long)]
    methods: bool,
    /// Write a report for each value of a column, with the `param` NAME set to it; put {NAME} in the output
    #[arg(long, value_name = "NAME=COLUMN", value_parser = pair)]
    each: Option<Pair>,
}

/// Where the report goes.
pub(super) struct Target {
    /// As the user named it.
    named: PathBuf,
    /// As a host locates it.
    file: PathBuf,
    format: Format,
}

enum Format {
    Html,
    Markdown,
    Word,
}

pub(super) struct Written {
    /// A sentence that says what was written.
    said: String,
    pub warnings: Vec<String>,
}

/// What all the reports of one call share.
pub(super) struct Job<'a> {
    file: &'a Path,
    title: String,
    text: String,
    pub statements: Vec<Statement>,
    /// It supplies the files that the script reads.
    host: Arc<dyn Host>,
    options: Options,
}

impl Job<'_> {
    pub fn woven(&self, outputs: &[Output]) -> ReportDocument {
        ReportDocument::new(&self.title, &self.text, &self.statements, outputs, &*self.host, self.options)
    }

    pub fn failed(&self, errors: &[Diagnostic], sources: &Sources, console: &mut Console) -> Status {
        console.errors(errors, sources);
        console.notify(&[Block::Gap, Block::Paragraph("No report was written.".into())]);
        Status::Fault
    }
}

pub(super) fn report(
    arguments: &Arguments,
    params: &[Pair],
    is_brief: bool,
    console: &mut Console,
) -> Result<(), Status> {
    let script = Script::read(&arguments.file).and_then(|script| {
        arguments.each.iter().try_for_each(|each| script.must_have_param(&each.name))?;
        script.with_params(params)
    });
    let Script { name, text, mut engine } = script.map_err(|unread| unread.report(console))?;
    let Arguments { hide_code, letter: is_letter, methods: states_methods, .. } = *arguments;
    let hides_code = hide_code || is_letter;
    let job = Job {
        file: &arguments.file,
        title: Path::new(&name).file_name().unwrap_or_default().to_string_lossy().into(),
        statements: engine.parse_with_quotes(&name, &text),
        text,
        host: engine.host().clone(),
        options: Options { hides_code, is_brief, states_methods, is_letter, offers_working: false },
    };
    let named = arguments.named(params).map_err(|message| console.wrong_call(&message))?;
    let supervisor = Supervisor::with_bar();
    supervisor.stop_on_interrupt();
    let mut engine = guarded(engine, &supervisor.progress);
    engine.run_quotes();
    let (said, warnings) = match &arguments.each {
        Some(each) => {
            report_each(&job, engine.remembering_files(), (each, &named), &supervisor.progress, console)?
        }
        None => {
            let target = Target::at(named, &job).map_err(|message| console.wrong_call(&message))?;
            let outputs = engine.outputs(&name, &job.text);
            supervisor.bar.clear();
            let outputs = outputs.map_err(|errors| job.failed(&errors, engine.sources(), console))?;
            let written = target.write(&job.woven(&outputs)).map_err(|error| {
                console.fault(&format!("{} can't be written: {error}.", code(target.named.display())))
            })?;
            (written.said, written.warnings)
        }
    };
    supervisor.bar.clear();
    console.say(&said, warnings);
    Ok(())
}

impl Arguments {
    /// The report's path as the user gave it, or would.
    fn named(&self, params: &[Pair]) -> Result<PathBuf, String> {
        let named = match &self.output {
            Some(output) => output.clone(),
            None if self.file == Path::new("-") => {
                return Err("Name the page to write, as in `-o report.html`.".into());
            }
            None => self.file.with_extension("html"),
        };
        let fixed =
            params.iter().rev().filter(|set| self.each.as_ref().is_none_or(|each| each.name != set.name));
        let named = fixed.fold(named, |named, Pair { name, value }| filled_in(&named, name, value));
        match &self.each {
            Some(Pair { name, .. }) if !named.to_string_lossy().contains(&format!("{{{name}}}")) => {
                Err(format!(
                    "Each report needs a name of its own, so put `{{{name}}}` in it, as in `-o \"reports/{{{name}}}.docx\"`."
                ))
            }
            _ => Format::of(&named).map(|_| named),
        }
    }
}

impl Format {
    fn of(named: &Path) -> Result<Self, String> {
        match named.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("html" | "htm") => Ok(Self::Html),
            Some("md" | "markdown") => Ok(Self::Markdown),
            Some("docx") => Ok(Self::Word),
            _ => Err(format!(
                "{} must end in `.html`, `.md` or `.docx`. For a PDF, print the HTML page from a browser.",
                code(named.display())
            )),
        }
    }
}

impl Target {
    pub fn at(named: PathBuf, job: &Job) -> Result<Self, String> {
        let (shown, file) = (code(named.display()), Folder(".".into()).locate(&named.to_string_lossy()));
        let mut read =
            job.statements.iter().flat_map(Statement::with_included).filter_map(|own| own.kind.file());
        let is_script = job.file.canonicalize().is_ok_and(|script| script == file);
        if is_script || read.any(|path| job.host.locate(&path.text) == file) {
            let what = if is_script { "the script itself" } else { "a file that the script loads" };
            return Err(format!(
                "{shown} is {what}, so it won't be replaced. Choose another name with `-o`."
            ));
        }
        let format = Format::of(&named)?;
        match file.parent().is_some_and(Path::is_dir) {
            true => Ok(Self { named, file, format }),
            false => Err(format!("The folder for {shown} isn't there. Make it first, or choose another.")),
        }
    }

    pub fn write(&self, woven: &ReportDocument) -> io::Result<Written> {
        let (bytes, warnings) = match self.format {
            Format::Markdown => {
                return Ok(Written { said: self.write_markdown(woven)?, warnings: woven.warnings.clone() });
            }
            Format::Html => (woven.html().into_bytes(), vec![]),
            Format::Word => woven.docx().map(|file| (file.bytes, file.warnings))?,
        };
        Folder(".".into()).replace(&self.file, &mut |draft| draft.write_all(&bytes))?;
        Ok(Written {
            said: format!("Wrote {}.", code(self.named.display())),
            warnings: [woven.warnings.clone(), warnings].concat(),
        })
    }

    /// Says what it wrote.
    fn write_markdown(&self, woven: &ReportDocument) -> io::Result<String> {
        let (files, shown) = (Folder(".".into()), code(self.named.display()));
        let name = format!("{}_files", self.file.file_stem().unwrap_or_default().to_string_lossy());
        let (folder, named_folder) = (self.file.with_file_name(&name), self.named.with_file_name(&name));
        let Markdown { page, plots } = woven.markdown(self.file.parent().unwrap_or(&self.file), &name);
        let is_ours = |name: &String| {
            let content = Folder::open_file(&folder.join(name)).and_then(io::read_to_string);
            content.is_ok_and(|content| is_plot_file(name, &content))
        };
        let is_needed = |name: &String| plots.iter().any(|plot| plot.name == *name);
        let (earlier, others): (Vec<_>, Vec<_>) = files.list(&folder).into_iter().partition(is_ours);
        if let Some(name) = others.into_iter().find(is_needed) {
            return Err(io::Error::other(format!(
                "{} isn't from an earlier report, so it won't be replaced. Move it, or choose another name with `-o`",
                code(named_folder.join(name).display())
            )));
        }
        // The plots are replaced only once the page has been drafted.
        files.replace(&self.file, &mut |draft| {
            draft.write_all(page.as_bytes()).and_then(|()| draft.flush())?;
            plots.iter().try_for_each(|plot| {
                fs::create_dir_all(&folder)?;
                files.replace(&folder.join(&plot.name), &mut |draft| draft.write_all(plot.svg.as_bytes()))
            })
        })?;
        earlier
            .iter()
            .filter(|name| !is_needed(name))
            .try_for_each(|name| fs::remove_file(folder.join(name)))?;
        Ok(match plots.len() {
            0 => format!("Wrote {shown}."),
            plots => {
                format!("Wrote {shown}, with {} in {}.", counted(plots, "plot"), code(named_folder.display()))
            }
        })
    }
}
