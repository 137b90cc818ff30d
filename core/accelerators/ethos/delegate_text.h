#pragma once

#include "core/accelerators/ethos/npu_inferences.h"

#include <optional>
#include <string>
#include <string_view>

namespace npuscope {

struct Delegation {
    int delegatedNodes = 0;
    int nodes = 0;
    int partitions = 0;
};

/// The parts of a reading, in the order in which they are printed.
enum class ReadingPart { Counts, Cycles, Trace };

/// What the delegate's text has said so far, apart from the readings themselves. Its size does not grow with the text.
struct DelegateText {
    std::size_t lines = 0;
    std::size_t readings = 0;
    ReadingPart lastPart = ReadingPart::Counts;
    /// The event that each counter was set to.
    std::array<std::optional<int>, 4> counterEvents;
    std::optional<Delegation> delegation;
    /// How often a delegate was applied to a model.
    int delegationCount = 0;
    /// The first few.
    std::vector<std::string> errors;
    /// Some error is the runtime's. The application that made a log has errors of its own.
    bool hasRuntimeError = false;
    /// Lines that start like a result but cannot be read, and the number of the first.
    std::size_t damagedLines = 0;
    std::size_t firstDamagedLine = 0;
    /// Options or delegation lines that contradict earlier ones: the text is from more than one model or set-up.
    bool isMixed = false;

    /// Event indexes in the order in which their counts are printed, if the text states them.
    std::optional<std::vector<int>> events() const;
    /// A guess, since a log does not mark where an inference ends.
    std::size_t operatorsPerInference() const;
};

bool looksLikeDelegateText(std::string_view text);

/// The first of the delegate's lines on what it took. It prints one for each subgraph of a model.
std::optional<Delegation> firstDelegationIn(std::string_view text);

/// Reads further lines of the delegate's standard output, its standard error, or both mixed, and adds their readings to
/// `into`. Whatever stands before a known message on its line, and every unknown line, is passed over.
void readDelegateText(std::string_view text, DelegateText& soFar, NpuInferences& into);

/// For a text that stands alone, and whose counts are not needed.
DelegateText readDelegateText(std::string_view text);

} // namespace npuscope
