#pragma once

#include "core/writers/office/package.h"
#include "core/writers/office/template_archive.h"

namespace npuscope::office {

struct MasterParts {
    std::string master;
    std::string theme;
    std::vector<std::string> layouts;
};

/// In the presentation's order. Throws BadInput.
std::vector<MasterParts> mastersOf(TemplateArchive& archive);

struct CopiedParts {
    std::vector<Part> parts;
    /// What the deck calls each part of the template.
    std::map<std::string, std::string> names;
};

/// The masters with their layouts, themes and pictures. Whatever else they refer to is left out, together with the
/// markup that needs it: links, actions, embedded objects, sounds and films. Throws BadInput.
CopiedParts copyMasters(TemplateArchive& archive, const std::vector<MasterParts>& masters);

} // namespace npuscope::office
