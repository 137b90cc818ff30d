#pragma once

#include <array>
#include <string_view>

namespace npuscope {

struct OnnxType {
    std::string_view name = "other";
    /// 0 for a type without a fixed size in whole bytes.
    std::size_t bytes = 0;
};

/// By the number that both ONNX files and ONNX Runtime give an element type.
constexpr OnnxType onnxType(int number)
{
    constexpr std::array<OnnxType, 17> types{{{},
                                              {"float32", 4},
                                              {"uint8", 1},
                                              {"int8", 1},
                                              {"uint16", 2},
                                              {"int16", 2},
                                              {"int32", 4},
                                              {"int64", 8},
                                              {"string", 0},
                                              {"bool", 1},
                                              {"float16", 2},
                                              {"float64", 8},
                                              {"uint32", 4},
                                              {"uint64", 8},
                                              {"complex64", 8},
                                              {"complex128", 16},
                                              {"bfloat16", 2}}};
    return static_cast<std::size_t>(number) < types.size() ? types[number] : OnnxType{};
}

} // namespace npuscope
