# Writes the simulated tests/data/designs.csv, and tests/library/factorial-values.stat with R's values for analyses with
# several factors or measures and their follow-up tests. Run it from the project's root. It needs afex, car, emmeans
# and mvtnorm.
suppressMessages({ library(afex); library(emmeans) })
options(contrasts = c("contr.sum", "contr.poly"))
set.seed(19)
n <- 96
d <- data.frame(id = 1:n, method = sample(c("book", "lecture", "tutor"), n, TRUE, c(.45, .3, .25)),
                year = sample(c("first", "second"), n, TRUE), site = sample(1:2, n, TRUE), before = round(rnorm(n, 50, 8)))
gain <- 5 * (d$method == "tutor") + 7 * (d$method == "lecture" & d$year == "second")
d$mark <- round(20 + .6 * d$before + gain + rnorm(n, 0, 5))
d$wide <- round(50 + gain + rnorm(n, 0, ifelse(d$method == "tutor", 12, 3)))
person <- rnorm(n, 30, 4); drift <- rnorm(n, 0, 2)
measures <- paste(rep(c("pre", "post"), each = 3), c("easy", "mid", "hard"), sep = "_")
for (j in 1:6) d[[measures[j]]] <- round(person - (j - 1) %% 3 * (1 + drift) + (j > 3) * (1 + gain / 3) + rnorm(n, 0, 2))
write.csv(d, "tests/data/designs.csv", row.names = FALSE, quote = FALSE)
for (name in c("method", "year", "site")) d[[name]] <- factor(d[[name]])

sink("tests/library/factorial-values.stat")
say <- function(...) cat(sprintf(...), "\n", sep = "")
expect <- function(call, ..., share = 1e-9) {
  fields <- list(...)
  for (name in names(fields)) {
    value <- as.numeric(fields[[name]]); shown <- paste(sprintf("%.13g", value), collapse = ", ")
    say("expect %s.%s == %s within %.0e", call, name, if (length(value) > 1) sprintf("[%s]", shown) else shown,
        share * max(abs(value)))
  }
}
# A column of one row is compared by its only value.
first <- function(call, ..., share = 1e-9) {
  fields <- list(...); names(fields) <- paste0(names(fields), "[1]"); do.call(expect, c(call, fields, share = share))
}
say("# Written by tests/reference/factorial.R. The data are simulated.\nload ../data/designs.csv")
say("#> Loaded ../data/designs.csv: 96 rows, 13 columns.")

# Smithson's (2001) interval, from the noncentral F distribution.
end <- Vectorize(function(f, df1, df2, p) {
  if (pf(f, df1, df2) < p) return(0)
  ncp <- uniroot(function(ncp) pf(f, df1, df2, ncp) - p, c(0, 5000), tol = 1e-12)$root
  ncp / (ncp + df1 + df2 + 1)
})
effects <- function(call, table, ...) {
  f <- table$F; df1 <- table$`num Df`; df2 <- table$`den Df`
  expect(call, f = f, df1 = df1, df2 = df2, p = table$`Pr(>F)`, partial_eta2 = table$pes, ...)
  expect(call, low = end(f, df1, df2, .95), high = end(f, df1, df2, .05), share = 1e-6)
}
quietly <- function(x) suppressWarnings(suppressMessages(x))
pairs_of <- function(call, result, share = 1e-9, level = .95) {
  result <- summary(result, infer = TRUE, level = level); call <- paste0(call, ".pairs")
  expect(call, difference = result$estimate, se = result$SE, t = result$t.ratio, df = result$df)
  expect(call, p = result$p.value, low = result$lower.CL, high = result$upper.CL, share = share)
}
tested <- function(call, result) {
  result <- summary(result, infer = TRUE)
  expect(call, value = result$estimate, se = result$SE, t = result$t.ratio, df = result$df, p = result$p.value,
         low = result$lower.CL, high = result$upper.CL, f = result$t.ratio^2, r = result$t.ratio / sqrt(result$t.ratio^2 + result$df))
}

say("\n## Groups\nlet three = anova(mark, group=[method, year, site])\nlet two = anova(mark, group=[method, year])")
fit <- quietly(aov_ez("id", "mark", d, between = c("method", "year", "site")))
effects("three.effects", anova(fit, es = "pes"), ss = fit$Anova$`Sum Sq`[2:8])
two <- lm(mark ~ method * year, d); table <- car::Anova(two, type = 3)[-1, ]
expect("two.sources", ss = table$`Sum Sq`, df = table$Df)
cells <- summary(emmeans(two, ~ year * method))
expect("two.means", mean = cells$emmean, se = cells$SE, n = t(table(d$method, d$year)), sd = t(tapply(d$mark, d[2:3], sd)))
ratios <- function(fit, by) {
  means <- emmeans(fit, c(setdiff(c("method", "year"), by), by))
  sapply(levels(d[[by]]), function(level) {
    own <- contrast(means[which(means@grid[[by]] == level)], "consec")
    drop(predict(own) %*% solve(vcov(own), predict(own))) / length(predict(own))
  })
}
expect("two.simple_effects", f = c(ratios(two, "year"), ratios(two, "method")))
pairs_of("post_hoc(two, of=method)", quietly(pairs(emmeans(two, ~ method))), 1e-6)
expect("post_hoc(two, of=method).pairs", d = summary(quietly(eff_size(emmeans(two, ~ method), sigma(two), 90)))$effect.size,
       p_uncorrected = summary(quietly(pairs(emmeans(two, ~ method), adjust = "none")))$p.value)
