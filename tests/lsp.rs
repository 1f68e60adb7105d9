//! Drives `truescore lsp` over its protocol, as an editor does.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

const PUPILS: &str =
    "sex,math,größe,q1,q2\nmale,75,150,1,2\nfemale,86,,2,9\nfemale,60,141,4,3\nmale,71,139,3,4\n";
/// Its name needs percent-encoding.
const FOLDER: (&str, &str) = ("été [1]", "%C3%A9t%C3%A9%20%5B1%5D");

struct Editor {
    server: Child,
    input: ChildStdin,
    output: Receiver<Value>,
    root: TempDir,
    uri: String,
    version: i32,
}

fn framed(body: &str) -> String {
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

fn notification(method: &str, params: Value) -> String {
    framed(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string())
}

fn next_message(output: &mut impl BufRead) -> Option<Value> {
    let header: Vec<String> =
        output.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = header.first()?.strip_prefix("Content-Length: ")?.parse().ok()?;
    serde_json::from_reader(output.take(length)).ok()
}

impl Editor {
    fn launch() -> Self {
        let root = TempDir::new().unwrap();
        fs::create_dir(root.path().join(FOLDER.0)).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_truescore"));
        let mut server =
            command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, mut stdout) =
            (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let (sender, output) = channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| next_message(&mut stdout)).try_for_each(|it| sender.send(it))
        });
        let path = root.path().to_str().unwrap().replace('\\', "/");
        let uri = format!("file:///{}/{}/work.stat", path.trim_start_matches('/'), FOLDER.1);
        let editor = Self { server, input, output, root, uri, version: 0 };
        fs::write(editor.file("pupils.csv"), PUPILS).unwrap();
        editor
    }

    fn with(capabilities: Value) -> Self {
        let mut editor = Self::launch();
        let root = editor.uri.trim_end_matches("/work.stat").to_string();
        editor.request("initialize", json!({"capabilities": capabilities, "rootUri": root}));
        editor.send(&notification("initialized", json!({})));
        editor
    }

    fn new() -> Self {
        Self::with(json!({"textDocument": {"hover": {"contentFormat": ["markdown"]}}}))
    }

    fn file(&self, name: &str) -> std::path::PathBuf {
        self.root.path().join(FOLDER.0).join(name)
    }

    fn send(&mut self, bytes: &str) {
        self.input.write_all(bytes.as_bytes()).unwrap();
    }

    fn next(&self) -> Value {
        self.output.recv_timeout(Duration::from_secs(60)).expect("the server answers")
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(&framed(
            &json!({"jsonrpc": "2.0", "id": 7, "method": method, "params": params}).to_string(),
        ));
        std::iter::repeat_with(|| self.next()).find(|message| message["id"] == 7).unwrap()
    }

    fn edit(&mut self, text: &str) -> String {
        self.version += 1;
        let document =
            json!({"uri": self.uri, "version": self.version, "languageId": "truescore", "text": text});
        let method = if self.version == 1 { "textDocument/didOpen" } else { "textDocument/didChange" };
        notification(method, json!({"textDocument": document, "contentChanges": [{"text": text}]}))
    }

    fn errors(&mut self, text: &str) -> Value {
        let edit = self.edit(text);
        self.send(&edit);
        let news = self.next();
        assert_eq!(news["params"]["version"], self.version);
        news["params"]["diagnostics"].clone()
    }

    fn codes(&mut self, text: &str) -> Vec<String> {
        each(&self.errors(text), "code")
    }

    /// `|` marks the cursor.
    fn ask(&mut self, method: &str, text: &str) -> Value {
        self.errors(&text.replace('|', ""));
        let lines: Vec<&str> = text[..text.find('|').unwrap()].split('\n').collect();
        let position =
            json!({"line": lines.len() - 1, "character": lines[lines.len() - 1].encode_utf16().count()});
        let params = json!({"textDocument": {"uri": self.uri}, "position": position});
        self.request(&format!("textDocument/{method}"), params)["result"].clone()
    }

    fn hover(&mut self, text: &str) -> String {
        self.ask("hover", text)["contents"]["value"].as_str().unwrap_or_default().into()
    }

    fn exit(mut self) -> Option<i32> {
        self.send(&notification("exit", Value::Null));
        self.server.wait().unwrap().code()
    }
}

