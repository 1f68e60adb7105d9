# The figures in tests/apa/models.rs. Run it from the project's root.
d <- read.csv("tests/acceptance/data/scores.csv", na.strings = c("", "NA"))
described <- function(y, g) print(aggregate(y, list(g), function(x) c(mean(x, na.rm = TRUE), sd(x, na.rm = TRUE), sum(!is.na(x)))))
d_interval <- function(t, df, size) {
  end <- function(p) uniroot(function(ncp) suppressWarnings(pt(t, df, ncp)) - p, t + c(-5, 5))$root
  c(t, end(0.975), end(0.025)) / sqrt(size)
}

described(d$post, d$sex)
print(t.test(post ~ sex, d))
student <- t.test(post ~ sex, d, var.equal = TRUE)
print(d_interval(student$statistic, student$parameter, 1 / sum(1 / table(d$sex[!is.na(d$post)]))))
for (test in list(t.test(d$post, d$pre, paired = TRUE), t.test(d$x, mu = 100, conf.level = 0.9))) print(test)
paired <- t.test(d$post, d$pre, paired = TRUE)
print(d_interval(paired$statistic, paired$parameter, paired$parameter + 1))
print(sapply(d[c("post", "pre", "x")], function(x) c(mean(x, na.rm = TRUE), sd(x, na.rm = TRUE))))

described(d$math, d$school)
a <- anova(lm(math ~ school, d))
print(a)
print(c(eta2 = a[1, 2] / sum(a[, 2]), omega2 = (a[1, 2] - 2 * a[2, 3]) / (sum(a[, 2]) + a[2, 3])))
print(oneway.test(c(9, 10, 11, 10, 9, 11, 2, 30, 14, 25, 5, 20) ~ rep(1:2, each = 6)))

fit <- lm(post ~ group + pre, d)
print(car::Anova(fit))
print(as.data.frame(emmeans::emmeans(fit, "group")), digits = 6)

for (fit in list(lm(english ~ math, d), lm(english ~ math + sex, d))) {
  print(coef(summary(fit)))
  print(unlist(summary(fit)[c("r.squared", "adj.r.squared", "fstatistic", "sigma")]))
  print(confint(fit))
  print(coef(fit) * apply(model.matrix(fit), 2, sd) / sd(fit$model$english))
}
print(predict(lm(english ~ math, d), data.frame(math = 80), interval = "prediction"))
