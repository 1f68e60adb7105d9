# Writes tests/library/person-values.stat: Rscript tests/reference/person.R > tests/library/person-values.stat
shown <- function(x) {
  text <- if (is.character(x)) sprintf('"%s"', x) else if (is.logical(x)) tolower(x) else sprintf("%.12g", x)
  if (length(x) > 1) sprintf("[%s]", paste(text, collapse = ", ")) else text
}
expect <- function(code, x) cat(sprintf("expect %s == %s%s\n", code, shown(x), if (is.numeric(x)) " within 1e-8" else ""))
name <- function(name, code) cat(sprintf("\nlet %s = %s\n", name, code))
cat("## One person's score, with values from tests/reference/person.R\n")

x <- c(55, 66, 70, 78, 131)
name("x", shown(x))
kelley <- 100 + .9 * (x - 100)
expect("true_score(x, reliability=.9, mean=100)", kelley)
methods <- list(list("", x, 15 * sqrt(.1)), list(", mean=100", kelley, 15 * sqrt(.1)),
                list(', mean=100, error="estimation"', kelley, 15 * sqrt(.09)))
for (method in methods) for (people in list(list("x", 1:5), list("x[2]", 2))) {
  name("band", sprintf("score_interval(%s, reliability=.9, sd=15%s, level=.9)", people[[1]], method[[1]]))
  centre <- method[[2]][people[[2]]]
  expect("band.low", qnorm(.05, centre, method[[3]]))
  expect("band.high", qnorm(.95, centre, method[[3]]))
  expect("band.centre", centre)
  expect("band.se", method[[3]])
}

name("gap", "score_difference(48, 61, sd=10, reliability=.85, r=.5, level=.99)")
se <- sqrt(2 * 100 * .15)
expect("gap", -13); expect("gap.se", se); expect("gap.z", -13 / se); expect("gap.p", 2 * pnorm(-13, sd = se))
expect("gap.critical", qnorm(.995, sd = se)); expect("gap.reliable", 13 > qnorm(.995, sd = se))
expect("gap.base_rate", 2 * pnorm(-13, sd = sqrt(100 + 100 - 2 * .5 * 100)))

before <- c(31, 28, 24, 35, 22); after <- c(14, 25, 12, 24, 33); se <- sqrt(2 * (9 * sqrt(.1))^2)
name("changes", sprintf("reliable_change(%s, %s, sd=9, reliability=.9)", shown(before), shown(after)))
expect("changes", (after - before) / se); expect("changes.change", after - before); expect("changes.se", se)
expect("changes.critical", qnorm(.975, sd = se)); expect("changes.reliable", abs(after - before) / se > 1.96)
expect("reliable_change(28, 25, sd=9, reliability=.9).p", 2 * pnorm(-3, sd = se))
expect("iq(31, mean=40, sd=8)", 100 - 15 * 9 / 8); expect("iq(31, mean=40, sd=8).percentile", 100 * pnorm(31, 40, 8))

cat("\n## Every pair of scales\n")
lines <- list(z = c(0, 1), t = c(50, 10), iq = c(100, 15), iq16 = c(100, 16), scaled = c(10, 3), nce = c(50, 21.06),
              stanine = c(5, 2), sten = c(5.5, 2))
given <- list(z = c(-3.1, .4), t = c(37, 72), iq = c(69, 104), iq16 = c(84, 150), scaled = c(4, 12), nce = c(1, 64),
              stanine = c(1, 6), sten = c(4, 10), percentile = c(2.5, 84))
on_scale <- function(z, to) switch(to,
  percentile = 100 * pnorm(z),
  stanine = 1 + findInterval(z, seq(-1.75, 1.75, .5)),
  sten = 1 + findInterval(z, seq(-2, 2, .5)),
  lines[[to]][1] + lines[[to]][2] * z)
for (from in names(given)) for (to in names(given)) {
  score <- given[[from]]
  z <- if (from == "percentile") qnorm(score / 100) else (score - lines[[from]][1]) / lines[[from]][2]
  expect(sprintf('convert(%s, from="%s", to="%s")', shown(score), from, to), on_scale(z, to))
}

raw <- c(12, 15, 11, 18, 15, 9, 15, 12); score <- sort(unique(raw))
name("table", sprintf("norms(%s)", shown(raw)))
share <- sapply(score, function(s) mean(raw < s) + mean(raw == s) / 2); z <- (score - mean(raw)) / sd(raw)
expect("table.score", score); expect("table.count", as.vector(table(raw))); expect("table.percentile", 100 * share)
expect("table.z", z); expect("table.t", 50 + 10 * z); expect("table.normalized_t", qnorm(share, 50, 10))
expect("table.stanine", on_scale(qnorm(share), "stanine"))
expect("norms((1..2000) / 8).score", unname(quantile((1:2000) / 8, c(0:2, seq(5, 95, 5), 98:100) / 100, type = 1)))
