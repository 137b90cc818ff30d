#pragma once

#include "core/events/json.h"

#include <memory>

namespace npuscope::agent {

/// A model that is ready to run.
class LoadedModel {
public:
    virtual ~LoadedModel() = default;

    /// Called before each inference, outside the clock.
    virtual void fillInputs() = 0;
    /// One inference. It must not allocate or write. False when the runtime reports an error.
    virtual bool invoke() = 0;
    /// The fields of a `nodes` event for the last inference; empty unless node timing was asked for.
    virtual Json::Object nodeTimes() = 0;
};

/// An inference library of the board's, loaded into a worker process.
class Runtime {
public:
    virtual ~Runtime() = default;

    /// The fields of a `runtime` event.
    virtual Json::Object describe() const = 0;
    /// `model` is an entry of a pass request's `models`. Throws Failure.
    virtual std::unique_ptr<LoadedModel> load(const Json& model, bool timeNodes) = 0;
};

/// Loads the runtime that a request's `runtime` object names. Throws Failure.
std::unique_ptr<Runtime> openTfLiteRuntime(const Json& settings);

} // namespace npuscope::agent
