# The expected values in tests/apa/latent.rs, with ordinal.R. Run it from the project's root.
quiz <- read.csv("tests/acceptance/data/quiz.csv")
key <- strsplit("DDCBDBCDDADDBCCDAACB", "")[[1]]
marked <- sapply(1:20, function(j) as.integer(quiz[[paste0("q", j)]] %in% key[j]))
colnames(marked) <- paste0("q", 1:20)
print(psych::tetrachoric(marked[, 1:3], correct = 0)$rho)
for (j in c(7, 15)) {
  test <- mantelhaen.test(table(quiz$language, 1 - marked[, j], rowSums(marked))[, , table(rowSums(marked)) > 1])
  print(c(delta = -2.35 * log(test$estimate), test$statistic, p = test$p.value))
}
fit <- mirt::mirt(marked, 1, verbose = FALSE, TOL = 1e-6)
print(apply(mirt::coef(fit, IRTpars = TRUE, simplify = TRUE)$items, 2, range))
print(mirt::extract.mirt(fit, "logLik"), digits = 9)
print(mirt::empirical_rxx(mirt::fscores(fit, full.scores.SE = TRUE)))
