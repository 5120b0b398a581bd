"""A report as one self-contained HTML page, and as the rich text that a PDF is set from."""

import re
from collections.abc import Callable
from importlib.resources import files
from itertools import count

from jinja2 import Environment, FunctionLoader, StrictUndefined, Template
from markupsafe import Markup

from evalgui.messages import language
from evalgui.report.paper import Drawing, Paper, Piece
from evalgui.report.parts import Report, printable
from evalgui.report.writers.page_layout import PageBlock, page_rows


def html_page(report: Report, as_svg: Callable[[Drawing, Paper], str]) -> str:
    numbers = count()

    def draw(figure: Drawing, paper: Paper) -> Markup:
        # The figures share one page, and so one set of IDs. A quote in a user's text is escaped.
        return Markup(re.sub(r'( id="|="url\(#)', rf"\1figure{next(numbers)}-", as_svg(figure, paper)))

    rows, tag = list(page_rows(report)), language().replace("_", "-")
    return _template("report.html").render(title=report.title, rows=rows, draw=draw, language=tag)


def pdf_pieces(report: Report) -> list[Piece]:
    template = _template("report_pdf.html")

    def content(block: PageBlock) -> str | tuple[Drawing, Paper]:
        return (
            block.part
            if isinstance(block.part, tuple)
            else template.render(block._asdict(), is_dense=report.is_dense)
        )

    rows = list(page_rows(report))
    kinds = ["", *(row[0].kind for row in rows), ""]
    return [
        Piece(
            tuple(map(content, row)),
            row[0].is_half,
            kind == "heading" and not report.is_dense,
            _introduces(before, kind, after),
        )
        for row, before, kind, after in zip(rows, kinds, kinds[1:], kinds[2:], strict=False)
    ]


def _introduces(before: str, kind: str, after: str) -> bool:
    """A heading stays with what follows. So does a lone paragraph above a table or figure, if no caption."""
    if kind == "text":
        return before not in ("text", "figure") and after not in ("text", "heading", "")
    return kind == "heading" and bool(after)


def _template(name: str) -> Template:
    environment = Environment(
        loader=FunctionLoader(lambda wanted: (files("evalgui.resources") / wanted).read_text("utf-8")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else printable(str(value)),
    )
    return environment.get_template(name)
