//! Changes a script a word at a time, since few changes of single bytes get past the checker.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use libfuzzer_sys::fuzzer_mutate;
use truescore::library::builtins;
use truescore::syntax::{Highlight, highlight};

const NUMBERS: &str = "0 1 2 3 -1 -0 0.5 0.999999999999 1e-9 1e-320 1e9 1e15 1e19 1e154 1e308 -1e308 missing";
/// `@` stands for the name that is replaced.
const COLUMNS: &str = "(@*0) (@*1e300) (@*1e-300) (@+1e16) (-@) (@>0) (@>mean(@)) (@/0) @[1] @[1..2] @[1..3] \
    round(@/50) (if(@>mean(@))then(@)else(missing)) (if(@==@)then(missing)else(@)) [@,@] [a=@,b=@] data";
const TEXTS: &str = "\"\" \"\t\" \"é\" \"`\" \"日本語\" \"<&|*\" \"\u{301}\" \"1\"";
/// These go after the last statement, before it and around it. `$` stands for one of the script's names.
const ENDINGS: &str = "where false|where id < 2|where id < 3|where id < 5|by id|by id > 2|by [sex, school]|by $|\
    where $ > mean($)|where $ == max($)|where $ == $[1]|for $ in [$, $]|for $ in [a=$, b=$*0]|for $ in data|for it in []";
const SCENES: &str = "design weight=$|design cluster=$|design counts=$|design weight=$*0|design strata=$, cluster=$|\
    design weight=abs($), replicates=[a=$*0, b=abs($)], method=\"brr\"|design zones=$, half=$>mean($)|design none|\
    keep $ == max($)|keep $ < $[3]|drop true|drop is_missing($), \"why\"|use head(data, 1)|use head(data, 3)|use head(data, 8)|\
    use sort(data, $)|let $ = plausible([a=$, b=$*2])|let $ = plausible([a=$, b=$*0])|let $ = category($)|\
    let $ = [a=$, b=$]|param $ = 1|set level = 0.999999|## It is `= $`.";
const WRAPPERS: &str = "plot @|explain @|ci @|se @|set digits = 0; @|bootstrap(@, times=20)|repeat(3, @)|\
    titled(@, \"a\")|style(plot(@), width=1)|post_hoc(@)|compare(@, @)|score_table(@)|item_fit(@)|difference(@, @, r=0)";

/// A mutator for `fuzz_mutator!`. A third of its changes are libFuzzer's own.
pub fn mutate_script(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let script = str::from_utf8(&data[..size]).ok().filter(|_| !seed.is_multiple_of(3));
    match script.and_then(|script| reworded(script, BuildHasherDefault::<DefaultHasher>::new().hash_one(seed) as usize)) {
        Some(script) if script.len() <= max_size => {
            data[..script.len()].copy_from_slice(script.as_bytes());
            script.len()
        }
        _ => fuzzer_mutate(data, size, max_size),
    }
}

fn reworded(script: &str, mut choices: usize) -> Option<String> {
    let mut pieces = highlight(script);
    pieces.retain(|(_, kind)| {
        matches!(kind, Highlight::Number | Highlight::Name | Highlight::Text | Highlight::Function)
    });
    let names = pieces.iter().filter(|(_, kind)| *kind == Highlight::Name).map(|(name, _)| &script[name.clone()]);
    let name = pick(names, &mut choices).unwrap_or("id");
    let (piece, kind) = pick(pieces, &mut choices)?;
    let last_line = script.trim_end().rfind('\n').map_or(0, |at| at + 1)..script.trim_end().len();
    let (place, pattern) = match (pick(0..8, &mut choices)?, kind) {
        (0, _) => (last_line, format!("@ {}", pick(ENDINGS.split('|'), &mut choices)?)),
        (1, _) => (last_line, format!("{}\n@", pick(SCENES.split('|'), &mut choices)?)),
        (2, _) => (last_line, pick(WRAPPERS.split('|'), &mut choices)?.into()),
        (3, Highlight::Name) => (piece, name.into()),
        (_, Highlight::Number) => (piece, pick(NUMBERS.split(' '), &mut choices)?.into()),
        (_, Highlight::Text) => (piece, pick(TEXTS.split(' '), &mut choices)?.into()),
        (_, Highlight::Name) => (piece, pick(COLUMNS.split(' '), &mut choices)?.into()),
        _ => (piece, pick(builtins(), &mut choices)?.name.into()),
    };
    let mut changed = script.to_string();
    changed.replace_range(place.clone(), &pattern.replace('$', name).replace('@', &script[place]));
    Some(changed)
}

/// One of `options`, chosen by the next digit of `choices`.
fn pick<T>(options: impl IntoIterator<Item = T>, choices: &mut usize) -> Option<T> {
    let mut options = Vec::from_iter(options);
    let at = choices.checked_rem(options.len())?;
    *choices /= options.len();
    Some(options.swap_remove(at))
}
