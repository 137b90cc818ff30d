#pragma once

#include <string>
#include <string_view>

namespace npuscope {

/// A name that the code must spell as a constant, so that a typing mistake fails to compile instead of finding nothing.
/// A name that comes from a file or a user converts as it is. Like any view, it does not own its text.
template <typename Kind>
class CheckedName : public std::string_view {
public:
    constexpr CheckedName(std::string_view text)
        : std::string_view(text)
    {
    }
    CheckedName(const std::string& text)
        : std::string_view(text)
    {
    }
    CheckedName(const char* literal) = delete;

    operator std::string() const { return {data(), size()}; }
};

} // namespace npuscope
