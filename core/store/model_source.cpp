#include "core/store/model_source.h"

#include "core/model/model_reader.h"
#include "core/store/files.h"

namespace npuscope {
namespace {

constexpr std::string_view boardPrefix = "board:";

} // namespace

ModelSource ModelSource::parse(std::string_view text)
{
    const bool onBoard = text.starts_with(boardPrefix);
    return {std::string(text.substr(onBoard ? boardPrefix.size() : 0)), onBoard};
}

std::string ModelSource::text() const
{
    return onBoard ? std::string(boardPrefix) + path : path;
}

std::string ModelSource::fileName() const
{
    return (Path(path) / "").parent_path().filename();
}

std::string ModelSource::name() const
{
    // A dot in a folder's name starts no extension.
    return hasModelExtension(fileName()) ? Path(fileName()).stem().string() : fileName();
}

} // namespace npuscope
