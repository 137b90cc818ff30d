#pragma once

#include "core/writers/office/backdrop.h"
#include "core/writers/office/template_theme.h"

namespace npuscope::office {

/// The layout's background and artwork, and its master's, painted well enough to tell what text would lie on.
Backdrop backdropOf(TemplateArchive& archive, const LayoutSource& source, const Box& slide,
                    const PictureDecoder& decode);

} // namespace npuscope::office
