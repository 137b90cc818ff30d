#include "remote/agent/onnx_api.h"

#include "remote/agent/library.h"

namespace npuscope::agent {

OnnxApi::OnnxApi(const Json& settings)
{
    struct Base {
        void* const* (*getApi)(std::uint32_t version);
        const char* (*getVersionString)();
    };
    constexpr auto code = "no-onnx-runtime";
    library = openFirstLibrary(settings["candidates"].texts(), "OrtGetApiBase", code);
    const Base* (*getBase)() = nullptr;
    require(library, "OrtGetApiBase", getBase, code);
    libraryPath = libraryOf(reinterpret_cast<void*>(getBase));
    version = getBase()->getVersionString();
    m_table = getBase()->getApi(7);
    if (!m_table)
        throw Failure(code, libraryPath + " is version " + version + ", and 1.7 is the oldest that works", "");
}

void OnnxApi::check(const char* code, void* status) const
{
    if (const auto owned = own(status, Ort::ReleaseStatus))
        throw Failure(code, entry<const char*(const void*)>(Ort::GetErrorMessage)(status), "");
}

} // namespace npuscope::agent
