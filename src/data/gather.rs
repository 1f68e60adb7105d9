//! Copies the values at chosen places.

/// Each is `missing` if its place is beyond the end.
pub(super) fn gathered<T: Copy>(values: &[T], places: &[u32], missing: T) -> Vec<T> {
    one_by_one(values, places, missing).collect()
}

fn one_by_one<T: Copy>(values: &[T], places: &[u32], missing: T) -> impl Iterator<Item = T> {
    places.iter().map(move |&at| values.get(at as usize).copied().unwrap_or(missing))
}

/// Places to gather from, with what the columns of a table can share of the work.
pub(super) struct Places<'a> {
    pub all: &'a [u32],
    #[cfg(target_arch = "x86_64")]
    windows: std::cell::OnceCell<Vec<Window>>,
}

impl<'a> Places<'a> {
    pub fn new(all: &'a [u32]) -> Self {
        Self {
            all,
            #[cfg(target_arch = "x86_64")]
            windows: Default::default(),
        }
    }

    pub fn bytes(&self, values: &[i8], missing: i8) -> Vec<i8> {
        #[cfg(target_arch = "x86_64")]
        if self.all.len() >= 16 && is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has just reported these instructions.
            return unsafe {
                shuffled(values, self.all, self.windows.get_or_init(|| windows(self.all)), missing)
            };
        }
        gathered(values, self.all, missing)
    }
}

/// Sixteen places of a resample, or of a filter that keeps most rows, lie within 32 bytes, and take one shuffle.
#[cfg(target_arch = "x86_64")]
struct Window {
    /// It is `u32::MAX` if they lie further apart.
    first: u32,
    offsets: [u8; 16],
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn windows(places: &[u32]) -> Vec<Window> {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    let window = |&group: &[u32; 16]| {
        let ([a, b], first): ([__m256i; 2], _) = (cast(group), _mm256_set1_epi32(group[0] as i32));
        let (a, b) = (_mm256_sub_epi32(a, first), _mm256_sub_epi32(b, first));
        let are_near = _mm256_testz_si256(_mm256_or_si256(a, b), _mm256_set1_epi32(!31)) == 1;
        let [front, back]: [__m128i; 2] =
            cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi32(a, b)));
        Window {
            first: if are_near { group[0] } else { u32::MAX },
            offsets: cast(_mm_packus_epi16(front, back)),
        }
    };
    places.as_chunks::<16>().0.iter().map(window).collect()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn shuffled(values: &[i8], places: &[u32], windows: &[Window], missing: i8) -> Vec<i8> {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    let mut all = vec![missing; places.len()];
    let ((groups, rest), (targets, last)) = (places.as_chunks::<16>(), all.as_chunks_mut::<16>());
    let fill = |target: &mut [i8], places: &[u32]| {
        target.iter_mut().zip(one_by_one(values, places, missing)).for_each(|(target, value)| *target = value)
    };
    for ((target, window), group) in targets.iter_mut().zip(windows).zip(groups) {
        let first = window.first as usize;
        match values.get(first..first + 32).and_then(<[i8]>::first_chunk::<32>) {
            Some(&bytes) => {
                let (offsets, [low, high]): (__m128i, [__m128i; 2]) = (cast(window.offsets), cast(bytes));
                let (low, high) = (_mm_shuffle_epi8(low, offsets), _mm_shuffle_epi8(high, offsets));
                *target = cast(_mm_blendv_epi8(low, high, _mm_slli_epi16::<3>(offsets)));
            }
            None => fill(target, group),
        }
    }
    fill(last, rest);
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::random::Random;

    #[test]
    fn bytes_are_gathered_like_any_values() {
        let mut random = Random::seeded(&[b"gather"]);
        for n in [1, 15, 16, 33, 100, 1_000] {
            let values: Vec<i8> = (0..n).map(|_| random.below(256) as i8).collect();
            let resample = random.resample(n);
            let sparse = (0..n).step_by(2).chain((0..n).step_by(3)).collect();
            let beyond =
                resample.iter().map(|&place| if place % 29 == 0 { u32::MAX } else { place + 9 }).collect();
            for places in [(0..n).rev().collect(), sparse, beyond, resample] {
                assert_eq!(Places::new(&places).bytes(&values, -128), gathered(&values, &places, -128));
            }
        }
    }
}
