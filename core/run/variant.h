#pragma once

#include <optional>
#include <string>

namespace npuscope {

/// What else must change before a change to a model can be used, cheapest first.
enum class Needs { Nothing, Application, Retraining };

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
};

} // namespace npuscope
