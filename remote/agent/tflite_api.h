#pragma once

#include "core/events/json.h"

namespace npuscope::agent {

/// TFLite's telemetry profiler (2.12 and later). It calls every member without checking for null.
struct TelemetryProfiler {
    void* data;
    void (*reportEvent)(TelemetryProfiler*, const char* name, std::uint64_t status);
    void (*reportOpEvent)(TelemetryProfiler*, const char* name, std::int64_t op, std::int64_t subgraph,
                          std::uint64_t status);
    void (*reportSettings)(TelemetryProfiler*, const char* name, const void* settings);
    std::uint32_t (*beginOp)(TelemetryProfiler*, const char* name, std::int64_t op, std::int64_t subgraph);
    void (*endOp)(TelemetryProfiler*, std::uint32_t handle);
    void (*reportOp)(TelemetryProfiler*, const char* name, std::uint64_t microseconds, std::int64_t op,
                     std::int64_t subgraph);
};

/// The part of TFLite's C API, and of an external delegate's, that the agent calls. All objects are opaque pointers.
/// The libraries stay loaded until the worker exits.
struct TfLiteApi {
    /// Throws Failure with the code `no-runtime` or `delegate-load`.
    explicit TfLiteApi(const Json& settings);

    void* library = nullptr;
    std::string libraryPath;
    std::string delegatePath;

    const char* (*version)() = nullptr;
    void* (*modelCreateFromFile)(const char* path) = nullptr;
    void (*modelDelete)(void*) = nullptr;
    void* (*optionsCreate)() = nullptr;
    void (*optionsDelete)(void*) = nullptr;
    void (*optionsSetNumThreads)(void* options, std::int32_t threads) = nullptr;
    void (*optionsAddDelegate)(void* options, void* delegate) = nullptr;
    void* (*interpreterCreate)(const void* model, const void* options) = nullptr;
    void (*interpreterDelete)(void*) = nullptr;
    int (*allocateTensors)(void* interpreter) = nullptr;
    int (*invoke)(void* interpreter) = nullptr;
    std::int32_t (*inputCount)(const void* interpreter) = nullptr;
    void* (*inputTensor)(const void* interpreter, std::int32_t index) = nullptr;
    std::int32_t (*outputCount)(const void* interpreter) = nullptr;
    const void* (*outputTensor)(const void* interpreter, std::int32_t index) = nullptr;
    int (*tensorType)(const void* tensor) = nullptr;
    std::size_t (*tensorByteSize)(const void* tensor) = nullptr;
    void* (*tensorData)(const void* tensor) = nullptr;

    // Null where the library lacks them.
    int (*resizeInput)(void* interpreter, std::int32_t index, const int* sizes, std::int32_t count) = nullptr;
    std::int32_t (*tensorRank)(const void* tensor) = nullptr;
    std::int32_t (*tensorDimension)(const void* tensor, std::int32_t axis) = nullptr;
    void (*optionsSetProfiler)(void* options, TelemetryProfiler* profiler) = nullptr;
    void* (*xnnpackCreate)(const void* options) = nullptr;
    void (*xnnpackDelete)(void*) = nullptr;
    void (*xnnpackDefaultOptions)() = nullptr;

    // Null without an external delegate.
    void* (*delegateCreate)(char** keys, char** values, std::size_t count, void (*reportError)(const char*)) = nullptr;
    void (*delegateDestroy)(void*) = nullptr;

    bool hasXnnpack() const { return xnnpackCreate != nullptr && xnnpackDelete != nullptr; }
    void* createXnnpack(int threads) const;
};

} // namespace npuscope::agent
