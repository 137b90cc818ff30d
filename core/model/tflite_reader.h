#pragma once

#include "core/model/model_info.h"

namespace npuscope {

bool looksLikeTfLite(std::string_view bytes);

/// Verifies and describes a `.tflite` file. Throws BadInput for anything else, or a damaged one. It describes
/// the subgraph of `signature` if the file has one of that name, and otherwise the main one.
ModelInfo readTfLite(std::string_view bytes, const std::string& fileName, const std::string& signature = {});

} // namespace npuscope
