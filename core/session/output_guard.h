#pragma once

#include "core/store/files.h"

namespace npuscope {

/// Throws BadInput when writing `output` would replace, under whatever name or link, one of `inputs`, a file that is
/// read along with one, a file that counts in a folder among them, or any run file.
void checkOutputIsNoInput(const Path& output, const std::vector<Path>& inputs);

} // namespace npuscope
