//! Answers to questions about a column's values. An editor checks a script at every keystroke, and with these it
//! needn't pass over the rows again.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

const ANSWERS_KEPT: usize = 512;

/// It belongs to one column's values. Its copies share what it has learnt.
#[derive(Clone)]
pub struct Memory {
    serial: u64,
    answers: Arc<Mutex<VecDeque<Box<dyn Any + Send>>>>,
}

/// It is no part of what a column holds.
impl std::fmt::Debug for Memory {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Memory")
    }
}

impl Default for Memory {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { serial: NEXT.fetch_add(1, Ordering::Relaxed), answers: Arc::default() }
    }
}

impl Memory {
    /// Tells it from every other, for a question that involves several columns.
    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// `question` names what is asked, and holds all that the answer depends on besides the column's values.
    pub fn recall<Q, A>(&self, question: Q, work_out: impl FnOnce() -> A) -> A
    where
        Q: PartialEq + Send + 'static,
        A: Clone + Send + 'static,
    {
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let known = answers().iter().find_map(|entry| {
            let (asked, answer) = entry.downcast_ref::<(Q, A)>()?;
            (*asked == question).then(|| answer.clone())
        });
        known.unwrap_or_else(|| {
            let (answer, mut answers) = (work_out(), answers());
            answers.truncate(ANSWERS_KEPT - 1);
            answers.push_front(Box::new((question, answer.clone())));
            answer
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_share_answers_and_the_oldest_give_way() {
        let memory = Memory::default();
        assert_eq!(memory.clone().recall(("double", 2), || 4), 4);
        assert_eq!(memory.recall(("double", 2), || 0), 4);
        assert_eq!(memory.recall(("square", 2), || 5), 5);
        (0..ANSWERS_KEPT).for_each(|question| memory.recall(question, || ()));
        assert_eq!(memory.recall(("double", 2), || 0), 0);
    }
}
