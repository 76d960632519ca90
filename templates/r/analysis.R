# Redoes the study from data.csv, and writes R's numbers to fixture.json.
# In this folder, run:  Rscript analysis.R
# To compare, run:      statreport check CONFIG --fixture fixture.json

# Read names as UTF-8 and sort levels as under en_US, whatever this computer's locale.
if (!l10n_info()[["UTF-8"]]) invisible(Sys.setlocale("LC_CTYPE", "C.UTF-8"))
if (capabilities("ICU")) icuSetCollate(locale = "root")

packages <- {{ packages | strings }}
absent <- packages[!vapply(packages, requireNamespace, TRUE, quietly = TRUE)]
if (length(absent)) stop("R lacks packages. In R, run: install.packages(", deparse1(absent), ")", call. = FALSE)
{% for package in attached %}
suppressMessages(library({{ package }}))
{% endfor %}

# The data ---------------------------------------------------------------------

d <- read.csv("data.csv", check.names = FALSE, na.strings = "", encoding = "UTF-8", blank.lines.skip = FALSE,
  colClasses = {{ table.classes | strings(4) }})
{% for line in table.conversions %}
{{ line }}
{% endfor %}

{% if share %}
set.seed({{ seed }})
i <- sample(nrow(d), floor({{ share }} * nrow(d)))
{% elif subset %}
i <- c(na.omit(seq_len(nrow(d))[with(d, {{ subset }})]))
{% else %}
i <- seq_len(nrow(d))
{% endif %}
train <- d[i, , drop = FALSE]
test <- d[-i, , drop = FALSE]

# The models -------------------------------------------------------------------

fits <- list()
{% if groups.penalised or groups.components %}
frames <- list()

predictors <- function(frame) {
  x <- model.matrix(terms(frame), frame)
  x[, colnames(x) != "(Intercept)", drop = FALSE]
}
{% endif %}
{% for model in models %}

{% include model.group ~ ".R" %}
{% endfor %}

{% include "record.R" %}
