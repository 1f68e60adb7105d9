//! Plots as SVG and PNG, and `save`. `GALLERY=FOLDER cargo test --test all images::` writes the plots there to look at.

mod diagrams;
mod gallery;
mod styled;

use std::fs;
use std::path::Path;
use std::process::Command;

use gallery::{AWKWARD, all_named, gallery};
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver, Group, Node, Rect, roxmltree};
use tempfile::TempDir;
use truescore::present::plot::{Axis, Ink, Mark, Panel, Plot, Rectangle, image, svg};

struct DejaVu;

impl FontResolver for DejaVu {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(dejavu::sans::regular(), 0))
    }
}

/// Each text with its box as resvg sets it, and whether it is slanted.
fn texts(group: &Group) -> Vec<(String, Rect, bool)> {
    let within = |node: &Node| match node {
        Node::Group(group) => texts(group),
        Node::Text(text) => {
            let turn = text.abs_transform();
            vec![(
                text.chunks()[0].text().into(),
                text.abs_bounding_box(),
                (0.5..2.0).contains(&(turn.kx / turn.sx).abs()),
            )]
        }
        _ => vec![],
    };
    group.children().iter().flat_map(within).collect()
}

/// Runs a script in `folder`.
fn run(folder: &TempDir, script: &str) -> (bool, String) {
    fs::write(folder.path().join("script.stat"), script).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_truescore"));
    let output = command.arg("script.stat").current_dir(folder).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn every_svg_is_small_and_stands_alone() {
    for (name, plot) in gallery() {
        let image = svg(&plot);
        if let Some(folder) = std::env::var_os("GALLERY") {
            let file = Path::new(&folder).join(name);
            fs::write(file.with_extension("svg"), &image).unwrap();
            fs::write(file.with_extension("png"), image::png(&plot).unwrap().bytes).unwrap();
        }
        assert!(image.len() < 300_000, "{name}: {} bytes", image.len());
        assert!(!image.contains("NaN") && !image.contains("inf"), "{name}");
        let document = roxmltree::Document::parse(&image).unwrap();
        for node in document.descendants().filter(|node| node.is_element()) {
            let plain = ["svg", "title", "desc", "g", "rect", "path", "circle", "ellipse", "text", "tspan"];
            assert!(plain.contains(&node.tag_name().name()), "{name}: {node:?}");
            assert!(["id", "class", "style", "href"].iter().all(|own| !node.has_attribute(*own)), "{name}");
        }
    }
}

/// Gives the size of the image.
fn assert_texts_are_clear(name: &str, image: &str) -> usvg::Size {
    let resolvers = usvg::Resolvers { font: &DejaVu, ..Default::default() };
    let tree = usvg::Tree::from_str(image, &usvg::Options::default(), &resolvers).unwrap();
    let (size, texts) = (tree.size(), texts(tree.root()));
    assert!(!texts.is_empty(), "{name}");
    for (place, (text, own, is_slanted)) in texts.iter().enumerate() {
        let margins = [own.left(), own.top(), size.width() - own.right(), size.height() - own.bottom()];
        assert!(margins.iter().all(|&margin| margin > 0.0), "{name}: {text}");
        // The upright box of a slanted text overlaps others where its letters don't.
        for (other, others, _) in texts[..place].iter().filter(|other| !other.2 && !is_slanted) {
            assert!(own.intersect(others).is_none(), "{name}: {text} lies on {other}");
        }
    }
    size
}

#[test]
fn no_text_is_clipped_or_lies_on_another() {
    for (name, plot) in gallery() {
        assert_texts_are_clear(name, &svg(&plot));
    }
}

#[test]
fn markup_and_controls_in_a_label_stay_text() {
    let image = svg(&all_named(AWKWARD));
    let document = roxmltree::Document::parse(&image).unwrap();
    let title = document.descendants().find(|node| node.has_tag_name("title")).unwrap();
    let shown: Vec<&str> = title.text().unwrap().split_whitespace().collect();
    assert_eq!(shown, ["</text><script>&amp;]]>", "\"q\"", &"\u{fffd}".repeat(4), "end"]);
}

#[test]
fn a_box_covers_its_share_of_the_panel_in_the_png() {
    let axis = || Axis::numbers("").including([0.0, 10.0]);
    let painted = |x, y| {
        let panel = Panel::new(axis(), axis()).with(Mark::Boxes(vec![Rectangle { x, y }]), Ink::Series(0));
        let bytes = image::png(&Plot::single("", "", panel)).unwrap().bytes;
        let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
        assert_eq!((f64::from(reader.info().pixel_dims.unwrap().xppu) * 0.0254).round(), 216.0);
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut pixels).unwrap().width as usize;
        let blue =
            pixels.chunks(3).enumerate().filter(|(_, colour)| colour[2].saturating_sub(colour[0]) > 50);
        let places: Vec<_> =
            blue.map(|(place, _)| [place % width, place / width].map(|at| at as f64)).collect();
        (places[0], places[places.len() - 1])
    };
    let (corner, opposite) = painted([0.0, 10.0], [0.0, 10.0]);
    let share = |at: [f64; 2]| {
        [0, 1].map(|axis| (100.0 * (at[axis] - corner[axis]) / (opposite[axis] - corner[axis])).round())
    };
    let (top_left, bottom_right) = painted([2.0, 5.0], [1.0, 7.0]);
    assert_eq!([share(top_left), share(bottom_right)], [[20.0, 30.0], [50.0, 90.0]]);
}

