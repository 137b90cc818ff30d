#include "core/model/rewrite/flat_table.h"

namespace npuscope {
namespace {

/// A vtable starts with its own size and its table's, and then has two bytes for each slot.
constexpr int vtableHeaderBytes = 4;

} // namespace

Failure cannotRewrite(const std::string& reason)
{
    return {"cannot-rewrite", reason, ""};
}

FlatTable::FlatTable(std::string_view file, std::size_t position)
    : m_file(file)
    , m_position(position)
{
}

FlatTable FlatTable::rootOf(std::string_view file)
{
    return {file, FlatTable(file, 0).follow(0)};
}

std::string_view FlatTable::span(std::size_t position, std::size_t size) const
{
    if (position > m_file.size() || size > m_file.size() - position)
        throw cannotRewrite("The file is damaged: a part of it lies beyond its end.");
    return m_file.substr(position, size);
}

std::size_t FlatTable::follow(std::size_t position) const
{
    const auto target = position + read<std::uint32_t>(position);
    span(target, sizeof(std::uint32_t));
    return target;
}

std::size_t FlatTable::vtablePosition() const
{
    return static_cast<std::size_t>(static_cast<std::int64_t>(m_position) - read<std::int32_t>(m_position));
}

int FlatTable::slotCount() const
{
    return m_position == 0 ? 0 : (read<std::uint16_t>(vtablePosition()) - vtableHeaderBytes) / 2;
}

std::size_t FlatTable::fieldPosition(int slot) const
{
    if (slot >= slotCount())
        return 0;
    const auto offset = read<std::uint16_t>(vtablePosition() + static_cast<std::size_t>(vtableHeaderBytes + 2 * slot));
    return offset == 0 ? 0 : m_position + offset;
}

std::size_t FlatTable::targetPosition(int slot) const
{
    const auto field = fieldPosition(slot);
    return field == 0 ? 0 : follow(field);
}

std::string_view FlatTable::bytes(int slot, std::size_t elementSize) const
{
    const auto start = targetPosition(slot);
    if (start == 0)
        return {};
    return span(start + sizeof(std::uint32_t), read<std::uint32_t>(start) * elementSize);
}

std::vector<int> FlatTable::integers(int slot) const
{
    return integersIn(bytes(slot, sizeof(std::int32_t)));
}

std::vector<FlatTable> FlatTable::tables(int slot) const
{
    constexpr auto offsetBytes = sizeof(std::uint32_t);
    std::vector<FlatTable> tables(bytes(slot, offsetBytes).size() / offsetBytes);
    auto position = targetPosition(slot);
    for (auto& table : tables) {
        position += offsetBytes;
        table = FlatTable(m_file, follow(position));
    }
    return tables;
}

std::vector<int> integersIn(std::string_view bytes)
{
    std::vector<int> values(bytes.size() / sizeof(int));
    if (!values.empty())
        std::memcpy(values.data(), bytes.data(), values.size() * sizeof(int));
    return values;
}

} // namespace npuscope
