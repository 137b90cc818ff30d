#include "remote/agent/runtime.h"

#include "core/events/failure.h"
#include "remote/agent/node_timer.h"
#include "remote/agent/tflite_subgraph.h"

#include <cstdio>
#include <cstring>

namespace npuscope::agent {
namespace {

using Handle = std::unique_ptr<void, void (*)(void*)>;

/// `type` is a TfLiteType.
InputKind inputKindOf(int type)
{
    constexpr int float32Type = 1;
    constexpr int uint8Type = 3;
    constexpr int int8Type = 9;
    if (type == float32Type)
        return InputKind::Float;
    return type == uint8Type || type == int8Type ? InputKind::Byte : InputKind::Other;
}

Handle createDelegate(const TfLiteApi& api, const Json& options)
{
    std::vector<std::string> texts;
    for (const auto& [key, value] : options.members()) {
        texts.push_back(key);
        texts.push_back(value.text(value.dump()));
    }
    std::vector<char*> keys;
    std::vector<char*> values;
    for (std::size_t i = 0; i < texts.size(); i += 2) {
        keys.push_back(texts[i].data());
        values.push_back(texts[i + 1].data());
    }
    const auto report = [](const char* message) { static_cast<void>(std::fprintf(stderr, "ERROR: %s\n", message)); };
    Handle delegate(api.delegateCreate(keys.data(), values.data(), keys.size(), report), api.delegateDestroy);
    if (!delegate)
        throw Failure("delegate-create", api.delegatePath, "");
    return delegate;
}

class TfLiteModel final : public LoadedModel {
public:
    TfLiteModel(const TfLiteApi& api, const Json& settings, const Json& model, bool timeNodes)
        : m_api(api)
        , m_entry(model)
        , m_model(api.modelCreateFromFile(model["path"].text().c_str()), api.modelDelete)
    {
        if (!m_model)
            throw Failure("model-load", "TfLiteModelCreateFromFile failed", "");

        const Handle options(api.optionsCreate(), api.optionsDelete);
        const int threads = settings["threads"].smallInteger(1);
        api.optionsSetNumThreads(options.get(), threads);
        // One delegate for each interpreter: older Ethos-U delegates keep one set of buffers per object.
        if (api.delegateCreate) {
            m_delegate = createDelegate(api, model["delegate_options"]);
            api.optionsAddDelegate(options.get(), m_delegate.get());
        }
        // After the accelerator's delegate, so that XNNPACK gets only what is left, as in Python.
        if (settings["xnnpack"].flag() && api.hasXnnpack()) {
            m_xnnpack = Handle(api.createXnnpack(threads), api.xnnpackDelete);
            if (m_xnnpack)
                api.optionsAddDelegate(options.get(), m_xnnpack.get());
        }
        if (timeNodes && api.optionsSetProfiler) {
            m_nodeTimer = std::make_unique<NodeTimer>();
            api.optionsSetProfiler(options.get(), m_nodeTimer->profiler());
        }

        m_interpreter = Handle(api.interpreterCreate(m_model.get(), options.get()), api.interpreterDelete);
        if (!m_interpreter)
            throw Failure("model-load", "TfLiteInterpreterCreate failed", "");
        m_subgraph = openSubgraph(api, m_interpreter.get(), settings["call"]);
    }

    /// Inputs are filled before every inference: TFLite and the newer Ethos-U delegates reuse their memory.
    void fillInputs() override
    {
        m_inputs.resize(m_subgraph->inputCount());
        for (std::size_t i = 0; i < m_inputs.size(); ++i) {
            const void* tensor = m_subgraph->input(i);
            void* data = tensor ? m_api.tensorData(tensor) : nullptr;
            if (!data)
                continue;
            if (const auto size = m_api.tensorByteSize(tensor); size != m_inputs[i].size())
                m_inputs[i] = makeInput(m_entry, i, inputKindOf(m_api.tensorType(tensor)), size);
            std::memcpy(data, m_inputs[i].data(), m_inputs[i].size());
        }
        if (m_nodeTimer)
            m_nodeTimer->reset();
    }

    void invoke() override
    {
        if (!m_subgraph->invoke())
            throw Failure("invoke", "TfLiteInterpreterInvoke failed", "");
    }

    std::optional<Event> describe() override
    {
        if (!m_entry["runtime"]["call"].has("shapes") || !m_api.tensorRank || !m_api.tensorDimension)
            return std::nullopt;
        Json::Array inputs;
        for (std::size_t index = 0; index < m_subgraph->inputCount(); ++index)
            inputs.push_back(shapeOf(m_subgraph->input(index)));
        Json::Array outputs;
        for (std::size_t index = 0; index < m_subgraph->outputCount(); ++index)
            outputs.push_back(shapeOf(m_subgraph->output(index)));
        return Event("shapes", {{"inputs", std::move(inputs)}, {"outputs", std::move(outputs)}});
    }

    std::vector<std::string> outputs() override
    {
        std::vector<std::string> list;
        for (std::size_t index = 0; index < m_subgraph->outputCount(); ++index) {
            const void* tensor = m_subgraph->output(index);
            const auto* data = tensor ? static_cast<const char*>(m_api.tensorData(tensor)) : nullptr;
            list.emplace_back(data ? data : "", data ? m_api.tensorByteSize(tensor) : 0);
        }
        return list;
    }

    std::optional<Event> observe() override
    {
        return m_nodeTimer ? std::optional(Event("nodes", m_nodeTimer->times())) : std::nullopt;
    }

private:
    Json shapeOf(const void* tensor) const
    {
        Json::Array sizes;
        for (std::int32_t axis = 0; tensor && axis < m_api.tensorRank(tensor); ++axis)
            sizes.emplace_back(m_api.tensorDimension(tensor, axis));
        return sizes;
    }

    const TfLiteApi& m_api;
    Json m_entry;
    // The interpreter follows all that it refers to until it is destroyed.
    Handle m_model;
    Handle m_delegate{nullptr, nullptr};
    Handle m_xnnpack{nullptr, nullptr};
    std::unique_ptr<NodeTimer> m_nodeTimer;
    Handle m_interpreter{nullptr, nullptr};
    std::unique_ptr<TfLiteSubgraph> m_subgraph;
    std::vector<std::string> m_inputs;
};

class TfLiteRuntime final : public Runtime {
public:
    explicit TfLiteRuntime(const Json& settings)
        : m_settings(settings)
        , m_api(settings)
    {
    }

    Json::Object describe() const override
    {
        return {{"name", "TFLite"},
                {"version", m_api.version()},
                {"library", m_api.libraryPath},
                {"delegate", m_api.delegatePath},
                {"has_xnnpack", m_api.hasXnnpack()},
                {"has_node_timing", m_api.optionsSetProfiler != nullptr}};
    }

    std::unique_ptr<LoadedModel> load(const Json& model, const std::string& pass) override
    {
        return std::make_unique<TfLiteModel>(m_api, m_settings, model, pass == "nodes");
    }

private:
    Json m_settings;
    TfLiteApi m_api;
};

} // namespace

std::unique_ptr<Runtime> openTfLiteRuntime(const Json& settings)
{
    return std::make_unique<TfLiteRuntime>(settings);
}

} // namespace npuscope::agent
