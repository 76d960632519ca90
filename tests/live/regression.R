answer <- function(data, settings, original) {
  fit <- eval(model_call(if (is.null(settings$family)) "lm" else "glm", data, settings, original))
  summary <- summary(fit)
  if (is.null(settings$family) && !identical(rownames(data), rownames(original))) {
    # A small fit lists its residuals, and a shuffle alone is to be no difference.
    rows <- rownames(original)[if (is.null(settings$subset)) TRUE else eval(str2lang(settings$subset), original)]
    summary$residuals <- summary$residuals[order(match(names(summary$residuals), make.unique(rows)))]
  }
  table <- matrix(NA_real_, length(coef(fit)), 4)
  if (length(table)) table[!is.na(coef(fit)), ] <- coef(summary)
  predicted <- tryCatch(
    suppressWarnings(predict(fit, original[settings$new_rows + 1, ], type = "response")),
    error = function(error) "refused"
  )
  list(
    names = as.character(names(coef(fit))), estimate = coef(fit), std_error = table[, 2],
    statistic = table[, 3], p_value = table[, 4], nobs = nobs(fit), df_residual = df.residual(fit),
    deviance = deviance(fit), aic = suppressWarnings(AIC(fit)), r_squared = summary[["r.squared"]],
    adj_r_squared = summary[["adj.r.squared"]], null_deviance = fit[["null.deviance"]],
    predicted = predicted, summary = after_call(summary)
  )
}
