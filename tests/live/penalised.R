suppressMessages({
  library(glmnet)
  library(pls)
})

# The matrix comes from the original rows. A shuffle then reorders it and takes each row's fold along.
model_parts <- function(data, settings, original) {
  frame <- eval(model_call("model.frame", original, settings[names(settings) != "family"], original,
    drop.unused.levels = grepl("glmnet", settings$method) || settings$options$scale), list(data = original))
  x <- model.matrix(attr(frame, "terms"), frame)
  list(
    x = x[, colnames(x) != "(Intercept)", drop = FALSE], y = model.response(frame), frame = frame,
    weights = model.weights(frame), offset = model.offset(frame),
    order = if (identical(data, original)) seq_len(nrow(x)) else sample(nrow(x))
  )
}

answer_glmnet <- function(parts, settings) {
  given <- settings$options
  rows <- function(values) if (is.matrix(values)) values[parts$order, , drop = FALSE] else values[parts$order]
  call <- Filter(Negate(is.null), list(
    x = rows(parts$x), y = rows(parts$y), weights = rows(parts$weights), offset = rows(parts$offset),
    family = given$family, alpha = given$alpha, lambda = given$lambdas, nlambda = given$nlambda,
    lambda.min.ratio = given$lambda_min_ratio, standardize = given$standardize, intercept = given$intercept,
    penalty.factor = if (!is.null(settings$penalties)) rep_len(as.double(settings$penalties), ncol(parts$x)),
    control = given[intersect(names(given), c("thresh", "maxit"))]
  ))
  n <- nrow(parts$x)
  if (settings$method == "cv_glmnet") {
    set.seed(given$seed)
    folds <- if (settings$own_folds) (seq_len(n) - 1)^2 %% 7 %/% 2 + 1 else sample(rep(seq(given$nfolds), length = n))
    drawn <- !settings$own_folds && !is.unsorted(parts$order)
    set.seed(given$seed)
    more <- list(nfolds = given$nfolds, foldid = if (!drawn) rows(folds), type.measure = given$type_measure)
    cv <- do.call("cv.glmnet", c(call, Filter(Negate(is.null), more)))
    cv$call <- quote(f())
    fit <- cv$glmnet.fit
  } else {
    fit <- do.call("glmnet", call)
  }
  if (!all(is.finite(fit$lambda))) stop("an empty model")
  fit$call <- quote(f())
  between <- mean(tail(fit$lambda, 2))
  some <- unique(ceiling(length(fit$lambda) * c(0.05, 0.3, 1)))
  common <- list(
    names = rownames(coef(fit)), lambdas = fit$lambda, npasses = fit$npasses, df = fit$df,
    dev_ratio = fit$dev.ratio, null_deviance = fit$nulldev, coef = as.matrix(coef(fit))[, some],
    predicted = predict(fit, head(parts$x, 5), between, type = "response", newoffset = head(parts$offset, 5))
  )
  if (settings$method == "glmnet") return(c(common, list(printed = after_call_line(fit))))
  c(common, list(
    cvm = cv$cvm, cvsd = cv$cvsd, chosen = c(cv$lambda.min, cv$lambda.1se), printed = after_call_line(cv),
    coef_text = capture.output(print(coef(cv, s = "lambda.min")))
  ))
}

after_call_line <- function(fit) capture.output(print(fit))[-(1:3)]

answer_mvr <- function(parts, settings, original) {
  given <- settings$options
  # summary.mvr would count the rows outside a subset as missing.
  if (!is.null(settings$subset)) original <- original[eval(str2lang(settings$subset), original), ]
  # Scaled, the column of a level that no row has is NaN, so there we drop the level.
  if (given$scale) {
    used <- droplevels(original[rownames(parts$x), ])
    for (name in names(Filter(is.factor, used))) {
      original[[name]] <- factor(original[[name]], levels(used[[name]]))
    }
  }
  call <- as.call(list(as.name(settings$method), str2lang(settings$formula), data = quote(data)))
  for (name in intersect(names(given), c("ncomp", "scale", "validation", "segments"))) call[[name]] <- given[[name]]
  set.seed(given$seed)
  fit <- eval(call, list(data = original))
  if (is.unsorted(parts$order)) {
    shuffled <- list(y = parts$y[parts$order], x = parts$x[parts$order, , drop = FALSE])
    again <- do.call(settings$method, list(
      y ~ x, fit$ncomp, data = shuffled, scale = given$scale,
      validation = if (given$validation == "none") "none" else "CV",
      segments = lapply(fit$validation$segments, match, parts$order)
    ))
    back <- function(values) if (length(dim(values)) == 3) values[order(parts$order), , ] else values
    for (name in c("coefficients", "loadings", "Xvar", "Xmeans", "fitted.values", "residuals")) {
      fit[[name]][] <- if (name %in% c("fitted.values", "residuals")) back(again[[name]]) else again[[name]]
    }
    for (name in intersect(c("PRESS", "adj"), names(fit$validation))) fit$validation[[name]][] <- again$validation[[name]]
  }
  errors <- MSEP(fit)$val[, 1, ]
  if (anyNA(fit$coefficients) && given$scale) stop("a constant column cannot be scaled")
  list(
    names = rownames(coef(fit, intercept = TRUE)), coef = coef(fit, intercept = TRUE), explvar = explvar(fit),
    msep = errors, r2 = R2(fit, estimate = "train")$val, predicted = head(fitted(fit)[, 1, fit$ncomp], 5),
    loadings = if (settings$method == "pcr") abs(fit$loadings[, 1]) else fit$loadings[, 1],
    printed = capture.output(summary(fit))
  )
}

answer_prcomp <- function(parts, settings) {
  given <- settings$options
  fit <- prcomp(parts$x[parts$order, , drop = FALSE], center = given$center, scale. = given$scale)
  list(
    names = rownames(fit$rotation), sdev = fit$sdev / fit$sdev[1], first = fit$sdev[1],
    loadings = abs(fit$rotation[, 1]), scores = abs(predict(fit, head(parts$x, 5))[, 1]) / fit$sdev[1],
    # Past the rank, what R prints is LAPACK's tolerance or rounding error.
    printed = if (min(fit$sdev) > 1e-11 * fit$sdev[1]) capture.output(print(summary(fit)))
  )
}

answer <- function(data, settings, original) {
  # These come from R's own plumbing (terms, approx) and say nothing of the fit.
  incidental <- function(warning) {
    if (grepl("EncodeVars|collapsing to unique", conditionMessage(warning))) invokeRestart("muffleWarning")
  }
  withCallingHandlers(warning = incidental, {
    parts <- model_parts(data, settings, original)
    switch(settings$method,
      glmnet = ,
      cv_glmnet = answer_glmnet(parts, settings),
      prcomp = answer_prcomp(parts, settings),
      answer_mvr(parts, settings, original)
    )
  })
}
