# Writes tests/library/halves-values.stat: R's values for KR-20, KR-21, the split half, Rulon's coefficient and the SEM
# of a total, on the simulated answers of tests/data/relations-items.csv. Run it from the project's root. It needs psych.
items <- read.csv("tests/data/relations-items.csv")
sink("tests/library/halves-values.stat")
say <- function(...) cat(..., "\n", sep = "")
expect <- function(code, value) say("expect ", code, " == ", format(value, digits = 15), " within 1e-11")
say("# Written by tests/reference/halves.R.")
say("load ../data/relations-items.csv")
say("#> Loaded ../data/relations-items.csv: 150 rows, 8 columns.")

for (case in list(list("q1..q4", 1:4), list("[q1..q4, q6]", c(1:4, 6)))) {
  x <- na.omit(items[case[[2]]])
  odd <- rowSums(x[seq(1, ncol(x), 2)])
  even <- rowSums(x[seq(2, ncol(x), 2)])
  r <- cor(odd, even)
  call <- function(name, field = "") paste0(name, "(", case[[1]], ")", field)
  expect(call("split_half"), 2 * r / (1 + r))
  expect(call("split_half", ".half_r"), r)
  expect(call("split_half", ".rulon"), 1 - var(odd - even) / var(odd + even))
  expect(call("split_half", ".n"), nrow(x))
  sem <- sd(odd + even) * sqrt(1 - psych::alpha(x, warnings = FALSE)$total$raw_alpha)
  expect(call("sem"), sem)
}

x <- na.omit(items[1:4])
a <- x$q1 + x$q2
b <- x$q3 + x$q4
expect("rulon(q1 + q2, q3 + q4)", 1 - var(a - b) / var(a + b))
expect("rulon(q1 + q2, q3 + q4).sd_difference", sd(a - b))
expect("rulon(q1 + q2, q3 + q4).sd_total", sd(a + b))

say("let marks = [a = q1 > 2, b = q2 > 3, c = q3 > 2, d = q4 > 3]")
marks <- with(x, 1 * cbind(q1 > 2, q2 > 3, q3 > 2, q4 > 3))
total <- rowSums(marks)
n <- nrow(marks)
variance <- mean((total - mean(total))^2)
p <- colMeans(marks)
kr20 <- 4 / 3 * (1 - sum(p * (1 - p)) / variance)
expect("kr20(marks)", kr20)
expect("kr20(marks, level=0.9).low", 1 - (1 - kr20) * qf(.95, n - 1, 3 * (n - 1)))
expect("kr20(marks, level=0.9).high", 1 - (1 - kr20) * qf(.05, n - 1, 3 * (n - 1)))
expect("kr21(marks)", 4 / 3 * (1 - mean(total) * (4 - mean(total)) / (4 * variance)))
