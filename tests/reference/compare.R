# Writes tests/library/compare-values.stat and tests/library/factor-scores.stat: the values of R, lmtest, lavaan, mirt and
# psych for the simulated data of tests/acceptance. Run it from the project's root.
suppressMessages(library(lavaan))
options(warn = -1)
say <- function(...) cat(sprintf(...), "\n", sep = "")
expect <- function(call, ..., within = 1e-7) {
  fields <- list(...)
  for (name in names(fields)) {
    value <- as.numeric(fields[[name]]); shown <- paste(sprintf("%.10g", value), collapse = ", ")
    say("expect %s.%s == %s within %.0e", call, name, if (length(value) > 1) sprintf("[%s]", shown) else shown,
        within * max(if (name == "p") 1e-30 else 1, abs(value)))
  }
}
load_file <- function(name) {
  say("load ../acceptance/data/%s\n#> Loaded ../acceptance/data/%s: ...", name, name)
  read.csv(file.path("tests/acceptance/data", name))
}
opening <- "# Written by tests/reference/compare.R. The data are simulated."
hc3 <- function(fit) sandwich::vcovHC(fit, "HC3")

sink("tests/library/compare-values.stat")
say(opening)
d <- na.omit(load_file("scores.csv")[c("post", "pre", "math", "english", "science", "school", "actual")])
say("use data where n_missing([post, pre, math, english, science]) == 0")
linear <- function(name, call, simpler, fuller) {
  say("\nlet %s = %s", name, call)
  fits <- list(lm(simpler, d), lm(fuller, d)); test <- anova(fits[[1]], fits[[2]])
  r2 <- sapply(fits, function(fit) summary(fit)$r.squared)
  expect(name, f = test$F[2], df1 = test$Df[2], df2 = test$Res.Df[2], p = test$`Pr(>F)`[2], r2_change = diff(r2), models.r2 = r2,
         models.adjusted_r2 = sapply(fits, function(fit) summary(fit)$adj.r.squared), models.aic = sapply(fits, AIC),
         models.bic = sapply(fits, BIC))
}
linear("added", "compare(regress(post, on=[school, pre, math]), regress(post, on=pre))", post ~ pre, post ~ school + pre + math)
linear("summed", "compare(regress(post, on=math + english), regress(post, on=[math, english]))", post ~ I(math + english), post ~ math + english)
linear("crossed", "compare(regress(post, on=[pre, school]), regress(post, on=[pre, school, interaction(pre, school)]))", post ~ pre + school, post ~ pre * school)
say("\nlet sturdy = compare(regress(post, on=pre, robust=true), regress(post, on=[school, pre, math], robust=true))")
test <- lmtest::waldtest(lm(post ~ school + pre + math, d), lm(post ~ pre, d), vcov = hc3)
expect("sturdy", f = test$F[2], p = test$`Pr(>F)`[2])
say("let alike = compare(regress(post, on=math + english, robust=true), regress(post, on=[math, english], robust=true))")
expect("alike", f = car::linearHypothesis(lm(post ~ math + english, d), "math = english", white.adjust = "hc3")$F[2])

fits <- lapply(c(actual == "yes" ~ pre, actual == "yes" ~ math + pre + school), glm, binomial, d, control = list(epsilon = 1e-14))
say("\nlet odds = compare(logistic(actual == \"yes\", on=pre), logistic(actual == \"yes\", on=[math, pre, school]))")
test <- anova(fits[[1]], fits[[2]], test = "LRT")
expect("odds", chi2 = test$Deviance[2], df = test$Df[2], p = test$`Pr(>Chi)`[2], models.aic = sapply(fits, AIC), models.bic = sapply(fits, BIC))
say("let wald = compare(logistic(actual == \"yes\", on=pre, robust=true), logistic(actual == \"yes\", on=[math, pre, school], robust=true))")
test <- lmtest::waldtest(fits[[2]], fits[[1]], vcov = hc3, test = "Chisq")
expect("wald", chi2 = test$Chisq[2], p = test$`Pr(>Chisq)`[2], within = 1e-6)

