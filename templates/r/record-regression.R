{% if weightless %}
# sandwich counts rows of zero weight in one half of its formula only, so it gets the fit without them.
counted <- function(fit) {
  call <- getCall(fit)
  call$subset <- match(rownames(fit$model)[weights(fit) > 0], rownames(train))
  call$init.theta <- NULL
  eval(call, globalenv())
}

{% endif %}
record_regression <- function(name, covariance = NULL, extras = NULL, ...) {
  fit <- fits[[name]]
  s <- summary(fit)
  is_glm <- inherits(fit, "glm")
  beta <- coef(fit)
  estimated <- !is.na(beta)
  table <- coef(s)
{% if "sandwich" in packages %}
  df <- if (is_glm) Inf else df.residual(fit)
  if (!is.null(covariance)) {
    table[, 2] <- sqrt(diag(covariance(fit)))
    table[, 3] <- table[, 1] / table[, 2]
    table[, 4] <- 2 * pt(-abs(table[, 3]), df)
  }
{% endif %}
  by_term <- function(values) replace(beta, estimated, values)
  statistics <- c(nobs = nobs(fit), df_residual = df.residual(fit), deviance = deviance(fit), aic = AIC(fit),
    if (is_glm) c(null_deviance = fit$null.deviance, dispersion = s$dispersion, theta = fit$theta)
    else c(r_squared = s$r.squared, adj_r_squared = s$adj.r.squared, sigma = s$sigma, statistic = c(s$fstatistic, NA)[[1]]))
  predicted <- function(rows) family(fit)$linkinv(c(rows$x[, estimated, drop = FALSE] %*% beta[estimated]) + rows$offset)
  record <- c(list(coefficients = beta, std_errors = by_term(table[, 2]), test_statistics = by_term(table[, 3]),
    p_values = by_term(table[, 4]), statistics = statistics), scored(name, model.frame(fit), predicted, ...))
{% if "conf_low" in extras %}
  if ("conf_low" %in% extras) {
    # Term by term, since a profile that cannot be traced stops confint.
    interval <- function(j) tryCatch(c(suppressMessages(confint(fit, j))), error = function(e) c(NA_real_, NA_real_))
    bounds <- if (is.null(covariance)) t(vapply(which(estimated), interval, numeric(2)))
      else table[, 1] + outer(table[, 2], qt(c(0.025, 0.975), df))
    record$conf_low <- by_term(bounds[, 1])
    record$conf_high <- by_term(bounds[, 2])
    if ("ratios" %in% extras) record$ratios <- exp(cbind(estimate = beta, conf_low = record$conf_low, conf_high = record$conf_high))
  }
{% endif %}
{% if "anova" in extras %}
  if ("anova" %in% extras) record$anova <- anova(fit)
{% endif %}
{% if "vif" in extras %}
  if ("vif" %in% extras) record$vif <- cbind(gvif = cbind(car::vif(fit))[, 1])
{% endif %}
{% if "condition_number" in extras %}
  if ("condition_number" %in% extras) {
    r <- qr.R(fit$qr)[seq_len(fit$rank), seq_len(fit$rank), drop = FALSE]
    record$condition_number <- kappa(sweep(r, 2, sqrt(colSums(r^2)), "/"), exact = TRUE)
  }
{% endif %}
{% if "influential" in extras %}
  if ("influential" %in% extras) {
    rows <- names(head(sort(-signif(cooks.distance(fit), 12)), 5))
    record$influential <- data.frame(row = as.numeric(rows), cooks_distance = cooks.distance(fit)[rows],
      leverage = hatvalues(fit)[rows], std_residual = (if (is_glm) rstandard(fit, type = "pearson") else rstandard(fit))[rows],
      row.names = NULL)
  }
{% endif %}
{% if "breusch_pagan" in extras %}
  if ("breusch_pagan" %in% extras) {
    # Koenker's version: n R-squared from regressing the squared residuals on the predictors.
    squares <- residuals(fit)^2 - mean(residuals(fit)^2)
    statistic <- nobs(fit) * sum(qr.fitted(fit$qr, squares)^2) / sum(squares^2)
    record$breusch_pagan <- c(statistic = statistic, df = fit$rank - 1, p_value = pchisq(statistic, fit$rank - 1, lower.tail = FALSE))
  }
{% endif %}
{% if "dispersion" in extras %}
  if ("dispersion" %in% extras) record$dispersion <- sum(residuals(fit, "pearson")^2) / df.residual(fit)
{% endif %}
  record
}
