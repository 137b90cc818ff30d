#include "core/writers/office/presentation.h"

#include "core/text/strings.h"
#include "core/writers/office/master.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope::office {
namespace {

std::string slidePartName(std::size_t number)
{
    return fmt::format("ppt/slides/slide{}.xml", number);
}

bool hasNotes(const FinishedSlide& slide)
{
    return !trimmed(slide.notes).empty();
}

/// The slide, its chart with its workbook or its picture, and its notes.
void addSlideParts(std::vector<Part>& parts, const FinishedSlide& slide, std::size_t number)
{
    std::vector<Link> links{{"slideLayout", slide.layout->partName}};
    const auto& attachment = slide.attachment;
    if (!attachment.workbook.empty()) {
        const auto workbook = fmt::format("ppt/embeddings/Microsoft_Excel_Sheet{}.xlsx", number);
        parts.push_back({workbook, officeType("spreadsheetml.sheet"), attachment.workbook});
        parts.push_back({fmt::format("ppt/charts/chart{}.xml", number),
                         officeType("drawingml.chart+xml"),
                         attachment.bytes,
                         {{"package", workbook}}});
        links.push_back({"chart", parts.back().name});
    } else if (!attachment.bytes.empty()) {
        parts.push_back({fmt::format("ppt/media/image{}.png", number), "image/png", attachment.bytes});
        links.push_back({"image", parts.back().name});
    }
    if (hasNotes(slide)) {
        parts.push_back({fmt::format("ppt/notesSlides/notesSlide{}.xml", number),
                         officeType("presentationml.notesSlide+xml"),
                         rootXml("notes", "", "<p:cSld>" + shapeTree(notesShapes(slide.notes)) + "</p:cSld>"),
                         {{"notesMaster", notesMasterName}, {"slide", slidePartName(number)}}});
        links.push_back({"notesSlide", parts.back().name});
    }
    parts.push_back({slidePartName(number), officeType("presentationml.slide+xml"),
                     rootXml("sld", "",
                             fmt::format("<p:cSld>{}</p:cSld><p:clrMapOvr>{}</p:clrMapOvr>", shapeTree(slide.shapes),
                                         slide.layout->colourMapping)),
                     links});
}

Part presentationPart(const DeckTemplate& deck, std::size_t slideCount, bool withNotes)
{
    std::vector<Link> links;
    std::string lists = "<p:sldMasterIdLst>";
    for (const auto& part : deck.parts) {
        if (part.type != officeType("presentationml.slideMaster+xml"))
            continue;
        lists += fmt::format(R"(<p:sldMasterId id="{}" r:id="rId{}"/>)",
                             firstMasterId + std::ssize(links) * idsPerMaster, links.size() + 1);
        links.push_back({"slideMaster", part.name});
    }
    lists += "</p:sldMasterIdLst>";
    if (withNotes) {
        links.push_back({"notesMaster", notesMasterName});
        lists +=
            fmt::format(R"(<p:notesMasterIdLst><p:notesMasterId r:id="rId{}"/></p:notesMasterIdLst>)", links.size());
    }
    lists += "<p:sldIdLst>";
    for (std::size_t number = 1; number <= slideCount; ++number) {
        links.push_back({"slide", slidePartName(number)});
        lists += fmt::format(R"(<p:sldId id="{}" r:id="rId{}"/>)", 255 + number, links.size());
    }
    links.push_back({"theme", "ppt/theme/theme1.xml"});
    links.push_back({"presProps", "ppt/presProps.xml"});
    return {"ppt/presentation.xml", officeType("presentationml.presentation.main+xml"),
            rootXml("presentation", "",
                    fmt::format(R"({}</p:sldIdLst><p:sldSz cx="{}" cy="{}"/><p:notesSz cx="6858000" cy="9144000"/>{})",
                                lists, deck.width, deck.height, deck.textStyle)),
            links};
}

} // namespace

std::string presentationOf(const std::vector<FinishedSlide>& slides, const DeckTemplate& deck)
{
    const bool withNotes = std::ranges::any_of(slides, hasNotes);
    std::vector<Part> parts{
        presentationPart(deck, slides.size(), withNotes),
        {"ppt/presProps.xml", officeType("presentationml.presProps+xml"), rootXml("presentationPr", "", "")}};
    parts.insert(parts.end(), deck.parts.begin(), deck.parts.end());
    if (withNotes)
        std::ranges::move(notesMasterParts(), std::back_inserter(parts));
    for (std::size_t index = 0; index < slides.size(); ++index)
        addSlideParts(parts, slides[index], index + 1);
    return packaged(parts);
}

} // namespace npuscope::office
