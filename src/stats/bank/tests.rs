use super::*;
use crate::stats::irt::Curves;
use crate::stats::testing::assert_close;

fn marked(a: f64, b: f64, guessing: f64) -> Item {
    Item { guessing, ..Item::new(Curves::Graded, a, &[b]) }
}

fn mixed() -> Vec<CodedItem> {
    vec![
        CodedItem::from_zero(marked(1.4, -0.5, 0.2)),
        CodedItem { item: marked(0.8, 1.0, 0.0), codes: vec![0, 2] },
        CodedItem { item: Item::new(Curves::Graded, 2.0, &[-1.0, 0.5]), codes: vec![1, 3, 4] },
        CodedItem::from_zero(Item::new(Curves::PartialCredit, 1.1, &[0.4, -0.3, 1.2])),
    ]
}

/// Every way to answer, as each item's category.
fn patterns(items: &[CodedItem]) -> Vec<Vec<usize>> {
    items.iter().fold(vec![vec![]], |patterns, own| {
        let longer = |pattern: &Vec<usize>, category| [&pattern[..], &[category]].concat();
        patterns
            .iter()
            .flat_map(|pattern| (0..own.codes.len()).map(|category| longer(pattern, category)))
            .collect()
    })
}

fn chance(items: &[CodedItem], pattern: &[usize], theta: f64) -> f64 {
    items.iter().zip(pattern).map(|(own, &category)| own.item.probability(category, theta)).product()
}

#[test]
fn the_recursion_adds_up_every_pattern() {
    let items = mixed();
    let form = Form { items: items.iter().collect() };
    assert_eq!(form.raw_scores(), 1..=10);
    let mut expected = [0.0; 10];
    for pattern in patterns(&items) {
        let raw: i8 = items.iter().zip(&pattern).map(|(own, &category)| own.codes[category]).sum();
        expected[raw as usize - 1] += chance(&items, &pattern, 0.3);
    }
    form.raw_score_chances(0.3)
        .iter()
        .zip(expected)
        .for_each(|(&found, expected)| assert_close(found, expected, 1e-12));
}

#[test]
fn lz_has_a_mean_of_0_and_a_variance_of_1_at_the_true_theta() {
    let (items, theta) = (mixed(), 0.337);
    let patterns = patterns(&items);
    let categories: Vec<Vec<u8>> =
        (0..4).map(|item| patterns.iter().map(|own| own[item] as u8).collect()).collect();
    let curves: Vec<Item> = items.iter().map(|own| own.item.clone()).collect();
    let lz = person_fit(&curves, &categories, &vec![theta; patterns.len()]);
    let moment = |power| {
        patterns.iter().zip(&lz).map(|(own, lz)| chance(&items, own, theta) * lz.powi(power)).sum::<f64>()
    };
    assert_close(1.0 + moment(1), 1.0, 1e-8);
    assert_close(moment(2), 1.0, 1e-8);
}

#[test]
fn people_get_the_same_theta_alone_as_in_a_crowd() {
    let items = mixed();
    let answer = |item: usize, person: usize| {
        *items[item]
            .codes
            .get((person * (item + 2) + person / 7) % (items[item].codes.len() + 1))
            .unwrap_or(&i8::MIN)
    };
    let thetas = |people: std::ops::Range<usize>| {
        let columns: Vec<Vec<i8>> =
            (0..4).map(|item| people.clone().map(|it| answer(item, it)).collect()).collect();
        let given: Vec<_> = items.iter().zip(columns.iter().map(Vec::as_slice)).collect();
        Answers::new(&given, Population { mean: 0.5, sd: 1.5 }).eap().thetas
    };
    let crowd = thetas(0..4_500);
    for person in (0..4_500).step_by(97) {
        let alone = thetas(person..person + 1)[0];
        assert!((alone - crowd[person]).abs() < 1e-9 || alone.is_nan() && crowd[person].is_nan(), "{person}");
    }
}

#[test]
fn answers_that_are_next_to_impossible_still_get_a_theta() {
    // Every easy item is failed and every hard one passed, so the posterior is symmetric about 0.
    let item = |b| CodedItem::from_zero(marked(10.0, b, 0.0));
    let (easy, hard) = (item(-3.0), item(3.0));
    let given: Vec<(&CodedItem, &[i8])> =
        (0..30).flat_map(|_| [(&easy, &[0_i8][..]), (&hard, &[1][..])]).collect();
    assert!(Answers::new(&given, Population::STANDARD).eap().thetas[0].abs() < 1e-8);
}

#[test]
fn every_criterion_finds_an_exact_line_in_any_unit() {
    let from = mixed();
    for (slope, intercept, population) in
        [(1.3, -0.6, Population::STANDARD), (90.0, 520.0, Population { mean: 500.0, sd: 100.0 })]
    {
        let moved = |own: &CodedItem| CodedItem {
            item: own.item.rescaled(slope, intercept),
            codes: own.codes.clone(),
        };
        let to: Vec<CodedItem> = from.iter().map(moved).collect();
        for criterion in [Criterion::StockingLord, Criterion::Haebara, Criterion::MeanSigma] {
            let anchors = from.iter().zip(&to).map(|(from, to)| Anchor { from, to }).collect();
            let line = Linking { anchors, criterion, shares_unit: false, population }.line().unwrap();
            assert_close(line.slope, slope, 1e-9);
            assert_close(line.intercept, intercept, 1e-9);
        }
    }
}

#[test]
fn true_scores_below_chance_lie_on_a_line_to_the_other_chance_score() {
    let form = |b: f64, c: f64| vec![CodedItem::from_zero(marked(1.0, b, c)); 10];
    let (from, to) = (form(0.0, 0.25), form(1.0, 0.1));
    let rows =
        true_score_equating(&Form { items: from.iter().collect() }, &Form { items: to.iter().collect() });
    assert_eq!((rows[0].equated, rows[10].equated, rows[2].theta), (0.0, 10.0, None));
    assert_close(rows[2].equated, 2.0 * 1.0 / 2.5, 1e-12);
    // A score of 7 is .25 + .75 × .6 on each item, so θ is the logit of .6.
    let theta = libm::log(1.5);
    assert_close(rows[7].theta.unwrap(), theta, 1e-10);
    assert_close(rows[7].equated, 1.0 + 9.0 / (1.0 + libm::exp(1.0 - theta)), 1e-10);
}