say("")
d <- load_file("inventory.csv")
three <- "calm =~ a1 + a2 + a3 + a4\ndrive =~ b1 + b2 + b3 + b4\norder =~ c1 + c2 + c3 + c4"
all <- paste(names(d)[3:14], collapse = " + ")
say("let three = [calm = a1..a4, drive = b1..b4, order = c1..c4]\nlet turned = [order = c1..c4, calm = a1..a4, drive = b1..b4]")
confirm <- function(name, calls, option, models, ..., orthogonal = c(FALSE, FALSE)) {
  say("\nlet %s = compare(cfa(%s%s), cfa(%s%s))", name, calls[1], option, calls[2], option)
  fits <- lapply(1:2, function(at) cfa(models[at], d, std.lv = TRUE, orthogonal = orthogonal[at], ...))
  test <- lavTestLRT(fits[[1]], fits[[2]])
  index <- function(name) sapply(fits, fitMeasures, paste0(name, if (grepl("robust|ordered", option)) ".scaled"))
  expect(name, chi2 = test$`Chisq diff`[2], df = test$`Df diff`[2], cfi_change = diff(index("cfi")), rmsea_change = diff(index("rmsea")),
         models.chi2 = index("chisq"), models.parameters = sapply(fits, fitMeasures, "npar"), within = 1e-4)
  if (!grepl("ordered", option)) expect(name, models.aic = sapply(fits, AIC), models.bic = sapply(fits, BIC))
}
one <- c(paste("all =~", all), three); freer <- c(three, paste(three, "\na1 ~~ a2"))
confirm("factors_added", c("a1..c4", "turned"), "", one)
confirm("factors_above", c("a1..c4", "three, general=\"second_order\""), "", c(one[1], paste(three, "\ng =~ calm + drive + order")))
confirm("factors_ranked", c("a1..c4", "three"), ", ordered=true", one, ordered = TRUE)
confirm("reordered", c("turned", "three, correlated=[\"a1:a2\"]"), ", ordered=true", freer, ordered = TRUE)
confirm("everyone", c("turned", "three, correlated=[\"a1:a2\"]"), ", fiml=true, robust=true", freer, estimator = "MLR", missing = "ml")
confirm("general", c("three, general=\"second_order\"", "three, general=\"bifactor\""), "",
        c(paste(three, "\ng =~ calm + drive + order"), paste(three, "\ng =~", all)), orthogonal = c(FALSE, TRUE))

say("\nlet passed = recode(a1..a4, from=1..5, to=[0, 0, 0, 1, 1])\nlet slopes = compare(irt(passed), irt(passed, model=\"rasch\"))")
passed <- 1 * (d[3:6] > 3); passed <- passed[rowSums(!is.na(passed)) > 0, ]
# The Rasch model is fitted as one common slope, since mirt's search for its variance stops short of the maximum.
models <- list(mirt::mirt.model("F = 1-4\nCONSTRAIN = (1-4, a1)"), 1)
fits <- lapply(models, function(model) mirt::mirt(passed, model, "2PL", TOL = 1e-8, technical = list(NCYCLES = 9000), verbose = FALSE))
test <- mirt::anova(fits[[1]], fits[[2]])
expect("slopes", chi2 = test$X2[2], df = test$df[2], p = test$p[2], within = 1e-3)
expect("slopes", models.aic = test$AIC, models.bic = test$BIC, within = 1e-6)
sink()

sink("tests/library/factor-scores.stat")
say(opening)
d <- load_file("inventory.csv")[3:14]
used <- which(complete.cases(d)); rows <- used[c(1, 50, length(used))]
for (rotation in c("oblimin", "varimax", "none")) {
  fit <- if (rotation == "oblimin") psych::fa(d[used, ], 3, fm = "ml", rotate = rotation, scores = "regression")
         else factanal(d[used, ], 3, rotation = rotation, scores = "regression")
  say("\nlet %s_scores = factors(a1..c4, n=3, rotation=\"%s\").scores", rotation, rotation)
  for (factor in 1:3) for (row in rows)
    say("expect %s_scores.f%d[%d] == %.6f within 0.002", rotation, factor, row, fit$scores[match(row, used), factor])
}
say("\n# A row that lacks an answer has no score.\nexpect n(none_scores.f1) == %d\nexpect is_missing(none_scores.f1)[%d]", length(used), which(!complete.cases(d))[1])
sink()
