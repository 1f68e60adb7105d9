# The values in tests/library/latent-irt.stat. Run it from the project's root.
options(digits = 8)
quiz <- read.csv("tests/acceptance/data/quiz.csv", na.strings = c("", "NA"))[paste0("q", 1:20)]
key <- strsplit("DDCBDBCDDADDBCCDAACB", "")[[1]]
marked <- as.data.frame(1 * (!is.na(quiz) & as.matrix(quiz) == rep(key, each = nrow(quiz))))
worry <- read.csv("tests/acceptance/data/survey.csv")[paste0("q", 1:6)]
worry$q3 <- 6 - worry$q3

show <- function(items, type) {
  fit <- mirt::mirt(items, 1, type, SE = TRUE, TOL = 1e-7, technical = list(NCYCLES = 5000), verbose = FALSE)
  scores <- mirt::fscores(fit, full.scores.SE = TRUE)
  print(mirt::coef(fit, IRTpars = TRUE, printSE = TRUE)[c("q2", "GroupPars")])
  print(c(log_likelihood = fit@Fit$logLik, aic = fit@Fit$AIC, bic = fit@Fit$BIC, theta_se = scores[3, 2],
          reliability = mirt::empirical_rxx(scores), sem_at = 1 / sqrt(mirt::testinfo(fit, matrix(c(-2, 2))))))
}
show(marked, "Rasch")
show(marked, "2PL")
show(worry, "graded")
# With an answer that nobody gives.
show(transform(worry, q2 = ifelse(q2 == 3, 2, q2)), "graded")
