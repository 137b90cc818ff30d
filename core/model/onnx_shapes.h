#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

/// Most exporters state no shapes inside a model. These are ONNX's rules for the operators that vision models use.
namespace npuscope::onnx {

/// A dynamic size is -1. Empty where it is not known.
using Shape = std::vector<int>;

struct Operand {
    Shape shape;
    /// The elements of a short constant list of integers, such as a Reshape's target.
    std::vector<int> values;
};

struct Operator {
    std::string type;
    std::vector<Operand> operands;
    /// Its integer attributes; a single one is a list of one.
    std::map<std::string, std::vector<int>> attributes;
    /// "SAME_UPPER" and the like.
    std::string automaticPadding;

    /// Empty if it has no such thing.
    std::vector<int> attribute(const std::string& name) const;
    Shape shapeOfOperand(std::size_t index) const;
};

Shape inferShape(const Operator& op);
/// A window's size along each spatial axis; empty for an operator without a window.
std::vector<int> kernelOf(const Operator& op);
/// Unset where it multiplies and the shapes do not tell how often.
std::optional<double> macsOf(const Operator& op, const Shape& output);

} // namespace npuscope::onnx
