#pragma once

#include "core/events/event.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace npuscope {

/// What else must change before a change to a model can be used, cheapest first.
enum class Needs { Nothing, Application, Retraining };

/// "nothing", "application" or "retraining".
std::string_view needsName(Needs needs);

/// The kinds of change, as `tune --try` takes them. They are a contract with scripts.
namespace variant_id {

constexpr const char* int8Io = "int8-io";
constexpr const char* keepOutputs = "keep-outputs";
constexpr const char* activation = "activation";
constexpr const char* inputSize = "input-size";
constexpr const char* otherCompiler = "vela-core";
constexpr const char* combined = "combined";
inline constexpr std::array all{int8Io, keepOutputs, activation, inputSize, otherCompiler, combined};

} // namespace variant_id

/// An input or output that was float, and that the application must now convert itself.
struct QuantisedEdge {
    bool isInput = false;
    /// Among the variant's inputs or outputs.
    int index = 0;
    std::string name;
    std::string type;
    double scale = 0;
    int zeroPoint = 0;
};

/// Marks the run of a model that was made from another by one change.
struct Variant {
    /// As `tune --try` takes it, such as "int8-io".
    std::string id;
    /// In a few words, such as "PRELU as fused ReLU".
    std::string change;
    Needs needs = Needs::Nothing;
    /// The name of the model that it was made from, and the id of the run that it is priced against.
    std::string model;
    std::string originalRun;
    /// Unset where the outputs were not compared, as for a variant that is for timing only.
    std::optional<bool> areOutputsEqual;
    /// A sentence on how they were compared, or on why not.
    std::string outputCheck;
    /// The hash of the file that it was made from, and its own.
    std::string originalHash;
    std::string hash;
    /// The name of its file among the variants' files, which for another compiler is a copy of the original.
    std::string fileName;
    /// The activation that it replaces, if it does.
    std::string replaced;
    std::vector<std::string> droppedOutputs;
    std::vector<QuantisedEdge> quantisedEdges;

    /// The change, and "(timing only)" if it needs retraining.
    std::string label() const;
    /// The model and the label.
    std::string runName() const { return model + ": " + label(); }
};

/// A later one replaces an earlier one whole.
Event toEvent(const Variant& variant);
Variant variantFromEvent(const Event& event);

/// A change that was asked for and could not be made. The original's run keeps these.
struct RefusedChange {
    std::string id;
    /// Empty where no change of that kind could be made.
    std::string change;
    std::string reason;
};

Event toEvent(const RefusedChange& refused);
RefusedChange refusedChangeFromEvent(const Event& event);

} // namespace npuscope
