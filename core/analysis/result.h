#pragma once

#include "core/analysis/compare/frame_stretches.h"
#include "core/run/run.h"

namespace npuscope {

enum class RunStatus { Running, Complete, Partial, Failed };

std::string_view statusName(RunStatus status);
std::string_view placementName(Placement placement);

/// "DDR-bound" and so on; empty for Unknown.
std::string limitName(Limit limit);

/// A series of the system's, reduced to what a chart can show, with figures from all its samples.
struct SystemTrack {
    SystemSeries series;
    double mean = 0;
    double lowest = 0;
    double highest = 0;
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
    /// The median of each process that timed anything, in order.
    std::vector<double> processMedians;
    /// The mean over those processes, where it was measured.
    std::optional<CorePace> pace;
};

struct ApplicationProfile;
struct PipelineProfile;

/// All that is shown about one run. It does not change once made, so threads may share it.
struct Result {
    std::string id;
    std::string name;
    std::string started;
    std::string target;
    RunSource source = RunSource::Board;
    RunStatus status = RunStatus::Partial;
    bool hasBadInput = false;
    /// Its counts have no event numbers of their own, so the user may state them.
    bool takesSuppliedEvents = false;
    RunSettings settings;
    BoardInfo board;
    RuntimeInfo runtime;
    /// The file that ran, which may be a compiled one.
    std::shared_ptr<const ModelInfo> model;
    /// What its graph shows: the model before compiling, or failing that what the compiled one tells. May be null.
    std::shared_ptr<const ModelInfo> sourceModel;
    std::optional<Variant> variant;
    std::vector<RefusedChange> refusedChanges;
    std::optional<FrameDescription> frame;
    /// How a traced program was started, without its environment and passwords.
    Launch launch;

    Placement placement = Placement::Cpu;
    /// The NPU that it ran on or is estimated for.
    NpuSpec npu;
    /// The program behind the estimate, as in "Vela", and the same with its version; empty without an estimate.
    std::string estimatorName;
    std::string estimator;
    /// How the model was compiled, as far as that bears on its speed: each setting's name and value.
    std::vector<std::pair<std::string, std::string>> compilation;
    /// The user had the compiler use less of the NPU's SRAM as cache than there is.
    bool isCacheLimited = false;
    Metrics metrics;
    Limit limit = Limit::Unknown;
    /// In preorder, starting with the model; empty when no pass looked inside.
    std::vector<Layer> layers;
    /// The same parts with the times of the pass that observed them, where `layers` have been fitted to the headline.
    std::vector<Layer> observedLayers;
    std::vector<CpuOperator> cpuOperators;
    LatencyShape latency;
    Experiment experiment;
    RecordedOutputs recordedOutputs;
    bool isReplay = false;
    std::vector<SystemTrack> system;
    /// Null for other kinds of run.
    std::shared_ptr<const ApplicationProfile> application;
    std::shared_ptr<const PipelineProfile> pipeline;
    /// Where an application's or a pipeline's frames came from: "camera", "file", or empty when unknown.
    std::string frameSource;
    /// Of a trace that has ended.
    FrameStretches stretches;
    /// Most severe first.
    std::vector<Finding> findings;
    /// The lines in which the vendor's users usually report a profile, if they have such a custom.
    std::vector<std::string> customarySummary;
    std::string vendorLog;

    /// The time that stands for the model: its mean wall time, an estimate's predicted one, or else its NPU time.
    const Value& headlineTime() const { return metrics[headlineMetric()]; }
    MetricName headlineMetric() const;
    /// The headline is a predicted wall time.
    bool isPredicted() const { return source == RunSource::Estimate && metrics[metric::predictedWallTime]; }
    /// The origin of the headline time.
    Origin origin() const;
    /// What reports for scripts list as `time` and `share`.
    const std::vector<Layer>& layersAsObserved() const { return observedLayers.empty() ? layers : observedLayers; }
    const Finding* finding(FindingId findingId) const;
    /// As opposed to a whole board, application or pipeline.
    bool isOfModel() const { return source < RunSource::System; }
};

using ResultPtr = std::shared_ptr<const Result>;
using Results = std::vector<ResultPtr>;

/// Leaves out the variants of models that are among them, so that no variant stands beside its original as a model.
Results withoutVariants(Results results);
/// The runs of models, likewise without variants.
Results modelResults(Results results);

} // namespace npuscope
