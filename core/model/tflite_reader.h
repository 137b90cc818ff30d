#pragma once

#include "core/model/model_info.h"

namespace npuscope {

bool looksLikeTfLite(std::string_view bytes);

/// Verifies and describes a `.tflite` file. Throws BadInput for anything else, or a damaged one.
ModelInfo readTfLite(std::string_view bytes, const std::string& fileName);

} // namespace npuscope
