//! Path diagrams of every kind, with made-up figures.

use resvg::usvg::tiny_skia_path::{PathSegment, Point};
use resvg::usvg::{self, Group, Rect, roxmltree};
use tempfile::TempDir;
use truescore::present::Block;
use truescore::present::plot::diagram::{Diagram, Headings, Link, Node, Target};
use truescore::present::plot::style::Style;
use truescore::present::plot::{Panel, Plot, svg};
use truescore::present::terminal::Terminal;
use unicode_width::UnicodeWidthStr;

use super::gallery::{AWKWARD, LONG};
use super::{DejaVu, assert_texts_are_clear, run, texts};

/// Only the figures of links start so, since each of them alone may stand on a line: its own.
const LINKED: &str = ".9";

fn figure(seed: usize) -> String {
    format!("{}.{}", if seed % 4 == 3 { "-" } else { "" }, 10 + seed * 37 % 80)
}

fn links(pairs: impl IntoIterator<Item = [usize; 2]>) -> Vec<Link> {
    let link =
        |(place, ends)| Link { ends, figure: format!("{}{LINKED}{}", ["", "-"][place % 2], place % 10) };
    pairs.into_iter().enumerate().map(link).collect()
}

/// An oval for each of these numbers of boxes.
fn plain(sizes: &[usize]) -> Diagram {
    let headings =
        Headings { arrows: "loading", notes: "error variance", oval_links: "ovals", box_links: "boxes" };
    let mut diagram = Diagram { headings, ..Diagram::default() };
    for (oval, size) in sizes.iter().enumerate() {
        let own = diagram.boxes.len()..diagram.boxes.len() + size;
        let arrows = own.clone().map(|place| (place, figure(place))).collect();
        diagram.ovals.push(Node { name: format!("trait {oval}"), note: None, arrows });
        let item = |place| Node { name: format!("q{place}"), note: Some(figure(place + 1)), arrows: vec![] };
        diagram.boxes.extend(own.map(item));
    }
    diagram
}

fn correlated(sizes: &[usize]) -> Diagram {
    let pairs = (0..sizes.len()).flat_map(|one| (one + 1..sizes.len()).map(move |other| [one, other]));
    Diagram { oval_links: links(pairs), ..plain(sizes) }
}

fn with_hub(sizes: &[usize], target: Target) -> Diagram {
    let mut diagram = plain(sizes);
    let count = if target == Target::Ovals { sizes.len() } else { diagram.boxes.len() };
    let arrows = (0..count).map(|place| (place, figure(place + 2))).collect();
    diagram.ovals.iter_mut().for_each(|oval| oval.note = (target == Target::Ovals).then(|| figure(7)));
    Diagram { hub: Some((Node { name: "general".into(), note: None, arrows }, target)), ..diagram }
}

fn named(mut diagram: Diagram, text: &str) -> Diagram {
    diagram.names_mut().enumerate().for_each(|(place, name)| *name = format!("{text} {place}"));
    diagram
}

/// Some boxes have two ovals, and the last oval has no box to itself.
fn shared() -> Diagram {
    let mut diagram = correlated(&[4, 3, 4, 0]);
    diagram.ovals[2].arrows.extend([(0, figure(3)), (6, figure(4))]);
    diagram.ovals[3].arrows.extend([0, 2, 5, 9].map(|place| (place, figure(place))));
    diagram
}

