# Writes tests/library/design-relating.stat, from survey, mitools and mitml. Run it from the project's folder.
suppressMessages({ library(survey); library(mitools) })
lines <- c("## Correlations, regressions, group differences and classification under a design, against R's survey, mitools and mitml.",
           "## tests/reference/design-relating.R writes this file.", "load ../acceptance/data/pupils.csv",
           "let level_of = category(q1)", "let band = category(q2)", "let is_agreed = q3 > 2")
say <- function(...) lines <<- c(lines, ...)
expect <- function(code, value, within = 1e-7) {
  say(sprintf("expect %s == %.12g within %.0e", code, value, within * max(abs(value), 1e-4)))
}
estimate <- function(code, found, within = 1e-7) {
  expect(paste0(code, ".value"), coef(found)[1])
  expect(paste0(code, ".se"), sqrt(vcov(found)[1]), within)
}
test <- function(code, found, names = c("f", "p")) {
  expect(sprintf(code, names[1]), found$Ftest, 1e-6)
  expect(sprintf(code, names[2]), found$p, 1e-5)
}
pupils <- transform(read.csv("tests/acceptance/data/pupils.csv"), level_of = factor(q1), band = factor(q2), is_agreed = q3 > 2,
                    sex = factor(sex))
exactly <- glm.control(epsilon = 1e-14, maxit = 50)
mean_of <- function(x, w) sum(w * x) / sum(w)
r_of <- function(x, y, w) cov.wt(cbind(x, y), w, cor = TRUE)$cor[1, 2]
ranks_of <- function(x, w) { runs <- tapply(w, x, sum); (cumsum(runs) - runs / 2)[as.character(x)] }
area_of <- function(x, y, w) mean_of(ranks_of(x, w * !y), w * y) / sum(w * !y)
left_of <- function(y, x, w) { kept <- w > 0; y - drop(x %*% lm.wfit(x[kept, ], y[kept], w[kept])$coefficients) }
r2_of <- function(formula) summary(lm(formula, pupils, weights = w))$r.squared

