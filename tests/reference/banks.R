# The `expect` lines of tests/library/banks-values.stat. Run it from the project's root.
suppressMessages(library(mirt))
expect <- function(code, value, within = 1e-6) cat(sprintf("expect %s == %.10g within %g\n", code, value, within))
data <- function(name) read.csv(file.path("tests/acceptance/data", name))
bank <- data("bank.csv"); newer <- data("bank-newer.csv"); ratings <- read.csv("tests/data/bank-ratings.csv")
exam <- data("exam.csv")[bank$item]; inventory <- data("inventory.csv")[ratings$item]

# A mirt model that holds a bank's parameters.
held <- function(answers, bank, mean = 0, sd = 1) {
  types <- c(`2pl` = "2PL", `3pl` = "3PL", graded = "graded", gpcm = "gpcm", pcm = "gpcm")[bank$model]
  values <- mirt(answers, 1, unname(types), pars = "values")
  set <- function(item, name, value) values$value[values$item == item & values$name %in% name] <<- value
  for (i in seq_len(nrow(bank))) with(bank[i, ], {
    set(item, "a1", a)
    if (model %in% c("2pl", "3pl")) { set(item, "d", -a * b); set(item, "g", c) }
    else set(item, paste0("d", 1:4), (if (model == "graded") identity else cumsum)(-a * base::c(b1, b2, b3, b4)))
  })
  set("GROUP", "MEAN_1", mean); set("GROUP", "COV_11", sd^2); values$est <- FALSE
  mirt(answers, 1, unname(types), pars = values, TOL = NaN, verbose = FALSE)
}
scores <- function(fit, ...) fscores(fit, quadpts = 401, theta_lim = c(-12, 12), verbose = FALSE, ...)
people <- function(call, fit, rows, method = "EAP", within = 1e-6) {
  found <- scores(fit, method = method, full.scores.SE = TRUE)
  lz <- personfit(fit, Theta = found[, 1, drop = FALSE])$Zh
  se <- if (method == "EAP") found[, 2] else 1 / sqrt(testinfo(fit, found[, 1, drop = FALSE]))
  for (row in rows) for (field in c("theta", "se", "lz"))
    expect(sprintf("%s.%s[%d]", call, field, row), list(theta = found[, 1], se = se, lz = lz)[[field]][row], within)
  if (method == "EAP") expect(paste0(call, ".reliability"), empirical_rxx(found))
  if (method == "EAP") cat("# M =", mean(found[, 1]), "SD =", sd(found[, 1]), "\n")
}
guessed <- held(exam, bank); rated <- held(inventory, ratings); plain <- transform(bank, model = "2pl", c = 0)
people("eap", guessed, c(3, 5))
people("rated", rated, c(2, 3))
people("shifted", held(exam, bank, 0.5, 1.3), 5)
people("wle", held(exam[1:200, ], plain), c(3, 5), "WLE", 1e-4)
people("stepped", held(inventory[3:4], ratings[3:4, ]), 3, "WLE", 1e-4)
gapped <- exam; gapped[1:10, 1:12] <- NA
people("gapped", held(gapped, bank), 3)

# Warm's equation for the 3PL, which mirt doesn't solve.
chance <- function(b, theta) b$c + (1 - b$c) * plogis(b$a * outer(-b$b, theta, "+"))
warm <- function(theta, x) {
  p <- drop(chance(bank, theta)); known <- (p - bank$c) / (1 - bank$c)
  first <- bank$a * (1 - p) * known; second <- bank$a * first * (1 - 2 * known); variance <- p * (1 - p)
  sum((x - p) * first / variance) + sum(first * second / variance) / (2 * sum(first^2 / variance))
}
for (row in c(3, 5)) expect(sprintf("warm.theta[%d]", row), uniroot(warm, c(-2, 3), x = unlist(exam[row, ]), tol = 1e-12)$root, 1e-7)

expect("expected_score(ratings, theta=0.5)", expected.test(rated, matrix(c(0.5, 0)))[1], 1e-8)
expect("information(ratings, theta=0.5)", testinfo(rated, matrix(0.5)), 1e-8)
expect("information(ratings, theta=0.5).se", 1 / sqrt(testinfo(rated, matrix(0.5))), 1e-8)
for (name in c("bank", "ratings")) {
  table <- scores(if (name == "bank") guessed else held(na.omit(inventory), ratings), method = "EAPsum", full.scores = FALSE)
  share <- table$expected / sum(table$expected)
  for (row in c(1, 12)) {
    found <- c(raw = table$Sum.Scores[row], theta = table$F1[row], se = table$SE_F1[row], percentile = 100 * (cumsum(share) - share / 2)[row])
    for (field in names(found)) expect(sprintf("score_table(%s).%s[%d]", name, field, row), found[[field]])
  }
  expect(sprintf("score_table(%s).reliability", name), 1 - sum(share * table$SE_F1^2))
  cat("# From", range(table$F1), "\n")
}

