#include "core/events/descriptor.h"
#include "core/events/failure.h"
#include "core/events/limits.h"
#include "core/events/onnx_types.h"
#include "remote/agent/runtime.h"
#include "remote/agent/tidl_provider.h"

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <list>

namespace npuscope::agent {
namespace {

/// The profiler keeps every event in memory until the end. This is what the timed inferences may add: a count of
/// nodes would not do, since loops and functions make any number of events.
constexpr std::size_t profileMemoryBytes = 64 * limits::mebibyte;

std::size_t allocatedBytes()
{
    const auto heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

struct OnnxTensor {
    std::string name;
    int type = 0;
    std::vector<std::int64_t> shape;

    double bytes() const
    {
        auto product = static_cast<double>(onnxType(type).bytes);
        for (const auto size : shape)
            product *= static_cast<double>(size);
        return product;
    }

    Json toJson() const
    {
        return Json::Object{{"name", name}, {"type", onnxType(type).name}, {"shape", Json::arrayOf(shape)}};
    }
};

OnnxTensor readTensorInfo(const OnnxApi& api, std::string name, void* info)
{
    OnnxTensor tensor{std::move(name), api.get<int>(Ort::GetTensorElementType, info)};
    tensor.shape.resize(api.get<std::size_t>(Ort::GetDimensionsCount, info));
    api.call("model-load", Ort::GetDimensions, info, tensor.shape.data(), tensor.shape.size());
    return tensor;
}

/// `shapes` has one for each input, or none if the host has not read the model; then dynamic dimensions are 1.
OnnxTensor readInput(const OnnxApi& api, void* session, std::size_t index, const Json::Array& shapes)
{
    const auto name = api.text(Ort::SessionGetInputName, session, index);
    const auto type = api.own(api.get<void*>(Ort::SessionGetInputTypeInfo, session, index), Ort::ReleaseTypeInfo);
    auto* info = api.get<void*>(Ort::CastTypeInfoToTensorInfo, type.get());
    auto tensor = info ? readTensorInfo(api, name, info) : OnnxTensor{};
    if (onnxType(tensor.type).bytes == 0)
        throw Failure("model-input", "its input \"" + name + "\" is not a tensor of numbers", "");

    if (index < shapes.size()) {
        const auto sizes = shapes[index].smallIntegers();
        tensor.shape.assign(sizes.begin(), sizes.end());
    }
    for (auto& size : tensor.shape)
        size = size < 0 ? 1 : size;
    return tensor;
}

std::string fillTensor(const OnnxTensor& tensor, const Json& model, std::size_t index)
{
    if (tensor.bytes() > limits::fileBytes)
        throw Failure("model-input", "its input \"" + tensor.name + "\" would be larger than the limit of 2 GiB", "");
    // An integer input may be an index, and ONNX Runtime refuses one that is out of range.
    return makeInput(model, index, onnxType(tensor.type).name == "float32" ? InputKind::Float : InputKind::Other,
                     static_cast<std::size_t>(tensor.bytes()));
}

class OnnxModel final : public LoadedModel {
public:
    OnnxModel(const OnnxApi& api, void* environment, const Json& settings, const Json& model, const std::string& pass)
        : m_api(api)
        , m_isProfiled(pass == "nodes")
        , m_session(createSession(environment, settings, model))
    {
        constexpr int arenaAllocator = 1;
        constexpr int defaultMemory = 0;
        const auto memory =
            api.own(api.get<void*>(Ort::CreateCpuMemoryInfo, arenaAllocator, defaultMemory), Ort::ReleaseMemoryInfo);
        const auto inputCount = api.get<std::size_t>(Ort::SessionGetInputCount, m_session.get());
        for (std::size_t index = 0; index < inputCount; ++index) {
            auto& input = m_inputs.emplace_back(
                Input{readInput(api, m_session.get(), index, settings["call"]["shapes"].items())});
            const auto& [name, type, shape] = input.tensor;
            input.data = fillTensor(input.tensor, model, index);
            input.value = api.own(api.get<void*>(Ort::CreateTensorWithDataAsOrtValue, memory.get(), input.data.data(),
                                                 input.data.size(), shape.data(), shape.size(), type),
                                  Ort::ReleaseValue);
            m_inputNames.push_back(name.c_str());
            m_inputValues.push_back(input.value.get());
        }
        m_outputValues.resize(api.get<std::size_t>(Ort::SessionGetOutputCount, m_session.get()));
        for (std::size_t index = 0; index < m_outputValues.size(); ++index)
            m_outputNames.push_back(
                m_names.emplace_back(api.text(Ort::SessionGetOutputName, m_session.get(), index)).c_str());
        if (model.has("tidl") && pass == "counters")
            m_counters.emplace(api, m_session.get());
    }

    ~OnnxModel() override { releaseOutputs(); }

    /// The runtime never writes to an input. It makes the outputs anew, since their shapes may depend on the data.
    void fillInputs() override
    {
        releaseOutputs();
        if (m_isProfiled && ++m_inferences == 2)
            m_allocatedAfterFirst = allocatedBytes();
        if (m_counters)
            m_counters->beforeInference();
    }

    void invoke() override
    {
        m_api.call("invoke", Ort::Run, m_session.get(), static_cast<void*>(nullptr), m_inputNames.data(),
                   m_inputValues.data(), m_inputValues.size(), m_outputNames.data(), m_outputNames.size(),
                   m_outputValues.data());
    }

    std::optional<Event> describe() override
    {
        Json::Array inputs;
        for (const auto& input : m_inputs)
            inputs.push_back(input.tensor.toJson());
        Json::Array outputs;
        for (std::size_t index = 0; index < m_outputValues.size(); ++index)
            outputs.push_back(describeOutput(index).toJson());
        return Event("tensors", {{"inputs", std::move(inputs)}, {"outputs", std::move(outputs)}});
    }

    std::vector<std::string> outputs() override
    {
        std::vector<std::string> list;
        for (std::size_t index = 0; index < m_outputValues.size(); ++index) {
            const auto size = static_cast<std::size_t>(describeOutput(index).bytes());
            list.emplace_back(size > 0 ? m_api.get<char*>(Ort::GetTensorMutableData, m_outputValues[index]) : "", size);
        }
        return list;
    }

    std::optional<Event> observe() override { return m_counters ? m_counters->afterInference() : std::nullopt; }

    bool hasGatheredEnough() const override
    {
        return m_inferences > 1 && allocatedBytes() > m_allocatedAfterFirst + profileMemoryBytes;
    }

    std::optional<Event> conclude() override
    {
        if (!m_isProfiled)
            return std::nullopt;
        const auto path = m_api.text(Ort::SessionEndProfiling, m_session.get());
        const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
        unlink(path.c_str());
        auto text = file.tryReadUpTo(limits::payloadBytes);
        if (!text)
            throw Failure("profile", "ONNX Runtime's profile cannot be read from " + path, "");
        return Event("profile", {}, std::move(*text));
    }

private:
    struct Input {
        OnnxTensor tensor;
        std::string data;
        OnnxApi::Handle value{nullptr, nullptr};
    };

    OnnxApi::Handle createSession(void* environment, const Json& settings, const Json& model) const
    {
        const auto options = m_api.own(m_api.get<void*>(Ort::CreateSessionOptions), Ort::ReleaseSessionOptions);
        const auto set = [&](Ort function, auto... arguments) {
            m_api.call("model-load", function, options.get(), arguments...);
        };
        set(Ort::SetIntraOpNumThreads, settings["threads"].smallInteger(1));
        set(Ort::SetInterOpNumThreads, 1);
        set(Ort::SetSessionGraphOptimizationLevel, model["optimisation"].smallInteger());
        // The supervisor's id in the name has the file removed if this worker does not get that far.
        if (m_isProfiled)
            set(Ort::EnableProfiling, (model["profile_prefix"].text() + "-" + std::to_string(getppid())).c_str());
        if (model.has("tidl")) {
            // ONNX Runtime's Run() has been seen to stall on TI's boards while the runtime's threads spin.
            set(Ort::AddSessionConfigEntry, "session.intra_op.allow_spinning", "0");
            set(Ort::AddSessionConfigEntry, "session.inter_op.allow_spinning", "0");
            attachTidl(m_api, options.get(), model["tidl"]);
        }
        return m_api.own(m_api.get<void*>(Ort::CreateSession, environment, model["path"].text().c_str(), options.get()),
                         Ort::ReleaseSession);
    }

    OnnxTensor describeOutput(std::size_t index) const
    {
        try {
            if (m_outputValues[index]) {
                const auto info = m_api.own(m_api.get<void*>(Ort::GetTensorTypeAndShape, m_outputValues[index]),
                                            Ort::ReleaseTensorTypeAndShapeInfo);
                return readTensorInfo(m_api, m_outputNames[index], info.get());
            }
        } catch (const Failure&) {
            // A sequence or a map has no shape.
        }
        return {m_outputNames[index]};
    }

    void releaseOutputs()
    {
        for (auto& value : m_outputValues)
            m_api.own(std::exchange(value, nullptr), Ort::ReleaseValue).reset();
    }

    const OnnxApi& m_api;
    bool m_isProfiled;
    /// Counted only while profiling.
    std::int64_t m_inferences = 0;
    std::size_t m_allocatedAfterFirst = 0;
    OnnxApi::Handle m_session;
    // Lists, because the arrays below point into their elements.
    std::list<Input> m_inputs;
    std::list<std::string> m_names;
    std::vector<const char*> m_inputNames;
    std::vector<const char*> m_outputNames;
    std::vector<void*> m_inputValues;
    std::vector<void*> m_outputValues;
    std::optional<TidlCounters> m_counters;
};

class OnnxRuntime final : public Runtime {
public:
    explicit OnnxRuntime(const Json& settings)
        : m_settings(settings)
        , m_api(settings)
    {
    }

    Json::Object describe() const override
    {
        return {{"name", "ONNX Runtime"},
                {"version", m_api.version},
                {"library", m_api.libraryPath},
                {"tidl_abi", tidlAbiOf(m_api)},
                {"has_node_timing", true}};
    }

    std::unique_ptr<LoadedModel> load(const Json& model, const std::string& pass) override
    {
        if (!m_environment) {
            constexpr int warningsAndWorse = 2;
            m_environment = m_api.own(m_api.get<void*>(Ort::CreateEnv, warningsAndWorse, "npuscope"), Ort::ReleaseEnv);
            m_api.call("model-load", Ort::DisableTelemetryEvents, m_environment.get());
        }
        return std::make_unique<OnnxModel>(m_api, m_environment.get(), m_settings, model, pass);
    }

private:
    Json m_settings;
    OnnxApi m_api;
    OnnxApi::Handle m_environment{nullptr, nullptr};
};

} // namespace

std::unique_ptr<Runtime> openOnnxRuntime(const Json& settings)
{
    return std::make_unique<OnnxRuntime>(settings);
}

} // namespace npuscope::agent