everything <- function(design) {
  again <- function(f) withReplicates(design, function(w, d) f(d, as.numeric(w)))
  r <- again(function(d, w) r_of(d$pv1, d$q1, w))
  estimate("r(pv1, q1)", r)
  z <- c(atanh(coef(r)), SE(r) / (1 - coef(r)^2))
  expect("r(pv1, q1).low", tanh(z[1] - qt(0.975, degf(design)) * z[2]))
  expect("r(pv1, q1).p", 2 * pt(-abs(z[1] / z[2]), degf(design)), 1e-5)
  expect("r([pv1, ses, q1]).q1[1]", coef(r))
  estimate("spearman(q1, pv1)", again(function(d, w) r_of(ranks_of(d$q1, w), ranks_of(d$pv1, w), w)))
  estimate("point_biserial(pv1, is_agreed)", again(function(d, w) r_of(d$pv1, d$is_agreed, w)))
  estimate("phi(q1 > 2, is_agreed)", again(function(d, w) r_of(d$q1 > 2, d$is_agreed, w)))
  given <- model.matrix(~ ses + sex, pupils)
  estimate("partial_r(q1, pv1, given=[ses, sex])", again(function(d, w) r_of(left_of(d$q1, given, w), left_of(d$pv1, given, w), w)))
  estimate("semipartial_r(q1, pv1, given=[ses, sex])", again(function(d, w) r_of(left_of(d$q1, given, w), d$pv1, w)))

  line <- svyglm(pv1 ~ ses, design)
  estimate("regress(pv1, on=ses).intercept", line)
  expect("regress(pv1, on=ses).slope.low", confint(line)[2, 1])
  expect("regress(pv1, on=ses).slope.df", line$df.residual)
  fit <- svyglm(pv1 ~ ses + sex + level_of, design)
  say("let fit = regress(pv1, on=level_of, after=[ses, sex])")
  for (row in c(1, 3, 5)) for (at in 1:4) {
    expect(sprintf("fit.coefficients.%s[%d]", c("estimate", "se", "t", "p")[at], row), coef(summary(fit))[row, at], 1e-6)
  }
  spread <- function(x) sqrt(coef(svyvar(x, design)))
  expect("fit.coefficients.beta[2]", coef(fit)[2] * spread(~ses) / spread(~pv1))
  expect("fit.r2", r2_of(pv1 ~ ses + sex + level_of))
  expect("fit.r2_change", r2_of(pv1 ~ ses + sex + level_of) - r2_of(pv1 ~ ses + sex))
  expect("fit.fitted[7]", fitted(fit)[7])
  test("fit.%s", regTermTest(fit, ~ ses + sex + level_of))
  test("fit.%s", regTermTest(fit, ~level_of), c("f_change", "p_change"))
  expect("multiple_r(pv1, on=[ses, sex, level_of]).value", sqrt(r2_of(pv1 ~ ses + sex + level_of)))
  expect("multiple_r(q1, on=sex).p", regTermTest(svyglm(q1 ~ sex, design), ~sex)$p, 1e-6)
  moderated <- svyglm(pv1 ~ ses * sex, design)
  say("let moderated = regress(pv1, on=interaction(ses, sex), after=[ses, sex])")
  test("moderated.%s", regTermTest(moderated, ~ ses:sex), c("f_change", "p_change"))
  simple <- svycontrast(moderated, c(0, 1, 0, 1))
  expect("moderated.simple_slopes.estimate[2]", coef(simple))
  expect("moderated.simple_slopes.se[2]", SE(simple))

  odds <- svyglm(is_agreed ~ ses + level_of, design, family = quasibinomial, control = exactly)
  say("let odds = logistic(is_agreed, on=level_of, after=ses)")
  for (row in 1:3) for (at in c(1, 2, 4)) {
    expect(sprintf("odds.coefficients.%s[%d]", c("estimate", "se", "t", "p")[at], row), coef(summary(odds))[row, at], 1e-5)
  }
  expect("odds.coefficients.high[2]", exp(confint(odds)[2, 2]), 1e-6)
  test("odds.%s", regTermTest(odds, ~ ses + level_of))
  test("odds.%s", regTermTest(odds, ~level_of), c("f_change", "p_change"))
  cox_snell <- 1 - exp((odds$deviance - odds$null.deviance) / sum(odds$prior.weights))
  expect("odds.cox_snell", cox_snell)
  expect("odds.nagelkerke", cox_snell / (1 - exp(-odds$null.deviance / sum(odds$prior.weights))))
  expect("odds.hit_rate", mean_of((fitted(odds) >= 0.5) == pupils$is_agreed, pupils$w))

  t_test <- function(code, found, sign = 1) {
    expect(paste0(code, ".t"), sign * found$statistic)
    expect(paste0(code, ".df"), found$parameter)
    expect(paste0(code, ".p"), found$p.value, 1e-6)
    expect(paste0(code, ".low"), min(sign * found$conf.int), 1e-6)
  }
  t_test("t_test(pv1, group=sex)", svyttest(pv1 ~ sex, design), -1)
  t_test("t_test(pv1, mu=480)", svyttest(I(pv1 - 480) ~ 0, design))
  t_test("t_test(pv1, pv2, paired=true)", svyttest(I(pv1 - pv2) ~ 0, design))
  estimate("t_test(pv1, group=sex).d", again(function(d, w) {
    means <- sapply(split(seq_along(w), d$sex), function(own) mean_of(d$pv1[own], w[own]))
    (means[1] - means[2]) / sqrt(mean_of((d$pv1 - means[d$sex])^2, w) * nrow(d) / (nrow(d) - 2))
  }))

  groups <- svyglm(pv1 ~ level_of, design)
  say("let groups = anova(pv1, group=level_of)")
  test("groups.%s", regTermTest(groups, ~level_of))
  expect("groups.df2", groups$df.residual)
  expect("groups.eta2", r2_of(pv1 ~ level_of))
  expect("eta(pv1, group=level_of).value", sqrt(r2_of(pv1 ~ level_of)))
  means <- svyby(~pv1, ~level_of, design, svymean, covmat = TRUE)
  expect("groups.means.mean[2]", coef(means)[2])
  expect("groups.means.se[2]", SE(means)[2])
  expect("groups.means.sd[2]", sqrt(coef(svyvar(~pv1, subset(design, q1 == 2)))))
  pairs <- combn(nlevels(pupils$level_of), 2, function(own) {
    found <- svycontrast(means, (seq_len(nrow(means)) == own[1]) - (seq_len(nrow(means)) == own[2]))
    c(coef(found), SE(found))
  })
  p <- 2 * pt(-abs(pairs[1, ] / pairs[2, ]), groups$df.residual)
  last <- ncol(pairs)
  expect(sprintf("post_hoc(groups).pairs.se[%d]", last), pairs[2, last])
  expect("post_hoc(groups).pairs.p[1]", p.adjust(p, "holm")[1], 1e-6)
  expect("post_hoc(groups, method=\"bonferroni\").pairs.p[1]", p.adjust(p, "bonferroni")[1], 1e-6)
  expect("post_hoc(groups, method=\"none\").pairs.p[1]", p[1], 1e-6)
  expect("post_hoc(groups).pairs.low[1]", pairs[1, 1] - qt(1 - 0.025 / last, groups$df.residual) * pairs[2, 1])

  summed <- update(design, a = C(sex, contr.sum), b = C(level_of, contr.sum))
  say("let crossed = ancova(pv1, group=[sex, level_of], covariate=ses)")
  full <- pv1 ~ a * b + ses
  sums <- drop1(lm(full, summed$variables, weights = w), ~ a + b + a:b + ses)
  for (row in 1:4) {
    term <- c("a", "b", "a:b", "ses")[row]
    test(sprintf("crossed.effects.%%s[%d]", row), regTermTest(svyglm(full, summed), term))
    expect(sprintf("crossed.effects.partial_eta2[%d]", row), sums[term, "Sum of Sq"] / sums[term, "RSS"], 1e-6)
  }
  test("anova(pv1, group=[sex, level_of]).effects.%s[1]", regTermTest(svyglm(pv1 ~ a * b, summed), "a"))
  expect("post_hoc(crossed, of=sex).pairs.p[1]", regTermTest(svyglm(full, summed), "a")$p, 1e-6)
  within <- svyglm(pv1 ~ level_of + sex:level_of + ses, design)
  expect("post_hoc(crossed, of=sex, at=level_of).pairs.se[2]", SE(within)["level_of2:sexmale"])

  adjusted <- svyglm(pv1 ~ ses + level_of, design)
  say("let adjusted = ancova(pv1, group=level_of, covariate=ses)")
  test("adjusted.%s", regTermTest(adjusted, ~level_of))
  expect("adjusted.slope.se", SE(adjusted)[2])
  expect("adjusted.slopes_p", regTermTest(svyglm(pv1 ~ ses * level_of, design), ~ ses:level_of)$p, 1e-6)
  first <- again(function(d, w) {
    sum(lm.wfit(model.matrix(~ ses + level_of, d), d$pv1, w)$coefficients[1:2] * c(1, mean_of(d$ses, w)))
  })
  expect("adjusted.means.adjusted[1]", coef(first))
  expect("adjusted.means.se[1]", SE(first))

  say("let decisions = classify(pv1 > 500, is_agreed)")
  share <- function(d, w, part, whole) mean_of(part, w * whole)
  sensitivity <- function(d, w) share(d, w, d$pv1 > 500, d$is_agreed)
  specificity <- function(d, w) share(d, w, d$pv1 <= 500, !d$is_agreed)
  found <- again(sensitivity)
  estimate("decisions.sensitivity", found)
  expect("decisions.sensitivity.low", plogis(qlogis(coef(found)) - qt(0.975, degf(design)) * SE(found) / coef(found) / (1 - coef(found))))
  estimate("decisions.specificity", again(specificity))
  estimate("decisions.ppv", again(function(d, w) share(d, w, d$is_agreed, d$pv1 > 500)))
  estimate("decisions.npv", again(function(d, w) share(d, w, !d$is_agreed, d$pv1 <= 500)))
  estimate("decisions.hit_rate", svymean(~ as.numeric((pv1 > 500) == is_agreed), design))
  estimate("decisions.lr_positive", again(function(d, w) sensitivity(d, w) / (1 - specificity(d, w))))
  estimate("decisions.youden", again(function(d, w) sensitivity(d, w) + specificity(d, w) - 1))
  expect("decisions.kappa.value", coef(svykappa(~ flagged + truth, update(design, flagged = factor(pv1 > 500), truth = factor(is_agreed)))))
  estimate("roc(q1, is_agreed)", again(function(d, w) area_of(d$q1, d$is_agreed, w)))
  youden <- sapply(sort(unique(pupils$pv1)), function(edge) with(pupils, mean_of(pv1 >= edge, w * is_agreed) - mean_of(pv1 >= edge, w * !is_agreed)))
  expect("roc(pv1, is_agreed).best", sort(unique(pupils$pv1))[which.max(youden)])
}

