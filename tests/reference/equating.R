# Expected values for tests/library/equating-values.stat, tests/library/latent-dif-values.stat and tests/apa/equating.rs.
# Run from the project's root: Rscript tests/reference/equating.R. Needs coin and psych.
# The equating formulas are those of Kolen and Brennan (2014), chapters 2, 4 and 5.

source("tests/acceptance/checks.R")
read <- function(name) read.csv(sprintf("tests/acceptance/data/%s.csv", name))

rank_of <- function(f, x) approx(seq(-.5, length(f) - .5), c(0, cumsum(f)) / sum(f), x, rule = 2)$y
score_at <- function(f, p) sapply(p, function(p) {
  cum <- c(0, cumsum(f)) / sum(f)
  if (p <= 0) return(-.5) else if (p >= 1) return(length(f) - .5)
  inside <- function(i) i - 2.5 + (p - cum[i - 1]) / (cum[i] - cum[i - 1])
  (inside(which(cum > p + 1e-13)[1]) + inside(which(cum >= p - 1e-13)[1])) / 2
})
matched <- function(f, g, x = seq_along(f) - 1) score_at(g, rank_of(f, x))
joint <- function(d) unclass(table(factor(d$total, 0:16), factor(d$anchor, 0:8)))
smoothed <- function(m, degree, internal) {
  cells <- transform(expand.grid(x = 0:16, v = 0:8), n = c(m))
  possible <- !internal | (cells$x - cells$v) %in% 0:8
  fit <- glm(n ~ poly(x, degree) + poly(v, degree) + x:v, poisson, cells[possible, ], control = list(epsilon = 1e-13, maxit = 100))
  m[] <- 0; m[possible] <- fitted(fit); m
}
chained <- function(a, b) matched(colSums(b), rowSums(b), matched(rowSums(a), colSums(a)))
estimated <- function(a, b) {
  shared <- colSums(a) > 0 & colSums(b) > 0; a <- a[, shared]; b <- b[, shared]
  both <- colSums(a) + colSums(b)
  matched(c(prop.table(a, 2) %*% both), c(prop.table(b, 2) %*% both))
}
synthetic <- function(new, old, gamma) {
  w1 <- nrow(new) / (nrow(new) + nrow(old)); w2 <- 1 - w1; g1 <- gamma(new$total, new$anchor); g2 <- gamma(old$total, old$anchor)
  dm <- mean(new$anchor) - mean(old$anchor); dv <- var(new$anchor) - var(old$anchor)
  slope <- sqrt((var(old$total) + w1 * g2^2 * dv + w1 * w2 * g2^2 * dm^2) / (var(new$total) - w2 * g1^2 * dv + w1 * w2 * g1^2 * dm^2))
  c(slope = slope, intercept = mean(old$total) + w1 * g2 * dm - slope * (mean(new$total) - w2 * g1 * dm))
}
column <- function(code, values, at = seq_along(values), ...) for (i in at) expect(sprintf("%s[%d]", code, i), values[i], ...)

new <- read("form-new"); old <- read("form-old"); exam <- read("exam"); inventory <- read("inventory")
marks <- as.matrix(exam[-1]); ratings <- as.matrix(na.omit(inventory[c("sex", paste0("a", 1:4), paste0("b", 1:4))])[-1])
mixed <- cbind(marks[, 1:12], e1 = rowSums(marks[, 13:18]), e2 = rowSums(marks[, 19:24]))
MIXED <- "let mixed = [q1..q12, e1 = total(q13..q18), e2 = total(q19..q24)]"

