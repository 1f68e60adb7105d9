//! A report as one HTML page that needs nothing else.

use std::slice::Iter;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::headings::Heading;
use super::math::Formula;
use super::prose::parsed;
use super::{Part, ReportDocument, Section, Shown, coloured};
use crate::present::html::{block, escaped, figure, from_events, heading, page, sentence};
use crate::present::typography::{unbroken, with_minus_signs};
use crate::present::{Align, Block};
use crate::text::{Prose, Span};

type Write = fn(&Block, Option<&Block>) -> String;

impl ReportDocument {
    /// Without the title and the page around it. Numbers keep their hyphens, so that a spreadsheet can read them.
    pub fn body(&self) -> String {
        self.body_with(|own, _| block(own))
    }

    fn body_with(&self, write: Write) -> String {
        let mut headings = self.headings.iter();
        let part = |part: &Part| match part {
            Part::Prose(markdown) => self.prose(markdown, &mut headings),
            Part::Code(code) => listing(code),
            Part::Notice(text) => format!("<p class=\"notice\">{}</p>\n", sentence(text)),
            Part::Result(shown) => result(shown, write),
            Part::Figure { number, plot } => figure(plot, &format!("Figure {number}")),
        };
        self.parts.iter().map(part).collect()
    }

    pub fn html(&self) -> String {
        let body = self.body_with(|own, _| block(&signed(own)))
            + &self.closing.iter().map(section).collect::<String>();
        let (title, contents, version) = (escaped(&self.title), self.navigation(), env!("CARGO_PKG_VERSION"));
        let footer = format!("<footer>Computed with Truescore {version}.</footer>\n");
        page(
            &self.title,
            &format!("<header><h1>{title}</h1></header>\n{contents}<main>\n{body}</main>\n{footer}"),
        )
    }

    fn navigation(&self) -> String {
        let entry = |Heading { level, words, anchor }: &Heading| {
            format!(
                "<li class=\"level-{level}\"><a href=\"#{}\">{}</a></li>\n",
                escaped(anchor),
                escaped(words)
            )
        };
        match self.contents().into_iter().map(entry).collect::<String>() {
            entries if entries.is_empty() => entries,
            entries => format!(
                "<nav aria-label=\"Contents\"><div><b>Contents</b>\n<ul>\n{entries}</ul></div></nav>\n"
            ),
        }
    }

    /// `headings` goes on from the passage before.
    fn prose(&self, markdown: &str, headings: &mut Iter<Heading>) -> String {
        let markup = |html: String| Event::Html(html.into());
        let (mut events, mut open_level, mut is_script) = (vec![], 2, false);
        let (mut is_code, mut images_open) = (false, 0);
        for event in parsed(markdown) {
            match event {
                Event::Html(text) | Event::InlineHtml(text) => events.push(Event::Text(text)),
                Event::Start(Tag::Heading { .. }) => events.extend(headings.next().map(|heading| {
                    open_level = heading.level;
                    markup(format!("<h{open_level} id=\"{}\">", escaped(&heading.anchor)))
                })),
                Event::End(TagEnd::Heading(_)) => events.push(markup(format!("</h{open_level}>\n"))),
                Event::Start(Tag::Table(_)) => {
                    events.extend([markup("<div class=\"table\" tabindex=\"0\">".into()), event])
                }
                Event::End(TagEnd::Table) => events.extend([event, markup("</div>\n".into())]),
                Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
                    let data = self.images.get(&*dest_url).map(|image| {
                        format!("data:image/{};base64,{}", image.kind, BASE64_STANDARD.encode(&image.bytes))
                    });
                    images_open += 1;
                    let dest_url = data.unwrap_or_default().into();
                    events.push(Event::Start(Tag::Image { link_type, dest_url, title, id }));
                }
                Event::End(TagEnd::Image) => {
                    images_open -= 1;
                    events.push(event);
                }
                _ if let Some(formula) = Formula::of(&event) => {
                    events.push(match formula.mathml().ok().filter(|_| images_open == 0) {
                        Some(mathml) => Event::InlineHtml(mathml.into()),
                        None => Event::Text(formula.as_typed().into()),
                    })
                }
                Event::Text(code) if is_script => events.push(markup(highlighted(&code))),
                Event::Text(text) if !is_code => events.push(Event::Text(unbroken(&text).into())),
                event => {
                    is_code = matches!(event, Event::Start(Tag::CodeBlock(_)) | Event::Text(_));
                    is_script = matches!(&event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) if &**language == "stat");
                    events.push(event);
                }
            }
        }
        from_events(events)
    }
}

fn section(Section { heading, paragraphs, is_references }: &Section) -> String {
    let class = if *is_references { " class=\"reference\"" } else { "" };
    let heading = heading.iter().map(|words| format!("<h2>{words}</h2>\n"));
    heading.chain(paragraphs.iter().map(|text| format!("<p{class}>{}</p>\n", sentence(text)))).collect()
}

fn result(shown @ Shown { subject, apa, working, .. }: &Shown, write: Write) -> String {
    let mut html = String::from("<div class=\"result\">\n");
    html.extend(subject.iter().map(|words| format!("<p class=\"subject\">{}</p>\n", escaped(words))));
    html += &shown.body(
        write,
        |number, title| heading(&format!("Table {number}"), title),
        |title| format!("<p class=\"heading\"><i>{}</i></p>", escaped(title)),
    );
    html.extend(apa.iter().map(|apa| {
        format!(
            "<p class=\"apa\"><b title=\"Click the sentence to select it\">APA</b> <span>{}</span></p>\n",
            sentence(apa)
        )
    }));
    if !working.is_empty() {
        let steps: String = working.iter().map(block).collect();
        html += &format!("<details><summary>Show the working</summary>\n{steps}</details>\n");
    }
    html + "</div>\n"
}

/// With true minus signs in its numbers.
fn signed(block: &Block) -> Block {
    let set = |text: &mut Prose| {
        let span = |span: &Span| match span {
            Span::Plain(words) => Span::Plain(with_minus_signs(words)),
            other => other.clone(),
        };
        *text = text.spans().iter().map(span).collect();
    };
    let mut block = block.clone();
    match &mut block {
        Block::Figures(figures) => figures.iter_mut().for_each(set),
        Block::Reading(text) | Block::Note(text) => set(text),
        Block::Caution(caution) => set(&mut caution.text),
        Block::Grid(grid) => {
            let cells = grid.rows.iter_mut().flat_map(|row| row.iter_mut().zip(&grid.columns));
            cells
                .filter(|(_, column)| column.1 == Align::Number)
                .for_each(|(cell, _)| *cell = with_minus_signs(cell));
        }
        _ => {}
    }
    block
}

/// Code in its colours.
pub fn listing(code: &str) -> String {
    format!("<pre class=\"code\"><code>{}</code></pre>\n", highlighted(code))
}

fn highlighted(code: &str) -> String {
    let piece = |(text, class): (&str, Option<&str>)| match class {
        Some(class) => format!("<span class=\"{class}\">{}</span>", escaped(text)),
        None => escaped(text),
    };
    coloured(code).into_iter().map(piece).collect()
}
