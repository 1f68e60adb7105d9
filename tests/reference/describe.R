# Writes tests/library/describe-values.stat. Run it from the project's root.
d <- read.csv("tests/acceptance/data/scores.csv", na.strings = c("", "NA"))
lines <- c("# Expected values from R, written by tests/reference/describe.R.", "load ../acceptance/data/scores.csv")
expect <- function(code, value) {
  value <- unname(as.numeric(value))
  shown <- paste(sprintf("%.15g", value), collapse = ", ")
  if (length(value) > 1) shown <- sprintf("[%s]", shown)
  lines <<- c(lines, sprintf("expect %s == %s within %.0e", code, shown, 1e-9 * max(abs(value), 1e-3)))
}
interval <- function(code, ends) {
  expect(paste0(code, ".low"), ends[1])
  expect(paste0(code, ".high"), ends[2])
}

v <- as.numeric(na.omit(d$english)); n <- length(v); s <- sd(v)
both <- na.omit(d[c("math", "english")])
expect("cov(math, english)", cov(both)[1, 2])
expect('cov(math, english, divisor="n")', cov.wt(both, method = "ML")$cov[1, 2])
expect('var(english, divisor="n")', mean((v - mean(v))^2))
expect("quantile(english, [0, 0.025, 0.5, 0.9, 1])", quantile(v, c(0, .025, .5, .9, 1)))
expect("mode(english)", as.numeric(names(which.max(table(v)))))

interval("mean(102, sd=15, n=25)", 102 + qt(c(.025, .975), 24) * 3)
interval("median(english, level=0.9)", sort(v)[c(qbinom(.05, n, .5), n + 1 - qbinom(.05, n, .5))])
expect("median(50, sd=10, n=100).se", sqrt(pi / 2))
interval("median(50, sd=10, n=100)", 50 + qt(c(.025, .975), 99) * sqrt(pi / 2))
interval('sd(english, divisor="n")', s * sqrt((n - 1) / qchisq(c(.975, .025), n - 1)))
interval("sd(12, n=200)", 12 * sqrt(199 / qchisq(c(.975, .025), 199)))
expect("sd(12, n=200).se", 12 / sqrt(400))
expect("mean_deviation(english).se", s * sqrt((1 - 2 / pi) / n))
expect("median_deviation(english).se", s / (4 * dnorm(qnorm(.75)) * sqrt(n)))
expect("quartile_deviation(english).se", s / (4 * dnorm(qnorm(.75)) * sqrt(n)))

expect("proportion(math >= 70).value", mean(d$math >= 70))
interval("proportion(math >= 70)", prop.test(sum(d$math >= 70), nrow(d), correct = FALSE)$conf.int)
interval("proportion(0.4, n=200, level=0.99)", prop.test(80, 200, conf.level = .99, correct = FALSE)$conf.int)
expect("proportion(0.4, n=200).se", sqrt(.4 * .6 / 200))

summary <- list(
  n = n, missing = nrow(d) - n, mean = mean(v), sd = s, min = min(v), q1 = quantile(v, .25), median = median(v),
  q3 = quantile(v, .75), max = max(v), skew = psych::skew(v, type = 2), kurtosis = psych::kurtosi(v, type = 2)
)
for (name in names(summary)) expect(sprintf("describe(data).%s[5]", name), summary[[name]])
expect("describe(school).categories[1]", length(unique(d$school)))
expect("freq(school).count", table(d$school))
expect("freq(school).percent", 100 * prop.table(table(d$school)))
expect("freq(english).cumulative[10]", 100 * cumsum(table(v))[10] / n)

counts <- table(d$school, d$sex); test <- chisq.test(counts, correct = FALSE)
expect("crosstab(school, sex).chi2", test$statistic)
expect("crosstab(school, sex).df", test$parameter)
expect("crosstab(school, sex).p", test$p.value)
expect("crosstab(school, sex).cramers_v", sqrt(test$statistic / nrow(d)))
expect("crosstab(school, sex).value.female", counts[, "female"])
expect("crosstab(school, sex).expected.male", test$expected[, "male"])

expect("sum(rank(english) * id)", sum(rank(d$english, na.last = "keep") * d$id, na.rm = TRUE))
expect("sum(rank(math, descending=true) * id)", sum(rank(-d$math) * d$id))
expect("sum(sqrt(english))", sum(sqrt(v)))
expect("sum(log(english))", sum(log(v)))
expect("sum(log(english, base=3))", sum(log(v, 3)))
expect("sum(exp(english / 50))", sum(exp(v / 50)))
writeLines(lines, "tests/library/describe-values.stat")
