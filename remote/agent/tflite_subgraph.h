#pragma once

#include "remote/agent/tflite_api.h"

#include <memory>

namespace npuscope::agent {

/// The subgraph of an interpreter that is run. Tensors come in the file's order, and may be null.
class TfLiteSubgraph {
public:
    virtual ~TfLiteSubgraph() = default;

    virtual std::size_t inputCount() const = 0;
    virtual std::size_t outputCount() const = 0;
    virtual void* input(std::size_t index) const = 0;
    virtual const void* output(std::size_t index) const = 0;

    // These return whether they succeeded.
    virtual bool resizeInput(std::size_t index, const std::vector<int>& shape) = 0;
    virtual bool allocate() = 0;
    virtual bool invoke() = 0;
};

/// The subgraph of the signature that `call` names, or else the main one, with its tensors allocated at the shapes that
/// `call` gives. It must not outlive the interpreter. Throws Failure.
std::unique_ptr<TfLiteSubgraph> openSubgraph(const TfLiteApi& api, void* interpreter, const Json& call);

} // namespace npuscope::agent
