//! Seeded random numbers that are the same on every platform.

use rand::{Rng, RngExt, SeedableRng};
use rand_distr::{Distribution, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;

#[derive(Clone, Debug)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// A generator that depends on every byte of `parts`, and on nothing else.
    pub fn seeded(parts: &[&[u8]]) -> Self {
        // FNV-1a, since the standard library's hash may change between releases.
        let bytes = parts.iter().flat_map(|part| part.iter().chain(&[0xff]));
        let hash = bytes.fold(0xcbf2_9ce4_8422_2325, |hash: u64, &byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        Self(Xoshiro256PlusPlus::seed_from_u64(hash))
    }

    /// A new generator, drawn from this one.
    pub fn fork(&mut self) -> Self {
        self.streams().stream(0)
    }

    pub fn streams(&mut self) -> Streams {
        Streams(self.0.next_u64())
    }

    /// From 0 up to, but not including, 1.
    pub fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    #[inline]
    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    pub fn normals(self, n: usize, mean: f64, sd: f64) -> Vec<f64> {
        let mut generator = self.0;
        (0..n)
            .map(move |_| mean + sd * Distribution::<f64>::sample(&StandardNormal, &mut generator))
            .collect()
    }

    /// NaN unless `df` is positive.
    pub fn chi_square(&mut self, df: f64) -> f64 {
        rand_distr::ChiSquared::new(df).map_or(f64::NAN, |distribution| self.0.sample(distribution))
    }

    /// The successes in so many trials. `chance` is from 0 to 1.
    pub fn binomial(&mut self, trials: u64, chance: f64) -> u64 {
        rand_distr::Binomial::new(trials, chance).map_or(0, |distribution| self.0.sample(distribution))
    }

    /// One of `0..n`.
    pub fn below(&mut self, n: u32) -> u32 {
        self.0.random_range(0..n)
    }

    /// `n` of `0..n`, drawn with replacement, in ascending order.
    pub fn resample(&mut self, n: u32) -> Vec<u32> {
        let mut counts = vec![0_u32; n as usize];
        (0..n).for_each(|_| counts[self.below(n) as usize] += 1);
        // Most counts are below 4, so writing four copies and advancing by the count avoids a branch.
        let mut drawn = vec![0; n as usize + 4];
        let mut next = 0;
        for (row, &count) in (0..n).zip(&counts) {
            drawn[next..next + 4].fill(row);
            if count > 4 {
                drawn[next..next + count as usize].fill(row);
            }
            next += count as usize;
        }
        drawn.truncate(n as usize);
        drawn
    }
}

/// A numbered family of generators, so that rounds can run on any thread in any order.
#[derive(Clone, Copy, Debug)]
pub struct Streams(u64);

impl Streams {
    pub fn stream(self, number: usize) -> Random {
        let offset = (number as u64).wrapping_mul(0xd134_2543_de82_ef95);
        Random(Xoshiro256PlusPlus::seed_from_u64(self.0 ^ offset))
    }
}
