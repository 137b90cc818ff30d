#include "remote/agent/tflite_api.h"

#include "core/events/failure.h"
#include "remote/agent/library.h"

#include <array>
#include <cstring>
#include <new>

#include <dlfcn.h>

namespace npuscope::agent {
namespace {

constexpr const char* firstFunction = "TfLiteInterpreterCreate";

/// Room for any version's TfLiteXNNPackDelegateOptions. The thread count has always been its first member.
/// Without a copy constructor, a function that returns this type writes straight into the caller's object.
struct alignas(16) XnnpackOptions {
    XnnpackOptions(const XnnpackOptions&) = delete;
    std::array<unsigned char, 512> bytes;
};

} // namespace

TfLiteApi::TfLiteApi(const Json& settings)
    : delegatePath(settings["delegate"].text())
{
    library =
        settings.has("library") ? openFirstLibrary({settings["library"].text()}, firstFunction, "no-runtime") : nullptr;
    if (!delegatePath.empty()) {
        void* delegate = openLibrary(delegatePath);
        if (!delegate)
            throw Failure("delegate-load", loaderError(), "");
        require(delegate, "tflite_plugin_create_delegate", delegateCreate, "delegate-load");
        require(delegate, "tflite_plugin_destroy_delegate", delegateDestroy, "delegate-load");
        // Resolving through the delegate's handle gives the TFLite that it was built against.
        if (!library && dlsym(delegate, firstFunction))
            library = delegate;
    }
    if (!library)
        library = openFirstLibrary(settings["candidates"].texts(), firstFunction, "no-runtime");

    require(library, "TfLiteVersion", version);
    require(library, "TfLiteModelCreateFromFile", modelCreateFromFile);
    require(library, "TfLiteModelDelete", modelDelete);
    require(library, "TfLiteInterpreterOptionsCreate", optionsCreate);
    require(library, "TfLiteInterpreterOptionsDelete", optionsDelete);
    require(library, "TfLiteInterpreterOptionsSetNumThreads", optionsSetNumThreads);
    require(library, "TfLiteInterpreterOptionsAddDelegate", optionsAddDelegate);
    require(library, "TfLiteInterpreterCreate", interpreterCreate);
    require(library, "TfLiteInterpreterDelete", interpreterDelete);
    require(library, "TfLiteInterpreterAllocateTensors", allocateTensors);
    require(library, "TfLiteInterpreterInvoke", invoke);
    require(library, "TfLiteInterpreterGetInputTensorCount", inputCount);
    require(library, "TfLiteInterpreterGetInputTensor", inputTensor);
    require(library, "TfLiteInterpreterGetOutputTensorCount", outputCount);
    require(library, "TfLiteInterpreterGetOutputTensor", outputTensor);
    require(library, "TfLiteTensorType", tensorType);
    require(library, "TfLiteTensorByteSize", tensorByteSize);
    require(library, "TfLiteTensorData", tensorData);
    find(library, "TfLiteInterpreterResizeInputTensor", resizeInput);
    find(library, "TfLiteTensorNumDims", tensorRank);
    find(library, "TfLiteTensorDim", tensorDimension);
    find(library, "TfLiteInterpreterOptionsSetTelemetryProfiler", optionsSetProfiler);
    find(library, "TfLiteXNNPackDelegateCreate", xnnpackCreate);
    find(library, "TfLiteXNNPackDelegateDelete", xnnpackDelete);
    find(library, "TfLiteXNNPackDelegateOptionsDefault", xnnpackDefaultOptions);

    libraryPath = libraryOf(reinterpret_cast<void*>(interpreterCreate));
}

void* TfLiteApi::createXnnpack(int threads) const
{
    if (!xnnpackDefaultOptions)
        return xnnpackCreate(nullptr);

    // The defaults carry the build's int8 flags, and come back by value: through memory from about TFLite 2.12,
    // where the struct outgrew 16 bytes, and in two registers before. Offering memory is harmless to both, and a
    // marker left standing in it shows that the registers were used.
    constexpr unsigned char marker = 0xA5;
    alignas(XnnpackOptions) std::array<unsigned char, sizeof(XnnpackOptions)> storage{};
    storage[0] = marker;
    asm volatile("" : : "r"(storage.data()) : "memory");
    new (storage.data()) XnnpackOptions(reinterpret_cast<XnnpackOptions (*)()>(xnnpackDefaultOptions)());
    asm volatile("" : : "r"(storage.data()) : "memory");
    if (storage[0] == marker) {
        const auto registers = reinterpret_cast<std::array<std::uint64_t, 2> (*)()>(xnnpackDefaultOptions)();
        std::memcpy(storage.data(), registers.data(), sizeof registers);
    }
    const std::int32_t count = threads;
    std::memcpy(storage.data(), &count, sizeof count);
    return xnnpackCreate(storage.data());
}

} // namespace npuscope::agent
