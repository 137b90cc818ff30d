#pragma once

#include "core/analysis/compare/comparison.h"

/// Which trace is "before", when nobody has said.
namespace npuscope {

/// An application's trace that has ended without a frame.
bool isFailedTrace(const Result& result);
/// An application's trace that has ended with frames. False for null.
bool isFinishedTrace(const ResultPtr& result);

/// The last finished trace before this one with the same name and board; null if there is none.
ResultPtr earlierTrace(const Result& trace, const Results& results);

/// A finished trace against `pinned` if that is another one, or else against its earlier trace. Both may be null.
std::optional<Comparison> beforeAndAfter(const ResultPtr& trace, const ResultPtr& pinned, const Results& results);

} // namespace npuscope