fn each(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap().into()).collect()
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

#[test]
fn an_error_has_its_code_help_and_fix() {
    let mut editor = Editor::new();
    let errors = editor.errors("load pupils.csv\nmean(math) where sex == \"femal\"\nlet a = ???\na + 1");
    assert_eq!(each(&errors, "code"), ["unknown_value", "hole"]);
    assert_eq!((&errors[0]["severity"], &errors[1]["severity"]), (&json!(1), &json!(4)));
    assert_eq!(errors[0]["message"], "`sex` never holds \"femal\".\nDid you mean \"female\"?");
    let params =
        json!({"textDocument": {"uri": editor.uri}, "range": range(1, 0, 0), "context": {"diagnostics": []}});
    let fixes = editor.request("textDocument/codeAction", params)["result"].clone();
    assert_eq!(
        fixes[0]["edit"]["changes"][&editor.uri],
        json!([{"range": range(1, 24, 31), "newText": "\"female\""}])
    );
    let errors = editor.errors("fn f(x) = x + 1\nf(\"a\")");
    assert_eq!(errors[0]["relatedInformation"][0]["location"]["range"], range(1, 0, 6));
}

#[test]
fn positions_count_the_agreed_units() {
    // The emoji is 2 units of UTF-16 and 4 bytes, `é` is 1 and 2, and the byte order mark 1 and 3.
    let text = "\u{feff}nope\r\n1\r[\"😀é\", oops]\n";
    for (encodings, mark, start) in [(json!(["utf-16"]), 1, 8), (json!(["utf-16", "utf-8"]), 3, 11)] {
        let mut editor = Editor::with(json!({"general": {"positionEncodings": encodings}}));
        let errors = editor.errors(text);
        assert_eq!(errors[0]["range"], range(0, mark, mark + 4));
        let change = json!({"range": range(0, mark, mark + 4), "text": "2"});
        let document = json!({"uri": editor.uri, "version": 2});
        editor.send(&notification(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [change]}),
        ));
        assert_eq!(editor.next()["params"]["diagnostics"][0]["range"], range(2, start, start + 4));
    }
    let found = Editor::new().ask("completion", "load pupils.csv\n\"😀\"; mean(grö|");
    assert_eq!(found["items"][0]["textEdit"], json!({"range": range(1, 11, 14), "newText": "größe"}));
}

#[test]
fn completion_knows_the_scope_at_the_cursor() {
    let mut editor = Editor::new();
    let cases: [(&str, &[&str]); 11] = [
        ("mean(math\nspearman_b|\nsd(", &["spearman_brown"]),
        ("let zeta = 1\nzet|\nlet zeta2 = 2", &["zeta"]),
        ("let zeta = (1 +\nlet b = zet|", &["zeta"]),
        ("use [zeta = math]\nmean(zet|)\nuse [zeta2 = zeta]", &["zeta"]),
        ("use data where nope >\nlet m = mean(grö|)", &["größe"]),
        ("let fit = r(math, q1)\nfit.lo|", &["low"]),
        ("mean(math) where sex == \"|\"", &["\"male", "\"female"]),
        ("r(math, q1,\n  lev|", &["level=", "levene"]),
        ("fn f(zeta) = {\n  let zeta2 = 1\n  zet|\n}", &["zeta", "zeta2"]),
        ("load pup|", &["pupils.csv"]),
        ("1 # grö|", &[]),
    ];
    for (text, expected) in cases {
        let labels = each(&editor.ask("completion", &format!("load pupils.csv\n{text}"))["items"], "label");

        assert_eq!(labels, expected, "{text}");
    }
}

