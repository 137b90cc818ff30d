#pragma once

#include "tests/support/pythons.h"
#include "tests/support/support.h"

#include <protozero/pbf_writer.hpp>

#include <variant>

/// Models of any size, made on the spot.
namespace npuscope::test {

/// A protobuf message of length-delimited and whole-number fields.
inline std::string message(const std::vector<std::pair<std::uint32_t, std::variant<std::string, int>>>& fields)
{
    std::string bytes;
    protozero::pbf_writer writer(bytes);
    for (const auto& [number, value] : fields) {
        if (const auto* text = std::get_if<std::string>(&value))
            writer.add_string(number, *text);
        else
            writer.add_int32(number, std::get<int>(value));
    }
    return bytes;
}

/// An ONNX model of Sigmoid and Tanh in turn, which no optimisation merges. Its nodes are "node0" and so on.
inline std::string onnxChain(int nodes)
{
    const auto tensor = [](int index) { return "t" + std::to_string(index); };
    const auto sixteenFloats = message({{1, message({{1, 1}, {2, message({{1, message({{1, 16}})}})}})}});
    std::string graph;
    for (int index = 0; index < nodes; ++index) {
        const auto node = message({{1, tensor(index)},
                                   {2, tensor(index + 1)},
                                   {3, "node" + std::to_string(index)},
                                   {4, index % 2 == 0 ? "Sigmoid" : "Tanh"}});
        graph += message({{1, node}});
    }
    graph += message({{2, "chain"},
                      {11, message({{1, tensor(0)}, {2, sixteenFloats}})},
                      {12, message({{1, tensor(nodes)}, {2, sixteenFloats}})}});
    return message({{1, 7}, {7, graph}, {8, message({{2, 13}})}});
}

/// Writes a TFLite model that is one chain of int8 convolutions, and returns its path.
inline Path writeTfLiteChain(const Path& file, int layers)
{
    const std::string script = NPUSCOPE_SOURCE "/tests/support/write_chain.py";
    const auto outcome = runProgram({toolsPython, "-B", script, file, std::to_string(layers)});
    if (outcome.status != 0)
        throw std::runtime_error(outcome.errors);
    return file;
}

} // namespace npuscope::test
