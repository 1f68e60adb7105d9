# Simulates the answer sheets and the judges' ratings of examples/programme.stat. Run it from the project's root.
# The items follow the 3PL model. The trait is N(0, 1) in year one and N(0.3, 1) in year two, when the new items are
# harder and the anchor q25 has become easier by 1.2. The judges have in mind a candidate at -0.5.
set.seed(1)
a <- round(runif(50, 1.1, 2.1), 2)
b <- c(sample(seq(-1.9, 0.9, length = 20)), c(-1.2, 0.3, -0.6, 0.9, 0.6, -0.9, 0, -1.5, 0.5, -0.3), sample(seq(-1.3, 1.5, length = 20)))
key <- sample(LETTERS[1:4], 50, replace = TRUE)
passing <- function(theta, i, b) 0.2 + 0.8 * plogis(a[i] * (theta - b[i]))

sheets <- function(file, prefix, items, theta, b) {
  n <- length(theta)
  answer <- function(i) {
    wrong <- sample(setdiff(LETTERS[1:4], key[i]), n, replace = TRUE)
    ifelse(runif(n) < passing(theta, i, b), key[i], ifelse(runif(n) < 0.02, "", wrong))
  }
  rows <- rbind(c("KEY", key[items]), cbind(sprintf("%s%04d", prefix, 1:n), sapply(items, answer)))
  colnames(rows) <- c("id", paste0("q", items))
  write.csv(rows, file, quote = FALSE, row.names = FALSE)
}
one <- rnorm(1000)
two <- rnorm(1000, 0.3)
sheets("examples/year-one.csv", "A", 1:30, one, b)
sheets("examples/year-two.csv", "B", 21:50, two, replace(b, 25, b[25] - 1.2))

rate <- function(theta) pmin(95, pmax(20, 5 * round(20 * passing(theta, 1:30, b) + rnorm(30, sd = 1.5))))
ratings <- sapply(rnorm(8, -0.5, 0.15), rate)
colnames(ratings) <- paste0("judge", 1:8)
write.csv(data.frame(item = paste0("q", 1:30), ratings), "examples/judges.csv", quote = FALSE, row.names = FALSE)
