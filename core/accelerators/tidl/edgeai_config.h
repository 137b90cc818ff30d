#pragma once

#include "core/run/stated.h"

namespace npuscope {

/// The kind and rate of the inputs that the flows of an edgeai-gst-apps config use. Throws BadInput.
Stated readEdgeAiSource(const std::string& name, const std::string& text);

} // namespace npuscope
