"""What a report.toml may say. Validation and the published JSON Schema both come from these models."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Text = str | dict[str, str]
"""One wording, or one for each language: `{ en = "Sex", zh = "性别" }`."""

Method = Literal["lm", "glm", "glm.nb", "ridge", "lasso", "elastic-net", "pls", "pcr"]
Criterion = Literal["AIC", "BIC"]
Share = Annotated[float, Field(gt=0, lt=1)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
NonNegative = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Vcov = Annotated[str, Field(pattern=r"^(classical|HC[0-3]|\s*~.+)$")]

PRINTED_NUMBER = (
    r"^\s*([<>]?)\s*([-−+]?(?:(?:[1-9]\d{0,2}(?:,\d{3})+|\d{1,30})(?:\.\d{0,30})?|\.\d{1,30})"
    r"(?:[eE][-−+]?[0-3]?\d{1,2})?)\s*(%?)\s*$"
)
"""A bound, the digits, and a per cent sign."""


def in_language(text: Text, language: str) -> str:
    """The wording for a language; failing that the English one, or else the first."""
    if isinstance(text, str):
        return text
    return text.get(language) or text.get("en") or next(iter(text.values()), "")


class Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, use_attribute_docstrings=True)


class Author(Keys):
    name: Text
    affiliation: Text | list[Text] = ""
    email: str = ""


class Data(Keys):
    path: str
    """The data file, relative to the config."""
    train: Share | str | None = None
    """The training rows, in R's subset syntax or as a share. The other rows are the test set."""
    sheet: str | int | None = None
    """The sheet of a workbook, by name or by position from 1."""
    object: str | None = None
    """The data frame to take from an RData file."""
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    thousands: str | None = None
    skip: Annotated[int, Field(ge=0)] | None = None
    """How many lines stand above the header."""
    header: bool | None = None
    columns: list[str] | None = None
    """The column names, for a file with no header."""
    na: list[str] | None = None
    """Further spellings of a missing value."""
    date_format: str | None = None
    """How dates are written, such as "%d/%m/%Y"."""


class Variable(Keys):
    label: Text = ""
    description: Text = ""
    unit: Text = ""
    type: Literal["number", "factor", "date"] | None = None
    levels: list[str | int | float | bool] | None = None
    """Makes the column a factor with these levels. The first is the reference."""


class Model(Keys):
    method: Method
    label: Text = ""
    """The model's name in the paper."""
    formula: str | None = None
    family: str | None = None
    """As typed in R, such as 'binomial(link = "probit")'."""
    weights: str | None = None
    """The column of weights."""
    vcov: Vcov | None = None
    """Standard errors: "classical", "HC0" to "HC3", or clustered as in "~firm"."""
    step: Criterion | None = None
    """Select terms by this criterion, as R's step does."""
    alpha: Annotated[float, Field(ge=0, le=1)] | None = None
    """The elastic net's mix; 0.5 by default."""
    lambda_: Literal["min", "1se"] | NonNegative = Field("min", alias="lambda")
    nfolds: Annotated[int, Field(ge=3, le=1000)] = 10
    measure: Literal["mse", "deviance", "mae", "class", "auc"] | None = None
    """What cross-validation optimises; glmnet's default for the family if unset."""
    standardize: bool = True
    penalty_factor: list[NonNegative] | None = None
    thresh: Positive = 1e-7
    ncomp: Literal["cv"] | Annotated[int, Field(ge=1)] = "cv"
    scale: bool = True
    validation: Literal["CV", "LOO"] = "CV"


class Pca(Keys):
    rows: Literal["train", "all"] = "train"
    """The rows behind the table of principal components. Models always use the training rows."""


class Paper(Keys):
    size: Literal["A4", "Letter"] = "A4"
    running_title: Text = ""
    written_for: str | None = None
    """The response that the title, keywords and abstract speak of. For another, generated ones are used."""
    css: str | None = None
    """A style sheet to add."""
    templates: str | None = None
    """A folder whose files take the place of the built-in templates of the same path."""
    bibliography: str | None = None
    """A BibTeX file."""
    digits: Annotated[int, Field(ge=1, le=10)] = 4
    tables: list[str] | None = None
    """The tables to show, in order; by default all that the study calls for."""
    figures: list[str] | None = None
    """The figures to show, in order; by default all that the study calls for."""
    captions: dict[str, Text] = {}
    """Captions by key, such as "tbl-coefficients"."""
    keep: list[str] | None = None
    """The only terms to show in tables of coefficients."""
    drop: list[str] = []
    """Terms to leave out of tables of coefficients."""
    labels: dict[str, Text] = {}
    """Labels for terms."""


class Section(Keys):
    file: Text
    """A Markdown file."""
    title: Text = ""
    after: str | None = None
    """For a new section: the section that it follows."""


class Extras(Keys):
    """What referees ask for. Each applies to every model that it suits."""

    appendix: bool = False
    """Put all of these in an appendix."""
    confint: bool = False
    ratios: bool = False
    """Odds ratios and rate ratios."""
    coefficient_plot: bool = False
    anova: bool = False
    nested: list[Annotated[list[str], Field(min_length=2)]] = []
    """Lists of nested models to compare by anova."""
    vif: bool = False
    diagnostics: bool = False
    lead: bool = False
    """A table of paired intervals for the best model's lead on the test set."""
    by: str | None = None
    """The factor for a descriptive table by group."""
    robust: Vcov | None = None
    """Show each lm and glm again with these standard errors."""
    step: Criterion | None = None
    """Show what stepwise selection keeps of each lm and glm."""
    negative_binomial: bool = False
    """Show each Poisson model again as a negative binomial one."""


class Check(Keys):
    fixture: str | None = None
    """The fixture.json that R wrote for this study."""
    tolerance: Positive = 1e-6
    """The largest relative difference from R that counts as agreement."""
    p_tolerance: Positive = 1e-4
    """The same for p-values."""


class Config(Keys):
    title: Text = ""
    authors: list[str | Author] = []
    date: str = ""
    abstract: Text = ""
    """Markdown, with live numbers. Written from the results if unset."""
    keywords: list[str] | dict[str, list[str]] = []
    language: Annotated[str, Field(pattern=r"^[A-Za-z]{2,3}([-_][A-Za-z]{2,4})?$")] = "en"
    formula: str | None = None
    """For every model that has none of its own."""
    vcov: Vcov | None = None
    """For every lm and glm that has none of its own."""
    seed: Annotated[int, Field(gt=-(2**31), lt=2**31)] = 1
    """Set afresh before each random step, as set.seed would be."""
    stars: Literal["r"] | Annotated[list[Share], Field(max_length=3)] = "r"
    """The cut-offs for *, ** and ***; an empty list for no stars."""
    data: Data
    variables: dict[str, Variable] = {}
    models: Annotated[dict[str, Model], Field(min_length=1)]
    pca: Pca = Pca()
    paper: Paper = Paper()
    sections: dict[str, str | Section] = {}
    """Markdown files that replace the sections of these names, or add new ones."""
    extras: Extras = Extras()
    check: Check = Check()
    published: dict[str, Annotated[str, Field(pattern=PRINTED_NUMBER)]] = {}
    """Numbers as printed elsewhere, by their path in results.json."""

    @property
    def star_cutoffs(self) -> tuple[float, ...]:
        """For *, ** and ***, in that order."""
        return (0.05, 0.01, 0.001) if self.stars == "r" else tuple(sorted(self.stars, reverse=True))
