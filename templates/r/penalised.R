frames${{ model.name | name }} <- frame <- model.frame({{ model.formula }}, train, {% if model.weights %}weights = {{ model.weights }}, {% endif %}drop.unused.levels = TRUE)
{% if "2:1" in model.y %}
# glmnet takes the successes in the second column.
{% endif %}
set.seed({{ seed }})
fits${{ model.name | name }} <- cv.glmnet(predictors(frame), {{ model.y }}, keep = TRUE,
  {{ model.arguments | join(", ") }})
