#pragma once

#include "core/run/run.h"

namespace npuscope {

enum class RunStatus { Running, Complete, Partial, Failed };
enum class Severity { Info, Warning, Error };
enum class Placement { Npu, Cpu };

std::string_view statusName(RunStatus status);
std::string_view severityName(Severity severity);
std::string_view placementName(Placement placement);

struct Finding {
    std::string id;
    Severity severity = Severity::Info;
    std::string message;
};

Finding findingOf(const Problem& problem, Severity severity);

/// A part of a model. The children of a part add up to it, the last of them being a Remainder where needed.
struct Layer {
    enum class Level { Model, Node, Layer, Operation, Remainder };

    Level level = Level::Node;
    /// Index of the enclosing part, which comes earlier in the list; -1 for the model.
    int parent = -1;
    std::string name;
    std::string type;
    /// Shape and kernel.
    std::string detail;
    Placement placement = Placement::Cpu;
    Metrics metrics;
    /// An operation's place in time among those of its node. Cascaded layers' operations interleave.
    int sequence = 0;
};

struct Point {
    double x = 0;
    double y = 0;
};

/// The latency samples, reduced to what a chart can show. Times are in ms.
struct LatencyShape {
    /// Run number and time; for long runs, the fastest and slowest of each stretch.
    std::vector<Point> series;
    double histogramStart = 0;
    double binWidth = 0;
    std::vector<double> bins;
    /// Samples too slow for the last bin.
    std::size_t outliers = 0;
};

/// All that is shown about one run. It does not change once made, so threads may share it.
struct Result {
    std::string id;
    std::string name;
    std::string started;
    std::string target;
    RunSource source = RunSource::Board;
    RunStatus status = RunStatus::Partial;
    bool hasBadInput = false;
    RunSettings settings;
    BoardInfo board;
    RuntimeInfo runtime;
    std::shared_ptr<const ModelInfo> model;
    std::optional<FrameDescription> frame;

    Placement placement = Placement::Cpu;
    Metrics metrics;
    /// What limits the model on the NPU; empty when that cannot be told.
    std::string limit;
    /// In preorder, starting with the model; empty when no pass looked inside.
    std::vector<Layer> layers;
    LatencyShape latency;
    /// Most severe first.
    std::vector<Finding> findings;
    std::string vendorLog;

    /// The time that stands for the model: its mean wall time, or failing that its NPU time.
    const Value& headlineTime() const;
    /// The origin of the headline time.
    Origin origin() const;
    const Finding* finding(std::string_view findingId) const;
};

using ResultPtr = std::shared_ptr<const Result>;
using Results = std::vector<ResultPtr>;

/// `isLive` says that the run is still being recorded, as opposed to having been cut short.
ResultPtr analyse(const Run& run, bool isLive = false);

} // namespace npuscope
