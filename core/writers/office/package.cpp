#include "core/writers/office/package.h"

#include "core/events/failure.h"
#include "core/run/finding_ids.h"

#include <fmt/format.h>
#include <zip.h>

#include <filesystem>
#include <memory>

namespace npuscope::office {
namespace {

constexpr auto xmlDeclaration = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";

struct ZipEntry {
    std::string name;
    std::string bytes;
};

ZipEntry relationshipsOf(const std::filesystem::path& source, const std::vector<Link>& links)
{
    std::string xml;
    int id = 0;
    for (const auto& link : links)
        xml += fmt::format(R"(<Relationship Id="rId{}" Target="{}" )"
                           R"(Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{}"/>)",
                           ++id, std::filesystem::path(link.target).lexically_relative(source.parent_path()).string(),
                           link.kind);
    return {(source.parent_path() / "_rels" / source.filename()).string() + ".rels",
            fmt::format(R"({}<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">)"
                        "{}</Relationships>",
                        xmlDeclaration, xml)};
}

ZipEntry contentTypesOf(const std::vector<Part>& parts)
{
    std::string overrides;
    for (const auto& part : parts)
        overrides += fmt::format(R"(<Override PartName="/{}" ContentType="{}"/>)", part.name, part.type);
    return {"[Content_Types].xml",
            fmt::format(R"({}<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">)"
                        R"(<Default Extension="rels" )"
                        R"(ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
                        R"(<Default Extension="xml" ContentType="application/xml"/>{}</Types>)",
                        xmlDeclaration, overrides)};
}

std::string zipped(const std::vector<ZipEntry>& entries)
{
    const auto require = [](bool isDone) {
        if (!isDone)
            throw Failure(finding::cannotWrite, "The deck could not be packed.", "Free some memory and try again.");
    };
    const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> buffer(
        zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
    require(buffer != nullptr);
    std::unique_ptr<zip_t, decltype(&zip_discard)> archive(zip_open_from_source(buffer.get(), ZIP_TRUNCATE, nullptr),
                                                           zip_discard);
    require(archive != nullptr);
    zip_source_keep(buffer.get());
    for (const auto& entry : entries) {
        auto* source = zip_source_buffer(archive.get(), entry.bytes.data(), entry.bytes.size(), 0);
        const auto index = zip_file_add(archive.get(), entry.name.c_str(), source, 0);
        if (index < 0)
            zip_source_free(source);
        constexpr int quickLevel = 3;
        require(index >= 0 && zip_set_file_compression(archive.get(), index, ZIP_CM_DEFLATE, quickLevel) == 0);
    }
    require(zip_close(archive.get()) == 0);
    // zip_close() has freed the archive.
    [[maybe_unused]] const auto* closed = archive.release();

    zip_stat_t status;
    require(zip_source_stat(buffer.get(), &status) == 0 && zip_source_open(buffer.get()) == 0);
    std::string bytes(status.size, '\0');
    require(zip_source_read(buffer.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
    return bytes;
}

} // namespace

std::string officeType(const std::string& suffix)
{
    return "application/vnd.openxmlformats-officedocument." + suffix;
}

std::string packaged(const std::vector<Part>& parts)
{
    std::vector entries{contentTypesOf(parts), relationshipsOf("", {{"officeDocument", parts.front().name}})};
    for (const auto& part : parts) {
        entries.push_back({part.name, part.name.ends_with(".xml") ? xmlDeclaration + part.bytes : part.bytes});
        if (!part.links.empty())
            entries.push_back(relationshipsOf(part.name, part.links));
    }
    return zipped(entries);
}

} // namespace npuscope::office
