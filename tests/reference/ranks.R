# Writes tests/library/ranks-values.stat: R's values for the tests on ranks and counts, on simulated data. Run it from
# the project's root. It needs car, coin, DescTools, pROC and PMCMRplus. It also prints the pairs of the unit tests.
d <- read.csv("tests/acceptance/data/trial.csv")
print(DescTools::DunnTest(week3 ~ factor(arm), d, method = "none")[[1]], digits = 12)
weeks <- as.matrix(d[c("week1", "week2", "week3")], rownames.force = TRUE)
print(PMCMRplus::frdAllPairsSiegelTest(weeks, p.adjust.method = "none")[c("statistic", "p.value")], digits = 12)

options(warn = -1)
set.seed(1)
sink("tests/library/ranks-values.stat")
say <- function(...) cat(sprintf(...), "\n", sep = "")
listed <- function(x) sprintf("[%s]", paste(sprintf("%.15g", x), collapse = ", "))
expect <- function(call, ..., share = 1e-8) {
  fields <- list(...)
  for (name in names(fields)) {
    value <- as.numeric(fields[[name]])
    say("expect %s.%s == %s within %.0e", call, name, if (length(value) > 1) listed(value) else sprintf("%.15g", value),
        share * max(abs(value), if (all(value == 0)) 1e-3))
  }
}
named <- function(name, x) { say("let %s = %s", name, listed(x)); x }
solved <- function(f, ends) uniroot(f, ends, tol = 1e-13)$root
# The noncentralities that put the statistic in each tail (Steiger, 2004).
noncentral <- function(cdf, level = .95) sapply(c(1 + level, 1 - level) / 2, function(below)
  if (cdf(0) < below) 0 else solved(function(ncp) cdf(ncp) - below, c(0, 1000)))
jackknife <- function(estimate, cases) {
  n <- length(cases)
  t.test(n * estimate(cases) - (n - 1) * sapply(1:n, function(case) estimate(cases[-case])))$conf.int
}
say("# Written by tests/reference/ranks.R. The data are simulated.\nload ../acceptance/data/trial.csv")
say("#> Loaded ../acceptance/data/trial.csv: 90 rows, 7 columns.")

say("\n## Two groups")
y <- named("y", round(rexp(25) * 10 + rep(c(0, 6), c(11, 14)), 3)); g <- rep(1:2, c(11, 14))
say("let g = rep([1, 2], times=[11, 14])")
w <- wilcox.test(y ~ g, conf.int = TRUE)
area <- pROC::roc(cases = y[g == 1], controls = y[g == 2], direction = "<")
a <- as.numeric(area$auc); se <- sqrt(pROC::var(area))
r <- 2 * plogis(qlogis(a) + c(-1, 1) * qnorm(.975) * se / (a * (1 - a))) - 1
expect("mann_whitney(y, group=g)", u = w$statistic, p = w$p.value, shift.value = w$estimate, shift.low = w$conf.int[1],
       shift.high = w$conf.int[2], superiority = a, r.value = 2 * a - 1, r.se = 2 * se, r.low = r[1], r.high = r[2],
       n = 25, groups.median = tapply(y, g, median), groups.mean_rank = tapply(rank(y), g, mean))
w <- wilcox.test(y ~ g, conf.int = TRUE, exact = FALSE, conf.level = .9, tol.root = 1e-12)
expect("mann_whitney(y, group=g, exact=false, level=0.9)", p = w$p.value, z = qnorm(w$p.value / 2),
       shift.low = w$conf.int[1], shift.high = w$conf.int[2])
expect('mann_whitney(y, group=g, method="uncorrected")', p = wilcox.test(y ~ g, exact = FALSE, correct = FALSE)$p.value)
w <- wilcox.test(week3 ~ sex, d, conf.int = TRUE, tol.root = 1e-12)
expect("mann_whitney(week3, group=sex)", u = w$statistic, p = w$p.value, shift.low = w$conf.int[1], shift.high = w$conf.int[2])
expect("mann_whitney(floor(y / 5), group=g, exact=true)",
       p = coin::pvalue(coin::wilcox_test(floor(y / 5) ~ factor(g), distribution = "exact")))
# Newcombe's fifth method, for groups of 3 and 4 that don't overlap.
high <- solved(function(t) t - qnorm(.975) * sqrt(t * (1 - t) * (1 + 2.5 * ((1 - t) / (2 - t) + t / (1 + t))) / 12), c(1e-6, 1))
expect("mann_whitney(1..7, group=rep([1, 2], times=[3, 4]))", p = 2 / 35, r.low = -1, r.high = 2 * high - 1)

say("\n## Pairs and one sample")
x <- named("x", round(y + rnorm(25, 1, 3), 3))
w <- wilcox.test(x, y, paired = TRUE, conf.int = TRUE)
expect("wilcoxon(x, y)", v = w$statistic, p = w$p.value, r = 2 * w$statistic / 325 - 1, shift.value = w$estimate,
       shift.low = w$conf.int[1], shift.high = w$conf.int[2], n = 25)
