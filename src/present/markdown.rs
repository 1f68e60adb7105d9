//! Renders a document as Markdown.

use super::Block;
use super::terminal::{Terminal, harmless};

/// `level` is that of the document's headings. A blank line follows each block.
pub fn render(document: &[Block], level: usize) -> String {
    let mut parts = vec![];
    for run in document.chunk_by(|a, b| is_laid_out(a) && is_laid_out(b)) {
        parts.push(match &run[0] {
            Block::Heading(text) => format!("{} {}", "#".repeat(level), inline(text)),
            Block::Paragraph(text) | Block::Reading(text) => inline(text),
            Block::Caution(caution) => format!("> Caution (`{}`): {}", caution.code, inline(&caution.text)),
            Block::Note(text) => format!("> Note: {}", inline(text)),
            Block::Terms(terms) => {
                let item = |(term, meaning): &(String, String)| {
                    format!("- `{}`: {}", harmless(term), inline(meaning))
                };
                terms.iter().map(item).collect::<Vec<_>>().join("\n")
            }
            Block::Code(code) => fenced("stat", code),
            Block::Figures(_)
            | Block::Values(_)
            | Block::Grid(_)
            | Block::Equation { .. }
            | Block::Plot(_) => fenced("text", &Terminal::PLAIN.render(run)),
            Block::Gap => continue,
        });
    }
    parts.iter().map(|part| format!("{part}\n\n")).collect()
}

/// Whether its alignment matters, so that it keeps the terminal's layout.
fn is_laid_out(block: &Block) -> bool {
    matches!(
        block,
        Block::Figures(_) | Block::Values(_) | Block::Grid(_) | Block::Equation { .. } | Block::Plot(_)
    )
}

fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

/// Text in which only the backticks are markup.
fn inline(text: &str) -> String {
    let text = harmless(text);
    let mut shown = String::new();
    let mut in_code = false;
    for (at, c) in text.char_indices() {
        let is_mark = c == '`' && (in_code || text[at + 1..].contains('`'));
        in_code ^= is_mark;
        let is_inside_word = c == '_' && text[..at].ends_with(char::is_alphanumeric);
        if !in_code && !is_mark && !is_inside_word && "\\`*_[]<>#&$~".contains(c) {
            shown.push('\\');
        }
        shown.push(c);
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_backticks_are_markup() {
        let document =
            [Block::Heading("a*b".into()), Block::Gap, Block::Paragraph("`q*` <b> t_score `".into())];
        assert_eq!(render(&document, 2), "## a\\*b\n\n`q*` \\<b\\> t_score \\`\n\n");
    }

    #[test]
    fn code_cannot_close_its_own_fence() {
        assert_eq!(render(&[Block::Code("```".into())], 1), "````stat\n```\n````\n\n");
    }
}
