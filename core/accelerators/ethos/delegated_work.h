#pragma once

#include "core/accelerators/ethos/delegate_text.h"
#include "core/analysis/result.h"

/// NXP's delegate takes more than a compiled file's `ethos-u` operators: what Vela left to the CPU but the delegate
/// thinks fit for the NPU, it compiles itself while loading. Its readings carry no label that tells the two apart.
namespace npuscope {

/// What one of an inference's readings is of.
struct NpuJob {
    /// Among the model's partitions; unset for what the delegate compiled.
    std::optional<std::size_t> partition;
    /// The model's operators behind it.
    std::vector<int> operators;
};

struct DelegatedWork {
    /// How many operators the delegate took beyond the file's partitions.
    int extraOperators = 0;
    /// In the order of the readings. Empty without a compiled model, and if the extra operators cannot be told.
    std::vector<NpuJob> jobs;

    /// The operators that the delegate compiled, as far as they are known.
    std::vector<int> compiledByDelegate() const;
};

DelegatedWork delegatedWorkOf(const Run& run);
/// For a log, if `model` were its compiled model.
DelegatedWork delegatedWorkOf(const Run& run, const ModelInfo& model);

/// Where the delegate's own line does not match the file, says so, and withholds what sets the file's figures against
/// the counted cycles.
void compareDelegationWithFile(Result& result, const Run& run);

} // namespace npuscope
