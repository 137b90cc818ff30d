#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// All of a model's operators of one type.
struct OperatorType {
    std::string type;
    /// In the source model, or without one the layers of that type.
    std::size_t count = 0;
    /// Where its heaviest layer runs.
    Placement placement = Placement::Cpu;
    /// The sums of its layers' times, shares, cycles and MACs.
    Metrics metrics;
    /// Its parts of `Result::layers`, heaviest first.
    std::vector<int> layers;
    /// In % of the model's arithmetic. An operator without MACs counts one operation for each value that it writes.
    Value arithmeticShare = Value::unavailable("the model's shapes are not known");
    /// It stands for partitions that were not looked into.
    bool isPartition = false;

    /// "23 × PRELU"
    std::string label() const { return count > 1 ? std::to_string(count) + " × " + type : type; }
};

/// The types that have a time, heaviest first. What they leave of the model belongs to no type.
std::vector<OperatorType> operatorTypesOf(const Result& result);

/// Empty for a type that has no time.
std::vector<int> layersOfType(const Result& result, const std::string& type);

/// It takes a good part of the model, and several times what its arithmetic warrants.
bool isCostly(const OperatorType& type, const Result& result);

/// The operations that most of the type's layers become, if those are several, as in "Minimum, Mul, Relu, Add".
std::vector<std::string> operationsOf(const OperatorType& type, const Result& result);

/// "PRELU takes over half of face_landmark_ptq"
std::string describeShareOf(const OperatorType& type, const Result& result);

/// The largest fact about where the model's time goes, as a sentence without its full stop. Its name without layers.
std::string layersHeadline(const Result& result);

} // namespace npuscope
