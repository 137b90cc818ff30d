#pragma once

#include "core/model/model_info.h"

#include <protozero/pbf_reader.hpp>

/// Reads single fields of an ONNX file's messages. Damage throws protozero::exception.
namespace npuscope::onnx {

using Message = protozero::pbf_reader;

/// Field numbers of onnx.proto.
enum Field : std::uint32_t {
    modelGraph = 7,
    graphNode = 1,
    graphInitializer = 5,
    graphInput = 11,
    graphOutput = 12,
    graphValueInfo = 13,
    nodeInput = 1,
    nodeOutput = 2,
    nodeName = 3,
    nodeType = 4,
    nodeAttribute = 5,
    attributeName = 1,
    attributeInteger = 3,
    attributeText = 4,
    attributeTensor = 5,
    attributeGraph = 6,
    attributeIntegers = 8,
    tensorDimensions = 1,
    tensorElement = 2,
    tensorLongs = 7,
    tensorName = 8,
    tensorRawData = 9,
    tensorExternalData = 13,
    entryKey = 1,
    entryValue = 2,
    valueName = 1,
    valueType = 2,
    typeTensor = 1,
    tensorTypeElement = 1,
    tensorTypeShape = 2,
    shapeDimension = 1,
    dimensionValue = 1,
    dimensionName = 2,
};

std::vector<Message> messagesAt(Message message, Field field);
Message messageAt(Message message, Field field);
std::string textAt(Message message, Field field);
std::vector<std::string> textsAt(Message message, Field field);
int integerAt(Message message, Field field, int fallback);
/// Exporters write a list one by one or packed.
std::vector<std::int64_t> integersAt(Message message, Field field);

/// A dynamic dimension is -1.
TensorInfo readValueInfo(const Message& value);
/// What a constant's elements take, wherever they are kept.
double bytesOfTensor(const Message& tensor);

} // namespace npuscope::onnx
