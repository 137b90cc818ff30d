#pragma once

#include <functional>

namespace npuscope {

class Workbench;

/// Offers to download Vela and the local runtimes, while the window stays usable. `resume` runs once they are there.
void offerFetch(Workbench& workbench, const std::function<void()>& resume);

/// Makes that offer whenever work ends with the selected run having failed for lack of them, once for each run.
void offerFetchWhenNeeded(Workbench& workbench);

} // namespace npuscope
