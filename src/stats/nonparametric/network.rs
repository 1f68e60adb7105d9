//! The tail of a statistic that adds up in stages, by the network algorithm of Mehta and Patel (1983).

/// One way to fill in a stage.
pub struct Edge {
    /// The place of what is then left to fill, among the nodes of the next stage.
    pub next: usize,
    pub chance: f64,
    /// What it adds to the statistic.
    pub score: f64,
}

/// The edges of each node of one stage. The first stage has one node, and the edges of the last all lead to 0.
pub type Stage = Vec<Vec<Edge>>;

/// The steps of work that are still allowed.
pub struct Budget(pub f64);

impl Budget {
    /// `None` once it is used up.
    pub fn spend(&mut self, steps: f64) -> Option<()> {
        self.0 -= steps;
        (self.0 >= 0.0).then_some(())
    }
}

/// For each node after each stage, the least and the most that the rest of a path can add.
fn reaches(stages: &[Stage]) -> Vec<Vec<[f64; 2]>> {
    let mut reaches = vec![vec![[0.0; 2]]; stages.len()];
    for place in (1..stages.len()).rev() {
        let reach = |edges: &Vec<Edge>| {
            edges.iter().fold([f64::INFINITY, f64::NEG_INFINITY], |[least, most], edge| {
                let [low, high] = reaches[place][edge.next];
                [least.min(edge.score + low), most.max(edge.score + high)]
            })
        };
        reaches[place - 1] = stages[place].iter().map(reach).collect();
    }
    reaches
}

/// The chance that the scores along a path add up to `least` or more.
pub fn upper_tail(stages: &[Stage], least: f64, mut budget: Budget) -> Option<f64> {
    // For each node, the scores so far of the paths that could still end on either side, with their chances.
    let (mut open, mut tail) = (vec![vec![(0.0_f64, 1.0)]], 0.0);
    for (stage, reach) in stages.iter().zip(reaches(stages)) {
        let mut later = vec![vec![]; reach.len()];
        for (edges, mut paths) in stage.iter().zip(open).filter(|(_, paths)| !paths.is_empty()) {
            paths.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
            paths.dedup_by(|path, kept| {
                let is_same = kept.0 - path.0 < 1e-10;
                kept.1 += if is_same { path.1 } else { 0.0 };
                is_same
            });
            let mut highest = vec![0.0];
            paths.iter().for_each(|(_, chance)| highest.push(highest[highest.len() - 1] + chance));
            for edge in edges {
                let [sure, possible] = reach[edge.next]
                    .map(|rest| paths.partition_point(|(score, _)| score + edge.score + rest >= least));
                tail += highest[sure] * edge.chance;
                budget.spend((possible - sure) as f64)?;
                let extended = |(score, chance): &(f64, f64)| (score + edge.score, chance * edge.chance);
                later[edge.next].extend(paths[sure..possible].iter().map(extended));
            }
        }
        open = later;
    }
    Some(f64::min(tail, 1.0))
}
