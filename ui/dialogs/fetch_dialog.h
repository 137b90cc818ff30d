#pragma once

#include <functional>

class QWidget;

namespace npuscope {

class Bench;
class Library;

/// Offers to download Vela and the local runtimes, while the window stays usable. `resume` runs once they are there.
void offerFetch(QWidget* parent, Bench& bench, const std::function<void()>& resume);

/// Makes that offer whenever work ends with the selected run having failed for lack of them, once for each run.
void offerFetchWhenNeeded(QWidget* parent, Library& library, Bench& bench);

} // namespace npuscope
