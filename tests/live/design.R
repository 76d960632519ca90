answer <- function(data, settings, original) {
  frame <- eval(model_call("model.frame", data, settings, original, drop.unused.levels = TRUE))
  terms <- attr(frame, "terms")
  x <- model.matrix(terms, frame)
  if (!nrow(x) || !all(is.finite(x))) stop("lm would refuse this matrix")
  predictors <- delete.response(terms)
  new_x <- tryCatch(
    suppressWarnings({
      rows <- original[settings$new_rows + 1, ]
      new <- model.frame(predictors, rows, na.action = na.pass, xlev = .getXlevels(terms, frame))
      new_x <- model.matrix(predictors, new, contrasts.arg = attr(x, "contrasts"))
      shift <- if (!is.null(settings$offset)) eval(str2lang(settings$offset), rows)
      new_x[is.na(model.offset(new)), ] <- NA
      new_x[is.na(shift), ] <- NA
      new_x
    }),
    error = function(error) "refused"
  )
  # In the order of the original rows, so that a shuffle alone is no difference.
  back <- order(floor(as.numeric(rownames(x))))
  # A basis is zero at some rows but for rounding, so entries are measured against their column's size.
  size <- function(x) max(abs(x), 0, na.rm = TRUE)
  in_units <- function(values) if (is.character(values)) values else t(t(values) / units)
  units <- vapply(seq_len(ncol(x)), function(j) size(x[, j]) + 1e-8 * size(x) + 1e-300, 0)
  list(
    names = as.character(colnames(x)), assign = attr(x, "assign"), units = units,
    x = in_units(x[back, , drop = FALSE]), new_x = in_units(new_x),
    y = model.response(frame)[back], weights = model.weights(frame)[back], offset = model.offset(frame)[back],
    dropped = length(attr(frame, "na.action"))
  )
}
