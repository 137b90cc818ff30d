#pragma once

#include "core/events/failure.h"

namespace npuscope {

/// A Failure's own problem. Any other exception is told as the reason why `subject` failed.
Problem problemFrom(const std::exception& exception, const std::string& subject);

} // namespace npuscope
