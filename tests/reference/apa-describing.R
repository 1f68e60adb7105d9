# The figures in tests/apa/describing.rs. Run it from the project's folder.
library(psych)
scores <- read.csv("tests/acceptance/data/scores.csv")
attach(scores)

t.test(math)
rank <- qbinom(0.025, 120, 0.5)
c(median(math), sort(math)[c(rank, 121 - rank)])
c(sd(math), sd(math) * sqrt(119 / qchisq(c(0.975, 0.025), 119)))
c(var(math), cov(math, english, use = "complete"), quantile(math))
describe(scores[c("math", "english")], type = 2)
skew_se <- sqrt(6 * 120 * 119 / (118 * 121 * 123))
c(skew_se, 2 * skew_se * sqrt((120^2 - 1) / (117 * 125)))

prop.test(sum(math > 70), 120, correct = FALSE)
table(school)
chisq.test(school, sex)

cor.test(math, english)
rho <- cor(math, -english, method = "spearman", use = "complete")
c(rho, tanh(atanh(rho) + c(-1, 1) * qnorm(0.975) * sqrt((1 + rho^2 / 2) / 114)))
cor.test(math, english, method = "kendall")
cor.test(test, as.numeric(actual == "yes"))
cor(actual == "yes", math > 70)
chisq.test(actual, math > 70, correct = FALSE)
corr.test(scores[c("math", "english", "science")])[c("r", "n")]

three <- na.omit(scores[c("math", "english", "science")])
left <- resid(lm(cbind(math, english) ~ science, three))
partial <- cor(left)[1, 2]
c(partial, tanh(atanh(partial) + c(-1, 1) * qnorm(0.975) / sqrt(nrow(three) - 4)))
cor(left[, 1], three$english)
summary(lm(english ~ math + science))
summary(aov(math ~ school))
r <- cor(three)
r.test(nrow(three), r[1, 2], r[1, 3], r[2, 3])[c("t", "p")]
r.test(80, 0.6, 0.35, n2 = 120)[c("z", "p")]