#[test]
fn hover_describes_each_kind_of_word() {
    let mut editor = Editor::new();
    let cases: [(&str, &[&str]); 11] = [
        ("mean(gr|öße)", &["größe: Numbers", "3 values and 1 missing.", "139 to 150", "150, missing, 141"]),
        ("n(sex|)", &["\"male\" and \"female\""]),
        ("spearman_br|own(0.7, k=2)", &["spearman_brown(", "Formula"]),
        ("spearman_brown(0.7, |k=2)", &["The new length", "above 0"]),
        ("let fit = r(math, q1)\nf|it", &["fit: Correlation", "let fit = r(math, q1)", "`.low`"]),
        ("let f|it = r(math, q1)", &["fit: Correlation"]),
        ("r(math, q1).|n", &["n: Number"]),
        ("data.ma|th", &["60 to 86"]),
        ("fn f(math) = ma|th", &["A parameter"]),
        ("mean(math) wh|ere q1 > 1", &["#### where"]),
        ("load pup|ils.csv as again", &["4 rows, 5 columns"]),
    ];
    for (text, parts) in cases {
        let page = editor.hover(&format!("load pupils.csv\n{text}"));
        assert!(parts.iter().all(|part| page.contains(part)), "{text}\n{page}");
    }
}

#[test]
fn markup_in_data_stays_text() {
    use pulldown_cmark::{Event, Parser, Tag};
    let mut editor = Editor::new();
    fs::write(editor.file("odd.csv"), "note,<b>``x\n```<img src=x>,1\n\"[a](b)\n```\n*c*\",2\n").unwrap();
    for text in ["load odd.csv\nno|te", "load odd.csv\nda|ta", "load od|d.csv"] {
        let page = editor.hover(text);
        let is_markup = |event| {
            matches!(
                event,
                Event::InlineHtml(_) | Event::Html(_) | Event::Start(Tag::Link { .. } | Tag::Emphasis)
            )
        };
        assert!(page.contains("<img src=x>") && !Parser::new(&page).any(is_markup), "{page}");
    }
}

#[test]
fn signatures_definitions_and_symbols() {
    let mut editor = Editor::new();
    let help = editor.ask("signatureHelp", "fn gain(früh, spät) = spät - früh\ngain(1, |");
    assert_eq!(help["signatures"][0]["label"], "gain(früh, spät)");
    assert_eq!(
        (&help["activeParameter"], &help["signatures"][0]["parameters"][1]["label"]),
        (&json!(1), &json!([11, 15]))
    );
    for (text, defined) in [
        ("let a = 1\nlet a = 2\nlet a = |a + 1", range(1, 4, 5)),
        ("let x = 1\nfn f(x) = |x", range(1, 5, 6)),
        ("load pupils.csv\nmean(ma|th)", range(0, 0, 15)),
        ("load pupils.csv\nfn f(x) = x\nlet f = 1\n|f(2)", range(1, 3, 4)),
    ] {
        assert_eq!(editor.ask("definition", text)["range"], defined, "{text}");
    }
    assert_eq!(
        each(&editor.ask("documentSymbol", "|load pupils.csv\nfn f(x) = x\n1\nlet b = ("), "name"),
        ["pupils.csv", "f", "b"]
    );
}

#[test]
fn many_symbols_on_one_long_line_are_placed_in_time() {
    // Each statement is 11 units long, with its name at 4.
    let symbols = Editor::new().ask("documentSymbol", &format!("|{}", "let é = 1; ".repeat(50_000)));
    assert_eq!(symbols[49_999]["selectionRange"], range(0, 549_993, 549_994));
}

#[test]
fn colours_are_placed_from_one_another() {
    let colours = Editor::new().ask("semanticTokens/full", "|\"😀\" + x\r\n not");
    // The text, the operator and the keyword, each as lines down, units along, length, type and modifiers.
    assert_eq!(colours["data"], json!([0, 0, 4, 5, 0, 0, 5, 1, 6, 0, 1, 1, 3, 0, 0]));
}

#[test]
fn a_data_file_is_read_again_only_when_it_changes() {
    let mut editor =
        Editor::with(json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}));
    assert_eq!(editor.next()["method"], "client/registerCapability");
    let (script, file) = ("load new.csv\nmean(a)\nsave data to out.csv", editor.file("new.csv"));
    assert_eq!(editor.codes(script), ["file"]);
    fs::write(&file, "a\n1\n").unwrap();
    editor.send(&notification("workspace/didChangeWatchedFiles", json!({"changes": []})));
    assert_eq!(editor.next()["params"]["diagnostics"], json!([]));
    // With the same size and date, the new header could be seen only by reading the file.
    let date = file.metadata().unwrap().modified().unwrap();
    fs::write(&file, "b\n1\n").unwrap();
    fs::File::options().write(true).open(&file).unwrap().set_modified(date).unwrap();
    assert_eq!(editor.codes("load new.csv, header="), ["syntax"]);
    assert!(editor.codes(script).is_empty());
    fs::write(&file, "b\n1\n2\n").unwrap();
    assert_eq!(editor.codes(script), ["unknown_name"]);
    fs::remove_file(&file).unwrap();
    assert_eq!(editor.codes(script), ["file"]);
    assert!(!editor.file("out.csv").exists());
}

