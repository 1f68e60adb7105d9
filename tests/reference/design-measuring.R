# Writes tests/library/design-measuring.stat: the values of R's survey, mitools and lavaan for the simulated
# tests/acceptance/data/pupils.csv. Run it from the project's root.
suppressMessages({ library(survey); library(mitools); library(lavaan) })
options(warn = -1)
d <- read.csv("tests/acceptance/data/pupils.csv")
sink("tests/library/design-measuring.stat")
say <- function(...) cat(sprintf(...), "\n", sep = "")
expect <- function(call, ..., within = 1e-8) {
  fields <- list(...)
  for (name in names(fields)) {
    value <- as.numeric(fields[[name]]); shown <- paste(sprintf("%.11g", value), collapse = ", ")
    say("expect %s.%s == %s within %.0e", call, name, if (length(value) > 1) sprintf("[%s]", shown) else shown,
        within * max(abs(value), 0.01))
  }
}
q <- as.matrix(d[paste0("q", 1:4)]); marks <- 1 * cbind(q > 2, d$pv1 > 450); n <- nrow(d)
moments <- function(x, w) cov.wt(x, w, method = "ML")$cov
alpha <- function(s) ncol(s) / (ncol(s) - 1) * (1 - sum(diag(s)) / sum(s))
rest <- function(x, w) sapply(1:ncol(x), function(i) cov.wt(cbind(x[, i], rowSums(x[, -i])), w, cor = TRUE)$cor[1, 2])
means <- function(x, w) colSums(x * w) / sum(w)
# With the tightest tolerance at which the search still ends.
explored <- function(s, m, factr = 10)
  tryCatch(factanal(covmat = s, factors = m, control = list(opt = list(factr = factr))), error = function(e) explored(s, m, 10 * factr))
omega <- function(s) {
  fit <- explored(s, 1)
  common <- sum(fit$loadings * sqrt(diag(s)))^2
  common / (common + sum(fit$uniquenesses * diag(s)))
}
replicated <- function(design, statistic) withReplicates(design, function(w, data) statistic(as.numeric(w)))
discrimination <- function(x) {
  total <- rowSums(x); share <- function(is) sum(d$w[is]) / sum(d$w); values <- sort(unique(total))
  upper <- total >= max(values[sapply(values, function(t) share(total >= t)) >= 0.27])
  lower <- total <= min(values[sapply(values, function(t) share(total <= t)) >= 0.27])
  function(w) (means(x, w * upper) - means(x, w * lower)) / apply(x, 2, function(own) diff(range(own)))
}
# As lavaan.survey does: the weighted covariances, with the design's covariances of them.
fitted <- function(model, s, v, ...) lavaan::cfa(model, sample.cov = s, sample.nobs = n, sample.cov.rescale = FALSE, NACOV = n * v,
  std.lv = TRUE, se = "robust.sem", test = "satorra.bentler", ...)
# The errors of lavaan's MLR, whose bread is the observed information, from those covariances.
sandwiched <- function(fit) {
  slopes <- solve(lavTech(fit, "information.observed"), t(lavTech(fit, "delta")[[1]]) %*% lavTech(fit, "wls.v")[[1]])
  fit@vcov$vcov <- slopes %*% lavTech(fit, "gamma")[[1]] %*% t(slopes) / n
  fit@ParTable$se[fit@ParTable$free > 0] <- sqrt(diag(fit@vcov$vcov))
  fit
}
vech_of <- function(x) function(w) lav_matrix_vech(moments(x, w))
fit_of <- function(name, fit, within = 5e-5) {
  m <- fitMeasures(fit)
  expect(name, chi2 = m["chisq.scaled"], df = m["df"], p = m["pvalue.scaled"], tli = m["tli.robust"], rmsea = m["rmsea.robust"],
         rmsea_low = m["rmsea.ci.lower.robust"], rmsea_high = m["rmsea.ci.upper.robust"], within = 20 * within)
}
loadings_of <- function(name, fit, within = 5e-5) {
  raw <- parameterEstimates(fit); std <- standardizedSolution(fit); own <- raw$op == "=~"
  expect(paste0(name, ".loadings"), estimate = raw$est[own], standardized = std$est.std[own])
  expect(paste0(name, ".loadings"), se = raw$se[own], standardized_se = std$se[own], within = within)
}
formals(expect)$within <- 2e-5
two <- "attitude =~ q1 + q2 + q3 + q4\nskill =~ pv1 + pv2 + ses"
# Hundreds of points would leave lavaan's search short of its peak.
seven <- cbind(q, pv1 = d$pv1 / 100, pv2 = d$pv2 / 100, ses = d$ses)

