#pragma once

#include "core/store/active_settings.h"

#include <functional>

class QWidget;

namespace npuscope {

/// Shows what the settings would run or contact, and asks whether they may.
void askForConsent(QWidget* window, const std::vector<ActiveSetting>& settings,
                   const std::function<void(bool)>& answer);

/// Answers no to the question that is open, if there is one. Returns whether there was.
bool declineConsent(const QWidget& window);

} // namespace npuscope
