#include "remote/agent/tflite_subgraph.h"

#include "core/events/failure.h"
#include "remote/agent/library.h"

namespace npuscope::agent {
namespace {

class MainSubgraph final : public TfLiteSubgraph {
public:
    MainSubgraph(const TfLiteApi& api, void* interpreter)
        : m_api(api)
        , m_interpreter(interpreter)
    {
    }

    std::size_t inputCount() const override { return static_cast<std::size_t>(m_api.inputCount(m_interpreter)); }
    std::size_t outputCount() const override { return static_cast<std::size_t>(m_api.outputCount(m_interpreter)); }

    void* input(std::size_t index) const override
    {
        return m_api.inputTensor(m_interpreter, static_cast<std::int32_t>(index));
    }

    const void* output(std::size_t index) const override
    {
        return m_api.outputTensor(m_interpreter, static_cast<std::int32_t>(index));
    }

    bool resizeInput(std::size_t index, const std::vector<int>& shape) override
    {
        if (!m_api.resizeInput)
            throw Failure("model-shape", "this TFLite lacks TfLiteInterpreterResizeInputTensor", "");
        return m_api.resizeInput(m_interpreter, static_cast<std::int32_t>(index), shape.data(),
                                 static_cast<std::int32_t>(shape.size()))
            == 0;
    }

    bool allocate() override { return m_api.allocateTensors(m_interpreter) == 0; }
    bool invoke() override { return m_api.invoke(m_interpreter) == 0; }

private:
    const TfLiteApi& m_api;
    void* m_interpreter;
};

/// Older libraries lack these functions, or were built without them, so they are looked up only when needed.
class SignatureSubgraph final : public TfLiteSubgraph {
public:
    SignatureSubgraph(const TfLiteApi& api, void* interpreter, const Json& call)
        : m_inputNames(call["inputs"].texts())
        , m_outputNames(call["outputs"].texts())
    {
        const auto need = [&](const char* name, auto& function) {
            if (!find(api.library, name, function))
                throw Failure("no-signatures", name, "");
        };
        void* (*create)(const void* interpreter, const char* signature) = nullptr;
        void (*destroy)(void* runner) = nullptr;
        need("TfLiteInterpreterGetSignatureRunner", create);
        need("TfLiteSignatureRunnerDelete", destroy);
        need("TfLiteSignatureRunnerGetInputTensor", m_input);
        need("TfLiteSignatureRunnerGetOutputTensor", m_output);
        need("TfLiteSignatureRunnerResizeInputTensor", m_resize);
        need("TfLiteSignatureRunnerAllocateTensors", m_allocate);
        need("TfLiteSignatureRunnerInvoke", m_invoke);
        m_runner = Runner(create(interpreter, call["signature"].text().c_str()), destroy);
        if (!m_runner)
            throw Failure("model-load", "TfLiteInterpreterGetSignatureRunner failed", "");
    }

    std::size_t inputCount() const override { return m_inputNames.size(); }
    std::size_t outputCount() const override { return m_outputNames.size(); }
    void* input(std::size_t index) const override { return m_input(m_runner.get(), m_inputNames[index].c_str()); }

    const void* output(std::size_t index) const override
    {
        return m_output(m_runner.get(), m_outputNames[index].c_str());
    }

    bool resizeInput(std::size_t index, const std::vector<int>& shape) override
    {
        return m_resize(m_runner.get(), m_inputNames[index].c_str(), shape.data(),
                        static_cast<std::int32_t>(shape.size()))
            == 0;
    }

    bool allocate() override { return m_allocate(m_runner.get()) == 0; }
    bool invoke() override { return m_invoke(m_runner.get()) == 0; }

private:
    using Runner = std::unique_ptr<void, void (*)(void*)>;

    std::vector<std::string> m_inputNames;
    std::vector<std::string> m_outputNames;
    void* (*m_input)(void* runner, const char* name) = nullptr;
    const void* (*m_output)(const void* runner, const char* name) = nullptr;
    int (*m_resize)(void* runner, const char* name, const int* sizes, std::int32_t count) = nullptr;
    int (*m_allocate)(void* runner) = nullptr;
    int (*m_invoke)(void* runner) = nullptr;
    Runner m_runner{nullptr, nullptr};
};

} // namespace

std::unique_ptr<TfLiteSubgraph> openSubgraph(const TfLiteApi& api, void* interpreter, const Json& call)
{
    std::unique_ptr<TfLiteSubgraph> subgraph;
    if (call.has("signature"))
        subgraph = std::make_unique<SignatureSubgraph>(api, interpreter, call);
    else
        subgraph = std::make_unique<MainSubgraph>(api, interpreter);
    const auto& shapes = call["shapes"].items();
    for (std::size_t index = 0; index < std::min(shapes.size(), subgraph->inputCount()); ++index) {
        if (!subgraph->resizeInput(index, shapes[index].smallIntegers()))
            throw Failure("model-shape", "an input cannot be resized", "");
    }
    if (!subgraph->allocate())
        throw Failure(shapes.empty() ? "model-load" : "model-shape", "TfLiteInterpreterAllocateTensors failed", "");
    return subgraph;
}

} // namespace npuscope::agent
