#pragma once

#include "app/cli/arguments.h"
#include "core/run/settings.h"

namespace npuscope::cli {

const std::vector<Option>& velaOptions();
VelaSettings velaSettingsFrom(const Arguments& arguments);

} // namespace npuscope::cli
