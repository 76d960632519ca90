# Usage: Rscript batch.R KIND.R draws.json answers.json SHUFFLES
# Runs answer(data, settings, original) from KIND.R on every draw, and writes one line of JSON for each.
# `data` may be shuffled; `original` never is, so predictions made on it keep their order.
arguments <- commandArgs(trailingOnly = TRUE)
options(width = 80)
suppressMessages(library(splines))

read_column <- function(column) {
  values <- unlist(lapply(column$values, function(value) if (is.null(value)) NA else value))
  switch(column$type,
    double = as.double(values),
    integer = as.integer(values),
    logical = as.logical(values),
    character = as.character(values),
    date = as.Date(as.character(values)),
    text = factor(values),
    factor(values, unlist(column$levels), ordered = column$type == "ordered")
  )
}

read_table <- function(columns) {
  named <- setNames(lapply(columns, read_column), vapply(columns, `[[`, "", "name"))
  data.frame(named, check.names = FALSE)
}

# The call `fitter(formula, data, ...)` as a user would type it, with the family, subset, weights and offset
# of `settings`. On shuffled rows, the subset still means the rows that it means in the original.
model_call <- function(fitter, data, settings, original, ...) {
  call <- as.call(list(str2lang(fitter), formula = str2lang(settings$formula), data = quote(data), ...))
  for (name in intersect(c("family", "subset", "weights", "offset"), names(settings))) {
    if (!is.null(settings[[name]])) call[[name]] <- str2lang(settings[[name]])
  }
  if (!is.null(call$subset) && !identical(rownames(data), rownames(original))) {
    rows <- rownames(original)[eval(call$subset, original)]
    call$subset <- sort(match(rows, rownames(data)), na.last = TRUE)
  }
  call
}

# What a summary prints after its Call block.
after_call <- function(printable) {
  lines <- capture.output(print(printable))
  lines <- lines[-seq_len(match("Call:", lines))]
  lines[-seq_len(match("", lines))]
}

source(arguments[1], chdir = TRUE)

attempt <- function(data, settings, original) {
  seen <- character()
  note <- function(warning) {
    seen <<- c(seen, conditionMessage(warning))
    invokeRestart("muffleWarning")
  }
  tryCatch(
    {
      parts <- withCallingHandlers(answer(data, settings, original), warning = note)
      if (is.null(parts[["warnings"]])) parts$warnings <- sort(unique(enc2utf8(seen)), method = "radix")
      lapply(Filter(Negate(is.null), parts), as_json)
    },
    error = function(error) list(error = jsonlite::unbox(conditionMessage(error)))
  )
}

# Numbers travel as text, which keeps every digit and the infinities.
as_json <- function(part) {
  if (is.character(part)) return(as.vector(part))
  list(numbers = sub("^NA$", "NaN", sprintf("%.17g", as.double(unlist(part)))))
}

output <- file(arguments[3], "w")
for (draw in jsonlite::read_json(arguments[2])) {
  original <- read_table(draw$columns)
  settings <- jsonlite::parse_json(
    jsonlite::toJSON(draw$settings, auto_unbox = TRUE, digits = I(17), null = "null"),
    simplifyVector = TRUE
  )
  answers <- lapply(0:as.integer(arguments[4]), function(shuffle) {
    set.seed(shuffle)
    data <- if (shuffle == 0) original else original[sample(nrow(original)), , drop = FALSE]
    attempt(data, settings, original)
  })
  writeLines(jsonlite::toJSON(answers), output, useBytes = TRUE)
}
close(output)