write_checks("tests/library/equating-values.stat", "Equating, conditional errors and cut scores, from tests/reference/equating.R", {
  say("load ../acceptance/data/form-new.csv as new"); say("load ../acceptance/data/form-old.csv as old")
  anchored <- function(options) say("let e = equate(new.total, to=old.total, range=0..16, anchor=new.anchor, anchor_to=old.anchor, times=2, %s)", options)
  line <- function(options, values) { anchored(options); do.call(expect_fields, c("e", as.list(values))) }
  line('method="tucker"', synthetic(new, old, function(x, v) cov(x, v) / var(v)))
  line('method="levine"', synthetic(new, old, function(x, v) var(x) / cov(x, v)))
  line('method="levine", external=true', synthetic(new, old, function(x, v) (var(x) + cov(x, v)) / (var(v) + cov(x, v))))
  to_anchor <- function(x) mean(new$anchor) + sd(new$anchor) / sd(new$total) * (x - mean(new$total))
  link <- function(x) mean(old$total) + sd(old$total) / sd(old$anchor) * (to_anchor(x) - mean(old$anchor))
  line('method="chained_linear"', c(slope = link(1) - link(0), intercept = link(0)))
  expect_fields("e", n = nrow(new), n_to = nrow(old)); expect("e.table.n[9]", sum(new$total == 8))
  for (internal in c(TRUE, FALSE)) for (method in c("chained_equipercentile", "frequency_estimation")) {
    anchored(sprintf('method="%s", smooth=4, external=%s', method, tolower(!internal)))
    f <- if (method == "frequency_estimation") estimated else chained
    column("e.table.equated", f(smoothed(joint(new), 4, internal), smoothed(joint(old), 4, internal)), c(1, 2, 9, 16, 17), absolute = 1e-7)
  }
  say("let e = equate(new.total, to=old.total, range=0..16)"); expect("e.table.equated[8]", matched(rowSums(joint(new)), rowSums(joint(old)), median(new$total)))
  say("\n## High degrees, on a scale that is wider than the data")
  for (degree in c(1, 2, 6)) {
    fitted_counts <- function(x) fitted(glm(tabulate(x + 1, 19) ~ poly(0:18, degree), poisson, control = list(epsilon = 1e-13, maxit = 200)))
    say("let e = equate(new.total, to=old.total, range=0..18, smooth=%d, times=2)", degree)
    column("e.table.equated", matched(fitted_counts(new$total), fitted_counts(old$total)), c(1, 8, 17), absolute = 1e-6)
  }
  say("\n## The first 25 people of each group leave scores that nobody got")
  few <- lapply(list(new, old), function(d) joint(d[1:25, ]))
  say("let first = (1..1500) <= 25"); say("let first_old = (1..1800) <= 25")
  say("let x = new.total where first"); say("let y = old.total where first_old")
  say("let e = equate(x, to=y, range=0..16)"); column("e.table.equated", matched(rowSums(few[[1]]), rowSums(few[[2]])))
  for (method in c("chained_equipercentile", "frequency_estimation")) {
    say('let e = equate(x, to=y, range=0..16, anchor=new.anchor, anchor_to=old.anchor, method="%s")', method)
    column("e.table.equated", (if (method == "frequency_estimation") estimated else chained)(few[[1]], few[[2]]))
  }
  say("\n## Scales that start elsewhere and differ in length")
  say("let e = equate(new.total + 10, to=old.anchor - 3, range=10..26, range_to=[-3, 5])")
  values <- matched(rowSums(joint(new)), colSums(joint(old))) - 3
  column("e.table.equated", values, c(1, 9, 17)); expect("equated(new.total + 10, using=e)[1]", values[new$total[1] + 1]); expect("equated(12, using=e)", values[3])
  say('let e = equate(new.total + 10, to=old.anchor - 3, range=10..26, range_to=[-3, 5], method="linear")')
  expect("e.intercept", mean(old$anchor) - 3 - sd(old$anchor) / sd(new$total) * (mean(new$total) + 10))
  say("\n## Standard errors, against the formula for two means and a bootstrap of rows")
  expect('equate(new.total, to=old.total, method="mean", times=4000).table.se[1]', sqrt(var(new$total) / nrow(new) + var(old$total) / nrow(old)), .05)
  set.seed(1); again <- function(d) joint(d[sample(nrow(d), replace = TRUE), ])
  say("let e = equate(new.total, to=old.total, range=0..16, anchor=new.anchor, anchor_to=old.anchor, times=4000)")
  column("e.table.se", apply(replicate(4000, chained(again(new), again(old))), 1, sd), c(2, 9, 16), relative = .06)

  say("\n## True scores"); say("load ../acceptance/data/bank.csv as bank"); say("load ../acceptance/data/bank-newer.csv as newer")
  bank <- read("bank"); newer <- read("bank-newer"); expected <- function(b, theta) sum(b$c + (1 - b$c) * plogis(b$a * (theta - b$b)))
  theta <- sapply(c(4, 8, 13), function(raw) uniroot(function(t) expected(newer, t) - raw, c(-20, 20), tol = 1e-13)$root)
  say("let e = equate(newer, to=bank)")
  for (i in 1:3) {
    raw <- c(4, 8, 13)[i]; expect(sprintf("e.table.theta[%d]", raw + 1), theta[i], 1e-8); expect(sprintf("equated(%d, using=e)", raw), expected(bank, theta[i]), 1e-8)
  }
  expect("e.table.equated[2]", sum(bank$c) / sum(newer$c)); expect("e.table.equated[1]", 0); expect("e.table.equated[15]", 24)
  print(expected(bank, theta[2])); print(expected(newer, 0))

  say("\n## Conditional standard errors"); say("load ../acceptance/data/exam.csv")
  k <- 24; total <- rowSums(marks); spread <- mean((total - mean(total))^2); p <- colMeans(marks); lord <- 0:k * (k:0) / (k - 1)
  kr20 <- k / (k - 1) * (1 - sum(p * (1 - p)) / spread); kr21 <- k / (k - 1) * (1 - mean(total) * (k - mean(total)) / (k * spread))
  column('conditional_sem(q1..q24, method="lord").table.sem', sqrt(lord), c(1, 4, 13))
  column("conditional_sem(q1..q24).table.sem", sqrt(lord * (1 - kr20) / (1 - kr21)), c(1, 4, 13, 25))
  print(sqrt(lord * (1 - kr20) / (1 - kr21))[c(12, quantile(total, c(.05, .95), type = 1)) + 1]); print(quantile(total, c(.05, .95), type = 1))
  expect_fields("conditional_sem(q1..q24)", sem = sqrt(spread * (1 - kr20)), k = k, n = nrow(marks), "table.n[13]" = sum(total == 12))
  curve <- function(code, parts) {
    total <- rowSums(parts); each <- ncol(parts) * apply(scale(parts, scale = FALSE), 1, var); raw <- min(total):max(total)
    fitted <- predict(lm(each ~ total + I(total^2)), data.frame(total = raw))
    column(paste0(code, ".table.sem"), sqrt(pmax(fitted, 0)), c(4, 12, 20)); expect_fields(code, sem = sqrt(mean(each)), "table.raw[1]" = raw[1])
  }
  weight <- c(cov(mixed, rowSums(mixed))); half <- rep(0, ncol(mixed))
  for (j in order(-apply(mixed, 2, max), -colMeans(mixed))) half[j] <- 1 + (sum(weight[half == 2]) < sum(weight[half == 1]))
  say(MIXED); curve("conditional_sem(mixed)", sapply(1:2, function(h) rowSums(mixed[, half == h])))
  say("load ../acceptance/data/inventory.csv"); curve("conditional_sem([a1..a4, b1..b4])", as.matrix(na.omit(inventory[colnames(ratings)])))

  say("\n## A cut score, in each layout and unit")
  panel <- cbind(c(60, 75, 40, 85, 55, 70), c(65, 70, 50, 90, 50, 75), c(50, 70, 35, 80, 60, 60), c(70, 80, 45, 85, 60, 65), c(55, 65, 45, 75, 45, 70))
  typed <- function(m, name) listed(sprintf("%s%d = %s", name, 1:ncol(m), apply(m, 2, listed)))
  cuts <- colSums(panel) / 100; test <- t.test(cuts); icc <- psych::ICC(panel, lmer = FALSE)$results[2, ]; print(icc); print(test)
  calls <- c(typed(panel, "judge"), typed(t(panel) / 100, "item"), paste0(typed(t(panel), "x"), ', judges="rows"'))
  for (call in calls) {
    say("let a = angoff(%s)", call)
    expect_fields("a", value = mean(cuts), se = test$stderr, low = test$conf.int[1], high = test$conf.int[2], sd = sd(cuts), n = 5, k = 6,
      icc = icc$ICC, "judges.cut[2]" = cuts[2], "judges.r[2]" = cor(panel[, 2], rowMeans(panel[, -2])),
      "items.mean[3]" = mean(panel[3, ]) / 100, "items.sd[3]" = sd(panel[3, ]) / 100)
  }
  expect(sprintf('angoff(%s, unit="points").value', typed(panel / 10, "judge")), mean(cuts) * 10)
})