pairs_of("post_hoc(two, of=method, at=year, level=0.99)", pairs(emmeans(two, ~ method | year)), 1e-5, .99)
pairs_of("post_hoc(two, of=[year, method])", pairs(emmeans(two, ~ method * year)), 1e-5)
for (method in c("holm", "bonferroni", "scheffe", "none"))
  pairs_of(sprintf('post_hoc(two, of=method, method="%s")', method), quietly(pairs(emmeans(two, ~ method), adjust = method)))
tested("contrast(two, of=method, weights=[-1, 0.5, 0.5])", quietly(contrast(emmeans(two, ~ method), list(c(-1, .5, .5)))))
tested("contrast(two, of=method, weights=[tutor = 2, book = -2])", quietly(contrast(emmeans(two, ~ method), list(c(-2, 0, 2)))))
tested("contrast(two, of=[year, method], weights=[1, -1, 0, -1, 1, 0])", contrast(emmeans(two, ~ method * year), list(c(1, -1, 0, -1, 1, 0))))
one <- lm(mark ~ method, d); f <- anova(one)$F[1]
first("anova(mark, group=method).effects", f = f, low = end(f, 2, 93, .95), high = end(f, 2, 93, .05), share = 1e-6)

say("\n## Dunnett's comparisons")
dunnett <- function(call, result) {
  own <- summary(result); r <- cov2cor(vcov(result))
  within <- function(t) mvtnorm::pmvt(rep(-t, nrow(r)), rep(t, nrow(r)), df = own$df[1], corr = r,
                                      algorithm = mvtnorm::GenzBretz(1e7, 1e-7))
  critical <- uniroot(function(t) within(t) - .95, c(2, 3), tol = 1e-7)$root
  expect(paste0(call, ".pairs"), difference = own$estimate, p = 1 - sapply(abs(own$t.ratio), within),
         high = own$estimate + critical * own$SE, share = 1e-4)
}
dunnett('post_hoc(anova(mark, group=method), method="dunnett")', contrast(emmeans(one, ~ method), "trt.vs.ctrl"))
dunnett('post_hoc(two, of=[year, method], control="first, tutor")', contrast(emmeans(two, ~ method * year), "trt.vs.ctrl", ref = 3))

say("\n## Unequal spreads")
size <- c(tapply(d$wide, d[3:2], length)); means <- c(tapply(d$wide, d[3:2], mean)); errors <- c(tapply(d$wide, d[3:2], var)) / size
# Johansen's (1980) test of the contrasts in the rows of L.
johansen <- function(L) {
  V <- diag(errors); M <- solve(L %*% V %*% t(L)); q <- nrow(L)
  A <- sum(diag(V %*% t(L) %*% M %*% L)^2 / (size - 1))
  f <- drop(t(L %*% means) %*% M %*% L %*% means) / (q + 2 * A - 6 * A / (q + 2)); df2 <- q * (q + 2) / (3 * A)
  c(f, df2, pf(f, q, df2, lower.tail = FALSE))
}
of_method <- t(contr.sum(3)); of_year <- t(contr.sum(2))
welch <- sapply(list(of_method %x% t(c(1, 1)), t(c(1, 1, 1)) %x% of_year, of_method %x% of_year), johansen)
expect("anova(wide, group=[method, year]).effects", welch_f = welch[1, ], welch_df2 = welch[2, ], welch_p = welch[3, ])
welch <- oneway.test(wide ~ method, d)
first("anova(wide, group=[method]).effects", welch_f = welch$statistic, welch_df2 = welch$parameter[2], welch_p = welch$p.value)
tests <- combn(levels(d$method), 2, function(two) t.test(d$wide[d$method == two[1]], d$wide[d$method == two[2]]), simplify = FALSE)
t <- sapply(tests, `[[`, "statistic"); df <- sapply(tests, `[[`, "parameter"); se <- sapply(tests, `[[`, "stderr")
expect("post_hoc(anova(wide, group=method)).pairs", t = t, df = df, p = ptukey(abs(t) * sqrt(2), 3, df, lower.tail = FALSE),
       low = se * (t - qtukey(.95, 3, df) / sqrt(2)), share = 1e-6)