#[test]
fn east_asian_text_is_drawn_beside_a_ligature() {
    let drawn = |text| image::png(&all_named(text)).unwrap();
    let (one, other) = (drawn("first 数학"), drawn("first 学국"));
    assert!(one.lacking.is_empty() && one.bytes != other.bytes);
}

#[test]
fn save_writes_both_formats_and_names_what_the_fonts_lack() {
    let folder = TempDir::new().unwrap();
    let (passed, output) =
        run(&folder, "let `ก` = [1, 2, 2, 3]\nsave plot `ก` to a.SVG\nsave plot(`ก`) to a.png");
    assert!(passed && output.contains("Saved a.SVG.\nSaved a.png: "), "{output}");
    assert!(output.contains("lack `ก`") && output.contains("`a.svg`"), "{output}");
    assert!(fs::read(folder.path().join("a.SVG")).unwrap().starts_with(b"<svg xmlns"));
    assert!(fs::read(folder.path().join("a.png")).unwrap().starts_with(b"\x89PNG"));
    let (passed, output) = run(&folder, "save plot [1, 2, 3] to out/a.png");
    assert!(!passed && output.contains("its folder doesn't exist"), "{output}");
}

#[test]
fn the_wrong_kind_of_file_is_refused_before_the_run_with_the_right_line() {
    let folder = TempDir::new().unwrap();
    for (wrong, right) in [
        ("save plot x to a.csv", "save plot x to a.png"),
        ("save plot x to \"my plot.jpg\"", "save plot x to \"my plot.png\""),
        ("save [a = x] to a.png", "save [a = x] to a.csv"),
        ("save x to a.svg", "save plot(x) to a.svg"),
    ] {
        let (passed, output) = run(&folder, &format!("let x = [1, 2, 3]\nsave plot x to first.svg\n{wrong}"));
        assert!(!passed && output.contains(right), "{output}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

/// The words drawn in the image of `plot`, on simulated data.
fn words_of(plot: &str) -> String {
    let folder = TempDir::new().unwrap();
    let row = |case: usize| {
        let (arm, dose) = (["A", "B"][case % 2], [0.5, 1.0, 2.0][case % 3]);
        let far = if case == 0 { 5000 } else { case };
        format!(
            "{},{},{far},{dose},{arm},Cognitive behavioural therapy with weekly homework (arm {arm})\n",
            case * 7 % 23,
            case * 5 % 17
        )
    };
    fs::write(
        folder.path().join("trial.csv"),
        format!("len,wide,far,dose,arm,long\n{}", String::from_iter((0..60).map(row))),
    )
    .unwrap();
    let (is_saved, output) =
        run(&folder, &format!("load trial.csv\nlet figure = {plot}\nsave figure to figure.svg\n"));
    assert!(is_saved, "{output}");
    let image = fs::read_to_string(folder.path().join("figure.svg")).unwrap();
    let document = roxmltree::Document::parse(&image).unwrap();
    let drawn = document.descendants().filter(|node| node.has_tag_name("text") || node.has_tag_name("tspan"));
    drawn.filter_map(|node| node.text()).collect::<Vec<_>>().join("|")
}

#[test]
fn an_image_says_what_it_shows_and_what_it_rests_on() {
    let expected: [(&str, &[&str]); 9] = [
        (
            "plot(mean(len) by dose) where dose > 0.5",
            &["n = 20 in each group, where dose > 0.5", "95% confidence", "mean of len"],
        ),
        ("plot(r(len..far)) where dose > 0.5", &["n = 40, where dose > 0.5"]),
        ("plot(freq(dose)) where dose > 0.5", &["n = 40, where dose > 0.5"]),
        ("plot(ci(mean(len), level=0.9) by dose)", &["90% confidence intervals", "mean of len"]),
        ("plot(se(mean(len)) by dose)", &["standard error of mean of len"]),
        ("plot(t_test(len, wide, paired=true), y_label=\"Length\")", &["|Length", "|difference"]),
        ("plot(len, wide, group=long)", &["long:", "(arm A)", "(arm B)"]),
        ("plot(far)", &["Off the scale: 1 case at 5"]),
        ("plot(sd(len))", &["mean ± 1 SD"]),
    ];
    for (plot, phrases) in expected {
        let words = words_of(plot);
        assert!(phrases.iter().all(|phrase| words.contains(phrase)), "{plot}: {words}");
    }
}

#[test]
fn an_untitled_image_keeps_its_title_for_screen_readers_only() {
    let plot =
        truescore::present::plot::Plot { title: "Heading".into(), ..gallery().into_iter().next().unwrap().1 };
    assert_eq!(
        [svg(&plot), image::untitled_svg(&plot)].map(|image| image.matches("Heading").count()),
        [2, 1]
    );
}
