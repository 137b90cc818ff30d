#pragma once

#include "core/store/files.h"

namespace npuscope {

/// Throws BadInput when writing `output` would replace one of `inputs`, under whatever name or link, or any run file.
void checkOutputIsNoInput(const Path& output, const std::vector<Path>& inputs);

} // namespace npuscope
