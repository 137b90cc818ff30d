#pragma once

#include "remote/jobs/board.h"
#include "remote/jobs/launch_plan.h"
#include "remote/jobs/model_package.h"
#include "remote/jobs/pass_plan.h"
#include "remote/jobs/recorder.h"

/// All that the jobs see of the accelerators. Each family has a folder beside this file, and a line in backends.cpp.
/// The defaults suit a CPU or an unknown delegate. All that reaches a board may throw Failure.
namespace npuscope {

/// What the agent must do around a pass's inferences.
struct WorkerHandling {
    /// Load the model afresh for each inference.
    bool reloads = false;
    /// Never kill the worker while it can still end by itself, which may take so many seconds.
    std::optional<double> graceSeconds;
    /// The runtime keeps the user's timeout itself, so the watchdog waits this much longer for it to say so.
    double watchdogSlackSeconds = 0;
};

/// One model that is ready to run on one board. It plans the observing passes and decides what follows each.
class Execution {
public:
    Execution() = default;
    Execution(const Execution&) = delete;
    Execution& operator=(const Execution&) = delete;
    virtual ~Execution() = default;

    /// The model's path on the board.
    std::string path;
    /// The `runtime` object of its requests.
    Json runtime;

    bool usesTfLiteDelegate() const;

    /// The passes that look inside the model, in order.
    virtual std::vector<PlannedPass> planObservations(const RunSettings& settings) const;
    /// Completes the model's entry in a pass request.
    virtual void adaptRequest(Json& entry, const PlannedPass& pass) const;
    /// The member of that entry which holds the TFLite delegate's options.
    virtual std::string delegateOptionsMember() const { return "delegate_options"; }
    virtual WorkerHandling handlingOf(const PlannedPass& pass) const;
    virtual bool needsOwnProcess() const;
    /// After an observing pass. If it says so, it has changed what the next request will ask for.
    virtual bool wantsPassAgain(const Run& run);
    /// Whether no further pass can give a sound result.
    virtual bool isBeyondUse(const Run& run, bool lastPassFailed) const;
};

/// A model whose run has its board and its model already.
struct Preparation {
    Recorder& recorder;
    const ModelPackage& package;
    Board& board;
    const JobContext& context;
};

/// Which of the settings bear on one model, as far as that is known before it is prepared.
struct OptionUse {
    bool compiles = false;
    bool countsEvents = false;
    bool takesThreads = true;
    bool sharesProcess = true;
    /// What runs is a program compiled for the shapes that a TFLite file stores.
    bool fixesShapes = false;
};

/// A program that compiles models for a family's NPU and estimates their time.
struct Compiler {
    std::string name;
    /// The most on-chip memory that it may use as a cache.
    std::int64_t largestCacheBytes = 0;
};

/// Another way to compile a model.
struct CompilerChoice {
    /// As it follows "with": "Vela's Regor core".
    std::string name;
    VelaSettings settings;
};

/// Gives the board on which a compiler is looked for first, connecting to it if need be.
using BoardOnDemand = std::function<Board&()>;

/// What it takes to work with one accelerator family. It has no state.
class Backend {
public:
    Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend() = default;

    /// The id of its AcceleratorFamily.
    virtual std::string_view family() const = 0;

    // For a model, on any board

    virtual bool takes(const ModelInfo& model, const Board& board) const = 0;
    virtual OptionUse optionUse(const ModelPackage& package, const Board& /*board*/,
                                const RunSettings& /*settings*/) const
    {
        return {.fixesShapes = package.model().isCompiled()};
    }
    /// Decides where the model runs, compiles it if need be, and puts it on the board, recording as it goes.
    virtual std::unique_ptr<Execution> prepare(const Preparation& preparation) const = 0;

    /// The compilers and cores that could prepare a model for `board`, beside the one that `settings` choose.
    virtual std::vector<CompilerChoice> otherCompilers(const Board& /*board*/, const RunSettings& /*settings*/) const
    {
        return {};
    }
    /// Whether preparing or estimating a model for `board` runs a compiler here, which compileAhead() can do earlier.
    virtual bool compilesOnThisComputer(const Board& /*board*/, const RunSettings& /*settings*/) const { return false; }

    // For a board of its family

    /// Asks the board what is worth asking only of such a one.
    virtual void addFacts(Json& /*facts*/, Board& /*board*/) const { }
    /// The variables that its runtimes and applications need and a plain SSH command lacks.
    virtual Json environment(const Board& /*board*/) const { return Json::Object{}; }
    virtual bool hasTfLiteOnlyInPython() const { return false; }
    /// What stands in the way of measuring on the NPU. `runtime` is empty if none could be loaded.
    virtual std::vector<Problem> findObstacles(const Board& /*board*/, const RuntimeInfo& /*runtime*/) const
    {
        return {};
    }
    /// Adds to the request that starts the sampling of the system.
    virtual void adaptMonitor(Event& /*request*/, const Board& /*board*/) const { }
    /// Called once the board's lock is held.
    virtual void clearBoard(Board& /*board*/, const JobContext& /*context*/) const { }
    /// For a clock that cannot be sampled while a model runs.
    virtual std::optional<double> readClockAgain(Board& /*board*/) const { return std::nullopt; }
    /// Whether the self-test measures the compiled sample instead of the plain one.
    virtual bool runsCompiledSample() const { return false; }

    // Without a board of its family

    /// Fills in the command for a kind of launch that is the vendor's own. False for any other.
    virtual bool planLaunch(const Launch& /*launch*/, Board& /*board*/, LaunchPlan& /*plan*/,
                            const JobContext& /*context*/) const
    {
        return false;
    }
    virtual std::optional<Compiler> compiler() const { return std::nullopt; }
    /// Records its compiler's estimate. `board` is where the compiler is looked for first.
    virtual void estimate(const Preparation& /*preparation*/) const { }
    /// Puts a compilation in the cache. `host` is this computer.
    virtual void compileAhead(Board& /*host*/, std::string_view /*bytes*/, const ModelInfo& /*model*/,
                              const RunSettings& /*settings*/, const JobContext& /*context*/) const
    {
    }
    /// The compiled model with that hash, if the cache still has it.
    virtual std::optional<std::string> compiledEarlier(const std::string& /*hash*/) const { return std::nullopt; }
    /// The events that name the layers of `run` from `file`; nothing for a run that is not its own. Throws BadInput.
    virtual std::optional<std::vector<Event>> nameLayers(const Run& /*run*/, const Path& /*file*/,
                                                         const RunSettings& /*settings*/,
                                                         const BoardOnDemand& /*board*/,
                                                         const JobContext& /*context*/) const
    {
        return std::nullopt;
    }
};

/// A model goes to the first that takes it. The last is the plain one, which takes any.
const std::vector<const Backend*>& backends();

const Backend& backendOfFamily(std::string_view family);
const Backend& backendFor(const ModelInfo& model, const Board& board);
/// The one that has a compiler.
const Backend& estimatingBackend();
/// That compiler.
Compiler modelCompiler();

} // namespace npuscope
