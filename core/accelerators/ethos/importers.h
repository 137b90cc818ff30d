#pragma once

#include "core/session/open_path.h"

namespace npuscope {

std::vector<Importer> ethosImporters();

/// Vela's console output is saved under any name, so only its figures show which compilation it belongs to.
void dropRepeatedEstimates(std::vector<OpenedRun>& runs);

} // namespace npuscope