w <- wilcox.test(y, mu = 10, conf.int = TRUE, exact = FALSE, tol.root = 1e-12)
expect("wilcoxon(y, mu=10, exact=false)", v = w$statistic, p = w$p.value, z = -qnorm(w$p.value / 2),
       shift.low = w$conf.int[1] - 10, shift.high = w$conf.int[2] - 10)
change <- d$week1 - d$week0; walsh <- outer(change, change, "+") / 2
expect("wilcoxon(week1, week0)", p = wilcox.test(change)$p.value, shift.value = median(walsh[lower.tri(walsh, TRUE)]))
expect('wilcoxon(week1, week0, method="uncorrected")', p = wilcox.test(change, correct = FALSE)$p.value)
expect("wilcoxon(floor(x), floor(y), exact=true)",
       p = coin::pvalue(coin::wilcoxsign_test(floor(x) ~ floor(y), distribution = "exact", zero.method = "Wilcoxon")))

w <- wilcox.test(d$week3[d$arm == "therapy"], mu = 20)
expect('(wilcoxon(week3, mu=20) where arm == "therapy")', v = w$statistic, p = w$p.value)

say("\n## Several groups or occasions")
k <- kruskal.test(week3 ~ arm, d); f <- anova(lm(rank(week3) ~ arm, d))$F[1]
ncp <- noncentral(function(ncp) pf(f, 2, 87, ncp))
expect("kruskal(week3, group=arm)", h = k$statistic, df = 2, p = k$p.value, epsilon2.value = k$statistic / 89, n = 90,
       groups.mean_rank = tapply(rank(d$week3), d$arm, mean), groups.median = tapply(d$week3, d$arm, median))
expect("kruskal(week3, group=arm).epsilon2", low = ncp[1] / (ncp[1] + 90), high = ncp[2] / (ncp[2] + 90), share = 1e-6)
k <- friedman.test(weeks); w <- DescTools::KendallW(t(weeks), correct = TRUE)
ends <- sin(jackknife(function(rows) asin(sqrt(DescTools::KendallW(t(weeks[rows, ]), correct = TRUE))), 1:90))^2
expect("friedman(week1..week3)", chi2 = k$statistic, df = 2, p = k$p.value, w.value = w, n = 90,
       measures.mean_rank = rowMeans(apply(weeks, 1, rank)), measures.median = apply(weeks, 2, median))
expect("friedman(week1..week3).w", low = ends[1], high = ends[2])

say("\n## Assumptions")
for (centre in c("median", "mean")) {
  l <- car::leveneTest(week3 ~ factor(arm), d, center = get(centre))
  expect(sprintf('levene(week3, group=arm, method="%s")', centre), f = l$F[1], df1 = 2, df2 = 87, p = l$Pr[1], n = 90,
         groups.sd = tapply(d$week3, d$arm, sd),
         groups.distance = tapply(d$week3, d$arm, function(x) mean(abs(x - get(centre)(x)))))
}
# The formula of Bonett and Seier (2003).
parts <- sapply(split(y, g), function(x) { n <- length(x); t <- mean(abs(x - median(x)))
  c(t, t * n / (n - 1), (((mean(x) - median(x))^2 + var(x)) / t^2 - 1) / n) })
parts <- parts[, order(-parts[1, ])]
ends <- parts[2, 1] / parts[2, 2] * exp(c(-1, 1) * qnorm(.975) * sqrt(sum(parts[3, ])))
expect("levene(y, group=g).ratio", value = parts[1, 1] / parts[1, 2], low = ends[1], high = ends[2])
for (n in c(3, 4, 5, 6, 11, 12, 25)) {
  s <- shapiro.test(y[1:n])
  expect(sprintf("shapiro(%s)", if (n == 25) "y" else listed(y[1:n])), w = s$statistic, p = s$p.value, share = 1e-7)
}
s <- shapiro.test(sqrt(1:5000))
expect("shapiro(sqrt(1..5000))", w = s$statistic, p = s$p.value, n = 5000, share = 1e-6)

say("\n## Counts")
t <- table(d$week0 > 24, d$week3 > 20); call <- "fisher(week0 > 24, week3 > 20%s)"
# fisher.test finds its odds ratios only to about four digits, so they are also solved for here.
f <- fisher.test(t); counts <- max(0, sum(t[2, ]) - sum(t[, 1])):min(sum(t[2, ]), sum(t[, 2]))
mean_of <- function(term, odds) weighted.mean(term, dhyper(counts, sum(t[2, ]), sum(t[1, ]), sum(t[, 2])) * odds^counts)
odds <- function(term, target) solved(function(odds) mean_of(term, odds) - target, c(.1, 100))
expect(sprintf(call, ""), p = f$p.value, n = 90, odds_ratio.value = odds(counts, t[2, 2]),
       odds_ratio.low = odds(counts >= t[2, 2], .025), odds_ratio.high = odds(counts <= t[2, 2], .025))