# One item of two groups, with people matched on `total`.
mantel <- function(y, focal, total) {
  usable <- ave(focal, total, FUN = function(f) length(unique(f)) == 2) == 1
  d <- data.frame(y, focal, total)[usable, ]
  chi2 <- coin::statistic(coin::independence_test(y ~ factor(focal) | factor(total), d, teststat = "quadratic"))
  parts <- sapply(split(d, d$total), function(s) {
    nf <- sum(s$focal); nr <- sum(!s$focal)
    c(nf, mean(s$y[s$focal]) - mean(s$y[!s$focal]), (1 / nf + 1 / nr)^2 * nf * nr / (nf + nr) * var(s$y))
  })
  w <- parts[1, ] / sum(parts[1, ]); smd <- sum(w * parts[2, ]); margin <- qnorm(.975) * sqrt(sum(w^2 * parts[3, ]))
  list(chi2 = chi2, p = pchisq(chi2, 1, lower.tail = FALSE), smd = smd, effect = smd / sd(y), effect_low = (smd - margin) / sd(y), effect_high = (smd + margin) / sd(y))
}
haenszel <- function(y, focal, total) {
  shared <- ave(total, total, FUN = length) > 1
  test <- mantelhaen.test(table(focal, -y, total, exclude = NULL)[, , as.character(sort(unique(total[shared])))])
  list(chi2 = test$statistic, p = test$p.value, odds_ratio = test$estimate, delta = -2.35 * log(test$estimate))
}
regressed <- function(y, focal, total) {
  fits <- lapply(c(y ~ total, y ~ total + focal, y ~ total * focal), glm, binomial, data.frame(y, focal, total), control = list(epsilon = 1e-14))
  deviance <- sapply(fits, deviance); null <- fits[[1]]$null.deviance; r2 <- (1 - exp((deviance - null) / length(y))) / (1 - exp(-null / length(y)))
  tail <- function(chi2, df) pchisq(chi2, df, lower.tail = FALSE); ends <- exp(-confint.default(fits[[2]])[3, ])
  list(chi2 = deviance[1] - deviance[3], p = tail(deviance[1] - deviance[3], 2), p_uniform = tail(deviance[1] - deviance[2], 1),
    p_nonuniform = tail(deviance[2] - deviance[3], 1), r2_change = r2[3] - r2[1], odds_ratio = exp(-coef(fits[[2]])[3]), low = ends[2], high = ends[1])
}

