#include "core/model/onnx_message.h"

#include "core/events/onnx_types.h"

namespace npuscope::onnx {
namespace {

constexpr auto delimited = protozero::pbf_wire_type::length_delimited;
constexpr auto varint = protozero::pbf_wire_type::varint;

} // namespace

std::vector<Message> messagesAt(Message message, Field field)
{
    std::vector<Message> found;
    while (message.next(field, delimited))
        found.push_back(message.get_message());
    return found;
}

Message messageAt(Message message, Field field)
{
    return message.next(field, delimited) ? message.get_message() : Message();
}

std::string textAt(Message message, Field field)
{
    return message.next(field, delimited) ? message.get_string() : "";
}

std::vector<std::string> textsAt(Message message, Field field)
{
    std::vector<std::string> found;
    while (message.next(field, delimited))
        found.push_back(message.get_string());
    return found;
}

int integerAt(Message message, Field field, int fallback)
{
    return message.next(field, varint) ? static_cast<int>(message.get_int64()) : fallback;
}

std::vector<std::int64_t> integersAt(Message message, Field field)
{
    std::vector<std::int64_t> found;
    while (message.next(field)) {
        if (message.wire_type() == varint) {
            found.push_back(message.get_int64());
        } else if (message.wire_type() == delimited) {
            for (const auto number : message.get_packed_int64())
                found.push_back(number);
        } else {
            message.skip();
        }
    }
    return found;
}

TensorInfo readValueInfo(const Message& value)
{
    const auto type = messageAt(messageAt(value, valueType), typeTensor);
    TensorInfo tensor{textAt(value, valueName), std::string(onnxType(integerAt(type, tensorTypeElement, 0)).name)};
    for (const auto& dimension : messagesAt(messageAt(type, tensorTypeShape), shapeDimension)) {
        tensor.shape.push_back(integerAt(dimension, dimensionValue, -1));
        tensor.dimensionNames.push_back(textAt(dimension, dimensionName));
    }
    return tensor;
}

double bytesOfTensor(const Message& tensor)
{
    auto bytes = static_cast<double>(onnxType(integerAt(tensor, tensorElement, 0)).bytes);
    for (const auto size : integersAt(tensor, tensorDimensions))
        bytes *= static_cast<double>(size);
    return bytes;
}

} // namespace npuscope::onnx
