#pragma once

#include "core/events/event.h"
#include "core/run/board_info.h"
#include "core/run/point.h"

namespace npuscope {

struct SystemSeries {
    /// In %, MB/s, °C and MHz.
    enum class Kind { Load, Bandwidth, Temperature, Clock };

    Kind kind = Kind::Load;
    std::string name;
    /// Seconds since sampling began, and the value.
    std::vector<Point> points;
    /// For the load of an accelerator's core: the metric that takes the mean of the busiest such core.
    std::string loadMetric;
};

/// A line of /proc/stat, for one core or for all, in ticks of 10 ms.
struct ProcessorTicks {
    double busy = 0;
    double all = 0;
};

std::optional<ProcessorTicks> readProcessorTicks(std::string_view line);
/// In %. Time must have passed.
double loadBetween(ProcessorTicks earlier, ProcessorTicks later);

/// The board's load, temperatures and clocks over time.
struct SystemLog {
    std::vector<SystemSeries> series;
    /// The files whose lines each sample has, in order.
    std::vector<std::string> paths;
    std::optional<ProcessorTicks> lastTicks;
    /// The times of the samples that lie wholly within timed inferences of a latency pass, ascending.
    std::vector<double> inferringAt;

    void add(SystemSeries::Kind kind, const std::string& name, Point point, const std::string& loadMetric = {});
};

/// The request that starts the agent's sampling, of the files that this board offers.
Event monitorRequest(const BoardInfo& board);

/// Adds a `system_files` or a `system` event.
void foldSystem(SystemLog& log, const Event& event, const BoardInfo& board, bool isLatencyPass);

} // namespace npuscope