#[test]
fn what_is_remembered_of_a_column_follows_the_script_and_the_file() {
    let mut editor = Editor::new();
    let refused = "load pupils.csv\nclassify(math > 70, q1)";
    assert_eq!(editor.errors(refused)[0]["range"], range(1, 20, 22));
    assert_eq!(editor.errors(&format!("\n{refused}"))[0]["range"], range(2, 20, 22));
    assert_eq!(editor.codes("load pupils.csv\nreverse(q2, range=1..5)"), ["out_of_range"]);
    assert!(editor.codes("load pupils.csv\nreverse(q2, range=1..9)").is_empty());
    assert!(editor.codes("load pupils.csv, missing=[9]\nreverse(q2, range=1..5)").is_empty());
    fs::write(editor.file("pupils.csv"), "math,q1\n75,1\n60,0\n").unwrap();
    assert!(editor.codes(refused).is_empty());
}

#[test]
fn untitled_and_loosely_escaped_documents_find_their_data() {
    for uri in [Some("untitled:Untitled-1"), None] {
        let mut editor = Editor::new();
        editor.uri = uri.map_or(editor.uri.replace(FOLDER.1, FOLDER.0), String::from);
        assert!(editor.codes("load pupils.csv\nmean(math)").is_empty());
    }
}

#[test]
fn a_burst_of_changes_is_not_checked_one_by_one() {
    let mut editor = Editor::new();
    let script = "mean(math) by sex\n".repeat(200);
    let burst: String = (0..100).map(|n| editor.edit(&format!("load pupils.csv\n{script}{n}"))).collect();
    editor.send(&burst);
    let checks =
        std::iter::repeat_with(|| editor.next()).take_while(|news| news["params"]["version"] != 100).count();
    assert!(checks < 50, "{checks}");
}

#[test]
fn it_survives_bad_requests_and_any_position() {
    let mut editor = Editor::new();
    editor.send(&framed("{not json"));
    assert_eq!(editor.next()["error"]["code"], -32700);
    editor.send(&notification("textDocument/didChange", json!(5)));
    assert_eq!(editor.request("textDocument/hover", json!([]))["error"]["code"], -32602);
    assert_eq!(editor.request("no/such", Value::Null)["error"]["code"], -32601);
    let at = |uri: &str, line: u32, character: u32| json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": character}});
    assert_eq!(
        editor.request("textDocument/hover", at("file:///no.stat", 0, 0)).get("result"),
        Some(&Value::Null)
    );
    editor.errors(
        "\u{feff}load pupils.csv, skip=\r\n.😀.`é\rfn (x) = { let ; r(data.,\n  k=\"é\" in [ ;help 😀\n",
    );
    for (line, character) in
        (0..6).flat_map(|line| (0..28).chain([u32::MAX]).map(move |character| (line, character)))
    {
        for method in ["completion", "hover", "signatureHelp", "definition"] {
            let params = at(&editor.uri, line, character);
            assert!(editor.request(&format!("textDocument/{method}"), params).get("result").is_some());
        }
    }
    editor.send(&notification("textDocument/didClose", json!({"textDocument": {"uri": editor.uri}})));
    assert_eq!(editor.next()["params"]["diagnostics"], json!([]));
}

#[test]
fn it_starts_and_exits_as_the_protocol_says() {
    let mut editor = Editor::launch();
    assert_eq!(editor.request("shutdown", Value::Null)["error"]["code"], -32002);
    assert_eq!(editor.exit(), Some(1));
    let mut editor = Editor::new();
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.request("textDocument/hover", Value::Null)["error"]["code"], -32600);
    assert_eq!(editor.exit(), Some(0));
    let Editor { mut server, input, .. } = Editor::new();
    drop(input);
    assert_eq!(server.wait().unwrap().code(), Some(1));
}
