#pragma once

#include "core/writers/office/deck_template.h"
#include "core/writers/office/page.h"

namespace npuscope::office {

struct FinishedSlide {
    const SlideLayout* layout = nullptr;
    std::string shapes;
    Attachment attachment;
    std::string notes;
};

/// The bytes of the file. Throws Failure.
std::string presentationOf(const std::vector<FinishedSlide>& slides, const DeckTemplate& deck);

} // namespace npuscope::office
