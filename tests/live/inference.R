suppressMessages(library(MASS))

# Values by row, in the order of the unshuffled table.
in_order <- function(values) values[order(as.integer(names(values)))]

topics <- list(
  robust = function(fit, data, settings, ...) {
    covariance <- if (startsWith(settings$vcov, "~")) {
      sandwich::vcovCL(fit, data[names(fitted(fit)), all.vars(str2lang(settings$vcov))])
    } else {
      sandwich::vcovHC(fit, settings$vcov)
    }
    tests <- lmtest::coeftest(fit, vcov. = covariance)
    bounds <- lmtest::coefci(fit, level = settings$level, vcov. = covariance)
    kept <- names(which(!is.na(coef(fit))))
    list(
      std_error = tests[kept, 2], statistic = tests[kept, 3], p_value = tests[kept, 4],
      bounds = bounds[kept, ] / tests[kept, 2]
    )
  },
  intervals = function(fit, data, settings, ...) {
    list(bounds = suppressMessages(confint(fit, level = settings$level)) / sqrt(diag(vcov(fit)))[names(coef(fit))])
  },
  sequential = function(fit, data, settings, ...) {
    table <- if (settings$method == "glm") anova(fit, test = settings$test) else anova(fit)
    list(text = capture.output(table), table = as.matrix(table))
  },
  nested = function(fit, data, settings, smaller, ...) {
    fits <- if (settings$level == 0.95) list(smaller(), fit) else list(fit, smaller(), fit)
    list(text = capture.output(do.call(anova, c(fits, test = if (settings$method != "glm.nb") settings$test))))
  },
  collinearity = function(fit, ...) {
    vif <- as.matrix(suppressMessages(car::vif(fit)))
    list(terms = rownames(vif), gvif = vif[, 1], kappa = kappa(qr.R(fit$qr), exact = TRUE))
  },
  influence = function(fit, data, settings, ...) {
    kinds <- c("deviance", "pearson", "working", "response")
    lapply(c(
      list(
        leverage = hatvalues(fit), std_residual = rstandard(fit), cooks_distance = cooks.distance(fit),
        std_pearson = if (settings$method == "lm") rstandard(fit) else rstandard(fit, type = "pearson"),
        linear = if (settings$method == "lm") fitted(fit) else fit$linear.predictors
      ),
      sapply(kinds, function(kind) setNames(c(residuals(fit, kind)), names(fitted(fit))), simplify = FALSE)
    ), in_order)
  },
  spread = function(fit, ...) {
    test <- function(...) unlist(lmtest::bptest(fit, ...)[c("statistic", "parameter", "p.value")])
    list(koenker = test(), original = test(studentize = FALSE))
  },
  predictions = function(fit, data, settings, original, ...) {
    rows <- original[1:8, ]
    lines <- head(capture.output(print(fit))[-1], if (settings$method == "lm") -1 else Inf)
    parts <- list(
      printed = lines[-seq_len(match("", lines))], bic = BIC(fit),
      dispersion = sum(residuals(fit, "pearson")^2) / df.residual(fit)
    )
    by_kind <- if (settings$method == "lm") {
      sapply(c("confidence", "prediction"), simplify = FALSE, function(kind) {
        predict(fit, rows, interval = kind, level = settings$level)
      })
    } else {
      sapply(c("link", "response"), simplify = FALSE, function(kind) {
        predict(fit, rows, type = kind, se.fit = TRUE)[c("fit", "se.fit")]
      })
    }
    c(parts, by_kind)
  },
  by_term = function(fit, data, settings, original, ...) {
    terms <- predict(fit, original[1:8, ], type = "terms")
    list(terms = terms, constant = attr(terms, "constant"), partial = residuals(fit, "partial"))
  },
  far_tail = function(fit, ...) {
    list(tail = 1e14 * (1 - predict(fit, data.frame(x = 1e12 * 1:30), type = "response")))
  },
  complaints = function(fit, ...) {
    said <- character()
    withCallingHandlers(fit, warning = function(w) said <<- c(said, conditionMessage(w)))
    list(said = sort(unique(said), method = "radix"))
  },
  counts = function(fit, ...) {
    list(
      estimate = coef(fit), text = after_call(summary(fit)),
      numbers = c(fit$theta, fit$SE.theta, AIC(fit), deviance(fit), fit$null.deviance)
    )
  },
  step = function(fit, data, settings, smaller, ...) {
    options <- list(if (identical(settings$direction, "forward")) smaller() else fit, k = settings$k)
    options$direction <- settings$direction
    if (!is.null(settings$upper)) options$scope <- lapply(settings[c("lower", "upper")], as.formula)
    trace <- capture.output(chosen <- do.call(step, options))
    list(
      names = as.character(names(coef(chosen))), estimate = coef(chosen), path = as.character(chosen$anova$Step),
      path_aic = chosen$anova$AIC, path_deviance = chosen$anova[["Resid. Dev"]],
      trace = grep("^([-+<]|St)", trace, value = TRUE)
    )
  }
)

answer <- function(data, settings, original) {
  call <- model_call(settings$method, data, settings, original)
  smaller <- function() {
    call$formula <- str2lang(settings$smaller)
    eval(call)
  }
  parts <- topics[[settings$topic]](eval(call), data, settings, smaller = smaller, original = original)
  c(parts, list(warnings = character()))
}
