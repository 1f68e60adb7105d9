//! The names that people try for an argument, a field or a column of a result, and ours for the same thing.

/// Each line has our words for one thing, and after the colon words for it that no declaration may use.
const SYNONYMS: &str = "\
level: confidence conf conf_level confidence_level ci_level conf_int
alpha: sig_level significance_level
group: by grouping group_by between
on: predictors predictor iv ivs
given covariate: covariates controls controlling covar
through: mediator via
times: rounds reps replications resamples n_boot nboot n_resamples boot
method: correction adjust adjustment p_adjust
rules: rule benchmarks guidelines
cutoff cut: threshold cut_score cut_off pass_mark passing_score
reliability reliabilities rxx: rel
equal_variance: var_equal equal_var equal_variances
mu: popmean test_value
sd: std stdev std_dev
descending: decreasing desc
rotation: rotate
value estimate: est coef
se: std_error stderr standard_error std_err
low: lower lo lwr ci_low ci_lower conf_low lower_bound
high: upper hi upr ci_high ci_upper conf_high upper_bound
p: p_value pvalue pval sig
chi2: chisq chi_square chi_squared
df: dof degrees_of_freedom
n: nobs n_obs sample_size
k: n_items n_raters
r2: r_squared rsq rsquared
standardized: standardised std_all
centre: center
ms: mean_square mean_sq
ss: sum_sq sum_of_squares
hit_rate: percent_correct
log_likelihood: loglik logl
";

/// Our words for each thing, and the others.
pub fn all() -> impl Iterator<Item = [&'static str; 2]> {
    SYNONYMS.lines().filter_map(|line| line.split_once(": ")).map(<[_; 2]>::from)
}

/// Our word for what `typed` names, among those that would do.
pub fn meant(typed: &str, would_do: impl Fn(&str) -> bool) -> Option<&'static str> {
    let typed = typed.replace('.', "_");
    let has_it = |line: &[&str; 2]| {
        line.iter().flat_map(|words| words.split(' ')).any(|word| word.eq_ignore_ascii_case(&typed))
    };
    all().filter(has_it).flat_map(|[ours, _]| ours.split(' ')).find(|ours| would_do(ours))
}
