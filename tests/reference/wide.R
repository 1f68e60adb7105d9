# The values of tests/library/wide.stat. Run it from the project's root.
library(afex)
times <- read.csv("tests/data/noise-angle.csv", stringsAsFactors = TRUE)
f <- function(d) aov_ez("id", "rt", droplevels(d), within = c("noise", "angle"))$anova_table$F
print(f(times), digits = 10)
print(f(subset(times, id != 1)), digits = 10)
print(names(tidyr::pivot_wider(times, names_from = c(noise, angle), values_from = rt, names_expand = TRUE)))
