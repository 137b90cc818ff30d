#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// A model's predicted wall time beside the one that a board then took.
struct PredictionCheck {
    ResultPtr measured;
    /// The estimate of the same model. Without one it is `measured`, which has the prediction for its own compilation.
    ResultPtr predicted;

    const Value& measuredTime() const { return measured->metrics[metric::wallTimeMean]; }
    const Value& predictedTime() const { return predicted->metrics[metric::predictedWallTime]; }
    /// How far the prediction lies above the measurement, in %.
    Value error() const { return (predictedTime() / measuredTime() - 1) * 100; }
    bool isFloor() const { return !predicted->metrics[metric::predictedWallTimeHigh]; }
    /// The measurement lies between the prediction's low and its high, if it has one.
    bool isInRange() const;
};

/// One for the newest measurement of each model file on each board, where it has a prediction. Models are matched by
/// their content and how they were compiled, whatever their names.
std::vector<PredictionCheck> checkPredictions(const Results& results);

/// The mean of the errors' sizes, in %. Floors do not count, since they are meant to be low.
Value meanPredictionError(const std::vector<PredictionCheck>& checks);

} // namespace npuscope
