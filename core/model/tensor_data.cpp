#include "core/model/tensor_data.h"

#include "core/events/failure.h"
#include "core/model/input_shapes.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace npuscope {
namespace {

/// Calls `use` with a zero of the C++ type, unless there is none.
template <typename Use>
void withElementType(const std::string& type, Use use)
{
    const auto offer = [&](const char* name, auto zero) {
        if (type == name)
            use(zero);
    };
    offer("float32", float{});
    offer("float64", double{});
    offer("int8", std::int8_t{});
    offer("uint8", std::uint8_t{});
    offer("bool", std::uint8_t{});
    offer("int16", std::int16_t{});
    offer("uint16", std::uint16_t{});
    offer("int32", std::int32_t{});
    offer("uint32", std::uint32_t{});
    offer("int64", std::int64_t{});
}

struct NpyArray {
    TensorInfo layout;
    std::string_view data;
};

NpyArray readNpy(const std::string& name, std::string_view bytes)
{
    constexpr std::size_t lengthAt = 8;
    const auto refuse = [&](const char* why) {
        return BadInput("bad-input-file", name + " " + why + ".",
                        "Save it with numpy.save(file, numpy.ascontiguousarray(array, \"float32\")).");
    };
    const std::size_t lengthBytes = bytes[6] == 1 ? 2 : 4;
    std::uint32_t length = 0;
    std::memcpy(&length, &bytes[lengthAt], lengthBytes);
    const auto header = bytes.substr(lengthAt + lengthBytes, length);
    const auto type = after(header, "'descr': '").value_or("");
    static const std::map<char, std::string> kinds{{'f', "float"}, {'i', "int"}, {'u', "uint"}};
    if (type.size() < 4 || type[0] == '>' || !kinds.contains(type[1]) || contains(header, "'fortran_order': True"))
        throw refuse("is not a plain little-endian array of numbers in C order");
    NpyArray array{{.type = kinds.at(type[1]) + std::to_string(8 * (type[2] - '0'))},
                   bytes.substr(lengthAt + lengthBytes + header.size())};
    const auto shape = after(header, "'shape': (").value_or("");
    for (const auto size : split(shape.substr(0, shape.find(')')), ',')) {
        if (const auto count = parseCount(size))
            array.layout.shape.push_back(static_cast<int>(std::min<std::uint64_t>(*count, INT32_MAX)));
    }
    if (elementBytes(array.layout.type) == 0
        || array.data.size() != elementCount(array.layout) * elementBytes(array.layout.type))
        throw refuse("is cut short, or has a type that npuscope cannot convert");
    return array;
}

std::vector<int> withoutOnes(std::vector<int> shape)
{
    std::erase(shape, 1);
    return shape;
}

/// `open` with the array's sizes, where that differs by no more than dimensions of 1.
std::optional<std::vector<int>> fitArray(const std::vector<int>& open, std::vector<int> array)
{
    auto smallest = open;
    std::ranges::replace_if(
        smallest, [](int size) { return size < 0; }, 1);
    if (withoutOnes(smallest) == withoutOnes(array))
        return smallest;
    while (array.size() > open.size() && array.front() == 1)
        array.erase(array.begin());
    // An array often lacks the batch, and a grey image its one channel too.
    if (array.size() < open.size() && open.back() == 1 && (array.empty() || array.back() != 1))
        array.push_back(1);
    while (array.size() < open.size())
        array.insert(array.begin(), 1);
    const auto fits = [](int wanted, int size) { return wanted == size || (wanted < 0 && size > 0); };
    return std::ranges::equal(open, array, fits) ? std::optional(array) : std::nullopt;
}

/// Raw bytes tell only the product of the open dimensions.
std::optional<std::vector<int>> fitBytes(TensorInfo tensor, std::size_t bytes)
{
    std::vector<int*> open;
    for (auto& size : tensor.shape) {
        if (size < 0) {
            size = 1;
            open.push_back(&size);
        }
    }
    const auto step = elementCount(tensor) * elementBytes(tensor.type);
    if (step == 0 || bytes == 0 || bytes % step != 0 || bytes / step > INT32_MAX || (bytes > step && open.size() > 1))
        return std::nullopt;
    *open.front() = static_cast<int>(bytes / step);
    return tensor.shape;
}

} // namespace

std::size_t elementCount(const TensorInfo& tensor)
{
    double count = 1;
    for (const int size : tensor.shape)
        count = std::min(count * std::max(size, 0), 1e15);
    return static_cast<std::size_t>(count);
}

