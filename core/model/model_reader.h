#pragma once

#include "core/model/model_info.h"

namespace npuscope {

/// It ends in `.tflite` or `.onnx`.
bool hasModelExtension(std::string_view fileName);
bool looksLikeOnnx(std::string_view bytes);

/// Describes a TFLite or an ONNX file, whichever it is. Throws BadInput for anything else, or a damaged one.
/// `signature` is as for readTfLite().
ModelInfo readModel(std::string_view bytes, const std::string& fileName, const std::string& signature = {});

} // namespace npuscope
