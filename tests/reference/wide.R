# The values of tests/library/wide.stat.
library(afex)
data(md_12.1)
f <- function(d) aov_ez("id", "rt", droplevels(d), within = c("noise", "angle"))$anova_table$F
print(f(md_12.1), digits = 10)
print(f(subset(md_12.1, id != 1)), digits = 10)
print(names(tidyr::pivot_wider(md_12.1, names_from = c(noise, angle), values_from = rt, names_expand = TRUE)))
