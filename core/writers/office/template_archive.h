#pragma once

#include "core/events/failure.h"

#include <pugixml.hpp>

#include <map>
#include <memory>
#include <vector>

struct zip;

namespace npuscope::office {

struct Relationship {
    /// The last word of its type.
    std::string kind;
    /// A part's name; empty for anything outside the file.
    std::string target;
};

/// By their ids.
using Relationships = std::map<std::string, Relationship>;

/// The parts of a presentation that someone else made. Only those asked for are unpacked. All methods throw BadInput.
class TemplateArchive {
public:
    /// `bytes` must outlive it.
    TemplateArchive(const std::string& bytes, std::string name);

    const std::string& presentationName() const { return m_presentationName; }
    bool has(const std::string& part) const;
    const std::string& bytesOf(const std::string& part);
    /// The root element, which must be called `root`. Names have the prefixes p, a and r, whatever the file's were.
    pugi::xml_node xmlOf(const std::string& part, std::string_view root);
    const Relationships& relationshipsOf(const std::string& part);
    /// The part that an id, or the first relationship of a kind, leads to; empty if there is none.
    std::string targetOf(const std::string& part, const std::string& id);
    std::string firstTargetOf(const std::string& part, std::string_view kind);

    BadInput refusal(const std::string& reason, const std::string& remedy) const;
    BadInput damage(const std::string& detail) const;

private:
    void checkKind();

    std::string m_name;
    std::unique_ptr<zip, void (*)(zip*)> m_zip;
    std::string m_presentationName;
    std::size_t m_unpackedBytes = 0;
    std::size_t m_xmlBytes = 0;
    std::map<std::string, std::string> m_bytes;
    std::map<std::string, pugi::xml_document> m_documents;
    std::map<std::string, Relationships> m_relationships;
};

/// `root` and all elements below it, parents first.
std::vector<pugi::xml_node> elementsOf(pugi::xml_node root);
/// Without a declaration.
std::string xmlText(pugi::xml_node node);

inline bool isNamed(pugi::xml_node node, std::string_view name)
{
    return node.name() == name;
}

} // namespace npuscope::office
