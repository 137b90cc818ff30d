#pragma once

#include "ui/main_window.h"

namespace npuscope {

struct Screenshot {
    ViewKind view = ViewKind::Overview;
    Path file;
};

/// Waits for the window's pending work, then saves it once for each request. Throws Failure.
void takeScreenshots(MainWindow& window, const std::vector<Screenshot>& screenshots);

} // namespace npuscope
