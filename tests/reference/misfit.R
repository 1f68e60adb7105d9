# Simulates tests/data/two-clusters.csv, and prints the values that tests/library/misfit.stat expects.
library(lavaan); library(semTools)
set.seed(1); n <- 200
trait <- (0.6 * rnorm(n) + 0.8 * matrix(rnorm(2 * n), n))[, rep(1:2, each = 4)]
d <- as.data.frame(matrix(findInterval(trait + rnorm(8 * n, sd = 0.5), c(0.3, 1.2, 2)) + 1, n))
names(d) <- paste0("q", 1:8)
model <- paste("f =~", paste(names(d), collapse = " + "))
print(compRelSEM(cfa(model, d, ordered = TRUE)), nd = 5)
d$half <- rep(c("a", "b"), n / 2)
print(fitMeasures(cfa(model, d, group = "half"), "cfi"), nd = 5)
print(psych::r.test(n, r12 = cor(d$q1, d$q2), r13 = cor(d$q1, d$q5), r23 = cor(d$q2, d$q5))$t)
write.csv(d, "tests/data/two-clusters.csv", row.names = FALSE, quote = FALSE)
