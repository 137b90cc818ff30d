#include "ui/widgets/segmented_control.h"

#include "ui/widgets/appearance.h"

#include <QButtonGroup>
#include <QHBoxLayout>
#include <QPushButton>

namespace npuscope {

SegmentedControl::SegmentedControl(const std::vector<Segment>& segments)
    : m_group(new QButtonGroup(this))
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    for (const auto& segment : segments) {
        auto* button = styledButton(segment.label, "segment", segment.tooltip);
        button->setCheckable(true);
        m_group->addButton(button, layout->count());
        layout->addWidget(button);
    }
    setCurrent(0);
    connect(m_group, &QButtonGroup::idClicked, this, &SegmentedControl::chosen);
}

int SegmentedControl::current() const
{
    return m_group->checkedId();
}

void SegmentedControl::setCurrent(int index)
{
    m_group->button(index)->setChecked(true);
}

void SegmentedControl::setOffered(int index, bool isOffered)
{
    m_group->button(index)->setVisible(isOffered);
    if (!isOffered && index == current())
        setCurrent(0);
}

} // namespace npuscope
