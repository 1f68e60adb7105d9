# Simulates tests/data/students.csv, and writes tests/library/models-values.stat: R's values for regression in steps,
# interactions, robust errors, logistic regression and mediation. Run it from the project's root. It needs car,
# emmeans, sandwich and boot.
set.seed(23)
n <- 240
school <- sample(c("East", "North", "West"), n, replace = TRUE, prob = c(0.5, 0.3, 0.2))
tutored <- sample(c("no", "yes"), n, replace = TRUE, prob = c(0.65, 0.35))
stress <- round(rnorm(n, 20, 5)); support <- round(rnorm(n, 30, 6)); hours <- round(runif(n, 0, 20), 1)
sleep <- round(9 - 0.1 * stress + rnorm(n, 0, 0.8), 1)
mood <- round(30 + 3 * sleep - 0.2 * stress + 0.05 * (stress - 20) * (support - 30) + 0.2 * support + rnorm(n, 0, 4))
mark <- round(45 + hours * (0.6 + 0.7 * (school == "West")) + 3 * (tutored == "yes") +
                8 * (tutored == "yes" & school == "North") + rnorm(n, 0, 6))
spending <- round(20 + 2 * hours + rnorm(n) * (1 + hours), 1)
passed <- rbinom(n, 1, plogis(-0.2 + hours * (0.1 + 0.3 * (tutored == "yes")) - 1.5 * (tutored == "yes") - 0.05 * stress))
d <- data.frame(school, tutored, stress, support, hours, sleep, mood, mark, spending, passed)
d$sleep[c(5, 61, 200)] <- NA; d$support[c(17, 90)] <- NA
write.csv(d, "tests/data/students.csv", row.names = FALSE, na = "", quote = FALSE)

sink("tests/library/models-values.stat")
say <- function(...) cat(..., "\n", sep = "")
expect <- function(code, ..., within = 1e-8) {
  values <- list(...)
  for (field in names(values)) {
    value <- unname(values[[field]])
    place <- if (length(value) > 1) sprintf("[%d]", seq_along(value)) else ""
    lines <- sprintf("expect %s.%s%s == %.13g within %.0e", code, field, place, value, abs(value) * within)
    say(paste(lines[!is.na(value)], collapse = "\n"))
  }
}
let <- function(name, code) say("\nlet ", name, " = ", code)
hc3 <- function(fit) sandwich::vcovHC(fit, "HC3")
# The last m weights, tested together.
wald <- function(fit, m) {
  last <- tail(seq_along(coef(fit)), m); b <- coef(fit)[last]
  drop(b %*% solve(hc3(fit)[last, last], b))
}
three <- function(x) mean(x) + c(-1, 0, 1) * sd(x)
say("# Written by tests/reference/models.R. The data are simulated.\nload ../data/students.csv")

let("steps", "regress(mood, on=[sleep, school], after=[stress, support])")
rows <- na.omit(d); first <- lm(mood ~ stress + support, rows); both <- update(first, . ~ . + sleep + school)
test <- anova(first, both); cooks <- cooks.distance(both); e <- resid(both)
expect("steps", n = nrow(rows), r2_change = summary(both)$r.squared - summary(first)$r.squared, f_change = test$F[2],
       p_change = test$`Pr(>F)`[2], coefficients.estimate = coef(both), cooks = cooks[1:3],
       coefficients.vif = c(NA, diag(solve(cor(model.matrix(both)[, -1])))))
expect("steps.diagnostics", most_influential = as.numeric(names(which.max(cooks))),
       skew = DescTools::Skew(e, method = 2), kurtosis = DescTools::Kurt(e, method = 2),
       spread_p = pchisq(length(e) * cor(e^2, fitted(both))^2, 1, lower.tail = FALSE))

let("robust", "regress(spending, on=[hours, stress], after=school, robust=true)")
fit <- lm(spending ~ school + hours + stress, d); se <- sqrt(diag(hc3(fit))); df <- fit$df.residual
expect("robust", coefficients.se = se, coefficients.p = 2 * pt(-abs(coef(fit) / se), df), f = wald(fit, 4) / 4,
       f_change = wald(fit, 2) / 2, p_change = pf(wald(fit, 2) / 2, 2, df, lower.tail = FALSE),
       intercept.low = coef(fit)[1] - qt(0.975, df) * se[1])

slopes <- function(name, table) {
  table <- as.data.frame(summary(table, infer = TRUE, adjust = "none")); at <- which(names(table) == "SE")
  expect(paste0(name, ".simple_slopes"), estimate = table[[at - 1]], se = table$SE, low = table[[at + 2]], p = table$p.value)
}
let("numbers", "regress(mood, on=interaction(stress, support), after=[stress, support, sleep])")
fit <- lm(mood ~ stress * support + sleep, rows)
expect("numbers", coefficients.estimate = coef(fit), f_change = car::Anova(fit)["stress:support", "F value"])
slopes("numbers", emmeans::emtrends(fit, "support", "stress", at = list(support = three(rows$support))))
new <- predict(fit, data.frame(stress = 25, support = 22, sleep = 7), interval = "prediction")
expect("predict(numbers, [stress = 25, support = 22, sleep = 7])", value = new[1], low = new[2])

