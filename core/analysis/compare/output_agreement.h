#pragma once

#include "core/run/experiment.h"

namespace npuscope {

/// How alike two runs' outputs are for one input. With several outputs, each figure is that of the worst.
struct OutputAgreement {
    enum class State { NoInput, InputsDiffer, SizesDiffer, NotFinite, Compared };

    State state = State::NoInput;
    /// These three hold only when compared. The first two are of the recorded samples.
    double cosine = 1;
    double largestDifference = 0;
    bool sameTop = true;
};

OutputAgreement agreementOf(const RecordedOutputs& baseline, const RecordedOutputs& candidate);

/// A few words, for a table's cell.
std::string briefAgreement(const OutputAgreement& agreement);
/// A sentence.
std::string describeAgreement(const OutputAgreement& agreement);

} // namespace npuscope
