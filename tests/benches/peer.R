# Each workload as a skilled R user would write it: Rscript peer.R WORKLOAD, run in the data folder.

read <- function(path, ...) data.table::fread(path, nThread = parallel::detectCores(), ...)

by_mirt <- function(path, type, ...) mirt::extract.mirt(mirt::mirt(read.csv(path), 1, type, verbose = FALSE, ...), "logLik")

by_lavaan <- function(path, factors, index = "chisq", ...) {
  model <- sapply(1:factors, function(f) sprintf("f%d =~ %s", f, paste0("q", 10 * (f - 1) + 1:10, collapse = " + ")))
  lavaan::fitMeasures(lavaan::cfa(model, read.csv(path), std.lv = TRUE, ...), c(index, "cfi", "rmsea", "srmr"))[[1]]
}

by_survey <- function() {
  rows <- as.data.frame(read("national.csv"))
  survey::svrepdesign(data = rows, weights = ~w, repweights = "rw", type = "Fay", rho = 0.5, mse = TRUE)
}
# The standard error of a function of the covariances of some columns.
of_covariances <- function(design, columns, statistic) {
  x <- as.matrix(design$variables[columns])
  survey::SE(survey::withReplicates(design, function(w, rows) statistic(cov.wt(x, w)$cov)))[[1]]
}

workloads <- list(
  `design-r` = function() of_covariances(by_survey(), c("pv1", "ses"), function(s) cov2cor(s)[1, 2]),
  `design-regress` = function() survey::SE(survey::svyglm(pv1 ~ ses, by_survey()))[[2]],
  `design-alpha` = function() of_covariances(by_survey(), paste0("pv", 1:10), function(s) 10 / 9 * (1 - sum(diag(s)) / sum(s))),
  guessing_mirt = function() {
    model <- mirt::mirt.model("F = 1-40\nPRIOR = (1-40, g, norm, -1.4, 0.5)")
    mirt::extract.mirt(mirt::mirt(read.csv("guessing.csv"), model, "3PL", verbose = FALSE), "logLik")
  },
  cfa = function() by_lavaan("traits.csv", 5),
  `cfa-ordered` = function() by_lavaan("traits.csv", 5, "chisq.scaled", ordered = TRUE),
  `cfa-fiml` = function() by_lavaan("traits-gaps.csv", 3, missing = "fiml"),
  invariance = function() {
    step <- function(k) by_lavaan("traits.csv", 5, group = "country", group.equal = c("", "loadings", "intercepts", "residuals")[1:k])
    sapply(1:4, step)[3]
  },
  irt_mirt = function() by_mirt("calibration.csv", "2PL"),
  irt_tam = function() -TAM::tam.mml.2pl(read.csv("calibration.csv"), verbose = FALSE)$deviance / 2,
  # By default both cut the trait off at 6 logits, which here is 4.6 SDs, and so maximise another likelihood.
  rasch_mirt = function() by_mirt("calibration.csv", "Rasch", technical = list(theta_lim = c(-8, 8))),
  rasch_tam = function() -TAM::tam.mml(read.csv("calibration.csv"), verbose = FALSE, control = list(nodes = seq(-8, 8, len = 61)))$deviance / 2,
  graded_mirt = function() by_mirt("survey.csv", "graded"),
  class = function() with(read.csv("class.csv"), cor.test(math, english)$estimate),
  polychoric = function() lavaan::lavCor(read.csv("survey.csv"), ordered = TRUE)[1, 2],
  logistic = function() {
    rows <- na.omit(read("register.csv", select = c("math", "english", "science", "history", "actual")))
    glm.fit(cbind(1, as.matrix(rows[, 1:4])), rows$actual == "yes", family = binomial())$coefficients[2]
  },
  correlate = function() {
    with(read("register.csv", select = c("math", "english")), cor(math, english, use = "complete.obs"))
  }
)

cat(format(workloads[[commandArgs(TRUE)[1]]](), digits = 12), "\n")
