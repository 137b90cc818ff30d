#pragma once

#include "core/events/descriptor.h"
#include "core/events/limits.h"
#include "core/store/files.h"

namespace npuscope {

/// A user's file that can be read from any place, as often as needed. What a pipe or a device gives is kept in a
/// temporary file to that end. All that reads throws BadInput, also past the size limit.
class InputFile {
public:
    /// A pipe or a device must show within so many bytes what it holds, since it may never end.
    static constexpr std::size_t sniffedBytes = 16 * limits::mebibyte;

    explicit InputFile(Path path);

    const Path& path() const { return m_path; }
    bool isStream() const { return static_cast<bool>(m_stream); }

    /// Appends `count` bytes from `offset` to `bytes`, or as many as there are. Returns how many.
    std::size_t read(std::size_t offset, std::size_t count, std::string& bytes);
    std::string start(std::size_t count);
    std::string whole();

private:
    /// Takes the stream's bytes up to `offset`.
    void spoolTo(std::size_t offset);

    Path m_path;
    Descriptor m_file;
    Descriptor m_stream;
    /// Of `m_file`.
    std::size_t m_size = 0;
    bool m_hasEnded = false;
};

} // namespace npuscope
