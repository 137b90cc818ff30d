"""Prints what python-pptx or openpyxl finds in a deck or a workbook, one fact on each line.

A line that starts with "FAULT" tells of something that no file of ours may have.
"""

import io
import math
import sys
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl
from lxml import etree
from pptx import Presentation
from pptx.enum.shapes import MSO_SHAPE_TYPE

SIZES_OUTSIDE_THE_FOOTER = "//*[local-name() != 'ph'][not(ancestor::*[*/*/*/@type = 'ftr'])]/@sz"
SIZES_IN_A_GRAPH = "//*[local-name() = 'grpSp'][*/*[starts-with(@name, 'Graph ')]]//@sz"


def marks(font: Any) -> str:
    return ("[b]" if font.bold else "") + ("[i]" if font.italic else "")


def workbook_facts(path: str) -> Iterator[str]:
    for sheet in openpyxl.load_workbook(path):
        yield f"sheet {sheet.title} frozen at {sheet.freeze_panes}"
        for row in sheet.iter_rows():
            for cell in row:
                if cell.value is not None:
                    shown = f" as {cell.number_format}" if cell.data_type == "n" else ""
                    yield f"{cell.coordinate} {cell.data_type} {cell.value}{shown}{marks(cell.font)}"


def cache_faults(chart: Any) -> Iterator[str]:
    book = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob))
    for reference in chart.element.xpath("//c:numRef | //c:strRef"):
        formula = reference.findtext("{*}f")
        sheet, area = formula.replace("$", "").split("!")
        cells = [row[0] for row in book[sheet][area]] if ":" in area else [book[sheet][area]]
        cache = {int(point.get("idx")): point.findtext("{*}v") for point in reference.iter("{*}pt")}
        for index, cell in enumerate(cells):
            cached = cache.get(index) or None
            if reference.tag.endswith("numRef") and cached and cell.value is not None:
                agrees = math.isclose(float(cached), cell.value)
            else:
                agrees = cached == cell.value
            if not agrees or cell.data_type == "f":
                yield f"FAULT {formula} has {cell.value!r} but caches {cached!r}"


def chart_facts(chart: Any) -> Iterator[str]:
    yield f"chart {chart.chart_type.name}"
    plot = chart.plots[0]
    yield "categories " + "|".join(plot.categories)
    for series in plot.series:
        yield f"series {series.name}: " + " ".join("-" if value is None else f"{value:g}" for value in series.values)
    for text in chart.element.xpath("//c:dLbl//a:t"):
        yield f"label {text.text}"
    if chart.element.xpath("//a:pattFill"):
        yield "hatched"
    yield from cache_faults(chart)


def table_facts(table: Any) -> Iterator[str]:
    for row in table.rows:
        runs = [[run for paragraph in cell.text_frame.paragraphs for run in paragraph.runs] for cell in row.cells]
        yield "row " + "|".join(" ".join(run.text + marks(run.font) for run in cell) for cell in runs)


def shape_facts(shape: Any, deck: Any) -> Iterator[str]:
    if shape.left + shape.width > deck.slide_width or shape.top + shape.height > deck.slide_height:
        yield f"FAULT {shape.name} leaves the slide"
    kind = shape.shape_type
    needs_description = (MSO_SHAPE_TYPE.CHART, MSO_SHAPE_TYPE.TABLE, MSO_SHAPE_TYPE.PICTURE, MSO_SHAPE_TYPE.GROUP)
    if kind in needs_description and not shape.element.xpath("./*/p:cNvPr/@descr")[0]:
        yield f"FAULT {shape.name} has no alt text"
    if kind == MSO_SHAPE_TYPE.GROUP:
        yield f"group of {len(shape.shapes)}"
        for member in shape.shapes:
            yield from shape_facts(member, deck)
    elif kind == MSO_SHAPE_TYPE.CHART:
        yield from chart_facts(shape.chart)
    elif kind == MSO_SHAPE_TYPE.TABLE:
        yield from table_facts(shape.table)
    elif kind == MSO_SHAPE_TYPE.PICTURE:
        yield f"picture {shape.image.content_type}"
    elif shape.has_text_frame and shape.text_frame.text:
        role = shape.placeholder_format.type.name.lower() if shape.is_placeholder else "text"
        yield f"{role} " + "|".join(paragraph.text for paragraph in shape.text_frame.paragraphs)


def deck_facts(path: str) -> Iterator[str]:
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if name.endswith((".xml", ".rels")):
                part = etree.fromstring(archive.read(name))
                in_graph = {size.getparent(): int(size) for size in part.xpath(SIZES_IN_A_GRAPH)}
                if any(size < 1000 for size in in_graph.values()):
                    yield f"FAULT {name} has a graph with type under 10 pt"
                sizes = [size for size in part.xpath(SIZES_OUTSIDE_THE_FOOTER) if size.getparent() not in in_graph]
                if name.startswith(("ppt/slides/", "ppt/charts/")) and any(int(size) < 1200 for size in sizes):
                    yield f"FAULT {name} has type under 12 pt"
    deck = Presentation(path)
    for slide in deck.slides:
        ids = slide.element.xpath("//p:cNvPr/@id")
        if len(ids) != len(set(ids)):
            yield "FAULT two shapes share an id"
        for shape in slide.shapes:
            yield from shape_facts(shape, deck)


if __name__ == "__main__":
    facts = deck_facts if sys.argv[1].endswith(".pptx") else workbook_facts
    sys.stdout.buffer.write("".join(f"{fact}\n" for fact in facts(sys.argv[1])).encode())
