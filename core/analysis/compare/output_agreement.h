#pragma once

#include "core/run/experiment.h"

namespace npuscope {

/// How alike two runs' outputs are for the same inputs. With several outputs, an input's figure is that of the worst.
struct OutputAgreement {
    enum class State { NoInput, InputsDiffer, SizesDiffer, NotFinite, Compared };

    State state = State::NoInput;
    /// The rest holds only when compared. These three are the worst over the inputs.
    double cosine = 1;
    double largestDifference = 0;
    bool sameTop = true;

    /// Those that both runs got through, of those that they were given.
    std::size_t inputs = 0;
    std::size_t inputsGiven = 0;
    std::size_t inputsWithSameTop = 0;
    /// The one with the lowest cosine, or the first whose outputs are not finite.
    std::string worstInput;
    double meanCosine = 1;
    /// In dB, and infinite for identical outputs. The mean is that of the noise's share of the power.
    double worstSignalToNoise = 0;
    double meanSignalToNoise = 0;

    double sameTopPercent() const { return 100 * static_cast<double>(inputsWithSameTop) / static_cast<double>(inputs); }
};

/// All but the top-1 is taken over the recorded samples of each output.
OutputAgreement agreementOf(const RecordedOutputs& baseline, const RecordedOutputs& candidate);

/// A few words, for a table's cell.
std::string briefAgreement(const OutputAgreement& agreement);
/// For the cells of a folder's inputs: the worst and the mean, and "48 of 50".
std::string briefCosines(const OutputAgreement& agreement);
std::string briefSignalToNoise(const OutputAgreement& agreement);
std::string briefTopAgreement(const OutputAgreement& agreement);
/// A sentence.
std::string describeAgreement(const OutputAgreement& agreement);

} // namespace npuscope
