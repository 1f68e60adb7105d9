# Simulates tests/data/relations.csv and relations-items.csv, and writes tests/library/relations-values.stat:
# R's values for r, eta, regress and alpha. Run it from the project's root. It needs psych.
set.seed(11)
n <- 150
a <- rnorm(n); b <- rnorm(n)
school <- sample(c("East", "North", "West"), n, replace = TRUE)
d <- data.frame(
  school, reading = round(50 + 10 * a), writing = round(50 + 7 * a + 7 * rnorm(n) + 5 * (school == "West")),
  sleep = round(7 + b, 1), errors = round(20 - 2 * a + 4 * rnorm(n)), focus = round(60 - 6 * b^2 + 5 * rnorm(n)),
  easy = pmin(20, round(18 + 3 * a + 2 * rnorm(n))), age = round(runif(n, 18, 30)))
d$writing[c(4, 40, 90)] <- NA; d$errors[7] <- NA
answer <- function(level) pmin(5, pmax(1, round(3 + 0.85 * level + 0.8 * rnorm(n))))
items <- data.frame(q1 = answer(a), q2 = answer(a), q3 = answer(a), q4 = answer(a), q5 = answer(-a),
                    q6 = answer(b), q7 = answer(b), q8 = answer(b))
items$q2[c(3, 30)] <- NA; items$q4[c(8, 9, 77)] <- NA
write.csv(d, "tests/data/relations.csv", row.names = FALSE, na = "", quote = FALSE)
write.csv(items, "tests/data/relations-items.csv", row.names = FALSE, na = "", quote = FALSE)

sink("tests/library/relations-values.stat")
say <- function(...) cat(..., "\n", sep = "")
expect <- function(code, ...) {
  values <- list(...)
  for (field in names(values)) {
    value <- unname(values[[field]])
    say(sprintf("expect %s.%s == %.15g within %.0e", code, field, value, abs(value) * 1e-9))
  }
}
say("# Written by tests/reference/relations.R. The data are simulated.\nload ../data/relations.csv")

test <- cor.test(d$reading, d$errors, conf.level = 0.9); r <- test$estimate
expect("r(reading, errors, level=0.9)", value = r, p = test$p.value, low = test$conf.int[1],
       high = test$conf.int[2], n = n - 1, se = (1 - r^2) / sqrt(n - 1), r2 = r^2,
       alienation = sqrt(1 - r^2), efficiency = 1 - sqrt(1 - r^2))
expect(sprintf("r(%.15g, n=%d)", r, n - 1), p = test$p.value)
expect(sprintf("r(sum_xy=%.15g, mean_x=%.15g, mean_y=%.15g, sd_x=%.15g, sd_y=%.15g, n=%d)", sum(d$reading * d$easy),
               mean(d$reading), mean(d$easy), sd(d$reading), sd(d$easy), n), value = cor(d$reading, d$easy))
m <- cor(d[c("reading", "writing", "errors")], use = "pairwise")
expect("r([reading, writing, errors])", `writing[1]` = m[1, 2], `writing[3]` = m[3, 2], `errors[3]` = 1)
expect("r([reading, easy, age])", `age[2]` = cor(d$easy, d$age))

ratio <- function(code, y, group) {
  table <- anova(lm(y ~ factor(group))); share <- table$`Sum Sq`[1] / sum(table$`Sum Sq`)
  expect(code, value = sqrt(share), eta2 = share, p = table$P[1], n = sum(!is.na(y)),
         `means.mean[2]` = tapply(y, group, mean, na.rm = TRUE)[2], `means.sd[2]` = tapply(y, group, sd, na.rm = TRUE)[2])
}
ratio("eta(writing, group=school)", d$writing, d$school)
ratio("eta(focus, group=sleep, bins=5)", d$focus, floor((rank(d$sleep) - 0.5) * 5 / n))

say("let fit = regress(writing, on=[reading, school, sleep])")
fit <- lm(writing ~ reading + school + sleep, d, na.action = na.exclude); s <- summary(fit); f <- s$fstatistic
expect("fit", r2 = s$r.squared, adjusted_r2 = s$adj.r.squared, see = s$sigma, f = f[1], n = n - 3,
       p = pf(f[1], f[2], f[3], lower.tail = FALSE), `fitted[5]` = fitted(fit)[5], `residuals[150]` = resid(fit)[150],
       intercept.low = confint(fit)[1, 1], intercept.t = coef(s)[1, 3], intercept.p = coef(s)[1, 4])
betas <- coef(fit) * apply(model.matrix(fit), 2, sd) / sd(d$writing, na.rm = TRUE)
for (row in 1:5) do.call(expect, c("fit.coefficients", setNames(
  as.list(c(coef(s)[row, ], betas[row])), sprintf("%s[%d]", c("estimate", "se", "t", "p", "beta"), row))[1:(4 + (row > 1))]))
fit <- lm(easy ~ reading, d); s <- summary(fit)
say(sprintf("let line = regress(r=%.15g, mean_x=%.15g, mean_y=%.15g, sd_x=%.15g, sd_y=%.15g, n=%d)",
            cor(d$reading, d$easy), mean(d$reading), mean(d$easy), sd(d$reading), sd(d$easy), n))
expect("line", intercept.value = coef(fit)[1], intercept.se = coef(s)[1, 2], slope.value = coef(fit)[2],
       slope.high = confint(fit)[2, 2], see = s$sigma, f = s$fstatistic[1])

say("load ../data/relations-items.csv")
reliability <- function(code, x) {
  a <- suppressWarnings(psych::alpha(x, warnings = FALSE)); k <- ncol(x); value <- a$total$raw_alpha
  feldt <- 1 - (1 - value) * qf(c(0.975, 0.025), nrow(x) - 1, (nrow(x) - 1) * (k - 1))
  expect(code, value = value, se = a$total$ase, low = feldt[1], high = feldt[2], n = nrow(x), k = k,
         standardized = a$total$std.alpha, mean_r = a$total$average_r,
         sem = sqrt(sum(cov(x, use = "pairwise")) * (1 - value)), `items.mean[2]` = a$item.stats$mean[2],
         `items.sd[2]` = a$item.stats$sd[2], `items.item_rest[2]` = a$item.stats$r.drop[2],
         `items.alpha_without[3]` = a$alpha.drop$raw_alpha[3])
}
reliability("alpha(q1..q4)", na.omit(items[1:4]))
reliability("alpha([q1 / 3, q2, q3, q4])", na.omit(cbind(items[1] / 3, items[2:4])))
reliability("alpha(q1..q4, deletion=\"pairwise\")", items[1:4])
sink()
