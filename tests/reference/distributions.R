# Writes distributions.csv: both tails of each distribution, at points from the centre to 1e-200.
# Run it from this folder. The tests check quantiles against the same rows, read backwards, because
# R's quantile functions have fewer digits than its distribution functions.

dfs <- c(0.1, 1, 2.5, 30, 1e4, 4e6, 3e8, 1e12)
pairs <- list(c(0.1, 0.1), c(0.3, 7), c(1, 1), c(2, 2), c(5, 15), c(3, 1e9), c(1e12, 4), c(2799, 11196),
              c(2e6, 1.18e8), c(3e8, 5e9))

rows <- function(name, df1, df2, tail, sides) {
  lines <- character()
  for (lower in sides) for (p in c(1e-200, 1e-12, 0.025, 0.499)) {
    miss <- function(ln_x) max(tail(exp(ln_x), lower), 1e-300) / p - 1
    if (sign(miss(-300)) == sign(miss(300))) next
    x <- exp(uniroot(miss, c(-300, 300), tol = 1e-14, maxiter = 5000)$root)
    lines <- c(lines, sprintf("%s,%g,%g,%.17g,%.15g,%.15g", name, df1, df2, x, tail(x, TRUE), tail(x, FALSE)))
  }
  lines
}

normal <- rows("normal", 0, 0, function(x, lower) pnorm(x, lower.tail = lower), FALSE)
t <- lapply(dfs, function(df) rows("t", df, 0, function(x, lower) pt(x, df, lower.tail = lower), FALSE))
chi2 <- lapply(dfs, function(df) rows("chi2", df, 0, function(x, lower) pchisq(x, df, lower.tail = lower), c(TRUE, FALSE)))
f <- lapply(pairs, function(df) rows("f", df[1], df[2], function(x, lower) pf(x, df[1], df[2], lower.tail = lower), c(TRUE, FALSE)))
writeLines(c("distribution,df1,df2,x,lower,upper", normal, unlist(c(t, chi2, f))), "distributions.csv")