say("", "design weight=w, cluster=school, strata=stratum")
schools <- as.svrepdesign(svydesign(~school, strata = ~stratum, weights = ~w, data = pupils), "JKn", mse = TRUE)
everything(schools)

say("", "# Each pair of a matrix has its own rows.", "let partly = if q2 == 1 then missing else ses")
expect("r([pv1, partly, q1]).partly[1]", with(subset(pupils, q2 != 1), r_of(pv1, ses, w)))
expect("r([pv1, partly, q1]).q1[1]", with(pupils, r_of(pv1, q1, w)))

say("", "design weight=w, replicates=columns(\"rw*\"), method=\"fay\"")
fay <- svrepdesign(data = pupils, weights = ~w, repweights = "rw[0-9]+", type = "Fay", rho = 0.5, mse = TRUE)
everything(fay)

say("", "# Plausible values.", "let maths = plausible(columns(\"pv*\"))")
versions <- function(f) lapply(paste0("pv", 1:5), function(name) f(update(fay, maths = pupils[[name]])))
pooled <- function(code, f, place = 1, df = NULL, names = c("value", "se")) {
  found <- MIcombine(versions(f), df.complete = if (is.null(df)) degf(fay) else df)
  expect(sprintf(code, names[1]), coef(found)[place])
  expect(sprintf(code, names[2]), sqrt(diag(vcov(found)))[place], 1e-6)
  if (!is.null(df)) expect(sprintf(code, "df"), found$df[place], 1e-6)
}
pooled_test <- function(code, f, places, names = c("f", "df2", "p")) {
  fits <- versions(f)
  found <- mitml:::.D1(sapply(fits, function(fit) coef(fit)[places]), simplify2array(lapply(fits, function(fit) vcov(fit)[places, places])),
                       fits[[1]]$df.residual)
  figures <- c(found$F, found$v, pf(found$F, length(places), found$v, lower.tail = FALSE))
  for (at in which(!is.na(names))) expect(sprintf(code, names[at]), figures[at], 1e-5)
}
pooled("regress(maths, on=ses).slope.%s", function(d) svyglm(maths ~ ses, d), 2, degf(fay) - 1)
pooled_test("regress(maths, on=[ses, sex]).%s", function(d) svyglm(maths ~ ses + sex, d), 2:3, c("f", "df2", "p"))
expect("regress(maths, on=ses).r2", mean(sapply(paste0("pv", 1:5, " ~ ses"), function(own) r2_of(as.formula(own)))))
groups <- seq_len(nlevels(pupils$band))[-1]
pooled_test("anova(maths, group=band).%s", function(d) svyglm(maths ~ band, d), groups)
pooled_test("ancova(maths, group=band, covariate=ses).%s", function(d) svyglm(maths ~ band + ses, d), groups)
pooled("t_test(-maths, group=sex).%s", function(d) svyglm(maths ~ sex, d), 2, degf(fay) - 1)
say("let bands = anova(-maths, group=band)")
pooled("post_hoc(bands).pairs.%s[1]", function(d) svyglm(maths ~ band, d), 2, degf(fay) - length(groups), c("difference", "se"))
high <- function(d) svyglm(I(maths > 500) ~ ses + sex, d, family = quasibinomial, control = exactly)
pooled("logistic(maths > 500, on=[ses, sex]).coefficients.%s[2]", high, 2, names = c("estimate", "se"))
pooled_test("logistic(maths > 500, on=[ses, sex]).%s", high, 2:3)
again <- function(f) function(design) withReplicates(design, function(w, d) f(d, as.numeric(w)))
pooled("spearman(maths, ses).%s", again(function(d, w) r_of(ranks_of(d$maths, w), ranks_of(d$ses, w), w)))
pooled("roc(maths, is_agreed).%s", again(function(d, w) area_of(d$maths, d$is_agreed, w)))
pooled("classify(maths > 500, is_agreed).ppv.%s", again(function(d, w) mean_of(d$is_agreed, w * (d$maths > 500))))

say("", "# With weights alone every row is a cluster, and linearisation stands in for the jackknife.", "design weight=w")
rows <- svydesign(~1, weights = ~w, data = pupils)
linear <- svyglm(pv1 ~ ses + level_of, rows)
for (row in 1:3) expect(sprintf("regress(pv1, on=[ses, level_of]).coefficients.se[%d]", row), SE(linear)[row])
odds <- svyglm(is_agreed ~ ses + sex, rows, family = quasibinomial, control = exactly)
for (row in 1:3) expect(sprintf("logistic(is_agreed, on=[ses, sex]).coefficients.se[%d]", row), SE(odds)[row], 1e-6)
test("ancova(pv1, group=level_of, covariate=ses).%s", regTermTest(linear, ~level_of))
rows <- as.svrepdesign(rows, "JK1", mse = TRUE)
expect("spearman(q1, pv1).se", SE(again(function(d, w) r_of(ranks_of(d$q1, w), ranks_of(d$pv1, w), w))(rows)), 0.01)
expect("roc(q1, is_agreed).se", SE(again(function(d, w) area_of(d$q1, d$is_agreed, w))(rows)), 0.01)
writeLines(lines, "tests/library/design-relating.stat")
