#pragma once

#include <optional>
#include <string>
#include <string_view>

/// The lines of TFLite's benchmark_model, and of LiteRT's two benchmarks, which grew out of it.
namespace npuscope {

inline constexpr std::string_view benchmarkClosingMarker = "nference timings in us:";
inline constexpr std::string_view performanceOptionsTitle = "Summary of All Runs w/ Different Performance Options";

/// In the order in which a run prints them. `Model` is the one line of the set-up that names the model.
enum class BenchmarkLine { Other, Banner, SetUp, Model, Phase, Statistics, Closing, Profile };

BenchmarkLine kindOfBenchmarkLine(std::string_view line);

/// The path in a line of the kind `Model`.
std::optional<std::string_view> benchmarkedPath(std::string_view line);
std::optional<double> benchmarkThreads(std::string_view line);

/// The text of a parameter that is printed as "[text]", given what follows the opening bracket.
std::string bracketedText(std::string_view text);

/// "cpu w/ 2 threads (xnnpack)" and the like, in a row of the summary of performance options; otherwise empty.
std::string performanceOptionIn(std::string_view line);

} // namespace npuscope
