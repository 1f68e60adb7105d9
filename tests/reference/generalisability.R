# Simulates tests/data/stations.csv, and writes tests/library/generalisability-values.stat: R's values for g_study, d_study
# and limits_of_agreement. Run it from the project's root. It needs psych and numDeriv.
set.seed(31)
d <- expand.grid(student = 1:12, station = c("a", "b", "c"), examiner = 1:2, day = 1:2)
effect <- function(sd, ...) { key <- interaction(...); rnorm(nlevels(key), 0, sd)[key] }
d$score <- with(d, round(50 + effect(6, student) + effect(3, station) + effect(2, examiner) + effect(3, student, station) +
  effect(2, student, day) + rnorm(nrow(d), 0, 3)))
d$kept <- ifelse(runif(nrow(d)) < .88, "yes", "no")
write.csv(d, "tests/data/stations.csv", row.names = FALSE, quote = FALSE)
factors <- c("student", "station", "examiner", "day"); d[factors] <- lapply(d[factors], factor)

lines <- c("# Written by tests/reference/generalisability.R. The data are simulated.", "load ../data/stations.csv")
say <- function(...) lines <<- c(lines, sprintf(...))
expect <- function(code, ...) { v <- c(...); say("expect %s.%s == %.12g within %.0e", code, names(v), v, 1e-7 * abs(v) + 1e-9) }
column <- function(name, v) expect("study.components", setNames(v, sprintf("%s[%d]", name, seq_along(v))))
sets <- function(factors) unlist(lapply(seq_along(factors), function(k) combn(factors, k, simplify = FALSE)), recursive = FALSE)

# Ting et al. (1990), for the sum of k times the expected mean squares.
ting <- function(k, ms, df, tail = .025) {
  x <- abs(k) * ms; P <- which(k > 1e-12); N <- which(k < -1e-12)
  G <- 1 - df / qchisq(1 - tail, df); H <- df / qchisq(tail, df) - 1
  same <- function(S) if (length(S) < 2) 0 else sum(combn(S, 2, function(p) { a <- df[p[1]]; b <- df[p[2]]
    ((1 - (a + b) / qchisq(1 - tail, a + b))^2 * (a + b)^2 / (a * b) - G[p[1]]^2 * a / b - G[p[2]]^2 * b / a) * prod(x[p]) })) / (length(S) - 1)
  low <- sum((G * x)[P]^2, (H * x)[N]^2) + same(P); high <- sum((H * x)[P]^2, (G * x)[N]^2) + same(N)
  for (q in P) for (r in N) {
    f <- qf(c(1 - tail, tail), df[q], df[r])
    low <- low + ((f[1] - 1)^2 - G[q]^2 * f[1]^2 - H[r]^2) / f[1] * x[q] * x[r]
    high <- high + ((1 - f[2])^2 - H[q]^2 * f[2]^2 - G[r]^2) / f[2] * x[q] * x[r]
  }
  sum(k * ms) + c(-1, 1) * sqrt(pmax(c(low, high), 0))
}

say("let study = g_study(score, person=student, facets=[station, examiner, day])")
fit <- anova(lm(score ~ (student + station + examiner + day)^3, d)); ms <- fit$`Mean Sq`; df <- fit$Df
effects <- sets(factors); per_cell <- sapply(effects, function(e) nrow(d) / prod(sapply(d[e], nlevels)))
weights <- solve(outer(1:15, 1:15, Vectorize(function(a, b) all(effects[[a]] %in% effects[[b]]) * per_cell[b])))
estimate <- drop(weights %*% ms); v <- pmax(estimate, 0); ends <- pmax(apply(weights, 1, ting, ms, df), 0)
say("expect study.components.source[%d] == \"%s\"", 1:15, sub("Residuals", "residual", gsub(":", " × ", rownames(fit))))
column("df", df); column("ms", ms); column("estimate", estimate); column("variance", v); column("share", v / sum(v))
column("low", ends[1, ]); column("high", ends[2, ])

shares <- function(n, absolute) sapply(effects, function(e)
  if (identical(e, "student") || !(absolute || "student" %in% e)) 0 else 1 / prod(n[match(setdiff(e, "student"), factors[-1])]))
