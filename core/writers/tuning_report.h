#pragma once

#include "core/analysis/compare/tuning.h"
#include "core/store/files.h"

#include <map>

namespace npuscope {

/// Where `tune` has written a variant. Either is empty if there is no such file.
struct VariantFiles {
    Path rewritten;
    Path compiled;
};

/// By the id of the run.
using VariantFilesByRun = std::map<std::string, VariantFiles>;

/// The ranked table, what to know about each variant, and what was refused. It has no heading.
std::string describeTuning(const Tuning& tuning, const VariantFilesByRun& files = {});

/// The output of `tune --format json`; see docs/tuning.md.
std::string writeTuningJson(const std::vector<Tuning>& tunings, const VariantFilesByRun& files);

} // namespace npuscope
