#include "ui/views/functions_page.h"

#include "core/figures/function_figures.h"
#include "ui/widgets/flame_view.h"
#include "ui/widgets/table_view.h"

#include <QHeaderView>
#include <algorithm>

namespace npuscope {
namespace {

constexpr int codeLineHeight = 20;

} // namespace

FunctionsPage::FunctionsPage(FlameView& flame)
    : m_flame(flame)
    , m_functions(new TableView("Functions table", false))
    , m_source(new TableView("Source table", false))
{
    setHandleWidth(12);
    setChildrenCollapsible(false);
    addWidget(m_functions);
    addWidget(m_source);
    setSizes({440, 560});
    m_source->verticalHeader()->setMinimumSectionSize(codeLineHeight);
    m_source->verticalHeader()->setDefaultSectionSize(codeLineHeight);
    connect(m_functions, &TableView::keyPicked, this, &FunctionsPage::selectInFlame);
    connect(&flame, &FlameView::navigated, this, &FunctionsPage::followFlame);
}

void FunctionsPage::showFrame(const FrameTime& frame)
{
    const bool isSameTrace = m_frame.trace && frame.trace && m_frame.trace->id == frame.trace->id;
    const bool isSameChart = m_frame.trace == frame.trace && m_frame.heading == frame.heading;
    if (!isSameTrace)
        m_pickedKey.clear();
    m_frame = frame;
    m_flame.setFigure(functionsFigure(frame), isSameChart);
    m_functions->setTable(functionsTable(frame));
    const auto& rows = m_functions->table().rows;
    showSource(m_pickedKey.empty() && !rows.empty() ? rows.front().key : m_pickedKey);
}

void FunctionsPage::showSource(const std::string& functionKey)
{
    m_functions->selectKey(functionKey);
    m_source->setTable(sourceTable(m_frame, functionKey));
    const auto& rows = m_source->table().rows;
    const auto slowest = std::ranges::find(rows, true, &Row::isTotal);
    m_source->selectKey(slowest == rows.end() ? "" : slowest->key);
}

void FunctionsPage::followFlame()
{
    const auto& navigator = m_flame.navigator();
    const auto place = navigator.selection();
    if (!place)
        return;
    if (const auto& key = navigator.chart().items[navigator.span(*place).item].key; !key.empty()) {
        m_pickedKey = key;
        showSource(key);
    }
}

void FunctionsPage::selectInFlame(const std::string& functionKey)
{
    m_pickedKey = functionKey;
    m_flame.navigate([&](FlameNavigator& navigator) {
        const auto& items = navigator.chart().items;
        const auto item = std::ranges::find(items, functionKey, &FlameItem::key);
        if (item == items.end())
            navigator.select(std::nullopt);
        else
            navigator.selectItem(static_cast<std::uint32_t>(item - items.begin()));
    });
    showSource(functionKey);
}

} // namespace npuscope
