//! Every limit on a script, in one place. `docs/limits.md` states them for users.

/// Bytes in one script.
pub const SCRIPT_BYTES: usize = 10_000_000;
/// Brackets open at once.
pub const NESTING: usize = 100;
/// Levels in one expression. Each operator of a chain such as `a + b + c` adds one.
pub const EXPRESSION_DEPTH: usize = 1_000;
/// Calls of the user's functions open at once.
pub const CALL_DEPTH: usize = 64;
/// Pieces of function bodies checked for one script. A body is checked again at each call.
pub const CHECKING_STEPS: usize = 500_000;
/// Values in a column or a table that a script generates.
pub const GENERATED_VALUES: usize = 50_000_000;
/// Items of one `simulate_test`.
pub const SIMULATED_ITEMS: usize = 2_000;
/// Specimens of one `scale_pairs`.
pub const SPECIMENS: usize = 200;
/// Rounds of one `repeat` or `bootstrap`.
pub const ROUNDS: usize = 10_000_000;
/// Values handled by one `repeat` or `bootstrap` over all its rounds.
pub const REPEATED_WORK: f64 = 2e10;
/// Cells in one `crosstab`.
pub const CROSSTAB_CELLS: usize = 1_000_000;
/// Panels of one `plot(...) by`.
pub const PANELS: usize = 36;
/// Errors reported for one script.
pub const ERRORS_SHOWN: usize = 50;
/// Bytes in one row of a data file.
pub const ROW_BYTES: usize = 16_000_000;
/// Columns in a data file.
pub const COLUMNS: usize = 200_000;
/// Cells loaded for each byte of a data file. Only rows far shorter than their header come near it.
pub const CELLS_PER_BYTE: usize = 50;
/// Bytes of a workbook or an SPSS file, once unpacked.
pub const UNPACKED_BYTES: usize = 500_000_000;
/// Cells in the rectangle that the data of one sheet spans.
pub const SHEET_CELLS: usize = 20_000_000;

/// Columns whose every pair is correlated, as in `r(table)` and `alpha`.
pub const CORRELATED_COLUMNS: usize = 2_000;

/// Items of one `factors`, `omega` or `parallel_analysis`.
pub const FACTORED_ITEMS: usize = 300;
/// Factors of one `factors`.
pub const FACTORS: usize = 30;

/// Columns of one `polychoric` or `tetrachoric` matrix.
pub const POLYCHORIC_COLUMNS: usize = 500;
/// Different values in a column of `polychoric`.
pub const POLYCHORIC_CATEGORIES: usize = 20;

/// Slopes in one regression. A predictor that holds text has one for each group but the first.
pub const MODEL_TERMS: usize = 200;

/// Bytes of an image that a report embeds.
pub const IMAGE_BYTES: usize = 20_000_000;

/// Bytes in one student's submission.
pub const SUBMISSION_BYTES: usize = 500_000;
/// `load` lines in a submission, beyond those of its exercise.
pub const SUBMISSION_LOADS: usize = 10;
/// Values handled by one statement of a submission, beyond ten times what its whole exercise handles.
pub const SUBMISSION_WORK: usize = 50_000_000;
/// Values made by a submission, beyond ten times what its exercise makes.
pub const SUBMISSION_VALUES: usize = 10_000_000;
/// Seconds that a submission runs, beyond ten times what its exercise takes.
pub const SUBMISSION_SECONDS: usize = 10;
/// Variants of an exercise made at once, and students on a roster.
pub const VARIANTS: usize = 100_000;

/// As much stack as a script has on the main thread.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// Runs one level of a recursion over a tree, on a new piece of stack if this one is running out.
pub(crate) fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 * 1024, 4 * 1024 * 1024, level)
}
