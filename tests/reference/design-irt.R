# Writes tests/library/design-irt.stat: TAM's weighted fits to the simulated tests/acceptance/data/pupils.csv, with
# standard errors from refits under the weights of R's survey. Run it from the project's root.
suppressMessages({ library(survey); library(TAM) })
d <- read.csv("tests/acceptance/data/pupils.csv")
lines <- c()
say <- function(...) lines <<- c(lines, sprintf(...))
expect <- function(field, value, within) {
  shown <- paste(sprintf("%.7g", value), collapse = ", ")
  say("expect %s == %s within %.1g", field, if (length(value) > 1) sprintf("[%s]", shown) else shown, within)
}
ratings <- d[paste0("q", 1:4)] - 1; marks <- 1 * (ratings > 1)
control <- list(nodes = seq(-9, 9, length.out = 61), conv = 1e-6, convD = 1e-7, convM = 1e-6, maxiter = 5000, progress = FALSE)
fitted <- function(fit, x, w, ...) fit(x[w > 0, ], pweights = w[w > 0], control = control, verbose = FALSE, ...)
rasch <- function(w) {
  fit <- tam.mml(marks[w > 0, ], pweights = w[w > 0], group = 1 + (d$sex[w > 0] == "male"), control = control, verbose = FALSE)
  c(fit$xsi$xsi, fit$beta[2], sqrt(fit$variance[match(1:2, fit$group)]))
}
two <- function(w) { fit <- fitted(tam.mml.2pl, marks, w); c(fit$B[, 2, 1], fit$xsi$xsi / fit$B[, 2, 1]) }
partial <- function(w) { fit <- fitted(tam.mml, ratings, w); c(fit$xsi$xsi[c(1, 4, 7, 10)], fit$variance, fit$EAP.rel) }

say("# Written by tests/reference/design-irt.R. The data are simulated.\nload ../acceptance/data/pupils.csv")
say("#> Loaded ../acceptance/data/pupils.csv: %d rows, %d columns.", nrow(d), ncol(d))
say("let marks = [a = q1 > 2, b = q2 > 2, c = q3 > 2, d = q4 > 2]")
clustered <- as.svrepdesign(svydesign(~school, strata = ~stratum, weights = ~w, data = d), "JKn", mse = TRUE)
fay <- svrepdesign(data = d, weights = ~w, repweights = "rw[0-9]+", type = "Fay", rho = 0.5, mse = TRUE)
designs <- list(`cluster=school, strata=stratum` = clustered, `replicates=columns("rw*"), method="fay"` = fay)
for (line in names(designs)) {
  # A sandwich is the linear part of what refits give, so the two differ by a few percent.
  both <- function(found, at, field, se = paste0(field, "_se")) {
    expect(field, coef(found)[at], 5e-4)
    expect(se, SE(found)[at], 0.03 * max(SE(found)[at]))
  }
  refitted <- function(statistic) withReplicates(designs[[line]], function(w, data) statistic(as.numeric(w)))
  say("\ndesign weight=w, %s\nlet rasch = irt(marks, model=\"rasch\", group=sex)", line)
  found <- refitted(rasch)
  both(found, 1:4, "rasch.items.b"); both(found, 5, "rasch.groups.mean[2]", "rasch.groups.mean_se[2]"); both(found, 6:7, "rasch.groups.sd")
  expect("rasch.groups.high[2]", coef(found)[5] + qt(0.975, degf(designs[[line]])) * SE(found)[5], 0.005)
  say("let two = irt(marks, model=\"2pl\")")
  found <- refitted(two)
  both(found, 1:4, "two.items.a"); both(found, 5:8, "two.items.b")
  say("let partial = irt(q1..q4, model=\"pcm\")")
  found <- refitted(partial)
  both(found, 1:4, "partial.items.b1"); expect("partial.variance", coef(found)[5], 1e-3); expect("partial.reliability", coef(found)[6], 1e-3)
}
expect("partial.theta[1]", fitted(tam.mml, ratings, d$w)$person$EAP[1], 1e-3)
writeLines(lines, "tests/library/design-irt.stat")
