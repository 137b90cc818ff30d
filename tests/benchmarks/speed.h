#pragma once

#include <chrono>
#include <functional>
#include <string>

/// The parts of bench_speed. Each prints its figures beside their baselines and targets.
namespace npuscope::test {

using BenchClock = std::chrono::steady_clock;

double millisecondsSince(BenchClock::time_point start);
/// The median time of five calls, in ms.
double medianTime(const std::function<void()>& action);
void printFigure(const std::string& what, const std::string& figure, const std::string& baseline,
                 const std::string& target, bool holds);

/// Adds a part from its own file: `const bool hasPart = addBenchPart("name", function);`.
bool addBenchPart(const std::string& name, void (*part)());

void benchTiming();
void benchFirstResult();
void benchClick();
void benchUpload();
void benchAgent();
void benchLiveWindow();
void benchOpening();

} // namespace npuscope::test