expect(sprintf(call, ""), odds_ratio.value = f$estimate, odds_ratio.low = f$conf.int[1], odds_ratio.high = f$conf.int[2], share = 1e-3)
o <- DescTools::OddsRatio(t, conf.level = .95, method = "wald")
r <- DescTools::RelRisk(t[2:1, 2:1], conf.level = .95, method = "wald", delta = 0)
expect(sprintf(call, ', method="sample"'), odds_ratio.value = o[1], odds_ratio.low = o[2], odds_ratio.high = o[3],
       risk_ratio.value = r[1], risk_ratio.low = r[2], risk_ratio.high = r[3])
t <- table(d$arm, floor(d$week3 / 8)); chi2 <- chisq.test(t)
v <- sqrt(noncentral(function(ncp) pchisq(chi2$statistic, chi2$parameter, ncp)) / 180)
expect("fisher(arm, floor(week3 / 8))", p = fisher.test(t, workspace = 2e7)$p.value, cramers_v.value = DescTools::CramerV(t),
       cramers_v.low = v[1], cramers_v.high = v[2], share = 1e-6)
expect("fisher(arm, sex)", p = fisher.test(d$arm, d$sex)$p.value)

t <- table(d$week0 > 24, d$week3 > 20); m <- mcnemar.test(t); b <- binom.test(t[2, 1], t[2, 1] + t[1, 2])
# The formula of Bonett and Price (2012).
shares <- (c(t[2, 1], t[1, 2]) + 1) / 92
ends <- -diff(shares) + c(-1, 1) * qnorm(.975) * sqrt((sum(shares) - diff(shares)^2) / 92)
call <- "mcnemar(week0 > 24, week3 > 20%s)"
expect(sprintf(call, ""), chi2 = m$statistic, p = b$p.value, n = 90, difference.value = (t[2, 1] - t[1, 2]) / 90,
       difference.low = ends[1], difference.high = ends[2], odds_ratio.value = t[2, 1] / t[1, 2],
       odds_ratio.low = exp(qlogis(b$conf.int[1])), odds_ratio.high = exp(qlogis(b$conf.int[2])))
m <- mcnemar.test(t, correct = FALSE)
expect(sprintf(call, ', method="uncorrected"'), chi2 = m$statistic, p = m$p.value)
expect(sprintf(call, ', method="corrected"'), p = mcnemar.test(t)$p.value)

binomial <- function(call, ...) {
  b <- binom.test(...)
  expect(call, value = b$estimate, count = b$statistic, p = b$p.value, low = b$conf.int[1], high = b$conf.int[2])
}
binomial("binomial_test(week0 > 24, p=0.4)", sum(d$week0 > 24), 90, .4)
binomial("binomial_test(0, n=12)", 0, 12)
binomial("binomial_test(12, n=12, p=0.9, level=0.9)", 12, 12, .9, conf.level = .9)
binomial("binomial_test(301500, n=1000000, p=0.3)", 301500, 1e6, .3)

fit <- chisq.test(table(d$arm), p = c(.2, .3, .5))
w <- jackknife(function(arm) sqrt(chisq.test(table(arm), p = c(.2, .3, .5))$statistic / length(arm)), d$arm)
expect("goodness_of_fit(arm, expected=[20, 30, 50])", chi2 = fit$statistic, df = 2, p = fit$p.value, n = 90,
       w.value = sqrt(fit$statistic / 90), w.low = w[1], w.high = w[2], counts.observed = fit$observed,
       counts.expected = fit$expected, counts.residual = fit$residuals)
expect("goodness_of_fit(arm)", p = chisq.test(table(d$arm))$p.value)
# Every way to share out 14 cases.
shares <- c(9, 3, 3, 1) / 16; ways <- as.matrix(expand.grid(0:14, 0:14, 0:14, 0:14)); ways <- ways[rowSums(ways) == 14, ]
misfit <- function(counts) sum((counts - 14 * shares)^2 / (14 * shares))
far <- ways[apply(ways, 1, misfit) >= misfit(c(5, 6, 0, 3)) - 1e-9, ]
expect("goodness_of_fit(counts=[5, 6, 0, 3], expected=[9, 3, 3, 1], exact=true)", p = sum(apply(far, 1, dmultinom, prob = shares)))
sink()

# The true effect sizes in tests/simulations/ranks.txt. A mean rank follows from the chance of beating each other group.
beats <- function(means) pnorm(outer(means, means, "-") / sqrt(2))
sizes <- c(1, 3, 5) / 9
for (step in c(.5, 1.5)) cat("epsilon squared", 12 * sum(sizes * (beats(step * 1:3) %*% sizes - .5)^2), "\n")
for (step in c(.5, 1.2)) cat("W", sum((rowSums(beats(step * 1:3)) - 1.5)^2) / 2, "\n")
