//! R's `a:b` among the predictors of a regression.

use super::words::{Kind, Word, split};

/// The line with `interaction(a, b)` for each `a:b`. Only columns that it also names alone count, since the ends of a
/// range would not be named again.
pub fn with_interactions(text: &str) -> Option<String> {
    let words = split(text.contains(':').then_some(text)?);
    let start = words.iter().position(|word| ["regress", "logistic"].contains(&word.text))?;
    let is_repeated = |name: &Word| {
        matches!(name.kind, Kind::Letters | Kind::Quoted)
            && words.iter().filter(|word| word.text == name.text).count() > 1
    };
    let (mut line, mut done) = (String::new(), 0);
    for run in words[start..].windows(3) {
        let [a, colon, b] = run else { continue };
        if colon.is(":") && a.place.start >= done && is_repeated(a) && is_repeated(b) {
            let [first, second] = [a, b].map(|name| &text[name.place.clone()]);
            line += &format!("{}interaction({first}, {second})", &text[done..a.place.start]);
            done = b.place.end;
        }
    }
    (done > 0).then(|| line + &text[done..])
}