std::size_t elementBytes(const std::string& type)
{
    std::size_t bytes = 0;
    withElementType(type, [&](auto zero) { bytes = sizeof zero; });
    return bytes;
}

std::vector<double> decodeTensor(const TensorInfo& tensor, std::string_view bytes)
{
    std::vector<double> values;
    withElementType(tensor.type, [&](auto element) {
        for (std::size_t offset = 0; offset + sizeof element <= bytes.size(); offset += sizeof element) {
            std::memcpy(&element, &bytes[offset], sizeof element);
            const auto stored = static_cast<double>(element);
            values.push_back(tensor.scale > 0 ? tensor.scale * (stored - tensor.zeroPoint) : stored);
        }
    });
    return values;
}

std::string encodeTensor(const TensorInfo& tensor, const std::vector<double>& values)
{
    std::string bytes;
    withElementType(tensor.type, [&]<typename Element>(Element element) {
        // The largest int64 is no double, so the range ends where doubles stop being exact.
        constexpr double exact = 9e15;
        for (double value : values) {
            if constexpr (std::is_integral_v<Element>) {
                value = std::round(tensor.scale > 0 ? value / tensor.scale + tensor.zeroPoint : value);
                value = std::isnan(value)
                    ? 0
                    : std::clamp(value, std::max(-exact, static_cast<double>(std::numeric_limits<Element>::min())),
                                 std::min(exact, static_cast<double>(std::numeric_limits<Element>::max())));
            }
            element = static_cast<Element>(value);
            bytes.append(reinterpret_cast<const char*>(&element), sizeof element);
        }
    });
    return bytes;
}

bool looksLikeNpy(std::string_view bytes)
{
    return bytes.size() > 12 && bytes.starts_with("\x93NUMPY");
}

std::vector<int> shapeOfNpy(const std::string& name, std::string_view bytes)
{
    return looksLikeNpy(bytes) ? readNpy(name, bytes).layout.shape : std::vector<int>{};
}

std::vector<int> shapeOfTensorFile(const std::string& name, std::string_view bytes, const TensorInfo& tensor)
{
    if (!hasOpenDimension(tensor))
        return tensor.shape;
    const auto input = printable(describeDeclaredInputs(
        {{.name = tensor.name, .shape = tensor.shape, .dimensionNames = tensor.dimensionNames}}));
    if (!looksLikeNpy(bytes)) {
        if (auto shape = fitBytes(tensor, bytes.size()))
            return std::move(*shape);
        throw BadInput("input-mismatch",
                       fmt::format("{} has {}, which gives no single shape for the model's input, {} {}.", name,
                                   formatCounted(bytes.size(), "byte"), input, tensor.type),
                       "Say its shape (--shape), or give a .npy file.");
    }
    const auto layout = readNpy(name, bytes).layout;
    if (auto shape = fitArray(tensor.shape, layout.shape))
        return std::move(*shape);
    throw BadInput("input-mismatch",
                   fmt::format("{} holds {}, but the model's input is {}.", name, describeTensors({layout}), input),
                   "Give an image, or an array of such a shape.");
}

std::string readTensorFile(const std::string& name, std::string_view bytes, const TensorInfo& tensor)
{
    const auto mismatch = [&](const std::string& what) {
        return BadInput("input-mismatch",
                        fmt::format("{} {}, but the model's input is {}.", name, what, describeTensors({tensor})),
                        "Give an image, or an array of that shape.");
    };
    if (!looksLikeNpy(bytes)) {
        if (bytes.empty() || bytes.size() != elementCount(tensor) * elementBytes(tensor.type))
            throw mismatch("has " + formatCounted(bytes.size(), "byte"));
        return std::string(bytes);
    }
    const auto [layout, data] = readNpy(name, bytes);
    if (withoutOnes(layout.shape) != withoutOnes(tensor.shape) || elementBytes(tensor.type) == 0)
        throw mismatch("holds " + describeTensors({layout}));
    const auto values = decodeTensor(layout, data);
    const auto target = layout.type.starts_with("float") ? tensor : TensorInfo{.type = tensor.type};
    auto encoded = encodeTensor(target, values);
    if (!layout.type.starts_with("float") && !tensor.type.starts_with("float")
        && decodeTensor(target, encoded) != values)
        throw mismatch("holds " + layout.type + " values that do not fit");
    return encoded;
}

} // namespace npuscope
