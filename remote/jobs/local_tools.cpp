#include "remote/jobs/local_tools.h"
#include "core/store/files.h"

namespace npuscope {

std::string localTfLiteLibrary()
{
    return NPUSCOPE_DEPS "/tflite/" NPUSCOPE_HOST_MACHINE "/liblitert-lm.so";
}

std::string localVela()
{
    return NPUSCOPE_DEPS "/python/bin/vela";
}

std::string localOnnxLibrary(const std::string& machine)
{
    return NPUSCOPE_DEPS "/onnx/" + (machine.empty() ? NPUSCOPE_HOST_MACHINE : safeFileName(machine))
        + "/libonnxruntime.so";
}

} // namespace npuscope
