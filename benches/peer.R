# Each workload as a skilled R user would write it: Rscript peer.R WORKLOAD, run in the data folder.

read <- function(path, ...) data.table::fread(path, nThread = parallel::detectCores(), ...)

workloads <- list(
  class = function() with(read.csv("class.csv"), cor.test(math, english)$estimate),
  polychoric = function() lavaan::lavCor(read.csv("survey.csv"), ordered = TRUE)[1, 2],
  correlate = function() {
    with(read("register.csv", select = c("math", "english")), cor(math, english, use = "complete.obs"))
  }
)

cat(format(workloads[[commandArgs(TRUE)[1]]](), digits = 12), "\n")
