"""The prose stays true of values that are seldom met."""

from studies import models, small_table, write_study

import statreport as sr


def paper(folder, table, **config):
    study = write_study(folder, table, formula="y ~ x + z", paper={"figures": []}, **config)
    return sr.build(study, folder / "out", "html").files[0].read_text("utf-8")


def test_the_event_of_classes_coded_1_and_2_is_2(tmp_path):
    table = small_table().assign(y=lambda d: 1 + (d.sick == "yes"))
    (tmp_path / "event.md").write_text("Modelled: {{ facts.events[0].level }}.")
    chosen = {"lasso": {"method": "lasso", "family": "binomial"}}
    assert "Modelled: 2." in paper(tmp_path, table, models=chosen, sections={"event": "event.md"})


def test_an_infinite_spread_is_not_used_to_read_a_coefficient(tmp_path):
    table, config = small_table(), {"models": models("lm"), "data": {"train": "1:60"}}
    assert "one standard deviation" in paper(tmp_path, table, **config)
    table.loc[70, "x"] = float("inf")
    assert "one standard deviation" not in paper(tmp_path, table, **config)
