#include "core/writers/office/template_parts.h"

#include "core/text/strings.h"

#include <fmt/format.h>

#include <filesystem>
#include <set>

namespace npuscope::office {
namespace {

/// Empty for a file that is no picture.
std::string pictureTypeOf(const std::string& extension)
{
    static const std::map<std::string, std::string> types{
        {".png", "png"},  {".jpg", "jpeg"},  {".jpeg", "jpeg"}, {".jfif", "jpeg"}, {".gif", "gif"},    {".bmp", "bmp"},
        {".tif", "tiff"}, {".tiff", "tiff"}, {".emf", "x-emf"}, {".wmf", "x-wmf"}, {".svg", "svg+xml"}};
    const auto found = types.find(extension);
    return found == types.end() ? "" : "image/" + found->second;
}

/// What has to go when `element` loses the part that it refers to.
pugi::xml_node dependentOf(pugi::xml_node element)
{
    auto dependent = element;
    for (auto node = element; node; node = node.parent()) {
        const std::string_view name = node.name();
        if (name == "a:ext" || name == "p:ext")
            return node;
        if (name == "a:blipFill" || name == "a:buBlip" || name == "p:sndAc" || name == "p:graphicFrame")
            dependent = node;
        if (name == "p:blipFill")
            dependent = node.parent();
    }
    return dependent;
}

/// Children go first, since a node is gone with its parent.
void removeElements(pugi::xml_node root, const std::set<pugi::xml_node>& unwanted)
{
    auto elements = elementsOf(root);
    for (; elements.size() > 1; elements.pop_back()) {
        auto element = elements.back();
        if (!unwanted.contains(element))
            continue;
        // The schema wants a fill in some places.
        if (isNamed(element, "a:blipFill"))
            element.parent().insert_child_before("a:noFill", element);
        element.parent().remove_child(element);
    }
}

class MasterCopier {
public:
    explicit MasterCopier(TemplateArchive& archive)
        : m_archive(archive)
    {
    }

    CopiedParts copy(const std::vector<MasterParts>& masters)
    {
        std::size_t layoutCount = 0;
        for (std::size_t index = 0; index < masters.size(); ++index) {
            m_copied.names[masters[index].master] = fmt::format("ppt/slideMasters/slideMaster{}.xml", index + 1);
            for (const auto& layout : masters[index].layouts)
                m_copied.names[layout] = fmt::format("ppt/slideLayouts/slideLayout{}.xml", ++layoutCount);
        }
        for (std::size_t index = 0; index < masters.size(); ++index) {
            const auto& parts = masters[index];
            const auto master = m_copied.names.at(parts.master);
            // PowerPoint wants a theme for each master, even where the template shares one.
            const auto theme = fmt::format("ppt/theme/theme{}.xml", index + 1);
            m_lastId = firstMasterId + static_cast<long long>(index) * idsPerMaster;
            add(parts.master, "p:sldMaster",
                {master, officeType("presentationml.slideMaster+xml"), "", {{"theme", theme}}});
            add(parts.theme, "a:theme", {theme, officeType("theme+xml")});
            for (const auto& layout : parts.layouts)
                add(layout, "p:sldLayout",
                    {m_copied.names.at(layout),
                     officeType("presentationml.slideLayout+xml"),
                     "",
                     {{"slideMaster", master}}});
        }
        return std::move(m_copied);
    }

private:
    void add(const std::string& source, std::string_view rootName, Part part)
    {
        static const std::set<std::string_view> active{"a:hlinkClick", "a:hlinkHover",  "a:hlinkMouseOver",
                                                       "p:controls",   "p:custDataLst", "p:timing"};
        pugi::xml_document document;
        const auto root = document.append_copy(m_archive.xmlOf(source, rootName));
        std::set<pugi::xml_node> unwanted;
        for (auto element : elementsOf(root)) {
            if (active.contains(element.name()))
                unwanted.insert(element);
            if (unwanted.contains(element) || unwanted.contains(element.parent())) {
                unwanted.insert(element);
                continue;
            }
            if (isNamed(element, "p:sldLayoutId")) {
                element.remove_attribute("id");
                element.prepend_attribute("id") = ++m_lastId;
            }
            if (*element.attribute("r:embed").value() != '\0')
                element.remove_attribute("r:link");
            if (!relink(element, source, part))
                unwanted.insert(dependentOf(element));
        }
        removeElements(root, unwanted);
        part.bytes = xmlText(root);
        m_copied.parts.push_back(std::move(part));
    }

    /// Whether all that the element refers to is in the deck.
    bool relink(pugi::xml_node element, const std::string& source, Part& part)
    {
        for (auto attribute : element.attributes()) {
            if (!std::string_view(attribute.name()).starts_with("r:") || *attribute.value() == '\0')
                continue;
            const auto& links = m_archive.relationshipsOf(source);
            const auto link = links.find(attribute.value());
            if (link == links.end())
                throw m_archive.damage(source + " refers to a part that is missing");
            const auto& [kind, target] = link->second;
            const bool isLayout = isNamed(element, "p:sldLayoutId") && m_copied.names.contains(target);
            if (!isLayout && (kind != "image" || !addPicture(target)))
                return false;
            part.links.push_back({isLayout ? "slideLayout" : "image", m_copied.names.at(target)});
            attribute = fmt::format("rId{}", part.links.size()).c_str();
        }
        return true;
    }

    bool addPicture(const std::string& source)
    {
        const auto extension = lowered(std::filesystem::path(source).extension().string());
        const auto type = pictureTypeOf(extension);
        if (type.empty())
            return false;
        const auto name = fmt::format("ppt/media/template{}{}", m_copied.names.size(), extension);
        if (m_copied.names.try_emplace(source, name).second)
            m_copied.parts.push_back({name, type, m_archive.bytesOf(source)});
        return true;
    }

    TemplateArchive& m_archive;
    CopiedParts m_copied;
    long long m_lastId = 0;
};

} // namespace

std::vector<MasterParts> mastersOf(TemplateArchive& archive)
{
    std::set<std::string> seen;
    const auto targetOf = [&](const std::string& part, pugi::xml_node entry) {
        auto target = archive.targetOf(part, entry.attribute("r:id").value());
        if (target.empty())
            throw archive.damage(part + " refers to a part that is missing");
        if (!seen.insert(target).second)
            throw archive.damage(target + " is listed twice");
        return target;
    };
    const auto& presentation = archive.presentationName();
    std::vector<MasterParts> masters;
    for (const auto entry :
         archive.xmlOf(presentation, "p:presentation").child("p:sldMasterIdLst").children("p:sldMasterId")) {
        MasterParts parts{targetOf(presentation, entry)};
        const auto master = archive.xmlOf(parts.master, "p:sldMaster");
        parts.theme = archive.firstTargetOf(parts.master, "theme");
        if (parts.theme.empty() || !master.child("p:clrMap"))
            throw archive.damage(parts.master + " has no theme");
        for (const auto layout : master.child("p:sldLayoutIdLst").children("p:sldLayoutId"))
            parts.layouts.push_back(targetOf(parts.master, layout));
        masters.push_back(std::move(parts));
    }
    return masters;
}

CopiedParts copyMasters(TemplateArchive& archive, const std::vector<MasterParts>& masters)
{
    return MasterCopier(archive).copy(masters);
}

} // namespace npuscope::office