pub fn diagrams() -> Vec<(&'static str, Plot)> {
    let single = |diagram| Plot::single("Path diagram", "A caption.", Panel::of_diagram(diagram));
    let copies = |count, diagram: Diagram| {
        let panel =
            |place| Panel { title: format!("school = {place}"), ..Panel::of_diagram(diagram.clone()) };
        Plot { panels: (0..count).map(panel).collect(), ..single(diagram.clone()) }
    };
    let neighbours = || links([[0, 1], [1, 2], [0, 2], [2, 3], [1, 3], [4, 9], [7, 8]]);
    let repeated = links((0..12).map(|place| [place, place + 12]));
    vec![
        ("diagram-one", single(plain(&[100]))),
        ("diagram-five", single(correlated(&[10; 5]))),
        ("diagram-six", single(correlated(&[2; 6]))),
        ("diagram-uneven", single(correlated(&[2, 30, 2, 3, 2, 12]))),
        ("diagram-ten", single(plain(&[5; 10]))),
        ("diagram-shared", single(shared())),
        ("diagram-neighbours", single(Diagram { box_links: neighbours(), ..correlated(&[10; 5]) })),
        ("diagram-repeated", single(Diagram { box_links: repeated, ..correlated(&[12, 12]) })),
        ("diagram-above", single(with_hub(&[2, 2, 5, 2], Target::Ovals))),
        ("diagram-across", single(Diagram { box_links: neighbours(), ..with_hub(&[10; 5], Target::Boxes) })),
        ("diagram-long", single(named(with_hub(&[2, 3, 2], Target::Ovals), LONG))),
        ("diagram-scripts", single(named(correlated(&[2, 2]), "数学の成績 국어 점수 Ελληνικά עברית"))),
        ("diagram-awkward", single(named(with_hub(&[3, 3], Target::Boxes), AWKWARD))),
        ("3-diagrams", copies(3, correlated(&[3; 3]))),
        ("25-diagrams", copies(25, with_hub(&[3; 4], Target::Boxes))),
    ]
}

/// Points close together along each line that is drawn.
fn strokes(group: &Group) -> Vec<Vec<Point>> {
    let mut lines: Vec<Vec<Point>> = vec![];
    for node in group.children() {
        let path = match node {
            usvg::Node::Path(path) if path.stroke().is_some() => path,
            usvg::Node::Group(group) => {
                lines.extend(strokes(group));
                continue;
            }
            _ => continue,
        };
        let between =
            |a: Point, b: Point, t: f32| Point::from_xy(a.x + t * (b.x - a.x), a.y + t * (b.y - a.y));
        for segment in path.data().clone().transform(path.abs_transform()).unwrap().segments() {
            let rest = match segment {
                PathSegment::MoveTo(start) => {
                    lines.push(vec![start]);
                    continue;
                }
                PathSegment::LineTo(end) => vec![end],
                PathSegment::QuadTo(control, end) => vec![control, end],
                PathSegment::CubicTo(first, second, end) => vec![first, second, end],
                PathSegment::Close => vec![lines.last().unwrap()[0]],
            };
            let line = lines.last_mut().unwrap();
            let controls = [vec![line[line.len() - 1]], rest].concat();
            let steps = 1 + controls.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>() as u16;
            line.extend((1..=steps).map(|step| {
                let (mut points, t) = (controls.clone(), f32::from(step) / f32::from(steps));
                while points.len() > 1 {
                    points = points.windows(2).map(|pair| between(pair[0], pair[1], t)).collect();
                }
                points[0]
            }));
        }
    }
    lines
}

#[test]
fn no_line_crosses_a_name_or_a_figure() {
    for (name, plot) in diagrams().into_iter().filter(|(_, plot)| plot.panels.len() == 1) {
        for width in [None, Some(321.0)] {
            let image = svg(&Plot { style: Style { width, ..Style::default() }, ..plot.clone() });
            let resolvers = usvg::Resolvers { font: &DejaVu, ..Default::default() };
            let tree = usvg::Tree::from_str(&image, &usvg::Options::default(), &resolvers).unwrap();
            let lines = strokes(tree.root());
            let has = |area: &Rect, at: &Point| {
                (area.left()..area.right()).contains(&at.x) && (area.top()..area.bottom()).contains(&at.y)
            };
            for (text, area, _) in texts(tree.root()) {
                let crossing = lines.iter().filter(|line| line.iter().any(|at| has(&area, at))).count();
                assert_eq!(crossing, usize::from(text.contains(LINKED)), "{name} at {width:?}: {text}");
            }
        }
    }
}

