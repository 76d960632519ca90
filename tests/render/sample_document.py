"""A document with every kind of block and inline in it, and tables that are hard to fit."""

import io
import random

from PIL import Image as Bitmap

from statreport.paper import document as d
from statreport.paper.chart import Axis, Chart, Line, Panel, Pen

AWKWARD = ("<i>x</i> 5% & a_b", "{{ 7*7 }}", "$x$", "=SUM(A1)")
PROSE = {
    "en": "Penalised regression trades a little bias for a considerable reduction in variance, which matters "
    "most when the explanatory variables are strongly correlated with one another. ",
    "zh": "惩罚回归以少量偏差换取方差的显著降低，当解释变量之间高度相关时，这种“取舍”尤为重要。",
}
EQUATIONS = (
    r"y_i = \beta_0 + \sum_{j=1}^{p} x_{ij}\beta_j + \varepsilon_i, \qquad \varepsilon_i \sim N(0, \sigma^2)",
    r"\hat{\boldsymbol\beta} = \operatorname*{arg\,min}_{\beta} \left\{ \frac{1}{2n} \lVert \mathbf{y} - "
    r"\mathbf{X}\beta \rVert_2^2 + \lambda \sum_j |\beta_j| \right\}",
    r"\begin{aligned} \mathrm{RMSE} &= \sqrt{\frac{1}{m}\sum_i (y_i - \hat y_i)^2} \\ "
    r"\operatorname{Var}(\bar y) &= \log \mu + \binom{n}{k} \end{aligned}",
    r"A = \begin{pmatrix} a & b \\ c & d \\ e & f \end{pmatrix}, \quad "
    r"f(x) = \begin{cases} 1 & \text{if } x > 0 \\ 0 & \text{otherwise} \end{cases}",
)


def captions(kind, number, text, language="en"):
    english = d.Caption((text,), f"{kind} {number}")
    chinese = d.Caption(("各模型的估计结果",), f"{'表' if kind == 'Table' else '图'} {number}", "zh")
    return (chinese, english) if language == "zh" else (english,)


def paragraph(sentences=3, language="en"):
    return d.Paragraph((PROSE[language] * sentences,))


def coefficients(number="1", models=4, terms=6, language="en", label="Term {}".format):
    """Models side by side, with stars, standard errors and a ruled-off row of statistics."""
    draw = random.Random(models * terms)
    rows = []
    for term in range(terms):
        estimates = [d.Number(draw.gauss(0, 1) * 10 ** draw.randint(-1, 1)) for _ in range(models)]
        errors = [d.Number(abs(e.value) / 3, prefix="(", suffix=")") for e in estimates]
        starred = [d.Cell((e,), "*" * draw.randint(0, 3)) for e in estimates]
        rows.append(d.Row((d.Cell((label(term),)), *starred)))
        rows.append(d.Row((d.Cell(), *(d.Cell((e,)) for e in errors)), attached=True))
    counts = (d.Cell((d.Number(3133, 0, grouped=True),), strong=n == 0) for n in range(models))
    rows.append(d.Row((d.Cell(("Rows ", d.Math("n"))), *counts), rule_above=True))
    columns = [d.Column((f"Model {n + 1}",), group=(f"Family {n // 2 + 1}",)) for n in range(models)]
    return d.Table(
        f"tbl-{number}",
        captions("Table", number, "Coefficients of the models", language),
        (d.Column(("Term",), "left"), *columns),
        tuple(rows),
        (("Standard errors are in brackets. * ", d.Math("p < 0.05"), "."),),
        number=number,
    )


def correlations(number="1", size=40):
    draw = random.Random(size)
    names = [f"var{n}" for n in range(size)]
    rows = [
        d.Row((d.Cell((name,)), *(d.Cell((d.Number(draw.uniform(-1, 1), 2),)) for _ in names)))
        for name in names
    ]
    columns = (d.Column((), "left"), *(d.Column((name,)) for name in names))
    return d.Table(
        f"tbl-{number}", captions("Table", number, "Correlations"), columns, tuple(rows), number=number
    )


def labelled(number, labels, language="en"):
    """Values from 1e-9 to 1e12 against the labels, which head the columns too."""
    values = (
        d.Number(1e-9, 2, "scientific"),
        d.Number(-1e12, 2, "scientific"),
        d.Number(1e12, 0, grouped=True),
    )
    rows = [
        d.Row(
            (d.Cell((label,)), *(d.Cell((values[(n + k) % 3],)) for k in range(len(labels)))), indented=n == 1
        )
        for n, label in enumerate(labels)
    ]
    columns = (d.Column(("Label",), "left"), *(d.Column((label,)) for label in labels))
    return d.Table(
        f"tbl-{number}", captions("Table", number, labels[0], language), columns, tuple(rows), number=number
    )


