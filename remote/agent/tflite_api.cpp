#include "remote/agent/tflite_api.h"

#include "core/events/failure.h"

#include <array>
#include <cstring>
#include <new>

#include <dlfcn.h>

namespace npuscope::agent {
namespace {

/// RTLD_LOCAL, because some builds of TFLite export their own operator new and mmap.
void* openLibrary(const std::string& path)
{
    return dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
}

std::string loaderError()
{
    const char* text = dlerror();
    return text ? text : "unknown loader error";
}

template <typename Function>
bool find(void* library, const char* name, Function*& function)
{
    function = reinterpret_cast<Function*>(dlsym(library, name));
    return function != nullptr;
}

template <typename Function>
void require(void* library, const char* name, Function*& function, const char* code = "no-runtime")
{
    if (!find(library, name, function))
        throw Failure(code, loaderError(), "");
}

bool exportsCApi(void* library)
{
    return library != nullptr && dlsym(library, "TfLiteInterpreterCreate") != nullptr;
}

void* openFirstRuntime(const std::vector<std::string>& candidates)
{
    std::string reasons;
    for (const auto& path : candidates) {
        void* library = openLibrary(path);
        if (exportsCApi(library))
            return library;
        reasons += (reasons.empty() ? "" : "; ") + loaderError();
    }
    throw Failure("no-runtime", reasons, "");
}

/// Room for any version's TfLiteXNNPackDelegateOptions. The thread count has always been its first member.
/// The deleted copy makes the compiler hand the callee the very storage that the caller names.
struct alignas(16) XnnpackOptions {
    XnnpackOptions(const XnnpackOptions&) = delete;
    std::array<unsigned char, 512> bytes;
};

} // namespace

TfLiteApi::TfLiteApi(const Json& settings)
    : delegatePath(settings["delegate"].text())
{
    void* library = settings.has("library") ? openFirstRuntime({settings["library"].text()}) : nullptr;
    if (!delegatePath.empty()) {
        void* delegate = openLibrary(delegatePath);
        if (!delegate)
            throw Failure("delegate-load", loaderError(), "");
        require(delegate, "tflite_plugin_create_delegate", delegateCreate, "delegate-load");
        require(delegate, "tflite_plugin_destroy_delegate", delegateDestroy, "delegate-load");
        // Resolving through the delegate's handle gives the TFLite that it was built against.
        if (!library && exportsCApi(delegate))
            library = delegate;
    }
    if (!library)
        library = openFirstRuntime(settings["candidates"].texts());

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
    require(library, "TfLiteTensorType", tensorType);
    require(library, "TfLiteTensorByteSize", tensorByteSize);
    require(library, "TfLiteTensorData", tensorData);
    find(library, "TfLiteInterpreterOptionsSetTelemetryProfiler", optionsSetProfiler);
    find(library, "TfLiteXNNPackDelegateCreate", xnnpackCreate);
    find(library, "TfLiteXNNPackDelegateDelete", xnnpackDelete);
    find(library, "TfLiteXNNPackDelegateOptionsDefault", xnnpackDefaultOptions);

    Dl_info origin{};
    if (dladdr(reinterpret_cast<void*>(interpreterCreate), &origin) != 0 && origin.dli_fname)
        libraryPath = origin.dli_fname;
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