#[test]
fn every_figure_is_drawn_in_the_image_and_in_a_terminal_of_any_width() {
    for (name, plot) in diagrams().into_iter().filter(|(_, plot)| plot.panels.len() == 1) {
        let Diagram { boxes, ovals, hub, oval_links, box_links, .. } = plot.diagrams()[0].1.clone();
        let nodes = Vec::from_iter(boxes.into_iter().chain(ovals).chain(hub.map(|(hub, _)| hub)));
        let arrows =
            nodes.iter().flat_map(|node| node.arrows.iter().map(|(_, figure)| figure).chain(&node.note));
        let mut figures =
            Vec::from_iter(arrows.chain(oval_links.iter().chain(&box_links).map(|link| &link.figure)));
        figures.sort();

        let image = svg(&plot);
        let document = roxmltree::Document::parse(&image).unwrap();
        let words =
            document.descendants().filter(|node| node.has_tag_name("text")).filter_map(|node| node.text());
        let words = words.map(|text| text.replace('−', "-"));
        let mut drawn = Vec::from_iter(words.filter(|text| text.contains('.')));
        drawn.sort();
        assert_eq!(Vec::from_iter(&drawn), figures, "{name}");

        for width in [20, 24, 30, 40, 60, 88] {
            let tree = Terminal { width, color: false }.render(&[Block::Plot(plot.clone().into())]);
            assert!(tree.lines().all(|line| line.width() <= width), "{name} at {width}:\n{tree}");
            assert!(!tree.contains(['\u{1b}', '\0', '\u{202e}']), "{name}");
            assert!(figures.iter().all(|figure| tree.contains(*figure)), "{name} at {width}:\n{tree}");
        }
    }
}

#[test]
fn a_fitted_model_of_fifty_items_is_saved_with_its_text_clear_and_at_full_size() {
    let items = (0..50).map(|item| format!("q{item} = t{} + normal(200)", item / 10));
    let traits = (0..5).map(|factor| format!("let t{factor} = shared + normal(200)\n"));
    let groups = (0..5).map(|factor| format!("f{factor} = q{}..q{}", 10 * factor, 10 * factor + 9));
    let script = format!(
        "let shared = normal(200)\n{}use [{}]\nlet figure = plot cfa([{}], correlated=[\"q0:q1\"])\n\
         save figure to a.svg\nsave figure to a.png\nsave style(figure, width=160) to a.pdf",
        String::from_iter(traits),
        Vec::from_iter(items).join(", "),
        Vec::from_iter(groups).join(", ")
    );
    let folder = TempDir::new().unwrap();
    let (passed, output) = run(&folder, &script);
    assert!(passed && output.contains("Saved a.pdf: 160 by") && !output.contains("shrunk"), "{output}");
    let image = std::fs::read_to_string(folder.path().join("a.svg")).unwrap();
    assert_texts_are_clear("fifty items", &image);
    assert_eq!(image.matches("<ellipse").count(), 5);
    assert!((0..50).all(|item| image.contains(&format!(">q{item}<"))));
}

#[test]
fn what_is_left_out_is_said_in_the_image_and_in_its_caption() {
    let items = (1..=101).map(|item| format!("q{item} = shared + normal(240)"));
    let pairs = (1..=13).map(|item| format!("\"q{item}:q{}\"", item + 13));
    let script = format!(
        "let shared = normal(240)\nuse [{}]\nsave plot cfa(q1..q101) to items.svg\n\
         save plot cfa(q1..q30, correlated=[{}]) to errors.svg\nplot(cfa(q1..q9, level=own / 100)) for own in 61..94",
        Vec::from_iter(items).join(", "),
        Vec::from_iter(pairs).join(", ")
    );
    let folder = TempDir::new().unwrap();
    let (passed, output) = run(&folder, &script);
    assert!(!passed && output.contains("at most 300 items in all"), "{output}");
    for (file, said) in [
        ("items.svg", "Only the first 100 of the 101 items are drawn."),
        ("errors.svg", "Only the 12 largest of the 13 error correlations are drawn."),
    ] {
        let image = std::fs::read_to_string(folder.path().join(file)).unwrap();
        assert_texts_are_clear(file, &image);
        assert_eq!(image.matches(said).count(), 2, "{file}");
        assert!(!image.contains(">q101<"));
    }
}