def chart(number="1", height=60, language="en"):
    line = Line((1, 2, 3), (2, height, 4), Pen(symbol="circle"))
    graphic = Chart((Panel((line,), Axis("Components"), Axis("Error")),), width_mm=120, height_mm=height)
    return d.Figure(
        f"fig-{number}", captions("Figure", number, "Error by components", language), graphic, number=number
    )


def picture(number="1", size=(300, 120), language="en"):
    content = io.BytesIO()
    Bitmap.linear_gradient("L").resize(size).save(content, "PNG")
    graphic = d.Image(content.getvalue(), "image/png", 0.5)
    return d.Figure(
        f"fig-{number}", captions("Figure", number, "A picture", language), graphic, number=number
    )


def document_of(*body, title="A title", **fields):
    return d.Document((d.Front("en", title, "Abstract", (), "Keywords", ()),), body, **fields)


def sample_document(language="en"):
    def text(sentences=3):
        return paragraph(sentences, language)

    english = d.Front(
        "en",
        "Penalised regression for correlated measurements",
        "Abstract",
        (paragraph(),),
        "Keywords",
        ("regression", "LASSO"),
    )
    chinese = d.Front(
        "zh", "相关测量数据的惩罚回归", "摘要", (paragraph(3, "zh"),), "关键词", ("回归", "套索")
    )
    inlines = (
        "See ",
        d.Link("#tbl-1", ("Table 1",)),
        ", ",
        d.Link("#fig-1", ("Figure 1",)),
        " and ",
        d.Link("#eq-1", ("Equation (1)",)),
        " [",
        d.Link("#ref-hoerl", ("1",)),
        "]. The ",
        d.Styled("emphasis", ("smallest",)),
        " ",
        d.Styled("strong", ("error",)),
        " is ",
        d.Number(-4.5194),
        " at ",
        d.Math(r"\lambda_{\min}"),
        " = ",
        d.Number(1.8e-9, 1, "scientific"),
        ", with ",
        d.Math("R^2"),
        " of ",
        d.Number(54.3, 1, suffix="%"),
        ".",
        d.Footnote(("A footnote on ", d.Math(r"\hat\beta_j"), ".")),
        " The formula is ",
        d.Styled("code", ("y ~ x1 + log(x2)",)),
        "; CO",
        d.Styled("subscript", ("2",)),
        " was measured in Iași per m",
        d.Styled("superscript", ("2",)),
        " (",
        d.Link("https://example.org/data?a=1&b=2", ("source",)),
        ").",
        d.LineBreak(),
        " ".join(AWKWARD),
    )
    equations = [
        block
        for n, latex in enumerate(EQUATIONS, 1)
        for block in (d.Equation(latex, f"eq-{n}", str(n)), d.Paragraph((PROSE[language],), continues=True))
    ]
    source = (
        "Hoerl, A. E. and Kennard, R. W. (1970). Ridge regression. ",
        d.Styled("emphasis", ("Technometrics",)),
    )
    body = (
        d.Heading(1, ("Introduction",), "sec-introduction", "1"),
        text(),
        d.Paragraph(inlines),
        d.Items(((text(1),), (text(1), d.Items(((text(1),),), ordered=True)))),
        d.Quote((text(1),)),
        d.Listing("fit <- lm(y ~ x)\nsummary(fit)\n"),
        d.Heading(1, ("Methods",), "sec-methods", "2"),
        d.Heading(2, ("Least squares",), "sec-ols", "2.1"),
        text(),
        *equations,
        d.Heading(1, ("Analysis",), "sec-analysis", "3"),
        text(4),
        coefficients("1", language=language),
        text(),
        chart("1", language=language),
        text(5),
        chart("2", 120, language),
        text(),
        labelled("2", AWKWARD, language),
        text(6),
        picture("3", language=language),
        text(6),
        d.Heading(1, ("References",), "sec-references"),
        d.Bibliography((d.Source("ref-hoerl", "1", source),)),
        d.Heading(1, ("Further models",), "sec-further", "Appendix A"),
        text(),
        coefficients("A1", 12, 10, language),
        text(8),
    )
    return d.Document(
        (chinese, english) if language == "zh" else (english,),
        body,
        (
            d.Author("Ann Author", ("Example University",), "ann@example.org"),
            d.Author("Bo Writer", ("Example Institute",)),
        ),
        date="January 2027",
        running_title="Penalised regression",
        words={"continued": "续" if language == "zh" else "continued"},
    )
