"""Page layout, styles, prose and the R script, as Jinja templates."""
