# Writes tests/library/design-dummies.stat, from survey. Run it from the project's folder.
suppressMessages(library(survey))
pupils <- read.csv("tests/acceptance/data/pupils.csv")
pupils$group <- factor(floor(pupils$pv2) %% 14)
lines <- c("## Regressions with enough dummies to be held as sparse rows, against R's survey.",
           "## tests/reference/design-dummies.R writes this file.", "load ../acceptance/data/pupils.csv",
           "let group = category(floor(pv2) - 14 * floor(pv2 / 14))")
designs <- list(
  "design weight=w" = svydesign(~1, weights = ~w, data = pupils),
  "design weight=w, cluster=school, strata=stratum" =
    as.svrepdesign(svydesign(~school, strata = ~stratum, weights = ~w, data = pupils), type = "JKn", mse = TRUE),
  "design weight=w, replicates=columns(\"rw*\"), method=\"fay\"" =
    svrepdesign(data = pupils, weights = ~w, repweights = "rw[0-9]+", type = "Fay", rho = 0.5, mse = TRUE))
listed <- function(values) paste0("[", paste(sprintf("%.10g", values), collapse = ", "), "]")
expect <- function(call, fit) {
  some <- c(1, 2, 3, 9, 15)
  c(paste("let fit =", call),
    sprintf("expect fit.coefficients.estimate[%s] == %s within 1e-6", listed(some), listed(coef(fit)[some])),
    sprintf("expect fit.coefficients.se[%s] == %s within 1e-6", listed(some), listed(SE(fit)[some])))
}
exactly <- glm.control(epsilon = 1e-14, maxit = 100)
for (line in names(designs)) {
  design <- designs[[line]]
  lines <- c(lines, "", line,
             expect("regress(pv1, on=[ses, group])", svyglm(pv1 ~ ses + group, design)),
             expect("logistic(q3 > 2, on=[ses, group])",
                    svyglm(I(q3 > 2) ~ ses + group, design, family = quasibinomial(), control = exactly)))
}
writeLines(lines, "tests/library/design-dummies.stat")
