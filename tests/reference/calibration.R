# The values in tests/library/calibration.stat. Run it from the project's root.
suppressMessages(library(mirt))
options(digits = 8)
exam <- read.csv("tests/acceptance/data/exam.csv")
marks <- exam[paste0("q", 1:24)]
ratings <- read.csv("tests/acceptance/data/inventory.csv")[paste0("c", 1:4)]
bank <- read.csv("tests/acceptance/data/bank.csv")

# The default grid ends at 6, which cuts off a wide group.
fit <- function(how, ...) {
  how(..., TOL = 1e-7, quadpts = 101, technical = list(NCYCLES = 5000, theta_lim = c(-10, 10)), verbose = FALSE)
}
show <- function(label, model, parts) {
  cat("##", label, extract.mirt(model, "logLik"), extract.mirt(model, "AIC"), "\n")
  estimates <- coef(model, IRTpars = TRUE, printSE = TRUE)
  print(if (is(model, "MultipleGroupClass")) estimates[[2]][parts] else estimates[parts])
  print(fscores(model, full.scores.SE = TRUE, quadpts = 101, theta_lim = c(-10, 10))[3, ])
}
prior <- function(k, items) mirt.model(sprintf("F = 1-%d\nPRIOR = (%s, g, norm, -1.4, 0.5)", k, items))
tests <- function(model) print(itemfit(model)[1:3, ], digits = 8)

three <- fit(mirt, marks, prior(24, "1-24"), "3PL", SE = TRUE)
show("3PL", three, "q2")
tests(three)
print(personfit(three)$Zh[c(1, 3)])
print(sum(personfit(three)$Zh < qnorm(0.05)))
two <- fit(mirt, marks, 1, "2PL")
tests(two)
q3 <- residuals(two, type = "Q3", verbose = FALSE)
print(c(mean = mean(q3[lower.tri(q3)]), max = max(q3[lower.tri(q3)])))

credit <- fit(mirt, ratings, 1, "Rasch", SE = TRUE)
show("pcm", credit, c("c2", "GroupPars"))
general <- fit(mirt, ratings, 1, "gpcm", SE = TRUE)
show("gpcm", general, "c2")
print(itemfit(general, na.rm = TRUE), digits = 8)
print(personfit(general)$Zh[3])
print(anova(credit, general), digits = 8)

# TAM's rating scale model has a location for each item and steps that sum to 0. A step difficulty is their sum.
rated <- TAM::tam.mml(ratings - 1, irtmodel = "RSM", verbose = FALSE,
                      control = list(nodes = seq(-8, 8, len = 81), conv = 1e-7, convD = 1e-7))
cat("## rsm", -rated$deviance / 2, rated$variance, rated$person$EAP[3], "\n")
print(diff(-rated$AXsi[2, ]))

shared <- c("slopes", "intercepts", "free_means", "free_var")
years <- fit(multipleGroup, marks, 1, exam$year, invariance = shared, SE = TRUE)
show("groups", years, c("q2", "GroupPars"))
print(fscores(years, quadpts = 101, theta_lim = c(-10, 10))[3000])
booklets <- marks
booklets[exam$year == "first", 17:24] <- NA
booklets[exam$year == "second", 1:8] <- NA
rasch <- fit(multipleGroup, booklets, 1, exam$year, itemtype = "Rasch", invariance = c("intercepts", "free_means"), SE = TRUE)
show("booklets", rasch, c("q20", "GroupPars"))

mixed <- cbind(marks[1:8], essay = rowSums(marks[9:11]))
together <- fit(mirt, mixed, prior(9, "1-8"), c(rep("3PL", 8), "gpcm"), SE = TRUE)
show("mixed", together, c("q2", "essay"))

later <- marks[exam$year == "second", ]
values <- mirt(later, prior(24, "13-24"), "3PL", pars = "values")
for (i in 1:12) {
  own <- values$item == bank$item[i] & values$name %in% c("a1", "d", "g")
  values$value[own] <- with(bank[i, ], c(a, -a * b, c))
  values$est[own] <- FALSE
}
values$est[values$item == "GROUP"] <- TRUE
show("fixed", fit(mirt, later, 1, "3PL", pars = values, SE = TRUE), c("q20", "GroupPars"))

# Standard errors of the mixed test from the numerical curvature of its log-posterior, in a, b and c themselves.
# Those that mirt prints differ a little with a prior, and for the first step of a partial credit item.
nodes <- seq(-7, 7, length.out = 71)
height <- function(p) {
  each <- matrix(dnorm(nodes, log = TRUE), nrow(mixed), length(nodes), byrow = TRUE)
  for (i in 1:8) {
    pass <- plogis(p[3 * i]) + plogis(-p[3 * i]) * plogis(p[3 * i - 2] * (nodes - p[3 * i - 1]))
    each <- each + log(rbind(1 - pass, pass))[mixed[[i]] + 1, ]
  }
  steps <- exp(rbind(0, apply(p[25] * outer(-p[26:28], nodes, "+"), 2, cumsum)))
  each <- each + log(prop.table(steps, 2))[mixed$essay + 1, ]
  sum(log(rowSums(exp(each)))) + sum(dnorm(p[3 * 1:8], -1.4, 0.5, log = TRUE))
}
found <- coef(together, IRTpars = TRUE)
at <- c(sapply(found[1:8], function(own) c(own[1, 1:2], qlogis(own[1, 3]))), found$essay[1, ])
errors <- sqrt(diag(solve(-optimHess(at, height))))
print(unname(c(errors[4:5], errors[6] * dlogis(at[6]), errors[25:28])))
