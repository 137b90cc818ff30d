#pragma once

#include "core/events/event.h"

#include <memory>

namespace npuscope::agent {

/// A model that is ready to run.
class LoadedModel {
public:
    virtual ~LoadedModel() = default;

    /// Called before each inference, outside the clock.
    virtual void fillInputs() = 0;
    /// One inference. It must not allocate or write. Throws Failure when the runtime reports an error.
    virtual void invoke() = 0;
    /// The last load's or inference's time, where it ran in another process that kept the clock itself.
    virtual std::optional<std::int64_t> ownNanoseconds() const { return std::nullopt; }

    /// What the runtime knows about the model after its first inference.
    virtual std::optional<Event> describe() { return std::nullopt; }
    /// The bytes of each output of the last inference.
    virtual std::vector<std::string> outputs() = 0;
    /// What the pass is to see of the last inference, besides its time.
    virtual std::optional<Event> observe() { return std::nullopt; }
    /// Whether it has gathered as much as may be kept, so that the pass should end early.
    virtual bool hasGatheredEnough() const { return false; }
    /// What the runtime gathered over all the inferences. None follows.
    virtual std::optional<Event> conclude() { return std::nullopt; }
};

/// An inference library of the board's, loaded into a worker process.
class Runtime {
public:
    virtual ~Runtime() = default;

    /// The fields of a `runtime` event.
    virtual Json::Object describe() const = 0;
    /// `model` is an entry of a pass request's `models`, and `pass` that request's kind. Throws Failure.
    virtual std::unique_ptr<LoadedModel> load(const Json& model, const std::string& pass) = 0;
};

/// Sets the environment of a request's `runtime` object, and loads the runtime that it names. Throws Failure.
std::unique_ptr<Runtime> openRuntime(const Json& settings);

std::unique_ptr<Runtime> openTfLiteRuntime(const Json& settings);
std::unique_ptr<Runtime> openOnnxRuntime(const Json& settings);
std::unique_ptr<Runtime> openPythonRuntime(const Json& settings);

enum class InputKind { Float, Byte, Other };

/// The file that the model's entry names for that input. Without one, noise for what may be an image, the same on
/// every run, and zeros for other types, which are often indexes. Throws Failure.
std::string makeInput(const Json& model, std::size_t index, InputKind kind, std::size_t size);

} // namespace npuscope::agent
