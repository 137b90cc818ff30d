#include "core/events/json.h"

#include "core/events/failure.h"
#include "core/events/limits.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <limits>

namespace npuscope {

using Library = nlohmann::ordered_json;

/// Builds a Json from the library's parser events, and hands one back to its printer.
struct JsonBridge final : nlohmann::json_sax<Library> {
    Json root;
    std::vector<Json*> open;
    std::string pendingKey;
    std::string error;

    Json* place(Json value)
    {
        if (open.empty()) {
            root = std::move(value);
            return &root;
        }
        if (auto* array = std::get_if<Json::Array>(&open.back()->m_value))
            return &array->emplace_back(std::move(value));
        return &std::get<Json::Object>(open.back()->m_value).emplace_back(pendingKey, std::move(value)).second;
    }
    bool add(Json value) { return place(std::move(value)) != nullptr; }
    bool enter(Json container)
    {
        if (open.size() >= limits::nesting) {
            error = "it nests deeper than the limit of " + std::to_string(limits::nesting) + " levels";
            return false;
        }
        open.push_back(place(std::move(container)));
        return true;
    }
    bool leave()
    {
        open.pop_back();
        return true;
    }

    bool null() override { return add({}); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return add(value); }
    bool number_unsigned(number_unsigned_t value) override
    {
        const bool fits = value <= static_cast<number_unsigned_t>(std::numeric_limits<std::int64_t>::max());
        return fits ? add(value) : add(static_cast<double>(value));
    }
    bool number_float(number_float_t value, const string_t&) override { return add(value); }
    bool string(string_t& value) override { return add(std::move(value)); }
    bool binary(binary_t&) override { return false; }
    bool start_object(std::size_t) override { return enter(Json::Object{}); }
    bool key(string_t& value) override
    {
        pendingKey = value;
        return true;
    }
    bool end_object() override { return leave(); }
    bool start_array(std::size_t) override { return enter(Json::Array{}); }
    bool end_array() override { return leave(); }
    bool parse_error(std::size_t, const std::string&, const nlohmann::detail::exception& exception) override
    {
        // The library's text starts with its own error id in brackets and ends with the offending bytes.
        const std::string_view text = exception.what();
        const auto start = text.find("] ") + 2;
        error = text.substr(start, text.find("; last read") - start).substr(0, 200);
        return false;
    }

    static Library toLibrary(const Json& json)
    {
        return std::visit([](const auto& value) { return convert(value); }, json.m_value);
    }
    static Library convert(std::monostate) { return nullptr; }
    static Library convert(const Json::Array& items)
    {
        auto array = Library::array();
        for (const auto& item : items)
            array.push_back(toLibrary(item));
        return array;
    }
    static Library convert(const Json::Object& members)
    {
        auto object = Library::object();
        for (const auto& [name, value] : members)
            object[name] = toLibrary(value);
        return object;
    }
    template <typename Scalar>
    static Library convert(const Scalar& value)
    {
        return value;
    }
};

Json::Json(bool value)
    : m_value(value)
{
}

Json::Json(double value)
    : m_value(value)
{
}

Json::Json(const char* value)
    : m_value(std::string(value))
{
}

Json::Json(std::string_view value)
    : m_value(std::string(value))
{
}

Json::Json(std::string value)
    : m_value(std::move(value))
{
}

Json::Json(Array value)
    : m_value(std::move(value))
{
}

Json::Json(Object value)
    : m_value(std::move(value))
{
}

Json Json::parse(std::string_view text)
{
    JsonBridge bridge;
    if (!Library::sax_parse(text.begin(), text.end(), &bridge))
        throw BadInput("bad-json", "The JSON cannot be read: " + bridge.error + ".", "Correct it and try again.");
    return std::move(bridge.root);
}

std::string Json::dump(int indent) const
{
    return JsonBridge::toLibrary(*this).dump(indent, ' ', false, Library::error_handler_t::replace);
}

bool Json::flag(bool fallback) const
{
    const auto* value = std::get_if<bool>(&m_value);
    return value ? *value : fallback;
}

std::optional<double> Json::number() const
{
    if (const auto* value = std::get_if<std::int64_t>(&m_value))
        return static_cast<double>(*value);
    if (const auto* value = std::get_if<double>(&m_value))
        return *value;
    return std::nullopt;
}

std::int64_t Json::integer(std::int64_t fallback) const
{
    if (const auto* value = std::get_if<std::int64_t>(&m_value))
        return *value;
    const auto* value = std::get_if<double>(&m_value);
    return value && std::abs(*value) < 9e18 ? std::llround(*value) : fallback;
}

int Json::smallInteger(int fallback) const
{
    const auto value = integer(fallback);
    return std::in_range<int>(value) ? static_cast<int>(value) : fallback;
}

std::string Json::text(std::string_view fallback) const
{
    const auto* value = std::get_if<std::string>(&m_value);
    return value ? *value : std::string(fallback);
}

std::vector<int> Json::smallIntegers() const
{
    std::vector<int> values;
    for (const auto& item : items())
        values.push_back(item.smallInteger());
    return values;
}

std::vector<std::string> Json::texts() const
{
    std::vector<std::string> values;
    for (const auto& item : items())
        values.push_back(item.text());
    return values;
}

const Json::Array& Json::items() const
{
    static const Array none;
    const auto* value = std::get_if<Array>(&m_value);
    return value ? *value : none;
}

const Json::Object& Json::members() const
{
    static const Object none;
    const auto* value = std::get_if<Object>(&m_value);
    return value ? *value : none;
}

const Json& Json::operator[](std::string_view key) const
{
    static const Json missing;
    for (const auto& [name, value] : members()) {
        if (name == key)
            return value;
    }
    return missing;
}

Json& Json::set(std::string_view key, Json value)
{
    if (!isObject())
        m_value = Object{};
    auto& object = std::get<Object>(m_value);
    for (auto& member : object) {
        if (member.first == key) {
            member.second = std::move(value);
            return *this;
        }
    }
    object.emplace_back(key, std::move(value));
    return *this;
}

bool Json::operator==(const Json& other) const
{
    return m_value == other.m_value;
}

} // namespace npuscope