let("mixed", "regress(mark, on=[interaction(school, hours), school, hours], robust=true)")
fit <- lm(mark ~ school * hours, d)
expect("mixed", coefficients.estimate = coef(fit))
slopes("mixed", emmeans::emtrends(fit, "school", "hours", vcov. = hc3(fit)))
expect('predict(mixed, [hours = 4, school = "West"])', value = predict(fit, data.frame(hours = 4, school = "West")))

let("cells", "regress(mark, on=[tutored, school, interaction(tutored, school)])")
fit <- lm(mark ~ tutored * school, d)
expect("cells", coefficients.estimate = coef(fit))
slopes("cells", pairs(emmeans::emmeans(fit, ~ tutored | school), reverse = TRUE))

# R takes its errors from the weights of the step before the last, so it is run once more from its own solution.
logistic <- function(formula) {
  exact <- glm.control(epsilon = 1e-14)
  glm(formula, binomial, d, start = coef(glm(formula, binomial, d, control = exact)), control = exact)
}
nagelkerke <- function(fit) expm1((fit$deviance - fit$null.deviance) / n) / expm1(-fit$null.deviance / n)
let("odds", "logistic(passed, on=[hours, tutored], after=stress)")
first <- logistic(passed ~ stress); fit <- logistic(passed ~ stress + hours + tutored)
table <- coef(summary(fit)); ends <- exp(confint.default(fit))
chi2 <- fit$null.deviance - fit$deviance; change <- first$deviance - fit$deviance
expect("odds", coefficients.estimate = table[, 1], coefficients.se = table[, 2], coefficients.z = table[, 3],
       coefficients.p = table[, 4], coefficients.odds_ratio = exp(coef(fit)), coefficients.low = ends[, 1],
       coefficients.high = ends[, 2], coefficients.vif = c(NA, car::vif(fit)), chi2 = chi2, df = 3,
       p = pchisq(chi2, 3, lower.tail = FALSE), nagelkerke = nagelkerke(fit), cox_snell = -expm1(-chi2 / n),
       log_likelihood = c(logLik(fit)), r2_change = nagelkerke(fit) - nagelkerke(first), chi2_change = change,
       p_change = pchisq(change, 2, lower.tail = FALSE), hit_rate = mean((fitted(fit) >= 0.5) == passed), n = n,
       cases = sum(passed), fitted = fitted(fit)[1:2], residuals = resid(fit, "response")[1:2],
       cooks = cooks.distance(fit)[1:3], within = 1e-7)
new <- predict(fit, data.frame(stress = 20, hours = 12, tutored = "yes"), se.fit = TRUE)
expect('predict(odds, [stress = 20, hours = 12, tutored = "yes"])', value = plogis(new$fit), log_odds = new$fit,
       low = plogis(new$fit - qnorm(0.975) * new$se.fit), high = plogis(new$fit + qnorm(0.975) * new$se.fit))
expect("predict(odds, data)", value = fitted(fit)[1:2])
expect("roc(odds)", value = wilcox.test(fitted(fit)[passed == 1], fitted(fit)[passed == 0])$statistic / prod(table(passed)))

let("sandwich", "logistic(passed, on=[hours, tutored], after=stress, robust=true)")
x <- c(1, 20, 12, 1)
expect("sandwich", coefficients.se = sqrt(diag(hc3(fit))), chi2 = wald(fit, 3), chi2_change = wald(fit, 2), within = 1e-7)
expect('predict(sandwich, [stress = 20, hours = 12, tutored = "yes"])',
       low = plogis(new$fit - qnorm(0.975) * sqrt(drop(x %*% hc3(fit) %*% x))))

let("moderated", "logistic(passed, on=[hours, tutored, interaction(hours, tutored)])")
fit <- logistic(passed ~ hours * tutored)
trends <- as.data.frame(emmeans::emtrends(fit, "tutored", "hours"))
expect("moderated", coefficients.estimate = coef(fit), simple_slopes.odds_ratio = exp(trends$hours.trend),
       simple_slopes.se = trends$SE, simple_slopes.low = exp(trends$asymp.LCL))

let("through_sleep", "mediation(mood, on=stress, through=sleep, given=support, times=20000)")
a <- coef(summary(lm(sleep ~ stress + support, rows))); b <- coef(summary(lm(mood ~ stress + sleep + support, rows)))
total <- coef(summary(lm(mood ~ stress + support, rows))); indirect <- a[2, 1] * b[3, 1]
expect("through_sleep", value = indirect, a = a[2, 1], a.se = a[2, 2], b = b[3, 1], b.se = b[3, 2], direct = b[2, 1],
       direct.p = b[2, 4], total = total[2, 1], total.se = total[2, 2],
       standardized = indirect * sd(rows$stress) / sd(rows$mood), n = nrow(rows))
columns <- cbind(1, as.matrix(rows[c("stress", "support", "sleep", "mood")]))
product <- function(m, i) .lm.fit(m[i, 1:3], m[i, 4])$coefficients[2] * .lm.fit(m[i, 1:4], m[i, 5])$coefficients[4]
drawn <- boot::boot(columns, product, 50000)$t
say("# The two bootstraps draw different resamples.")
expect("through_sleep", se = sd(drawn), low = quantile(drawn, 0.025), high = quantile(drawn, 0.975), within = 0.02)
a <- coef(lm(hours ~ tutored, d))[2]; b <- coef(lm(mark ~ tutored + hours, d))[3]
expect("mediation(mark, on=tutored, through=hours)", value = a * b, standardized = a * b / sd(mark))
sink()
