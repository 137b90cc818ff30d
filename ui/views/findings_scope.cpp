#include "ui/views/findings_scope.h"

#include "core/analysis/advice/advice_scope.h"

#include <QPushButton>

#include <array>

namespace npuscope {
namespace {

enum ScopeSegment { selectionScope, frameScope, everythingScope };

constexpr std::array scopeLabels{"On the selection", "On the frame", "On everything"};

} // namespace

FindingsScope::FindingsScope(const Library& library)
    : SegmentedControl({{scopeLabels[selectionScope], "What is selected in the list"},
                        {scopeLabels[frameScope], "The frame, and the models in it"},
                        {scopeLabels[everythingScope]}})
    , m_library(library)
{
    connect(this, &SegmentedControl::chosen, this, [this](int index) { m_chosen = index; });
}

std::vector<Advice> FindingsScope::update()
{
    const auto& report = m_library.report();
    const std::array lists{report.adviceOnSelection, adviceOnFrameAndItsModels(report.advice, report.frame),
                           report.advice};
    const std::array isOffered{!m_library.selectedModels().empty(), report.frame.has_value(), true};
    for (const int scope : {selectionScope, frameScope, everythingScope}) {
        setOffered(scope, isOffered.at(scope));
        const auto label = QString::fromUtf8(scopeLabels.at(scope));
        findChild<QPushButton*>(label)->setText(
            QStringLiteral("%1 (%2)").arg(label).arg(mergeRepeats(lists.at(scope), report.results).size()));
    }
    setCurrent(isOffered.at(m_chosen) ? m_chosen : everythingScope);
    return lists.at(current());
}

std::string FindingsScope::describeLack() const
{
    if (current() != everythingScope && !m_library.report().advice.empty())
        return "There are no findings here. Choose On everything to see the others.";
    return "There is nothing to conclude yet. Measure models on a board, describe the frame, or trace your "
           "application.";
}

} // namespace npuscope
