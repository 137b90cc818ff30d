#pragma once

class QWidget;

namespace npuscope {

/// The keys that no menu shows, the version and the licences.
void showHelp(QWidget* parent);

} // namespace npuscope
