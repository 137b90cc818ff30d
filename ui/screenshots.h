#pragma once

#include "ui/main_window.h"

namespace npuscope {

struct Screenshot {
    /// A tab's name in lower case.
    QString view;
    Path file;
};

/// Waits for the window's pending work, then saves it once for each request. Throws Failure.
void takeScreenshots(MainWindow& window, const std::vector<Screenshot>& screenshots);

} // namespace npuscope
