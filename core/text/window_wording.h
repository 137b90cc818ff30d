#pragma once

#include <string>
#include <string_view>

namespace npuscope {

/// A message as the window shows it. Messages name flags in brackets, as in "Set smaller sizes (--shape, --dim)", and
/// run files keep them so. The brackets then say where the window has that control, or are left out. Flags that
/// npuscope's messages do not name, such as those in an application's own output, stay as they are.
std::string wordedForWindow(std::string_view message);

} // namespace npuscope
