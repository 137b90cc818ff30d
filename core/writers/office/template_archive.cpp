#include "core/writers/office/template_archive.h"

#include "core/events/limits.h"
#include "core/text/strings.h"

#include <QUrl>
#include <QXmlStreamReader>

#include <fmt/format.h>
#include <zip.h>

#include <filesystem>
#include <sstream>

namespace npuscope::office {
namespace {

constexpr std::size_t mostUnpackedBytes = 256 * limits::mebibyte;
constexpr std::size_t mostXmlBytes = 48 * limits::mebibyte;
constexpr std::size_t mostTemplateParts = 4000;
constexpr auto saveAsTemplate = "Open it in PowerPoint or LibreOffice, and save it as .potx or .pptx.";
constexpr auto saveWithoutPassword = "Save a copy without the password or the sensitivity label, and use that.";
constexpr auto saveSmaller = "Save a copy with fewer masters and smaller pictures.";

zip* openZip(const std::string& bytes)
{
    auto* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    auto* archive = source ? zip_open_from_source(source, ZIP_RDONLY, nullptr) : nullptr;
    if (!archive)
        zip_source_free(source);
    return archive;
}

/// pugixml takes much that PowerPoint would not, and the part is to be copied into the deck.
bool isSoundXml(const std::string& bytes)
{
    QXmlStreamReader reader(QByteArray::fromStdString(bytes));
    std::size_t depth = 0;
    while (!reader.atEnd()) {
        const auto token = reader.readNext();
        if (token == QXmlStreamReader::EndElement)
            --depth;
        if (token == QXmlStreamReader::DTD || (token == QXmlStreamReader::StartElement && ++depth > limits::nesting))
            return false;
    }
    return !reader.hasError();
}

void useUsualPrefixes(pugi::xml_node root)
{
    static const std::map<std::string, std::string> usual{
        {"http://schemas.openxmlformats.org/presentationml/2006/main", "p"},
        {"http://schemas.openxmlformats.org/drawingml/2006/main", "a"},
        {"http://schemas.openxmlformats.org/officeDocument/2006/relationships", "r"}};
    std::map<std::string, std::string> renamed;
    const auto rename = [&](auto named) {
        const std::string name = named.name();
        const auto colon = name.find(':');
        const bool hasPrefix = colon != std::string::npos;
        if (const auto found = renamed.find(hasPrefix ? name.substr(0, colon) : ""); found != renamed.end())
            named.set_name(fmt::format("{}:{}", found->second, hasPrefix ? name.substr(colon + 1) : name).c_str());
    };
    for (const auto element : elementsOf(root)) {
        for (const auto attribute : element.attributes()) {
            const std::string_view name = attribute.name();
            if (!name.starts_with("xmlns"))
                continue;
            const std::string prefix(after(name, ":").value_or(""));
            if (const auto found = usual.find(attribute.value()); found != usual.end() && found->second != prefix)
                renamed[prefix] = found->second;
        }
        if (renamed.empty())
            continue;
        rename(element);
        for (const auto attribute : element.attributes()) {
            if (contains(attribute.name(), ":"))
                rename(attribute);
        }
    }
    for (const auto& [uri, prefix] : usual) {
        if (const auto name = "xmlns:" + prefix; !root.attribute(name.c_str()))
            root.append_attribute(name.c_str()) = uri.c_str();
    }
}

} // namespace

TemplateArchive::TemplateArchive(const std::string& bytes, std::string name)
    : m_name(std::move(name))
    , m_zip(openZip(bytes), zip_discard)
{
    using namespace std::string_view_literals;
    // Both are compound files, whose streams are named in UTF-16.
    if (bytes.starts_with("\xD0\xCF\x11\xE0")) {
        if (contains(bytes, "E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k"sv))
            throw refusal("it is encrypted", saveWithoutPassword);
        throw refusal("it is in the old binary format of .ppt and .pot", saveAsTemplate);
    }
    if (!m_zip && bytes.starts_with("PK"))
        throw damage("it is cut short");
    if (!m_zip)
        throw refusal("it is no PowerPoint file", "Choose a .potx or .pptx file.");
    checkKind();
}

void TemplateArchive::checkKind()
{
    if (has("mimetype"))
        throw refusal("it is an OpenDocument file", saveAsTemplate);
    if (!has("[Content_Types].xml"))
        throw refusal("it is a ZIP archive, but no PowerPoint file", "Choose a .potx or .pptx file.");
    m_presentationName = firstTargetOf("", "officeDocument");
    if (m_presentationName.empty())
        throw damage("it names no main part");
    if (contains(bytesOf("_rels/.rels"), "purl.oclc.org/ooxml"))
        throw refusal("it is in the Strict Open XML format", "Save it as an ordinary .potx or .pptx.");
    for (const auto entry : xmlOf("[Content_Types].xml", "Types").children()) {
        const std::string_view type = entry.attribute("ContentType").value();
        if (contains(type, "macroEnabled.main"))
            throw refusal("it is a file with macros", "Save it as .potx or .pptx, which leaves them out.");
    }
    if (!contains(bytesOf("[Content_Types].xml"), "presentationml."))
        throw refusal("it is an Office file, but no presentation", "Choose a .potx or .pptx file.");
}

bool TemplateArchive::has(const std::string& part) const
{
    return zip_name_locate(m_zip.get(), part.c_str(), ZIP_FL_NOCASE) >= 0;
}

const std::string& TemplateArchive::bytesOf(const std::string& part)
{
    if (const auto known = m_bytes.find(part); known != m_bytes.end())
        return known->second;
    zip_stat_t status;
    if (zip_stat(m_zip.get(), part.c_str(), ZIP_FL_NOCASE, &status) != 0)
        throw damage(part.empty() ? "a part is missing" : part + " is missing");
    if (status.encryption_method != ZIP_EM_NONE)
        throw refusal("it is encrypted", saveWithoutPassword);
    if (status.size > mostUnpackedBytes - m_unpackedBytes || m_bytes.size() >= mostTemplateParts)
        throw refusal("it unpacks to more than a template can need", saveSmaller);
    m_unpackedBytes += status.size;
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(m_zip.get(), status.index, 0),
                                                                  zip_fclose);
    std::string bytes(status.size, '\0');
    // Reading past the end checks the checksum, and that the stated size was true.
    char beyond = 0;
    if (!file || zip_fread(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes)
        || zip_fread(file.get(), &beyond, 1) != 0)
        throw damage(part + " cannot be unpacked");
    return m_bytes[part] = std::move(bytes);
}

