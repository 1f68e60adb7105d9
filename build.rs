//! Lists the lessons in `examples/course`, so that a new file there joins the built-in course.

use std::path::PathBuf;
use std::{env, fs, io};

const COURSE: &str = "examples/course";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={COURSE}");
    let mut entries = vec![];
    for entry in fs::read_dir(COURSE)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.ends_with(".stat") && !name.starts_with('.') {
            let path = format!("/{COURSE}/{name}");
            entries
                .push(format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?})))"));
        }
    }
    entries.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(out.join("lessons.rs"), format!("&[{}]", entries.join(",\n")))
}
