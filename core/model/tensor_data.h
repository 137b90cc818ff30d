#pragma once

#include "core/model/model_info.h"

/// Between numbers and the bytes of a tensor. Boards and this computer are all little-endian.
namespace npuscope {

std::size_t elementCount(const TensorInfo& tensor);
/// 0 for a type that npuscope cannot convert.
std::size_t elementBytes(const std::string& type);

/// Real numbers, if the tensor is quantised. Empty for a type that cannot be converted.
std::vector<double> decodeTensor(const TensorInfo& tensor, std::string_view bytes);
/// Quantises if the tensor is, and clamps to its type.
std::string encodeTensor(const TensorInfo& tensor, const std::vector<double>& values);

bool looksLikeNpy(std::string_view bytes);

/// The shape of the array in a NumPy file; empty for any other file. Throws BadInput.
std::vector<int> shapeOfNpy(const std::string& name, std::string_view bytes);
/// The shape of `tensor` with its open dimensions sized to hold a NumPy file or raw bytes. Throws BadInput.
std::vector<int> shapeOfTensorFile(const std::string& name, std::string_view bytes, const TensorInfo& tensor);

/// The bytes for `tensor` from a NumPy file or from its raw bytes. Floats are quantised for an integer tensor; integers
/// are stored as they are. Throws BadInput.
std::string readTensorFile(const std::string& name, std::string_view bytes, const TensorInfo& tensor);

} // namespace npuscope
