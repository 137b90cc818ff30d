#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace npuscope {

/// Owns a file descriptor.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number)
        : m_number(number)
    {
    }
    Descriptor(Descriptor&& other) noexcept
        : m_number(other.release())
    {
    }
    Descriptor& operator=(Descriptor&& other) noexcept
    {
        std::swap(m_number, other.m_number);
        return *this;
    }
    ~Descriptor() { close(); }

    int get() const { return m_number; }
    explicit operator bool() const { return m_number >= 0; }
    int release() { return std::exchange(m_number, -1); }
    void close();

    /// False on an error, with errno set.
    bool writeAll(std::string_view bytes) const;
    /// Reads until the end of the file or `limit` bytes; a descriptor that does not block gives what it has so far.
    /// Nothing on an error, with errno set.
    std::optional<std::string> tryReadUpTo(std::size_t limit) const;
    /// Likewise, but an error throws Failure.
    std::string readUpTo(std::size_t limit) const;

private:
    int m_number = -1;
};

/// The system's description of errno.
std::string lastSystemError();

} // namespace npuscope
