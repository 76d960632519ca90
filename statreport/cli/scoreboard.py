"""The lines that end a build: how the data was read, and each model's scores."""

from statreport.rbase.formats import format_numbers
from statreport.rbase.matrix_text import matrix_lines
from statreport.study.outcome import Scores, Study

_MEASURES = {"mae": "MAE", "mse": "MSE", "smape": "SMAPE", "r2": "R²"}
_MEASURES |= {"auc": "AUC", "accuracy": "Accuracy", "log_loss": "Log loss"}


def scoreboard(study: Study) -> str:
    parts = [study.data.how]
    for ranking in study.rankings:
        parts.append(_table(f"Predicting {ranking.response} on {ranking.rows:,} test rows", ranking.scores))
    ranked = {name for ranking in study.rankings for name in ranking.scores}
    unranked: dict[tuple[str, bool], dict[str, Scores]] = {}
    for name, model in study.models.items():
        if name not in ranked:
            unranked.setdefault((model.response, model.binary), {})[name] = model.train.scores
    parts += [_table(f"Fit to {response} on the training rows", s) for (response, _), s in unranked.items()]
    notes = [f"Left out {name}: {skipped.message}" for name, skipped in study.skipped.items()]
    notes += [
        f"Warning in {name}: {text}" for name, model in study.models.items() for text in model.fit.warnings
    ]
    return "\n\n".join(filter(None, [*parts, "\n".join(notes)])) + "\n"


def _table(title: str, scores: dict[str, Scores]) -> str:
    measures = list(next(iter(scores.values())))
    columns = [[row[measure] for row in scores.values()] for measure in measures]
    cells = [
        [f"{value:.4f}" for value in column]
        if all(0.01 <= abs(v) < 1e7 for v in column)
        else format_numbers(column, 4)
        for column in columns
    ]
    return "\n".join(
        [f"{title}:", *matrix_lines(list(scores), [_MEASURES[m] for m in measures], cells, gap=2)]
    )
