#pragma once

#include <string_view>

/// Where TFLite's schema keeps the fields that a rewrite reads or replaces. A layout has a character for every slot of
/// a table: the size of a number in bytes, or 'o' for the offset of a table, vector or string.
namespace npuscope::tflite_slot {

namespace model {
constexpr std::string_view layout = "4ooooooooo";
constexpr int operatorCodes = 1;
constexpr int subgraphs = 2;
constexpr int buffers = 4;
constexpr int metadata = 6;
constexpr int signatures = 7;
} // namespace model

namespace subgraph {
constexpr std::string_view layout = "ooooo4";
constexpr int tensors = 0;
constexpr int inputs = 1;
constexpr int outputs = 2;
constexpr int operators = 3;
} // namespace subgraph

namespace tensor {
constexpr std::string_view layout = "o14oo1oo1o4";
constexpr int shape = 0;
constexpr int type = 1;
constexpr int buffer = 2;
constexpr int name = 3;
constexpr int quantization = 4;
constexpr int shapeSignature = 7;
constexpr int externalBuffer = 10;
} // namespace tensor

namespace quantization {
constexpr int scale = 2;
} // namespace quantization

namespace op {
constexpr std::string_view layout = "4oo1oo1oo881o4";
constexpr int codeIndex = 0;
constexpr int inputs = 1;
constexpr int outputs = 2;
constexpr int optionsKind = 3;
constexpr int options = 4;
constexpr int largeOptionsOffset = 9;
} // namespace op

namespace code {
constexpr std::string_view layout = "1o44";
constexpr int shortCode = 0;
constexpr int customCode = 1;
constexpr int version = 2;
constexpr int builtinCode = 3;
} // namespace code

namespace buffer {
constexpr std::string_view layout = "o88";
constexpr int data = 0;
constexpr int offset = 1;
constexpr int size = 2;
} // namespace buffer

namespace metadata {
constexpr int name = 0;
} // namespace metadata

namespace signature {
constexpr std::string_view layout = "oooo4";
constexpr int inputs = 0;
constexpr int outputs = 1;
constexpr int subgraphIndex = 4;
} // namespace signature

namespace tensor_map {
constexpr std::string_view layout = "o4";
constexpr int tensorIndex = 1;
} // namespace tensor_map

} // namespace npuscope::tflite_slot
