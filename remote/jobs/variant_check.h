#pragma once

#include "core/store/model_source.h"
#include "remote/jobs/board.h"
#include "remote/jobs/variant_plan.h"

namespace npuscope {

/// Runs variants beside their original on the same inputs, to see whether their outputs are identical after
/// quantisation. Both run as they would be measured on the board; for an estimate, uncompiled on this computer's CPU.
class VariantCheck {
public:
    /// `model` describes the original. The inputs are the settings' own, and made-up ones.
    VariantCheck(Board& board, ModelSource source, ModelInfo model, RunSettings settings, const JobContext& context);

    /// Sets the variant's `areOutputsEqual` and `outputCheck`. Throws ConnectionLost and Cancelled only.
    void check(PlannedVariant& planned, const Path& file);

private:
    /// The bytes of each input, or each output, of one inference.
    using Tensors = std::vector<std::string>;

    struct Inferences {
        std::vector<Tensors> outputs;
        bool usedDelegate = false;
    };

    std::vector<Tensors> makeInputs(const ModelInfo& variant) const;
    Inferences infer(const ModelSource& source, const RunSettings& settings, const std::vector<Tensors>& inputs);
    void judge(PlannedVariant& planned, const Inferences& own) const;

    Board& m_board;
    const ModelSource m_source;
    const ModelInfo m_model;
    const RunSettings m_settings;
    const JobContext m_context;
    /// The original's inputs at the last check, and what it gave for them.
    std::vector<Tensors> m_inputs;
    Inferences m_original;
};

} // namespace npuscope
