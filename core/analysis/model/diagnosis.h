#pragma once

#include "core/run/run.h"

#include <span>

namespace npuscope {

/// Something that a runtime prints when it fails, and what it means.
struct KnownMessage {
    std::string_view text;
    std::string_view code;
    const char* cause;
    const char* remedy;
};

/// The first of `messages` that the log holds.
std::optional<Problem> findKnownMessage(std::string_view log, std::span<const KnownMessage> messages);

/// Why a pass failed, from the agent's report and the vendor's own words; nothing if it did not.
std::optional<Problem> diagnose(const Pass& pass);

/// "an abort", "a segmentation fault" and so on.
std::string signalName(int number);

} // namespace npuscope
