# The values in tests/library/items-values.stat. Run it from the project's root.
options(digits = 15)
groups <- function(total) {
  size <- (27 * length(total) + 99) %/% 100
  list(upper = total >= sort(total, decreasing = TRUE)[size], lower = total <= sort(total)[size])
}

quiz <- read.csv("tests/acceptance/data/quiz.csv", na.strings = c("", "NA"))[paste0("q", 1:20)]
key <- strsplit("DDCBDBCDDADDBCCDAACB", "")[[1]]
marked <- 1 * (!is.na(quiz) & as.matrix(quiz) == rep(key, each = nrow(quiz)))
total <- rowSums(marked)
g <- groups(total)
print(c(mean = mean(total), sd = sd(total), discrimination = mean(marked[g$upper, 9]) - mean(marked[g$lower, 9]),
        alpha_without = psych::alpha(marked[, -9])$total$raw_alpha))
for (option in c("A", "D", NA)) {
  chose <- quiz$q1 %in% option
  print(c(n = sum(chose), upper = mean(chose[g$upper]), lower = mean(chose[g$lower]), r = cor(chose, total - marked[, 1])))
}

worry <- read.csv("tests/acceptance/data/survey.csv")[paste0("q", 1:6)]
worry$q3 <- 6 - worry$q3
print(c(average = mean(rowMeans(worry), na.rm = TRUE), partial = mean(rowMeans(worry, na.rm = TRUE))))
worry <- na.omit(worry)
g <- groups(rowSums(worry))
print(c(mean = mean(worry$q3), discrimination = (mean(worry$q3[g$upper]) - mean(worry$q3[g$lower])) / 4))
