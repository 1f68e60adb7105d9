# Writes tests/library/planning-values.stat: R's values for power and sample_size. Run it from the project's root. It needs pwr.
library(pwr)
lines <- "# Written by tests/reference/planning.R."
expect <- function(code, value, within = 1e-8) lines <<- c(lines, sprintf("expect %s == %.12g within %.0e", code, value, within))
first <- function(is_enough, from = 2) { while (!is_enough(from)) from <- from + 1; from }
solved <- function(power, upper) uniroot(function(effect) power(effect) - .8, c(1e-4, upper), tol = 1e-12)$root

for (alpha in c(.05, .001)) for (n in c(4, 25, 700)) {
  call <- function(effect) sprintf("power(%s, n=%d, alpha=%g)", effect, n, alpha)
  expect(call("d=-0.3"), power.t.test(n, .3, sig.level = alpha, strict = TRUE)$power)
  expect(call("d=0.3, paired=true"), power.t.test(n, .3, sig.level = alpha, type = "paired", strict = TRUE)$power)
  expect(call("d=0.3, n2=61"), pwr.t2n.test(n, 61, .3, alpha)$power)
  expect(call("r=-0.2"), pwr.r.test(n, -.2, alpha)$power)
  expect(call("f=0.1, groups=5"), pwr.anova.test(5, n, .1, alpha)$power)
}
expect("power(d=0.5, n=40).detectable", solved(function(d) power.t.test(40, d, strict = TRUE)$power, 3), 1e-7)
expect("power(r=0.5, n=40).detectable", solved(function(r) pwr.r.test(40, r)$power, .99), 1e-7)
expect("power(f=0.5, groups=4, n=9).detectable", solved(function(f) pwr.anova.test(4, 9, f)$power, 3), 1e-7)
expect("power(f=0.5, groups=4, n=9).total", 36)
expect("power(d=0.5, n=[20, 40])[2]", power.t.test(40, .5, strict = TRUE)$power)

for (power in c(.5, .8, .99)) for (effect in c(.02, .35, .8)) {
  call <- function(name) sprintf("sample_size(%s=%g, power=%g)", name, effect, power)
  expect(call("d"), ceiling(power.t.test(NULL, effect, power = power, strict = TRUE, tol = 1e-9)$n))
  expect(call("paired=true, alpha=0.01, d"), ceiling(pwr.t.test(NULL, effect, .01, power, "paired")$n))
  expect(call("r"), ceiling(pwr.r.test(NULL, effect, power = power)$n))
  expect(call("groups=3, f"), ceiling(pwr.anova.test(3, NULL, effect, power = power)$n))
}
n <- first(function(n) pwr.t2n.test(n, ceiling(1.5 * n), .5)$power >= .8)
expect("sample_size(d=0.5, ratio=1.5)", n)
expect("sample_size(d=0.5, ratio=1.5).total", n + ceiling(1.5 * n))
expect("sample_size(d=0.5, ratio=1.5).power", pwr.t2n.test(n, ceiling(1.5 * n), .5)$power)

# Each width is that of R's own interval, on data that show the expected figures exactly.
exact <- function(n, covariances) MASS::mvrnorm(n, rep(0, nrow(covariances)), covariances, empirical = TRUE)
alike <- function(k, r) diag(1 - r, k) + r
scores <- function(n, sd) sd * scale(1:n)[, 1]
plan <- function(arguments, wanted, interval, from = 8) {
  n <- first(function(n) diff(interval(n)) <= wanted, from)
  code <- sprintf("sample_size(%s, width=%g)", arguments, wanted)
  expect(code, n); expect(paste0(code, ".width"), diff(interval(n)))
}
plan("sd=15", 5, function(n) t.test(scores(n, 15))$conf.int)
plan("sd=15, groups=2, level=0.9", 8, function(n) t.test(scores(n, 15), scores(n, 15), conf.level = .9)$conf.int)
plan("r=0.3", .2, function(n) { x <- exact(n, alike(2, .3)); cor.test(x[, 1], x[, 2])$conf.int })
plan("proportion=0.2", .1, function(n) suppressWarnings(prop.test(.2 * n, n, correct = FALSE))$conf.int)
plan("d=0.5", .4, function(n) c(-1, 1) * qnorm(.975) * sqrt(.5^2 / (4 * (n - 1)) + 2 / n))
plan("alpha=0.8, items=4", .1, function(n) unlist(psych::alpha.ci(.8, n, 4, digits = 14)[c("lower.ci", "upper.ci")]))
plan("icc=0.75, raters=3", .2, function(n) {
  # With equal means for the raters, the one-way error has the same sum of squares on more degrees of freedom.
  x <- exact(n, alike(3, .75)); x <- rowMeans(x) + (x - rowMeans(x)) * sqrt(n / (n - 1))
  unlist(irr::icc(x, "oneway")[c("lbound", "ubound")])
})
lines <- c(lines, "# The closed formulas of Bonett and Wright (2015) and Bonett (2002) come within a case or two.")
expect("sample_size(alpha=0.7, items=5, width=0.1)", 349, 2)
expect("sample_size(icc=0.85, raters=4, width=0.2)", ceiling(8 * qnorm(.975)^2 * .15^2 * (1 + 3 * .85)^2 / (4 * 3 * .2^2) + 1), 2)
writeLines(lines, "tests/library/planning-values.stat")
