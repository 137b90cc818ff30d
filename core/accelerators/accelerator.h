#pragma once

#include "core/events/event.h"
#include "core/events/failure.h"

#include <filesystem>
#include <functional>
#include <memory>

/// All that generic code sees of the accelerators. Each family has a folder beside this file, and a line in
/// families.cpp. Every method has a default that does nothing, or does what suits a CPU or an unknown delegate.
namespace npuscope {

struct BoardInfo;
struct CounterSet;
struct CustomContent;
struct Importer;
struct ModelFolder;
struct ModelInfo;
struct OpenedRun;
struct Pass;
struct Result;
struct Run;
struct RuntimeInfo;
struct SuppliedFacts;

/// One run's vendor state: it folds that vendor's events, says whether the accelerator failed, and adds metrics, layers
/// and findings. The analysis of a model calls the const methods in the order in which they stand here.
class AcceleratorRecord {
public:
    AcceleratorRecord() = default;
    AcceleratorRecord(const AcceleratorRecord&) = delete;
    AcceleratorRecord& operator=(const AcceleratorRecord&) = delete;
    virtual ~AcceleratorRecord() = default;

    /// Sees every event from the one that made the record, after the run has. Throws BadInput.
    virtual void fold(Run& run, const Event& event);
    /// Throws BadInput where what the user states contradicts the run.
    virtual void checkSuppliedFacts(const SuppliedFacts& supplied) const;

    /// How many of the model's operators the accelerator took. By default, those that the nodes pass saw it take.
    virtual int delegatedNodes(const Run& run) const;
    /// Sets the result's NPU, its estimator and the like. Its placement is known, and it has no metrics yet.
    virtual void describe(Result& result, const Run& run) const;
    /// Adds a finding for each failure. Returns why none of the run's times may be shown; empty if they may.
    virtual std::string addFailures(Result& result, const Run& run) const;
    /// In ms. An inference that was quicker cannot have been done by the accelerator, and counts towards no figure.
    virtual double shortestSoundTime(const Run& run) const;
    /// Why the run may lack one of an NPU's metrics; empty for the general reason.
    virtual std::string whyMissing(std::string_view metric, const Run& run) const;
    /// Adds what the model file, a compiler or a report gives.
    virtual void addKnownMetrics(Result& result, const Run& run) const;
    /// Adds what the passes counted, the metrics that follow from it, and the layers. The wall times are in place.
    virtual void addMeasurements(Result& result, const Run& run) const;
    /// Adds what a reader must know so as not to misread the metrics. The status is in place.
    virtual void addCaveats(Result& result, const Run& run) const;
    /// The last step, when the system's load is in place too.
    virtual void conclude(Result& result, const Run& run) const;
};

/// The run's record, or for a run without one a record that does the defaults.
const AcceleratorRecord& recordOf(const Run& run);

/// What to ask the agent about a board. Paths may hold wildcards.
struct FactsToAsk {
    std::vector<std::string> files;
    std::vector<std::string> devices;
    /// File names, which are looked for in the usual folders.
    std::vector<std::string> libraries;
    std::vector<std::string> programs;
};

/// Gives the text of a file in a model folder.
using FolderReader = std::function<std::string(const std::string& file)>;

/// What one vendor's accelerators have in common. It has no state.
class AcceleratorFamily {
public:
    AcceleratorFamily() = default;
    AcceleratorFamily(const AcceleratorFamily&) = delete;
    AcceleratorFamily& operator=(const AcceleratorFamily&) = delete;
    virtual ~AcceleratorFamily() = default;

    virtual std::string_view id() const = 0;

    // Boards

    virtual FactsToAsk factsToAsk() const { return {}; }
    /// Adds what the facts say of this family. For one of its boards, that includes `family` and `npu`.
    virtual void readFacts(const Json& facts, BoardInfo& board) const = 0;
    virtual void readRuntimeFacts(const Json& /*facts*/, RuntimeInfo& /*runtime*/) const { }
    /// Why a pass failed, if the vendor's own words or the agent's report on the vendor's library say.
    virtual std::optional<Problem> explainFailure(const Pass& /*pass*/) const { return std::nullopt; }
    /// Null where there are no events to choose.
    virtual const CounterSet* counters() const { return nullptr; }

    // Runs

    /// A run on one of its boards gets a record without being claimed.
    virtual bool claims(const Event& /*event*/) const { return false; }
    virtual std::unique_ptr<AcceleratorRecord> makeRecord() const = 0;

    // Files

    virtual std::vector<Importer> importers() const;
    /// For a file that is opened as part of another, that other.
    virtual std::optional<std::filesystem::path> mainFileOf(const std::filesystem::path& /*file*/) const { return {}; }
    /// The files that are read along with this one.
    virtual std::vector<std::filesystem::path> filesReadWith(const std::filesystem::path& /*file*/) const { return {}; }
    /// For a file of the vendor's that holds no result, what to do instead.
    virtual std::optional<Problem> explainUselessFile(const std::filesystem::path& /*file*/) const { return {}; }
    /// Where several files tell of the same thing, keeps the one that tells most.
    virtual void dropRepeatedRuns(std::vector<OpenedRun>& /*runs*/) const { }

    // Models

    /// Adds what the vendor's compiler has put into a TFLite file. False if that is damaged.
    virtual bool readCompiledModel(const CustomContent& /*content*/, ModelInfo& /*model*/) const { return true; }
    /// Why a model that is compiled for this family can run on none of its boards, as far as the file shows.
    virtual std::optional<Problem> findIncompatibility(const ModelInfo& /*model*/) const { return std::nullopt; }
    /// A folder that holds any of these paths is a model folder.
    virtual std::vector<std::string> modelFolderMarks() const { return {}; }
    /// False if it has no such folders. Throws BadInput.
    virtual bool describeModelFolder(const std::string& /*name*/, const std::vector<std::string>& /*files*/,
                                     const FolderReader& /*read*/, ModelFolder& /*folder*/) const
    {
        return false;
    }
};

const std::vector<const AcceleratorFamily*>& acceleratorFamilies();

/// What any family finds.
std::optional<Problem> findIncompatibility(const ModelInfo& model);

/// The events that settings and options name.
const CounterSet& selectableCounters();

} // namespace npuscope