pugi::xml_node TemplateArchive::xmlOf(const std::string& part, std::string_view root)
{
    auto& document = m_documents[part];
    if (!document.document_element()) {
        const auto& bytes = bytesOf(part);
        m_xmlBytes += bytes.size();
        if (m_xmlBytes > mostXmlBytes)
            throw refusal("it unpacks to more than a template can need", saveSmaller);
        if (!isSoundXml(bytes)
            || !document.load_buffer(bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_ws_pcdata_single))
            throw damage(part + " is not sound XML");
        useUsualPrefixes(document.document_element());
    }
    const std::string_view name = document.document_element().name();
    if (name != root && after(name, ":") != root)
        throw damage(part + " holds something else than it should");
    return document.document_element();
}

const Relationships& TemplateArchive::relationshipsOf(const std::string& part)
{
    const auto [entry, isNew] = m_relationships.try_emplace(part);
    const std::filesystem::path path(part);
    const auto list = (path.parent_path() / "_rels" / path.filename()).string() + ".rels";
    if (!isNew || !has(list))
        return entry->second;
    for (const auto link : xmlOf(list, "Relationships").children()) {
        const std::string type = link.attribute("Type").value();
        const auto target = QUrl::fromPercentEncoding(link.attribute("Target").value()).toStdString();
        const bool isOutside = link.attribute("TargetMode").value() == std::string_view("External");
        entry->second[link.attribute("Id").value()] = {
            type.substr(type.rfind('/') + 1),
            isOutside ? "" : (path.parent_path() / target).lexically_normal().relative_path().string()};
    }
    return entry->second;
}

std::string TemplateArchive::targetOf(const std::string& part, const std::string& id)
{
    const auto& links = relationshipsOf(part);
    const auto found = links.find(id);
    return found == links.end() ? "" : found->second.target;
}

std::string TemplateArchive::firstTargetOf(const std::string& part, std::string_view kind)
{
    for (const auto& [id, link] : relationshipsOf(part)) {
        if (link.kind == kind)
            return link.target;
    }
    return {};
}

BadInput TemplateArchive::refusal(const std::string& reason, const std::string& remedy) const
{
    return {"bad-template", printable(fmt::format("{} cannot be used as a template: {}.", m_name, reason)), remedy};
}

BadInput TemplateArchive::damage(const std::string& detail) const
{
    return refusal("it is damaged (" + detail + ")",
                   "Get a fresh copy, or let PowerPoint repair it and save it again.");
}

std::vector<pugi::xml_node> elementsOf(pugi::xml_node root)
{
    std::vector<pugi::xml_node> elements;
    for (auto node = root; node;) {
        if (node.type() == pugi::node_element)
            elements.push_back(node);
        if (node.first_child()) {
            node = node.first_child();
            continue;
        }
        while (node != root && !node.next_sibling())
            node = node.parent();
        node = node == root ? pugi::xml_node() : node.next_sibling();
    }
    return elements;
}

std::string xmlText(pugi::xml_node node)
{
    std::ostringstream text;
    node.print(text, "", pugi::format_raw, pugi::encoding_utf8);
    return text.str();
}

} // namespace npuscope::office
