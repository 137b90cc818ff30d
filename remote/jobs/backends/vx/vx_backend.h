#pragma once

#include "remote/jobs/backends/backend.h"

namespace npuscope {

const Backend& vxBackend();

} // namespace npuscope
