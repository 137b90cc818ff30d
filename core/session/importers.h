#pragma once

#include "core/readers/importer.h"

namespace npuscope {

/// Those of every accelerator family and those that belong to none, in order of precedence.
const std::vector<Importer>& importers();

} // namespace npuscope