say("# Written by tests/reference/design-measuring.R. The data are simulated.\nload ../acceptance/data/pupils.csv")
say("#> Loaded ../acceptance/data/pupils.csv: %s rows, %d columns.", n, ncol(d))
say("let marks = [a = q1 > 2, b = q2 > 2, c = q3 > 2, d = q4 > 2, e = pv1 > 450]")
say("let two = [attitude = q1..q4, skill = [p1 = pv1 / 100, p2 = pv2 / 100, ses]]")
say("let seven = [q1..q4, p1 = pv1 / 100, p2 = pv2 / 100, ses]")
clustered <- as.svrepdesign(svydesign(~school, strata = ~stratum, weights = ~w, data = d), "JKn", mse = TRUE)
fay <- svrepdesign(data = d, weights = ~w, repweights = "rw[0-9]+", type = "Fay", rho = 0.5, mse = TRUE)
designs <- list(`cluster=school, strata=stratum` = clustered, `replicates=columns("rw*"), method="fay"` = fay)
for (line in names(designs)) {
  design <- designs[[line]]
  say("\ndesign weight=w, %s", line)
  a <- replicated(design, function(w) alpha(moments(q, w))); s <- coef(svyvar(~q1 + q2 + q3 + q4, design)); s <- matrix(s, 4)
  ends <- 1 - (1 - coef(a)) * exp(c(1, -1) * qt(0.975, degf(design)) * SE(a) / (1 - coef(a)))
  r <- mean(cov2cor(s)[lower.tri(s)])
  expect("alpha(q1..q4)", value = coef(a), se = SE(a), low = ends[1], high = ends[2], df = degf(design), mean_r = r,
         standardized = 4 * r / (1 + 3 * r), sem = sqrt(sum(s) * (1 - coef(a))), within = 1e-8)
  expect("alpha(q1..q4).items", mean = means(q, d$w), sd = sqrt(diag(s)), item_rest = rest(q, d$w),
         alpha_without = sapply(1:4, function(i) alpha(s[-i, -i])), within = 1e-8)
  girls <- replicated(design, function(w) alpha(moments(q, w * (d$sex == "female"))))
  expect("(alpha(q1..q4) where sex == \"female\")", value = coef(girls), se = SE(girls), within = 1e-8)
  k <- replicated(design, function(w) alpha(moments(marks, w)))
  expect("kr20(marks)", value = coef(k), se = SE(k), within = 1e-8)
  for (own in list(list("marks", marks), list("q1..q4", q))) {
    x <- own[[2]]; each <- lapply(list(function(w) means(x, w), function(w) rest(x, w), discrimination(x)), replicated, design = design)
    expect(sprintf("item_analysis(%s).items", own[[1]]), mean = coef(each[[1]]), mean_se = SE(each[[1]]), item_rest = coef(each[[2]]),
           item_rest_se = SE(each[[2]]), discrimination = coef(each[[3]]), discrimination_se = SE(each[[3]]), within = 1e-8)
  }
  right <- q == 4; total <- rowSums(right); chose <- outer(q[, 1], 1:4, "==") * 1
  say("let options = distractors(q1..q4, key=[4, 4, 4, 4]).options")
  r <- cov.wt(cbind(total - right[, 1], chose), d$w, cor = TRUE)$cor[1, -1]
  expect("options", `chosen[2]` = means(chose, d$w)[2], `option_rest[2]` = r[2], `option_rest[4]` = r[4],
         `upper[4] - options.lower[4]` = discrimination(right)(d$w)[1], within = 1e-8)
  o <- replicated(design, function(w) omega(moments(q, w)))
  expect("omega(q1..q4)", value = coef(o), se = SE(o), low = plogis(qlogis(coef(o)) - qt(0.975, degf(design)) * SE(o) / (coef(o) * (1 - coef(o)))))
  scores <- cbind(rowMeans(q), rowMeans(seven[, 5:7])); m <- replicated(design, function(w) means(scores, w))
  b <- replicated(design, function(w) alpha(moments(seven[, 5:7], w)))
  expect("scales(two).summary", mean = coef(m), mean_se = SE(m), sd = sqrt(diag(moments(scores, d$w)) * n / (n - 1)),
         alpha = c(coef(a), coef(b)), alpha_se = c(SE(a), SE(b)), `omega[1]` = coef(o), `floor[1]` = weighted.mean(scores[, 1] == min(q), d$w))
  expect("scales(two).correlations", `attitude[2]` = cov2cor(moments(scores, d$w))[1, 2], within = 1e-8)
  s <- moments(seven, d$w); v <- vcov(replicated(design, vech_of(seven)))
  fit <- fitted(two, s, v)
  say("let fit = cfa(two)"); fit_of("fit", fit); loadings_of("fit", sandwiched(fit))
  refitted <- function(w) coef(lavaan::cfa(two, sample.cov = moments(seven, w), sample.nobs = n, sample.cov.rescale = FALSE, std.lv = TRUE))[1:7]
  expect("fit.loadings", se = SE(replicated(design, refitted)), within = 0.02)
  expect("fit", cfi = fitMeasures(fit, "cfi.robust"), srmr = fitMeasures(fit, "srmr"))
  std <- standardizedSolution(sandwiched(fit)); std <- std[std$lhs == "attitude" & std$rhs == "skill", ]
  expect("fit.correlations", `r[1]` = std$est.std, `se[1]` = std$se, `low[1]` = std$est.std - qt(0.975, degf(design)) * std$se, within = 5e-5)
  fuller <- fitted(paste(two, "q1 ~~ q2\nq3 ~~ ses", sep = "\n"), s, v)
  expect("compare(fit, cfa(two, correlated=[\"q1:q2\", \"q3:ses\"]))", p = lavTestLRT(fit, fuller)[2, "Pr(>Chisq)"], within = 1e-3)
  say("let explored = factors(seven, n=2, rotation=\"none\")")
  fit_of("explored", fitted("efa('e') * f1 + efa('e') * f2 =~ q1 + q2 + q3 + q4 + pv1 + pv2 + ses", s, v))
  expect("explored.loadings", communality = 1 - explored(s, 2)$uniquenesses)
}

