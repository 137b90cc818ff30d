#pragma once

#include "core/events/json.h"

#include <memory>

namespace npuscope::agent {

/// ONNX Runtime's C API is a table of functions. These are positions in version 7 of it, which every runtime from
/// 1.7 on serves, TI's builds included.
enum class Ort {
    GetErrorMessage = 2,
    CreateEnv = 3,
    DisableTelemetryEvents = 6,
    CreateSession = 7,
    Run = 9,
    CreateSessionOptions = 10,
    EnableProfiling = 14,
    SetSessionGraphOptimizationLevel = 23,
    SetIntraOpNumThreads = 24,
    SetInterOpNumThreads = 25,
    SessionGetInputCount = 30,
    SessionGetOutputCount = 31,
    SessionGetInputTypeInfo = 33,
    SessionGetInputName = 36,
    SessionGetOutputName = 37,
    CreateTensorWithDataAsOrtValue = 49,
    GetTensorMutableData = 51,
    CastTypeInfoToTensorInfo = 55,
    GetTensorElementType = 60,
    GetDimensionsCount = 61,
    GetDimensions = 62,
    GetTensorTypeAndShape = 65,
    CreateCpuMemoryInfo = 69,
    AllocatorFree = 76,
    GetAllocatorWithDefaultOptions = 78,
    ReleaseEnv = 92,
    ReleaseStatus = 93,
    ReleaseMemoryInfo = 94,
    ReleaseSession = 95,
    ReleaseValue = 96,
    ReleaseTypeInfo = 98,
    ReleaseTensorTypeAndShapeInfo = 99,
    ReleaseSessionOptions = 100,
    SessionEndProfiling = 110,
    AddSessionConfigEntry = 130,
};

class OnnxApi {
public:
    using Handle = std::unique_ptr<void, void (*)(void*)>;

    /// Throws Failure with the code `no-onnx-runtime`.
    explicit OnnxApi(const Json& settings);

    void* library = nullptr;
    std::string libraryPath;
    std::string version;

    /// The arguments must have the very types that the C function takes. Throws Failure with `code`.
    template <typename... Arguments>
    void call(const char* code, Ort function, Arguments... arguments) const
    {
        check(code, entry<void*(Arguments...)>(function)(arguments...));
    }

    /// Calls a function whose last parameter receives a result.
    template <typename Result, typename... Arguments>
    Result get(Ort function, Arguments... arguments) const
    {
        Result result{};
        call("model-load", function, arguments..., &result);
        return result;
    }

    Handle own(void* object, Ort release) const { return {object, entry<void(void*)>(release)}; }

    /// Calls a function that returns a string from the runtime's allocator.
    template <typename... Arguments>
    std::string text(Ort function, Arguments... arguments) const
    {
        auto* allocator = get<void*>(Ort::GetAllocatorWithDefaultOptions);
        auto* characters = get<char*>(function, arguments..., allocator);
        std::string result = characters ? characters : "";
        call("model-load", Ort::AllocatorFree, allocator, static_cast<void*>(characters));
        return result;
    }

    /// Throws Failure with `code` and the status's message, unless `status` is null.
    void check(const char* code, void* status) const;

private:
    template <typename Function>
    Function* entry(Ort function) const
    {
        return reinterpret_cast<Function*>(m_table[static_cast<std::size_t>(function)]);
    }

    void* const* m_table = nullptr;
};

} // namespace npuscope::agent
