"""A report as one self-contained HTML page, and as the rich text that a PDF is set from."""

import re
from collections.abc import Callable
from importlib.resources import files
from itertools import count, pairwise

from jinja2 import Environment, FunctionLoader, StrictUndefined, Template
from markupsafe import Markup

from evalgui.messages import language
from evalgui.report.layout import Block, page_rows
from evalgui.report.parts import Report, printable
from evalgui.report.sheets import Drawing, Piece, Sheet


def html_page(report: Report, as_svg: Callable[[Drawing, Sheet], str]) -> str:
    numbers = count()

    def draw(figure: Drawing, sheet: Sheet) -> Markup:
        # The figures share one page, and so one set of IDs. A quote in a user's text is escaped.
        return Markup(re.sub(r'( id="|="url\(#)', rf"\1figure{next(numbers)}-", as_svg(figure, sheet)))

    tag = language().replace("_", "-")
    return _template("report.html").render(
        title=report.title, rows=list(page_rows(report)), draw=draw, language=tag
    )


def pdf_pieces(report: Report) -> list[Piece]:
    template = _template("report_pdf.html")

    def content(block: Block) -> str | tuple[Drawing, Sheet]:
        if isinstance(block.part, tuple):
            return block.part
        return template.render(kind=block.kind, part=block.part)

    pieces = []
    for row, following in pairwise([*page_rows(report), ()]):
        kind, next_kind = row[0].kind, following[0].kind if following else None
        introduces = kind == "heading" or (kind == "text" and next_kind not in ("text", "heading"))
        pieces.append(
            Piece(tuple(map(content, row)), row[0].is_half, kind == "heading", introduces and bool(following))
        )
    return pieces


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
