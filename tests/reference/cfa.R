# Writes tests/library/cfa-values.stat: the values of lavaan and semTools for the simulated
# tests/acceptance/data/inventory.csv. Run it from the project's root.
suppressMessages({ library(lavaan); library(semTools) })
options(warn = -1)
d <- read.csv("tests/acceptance/data/inventory.csv")
d$site <- d$id %% 3
sink("tests/library/cfa-values.stat")
say <- function(...) cat(sprintf(...), "\n", sep = "")
expect <- function(call, ..., within = 2e-5) {
  fields <- list(...)
  for (name in names(fields)) {
    value <- as.numeric(fields[[name]]); shown <- paste(sprintf("%.8g", value), collapse = ", ")
    say("expect %s.%s == %s within %.0e", call, name, if (length(value) > 1) sprintf("[%s]", shown) else shown,
        within * max(1, abs(value)))
  }
}
at <- function(call, rows, ...) {
  fields <- list(...)
  for (name in setdiff(names(fields), "within")) for (row in rows)
    do.call(expect, c(call, setNames(list(fields[[name]][row]), sprintf("%s[%d]", name, row)), within = fields$within))
}
say("# Written by tests/reference/cfa.R. The data are simulated.\nload ../acceptance/data/inventory.csv")
say("#> Loaded ../acceptance/data/inventory.csv: 900 rows, 18 columns.")
say("let site = id - 3 * floor(id / 3)\nlet three = [calm = a1..a4, drive = b1..b4, order = c1..c4]\nlet two = [calm = a1..a4, drive = b1..b4]")
two <- "calm =~ a1 + a2 + a3 + a4\ndrive =~ b1 + b2 + b3 + b4"
three <- paste(two, "order =~ c1 + c2 + c3 + c4", sep = "\n")
items <- paste0(rep(c("a", "b", "c"), each = 4), 1:4)
fitted <- function(model, ..., data = d) cfa(model, data, std.lv = TRUE, ...)
is_scaled <- function(fit) length(lavInspect(fit, "test")) > 1 && "chisq.scaled" %in% names(fitMeasures(fit))
measure <- function(fit, name) fitMeasures(fit, paste0(name, if (is_scaled(fit)) ".scaled"))[[1]]

whole <- function(name, code, fit, scores = TRUE) {
  say("\nlet %s = %s", name, code)
  expect(name, chi2 = measure(fit, "chisq"), df = measure(fit, "df"), p = measure(fit, "pvalue"), cfi = measure(fit, "cfi"),
         tli = measure(fit, "tli"), rmsea = measure(fit, "rmsea"), rmsea_low = measure(fit, "rmsea.ci.lower"),
         rmsea_high = measure(fit, "rmsea.ci.upper"), srmr = fitMeasures(fit, "srmr"), n = lavInspect(fit, "ntotal"))
  if (!lavInspect(fit, "categorical"))
    expect(name, aic = fitMeasures(fit, "aic"), bic = fitMeasures(fit, "bic"), log_likelihood = fitMeasures(fit, "logl"), within = 1e-7)
  raw <- parameterEstimates(fit); std <- standardizedSolution(fit); own <- raw$op == "=~"
  expect(paste0(name, ".loadings"), estimate = raw$est[own], se = raw$se[own], standardized = std$est.std[own],
         standardized_se = std$se[own], low = std$ci.lower[own], within = 1e-4)
  own <- raw$op == "~~" & raw$lhs %in% items; own <- which(own)[order(raw$lhs[own] != raw$rhs[own])]
  expect(paste0(name, ".errors"), estimate = raw$est[own], standardized = std$est.std[own], within = 1e-4)
  best <- modindices(fit, sort. = TRUE); best <- best[best$op %in% c("=~", "~~") & best$rhs %in% items & best$lhs != "general", ]
  at(paste0(name, ".modifications"), 1:3, chi2 = best$mi, change = best$sepc.all, within = 2e-3)
  if (scores) {
    predicted <- lavPredict(fit); rows <- lavInspect(fit, "case.idx")
    for (factor in colnames(predicted)) for (case in c(1, 7))
      do.call(expect, c(paste0(name, ".scores"), setNames(list(predicted[case, factor]), sprintf("%s[%d]", factor, rows[case])), within = 1e-3))
  }
}
among <- function(name, fit) {
  std <- standardizedSolution(fit); own <- std$op == "~~" & std$lhs != std$rhs & !std$lhs %in% items
  expect(paste0(name, ".correlations"), r = std$est.std[own], se = std$se[own], within = 1e-4)
  expect(paste0(name, ".reliability"), omega = unlist(compRelSEM(fit)), ave = AVE(fit), within = 1e-4)
}

