"""Small studies composed into documents, and ways to read them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from statreport.paper.compose import compose
from statreport.paper.document import Document, Figure, Heading, Paragraph, Table
from statreport.paper.plain import plain_text
from statreport.paper.traversal import all_blocks
from statreport.parity.reproduce import reproduction
from statreport.study.load import load_project
from statreport.study.results import study_results
from statreport.study.run import run_study


@dataclass
class Paper:
    document: Document
    results: dict

    def blocks(self, kind):
        return [block for block in all_blocks(self.document.body) if isinstance(block, kind)]

    def keys(self, kind):
        return [block.key for block in self.blocks(kind)]

    @property
    def abstract(self):
        return prose(self.document.fronts[0].abstract)

    @property
    def text(self):
        return f"{self.abstract} {prose(self.document.body)}"

    @property
    def headings(self):
        return [f"{heading.number} {plain_text(heading.content)}".strip() for heading in self.blocks(Heading)]

    def section(self, name):
        body = self.document.body
        start = next(n for n, block in enumerate(body) if getattr(block, "key", "") == f"sec-{name}")
        later = (n for n in range(start + 1, len(body)) if isinstance(body[n], Heading))
        return prose(body[start : next((n for n in later if body[n].level <= body[start].level), None)])

    def exhibit(self, key):
        return next(block for block in self.blocks(Table | Figure) if block.key == key)

    def rows(self, key):
        """By the text of the first cell, the texts of the others with their stars."""
        cells = ([plain_text(c.content) + c.stars for c in row.cells] for row in self.exhibit(key).rows)
        return {first: rest for first, *rest in cells}

    def notes(self, key):
        return " ".join(map(plain_text, self.exhibit(key).notes))


def prose(blocks):
    texts = (plain_text(block.content) for block in all_blocks(blocks) if isinstance(block, Paragraph))
    return " ".join(texts).replace("\xa0", " ")


def composed(path, *overrides, record=reproduction):
    study = run_study(load_project(path, overrides))
    results = study_results(study)
    return Paper(compose(study, results, record(study, results)), results)


def paper_of(folder, data, models, *overrides, formula="y ~ .", train=0.7, files=(), **options):
    """`models` gives each one's keys, parted by semicolons; a bare word is a method."""
    data.to_csv(folder / "data.csv", index=False)
    lines = [f'formula = "{formula}"', "[data]", 'path = "data.csv"', f"train = {train!r}" if train else ""]
    for name, keys in models.items():
        lines += [f"[models.{name}]", *(keys.split(";") if "=" in keys else [f'method = "{keys}"'])]
    (folder / "report.toml").write_text("\n".join(lines), "utf-8")
    for name in files:
        (folder / name).write_text(files[name], "utf-8")
    return composed(folder, *overrides, **options)


def linear_data(n=200, slopes=(2, -1, 0), seed=1):
    random = np.random.default_rng(seed)
    x = random.normal(size=(n, len(slopes)))
    data = pd.DataFrame(x, columns=[f"x{j + 1}" for j in range(len(slopes))])
    return data.assign(y=10 + x @ np.array(slopes, float) + random.normal(size=n))
