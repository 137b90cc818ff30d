#pragma once

#include "core/events/failure.h"

#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

namespace npuscope {

/// A change that is not made, and why, in a sentence.
Failure cannotRewrite(const std::string& reason);

/// A table of a FlatBuffer, read by the slots of its fields and so without a schema. Every read is checked against the
/// end of the file, and throws Failure. One that is absent has no fields.
class FlatTable {
public:
    FlatTable() = default;
    static FlatTable rootOf(std::string_view file);

    explicit operator bool() const { return m_position != 0; }
    /// Positions are from the start of the file, and 0 for what is absent.
    std::size_t position() const { return m_position; }
    std::size_t fieldPosition(int slot) const;
    /// Of the table, vector or string that a field refers to.
    std::size_t targetPosition(int slot) const;
    int slotCount() const;

    template <typename Scalar>
    Scalar scalar(int slot, Scalar fallback = {}) const
    {
        const auto field = fieldPosition(slot);
        return field == 0 ? fallback : read<Scalar>(field);
    }

    FlatTable table(int slot) const { return {m_file, targetPosition(slot)}; }
    /// The content of a string, or of a vector whose elements have that size.
    std::string_view bytes(int slot, std::size_t elementSize = 1) const;
    std::vector<int> integers(int slot) const;
    std::vector<FlatTable> tables(int slot) const;

private:
    FlatTable(std::string_view file, std::size_t position);

    std::string_view span(std::size_t position, std::size_t size) const;
    std::size_t follow(std::size_t position) const;
    std::size_t vtablePosition() const;

    template <typename Scalar>
    Scalar read(std::size_t position) const
    {
        Scalar value{};
        std::memcpy(&value, span(position, sizeof value).data(), sizeof value);
        return value;
    }

    std::string_view m_file;
    std::size_t m_position = 0;
};

/// Little-endian 32-bit integers.
std::vector<int> integersIn(std::string_view bytes);

} // namespace npuscope
