"""Prints what python-pptx or openpyxl finds in a deck or a workbook, one fact on each line.

With "--look" after a deck's name, it also tells of the deck's size, layouts, theme and colours.
A line that starts with "FAULT" tells of something that no file of ours may have.
"""

import io
import math
import posixpath
import sys
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl
from lxml import etree
from pptx import Presentation
from pptx.enum.shapes import MSO_SHAPE_TYPE

SIZES_OUTSIDE_THE_FOOTER = "//*[local-name() != 'ph'][not(ancestor::*[*/*/*[@type='ftr' or @type='sldNum']])]/@sz"
SIZES_IN_A_GRAPH = "//*[local-name() = 'grpSp'][*/*[starts-with(@name, 'Graph ')]]//@sz"
REFERENCES = "//@*[namespace-uri() = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships']"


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
        yield f"{role} " + "|".join(one.text.replace("\xa0", " ") for one in shape.text_frame.paragraphs)


def package_faults(archive: zipfile.ZipFile, smallest_type: int) -> Iterator[str]:
    names = archive.namelist()
    typed = etree.fromstring(archive.read("[Content_Types].xml")).xpath("//@PartName")
    if sorted(typed) != sorted(f"/{name}" for name in set(names) if not name.endswith((".rels", "].xml"))):
        yield "FAULT the parts are not those that have a type"
    page_ids = []
    for name in names:
        if b"SECRET" in archive.read(name):
            yield f"FAULT {name} has something of a template's slides"
        if not name.endswith(".xml"):
            continue
        root = etree.fromstring(archive.read(name))
        page_ids += root.xpath("//*[local-name() = 'sldMasterId' or local-name() = 'sldLayoutId']/@id")
        in_graph = {size.getparent(): int(size) for size in root.xpath(SIZES_IN_A_GRAPH)}
        if any(size < 1000 for size in in_graph.values()):
            yield f"FAULT {name} has a graph with type under 10 pt"
        sizes = [size for size in root.xpath(SIZES_OUTSIDE_THE_FOOTER) if size.getparent() not in in_graph]
        if name.startswith(("ppt/slides/", "ppt/charts/")) and any(int(size) < smallest_type for size in sizes):
            yield f"FAULT {name} has type under {smallest_type // 100} pt"
        folder, file = posixpath.split(name)
        listing = f"{folder}/_rels/{file}.rels"
        links = list(etree.fromstring(archive.read(listing))) if listing in names else []
        for link in links:
            if posixpath.normpath(posixpath.join(folder, link.get("Target"))) not in names:
                yield f"FAULT {name} links to {link.get('Target')}"
        if set(root.xpath(REFERENCES)) - {link.get("Id") for link in links} - {""}:
            yield f"FAULT {name} uses a link that it lacks"
    if len(page_ids) != len(set(page_ids)):
        yield "FAULT two masters or layouts share an id"


def overlap(one: Any, other: Any) -> bool:
    across = one.left < other.left + other.width and other.left < one.left + one.width
    return bool(across and one.top < other.top + other.height and other.top < one.top + one.height)


def layout_faults(slide: Any) -> Iterator[str]:
    layout = slide.slide_layout
    offered = {(holder.placeholder_format.idx, holder.placeholder_format.type) for holder in layout.placeholders}
    for holder in slide.placeholders:
        if (holder.placeholder_format.idx, holder.placeholder_format.type) not in offered:
            yield f"FAULT {holder.name} is not on the layout"
    for logo in layout.slide_master.shapes:
        for shape in slide.shapes:
            if logo.name == "Logo" and overlap(logo, shape):
                yield f"FAULT {shape.name} covers the logo"


def look_facts(deck: Any) -> Iterator[str]:
    yield f"size {deck.slide_width.pt:.0f} x {deck.slide_height.pt:.0f}"
    for shape in deck.slide_master.shapes:
        if shape.shape_type == MSO_SHAPE_TYPE.PICTURE:
            yield f"artwork {shape.name} {shape.image.content_type}"
    for slide in deck.slides:
        yield f"layout {slide.slide_layout.element.get('type')}"
        yield "typefaces " + " ".join(sorted(set(slide.element.xpath("//a:latin/@typeface"))))
        yield "theme colours " + " ".join(sorted(set(slide.element.xpath("//a:schemeClr/@val"))))
        title = slide.shapes.title
        size = title.text_frame.paragraphs[0].runs[0].font.size
        yield f"heading of {size.pt if size else 0:.0f} pt"
        content = [shape for shape in slide.shapes if not shape.is_placeholder]
        if content:
            yield f"content down to {max(shape.top + shape.height for shape in content) / 12700:.0f}"


def deck_facts(path: str) -> Iterator[str]:
    deck = Presentation(path)
    is_built_in = deck.slide_layouts[0].name == "Title Only"
    with zipfile.ZipFile(path) as archive:
        yield from package_faults(archive, 1200 if is_built_in else 1000)
    for slide in deck.slides:
        ids = slide.element.xpath("//p:cNvPr/@id")
        if len(ids) != len(set(ids)):
            yield "FAULT two shapes share an id"
        yield from layout_faults(slide)
        for shape in slide.shapes:
            yield from shape_facts(shape, deck)
        if slide.has_notes_slide:
            yield "notes " + "|".join(paragraph.text for paragraph in slide.notes_slide.notes_text_frame.paragraphs)
    if "--look" in sys.argv:
        yield from look_facts(deck)


if __name__ == "__main__":
    facts = deck_facts if sys.argv[1].endswith(".pptx") else workbook_facts
    sys.stdout.buffer.write("".join(f"{fact}\n" for fact in facts(sys.argv[1])).encode())
