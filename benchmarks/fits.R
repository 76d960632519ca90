# Usage: Rscript fits.R DATA.csv CODE REPEATS
# Prints the median seconds that CODE takes on the table `d`, and then the numbers that it gives.
suppressMessages({
  library(glmnet)
  library(pls)
})
arguments <- commandArgs(TRUE)
d <- read.csv(arguments[1], stringsAsFactors = TRUE)
code <- parse(text = arguments[2])
x_of <- function(formula) model.matrix(formula, d)[, -1]
run <- function() {
  set.seed(1)
  started <- Sys.time()
  answer <<- eval(code, new.env())
  as.numeric(Sys.time() - started, units = "secs")
}
invisible(run())
times <- replicate(as.integer(arguments[3]), run())
cat(sprintf("%.17g", c(median(times), answer)), "\n")
