#include "remote/agent/runtime.h"

#include "remote/agent/process.h"

#include <cstring>
#include <fcntl.h>
#include <random>

namespace npuscope::agent {

std::unique_ptr<Runtime> openRuntime(const Json& settings)
{
    setEnvironment(settings["environment"]);
    const auto kind = settings["kind"].text();
    if (kind == "onnx")
        return openOnnxRuntime(settings);
    if (kind == "python")
        return openPythonRuntime(settings);
    return openTfLiteRuntime(settings);
}

std::string makeInput(const Json& model, std::size_t index, InputKind kind, std::size_t size)
{
    if (const auto paths = model["inputs"].texts(); index < paths.size()) {
        auto given = Descriptor(open(paths[index].c_str(), O_RDONLY | O_CLOEXEC)).readUpTo(size + 1);
        if (given.size() != size)
            throw Failure("model-input",
                          "its input takes " + std::to_string(size) + " bytes, and the given data has another size",
                          "");
        return given;
    }
    std::string bytes(size, '\0');
    std::minstd_rand noise;
    if (kind == InputKind::Float) {
        for (std::size_t offset = 0; offset + sizeof(float) <= size; offset += sizeof(float)) {
            const auto value = static_cast<float>(noise() % 256) / 255;
            std::memcpy(&bytes[offset], &value, sizeof value);
        }
    } else if (kind == InputKind::Byte) {
        for (auto& byte : bytes)
            byte = static_cast<char>(noise() % 256);
    }
    return bytes;
}

} // namespace npuscope::agent
