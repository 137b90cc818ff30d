#pragma once

#include <string>
#include <string_view>

namespace npuscope {

/// A layer's name for a sentence. Converters name a fused layer after all its operators, each with its whole path; of a
/// long name, this keeps the end of the first.
std::string briefLayerName(std::string_view name);

} // namespace npuscope
