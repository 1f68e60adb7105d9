//! The statistics of a block of rows, against which a row such as `Total` is checked.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statistic {
    Mean,
    Sum,
    Highest,
    Lowest,
    Count,
    Sd,
    Median,
}

impl Statistic {
    pub const ALL: [Self; 7] =
        [Self::Mean, Self::Sum, Self::Highest, Self::Lowest, Self::Count, Self::Sd, Self::Median];

    pub fn name(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Sum => "sum",
            Self::Highest => "highest",
            Self::Lowest => "lowest",
            Self::Count => "count",
            Self::Sd => "SD",
            Self::Median => "median",
        }
    }

    /// Whether it is somebody's own mark, so that one person can have it in every column.
    pub fn is_extreme(self) -> bool {
        matches!(self, Self::Highest | Self::Lowest)
    }
}

/// What one column's numbers come to in a block.
#[derive(Clone, Copy)]
pub struct Tally {
    pub rows: usize,
    pub count: usize,
    pub sum: f64,
    squares: f64,
    pub lowest: f64,
    pub highest: f64,
}

impl Default for Tally {
    fn default() -> Self {
        Self { rows: 0, count: 0, sum: 0.0, squares: 0.0, lowest: f64::INFINITY, highest: f64::NEG_INFINITY }
    }
}

impl Tally {
    /// NaN is a missing value.
    #[inline]
    pub fn add(&mut self, number: f64) {
        self.rows += 1;
        if !number.is_nan() {
            self.count += 1;
            self.sum += number;
            self.squares += number * number;
            self.lowest = if number < self.lowest { number } else { self.lowest };
            self.highest = if number > self.highest { number } else { self.highest };
        }
    }

    pub fn of(numbers: &[f64]) -> Self {
        in_lanes(numbers)
    }

    pub fn join(&mut self, other: Self) {
        (self.rows, self.count) = (self.rows + other.rows, self.count + other.count);
        (self.sum, self.squares) = (self.sum + other.sum, self.squares + other.squares);
        (self.lowest, self.highest) = (self.lowest.min(other.lowest), self.highest.max(other.highest));
    }

    /// The values that programs give for a statistic, with NaN in the spare places. The median isn't among them.
    #[inline]
    pub fn values(&self, statistic: Statistic) -> [f64; 3] {
        const NONE: f64 = f64::NAN;
        let (count, rows) = (self.count as f64, self.rows as f64);
        match statistic {
            // Some count a missing mark as 0.
            Statistic::Mean => [self.sum / count, self.sum / rows, NONE],
            Statistic::Sum => [self.sum, NONE, NONE],
            Statistic::Highest => [self.highest, NONE, NONE],
            Statistic::Lowest => [self.lowest, NONE, NONE],
            Statistic::Count => [count, rows, NONE],
            Statistic::Sd => [self.sd(), self.sd() * (1.0 - 1.0 / count).sqrt(), self.sd().powi(2)],
            Statistic::Median => [NONE; 3],
        }
    }

    /// NaN for fewer than two numbers.
    #[inline]
    pub fn sd(&self) -> f64 {
        let count = self.count as f64;
        ((self.squares - self.sum * self.sum / count).max(0.0) / (count - 1.0)).sqrt()
    }
}

/// Eight tallies side by side and without branches, so that it vectorises.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn in_lanes(numbers: &[f64]) -> Tally {
    let (blocks, rest) = numbers.as_chunks::<8>();
    let [mut counts, mut sums, mut squares] = [[0.0; 8]; 3];
    let (mut lowest, mut highest) = ([f64::INFINITY; 8], [f64::NEG_INFINITY; 8]);
    for block in blocks {
        for lane in 0..8 {
            let number = block[lane];
            let (count, given) = if number.is_nan() { (0.0, 0.0) } else { (1.0, number) };
            counts[lane] += count;
            sums[lane] += given;
            squares[lane] += given * given;
            lowest[lane] = if number < lowest[lane] { number } else { lowest[lane] };
            highest[lane] = if number > highest[lane] { number } else { highest[lane] };
        }
    }
    let mut all = Tally::default();
    for lane in 0..8 {
        let (rows, count) = (blocks.len(), counts[lane] as usize);
        all.join(Tally {
            rows,
            count,
            sum: sums[lane],
            squares: squares[lane],
            lowest: lowest[lane],
            highest: highest[lane],
        });
    }
    rest.iter().for_each(|&number| all.add(number));
    all
}

/// NaN for no numbers.
pub fn median(mut numbers: Vec<f64>) -> f64 {
    let count = numbers.len();
    if count == 0 {
        return f64::NAN;
    }
    let (below, &mut middle, _) = numbers.select_nth_unstable_by(count / 2, f64::total_cmp);
    if count % 2 == 1 { middle } else { (middle + below.iter().copied().fold(f64::MIN, f64::max)) / 2.0 }
}
