#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace npuscope {

/// A JSON value. nlohmann_json parses and prints it, and is compiled in json.cpp alone.
///
/// Reading never throws: a missing key or a value of another type gives the fallback, because what a board or a
/// file sends is untrusted. Objects keep their members in order.
class Json {
public:
    using Array = std::vector<Json>;
    using Object = std::vector<std::pair<std::string, Json>>;

    Json() = default;
    Json(bool value);
    Json(double value);
    Json(const char* value);
    Json(std::string_view value);
    Json(std::string value);
    Json(Array value);
    Json(Object value);
    template <std::integral Integer>
    Json(Integer value)
        : m_value(static_cast<std::int64_t>(value))
    {
    }
    template <typename Element>
    static Json arrayOf(const std::vector<Element>& elements)
    {
        return Array(elements.begin(), elements.end());
    }

    /// Throws BadInput, naming the line and column.
    static Json parse(std::string_view text);
    /// One line when `indent` is negative. Bytes that are not UTF-8 become U+FFFD.
    std::string dump(int indent = -1) const;

    bool isNull() const { return std::holds_alternative<std::monostate>(m_value); }
    bool isText() const { return std::holds_alternative<std::string>(m_value); }
    bool isArray() const { return std::holds_alternative<Array>(m_value); }
    bool isObject() const { return std::holds_alternative<Object>(m_value); }

    bool flag(bool fallback = false) const;
    std::optional<double> number() const;
    std::int64_t integer(std::int64_t fallback = 0) const;
    int smallInteger(int fallback = 0) const;
    std::string text(std::string_view fallback = {}) const;
    std::vector<int> smallIntegers() const;
    std::vector<std::string> texts() const;
    const Array& items() const;
    const Object& members() const;

    const Json& operator[](std::string_view key) const;
    bool has(std::string_view key) const { return !(*this)[key].isNull(); }
    /// Adds or replaces a member, first turning any other value into an empty object.
    Json& set(std::string_view key, Json value);

    bool operator==(const Json& other) const;

private:
    friend struct JsonBridge;
    std::variant<std::monostate, bool, std::int64_t, double, std::string, Array, Object> m_value;
};

} // namespace npuscope
