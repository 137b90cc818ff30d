#pragma once

#include "remote/jobs/backends/backend.h"

namespace npuscope {

/// Which changes the user wants tried.
struct ChangeChoice {
    /// Ids of variants; empty for all.
    std::vector<std::string> ids;
    /// The outputs that the application uses, by their own names or the signature's. A model that has none of them has
    /// each of its outputs priced instead.
    std::vector<std::string> keptOutputs;

    bool wants(std::string_view id) const;
};

struct PlannedVariant {
    /// Without its original's run and the check of its outputs.
    Variant variant;
    /// The rewritten file, and what it holds.
    std::string bytes;
    ModelInfo model;
    /// For each of its outputs, which of the original's it is.
    std::vector<std::size_t> outputSources;
    /// Unset to compile it as the original is.
    std::optional<CompilerChoice> compiler;
};

struct VariantPlan {
    /// A combined one comes last.
    std::vector<PlannedVariant> variants;
    std::vector<RefusedChange> refused;
};

bool isOutputNamed(const TensorInfo& output, const std::string& name);

/// Makes every variant of an uncompiled TFLite model that is wanted and possible, and says why not of the others.
VariantPlan planVariants(const std::string& name, std::string_view bytes, const ModelInfo& model,
                         const ChangeChoice& choice, const std::vector<CompilerChoice>& otherCompilers);

} // namespace npuscope
