#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace npuscope {

/// Turns a file's bytes into UTF-8, in the encoding that its byte-order mark names. A file without a mark is taken
/// to be UTF-8, and its bytes stay as they are.
class TextDecoder {
public:
    /// `start` is the beginning of the file: at least four bytes, unless the file is shorter.
    explicit TextDecoder(std::string_view start);
    ~TextDecoder();

    bool hasByteOrderMark() const { return m_converters != nullptr; }

    /// Takes the file's bytes in order, from the first. They may be cut anywhere, also inside a character.
    std::string decode(std::string_view bytes);

private:
    struct Converters;
    std::unique_ptr<Converters> m_converters;
};

} // namespace npuscope
