#pragma once

#include <QString>

#include <functional>

namespace npuscope {

/// Shortens "#14 PRELU 96×96×16" to "#14 PRELU" and then "#14", so that no size is cut in two. Other text stays whole.
inline QString withLastWordsDropped(QString label, const std::function<bool(const QString&)>& fits)
{
    while (label.startsWith(u'#') && label.contains(u' ') && !fits(label))
        label.truncate(label.lastIndexOf(u' '));
    return label;
}

} // namespace npuscope