plain <- fitted(three); whole("plain", "cfa(three)", plain); among("plain", plain)
ratios <- htmt(three, na.omit(d[items]), htmt2 = FALSE)
expect("plain.correlations", htmt = ratios[lower.tri(ratios)])
gaps <- resid(plain, type = "cor")$cov; gaps <- gaps[lower.tri(gaps)]
at("plain.residuals", 1:2, residual = gaps[order(-abs(gaps))])
sturdy <- fitted(three, estimator = "MLR"); whole("sturdy", "cfa(three, robust=true)", sturdy); among("sturdy", sturdy)
everyone <- fitted(three, missing = "fiml"); whole("everyone", "cfa(three, fiml=true)", everyone); among("everyone", everyone)
both <- fitted(three, missing = "fiml", estimator = "MLR"); whole("both", "cfa(three, fiml=true, robust=true)", both)
ranked <- fitted(three, ordered = items); whole("ranked", "cfa(three, ordered=true)", ranked); among("ranked", ranked)
loose <- paste(sub("b4", "b4 + a4", three), "a1 ~~ a2", sep = "\n")
code <- 'cfa([calm = a1..a4, drive = [b1, b2, b3, b4, a4], order = c1..c4], correlated=["a1:a2"]%s)'
freer <- fitted(loose); whole("freer", sprintf(code, ""), freer)
# With a cross-loading, omega is the squared correlation of the total with the factor.
raw <- lavInspect(freer, "est"); own <- c(paste0("b", 1:4), "a4")
at("freer.reliability", 2, omega = c(NA, sum((raw$lambda %*% raw$psi)[own, 2])^2 / sum(lavInspect(freer, "sampstat")$cov[own, own])), within = 1e-4)
freer_sturdy <- fitted(loose, estimator = "MLR"); say("let freer_sturdy = %s", sprintf(code, ", robust=true"))
freer_ranked <- fitted(loose, ordered = items); whole("freer_ranked", sprintf(code, ", ordered=true"), freer_ranked, FALSE)
halves <- d; halves[items] <- 1 * (d[items] > 3)
say("let halves = [calm = recode(a1..a4, from=1..5, to=[0, 0, 0, 1, 1]), drive = recode(b1..b4, from=1..5, to=[0, 0, 0, 1, 1])]")
whole("binary", "cfa(halves, ordered=true)", fitted(two, ordered = items[1:8], data = halves), FALSE)

upper <- paste(three, "general =~ calm + drive + order", sep = "\n")
above <- fitted(upper); whole("above", 'cfa(three, general="second_order")', above)
whole("above_ranked", 'cfa(three, general="second_order", ordered=true)', fitted(upper, ordered = items), FALSE)
beside <- fitted(paste(three, paste("general =~", paste(items, collapse = " + ")), sep = "\n"), orthogonal = TRUE)
whole("beside", 'cfa(three, general="bifactor")', beside)
# Omega and the explained common variance, as Rodriguez, Reise and Haviland (2016) define them.
total <- sum(lavInspect(beside, "sampstat")$cov); raw <- lavInspect(beside, "est")$lambda; std <- lavInspect(beside, "std")$lambda
expect("beside", omega_hierarchical = sum(raw[, 4])^2 / total, omega_total = sum(colSums(raw)^2) / total, ecv = sum(std[, 4]^2) / sum(std^2), within = 1e-4)
raw <- lavInspect(above, "est"); expect("above", omega_hierarchical = sum(raw$lambda %*% raw$beta[, 4])^2 / total, within = 1e-4)

say("\n## Nested models")
for (names in list(c("plain", "freer"), c("sturdy", "freer_sturdy"), c("ranked", "freer_ranked"))) {
  test <- lavTestLRT(get(names[1]), get(names[2]))
  expect(sprintf("compare(%s, %s)", names[1], names[2]), chi2 = test$`Chisq diff`[2], df = test$`Df diff`[2], p = test$`Pr(>Chisq)`[2], within = 1e-4)
}

say("\n## Invariance")
steps <- function(name, code, fits, scalar = length(fits) - 1) {
  say("\nlet %s = %s", name, code)
  each <- function(index) sapply(fits, measure, index)
  expect(paste0(name, ".steps"), chi2 = each("chisq"), df = each("df"), cfi = each("cfi"), tli = each("tli"), rmsea = each("rmsea"),
         srmr = sapply(fits, fitMeasures, "srmr"), within = 1e-4)
  changes <- sapply(seq_along(fits)[-1], function(step) lavTestLRT(fits[[step - 1]], fits[[step]])$`Chisq diff`[2])
  at(paste0(name, ".steps"), seq_along(fits)[-1], chi2_change = c(NA, changes), within = 1e-3)
  raw <- parameterEstimates(fits[[scalar]]); own <- raw$op == "~1" & raw$lhs %in% c("calm", "drive") & raw$group > 1
  expect(paste0(name, ".differences"), difference = raw$est[own], se = raw$se[own], within = 1e-4)
}
scored <- function(group, ..., model = two) lapply(0:3, function(k) fitted(model, group = group, group.label = sort(unique(d[[group]])),
  group.equal = if (k) c("loadings", "intercepts", "residuals")[1:k] else "", ...))
steps("sexes", "invariance(two, group=sex)", scored("sex"))
steps("sites", 'invariance(two, group=site, robust=true, correlated=["a1:a2"])', scored("site", estimator = "MLR", model = paste(two, "a1 ~~ a2", sep = "\n")))
steps("gaps", "invariance(two, group=sex, fiml=true, robust=true)", scored("sex", estimator = "MLR", missing = "fiml"))
steps("partial", "invariance(two, group=sex, free=[b2])", scored("sex", group.partial = c("drive =~ b2", "b2 ~ 1", "b2 ~~ b2")))
ordinal <- function(equal, data = d, ...) lapply(equal, function(same) measEq.syntax(two, data = data[order(data$sex), ], ordered = items[1:8],
  parameterization = "theta", ID.fac = "std.lv", ID.cat = "Wu.Estabrook.2016", group = "sex", group.equal = same, return.fit = TRUE, ...))
all <- c("thresholds", "loadings", "intercepts", "residuals")
steps("rated", "invariance(two, group=sex, ordered=true)", ordinal(c("", lapply(1:4, function(k) all[1:k]))))
steps("rated_partial", "invariance(two, group=sex, ordered=true, free=[b2])",
      ordinal(c("", lapply(1:4, function(k) all[1:k])), group.partial = c("drive =~ b2", "b2 ~ 1", "b2 ~~ b2", paste0("b2 | t", 1:4))))
steps("halved", "invariance(halves, group=sex, ordered=true)", ordinal(list("", all[1:3], all), halves))
