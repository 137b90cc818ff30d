"""Writes a company's template with python-pptx: write_template.py FILE [TRAIT...].

Each has a logo that reaches into the title's and the body's boxes, layouts with German names in an unusual order, and
a slide with notes and a picture of its own. The traits are:

wide                      16:9 instead of 4:3
dark                      a dark theme, through the colour map
blue, gradient, picture   backgrounds that the theme's colours know nothing of
confidential              standing text in the footer
linked                    a hyperlink, a linked picture and an embedded object on the master
"""

import copy
import io
import re
import sys
import zipfile
from typing import Any

from PIL import Image
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.util import Pt

LINKS = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
ACCENTS = ["7A1FA2", "7B22A5", "00A3A1", "FFFFFF", "F2B705", "101820"]


def png(image: Image.Image) -> io.BytesIO:
    file = io.BytesIO()
    image.save(file, "PNG")
    file.seek(0)
    return file


def move_to_master(shape: Any, slide: Any, master: Any) -> Any:
    element = shape.element
    for node in element.iter():
        for name, value in node.attrib.items():
            if name.startswith(LINKS):
                link = slide.part.rels[value]
                target = link.target_ref if link.is_external else link.target_part
                node.set(name, master.part.relate_to(target, link.reltype, link.is_external))
    master.shapes.element.append(element)
    return element


def widen(deck: Any) -> None:
    deck.slide_width = Pt(960)
    for page in [deck.slide_master, *deck.slide_layouts]:
        for node in page.element.xpath("//a:off | //a:xfrm/a:ext"):
            name = "x" if "x" in node.attrib else "cx"
            node.set(name, str(int(node.get(name)) * 4 // 3))


def set_background(deck: Any, slide: Any, traits: list[str]) -> None:
    master = deck.slide_master
    if "dark" in traits:
        master.element.find("{*}clrMap").attrib.update({"bg1": "dk1", "tx1": "lt1", "bg2": "dk2", "tx2": "lt2"})
    if "blue" in traits:
        master.background.fill.solid()
        master.background.fill.fore_color.rgb = RGBColor(0x00, 0x72, 0xB2)
    if "gradient" in traits:
        master.background.fill.gradient()
        for stop, colour in zip(master.background.fill.gradient_stops, ["001030", "F0F4FF"], strict=True):
            stop.color.rgb = RGBColor.from_string(colour)
    if "picture" in traits:
        night = Image.linear_gradient("L").point(lambda level: level // 6).convert("RGB")
        picture = slide.shapes.add_picture(png(night), 0, 0, deck.slide_width, deck.slide_height)
        master.shapes.element.insert(2, move_to_master(picture, slide, master))


def add_links(slide: Any, master: Any, logo: Any) -> None:
    button = slide.shapes.add_shape(1, 0, 0, Pt(8), Pt(8))
    button.click_action.hyperlink.address = "https://outside.invalid/page"
    move_to_master(button, slide, master)
    move_to_master(slide.shapes.add_ole_object(io.BytesIO(b"SECRET"), "Package", 0, 0, Pt(8), Pt(8)), slide, master)
    linked = copy.deepcopy(logo)
    blip = linked.find(".//{*}blip")
    blip.attrib.clear()
    blip.set(LINKS + "link", master.part.relate_to("https://outside.invalid/a.png", RELATIONSHIP_TYPE.IMAGE, True))
    master.shapes.element.append(linked)


def branded(theme: bytes) -> bytes:
    text = theme.decode().replace('<a:latin typeface="Calibri"/>', '<a:latin typeface="Verdana"/>')
    for number, colour in enumerate(ACCENTS, 1):
        text = re.sub(f'(<a:accent{number}>\\s*<a:srgbClr val=")\\w+', f"\\g<1>{colour}", text)
    return text.encode()


def write(path: str, traits: list[str]) -> None:
    deck = Presentation()
    master = deck.slide_master
    if "wide" in traits:
        widen(deck)
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "SECRET title"
    slide.notes_slide.notes_text_frame.text = "SECRET notes"
    slide.shapes.add_picture(io.BytesIO(png(Image.new("RGB", (9, 9))).read() + b"SECRET"), 0, 0)
    set_background(deck, slide, traits)
    badge = png(Image.new("RGB", (40, 40), "#E4002B"))
    logo = move_to_master(slide.shapes.add_picture(badge, deck.slide_width - Pt(90), Pt(70), Pt(70)), slide, master)
    logo.find(".//{*}cNvPr").set("name", "Logo")
    if "linked" in traits:
        add_links(slide, master, logo)
    order = master.element.find("{*}sldLayoutIdLst")
    order[:] = reversed(order)
    for number, layout in enumerate(deck.slide_layouts):
        layout.name = f"Folie {number}"
        for placeholder in layout.placeholders:
            if "confidential" in traits and placeholder.element.xpath(".//p:ph[@type='ftr']"):
                placeholder.text = "Vertraulich"

    saved = io.BytesIO()
    deck.save(saved)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            content = source.read(name)
            if name.startswith("ppt/theme/"):
                content = branded(content)
            if name == "[Content_Types].xml" and path.endswith(".potx"):
                content = content.replace(b"presentation.main", b"template.main")
            target.writestr(name, content)


if __name__ == "__main__":
    write(sys.argv[1], sys.argv[2:])
