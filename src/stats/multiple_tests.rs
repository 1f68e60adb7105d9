//! Corrections of p-values for the number of tests. An undefined p stays so, and still counts as a test.

pub fn bonferroni(p: &[f64]) -> Vec<f64> {
    p.iter().map(|own| (own * p.len() as f64).clamp(0.0, 1.0)).collect()
}

/// Holm's (1979) steps: the smallest p is multiplied by the number of tests, the next by one less, and so on.
pub fn holm(p: &[f64]) -> Vec<f64> {
    let mut order = Vec::from_iter((0..p.len()).filter(|&test| !p[test].is_nan()));
    order.sort_by(|&a, &b| p[a].total_cmp(&p[b]));
    let (mut adjusted, mut highest) = (p.to_vec(), 0.0_f64);
    for (rank, test) in order.into_iter().enumerate() {
        highest = highest.max((p[test] * (p.len() - rank) as f64).min(1.0));
        adjusted[test] = highest;
    }
    adjusted
}
