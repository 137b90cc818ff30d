#pragma once

#include "ui/state/library.h"
#include "ui/widgets/segmented_control.h"

namespace npuscope {

/// The choice between the findings on the selection, on the frame and on everything, with how many each has.
class FindingsScope : public SegmentedControl {
public:
    explicit FindingsScope(const Library& library);

    /// Follows the library's report, and returns the findings in the chosen scope.
    std::vector<Advice> update();
    /// What to say where that scope has none.
    std::string describeLack() const;

private:
    const Library& m_library;
    /// The user's choice, which holds again whenever it is on offer.
    int m_chosen = 0;
};

} // namespace npuscope
