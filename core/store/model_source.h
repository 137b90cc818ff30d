#pragma once

#include <string>
#include <string_view>

namespace npuscope {

/// Where a model's file or folder is: on this computer, or on whichever board is measuring.
struct ModelSource {
    std::string path;
    bool onBoard = false;

    /// Reads "PATH" or "board:PATH".
    static ModelSource parse(std::string_view text);
    std::string text() const;
    std::string fileName() const;
    /// The file's name without its extension, which is also its runs' model name.
    std::string name() const;
    bool operator==(const ModelSource&) const = default;
};

} // namespace npuscope
