#pragma once

#include "core/run/metrics.h"
#include "core/run/npu_spec.h"

namespace npuscope {

struct MetricDefinition {
    std::string name;
    std::string unit;
    /// Digits after the point.
    int decimals = 0;
    std::string label;
    std::string meaning;
};

/// A name that npuscope does not define, such as one from another tool's file, is its own label, in words.
MetricDefinition definitionOf(std::string_view name);
/// Likewise, with the memory behind AXI1 called by its name where that is known.
MetricDefinition definitionOf(std::string_view name, ExternalMemory memory);
/// "DDR", "flash", or "AXI1" where it is not known.
std::string memoryName(ExternalMemory memory);

/// "1,324,925", "181 kB" or "—": the number as a table shows it under a heading that holds the unit.
/// A trailing "*" marks a number that rests on an assumed clock.
std::string formatValue(const Metric& metric);
/// Likewise with the unit: "1.710 ms".
std::string formatWithUnit(const Metric& metric);

/// "1.71 ms", for sentences. A "*" marks an assumed clock.
std::string briefTime(const Value& milliseconds);
/// "16 %"
std::string briefShare(const Value& percent);

} // namespace npuscope
