# The expected values in tests/library/{sampling,scores,classify,roc}.stat. Run from the project's root.
options(digits = 15)
d <- read.csv("tests/acceptance/data/scores.csv")
show <- function(...) print(c(...))
pe <- qnorm(0.75)

show(pe_n = pe * sqrt(mean((d$math - mean(d$math))^2)), se = sd(d$math) / sqrt(120))
show(ci99 = t.test(d$math, conf.level = 0.99)$conf.int)
show(se = 0.3 / pe, low = 84.6 - qnorm(0.975) * 0.3 / pe, high90 = 84.6 + qnorm(0.95) * 0.45)
set.seed(1)
gaps <- replicate(50000, with(d[sample(120, replace = TRUE), ], mean(math) - mean(x)))
show(se = sd(gaps), quantile(gaps, c(0.025, 0.975)))

repeats <- c(59.1, 59.3, 58.9, 59.2)
show(ratio = pe * 15 * sqrt(0.1) / 100, sem = sd(repeats), repeat_ratio = pe * sd(repeats) / mean(repeats))
show(percentile = 100 * pnorm(c(2, 1.5, -7)))

show(ppv90 = prop.test(18, 31, conf.level = 0.9, correct = FALSE)$conf.int)
show(npv = prop.test(81, 89, correct = FALSE)$conf.int)

curve <- pROC::roc(d$actual == "yes", d$test, direction = "<", quiet = TRUE)
auc <- as.numeric(curve$auc)
show(interval = plogis(qlogis(auc) + c(-1, 1) * qnorm(0.975) * sqrt(pROC::var(curve)) / (auc * (1 - auc))))
print(pROC::coords(curve, 58.5, ret = c("sensitivity", "specificity", "ppv", "npv")))
show(cutoffs = length(unique(d$test)))
tied <- pROC::roc(c(0, 0, 1, 0, 1, 0, 1, 1), c(1, 1, 2, 2, 2, 3, 3, 4), direction = "<", quiet = TRUE)
show(auc = as.numeric(tied$auc), se = sqrt(pROC::var(tied)))
