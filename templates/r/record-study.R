overview <- function(x) {
  x <- na.omit(x)
  if (!is.numeric(x)) return(list(counts = c(table(factor(x)))))
  setNames(c(quantile(x)[1:3], mean(x), quantile(x)[4:5], sd(x)), c("min", "q1", "median", "mean", "q3", "max", "sd"))
}
fixture$data <- list(split = list(train_rows = nrow(train), test_rows = nrow(test), first = head(i, {{ first }})),
  variables = lapply(d[{{ described }}], overview){% if correlated %},
  correlations = suppressWarnings(cor(d[{{ correlated }}], use = "pairwise.complete.obs")){% endif %})
{% if rankings %}

# Models are compared on the test rows that all of them predict, each pair by a paired t interval.
compared <- function(names, binary) {
  rows <- Reduce(intersect, lapply(tested[names], rownames))
  each <- function(f) lapply(tested[names], function(both) f(both[rows, "y"], both[rows, "p"], binary))
  losses <- each(loss)
  lead <- function(a, b) {
    gain <- b - a
    margin <- if (length(gain) > 1) qt(0.975, length(gain) - 1) * sd(gain) / sqrt(length(gain)) else NA
    mean(gain) + c(difference = 0, conf_low = -margin, conf_high = margin)
  }
  list(scores = each(scores), leads = lapply(losses, function(a) lapply(losses, function(b) lead(a, b))))
}
fixture$comparisons <- list(rankings = list(
{% for ranking in rankings %}
  compared({{ ranking.names | strings }}, {{ ranking.binary }}){{ "," if not loop.last else "))" }}
{% endfor %}
{% endif %}
{% for names in nested %}
fixture$comparisons$nested$`{{ loop.index }}` <- Filter(is.numeric, data.frame(anova({% for name in names %}fits${{ name | name }}{{ ", " if not loop.last }}{% endfor %})))
{% endfor %}
{% if pca %}

frame <- {% if pca.rows == "all" %}model.frame({{ pca.formula }}, d, drop.unused.levels = TRUE){% else %}frames${{ pca.model | name }}{% endif %}

pca <- prcomp(predictors(frame), scale. = {{ pca.scale }})
share <- pca$sdev^2 / sum(pca$sdev^2)
fixture$pca <- list(variance = data.frame(eigenvalue = pca$sdev^2, share = share, cumulative = cumsum(share)), scores = head(pca$x, 10))
{% endif %}
{% if by %}

group <- factor(d[[{{ by.column | string }}]])
others <- d[{{ by.variables }}]
numbers <- Filter(is.numeric, others)
p_value <- function(x) {
  tryCatch(if (is.numeric(x)) oneway.test(x ~ group)$p.value else suppressWarnings(chisq.test(x, group))$p.value,
    error = function(e) NA)
}
fixture$groups <- list(sizes = c(table(group)), p_values = lapply(others, p_value),
  means = lapply(numbers, function(x) c(tapply(x, group, mean, na.rm = TRUE))),
  sds = lapply(numbers, function(x) c(tapply(x, group, sd, na.rm = TRUE))),
  counts = lapply(Filter(Negate(is.numeric), others), function(x) unclass(table(factor(x), group))))
{% endif %}