coefficient <- function(n, absolute) v[1] / (v[1] + sum(v * shares(n, absolute)))
expect("study", g = coefficient(c(3, 2, 2), FALSE), phi = coefficient(c(3, 2, 2), TRUE), n = 144, n_people = 12)
for (absolute in c(FALSE, TRUE)) {
  n <- c(2, 1, 1); error <- drop(shares(n, absolute) %*% weights)
  end <- function(side) { excess <- function(c) ting((1 - c) * weights[1, ] - c * error, ms, df)[side]
    if (excess(0) <= 0) 0 else uniroot(excess, c(0, 1), tol = 1e-13)$root }
  expect(paste0("d_study(study, n=[2, 1, 1]).", if (absolute) "phi" else "g"), value = coefficient(n, absolute), low = end(1), high = end(2))
  expect("d_study(study, n=[2, 1, 1])", setNames(sqrt(sum(v * shares(n, absolute))), if (absolute) "absolute_sem" else "relative_sem"))
}

# The cheapest design, by trying every one.
designs <- as.matrix(expand.grid(1:14, 1:6, 1:8))
for (absolute in c(FALSE, TRUE)) for (target in c(.6, .8, .88)) for (cost in list(c(0, 0, 0), c(10, 3, 25))) {
  reached <- apply(designs, 1, coefficient, absolute); price <- drop(designs %*% cost) + 2 * apply(designs, 1, prod)
  best <- order(reached < target, price, -reached)[1]; stopifnot(reached[best] >= target)
  say("let best = d_study(study, target=%g, coefficient=\"%s\", cost=[%s], score_cost=2, most=[14, 6, 8])", target, if (absolute) "phi" else "g", toString(cost))
  expect("best", cost = price[best], setNames(designs[best, ], sprintf("sizes[%d]", 1:3)))
}

# Henderson's first method, from the traces of its quadratic forms.
say("let study = g_study(score, person=student, facets=[station, examiner, day]) where kept")
some <- d[d$kept == "yes", ]
together <- lapply(effects, function(e) { key <- interaction(some[e]); outer(key, key, "==") * 1 })
forms <- lapply(together, function(z) z / rowSums(z) - 1 / nrow(some))
column("estimate", solve(sapply(together, function(z) sapply(forms, function(q) sum(q * z))), sapply(forms, function(q) some$score %*% q %*% some$score)))

# With one facet, G and phi are intraclass correlations, and G has their exact interval.
say("let study = g_study(score, person=student, facets=station, level=0.9) where examiner == 1 and day == 1")
icc <- psych::ICC(matrix(d$score[1:36], 12), lmer = FALSE, alpha = .1); ms <- icc$stats["MS", ]
expect("study.g", value = icc$results$ICC[6], low = icc$results$`lower bound`[6], high = icc$results$`upper bound`[6])
expect("study.phi", value = icc$results$ICC[5],
  se = sqrt(sum(numDeriv::grad(function(m) (m[1] - m[3]) / (m[1] + (m[2] - m[3]) / 12), ms)^2 * 2 * ms^2 / icc$stats["df", ])))
expect("d_study(study, n=1)", g = icc$results$ICC[3], phi = icc$results$ICC[2])

say("load ../data/raters.csv")
x <- with(read.csv("tests/data/raters.csv"), march - coached); n <- length(x); m <- mean(x); s <- sd(x); z <- qnorm(.95)
say("let limits = limits_of_agreement(march, coached, share=0.9)")
expect("limits", sd = s, n = n, bias = m, bias.low = t.test(x)$conf.int[1], bias.high = t.test(x)$conf.int[2], lower_limit = m - z * s, upper_limit = m + z * s)
reach <- sqrt(qnorm(.975)^2 * s^2 / n + z^2 * (s - s * sqrt((n - 1) / qchisq(c(.025, .975), n - 1)))^2)
expect("limits", lower_limit.low = m - z * s - reach[1], lower_limit.high = m - z * s + reach[2], upper_limit.low = m + z * s - reach[2], upper_limit.high = m + z * s + reach[1])
se <- s * sqrt(1 / n + z^2 / (2 * (n - 1)))
expect("limits_of_agreement(march, coached, share=0.9, method=\"approximate\").upper_limit", se = se, low = m + z * s - qt(.975, n - 1) * se)
writeLines(lines, "tests/library/generalisability-values.stat")
