use crate::syntax::{highlight, is_plain_name, is_unfinished};

#[test]
fn unfinished_input() {
    let unfinished = [
        "f(",
        "f(a,\nb",
        "fn f(a) = {\nlet b = a\nb",
        "1 + # c",
        "let a =",
        "load a.csv,",
        "x where",
        "x by",
        "if a",
        "if a then",
        "if a then b",
        "if a\nthen b\nelse",
        "f(\")\"",
        "a and not",
    ];
    let finished = [
        "",
        "f(a)",
        "\"(\"",
        "a # (",
        "load a(.csv",
        "load data/",
        "save x to a-",
        "help where",
        "help (",
        "x.by",
        "f(\"a",
        "f(a]",
        "a)",
        "if a then b else c",
        "if a then b;",
        "f(a\nlet b = 1",
    ];
    for text in unfinished {
        assert!(is_unfinished(text), "{text}");
    }
    for text in finished {
        assert!(!is_unfinished(text), "{text}");
    }
}

fn pieces(text: &str) -> String {
    highlight(text).into_iter().map(|(range, kind)| format!("{kind:?}<{}>", &text[range])).collect()
}

#[test]
fn highlights() {
    assert_eq!(
        pieces("let a = pe f(by=1).if && \"#> b"),
        "Keyword<let>Name<a>Operator<=>Function<pe>Function<f>Bracket<(>Label<by>Operator<=>Number<1>Bracket<)>\
         Punctuation<.>Field<if>Error<&&>Text<\"#> b>"
    );
    assert_eq!(
        pieces("## a\r\nload a/b.csv as load ## c\n#> d\nsave x to \"e"),
        "Prose<## a>Keyword<load>Path<a/b.csv>Keyword<as>Name<load>Comment<## c>Comment<#> d>\
         Keyword<save>Name<x>Keyword<to>Path<\"e>"
    );
    assert_eq!(
        pieces("help sem; x.`a b"),
        "Keyword<help>Topic<sem>Punctuation<;>Name<x>Punctuation<.>Field<`a b>"
    );
}

#[test]
fn plain_names() {
    assert!(["math", "_1", "größe", "load", "pe", "OR"].into_iter().all(is_plain_name));
    assert!(!["", "1st", "a b", "a.b", "by", "true"].into_iter().any(is_plain_name));
}
