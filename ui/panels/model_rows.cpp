#include "ui/panels/model_rows.h"

#include "core/analysis/model/headline.h"
#include "core/figures/captions.h"
#include "core/text/strings.h"
#include "ui/widgets/appearance.h"

namespace npuscope {

QListWidget* styleRowList(QListWidget* list, const char* name)
{
    list->setObjectName(toQt(name));
    list->setAccessibleName(toQt(name));
    list->setItemDelegate(new ModelRowDelegate(list));
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setUniformItemSizes(true);
    return list;
}

void setRowCount(QListWidget& list, std::size_t count)
{
    while (std::cmp_greater(list.count(), count))
        delete list.takeItem(list.count() - 1);
    while (std::cmp_less(list.count(), count))
        list.addItem(QString());
}

std::string keyOf(const QListWidgetItem* item)
{
    return item ? item->data(ModelRowDelegate::KeyRole).toString().toStdString() : "";
}

QDateTime startOf(const Result& result)
{
    return QDateTime::fromString(toQt(result.started), Qt::ISODateWithMs).toLocalTime();
}

std::string ageOf(const Result& result)
{
    const auto minutes = startOf(result).secsTo(QDateTime::currentDateTime()) / 60;
    if (minutes < 60)
        return minutes < 1 ? "now" : std::to_string(minutes) + " min ago";
    return minutes < 48 * 60 ? std::to_string(minutes / 60) + " h ago"
                             : std::to_string(minutes / 60 / 24) + " days ago";
}

void describeResult(QListWidgetItem& item, const Result& result, const std::string& when)
{
    const bool hasFailed = result.status == RunStatus::Failed;
    const auto state = result.status == RunStatus::Complete ? when : std::string(statusName(result.status));
    const auto origin = result.origin() == Origin::Measured || hasFailed ? "" : headlineOriginName(result);
    const auto& time = result.isOfModel() ? result.headlineTime() : result.metrics[metric::frameTime];
    item.setData(ModelRowDelegate::FigureRole,
                 time ? toQt((isHeadlineFloor(result) ? "≥ " : "") + briefTime(time)) : QString());
    item.setData(ModelRowDelegate::NoteRole,
                 toQt(joined({origin.empty() ? state : std::string(origin), printable(result.target)}, " · ")));
    item.setData(ModelRowDelegate::IsErrorRole, hasFailed);
    item.setToolTip(plainTooltip(
        joined({printable(result.name), printable(result.target) + ", " + ageOf(result),
                result.isOfModel() && time ? describeMetric(*result.metrics.find(result.headlineMetric())) : "",
                hasFailed ? printable(result.findings.front().message) : ""},
               "\n")));
}

} // namespace npuscope
