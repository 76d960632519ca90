frames${{ model.name | name }} <- frame <- model.frame({{ model.formula }}, train, drop.unused.levels = TRUE)
x <- predictors(frame)
y <- as.numeric(model.response(frame))
set.seed({{ seed }})
fits${{ model.name | name }} <- {{ model.function }}(y ~ x, ncomp = min({{ model.most }}, qr(scale(x, scale = FALSE))$rank),
  {{ model.arguments | join(", ") }})