say("\n# Plausible values: the moments are pooled, with what their differences add to the errors.")
say("let ability = plausible([pv1, pv2, pv3, pv4, pv5])\nlet five = [q1..q4, skill = ability / 100]")
five <- lapply(1:5, function(v) cbind(q, skill = d[[paste0("pv", v)]] / 100))
pooled <- function(of) { each <- lapply(five, function(x) replicated(fay, of(x))); MIcombine(lapply(each, coef), lapply(each, vcov), df.complete = degf(fay)) }
for (name in c("alpha", "omega")) {
  own <- pooled(function(x) function(w) get(name)(moments(x, w)))
  expect(sprintf("%s(five)", name), value = coef(own), se = sqrt(vcov(own)), df = own$df)
}
own <- pooled(vech_of); s <- lav_matrix_vech_reverse(coef(own)); dimnames(s) <- rep(list(colnames(five[[1]])), 2)
fit <- fitted("f =~ q1 + q2 + q3 + q4 + skill", s, vcov(own))
say("let pooled = cfa(five)"); fit_of("pooled", fit); loadings_of("pooled", sandwiched(fit))

say("\n# With weights alone every row is a cluster, and the errors come from linearisation.\ndesign weight=w")
rows <- as.svrepdesign(svydesign(~1, weights = ~w, data = d), "JK1", mse = TRUE)
expect("alpha(q1..q4)", se = SE(replicated(rows, function(w) alpha(moments(q, w)))), within = 0.02)
expect("omega(q1..q4)", se = SE(replicated(rows, function(w) omega(moments(q, w)))), within = 0.02)
each <- lapply(list(function(w) means(q, w), function(w) rest(q, w), discrimination(q)), replicated, design = rows)
expect("item_analysis(q1..q4).items", mean_se = SE(each[[1]]), item_rest_se = SE(each[[2]]), discrimination_se = SE(each[[3]]), within = 0.01)
fit <- cfa(two, data.frame(seven, w = d$w), std.lv = TRUE, sampling.weights = "w", estimator = "MLR")
say("let alone = cfa(two)"); loadings_of("alone", fit, within = 1e-3)
centred <- scale(seven, means(seven, d$w), FALSE); products <- t(apply(centred, 1, function(row) lav_matrix_vech(outer(row, row))))
fit_of("alone", fitted(two, moments(seven, d$w), vcov(svymean(products, svydesign(~1, weights = ~w, data = d)))))
say("\ndesign weight=w, strata=stratum")
fit <- fitted(two, moments(seven, d$w), vcov(svymean(products, svydesign(~1, strata = ~stratum, weights = ~w, data = d))))
say("let stratified = cfa(two)"); fit_of("stratified", fit); loadings_of("stratified", sandwiched(fit))

say("\n# lavaan's own errors for clusters are a linearisation, which the jackknife comes close to.\ndesign weight=w, cluster=school")
fit <- cfa(two, data.frame(seven, w = d$w, school = d$school), std.lv = TRUE, sampling.weights = "w", cluster = "school", estimator = "MLR")
say("let schools = cfa(two)"); loadings_of("schools", fit, within = 0.05)