expect("contrast(anova(wide, group=method), weights=[1, 0, -1])", t = t[2], df = df[2], p = tests[[2]]$p.value)
tested("contrast(anova(wide, group=method), weights=[1, 0, -1], equal_variance=true)",
       contrast(emmeans(lm(wide ~ method, d), ~ method), list(c(1, 0, -1))))

say("\n## Covariates\nlet held = ancova(mark, group=[method, year], covariate=before)")
held <- lm(mark ~ method * year + before, d); table <- car::Anova(held, type = 3)[c(2, 3, 5, 4), ]
expect("held.effects", f = table$F, p = table$`Pr(>F)`, ss = table$`Sum Sq`)
expect("held.effects", low = end(table$F, table$Df, 89, .95), high = end(table$F, table$Df, 89, .05), share = 1e-6)
cells <- summary(emmeans(held, ~ year * method))
expect("held.means", adjusted = cells$emmean, se = cells$SE)
expect("held.simple_effects", f = c(ratios(held, "year"), ratios(held, "method")))
pairs_of("post_hoc(held, of=method)", quietly(pairs(emmeans(held, ~ method))), 1e-6)
held <- lm(mark ~ method + before, d)
pairs_of("post_hoc(ancova(mark, group=method, covariate=before))", pairs(emmeans(held, ~ method)), 1e-6)
dunnett('post_hoc(ancova(mark, group=method, covariate=before), control="book")', contrast(emmeans(held, ~ method), "trt.vs.ctrl"))

say("\n## Repeated measures")
long <- reshape(d, varying = measures, v.names = "score", timevar = "column", idvar = "id", direction = "long")
long$time <- factor((long$column > 3) + 1); long$task <- factor((long$column - 1) %% 3 + 1)
say("let mixed = anova(pre_easy..post_hard, group=[method, year], within=[time = 2, task = 3])")
fit <- quietly(aov_ez("id", "score", long, between = c("method", "year"), within = c("time", "task")))
effects("mixed.effects", quietly(anova(fit, es = "pes")), generalized_eta2 = quietly(anova(fit, es = "ges"))$ges,
        p_uncorrected = quietly(anova(fit, correction = "none"))$`Pr(>F)`)
whole <- quietly(summary(fit$Anova, multivariate = FALSE))
expect("mixed.effects", ss = whole$univariate.tests[-1, 1], ss_error = whole$univariate.tests[-1, 3])
for (row in c(1, 5)) {
  fields <- list(whole$pval.adjustments[row, 1], whole$sphericity.tests[row, 1], whole$sphericity.tests[row, 2])
  do.call(expect, c("mixed.effects", setNames(fields, sprintf("%s[%d]", c("epsilon", "mauchly_w", "mauchly_p"), row + 7))))
}
for (method in c("HF", "none"))
  expect(sprintf('anova(pre_easy..post_hard, group=[method, year], within=[time = 2, task = 3], method="%s").effects',
                 if (method == "HF") "huynh_feldt" else method), p = quietly(anova(fit, correction = method))$`Pr(>F)`)
pairs_of("post_hoc(mixed, of=task)", quietly(pairs(emmeans(fit, ~ task), adjust = "holm")))
pairs_of("post_hoc(mixed, of=task, at=method)", quietly(pairs(emmeans(fit, ~ task | method), adjust = "holm")))
pairs_of("post_hoc(mixed, of=method, at=time)", quietly(pairs(emmeans(fit, ~ method | time))), 1e-6)
tested("contrast(mixed, of=task, weights=[-1, 0, 1])", quietly(contrast(emmeans(fit, ~ task), list(c(-1, 0, 1)))))
say("let single = anova(pre_easy..pre_hard)")
table <- anova(quietly(aov_ez("id", "score", long[long$time == 1, ], within = "task")), es = "pes")
expect("single", f = table$F, df1 = table$`num Df`, df2 = table$`den Df`, p = table$`Pr(>F)`, partial_eta2 = table$pes, n = n)
first("single.effects", low = end(table$F, table$`num Df`, table$`den Df`, .95), high = end(table$F, table$`num Df`, table$`den Df`, .05), share = 1e-6)
gaps <- combn(measures[1:3], 2, function(two) d[[two[1]]] - d[[two[2]]])
expect("post_hoc(single).pairs", t = apply(gaps, 2, function(gap) t.test(gap)$statistic), d = colMeans(gaps) / apply(gaps, 2, sd))
# Groups are tested on each measure by itself, and measures in each group against the error of all groups.
scores <- as.matrix(d[measures[1:3]]); within <- scores - rowMeans(scores)
error <- sum(residuals(lm(within ~ d$method))^2) / (2 * 93)
expect("anova(pre_easy..pre_hard, group=method).simple_effects",
       f = c(apply(scores, 2, function(y) anova(lm(y ~ d$method))$F[1]),
             table(d$method) * rowSums((rowsum(within, d$method) / c(table(d$method)))^2) / 2 / error))
