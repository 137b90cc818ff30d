#pragma once

#include "core/run/supplied_facts.h"

namespace npuscope {

/// The kind and rate of the inputs that the flows of an edgeai-gst-apps config use. Throws BadInput.
SuppliedFacts readEdgeAiSource(const std::string& name, const std::string& text);

} // namespace npuscope
