# Fits 200 seeded random models with lavaan and with Truescore, and prints where they part. The data are simulated, with
# small samples, weak and cross-loading items, missing answers and Heywood cases among them.
# Run it as: Rscript tests/reference/cfa-random.R FOLDER PATH-TO-TRUESCORE
suppressMessages(library(lavaan))
folder <- commandArgs(TRUE)[1]; program <- commandArgs(TRUE)[2]
dir.create(folder, showWarnings = FALSE)
drawn <- function(seed) {
  set.seed(seed)
  m <- sample(1:4, 1); sizes <- sample(if (m == 1) 4:7 else 2:5, m, TRUE, NULL); n <- sample(c(40, 60, 100, 200, 500), 1)
  kind <- sample(c("plain", "robust", "fiml", "ordered", "second_order", "bifactor"), 1, prob = c(4, 1, 2, 2, 1, 1))
  if (kind %in% c("second_order", "bifactor")) { m <- 3 + seed %% 2; sizes <- sample(3:4, m, TRUE) }
  home <- rep(1:m, sizes); p <- length(home); r <- sample(c(.1, .4, .7, .9), 1)
  loadings <- matrix(0, p, m); loadings[cbind(1:p, home)] <- runif(p, sample(c(.1, .3, .5), 1), sample(c(.6, .8, .98), 1)) * sample(c(1, -1), p, TRUE, c(9, 1))
  if (m > 1 && runif(1) < .4) loadings[sample(p, 1), sample(m, 1)] <- .35
  traits <- sqrt(r) * rnorm(n) + sqrt(1 - r) * matrix(rnorm(n * m), n)
  x <- traits %*% t(loadings) + matrix(rnorm(n * p), n) %*% diag(sqrt(pmax(1 - rowSums(loadings^2), .03)))
  if (kind == "ordered") x <- apply(x, 2, function(item) findInterval(item, sort(rnorm(sample(1:4, 1), 0, .7))))
  if (kind == "fiml") x[runif(n * p) < sample(c(.05, .2), 1)] <- NA
  x <- setNames(as.data.frame(round(x, 3)), paste0("q", 1:p)); items <- split(names(x), home)
  model <- paste0("f", 1:m, " =~ ", sapply(items, paste, collapse = " + "))
  if (kind == "second_order") model <- c(model, paste("g =~", paste0("f", 1:m, collapse = " + ")))
  if (kind == "bifactor") model <- c(model, paste("g =~", paste(names(x), collapse = " + ")))
  option <- switch(kind, plain = "", second_order = , bifactor = sprintf(', general="%s"', kind), sprintf(", %s=true", kind))
  battery <- paste0("f", 1:m, " = [", sapply(items, paste, collapse = ", "), "]", collapse = ", ")
  list(x = x, model = model, kind = kind, call = sprintf("cfa([%s]%s)", battery, option))
}
theirs <- function(own) {
  fit <- try(suppressWarnings(cfa(own$model, own$x, std.lv = TRUE, orthogonal = own$kind == "bifactor", ordered = own$kind == "ordered",
    estimator = switch(own$kind, robust = "MLR", ordered = "WLSMV", "ML"), missing = if (own$kind == "fiml") "fiml" else "listwise")), TRUE)
  if (inherits(fit, "try-error") || !lavInspect(fit, "converged")) return(list(state = "failed", chi2 = NA))
  tests <- lavInspect(fit, "test"); errors <- suppressWarnings(parameterEstimates(fit)$se)
  state <- if (anyNA(errors)) "no errors" else if (suppressWarnings(lavInspect(fit, "post.check"))) "proper" else "improper"
  list(state = state, chi2 = tests[[length(tests)]]$stat, largest = max(abs(coef(fit))))
}
# On one of these samples lavaan never comes back.
in_time <- function(own) {
  job <- parallel::mcparallel(theirs(own)); answer <- parallel::mccollect(job, wait = FALSE, timeout = 15)
  if (is.null(answer)) { tools::pskill(job$pid, tools::SIGKILL); list(state = "failed", chi2 = NA) } else answer[[1]]
}
rows <- lapply(1:200, function(seed) {
  own <- drawn(seed); file <- file.path(folder, paste0(seed, ".csv")); kept <- file.path(folder, paste0(seed, ".rds"))
  write.csv(own$x, file, row.names = FALSE, na = "")
  if (!file.exists(kept)) saveRDS(in_time(own), kept)
  script <- file.path(folder, paste0(seed, ".stat"))
  writeLines(c(sprintf("load %d.csv", seed), paste("let fit =", own$call), "fit", "fit.chi2"), script)
  printed <- suppressWarnings(system2(program, script, stdout = TRUE, stderr = TRUE)); lavaan <- readRDS(kept)
  state <- if (any(grepl("^error", printed))) "failed" else if (any(grepl("impossible_value|not_converged", printed))) "improper" else "proper"
  data.frame(seed, kind = own$kind, n = nrow(own$x), lavaan = lavaan$state, truescore = state, theirs = lavaan$chi2,
             ours = suppressWarnings(as.numeric(tail(printed, 1))), largest = c(lavaan$largest, NA)[1])
})
all <- do.call(rbind, rows)
print(table(lavaan = all$lavaan, truescore = all$truescore))
print(subset(all, lavaan != truescore | abs(ours - theirs) > 1e-3 * pmax(theirs, 1)), row.names = FALSE)