# From the definitions.
totals <- function(theta) Reduce(function(before, p) c(before * (1 - p), 0) + c(0, before * p), chance(bank, theta), 1)
over <- function(f, low = -9, high = 9) integrate(Vectorize(function(t) f(t) * dnorm(t)), low, high, rel.tol = 1e-10)$value
variance <- function(theta) sum(chance(bank, theta) * (1 - chance(bank, theta)))
expect("expected_score(bank, theta=0.5).sem", sqrt(variance(0.5)), 1e-8)
expect("score_table(bank).sem[16]", sqrt(over(function(t) totals(t)[16] * variance(t)) / over(function(t) totals(t)[16])))
pass <- function(theta) sum(totals(theta)[16:25])
edge <- uniroot(function(t) sum(chance(bank, t)) - 15, c(-3, 3), tol = 1e-12)$root
rate <- over(pass); same <- over(function(t) pass(t)^2 + (1 - pass(t))^2); luck <- rate^2 + (1 - rate)^2
wrong <- c(over(pass, high = edge), over(function(t) 1 - pass(t), low = edge))
found <- c(consistency = same, accuracy = 1 - sum(wrong), kappa = (same - luck) / (1 - luck), pass_rate = rate,
           false_passes = wrong[1], false_failures = wrong[2], theta = edge)
for (field in names(found)) expect(paste0("decisions(bank, cut=15).", field), found[[field]], 3e-5)

common <- intersect(newer$item, bank$item); new <- newer[match(common, newer$item), ]; old <- bank[match(common, bank$item), ]
moved <- function(b, line) transform(b, a = a / line[1], b = line[1] * b + line[2])
line <- function(method, keep = seq_along(common)) {
  if (method == "mean_sigma") { slope <- sd(old$b[keep]) / sd(new$b[keep]); return(c(slope, mean(old$b[keep]) - slope * mean(new$b[keep]))) }
  gap <- function(line) chance(moved(new[keep, ], line), seq(-4, 4, .05)) - chance(old[keep, ], seq(-4, 4, .05))
  optim(c(1, 0), function(line) if (method == "haebara") sum(gap(line)^2) else sum(colSums(gap(line))^2), control = list(reltol = 1e-16))$par
}
for (method in c("stocking_lord", "haebara", "mean_sigma")) {
  k <- length(common); left <- sapply(seq_len(k), function(i) line(method, -i))
  found <- setNames(c(line(method), apply(left, 1, sd) * (k - 1) / sqrt(k)), c("slope", "intercept", "slope_se", "intercept_se"))
  for (field in names(found)) expect(sprintf("link(newer, to=bank, method=\"%s\").%s", method, field), found[[field]])
  cat("# 95% CIs", found[1] + c(-1, 1) * qt(.975, k - 1) * found[3], found[2] + c(-1, 1) * qt(.975, k - 1) * found[4], "\n")
}
expect("link(newer, to=bank, without=[q11, q13]).intercept", line("stocking_lord", -c(1, 3))[2])
robust <- function(d) (d - median(d)) / (0.74 * IQR(d))
ratio <- log(new$a / old$a); fitted <- moved(new, line("stocking_lord"))
expect("linked.anchors.a_z[2]", robust(ratio)[2])
expect("linked.anchors.b_z[2]", robust(exp(mean(ratio)) * new$b - old$b)[2])
expect("linked.anchors.gap[2]", sqrt(over(function(t) drop(chance(fitted[2, ], t) - chance(old[2, ], t))^2)), 1e-5)
expect("linked.items.a[2]", fitted$a[2]); expect("linked.items.b[2]", fitted$b[2])

# Items with steps, whose curves are mirt's.
later <- transform(ratings, a = a * c(1.3, 1.1, 1.25, 1.2), b1 = b1 + 0.1, b3 = b3 - 0.35, b4 = b4 - 0.5, model = sub("^pcm", "gpcm", model))
other <- held(inventory, later); grid <- seq(-4, 4, .05); goal <- probtrace(rated, matrix(grid))
gap <- function(line) probtrace(other, matrix((grid - line[2]) / line[1])) - goal
losses <- list(stocking_lord = function(line) sum((gap(line) %*% rep(1:5, 4))^2), haebara = function(line) sum(gap(line)^2))
for (method in names(losses)) for (at in 1:2)
  expect(sprintf("link(later, to=ratings, method=\"%s\").%s", method, c("slope", "intercept")[at]), optim(c(1, 0), losses[[method]], control = list(reltol = 1e-16))$par[at])
