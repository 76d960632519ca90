{% set fit = "fits$" ~ model.name | name %}
{% if model.copy_of %}
{{ fit }} <- fits${{ model.copy_of | name }}
{% else %}
{{ fit }} <- {{ model.function }}({{ model.formula }}, {% if model.family %}family = {{ model.family }}, {% endif %}data = train{% if model.weights %}, weights = {{ model.weights }}{% endif %})
{% endif %}
{% if model.step %}
{% if model.dropped %}
# step needs the same rows throughout, also once a variable with missing values has gone.
{{ fit }} <- eval(bquote(update({{ fit }}, subset = .(match(rownames({{ fit }}$model), rownames(train))){{ ", init.theta = NULL" if model.function == "glm.nb" }})))
{% endif %}
{{ fit }} <- step({{ fit }}, {% if model.step == "BIC" %}k = log(nobs({{ fit }})), {% endif %}trace = 0)
{% endif %}