write_checks("tests/library/latent-dif-values.stat", "DIF in ratings, by logistic regression and with purifying, from tests/reference/equating.R", {
  item <- function(test, m, j, focal, left_out = c()) {
    values <- test(m[, j], focal, rowSums(m[, setdiff(1:ncol(m), setdiff(left_out, j))]))
    do.call(expect_fields, c("found", setNames(values, sprintf("%s[%d]", names(values), j)), relative = 1e-6))
  }
  say("load ../acceptance/data/inventory.csv"); say("let found = dif([a1..a4, b1..b4], group=sex).items")
  male <- na.omit(inventory[c("sex", colnames(ratings))])$sex == "male"
  for (j in c(1, 6)) item(mantel, ratings, j, male)
  say("\n## Right and wrong answers beside partial credit"); say("load ../acceptance/data/quiz.csv")
  quiz <- read("quiz"); second <- quiz$language == "second"
  marked <- sapply(1:20, function(j) as.numeric(quiz[[paste0("q", j)]] %in% substr("DDCBDBCDDADDBCCDAACB", j, j)))
  say('let m = mark(q1..q20, key="DDCBDBCDDADDBCCDAACB")')
  parts <- cbind(marked[, 6] + 2 * marked[, 7], marked[, c(1:5, 8:12)])
  say("let parts = [essay = m.q6 + 2 * m.q7, %s]", paste0("q", c(1:5, 8:12), " = m.q", c(1:5, 8:12), collapse = ", "))
  say("let found = dif(parts, group=language).items"); item(mantel, parts, 1, second); item(haenszel, parts, 2, second)
  say('expect found.class[1] == "B"'); say('expect found.favours[1] == "first"')
  say("let found = dif(parts, group=language, purify=true).items"); item(mantel, parts, 1, second, 1); item(haenszel, parts, 2, second, 1)
  say("\n## Purifying leaves out q7 and q15"); say("let found = dif(m, group=language, purify=true).items")
  for (j in c(1, 7, 15)) item(haenszel, marked, j, second, c(7, 15))
  say("\n## Logistic regression"); say('let found = dif(m, group=language, method="logistic").items')
  for (j in c(1, 7, 15)) item(regressed, marked, j, second)
  say('let found = dif(m, group=language, method="logistic", purify=true).items')
  for (j in c(1, 7)) item(regressed, marked, j, second, 7)
})
