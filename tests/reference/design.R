# Writes tests/library/design.stat, from survey and mitools. Run it from the project's folder.
suppressMessages({ library(survey); library(mitools) })
lines <- c("## The mechanism of `design`, against R's survey and mitools. tests/reference/design.R writes this file.",
           "load ../acceptance/data/pupils.csv")
say <- function(...) lines <<- c(lines, ...)
expect <- function(code, value, within = 1e-7) say(sprintf("expect %s == %.12g within %.0e", code, value, within * max(1, abs(value))))
estimate <- function(code, found, design, within = 1e-7) {
  expect(paste0(code, ".value"), coef(found)[1])
  expect(paste0(code, ".se"), SE(found)[1], within)
  expect(paste0(code, ".df"), degf(design))
}
pupils <- read.csv("tests/acceptance/data/pupils.csv")
jackknife <- function(...) {
  design <- svydesign(..., data = pupils)
  as.svrepdesign(design, if (design$has.strata) "JKn" else "JK1", mse = TRUE)
}
mean_of <- function(x, w) sum(w * x) / sum(w)

say("", "design weight=w, cluster=school, strata=stratum")
schools <- jackknife(~school, strata = ~stratum, weights = ~w)
estimate("mean(pv1)", svymean(~pv1, schools), schools)
expect("mean(pv1).low", confint(svymean(~pv1, schools), df = degf(schools))[1])
expect("mean(pv1).deff", deff(svymean(~pv1, schools, deff = "replace")), 1e-6)
part <- subset(schools, school %% 3 == 0)
estimate("(mean(pv1) where school == 3 * floor(school / 3))", svymean(~pv1, part), part)
estimate("estimate(mean(pv1) / mean(pv2))", svyratio(~pv1, ~pv2, schools), schools)
estimate("mean(pv1 > mean(pv1))", withReplicates(schools, function(w, d) mean_of(d$pv1 > mean_of(d$pv1, w), w)), schools)
say("expect abs(bootstrap(mean(pv1)).se / mean(pv1).se - 1) < 0.06")

say("", "# Plausible values are pooled by Rubin's rules, and choose rows version by version.",
    "let maths = plausible(columns(\"pv*\"))")
pooled <- function(code, of_version, design = schools) {
  found <- MIcombine(lapply(paste0("pv", 1:5), function(name) of_version(update(design, maths = pupils[[name]]))), df.complete = degf(design))
  expect(sprintf(code, "value"), coef(found))
  expect(sprintf(code, "se"), sqrt(vcov(found)[1]))
  invisible(found)
}
expect("mean(maths).df", pooled("mean(maths).%s", function(d) svymean(~maths, d))$df)
above <- function(d) svymean(~ses, subset(d, maths > 500))
pooled("(mean(ses) where maths > 500).%s", above)
pooled("(mean(ses) by maths > 500).%s[2]", above)
pooled("mean(ses where maths > 500).%s", above)
say("let is_high = maths > 500", "fn average_of(x) = mean(x + 0)")
pooled("(average_of(ses) where is_high).%s", above)
pooled("mean(maths > mean(maths)).%s", function(d) withReplicates(d, function(w, v) mean_of(v$maths > mean_of(v$maths, w), w)))
pooled("difference(mean(ses) where is_high, mean(ses) where not is_high).%s", function(d) {
  withReplicates(d, function(w, v) mean_of(v$ses, w * (v$maths > 500)) - mean_of(v$ses, w * (v$maths <= 500)))
})

pooled("estimate(mean((mean(maths) by sex).value)).%s", function(d) {
  withReplicates(d, function(w, v) (mean_of(v$maths, w * (v$sex == "male")) + mean_of(v$maths, w * (v$sex == "female"))) / 2)
})

say("", "design cluster=school")
plain <- jackknife(~school, weights = ~I(w / w))
estimate("mean(pv1)", svymean(~pv1, plain), plain)

say("", "# Each row is a cluster, and there are more than 500.", "design weight=w, strata=stratum")
rows <- svydesign(~1, strata = ~stratum, weights = ~w, data = pupils)
estimate("mean(pv1)", svymean(~pv1, rows), rows, 1e-6)
expect("(mean(pv1) where sex == \"male\").se", SE(svymean(~pv1, subset(rows, sex == "male"))), 1e-6)
expect("difference(mean(pv1), mean(pv2)).se", SE(svymean(~I(pv1 - pv2), rows)), 1e-6)
expect("1000 * estimate(mean(pv1) / mean(pv2)).se", 1000 * SE(svyratio(~pv1, ~pv2, rows)), 0.003)

say("", "# TIMSS doubles one half of a zone and leaves the other out, and then the other way round.",
    "design weight=w, zones=stratum, half=school == 2 * stratum")
half <- pupils$school == 2 * pupils$stratum
doubled <- do.call(cbind, lapply(1:30, function(zone) sapply(list(half, !half), function(own) pupils$w * ifelse(pupils$stratum == zone, 2 * own, 1))))
zones <- svrepdesign(data = pupils, weights = ~w, repweights = doubled, type = "other", scale = 0.5, rscales = rep(1, 60), mse = TRUE)
estimate("mean(pv1)", svymean(~pv1, zones), zones)

for (method in list(c("fay", "Fay"), c("brr", "BRR"), c("jk1", "JK1"), c("jk2", "JK2"), c("bootstrap", "bootstrap"))) {
  say("", sprintf("design weight=w, replicates=columns(\"rw*\"), method=\"%s\"%s", method[1], if (method[1] == "fay") ", rho=0.3" else ""))
  given <- suppressWarnings(svrepdesign(data = pupils, weights = ~w, repweights = "rw", type = method[2], mse = TRUE,
                                        rho = if (method[1] == "fay") 0.3, scale = if (method[1] == "jk1") 31 / 32))
  estimate("mean(pv1)", svymean(~pv1, given), given)
}
expect("(mean(pv1) where school < 20).df", degf(subset(given, school < 20)))

say("", "# Without a design, the rows are a simple random sample.", "design none")
found <- MIcombine(lapply(pupils[paste0("pv", 1:5)], mean), lapply(pupils[paste0("pv", 1:5)], function(x) var(x) / length(x)))
expect("mean(maths).se", sqrt(vcov(found)[1]), 1e-6)
found <- MIcombine(lapply(pupils[paste0("pv", 1:5)], function(x) mean(x - 90 * pupils$ses)),
                   lapply(pupils[paste0("pv", 1:5)], function(x) var(x - 90 * pupils$ses) / length(x)))
expect("estimate(mean(maths) - 90 * mean(ses)).se", sqrt(vcov(found)[1]), 1e-6)
writeLines(lines, "tests/library/design.stat")
